"""Infantry without a commander, or out of formation ("Morale Tests", "Disbanding")."""

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, some_of
from sim.engine.words import listed
from sim.games.epic1.damage import remove
from sim.games.epic1.formation import weakest_link
from sim.games.epic1.odds import Cover
from sim.games.epic1.rulings import cover_of
from sim.games.epic1.state import State
from sim.games.epic1.terms import Fate, Order, Status

PASSES, PINNED = 6, 2
ROUTS = 2
"""The highest die on which a stand routs."""


def due(state: State) -> list[str]:
    """The infantry detachments that have lost their commanders or their formation."""
    return [
        name
        for side in state.players
        for name in state.infantry_of(side)
        if _leaderless(state, name) or weakest_link(state, state.survivors(name)).broken
    ]


def _leaderless(state: State, detachment: str) -> bool:
    stands = state.survivors(detachment)
    frozen = all(state.is_frozen(stand) for stand in stands)
    return not frozen and not any(state.has(stand, Status.COMMANDER) for stand in stands)


def steady_next(state: State, clerk: Clerk) -> Asking[None]:
    """One detachment's morale test; and then, if it is out of formation, its chance to disband."""
    detachment = state.pending.pop(0)
    if _leaderless(state, detachment):
        _take_test(state, clerk, detachment)
    stands = state.survivors(detachment)
    if weakest_link(state, stands).broken:
        free = [stand.id for stand in stands if not state.is_frozen(stand)]
        for model in (
            yield from some_of(stands[0].side, "disband", detachment, free, "Disbanding")
        ):
            remove(state, clerk, state.forces.units[model], Fate.DISBANDED)


def _take_test(state: State, clerk: Clerk, detachment: str) -> None:
    stands = state.survivors(detachment)
    causes = {
        "hard cover": int(all(cover_of(state, stand, False) is Cover.HARD for stand in stands)),
        "two stands or fewer": -2 * (len(stands) <= 2),
        "fell back": -(detachment in state.fell_back),
        "elite": 2 * stands[0].card.elite,
    }
    die, modifiers = clerk.roll(), {cause: n for cause, n in causes.items() if n}
    score = die + sum(modifiers.values())
    result = "pass" if score >= PASSES else "pinned" if score >= PINNED else "fall-back"
    news = {"pass": "it holds", "pinned": "it is pinned", "fall-back": "it must fall back"}[result]
    text = f"{detachment} has no commander, and rolls {die} for a morale of {score}: {news}."
    fields = {"dice": [die], "modifiers": modifiers, "result": result}
    clerk.write("morale", state.turn, detachment=detachment, **fields, text=text)
    if result == "pinned":
        state.shaken = {**state.shaken, detachment: (Order.FALL_BACK, Order.NONE)}
    elif result == "fall-back":
        state.shaken = {**state.shaken, detachment: (Order.FALL_BACK,)}
        stands = [stand for stand in stands if not state.is_frozen(stand)]
        dice = clerk.rolls(len(stands))
        text = f"Each stand of {detachment} routs on 1 or 2: {listed(dice)}."
        clerk.write("rout-test", state.turn, detachment=detachment, dice=dice, text=text)
        for stand, rolled in zip(stands, dice, strict=True):
            if rolled <= ROUTS:
                remove(state, clerk, stand, Fate.ROUTED)

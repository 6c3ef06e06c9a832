"""Break points, morale tests, falling back and rallying."""

from sim.engine.clerk import Clerk
from sim.games.epic2 import auras, casualties
from sim.games.epic2.forces import Card
from sim.games.epic2.state import State
from sim.games.epic2.terms import Fate, Order, Status

_TOLD = {
    "pass": "holds firm",
    "fall-back": "loses its nerve, and falls back",
    "rallied": "rallies",
    "routed": "fails to rally",
}


def morale_of(state: State, detachment: str) -> int | None:
    """The score that it needs; none for a command unit or a Titan, which never tests."""
    given = state.forces.detachments[detachment]
    lead = given.members[0].troop
    return None if given.command or lead.giant else lead.figures.morale


def test(state: State, clerk: Clerk, detachment: str, why: str) -> None:
    """A detachment that fails goes onto fall back orders at once."""
    members = state.survivors(detachment)
    if not members or morale_of(state, detachment) is None or detachment in state.shaken:
        return
    if not _passes(state, clerk, detachment, why, "pass", "fall-back"):
        state.shaken[detachment] = state.turn
        state.tell_order(clerk, detachment, Order.FALL_BACK)
        state.drop_status(clerk, Status.DUG_IN, members)
        state.add_status(clerk, Status.FALLING_BACK, members)


def _passes(state: State, clerk: Clerk, detachment: str, why: str, good: str, bad: str) -> bool:
    given, needs = state.forces.detachments[detachment], morale_of(state, detachment) or 1
    modifiers = {"Ghazghkull": 1} if auras.near_ghazghkull(state, detachment) else {}
    needs -= sum(modifiers.values())
    hero = auras.inspiration(state, detachment)
    dice = [] if hero or needs <= 1 else [clerk.roll()]
    failed = dice and dice[0] < needs
    if failed and given.army == "space-wolves" and _has_wolf_helm(state, given.side):
        dice.append(clerk.roll())
    result = good if not dice or dice[-1] >= needs else bad
    how = (
        f", inspired by {hero}"
        if hero
        else f" ({', then '.join(map(str, dice))}, needing {needs})" * bool(dice)
    )
    state.tell(
        clerk,
        "morale",
        detachment=detachment,
        cause=why,
        needs=needs,
        dice=dice,
        modifiers=modifiers,
        inspired_by=hero and hero.id,
        result=result,
        text=f"{detachment} {_TOLD[result]}{how}.",
    )
    return result == good


def _has_wolf_helm(state: State, side: str) -> bool:
    priests = state.forces.gifted.get("wolf-priest", ())
    return any(each.side == side and each.id not in state.fates for each in priests)


def rally(state: State, clerk: Clerk, detachment: str) -> None:
    del state.shaken[detachment]
    state.drop_status(clerk, Status.FALLING_BACK, state.survivors(detachment))


def losses(state: State, card: Card) -> int:
    return sum(unit.id in state.fates for unit in card.members)


def end_phase(state: State, clerk: Clerk) -> None:
    """Those that have had a turn to fall back try to rally, and newly broken cards test."""
    for name, since in list(state.shaken.items()):
        if not state.survivors(name):
            del state.shaken[name]
        elif since == state.turn:
            continue
        elif _passes(state, clerk, name, "rally", "rallied", "routed"):
            rally(state, clerk, name)
        else:
            del state.shaken[name]
            for unit in sorted(state.survivors(name), key=lambda unit: not unit.troop.infantry):
                casualties.remove(state, clerk, unit, Fate.ROUTED, None)
    for card in state.forces.cards.values():
        limit = card.figures.break_point
        if limit and card.id not in state.broken and (lost := losses(state, card)) >= limit:
            _break(state, clerk, card, lost)


def _break(state: State, clerk: Clerk, card: Card, lost: int) -> None:
    state.broken |= {card.id}
    how = "gives up its victory points" if card.members[0].troop.giant else "is broken"
    text = f"{state.scenario.name_of(card.side)}'s {card.name} card {how}, with {lost} lost."
    told = {"side": card.side, "detachments": card.detachments, "losses": lost}
    state.tell(clerk, "broken", card=card.id, **told, text=text)
    # What comes free with a Titan is not among the card's members, and does not test.
    for name in dict.fromkeys(unit.detachment for unit in card.members):
        test(state, clerk, name, "broken")

"""The close combat segment: each pair in contact fights once."""

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, one_of
from sim.games.epic2 import casualties, factors, morale, sight
from sim.games.epic2.forces import Unit
from sim.games.epic2.state import State
from sim.games.epic2.terms import Fate, Status
from sim.games.epic2.titans import melee


def daunt_orks(state: State, clerk: Clerk) -> None:
    """Orks that fight Yarrick take a morale test first ("Commissar Yarrick")."""
    contacts = sight.contacts(state)
    foes = [foe for hero in state.able("hero") for foe in contacts.get(hero, ())]
    for name in dict.fromkeys(foe.detachment for foe in foes if foe.troop.army == "orks"):
        morale.test(state, clerk, name, "Yarrick")


def _unfought(state: State) -> dict[Unit, list[Unit]]:
    done = {frozenset(pair) for pair in state.fought}
    left = {
        unit: [foe for foe in foes if frozenset((unit.id, foe.id)) not in done]
        for unit, foes in sight.contacts(state).items()
    }
    return {unit: foes for unit, foes in left.items() if foes}


def due(state: State, clerk: Clerk) -> list[str]:
    return ["fight"] * bool(_unfought(state))


def fight_next(state: State, clerk: Clerk) -> Asking[None]:
    """The model with the most enemies meets them in turn, in the order that their side picks."""
    if not (left := _unfought(state)):
        state.pending.clear()
        return
    hub = max(left, key=lambda unit: len(left[unit]))
    while foes := _unfought(state).get(hub):
        alike = len({_prowess(state, foe, hub) for foe in foes}) == 1
        names = [foe.id for foe in foes[: 1 if alike else None]]
        name = yield from one_of(state.side_of(foes[0]), "attacker", hub.id, names, "Close Combat")
        pair = sorted(
            (hub, state.forces.units[name]), key=lambda u: state.side_of(u) != state.first_player
        )
        yield from fight(state, clerk, *pair)


def _prowess(state: State, unit: Unit, foe: Unit) -> object:
    """The same for two models when it cannot matter which of them fights first."""
    if unit.troop.giant:
        return unit
    return (
        unit.troop,
        sum(factors.factors(state, unit, foe).values()),
        sum(factors.dice_of(state, unit, foe).values()),
    )


def fight(state: State, clerk: Clerk, one: Unit, other: Unit) -> Asking[None]:
    """Dice and close assault factor, the side that moved first rolling first. No save counts."""
    pairs = (one, other), (other, one)
    causes = [factors.factors(state, *pair) for pair in pairs]
    pools = [factors.dice_of(state, *pair) for pair in pairs]
    rolled = [clerk.rolls(sum(pool.values())) for pool in pools]

    def scores() -> list[int]:
        return [sum(dice) + sum(own.values()) for dice, own in zip(rolled, causes, strict=True)]

    for n, (unit, _) in enumerate(pairs):
        if melee.has(state, unit, "re-roll") and scores()[n] <= scores()[1 - n]:
            told = {"models": [[one.id], [other.id]], "dice": list(rolled), "scores": scores()}
            state.tell(clerk, "clashed", model=unit.id, **told)
            if (
                yield from one_of(
                    state.side_of(unit), "re-roll", unit.id, (None, "re-roll"), "Power Fist"
                )
            ):
                rolled[n] = clerk.rolls(len(rolled[n]))
    state.fought += ((one.id, other.id),)
    first, second = scores()
    state.tell(
        clerk,
        "assault",
        models=[[one.id], [other.id]],
        factors=causes,
        pools=pools,
        dice=rolled,
        scores=[first, second],
        text=f"{one} fights {other}{' to a draw' * (first == second)}, {first} to {second}.",
    )
    winner, loser = pairs[first < second]
    if first == second or state.has(winner, Status.IMMOBILISED):
        return
    if loser.troop.giant:
        yield from melee.beat(state, clerk, winner, loser, abs(first - second))
    else:
        casualties.destroy(state, clerk, loser, Fate.ASSAULTED, winner)

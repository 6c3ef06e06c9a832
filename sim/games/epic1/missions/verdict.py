"""How a random scenario is won ("Winning the Game", "Victory Points")."""

from collections.abc import Callable

from sim.engine.clerk import Clerk
from sim.games.epic1.forces import Unit
from sim.games.epic1.missions import exits
from sim.games.epic1.missions.objectives import Aim
from sim.games.epic1.points import COMMANDER
from sim.games.epic1.state import State
from sim.games.epic1.terms import Fate
from sim.games.epic1.titans.chassis import Part

LEVELS = (None, "minor", "major")
_CRIPPLING = {Part.REACTOR, Part.MIND, Part.LEGS}
_ERRANDS = (
    Aim.HALF_THROUGH,
    Aim.MOST_THROUGH,
    Aim.CARGO_THROUGH,
    Aim.HALF_HOME,
    Aim.MOST_HOME,
    Aim.SPY_HOME,
)


def points(state: State) -> dict[str, int]:
    scored = dict.fromkeys(state.forces.sides, 0)
    for unit in state.forces.units.values():
        scored[state.forces.enemy(unit.side)] += _yields(state, unit)
    return scored


def _yields(state: State, unit: Unit) -> int:
    """What one model gives the enemy: the most of the cases that apply to it."""
    fate, rating = state.fates.get(unit.id), unit.card.rating
    mission = state.missions.get(unit.side)
    if fate and fate.destroyed:
        return rating
    if not unit.card.titan:
        return 0
    if fate is Fate.LEFT and not (mission and exits.withdraws(mission, unit)):
        return rating // 2
    condition = state.titans[unit.id]
    return rating // 4 if condition.destroyed or condition.damaged & _CRIPPLING else 0


def _detachments(state: State, side: str) -> list[list[Unit]]:
    return [state.forces.members(name) for name in state.missions[side].force]


def _lost(state: State, side: str) -> list[bool]:
    """For each detachment, whether every model of it is destroyed."""
    fates = ([state.fates.get(unit.id) for unit in each] for each in _detachments(state, side))
    return [all(fate and fate.destroyed for fate in own) for own in fates]


def _beyond_half(state: State, side: str, counts: Callable[[Fate | None], bool]) -> int:
    """By how much the part of a force with some fates outweighs the rest, at what was paid."""
    return sum(
        (unit.card.rating + COMMANDER * unit.commander * (1 + unit.card.elite))
        * (1 if counts(state.fates.get(unit.id)) else -1)
        for units in _detachments(state, side)
        for unit in units
    )


def achieved(state: State, side: str, aim: Aim, hopeful: bool = False) -> bool:
    """To be `hopeful` is to suppose that all which is still in play leaves as it should."""
    enemy, mission, scored = state.forces.enemy(side), state.missions[side], points(state)

    def beyond_half(wanted: Fate) -> int:
        return _beyond_half(state, side, lambda fate: fate is wanted or (hopeful and not fate))

    def carried(wanted: Fate) -> bool:
        fates = [state.fates.get(model) for model in mission.bearers]
        if hopeful and mission.hideout and not mission.carrier:
            return any(not unit.card.infantry for unit in state.units_of(side))
        return wanted in fates or (hopeful and None in fates)

    tests: dict[Aim, Callable[[], object]] = {
        Aim.MORE_POINTS: lambda: scored[side] > scored[enemy],
        Aim.TWICE_THE_POINTS: lambda: scored[side] >= max(2 * scored[enemy], 1),
        Aim.WIPE_OUT: lambda: all(_lost(state, enemy)),
        Aim.A_KILL: lambda: any(_lost(state, enemy)),
        Aim.NO_LOSSES: lambda: not any(_lost(state, side)),
        Aim.NO_POINTS_GIVEN: lambda: not scored[enemy],
        Aim.HALF_THROUGH: lambda: mission.force and beyond_half(Fate.ESCAPED) >= 0,
        Aim.MOST_THROUGH: lambda: beyond_half(Fate.ESCAPED) > 0,
        Aim.CARGO_THROUGH: lambda: carried(Fate.ESCAPED),
        Aim.HALF_HOME: lambda: mission.force and beyond_half(Fate.LEFT) >= 0,
        Aim.MOST_HOME: lambda: beyond_half(Fate.LEFT) > 0,
        Aim.SPY_ABOARD: lambda: mission.carrier,
        Aim.SPY_HOME: lambda: carried(Fate.LEFT),
        Aim.FOILED: lambda: level(state, enemy) != "major",
    }
    return bool(tests[aim]())


def level(state: State, side: str) -> str | None:
    """The victory that a side would have if the battle ended now."""
    objective = state.missions[side].objective
    for name, aims in (("major", objective.major), ("minor", objective.minor)):
        if all(achieved(state, side, aim) for aim in aims):
            return name
    return None


def has_errand(state: State, side: str) -> bool:
    """Whether a side's objective still waits for something to leave the table, and it can."""
    aims = filter(state.missions[side].wants, _ERRANDS)
    return any(achieved(state, side, aim, True) and not achieved(state, side, aim) for aim in aims)


def debrief(state: State, clerk: Clerk) -> tuple[str | None, str]:
    """Turn both counters face up. Returns the winner, and why."""
    levels, scored, told = {s: level(state, s) for s in state.players}, points(state), []
    for side, won in levels.items():
        mission, name = state.missions[side], state.scenario.name_of(side)
        told.append(f"{name} has {f'a {won}' if won else 'no'} victory")
        text = f"{told[-1]} in {mission.objective.name}, with {scored[side]} points."
        facts = {"objective": mission.counter, "detachments": mission.force, "victory": won}
        clerk.write("debriefed", state.turn, side=side, **facts, carrier=mission.carrier, text=text)
    ranks = {side: LEVELS.index(won) for side, won in levels.items()}
    best = [side for side, rank in ranks.items() if rank == max(ranks.values())]
    return best[0] if len(best) == 1 else None, ", and ".join(told)

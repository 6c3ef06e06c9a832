"""The rest of a defender's force ("Tripwire Defence", "The Trap", "Covering Force")."""

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, one_of
from sim.games.epic1 import deployment
from sim.games.epic1.missions.briefing import RULE
from sim.games.epic1.state import State
from terrain.zones import Edge


def due(state: State) -> list[str]:
    """The sides that bring something on as this turn ends, so that it acts in the next."""
    sides = []
    for side, mission in state.missions.items():
        if not (rules := mission.objective.reserves) or not state.reserves_of(side):
            continue
        fired = any(state.forces.units[model].side == side for model, _ in state.used)
        if fired or not state.units_of(side):
            state.missions = {**state.missions, side: (mission := mission._replace(alerted=True))}
        sides += [side] * (mission.alerted if rules.turn is None else state.turn + 1 >= rules.turn)
    return sides


def bring_on(state: State, clerk: Clerk) -> Asking[None]:
    side = state.pending.pop(0)
    rules, home = state.missions[side].objective.reserves, state.edges[side]
    waiting = [each.id for each in deployment.waiting(state, side)]
    assert rules is not None
    if rules.turn is None:
        name = yield from one_of(side, "reinforcement", None, waiting, RULE)
        yield from deployment.enter(state, clerk, name, home)
        return
    flanks: list[Edge | None] = [edge for edge in Edge if edge not in (home, home.opposite)]
    near = (home.opposite, rules.from_enemy_edge) if rules.from_enemy_edge else None
    for name in waiting:
        choices = flanks + [None] * (rules.may_wait and bool(state.units_of(side)))
        if edge := (yield from one_of(side, "flank", name, choices, RULE, secret=True)):
            yield from deployment.enter(state, clerk, name, edge, near)

"""Filling in what a side's view leaves out, with something that it could be."""

import random

from sim.games.epic1.advanced import calls
from sim.games.epic1.missions.objectives import OBJECTIVES, Mission, Role, points_for
from sim.games.epic1.sequence import STAGES
from sim.games.epic1.state import State
from sim.games.epic1.terms import MarkerKind, Order

# In the order in which the optional rule of "Revealing Orders" turns them over.
_BY_SEGMENT = (Order.CHARGE, Order.ADVANCE, Order.FIRST_FIRE)
_LIVE_MINES = 0.5


def guess(view: State, side: str, rng: random.Random) -> State:
    """A whole state that would give a side this view. It learns nothing that the view lacks."""
    state, enemy = view.copy(), view.forces.enemy(side)
    if view.missions:
        _guess_mission(state, enemy, rng)
    _guess_orders(state, enemy, rng)
    _guess_markers(state, enemy, rng)
    for stand in [stand for stand, counter in state.calls.items() if not counter]:
        counters = calls.pool(state, enemy) or list(state.scenario.rules_for(enemy).support)
        state.calls = {**state.calls, stand: rng.choice(counters)}
    return state


def _guess_orders(state: State, enemy: str, rng: random.Random) -> None:
    stage = STAGES[state.stage].name
    if state.turn == 0 or stage == "morale":
        return
    begun = {each.name for each in STAGES[: state.stage + 1]}
    passed = [order for order in _BY_SEGMENT if f"Titans' {order.words} moves" in begun]
    for name in state.detachments_of(enemy):
        if name not in state.orders and not (stage == "orders" and name in state.pending):
            usual = state.shaken.get(name) or _BY_SEGMENT
            state.orders[name] = rng.choice([o for o in usual if o not in passed] or [Order.NONE])


def _guess_markers(state: State, enemy: str, rng: random.Random) -> None:
    hidden = [name for name in state.concealed if state.forces.detachments[name].side == enemy]
    counters = state.markers_of(MarkerKind.COUNTER, enemy)
    rng.shuffle(counters)
    for counter, name in zip(counters, hidden, strict=False):
        state.put_marker(counter._replace(holds=name))
    for mine in state.markers_of(MarkerKind.MINE, enemy):
        state.put_marker(mine._replace(holds="mine" if rng.random() < _LIVE_MINES else None))


def _guess_mission(state: State, enemy: str, rng: random.Random) -> None:
    """Any counter from its cup, with the force that it has shown; or else with all to choose."""
    given, forces = state.scenario.data.objectives, state.forces
    assert given is not None
    role = (
        Role.ATTACKER
        if state.missions[forces.enemy(enemy)].role is Role.DEFENDER
        else Role.DEFENDER
    )
    counter = rng.choice(given.cup(role))
    own = [each for each in forces.detachments.values() if each.side == enemy]
    met = state.poses.keys() | state.aboard.keys() | state.fates.keys()
    force = tuple(each.id for each in own if met.intersection(each.members))
    if state.turn == 0 and not force:
        state.reserves += [each.id for each in own]
        if not (STAGES[state.stage].name == "forces" and enemy in state.pending):
            force = tuple(
                each.id for each in [rng.choice([each for each in own if not each.seats])]
            )
            state.reserves = [*state.reserves_of(forces.enemy(enemy)), *force]
    points = points_for(given.base_force_level, OBJECTIVES[role][counter].force_level)
    state.missions = {**state.missions, enemy: Mission(role, counter, points, force)}

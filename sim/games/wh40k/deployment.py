"""Before the first round: objectives, edges, formations, deployment, first turn and Scouts."""

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, one_of
from sim.games.wh40k import formations, objectives, reserves
from sim.games.wh40k.effects import lasting
from sim.games.wh40k.moving import moves, placing
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import INCH, Arrival, Entrance, Errand, Gait
from terrain.zones import Edge, long_edges, zone_to_json


def roll_off(state: State, clerk: Clerk, prize: str) -> str:
    sides = state.forces.sides
    while len(set(dice := clerk.rolls(2))) == 1:
        pass
    winner = sides[dice[1] > dice[0]]
    text = f"{state.side_name(winner)} wins the roll-off, and {prize}."
    clerk.write("rolled-off", state.turn, side=winner, dice=dice, text=text)
    return winner


def lay_out(state: State, clerk: Clerk) -> Asking[None]:
    """The defender places the first objective and picks an edge. The attacker deploys first."""
    assert state.scenario
    data, forces = state.scenario.data, state.forces
    defender = side = roll_off(state, clerk, "defends")
    state.attacker = state.active = state.chooser = forces.enemy(defender)
    if isinstance(data.objectives, int):
        for _ in range(data.objectives):
            if (decision := objectives.placing(state, side)).can_be_answered():
                objectives.put_down(state, clerk, (yield decision))
            side = forces.enemy(side)
    else:
        for point in data.objectives:
            objectives.put_down(state, clerk, point)
    given = [(side, army.edge) for side, army in data.sides.items() if army.edge]
    edges = [str(edge) for edge in long_edges(state.ground.table)]
    side, edge = (
        given[0]
        if given
        else (defender, (yield from one_of(defender, "edge", None, edges, "Deployment")))
    )
    state.edges = {s: Edge(edge) if s == side else Edge(edge).opposite for s in forces.sides}
    clerk.write("edges", state.turn, edges={s: str(edge) for s, edge in state.edges.items()})
    for side in forces.sides:
        clerk.write("zone", state.turn, side=side, **zone_to_json(state.zone(side)))
    formations.take_from_file(state, clerk)


def declare_formations(state: State, clerk: Clerk) -> Asking[None]:
    for side in (state.attacker, state.forces.enemy(state.attacker)):
        yield from formations.declare(state, clerk, side)


def _next(state: State, topic: str, waiting: dict[str, list[str]]) -> Asking[str | None]:
    """The players take turns, as long as each has a unit."""
    for side in (state.chooser, state.forces.enemy(state.chooser)):
        if waiting[side]:
            state.chooser = state.forces.enemy(side)
            return (yield from one_of(side, topic, None, waiting[side], "Deployment"))
    return None


def deploy_next(state: State, clerk: Clerk) -> Asking[bool]:
    """A unit that there is no room for waits in reserve."""
    waiting = {
        s: [u for u in state.units(s) if not formations.is_placed(state, u)]
        for s in state.forces.sides
    }
    if not (unit := (yield from _next(state, "deploy", waiting))):
        return False
    arrival = Arrival(unit, Entrance.DEPLOY, bool(lasting.all_have(state, unit, "infiltrators")))
    if (answer := (yield placing.setting_up(state, arrival))) is None:
        reserves.hold_back(state, clerk, unit)
    else:
        placing.set_up(state, clerk, arrival, answer)
    return True


def settle_first_turn(state: State, clerk: Clerk) -> None:
    assert state.scenario
    first = state.scenario.data.first_turn or roll_off(state, clerk, "has the first turn")
    state.first = state.active = state.chooser = first


def scout_next(state: State, clerk: Clerk) -> Asking[bool]:
    waiting = {
        side: [
            u
            for u in state.fielded(side)
            if u not in state.done and lasting.all_have(state, u, "scouts")
        ]
        for side in state.forces.sides
    }
    if not (unit := (yield from _next(state, "scout", waiting))):
        return False
    state.done.add(unit)
    reach = lasting.all_have(state, unit, "scouts")
    assert reach
    errand = Errand(
        unit, Gait.SCOUT, {model.id: reach.plus * INCH for model in state.models_of(unit)}
    )
    if not state.engaged(unit) and moves.can_move(state, errand):
        moves.carry_out(state, clerk, errand, (yield moves.moving(state, errand)))
    return True

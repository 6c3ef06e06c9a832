"""Before the first round: objectives, edges, formations, deployment, first turn and Scouts."""

from collections.abc import Callable

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, one_of
from sim.engine.scenario_files import places_of
from sim.games.wh40k import formations, movement, objectives, reserves
from sim.games.wh40k.effects import lasting
from sim.games.wh40k.moving import moves, placing
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import Arrival, Entrance, Errand, Gait
from terrain.zones import Edge, facing_off, long_edges, zone_to_json


def roll_off(state: State, clerk: Clerk, prize: str) -> str:
    won, dice = clerk.roll_off()
    winner = state.forces.sides[won]
    text = f"The roll-off goes to {state.side_name(winner)}, the side that {prize}."
    clerk.write("rolled-off", state.turn, side=winner, dice=dice, text=text)
    return winner


def lay_out(state: State, clerk: Clerk) -> Asking[None]:
    """The defender places the first objective and picks an edge. The attacker deploys first."""
    assert state.scenario
    data, forces = state.scenario.data, state.forces
    defender = side = roll_off(state, clerk, "defends")
    state.attacker = state.active = state.chooser = forces.enemy(defender)
    take_from_file(state, clerk)
    for _ in range(data.objectives if isinstance(data.objectives, int) else 0):
        if (decision := objectives.placing(state, side)).can_be_answered():
            objectives.put_down(state, clerk, (yield decision))
        side = forces.enemy(side)
    if not (edges := state.scenario.given_edges):
        options = [str(edge) for edge in long_edges(state.ground.table)]
        edge = Edge((yield from one_of(defender, "edge", None, options, "Deployment")))
        edges = facing_off(forces.sides, defender, edge)
    state.edges = edges
    clerk.write("edges", state.turn, edges={s: str(edge) for s, edge in state.edges.items()})
    for side in forces.sides:
        clerk.write("zone", state.turn, side=side, **zone_to_json(state.zone(side)))


def take_from_file(state: State, clerk: Clerk) -> None:
    """The objectives and the units that a file puts in place."""
    assert state.scenario
    for point in places_of(state.scenario.data.objectives):
        objectives.put_down(state, clerk, point)
    formations.take_from_file(state, clerk)


def entrance_of(state: State, unit: str) -> Arrival:
    return Arrival(unit, Entrance.DEPLOY, bool(lasting.all_have(state, unit, "infiltrators")))


def declare_formations(state: State, clerk: Clerk) -> Asking[None]:
    for side in (state.attacker, state.forces.enemy(state.attacker)):
        yield from formations.declare(state, clerk, side)


def _next(state: State, topic: str, waits: Callable[[str], bool]) -> Asking[str | None]:
    """The players take turns, as long as each has a unit that waits."""
    for side in (state.chooser, state.forces.enemy(state.chooser)):
        if units := list(filter(waits, state.units(side))):
            state.chooser = state.forces.enemy(side)
            return (yield from one_of(side, topic, None, units, "Deployment"))
    return None


def deploy_next(state: State, clerk: Clerk) -> Asking[bool]:
    """A unit that there is no room for waits in reserve."""
    if not (
        unit := (yield from _next(state, "deploy", lambda u: not formations.is_placed(state, u)))
    ):
        return False
    arrival = entrance_of(state, unit)
    if (answer := (yield placing.setting_up(state, arrival))) is None:
        reserves.hold_back(state, clerk, unit)
    else:
        placing.set_up(state, clerk, arrival, answer)
    return True


def settle_first_turn(state: State, clerk: Clerk) -> None:
    assert state.scenario
    first = state.scenario.data.first_player or roll_off(state, clerk, "has the first turn")
    state.first = state.active = state.chooser = first


def scout_next(state: State, clerk: Clerk) -> Asking[bool]:
    def reach(unit: str) -> int:
        scouts = lasting.all_have(state, unit, "scouts")
        waits = unit not in state.done and state.on_table(unit) and not state.engaged(unit)
        return scouts.plus if scouts and waits else 0

    if not (unit := (yield from _next(state, "scout", lambda unit: reach(unit) > 0))):
        return False
    errand = Errand(unit, Gait.SCOUT, movement.up_to(state, unit, reach(unit)))
    state.done.add(unit)
    if moves.can_move(state, errand):
        moves.carry_out(state, clerk, errand, (yield moves.moving(state, errand)))
    return True

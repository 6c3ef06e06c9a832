"""Before the battle: table edges, objectives, and setting up."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, zip_longest
from typing import Any

from geometry import TOLERANCE, Pose
from sim.engine.clerk import Clerk
from sim.engine.decisions import (
    Asking,
    Decision,
    Kind,
    Numbered,
    as_list,
    as_point,
    as_pose,
    one_of,
)
from sim.engine.errors import IllegalAnswerError
from sim.engine.rulings import Point, xy
from sim.engine.scenario_files import places_of
from sim.engine.spread import spread
from sim.games.epic2 import placing
from sim.games.epic2.forces import Unit
from sim.games.epic2.state import State
from sim.games.epic2.terms import Marker, MarkerKind, Status
from terrain.zones import Band, Edge, facing_off, long_edges, zone_to_json

OBJECTIVES, ASSAULT_OBJECTIVES = 8, 4
OBJECTIVES_APART, OBJECTIVES_IN, ATTACKERS_DEPTH = 25.0, 20.0, 15.0

_LEAST_DEPTH, _PLACES = 8.0, 60
_EASINGS = (0, 6, 12, 24, 48, 96)


def choose_edges(state: State, clerk: Clerk) -> Asking[None]:
    """The defender, or else the winner of a roll, chooses an edge and is first to set up."""
    data, sides = state.scenario.data, state.forces.sides
    fixed = state.scenario.given_edges
    state.first_player = data.defender or sides[0]
    if not (data.defender or fixed):
        won, rolled = clerk.roll_off()
        state.first_player = sides[won]
        state.tell(clerk, "rolled-off", side=sides[won], dice=rolled)
    if fixed:
        state.edges = fixed
    else:
        side, edges = state.first_player, long_edges(state.ground.table)
        edge = yield from one_of(side, "edge", None, edges, "Setting Up")
        state.edges = facing_off(sides, side, edge)
    each_edge = (f"{e} for {state.scenario.name_of(s)}" for s, e in state.edges.items())
    text = f"Edges: {', '.join(each_edge)}."
    state.tell(clerk, "edges", edges={s: str(e) for s, e in state.edges.items()}, text=text)
    for each in sides:
        state.tell(clerk, "zone", side=each, **zone_to_json(zone_of(state, each)))


def zone_of(state: State, side: str) -> Band:
    table, edge, data = state.ground.table, state.edges[side], state.scenario.data
    half = edge.distance(table, state.ground.corner / 2)
    if data.defender:
        return Band(table, edge, half if side == data.defender else ATTACKERS_DEPTH)
    return Band(table, edge, max(half - data.from_centre, min(_LEAST_DEPTH, half)))


def objectives_due(state: State, clerk: Clerk) -> list[str]:
    """The sides take turns to place them. In an assault the defender places and holds all."""
    data = state.scenario.data
    for number, (x, y) in enumerate(places_of(data.objectives), 1):
        state.tell_marker(clerk, _objective(state, number, Pose(x, y)))
    if isinstance(data.objectives, list):
        return []
    usual = ASSAULT_OBJECTIVES if data.defender else OBJECTIVES
    count = usual if data.objectives is None else data.objectives
    return [data.defender or state.players[n % 2] for n in range(count)]


def _objective(state: State, number: int, pose: Pose) -> Marker:
    return Marker(
        f"objective-{number}", MarkerKind.OBJECTIVE, state.scenario.data.defender or "", pose, 1.0
    )


def place_objective(state: State, clerk: Clerk) -> Asking[None]:
    side, table = state.pending.pop(0), state.ground.table
    others = state.markers_of(MarkerKind.OBJECTIVE)
    zone = zone_of(state, side) if state.scenario.data.defender else None

    def check(answer: Any) -> Point:
        at = complex(*as_point(answer))
        if (inside := min(edge.distance(table, at) for edge in Edge)) < OBJECTIVES_IN - TOLERANCE:
            raise IllegalAnswerError(
                "Objectives", f"that is {inside:.2f} cm from an edge, least {OBJECTIVES_IN:g} cm"
            )
        if zone and zone.excess(at) > TOLERANCE:
            raise IllegalAnswerError(
                "Objectives", f"that is {zone.excess(at):.2f} cm outside the defender's half"
            )
        for other in others:
            if (gap := abs(at - other.pose.at)) < OBJECTIVES_APART - TOLERANCE:
                raise IllegalAnswerError(
                    "Objectives",
                    f"that is {gap:.2f} cm from {other.id}, least {OBJECTIVES_APART:g} cm",
                )
        return xy(at)

    def spot(n: int) -> Point:
        across, up = spread(n)
        x, y = (
            OBJECTIVES_IN + f * (size - 2 * OBJECTIVES_IN)
            for f, size in ((across, table.width), (up, table.depth))
        )
        return round(x, 1), round(y, 1)

    decision = Decision(
        Kind.POINT, side, "objective", None, check, lambda: Numbered((), spot, 3 * _PLACES, ())
    )
    if decision.can_be_answered():
        point = yield decision
        state.tell_marker(clerk, _objective(state, len(others) + 1, Pose(*point)))
    else:
        state.tell(
            clerk, "left-out", piece="objective", text="There is no room for another objective."
        )


def hiders(state: State) -> list[str]:
    return [name for name in state.forces.detachments if _hides(state, name)]


def _hides(state: State, detachment: str) -> bool:
    """All of a defender's do, but for Titans, turrets and those whose places the scenario gives."""
    given = state.forces.detachments[detachment]
    lead = given.members[0]
    in_the_open = lead.troop.giant or given.poses or (lead.post and not lead.troop.airborne)
    return given.side == state.scenario.data.defender and not in_the_open


def due(state: State, clerk: Clerk) -> list[str]:
    """Those with given places; then the sides by turns, or the defender and then the attacker."""
    waiting = [each for each in state.forces.detachments.values() if not _hides(state, each.id)]
    for given in waiting:
        if given.poses:
            put_down(state, clerk, given.id, given.poses)
    # A turret went down with its stronghold.
    free = [d for d in waiting if not d.poses and d.members[0].post not in state.forces.works]
    queues = [
        [d.id for d in free if d.side == side and afoot(state, d.id)] for side in state.players
    ]
    return list(
        filter(None, chain(*(queues if state.scenario.data.defender else zip_longest(*queues))))
    )


def afoot(state: State, detachment: str) -> list[Unit]:
    """Its models that do not start aboard a transport."""
    given = state.forces.detachments[detachment]
    return [unit for unit in given.members if unit.id not in given.seats]


def put_down(state: State, clerk: Clerk, detachment: str, poses: Sequence[Pose]) -> None:
    units, given = afoot(state, detachment), state.forces.detachments[detachment]
    for unit, pose in zip(units, poses, strict=True):
        state.tell_placed(clerk, unit, pose)
    for other in state.forces.detachments.values():
        for stand, vehicle in other.seats.items():
            if state.forces.units[vehicle].detachment == detachment:
                state.aboard[stand] = vehicle
                state.tell(clerk, "embarked", model=stand, vehicle=vehicle)
    if given.side == state.scenario.data.defender:
        state.add_status(clerk, Status.DUG_IN, given.members)


def checked_poses(
    state: State, detachment: str, answer: Any, rule: str, zone: Band | None = None
) -> tuple[Pose, ...]:
    """A pose for each model, on legal ground, in one chain, and perhaps in a zone."""
    units, trial = afoot(state, detachment), state.copy()
    poses = tuple(map(as_pose, as_list(answer, f"the set-up of {detachment}")))
    if len(poses) != len(units):
        raise IllegalAnswerError(rule, f"{detachment} needs {len(units)} poses, not {len(poses)}")
    for unit, pose in zip(units, poses, strict=True):
        placing.check_standing(trial, unit, pose, rule)
        trial.place(unit, pose)
        if zone and (over := placing.excess(unit, pose, zone)) > TOLERANCE:
            raise IllegalAnswerError(rule, f"{unit} is {over:.2f} cm outside its zone, {zone}")
    placing.check_chain(trial, detachment)
    return poses


def set_up_next(state: State, clerk: Clerk) -> Asking[None]:
    """If earlier choices have left no room in the zone, it grows deeper."""
    name = state.pending.pop(0)
    side = state.owner(name)
    usual = zone_of(state, side)
    for wider in _EASINGS:
        zone = replace(usual, depth=usual.depth + wider)
        if (decision := _setting_up(state, name, zone)).can_be_answered():
            if wider:
                text = f"There is no room to set up {name}, so its zone grows by {wider:g} cm."
                told = {"side": side, "detachment": name, "wider": wider, **zone_to_json(zone)}
                state.tell(clerk, "eased", **told, text=text)
            break
    put_down(state, clerk, name, (yield decision))


def _setting_up(state: State, name: str, zone: Band) -> Decision:
    units = afoot(state, name)

    @cache
    def huddle(n: int) -> Any:
        return placing.huddle(state, units, zone.spot(*spread(n)), zone.edge.inward, zone)

    def check(answer: Any) -> tuple[Pose, ...]:
        return checked_poses(state, name, answer, "Setting Up", zone)

    facts = {"models": [unit.id for unit in units], "zone": zone}
    proposals = Numbered((), huddle, _PLACES // 2, ())
    return Decision(Kind.POSE, state.owner(name), "set-up", name, check, lambda: proposals, facts)

"""Putting down the buildings, and choosing edges ("Preparing for Battle")."""

from collections.abc import Callable
from functools import partial
from typing import Any

import shapely

from geometry import TOLERANCE, Pose
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision, Kind, as_pose, one_of
from sim.engine.errors import IllegalAnswerError
from sim.engine.spread import spread
from sim.games.epic1.state import State
from sim.games.epic1.town import BUILDING
from terrain import Feature
from terrain.zones import Edge, facing_off, long_edges

RULE = "Preparing for Battle"

_PLACES_ON_THE_MENU = 300
_ROOM_TO_SET_UP = 300.0


def place_next(state: State, clerk: Clerk) -> Asking[None]:
    """One piece. The sides take turns, the first named starting, unless one places them all."""
    scenario = state.scenario
    done = len(scenario.loose) - len(state.pending)
    side = scenario.data.places_scenery or scenario.sides[done % 2]
    chosen = yield from one_of(side, "piece", None, state.pending[:], RULE)
    piece = next(piece for piece in scenario.loose if piece.id == chosen)
    state.pending.remove(chosen)
    if not (placing := _placing(state, side, piece)).can_be_answered():
        for each in (piece, *_as_hopeless(state, piece)):
            text = f"There is no room for {each.kind} {each.id}, which is left out."
            clerk.write("left-out", state.turn, piece=each.id, text=text)
            state.pending[:] = [name for name in state.pending if name != each.id]
        return
    feature = piece.at((yield placing))
    state.set_table(state.table.with_feature(feature))
    text = f"The {piece.kind} {piece.id} is put down by {scenario.name_of(side)}."
    clerk.write("terrain", state.turn, feature=feature.to_json(), text=text)


def _as_hopeless(state: State, piece: Feature) -> list[Feature]:
    """The waiting pieces of the same shape; but a cluster that grows may yet make room for them."""
    waiting = set() if state.scenario.data.scenery_within else set(state.pending)
    return [p for p in state.scenario.loose if p.id in waiting and p.outline == piece.outline]


def _placing(state: State, side: str, piece: Feature) -> Decision:
    table = state.table
    standing = shapely.STRtree([feature.outline for feature in table.features])

    def check(answer: Any) -> Pose:
        pose = as_pose(answer)
        outline = pose.place(piece.outline)
        left, bottom, right, top = outline.bounds
        over = max(-left, -bottom, right - table.width, top - table.depth)
        if over > TOLERANCE:
            raise IllegalAnswerError(RULE, f"{piece.id} is {over:.2f} cm over the table's edge")
        if len(met := standing.query(outline.buffer(-TOLERANCE), "intersects")):
            other = table.features[met.min()]
            shared = shapely.intersection(outline, other.outline).area
            raise IllegalAnswerError(RULE, f"{piece.id} overlaps {other.id} by {shared:.2f} cm²")
        _check_room_is_left(state, piece, outline)
        return pose

    def pose_number(n: int) -> Pose:
        across, up = spread(n)
        return Pose(round(across * table.width), round(up * table.depth), n * 105 % 360)

    def proposals() -> list[Callable[[], Any]]:
        return [partial(pose_number, n) for n in range(_PLACES_ON_THE_MENU)]

    return Decision(Kind.POSE, side, "scenery", piece.id, check, proposals, {"piece": piece})


def _check_room_is_left(state: State, piece: Feature, outline: shapely.Polygon) -> None:
    """A scenario may want its buildings in a cluster, and a side to set up well away from them."""
    data, table = state.scenario.data, state.table
    others = [state.town.features[name].outline for name in state.town.buildings]
    if data.scenery_within and others and piece.kind == BUILDING:
        gap = shapely.distance(outline, others).min()
        if gap > data.scenery_within + TOLERANCE:
            fault = (
                f"{piece.id} is {gap:.2f} cm from any building, limit {data.scenery_within:g} cm"
            )
            raise IllegalAnswerError(RULE, fault)
    if away := max(rules.set_up.from_buildings for rules in data.sides.values()):
        left = table.outline.difference(shapely.union_all([outline, *others]).buffer(away)).area
        if left < _ROOM_TO_SET_UP:
            fault = f"{left:.0f} cm² would be left to set up in, least {_ROOM_TO_SET_UP:g}"
            raise IllegalAnswerError(RULE, fault)


def roll_off(state: State, clerk: Clerk) -> str:
    won, dice = clerk.roll_off()
    winner = state.forces.sides[won]
    text = f"The roll-off goes to {state.scenario.name_of(winner)}, {max(dice)} to {min(dice)}."
    clerk.write("rolled-off", state.turn, side=winner, dice=dice, text=text)
    return winner


def choose_edges(state: State, clerk: Clerk) -> Asking[None]:
    """One roll-off, whose winner picks an edge and is First Player. A scenario may fix either.

    In a random scenario the defender picks, and the attacker is First Player already.
    """
    state.pending.clear()
    scenario = state.scenario
    sides = scenario.sides
    edges = scenario.given_edges
    winner = scenario.data.first_player
    if state.missions:
        winner = state.players[1]
    elif not (edges and winner):
        winner = roll_off(state, clerk)
    if not edges:
        choices = list(Edge) if state.forces.options.edges == "any" else long_edges(state.table)
        edge = yield from one_of(winner, "edge", None, choices, RULE)
        edges = facing_off(sides, winner, edge)
    state.edges = edges
    state.first_player = state.first_player or scenario.data.first_player or winner
    text = (
        "Edges: "
        + ", ".join(f"{e} for {scenario.name_of(s)}" for s, e in state.edges.items())
        + "."
    )
    clerk.write("edges", state.turn, edges={s: str(e) for s, e in state.edges.items()}, text=text)

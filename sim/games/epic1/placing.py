"""Where a model may be put down."""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np
import shapely

from geometry import TOLERANCE, Contact, Pose
from geometry.poses import bearing
from sim.engine.errors import IllegalAnswerError
from sim.engine.overlaps import OverlapError
from sim.engine.paths import Path
from sim.games.epic1.cards import Card
from sim.games.epic1.contacts import (
    enemies_touched,
    enemy_buildings_touched,
    first_strike,
    touch,
    walls_touched,
)
from sim.games.epic1.field import Field
from sim.games.epic1.forces import Unit
from sim.games.epic1.kernels.kinds import BARRIER, BODY, TITAN
from sim.games.epic1.kernels.shots import ROOM
from sim.games.epic1.state import State
from sim.games.epic1.titans.clinches import opponents
from sim.games.epic1.town import walls_of

HAIR_APART = 0.02
"""The gap at which the referee puts models that are to touch."""

_MOST_PLACES_A_WALL = 8


def overhang(field: Field, unit: Unit, pose: Pose) -> float:
    """How far a model would stick out of the table; 0 if it is well inside."""
    table, reach = field.table, unit.card.reach
    if reach < pose.x < table.width - reach and reach < pose.y < table.depth - reach:
        return 0.0
    return field.board.overhang(unit.figure, pose, (table.width, table.depth))


def check_standing(field: Field, unit: Unit, pose: Pose, rule: str) -> None:
    """Refuse a pose in the open that is off the table or on something else.

    A stand may be on terrain that is no taller than itself.
    """
    over = overhang(field, unit, pose)
    if over > TOLERANCE:
        raise IllegalAnswerError(rule, f"{unit.id} is {over:.2f} cm over the table's edge")
    above = unit.card.height if unit.card.infantry else -math.inf
    board, solid = field.board, TITAN | BARRIER if unit.card.titan else BODY
    contact = board.first_contact(unit.figure, pose, [1e-9], above=above, kinds=solid)
    if contact:
        raise overlapping(field, unit, unit.figure, pose, contact, rule)
    if unit.card.titan and (contact := under_its_feet(field, unit, pose)):
        raise overlapping(field, unit, field.forces.legs[unit.id], pose, contact, rule)


def overlapping(
    field: Field, unit: Unit, figure: int, pose: Pose, contact: Contact, rule: str
) -> OverlapError:
    met = contact.obstacle, contact.model
    told = f"{unit.id} overlaps {field.name_of(*met)}"
    return OverlapError(rule, told, field.board.layout, figure, pose, *met)


def under_its_feet(field: Field, titan: Unit, pose: Pose) -> Contact | None:
    """Small models may be on a Titan's base, but not where its legs are."""
    legs = field.forces.legs[titan.id]
    return field.board.first_contact(legs, pose, [1e-9], above=math.inf, kinds=BODY)


def room_at(field: Field, unit: Unit, pose: Pose) -> tuple[Pose, str | None]:
    """The room, and its building, that a stand's centre is in; or else the pose as it is."""
    if unit.card.infantry:
        for building in walls_touched(field, unit, pose):
            for room in field.town.rooms(building, unit.card):
                offset = (pose.at - room.at) * room.heading.conjugate()
                if max(abs(offset.real), abs(offset.imag)) < ROOM / 2:
                    return room, building
    return pose, None


def check_room(field: Field, unit: Unit, room: Pose, building: str, rule: str) -> None:
    """Refuse a room that is taken, or in a building that the enemy has."""
    enemy = field.forces.enemy(unit.side)
    hidden = any(m.building == building and m.side == enemy for m in field.markers.values())
    if hidden or building in field.held_by(enemy):
        raise IllegalAnswerError(rule, f"{building} is held by the enemy")
    if contact := field.board.first_contact(unit.figure, room, [1e-9], above=math.inf, kinds=BODY):
        taken = field.name_of(None, contact.model)
        raise IllegalAnswerError(rule, f"that room of {building} is taken by {taken}")
    if overhang(field, unit, room) > TOLERANCE:
        raise IllegalAnswerError(rule, f"that room of {building} is off the table")


def settle(field: Field, unit: Unit, pose: Pose, rule: str) -> None:
    """Put a model down, in a room if its centre is in one, or say why it cannot stand there."""
    pose, building = room_at(field, unit, pose)
    if building:
        check_room(field, unit, pose, building, rule)
    else:
        check_standing(field, unit, pose, rule)
    field.place(unit.id, pose, building)


def check_out_of_the_way(state: State, unit: Unit, rule: str, may_touch: bool = False) -> None:
    """Refuse a model that has just been put down against the enemy, or in a moving model's way."""
    pose = state.poses[unit.id]
    if unit.id in state.inside:
        return
    met = [each.id for each in enemies_touched(state, unit, pose)]
    met += [titan.id for titan in opponents(state, unit)] if unit.card.titan else []
    met += enemy_buildings_touched(state, unit, pose)
    if met and not may_touch:
        raise IllegalAnswerError(rule, f"{unit.id} may not be put down touching {met[0]}")
    if state.in_motion and state.in_motion[0] in state.poses:
        mover, rest = state.forces.units[state.in_motion[0]], state.in_motion[1]
        if _in_the_way(state, unit, mover, rest):
            raise IllegalAnswerError(rule, f"{unit.id} would be in the way of {mover.id}")


def _in_the_way(field: Field, unit: Unit, mover: Unit, rest: Path) -> bool:
    """A Titan steps over a small model, and needs room only for its feet where it stops."""
    board = field.board.copy()
    board.layout.figures["kind"] = 0
    board.place(unit.figure, field.poses[unit.id])
    if mover.card.titan:
        return bool(board.overlap(field.forces.legs[mover.id], rest[-1], above=math.inf))
    at_the_end = board.overlap(mover.figure, rest[-1], above=math.inf) or (
        mover.side != unit.side and touch(board.gap(mover.figure, rest[-1], unit.figure))
    )
    return bool(at_the_end or first_strike(board, mover, rest, math.inf, 1))


def beside(outline: shapely.Polygon, card: Card) -> Iterator[Pose]:
    """Poses with a stand's back against each wall of an outline."""
    depth = HAIR_APART - min(corner.real for corner in card.corners)
    for a, b in walls_of(outline):
        outward = (b - a) / abs(b - a) * -1j
        count = min(max(int(abs(b - a) / ROOM + 0.01), 1), _MOST_PLACES_A_WALL)
        for n in range(count):
            at = a + (b - a) * (n + 0.5) / count + outward * depth
            yield Pose(at.real, at.imag, bearing(outward) % 360)


def beside_model(model: Card, pose: Pose, card: Card) -> list[Pose]:
    """Poses with a stand's back against a model."""
    ring = model.outline.buffer(model.radius, quad_segs=2) if model.radius else model.outline
    poses = []
    for place in beside(shapely.convex_hull(ring), card):  # type: ignore[arg-type]
        # The corners of a round base's ring are on the rim, and its sides inside it.
        own = place.ahead(model.radius * (1 - math.cos(math.pi / 8)))
        at = pose.at + own.at * pose.heading
        poses.append(Pose(at.real, at.imag, (own.facing + pose.facing) % 360))
    return poses


def put_down_first(state: State, unit: Unit, poses: Iterable[Pose]) -> Pose | None:
    """Put a model at the first of some poses that is in the open and out of everyone's way."""
    for pose in poses:
        trial = state.copy()
        try:
            check_standing(trial, unit, pose, "")
            trial.place(unit.id, pose)
            check_out_of_the_way(trial, unit, "")
        except IllegalAnswerError:
            continue
        state.place(unit.id, pose)
        return pose
    return None


@lru_cache(maxsize=1024)
def _doors(outline: shapely.Polygon, card: Card) -> list[Pose]:
    return list(beside(outline, card))


def doors_of(field: Field, building: str, card: Card) -> list[Pose]:
    """Where a stand can be with its back to a building."""
    return _doors(field.town.features[building].outline, card)


def free_rooms(field: Field, card: Card, building: str, near: complex) -> list[Pose]:
    """The rooms of a building that are not taken, nearest first."""
    taken = {field.poses[unit.id] for unit in field.occupants(building)}
    taken |= {marker.pose for marker in field.markers.values() if marker.building == building}
    table, margin = field.table, ROOM / 2 - TOLERANCE
    rooms = [
        room
        for room in field.town.rooms(building, card)
        if room not in taken
        and margin <= room.x <= table.width - margin
        and margin <= room.y <= table.depth - margin
    ]
    return sorted(rooms, key=lambda room: round(abs(room.at - near), 6))


def buildings_near(field: Field, card: Card, point: complex, distance: float) -> list[str]:
    """The buildings with rooms for a stand that may be within a distance, nearest first."""
    circles = field.board.layout.terrain.shapes
    apart = abs(circles["centre"] - point) - circles["reach"]
    close = np.flatnonzero(apart <= distance)
    names = [field.table.features[n].id for n in close[np.argsort(apart[close], kind="stable")]]
    return [name for name in names if field.town.rooms(name, card)]

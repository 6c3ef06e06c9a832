"""Where a model may stand, the chain that a detachment keeps, and finding room."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import shapely

from geometry import TOLERANCE, Pose
from geometry.batches import with_scratch
from geometry.kernels import figures
from geometry.kernels.layout import SHAPE, Points
from sim.engine.errors import IllegalAnswerError
from sim.engine.overlaps import OverlapError
from sim.games.epic2 import gaits
from sim.games.epic2.field import Field
from sim.games.epic2.forces import Unit
from sim.games.epic2.ground import Going
from sim.games.epic2.kernels import kinds, moving
from sim.games.epic2.terms import CHAIN, CONTACT, Status
from terrain.zones import Zone

WARDED_CHAIN = 10.0
ELBOW_ROOM = 2 * CONTACT


def named(field: Field, going: Going, struck: int) -> str:
    """What a kernel says is in the way."""
    if struck == moving.OFF_TABLE:
        return "the edge of the table"
    if struck >= 0:
        return min(
            field.ground.pieces.values(),
            key=lambda piece: (
                going.obstacles.geometries[struck].difference(piece.outline).area > 1e-6,
                piece.outline.area,
            ),
        ).id
    if ~struck < len(field.forces.units):
        return str(field.forces.roll_call[~struck])
    return "the vortex" if field.board.kind(~struck) == kinds.VORTEX else "the wind blast"


def check_standing(field: Field, unit: Unit, pose: Pose, rule: str, high: bool = False) -> None:
    going = field.ground.going(gaits.mover_of(field, unit))
    where = gaits.layout_for(field, going), unit.figure, gaits.gait_of(field, unit, high)
    blocked, struck = with_scratch(moving.in_the_way, *where, pose.at, pose.heading)
    if blocked:
        told = f"{unit} at ({pose.x:.2f}, {pose.y:.2f}) overlaps {named(field, going, struck)}"
        if struck == moving.OFF_TABLE:
            table = field.ground.table
            over = field.board.overhang(unit.figure, pose, (table.width, table.depth))
            raise IllegalAnswerError(rule, f"{told} by {over:.2f} cm")
        met = (struck, None) if struck >= 0 else (None, ~struck)
        raise OverlapError(rule, told, where[0], unit.figure, pose, *met)
    if bunker := full_bunker(field, unit, pose.at):
        raise IllegalAnswerError("Bunkers", f"{bunker} has no room for {unit}")


def full_bunker(field: Field, unit: Unit, at: complex) -> str | None:
    for piece in field.ground.lie(at).pieces if unit.troop.infantry else ():
        if most := field.ground.kinds[piece.kind].holds:
            inside = [
                m for m, lie in field.lies.items() if any(p.id == piece.id for p in lie.pieces)
            ]
            if len(set(inside) - {unit.id}) >= most:
                return piece.id
    return None


def excess(unit: Unit, pose: Pose, zone: Zone) -> float:
    """How far a model sticks out of a zone."""
    corners = (pose.at + corner * pose.heading for corner in unit.troop.corners)
    return max(map(zone.excess, corners)) + unit.troop.radius


def chain_limit(unit: Unit) -> float:
    """A warding lets Silver Towers spread further ("The Silver Towers of Tzeentch")."""
    return WARDED_CHAIN if unit.can("drifts") else CHAIN


class Chain(NamedTuple):
    gap: float = 0.0
    """The widest that it has to bridge."""
    between: str = ""
    breaks: int = 0


WHOLE = Chain()


def chain_of(field: Field, detachment: str) -> Chain:
    """A passenger is where its transport is. One that is immobilised does not count."""
    bodies = [each for each in field.bodies(detachment) if not field.has(each, Status.IMMOBILISED)]
    if (count := len(bodies)) < 2:
        return WHOLE
    members, links = np.array([unit.figure for unit in bodies]), np.empty(count)
    room = np.empty(count, SHAPE), np.empty(count, np.int64), links
    gap, one, other = with_scratch(figures.longest_link, field.board.layout, members, *room)
    limit = chain_limit(field.forces.detachments[detachment].members[0]) + TOLERANCE
    breaks = int((links > limit).sum()) if gap > limit else 0
    return Chain(gap, f"{bodies[one].id} and {bodies[other].id}", breaks)


def check_chain(field: Field, detachment: str, before: Chain = WHOLE) -> None:
    """A chain that losses have broken need not be mended at once, but may not get worse."""
    limit = max(chain_limit(field.forces.detachments[detachment].members[0]), before.gap)
    now = chain_of(field, detachment)
    if now.gap > limit + TOLERANCE:
        fault = f"{now.between} are {now.gap:.2f} cm apart, limit {round(limit, 2):g} cm"
        raise IllegalAnswerError("Formation", fault)
    if now.breaks > before.breaks:
        fault = f"{detachment} ends in {now.breaks + 1} groups, and began in {before.breaks + 1}"
        raise IllegalAnswerError("Formation", fault)


@cache
def spiral(radius: float, pitch: float) -> Points:
    """Points of a honeycomb about the origin, the nearest first."""
    steps = np.arange(-math.ceil(1.2 * radius / pitch), math.ceil(1.2 * radius / pitch) + 1)
    points = (steps[:, None] + steps * complex(0.5, math.sqrt(0.75))).ravel() * pitch
    points = points[abs(points) <= radius]
    return np.asarray(points[np.argsort(abs(points).round(6), kind="stable")])


def room_among(
    field: Field,
    unit: Unit,
    spots: Points,
    facing: float,
    *,
    mates: Sequence[Unit] = (),
    clearance: float = ELBOW_ROOM,
    suits: Callable[[Pose], bool] = lambda _: True,
) -> Pose | None:
    """The first spot where a model can be put down, clear of others and chained to some `mates`."""
    going = field.ground.going(gaits.mover_of(field, unit, wary=True))
    gait = (*gaits.gait_of(field, unit)[:2], True, field.ground.corner)
    where = gaits.layout_for(field, going), unit.figure, gait, 0j, Pose(0, 0, facing).heading
    chained = np.array([mate.figure for mate in mates], np.int64), chain_limit(unit) - 0.5
    company = (kinds.ANY_MODEL, clearance, *chained)
    while (n := with_scratch(moving.first_spot, *where, spots, math.inf, company)) >= 0:
        pose = Pose(float(spots[n].real), float(spots[n].imag), facing)
        if suits(pose) and not full_bunker(field, unit, pose.at):
            return pose
        spots = spots[n + 1 :]
    return None


def huddle(
    field: Field,
    units: Sequence[Unit],
    centre: complex,
    facing: float,
    zone: Zone | None = None,
    spacing: float = 1.0,
) -> tuple[Pose, ...] | None:
    """Poses for some models in a chain, as near to a point as there is room."""
    trial, spots = field.copy(), centre + spiral(30, 1.0)
    for unit in units:
        trial.lift(unit)
    if zone is not None:
        inside = zone.outline.buffer(-min(unit.troop.reach for unit in units) / 1.5)
        spots = spots[shapely.contains_xy(inside, spots.real, spots.imag)]
    for n, unit in enumerate(units):

        def suits(pose: Pose, unit: Unit = unit) -> bool:
            return zone is None or excess(unit, pose, zone) <= 0

        gap = spacing if n else ELBOW_ROOM
        pose = room_among(trial, unit, spots, facing, mates=units[:n], clearance=gap, suits=suits)
        if pose is None:
            return None
        trial.place(unit, pose)
    return tuple(trial.poses[unit.id] for unit in units)


def room_against(field: Field, unit: Unit, foe: Unit) -> Pose | None:
    """Where a model can be put down in contact with an enemy."""
    going, there = field.ground.going(gaits.mover_of(field, unit)), field.poses[foe.id]
    gait = (*gaits.gait_of(field, unit)[:2], True, field.ground.corner)
    where = gaits.layout_for(field, going), unit.figure, gait, there.ahead(50).at, there.heading
    found, at = with_scratch(moving.contact_spot, *where, foe.figure, math.inf)
    return (
        Pose(at.real, at.imag, there.facing) if found and not full_bunker(field, unit, at) else None
    )

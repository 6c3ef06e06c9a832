"""What blocks a shot and what gives cover from it ("Line of Sight", "Cover")."""

from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.corridor import gather
from geometry.kernels.layout import Layout, Record, Scratch
from geometry.kernels.sight import COVER_SWELL, SIGHT_SWELL
from geometry.kernels.stack import lay_shape, lay_wall
from geometry.kernels.vectors import near_segment
from sim.games.epic1.kernels.kinds import (
    BUILDING,
    INSIDE,
    SCREEN,
    TITAN,
    VEHICLE,
    Standing,
    home_of,
    standing,
)
from sim.games.epic1.kernels.shots import ROOM, Arms, eyes_of, face_of, reach_of, touches

# A little more than half of a room's diagonal.
_ROOM_REACH = ROOM * 0.75


@kernel
def survey(
    scratch: Scratch,
    layout: Layout,
    eye: int,
    firer: Standing,
    centre: complex,
    reach: float,
    above: float,
) -> tuple[int, bool]:
    """Gather the terrain between an outline on the firer and a circle."""
    muzzle = layout.outlines.shapes[eye]
    at = firer.at + muzzle.centre * firer.heading
    return gather(
        layout.terrain, layout.grid, scratch.found, at, muzzle.reach, centre, reach, above
    )


@inlined
def survey_shot(
    scratch: Scratch, layout: Layout, arms: Arms, gun: Record, firer: Standing, target: Standing
) -> tuple[int, bool]:
    """Gather the terrain along a shot, or stop at one piece that is sure to block it."""
    taller = max(layout.figures[firer.figure].height, layout.figures[target.figure].height)
    eye, reach = eyes_of(layout, arms, gun, firer), reach_of(layout, arms, target)
    return survey(scratch, layout, eye, firer, target.at, reach, taller)


@kernel
def _lay_figures(
    scratch: Scratch,
    top: int,
    layout: Layout,
    arms: Arms,
    firer: Standing,
    target: Standing,
    kinds: int,
    swell: float,
) -> int:
    """Lay the other figures of some kinds that could be in the way."""
    width = max(layout.figures[firer.figure].reach, layout.figures[target.figure].reach)
    if (firer.kind | target.kind) & INSIDE:
        width += _ROOM_REACH
    for n in range(len(layout.figures)):
        other = layout.figures[n]
        if (
            other.kind & kinds
            and n != firer.figure
            and n != target.figure
            and near_segment(firer.at, target.at, other.at, other.reach + width)
        ):
            first, face = top, face_of(layout, arms, standing(layout, n))
            top = lay_shape(scratch, top, layout.outlines, face, other.at, other.heading, swell)
            for k in range(first, top):
                scratch.pieces[k].owner = ~n
    return top


@kernel
def _is_target(target: Standing, feature: int) -> bool:
    return target.kind & BUILDING != 0 and home_of(target.kind) == feature


@kernel
def lay_blockers(
    scratch: Scratch, layout: Layout, arms: Arms, count: int, firer: Standing, target: Standing
) -> int:
    """Terrain blocks when taller than both models, or than the lower one when that touches it."""
    firer_height = layout.figures[firer.figure].height
    target_height = layout.figures[target.figure].height
    lower = firer if firer_height < target_height else target
    top = 0
    for i in range(count):
        piece = layout.terrain.pieces[scratch.found[i]]
        if not _is_target(target, piece.owner) and (
            piece.height > max(firer_height, target_height)
            or (
                piece.height > min(firer_height, target_height)
                and touches(scratch, top, layout, lower, piece.owner)
            )
        ):
            top = lay_wall(scratch, top, layout.terrain, scratch.found[i], SIGHT_SWELL)
    kinds = SCREEN
    if arms.models_block:
        kinds |= TITAN if (firer.kind | target.kind) & TITAN else TITAN | VEHICLE
    return _lay_figures(scratch, top, layout, arms, firer, target, kinds, SIGHT_SWELL)


@kernel
def lay_covers(
    scratch: Scratch, layout: Layout, arms: Arms, count: int, firer: Standing, target: Standing
) -> int:
    """Terrain gives cover, unless only the firer touches it. Models cover all but a Titan."""
    top = 0
    for i in range(count):
        feature = layout.terrain.pieces[scratch.found[i]].owner
        if not _is_target(target, feature) and (
            not touches(scratch, top, layout, firer, feature)
            or touches(scratch, top, layout, target, feature)
        ):
            top = lay_wall(scratch, top, layout.terrain, scratch.found[i], COVER_SWELL)
    kinds = SCREEN if target.kind & TITAN else SCREEN | VEHICLE | TITAN
    return _lay_figures(scratch, top, layout, arms, firer, target, kinds, COVER_SWELL)

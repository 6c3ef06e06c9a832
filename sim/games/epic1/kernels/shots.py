"""Arc, range, sight and cover for one weapon ("Targeting", "Line of Sight", "Cover")."""

import math
from typing import NamedTuple

from geometry.kernels.arcs import Arc, range_in_arc
from geometry.kernels.compiler import kernel
from geometry.kernels.corridor import gather
from geometry.kernels.driving import terrain_gap
from geometry.kernels.layout import Floats, Indices, Layout, Record, Records, Scratch, record_type
from geometry.kernels.sight import COVER_SWELL, SIGHT_SWELL
from geometry.kernels.stack import lay_piece, lay_shape
from geometry.kernels.vectors import near_segment, within
from geometry.kernels.views import covered_point, sight_line
from geometry.tolerance import TOLERANCE
from sim.games.epic1.kernels.kinds import (
    BUILDING,
    HARD_COVER,
    INSIDE,
    SCREEN,
    TITAN,
    UNSEEN,
    VEHICLE,
    Standing,
    home_of,
    standing,
)

ROOM = 3.0
"""The side of the square that one stand takes up in a building."""
_ROOM_REACH = ROOM * 0.75

TOUCHING = 0.05
"""Models are pushed together by hand, so a gap of this many centimetres counts as contact."""

OUT_OF_ARC, OUT_OF_RANGE, BLOCKED, IN_COVER, EXPOSED = range(5)

# The guns of one `mount` lie side by side. All that share an `outline` share their arc too. `edge`
# is the turn from the arc's middle to its side, and `offset` the way from the model's centre.
# `burst` is a radius, or 0.
GUN = record_type(
    bearing="c16",
    width="f8",
    short="f8",
    reach="f8",
    outline="i8",
    mount="i8",
    edge="c16",
    offset="f8",
    at_infantry="i8",
    burst="f8",
)

# For a Titan's card: the outlines of its model and head, and what its camouflage adds to a range.
GIANT = record_type(face="i8", head="i8", cloak="f8")


class Arms(NamedTuple):
    """Card c has `guns[firsts[c]:firsts[c + 1]]`.

    `odds[gun, stance, target's card, band, cover, posture]` is the chance of a kill. `window` is
    the outline of a room, just large enough to show through its outer walls: a stand in a building
    sees and is seen by that. No gun reaches further than `longest` from its model's centre.
    """

    guns: Records
    firsts: Indices
    odds: Floats
    range_in_arc: bool
    models_block: bool
    window: int
    giants: Records
    bursts: bool
    longest: float


@kernel
def eye_of(arms: Arms, gun: Record, firer: Standing) -> int:
    """The outline that a weapon's lines of sight start from."""
    return arms.window if firer[3] & INSIDE else int(gun.outline)


@kernel
def face_of(layout: Layout, arms: Arms, target: Standing) -> int:
    """The outline that lines of sight to a model end at."""
    shape = int(layout.figures[target[0]].shape)
    if target[3] & TITAN:
        return int(arms.giants[shape].face)
    return arms.window if target[3] & INSIDE else shape


@kernel
def eyes_of(layout: Layout, arms: Arms, gun: Record, firer: Standing) -> int:
    """An outline that holds all that a shot's lines of sight start from."""
    return int(layout.figures[firer[0]].shape) if firer[3] & TITAN else eye_of(arms, gun, firer)


@kernel
def reach_of(layout: Layout, arms: Arms, model: Standing) -> float:
    """The radius of a circle about a model's centre that holds all of it that can be seen."""
    if model[3] & INSIDE:
        return float(layout.outlines.shapes[arms.window].reach)
    return float(layout.figures[model[0]].reach)


@kernel
def arc_of(gun: Record, firer: Standing) -> Arc:
    """Its apex is the model's centre, or two sponsons would leave a blind strip dead ahead."""
    return firer[1], firer[2] * gun.bearing, gun.width


@kernel
def measure(
    scratch: Scratch, layout: Layout, gun: Record, firer: Standing, target: Standing, arc: Arc
) -> tuple[float, complex, complex]:
    """The gap from the weapon to the part of the target in an arc, and its ends."""
    shape = layout.figures[target[0]].shape
    sources = lay_shape(scratch, 0, layout.outlines, gun.outline, firer[1], firer[2], 0.0)
    top = lay_shape(scratch, sources, layout.outlines, shape, target[1], target[2], 0.0)
    return range_in_arc(scratch, 0, sources, top, arc)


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
    at = firer[1] + muzzle.centre * firer[2]
    return gather(
        layout.terrain, layout.grid, scratch.found, at, muzzle.reach, centre, reach, above
    )


@kernel
def touches(scratch: Scratch, top: int, layout: Layout, model: Standing, feature: int) -> bool:
    """Whether a model is hull down against a piece of terrain."""
    n, at, heading, _ = model
    circle = layout.terrain.shapes[feature]
    if not within(at, circle.centre, circle.reach + layout.figures[n].reach + 2 * TOUCHING):
        return False
    return terrain_gap(scratch, top, layout, n, at, heading, feature) <= TOUCHING + TOLERANCE


@kernel
def lay_terrain(scratch: Scratch, top: int, layout: Layout, k: int, swell: float) -> int:
    end = lay_piece(scratch, top, layout.terrain, k, 0j, 1.0 + 0.0j, swell)
    scratch.pieces[top].owner = layout.terrain.pieces[k].owner
    return end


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
    width = max(layout.figures[firer[0]].reach, layout.figures[target[0]].reach)
    if (firer[3] | target[3]) & INSIDE:
        width += _ROOM_REACH
    for n in range(len(layout.figures)):
        other = layout.figures[n]
        if (
            other.kind & kinds
            and n != firer[0]
            and n != target[0]
            and near_segment(firer[1], target[1], other.at, other.reach + width)
        ):
            first, face = top, face_of(layout, arms, standing(layout, n))
            top = lay_shape(scratch, top, layout.outlines, face, other.at, other.heading, swell)
            for k in range(first, top):
                scratch.pieces[k].owner = ~n
    return top


@kernel
def _is_target(target: Standing, feature: int) -> bool:
    return target[3] & BUILDING != 0 and home_of(target[3]) == feature


@kernel
def lay_blockers(
    scratch: Scratch, layout: Layout, arms: Arms, count: int, firer: Standing, target: Standing
) -> int:
    """Terrain blocks when taller than both models, or than the lower one when that touches it."""
    firer_height, target_height = layout.figures[firer[0]].height, layout.figures[target[0]].height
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
            top = lay_terrain(scratch, top, layout, scratch.found[i], SIGHT_SWELL)
    kinds = SCREEN
    if arms.models_block:
        kinds |= TITAN if (firer[3] | target[3]) & TITAN else TITAN | VEHICLE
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
            top = lay_terrain(scratch, top, layout, scratch.found[i], COVER_SWELL)
    kinds = SCREEN if target[3] & TITAN else SCREEN | VEHICLE | TITAN
    return _lay_figures(scratch, top, layout, arms, firer, target, kinds, COVER_SWELL)


@kernel
def line_to(
    scratch: Scratch,
    walls: int,
    layout: Layout,
    arms: Arms,
    gun: Record,
    firer: Standing,
    target: Standing,
    arc: Arc,
) -> tuple[bool, complex, complex]:
    if (firer[3] | target[3]) & UNSEEN:
        return False, 0j, 0j
    eye = (eye_of(arms, gun, firer), firer[1], firer[2])
    face = (face_of(layout, arms, target), target[1], target[2])
    outlines = layout.outlines
    if firer[3] & TITAN:  # its head must see the target too
        head = (int(arms.giants[layout.figures[firer[0]].shape].head), firer[1], firer[2])
        if not sight_line(scratch, walls, outlines, head, outlines, face, (arc[0], arc[1], 360.0))[
            0
        ]:
            return False, 0j, 0j
    return sight_line(scratch, walls, outlines, eye, outlines, face, arc)


@kernel
def cover_of(
    scratch: Scratch,
    walls: int,
    layout: Layout,
    arms: Arms,
    gun: Record,
    firer: Standing,
    target: Standing,
) -> tuple[bool, complex]:
    if walls == 0:
        return False, 0j
    eye = (eye_of(arms, gun, firer), firer[1], firer[2])
    hull = (face_of(layout, arms, target), target[1], target[2])
    return covered_point(scratch, walls, layout.outlines, eye, layout.outlines, hull)


@kernel
def range_to(
    scratch: Scratch, layout: Layout, arms: Arms, gun: Record, firer: Standing, target: Standing
) -> float:
    """A shot's range, which is infinite when no part of the target is in the arc."""
    arc = arc_of(gun, firer)
    distance = measure(scratch, layout, gun, firer, target, arc)[0]
    if distance < math.inf and not arms.range_in_arc:
        distance = measure(scratch, layout, gun, firer, target, (arc[0], arc[1], 360.0))[0]
    if target[3] & TITAN:
        distance += arms.giants[layout.figures[target[0]].shape].cloak
    return distance


@kernel
def sight_of(
    scratch: Scratch, layout: Layout, arms: Arms, gun: Record, firer: Standing, target: Standing
) -> int:
    """BLOCKED, IN_COVER or EXPOSED."""
    taller = max(layout.figures[firer[0]].height, layout.figures[target[0]].height)
    eye, reach = eyes_of(layout, arms, gun, firer), reach_of(layout, arms, target)
    count, shut = survey(scratch, layout, eye, firer, target[1], reach, taller)
    return BLOCKED if shut else sight_among(scratch, layout, arms, count, gun, firer, target)


@kernel
def sight_among(
    scratch: Scratch,
    layout: Layout,
    arms: Arms,
    count: int,
    gun: Record,
    firer: Standing,
    target: Standing,
) -> int:
    """As `sight_of`, once `survey` has gathered so many pieces."""
    walls = lay_blockers(scratch, layout, arms, count, firer, target)
    if not line_to(scratch, walls, layout, arms, gun, firer, target, arc_of(gun, firer))[0]:
        return BLOCKED
    if target[3] & HARD_COVER:
        return IN_COVER
    walls = lay_covers(scratch, layout, arms, count, firer, target)
    covered, _ = cover_of(scratch, walls, layout, arms, gun, firer, target)
    return IN_COVER if covered else EXPOSED


@kernel
def judge(
    scratch: Scratch, layout: Layout, arms: Arms, g: int, firer: Standing, target: Standing
) -> tuple[int, float]:
    """The verdict on a shot, and its range."""
    gun = arms.guns[g]
    distance = range_to(scratch, layout, arms, gun, firer, target)
    if distance > gun.reach + TOLERANCE:
        return OUT_OF_ARC if distance == math.inf else OUT_OF_RANGE, distance
    return sight_of(scratch, layout, arms, gun, firer, target), distance


@kernel
def fill_verdicts(
    scratch: Scratch,
    first: int,
    stop: int,
    layout: Layout,
    arms: Arms,
    shots: Indices,
    verdicts: Indices,
    ranges: Floats,
) -> None:
    """Judge rows of gun, firer and target, with the models where they stand."""
    for n in range(first, stop):
        firer, target = standing(layout, shots[n, 1]), standing(layout, shots[n, 2])
        verdicts[n], ranges[n] = judge(scratch, layout, arms, shots[n, 0], firer, target)

"""The weapons, the outlines that a shot joins, and its arc and range ("Targeting")."""

import math
from typing import NamedTuple

from geometry.kernels.arcs import Arc, range_in_arc
from geometry.kernels.compiler import kernel
from geometry.kernels.driving import terrain_gap
from geometry.kernels.layout import Floats, Indices, Layout, Record, Records, Scratch, record_type
from geometry.kernels.stack import lay_shape
from geometry.kernels.vectors import within
from geometry.tolerance import TOLERANCE
from sim.games.epic1.kernels.kinds import INSIDE, TITAN, Standing

ROOM = 3.0
"""The side of the square that one stand takes up in a building."""

TOUCHING = 0.05
"""Models are pushed together by hand, so a gap of this many centimetres counts as contact."""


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
    return arms.window if firer.kind & INSIDE else int(gun.outline)


@kernel
def face_of(layout: Layout, arms: Arms, target: Standing) -> int:
    """The outline that lines of sight to a model end at."""
    shape = int(layout.figures[target.figure].shape)
    if target.kind & TITAN:
        return int(arms.giants[shape].face)
    return arms.window if target.kind & INSIDE else shape


@kernel
def eyes_of(layout: Layout, arms: Arms, gun: Record, firer: Standing) -> int:
    """An outline that holds all that a shot's lines of sight start from."""
    if firer.kind & TITAN:
        return int(layout.figures[firer.figure].shape)
    return eye_of(arms, gun, firer)


@kernel
def reach_of(layout: Layout, arms: Arms, model: Standing) -> float:
    """The radius of a circle about a model's centre that holds all of it that can be seen."""
    if model.kind & INSIDE:
        return float(layout.outlines.shapes[arms.window].reach)
    return float(layout.figures[model.figure].reach)


@kernel
def arc_of(gun: Record, firer: Standing) -> Arc:
    """Its apex is the model's centre, or two sponsons would leave a blind strip dead ahead."""
    return firer.at, firer.heading * gun.bearing, gun.width


@kernel
def measure(
    scratch: Scratch, layout: Layout, gun: Record, firer: Standing, target: Standing, arc: Arc
) -> tuple[float, complex, complex]:
    """The gap from the weapon to the part of the target in an arc, and its ends."""
    shape = layout.figures[target.figure].shape
    sources = lay_shape(scratch, 0, layout.outlines, gun.outline, firer.at, firer.heading, 0.0)
    top = lay_shape(scratch, sources, layout.outlines, shape, target.at, target.heading, 0.0)
    return range_in_arc(scratch, 0, sources, top, arc)


@kernel
def touches(scratch: Scratch, top: int, layout: Layout, model: Standing, feature: int) -> bool:
    """Whether a model is hull down against a piece of terrain."""
    n, at, heading, _ = model
    circle = layout.terrain.shapes[feature]
    if not within(at, circle.centre, circle.reach + layout.figures[n].reach + 2 * TOUCHING):
        return False
    return terrain_gap(scratch, top, layout, n, at, heading, feature) <= TOUCHING + TOLERANCE


@kernel
def range_to(
    scratch: Scratch, layout: Layout, arms: Arms, gun: Record, firer: Standing, target: Standing
) -> float:
    """A shot's range, which is infinite when no part of the target is in the arc."""
    arc = arc_of(gun, firer)
    distance = measure(scratch, layout, gun, firer, target, arc)[0]
    if distance < math.inf and not arms.range_in_arc:
        distance = measure(scratch, layout, gun, firer, target, (arc[0], arc[1], 360.0))[0]
    if target.kind & TITAN:
        distance += arms.giants[layout.figures[target.figure].shape].cloak
    return distance

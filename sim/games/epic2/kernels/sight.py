"""Range and sight among terrain and models that have true heights.

The first `porous` terrain shapes are woods and buildings, which do not block for a model whose
centre is in them. Their cores are later shapes, which always do.
"""

import math
from typing import TypeAlias

from geometry.kernels.arcs import ALL_ROUND, Arc
from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.convex import holds
from geometry.kernels.corridor import gather
from geometry.kernels.gaps import nearest_laid
from geometry.kernels.heights import line_over
from geometry.kernels.indexing import add_index
from geometry.kernels.layout import EXACT, Floats, Indices, Layout, Packed, Scratch
from geometry.kernels.sight import SIGHT_SWELL
from geometry.kernels.stack import lay_figure, lay_shape, lay_wall
from geometry.kernels.vectors import near_segment, within
from geometry.tolerance import TOLERANCE
from sim.games.epic2.kernels.kinds import ANY_HIGH, ANY_MODEL, HIGH, LOW, SCREEN

Stance: TypeAlias = tuple[int, int, complex, complex, float, bool]
"""A figure or -1, its outline, place and heading, the height of its top, and if at high level."""

NO_PIECES = (-1, -1)


@inlined
def stance_of(layout: Layout, n: int) -> Stance:
    figure = layout.figures[n]
    return n, figure.shape, figure.at, figure.heading, figure.height, figure.kind & ANY_HIGH != 0


@kernel
def _shape_holds(packed: Packed, s: int, point: complex) -> bool:
    for k in range(packed.shapes[s].first, packed.shapes[s].stop):
        if holds(packed.points[EXACT], packed.pieces[k], point):
            return True
    return False


@kernel
def list_holding(scratch: Scratch, packed: Packed, point: complex) -> int:
    """List in `scratch.found` the shapes that a point is in."""
    count = 0
    for s in range(len(packed.shapes)):
        near = within(packed.shapes[s].centre, point, packed.shapes[s].reach)
        if near and _shape_holds(packed, s, point):
            count = add_index(scratch.found, count, s)
    return count


@inlined
def _excused(
    terrain: Packed, k: int, porous: int, a: complex, b: complex, own: tuple[int, int]
) -> bool:
    """Whether a piece is the target's own, or is porous and has either end in it."""
    owner = terrain.pieces[k].owner
    if owner == own[0] or owner == own[1]:
        return True
    return bool(owner < porous) and (
        _shape_holds(terrain, owner, a) or _shape_holds(terrain, owner, b)
    )


@kernel
def lay_walls(
    scratch: Scratch,
    layout: Layout,
    porous: int,
    source: Stance,
    tos: Packed,
    target: Stance,
    own: tuple[int, int],
    hurry: bool,
) -> int:
    """Lay what might come between two stances, owned by its shape or by ~figure.

    In a `hurry` it returns -1 on finding one piece that is sure to block.
    """
    viewer, shape, at, heading, height, high = source
    viewed, its_shape, its_at, its_heading, its_height, its_high = target
    if high or its_high:
        return 0
    terrain, found = layout.terrain, scratch.found
    this, that = layout.outlines.shapes[shape], tos.shapes[its_shape]
    a, b = at + this.centre * heading, its_at + that.centre * its_heading
    lower, higher = min(height, its_height), max(height, its_height)
    above = higher if hurry else math.inf
    count, shut = gather(terrain, layout.grid, found, a, this.reach, b, that.reach, above)
    if shut:
        if not _excused(terrain, found[0], porous, a, b, own):
            return -1
        count, _ = gather(terrain, layout.grid, found, a, this.reach, b, that.reach, math.inf)
    top = 0
    for i in range(count):
        piece = terrain.pieces[found[i]]
        if piece.height >= lower - TOLERANCE and not _excused(terrain, found[i], porous, a, b, own):
            top = lay_wall(scratch, top, terrain, found[i], SIGHT_SWELL)
    width = max(this.reach, that.reach) + 2 * TOLERANCE
    for n in range(len(layout.figures)):
        other = layout.figures[n]
        screens = other.kind & SCREEN != 0 and other.height >= lower - TOLERANCE
        between = screens and n != viewer and n != viewed
        if between and near_segment(a, b, other.at, other.reach + width):
            top = lay_figure(scratch, top, layout.outlines, layout.figures, n, SIGHT_SWELL)
    return top


@kernel
def line_among(
    scratch: Scratch, walls: int, layout: Layout, a: Stance, tos: Packed, b: Stance, arc: Arc
) -> tuple[bool, complex, complex]:
    """A free line past the walls that are laid. With none, it finds if any part is in the arc."""
    return line_over(scratch, walls, layout.outlines, a[1:4], a[4], tos, b[1:4], b[4], arc)


@kernel
def line_to(
    scratch: Scratch,
    layout: Layout,
    porous: int,
    source: Stance,
    tos: Packed,
    target: Stance,
    own: tuple[int, int],
    arc: Arc,
) -> tuple[bool, complex, complex]:
    """A free line to a shape of `tos`. The `own` terrain shapes of a building do not hide it."""
    walls = lay_walls(scratch, layout, porous, source, tos, target, own, True)
    if walls < 0:
        return False, 0j, 0j
    return line_among(scratch, walls, layout, source, tos, target, arc)


@kernel
def nearest(
    scratch: Scratch, layout: Layout, source: Stance, tos: Packed, target: Stance
) -> tuple[float, complex, complex]:
    """The gap between two bases, and its ends."""
    mine = lay_shape(scratch, 0, layout.outlines, source[1], source[2], source[3], 0.0)
    top = lay_shape(scratch, mine, tos, target[1], target[2], target[3], 0.0)
    return nearest_laid(scratch, mine, top)


@kernel
def list_near(
    scratch: Scratch,
    layout: Layout,
    source: Stance,
    kinds: int,
    reach: float,
    figures: Indices,
    gaps: Floats,
) -> int:
    """List the other figures of some kinds that are within `reach`, with their gaps."""
    count, own = 0, layout.outlines.shapes[source[1]].reach + TOLERANCE
    for n in range(len(layout.figures)):
        other = layout.figures[n]
        wanted = other.kind & kinds != 0 and n != source[0]
        if wanted and within(source[2], other.at, own + other.reach + reach):
            figures[count] = n
            gaps[count] = nearest(scratch, layout, source, layout.outlines, stance_of(layout, n))[0]
            count += int(gaps[count] <= reach + TOLERANCE)
    return count


@kernel
def list_seen(
    scratch: Scratch,
    layout: Layout,
    porous: int,
    source: Stance,
    arc: Arc,
    kinds: int,
    reach: float,
    figures: Indices,
    gaps: Floats,
) -> int:
    """As `list_near`, for those that are seen in an arc."""
    count = 0
    for i in range(list_near(scratch, layout, source, kinds, reach, figures, gaps)):
        target = stance_of(layout, figures[i])
        figures[count], gaps[count] = figures[i], gaps[i]
        seen = line_to(scratch, layout, porous, source, layout.outlines, target, NO_PIECES, arc)[0]
        count += int(seen)
    return count


@kernel
def first_to_see(
    scratch: Scratch,
    layout: Layout,
    porous: int,
    kinds: int,
    tos: Packed,
    target: Stance,
    own: tuple[int, int],
) -> int:
    """The first figure of some kinds that sees a target in any direction, or -1."""
    for n in range(len(layout.figures)):
        if layout.figures[n].kind & kinds != 0 and n != target[0]:
            source = stance_of(layout, n)
            if line_to(scratch, layout, porous, source, tos, target, own, ALL_ROUND)[0]:
                return n
    return -1


@kernel
def list_contacts(scratch: Scratch, layout: Layout, reach: float) -> int:
    """List in `scratch.found`, two by two, the enemies at one level that are within `reach`."""
    count = 0
    for m in range(len(layout.figures)):
        this = layout.figures[m]
        if this.kind & ANY_MODEL == 0:
            continue
        # The first side has the lower bit of each level.
        mine = this.kind & ANY_MODEL
        theirs = mine << 1 if mine & (LOW[0] | HIGH[0]) else mine >> 1
        for n in range(m + 1, len(layout.figures)):
            that = layout.figures[n]
            if that.kind & theirs and within(this.at, that.at, this.reach + that.reach + 2 * reach):
                one, other = stance_of(layout, m), stance_of(layout, n)
                gap = nearest(scratch, layout, one, layout.outlines, other)[0]
                if gap <= reach + TOLERANCE:
                    count = add_index(scratch.found, add_index(scratch.found, count, m), n)
    return count

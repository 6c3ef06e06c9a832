"""Sight with true heights, among walls already laid on the stack.

Walls and models are prisms. Raising an end of a line never blocks it, so only the models' tops
matter, and of those only the rims. The search starts with the sheaf of all lines between two rims,
and halves a sheaf that is in doubt. It says "seen" only with a free line in hand, and "blocked"
only when no line would pass were the walls HEIGHT_ERROR taller.

The doubt is gone once both stretches are shorter than the run in which a line climbs that error,
times the sine of the angle at which it meets the wall's face (taken as a twentieth at least).
"""

import math

from geometry.kernels.arcs import Arc, keep_in_arc
from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.convex import nearest_points, pieces_within, rim
from geometry.kernels.cutting import cut_out_walls
from geometry.kernels.indexing import unsigned
from geometry.kernels.layout import Packed, Scratch
from geometry.kernels.rims import Stretch, halfway, stretch_of
from geometry.kernels.sheaves import IN_DOUBT, OPEN, judge
from geometry.kernels.sight import TARGET_SWELL
from geometry.kernels.slopes import Climb, share_under, try_line
from geometry.kernels.stack import add_corner, begin, lay_shape
from geometry.kernels.vectors import dot, leftward, length, mix, scaled, unit
from geometry.kernels.views import Posed
from geometry.tolerance import HAIR, HEIGHT_ERROR, TOLERANCE

# Stretches of this reach are single points, as far as the tolerance can tell.
_POINTLIKE = TOLERANCE / 20


@inlined
def _lay_sheaf(
    scratch: Scratch, top: int, low: tuple[complex, complex], high: tuple[complex, complex]
) -> int:
    """A sheaf waits on the stack as a piece whose corners are the ends of its two stretches."""
    piece = begin(scratch, top, 4)
    for point in low + high:
        add_corner(scratch, piece, point)
    return top + 1


@kernel
def _lay_parts(scratch: Scratch, top: int, low: Stretch, high: Stretch) -> int:
    """Lay a sheaf's parts, cut along its longer stretch: in halves, or a whole rim in quarters."""
    lower = low.reach > high.reach
    cut, piece = (low, scratch.pieces[low.piece]) if lower else (high, scratch.pieces[high.piece])
    whole, direction = cut.start == cut.end, unit(high.centre - low.centre)
    start = rim(scratch.points, piece, direction) if whole else cut.start
    for part in range(4 if whole else 2):
        if whole:
            direction = leftward(direction)
            end = rim(scratch.points, piece, direction)
        else:
            end = cut.end if part else halfway(scratch.points, piece, cut)
        if start != end and lower:
            top = _lay_sheaf(scratch, top, (start, end), (high.start, high.end))
        elif start != end:
            top = _lay_sheaf(scratch, top, (low.start, low.end), (start, end))
        start = end
    return top


@kernel
def _search(
    scratch: Scratch, base: int, climb: Climb, lower: int, higher: int
) -> tuple[bool, complex, complex]:
    """A free line from a low piece to a high one. The stack is spare from `base`."""
    points, pieces = scratch.points, scratch.pieces
    if pieces_within(points, pieces[lower], points, pieces[higher], HAIR):
        _, start, end = nearest_points(points, pieces[lower], points, pieces[higher])
        return True, start, end
    top = _lay_sheaf(scratch, base, (0j, 0j), (0j, 0j))
    while top > base:
        top -= 1
        first = pieces[top].first
        low = stretch_of(pieces[lower], lower, points[first], points[first + 1])
        high = stretch_of(pieces[higher], higher, points[first + 2], points[first + 3])
        verdict, start, end = judge(scratch, top, climb, low, high)
        if verdict == OPEN:
            return True, start, end
        if verdict == IN_DOUBT and max(low.reach, high.reach) > _POINTLIKE:
            top = _lay_parts(scratch, top, low, high)
    return False, 0j, 0j


@inlined
def _try_side(
    scratch: Scratch, climb: Climb, low: int, high: int, side: float
) -> tuple[bool, complex, complex]:
    """Try the line through two pieces' middles (0), or just inside their left (1) or right (-1)."""
    a, b = scratch.pieces[low].centre, scratch.pieces[high].centre
    if side != 0.0:
        flank = scaled(leftward(unit(b - a)), side)
        a = mix(a, rim(scratch.points, scratch.pieces[low], flank), 0.99)
        b = mix(b, rim(scratch.points, scratch.pieces[high], flank), 0.99)
    free, start, end, _ = try_line(scratch, climb, low, high, a, unit(b - a))
    return free, start, end


@inlined
def _cut_out_taller(scratch: Scratch, climb: Climb, base: int, top: int, low: bool) -> int:
    """Take out of the low or the high end's pieces the walls that are as tall as that end."""
    for k in range(climb.walls):
        if share_under(climb, scratch.pieces[k].height, HEIGHT_ERROR) >= (0.0 if low else 1.0):
            from_wall = Scratch(scratch.points, scratch.pieces[k:], scratch.found, scratch.fans)
            top = k + cut_out_walls(from_wall, 1, base - k, top - k)
    return top


@inlined
def _in_arc(point: complex, arc: Arc) -> bool:
    apex, bearing, width = arc
    if width >= 360.0:
        return True
    return dot(point - apex, bearing) >= length(point - apex) * math.cos(math.radians(width / 2))


@inlined
def _middle_of(packed: Packed, posed: Posed) -> complex:
    """A point of a posed shape: the middle of its first piece."""
    middle: complex = packed.pieces[unsigned(packed.shapes[unsigned(posed[0])].first)].centre
    return posed[1] + middle * posed[2]


@kernel
def line_over(
    scratch: Scratch,
    walls: int,
    froms: Packed,
    source: Posed,
    source_z: float,
    tos: Packed,
    target: Posed,
    target_z: float,
    arc: Arc,
) -> tuple[bool, complex, complex]:
    """A free line from the source's top to the part of the target's top that is in an arc.

    The walls are laid with SIGHT_SWELL and have their `height` set. They are left as they are, and
    so is `scratch.found`.
    """
    start, end = _middle_of(froms, source), _middle_of(tos, target)
    if walls == 0 and _in_arc(end, arc):
        return True, start, end
    upward = source_z <= target_z
    climb = Climb(walls, min(source_z, target_z), max(source_z, target_z))

    # A line through the middles or the flanks usually serves, and needs nothing cut.
    sources = lay_shape(scratch, walls, froms, *source, TARGET_SWELL)
    lay_shape(scratch, sources, tos, *target, TARGET_SWELL)
    low, high = (walls, sources) if upward else (sources, walls)
    for side in (0.0, 1.0, -1.0):
        seen, start, end = _try_side(scratch, climb, low, high, side)
        start, end = (start, end) if upward else (end, start)
        if seen and _in_arc(end, arc):
            return True, start, end

    sources = _cut_out_taller(scratch, climb, walls, sources, upward)
    top = lay_shape(scratch, sources, tos, *target, TARGET_SWELL)
    top = keep_in_arc(scratch, sources, top, arc)
    top = _cut_out_taller(scratch, climb, sources, top, not upward)
    for s in range(walls, sources):
        for t in range(sources, top):
            if upward:
                seen, start, end = _search(scratch, top, climb, s, t)
            else:
                seen, end, start = _search(scratch, top, climb, t, s)
            if seen:
                return True, start, end
    return False, 0j, 0j

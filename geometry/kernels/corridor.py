"""Finding the few pieces that could come between a source and a target."""

from typing import TypeAlias

from geometry.kernels.compiler import inlined
from geometry.kernels.grid import batches_of, lanes_up_to, next_sifted, rows_of, sift, strip_of
from geometry.kernels.indexing import add_once, four_from, fours_of, unsigned
from geometry.kernels.lanes import bits_of, greater
from geometry.kernels.layout import EXACT, Grid, Indices, Packed, Points, Record
from geometry.kernels.vectors import cross, dot, length, unit
from geometry.tolerance import TOLERANCE

Corridor: TypeAlias = tuple[float, float, float, float, float, float, float]
"""Between the outer tangents of two circles: its axis as x and y, its waist and flare (the half
width is `waist + flare * along`), its length, and the circles' radii."""


@inlined
def corridor_of(a: complex, a_reach: float, b: complex, b_reach: float) -> Corridor:
    """The corridor between two circles, a little wide."""
    a_reach, b_reach = a_reach + 2 * TOLERANCE, b_reach + 2 * TOLERANCE
    distance, axis = length(b - a), unit(b - a)
    sine = (b_reach - a_reach) / max(distance, TOLERANCE)
    secant = 1.0 + sine * sine  # a little too much, and quicker than a root
    apart = distance > 2 * max(a_reach, b_reach)
    waist = a_reach * secant if apart else max(a_reach, b_reach)
    flare = sine * secant if apart else 0.0
    return axis.real, axis.imag, waist, flare, distance, a_reach, b_reach


@inlined
def lie_of(points: Points, piece: Record, a: complex, corridor: Corridor) -> tuple[bool, bool]:
    """Whether a piece may enter the corridor that starts at `a`, and whether it shuts it."""
    cos, sin, waist, flare, distance, a_reach, b_reach = corridor
    axis, slack = complex(cos, sin), piece.radius * (1.0 + abs(flare))
    back, front = min(-a_reach, distance - b_reach), max(a_reach, distance + b_reach)
    # Bits for the corners that are inside each of the four bounds, and past each side.
    in_back = in_front = in_left = in_right = past_left = past_right = at_an_end = 0
    for i in fours_of(piece):
        corners = four_from(points, piece, i) - a
        along, across = dot(axis, corners), cross(axis, corners)
        half_width = waist + flare * along
        left, right = half_width - across, half_width + across
        in_back |= bits_of(along >= back - piece.radius)
        in_front |= bits_of(along <= front + piece.radius)
        in_left |= bits_of(left >= -slack)
        in_right |= bits_of(right >= -slack)
        past_left |= bits_of(left < piece.radius)
        past_right |= bits_of(right < piece.radius)
        at_an_end |= bits_of(greater(a_reach - along, along - (distance - b_reach)) >= 0.0)
    enters = min(in_back, in_front, in_left, in_right) != 0
    return enters, (min(past_left, past_right) != 0) & (at_an_end == 0)


@inlined
def gather(
    packed: Packed,
    grid: Grid,
    found: Indices,
    a: complex,
    a_reach: float,
    b: complex,
    b_reach: float,
    above: float,
) -> tuple[int, bool]:
    """List the pieces that reach into the corridor between two circles.

    Returns their count, and whether the search stopped early at a piece taller than `above` that
    shuts the corridor from side to side. That piece is then the only one listed.
    """
    widest = max(a_reach, b_reach) + 2 * TOLERANCE
    count = 0
    strip, corridor = strip_of(grid, a, b, widest), corridor_of(a, a_reach, b, b_reach)
    first_row, stop_row = rows_of(grid, a, b, widest)
    for row in range(first_row, stop_row):
        batches, stop = batches_of(grid, row, a, b, widest)
        for first in batches:
            near = sift(grid, strip, first) & lanes_up_to(first, stop)
            while near:
                k, near = next_sifted(grid, first, near)
                piece = packed.pieces[unsigned(k)]
                enters, shuts = lie_of(packed.points[EXACT], piece, a, corridor)
                if shuts and piece.height > above:
                    found[0] = k
                    return 1, True
                if enters:
                    count = add_once(found, count, k)
    return count, False

"""Whether walls block straight segments."""

import numpy as np
from numpy.typing import NDArray

from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.convex import holds
from geometry.kernels.grid import batches_of, lanes_up_to, next_sifted, rows_of, sift, strip_of
from geometry.kernels.indexing import four_before, four_from, fours_of, unsigned
from geometry.kernels.lanes import bits_of, greater
from geometry.kernels.layout import GROWN, Grid, Packed, Points, Record, Records, Scratch
from geometry.kernels.shortlists import BLOCK, draw, keep_open, query_of, set_strip, shortlist
from geometry.kernels.vectors import cross, near_segment
from geometry.tolerance import TOLERANCE


@inlined
def crosses_polygon(points: Points, piece: Record, a: complex, b: complex) -> bool:
    """Convex shapes are apart just when an edge of one has the other wholly outside it."""
    outside = left = right = 0
    for i in fours_of(piece):
        corners, before = four_from(points, piece, i) - a, four_before(points, piece, i) - a
        a_inside, side = cross(before, corners), cross(b - a, corners)
        outside |= bits_of(greater(a_inside, a_inside + cross(corners - before, b - a)) < 0.0)
        left, right = left | bits_of(side >= 0.0), right | bits_of(side <= 0.0)
    return (outside == 0) & (left != 0) & (right != 0)


@kernel
def _crosses_rounded(points: Points, piece: Record, a: complex, b: complex) -> bool:
    radius = piece.radius + TOLERANCE
    before = points[piece.stop - 1]
    for i in range(piece.first, piece.stop):
        corner = points[i]
        if (
            near_segment(a, b, corner, radius)
            or near_segment(before, corner, a, radius)
            or near_segment(before, corner, b, radius)
            or (
                cross(b - a, before - a) * cross(b - a, corner - a) < 0.0
                and cross(corner - before, a - before) * cross(corner - before, b - before) < 0.0
            )
        ):
            return True
        before = corner
    return holds(points, piece, a)


@inlined
def crosses(points: Points, piece: Record, a: complex, b: complex) -> bool:
    """Whether a segment meets a piece, given its GROWN points."""
    if piece.radius > 0.0 or piece.stop - piece.first < 3:
        return _crosses_rounded(points, piece, a, b)
    return crosses_polygon(points, piece, a, b)


@inlined
def blocker(packed: Packed, grid: Grid, a: complex, b: complex, above: float) -> int:
    """A piece taller than `above` that the segment meets, once grown by the tolerance, or -1."""
    points = packed.points[GROWN]
    strip = strip_of(grid, a, b, 0.0)
    first_row, stop_row = rows_of(grid, a, b, 0.0)
    for row in range(first_row, stop_row):
        batches, stop = batches_of(grid, row, a, b, 0.0)
        for first in batches:
            near = sift(grid, strip, first) & lanes_up_to(first, stop)
            while near:
                k, near = next_sifted(grid, first, near)
                piece = packed.pieces[unsigned(k)]
                if piece.height > above and crosses(points, piece, a, b):
                    return k
    return -1


@kernel
def fill_blocked(
    scratch: Scratch,
    first: int,
    stop: int,
    strips: Records,
    packed: Packed,
    grid: Grid,
    segments: Points,
    above: float,
    blocked: NDArray[np.bool_],
) -> None:
    """Whether each segment meets a piece that is taller than `above`."""
    points, half = packed.points[GROWN], len(scratch.found) // 2
    lines, drawn = scratch.found[:half], scratch.found[half:]
    for start in range(first, stop, BLOCK):
        ends, answers = segments[start:stop][:BLOCK], blocked[start:stop][:BLOCK]
        for query in range(len(ends)):
            set_strip(strips[0], query, ends[query, 0], ends[query, 1], 0.0)
            answers[query] = False
        count = shortlist(grid, strips[0], len(ends), lines, drawn)
        while count:
            draw(grid, packed.pieces, points, lines, count, drawn)
            for n in range(unsigned(count)):
                own, piece = unsigned(query_of(lines[n])), packed.pieces[unsigned(drawn[n])]
                meets = crosses(points, piece, ends[own, 0], ends[own, 1])
                answers[own] |= meets & (piece.height > above)
            count = keep_open(lines, count, answers, True)

"""Edge-to-edge distance between shapes, and the chain that it defines."""

import math

from geometry.kernels.arcs import ALL_ROUND, Arc, arc_of, range_in_arc
from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.convex import (
    Cloud,
    cloud_of,
    extent_of,
    farthest,
    first_four,
    leads,
    nearest_cores,
    nearest_points,
)
from geometry.kernels.indexing import run_of, unsigned
from geometry.kernels.lanes import prefetch
from geometry.kernels.layout import EXACT, Floats, Indices, Packed, Points, Records, Scratch
from geometry.kernels.stack import lay_shape
from geometry.kernels.vectors import length, unit, within


@inlined
def _rounded_off(gap: float) -> float:
    """Touching discs differ from zero only by rounding."""
    return gap if gap > 1e-12 else 0.0


@kernel
def gap_between(
    a_points: Points,
    a_pieces: Records,
    a_run: tuple[int, int],
    b_points: Points,
    b_pieces: Records,
    b_run: tuple[int, int],
) -> float:
    """The least gap between two runs of pieces; 0 when they touch or overlap."""
    least = math.inf
    for i in range(a_run[0], a_run[1]):
        for j in range(b_run[0], b_run[1]):
            a, b = a_pieces[i], b_pieces[j]
            on_a, on_b = nearest_cores(a_points, a, b_points, b)
            least = min(least, length(on_b - on_a) - a.radius - b.radius)
    return _rounded_off(least)


@kernel
def nearest_laid(scratch: Scratch, sources: int, top: int) -> tuple[float, complex, complex]:
    """The gap from the stack's first `sources` pieces to the rest, and its ends."""
    best = (math.inf, 0j, 0j)
    for this in scratch.pieces[:sources]:
        for that in scratch.pieces[sources:top]:
            near = nearest_points(scratch.points, this, scratch.points, that)
            best = near if near[0] < best[0] else best
    return best


@kernel
def _gap_by_pieces(a: Packed, i: int, b: Packed, j: int, corners: complex) -> float:
    """The gap, given a vector from a corner of one shape to a corner of the other.

    The room between two pieces along that vector shows which of them could be any nearer.
    """
    here, there, axis = a.points[EXACT], b.points[EXACT], unit(corners)
    least = length(corners) - a.shapes[i].radius - b.shapes[j].radius
    front = -extent_of(there, cloud_of(b, j, 0.0), -axis)
    for m in run_of(a.shapes[i]):
        this = a.pieces[m]
        end = extent_of(here, this, axis)
        if front - end < least:
            for n in run_of(b.shapes[j]):
                that = b.pieces[n]
                if -extent_of(there, that, -axis) - end < least:
                    on_a, on_b = nearest_cores(here, this, there, that)
                    least = min(least, length(on_b - on_a) - this.radius - that.radius)
    return _rounded_off(least)


@inlined
def _facing_corners(here: Points, this: Cloud, there: Points, that: Cloud) -> tuple[complex, bool]:
    """The vector between the two corners that face each other, and whether it is the shortest."""
    apart = that.centre - this.centre
    on_a, on_b = farthest(here, this, apart), farthest(there, that, -apart)
    apart = on_b - on_a
    return apart, leads(here, this, on_a, apart) & leads(there, that, on_b, -apart)


@inlined
def shape_gap(a: Packed, i: int, b: Packed, j: int) -> float:
    """The gap between two shapes. Unless they are close, it nearly always joins two corners."""
    here, there = a.points[EXACT], b.points[EXACT]
    this, that = cloud_of(a, i, 0.0), cloud_of(b, j, 0.0)
    if this.stop - this.first == 4 and that.stop - that.first == 4:
        apart, shortest = _facing_corners(here, first_four(this), there, first_four(that))
    else:
        apart, shortest = _facing_corners(here, this, there, that)
    if shortest:
        return _rounded_off(length(apart) - this.radius - that.radius)
    if a.shapes[i].stop - a.shapes[i].first == 1 and b.shapes[j].stop - b.shapes[j].first == 1:
        on_a, on_b = nearest_cores(here, this, there, that)
        return _rounded_off(length(on_b - on_a) - this.radius - that.radius)
    return _gap_by_pieces(a, i, b, j, apart)


@inlined
def _fetch_ahead(packed: Packed, n: int) -> None:
    last = len(packed.shapes) - 1
    prefetch(packed.shapes, min(n + 32, last))
    shape, points = packed.shapes[unsigned(min(n + 16, last))], packed.points[EXACT]
    prefetch(points, shape.stop_point - 1)
    if shape.stop - shape.first > 1:
        for k in range(shape.first, min(shape.stop, shape.first + 4)):
            prefetch(packed.pieces, k)


@kernel
def fill_gaps(first: int, stop: int, a: Packed, b: Packed, gaps: Floats) -> None:
    """Gaps pair by pair. A single shape on either side serves every pair."""
    for n in range(first, stop):
        _fetch_ahead(a, n)
        _fetch_ahead(b, n)
        gaps[unsigned(n)] = shape_gap(a, min(n, len(a.shapes) - 1), b, min(n, len(b.shapes) - 1))


@inlined
def _gap_by_cutting(scratch: Scratch, a: Packed, i: int, b: Packed, j: int, arc: Arc) -> float:
    sources = lay_shape(scratch, 0, a, i, 0j, 1.0 + 0.0j, 0.0)
    top = lay_shape(scratch, sources, b, j, 0j, 1.0 + 0.0j, 0.0)
    return range_in_arc(scratch, 0, sources, top, arc)[0]


@kernel
def gap_in_arc(scratch: Scratch, a: Packed, i: int, b: Packed, j: int, arc: Arc) -> float:
    """The gap from one shape to the part of another that is in an arc; infinite if none is."""
    return shape_gap(a, i, b, j) if arc[2] >= 360.0 else _gap_by_cutting(scratch, a, i, b, j, arc)


@kernel
def fill_gaps_in_arcs(
    scratch: Scratch, first: int, stop: int, a: Packed, b: Packed, arcs: Floats, gaps: Floats
) -> None:
    """As `fill_gaps`, to the part of each `b` that lies in an arc."""
    for n in range(first, stop):
        i, j = min(n, len(a.shapes) - 1), min(n, len(b.shapes) - 1)
        gaps[n] = _gap_by_cutting(scratch, a, i, b, j, arc_of(arcs, n))


@kernel
def fill_gap_matrix(
    scratch: Scratch, first: int, stop: int, a: Packed, b: Packed, arcs: Floats, gaps: Floats
) -> None:
    """Gaps from each of `a` to each of `b`. `first` and `stop` count through them row by row."""
    columns = len(b.shapes)
    for i in range(first // columns, (stop - 1) // columns + 1):
        arc = arc_of(arcs, i) if len(arcs) else ALL_ROUND
        for j in range(max(first - i * columns, 0), min(stop - i * columns, columns)):
            if len(arcs):
                gaps[i, j] = gap_in_arc(scratch, a, i, b, j, arc)
            else:
                gaps[i, j] = shape_gap(a, i, b, j)


@kernel
def fill_chain(packed: Packed, parents: Indices, links: Floats) -> None:
    """Join all shapes by the shortest links, by Prim's method.

    Shape n hangs from `parents[n]` by a gap of `links[n]`; shape 0 is the root. They form a chain
    of some limit exactly when no link is longer.
    """
    count = len(packed.shapes)
    # Until a shape has joined, its best parent so far is kept as a negative number, ~parent.
    for n in range(count):
        parents[n], links[n] = ~0, math.inf
    newest = 0
    links[newest] = 0.0
    for _ in range(count):
        parents[newest] = ~parents[newest]
        joined, nearest = packed.shapes[newest], -1
        for n in range(count):
            if parents[n] >= 0:
                continue
            shape = packed.shapes[n]
            if within(joined.centre, shape.centre, links[n] + joined.reach + shape.reach):
                gap = shape_gap(packed, newest, packed, n)
                if gap < links[n]:
                    parents[n], links[n] = ~newest, gap
            if nearest < 0 or links[n] < links[nearest]:
                nearest = n
        newest = nearest

"""Sight and range from each of some sources: to each target, or to a probe moved about."""

import math

import numpy as np
from numpy.typing import NDArray

from geometry.kernels.arcs import Arc, arc_of, range_in_arc
from geometry.kernels.compiler import kernel
from geometry.kernels.gaps import shape_gap
from geometry.kernels.layout import EXACT, Floats, Indices, Packed, Points, Scratch
from geometry.kernels.stack import lay_shape
from geometry.kernels.vectors import scaled
from geometry.kernels.views import ALL_ROUND, BLOCKED, Walls, sight_between
from geometry.tolerance import TOLERANCE


@kernel
def move_probe(probe: Packed, outline: Packed, at: complex, scale: float) -> None:
    """Make a copy of a one-shape outline stand at a point, scaled about its origin."""
    for i in range(outline.points.shape[1]):
        corner = outline.points[EXACT, i]
        for layer in range(3):
            probe.points[layer, i] = at + scaled(corner, scale) + outline.points[layer, i] - corner
    for k in range(len(outline.pieces)):
        probe.pieces[k].centre = at + scaled(outline.pieces[k].centre, scale)
        probe.pieces[k].reach = outline.pieces[k].reach * scale
    probe.shapes[0].centre = at + scaled(outline.shapes[0].centre, scale)
    probe.shapes[0].reach = outline.shapes[0].reach * scale


@kernel
def fill_map(
    scratch: Scratch,
    first: int,
    stop: int,
    walls: Walls,
    sources: Packed,
    arcs: Floats,
    reach: float,
    outline: Packed,
    probe: Packed,
    places: Points,
    sights: NDArray[np.int8],
    counts: Indices,
) -> None:
    """For each place, the best sight that a source has of the probe there, and how many see it."""
    packed, grid, counted = walls
    for n in range(first, stop):
        move_probe(probe, outline, places[n], 1.0)
        sights[n], counts[n] = BLOCKED, 0
        for s in range(len(sources.shapes)):
            arc = arc_of(arcs, s) if len(arcs) else ALL_ROUND
            if reach < math.inf and _range(scratch, sources, s, probe, 0, arc) > reach + TOLERANCE:
                continue
            sight = sight_between(scratch, packed, grid, counted, sources, s, probe, 0, arc, False)
            sights[n] = max(sights[n], sight[0])
            counts[n] += sight[0] != BLOCKED


@kernel
def _range(scratch: Scratch, a: Packed, i: int, b: Packed, j: int, arc: Arc) -> float:
    if arc[2] >= 360.0:
        return shape_gap(a, i, b, j)
    sources = lay_shape(scratch, 0, a, i, 0j, 1.0 + 0.0j, 0.0)
    top = lay_shape(scratch, sources, b, j, 0j, 1.0 + 0.0j, 0.0)
    return range_in_arc(scratch, 0, sources, top, arc)[0]


@kernel
def fill_gap_matrix(
    scratch: Scratch, first: int, stop: int, a: Packed, b: Packed, arcs: Floats, gaps: Floats
) -> None:
    """Gaps from each of `a` to each of `b`. `first` and `stop` count through them row by row."""
    columns = len(b.shapes)
    for i in range(first // columns, (stop - 1) // columns + 1):
        arc = arc_of(arcs, i) if len(arcs) else ALL_ROUND
        for j in range(max(first - i * columns, 0), min(stop - i * columns, columns)):
            gaps[i, j] = _range(scratch, a, i, b, j, arc) if len(arcs) else shape_gap(a, i, b, j)

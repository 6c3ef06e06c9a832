"""A map of what some sources see of a probe that is moved about a table."""

import math

import numpy as np
from numpy.typing import NDArray

from geometry.kernels.arcs import ALL_ROUND, arc_of
from geometry.kernels.compiler import kernel
from geometry.kernels.gaps import gap_in_arc
from geometry.kernels.layout import EXACT, Floats, Indices, Packed, Points, Scratch
from geometry.kernels.vectors import scaled
from geometry.kernels.views import BLOCKED, Walls, sight_between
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
    (packed, grid, counted), limit = walls, reach + TOLERANCE
    for n in range(first, stop):
        move_probe(probe, outline, places[n], 1.0)
        sights[n], counts[n] = BLOCKED, 0
        for s in range(len(sources.shapes)):
            arc = arc_of(arcs, s) if len(arcs) else ALL_ROUND
            if reach < math.inf and gap_in_arc(scratch, sources, s, probe, 0, arc) > limit:
                continue
            sight = sight_between(scratch, packed, grid, counted, sources, s, probe, 0, arc, False)
            sights[n] = max(sights[n], sight[0])
            counts[n] += sight[0] != BLOCKED

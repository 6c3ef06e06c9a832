"""How far apart shapes are."""

import numpy as np
from numpy.typing import ArrayLike

from geometry.batches import in_shares, over_batch
from geometry.checks import checked_arcs, one_each, pair_count
from geometry.kernels.gaps import fill_chain, fill_gaps, fill_gaps_in_arcs
from geometry.kernels.layout import Floats
from geometry.shapes import ShapesLike, as_shapes
from geometry.tolerance import TOLERANCE


def gap(a: ShapesLike, b: ShapesLike, *, arcs: ArrayLike | None = None) -> Floats:
    """The edge-to-edge distance of each pair; 0 when they touch or overlap.

    With `arcs` (rows of x, y, bearing, width) it is the distance to the part of `b` inside the
    arc, and infinite when there is none. A single shape or arc serves for every pair.

    >>> from shapely import Point, box
    >>> gap(box(0, 0, 2, 2), [box(5, 0, 6, 1), box(2, 2, 3, 3)]).tolist()
    [3.0, 0.0]
    >>> gap(Point(0, 0), [Point(3, 4), Point(-3, 4)], arcs=[0, 0, 0, 180]).tolist()
    [5.0, inf]
    """
    a, b = as_shapes(a), as_shapes(b)
    these, those = a.packed, b.packed
    if arcs is None:
        gaps = np.empty(pair_count(len(a), len(b)))
        in_shares(len(gaps), 30, lambda first, stop: fill_gaps(first, stop, these, those, gaps))
    else:
        arcs = checked_arcs(arcs)
        gaps = np.empty(pair_count(len(a), len(b), len(arcs)))
        over_batch(len(gaps), 200, fill_gaps_in_arcs, these, those, arcs, gaps)
    return gaps


def chained(shapes: ShapesLike, limit: float) -> bool:
    """Whether the shapes form one group, linked by gaps of no more than `limit`.

    >>> from shapely import box
    >>> chained([box(0, 0, 1, 1), box(7, 0, 8, 1)], 6.0)
    True
    >>> chained([box(x, 0, x + 1, 1) for x in (0, 3, 20, 23)], 6.0)
    False
    """
    shapes = as_shapes(shapes)
    longest = one_each(limit, 1, "the limit", np.inf)[0] + TOLERANCE
    parents, links = np.empty(len(shapes), np.int64), np.empty(len(shapes))
    if len(shapes):
        fill_chain(shapes.packed, parents, links)
    return bool((links <= longest).all())

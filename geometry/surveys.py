"""Sight and range in bulk: between two forces, and over a whole table."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from geometry.batches import in_shares, over_batch, over_blocks, with_scratch
from geometry.checks import checked_arcs
from geometry.errors import ShapeError
from geometry.kernels.duels import Pairs, fill_sight
from geometry.kernels.gaps import fill_gap_matrix
from geometry.kernels.layout import Floats, Indices
from geometry.kernels.surveys import fill_map
from geometry.obstacles import Obstacles
from geometry.shapes import ShapesLike, as_shapes
from geometry.singles import copy_of, counted_walls, one_length, one_shape, table_corner
from geometry.tolerance import TOLERANCE

_MOST_CELLS = 100_000_000


class SightMap(NamedTuple):
    """What is seen of a probe at (`x[column]`, `y[row]`), as arrays indexed [row, column]."""

    x: Floats
    y: Floats
    sight: NDArray[np.int8]
    """The best `Sight` that any one source has."""
    seen_by: Indices
    """How many sources see some part of it."""


def sight_matrix(
    obstacles: Obstacles,
    sources: ShapesLike,
    targets: ShapesLike,
    *,
    arcs: ArrayLike | None = None,
    above: float = -math.inf,
    plus: Iterable[int] = (),
    less: Iterable[int] = (),
    models: ShapesLike | None = None,
) -> NDArray[np.int8]:
    """`Obstacles.sight` from every source (a row) to every target (a column).

    There is one arc for each source, or one for all.

    >>> walls = Obstacles([shapely.box(4, -9, 6, 0)])
    >>> tanks = [shapely.box(9, y, 11, y + 2) for y in (-5, -1, 0)]
    >>> sight_matrix(walls, [shapely.box(0, -1, 1, 0), shapely.Point(8, 0)], tanks).tolist()
    [[0, 1, 2], [2, 2, 2]]
    """
    walls = counted_walls(obstacles, above, plus, less, models)
    sources, targets = as_shapes(sources), as_shapes(targets)
    sights = np.empty((len(sources), len(targets)), np.int8)
    pairs = Pairs(sources.packed, targets.packed, _arcs_for(arcs, len(sources)), len(targets))
    no_evidence = np.empty((0, 3), np.complex128)
    over_blocks(sights.size, 100, fill_sight, walls, pairs, sights.reshape(-1), no_evidence)
    return sights


def gap_matrix(a: ShapesLike, b: ShapesLike, *, arcs: ArrayLike | None = None) -> Floats:
    """The `gap` from every shape of `a` (a row) to every shape of `b` (a column).

    There is one arc for each of `a`, or one for all.

    >>> gap_matrix(shapely.points([(0, 0), (3, 0)]), shapely.points([(3, 4), (3, 0)])).tolist()
    [[5.0, 3.0], [4.0, 0.0]]
    """
    a, b = as_shapes(a), as_shapes(b)
    gaps = np.empty((len(a), len(b)))
    pairs = (a.packed, b.packed, _arcs_for(arcs, len(a)))
    if gaps.size:
        over_batch(gaps.size, 30 if arcs is None else 200, fill_gap_matrix, *pairs, gaps)
    return gaps


def sight_map(
    obstacles: Obstacles,
    sources: ShapesLike,
    bounds: tuple[float, float],
    *,
    cell: float = 1.0,
    probe: ShapesLike | None = None,
    arcs: ArrayLike | None = None,
    reach: float = math.inf,
    above: float = -math.inf,
    plus: Iterable[int] = (),
    less: Iterable[int] = (),
    models: ShapesLike | None = None,
) -> SightMap:
    """The sight of a probe at the centre of each square cell of a table (width, depth).

    The probe is a shape drawn about the origin, or else a point. A source does not see it when
    its `gap`, in the source's arc, is more than `reach`.

    >>> wall = Obstacles([shapely.box(2, 0, 4, 1.9)])
    >>> seen = sight_map(wall, shapely.points([(0, 1), (0, 3)]), (6, 4), cell=2)
    >>> seen.x.tolist(), seen.y.tolist(), seen.seen_by.tolist()
    ([1.0, 3.0, 5.0], [1.0, 3.0], [[2, 0, 0], [2, 2, 1]])
    """
    walls, sources = counted_walls(obstacles, above, plus, less, models), as_shapes(sources)
    corner, cell = table_corner(bounds), one_length(cell, "the cell", TOLERANCE)
    columns, rows = (max(math.ceil(side / cell - 1e-9), 1) for side in (corner.real, corner.imag))
    if columns * rows > _MOST_CELLS:
        raise ShapeError(f"a map of {columns} by {rows} cells is too large: use a larger cell")
    outline = one_shape(shapely.Point(0, 0) if probe is None else probe, "the probe").packed
    limits = (_arcs_for(arcs, len(sources)), one_length(reach, "reach", 0, math.inf))
    x, y = (np.arange(columns) + 0.5) * cell, (np.arange(rows) + 0.5) * cell
    places = (x + 1j * y[:, None]).ravel()
    sights, counts = np.empty(len(places), np.int8), np.empty(len(places), np.int64)

    def share(first: int, stop: int) -> None:
        probing = (outline, copy_of(outline), places, sights, counts)
        with_scratch(fill_map, first, stop, walls, sources.packed, *limits, *probing)

    in_shares(len(places), 500 * len(sources), share)
    return SightMap(x, y, sights.reshape(rows, columns), counts.reshape(rows, columns))


def _arcs_for(arcs: ArrayLike | None, count: int) -> Floats:
    if arcs is None:
        return np.empty((0, 4))
    checked = checked_arcs(arcs)
    if len(checked) not in (1, count):
        raise ShapeError(f"give one arc, or one for each of {count} sources, not {len(checked)}")
    return checked

"""Sight with true heights. Obstacles and models are prisms that stand on the table."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from geometry.batches import over_batch, with_scratch
from geometry.checks import FARTHEST, checked_arcs, numbers, one_each, pair_count, rows
from geometry.errors import ShapeError
from geometry.kernels.elevations import Prisms, fill_chords, fill_lines, fill_lowest
from geometry.kernels.layout import Floats, Packed
from geometry.obstacles import Obstacles
from geometry.shapes import ShapesLike, as_shapes
from geometry.singles import counted_walls


class SightLines(NamedTuple):
    """Whether each pair sees, with what proves it."""

    seen: NDArray[np.bool_]
    lines: Floats
    """A free line for each pair, as x, y, z on the source and on the target. NaN when blocked."""


class Crossing(NamedTuple):
    """Where a segment is over one obstacle or model, in centimetres from the segment's start."""

    start: float
    end: float
    height: float
    obstacle: int | None
    model: int | None


def sight_over(
    obstacles: Obstacles,
    sources: ShapesLike,
    source_heights: ArrayLike,
    targets: ShapesLike,
    target_heights: ArrayLike,
    *,
    arcs: ArrayLike | None = None,
    less: Iterable[int] = (),
    models: ShapesLike | None = None,
) -> SightLines:
    """Whether a straight line joins each source to its target, above or beside every obstacle.

    Heights are of the tops, above the table. A single shape, height or arc serves for every pair.
    `arcs`, `less` and `models` are as for `Obstacles.sight`, and `models` block up to their own
    `heights`. A line that only grazes a top is blocked.

    >>> from shapely import Point, box
    >>> wall = Obstacles([box(6, -9, 7, 9)], heights=2)
    >>> found = sight_over(wall, Point(1, 0), 1, Point(11, 0), [3, 3.01])
    >>> found.seen.tolist(), found.lines[1].round(2).tolist()
    ([False, True], [[1.0, 0.0, 1.0], [11.0, 0.0, 3.01]])
    """
    walls = counted_walls(obstacles, -math.inf, (), less, models)
    count, pairs = _paired(sources, source_heights, targets, target_heights, arcs)
    found = SightLines(np.empty(count, bool), np.empty((count, 2, 3)))
    over_batch(count, 300, fill_lines, walls, pairs, *found)
    return found


def lowest_seen(
    obstacles: Obstacles,
    sources: ShapesLike,
    source_heights: ArrayLike,
    targets: ShapesLike,
    *,
    arcs: ArrayLike | None = None,
    less: Iterable[int] = (),
    models: ShapesLike | None = None,
) -> Floats:
    """The lowest height above the table at which `sight_over` sees each target, however tall.

    It is 0 for a target that is seen to the ground, and infinite when no height would do.

    >>> from shapely import Point, box, points
    >>> wall = Obstacles([box(5, -9, 6, 9)], heights=2)
    >>> lowest_seen(wall, Point(0, 0), 1, points([(4, 0), (10, 0), (20, 0)])).round(2).tolist()
    [0.0, 3.0, 5.0]
    """
    walls = counted_walls(obstacles, -math.inf, (), less, models)
    count, pairs = _paired(sources, source_heights, targets, FARTHEST, arcs)
    lowest = np.empty(count)
    over_batch(count, 5000, fill_lowest, walls, pairs, lowest)
    return lowest


def section(
    obstacles: Obstacles,
    segment: ArrayLike,
    *,
    less: Iterable[int] = (),
    models: ShapesLike | None = None,
) -> list[Crossing]:
    """What stands along a segment (x0, y0, x1, y1), in order: all that a side view needs.

    Obstacles grow by the tolerance, as they do for sight. One may be crossed more than once.

    >>> from shapely import box
    >>> yard = Obstacles([box(2, -4, 9, 4) - box(3, -3, 7, 3)], heights=5)
    >>> [(round(c.start, 2), round(c.end, 2), c.height) for c in section(yard, (0, 0, 8, 0))]
    [(2.0, 3.0, 5.0), (7.0, 8.0, 5.0)]
    """
    packed, _, counted = counted_walls(obstacles, -math.inf, (), less, models)
    ends = rows(segment, 4, "the segment").view(np.complex128)
    if len(ends) != 1:
        raise ShapeError(f"give one segment, not {len(ends)}")
    crossings = [
        Crossing(*run, owner, None)
        for owner, run in _runs(packed, *ends[0])
        if owner not in counted.less
    ]
    crossings += [Crossing(*run, None, owner) for owner, run in _runs(counted.models, *ends[0])]
    return sorted(crossings, key=lambda crossing: (crossing.start, crossing.end))


def _runs(packed: Packed, a: complex, b: complex) -> list[tuple[int, tuple[float, float, float]]]:
    """Each shape that a segment crosses, with start, end and height. Pieces that meet are one."""
    chords = np.empty((len(packed.pieces), 2))
    with_scratch(fill_chords, packed, a, b, chords)
    crossed = chords[:, 0] <= chords[:, 1]
    pieces = packed.pieces[["owner", "height"]][crossed].tolist()
    runs: list[tuple[int, tuple[float, float, float]]] = []
    for (owner, height), (start, end) in sorted(zip(pieces, chords[crossed].tolist(), strict=True)):
        if runs and runs[-1][0] == owner and start <= runs[-1][1][1]:
            start, before, _ = runs.pop()[1]
            end = max(end, before)
        runs.append((owner, (start, end, height)))
    return runs


def _heights(values: ArrayLike, name: str) -> Floats:
    array = numbers(values, name)
    return one_each(array, array.size, name)


def _paired(
    sources: ShapesLike,
    source_heights: ArrayLike,
    targets: ShapesLike,
    target_heights: ArrayLike,
    arcs: ArrayLike | None,
) -> tuple[int, Prisms]:
    pairs = Prisms(
        as_shapes(sources).packed,
        _heights(source_heights, "source_heights"),
        as_shapes(targets).packed,
        _heights(target_heights, "target_heights"),
        np.empty((0, 4)) if arcs is None else checked_arcs(arcs),
    )
    count = pair_count(
        *(len(pairs.froms.shapes), len(pairs.from_heights)),
        *(len(pairs.tos.shapes), len(pairs.to_heights)),
        1 if arcs is None else len(pairs.arcs),
    )
    return count, pairs

"""What can be seen past a set of obstacles."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from geometry.batches import over_blocks
from geometry.checks import checked_arcs, indices, one_height, pair_count, rows
from geometry.kernels import views
from geometry.kernels.duels import Pairs, fill_sight
from geometry.kernels.layout import Points
from geometry.kernels.segments import fill_blocked
from geometry.shapes import Shapes, ShapesLike, as_shapes

Point = tuple[float, float]

_NO_MODELS = Shapes([])
_NO_ARCS = np.empty((0, 4))


class Sight(IntEnum):
    """How much of a target some part of the source can reach with a straight line."""

    BLOCKED = views.BLOCKED
    PARTIAL = views.PARTIAL
    CLEAR = views.CLEAR


@dataclass(frozen=True)
class Evidence:
    """One answer about sight, with what proves it."""

    sight: Sight
    line: tuple[Point, Point] | None
    """A free line from source to target, unless sight is blocked."""
    hidden: Point | None
    """A point of the target that no part of the source reaches, when sight is partial."""


class Obstacles(Shapes):
    """Shapes that block sight. They may be concave or holed, and may touch or overlap.

    Each grows by the tolerance, so a seam or a pair of touching corners is shut.
    """

    def blocks(self, segments: ArrayLike, *, above: float = -math.inf) -> NDArray[np.bool_]:
        """Whether each segment (x0, y0, x1, y1) meets an obstacle that is taller than `above`.

        >>> from shapely import box
        >>> walls = Obstacles([box(4, -2, 6, 0), box(4, 0, 6, 2)])
        >>> walls.blocks([[0, 0, 10, 0], [0, 2, 10, 2], [0, 2.01, 10, 2.01]]).tolist()
        [True, True, False]
        """
        ends = rows(segments, 4, "segments").view(np.complex128)
        blocked = np.empty(len(ends), bool)
        over_blocks(
            len(ends), 40, fill_blocked, self.packed, self.grid, ends, one_height(above), blocked
        )
        return blocked

    def sight(
        self,
        sources: ShapesLike,
        targets: ShapesLike,
        *,
        arcs: ArrayLike | None = None,
        above: float = -math.inf,
        plus: Iterable[int] = (),
        less: Iterable[int] = (),
        models: ShapesLike | None = None,
    ) -> NDArray[np.int8]:
        """The `Sight` of each pair. A single source, target or arc serves for every pair.

        The obstacles that count are those taller than `above`, and those numbered in `plus`, but
        not those in `less`; `models` are further ones for this call. With `arcs` (rows of x, y,
        bearing, width) sight is blocked unless a part inside the arc is seen. A part of either
        shape that lies inside an obstacle neither sees nor is seen.

        >>> from shapely import box
        >>> walls = Obstacles([box(4, -9, 6, 0)])
        >>> tanks = [box(9, y, 11, y + 2) for y in (-5, -1, 0)]
        >>> [Sight(s).name for s in walls.sight(box(0, -1, 1, 0), tanks)]
        ['BLOCKED', 'PARTIAL', 'CLEAR']
        """
        counted = self.counted(above, plus, less, models)
        return self._sight(as_shapes(sources), as_shapes(targets), arcs, counted, False)[0]

    def evidence(
        self,
        sources: ShapesLike,
        targets: ShapesLike,
        *,
        arcs: ArrayLike | None = None,
        above: float = -math.inf,
        plus: Iterable[int] = (),
        less: Iterable[int] = (),
        models: ShapesLike | None = None,
    ) -> list[Evidence]:
        """As `sight`, with a free line and a hidden point to prove each answer."""
        counted = self.counted(above, plus, less, models)
        sights, points = self._sight(as_shapes(sources), as_shapes(targets), arcs, counted, True)
        return [
            Evidence(
                Sight(sight),
                (_point(start), _point(end)) if sight != Sight.BLOCKED else None,
                _point(hidden) if sight == Sight.PARTIAL else None,
            )
            for sight, (start, end, hidden) in zip(sights.tolist(), points.tolist(), strict=True)
        ]

    def counted(
        self, above: float, plus: Iterable[int], less: Iterable[int], models: ShapesLike | None
    ) -> views.Counted:
        """Which obstacles count, checked and in the form that the kernels take."""
        others = _NO_MODELS if models is None else as_shapes(models)
        count = len(self)
        return views.Counted(
            one_height(above),
            indices(plus, count, "plus"),
            indices(less, count, "less"),
            others.packed,
        )

    def _sight(
        self,
        sources: Shapes,
        targets: Shapes,
        arcs: ArrayLike | None,
        counted: views.Counted,
        proving: bool,
    ) -> tuple[NDArray[np.int8], Points]:
        checked = _NO_ARCS if arcs is None else checked_arcs(arcs)
        count = pair_count(len(sources), len(targets), 1 if arcs is None else len(checked))
        sights = np.empty(count, np.int8)
        points = np.empty((count if proving else 0, 3), np.complex128)
        pairs = Pairs(sources.packed, targets.packed, checked, 0)
        over_blocks(
            count, 100, fill_sight, (self.packed, self.grid, counted), pairs, sights, points
        )
        return sights, points


def _point(at: complex) -> Point:
    return at.real, at.imag

"""Refusing a model that stands in something, with the least shift that would free it."""

from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import shapely

from geometry import Pose
from geometry.kernels.layout import EXACT, Layout, Packed, Points
from sim.engine.errors import IllegalAnswerError


class _Placed(NamedTuple):
    packed: Packed
    shape: int
    at: complex = 0j
    heading: complex = 1 + 0j

    def pieces(self) -> list[tuple[Points, float]]:
        """The corners and radius of each convex piece."""
        points, shape = self.packed.points[EXACT], self.packed.shapes[self.shape]
        return [
            (self.at + self.heading * points[piece["first"] : piece["stop"]], piece["radius"])
            for piece in self.packed.pieces[shape["first"] : shape["stop"]]
        ]


def _depth(one: _Placed, other: _Placed) -> float:
    """The shifts that leave two shapes overlapping are their Minkowski difference."""
    hulls = []
    for (own, radius), (theirs, more) in product(one.pieces(), other.pieces()):
        apart = np.subtract.outer(theirs, own).ravel()
        hull = shapely.MultiPoint(np.column_stack([apart.real, apart.imag])).convex_hull
        hulls.append(hull.buffer(radius + more + 1e-9, quad_segs=64))
    return float(shapely.union_all(hulls).boundary.distance(shapely.Point(0, 0)))


class OverlapError(IllegalAnswerError):
    """Searches for room meet thousands of these, so the amount is worked out only if it is read."""

    def __init__(
        self,
        rule: str,
        told: str,
        layout: Layout,
        figure: int,
        pose: Pose,
        obstacle: int | None,
        other: int | None,
    ) -> None:
        ValueError.__init__(self, rule, told)
        self.rule, self._told = rule, told
        self._mover = _Placed(
            layout.outlines, layout.figures["shape"][figure], pose.at, pose.heading
        )
        if obstacle is None:
            row = layout.figures[other or 0]
            self._met = _Placed(layout.outlines, row["shape"], row["at"], row["heading"])
        else:
            self._met = _Placed(layout.terrain, obstacle)

    @cached_property
    def fault(self) -> str:  # type: ignore[override]
        depth = _depth(self._mover, self._met)
        return f"{self._told} by {f'{depth:.2f}' if depth >= 0.005 else 'under 0.01'} cm"

    def __reduce__(self) -> tuple[Any, ...]:
        return IllegalAnswerError, (self.rule, self.fault)

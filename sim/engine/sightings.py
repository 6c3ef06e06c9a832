"""Margins, glimpses and grids, for any game's answers about sight."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from geometry import Pose
from geometry.poses import bearing, turn_between
from sim.engine.measuring import Glimpse
from sim.engine.rulings import Ruling, Verdict

Floats = NDArray[np.float64]


def arc_margin(ruling: Ruling, pose: Pose, corners: Iterable[complex], radius: float) -> float:
    """How far the firer could turn before the last of a target's outline left its arc."""
    x, y, middle, width = ruling.arc
    towards = bearing(pose.at - complex(x, y))
    sides = []
    for corner in corners:
        spoke = pose.at + corner * pose.heading - complex(x, y)
        half = math.degrees(math.asin(min(radius / abs(spoke), 1))) if spoke else 90.0
        sides += [turn_between(towards, bearing(spoke)) + way * half for way in (-1, 1)]
    centre = towards + (max(sides) + min(sides)) / 2
    return (width + max(sides) - min(sides)) / 2 - abs(turn_between(middle, centre))


def best_glimpses(rulings: Iterable[Sequence[Ruling]]) -> tuple[Glimpse, ...]:
    """The best of each target's rulings, nearest first."""
    ranks = list(Verdict)
    best = (max(own, key=lambda r: (ranks.index(r.verdict), -r.range)) for own in rulings if own)
    found = (Glimpse(each.target, each.verdict, each.range, each.in_the_way) for each in best)
    return tuple(sorted(found, key=lambda glimpse: glimpse.range))


def centres(low: float, high: float, cell: float) -> Floats:
    """Of the cells that cover a stretch."""
    return low + (np.arange(max(math.ceil((high - low) / cell - 1e-9), 1)) + 0.5) * cell


def patches(marked: NDArray[np.bool_], x: Floats, y: Floats, cell: float) -> BaseGeometry:
    """The square cells that are marked, by [row, column], as one shape.

    >>> marked = np.array([[True, True, False], [False, True, True]])
    >>> shape = patches(marked, centres(0, 6, 2), centres(0, 4, 2), 2)
    >>> shape.geom_type, shape.area, shape.bounds
    ('Polygon', 16.0, (0.0, 0.0, 6.0, 4.0))
    """
    steps = np.diff(marked.astype(np.int8), axis=1, prepend=0, append=0)
    (rows, starts), (_, stops) = np.nonzero(steps > 0), np.nonzero(steps < 0)
    runs = shapely.union_all(shapely.box(starts, rows, stops, rows + 1)).simplify(0)
    origin = x[0] - cell / 2, y[0] - cell / 2
    return shapely.transform(runs, lambda at: at * cell + origin) if runs else shapely.Polygon()

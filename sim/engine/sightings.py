"""Margins, glimpses and grids, for any game's answers about sight."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

import geometry
from geometry import Obstacles, Pose
from geometry.poses import bearing, turn_between
from geometry.sketching import rounded
from sim.engine.measuring import Glimpse
from sim.engine.profiles import Solid, shapes_of
from sim.engine.rulings import Point, Ruling, Verdict

Floats = NDArray[np.float64]

_CELLS_ACROSS_A_MODEL = 48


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


def refused(ruling: Ruling) -> Ruling:
    """As it is, but with no shot."""
    return replace(ruling, modifiers={}, needs=None, kill=0.0)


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


def parts_seen(
    eye: Solid, aim: Solid, others: Sequence[Solid], free: tuple[Point, Point] | None
) -> tuple[BaseGeometry, BaseGeometry]:
    """The parts of a model's top that another sees and does not see, judged on a grid."""
    whole = rounded(aim.outline, aim.radius)
    left, bottom, right, top = whole.bounds
    cell = max(right - left, top - bottom) / _CELLS_ACROSS_A_MODEL
    x, y = centres(left, right, cell), centres(bottom, top, cell)
    spots = np.asarray(shapely.points(*np.meshgrid(x, y)))
    on_it = shapely.intersects(whole, spots)
    screens, seen = shapes_of([each for each in others if each.blocks]), np.zeros_like(on_it)
    seen[on_it] = geometry.sight_over(
        Obstacles([]), shapes_of([eye]), eye.top, spots[on_it], aim.top, models=screens
    ).seen
    if not seen.any():
        return shapely.Point(free[1]) if free else shapely.Polygon(), whole
    if seen[on_it].all():
        return whole, shapely.Polygon()
    # The cells on its rim go with the nearest that is on it.
    tree = shapely.STRtree(spots[on_it])
    seen[~on_it] = seen[on_it][tree.nearest(spots[~on_it])]
    shown = patches(seen, x, y, cell)
    return whole & shown, whole - shown

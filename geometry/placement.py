"""Where to put a template."""

import math
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike

from geometry.batches import with_scratch
from geometry.checks import FARTHEST, indices, numbers
from geometry.errors import ShapeError
from geometry.kernels import bursts, flames
from geometry.kernels.arcs import ALL_ROUND
from geometry.kernels.layout import Floats, Indices, Packed, Scratch
from geometry.kernels.vectors import rotation
from geometry.obstacles import Obstacles
from geometry.poses import Pose
from geometry.shapes import Convention, Shapes, ShapesLike, as_shapes, convention_code
from geometry.singles import (
    copy_of,
    counted_walls,
    one_arc,
    one_length,
    one_point,
    one_shape,
    table_corner,
)

_FINEST = 0.002
# Halving this often takes a square over the widest table down to the finest resolution.
_LEVELS = 40


class Placement(NamedTuple):
    """Where a template goes, the sum of the weights under it, and those shapes in order."""

    pose: Pose
    score: float
    under: tuple[int, ...]
    margin: float
    """It stays legal and scores no less this far off: cm for a burst, and degrees for a flame."""


def best_burst(
    shapes: ShapesLike,
    radius: float,
    weights: ArrayLike = 1.0,
    *,
    must: int | None = None,
    convention: Convention = "touched",
    bounds: tuple[float, float] | None = None,
    arc: ArrayLike | None = None,
    source: ShapesLike | None = None,
    reach: float = math.inf,
    obstacles: Obstacles | None = None,
    above: float = -math.inf,
    plus: Iterable[int] = (),
    less: Iterable[int] = (),
    models: ShapesLike | None = None,
    resolution: float = 0.01,
) -> Placement | None:
    """The place for a burst that has the most weight under it. Give friends a negative weight.

    Shape `must` has to be under it. Its centre has to be within `bounds` (width, depth), in the
    `arc` (x, y, bearing, width), within `reach` of the `source`, and in its sight past `obstacles`,
    which count as they do for `Obstacles.sight`. No place with `resolution` to spare scores more.
    None when no place is legal, or when there is no `must` and none scores above 0.

    >>> troops = Shapes(shapely.points([(0, 0), (7, 0), (20, 0), (22, 0), (21, 1)]), radii=1)
    >>> best_burst(troops, 3).under
    (2, 3, 4)
    >>> best = best_burst(troops, 3, [1, 1, 1, 1, -5], source=shapely.Point(0, -9), reach=15)
    >>> best.under, best.score
    ((0, 1), 2.0)
    """
    shapes, rule = as_shapes(shapes), convention_code(convention)
    worth, needed = _weights(weights, len(shapes)), _must(must, len(shapes))
    burst = bursts.Burst(
        one_length(radius, "the radius", _FINEST),
        rule,
        one_length(resolution, "the resolution", _FINEST),
        needed,
        shapes._judged(rule).packed,
        shapes._centres_for(rule),
        worth,
    )
    sighted = obstacles is not None or models is not None
    if source is None and (sighted or reach != math.inf):
        raise ShapeError("a limit of reach or sight needs a source")
    nothing, square = _stock()
    walls = counted_walls(nothing if obstacles is None else obstacles, above, plus, less, models)
    limits = _limits(bounds, arc, source, reach)
    view = bursts.View(*walls, square, copy_of(square)) if sighted else None
    if needed < 0 and not (worth > 0).any():
        return None
    marks, squares = np.empty(len(shapes), bursts.MARK), np.empty(4 * _LEVELS, bursts.SQUARE)
    lists = np.empty(4 * _LEVELS * len(shapes), np.int64)
    at, margin, count = with_scratch(bursts.find_burst, burst, limits, view, marks, lists, squares)
    return (
        _placement(Pose(float(at.real), float(at.imag)), worth, lists[:count], margin)
        if margin
        else None
    )


def best_flame(
    shapes: ShapesLike,
    flame: ShapesLike,
    nozzle: ArrayLike,
    weights: ArrayLike = 1.0,
    *,
    must: int | None = None,
    convention: Convention = "touched",
    bearing: float = 0.0,
    width: float = 360.0,
    resolution: float = 0.05,
) -> Placement | None:
    """The bearing for a flame that has the most weight under it: the middle of the widest such run.

    `flame` is drawn along +x and swung about its origin, which stands at the `nozzle`. Its axis has
    to lie in the arc `width` degrees wide about `bearing`, and shape `must` has to be under it. No
    bearing with `resolution` degrees to spare scores more. None is as for `best_burst`.

    >>> from geometry import flame_triangle
    >>> troops = Shapes(shapely.points([(9, 0), (0, 12), (0, 20)]), radii=1)
    >>> best = best_flame(troops, flame_triangle(), (0, 0))
    >>> round(best.pose.facing), best.under
    (90, (1, 2))
    >>> best_flame(troops, flame_triangle(), (0, 0), bearing=350, width=90).under
    (0,)
    """
    shapes, rule = as_shapes(shapes), convention_code(convention)
    worth, needed = _weights(weights, len(shapes)), _must(must, len(shapes))
    outline, at = one_shape(flame, "the flame")._judged(rule), one_point(nozzle, "the nozzle")
    bearing, width = one_arc([0, 0, bearing, width])[2:]
    step = min(one_length(resolution, "the resolution", _FINEST) / 2, width / 4)
    judged = (shapes._judged(rule).packed, shapes._centres_for(rule))
    swung = flames.Flame(at, rule, outline.packed, outline._sketches, *judged)
    start = bearing - width / 2

    def best(scratch: Scratch) -> Placement | None:
        changes = scratch.fans[: flames.list_changes(scratch, swung, start, start + width, step)]
        runs = _runs(changes, worth, needed, start, width)
        tie = 1e-12 * abs(worth).sum()
        while runs := [run for run in runs if run[2] - run[1] > step]:
            most = max(run[0] for run in runs)
            if needed < 0 and most <= tie:
                break
            run = max((r for r in runs if r[0] >= most - tie), key=lambda r: r[2] - r[1])
            score, low, high = run
            middle = (low + high) / 2
            under = scratch.found[: flames.list_flamed(scratch, swung, middle)]
            if worth[under].sum() >= score - tie and (needed < 0 or needed in under):
                pose = Pose(at.real, at.imag, middle % 360)
                return _placement(pose, worth, under, max((high - low) / 2 - step, 0.0))
            # A shape is grazed here for less than a step, so try either side of it.
            runs.remove(run)
            runs += [(score, low, middle), (score, middle, high)]
        return None

    return with_scratch(best)


def _runs(
    changes: Floats, weights: Floats, must: int, start: float, width: float
) -> list[tuple[float, float, float]]:
    """The score, first bearing and last bearing of each legal run over which the score holds."""
    runs: list[tuple[float, float, float]] = []
    score, legal, low = 0.0, must < 0, float(start)
    for bearing, code in sorted(changes.tolist()):
        shape = int(code) if code >= 0 else ~int(code)
        if weights[shape] or shape == must:
            runs += [(score, low, bearing)] * (legal and bearing > low)
            score += float(weights[shape] if code >= 0 else -weights[shape])
            legal, low = code >= 0 if shape == must else legal, bearing
    runs += [(score, low, float(start + width))] * legal
    if width == 360 and len(runs) > 1 and runs[-1][2] - runs[0][1] > 360 - 1e-9:
        # All the way round, the last run and the first are one.
        last = runs.pop()
        runs[0] = (runs[0][0], last[1] - 360, runs[0][2])
    return runs


def _limits(
    bounds: tuple[float, float] | None,
    arc: ArrayLike | None,
    source: ShapesLike | None,
    reach: float,
) -> bursts.Limits:
    firer = _stock()[0] if source is None else one_shape(source, "the source")
    reach = one_length(reach, "reach", 0, math.inf)
    low, high, wedge = complex(-math.inf, -math.inf), complex(math.inf, math.inf), ALL_ROUND
    if bounds is not None:
        low, high = 0j, table_corner(bounds)
    if arc is not None:
        x, y, bearing, width = one_arc(arc)
        wedge = (complex(x, y), rotation(bearing), width)
    return bursts.Limits(low, high, wedge, reach, firer.packed)


@cache
def _stock() -> tuple[Obstacles, Packed]:
    """No obstacles, and the square that probes for sight."""
    return Obstacles([]), Shapes(shapely.box(-1, -1, 1, 1)).packed


def _weights(weights: ArrayLike, count: int) -> Floats:
    given = numbers(weights, "weights")
    if given.shape not in ((), (count,)):
        raise ShapeError(f"weights must be one number or {count}, not of shape {given.shape}")
    if not (abs(given) <= FARTHEST).all():
        raise ShapeError(f"weights must be finite numbers within {FARTHEST:g}")
    return np.full(count, given)


def _must(must: int | None, count: int) -> int:
    return -1 if must is None else int(indices([must], count, "must")[0])


def _placement(pose: Pose, weights: Floats, under: Indices, margin: float) -> Placement:
    return Placement(pose, float(weights[under].sum()), tuple(under.tolist()), float(margin))

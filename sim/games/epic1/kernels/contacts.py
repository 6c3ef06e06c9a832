"""What a model touches."""

import math

from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.corridor import gather
from geometry.kernels.crossings import add_crossing, share_crossed
from geometry.kernels.driving import TWITCH, figure_gap, step, terrain_gap
from geometry.kernels.gaps import shape_gap
from geometry.kernels.indexing import add_index, add_once
from geometry.kernels.layout import EXACT, Indices, Layout, Scratch
from geometry.kernels.vectors import length, within
from geometry.tolerance import TOLERANCE
from sim.games.epic1.kernels.kinds import BODY, Standing, home_of
from sim.games.epic1.kernels.shots import TOUCHING, touches


@inlined
def _gap_if_close(
    scratch: Scratch, layout: Layout, me: int, at: complex, heading: complex, n: int
) -> float:
    """The gap between two models that touch; infinite if they do not."""
    other = layout.figures[n]
    if not within(at, other.at, layout.figures[me].reach + other.reach + 2 * TOUCHING):
        return math.inf
    gap = figure_gap(scratch, layout, me, at, heading, n)
    return gap if gap <= TOUCHING + TOLERANCE else math.inf


@kernel
def newly_touching(
    scratch: Scratch, layout: Layout, me: int, at: complex, heading: complex, side: int, kinds: int
) -> int:
    """The nearest of a side's models of some kinds that a new pose comes to touch, or -1."""
    figure = layout.figures[me]
    nearest, least = -1, math.inf
    for n in range(len(layout.figures)):
        if layout.figures[n].kind & side and layout.figures[n].kind & kinds:
            gap = _gap_if_close(scratch, layout, me, at, heading, n)
            if gap < least and (
                figure.kind == 0
                or _gap_if_close(scratch, layout, me, figure.at, figure.heading, n) == math.inf
            ):
                nearest, least = n, gap
    return nearest


@kernel
def list_touching(scratch: Scratch, layout: Layout, model: Standing, side: int) -> int:
    """List in `scratch.found` a side's models that a model touches."""
    count = 0
    for n in range(len(layout.figures)):
        if layout.figures[n].kind & side and (
            _gap_if_close(scratch, layout, model.figure, model.at, model.heading, n) < math.inf
        ):
            count = add_index(scratch.found, count, n)
    return count


@kernel
def list_walls_touched(scratch: Scratch, layout: Layout, model: Standing) -> int:
    """List in `scratch.found` the pieces of terrain, taller than a model, that it touches."""
    figure, found = layout.figures[model.figure], scratch.found
    reach = figure.reach + 2 * TOUCHING
    near, _ = gather(layout.terrain, layout.grid, found, model.at, reach, model.at, reach, math.inf)
    count = 0
    for i in range(near):
        piece = layout.terrain.pieces[found[i]]
        if piece.height > figure.height and touches(scratch, 0, layout, model, piece.owner):
            count = add_once(found, count, piece.owner)
    return count


@kernel
def overlaps(scratch: Scratch, layout: Layout, me: int, at: complex, heading: complex) -> bool:
    """Whether a model at a pose would stand on another."""
    return step(scratch, layout, me, (math.inf, BODY), at, heading, TWITCH, True)[0]


@kernel
def chain_gap(scratch: Scratch, layout: Layout, a: Standing, b: Standing) -> float:
    """The gap from a pose to a figure, where a whole building counts for the stands in it."""
    here, there = home_of(a.kind), home_of(b.kind)
    if here >= 0 and there >= 0:
        return shape_gap(layout.terrain, here, layout.terrain, there)
    if here >= 0:
        return terrain_gap(scratch, 0, layout, b.figure, b.at, b.heading, here)
    if there >= 0:
        return terrain_gap(scratch, 0, layout, a.figure, a.at, a.heading, there)
    return figure_gap(scratch, layout, a.figure, a.at, a.heading, b.figure)


@kernel
def share_within(
    scratch: Scratch, layout: Layout, features: Indices, a: complex, b: complex
) -> float:
    """The share of a segment that lies in some pieces of terrain. It is 1 or 0 for a point."""
    terrain, points, count = layout.terrain, layout.terrain.points[EXACT], 0
    for feature in features:
        shape = terrain.shapes[feature]
        if within(a, shape.centre, shape.reach + length(b - a)):
            for k in range(shape.first, shape.stop):
                count = add_crossing(scratch.fans, count, points, terrain.pieces[k], a, b)
    return share_crossed(scratch.fans, count)

"""Who sees whom, how fully, and what is in the way."""

import math

import numpy as np
from numpy.typing import NDArray

from geometry.kernels.arcs import ALL_ROUND
from geometry.kernels.compiler import kernel
from geometry.kernels.gaps import nearest_laid
from geometry.kernels.heights import line_over
from geometry.kernels.indexing import add_once
from geometry.kernels.layout import Floats, Indices, Points, Scratch
from geometry.kernels.stack import lay_figure
from geometry.kernels.vectors import leftward, unit
from geometry.tolerance import HEIGHT_ERROR
from sim.games.wh40k.kernels.exposure import cuts, hidden_point, outermost
from sim.games.wh40k.kernels.walls import (
    FULLY_VISIBLE,
    OBSCURED,
    SHUT,
    VISIBLE,
    WOODS,
    View,
    lay_walls,
    sole_of,
    wholly_in,
)

UNASKED, UNSEEN, SEEN = 0, 1, 2


@kernel
def _free_line(
    scratch: Scratch, walls: int, view: View, m: int, n: int
) -> tuple[bool, complex, complex]:
    if walls == SHUT:
        return False, 0j, 0j
    a, b, bases = view.figures[m], view.figures[n], view.outlines
    source, target = (a.shape, a.at, a.heading), (b.shape, b.at, b.heading)
    return line_over(scratch, walls, bases, source, a.height, bases, target, b.height, ALL_ROUND)


@kernel
def nearest_seen(
    scratch: Scratch,
    view: View,
    m: int,
    targets: Indices,
    distances: Floats,
    reach: float,
    known: NDArray[np.int8],
) -> int:
    """The nearest of some figures that `m` sees within reach, or -1. It adds to what is `known`."""
    while True:
        best, least = -1, math.inf
        for n in targets:
            if distances[m, n] < least and known[m, n] != UNSEEN:
                best, least = n, distances[m, n]
        if best < 0 or least > reach:
            return -1
        if known[m, best] == UNASKED:
            walls = lay_walls(scratch, view, m, best, VISIBLE, targets[:0], True)
            known[m, best] = SEEN if _free_line(scratch, walls, view, m, best)[0] else UNSEEN
        if known[m, best] == SEEN:
            return best


@kernel
def fill_seen(
    scratch: Scratch, view: View, m: int, n: int, at: Points, tops: Floats, seen: NDArray[np.bool_]
) -> None:
    """Whether `m` would see `n` at each of some places, with its top so high. This moves `n`."""
    for i in range(len(at)):
        view.figures[n].at, view.figures[n].height = at[i], tops[i]
        walls = lay_walls(scratch, view, m, n, VISIBLE, scratch.found[:0], True)
        seen[i] = _free_line(scratch, walls, view, m, n)[0]


@kernel
def _list_hiding(
    scratch: Scratch, count: int, walls: int, view: View, m: int, point: complex, z: float
) -> int:
    """Add to `scratch.found` what hides a point from the middle of `m`, then from any of it."""
    this = view.figures[m]
    flank = leftward(unit(this.at - point))
    for across in (0.0, 1.0):
        left = outermost(view, m, flank) if across else this.at
        right = outermost(view, m, -flank) if across else this.at
        for k in range(walls):
            # A line that clears a wall by less than the error may have been missed.
            box, lower = (left, right, left, right), 2 * HEIGHT_ERROR
            if cuts(scratch, walls, k, point, z - lower, box, this.height - lower):
                count = add_once(scratch.found, count, scratch.pieces[k].owner)
    return count


@kernel
def obscuring(scratch: Scratch, view: View, attackers: Indices, n: int, barricades: Indices) -> int:
    """A terrain shape that hides some of `n` from one of some figures, or -1."""
    for m in attackers:
        walls = lay_walls(scratch, view, m, n, OBSCURED, barricades, False)
        hidden, point = hidden_point(scratch, walls, view, m, n)
        if hidden and _list_hiding(scratch, 0, walls, view, m, point, sole_of(view, n)):
            return int(scratch.found[0])
    return -1


@kernel
def unseen_part(scratch: Scratch, view: View, m: int, n: int) -> tuple[bool, complex, int]:
    """Whether `n` is less than fully visible, where, and how many in `scratch.found` make it so."""
    woods = wholly_in(scratch, view, n, WOODS)
    if woods >= 0:
        scratch.found[0] = woods
        return True, view.figures[n].at, 1
    walls = lay_walls(scratch, view, m, n, FULLY_VISIBLE, scratch.found[:0], False)
    hidden, point = hidden_point(scratch, walls, view, m, n)
    count = _list_hiding(scratch, 0, walls, view, m, point, sole_of(view, n)) if hidden else 0
    return hidden, point, count


@kernel
def evidence(
    scratch: Scratch, view: View, m: int, n: int
) -> tuple[bool, complex, complex, bool, complex, int, complex, complex]:
    """A free line, a hidden point, how many are in the way in `scratch.found`, and a gap's ends."""
    mine = lay_figure(scratch, 0, view.outlines, view.figures, m, 0.0)
    both = lay_figure(scratch, mine, view.outlines, view.figures, n, 0.0)
    _, near, far = nearest_laid(scratch, mine, both)
    walls = lay_walls(scratch, view, m, n, VISIBLE, scratch.found[:0], False)
    seen, start, end = _free_line(scratch, walls, view, m, n)
    if seen:
        hidden, point, count = unseen_part(scratch, view, m, n)
        return True, start, end, hidden, point, count, near, far
    that, count = view.figures[n], 0
    flank = leftward(unit(that.at - view.figures[m].at))
    for point in (that.at, outermost(view, n, flank), outermost(view, n, -flank)):
        count = _list_hiding(scratch, count, walls, view, m, point, that.height)
    return False, 0j, 0j, False, 0j, count, near, far

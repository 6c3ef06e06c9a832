"""The part of a target that lies in a fire arc, and the range to it.

An arc is its apex, its bearing as a unit vector, and its width in degrees. One wider than 180 is
not convex, so it is handled as two halves.
"""

import math
from typing import TypeAlias

from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.convex import nearest_points, rim
from geometry.kernels.cutting import lay_left_part, lay_polygon
from geometry.kernels.layout import Floats, Scratch
from geometry.kernels.stack import add_corner, begin, compact, discard, finish
from geometry.kernels.vectors import cross, dot, leftward, rotation, scaled
from geometry.tolerance import HAIR

Arc: TypeAlias = tuple[complex, complex, float]

ALL_ROUND = (0j, 1.0 + 0.0j, 360.0)


@kernel
def arc_of(arcs: Floats, n: int) -> Arc:
    """The nth of some rows of x, y, bearing and width. A single row serves for every n."""
    n = min(n, len(arcs) - 1)
    return complex(arcs[n, 0], arcs[n, 1]), rotation(arcs[n, 2]), arcs[n, 3]


@inlined
def _halves(width: float) -> int:
    return 2 if width > 180.0 else 1


@inlined
def _edges(arc: Arc, half: int) -> tuple[complex, complex]:
    """The right and left edges of one convex part of an arc, as unit vectors."""
    _, bearing, width = arc
    # The usual widths need no sine.
    spread = 1j if width == 180.0 else -1.0 + 0.0j if width == 360.0 else rotation(width / 2)
    right, left = bearing * spread.conjugate(), bearing * spread
    if width <= 180.0:
        return right, left
    return (right, bearing) if half == 0 else (bearing, left)


@kernel
def _extent(scratch: Scratch, k: int, apex: complex, inward: complex) -> tuple[float, float]:
    """How far inside an edge of the arc the least and the most of piece `k` lie."""
    least = rim(scratch.points, scratch.pieces[k], -inward)
    most = rim(scratch.points, scratch.pieces[k], inward)
    return dot(least - apex, inward), dot(most - apex, inward)


@inlined
def _share(scratch: Scratch, k: int, apex: complex, right: complex, left: complex) -> int:
    """1 when piece `k` is wholly between two edges, -1 when wholly past one, and otherwise 0."""
    spoke, reach = scratch.pieces[k].centre - apex, scratch.pieces[k].reach
    inside = min(cross(right, spoke), cross(spoke, left))
    if abs(inside) > reach + HAIR:
        return 1 if inside > 0.0 else -1
    least_right, most_right = _extent(scratch, k, apex, leftward(right))
    least_left, most_left = _extent(scratch, k, apex, -leftward(left))
    if min(most_right, most_left) < -HAIR:
        return -1
    return 1 if min(least_right, least_left) >= -HAIR else 0


@kernel
def _lay_between(
    scratch: Scratch, top: int, k: int, apex: complex, right: complex, left: complex
) -> int:
    """Lay the part of piece `k` between two edges. The edges themselves are in the arc."""
    base = top
    if scratch.pieces[k].radius > 0.0:
        k, top = top, lay_polygon(scratch, top, k, False)
    rest = lay_left_part(scratch, top, k, apex - scaled(leftward(right), HAIR), right)
    end = rest
    if rest > top:
        end = lay_left_part(scratch, rest, top, apex + scaled(leftward(left), HAIR), -left)
    for step in range(base, rest):
        discard(scratch.pieces[step])
    return compact(scratch, base, end)


@kernel
def keep_in_arc(scratch: Scratch, base: int, top: int, arc: Arc) -> int:
    """Cut the pieces from `base` down to their parts in an arc."""
    if arc[2] >= 360.0:
        return top
    for k in range(base, top):
        whole = False
        for half in range(_halves(arc[2])):
            right, left = _edges(arc, half)
            share = _share(scratch, k, arc[0], right, left)
            whole |= share > 0
            if share == 0:
                top = _lay_between(scratch, top, k, arc[0], right, left)
        if not whole:
            discard(scratch.pieces[k])
    return compact(scratch, base, top)


@kernel
def _lay_chord(scratch: Scratch, top: int, k: int, apex: complex, edge: complex) -> int:
    """Lay the stretch of an arc's edge that crosses disc `k`, if any does."""
    disc = scratch.pieces[k]
    spoke = scratch.points[disc.first] - apex
    aside = abs(cross(edge, spoke))
    half = math.sqrt(max(disc.radius**2 - aside**2, 0.0))
    if aside > disc.radius + HAIR or dot(edge, spoke) + half < -HAIR:
        return top
    chord = begin(scratch, top, 2)
    add_corner(scratch, chord, apex + scaled(edge, max(dot(edge, spoke) - half, 0.0)))
    add_corner(scratch, chord, apex + scaled(edge, dot(edge, spoke) + half))
    finish(scratch, chord)
    return top + 1


@kernel
def range_in_arc(
    scratch: Scratch, base: int, sources: int, top: int, arc: Arc
) -> tuple[float, complex, complex]:
    """The gap from the pieces `base` to `sources` to what the arc holds of the rest, with its ends.

    The gap is infinite when none of the target is in the arc.
    """
    points, pieces, apex = scratch.points, scratch.pieces, arc[0]
    best = (math.inf, 0j, 0j)
    for half in range(_halves(arc[2])):
        right, left = _edges(arc, half)
        for t in range(sources, top):
            share = _share(scratch, t, apex, right, left)
            if share < 0:
                continue
            for s in range(base, sources):
                near = nearest_points(points, pieces[s], points, pieces[t])
                if near[0] >= best[0]:
                    continue
                if share > 0 or min(cross(right, near[2] - apex), cross(near[2] - apex, left)) >= 0:
                    best = near
                    continue
                # The nearest part in the arc is then on an edge of it, so a disc stays exact.
                if pieces[t].stop - pieces[t].first == 1:
                    end = _lay_chord(scratch, top, t, apex, right)
                    end = _lay_chord(scratch, end, t, apex, left)
                else:
                    end = _lay_between(scratch, top, t, apex, right, left)
                for part in range(top, end):
                    near = nearest_points(points, pieces[s], points, pieces[part])
                    if near[0] < best[0]:
                        best = near
    return best

"""The rim of a convex piece: where a line crosses it, and stretches of it. Discs stay true."""

import math
from typing import NamedTuple

from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.convex import rim
from geometry.kernels.indexing import run_of
from geometry.kernels.layout import Points, Record
from geometry.kernels.vectors import cross, dot, leftward, length, mix, scaled, unit, within
from geometry.tolerance import HAIR


@inlined
def chord(
    points: Points, piece: Record, origin: complex, along: complex
) -> tuple[float, float, complex]:
    """How far along a line it enters and leaves a piece: inf and -inf when it misses.

    The third answer points square into the face that it enters, with the line's direction as +x.
    """
    enter, leave, inward = math.inf, -math.inf, 1.0 + 0.0j
    if abs(cross(along, piece.centre - origin)) > piece.reach:
        return enter, leave, inward
    turn, radius = along.conjugate(), piece.radius
    before = (points[piece.stop - 1] - origin) * turn
    for i in run_of(piece):
        corner = (points[i] - origin) * turn
        a, b, before = before, corner, corner
        if radius > 0.0:
            if abs(corner.imag) <= radius:
                half = math.sqrt(radius**2 - corner.imag**2)
                if corner.real - half < enter:
                    enter, inward = corner.real - half, complex(half, corner.imag)
                leave = max(leave, corner.real + half)
            outward = scaled(leftward(unit(a - b)), radius)
            a, b = a + outward, b + outward
        if (a.imag > 0.0) != (b.imag > 0.0):
            crossing = a.real + (b.real - a.real) * a.imag / (a.imag - b.imag)
            if crossing < enter:
                enter, inward = crossing, leftward(b - a)
            leave = max(leave, crossing)
    return enter, leave, inward


class Stretch(NamedTuple):
    """The rim of a piece on the stack, anticlockwise from `start` to `end`, and a circle round it.

    It is the whole rim when its ends are the same point. Any other turns through a right angle at
    most, so it lies in the circle that has its ends for a diameter.
    """

    piece: int
    start: complex
    end: complex
    centre: complex
    reach: float


@inlined
def stretch_of(piece: Record, k: int, start: complex, end: complex) -> Stretch:
    if start == end:
        return Stretch(k, start, end, piece.centre, piece.reach)
    return Stretch(k, start, end, mix(start, end, 0.5), length(end - start) / 2 + HAIR)


@inlined
def outermost(points: Points, piece: Record, stretch: Stretch, direction: complex) -> complex:
    """The point of a stretch that lies farthest along a unit direction."""
    _, start, end, centre, reach = stretch
    point = rim(points, piece, direction)
    if start == end or (cross(end - start, point - start) < 0.0 and within(centre, point, reach)):
        return point
    return start if dot(start - end, direction) > 0.0 else end


@inlined
def meets(points: Points, piece: Record, stretch: Stretch, origin: complex, along: complex) -> bool:
    """Whether a line that crosses a piece crosses a stretch of it."""
    if stretch.start == stretch.end:
        return True
    left = leftward(along)
    return (
        dot(outermost(points, piece, stretch, left) - origin, left) >= 0.0
        and dot(outermost(points, piece, stretch, -left) - origin, left) <= 0.0
    )


@kernel
def halfway(points: Points, piece: Record, stretch: Stretch) -> complex:
    """Where to cut a stretch in two: where it bulges most, or in the middle of a straight one."""
    outward = leftward(unit(stretch.start - stretch.end))
    point = outermost(points, piece, stretch, outward)
    return point if dot(point - stretch.centre, outward) > 10 * HAIR else stretch.centre

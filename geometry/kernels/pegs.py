"""Pegs: the corners and discs against which a line can jam.

A peg lies on the stack as a piece. A line that rests on it passes `radius` from its `centre`, and
`owner` holds the sides of the line on which it can stand. Its corners are the two edges that leave
it, as vectors. They must lead away from the line.
"""

import math
from typing import NamedTuple

from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.indexing import run_of
from geometry.kernels.layout import Points, Record, Scratch
from geometry.kernels.stack import add_corner, begin
from geometry.kernels.vectors import cross, dot, leftward, length, near_segment, scaled
from geometry.tolerance import HAIR

RIGHT, LEFT = 1, 2


class Course(NamedTuple):
    """Lines that keep within `width` of a segment, and off its `axis` by a sine of `spread`."""

    start: complex
    end: complex
    width: float
    axis: complex
    spread: float


@inlined
def _lay_peg(
    scratch: Scratch,
    top: int,
    course: Course,
    at: complex,
    berth: float,
    sides: int,
    edges: tuple[complex, complex],
) -> int:
    if not near_segment(course.start, course.end, at, course.width + abs(berth)):
        return top
    peg = begin(scratch, top, 2)
    peg.centre, peg.radius, peg.owner = at, berth, sides
    for edge in edges:
        add_corner(scratch, peg, edge)
    return top + 1


@inlined
def _leaning(edge: complex, course: Course) -> int:
    """1 if an edge leads to the left of every line, -1 if to the right, and otherwise 0."""
    lead = cross(course.axis, edge)
    plain = lead**2 > (course.spread + HAIR) ** 2 * dot(edge, edge) + HAIR**2
    return plain * (1 if lead > 0.0 else -1)


@kernel
def lay_pegs(
    scratch: Scratch, top: int, course: Course, k: int, start: complex, end: complex, wall: bool
) -> int:
    """Lay the pegs of piece `k`'s rim from `start` to `end`, or of all of it if they are equal.

    A line must miss a wall, and so jams on its nearer side. It must cross any other piece, and so
    jams on the farther: as on a wall turned inside out.
    """
    points, piece, sense = scratch.points, scratch.pieces[k], 1.0 if wall else -1.0
    if start != end:
        for at in (start, end):
            top = _lay_peg(scratch, top, course, at, HAIR, RIGHT | LEFT, (0j, 0j))
    berth, cut_off = HAIR + sense * piece.radius, piece.radius * length(end - start)
    corner = points[piece.stop - 1]
    back = scaled(points[max(piece.stop - 2, piece.first)] - corner, sense)
    behind = _leaning(back, course)
    for i in run_of(piece):
        onward = scaled(points[i] - corner, sense)
        ahead = _leaning(onward, course)
        sides = RIGHT * (max(behind, ahead) <= 0) | LEFT * (min(behind, ahead) >= 0)
        if sides and cross(end - start, corner - start) <= cut_off:
            top = _lay_peg(scratch, top, course, corner, berth, sides, (back, onward))
        corner, back, behind = points[i], -onward, -ahead
    return top


@inlined
def tangent(points: Points, right: Record, left: Record) -> tuple[bool, complex, complex]:
    """The line that rests on a peg to its right and then on one to its left, if there is one.

    It is given as a point and a unit direction.
    """
    apart, berths = left.centre - right.centre, left.radius + right.radius
    squared = dot(apart, apart)
    if squared <= berths**2:
        return False, 0j, 0j
    along = scaled(apart * complex(math.sqrt(squared - berths**2), -berths), 1.0 / squared)
    rests = True
    for edge in range(2):
        rests &= cross(along, points[right.first + edge]) <= HAIR
        rests &= cross(along, points[left.first + edge]) >= -HAIR
    return rests, right.centre + scaled(leftward(along), right.radius), along

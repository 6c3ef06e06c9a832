"""Fans: the directions in which a point sees a piece.

From an eye, a convex piece fills a cone, given as the vectors to its right and left silhouette
points. Within the cone of the piece looked at, a direction is a fraction from right (0) to left
(1). `scratch.fans` holds the runs of fractions that no wall shades. The walls are the first
`walls` pieces of the stack, and none overlaps a piece that is looked at.
"""

import math

from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.convex import holds
from geometry.kernels.cutting import sides_for
from geometry.kernels.indexing import run_of
from geometry.kernels.layout import Floats, Points, Record, Scratch, ScratchFullError
from geometry.kernels.vectors import cross, dot, mix, rotation, scaled, unit
from geometry.tolerance import HAIR, TOLERANCE

# A fan narrower than this share of its cone is rounding, not sight.
SLIVER = 1e-10


@kernel
def _rounded_cone(points: Points, piece: Record, eye: complex) -> tuple[complex, complex]:
    right = left = 0j
    for i in run_of(piece):
        spoke = points[i] - eye
        squared = max(dot(spoke, spoke), piece.radius**2)
        tangent = math.sqrt(squared - piece.radius**2)
        turn = scaled(complex(tangent, piece.radius), tangent / squared)
        to_right, to_left = spoke * turn.conjugate(), spoke * turn
        right = to_right if cross(right, to_right) <= 0.0 else right
        left = to_left if cross(left, to_left) >= 0.0 else left
    return right, left


@inlined
def cone(points: Points, piece: Record, eye: complex) -> tuple[complex, complex]:
    """The vectors from an eye outside a piece to its right and left silhouette points."""
    if piece.radius > 0.0:
        return _rounded_cone(points, piece, eye)
    right = left = 0j
    for i in run_of(piece):
        spoke = points[i] - eye
        right = spoke if cross(right, spoke) <= 0.0 else right
        left = spoke if cross(left, spoke) >= 0.0 else left
    return right, left


@inlined
def _where_positive(low: float, high: float, at_0: float, at_1: float) -> tuple[float, float]:
    """Narrow a run of fractions to where a linear function is not negative."""
    if at_0 < 0.0:
        return (1.0, 0.0) if at_1 <= 0.0 else (max(low, at_0 / (at_0 - at_1)), high)
    return (low, min(high, at_0 / (at_0 - at_1))) if at_1 < 0.0 else (low, high)


@inlined
def overlap(
    right: complex, left: complex, other_right: complex, other_left: complex
) -> tuple[float, float]:
    """The run of one cone that another cone covers; empty when low is not below high."""
    low, high = _where_positive(0.0, 1.0, cross(other_right, right), cross(other_right, left))
    return _where_positive(low, high, cross(right, other_left), cross(left, other_left))


@inlined
def _in_front(
    ray: complex, right: complex, left: complex, other_right: complex, other_left: complex
) -> bool:
    """Whether a ray that lies in two cones meets the first one's piece before the other's.

    The chord between a piece's silhouette points lies inside it, so the chords settle it.
    """
    to_this = cross(right, left) * cross(ray, other_left - other_right)
    to_other = cross(other_right, other_left) * cross(ray, left - right)
    return to_this < to_other


@kernel
def on_chord(ray: complex, right: complex, left: complex) -> complex:
    """The vector along a ray to the chord of a cone, which is a point of its piece."""
    low, high = cross(right, ray), cross(ray, left)
    return mix(right, left, low / (low + high)) if low + high > 0.0 else right


@inlined
def _shade(fans: Floats, count: int, low: float, high: float) -> int:
    """Take a run out of the fans, and return how many are left."""
    f = 0
    while f < count:
        start, stop = fans[f, 0], fans[f, 1]
        if high <= start or low >= stop:
            f += 1
            continue
        count -= 1
        fans[f, 0], fans[f, 1] = fans[count, 0], fans[count, 1]
        if count + 2 > len(fans):
            raise ScratchFullError
        if low - start > SLIVER:
            fans[count, 0], fans[count, 1] = start, low
            count += 1
        if stop - high > SLIVER:
            fans[count, 0], fans[count, 1] = high, stop
            count += 1
    return count


@kernel
def look(scratch: Scratch, walls: int, eye: complex, right: complex, left: complex) -> int:
    """Find the fans in which an eye sees the piece that fills a cone, and return their count."""
    scratch.fans[0, 0], scratch.fans[0, 1] = 0.0, 1.0
    count = 1
    for wall in range(walls):
        wall_right, wall_left = cone(scratch.points, scratch.pieces[wall], eye)
        low, high = overlap(right, left, wall_right, wall_left)
        if low < high and _in_front(
            mix(right, left, (low + high) / 2), wall_right, wall_left, right, left
        ):
            count = _shade(scratch.fans, count, low, high)
            if count == 0:
                break
    return count


@kernel
def look_through(
    scratch: Scratch,
    walls: int,
    own: int,
    pivot: complex,
    ahead: tuple[complex, complex],
    behind: tuple[complex, complex],
) -> int:
    """Find the fans of free lines through a pivot that join the piece behind to the piece ahead.

    The pivot is a corner of wall `own`, which is tried first because it most often shuts them all.
    """
    right, left = ahead
    back_right, back_left = behind
    low, high = overlap(right, left, -back_right, -back_left)
    if high - low <= SLIVER:
        return 0
    scratch.fans[0, 0], scratch.fans[0, 1] = low, high
    count = 1
    sides = unit(mix(right, left, low)), unit(mix(right, left, high))
    for step in range(walls):
        wall = own + step if own + step < walls else own + step - walls
        spoke, reach = scratch.pieces[wall].centre - pivot, scratch.pieces[wall].reach + TOLERANCE
        offsets = cross(sides[0], spoke), cross(sides[1], spoke)
        if min(offsets) > reach or max(offsets) < -reach:
            continue
        wall_right, wall_left = cone(scratch.points, scratch.pieces[wall], pivot)
        start, stop = overlap(right, left, wall_right, wall_left)
        if start < stop and _in_front(
            mix(right, left, (start + stop) / 2), wall_right, wall_left, right, left
        ):
            count = _shade(scratch.fans, count, start, stop)
        start, stop = overlap(right, left, -wall_right, -wall_left)
        start, stop = max(start, low), min(stop, high)
        if start < stop and _in_front(
            -mix(right, left, (start + stop) / 2), wall_right, wall_left, back_right, back_left
        ):
            count = _shade(scratch.fans, count, start, stop)
        if count == 0:
            return 0
    for wall in range(walls):
        if holds(scratch.points, scratch.pieces[wall], pivot):
            return 0
    return count


@inlined
def pivot_count(wall: Record) -> int:
    """How many pivots a wall has: its corners, or a ring round each when it is rounded."""
    corners: int = wall.stop - wall.first
    return corners * sides_for(wall.radius) if wall.radius > 0.0 else corners


@inlined
def pivot_of(points: Points, wall: Record, n: int) -> complex:
    """A wall's nth pivot. It stands a hair outside, so its own wall shades it like any other."""
    if wall.radius == 0.0:
        corner: complex = points[wall.first + n]
        outward = unit(corner - wall.centre)
        return corner + scaled(outward, HAIR)
    sides = sides_for(wall.radius)
    corner = points[wall.first + n // sides]
    spoke = scaled(rotation(360.0 * n / sides), wall.radius / math.cos(math.pi / sides))
    return complex(corner + spoke)

"""Distance between convex pieces. A piece's core is its points without its radius."""

import math
from typing import NamedTuple

from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.indexing import four_from, fours_of, run_of, unsigned
from geometry.kernels.lanes import bits_of, most
from geometry.kernels.layout import Packed, Points, Record
from geometry.kernels.vectors import (
    cross,
    dot,
    length,
    mix,
    near_segment,
    nearest_fraction,
    scaled,
    unit,
    within,
)


class Cloud(NamedTuple):
    """All the corners of a shape. It reads as one piece, which is the shape's convex hull."""

    first: int
    stop: int
    radius: float
    centre: complex


@inlined
def cloud_of(packed: Packed, s: int, swell: float) -> Cloud:
    """The cloud of shape `s`, with `swell` added to its radius."""
    shape = packed.shapes[unsigned(s)]
    return Cloud(shape.first_point, shape.stop_point, max(shape.radius + swell, 0.0), shape.centre)


@inlined
def first_four(cloud: Cloud) -> Cloud:
    """Where the compiler can see the number of corners, it drops the loops over them."""
    return Cloud(cloud.first, cloud.first + 4, cloud.radius, cloud.centre)


@inlined
def farthest(points: Points, piece: Record, direction: complex) -> complex:
    """The corner of the core that lies farthest in a direction."""
    best, extent = 0j, -math.inf
    for i in run_of(piece):
        corner = points[i]
        along = dot(corner, direction)
        best, extent = corner if along > extent else best, max(extent, along)
    return best


@inlined
def leads(points: Points, piece: Record, corner: complex, direction: complex) -> bool:
    """Whether no corner lies farther in a direction than this one."""
    farther = 0
    for i in fours_of(piece):
        farther |= bits_of(dot(four_from(points, piece, i) - corner, direction) > 0.0)
    return farther == 0


@inlined
def extent_of(points: Points, piece: Record, direction: complex) -> float:
    """How far the piece, radius included, goes along a unit direction."""
    extent = -math.inf
    for i in fours_of(piece):
        extent = max(extent, most(dot(four_from(points, piece, i), direction)))
    return float(extent + piece.radius)


@inlined
def rim(points: Points, piece: Record, direction: complex) -> complex:
    """The point of the piece, radius included, that lies farthest along a unit direction."""
    return farthest(points, piece, direction) + scaled(direction, piece.radius)


@kernel
def nearest_cores(
    a_points: Points, a: Record, b_points: Points, b: Record
) -> tuple[complex, complex]:
    """The nearest points of two cores; one shared point, twice, when they overlap.

    This is Gilbert, Johnson and Keerthi's method. It walks a segment of the set of differences
    b - a towards the origin, keeping the corners (a0, b0) and (a1, b1) that make its two ends.
    """
    apart = b.centre - a.centre
    a0 = a1 = on_a = farthest(a_points, a, apart)
    b0 = b1 = on_b = farthest(b_points, b, -apart)
    while True:
        apart = on_b - on_a
        squared = dot(apart, apart)
        if squared < 1e-24:
            return on_a, on_a
        a2, b2 = farthest(a_points, a, apart), farthest(b_points, b, -apart)
        w0, w1, w2 = b0 - a0, b1 - a1, b2 - a2
        progress = squared - dot(apart, w2)
        if progress <= 1e-13 * squared:
            return on_a, on_b
        if progress >= squared:
            # The new corner lies past the origin, so the three may surround it.
            c0, c1, c2 = cross(w1, w2), cross(w2, w0), cross(w0, w1)
            if min(c0, c1, c2) > 0.0 or max(c0, c1, c2) < 0.0:
                total = c0 + c1 + c2
                shared = a0 + scaled(a1 - a0, c1 / total) + scaled(a2 - a0, c2 / total)
                return shared, shared
        u0, u1 = nearest_fraction(w0, w2, 0j), nearest_fraction(w1, w2, 0j)
        v0, v1 = mix(w0, w2, u0), mix(w1, w2, u1)
        if dot(v1, v1) < dot(v0, v0):
            a0, b0, u0, v0 = a1, b1, u1, v1
        if dot(v0, v0) >= squared:
            return on_a, on_b
        a1, b1 = a2, b2
        on_a = mix(a0, a1, u0)
        on_b = on_a + v0
        if dot(on_b - on_a, on_b - on_a) >= squared:  # rounding has eaten the gain
            return on_a, on_b


@kernel
def nearest_points(
    a_points: Points, a: Record, b_points: Points, b: Record
) -> tuple[float, complex, complex]:
    """The gap between two pieces and its two ends; 0 and a shared point when they overlap."""
    on_a, on_b = nearest_cores(a_points, a, b_points, b)
    apart, radii = length(on_b - on_a), a.radius + b.radius
    if apart <= radii:
        shared = mix(on_a, on_b, a.radius / radii) if radii > 0.0 else on_a
        return 0.0, shared, shared
    across = unit(on_b - on_a)
    return apart - radii, on_a + scaled(across, a.radius), on_b - scaled(across, b.radius)


@inlined
def pieces_within(
    a_points: Points, a: Record, b_points: Points, b: Record, distance: float
) -> bool:
    """Whether the gap between two pieces is at most `distance`."""
    if not within(a.centre, b.centre, a.reach + b.reach + distance):
        return False
    on_a, on_b = nearest_cores(a_points, a, b_points, b)
    return within(on_a, on_b, a.radius + b.radius + distance)


@kernel
def holds(points: Points, piece: Record, point: complex) -> bool:
    """Whether a point lies in or on a piece."""
    if not within(piece.centre, point, piece.reach):
        return False
    inside = piece.stop - piece.first > 2
    before = points[piece.stop - 1]
    for i in run_of(piece):
        if piece.radius > 0.0 and near_segment(before, points[i], point, piece.radius):
            return True
        if cross(points[i] - before, point - before) < 0.0:
            inside = False
        before = points[i]
    return bool(inside)

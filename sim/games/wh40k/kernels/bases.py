"""Signed distances from a base, standing or swept along a run, to other bases and to outlines."""

import math
from typing import NamedTuple

from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.layout import Floats, Points, Record, Records
from geometry.kernels.vectors import (
    cross,
    dot,
    leftward,
    length,
    mix,
    near_segment,
    nearest_fraction,
    scaled,
    unit,
)

_MANY_CORNERS = 16


class Shape(NamedTuple):
    """A convex body at some pose."""

    at: complex
    heading: complex
    radius: float
    reach: float
    first: int
    stop: int


@inlined
def posed(body: Record, at: complex, heading: complex) -> Shape:
    return Shape(at, heading, body.radius, body.reach, body.first, body.stop)


@inlined
def shape_of(body: Record) -> Shape:
    return posed(body, body.at, body.heading)


@inlined
def shifted(shape: Shape, at: complex) -> Shape:
    return posed(shape, at, shape.heading)


@inlined
def disc(at: complex, radius: float) -> Shape:
    """The first of a site's points is the origin."""
    return Shape(at, 1.0 + 0.0j, radius, radius, 0, 1)


@inlined
def is_round(shape: Shape) -> bool:
    return shape.stop - shape.first == 1


@kernel
def corner(points: Points, shape: Shape, direction: complex) -> complex:
    """The corner that lies farthest in a direction, without the radius."""
    count, local = shape.stop - shape.first, direction * shape.heading.conjugate()
    stride = int(math.sqrt(count / 2)) if count > _MANY_CORNERS else 1
    best, extent = 0, -math.inf
    for i in range(0, count, stride):
        along = dot(points[shape.first + i], local)
        if along > extent:
            best, extent = i, along
    # The outline is convex, so the farthest corner is next to the farthest of those tried.
    for near in range(best - stride + 1, best + stride):
        i = near + count if near < 0 else near - count if near >= count else near
        along = dot(points[shape.first + i], local)
        if along > extent:
            best, extent = i, along
    found: complex = shape.at + points[shape.first + best] * shape.heading
    return found


@inlined
def _nearest(points: Points, a: Shape, run: complex, b: Shape, way: complex) -> complex:
    """Of all the vectors from swept `a` to `b`, the one that goes least far along `way`."""
    vector = corner(points, b, -way) - corner(points, a, way)
    return vector - run if dot(run, way) > 0.0 else vector


@kernel
def _shallowest(points: Points, a: Shape, run: complex, b: Shape) -> tuple[float, complex]:
    """The side of swept `a` that `b` is least far inside: minus that depth, and its normal."""
    best, normal = -math.inf, 1.0 + 0.0j
    if run != 0.0:
        normal = leftward(unit(run))
        best = dot(_nearest(points, a, run, b, normal), normal)
    before = points[a.stop - 1]
    for i in range(a.first, a.first if is_round(a) else a.stop):
        out = -leftward(unit(points[i] - before)) * a.heading
        vector = corner(points, b, -out) - a.at - before * a.heading
        apart = dot(vector, out) - max(dot(run, out), 0.0)
        if apart > best:
            best, normal = apart, out
        before = points[i]
    return best, normal


@kernel
def separation(points: Points, a: Shape, run: complex, b: Shape) -> tuple[float, complex]:
    """The gap from `a`, swept along a run, to `b`, and its direction. An overlap is negative.

    This is Gilbert, Johnson and Keerthi's method, and separating axes once the cores meet.
    """
    radii = a.radius + b.radius
    if is_round(a) and is_round(b):
        apart = b.at - mix(a.at, a.at + run, nearest_fraction(a.at, a.at + run, b.at))
        return length(apart) - radii, unit(apart)
    apart = w0 = w1 = _nearest(points, a, run, b, b.at - a.at)
    while dot(apart, apart) > 1e-14:
        squared = dot(apart, apart)
        w2 = _nearest(points, a, run, b, apart)
        c0, c1, c2 = cross(w1, w2), cross(w2, w0), cross(w0, w1)
        if dot(apart, w2) <= 0.0 and (min(c0, c1, c2) > 0.0 or max(c0, c1, c2) < 0.0):
            break
        v0 = mix(w0, w2, nearest_fraction(w0, w2, 0j))
        v1 = mix(w1, w2, nearest_fraction(w1, w2, 0j))
        if dot(v1, v1) < dot(v0, v0):
            w0, v0 = w1, v1
        if not dot(v0, v0) < squared * (1.0 - 1e-14):
            return math.sqrt(squared) - radii, unit(apart)
        w1, apart = w2, v0
    ours, out = _shallowest(points, a, run, b)
    theirs, back = _shallowest(points, b, -run, a)
    return max(ours, theirs) - radii, out if ours > theirs else -back


@inlined
def gap(points: Points, a: Shape, b: Shape) -> float:
    """Negative when two bases overlap."""
    if is_round(a) and is_round(b):
        return length(b.at - a.at) - a.radius - b.radius
    return separation(points, a, 0j, b)[0]


@inlined
def swept_gap(points: Points, a: Shape, run: complex, body: Record, limit: float) -> float:
    """As `separation`, but a gap that is plainly over a limit is given as infinite."""
    if near_segment(a.at, a.at + run, body.at, a.reach + body.reach + limit):
        return separation(points, a, run, shape_of(body))[0]
    return math.inf


@kernel
def approach(points: Points, a: Shape, way: complex, b: Shape, wanted: float) -> float:
    """How far `a` goes along a unit vector before its gap to `b` has fallen to what is wanted.

    The gap is convex in that distance, so Newton's method never overshoots.
    """
    gone = 0.0
    for _ in range(40):
        apart, normal = separation(points, shifted(a, a.at + scaled(way, gone)), 0j, b)
        if apart < wanted + 1e-7:
            break
        if dot(normal, way) < 1e-9:
            return math.inf
        gone += (apart - wanted) / dot(normal, way)
    return gone


@kernel
def against(
    points: Points, a: Shape, run: complex, outline: Record, limit: float
) -> tuple[bool, float]:
    """Whether a base's centre is in an outline, and its swept gap to the edges, up to a limit."""
    inside, least, centre = False, limit, a.at - outline.at
    far = a.reach + length(run) + limit
    for i in range(outline.first, outline.stop, 2):
        p, q = points[i], points[i + 1]
        if (p.imag > centre.imag) != (q.imag > centre.imag):
            inside ^= (cross(q - p, centre - p) > 0.0) == (q.imag > p.imag)
        if near_segment(p, q, centre, far):
            edge = Shape(outline.at, outline.heading, 0.0, outline.reach, i, i + 2)
            least = min(least, separation(points, a, run, edge)[0])
    return inside, least


@kernel
def inset(points: Points, a: Shape, low: complex, high: complex) -> float:
    """How far inside a box all of a base is; negative if some is outside."""
    west = east = south = north = a.at
    if not is_round(a):
        west, east = corner(points, a, -1.0 + 0.0j), corner(points, a, 1.0 + 0.0j)
        south, north = corner(points, a, -1.0j), corner(points, a, 1.0j)
    across = min(west.real - low.real, high.real - east.real)
    return min(across, south.imag - low.imag, high.imag - north.imag) - a.radius


@kernel
def farthest(points: Points, a: Shape, height: float, body: Record) -> float:
    """How far from a body the farthest part of a base is, up and down too."""
    most = 0.0
    for i in range(a.first, a.stop):
        tip = disc(a.at + points[i] * a.heading, 0.0)
        most = max(most, gap(points, tip, shape_of(body)) + a.radius)
    return math.hypot(most, height - body.height)


@kernel
def fill_distances(points: Points, these: Records, those: Records, found: Floats) -> None:
    """Between the nearest points of each two bases, up and down too."""
    for i in range(len(these)):
        for j in range(len(those)):
            level = max(gap(points, shape_of(these[i]), shape_of(those[j])), 0.0)
            found[i, j] = length(complex(level, these[i].height - those[j].height))

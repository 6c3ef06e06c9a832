"""Shortest routes for a point among fences: the obstacles, grown by the radius of a base.

A shortest route is a taut string. It bends only at the fences' outer corners, and only along lines
that graze them, so those few lines are all the graph that is needed.
"""

import math
from typing import NamedTuple

from geometry.kernels.compiler import kernel
from geometry.kernels.heap import pop, push
from geometry.kernels.layout import (
    Floats,
    Grid,
    Indices,
    Packed,
    Points,
    Record,
    Records,
    Scratch,
    ScratchFullError,
    record_type,
)
from geometry.kernels.segments import blocker
from geometry.kernels.vectors import cross, length, mix, nearest_fraction, within
from geometry.tolerance import TOLERANCE

# `back` and `on` are unit vectors along the two sides of the fence that meet at a corner.
CORNER = record_type(at="c16", back="c16", on="c16")

# A place on the way to the goals: each corner, then each goal's entrance, then each goal. Lengths
# are measured to `at`, and fences are checked to `free`. `next` is the stop after it, or -1.
STOP = record_type(at="c16", free="c16", remaining="f8", next="i8")


class Ground(NamedTuple):
    """Where a base can go. `rim` lists the segments that bound the ground free for its centre."""

    fences: Packed
    fence_grid: Grid
    walls: Packed
    wall_grid: Grid
    above: float
    radius: float
    low: complex
    high: complex
    rim: Points
    corners: Records


@kernel
def _grazes(corner: Record, point: complex) -> bool:
    """Whether the line from a point through a corner stays out of the corner's fence."""
    back, on = cross(corner.back, point - corner.at), cross(corner.on, point - corner.at)
    return min(back, on) >= -TOLERANCE or max(back, on) <= TOLERANCE


@kernel
def _open(ground: Ground, a: complex, b: complex) -> bool:
    return blocker(ground.fences, ground.fence_grid, a, b, -math.inf) < 0


@kernel
def _walled(ground: Ground, a: complex, b: complex) -> bool:
    return blocker(ground.walls, ground.wall_grid, a, b, ground.above) >= 0


@kernel
def fill_links(scratch: Scratch, first: int, stop: int, ground: Ground) -> int:
    """List in `scratch.found` the pairs of corners that a route may join, and return the length."""
    corners, count = ground.corners, 0
    for i in range(first, stop):
        a = corners[i]
        for j in range(i):
            b = corners[j]
            if _grazes(a, b.at) and _grazes(b, a.at) and _open(ground, a.at, b.at):
                if count + 2 > len(scratch.found):
                    raise ScratchFullError
                scratch.found[count], scratch.found[count + 1] = i, j
                count += 2
    return count


@kernel
def _nearest_on_rim(ground: Ground, point: complex, through_walls: bool) -> tuple[bool, complex]:
    least, best = math.inf, point
    for k in range(len(ground.rim)):
        a, b = ground.rim[k, 0], ground.rim[k, 1]
        near = mix(a, b, nearest_fraction(a, b, point))
        if within(point, near, least) and (through_walls or not _walled(ground, point, near)):
            least, best = length(near - point), near
    return least < math.inf, best


@kernel
def _entrance(ground: Ground, point: complex) -> tuple[bool, complex, complex]:
    """Where a point joins the free ground, if there is any: to measure from, and to check from.

    After a step of no more than the radius, a leg from the point itself still misses every wall.
    """
    if (
        ground.low.real <= point.real <= ground.high.real
        and ground.low.imag <= point.imag <= ground.high.imag
        and _open(ground, point, point)
    ):
        return True, point, point
    found, free = _nearest_on_rim(ground, point, _walled(ground, point, point))
    if not found:
        found, free = _nearest_on_rim(ground, point, True)
    return found, point if within(point, free, ground.radius) else free, free


@kernel
def fill_stops(
    scratch: Scratch, ground: Ground, starts: Indices, links: Indices, goals: Points, stops: Records
) -> None:
    """Work out how far each stop is from the nearest goal, by Dijkstra's method.

    Corner c is linked to the corners `links[starts[c]:starts[c + 1]]`.
    """
    corners, heap, size = ground.corners, scratch.fans, 0
    for c in range(len(corners)):
        stops[c].at = stops[c].free = corners[c].at
        stops[c].remaining, stops[c].next = math.inf, -1
    for g in range(len(goals)):
        e = len(corners) + g
        entrance, goal = stops[e], stops[e + len(goals)]
        goal.at, goal.remaining, goal.next = goals[g], 0.0, -1
        found, entrance.at, entrance.free = _entrance(ground, goals[g])
        entrance.remaining = length(goal.at - entrance.at) if found else math.inf
        entrance.next = e + len(goals)
        for c in range(len(corners)):
            if _grazes(corners[c], entrance.free):
                total = entrance.remaining + length(corners[c].at - entrance.at)
                if total < stops[c].remaining and _open(ground, entrance.free, corners[c].at):
                    stops[c].remaining, stops[c].next = total, e
                    size = push(heap, size, total, c)
    while size:
        remaining, c, size = pop(heap, size)
        if remaining > stops[c].remaining:
            continue
        for link in range(starts[c], starts[c + 1]):
            other = stops[links[link]]
            total = remaining + length(other.at - stops[c].at)
            if total < other.remaining:
                other.remaining, other.next = total, c
                size = push(heap, size, total, links[link])


@kernel
def _best_entrance(
    ground: Ground, stops: Records, goals: int, at: complex, free: complex
) -> tuple[float, int, bool]:
    """The best goal to go straight to: the length, its entrance, and whether none is nearer."""
    least, best, nearest = math.inf, -1, math.inf
    for e in range(len(ground.corners), len(ground.corners) + goals):
        total = length(stops[e].at - at) + stops[e].remaining
        nearest = min(nearest, total)
        if total < least and _open(ground, free, stops[e].free):
            least, best = total, e
    return least, best, least == nearest


@kernel
def first_stop(
    scratch: Scratch, ground: Ground, stops: Records, point: complex
) -> tuple[float, complex, int]:
    """The length of the route from a point, where it joins the free ground, and its first stop."""
    corners, heap, size = ground.corners, scratch.fans, 0
    goals = (len(stops) - len(corners)) // 2
    found, at, free = _entrance(ground, point)
    if not found:
        return math.inf, point, -1
    least, best, settled = _best_entrance(ground, stops, goals, at, free)
    if not settled:
        for c in range(len(corners)):
            if _grazes(corners[c], free):
                total = length(corners[c].at - at) + stops[c].remaining
                if total < least:
                    size = push(heap, size, total, c)
    while size:
        total, c, size = pop(heap, size)
        if _open(ground, free, corners[c].at):
            least, best = total, c
            break
    step = length(at - point)
    least += step
    # A base that is stuck beside its goal does not go out to the free ground and back.
    for g in range(len(stops) - goals, len(stops)):
        if (
            step > 0.0
            and within(point, stops[g].at, min(step, least))
            and (_walled(ground, point, point) or not _walled(ground, point, stops[g].at))
        ):
            least, at, best = length(stops[g].at - point), point, g
    return least, at, best


@kernel
def steer_for(
    scratch: Scratch, ground: Ground, stops: Records, point: complex
) -> tuple[float, complex]:
    """The length of the route from a point, and its first way point: itself if there is none."""
    distance, way_point, following = first_stop(scratch, ground, stops, point)
    while following >= 0 and within(point, way_point, TOLERANCE):
        way_point, following = stops[following].at, stops[following].next
    return distance, way_point if distance < math.inf else point


@kernel
def fill_distances(
    scratch: Scratch,
    first: int,
    stop: int,
    ground: Ground,
    stops: Records,
    points: Points,
    lengths: Floats,
    steer: Points,
) -> None:
    for n in range(first, stop):
        lengths[n], steer[n] = steer_for(scratch, ground, stops, points[n])

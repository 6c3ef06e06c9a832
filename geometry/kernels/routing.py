"""Shortest routes for a point among fences: the obstacles, grown by the radius of a base.

A shortest route is a taut string. It bends only at the fences' outer corners, and only along lines
that graze them, so those few lines are all the graph that is needed.
"""

import math
from typing import NamedTuple

from geometry.kernels.compiler import kernel
from geometry.kernels.heap import pop, push
from geometry.kernels.indexing import add_index
from geometry.kernels.layout import (
    Floats,
    Grid,
    Indices,
    Packed,
    Points,
    Record,
    Records,
    Scratch,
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

# Centimetres, which bear only on speed.
_NEAR, _DETOURS = 20.0, (6.0, 24.0, math.inf)


class Ground(NamedTuple):
    """Where a base can go. `rim` lists the segments that bound the ground free for its centre.

    `corners` run from west to east.
    """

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
def list_links(scratch: Scratch, first: int, stop: int, ground: Ground) -> int:
    """List in `scratch.found` the pairs of corners that a route may join, and return the length."""
    corners, count = ground.corners, 0
    for i in range(first, stop):
        a = corners[i]
        for j in range(i):
            b = corners[j]
            if _grazes(a, b.at) and _grazes(b, a.at) and _open(ground, a.at, b.at):
                count = add_index(scratch.found, add_index(scratch.found, count, i), j)
    return count


@kernel
def _nearest_on_rim(
    ground: Ground, point: complex, through_walls: bool, most: float
) -> tuple[bool, complex]:
    least, best = most, point
    for k in range(len(ground.rim)):
        a, b = ground.rim[k, 0], ground.rim[k, 1]
        if min(a.real, b.real) > point.real + least or max(a.real, b.real) < point.real - least:
            continue
        near = mix(a, b, nearest_fraction(a, b, point))
        if within(point, near, least) and (through_walls or not _walled(ground, point, near)):
            least, best = length(near - point), near
    return least < most, best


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
    walled = _walled(ground, point, point)
    found, free = _nearest_on_rim(ground, point, walled, ground.radius)
    if not found:
        found, free = _nearest_on_rim(ground, point, walled, math.inf)
    if not found:
        found, free = _nearest_on_rim(ground, point, True, math.inf)
    return found, point if within(point, free, ground.radius) else free, free


@kernel
def _from_x(corners: Records, x: float) -> int:
    """The first corner that is not west of a line."""
    low, high = 0, len(corners)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if corners[middle].at.real < x else (low, middle)
    return low


@kernel
def fill_stops(
    scratch: Scratch, ground: Ground, starts: Indices, links: Indices, goals: Points, stops: Records
) -> None:
    """Work out how far each stop is from the nearest goal, by Dijkstra's method.

    Corner c is linked to the corners `links[starts[c]:starts[c + 1]]`.
    """
    corners = ground.corners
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
    # Once the near corners have spread their routes, few far ones are worth a look at the walls.
    _spread(scratch, ground, starts, links, stops, 0.0, _NEAR)
    _spread(scratch, ground, starts, links, stops, _NEAR, math.inf)


@kernel
def _spread(
    scratch: Scratch,
    ground: Ground,
    starts: Indices,
    links: Indices,
    stops: Records,
    least: float,
    most: float,
) -> None:
    """Join each goal to the corners between two distances from it, and pass on what they gain."""
    corners, heap, size = ground.corners, scratch.fans, 0
    for e in range(len(corners), (len(corners) + len(stops)) // 2):
        entrance = stops[e]
        west, east = entrance.at.real - most, entrance.at.real + most
        for c in range(_from_x(corners, west), _from_x(corners, east)):
            corner = stops[c]
            if within(corner.at, entrance.at, min(corner.remaining, most)):
                apart = length(corner.at - entrance.at)
                total = entrance.remaining + apart
                if (
                    least <= apart
                    and total < corner.remaining
                    and _grazes(corners[c], entrance.free)
                    and _open(ground, entrance.free, corner.at)
                ):
                    corner.remaining, corner.next = total, e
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
def _best_stop(
    scratch: Scratch, ground: Ground, stops: Records, at: complex, free: complex, most: float
) -> tuple[float, int]:
    """The shortest route from a point and its first stop, or -1 if none is shorter than `most`."""
    corners, heap, size = ground.corners, scratch.fans, 0
    for e in range(len(corners), (len(corners) + len(stops)) // 2):
        total = length(stops[e].at - at) + stops[e].remaining
        if total < most:
            size = push(heap, size, total, e)
    # The nearest goal is often in plain view, and then no corner need be looked at.
    if size and _open(ground, free, stops[int(heap[0, 1])].free):
        return heap[0, 0], int(heap[0, 1])
    for c in range(_from_x(corners, at.real - most), _from_x(corners, at.real + most)):
        spare = most - stops[c].remaining
        if spare > 0.0 and within(stops[c].at, at, spare) and _grazes(corners[c], free):
            size = push(heap, size, length(stops[c].at - at) + stops[c].remaining, c)
    while size:
        total, stop, size = pop(heap, size)
        if _open(ground, free, stops[stop].free):
            return total, stop
    return math.inf, -1


@kernel
def first_stop(
    scratch: Scratch, ground: Ground, stops: Records, point: complex
) -> tuple[float, complex, int]:
    """The length of the route from a point, where it joins the free ground, and its first stop."""
    goals = (len(stops) - len(ground.corners)) // 2
    found, at, free = _entrance(ground, point)
    if not found:
        return math.inf, point, -1
    straight = math.inf
    for g in range(len(stops) - goals, len(stops)):
        straight = min(straight, length(stops[g].at - at))
    # Most routes are little longer than the straight line, which rules out most corners.
    least, best = math.inf, -1
    for detour in _DETOURS:
        if best < 0:
            least, best = _best_stop(scratch, ground, stops, at, free, straight + detour)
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
    """`steer_for` from each point."""
    for n in range(first, stop):
        lengths[n], steer[n] = steer_for(scratch, ground, stops, points[n])

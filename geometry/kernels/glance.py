"""Short proofs that settle nearly every question of sight, on the shapes as they are packed.

Each proof is sufficient, never a guess: when none holds, the answer is UNSURE and the full search
takes over. The walls are polygons, listed by index.
"""

import math
from typing import TypeAlias

from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.convex import Cloud, cloud_of, extent_of, nearest_cores, rim
from geometry.kernels.fans import cone
from geometry.kernels.indexing import four_before, four_from, fours_of, unsigned
from geometry.kernels.lanes import bits_of, greater, least, most
from geometry.kernels.layout import EXACT, GROWN, SHRUNK, Indices, Packed, Points, Record, Records
from geometry.kernels.segments import crosses_polygon
from geometry.kernels.vectors import cross, dot, leftward, scaled, unit, within
from geometry.tolerance import HAIR, TOLERANCE

UNSURE, BLOCKED, PARTIAL, CLEAR = -1, 0, 1, 2

Near: TypeAlias = tuple[Points, Records, Indices]
"""One layer of the obstacles' points, their pieces, and the indices of those in the corridor."""


@inlined
def _free(walls: Near, a: complex, b: complex) -> bool:
    points, pieces, listed = walls
    met = False
    for k in listed:
        met |= crosses_polygon(points, pieces[unsigned(k)], a, b)
    return not met


@inlined
def _one_crosses_both(walls: Near, eye: complex, right: complex, left: complex) -> bool:
    points, pieces, listed = walls
    met = False
    for k in listed:
        wall = pieces[unsigned(k)]
        met |= crosses_polygon(points, wall, eye, right) & crosses_polygon(points, wall, eye, left)
    return met


@inlined
def _outside_triangle(
    points: Points, wall: Record, eye: complex, right: complex, left: complex
) -> bool:
    """Whether a side of a wall, or of a triangle, has the other wholly outside it."""
    in_right = in_left = in_end = outside = 0
    right, left = right - eye, left - eye
    for i in fours_of(wall):
        corners, before = four_from(points, wall, i) - eye, four_before(points, wall, i) - eye
        in_right |= bits_of(cross(right, corners) >= 0.0)
        in_left |= bits_of(cross(corners, left) >= 0.0)
        in_end |= bits_of(cross(left - right, corners - right) >= 0.0)
        edges, at_eye = corners - before, cross(before, corners)
        deepest = greater(greater(cross(edges, right), cross(edges, left)), 0.0)
        outside |= bits_of(at_eye + deepest < 0.0)
    return (min(in_right, in_left, in_end) == 0) | (outside != 0)


@inlined
def _cone_to(
    points: Points, cloud: Cloud, eye: complex, axis: complex, gate: float
) -> tuple[complex, complex]:
    """Where the two sides of the cone from an eye round a shape come `gate` along the axis.

    The eye is on the other side of a gate from the whole shape.
    """
    run = gate - dot(axis, eye)
    if cloud.radius > 0.0:
        right, left = cone(points, cloud, eye)
        right, left = scaled(right, run / dot(axis, right)), scaled(left, run / dot(axis, left))
        return eye + right, eye + left
    low, high = math.inf, -math.inf
    for i in fours_of(cloud):
        spokes = four_from(points, cloud, i) - eye
        slopes = cross(axis, spokes) / dot(axis, spokes)
        low, high = min(low, least(slopes)), max(high, most(slopes))
    return eye + axis * complex(run, run * low), eye + axis * complex(run, run * high)


@inlined
def _side_of_corridor(
    here: tuple[Points, Cloud],
    there: tuple[Points, Cloud],
    outward: complex,
    axis: complex,
    gates: tuple[float, float],
) -> tuple[complex, complex]:
    """The stretch between the gates of the nearest line, square to `outward`, clear of both."""
    offset = HAIR + max(
        extent_of(here[0], here[1], outward), extent_of(there[0], there[1], outward)
    )
    # A point is fixed by how far it lies along each of the two directions.
    square = scaled(leftward(axis), 1.0 / cross(axis, outward))
    start = scaled(axis, gates[0]) + scaled(square, offset - gates[0] * dot(outward, axis))
    end = scaled(axis, gates[1]) + scaled(square, offset - gates[1] * dot(outward, axis))
    return start, end


@kernel
def _barred(
    walls: Near,
    right: tuple[complex, complex],
    left: tuple[complex, complex],
    axis: complex,
    gates: tuple[float, float],
) -> bool:
    """Whether a chain of walls, which meet between the gates, joins the sides of the corridor.

    The walls that have been reached from the right side are moved to the front of the list.
    """
    points, pieces, listed = walls
    reached = 0
    for n in range(len(listed)):
        wall = pieces[listed[n]]
        if crosses_polygon(points, wall, right[0], right[1]):
            if crosses_polygon(points, wall, left[0], left[1]):
                return True
            listed[reached], listed[n] = listed[n], listed[reached]
            reached += 1
    done = 0
    while done < reached:
        link, done = pieces[listed[done]], done + 1
        for n in range(reached, len(listed)):
            wall = pieces[listed[n]]
            if within(link.centre, wall.centre, link.reach + wall.reach + 4 * TOLERANCE):
                on_link, on_wall = nearest_cores(points, link, points, wall)
                if on_link == on_wall and gates[0] < dot(axis, on_link) < gates[1]:
                    if crosses_polygon(points, wall, left[0], left[1]):
                        return True
                    listed[reached], listed[n] = listed[n], listed[reached]
                    reached += 1
    return False


@inlined
def glance(packed: Packed, listed: Indices, froms: Packed, s: int, tos: Packed, t: int) -> int:
    """BLOCKED, PARTIAL or CLEAR where that can be shown with a few lines, or else UNSURE."""
    for k in listed:
        wall = packed.pieces[unsigned(k)]
        if wall.radius > 0.0 or wall.stop - wall.first < 3:
            return UNSURE
    grown = (packed.points[GROWN], packed.pieces, listed)
    exact = (packed.points[EXACT], packed.pieces, listed)
    here, source = froms.points[SHRUNK], cloud_of(froms, s, -2 * TOLERANCE)
    there, target = tos.points[SHRUNK], cloud_of(tos, t, -2 * TOLERANCE)
    axis = unit(tos.shapes[unsigned(t)].centre - froms.shapes[unsigned(s)].centre)
    whole = cloud_of(froms, s, 0.0)
    # Between the gates there is nothing of either shape.
    gates = (
        extent_of(froms.points[EXACT], whole, axis) + TOLERANCE,
        -extent_of(there, target, -axis) - TOLERANCE,
    )
    if gates[0] >= gates[1]:
        return UNSURE

    flank = leftward(axis)
    eyes = (rim(here, source, -flank), rim(here, source, flank))
    marks = (rim(there, target, -flank), rim(there, target, flank))
    frees = (_free(grown, eyes[0], marks[0]), _free(grown, eyes[1], marks[1]))
    if not (frees[0] | frees[1]):
        shapes = (here, source), (there, target)
        to_right, to_left = leftward(unit(eyes[0] - marks[0])), leftward(unit(marks[1] - eyes[1]))
        right = _side_of_corridor(shapes[0], shapes[1], to_right, axis, gates)
        left = _side_of_corridor(shapes[0], shapes[1], to_left, axis, gates)
        if _barred(grown, right, left, axis, gates):
            return BLOCKED
        if not (_free(grown, eyes[0], marks[1]) or _free(grown, eyes[1], marks[0])):
            return UNSURE

    # Something is seen. A flank of the source may see it all, or one of the target see nothing.
    far = extent_of(there, target, axis) + TOLERANCE
    for side in range(2):
        if frees[side]:
            right_end, left_end = _cone_to(there, target, eyes[side], axis, far)
            empty = True
            for k in listed:
                wall = packed.pieces[unsigned(k)]
                empty &= _outside_triangle(grown[0], wall, eyes[side], right_end, left_end)
            if empty:
                return CLEAR
        else:
            right_end, left_end = _cone_to(froms.points[EXACT], whole, marks[side], axis, gates[0])
            if _one_crosses_both(exact, marks[side], right_end, left_end):
                return PARTIAL
    return UNSURE

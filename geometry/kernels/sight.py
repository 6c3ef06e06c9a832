"""Exact sight and cover between two regions, among walls already laid on the stack.

The stack holds the walls up to `walls`, then the source's pieces up to `sources`, then the
target's up to `top`.

Why a finite search is exact: a point of the target sees a convex source in fans. Either a fan ends
at a wall's corner, or nothing is in the way and the point sees all of the source. So the lines
through the walls' corners, and those from any one point of the source, reach all that is visible.
"""

from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.convex import holds, nearest_cores, nearest_points, pieces_within, rim
from geometry.kernels.cutting import cut_out_wedge
from geometry.kernels.fans import cone, look, look_through, on_chord, pivot_count, pivot_of
from geometry.kernels.layout import Scratch
from geometry.kernels.stack import add_corner, begin, finish, lay_corners
from geometry.kernels.vectors import leftward, length, mix, unit
from geometry.tolerance import HAIR, TOLERANCE

# How far walls grow for each question; the source shrinks by twice as much. A shadow magnifies
# the change, so cover is judged on nearly true shapes, or a corner on a shadow's edge would hide.
SIGHT_SWELL = TOLERANCE
COVER_SWELL = TOLERANCE / 100
TARGET_SWELL = -2 * TOLERANCE

_MANY_PAIRS = 50


@kernel
def _middle_of_widest(scratch: Scratch, count: int) -> float:
    fans = scratch.fans
    best = 0
    for f in range(1, count):
        if fans[f, 1] - fans[f, 0] > fans[best, 1] - fans[best, 0]:
            best = f
    return float(fans[best, 0] + fans[best, 1]) / 2


@kernel
def free_line(
    scratch: Scratch, walls: int, sources: int, top: int
) -> tuple[bool, complex, complex]:
    """Whether any line joins source and target freely, and the ends of one that does."""
    points, pieces = scratch.points, scratch.pieces
    for s in range(walls, sources):
        for t in range(sources, top):
            if pieces_within(points, pieces[s], points, pieces[t], HAIR):
                _, start, end = nearest_points(points, pieces[s], points, pieces[t])
                return True, start, end
            flank = leftward(unit(pieces[t].centre - pieces[s].centre))
            for eye in (rim(points, pieces[s], flank), rim(points, pieces[s], -flank)):
                right, left = cone(points, pieces[t], eye)
                count = look(scratch, walls, eye, right, left)
                if count:
                    return True, eye, eye + mix(right, left, _middle_of_widest(scratch, count))
    # A shape that overlaps a rounded wall is cut into hundreds of slivers: too many to pair up.
    many = (sources - walls) * (top - sources) > _MANY_PAIRS
    for wall in range(walls):
        for n in range(pivot_count(pieces[wall])):
            pivot = pivot_of(points, pieces[wall], n)
            if many and not _sees_any(scratch, walls, sources, top, pivot):
                continue
            for s in range(walls, sources):
                if many and not _sees_any(scratch, walls, s, s + 1, pivot):
                    continue
                behind = cone(points, pieces[s], pivot)
                for t in range(sources, top):
                    right, left = cone(points, pieces[t], pivot)
                    count = look_through(scratch, walls, wall, pivot, (right, left), behind)
                    if count and not _in_either(scratch, s, t, pivot):
                        ray = mix(right, left, _middle_of_widest(scratch, count))
                        return True, pivot + on_chord(-ray, behind[0], behind[1]), pivot + ray
    return False, 0j, 0j


@kernel
def _in_either(scratch: Scratch, s: int, t: int, pivot: complex) -> bool:
    """A rounded wall's pivots stand off it a little, and may fall in a model that touches it."""
    points, pieces = scratch.points, scratch.pieces
    return holds(points, pieces[s], pivot) or holds(points, pieces[t], pivot)


@kernel
def _sees_any(scratch: Scratch, walls: int, first: int, stop: int, point: complex) -> bool:
    """Whether a point has a free line to any of the pieces from `first` to `stop`."""
    for k in range(first, stop):
        if holds(scratch.points, scratch.pieces[k], point):
            return True
        right, left = cone(scratch.points, scratch.pieces[k], point)
        if look(scratch, walls, point, right, left):
            return True
    return False


@inlined
def point_is_seen(scratch: Scratch, walls: int, sources: int, point: complex) -> bool:
    """Whether a point outside the walls has a free line to any part of the source."""
    return _sees_any(scratch, walls, walls, sources, point)


@kernel
def hidden_point(scratch: Scratch, walls: int, sources: int, top: int) -> tuple[bool, complex]:
    """Whether some area of the target is reached from no part of the source, and a point of it."""
    points, pieces = scratch.points, scratch.pieces
    for t in range(sources, top):
        for wall in range(walls):
            if pieces_within(points, pieces[t], points, pieces[wall], 5 * HAIR):
                return True, nearest_points(points, pieces[t], points, pieces[wall])[1]
        # What is hidden nearly always includes a flank.
        flank = leftward(unit(pieces[t].centre - pieces[walls].centre))
        for point in (rim(points, pieces[t], flank), rim(points, pieces[t], -flank)):
            if not point_is_seen(scratch, walls, sources, point):
                return True, point
    for t in range(sources, top):
        for k in range(top, lay_unseen(scratch, walls, sources, t, top)):
            inside, point = _point_of_both(scratch, k, t)
            # Looking back from the point throws out slivers that rounding left between wedges.
            if inside and not point_is_seen(scratch, walls, sources, point):
                return True, point
    return False, 0j


@kernel
def _point_of_both(scratch: Scratch, k: int, t: int) -> tuple[bool, complex]:
    """A point inside both polygon `k` and the target piece that it was cut from."""
    points, part, target = scratch.points, scratch.pieces[k], scratch.pieces[t]
    if target.radius == 0.0:
        return True, part.centre
    on_part, on_core = nearest_cores(points, part, points, target)
    depth = target.radius - length(on_core - on_part)
    inward = depth / 2 / max(length(part.centre - on_part), depth, HAIR)
    return depth > HAIR, mix(on_part, part.centre, inward)


@kernel
def lay_unseen(scratch: Scratch, walls: int, sources: int, t: int, top: int) -> int:
    """Lay polygons that hold all of target piece `t` that the source does not see."""
    points, pieces = scratch.points, scratch.pieces
    base, target = top, pieces[t]
    top = _lay_cover_of(scratch, top, t)
    for s in range(walls, sources):
        if pieces_within(points, pieces[s], points, target, HAIR):
            return base
        flank = leftward(unit(target.centre - pieces[s].centre))
        for eye in (rim(points, pieces[s], flank), rim(points, pieces[s], -flank)):
            right, left = cone(points, target, eye)
            count = look(scratch, walls, eye, right, left)
            if count == 1 and scratch.fans[0, 1] - scratch.fans[0, 0] == 1.0:
                return base
            top = _cut_out_fans(scratch, base, top, count, eye, right, left)
    for wall in range(walls):
        for n in range(pivot_count(pieces[wall])):
            if top == base:
                return base
            pivot = pivot_of(points, pieces[wall], n)
            right, left = cone(points, target, pivot)
            for s in range(walls, sources):
                behind = cone(points, pieces[s], pivot)
                count = look_through(scratch, walls, wall, pivot, (right, left), behind)
                if count and not _in_either(scratch, s, t, pivot):
                    top = _cut_out_fans(scratch, base, top, count, pivot, right, left)
    return top


@kernel
def _lay_cover_of(scratch: Scratch, top: int, t: int) -> int:
    """Lay a polygon that holds piece `t`: itself, or the square round it when it is rounded."""
    target = scratch.pieces[t]
    if target.radius == 0.0:
        return lay_corners(scratch, top, scratch.points[target.first : target.stop], 0.0)
    piece = begin(scratch, top, 4)
    for corner in (1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j):
        add_corner(scratch, piece, target.centre + corner * target.reach)
    finish(scratch, piece)
    return top + 1


@kernel
def _cut_out_fans(
    scratch: Scratch, base: int, top: int, count: int, eye: complex, right: complex, left: complex
) -> int:
    for f in range(count):
        low, high = mix(right, left, scratch.fans[f, 0]), mix(right, left, scratch.fans[f, 1])
        top = cut_out_wedge(scratch, base, top, eye, low, high)
    return top

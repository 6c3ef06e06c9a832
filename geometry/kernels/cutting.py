"""Cutting the pieces on the stack: by a line, by a wedge, by another piece."""

import math

from geometry.kernels.compiler import kernel
from geometry.kernels.convex import farthest, pieces_within
from geometry.kernels.layout import Scratch
from geometry.kernels.stack import add_corner, begin, compact, discard, finish
from geometry.kernels.vectors import cross, leftward, mix, rotation, scaled, unit, within
from geometry.tolerance import HAIR, TOLERANCE


@kernel
def sides_for(radius: float) -> int:
    """How many sides a polygon needs to follow a circle to within half the tolerance."""
    radius = max(radius, HAIR)  # half of the least float is 0
    slack = min(radius, TOLERANCE) / 2
    return math.ceil(math.pi / math.acos(radius / (radius + slack)))


@kernel
def lay_polygon(scratch: Scratch, top: int, k: int, outside: bool) -> int:
    """Lay a polygon that hugs rounded piece `k`, from outside or from inside."""
    rounded = scratch.pieces[k]
    sides = sides_for(rounded.radius)
    radius = rounded.radius / math.cos(math.pi / sides) if outside else rounded.radius
    corners = rounded.stop - rounded.first
    piece = begin(scratch, top, sides + 2 * corners)
    for c in range(corners):
        # Each corner is an arc, from the normal of the edge before it to that of the edge after.
        corner = scratch.points[rounded.first + c]
        start, sweep = 1.0 + 0.0j, 360.0
        if corners > 1:
            start = -leftward(unit(corner - scratch.points[rounded.first + (c - 1) % corners]))
            end = -leftward(unit(scratch.points[rounded.first + (c + 1) % corners] - corner))
            turn = end * start.conjugate()
            sweep = math.degrees(math.atan2(abs(turn.imag), turn.real))
        steps = max(1, math.ceil(sweep / 360.0 * sides))
        for step in range(steps + 1 if corners > 1 else steps):
            spoke = start * rotation(sweep * step / steps)
            add_corner(scratch, piece, corner + scaled(spoke, radius))
    finish(scratch, piece)
    return top + 1


@kernel
def lay_left_part(scratch: Scratch, top: int, k: int, origin: complex, along: complex) -> int:
    """Lay the part of piece `k`'s core that is left of a line, if it is more than a hair."""
    whole = scratch.pieces[k]
    along = unit(along)
    if cross(along, farthest(scratch.points, whole, leftward(along)) - origin) <= HAIR / 2:
        return top
    piece = begin(scratch, top, 2 * (whole.stop - whole.first))
    before = scratch.points[whole.stop - 1]
    was = cross(along, before - origin)
    for i in range(whole.first, whole.stop):
        corner = scratch.points[i]
        side = cross(along, corner - origin)
        if was * side < 0.0:
            add_corner(scratch, piece, mix(before, corner, was / (was - side)))
        if side >= 0.0:
            add_corner(scratch, piece, corner)
        before, was = corner, side
    finish(scratch, piece)
    return top + 1


@kernel
def cut_out_wedge(
    scratch: Scratch, base: int, top: int, apex: complex, right: complex, left: complex
) -> int:
    """Take a wedge of under 180 degrees out of the polygons from `base`."""
    for k in range(base, top):
        piece = scratch.pieces[k]
        if (
            cross(right, farthest(scratch.points, piece, leftward(right)) - apex) <= 0.0
            or cross(left, farthest(scratch.points, piece, -leftward(left)) - apex) >= 0.0
        ):
            continue
        rest = lay_left_part(scratch, top, k, apex, -right)
        top = lay_left_part(scratch, rest, k, apex, right)
        if top > rest:
            top = lay_left_part(scratch, top, rest, apex, left)
            discard(scratch.pieces[rest])
        discard(piece)
    return compact(scratch, base, top)


@kernel
def _lay_outside(scratch: Scratch, top: int, k: int, hole: int) -> int:
    """Lay what is left of polygon `k` a clear hair outside polygon `hole`, and discard `k`."""
    edges = scratch.pieces[hole]
    before = scratch.points[edges.stop - 1]
    for i in range(edges.first, edges.stop):
        corner = scratch.points[i]
        if within(before, corner, HAIR):
            continue
        along = unit(corner - before)
        origin = before - scaled(leftward(along), 10 * HAIR)
        before = corner
        rest = lay_left_part(scratch, top, k, origin, -along)
        if rest > top:
            top = lay_left_part(scratch, rest, k, origin, along)
            discard(scratch.pieces[k])
            if top == rest:
                return top
            k = rest
    discard(scratch.pieces[k])
    return top


@kernel
def cut_out_walls(scratch: Scratch, walls: int, base: int, top: int) -> int:
    """Take the first `walls` pieces out of those from `base`. Nearly always there is no overlap."""
    points, pieces = scratch.points, scratch.pieces
    for wall in range(walls):
        before = top
        for k in range(base, before):
            if not pieces_within(points, pieces[k], points, pieces[wall], 5 * HAIR):
                continue
            hole, whole = wall, k
            if pieces[wall].radius > 0.0:
                hole, top = top, lay_polygon(scratch, top, wall, True)
                discard(pieces[hole])
            if pieces[k].radius > 0.0:
                whole, top = top, lay_polygon(scratch, top, k, False)
                discard(pieces[k])
            top = _lay_outside(scratch, top, whole, hole)
        if top > base:
            top = compact(scratch, base, top)
    return top

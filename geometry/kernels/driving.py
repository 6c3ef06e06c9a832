"""A model's runs and pivots among the terrain and the other models.

A step is legal when the model, shrunk by the tolerance, meets nothing on the way. So it can slide
along a wall, and leave one that it touches. When it does meet something, the contact reported is
that of its true outline.

What is struck is a terrain shape's index, or ~index for a model.
"""

import math
from typing import TypeAlias

from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.convex import pieces_within, rim
from geometry.kernels.gaps import gap_between
from geometry.kernels.grid import entries_of, rows_of
from geometry.kernels.indexing import add_once, run_of
from geometry.kernels.layout import EXACT, Floats, Layout, Points, Record, Scratch
from geometry.kernels.stack import lay_figure, lay_piece, lay_shape, lay_wall
from geometry.kernels.sweeps import pivot_contact, run_contact
from geometry.kernels.vectors import cross, dot, length, near_segment, rotation, scaled, unit
from geometry.tolerance import TOLERANCE

Solid: TypeAlias = tuple[float, int]
"""What stops a model: terrain above a height, and models whose kind is in a mask."""

TWITCH = 1e-9
"""Degrees. A pivot so slight strikes only what the model overlaps already."""


@inlined
def _keeps_off(points: Points, piece: Record, a: complex, b: complex, reach: float) -> bool:
    """Whether a segment, or one of a piece's sides, has the other more than `reach` beyond it."""
    margin: float = reach + piece.radius + 2 * TOLERANCE
    along, before = unit(b - a), points[piece.stop - 1]
    left, right = math.inf, -math.inf
    for i in run_of(piece):
        side, across = points[i] - before, cross(along, points[i] - a)
        outside = -max(cross(side, a - before), cross(side, b - before))
        if outside > 0.0 and outside * outside > margin * margin * dot(side, side):
            return True
        left, right, before = min(left, across), max(right, across), points[i]
    return left > margin or right < -margin


@kernel
def _lay_nearby(
    scratch: Scratch, layout: Layout, me: int, solid: Solid, a: complex, b: complex, reach: float
) -> int:
    """Lay what is solid within `reach` of a segment, each piece owned by what it is part of."""
    grid, terrain, (above, kinds) = layout.grid, layout.terrain, solid
    count = 0
    first_row, stop_row = rows_of(grid, a, b, reach)
    for row in range(first_row, stop_row):
        first, stop = entries_of(grid, row, a, b, reach)
        for entry in range(first, stop):
            k = int(grid.entries[entry])
            piece = terrain.pieces[k]
            if (
                piece.height > above
                and near_segment(a, b, piece.centre, piece.reach + reach)
                and not _keeps_off(terrain.points[EXACT], piece, a, b, reach)
            ):
                count = add_once(scratch.found, count, k)
    top = 0
    for i in range(count):
        top = lay_wall(scratch, top, terrain, scratch.found[i], 0.0)
    for n in range(len(layout.figures)):
        other = layout.figures[n]
        if n != me and other.kind & kinds and near_segment(a, b, other.at, other.reach + reach):
            top = lay_figure(scratch, top, layout.outlines, layout.figures, n, 0.0)
    return top


@inlined
def _run_to_circle(off: complex, along: complex, radius: float) -> float:
    """How far a point runs before it meets a circle that is `off` from it; -1 if it is inside."""
    ahead, squared = dot(off, along), radius * radius - cross(along, off) ** 2
    if dot(off, off) < radius * radius:
        return -1.0
    return ahead - math.sqrt(squared) if squared > 0.0 and ahead > 0.0 else math.inf


@inlined
def _run_to_piece(
    points: Points, piece: Record, at: complex, along: complex, radius: float
) -> float:
    """As `_run_to_circle`, for all within a radius of a piece that the point is outside."""
    least, before = math.inf, points[piece.stop - 1]
    for i in run_of(piece):
        side, off = points[i] - before, at - before
        least = min(least, _run_to_circle(points[i] - at, along, radius + piece.radius))
        size, outside, closing = length(side), -cross(side, off), cross(side, along)
        if outside > 0.0:
            spare = outside - (radius + piece.radius) * size
            run = -1.0 if spare < 0.0 else spare / closing if closing > 0.0 else math.inf
            if run < least and 0.0 <= dot(side, off + scaled(along, max(run, 0.0))) <= size * size:
                least = run
        before = points[i]
    return least


@kernel
def disc_run(
    layout: Layout, me: int, solid: Solid, at: complex, along: complex, most: float, radius: float
) -> float:
    """How much of a run is free for a disc, with other models as the circles that hold them.

    It is far quicker than `step`, and never too long for a model within the disc. It is negative
    when the disc touches something from the start.
    """
    grid, terrain, end = layout.grid, layout.terrain, at + scaled(along, most)
    above, kinds = solid
    first_row, stop_row = rows_of(grid, at, end, radius)
    for row in range(first_row, stop_row):
        first, stop = entries_of(grid, row, at, end, radius)
        for entry in range(first, stop):
            piece = terrain.pieces[grid.entries[entry]]
            if piece.height > above and (
                _run_to_circle(piece.centre - at, along, piece.reach + radius) <= most
            ):
                most = min(most, _run_to_piece(terrain.points[EXACT], piece, at, along, radius))
    for n in range(len(layout.figures)):
        other = layout.figures[n]
        if other.kind & kinds and n != me:
            most = min(most, _run_to_circle(other.at - at, along, other.reach + radius))
    return most


@kernel
def _contact(
    scratch: Scratch, mover: int, fixed: int, at: complex, along: complex, amount: float, turn: bool
) -> float:
    points, pieces = scratch.points, scratch.pieces
    if turn:
        return pivot_contact(points, pieces[mover], pieces[fixed], at, math.copysign(1.0, amount))
    return run_contact(points, pieces[mover], pieces[fixed], along, abs(amount))


@kernel
def step(
    scratch: Scratch,
    layout: Layout,
    me: int,
    solid: Solid,
    at: complex,
    heading: complex,
    amount: float,
    turn: bool,
) -> tuple[bool, float, int]:
    """Try a pivot of `amount` degrees or a run of `amount` cm, either of which may be negative.

    Returns whether something is struck, how much of the amount is free, and what is struck.
    """
    along = scaled(heading, math.copysign(1.0, amount))
    return step_along(scratch, layout, me, solid, at, heading, along, amount, turn)


@kernel
def step_along(
    scratch: Scratch,
    layout: Layout,
    me: int,
    solid: Solid,
    at: complex,
    heading: complex,
    along: complex,
    amount: float,
    turn: bool,
) -> tuple[bool, float, int]:
    """As `step`, with the run along any unit vector, for a model that can walk sideways."""
    figure, outlines = layout.figures[me], layout.outlines
    end = at if turn else at + scaled(along, abs(amount))
    top = _lay_nearby(scratch, layout, me, solid, at, end, figure.reach)
    free, struck = math.inf, 0
    for fixed in range(top):
        for k in range(outlines.shapes[figure.shape].first, outlines.shapes[figure.shape].stop):
            lay_piece(scratch, top, outlines, k, at, heading, -TOLERANCE)
            points, pieces = scratch.points, scratch.pieces
            if pieces_within(points, pieces[top], points, pieces[fixed], 0.0):
                return True, 0.0, pieces[fixed].owner
            deep = _contact(scratch, top, fixed, at, along, amount, turn)
            if deep > abs(amount):
                continue
            lay_piece(scratch, top, outlines, k, at, heading, 0.0)
            touch = _contact(scratch, top, fixed, at, along, amount, turn)
            if touch > deep:  # it began within the tolerance, already past first contact
                touch = 0.0
            if touch < free:
                free, struck = touch, pieces[fixed].owner
    if free == math.inf:
        return False, amount, 0
    return True, math.copysign(free, amount), struck


@kernel
def first_contact(
    scratch: Scratch,
    layout: Layout,
    me: int,
    solid: Solid,
    at: complex,
    facing: float,
    legs: Floats,
) -> tuple[int, float, int]:
    """Follow legs that are by turns a pivot and a run.

    Returns the leg that strikes something (or -1), how much of it is free, and what is struck.
    """
    for leg in range(len(legs)):
        turn = leg % 2 == 0
        if legs[leg] != 0.0:
            heading = rotation(facing)
            strikes, free, struck = step(scratch, layout, me, solid, at, heading, legs[leg], turn)
            if strikes:
                return leg, free, struck
            if turn:
                facing += free
            else:
                at += scaled(heading, free)
    return -1, 0.0, 0


@kernel
def overhang(
    scratch: Scratch, layout: Layout, me: int, at: complex, heading: complex, corner: complex
) -> float:
    """How far a model sticks out of the table that runs from the origin to `corner`."""
    top = lay_shape(scratch, 0, layout.outlines, layout.figures[me].shape, at, heading, 0.0)
    most = -math.inf
    for k in range(top):
        points, piece = scratch.points, scratch.pieces[k]
        most = max(
            most,
            -rim(points, piece, -1.0 + 0.0j).real,
            -rim(points, piece, -1.0j).imag,
            rim(points, piece, 1.0 + 0.0j).real - corner.real,
            rim(points, piece, 1.0j).imag - corner.imag,
        )
    return most


@kernel
def figure_gap(
    scratch: Scratch, layout: Layout, me: int, at: complex, heading: complex, other: int
) -> float:
    """The gap from a model at some pose to another where it stands."""
    outlines, them = layout.outlines, layout.figures[other]
    mine = lay_shape(scratch, 0, outlines, layout.figures[me].shape, at, heading, 0.0)
    top = lay_shape(scratch, mine, outlines, them.shape, them.at, them.heading, 0.0)
    points, pieces = scratch.points, scratch.pieces
    return gap_between(points, pieces, (0, mine), points, pieces, (mine, top))


@kernel
def terrain_gap(
    scratch: Scratch, top: int, layout: Layout, me: int, at: complex, heading: complex, feature: int
) -> float:
    """The gap from a model at some pose to a terrain shape. The stack is kept up to `top`."""
    terrain = layout.terrain
    mine = lay_shape(scratch, top, layout.outlines, layout.figures[me].shape, at, heading, 0.0)
    theirs = (terrain.shapes[feature].first, terrain.shapes[feature].stop)
    return gap_between(
        scratch.points, scratch.pieces, (top, mine), terrain.points[EXACT], terrain.pieces, theirs
    )

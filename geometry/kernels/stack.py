"""The stack of working pieces in a scratch.

A query lays the pieces that it needs on the stack, posed and grown or shrunk. `top` is how many
are there: each kernel takes it and returns the new one, so going back to an old top frees them.
"""

import math

from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.indexing import run_of, unsigned
from geometry.kernels.layout import (
    EXACT,
    GROWN,
    SHRUNK,
    Packed,
    Points,
    Record,
    Records,
    Scratch,
    ScratchFullError,
)
from geometry.kernels.vectors import dot, mix, scaled
from geometry.tolerance import HAIR, TOLERANCE

# A point or line that shrinks keeps this radius, so that it still spans an angle.
SPECK = 10 * HAIR


@inlined
def begin(scratch: Scratch, top: int, corners: int) -> Record:
    """An empty piece on top of the stack, with room for so many corners."""
    first = scratch.pieces[top - 1].stop if top > 0 else 0
    if top >= len(scratch.pieces) or first + corners > len(scratch.points):
        raise ScratchFullError
    piece = scratch.pieces[unsigned(top)]
    piece.first = piece.stop = first
    piece.radius = 0.0
    return piece


@inlined
def add_corner(scratch: Scratch, piece: Record, point: complex) -> None:
    scratch.points[unsigned(piece.stop)] = point
    piece.stop += 1


@kernel
def finish(scratch: Scratch, piece: Record) -> None:
    """Work out the circle round a piece whose corners are all in."""
    total = 0j
    for i in run_of(piece):
        total += scratch.points[i]
    piece.centre = scaled(total, 1.0 / (piece.stop - piece.first))
    squared = 0.0
    for i in run_of(piece):
        spoke = scratch.points[i] - piece.centre
        squared = max(squared, dot(spoke, spoke))
    piece.reach = math.sqrt(squared) + piece.radius


@inlined
def lay_corners(scratch: Scratch, top: int, corners: Points, radius: float) -> int:
    """Lay a piece that has some corners, which may be those of one lower on the stack."""
    piece = begin(scratch, top, len(corners))
    for corner in corners:
        add_corner(scratch, piece, corner)
    piece.radius = radius
    finish(scratch, piece)
    return top + 1


@inlined
def lay_piece(
    scratch: Scratch, top: int, packed: Packed, k: int, at: complex, heading: complex, swell: float
) -> int:
    """Lay piece `k` at a pose, with its edges moved out by `swell` (in, when negative)."""
    given = packed.pieces[unsigned(k)]
    piece = begin(scratch, top, given.stop - given.first)
    layer = GROWN if swell > 0.0 else SHRUNK
    share = swell / TOLERANCE if swell > 0.0 else -swell / (2 * TOLERANCE)
    exact, moved, end = packed.points[EXACT], packed.points[layer], piece.stop
    for i in run_of(given):
        scratch.points[unsigned(end)] = at + mix(exact[i], moved[i], share) * heading
        end += 1
    piece.stop = end
    if given.radius > 0.0 or given.stop - given.first < 3:
        piece.radius = given.radius if swell == 0.0 else max(given.radius + swell, SPECK)
    piece.centre = at + given.centre * heading
    piece.reach = given.reach + 2 * TOLERANCE
    return top + 1


@kernel
def lay_shape(
    scratch: Scratch, top: int, packed: Packed, s: int, at: complex, heading: complex, swell: float
) -> int:
    """Lay every piece of shape `s`."""
    shape = packed.shapes[unsigned(s)]
    for k in range(shape.first, shape.stop):
        top = lay_piece(scratch, top, packed, k, at, heading, swell)
    return top


@inlined
def lay_wall(scratch: Scratch, top: int, packed: Packed, k: int, swell: float) -> int:
    """Lay piece `k` where it lies, with its height and its owner."""
    lay_piece(scratch, top, packed, k, 0j, 1.0 + 0.0j, swell)
    wall, given = scratch.pieces[unsigned(top)], packed.pieces[unsigned(k)]
    wall.height, wall.owner = given.height, given.owner
    return top + 1


@inlined
def lay_figure(
    scratch: Scratch, top: int, outlines: Packed, figures: Records, n: int, swell: float
) -> int:
    """Lay model `n` where it stands. Its pieces have its height, and ~n for their owner."""
    figure = figures[n]
    end = lay_shape(scratch, top, outlines, figure.shape, figure.at, figure.heading, swell)
    for k in range(top, end):
        scratch.pieces[k].height, scratch.pieces[k].owner = figure.height, ~n
    return end


@inlined
def discard(piece: Record) -> None:
    """Mark a piece for `compact` to remove."""
    piece.reach = -1.0


@kernel
def compact(scratch: Scratch, base: int, top: int) -> int:
    """Close up the pieces from `base` over those that were discarded."""
    kept = base
    for k in range(base, top):
        old = scratch.pieces[k]
        if old.reach < 0.0:
            continue
        if k > kept:
            piece = begin(scratch, kept, old.stop - old.first)
            for i in run_of(old):
                add_corner(scratch, piece, scratch.points[i])
            piece.centre, piece.reach, piece.radius = old.centre, old.reach, old.radius
        kept += 1
    return kept

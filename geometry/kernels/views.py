"""Sight between two posed shapes: lays them on the stack, over the walls, and asks."""

import math
from typing import NamedTuple, TypeAlias

from geometry.kernels.arcs import Arc, keep_in_arc
from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.corridor import gather
from geometry.kernels.cutting import cut_out_walls
from geometry.kernels.glance import BLOCKED as BLOCKED
from geometry.kernels.glance import CLEAR as CLEAR
from geometry.kernels.glance import PARTIAL as PARTIAL
from geometry.kernels.glance import UNSURE, glance
from geometry.kernels.indexing import listed, unsigned
from geometry.kernels.layout import Grid, Indices, Packed, Record, Scratch
from geometry.kernels.sight import COVER_SWELL, SIGHT_SWELL, TARGET_SWELL, free_line, hidden_point
from geometry.kernels.stack import lay_piece, lay_shape
from geometry.kernels.vectors import near_segment
from geometry.tolerance import TOLERANCE

Posed: TypeAlias = tuple[int, complex, complex]
"""A shape's index, its position and its heading."""


class Counted(NamedTuple):
    """Which obstacles count: those above a height, plus some, less some, and these other models."""

    above: float
    plus: Indices
    less: Indices
    models: Packed


Walls: TypeAlias = tuple[Packed, Grid, Counted]
"""All the obstacles, their grid, and which of them count."""


@kernel
def sight_line(
    scratch: Scratch, walls: int, froms: Packed, source: Posed, tos: Packed, target: Posed, arc: Arc
) -> tuple[bool, complex, complex]:
    """A free line to the part of the target in an arc, among walls laid with SIGHT_SWELL."""
    sources = lay_shape(scratch, walls, froms, *source, -2 * SIGHT_SWELL)
    sources = cut_out_walls(scratch, walls, walls, sources)
    top = lay_shape(scratch, sources, tos, *target, TARGET_SWELL)
    top = cut_out_walls(scratch, walls, sources, keep_in_arc(scratch, sources, top, arc))
    return free_line(scratch, walls, sources, top)


@kernel
def covered_point(
    scratch: Scratch, walls: int, froms: Packed, source: Posed, tos: Packed, target: Posed
) -> tuple[bool, complex]:
    """A hidden point of the target, among walls laid with COVER_SWELL."""
    sources = lay_shape(scratch, walls, froms, *source, -2 * COVER_SWELL)
    sources = cut_out_walls(scratch, walls, walls, sources)
    top = lay_shape(scratch, sources, tos, *target, TARGET_SWELL)
    return hidden_point(scratch, walls, sources, top)


@inlined
def counts(piece: Record, counted: Counted) -> bool:
    """Whether a piece belongs to an obstacle that counts."""
    wanted: bool = (piece.height > counted.above) | listed(counted.plus, piece.owner)
    return wanted & (not listed(counted.less, piece.owner))


@kernel
def lay_counted(
    scratch: Scratch,
    packed: Packed,
    count: int,
    counted: Counted,
    a: Record,
    b: Record,
    swell: float,
) -> int:
    """Lay those of the gathered pieces that count, and the other models between two shapes."""
    top, models, width = 0, counted.models, max(a.reach, b.reach) + 2 * TOLERANCE
    for i in range(count):
        if counts(packed.pieces[scratch.found[i]], counted):
            top = lay_piece(scratch, top, packed, scratch.found[i], 0j, 1.0 + 0.0j, swell)
    for k in range(len(models.pieces)):
        if near_segment(
            a.centre, b.centre, models.pieces[k].centre, models.pieces[k].reach + width
        ):
            top = lay_piece(scratch, top, models, k, 0j, 1.0 + 0.0j, swell)
    return top


@inlined
def _keep_counted(packed: Packed, found: Indices, count: int, counted: Counted) -> int:
    """Cut the first `count` of `found` down to the pieces that count."""
    kept = 0
    for i in range(count):
        found[unsigned(kept)] = found[i]
        kept += counts(packed.pieces[unsigned(found[i])], counted)
    return kept


@kernel
def _search(
    scratch: Scratch,
    packed: Packed,
    count: int,
    counted: Counted,
    froms: Packed,
    s: int,
    tos: Packed,
    t: int,
    arc: Arc,
    proving: bool,
) -> tuple[int, complex, complex, complex]:
    """The answer of `sight_between` by the full search, among `count` gathered pieces."""
    a, b = froms.shapes[s], tos.shapes[t]
    walls = lay_counted(scratch, packed, count, counted, a, b, SIGHT_SWELL)
    if walls == 0 and arc[2] >= 360.0 and not proving:
        return CLEAR, 0j, 0j, 0j
    source, target = (s, 0j, 1.0 + 0.0j), (t, 0j, 1.0 + 0.0j)
    seen, start, end = sight_line(scratch, walls, froms, source, tos, target, arc)
    if not seen:
        return BLOCKED, 0j, 0j, b.centre
    walls = lay_counted(scratch, packed, count, counted, a, b, COVER_SWELL)
    hidden, point = covered_point(scratch, walls, froms, source, tos, target)
    return PARTIAL if hidden else CLEAR, start, end, point


@inlined
def sight_among(
    scratch: Scratch,
    packed: Packed,
    count: int,
    counted: Counted,
    froms: Packed,
    s: int,
    tos: Packed,
    t: int,
    arc: Arc,
    proving: bool,
) -> tuple[int, complex, complex, complex]:
    """As `sight_between`, once the first `count` of `scratch.found` are the walls that count."""
    if not proving and arc[2] >= 360.0 and len(counted.models.pieces) == 0:
        sight = glance(packed, scratch.found[:count], froms, s, tos, t) if count else CLEAR
        if sight != UNSURE:
            return sight, 0j, 0j, 0j
    return _search(scratch, packed, count, counted, froms, s, tos, t, arc, proving)


@inlined
def sight_between(
    scratch: Scratch,
    packed: Packed,
    grid: Grid,
    counted: Counted,
    froms: Packed,
    s: int,
    tos: Packed,
    t: int,
    arc: Arc,
    proving: bool,
) -> tuple[int, complex, complex, complex]:
    """BLOCKED, PARTIAL or CLEAR, with a free line's ends and a hidden point where they exist.

    The arc limits what must be seen; cover is judged on the whole target. Unless `proving`, the
    line and the point may be left out.
    """
    a, b = froms.shapes[unsigned(s)], tos.shapes[unsigned(t)]
    stop_above = math.inf if len(counted.less) else counted.above
    count, shut = gather(
        packed, grid, scratch.found, a.centre, a.reach, b.centre, b.reach, stop_above
    )
    if shut:
        return BLOCKED, 0j, 0j, b.centre
    count = _keep_counted(packed, scratch.found, count, counted)
    return sight_among(scratch, packed, count, counted, froms, s, tos, t, arc, proving)

"""Sight for a batch of pairs, a block at a time."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from geometry.kernels.arcs import ALL_ROUND, arc_of
from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.corridor import corridor_of, lie_of
from geometry.kernels.indexing import LOWER_HALF, add_once, unsigned
from geometry.kernels.lanes import prefetch
from geometry.kernels.layout import (
    EXACT,
    SHRUNK,
    Floats,
    Grid,
    Indices,
    Packed,
    Points,
    Record,
    Records,
    Scratch,
    ScratchFullError,
)
from geometry.kernels.shortlists import (
    BLOCK,
    draw,
    ends_of,
    keep_open,
    query_of,
    set_strip,
    shortlist,
)
from geometry.kernels.views import BLOCKED, CLEAR, Walls, counts, sight_among
from geometry.tolerance import TOLERANCE

_EMPTY, _SHUT = -1, -2


class Pairs(NamedTuple):
    """Sources and targets side by side, where a single one serves every pair.

    With `columns` they are instead a matrix, row by row, and each source has an arc.
    """

    froms: Packed
    tos: Packed
    arcs: Floats
    columns: int


class Block(NamedTuple):
    """Working lists. The walls in a pair's corridor are a chain through `links`, from its head.

    A link holds the link before it in its upper half, and a piece in its lower.
    """

    first: int
    strips: Record
    heads: Indices
    lines: Indices
    drawn: Indices
    links: Indices


@inlined
def _pair_at(pairs: Pairs, n: int) -> tuple[int, int]:
    if pairs.columns:
        return divmod(n, pairs.columns)
    return min(n, len(pairs.froms.shapes) - 1), min(n, len(pairs.tos.shapes) - 1)


@inlined
def _shortlist_pairs(block: Block, grid: Grid, pairs: Pairs) -> int:
    """Each pair's corridor is left in the strips' notes."""
    strips, corridors, queries = block.strips, block.strips.notes, len(block.heads)
    for query in range(queries):
        s, t = _pair_at(pairs, block.first + query)
        a, b = pairs.froms.shapes[unsigned(s)], pairs.tos.shapes[unsigned(t)]
        set_strip(strips, query, a.centre, b.centre, max(a.reach, b.reach) + 2 * TOLERANCE)
        corridors[0, query], corridors[1, query], block.heads[query] = a.reach, b.reach, _EMPTY
    for query in range(min(queries, BLOCK)):
        start, end = ends_of(strips, query)
        corridor = corridor_of(start, corridors[0, query], end, corridors[1, query])
        for n in range(7):
            corridors[n, query] = corridor[n]
    return shortlist(grid, strips, queries, block.lines, block.drawn)


@kernel
def _chain_walls(block: Block, count: int, walls: Walls) -> None:
    """Chain up the walls that count in each corridor, unless one of them shuts it."""
    packed, grid, counted = walls
    _, strips, heads, lines, drawn, links = block
    points, linked = packed.points[EXACT], 0
    while count:
        if linked + count > len(links):
            raise ScratchFullError
        draw(grid, packed.pieces, points, lines, count, drawn)
        for n in range(unsigned(count)):
            query, piece = query_of(lines[n]), packed.pieces[unsigned(drawn[n])]
            c = strips.notes[:, query]
            corridor = (c[0], c[1], c[2], c[3], c[4], c[5], c[6])
            enters, shuts = lie_of(points, piece, ends_of(strips, query)[0], corridor)
            head = heads[unsigned(query)]
            matters = counts(piece, counted) & (head != _SHUT)
            links[unsigned(linked)] = head << 32 | drawn[n]
            head += (linked - head) * (enters & matters)
            heads[unsigned(query)] = head + (_SHUT - head) * (shuts & matters)
            linked += 1
        count = keep_open(lines, count, heads, _SHUT)


@inlined
def _fetch_points(packed: Packed, s: int) -> None:
    shape = packed.shapes[unsigned(s)]
    for layer in (EXACT, SHRUNK):
        prefetch(packed.points[layer], shape.first_point)
        prefetch(packed.points[layer], shape.stop_point - 1)


@kernel
def fill_sight(
    scratch: Scratch,
    first: int,
    stop: int,
    strips: Records,
    walls: Walls,
    pairs: Pairs,
    sights: NDArray[np.int8],
    evidence: Points,
) -> None:
    """Sight for each pair, with a free line and a hidden point unless `evidence` is empty."""
    (packed, grid, counted), (froms, tos, arcs, columns) = walls, pairs
    proving, found = len(evidence) > 0, scratch.found
    always = proving or len(arcs) > 0 or len(counted.models.pieces) > 0
    # The first fifth is left for one pair's walls.
    size = len(found) // 5
    if size < BLOCK:
        raise ScratchFullError
    lines, drawn, links = found[2 * size : 3 * size], found[3 * size : 4 * size], found[4 * size :]
    for start in range(first, stop, BLOCK):
        heads = found[size : size + min(BLOCK, stop - start)]
        block = Block(start, strips[0], heads, lines, drawn, links[:size])
        _chain_walls(block, _shortlist_pairs(block, grid, pairs), walls)

        doubts = 0
        for query in range(len(heads)):
            sights[unsigned(start + query)] = BLOCKED if heads[query] == _SHUT else CLEAR
            prefetch(froms.shapes, min(start + BLOCK + query, len(froms.shapes) - 1))
            prefetch(tos.shapes, min(start + BLOCK + query, len(tos.shapes) - 1))
            lines[unsigned(doubts)] = start + query
            doubts += heads[query] >= (_EMPTY if always else 0)
        for n in lines[:doubts]:
            s, t = _pair_at(pairs, n)
            _fetch_points(froms, s)
            _fetch_points(tos, t)
        for n in lines[:doubts]:
            count, link = 0, heads[unsigned(n - start)]
            while link != _EMPTY:
                count = add_once(found, count, links[unsigned(link)] & LOWER_HALF)
                link = links[unsigned(link)] >> 32
            s, t = _pair_at(pairs, n)
            arc = arc_of(arcs, s if columns else n) if len(arcs) else ALL_ROUND
            sights[n], near, far, hidden = sight_among(
                scratch, packed, count, counted, froms, s, tos, t, arc, proving
            )
            if proving:
                evidence[n, 0], evidence[n, 1], evidence[n, 2] = near, far, hidden

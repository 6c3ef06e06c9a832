"""Sight with heights for a batch of pairs, and where a segment crosses pieces."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from geometry.kernels.arcs import ALL_ROUND, arc_of
from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.corridor import gather
from geometry.kernels.heights import line_over
from geometry.kernels.indexing import unsigned
from geometry.kernels.layout import Floats, Packed, Scratch
from geometry.kernels.rims import chord
from geometry.kernels.sight import SIGHT_SWELL
from geometry.kernels.stack import lay_wall
from geometry.kernels.vectors import length, near_segment, unit
from geometry.kernels.views import Walls, counts
from geometry.tolerance import HEIGHT_ERROR, TOLERANCE


class Prisms(NamedTuple):
    """Sources and targets side by side. A single shape, height or arc serves every pair."""

    froms: Packed
    from_heights: Floats
    tos: Packed
    to_heights: Floats
    arcs: Floats


@inlined
def _nth(n: int, count: int) -> int:
    return min(n, count - 1)


@inlined
def _lay_walls(
    scratch: Scratch, walls: Walls, pairs: Prisms, n: int, low_z: float, high_z: float
) -> int:
    """Lay the walls that may matter to a pair, and return their count, or -1 if one shuts it."""
    packed, grid, counted = walls
    a = pairs.froms.shapes[unsigned(_nth(n, len(pairs.froms.shapes)))]
    b = pairs.tos.shapes[unsigned(_nth(n, len(pairs.tos.shapes)))]
    above = math.inf if len(counted.less) else high_z - TOLERANCE
    count, shut = gather(packed, grid, scratch.found, a.centre, a.reach, b.centre, b.reach, above)
    if shut:
        return -1
    top, models, width = 0, counted.models, max(a.reach, b.reach) + 2 * TOLERANCE
    for k in scratch.found[:count]:
        piece = packed.pieces[unsigned(k)]
        if piece.height + TOLERANCE >= low_z and counts(piece, counted):
            top = lay_wall(scratch, top, packed, k, SIGHT_SWELL)
    for k in range(len(models.pieces)):
        if near_segment(
            a.centre, b.centre, models.pieces[k].centre, models.pieces[k].reach + width
        ):
            top = lay_wall(scratch, top, models, k, SIGHT_SWELL)
    return top


@inlined
def _line(
    scratch: Scratch, laid: int, pairs: Prisms, n: int, source_z: float, target_z: float
) -> tuple[bool, complex, complex]:
    if laid < 0:
        return False, 0j, 0j
    source = (_nth(n, len(pairs.froms.shapes)), 0j, 1.0 + 0.0j)
    target = (_nth(n, len(pairs.tos.shapes)), 0j, 1.0 + 0.0j)
    arc = arc_of(pairs.arcs, n) if len(pairs.arcs) else ALL_ROUND
    return line_over(scratch, laid, pairs.froms, source, source_z, pairs.tos, target, target_z, arc)


@kernel
def fill_lines(
    scratch: Scratch,
    first: int,
    stop: int,
    walls: Walls,
    pairs: Prisms,
    seen: NDArray[np.bool_],
    lines: Floats,
) -> None:
    """Whether each pair sees, and a free line as two rows of x, y and z, or else NaN."""
    for n in range(first, stop):
        source_z = pairs.from_heights[_nth(n, len(pairs.from_heights))]
        target_z = pairs.to_heights[_nth(n, len(pairs.to_heights))]
        laid = _lay_walls(
            scratch, walls, pairs, n, min(source_z, target_z), max(source_z, target_z)
        )
        seen[n], start, end = _line(scratch, laid, pairs, n, source_z, target_z)
        for axis, ends in enumerate(
            ((start.real, end.real), (start.imag, end.imag), (source_z, target_z))
        ):
            lines[n, 0, axis], lines[n, 1, axis] = ends if seen[n] else (math.nan, math.nan)


@kernel
def fill_lowest(
    scratch: Scratch, first: int, stop: int, walls: Walls, pairs: Prisms, lowest: Floats
) -> None:
    """The lowest height at which each target is seen; infinite if not by its own height."""
    for n in range(first, stop):
        source_z = pairs.from_heights[_nth(n, len(pairs.from_heights))]
        hidden, shown = 0.0, pairs.to_heights[_nth(n, len(pairs.to_heights))]
        laid = _lay_walls(scratch, walls, pairs, n, 0.0, max(source_z, shown))
        if _line(scratch, laid, pairs, n, source_z, hidden)[0]:
            shown = hidden
        elif not _line(scratch, laid, pairs, n, source_z, shown)[0]:
            hidden = shown = math.inf
        while shown > hidden + HEIGHT_ERROR / 2:
            # The answer is nearly always a few centimetres, so the search climbs from the table.
            height = min((hidden + shown) / 2, 2 * hidden + 4.0)
            if _line(scratch, laid, pairs, n, source_z, height)[0]:
                shown = height
            else:
                hidden = height
        lowest[n] = shown


@kernel
def fill_chords(scratch: Scratch, packed: Packed, a: complex, b: complex, chords: Floats) -> None:
    """How far from `a` a segment enters and leaves each piece; in the wrong order if it misses."""
    for k in range(len(packed.pieces)):
        lay_wall(scratch, 0, packed, k, SIGHT_SWELL)
        enter, leave, _ = chord(scratch.points, scratch.pieces[0], a, unit(b - a))
        chords[k, 0], chords[k, 1] = max(enter, 0.0), min(leave, length(b - a))

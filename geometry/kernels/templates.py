"""Which shapes lie under a template.

The work goes in passes over a list of pairs, each pass cheaper than the next and leaving it fewer.
A pass writes every pair and counts only those that it keeps, so it has no branch to mispredict.
A pair is one number: the template in its upper half, and the shape in its lower.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from geometry.kernels.areas import area_under
from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.convex import pieces_within
from geometry.kernels.grid import clamped
from geometry.kernels.indexing import LOWER_HALF, lowest_bit, unsigned
from geometry.kernels.lanes import batch_of, bits_of, prefetch
from geometry.kernels.layout import (
    EXACT,
    LANES,
    Indices,
    Packed,
    Points,
    Record,
    Records,
    Scratch,
    ScratchFullError,
)
from geometry.kernels.shortlists import BLOCK, LINE_BITS, add_run, query_of
from geometry.kernels.sketches import Sketches, distance_to, signed_distance
from geometry.kernels.vectors import dot, within
from geometry.tolerance import TOLERANCE

TOUCHED, CENTRE, HALF = 0, 1, 2


class Roster(NamedTuple):
    """Shapes in order of the cell that holds their centre, so that each is listed just once.

    Cell c lists `order[starts[c]:starts[c + 1]]`, and none reaches farther than `widest`. The few
    that do come after the last cell. `scale` is cells to the centimetre, across and up. `circles`
    are as in a grid, and there is an empty row above the last.
    """

    origin: complex
    scale: complex
    columns: int
    rows: int
    widest: float
    starts: NDArray[np.int32]
    order: Indices
    circles: NDArray[np.float32]


@inlined
def _pair_at(found: Indices, n: int) -> tuple[int, int]:
    """Masked or unsigned, an index needs no check for a sign, which is much of a short pass."""
    pair = int(found[unsigned(n)])
    return (pair >> 32) & LOWER_HALF, pair & LOWER_HALF


@inlined
def _keep_if(wanted: bool, found: Indices, kept: int, pair: int) -> int:
    found[unsigned(kept)] = pair
    return kept + wanted


@kernel
def _list_runs(lines: Indices, roster: Roster, templates: Records, queries: int) -> int:
    """Write a line for each batch of the roster that lies near one of the first templates."""
    count, starts, columns = 0, roster.starts, roster.columns
    margin = complex(roster.widest + TOLERANCE, roster.widest + TOLERANCE)
    for t in range(queries):
        prefetch(templates, min(t + BLOCK, len(templates) - 1))
        low = templates[t].low - margin - roster.origin
        high = templates[t].high + margin - roster.origin
        left = int(clamped(low.real * roster.scale.real, columns))
        right = int(clamped(high.real * roster.scale.real, columns)) + 1
        bottom = int(clamped(low.imag * roster.scale.imag, roster.rows))
        top = int(clamped(high.imag * roster.scale.imag, roster.rows))
        # Going round twice, whether or not the second row is wanted, spares a branch.
        for row in range(bottom, max(top, bottom + 1) + 1):
            first = int(starts[unsigned(row * columns + left)])
            stop = int(starts[unsigned(row * columns + (right if row <= top else left))])
            count = add_run(lines, count, t, first, stop)
        if starts[-1] < len(roster.order):
            count = add_run(lines, count, t, int(starts[-1]), len(roster.order))
    return count


@kernel
def _sift_lines(lines: Indices, count: int, roster: Roster, drafts: Sketches, base: int) -> int:
    """Keep the shapes whose circles reach a round template, or the sleeve of any other."""
    kept, circles = 0, roster.circles
    for line in lines[:count]:
        t, first = unsigned(base + query_of(line)), line >> 32
        template = drafts.forms[t]
        centre = template.centre - roster.origin
        x, y = batch_of(circles[0], first), batch_of(circles[1], first)
        # A template far larger than the roster needs its own slack for single precision.
        reach = batch_of(circles[2], first) + 1e-6 * template.reach
        if template.core == template.reach:
            x, y, reach = x - centre.real, y - centre.imag, reach + template.reach
            bits = bits_of(x * x + y * y <= reach * reach)
        else:
            bits = LINE_BITS
            for n in range(4):
                sleeve = drafts.sleeves[t, n]
                edge = sleeve.outer - dot(roster.origin, sleeve.normal)
                bits &= bits_of(x * sleeve.normal.real + y * sleeve.normal.imag - edge <= reach)
        kept = _keep_if(line & bits != 0, lines, kept, line & (bits | ~LINE_BITS))
    return kept


@kernel
def _list_pairs(
    found: Indices, end: int, lines: Indices, count: int, order: Indices, base: int
) -> int:
    """Write a pair for each bit of each line, moving on to the next line without a branch."""
    if end + 2 * LANES * count > len(found):
        raise ScratchFullError
    n = 0
    while n < count:
        line = lines[unsigned(n)]
        shape = order[unsigned((line >> 32) + lowest_bit(line))]
        found[unsigned(end)] = (base + query_of(line)) << 32 | shape
        lines[unsigned(n)] = line = line & (line - 1)
        end, n = end + 1, n + (line & LINE_BITS == 0)
    return end


@kernel
def _past_sides(sides: Records, part: Record, points: Points, other: Record) -> tuple[float, float]:
    """How far a sketch lies wholly past a side of another: of its sketch, and of its piece."""
    inner = outer = -math.inf
    for i in range(part.first, part.stop):
        side, least = sides[i], math.inf
        for j in range(other.first, other.stop):
            least = min(least, dot(points[j], side.normal))
        inner, outer = max(inner, least - side.inner), max(outer, least - side.outer)
    return inner, outer - other.radius - other.slack


@kernel
def _gap_bounds(
    a_points: Points, a_sides: Records, a: Record, b_points: Points, b_sides: Records, b: Record
) -> tuple[float, float]:
    """The least and the most that the gap between two pieces can be, by their sketches."""
    if a.stop - a.first == 1:
        most = signed_distance(b_points, b, a_points[a.first]) - a.radius
        return most - b.slack, most
    if b.stop - b.first == 1:
        most = signed_distance(a_points, a, b_points[b.first]) - b.radius
        return most - a.slack, most
    inner, outer = _past_sides(a_sides, a, b_points, b)
    if outer > TOLERANCE:
        return outer, math.inf
    other_inner, outer = _past_sides(b_sides, b, a_points, a)
    # Two segments in line are apart though neither has the other past a side.
    overlap = max(inner, other_inner) < 0.0 and max(a.stop - a.first, b.stop - b.first) > 2
    return outer, 0.0 if overlap else math.inf


@kernel
def _list_doubts(found: Indices, base: int, end: int, forms: Records, drafts: Sketches) -> int:
    """List, from `end`, the pairs where the template misses the circle that the shape holds."""
    last = end
    for pair in range(base, end):
        t, s = _pair_at(found, pair)
        template, form = drafts.forms[t], forms[s]
        if template.core == template.reach:
            apart = template.reach + form.core + TOLERANCE
            sure = (apart >= 0.0) & within(template.centre, form.centre, apart)
        else:
            sure = distance_to(drafts.corners, drafts.parts, template, form.centre) <= form.core
        last = _keep_if(not sure, found, last, pair)
    return last


@kernel
def _keep_touched(
    found: Indices,
    base: int,
    end: int,
    shapes: Packed,
    sketches: Sketches,
    templates: Packed,
    drafts: Sketches,
) -> int:
    """Keep the pairs that touch: by circles, then by sketches, and last by the pieces."""
    corners, sides, parts, forms, _ = sketches
    last = _list_doubts(found, base, end, forms, drafts)
    if last == end:
        return end
    for doubt in range(end, last):
        pair = int(found[unsigned(doubt)])
        t, s = _pair_at(found, pair)
        template, form = drafts.forms[t], forms[s]
        if template.core == template.reach and form.slack == 0.0:
            apart = distance_to(corners, parts, form, template.centre)
            touched = apart <= template.reach + TOLERANCE
        else:
            touched = False
            for a in range(template.first, template.stop):
                for b in range(form.first, form.stop):
                    least, most = _gap_bounds(
                        drafts.corners, drafts.sides, drafts.parts[a], corners, sides, parts[b]
                    )
                    touched |= most <= TOLERANCE
                    if (least <= TOLERANCE) & (not touched):
                        touched = pieces_within(
                            templates.points[EXACT],
                            templates.pieces[a],
                            shapes.points[EXACT],
                            shapes.pieces[b],
                            TOLERANCE,
                        )
        found[unsigned(pair)] |= touched - 1  # all ones for a miss
    kept = base
    for pair in range(base, end):
        kept = _keep_if(found[unsigned(pair)] >= 0, found, kept, found[unsigned(pair)])
    return kept


@kernel
def _keep_centres(
    found: Indices, base: int, end: int, centres: Points, templates: Packed, drafts: Sketches
) -> int:
    points, kept = templates.points[EXACT], base
    for pair in range(base, end):
        t, s = _pair_at(found, pair)
        apart = distance_to(drafts.corners, drafts.parts, drafts.forms[t], centres[s])
        if TOLERANCE < apart <= TOLERANCE + drafts.forms[t].slack:
            apart = distance_to(points, templates.pieces, templates.shapes[t], centres[s])
        kept = _keep_if(apart <= TOLERANCE, found, kept, found[pair])
    return kept


@kernel
def half_of(area: float, reach: float) -> float:
    """Half of a shape's area, less what a shift by about the tolerance would add."""
    return area / 2 * (1.0 - TOLERANCE / max(reach, 2 * TOLERANCE))


@kernel
def _keep_halves(scratch: Scratch, base: int, end: int, shapes: Packed, templates: Packed) -> int:
    found, kept = scratch.found, base
    for pair in range(base, end):
        t, s = _pair_at(found, pair)
        pieces = templates.pieces[templates.shapes[t].first : templates.shapes[t].stop]
        covered, whole = area_under(scratch, 0, shapes, s, templates.points[EXACT], pieces)
        kept = _keep_if(covered >= half_of(whole, shapes.shapes[s].reach), found, kept, found[pair])
    return kept


@kernel
def list_under(
    scratch: Scratch,
    first: int,
    stop: int,
    convention: int,
    roster: Roster,
    shapes: Packed,
    sketches: Sketches,
    centres: Points,
    templates: Packed,
    drafts: Sketches,
) -> int:
    """List in `scratch.found` each pair of a template and a shape under it; return their count.

    `drafts` are the templates' sketches. `centres` are read only under that convention.
    """
    room = len(scratch.found) // 8
    found, lines, count = scratch.found[: 7 * room], scratch.found[7 * room :], 0
    for base in range(first, stop, BLOCK):
        near = _list_runs(lines, roster, drafts.forms[base:], min(stop - base, BLOCK))
        near = _sift_lines(lines, near, roster, drafts, base)
        end = _list_pairs(found, count, lines, near, roster.order, base)
        if convention == CENTRE:
            end = _keep_centres(found, count, end, centres, templates, drafts)
        else:
            end = _keep_touched(found, count, end, shapes, sketches, templates, drafts)
        count = _keep_halves(scratch, count, end, shapes, templates) if convention == HALF else end
    return count


@kernel
def split_pairs(found: Indices, pairs: Indices) -> None:
    """Unpack the first of `found` into a row of templates and a row of shapes."""
    for n in range(pairs.shape[1]):
        pairs[0, n], pairs[1, n] = _pair_at(found, n)

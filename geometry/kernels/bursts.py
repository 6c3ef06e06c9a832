"""The best place for a burst, by branch and bound over squares.

A shape's depth is how much smaller the burst could be and still have the shape under it, and is
negative when the burst must grow. Moving the burst changes no depth by more than the distance
moved. So the depths at a square's centre bound the score everywhere in the square.
"""

import math
from typing import Any, NamedTuple, TypeAlias

from geometry.kernels.arcs import ALL_ROUND, Arc
from geometry.kernels.areas import area_in_disc
from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.indexing import run_of, unsigned
from geometry.kernels.layout import (
    EXACT,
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
from geometry.kernels.sketches import distance_to
from geometry.kernels.surveys import move_probe
from geometry.kernels.templates import CENTRE, TOUCHED, half_of
from geometry.kernels.vectors import length, within
from geometry.kernels.views import BLOCKED, CLEAR, Counted, sight_between
from geometry.tolerance import TOLERANCE

Four: TypeAlias = tuple[Any, Any, Any, Any]

AMPLE = 0.25
"""Centimetres of margin beyond which one place is as good as another."""

# `half` is half a side. The shapes still in doubt there are `lists[first:stop]`, and the lists are
# free from `end`. `sure` is the weight of those under the burst throughout, and no place in the
# square scores above `bound`. `seen` is whether all of it, and the margin round it, is in sight.
SQUARE = record_type(
    at="c16", half="f8", sure="f8", bound="f8", first="i8", stop="i8", end="i8", seen="?"
)
# A shape matters only to a burst centred within `extent` of `at`. `gain` is its weight, or 0.
MARK = record_type(at="c16", extent="f8", gain="f8")


class Burst(NamedTuple):
    """What is sought. `must` is a shape that has to be under it, or -1."""

    radius: float
    convention: int
    resolution: float
    must: int
    shapes: Packed
    centres: Points
    weights: Floats


class Limits(NamedTuple):
    """Where the centre may be: in a box, in an arc, and within `reach` of the source, if any."""

    low: complex
    high: complex
    arc: Arc
    reach: float
    source: Packed


class View(NamedTuple):
    """What hides the centre from the source. `probe` is a copy of `square`, to move about."""

    walls: Packed
    grid: Grid
    counted: Counted
    square: Packed
    probe: Packed


@kernel
def _half_under(shapes: Packed, s: int, at: complex, radius: float) -> bool:
    covered, whole = area_in_disc(shapes, s, at, max(radius, 0.0))
    return covered >= half_of(whole, shapes.shapes[s].reach)


@kernel
def _half_depth(burst: Burst, s: int, at: complex) -> float:
    """The depth by bisection: a little nearer to 0 than the truth, never farther."""
    shape = burst.shapes.shapes[s]
    sign = 1.0 if _half_under(burst.shapes, s, at, burst.radius) else -1.0
    middle = sign * (burst.radius - length(shape.centre - at))
    low, high = max(middle - shape.reach, 1e-12), middle + shape.reach
    while high - low > max(burst.resolution, low) / 8:
        trial = (low + high) / 2
        if _half_under(burst.shapes, s, at, burst.radius - sign * trial) == (sign > 0.0):
            low = trial
        else:
            high = trial
    return sign * low


@inlined
def _depth(burst: Burst, s: int, at: complex) -> float:
    shapes, own = burst.shapes, unsigned(s)
    if burst.convention == CENTRE:
        return burst.radius + TOLERANCE - length(burst.centres[own] - at)
    if burst.convention == TOUCHED or shapes.shapes[own].reach == 0.0:
        apart = distance_to(shapes.points[EXACT], shapes.pieces, shapes.shapes[own], at)
        return burst.radius + TOLERANCE - apart
    return _half_depth(burst, own, at)


@inlined
def _depth_in_limits(burst: Burst, limits: Limits, at: complex) -> float:
    """How far a centre is inside the nearest limit, sight aside."""
    low, high, source = at - limits.low, limits.high - at, limits.source
    least = min(low.real, low.imag, high.real, high.imag)
    if limits.reach < math.inf:
        apart = distance_to(source.points[EXACT], source.pieces, source.shapes[0], at)
        least = min(least, limits.reach - apart)
    apex, bearing, width = limits.arc
    if width < 360.0:
        spoke = (at - apex) * bearing.conjugate()
        inside = math.radians(width / 2) - math.atan2(abs(spoke.imag), spoke.real)
        least = min(least, length(spoke) * math.sin(min(max(inside, -math.pi / 2), math.pi / 2)))
    return min(least, _depth(burst, burst.must, at)) if burst.must >= 0 else least


@kernel
def _sight_of(scratch: Scratch, view: View, source: Packed, at: complex, half: float) -> int:
    """The sight of a square round a point, given half its side."""
    move_probe(view.probe, view.square, at, half)
    return sight_between(
        scratch, view.walls, view.grid, view.counted, source, 0, view.probe, 0, ALL_ROUND, False
    )[0]


@kernel
def _margin_in_sight(
    scratch: Scratch, view: View, source: Packed, at: complex, most: float, least: float
) -> float:
    """Half the side of a square round a point that is all seen, or 0 if not even `least` is."""
    if _sight_of(scratch, view, source, at, least) != CLEAR:
        return 0.0
    while most > least and _sight_of(scratch, view, source, at, most) != CLEAR:
        most /= 2
    return max(most, least)


@inlined
def _weigh(burst: Burst, lists: Indices, square: Record) -> tuple[float, float, float]:
    """Tighten a square's bound and list. Return the score and margin at its centre, and the most
    margin of any place in it that reaches the bound.
    """
    spread, kept = square.half * math.sqrt(2.0), square.first
    score = bound = square.sure
    margin = room = math.inf
    for i in run_of(square):
        s = lists[i]
        weight, depth = burst.weights[unsigned(s)], _depth(burst, s, square.at)
        # How far the shape is on the side that is wanted: under for a foe, and clear for a friend.
        lead = depth if weight > 0.0 else -depth
        score += weight if depth >= 0.0 else 0.0
        bound += max(weight, 0.0) if lead >= -spread else min(weight, 0.0)
        margin = min(margin, lead if lead >= 0.0 else math.inf)
        room = min(room, lead + spread if lead >= -spread else math.inf)
        settled = (lead < -spread) | (lead > spread + AMPLE)
        square.sure += weight if settled & (depth >= 0.0) else 0.0
        lists[unsigned(kept)] = s
        kept += not settled
    square.stop, square.bound = kept, bound
    return score, margin, room


@inlined
def _beyond(offset: float, half: float) -> float:
    """The square of how far an offset goes past `half`, either way."""
    past = max(abs(offset) - half, 0.0)
    return past * past


@inlined
def _added(sums: Four, flags: Four, amount: float) -> Four:
    return (
        sums[0] + amount * flags[0],
        sums[1] + amount * flags[1],
        sums[2] + amount * flags[2],
        sums[3] + amount * flags[3],
    )


@inlined
def _quarter(marks: Records, lists: Indices, whole: Record, quarters: Records) -> None:
    """Share out a square's list among its quarters, by the shapes' circles alone."""
    half, room = whole.half / 2, whole.stop - whole.first
    ends = (whole.end, whole.end + room, whole.end + 2 * room, whole.end + 3 * room)
    bounds = (whole.sure, whole.sure, whole.sure, whole.sure)
    for i in run_of(whole):
        s = lists[i]
        mark = marks[unsigned(s)]
        off, reach = mark.at - whole.at, mark.extent * mark.extent
        west, east = _beyond(off.real + half, half), _beyond(off.real - half, half)
        south = reach - _beyond(off.imag + half, half)
        north = reach - _beyond(off.imag - half, half)
        near = (west <= south, east <= south, west <= north, east <= north)
        for end in ends:
            lists[unsigned(end)] = s
        ends, bounds = _added(ends, near, 1), _added(bounds, near, mark.gain)
    for q in range(4):
        part = quarters[q]
        part.at = whole.at + complex(half if q & 1 else -half, half if q & 2 else -half)
        part.half, part.sure, part.seen = half, whole.sure, whole.seen
        part.first, part.stop, part.end = whole.end + q * room, ends[q], whole.end + 4 * room
        part.bound = min(bounds[q], whole.bound)


@inlined
def _push_best_last(squares: Records, size: int, quarters: Records, floor: float) -> int:
    """Stack the quarters whose bounds reach `floor`, and return the new size."""
    base = size
    for q in range(4):
        if quarters[q].bound >= floor:
            slot = size
            while slot > base and squares[slot - 1].bound > quarters[q].bound:
                squares[slot] = squares[slot - 1]
                slot -= 1
            squares[slot] = quarters[q]
            size += 1
    return size


@kernel
def _begin(burst: Burst, marks: Records, lists: Indices, root: Record) -> tuple[float, float]:
    """Mark the shapes, and lay a square over every place worth trying.

    Returns the sum of the weights' sizes, and the shapes' mean extent.
    """
    left = bottom = math.inf
    right = top = -math.inf
    count, gains, total, extents = 0, 0.0, 0.0, 0.0
    for s in range(len(marks)):
        shape, mark, weight = burst.shapes.shapes[s], marks[s], burst.weights[s]
        at, extent = shape.centre, shape.reach + burst.radius + TOLERANCE
        if s == burst.must or (burst.must < 0 and weight > 0.0):
            left, right = min(left, at.real - extent), max(right, at.real + extent)
            bottom, top = min(bottom, at.imag - extent), max(top, at.imag + extent)
        mark.at, mark.extent, mark.gain = at, extent + AMPLE * (weight < 0.0), max(weight, 0.0)
        lists[count] = s
        count += weight != 0.0
        gains, total, extents = gains + mark.gain, total + abs(weight), extents + extent
    root.at = complex(left + right, bottom + top) / 2
    root.half = max(right - left, top - bottom) / 2
    root.sure, root.bound, root.first, root.stop, root.end = 0.0, gains, 0, count, count
    return total, extents / len(marks)


@kernel
def find_burst(
    scratch: Scratch,
    burst: Burst,
    limits: Limits,
    view: View | None,
    marks: Records,
    lists: Indices,
    squares: Records,
) -> tuple[complex, float, int]:
    """The best centre, its margin (0 when there is none), and how many shapes are under it.

    Those shapes are left in `lists`. Some shape must be wanted. The last five squares are working
    room, and the rest a stack.
    """
    square, quarters = squares[-5], squares[-4:]
    total, extent = _begin(burst, marks, lists, squares[0])
    squares[0].seen = False
    tie, thinnest, size = 1e-12 * total, burst.resolution / 4, 1
    # Unless a shape must be covered, doing nothing scores 0 with all the margin there is.
    best_score, best_margin = (-math.inf, 0.0) if burst.must >= 0 else (0.0, AMPLE)
    best_at, found = 0j, False
    while size:
        size -= 1
        floor = best_score + tie if best_margin >= AMPLE else best_score - tie
        if squares[size].bound < floor:
            continue
        squares[-5] = squares[size]
        spread = square.half * math.sqrt(2.0)
        inside = _depth_in_limits(burst, limits, square.at)
        if inside + spread < thinnest:
            continue
        if square.half < extent / 6:
            score, margin, room = _weigh(burst, lists, square)
            margin, room = min(margin, inside, AMPLE), min(room, inside + spread)
            tied = square.bound < best_score + tie
            if square.bound < floor or (tied and room <= 2 * best_margin):
                continue
            if view is not None and not square.seen:
                sight = _sight_of(scratch, view, limits.source, square.at, square.half + thinnest)
                if sight == BLOCKED:
                    continue
                square.seen = (
                    sight == CLEAR
                    and _sight_of(scratch, view, limits.source, square.at, square.half + AMPLE)
                    == CLEAR
                )
            needed = thinnest if score > best_score + tie else max(best_margin * 1.01, thinnest)
            if view is not None and score >= floor and margin >= needed and not square.seen:
                margin = _margin_in_sight(scratch, view, limits.source, square.at, margin, needed)
            if score >= floor and margin >= needed:
                best_score, best_margin, best_at, found = score, margin, square.at, True
            if spread <= max(burst.resolution / 2, best_margin if tied else 0.0):
                continue
        _quarter(marks, lists, square, quarters)
        size = _push_best_last(squares, size, quarters, floor)
    count = 0
    for s in range(len(marks)):
        if within(marks[s].at, best_at, marks[s].extent) and _depth(burst, s, best_at) >= 0.0:
            lists[count] = s
            count += 1
    return best_at, best_margin if found else 0.0, count

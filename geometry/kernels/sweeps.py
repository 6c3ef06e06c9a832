"""A convex piece that runs straight or pivots: its first contact, and the ground it covers."""

import math

from geometry.kernels.compiler import kernel
from geometry.kernels.convex import nearest_points
from geometry.kernels.layout import Points, Record, Scratch
from geometry.kernels.stack import add_corner, begin, compact, discard, finish
from geometry.kernels.vectors import cross, dot, leftward, length, scaled, unit
from geometry.tolerance import HAIR


@kernel
def _shift(points: Points, piece: Record, by: complex) -> None:
    for i in range(piece.first, piece.stop):
        points[i] += by
    piece.centre += by


@kernel
def run_contact(points: Points, mover: Record, fixed: Record, along: complex, most: float) -> float:
    """How far a piece runs along a unit vector before it touches another; infinite beyond `most`.

    The gap is a convex function of the distance run, so Newton's steps never overshoot, and land
    exactly on a flat side. The mover is left where it stopped.
    """
    run = 0.0
    while True:
        gap, on_mover, on_fixed = nearest_points(points, mover, points, fixed)
        if gap < HAIR / 10:
            return run
        closing = dot(along, on_fixed - on_mover) / gap
        if gap > closing * (most - run):
            return math.inf
        run += gap / closing
        _shift(points, mover, scaled(along, gap / closing))


@kernel
def _turn_between(start: complex, end: complex, sense: float) -> float:
    """The angle from one spoke to another, anticlockwise when `sense` is 1 and clockwise at -1."""
    angle = sense * math.atan2(cross(start, end), dot(start, end))
    return max(angle, 0.0) if angle > -HAIR else angle + 2 * math.pi


@kernel
def _entry(spoke: complex, inward: complex, offset: float, sense: float) -> tuple[bool, complex]:
    """Where a turning spoke's tip first gets `offset` along the unit vector `inward`."""
    squared = dot(spoke, spoke) - offset * offset
    aside = -sense * math.sqrt(max(squared, 0.0))
    return squared > 0.0, scaled(inward, offset) + scaled(leftward(inward), aside)


@kernel
def _corners_strike(
    points: Points, turning: Record, fixed: Record, hub: complex, sense: float
) -> float:
    """The least turn at which a corner of one piece strikes a side or a corner of the other."""
    radius = turning.radius + fixed.radius
    least = math.inf
    for i in range(turning.first, turning.stop):
        spoke = points[i] - hub
        before = points[fixed.stop - 1] - hub
        for j in range(fixed.first, fixed.stop):
            corner = points[j] - hub
            if corner != before:
                inward = leftward(unit(corner - before))
                meets, tip = _entry(spoke, inward, dot(corner, inward) - radius, sense)
                along = dot(tip - before, unit(corner - before))
                if meets and -HAIR <= along <= length(corner - before) + HAIR:
                    least = min(least, _turn_between(spoke, tip, sense))
            if radius > 0.0 and corner != 0j:
                # Two circles cross on a line square to the one between their centres.
                apart = length(corner)
                offset = (dot(spoke, spoke) + apart * apart - radius * radius) / (2 * apart)
                meets, tip = _entry(spoke, unit(corner), offset, sense)
                if meets:
                    least = min(least, _turn_between(spoke, tip, sense))
            before = corner
    return least


@kernel
def pivot_contact(
    points: Points, mover: Record, fixed: Record, hub: complex, sense: float
) -> float:
    """How many degrees a piece turns about `hub` before it strikes another that it is clear of.

    Seen from the mover, the fixed piece turns the other way, which finds its corners' strikes.
    """
    return math.degrees(
        min(
            _corners_strike(points, mover, fixed, hub, sense),
            _corners_strike(points, fixed, mover, hub, -sense),
        )
    )


@kernel
def sweep(scratch: Scratch, base: int, top: int, shift: complex) -> int:
    """Replace the polygons and discs from `base` by all that they cover as they slide."""
    points, end = scratch.points, top
    for k in range(base, top):
        piece = scratch.pieces[k]
        count = piece.stop - piece.first
        swept = begin(scratch, end, 2 * count)
        for c in range(count):
            # An edge that faces the way of travel moves; the others stay.
            corner = points[piece.first + c]
            came = cross(corner - points[piece.first + (c - 1) % count], shift) < 0.0
            goes = cross(points[piece.first + (c + 1) % count] - corner, shift) < 0.0
            add_corner(scratch, swept, corner + shift if came else corner)
            if came != goes or count == 1:
                add_corner(scratch, swept, corner if came else corner + shift)
        swept.radius = piece.radius
        finish(scratch, swept)
        discard(piece)
        end += 1
    return compact(scratch, base, end)

"""Exact areas of overlap. A piece here is a polygon with no radius, or a disc."""

import math

from geometry.kernels.compiler import kernel
from geometry.kernels.cutting import lay_left_part
from geometry.kernels.layout import EXACT, Packed, Points, Record, Records, Scratch
from geometry.kernels.stack import add_corner, begin, compact, discard, finish
from geometry.kernels.vectors import cross, dot, length, mix, within


@kernel
def area_of(points: Points, piece: Record) -> float:
    twice = 0.0
    origin = points[piece.first]
    for i in range(piece.first + 2, piece.stop):
        twice += cross(points[i - 1] - origin, points[i] - origin)
    return float(twice / 2 + math.pi * piece.radius**2)


@kernel
def _lens(apart: float, a: float, b: float) -> float:
    """The area that two discs share: a segment of each, either side of their common chord."""
    if apart >= a + b:
        return 0.0
    if apart <= abs(a - b):
        return math.pi * min(a, b) ** 2
    to_chord = (apart * apart + a * a - b * b) / (2 * apart)
    half = math.sqrt(max(a * a - to_chord * to_chord, 0.0))
    sectors = a * a * math.atan2(half, to_chord) + b * b * math.atan2(half, apart - to_chord)
    return sectors - apart * half


@kernel
def _in_disc(points: Points, piece: Record, centre: complex, radius: float) -> float:
    """Each side spans a triangle from the centre where it is in the disc, and else a sector."""
    if piece.stop - piece.first == 1:
        return _lens(length(points[piece.first] - centre), piece.radius, radius)
    twice = 0.0
    a = points[piece.stop - 1] - centre
    for i in range(piece.first, piece.stop):
        b = points[i] - centre
        squared = dot(b - a, b - a)
        if squared > 0.0:
            middle = -dot(a, b - a) / squared
            half = math.sqrt(max(radius * radius - cross(a, b) ** 2 / squared, 0.0) / squared)
            start, end = min(max(middle - half, 0.0), 1.0), min(max(middle + half, 0.0), 1.0)
            enters, leaves = mix(a, b, start), mix(a, b, end)
            twice += cross(enters, leaves)
            if start > 0.0:
                twice += radius * radius * math.atan2(cross(a, enters), dot(a, enters))
            if end < 1.0:
                twice += radius * radius * math.atan2(cross(leaves, b), dot(leaves, b))
        a = b
    return twice / 2


@kernel
def _in_polygon(
    scratch: Scratch, top: int, a_points: Points, a: Record, b_points: Points, b: Record
) -> float:
    """Clip `a` to each side of `b` in turn, on the stack from `top`."""
    rest = begin(scratch, top, a.stop - a.first)
    for i in range(a.first, a.stop):
        add_corner(scratch, rest, a_points[i])
    finish(scratch, rest)
    before = b_points[b.stop - 1]
    for i in range(b.first, b.stop):
        side = b_points[i] - before
        if cross(side, rest.centre - before) < rest.reach * length(side):
            if lay_left_part(scratch, top + 1, top, before, side) == top + 1:
                return 0.0
            discard(rest)
            compact(scratch, top, top + 2)
        before = b_points[i]
    return area_of(scratch.points, rest)


@kernel
def shared_area(
    scratch: Scratch, top: int, a_points: Points, a: Record, b_points: Points, b: Record
) -> float:
    """The area that two pieces have in common. The stack is spare from `top`."""
    if not within(a.centre, b.centre, a.reach + b.reach):
        return 0.0
    if a.stop - a.first == 1:
        return _in_disc(b_points, b, a_points[a.first], a.radius)
    if b.stop - b.first == 1:
        return _in_disc(a_points, a, b_points[b.first], b.radius)
    return _in_polygon(scratch, top, a_points, a, b_points, b)


@kernel
def area_under(
    scratch: Scratch,
    top: int,
    packed: Packed,
    s: int,
    template_points: Points,
    template_pieces: Records,
) -> tuple[float, float]:
    """How much of shape `s` lies under some pieces that do not overlap, and its whole area."""
    points, covered, whole = packed.points[EXACT], 0.0, 0.0
    for k in range(packed.shapes[s].first, packed.shapes[s].stop):
        piece = packed.pieces[k]
        whole += area_of(points, piece)
        for t in range(len(template_pieces)):
            covered += shared_area(scratch, top, points, piece, template_points, template_pieces[t])
    return covered, whole


@kernel
def area_in_disc(packed: Packed, s: int, centre: complex, radius: float) -> tuple[float, float]:
    """How much of shape `s` lies in a disc, and its whole area."""
    points, covered, whole = packed.points[EXACT], 0.0, 0.0
    for k in range(packed.shapes[s].first, packed.shapes[s].stop):
        whole += area_of(points, packed.pieces[k])
        covered += _in_disc(points, packed.pieces[k], centre, radius)
    return covered, whole

"""The bearings at which a flame, swung about its nozzle, has each shape under it.

A shape's lead is a distance that it could move and stay under the flame, or, when negative, stay
clear of it. So the flame can swing that far with no change, and a few steps cross the whole arc.
"""

import math
from typing import NamedTuple

from geometry.kernels.areas import area_of, shared_area
from geometry.kernels.compiler import kernel
from geometry.kernels.convex import nearest_points
from geometry.kernels.indexing import add_index
from geometry.kernels.layout import EXACT, Packed, Points, Record, Scratch, ScratchFullError
from geometry.kernels.sketches import Sketches, distance_to, signed_distance
from geometry.kernels.stack import lay_shape
from geometry.kernels.templates import CENTRE, TOUCHED, half_of
from geometry.kernels.vectors import cross, length, rotation, unit
from geometry.tolerance import TOLERANCE


class Flame(NamedTuple):
    """An outline along +x from the origin, and the shapes that it is swung over."""

    nozzle: complex
    convention: int
    outline: Packed
    sketch: Sketches
    shapes: Packed
    centres: Points


@kernel
def _past_a_side(a_points: Points, a: Record, b_points: Points, b: Record) -> float:
    """How far the core of `b` lies wholly past a side of the core of `a`."""
    most, before = -math.inf, a_points[a.stop - 1]
    for i in range(a.first, a.stop):
        along, least = unit(a_points[i] - before), math.inf
        for j in range(b.first, b.stop):
            least = min(least, cross(b_points[j] - before, along))
        most, before = max(most, least), a_points[i]
    return most


@kernel
def _touching_lead(flame: Flame, k: int, points: Points, piece: Record) -> float:
    """The lead of a piece on piece `k` of the flame, by its sketch where that is enough."""
    corners, part = flame.sketch.corners, flame.sketch.parts[k]
    if piece.stop - piece.first == 1:
        apart = signed_distance(corners, part, points[piece.first]) - piece.radius
        overlap = apart < 0.0
    else:
        apart = max(
            _past_a_side(corners, part, points, piece), _past_a_side(points, piece, corners, part)
        )
        overlap = apart < 0.0
        apart -= part.radius + piece.radius
    if overlap:
        return float(TOLERANCE - apart)
    if apart > 1.25 * part.slack + TOLERANCE:
        return float(TOLERANCE + part.slack - apart)
    outline = flame.outline
    return TOLERANCE - nearest_points(outline.points[EXACT], outline.pieces[k], points, piece)[0]


@kernel
def _half_lead(scratch: Scratch, top: int, outline: Packed, reach: float) -> float:
    """Area crosses an outline no faster than its speed times half of the outline's length."""
    points, covered, whole, around = scratch.points, 0.0, 0.0, 0.0
    for p in range(top):
        piece = scratch.pieces[p]
        whole += area_of(points, piece)
        around += 2 * math.pi * piece.radius + length(points[piece.stop - 1] - points[piece.first])
        for i in range(piece.first + 1, piece.stop):
            around += length(points[i] - points[i - 1])
        for k in range(len(outline.pieces)):
            part = outline.pieces[k]
            covered += shared_area(scratch, top, points, piece, outline.points[EXACT], part)
    return (covered - half_of(whole, reach)) / (around / 2)


@kernel
def _lead(scratch: Scratch, flame: Flame, s: int, bearing: float) -> float:
    """The flame stays where it is, and the shape is turned the other way."""
    back, outline, reach = rotation(-bearing), flame.outline, flame.shapes.shapes[s].reach
    if flame.convention == CENTRE:
        centre = (flame.centres[s] - flame.nozzle) * back
        return TOLERANCE - distance_to(
            outline.points[EXACT], outline.pieces, outline.shapes[0], centre
        )
    top = lay_shape(scratch, 0, flame.shapes, s, -flame.nozzle * back, back, 0.0)
    lead = -math.inf
    for p in range(top):
        for k in range(len(outline.pieces)):
            lead = max(lead, _touching_lead(flame, k, scratch.points, scratch.pieces[p]))
    if flame.convention == TOUCHED or reach == 0.0 or lead < -reach / 4:
        return lead
    return _half_lead(scratch, top, outline, reach) + min(lead, 0.0)


@kernel
def _lever(flame: Flame, s: int) -> float:
    """How far a part that matters can be from the nozzle, or 0 when the shape is out of reach."""
    shape, outline = flame.shapes.shapes[s], flame.outline.shapes[0]
    apart, longest = length(shape.centre - flame.nozzle), length(outline.centre) + outline.reach
    if apart - shape.reach > longest + TOLERANCE:
        return 0.0
    return float(min(apart + shape.reach, longest) + TOLERANCE)


@kernel
def list_changes(scratch: Scratch, flame: Flame, start: float, end: float, least: float) -> int:
    """List in `scratch.fans` each bearing where a shape s comes under (s) or leaves (~s).

    The flame swings from `start` to `end`, in steps of no less than `least` degrees. Returns the
    count.
    """
    count = 0
    for s in range(len(flame.shapes.shapes)):
        lever = _lever(flame, s)
        bearing, before, was_under = start, start, False
        while lever > 0.0 and before < end:
            lead = _lead(scratch, flame, s, bearing)
            if (lead >= 0.0) != was_under:
                if count == len(scratch.fans):
                    raise ScratchFullError
                scratch.fans[count, 0], scratch.fans[count, 1] = bearing, ~s if was_under else s
                count, was_under = count + 1, not was_under
            swing = max(math.degrees(abs(lead) / lever), least)
            before, bearing = bearing, min(bearing + swing, end)
    return count


@kernel
def list_flamed(scratch: Scratch, flame: Flame, bearing: float) -> int:
    """List in `scratch.found` the shapes under the flame at one bearing, and return their count."""
    count = 0
    for s in range(len(flame.shapes.shapes)):
        if _lever(flame, s) > 0.0 and _lead(scratch, flame, s, bearing) >= 0.0:
            count = add_index(scratch.found, count, s)
    return count

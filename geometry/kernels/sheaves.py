"""A sheaf is all the lines from a stretch of a low piece's rim to a stretch of a high one's.

Along any direction, no line of a sheaf reaches a wall's height sooner than the line between the
two stretches' hindmost points. So the part of the wall behind that mark stops every line that
meets it in plan. Against those parts alone, sight is a flat question, and it is answered exactly.

Why a finite search is exact: a line that passes can be turned anticlockwise until it jams, with one
peg on its right and a later one on its left. A peg is a corner or a disc: of a wall, which the line
must miss, or of a stretch, which it must cross. So only the tangents to two pegs are tried.
"""

import math
from typing import NamedTuple

from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.layout import Scratch
from geometry.kernels.pegs import LEFT, RIGHT, Course, lay_pegs, tangent
from geometry.kernels.rims import Stretch, chord, meets, outermost
from geometry.kernels.slopes import Climb, best_ends, share_under, try_line
from geometry.kernels.vectors import cross, dot, leftward, length, scaled, unit
from geometry.tolerance import HAIR, HEIGHT_ERROR, TOLERANCE

SHUT, IN_DOUBT, OPEN = 0, 1, 2

# A face that lines meet at a smaller sine than this is a poor direction to measure along.
_GLANCING = 0.05


class Sheaf(NamedTuple):
    """The marks, and the two stretches' `hindmost` points, are measured along `forward`."""

    low: Stretch
    high: Stretch
    course: Course
    forward: complex
    hindmost: tuple[float, float]


@inlined
def _mark(climb: Climb, sheaf: Sheaf, height: float) -> float:
    """How far forward a wall is sure to block, once it is raised by the error."""
    share, (low, high) = share_under(climb, height, HEIGHT_ERROR), sheaf.hindmost
    if share >= 1.0:
        return math.inf
    return low + share * (high - low) if share >= 0.0 and high > low else -math.inf


@inlined
def _lay_wall_pegs(scratch: Scratch, top: int, climb: Climb, sheaf: Sheaf) -> int:
    """Lay the pegs of the part of each wall that is behind its mark."""
    forward, across = sheaf.forward, -leftward(sheaf.forward)
    for k in range(climb.walls):
        wall = scratch.pieces[k]
        corner = scratch.points[wall.first]
        ahead = _mark(climb, sheaf, wall.height) - dot(corner, forward)
        start = end = 0j
        if abs(ahead) < math.inf:
            origin = corner + scaled(forward, ahead)
            enter, leave, _ = chord(scratch.points, wall, origin, across)
            if enter < leave:
                start, end = origin + scaled(across, enter), origin + scaled(across, leave)
        if start != end or ahead >= 0.0:
            top = lay_pegs(scratch, top, sheaf.course, k, start, end, True)
    return top


@kernel
def _stopped(
    scratch: Scratch, climb: Climb, sheaf: Sheaf, origin: complex, along: complex
) -> tuple[bool, bool]:
    """Whether a line joins the two pieces, and whether it meets a wall behind its mark."""
    joins, start, end = best_ends(scratch, sheaf.low.piece, sheaf.high.piece, origin, along)
    first, pace = dot(origin, sheaf.forward), dot(along, sheaf.forward)
    for k in range(climb.walls if joins else 0):
        mark = _mark(climb, sheaf, scratch.pieces[k].height) - HAIR
        if mark > -math.inf:
            enter, leave, _ = chord(scratch.points, scratch.pieces[k], origin, along)
            enter, leave = max(enter, start), min(leave, end)
            if enter <= leave and first + min(enter * pace, leave * pace) <= mark:
                return True, True
    return joins, False


@inlined
def _may_pass(
    scratch: Scratch, climb: Climb, sheaf: Sheaf, origin: complex, along: complex
) -> bool:
    """Whether a line is one of the sheaf, and misses all that is sure to block."""
    if dot(along, sheaf.course.axis) < 0.0 and sheaf.course.spread < 1.0:
        return False
    for stretch in (sheaf.low, sheaf.high):
        if abs(cross(along, stretch.centre - origin)) > stretch.reach:
            return False
    for stretch in (sheaf.low, sheaf.high):
        if not meets(scratch.points, scratch.pieces[stretch.piece], stretch, origin, along):
            return False
    joins, stopped = _stopped(scratch, climb, sheaf, origin, along)
    return joins and not stopped


@inlined
def _sheaf_of(scratch: Scratch, low: Stretch, high: Stretch, face: complex) -> Sheaf:
    """Measured square to a flat face, the marks lose nothing, however wide the sheaf is."""
    axis, apart = unit(high.centre - low.centre), length(high.centre - low.centre)
    spread = (low.reach + high.reach) / max(apart, low.reach + high.reach)
    course = Course(low.centre, high.centre, max(low.reach, high.reach) + TOLERANCE, axis, spread)
    face = unit(face)
    forward = axis * face if face.real > _GLANCING else axis
    hindmost = (
        dot(outermost(scratch.points, scratch.pieces[low.piece], low, -forward), forward),
        dot(outermost(scratch.points, scratch.pieces[high.piece], high, -forward), forward),
    )
    return Sheaf(low, high, course, forward, hindmost)


@kernel
def judge(
    scratch: Scratch, top: int, climb: Climb, low: Stretch, high: Stretch
) -> tuple[int, complex, complex]:
    """OPEN with a free line's low and high ends, SHUT, or IN_DOUBT.

    The two pieces are apart, and no wall overlaps one that it is as tall as.
    """
    axis = unit(high.centre - low.centre)
    free, start, end, face = try_line(scratch, climb, low.piece, high.piece, low.centre, axis)
    if free:
        return OPEN, start, end
    sheaf, verdict = _sheaf_of(scratch, low, high, face), SHUT
    stop = _lay_wall_pegs(scratch, top, climb, sheaf)
    # With no wall's peg among them, the lines all fare alike.
    if stop == top and _stopped(scratch, climb, sheaf, low.centre, axis)[1]:
        return SHUT, 0j, 0j
    for k, start, end, _, _ in (low, high):
        stop = lay_pegs(scratch, stop, sheaf.course, k, start, end, False)
    pegs = scratch.pieces[top:stop]
    for right in pegs:
        if not right.owner & RIGHT:
            continue
        for left in pegs:
            if not left.owner & LEFT:
                continue
            rests, origin, along = tangent(scratch.points, right, left)
            if rests and _may_pass(scratch, climb, sheaf, origin, along):
                free, start, end, _ = try_line(scratch, climb, low.piece, high.piece, origin, along)
                if free:
                    return OPEN, start, end
                verdict = IN_DOUBT
    return verdict, 0j, 0j

"""One sloping line, from the top of a low piece to the top of a high one, over walls.

A wall blocks only the first part of such a line: the share of it that is no higher than the wall.
"""

import math
from typing import NamedTuple

from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.layout import Scratch
from geometry.kernels.rims import chord
from geometry.kernels.vectors import scaled
from geometry.tolerance import TOLERANCE


class Climb(NamedTuple):
    """How many pieces of the stack are walls, and the heights of a line's two ends."""

    walls: int
    low_z: float
    high_z: float


@inlined
def share_under(climb: Climb, height: float, lift: float) -> float:
    """The share of a line that is no higher than a wall raised by `lift`; -1 for a low wall."""
    if height + TOLERANCE < climb.low_z:
        return -1.0
    if height + lift >= climb.high_z:
        return 1.0
    return (height + lift - climb.low_z) / (climb.high_z - climb.low_z)


@inlined
def best_ends(
    scratch: Scratch, low: int, high: int, origin: complex, along: complex
) -> tuple[bool, float, float]:
    """Whether a line in plan runs from one piece to the other, and how far along its ends lie.

    It passes highest over everything from the low piece's far rim to the high one's near rim.
    """
    start = chord(scratch.points, scratch.pieces[low], origin, along)[0]
    near, far, _ = chord(scratch.points, scratch.pieces[high], origin, along)
    return start <= far, start, max(start, near)


@kernel
def try_line(
    scratch: Scratch, climb: Climb, low: int, high: int, origin: complex, along: complex
) -> tuple[bool, complex, complex, complex]:
    """Whether a line in plan is free at its best, and its low and high ends.

    The last answer is as from `chord`, for the wall that the line comes up against soonest among
    those lower than its high end.
    """
    free, start, end = best_ends(scratch, low, high, origin, along)
    least, face = math.inf, 1.0 + 0.0j
    if not free:
        return False, 0j, 0j, face
    for k in range(climb.walls):
        share = share_under(climb, scratch.pieces[k].height, TOLERANCE)
        if share < 0.0:
            continue
        enter, leave, inward = chord(scratch.points, scratch.pieces[k], origin, along)
        if leave >= start and enter <= end:
            spare = enter - start - share * (end - start)
            free &= spare > 0.0
            if share < 1.0 and spare < least:
                least, face = spare, inward
    return free, origin + scaled(along, start), origin + scaled(along, end), face

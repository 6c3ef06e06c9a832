"""Squares, facings, and where they lie on the table."""

from collections.abc import Iterable
from functools import cache
from typing import TypeAlias

import shapely
from shapely.geometry.base import BaseGeometry

from geometry import Pose
from sim.engine.errors import IllegalAnswerError
from sim.engine.rulings import Point

Square: TypeAlias = tuple[int, int]
"""A column, counted from the west, and a row, counted from the south."""

SIDE = 3.0
"""Of a square, in centimetres."""
AHEAD = {0: (1, 0), 90: (0, 1), 180: (-1, 0), 270: (0, -1)}
COMPASS = {0: "east", 90: "north", 180: "west", 270: "south"}


def centre(square: Square) -> Point:
    return (square[0] + 0.5) * SIDE, (square[1] + 0.5) * SIDE


def pose_on(square: Square, facing: int) -> Pose:
    return Pose(*centre(square), float(facing))


def square_at(x: float, y: float) -> Square:
    return int(x // SIDE), int(y // SIDE)


def facing_of(degrees: float) -> int:
    if degrees % 90:
        raise IllegalAnswerError("Facing", f"{degrees:g}° is not one of 0°, 90°, 180° and 270°")
    return int(degrees) % 360


def shape_of(squares: Iterable[Square]) -> BaseGeometry:
    boxes = [
        shapely.box(x * SIDE, y * SIDE, (x + 1) * SIDE, (y + 1) * SIDE) for x, y in sorted(squares)
    ]
    return shapely.union_all(boxes).simplify(0) if boxes else shapely.Polygon()


def outline_of(squares: Iterable[Square]) -> shapely.Polygon:
    """Of squares that are joined side to side."""
    shape = shape_of(squares)
    assert isinstance(shape, shapely.Polygon)
    return shape


def ahead_of(square: Square, facing: int) -> Square:
    dx, dy = AHEAD[facing]
    return square[0] + dx, square[1] + dy


def beside(square: Square) -> list[Square]:
    """West, north, east and south."""
    return [ahead_of(square, facing) for facing in (180, 90, 0, 270)]


def around(square: Square) -> list[Square]:
    x, y = square
    return [*beside(square), (x - 1, y + 1), (x + 1, y + 1), (x + 1, y - 1), (x - 1, y - 1)]


def corners(start: Square, end: Square) -> tuple[Square, ...]:
    """The two squares that a diagonal step passes between. A straight step has none."""
    diagonal = start[0] != end[0] and start[1] != end[1]
    return ((end[0], start[1]), (start[0], end[1])) if diagonal else ()


def offset(start: Square, facing: int, end: Square) -> tuple[int, int]:
    """How many squares `end` is ahead, and how many to the left."""
    (dx, dy), x, y = AHEAD[facing], end[0] - start[0], end[1] - start[1]
    return x * dx + y * dy, y * dx - x * dy


def facing_towards(start: Square, end: Square) -> int:
    return max(AHEAD, key=lambda facing: offset(start, facing, end)[0])


def distance(start: Square, end: Square) -> int:
    """A diagonal counts as one square."""
    return max(abs(end[0] - start[0]), abs(end[1] - start[1]))


@cache
def line(dx: int, dy: int) -> tuple[tuple[Square, ...], ...]:
    """What lies between the centres of (0, 0) and another square, in order.

    Each item is a square that the line crosses, or the two beside a corner that it goes through.

    >>> line(2, 1), line(1, -1)
    ((((1, 0),), ((1, 1),)), (((1, 0), (0, -1)),))
    """
    east, north = (1 if dx > 0 else -1), (1 if dy > 0 else -1)
    found: list[tuple[Square, ...]] = []
    x = y = 0
    while (x, y) != (dx, dy):
        # Whole numbers say exactly which side of its square the line leaves by.
        lead = (1 + 2 * abs(x)) * abs(dy) - (1 + 2 * abs(y)) * abs(dx)
        if lead == 0:
            found.append(((x + east, y), (x, y + north)))
        x, y = x + east * (lead <= 0), y + north * (lead >= 0)
        found.append(((x, y),))
    return tuple(found[:-1])

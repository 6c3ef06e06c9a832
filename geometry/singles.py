"""Checks on arguments that must be one thing, where most queries take many."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from geometry.checks import FARTHEST, checked_arcs, numbers, rows
from geometry.errors import ShapeError
from geometry.kernels.layout import Packed, Points
from geometry.kernels.views import Walls
from geometry.obstacles import Obstacles
from geometry.shapes import Shapes, ShapesLike, as_shapes


def as_points(values: ArrayLike, name: str) -> Points:
    return rows(values, 2, name).view(np.complex128).ravel()


def one_point(value: ArrayLike, name: str) -> complex:
    points = as_points(value, name)
    if len(points) != 1:
        raise ShapeError(f"{name} must be one pair of numbers, not {len(points)}")
    return complex(points[0])


def one_length(value: float, name: str, least: float = 0.0, most: float = FARTHEST) -> float:
    number = numbers(value, name)
    if number.ndim or not least <= float(number) <= most:
        raise ShapeError(f"{name} must be one number from {least:g} to {most:g}, not {value}")
    return float(number)


def one_shape(given: ShapesLike, name: str) -> Shapes:
    shapes = as_shapes(given)
    if len(shapes) != 1:
        raise ShapeError(f"{name} must be one shape, not {len(shapes)}")
    return shapes


def one_arc(arc: ArrayLike) -> tuple[float, float, float, float]:
    arcs = checked_arcs(arc)
    if len(arcs) != 1:
        raise ShapeError(f"give one arc, not {len(arcs)}")
    x, y, bearing, width = arcs[0].tolist()
    return x, y, bearing, width


def table_corner(bounds: tuple[float, float]) -> complex:
    """The corner of a table that is farthest from the origin."""
    corner = one_point(bounds, "bounds")
    if min(corner.real, corner.imag) <= 0:
        raise ShapeError(f"bounds must be a width and a depth above 0, not {bounds}")
    return corner


def counted_walls(
    obstacles: Obstacles,
    above: float,
    plus: Iterable[int],
    less: Iterable[int],
    models: ShapesLike | None,
) -> Walls:
    if not isinstance(obstacles, Obstacles):
        raise ShapeError(f"obstacles must be Obstacles, not {type(obstacles).__name__}")
    return obstacles.packed, obstacles.grid, obstacles.counted(above, plus, less, models)


def copy_of(packed: Packed) -> Packed:
    """A copy for one thread to move about."""
    return Packed(*(array.copy() for array in packed))

"""Checks on what callers pass in. Nothing unchecked reaches a kernel."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from geometry.errors import ShapeError
from geometry.kernels.layout import Floats, Indices

FARTHEST = 1e7
"""Beyond this many centimetres from the origin, rounding nears the tolerance's guards."""


def fault_in(geometry: object) -> str | None:
    """Why something cannot be measured as a shape, or None when it can."""
    if not isinstance(geometry, shapely.Geometry):
        return f"is {type(geometry).__name__}, not a shapely geometry"
    if shapely.is_empty(geometry):
        return "is empty"
    if not (abs(shapely.get_coordinates(geometry)) <= FARTHEST).all():
        return f"has a coordinate that is not a number within {FARTHEST:g}"
    if not shapely.is_valid(geometry):
        return f"is not a valid outline: {shapely.is_valid_reason(geometry)}"
    return None


def checked_geometries(given: shapely.Geometry | Iterable[shapely.Geometry]) -> NDArray[Any]:
    """One geometry or many, as a flat array of valid ones."""
    listed = list(given) if isinstance(given, Iterable) else [given]
    geometries = np.fromiter(listed, object, len(listed))
    if not (
        shapely.is_geometry(geometries).all()
        and (abs(shapely.get_coordinates(geometries)) <= FARTHEST).all()
        and (shapely.is_valid(geometries) & ~shapely.is_empty(geometries)).all()
    ):
        for index, geometry in enumerate(listed):
            if fault := fault_in(geometry):
                raise ShapeError(f"shape {index} {fault}")
    return geometries


def numbers(values: ArrayLike, name: str) -> Floats:
    try:
        # Numpy would as soon read text, count a date's days or drop an imaginary part.
        if (array := np.asarray(values)).dtype.kind in "biufO":
            return array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError):
        pass
    raise ShapeError(f"{name} must be numbers")


def one_each(values: ArrayLike, count: int, name: str, most: float = FARTHEST) -> Floats:
    """A number from 0 to `most` for each of `count` shapes; a single one serves for all."""
    array = numbers(values, name)
    if array.shape not in ((), (count,)):
        raise ShapeError(f"{name} must be one number or {count}, not of shape {array.shape}")
    if not ((array >= 0) & (array <= most)).all():
        raise ShapeError(f"{name} must be from 0 to {most:g}")
    return np.broadcast_to(array, count).copy()


def one_height(above: float) -> float:
    if math.isnan(above):
        raise ShapeError("above must be a height, not NaN")
    return float(above)


def rows(values: ArrayLike, columns: int, name: str) -> Floats:
    """A writable, contiguous (n, columns) array of finite numbers. One row may come bare."""
    array = numbers(values, name)
    if array.shape in ((columns,), (0,)):
        array = array.reshape(-1, columns)
    if array.ndim != 2 or array.shape[1] != columns:
        raise ShapeError(f"{name} must have shape (n, {columns}), not {array.shape}")
    if array.size and not -FARTHEST <= array.min() <= array.max() <= FARTHEST:
        raise ShapeError(f"{name} must be finite numbers within {FARTHEST:g}")
    return np.require(array, requirements=["C", "W"])


def checked_arcs(arcs: ArrayLike) -> Floats:
    array = rows(arcs, 4, "arcs (x, y, bearing, width)")
    # An arc's edges are given a hair of slack, which in a narrower one would reach out behind it.
    if not ((array[:, 3] >= 0.01) & (array[:, 3] <= 360)).all():
        raise ShapeError("an arc's width must be at least 0.01 and at most 360 degrees")
    return array


def indices(values: Iterable[int], count: int, name: str) -> Indices:
    try:
        array = np.array(list(values))
    except (TypeError, ValueError):
        raise ShapeError(f"{name} must be a list of whole numbers") from None
    if array.size and not (
        array.ndim == 1 and array.dtype.kind in "iu" and 0 <= array.min() <= array.max() < count
    ):
        raise ShapeError(f"{name} must be whole numbers from 0 to {count - 1}")
    return array.astype(np.int64).reshape(-1)


def pair_count(*lengths: int) -> int:
    """How many queries arguments of these lengths make, where a single one serves for all."""
    counts = set(lengths) - {1}
    if len(counts) > 1:
        given = " and ".join(map(str, lengths))
        raise ShapeError(f"cannot pair {given} items: give equal numbers, or just one")
    return counts.pop() if counts else 1

"""The usual pieces as shapely shapes, each about its own centre with its nose along +x.

`Pose.place` puts one on the table. Polygons stand in for curves to within the tolerance; for a
true disc, pack a point with a radius.
"""

import math

import numpy as np
import shapely

from geometry.checks import FARTHEST
from geometry.errors import ShapeError
from geometry.tolerance import TOLERANCE


def hull(
    length: float, width: float, *, over_sponsons: float | None = None, sponson_length: float = 0.8
) -> shapely.Polygon:
    """A vehicle's footprint, with a sponson on each side when `over_sponsons` is its full width.

    >>> hull(2.6, 1.6, over_sponsons=2.2).bounds
    (-1.3, -1.1, 1.3, 1.1)
    """
    _require_positive(length=length, width=width)
    nose, side = length / 2, width / 2
    if over_sponsons is None:
        return shapely.box(-nose, -side, nose, side)
    if not (width < over_sponsons <= FARTHEST and 0 < sponson_length < length):
        raise ShapeError("sponsons must be wider than the hull, and shorter")
    step, tip = sponson_length / 2, over_sponsons / 2
    left = [(nose, side), (step, side), (step, tip), (-step, tip), (-step, side), (-nose, side)]
    return shapely.Polygon(left + [(-x, -y) for x, y in left])


def square_base(side: float) -> shapely.Polygon:
    """A square, with an edge to the front."""
    return hull(side, side)


def round_base(diameter: float) -> shapely.Polygon:
    """A circle as a polygon. A point packed with a radius is exact, and quicker."""
    _require_positive(diameter=diameter)
    return shapely.Polygon(_curve(diameter / 2, 0, 360)[:-1])


def oval_base(length: float, width: float) -> shapely.Polygon:
    """An ellipse, with its `length` along +x."""
    _require_positive(length=length, width=width)
    longer = max(length, width)
    return shapely.Polygon(_curve(longer / 2, 0, 360)[:-1] * (length / longer, width / longer))


def t_building(square: float = 3.0) -> shapely.Polygon:
    """Four squares: a bar of three along x, and one below its middle."""
    corners = [(3, 2), (-3, 2), (-3, 0), (-1, 0), (-1, -2), (1, -2), (1, 0), (3, 0)]
    _require_positive(square=square)
    return shapely.Polygon(np.array(corners) * square / 2)


def cross_building(square: float = 3.0) -> shapely.Polygon:
    """Five squares in a plus."""
    _require_positive(square=square)
    corners = np.outer([1, 1j, -1, -1j], [3 - 1j, 3 + 1j, 1 + 1j]).ravel() * square / 2
    return shapely.Polygon(np.column_stack([corners.real, corners.imag]))


def flame_triangle(length: float = 25.0, width: float = 6.0) -> shapely.Polygon:
    """A flame with its point at the origin and its flat end at `length`."""
    _require_positive(length=length, width=width)
    return shapely.Polygon([(0, 0), (length, -width / 2), (length, width / 2)])


def flame_teardrop(length: float = 20.0, width: float = 6.0) -> shapely.Polygon:
    """A flame with its point at the origin and a round end, `width` across, out at `length`."""
    _require_positive(length=length, width=width)
    if length <= width:
        raise ShapeError(f"a teardrop must be longer than it is wide, not {length} by {width}")
    radius = width / 2
    tangent = 90 + math.degrees(math.asin(radius / (length - radius)))
    end = np.vstack([_curve(radius, -tangent, 0)[:-1], _curve(radius, 0, tangent)])
    return shapely.Polygon([(0, 0), *(end + np.array([length - radius, 0]))])


def fire_arc(width: float, reach: float, bearing: float = 0.0) -> shapely.Polygon:
    """A sector from the origin, `width` degrees wide about `bearing`. At 360 it is a disc."""
    _require_positive(width=width, reach=reach)
    if width > 360:
        raise ShapeError(f"an arc's width must be at most 360 degrees, not {width}")
    if not abs(bearing) <= FARTHEST:
        raise ShapeError(f"the bearing must be a finite number within {FARTHEST:g}, not {bearing}")
    rim = _curve(reach, bearing - width / 2, bearing + width / 2)
    return shapely.Polygon(rim[:-1] if width == 360 else [(0, 0), *rim])


def _curve(radius: float, start: float, end: float) -> np.ndarray:
    """Points of a circle from one bearing to another, whose chords stay within the tolerance."""
    step = 2 * math.degrees(math.acos(radius / (radius + TOLERANCE)))
    steps = 4 * math.ceil((end - start) / step / 4)
    angles = np.radians(np.linspace(start, end, steps + 1))
    return np.column_stack([radius * np.cos(angles), radius * np.sin(angles)])


def corners_of(outline: shapely.Geometry) -> tuple[complex, ...]:
    """Each corner once. A round base has only its centre.

    >>> corners_of(shapely.box(0, 0, 2, 1)), corners_of(shapely.Point(0, 0))
    (((2+0j), (2+1j), 1j, 0j), (0j,))
    """
    points = shapely.get_coordinates(outline).tolist()
    return tuple(dict.fromkeys(complex(x, y) for x, y in points))


def _require_positive(**sizes: float) -> None:
    for name, size in sizes.items():
        if not 0 < size <= FARTHEST:
            raise ShapeError(f"{name} must be a positive number up to {FARTHEST:g}, not {size}")

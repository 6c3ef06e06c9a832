"""The shapes that pictures are made of, as shapely geometries."""

import cmath
import math
from collections.abc import Iterable, Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geometry import Pose
from sim.engine.rulings import Point

# A side of a 60 cm ring then strays 0.005 cm from the true circle, and a base's far less.
_SIDES_PER_QUARTER = 64


def core(corners: Sequence[Sequence[float]]) -> BaseGeometry:
    """A record's outline, which is one point for a round base and may be two for a long one."""
    if len(corners) < 3:
        return shapely.MultiPoint(corners).convex_hull
    return shapely.make_valid(shapely.Polygon(corners))


def grown(shape: BaseGeometry, radius: float) -> BaseGeometry:
    return shape.buffer(radius, quad_segs=_SIDES_PER_QUARTER) if radius > 0 else shape


def wedge(arc: Sequence[float], reach: float) -> shapely.Polygon:
    """An arc (x, y, bearing, width) out to `reach` from its apex."""
    x, y, bearing, width = arc
    half = min(width, 360) / 2
    angles = np.radians(bearing + np.linspace(-half, half, 2 + int(half / 2)))
    rim = np.column_stack([x + reach * np.cos(angles), y + reach * np.sin(angles)])
    return shapely.Polygon(rim[:-1] if width >= 360 else [(x, y), *rim])


def polygon(corners: Iterable[complex], pose: Pose, size: float = 1.0) -> shapely.Polygon:
    placed = [pose.at + corner * size * pose.heading for corner in corners]
    return shapely.Polygon([(corner.real, corner.imag) for corner in placed])


def towards(start: Sequence[float], end: Sequence[float]) -> Pose:
    """The pose at the end of a line, facing on along it."""
    return Pose(end[0], end[1], math.degrees(math.atan2(end[1] - start[1], end[0] - start[0])))


def ends(one: BaseGeometry, other: BaseGeometry) -> tuple[Point, Point]:
    """Of the shortest line from one shape to another."""
    (x0, y0), (x1, y1) = shapely.get_coordinates(shapely.shortest_line(one, other)).tolist()
    return (x0, y0), (x1, y1)


def roomiest(shape: BaseGeometry, taken: Sequence[BaseGeometry]) -> shapely.Point:
    """The point of a shape that is furthest from its edge and from all that is `taken`."""
    on_it = [each for each in taken if each.area and each.intersects(shape)]
    free = shape - shapely.union_all(on_it) if on_it and shape.area else shape
    if not isinstance(free, shapely.Polygon | shapely.MultiPolygon) or not free.area:
        return shape.centroid
    radius, middle = shapely.maximum_inscribed_circle(free), free.centroid
    # In an oblong many points tie, and the eye expects the middle one.
    ties = free.covers(middle) and free.boundary.distance(middle) >= 0.99 * radius.length
    return middle if ties else shapely.Point(radius.coords[0])


def _star(points: int, waist: float) -> list[complex]:
    return [cmath.rect(waist if n % 2 else 1, n * math.pi / points) for n in range(2 * points)]


def _spokes(count: int, spoke: Sequence[complex], turn: float = 0.0) -> list[complex]:
    """One spoke, drawn anticlockwise along +x, repeated evenly round the origin."""
    ways = (cmath.rect(1, turn + 2 * math.pi * n / count) for n in range(count))
    return [corner * way for way in ways for corner in spoke]


def _crossed_swords() -> list[complex]:
    half = [1.25, 0.95 + 0.17j, -0.5 + 0.17j, -0.5 + 0.44j, -0.72 + 0.44j, -0.72 + 0.13j]
    half.append(-1.2 + 0.13j)
    sword = [*half, *(corner.conjugate() for corner in half[:0:-1])]
    both = polygon(sword, Pose(0, 0, 45)) | polygon(sword, Pose(0, 0, 135))
    return [complex(*corner) for corner in shapely.get_coordinates(both)]


_CHEVRONS = [1, 0.3 + 0.8j, -0.25 + 0.8j, 0.3 + 0.1j, 0.1 + 0.1j, -0.5 + 0.8j, -1 + 0.8j, -0.4]
ARROWHEAD = [0j, -1.7 + 0.75j, -1.3 + 0j, -1.7 - 0.75j]
"""Its tip is at the origin."""
MARKS: dict[str, list[complex]] = {
    "star": _star(8, 0.48),
    "mullet": _star(5, 0.42),
    "flame": [
        1.2j,
        -0.3 + 0.35j,
        -0.55 + 0.6j,
        -0.75 - 0.3j,
        -0.35 - 0.9j,
        0.35 - 0.9j,
        0.75 - 0.3j,
    ],
    "crown": [-0.8 - 0.6j, 0.8 - 0.6j, 1 + 0.6j, 0.42, 0.85j, -0.42, -1 + 0.6j],
    "blast": _star(11, 0.7),
    "diamond": _star(2, 0.8),
    "dot": _star(10, 1),
    "cross": _spokes(4, (1 - 0.22j, 1 + 0.22j, 0.22 + 0.22j), math.pi / 4),
    "plus": _spokes(4, (1 - 0.33j, 1 + 0.33j, 0.33 + 0.33j)),
    "pip": _spokes(4, (0.75 + 0.75j,)),
    "up": _spokes(3, (1j,)),
    "down": _spokes(3, (-1j,)),
    "mine": _spokes(6, (0.6 - 0.12j, 1 - 0.1j, 1 + 0.1j, 0.6 + 0.12j, 0.54 + 0.31j)),
    "sights": _spokes(4, (1 - 0.1j, 1 + 0.1j, 0.1 + 0.1j)),
    "chevrons": [*_CHEVRONS, *(corner.conjugate() for corner in _CHEVRONS[-2:0:-1])],
    "swords": _crossed_swords(),
    "banner": [-0.6 - 1j, -0.42 - 1j, -0.42, 0.9, 0.5 + 0.5j, 0.9 + 1j, -0.6 + 1j],
    "arrow": ARROWHEAD,
}

# Each is longer than it is wide: an even triangle would point three ways.
_DART = [1.4 + 0j, -1.2 + 0.9j, -0.55 + 0j, -1.2 - 0.9j]
_ARROW = [1.4 + 0j, 0.05 + 0.95j, 0.05 + 0.3j, -1.3 + 0.3j, -1.3 - 0.3j, 0.05 - 0.3j, 0.05 - 0.95j]
_NEEDLE = [1.4 + 0j, -1.2 + 0.55j, -1.2 - 0.55j]
NOSES = (_DART, _ARROW, _NEEDLE)
"""With dark and pale hulls by turns, these give six sides six looks."""

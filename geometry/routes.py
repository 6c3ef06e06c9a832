"""Shortest routes for a round base."""

import math
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike

from geometry.batches import in_shares, over_batch, with_scratch
from geometry.checks import one_height
from geometry.errors import ShapeError
from geometry.kernels import routing
from geometry.kernels.layout import EXACT, Floats, Indices, Packed, Points, Records, Scratch
from geometry.obstacles import Point
from geometry.packing import next_of
from geometry.shapes import Shapes, ShapesLike, as_shapes
from geometry.singles import as_points, one_length, one_point, table_corner
from geometry.tolerance import TOLERANCE

# The sharpest turn at a way point, which so stands off by under 2% of the radius, or by about 8%.
_FINE, _COARSE = math.radians(22.5), math.radians(45)


class Route(NamedTuple):
    """A length, and the way points from the start to the goal, both included."""

    length: float
    points: tuple[Point, ...]


class Routes:
    """The shortest ways for a round base past the obstacles that are taller than `above`.

    `bounds`, a width and a depth, keeps the whole base on the table. Corners are rounded in short
    straight legs, so a route is no shorter than the true one, and no longer than the true one for
    a base 2% wider. An end where the base does not fit is joined to the nearest place that it does.
    `coarse` routes take half the time, and allow for a base 9% wider.

    >>> routes = Routes(shapely.box(4, -3, 6, 9), radius=1)
    >>> route = routes.shortest((0, 0), (10, 0))
    >>> round(route.length, 1), min(round(y, 2) for x, y in route.points)
    (13.5, -4.0)
    >>> Routes(shapely.box(4, 1.9, 6, 9), 1, bounds=(10, 9)).shortest((1, 1), (9, 1)) is None
    True
    """

    def __init__(
        self,
        obstacles: ShapesLike,
        radius: float,
        *,
        above: float = -math.inf,
        bounds: tuple[float, float] | None = None,
        coarse: bool = False,
    ) -> None:
        walls, above = as_shapes(obstacles), one_height(above)
        # Even a point keeps far enough off the walls that their seams are shut.
        radius = max(one_length(radius, "the radius"), 3 * TOLERANCE)
        # Routes run half a tolerance inside the radius, so that an exact fit passes. They are
        # checked against fences that lie as far in again, once grown as every obstacle is.
        clearance = radius - TOLERANCE / 2
        turn = _COARSE if coarse else _FINE
        fences = Shapes(_grown(walls.packed, above, radius - 2 * TOLERANCE, turn))
        closed = shapely.union_all(_grown(walls.packed, above, clearance, turn))
        if bounds is None:
            low, high = complex(-math.inf, -math.inf), complex(math.inf, math.inf)
            rim, corners = _rim_of(shapely.orient_polygons(closed))
        else:
            low = clearance * (1 + 1j)
            high = table_corner(bounds) - low
            if min(high.real, high.imag) <= clearance:
                raise ShapeError(f"a base of radius {radius:g} does not fit in bounds {bounds}")
            free = shapely.box(low.real, low.imag, high.real, high.imag).difference(closed)
            rim, corners = _rim_of(shapely.orient_polygons(free, exterior_cw=True))
        shapes = (fences.packed, fences.grid, walls.packed, walls.grid)
        self._ground = routing.Ground(*shapes, above, radius, low, high, rim, corners)
        self._links = _links_of(self._ground)

    def towards(self, goals: ArrayLike) -> "Approach":
        """The routes from everywhere to the nearest of one or more points."""
        ends = as_points(goals, "goals")
        stops = np.empty(len(self._ground.corners) + 2 * len(ends), routing.STOP)
        with_scratch(routing.fill_stops, self._ground, *self._links, ends, stops)
        return Approach(self._ground, stops)

    def shortest(self, start: ArrayLike, goal: ArrayLike) -> Route | None:
        """The shortest route between two points, or None when there is none."""
        one_point(start, "the start")
        one_point(goal, "the goal")
        return self.towards(goal).route(start)


class Approach:
    """The routes to some goals from anywhere. `Routes.towards` makes one."""

    def __init__(self, ground: routing.Ground, stops: Records) -> None:
        self._ground, self._stops = ground, stops

    @property
    def packed(self) -> tuple[routing.Ground, Records]:
        """What kernels need to follow these routes."""
        return self._ground, self._stops

    def distances(self, points: ArrayLike) -> tuple[Floats, Floats]:
        """The route length from each (x, y), and the first way point to steer for.

        With no route the length is infinite, and the way point is the point itself.

        >>> approach = Routes(shapely.box(4, -3, 6, 9), radius=1).towards([(10, 0), (0, 30)])
        >>> lengths, steer = approach.distances([(10, 5), (0, 28)])
        >>> lengths.tolist(), steer.tolist()
        ([5.0, 2.0], [[10.0, 0.0], [0.0, 30.0]])
        """
        starts = as_points(points, "points")
        lengths, steer = np.empty(len(starts)), np.empty_like(starts)
        arguments = (self._ground, self._stops, starts, lengths, steer)
        over_batch(len(starts), 200 + 3 * len(self._stops), routing.fill_distances, *arguments)
        return lengths, steer.view(np.float64).reshape(-1, 2)

    def route(self, start: ArrayLike) -> Route | None:
        """The whole route from one point, or None when there is none."""
        path = [one_point(start, "the start")]
        length, at, stop = with_scratch(routing.first_stop, self._ground, self._stops, path[0])
        if stop < 0:
            return None
        places, following = self._stops["at"], self._stops["next"]
        while stop >= 0:
            if abs(at - path[-1]) > TOLERANCE and at != places[stop]:
                path.append(at)
            at, stop = places[stop], following[stop]
        return Route(float(length), tuple((float(p.real), float(p.imag)) for p in [*path, at]))


def _grown(packed: Packed, above: float, margin: float, sharpest: float) -> np.ndarray:
    """For each piece taller than `above`, a polygon whose sides stand a margin off it."""
    counts = packed.pieces["stop"] - packed.pieces["first"]
    tall = packed.pieces["height"] > above
    if not tall.any():
        return np.empty(0, object)
    corners, counts = packed.points[EXACT][np.repeat(tall, counts)], counts[tall]
    piece, after = np.repeat(np.arange(len(counts)), counts), next_of(counts)
    leaving = np.angle(corners[after] - corners)
    turns = np.empty(len(corners))
    turns[after] = abs(np.angle(np.exp(1j * (leaving[after] - leaving))))
    turns[counts[piece] == 1] = 2 * math.pi
    steps = np.maximum(np.ceil(turns / sharpest - 1e-9), 1).astype(int)
    corner = np.repeat(np.arange(len(corners)), steps)
    step, to_go = (turns / steps)[corner], np.cumsum(steps)[corner] - np.arange(len(corner))
    reach = (packed.pieces["radius"][tall][piece[corner]] + margin) / np.cos(step / 2)
    rim = corners[corner] - 1j * reach * np.exp(1j * (leaving[corner] - (to_go - 0.5) * step))
    return np.asarray(
        shapely.convex_hull(shapely.linestrings(rim.real, rim.imag, indices=piece[corner]))
    )


def _rim_of(region: shapely.Geometry) -> tuple[Points, Records]:
    """The sides of a region's rings, and the corners at which they turn left, round a fence."""
    rings = shapely.get_rings(shapely.get_parts(region))
    coordinates, ring = shapely.get_coordinates(rings, return_index=True)
    points = coordinates.view(np.complex128).ravel()
    side = (ring[:-1] == ring[1:]) & (abs(np.diff(points)) > TOLERANCE / 100)
    rim = np.column_stack([points[:-1], points[1:]])[side]
    if not len(rim):
        return rim, np.empty(0, routing.CORNER)
    along = (rim[:, 1] - rim[:, 0]) / abs(rim[:, 1] - rim[:, 0])
    onward = along[next_of(np.unique(ring[:-1][side], return_counts=True)[1])]
    corners = np.empty(len(rim), routing.CORNER)
    corners["at"], corners["back"], corners["on"] = rim[:, 1], -along, onward
    corners = corners[(onward * along.conj()).imag > 1e-12]
    return rim, corners[corners["at"].real.argsort(kind="stable")]


def _links_of(ground: routing.Ground) -> tuple[Indices, Indices]:
    """Where each corner's run of links starts, and the corners that they lead to."""
    count = len(ground.corners)

    def share(scratch: Scratch, first: int, stop: int) -> Indices:
        return scratch.found[: routing.list_links(scratch, first, stop, ground)].copy()

    def in_blocks(first: int, stop: int) -> list[Indices]:
        # A scratch that runs out then costs only one block again.
        return [with_scratch(share, n, min(n + 128, stop)) for n in range(first, stop, 128)]

    blocks = [block for blocks in in_shares(count, 3 * count, in_blocks) for block in blocks]
    froms = np.concatenate([np.empty(0, np.int64), *blocks])
    order = np.argsort(froms, kind="stable")
    tos = froms.reshape(-1, 2)[:, ::-1].ravel()
    return np.searchsorted(froms[order], np.arange(count + 1)), tos[order]

"""Table edges, and the zones in which models set up."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any, Protocol

import shapely

from geometry import Pose, round_base
from geometry.checks import FARTHEST
from terrain.errors import TableError
from terrain.table import Table


class Edge(StrEnum):
    """South is y = 0 and west is x = 0."""

    SOUTH = "south"
    NORTH = "north"
    WEST = "west"
    EAST = "east"

    @property
    def opposite(self) -> "Edge":
        return Edge({"south": "north", "north": "south", "west": "east", "east": "west"}[self])

    @property
    def inward(self) -> float:
        """The facing that points from this edge across the table."""
        return {"south": 90.0, "north": 270.0, "west": 0.0, "east": 180.0}[self]

    def distance(self, table: Table, point: complex) -> float:
        """How far in from this edge a point is; negative beyond it."""
        x, y = point.real, point.imag
        return {"south": y, "north": table.depth - y, "west": x, "east": table.width - x}[self]

    def point(self, table: Table, along: float, depth: float = 0.0) -> complex:
        """The point a fraction `along` this edge, from its player's left, and `depth` in."""
        ahead = Pose(0, 0, self.inward).heading
        span, across = table.width, table.depth
        if self in (Edge.WEST, Edge.EAST):
            span, across = across, span
        centre = complex(table.width, table.depth) / 2
        return centre + ahead * complex(depth - across / 2, (0.5 - along) * span)


def facing_off(sides: Iterable[str], side: str, edge: Edge) -> dict[str, Edge]:
    """Each side's edge, once one side's is known."""
    return {each: edge if each == side else edge.opposite for each in sides}


def long_edges(table: Table) -> tuple[Edge, Edge]:
    return (Edge.SOUTH, Edge.NORTH) if table.width >= table.depth else (Edge.WEST, Edge.EAST)


def edge_crossed(table: Table, start: complex, end: complex) -> Edge:
    """The edge by which a run from a point on the table to one off it leaves."""
    insides = {edge: (edge.distance(table, start), edge.distance(table, end)) for edge in Edge}
    crossings = {edge: a / (a - b) for edge, (a, b) in insides.items() if b < 0}
    return min(crossings, key=crossings.__getitem__)


class Zone(Protocol):
    """A convex area, so that a footprint is inside it when its corners are."""

    def excess(self, point: complex) -> float:
        """How far outside a point is; negative when inside."""

    def spot(self, along: float, deep: float) -> complex:
        """A point of the zone for two fractions; even fractions spread evenly over it."""

    @property
    def outline(self) -> shapely.Polygon: ...


@dataclass(frozen=True)
class Band:
    """The part of a table within `depth` of one edge, and perhaps `also` near one beside it."""

    table: Table
    edge: Edge
    depth: float
    also: "Band | None" = None

    def __post_init__(self) -> None:
        if math.isnan(self.depth):
            raise TableError("a band's depth must be a number, not NaN")

    def __str__(self) -> str:
        more = f" and {self.also}" if self.also else ""
        return f"within {self.depth:g} cm of the {self.edge} edge{more}"

    def excess(self, point: complex) -> float:
        beyond = self.edge.distance(self.table, point) - self.depth
        return max(beyond, self.also.excess(point)) if self.also else beyond

    def spot(self, along: float, deep: float) -> complex:
        corner, side, inward = self._frame
        return corner + side * along + inward * deep

    @cached_property
    def _frame(self) -> tuple[complex, complex, complex]:
        """Its player's left corner, and its two sides from there."""
        edge, table, ends = self.edge, self.table, (0.0, 1.0)
        across = edge.distance(table, edge.opposite.point(table, 0))
        if self.also:
            left, right = (self.also.excess(edge.point(table, end)) for end in ends)
            share = min(self.also.depth / abs(right - left), 1)
            ends = (0.0, share) if left < right else (1 - share, 1.0)
        corner, far = (edge.point(table, end) for end in ends)
        return corner, far - corner, Pose(0, 0, edge.inward).heading * min(self.depth, across)

    @property
    def outline(self) -> shapely.Polygon:
        corners = [self.spot(*corner) for corner in ((0, 0), (1, 0), (1, 1), (0, 1))]
        return shapely.Polygon([(corner.real, corner.imag) for corner in corners])


@dataclass(frozen=True)
class Circle:
    """All that is within `radius` of a point."""

    centre: complex
    radius: float

    def __post_init__(self) -> None:
        if not (abs(self.centre) <= FARTHEST and 0 < self.radius <= FARTHEST):
            raise TableError(f"there is no circle of radius {self.radius} about {self.centre}")

    def __str__(self) -> str:
        return f"within {self.radius:g} cm of ({self.centre.real:g}, {self.centre.imag:g})"

    def excess(self, point: complex) -> float:
        return abs(point - self.centre) - self.radius

    def spot(self, along: float, deep: float) -> complex:
        distance: float = self.radius * deep**0.5
        return self.centre + Pose(0, 0, 360 * along).heading * distance

    @property
    def outline(self) -> shapely.Polygon:
        return Pose(self.centre.real, self.centre.imag).place(round_base(2 * self.radius))


def zone_to_json(zone: Zone) -> dict[str, Any]:
    if isinstance(zone, Circle):
        return {"outline": [[zone.centre.real, zone.centre.imag]], "radius": zone.radius}
    return {"outline": shapely.get_coordinates(zone.outline)[:-1].round(6).tolist(), "radius": 0}

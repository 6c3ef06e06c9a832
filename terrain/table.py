"""The table and what stands on it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import shapely

from geometry import TOLERANCE, Obstacles, Pose
from geometry.checks import FARTHEST, fault_in
from terrain.errors import TableError
from terrain.limits import LONGEST, MOST_CORNERS, MOST_CORNERS_IN_ALL, MOST_FEATURES
from terrain.notebook import Drawable

USUAL_WIDTH, USUAL_DEPTH = 100.0, 60.0


@dataclass(frozen=True)
class Feature:
    """One piece of terrain. Its `kind`, such as "building" or "wall", is for the games to read."""

    id: str
    kind: str
    outline: shapely.Polygon
    height: float

    def __post_init__(self) -> None:
        if not (isinstance(self.id, str) and isinstance(self.kind, str)):
            raise TypeError(f"a piece's id and kind are text, not {(self.id, self.kind)!r:.60}")
        fault = _too_intricate(self.outline) or fault_in(self.outline)
        if fault is None and not isinstance(self.outline, shapely.Polygon):
            fault = f"is a {self.outline.geom_type}, not a polygon"
        if fault is None and not 0 <= self.height <= FARTHEST:
            fault = f"has a height of {self.height}"
        if fault:
            raise TableError(f"terrain piece {self.id!r} {fault}")

    def at(self, pose: Pose) -> "Feature":
        """This feature, drawn about the origin, as it stands at a pose."""
        return replace(self, outline=pose.place(self.outline))

    def to_json(self) -> dict[str, Any]:
        rings = [shapely.get_coordinates(r)[:-1].tolist() for r in shapely.get_rings(self.outline)]
        data = {"id": self.id, "kind": self.kind, "outline": rings[0], "height": self.height}
        return data | {"holes": rings[1:]} if len(rings) > 1 else data

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Feature":
        outline = shapely.Polygon(data["outline"], data.get("holes"))
        return cls(data["id"], data["kind"], outline, data["height"])


def _too_intricate(outline: object) -> str | None:
    corners = _corners([outline]) if isinstance(outline, shapely.Polygon) else 0
    over = corners > MOST_CORNERS
    return f"has {corners:,} corners, and the limit is {MOST_CORNERS:,}" if over else None


def _corners(outlines: list[shapely.Polygon]) -> int:
    """A ring ends with its first corner again."""
    rings = shapely.get_num_interior_rings(outlines) + 1
    return int((shapely.get_num_coordinates(outlines) - rings).sum())


def noted(table: "Table", notes: Iterable[str]) -> "Table":
    """The same table, with more to tell its user."""
    return Table(table.width, table.depth, table.features, [*table.notes, *notes])


class Table(Drawable):
    """A playing surface from (0, 0) to (width, depth), and its terrain. It never changes.

    Its `notes` are sentences for the user on what was assumed or left out when it was read.

    >>> table = Table(100, 60, [Feature("b1", "building", shapely.box(40, 20, 49, 29), 6)])
    >>> table.obstacles.blocks([0, 25, 100, 25]).tolist()
    [True]
    """

    def __init__(
        self,
        width: float,
        depth: float,
        features: Iterable[Feature] = (),
        notes: Iterable[str] = (),
    ) -> None:
        if not (0 < width <= LONGEST and 0 < depth <= LONGEST):
            fault = f"a positive size of at most {LONGEST:,.0f} cm, not {width} by {depth}"
            raise TableError(f"a table must have {fault}")
        self.width, self.depth = float(width), float(depth)
        self.features = tuple(features)
        self.notes = tuple(notes)
        if not all(isinstance(feature, Feature) for feature in self.features):
            raise TableError("each piece of a table's terrain must be a Feature")
        if len(self.features) > MOST_FEATURES:
            fault = f"{len(self.features):,} pieces, and the limit is {MOST_FEATURES:,}"
            raise TableError(f"the terrain has {fault}")
        if (corners := _corners([each.outline for each in self.features])) > MOST_CORNERS_IN_ALL:
            fault = f"{corners:,} corners, and the limit is {MOST_CORNERS_IN_ALL:,}"
            raise TableError(f"the terrain has {fault}")
        for name, count in Counter(feature.id for feature in self.features).items():
            if count > 1:
                raise TableError(f"{count} terrain pieces have the id {name!r}")

    def __repr__(self) -> str:
        return f"<Table {self.width:g} x {self.depth:g} cm, {len(self.features)} features>"

    @cached_property
    def obstacles(self) -> Obstacles:
        """The features, in order, packed with their heights."""
        return Obstacles(
            [feature.outline for feature in self.features],
            heights=[feature.height for feature in self.features],
        )

    @property
    def outline(self) -> shapely.Polygon:
        return shapely.box(0, 0, self.width, self.depth)

    def holds(self, point: complex) -> bool:
        return 0 <= point.real <= self.width and 0 <= point.imag <= self.depth

    def strays(self) -> tuple[list[Feature], list[Feature]]:
        """The features that lie wholly off the table, and those that lie partly off it."""
        outline = self.outline
        roomy = outline.buffer(TOLERANCE, join_style="mitre")
        inside = shapely.covers(roomy, [feature.outline for feature in self.features])
        wholly: list[Feature] = []
        partly: list[Feature] = []
        for feature, held in zip(self.features, inside, strict=True):
            if not held:
                (partly if outline.intersection(feature.outline).area else wholly).append(feature)
        return wholly, partly

    def with_feature(self, feature: Feature) -> "Table":
        """A table with this feature added, or in place of the one that has its id."""
        features = {old.id: old for old in self.features} | {feature.id: feature}
        return Table(self.width, self.depth, features.values(), self.notes)

    def to_json(self) -> dict[str, Any]:
        terrain = [feature.to_json() for feature in self.features]
        return {"width": self.width, "depth": self.depth, "terrain": terrain}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Table":
        return cls(data["width"], data["depth"], map(Feature.from_json, data["terrain"]))


def require_table(table: Table) -> None:
    if not isinstance(table, Table):
        raise TypeError(f"give a Table, such as scene.table, not {table!r:.60}")

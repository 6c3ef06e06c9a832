"""The terrain as the rules use it: what blocks sight, slows or bars a move, and gives cover."""

from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple, TypeAlias

import shapely

from geometry import Approach, Obstacles, Routes
from geometry.batches import with_scratch
from geometry.kernels.layout import Scratch
from sim.games.epic2.figures import GroundSchema
from sim.games.epic2.kernels import sight
from sim.games.epic2.kernels.kinds import BARRED, ROAD, SLOW, TALL
from sim.games.epic2.terms import CONTACT
from terrain import Feature, Table

SEEN_INTO = 2.0
"""How far sight reaches into woods and buildings."""
# A road carries over rivers and through woods, but over nothing that has this added to its going.
_ROADLESS = 0.25

Column: TypeAlias = Literal["infantry", "vehicles", "titans"]
Pieces: TypeAlias = tuple[tuple[shapely.Polygon, float], ...]


class Mover(NamedTuple):
    """All about a model that decides which pieces slow or bar it."""

    column: Column
    wire: bool = False
    """Whether razor wire bars it."""
    limping: bool = False
    wary: bool = False
    """Whether it keeps off minefields, which no rule requires."""


class Lie(NamedTuple):
    """The ground under a point."""

    elevation: float
    pieces: tuple[Feature, ...]


class Going:
    """Obstacles to one kind of mover. Their heights are those of `kernels.kinds`."""

    def __init__(self, pieces: Pieces, roads: tuple[shapely.Polygon, ...], size: complex) -> None:
        paved = shapely.union_all(roads)
        slow = shapely.union_all([outline for outline, going in pieces if going == SLOW])
        shapes = [(o - paved if g in (BARRED, TALL) else o, g) for o, g in pieces if g > SLOW]
        shapes += [(slow - paved, SLOW), (paved, ROAD)]
        kept = [(part, g) for o, g in shapes for part in shapely.get_parts(o) if part.area > 1e-6]
        self.obstacles = Obstacles([part for part, _ in kept], heights=[g for _, g in kept])
        self._size = size.real, size.imag
        self.approach = lru_cache(maxsize=64)(self._approach)
        self._routes = lru_cache(maxsize=None)(self._routes_for)

    def _routes_for(self, radius: float) -> Routes:
        return Routes(self.obstacles, radius, above=SLOW, bounds=self._size, coarse=True)

    def _approach(self, radius: float, goal: complex) -> Approach:
        """The routes to a point for a round base."""
        return self._routes(radius).towards((goal.real, goal.imag))


# One fallen building changes the going for few movers, and battles of a study share a table.
_going = lru_cache(maxsize=256)(Going)


class Ground:
    """A table and what its kinds of terrain do. It never changes: `with_pieces` makes another."""

    def __init__(self, table: Table, kinds: Mapping[str, GroundSchema]) -> None:
        self.table, self.kinds = table, kinds
        self.corner = complex(table.width, table.depth)
        self.pieces = {piece.id: piece for piece in table.features}
        self._goings: dict[Mover, Going] = {}

    def with_pieces(self, *pieces: Feature) -> "Ground":
        """With these added, or in place of those that have their ids."""
        return _changed(self, pieces)

    def lie(self, point: complex) -> Lie:
        features = self.table.features
        under = [features[n] for n in sorted(with_scratch(self._holding, point))]
        heights = [piece.height for piece in under if self.kinds[piece.kind].raises]
        return Lie(max(heights, default=0.0), tuple(under))

    def _holding(self, scratch: Scratch, point: complex) -> list[int]:
        count = sight.list_holding(scratch, self.table.obstacles.packed, point)
        found: list[int] = scratch.found[:count].tolist()
        return found

    def of_kind(self, *, having: str) -> list[Feature]:
        """The pieces whose kind has a figure or a flag, such as "save" or "mined"."""
        return [each for each in self.table.features if getattr(self.kinds[each.kind], having)]

    # Sight

    @cached_property
    def porous(self) -> int:
        return sum(self.kinds[piece.kind].sight == "deep" for piece in self.table.features)

    @cached_property
    def screens(self) -> list[Feature]:
        """What blocks sight: woods and buildings, solid pieces, and the cores of the first."""
        deep, solid = (
            [piece for piece in self.table.features if self.kinds[piece.kind].sight == way]
            for way in ("deep", "blocks")
        )
        cores = [
            Feature(piece.id, piece.kind, part, piece.height)
            for piece in deep
            for part in _core(piece.outline)
        ]
        return [*deep, *solid, *cores]

    @cached_property
    def walls(self) -> Obstacles:
        return _packed(tuple((piece.outline, piece.height) for piece in self.screens))

    # Movement

    def going(self, mover: Mover) -> Going:
        if mover not in self._goings:
            found = [(each.outline, self.going_in(each, mover)) for each in self.table.features]
            pieces = tuple((outline, going) for outline, going in found if going)
            roads = tuple(each.outline for each in self.of_kind(having="road"))
            self._goings[mover] = _going(pieces, roads, self.corner)
        return self._goings[mover]

    def going_in(self, piece: Feature, mover: Mover) -> float:
        """SLOW, BARRED or TALL, or 0 when it is normal."""
        kind = self.kinds[piece.kind]
        going = getattr(kind, mover.column)
        if going == "barred" or (going == "slow" and mover.limping):
            solid = kind.sight == "blocks" or kind.save is not None
            return (BARRED if kind.sight == "clear" else TALL) + _ROADLESS * solid
        if (kind.wire and mover.wire) or (kind.mined and mover.wary):
            return BARRED + _ROADLESS
        return SLOW if going == "slow" else 0.0

    @cached_property
    def wire(self) -> list[Feature]:
        return self.of_kind(having="wire")

    @cached_property
    def minefields(self) -> list[tuple[Feature, Obstacles]]:
        fields = self.of_kind(having="mined")
        return [(each, _packed(((each.outline, TALL),))) for each in fields]

    # Cover

    @cached_property
    def parapets(self) -> dict[str, list[tuple[complex, complex]]]:
        """For each length of entrenchment, its own front and those of the lengths that join it."""
        trenches = self.of_kind(having="from_front")
        return {
            piece.id: [
                front_of(each) for each in trenches if each.outline.dwithin(piece.outline, CONTACT)
            ]
            for piece in trenches
        }


def front_of(piece: Feature) -> tuple[complex, complex]:
    """The ends of the first side of its outline, in the order that has the inside on the left."""
    ring = piece.outline.exterior
    a, b = (complex(x, y) for x, y in ring.coords[:2])
    return (a, b) if ring.is_ccw else (b, a)


@lru_cache(maxsize=64)
def _changed(ground: Ground, pieces: tuple[Feature, ...]) -> Ground:
    table, features = ground.table, ground.pieces | {piece.id: piece for piece in pieces}
    return Ground(Table(table.width, table.depth, features.values(), table.notes), ground.kinds)


@lru_cache(maxsize=4096)
def _core(outline: shapely.Polygon) -> Iterable[shapely.Polygon]:
    core = outline.buffer(-SEEN_INTO, join_style="mitre")
    return [part for part in shapely.get_parts(core) if part.area > 1e-6]


@lru_cache(maxsize=256)
def _packed(pieces: Pieces) -> Obstacles:
    return Obstacles([outline for outline, _ in pieces], heights=[height for _, height in pieces])

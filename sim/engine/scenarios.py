"""What the scenarios of games on an open table have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from sim.engine.moments import Moment
from sim.engine.protocols import Game
from sim.engine.scene_files import header_of
from terrain import Feature, Table
from terrain.zones import Edge, facing_off

Ground = TypeVar("Ground")


@dataclass(frozen=True, eq=False, repr=False)
class TableScenario(ABC, Generic[Ground]):
    """A game narrows `data`, which has a `title`, a `table` and named `sides`, and `forces`."""

    name: str
    game: Game
    data: Any
    forces: Any
    fixed: Table
    """The table before any loose piece is put down."""
    loose: list[Feature]

    def __repr__(self) -> str:
        return f"<Scenario {self.name}>"

    @property
    def title(self) -> str:
        return str(self.data.title or self.name)

    @property
    def sides(self) -> tuple[str, ...]:
        return tuple(self.data.sides)

    def name_of(self, side: str) -> str:
        return str(self.data.sides[side].name or side)

    @property
    def named_sides(self) -> list[dict[str, str]]:
        """As a record's header lists them."""
        return [{"id": side, "name": self.name_of(side)} for side in self.sides]

    @property
    def given_edges(self) -> dict[str, Edge]:
        """Both sides', if the file gives either's."""
        given = ((side, rules.edge) for side, rules in self.data.sides.items() if rules.edge)
        return next((facing_off(self.sides, side, Edge(edge)) for side, edge in given), {})

    def designs(self) -> dict[str, tuple[int, str]]:
        """There are none in a game whose prices include any weapons."""
        return {}

    @abstractmethod
    def ground_of(self, table: Table) -> Ground:
        """A table in the form that the rules use."""

    def ground_for(self, seed: int) -> Ground:
        return self._laid_out(seed) if self.data.table.varies else self._same_ground

    @cached_property
    def _same_ground(self) -> Ground:
        return self._laid_out(0)

    def _laid_out(self, seed: int) -> Ground:
        return self.ground_of(self.data.table.laid_out(self.fixed, self.loose, seed))

    def table_at(self, moment: Moment) -> Table:
        pieces = map(Feature.from_json, moment.terrain.values())
        return Table(self.fixed.width, self.fixed.depth, pieces)

    def header_at(self, moment: Moment, models: Iterable[Any]) -> dict[str, Any]:
        """That of the scene at a moment of one of its battles."""
        sides = {side: self.name_of(side) for side in self.sides}
        return header_of(self.game, self.name, f"{self.title}, {moment.when}", sides, models)

"""Who takes part in a battle, and on what ("Vehicle Detachments")."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from geometry import Board, Pose
from sim.games.epic1.armoury import Armoury
from sim.games.epic1.cards import Card
from sim.games.epic1.kernels.kinds import FIRST_SIDE, STAND, TITAN, VEHICLE
from sim.games.epic1.schema import CrewSchema, Options, SetUpSchema
from sim.games.epic1.titans.experience import Skill
from terrain import Table


@dataclass(frozen=True, eq=False)
class Unit:
    id: str
    figure: int
    """Its place on the board."""
    card: Card
    side: str
    detachment: str
    commander: bool = False
    """Whether it starts with a commander attached."""
    crew: CrewSchema | None = None
    """A Titan has one only in the campaign game."""

    def skilled(self, skill: Skill) -> bool:
        return self.crew is not None and skill in self.crew.skills

    def __str__(self) -> str:
        return f"{self.card.name} {self.id}"

    def to_json(self) -> dict[str, Any]:
        place: dict[str, Any] = {"id": self.id, "side": self.side, "detachment": self.detachment}
        place |= {"crew": self.crew.model_dump(mode="json")} if self.crew else {}
        return place | self.card.to_json() | ({"commander": True} if self.commander else {})


class Detachment(NamedTuple):
    id: str
    side: str
    members: tuple[str, ...]
    reserve: bool = False
    poses: Sequence[Pose] = ()
    """Where it starts, when the scenario says so."""
    set_up: SetUpSchema | None = None
    hidden: bool = False
    seats: Sequence[str] = ()
    """The vehicle that each stand starts aboard, if any do."""


@dataclass(frozen=True, eq=False)
class Forces:
    """All about the models that no battle changes."""

    sides: tuple[str, ...]
    units: Mapping[str, Unit]
    detachments: Mapping[str, Detachment]
    armoury: Armoury
    options: Options
    markers: Mapping[str, int] = field(default_factory=dict)
    """For each of the armoury's marker shapes, the most that can be on the table at once."""
    by_side: dict[str, dict[str, Unit]] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        for side in self.sides:
            self.by_side[side] = {m: unit for m, unit in self.units.items() if unit.side == side}

    @cached_property
    def ids(self) -> list[str]:
        """The id of each figure."""
        return list(self.units)

    @property
    def aim(self) -> int:
        """A spare figure with no size or height, which stands for a point that is aimed at."""
        return len(self.units)

    @cached_property
    def has_infantry(self) -> bool:
        return any(unit.card.infantry for unit in self.units.values())

    def unit_at(self, figure: int) -> Unit:
        """The model that a figure is, or whose legs it is."""
        return self.units[self.ids[figure]] if figure in self.figures else self._walkers[figure]

    @property
    def figures(self) -> range:
        """Those of the models themselves."""
        return range(len(self.units))

    @cached_property
    def legs(self) -> dict[str, int]:
        """Each Titan's second figure."""
        titans = [unit.id for unit in self.units.values() if unit.card.titan]
        return {model: n for n, model in enumerate(titans, self.aim + 1)}

    @cached_property
    def _walkers(self) -> dict[int, Unit]:
        return {figure: self.units[model] for model, figure in self.legs.items()}

    def spare_figures(self, shape: str) -> range:
        """The figures for markers of one shape."""
        shapes = list(self.markers)
        before = sum(self.markers[each] for each in shapes[: shapes.index(shape)])
        first = self.aim + 1 + len(self.legs) + before
        return range(first, first + self.markers[shape])

    def members(self, detachment: str) -> list[Unit]:
        """All of a detachment's models, wherever they are."""
        return [self.units[model] for model in self.detachments[detachment].members]

    def enemy(self, side: str) -> str:
        return self.sides[side == self.sides[0]]

    def bit(self, side: str) -> int:
        """The bit that marks a side's figures."""
        return FIRST_SIDE << self.sides.index(side)

    def kind(self, unit: Unit) -> int:
        if unit.card.titan:
            return TITAN
        return (STAND if unit.card.infantry else VEHICLE) | self.bit(unit.side)

    def board(self, table: Table) -> Board:
        """A board with every model off it."""
        cards = [unit.card for unit in self.units.values()]
        armoury, tallest = self.armoury, max((c.height for c in cards if c.infantry), default=0.0)
        shapes = [card.index for card in cards] + [armoury.point] + [armoury.legs] * len(self.legs)
        heights = [card.height for card in cards] + [0.0] * (1 + len(self.legs))
        for shape, count in self.markers.items():
            shapes += [armoury.markers[shape]] * count
            heights += [tallest] * count
        return Board(table.obstacles, self.armoury.outlines, shapes, heights=heights)

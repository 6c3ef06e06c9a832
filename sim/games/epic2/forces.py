"""The two armies: cards, detachments and models. No battle changes them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import shapely

from geometry import Board, Obstacles, Pose, Shapes
from sim.games.epic2.figures import Ability, CardSchema, PiecesSchema
from sim.games.epic2.schema import RulesSchema
from sim.games.epic2.troops import Troop

# The first outlines of a board, before those of the troop types.
SPOT, COUNTER = 0, 1
COUNTER_RADIUS = 1.0
_SPOT_RADIUS = 0.01


@dataclass(frozen=True, eq=False)
class Unit:
    """One model."""

    id: str
    figure: int
    troop: Troop
    side: str
    detachment: str
    card: str
    post: str | None = None
    """The stronghold that a turret stands on, or the Titan that a free model comes with."""

    def __str__(self) -> str:
        return f"{self.troop.name} {self.id}"

    def can(self, ability: Ability) -> bool:
        return ability in self.troop.abilities

    def to_json(self) -> dict[str, Any]:
        place = {"id": self.id, "side": self.side, "detachment": self.detachment, "card": self.card}
        return place | self.troop.to_json()


class Detachment(NamedTuple):
    id: str
    side: str
    card: str
    members: tuple[Unit, ...]
    command: bool
    army: str
    poses: Sequence[Pose] = ()
    """Where its models start, when the scenario says so."""
    seats: Mapping[str, str] = {}
    """The transport that each of some stands starts aboard."""


class Work(NamedTuple):
    """One piece of a fortification card."""

    id: str
    side: str
    figures: PiecesSchema
    pose: Pose | None
    card: str


class Card(NamedTuple):
    id: str
    name: str
    side: str
    figures: CardSchema
    detachments: tuple[str, ...]
    members: tuple[Unit, ...]
    """The models whose loss counts against it."""
    company: str | None
    """The company card that it is, or that it supports."""


@dataclass(frozen=True, eq=False)
class Forces:
    data: RulesSchema
    sides: tuple[str, ...]
    units: Mapping[str, Unit]
    detachments: Mapping[str, Detachment]
    cards: Mapping[str, Card] = field(default_factory=dict)
    works: Mapping[str, Work] = field(default_factory=dict)

    def enemy(self, side: str) -> str:
        return self.sides[1 - self.sides.index(side)]

    def bounty_for(self, card: Card, unit: Unit) -> int:
        """What a model's loss gives the enemy. Any design counts as the card's own on its hull."""
        bounties, troop = card.figures.bounties, unit.troop
        by_hull = {self.data.troops[name].hull or name: points for name, points in bounties.items()}
        return bounties.get(troop.id, by_hull.get(troop.figures.hull or "", 0))

    @cached_property
    def roll_call(self) -> list[Unit]:
        """The models, by figure."""
        return list(self.units.values())

    @cached_property
    def giants(self) -> list[Unit]:
        return [unit for unit in self.roll_call if unit.troop.giant]

    @cached_property
    def gifted(self) -> dict[Ability, list[Unit]]:
        found: dict[Ability, list[Unit]] = {}
        for unit in self.roll_call:
            for ability in unit.troop.abilities:
                found.setdefault(ability, []).append(unit)
        return found

    @cached_property
    def areas(self) -> dict[tuple[str, str], int]:
        """A figure for each model and mount that can leave a template in the way of moves."""
        return {key: len(self.units) + n for n, key in enumerate(self._area_radii)}

    @cached_property
    def _area_radii(self) -> dict[tuple[str, str], float]:
        return {
            (unit.id, gun.mount): self.data.templates[gun.fire.template].width / 2
            for unit in self.roll_call
            for gun in unit.troop.guns
            if gun.fire.effect in ("vortex", "wind-blast")
        }

    @cached_property
    def empty_board(self) -> Board:
        troops = list(dict.fromkeys(unit.troop for unit in self.roll_call))
        discs, areas = [_SPOT_RADIUS, COUNTER_RADIUS], list(self._area_radii.values())
        dot = shapely.Point(0, 0)
        outlines = Shapes(
            [dot] * len(discs) + [troop.outline for troop in troops] + [dot] * len(areas),
            [*discs, *(troop.radius for troop in troops), *areas],
        )
        shapes = [len(discs) + troops.index(unit.troop) for unit in self.roll_call]
        shapes += range(len(discs) + len(troops), len(outlines))
        return Board(Obstacles([]), outlines, shapes)

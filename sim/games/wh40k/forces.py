"""The two armies as they were bought. Nothing here changes during a battle.

A squad is what one datasheet buys. A unit is a squad, with its Leader if it has one, and is known
by the id of that squad.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from geometry import Board, Obstacles, Shapes, hull, oval_base
from geometry.kernels.layout import Floats
from sim.games.wh40k.figures import DatasheetSchema, ModeSchema, ProfileSchema, kind_of_weapon
from sim.games.wh40k.schema import RulesSchema, UnitSchema
from sim.games.wh40k.terms import INCH
from sim.games.wh40k.throws import Throw, throw
from sim.games.wh40k.traits import Traits, trait, traits_of, with_trait

LARGE = frozenset({"monster", "vehicle"})
# An oval base is a polygon that keeps within so many centimetres of the true ellipse.
_OVAL_ERROR = 0.002


@dataclass(frozen=True, eq=False)
class Weapon:
    """One profile of one of a model's weapons. A second of its kind has "-2" after its `id`."""

    id: str
    type: str
    name: str
    mode: str | None
    figures: ModeSchema = field(repr=False)

    @cached_property
    def kind(self) -> str:
        return kind_of_weapon(self.type)

    @cached_property
    def melee(self) -> bool:
        return self.figures.range is None

    @cached_property
    def range(self) -> float:
        return (self.figures.range or 0.0) * INCH

    @cached_property
    def traits(self) -> Traits:
        return traits_of(self.figures.abilities)

    @cached_property
    def attacks(self) -> Throw:
        return throw(self.figures.attacks)

    @cached_property
    def damage(self) -> Throw:
        return throw(self.figures.damage)


@dataclass(frozen=True, eq=False)
class Profile:
    """One kind of model, as one datasheet has it."""

    id: str
    figures: ProfileSchema = field(repr=False)
    sheet: DatasheetSchema = field(repr=False)
    weapons: tuple[Weapon, ...] = field(repr=False)

    @cached_property
    def name(self) -> str:
        return self.figures.name or self.id

    @cached_property
    def keywords(self) -> frozenset[str]:
        return frozenset((*self.sheet.keywords, *self.figures.keywords))

    @cached_property
    def large(self) -> bool:
        return bool(self.keywords & LARGE)

    @cached_property
    def mobile(self) -> bool:
        """A model with no Move makes no move of any kind."""
        return self.figures.move > 0

    @cached_property
    def core(self) -> Traits:
        traits = traits_of((*self.sheet.core, *self.figures.core))
        if (score := self.figures.invulnerable or 7) < 7:
            with_trait(traits, *trait(f"invulnerable {score}+"))
        return traits

    @cached_property
    def height(self) -> float:
        return self.figures.height * INCH

    @cached_property
    def radius(self) -> float:
        """Of a round base. Any other has none, and an `outline` that is more than a point."""
        base = self.figures.base
        return 0.0 if isinstance(base, tuple) else base / 20

    @cached_property
    def outline(self) -> shapely.Geometry:
        if not isinstance(base := self.figures.base, tuple):
            return shapely.Point(0, 0)
        if self.figures.hull:
            return hull(base[0] / 10, base[1] / 10)
        return oval_base(base[0] / 10, base[1] / 10).simplify(_OVAL_ERROR)

    @cached_property
    def reach(self) -> float:
        """The radius of the circle that holds its base."""
        return self.radius + float(np.hypot(*shapely.get_coordinates(self.outline).T).max())


@dataclass(frozen=True, eq=False)
class Model:
    id: str
    figure: int
    """Its index on the board."""
    side: str = field(repr=False)
    squad: str = field(repr=False)
    profile: Profile = field(repr=False)
    points: float = field(repr=False)
    """Its share of its squad's."""

    def weapon(self, name: str, mode: str | None = None) -> Weapon | None:
        """One of its weapons; with no `mode`, in its first."""
        return next(
            (w for w in self.profile.weapons if w.id == name and mode in (None, w.mode)), None
        )

    def to_json(self) -> dict[str, Any]:
        profile = self.profile
        points = shapely.get_coordinates(profile.outline).round(6).tolist()
        outline = points if profile.radius else points[:-1]
        ranges: dict[tuple[str, str], float] = {}
        for gun in (weapon for weapon in profile.weapons if not weapon.melee):
            ranges[gun.id, gun.type] = max(gun.range, ranges.get((gun.id, gun.type), 0))
        return {
            "id": self.id,
            "type": profile.id,
            "name": profile.name,
            "side": self.side,
            "detachment": self.squad,
            "kind": "vehicle" if profile.large else "infantry",
            "outline": outline,
            "radius": profile.radius,
            "height": profile.height,
            "wounds": profile.figures.wounds,
            "keywords": sorted(profile.keywords),
            "mounts": [
                {"id": name, "weapon": kind, "outline": [[0, 0]], "bearing": 0, "width": 360}
                | {"range": round(reach, 6)}
                for (name, kind), reach in ranges.items()
            ],
        }


@dataclass(frozen=True, eq=False)
class Squad:
    id: str
    name: str
    side: str
    points: int
    sheet: DatasheetSchema = field(repr=False)
    entry: UnitSchema = field(repr=False)
    models: tuple[Model, ...] = field(repr=False)


@dataclass(frozen=True, eq=False, repr=False)
class Forces:
    data: RulesSchema
    sides: tuple[str, ...]
    squads: Mapping[str, Squad]
    detachments: Mapping[str, str | None]
    """Each side's."""

    def enemy(self, side: str) -> str:
        return self.sides[1 - self.sides.index(side)]

    @cached_property
    def roll_call(self) -> list[Model]:
        """The models, by figure."""
        return [model for squad in self.squads.values() for model in squad.models]

    @cached_property
    def models(self) -> dict[str, Model]:
        return {model.id: model for model in self.roll_call}

    @cached_property
    def statures(self) -> Floats:
        """Each figure's own height. The board has that of its top above the table."""
        return np.array([model.profile.height for model in self.roll_call])

    @cached_property
    def empty_board(self) -> Board:
        profiles = list(dict.fromkeys(model.profile for model in self.roll_call))
        outlines = Shapes([p.outline for p in profiles], [p.radius for p in profiles])
        return Board(Obstacles([]), outlines, [profiles.index(m.profile) for m in self.roll_call])

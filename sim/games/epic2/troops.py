"""Troop types and their weapons, as the rules use them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

import geometry
from geometry.outlines import corners_of
from sim.engine.rulings import xy
from sim.engine.words import numbered
from sim.games.epic2.figures import Ability, HullSchema, TroopSchema
from sim.games.epic2.schema import RulesSchema
from sim.games.epic2.titans.fitting import gargant_arc
from sim.games.epic2.titans.grids import Aspect, Grid, read_grid
from sim.games.epic2.weapons import AT_POINT, FireSchema, Rule, WeaponSchema

UNLIMITED = 10_000.0
FIRE_CONTROL_SAVE, DEATHSTRIKE_SAVE = 3, 2

# A model is pinned only by one of its own size or larger.
_SIZES = {"infantry": 0, "vehicle": 0, "super-heavy": 1, "titan": 2, "gargant": 2}


@dataclass(frozen=True, eq=False)
class Gun:
    """One way of firing one of a model's weapons."""

    mount: str
    mode: str | None
    weapon: str
    name: str
    fire: FireSchema
    rules: frozenset[Rule]
    reach: float
    bearing: float
    width: float
    nozzle: complex
    """Where a fixed flame starts, from the model's centre."""

    def __str__(self) -> str:
        return self.name

    @property
    def empties(self) -> bool:
        """Whether it must be reloaded after a shot."""
        return "reloads" in self.rules and "side-arm" not in self.rules

    @property
    def lays_template(self) -> bool:
        return self.fire.effect == "flame" or self.fire.effect in AT_POINT


@dataclass(frozen=True, eq=False)
class Troop:
    id: str
    name: str
    figures: TroopSchema
    abilities: frozenset[Ability]
    infantry: bool
    giant: bool
    """A Titan or a Gargant."""
    gargant: bool
    size: int
    outline: BaseGeometry
    radius: float
    reach: float
    """From its centre to its farthest part."""
    mounts: Mapping[str, WeaponSchema]
    guns: tuple[Gun, ...]
    hull: HullSchema | None

    @property
    def army(self) -> str:
        return self.figures.army

    @property
    def height(self) -> float:
        return self.figures.height

    @cached_property
    def flies(self) -> bool:
        return "flier" in self.abilities

    @cached_property
    def airborne(self) -> bool:
        return self.flies or "skimmer" in self.abilities

    @cached_property
    def basic_save(self) -> int | None:
        """Its own save with no modifier."""
        return self.best_save(0)

    def best_save(self, modifier: int, shelter: int | None = None, flank: int = 0) -> int | None:
        """Of its armour, which is weaker by `flank`, its shelter, and a fixed save."""
        armour = self.figures.save and self.figures.save + flank
        worsened = [save - modifier for save in (armour, shelter) if save]
        return min([*worsened, *filter(None, [self.figures.fixed_save])], default=None)

    @cached_property
    def move(self) -> float:
        return self.figures.move / (2 if self.fitted("replaces-head") else 1)

    @property
    def most_shields(self) -> int:
        return self.hull.shields + self.hull.shield_die if self.hull else 0

    def fitted(self, rule: Rule) -> list[str]:
        """The mounts whose weapons have a rule."""
        return [mount for mount, weapon in self.mounts.items() if rule in weapon.rules]

    def gun(self, mount: str, mode: str | None) -> Gun:
        return next(gun for gun in self.guns if (gun.mount, gun.mode) == (mount, mode))

    @cached_property
    def grids(self) -> dict[Aspect, Grid]:
        """Its hull's, with the saves that its fittings change."""
        assert self.hull is not None
        front, side, rear = map(read_grid, (self.hull.front, self.hull.side, self.hull.rear))
        printed: dict[Aspect, Grid] = {"front": front, "right": side, "rear": rear}
        printed["left"] = side.mirrored()
        return {
            aspect: grid._replace(saves={s: self._save(s.part, n) for s, n in grid.saves.items()})
            for aspect, grid in printed.items()
        }

    def _save(self, part: str, printed: int) -> int:
        rules = self.mounts[part].rules if part in self.mounts else ()
        if "fire-control" in rules:
            return FIRE_CONTROL_SAVE
        return DEATHSTRIKE_SAVE if "replaces-head" in rules else printed + ("weakens-head" in rules)

    def to_json(self) -> dict[str, Any]:
        kind = "infantry" if self.infantry else "titan" if self.giant else "vehicle"
        mounts: dict[str, dict[str, Any]] = {}
        for gun in sorted(self.guns, key=lambda gun: gun.reach):
            arc = {"bearing": gun.bearing, "width": gun.width, "range": gun.reach}
            mounts[gun.mount] = {"id": gun.mount, "weapon": gun.weapon, **arc}
        outline = [xy(corner) for corner in self.corners]
        return {
            "type": self.id,
            "name": self.name,
            "kind": kind,
            **({"shields": self.most_shields} if self.hull else {}),
            "outline": outline,
            "radius": self.radius,
            "height": self.height,
            "mounts": [mounts[m] | {"outline": outline} for m in self.mounts if m in mounts],
        }

    @cached_property
    def corners(self) -> tuple[complex, ...]:
        return corners_of(self.outline)


def make_troop(name: str, given: TroopSchema, data: RulesSchema) -> Troop:
    if given.diameter:
        outline: BaseGeometry = shapely.Point(0, 0)
        radius = reach = nose = given.diameter / 2
    else:
        assert given.length
        assert given.width
        outline, radius = geometry.hull(given.length, given.width), 0.0
        reach, nose = abs(complex(given.length, given.width)) / 2, given.length / 2
    # A Titan's mounts are its places. Others are named for their weapons.
    named = dict([*given.mounts.items(), *zip(numbered(given.weapons), given.weapons, strict=True)])
    nozzles = [complex(*spot) for spot in given.nozzles]
    guns: list[Gun] = []
    for mount, weapon in named.items():
        fixed = "fixed" in data.weapons[weapon].rules
        nozzle = nozzles.pop(0) if fixed and nozzles else complex(nose)
        guns += _guns(mount, weapon, given, data, nozzle)
    return Troop(
        id=name,
        name=given.name or name,
        figures=given,
        abilities=frozenset(given.abilities),
        infantry=given.kind == "infantry",
        giant=given.hull is not None,
        gargant=given.kind == "gargant",
        size=_SIZES[given.kind],
        outline=outline,
        radius=radius,
        reach=reach,
        mounts={mount: data.weapons[weapon] for mount, weapon in named.items()},
        guns=tuple(guns),
        hull=data.hulls[given.hull] if given.hull else None,
    )


def _guns(
    mount: str, name: str, given: TroopSchema, data: RulesSchema, nozzle: complex
) -> Iterator[Gun]:
    weapon = data.weapons[name]
    for mode, fire in weapon.ways.items():
        bearing, width = gargant_arc(mount) if given.kind == "gargant" else (0.0, 180.0)
        all_round = given.kind == "infantry" or "emplaced" in given.abilities
        reach = UNLIMITED if fire.range == "unlimited" else fire.range
        words = (weapon.name or name) + (f" ({mode.replace('-', ' ')})" if mode else "")
        yield Gun(
            mount=mount,
            mode=mode,
            weapon=name,
            name=words,
            fire=fire,
            rules=frozenset((*weapon.rules, *fire.rules)),
            reach=reach or data.templates[fire.template].length or 0.0,
            bearing=bearing,
            width=360.0 if all_round else fire.arc or width,
            nozzle=nozzle,
        )

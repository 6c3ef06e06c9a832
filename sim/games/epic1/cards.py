"""Data cards and weapons as the rules use them ("Vehicle Data Cards", "Weapon Location Codes")."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

import geometry
from geometry import TOLERANCE, Pose
from geometry.checks import fault_in
from geometry.outlines import corners_of
from sim.engine.rulings import Point, rounded
from sim.engine.words import numbered
from sim.games.epic1.figures import CardSchema, FireSchema, MountSchema, WeaponSchema, Weight
from sim.games.epic1.titans.chassis import Chassis
from terrain.validation import unknown

# Each location's name, and the bearing and width of its arc.
LOCATIONS = {
    "Tt": ("turret", 0.0, 360.0),
    "SwL": ("left", 90.0, 180.0),
    "SwR": ("right", 270.0, 180.0),
    "SwF": ("front", 0.0, 180.0),
    "SwB": ("rear", 180.0, 180.0),
    "FxF": ("front", 0.0, 90.0),
    "FxB": ("rear", 180.0, 90.0),
}
MOST_BARRELS = 20
ELITE_CAF = 2
CAMELEOLINE = 10.0


@dataclass(frozen=True, eq=False)
class Mount:
    id: str
    location: str
    """Weapons in one location share a target."""
    weapon: str
    name: str
    """As a player would say it: "left las-cannon"."""
    barrels: int
    bearing: float
    width: float
    corners: tuple[complex, ...]
    at_vehicles: tuple[FireSchema, ...]
    at_infantry: tuple[FireSchema, ...]
    weight: Weight | None = None
    """Of a weapon that a stand carries."""
    elite: bool = False
    titanic: bool = False
    missile: str | None = None
    """The effect of a support missile, which is fired once."""

    @property
    def reach(self) -> float:
        return max(fire.ranges[-1] for fire in (*self.at_vehicles, *self.at_infantry))

    @property
    def centre(self) -> complex:
        return sum(self.corners) / len(self.corners)

    def at(self, pose: Pose) -> complex:
        """Where its centre is on the table."""
        return pose.at + self.centre * pose.heading

    def muzzle(self, pose: Pose) -> tuple[Point, ...]:
        at, heading = pose.at, pose.heading
        return tuple((z.real, z.imag) for z in (at + corner * heading for corner in self.corners))

    def arc(self, pose: Pose) -> tuple[float, float, float, float]:
        return pose.x, pose.y, (pose.facing + self.bearing) % 360, self.width


@dataclass(frozen=True, eq=False)
class Card:
    id: str
    index: int
    name: str
    advance: float
    charge: float
    armour: int
    save: int
    rating: int
    outline: BaseGeometry
    corners: tuple[complex, ...]
    radius: float
    height: float
    mounts: tuple[Mount, ...]
    infantry: bool = False
    caf: int = 0
    overrun: int = 0
    carries: int = 0
    jump_packs: bool = False
    elite: bool = False
    titan: Chassis | None = None

    @cached_property
    def reach(self) -> float:
        """The radius of the circle that it sweeps as it pivots."""
        return max(map(abs, self.corners)) + self.radius

    @property
    def shields(self) -> int:
        return self.titan.shields if self.titan else 0

    @property
    def devices(self) -> tuple[str, ...]:
        return self.titan.devices if self.titan else ()

    @property
    def lightweight(self) -> bool:
        return self.titan is not None and self.titan.lightweight

    @property
    def cloak(self) -> float:
        """What cameleoline adds to the range of a shot at it."""
        return CAMELEOLINE if "cameleoline" in self.devices else 0.0

    def to_json(self) -> dict[str, Any]:
        return {
            "type": self.id,
            "name": self.name,
            "kind": "infantry" if self.infantry else "titan" if self.titan else "vehicle",
            **(self.titan.to_json() if self.titan else {}),
            "outline": [[z.real, z.imag] for z in self.corners],
            "radius": self.radius,
            "height": self.height,
            "mounts": [
                {
                    "id": mount.id,
                    "weapon": mount.weapon,
                    "outline": rounded(mount.muzzle(Pose(0, 0))),
                    "bearing": mount.bearing,
                    "width": mount.width,
                    "range": mount.reach,
                }
                for mount in self.mounts
            ],
        }


def parse_code(code: str) -> tuple[str, int]:
    """A weapon location code, as its location and its barrels.

    >>> parse_code("SwL2"), parse_code("FxF")
    (('SwL', 2), ('FxF', 1))
    """
    letters, digits = re.fullmatch(r"(.*?)([0-9]{0,9})", code).groups()  # type: ignore[union-attr]
    location = next((name for name in LOCATIONS if name.lower() == letters.strip().lower()), None)
    if location is None:
        raise ValueError(unknown("location", letters, LOCATIONS))
    if not 1 <= int(digits or 1) <= MOST_BARRELS:
        raise ValueError(f"a weapon has 1 to {MOST_BARRELS} barrels, not {digits}")
    return location, int(digits or 1)


def make_card(id: str, index: int, given: CardSchema, weapons: Mapping[str, WeaponSchema]) -> Card:
    """A card from its checked data. A `ValueError` starts with the key at fault."""
    outline, radius = _footprint(given)
    mounts = []
    seen: Counter[str] = Counter()
    for number, placed in enumerate(given.mounts, 1):
        try:
            mounts.append(_make_mount(placed, weapons, seen))
            beyond = _sticks_out(mounts[-1], outline, radius)
        except ValueError as error:
            raise ValueError(f".mounts[{number}]: {error}") from None
        if beyond:
            # It could otherwise fire from inside a wall that the model touches.
            raise ValueError(f".mounts[{number}]: lies outside the model: change 'at' or 'size'")
    corners = corners_of(outline)
    for own, name in zip(numbered(given.weapons), given.weapons, strict=True):
        if name not in weapons:
            raise ValueError(f".weapons: {unknown('weapon', name, weapons)}")
        if weapons[name].close_combat or weapons[name].missile:
            raise ValueError(f".weapons: {name} is only for Titans")
        weapon, on_the_base = weapons[name], (1, 0.0, 360.0, corners)
        fires = tuple(weapon.vehicles), tuple(weapon.infantry)
        mounts.append(
            Mount(own, own, name, weapon.name or name, *on_the_base, *fires, weapon.weight)
        )
    figures = (*given.speed, given.armour, given.save, given.rating)
    return Card(
        id,
        index,
        given.name or id,
        *figures,
        outline,
        corners,
        radius,
        given.height,
        tuple(mounts),
        infantry=given.kind == "infantry",
        caf=given.caf,
        overrun=given.overrun,
        carries=given.carries,
        jump_packs=given.jump_packs,
    )


def elite_id(card: str) -> str:
    return f"{card} (elite)"


def promoted(card: Card, index: int) -> Card:
    """A stand's card as it is in an elite detachment ("Elite Detachments")."""
    return replace(
        card,
        id=elite_id(card.id),
        index=index,
        name=f"Elite {card.name}",
        caf=card.caf + ELITE_CAF,
        rating=2 * card.rating,
        mounts=tuple(replace(mount, elite=True) for mount in card.mounts),
        elite=True,
    )


def _footprint(given: CardSchema) -> tuple[BaseGeometry, float]:
    if given.outline:
        outline = shapely.Polygon(given.outline)
        if fault := fault_in(outline):
            raise ValueError(f".outline: {fault}")
        if not outline.contains(shapely.Point(0, 0)):
            raise ValueError(".outline: must be drawn about the model's centre, (0, 0)")
        return outline, 0.0
    if given.length and given.width and not given.diameter:
        try:
            return geometry.hull(given.length, given.width, over_sponsons=given.over_sponsons), 0.0
        except geometry.ShapeError as error:
            raise ValueError(f".over_sponsons: {error}") from None
    return shapely.Point(0, 0), (given.diameter or 0) / 2


def _make_mount(
    given: MountSchema, weapons: Mapping[str, WeaponSchema], seen: Counter[str]
) -> Mount:
    if given.weapon not in weapons:
        raise ValueError(unknown("weapon", given.weapon, weapons))
    weapon = weapons[given.weapon]
    if weapon.close_combat or weapon.missile:
        raise ValueError(f"{given.weapon} is only for Titans")
    location, barrels = parse_code(given.code)
    side, bearing, width = LOCATIONS[location]
    seen[location] += 1
    id = location if seen[location] == 1 else f"{location}-{seen[location]}"
    half = complex(*given.size) / 2
    spokes = (half, -half.conjugate(), -half, half.conjugate())
    corners = tuple(complex(*given.at) + spoke for spoke in spokes)
    name = f"{side} {weapon.name or given.weapon}"
    fires = tuple(weapon.vehicles), tuple(weapon.infantry)
    return Mount(id, location, given.weapon, name, barrels, bearing, width, corners, *fires)


def _sticks_out(mount: Mount, outline: shapely.Geometry, radius: float) -> bool:
    if radius:
        return max(map(abs, mount.corners)) > radius + TOLERANCE
    return not shapely.buffer(outline, TOLERANCE / 10).contains(
        shapely.Polygon(mount.muzzle(Pose(0, 0)))
    )

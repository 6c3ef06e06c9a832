"""Checking and pricing a Titan ("Designing Titans", "Hard Points", "Devices")."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import shapely

from sim.games.epic1.cards import Card, Mount
from sim.games.epic1.figures import TitanSchema, WeaponSchema
from sim.games.epic1.schema import Options, RulesSchema
from sim.games.epic1.titans.chassis import MOUNTS, Agility, Chassis, Fist, Hull, Part
from terrain.spelling import spelt_as
from terrain.validation import unknown

SHIELD, MULTIPLIER = 10, 6
HARD_POINTS = 4
HEAD_WEAPON = "heavy-bolter"

_HARD_POINTS = {"heavy": 1, "close-combat": 2, "very-heavy": 3}
# The most barrels, the variant's name, and its speeds.
_VARIANTS = (
    (4, "Night Gaunt", (10.0, 20.0)),
    (8, "Eclipse", (8.0, 16.0)),
    (12, "Death Bringer", (7.0, 14.0)),
    (16, "Nemesis", (6.0, 12.0)),
)


class Fitting(NamedTuple):
    part: Part
    name: str
    weapon: WeaponSchema
    barrels: int


def fittings(design: TitanSchema, weapons: Mapping[str, WeaponSchema]) -> list[Fitting]:
    """A design's weapons, mount by mount. A `ValueError` starts with the key at fault."""
    found = []
    for part in MOUNTS:
        key = part.replace("-", "_")
        try:
            own = [fitting(part, entry, weapons) for entry in getattr(design, key)]
            if fault := next(_faults(part, own, design.hard_points), None):
                raise ValueError(fault)
        except ValueError as error:
            raise ValueError(f".{key}: {error}") from None
        found += own
    return found


def fitting(part: Part, entry: str, weapons: Mapping[str, WeaponSchema]) -> Fitting:
    """An entry is a weapon and perhaps its barrels: "las-cannon 3" or "Las Cannon (3)"."""
    counted = re.fullmatch(r"(.*?)\s+\(?([0-9]{1,3})\)?", entry)
    name, barrels = (counted[1], int(counted[2])) if counted else (entry, 1)
    name = name if name in weapons else spelt_as(name, weapons)
    if name not in weapons or weapons[name].cost is None:
        known = [each for each, weapon in weapons.items() if weapon.cost is not None]
        raise ValueError(unknown("Titan weapon", name, known))
    if barrels < 1:
        raise ValueError(f"{name} needs at least one barrel")
    return Fitting(part, name, weapons[name], barrels)


def _faults(part: Part, own: list[Fitting], hard_points: bool) -> Iterator[str]:
    on_carapace = part in (Part.LEFT_CARAPACE, Part.RIGHT_CARAPACE)
    count = sum(each.barrels for each in own)
    if any(each.weapon.missile for each in own):
        if not on_carapace or count > 1:
            yield "a support missile takes a whole carapace mount"
        return
    fists = sum(each.barrels for each in own if each.weapon.close_combat)
    if fists and on_carapace:
        yield "a close combat weapon goes only in an arm"
    if fists > 1:
        yield f"has {fists} close combat weapons, limit one"
    if len({each.name for each in own}) < len(own):
        yield "lists a weapon twice: give its barrels instead"
    if len(own) > 1 and not hard_points:
        yield "mixes weapons, which needs hard_points = true"
    used = sum(each.barrels * _HARD_POINTS.get(each.weapon.weight, 1) for each in own)
    if used > HARD_POINTS:
        yield f"uses {used} hard points, limit {HARD_POINTS}"


def rating(design: TitanSchema, fitted: list[Fitting]) -> int:
    """The battle rating, without support missiles: they are bought apart, at their plain cost."""
    arms = sum((each.weapon.cost or 0) * each.barrels for each in fitted if not each.weapon.missile)
    return (arms + SHIELD * design.shields) * (MULTIPLIER + len(design.devices))


def missile_cost(fitted: list[Fitting]) -> int:
    return sum(each.weapon.cost or 0 for each in fitted if each.weapon.missile)


def variant(fitted: list[Fitting], options: Options) -> tuple[str, tuple[float, float]]:
    """The name and speeds that go with a load. Loads off the table take its nearest row."""
    loads = {"very-heavy": 3, "close-combat": options.close_combat_barrels}
    armed = [each for each in fitted if not each.weapon.missile]
    barrels = sum(each.barrels * loads.get(each.weapon.weight, 1) for each in armed)
    return next((row[1:] for row in _VARIANTS if barrels <= row[0]), _VARIANTS[-1][1:])


def hull_of(data: RulesSchema) -> Hull:
    return Hull(data.hulls["warlord"])


def _mount(id: str, fitted: Fitting, hull: Hull) -> Mount:
    place, weapon = hull.places[fitted.part], fitted.weapon
    return Mount(
        id,
        str(fitted.part),
        fitted.name,
        f"{fitted.part.words} {weapon.name or fitted.name}",
        fitted.barrels,
        place.bearing,
        place.width,
        place.corners,
        tuple(weapon.vehicles),
        tuple(weapon.infantry),
        titanic=True,
        missile=weapon.missile,
    )


def make_titan(id: str, index: int, design: TitanSchema, data: RulesSchema) -> Card:
    weapons, hull = data.weapons, hull_of(data)
    fitted = fittings(design, weapons)
    mounts, fists = [], {}
    seen: Counter[Part] = Counter()
    for each in [*fitted, Fitting(Part.HEAD, HEAD_WEAPON, weapons[HEAD_WEAPON], 1)]:
        if blow := each.weapon.close_combat:
            name = each.weapon.name or each.name
            fists[each.part] = Fist(each.name, name, blow.to_hit, tuple(blow.criticals))
            continue
        seen[each.part] += 1
        mounts.append(_mount(f"{each.part}-{seen[each.part]}".removesuffix("-1"), each, hull))
    name, speed = variant(fitted, data.options)
    advance, charge = design.speed or speed
    # The table ties agility to speed, so a card with a printed speed keeps the agility of its row.
    fastest, slowest = _VARIANTS[0], _VARIANTS[-1]
    agility = Agility.LIMITED if advance <= slowest[2][0] else Agility.USUAL
    if advance >= fastest[2][0]:
        name, agility = fastest[1], Agility.HIGH
    armed, devices = frozenset(each.part for each in fitted), tuple(design.devices)
    own = Chassis(hull, design.shields, agility, fists, armed, devices, design.lightweight)
    return Card(
        id,
        index,
        design.name or name,
        advance,
        charge,
        armour=0,
        save=7,
        rating=rating(design, fitted),
        outline=shapely.Point(0, 0),
        corners=(0j,),
        radius=hull.radius,
        height=hull.height,
        mounts=tuple(mounts),
        titan=own,
    )


def design_faults(data: RulesSchema) -> Iterator[str]:
    """What is wrong with each Titan of a file, key first."""
    for name, design in data.titans.items():
        try:
            fittings(design, data.weapons)
        except ValueError as error:
            yield f"titans.{name}{error}"

"""Which weapons a Titan may have (each data card's "Permitted weapons"), and their arcs."""

from collections import Counter
from collections.abc import Iterator

from sim.games.epic2.figures import HullSchema, TroopSchema
from sim.games.epic2.schema import RulesSchema
from sim.games.epic2.titans.grids import read_grid
from sim.games.epic2.weapons import WeaponSchema
from terrain.validation import unknown

_SIDED = ("arm", "carapace", "turret", "mount", "magazine", "foot")
_PARTS = (
    *("head", "legs", "reactor", "carapace", "hull", "boiler", "belly"),
    *(f"{side}-{part}" for part in _SIDED for side in ("left", "right")),
)
_NOT_OF = {
    "titan": ("hull", "boiler", "belly", "turret", "mount", "magazine", "foot"),
    "gargant": ("legs", "reactor", "carapace"),
}
# "Great Gargant Fire Arcs", as a bearing and a width.
_GARGANT_ARCS = {"left": (90.0, 180.0), "right": (270.0, 180.0), "belly": (0.0, 90.0)}


def kind_of(part: str) -> str:
    """
    >>> kind_of("left-arm"), kind_of("head")
    ('arm', 'head')
    """
    return part.rpartition("-")[2]


def gargant_arc(place: str) -> tuple[float, float]:
    return _GARGANT_ARCS.get(place.partition("-")[0], (0.0, 360.0))


def faults_in_hull(hull: HullSchema, data: RulesSchema) -> Iterator[str]:
    for weapon in hull.permitted:
        if weapon not in data.weapons:
            yield f"permitted: {unknown('weapon', weapon, data.weapons)}"
    for key in ("front", "side", "rear"):
        try:
            parts = [square.part for square in read_grid(getattr(hull, key)).saves]
        except ValueError as error:
            yield f"{key}: {error}"
        else:
            yield from (f"{key}: {unknown('part', p, _PARTS)}" for p in parts if p not in _PARTS)


def faults_in_design(troop: TroopSchema, data: RulesSchema) -> Iterator[str]:
    assert troop.hull is not None
    hull = data.hulls[troop.hull]
    squares = " ".join([*hull.front, *hull.side, *hull.rear]).split()
    if any(kind_of(square.partition(":")[0]) in _NOT_OF[troop.kind] for square in squares):
        yield f"hull: {troop.hull!r} is not the hull of a {troop.kind}"
    if hull.shield_die and troop.kind == "titan":
        yield f"hull: {troop.hull!r} has a 'shield_die', and only a Gargant rolls for its fields"
    # A weapon of the user's own is on no list, and goes wherever it `fits`.
    listed = {weapon for each in data.hulls.values() for weapon in each.permitted}
    for place, name in troop.mounts.items():
        weapon = data.weapons[name]
        if place not in hull.places:
            yield f"mounts: a {troop.hull} has no {place}: it has {', '.join(hull.places)}"
        elif name in listed and name not in hull.permitted:
            yield f"mounts.{place}: a {troop.hull} may not have the {name}"
        elif kind_of(place) not in weapon.fits:
            yield f"mounts.{place}: the {name} fits {' or '.join(weapon.fits) or 'no Titan'}"
        elif "chaos" in weapon.rules and troop.army != "chaos":
            yield f'mounts.{place}: the {name} is for a Titan with army = "chaos"'
    for name, count in Counter(troop.mounts.values()).items():
        if count > 1 and "only-one" in data.weapons[name].rules:
            yield f"mounts: it may have only one {name}"
    if hull.most_weapons is not None and len(troop.mounts) > hull.most_weapons:
        yield f"mounts: it has {len(troop.mounts)} weapons, and may have {hull.most_weapons}"


def suits_a_turret(weapon: WeaponSchema) -> bool:
    """Any gun of a Titan's that does not need its reactor ("Fortification: Stronghold")."""
    titanic = "carapace" in weapon.fits or "replaces-head" in weapon.rules
    return bool(weapon.ways) and titanic and "plasma" not in weapon.rules

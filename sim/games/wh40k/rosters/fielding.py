"""Rewriting a scenario's data, so that it spells out the rosters that it names."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from sim.games.wh40k.catalogue import checked
from sim.games.wh40k.figures import Inches, Millimetres
from sim.games.wh40k.muster import ids_of
from sim.games.wh40k.rosters.army import Army, read_army
from sim.games.wh40k.rosters.sizes import told
from sim.games.wh40k.rosters.units import Kind, Unit
from sim.games.wh40k.rosters.words import is_a, slug, unused, words
from sim.games.wh40k.schema import SideSchema
from terrain import FileError
from terrain.files import named_file
from terrain.schema import FileName
from terrain.spelling import folded
from terrain.validation import Name, Schema, unknown, validated

_SECTIONS = ("weapons", "profiles", "datasheets", "abilities")


class Wishes(Schema):
    """The keys of a side that go with its roster. Models and units go by their names in it."""

    roster: FileName
    bases: dict[Name, Millimetres | tuple[Millimetres, Millimetres]] = {}
    heights: dict[Name, Annotated[Inches, Field(gt=0, le=40)]] = {}
    hulls: dict[Name, bool] = {}
    leads: dict[Name, Name | Literal[False]] = {}
    aboard: dict[Name, Name | Literal[False]] = {}
    reserve: dict[Name, bool] = {}


def expanded(data: Mapping[str, Any], source: Path) -> Mapping[str, Any]:
    """A scenario's data, with each `roster` turned into weapons, profiles, datasheets and units."""
    sides = data.get("sides")
    if not isinstance(sides, dict):
        return data
    for side, given in sides.items():
        if isinstance(given, dict) and "roster" in given:
            where = f"{source}: sides.{side}"
            keys = [*SideSchema.model_fields, *Wishes.model_fields]
            if stranger := next((key for key in given if key not in keys), None):
                raise FileError(f"{where}: {unknown('key', stranger, keys)}")
            wishes = validated(
                Wishes, {k: given[k] for k in Wishes.model_fields if k in given}, where
            )
            army = read_army(named_file(wishes.roster, source.parent))
            data = fielded(data, side, army, wishes, where)
    return data


def labels(army: Army) -> list[str]:
    """Each unit's name, with a number if there are several."""
    copies, seen = Counter(unit.name for unit in army.units), Counter[str]()
    found = []
    for unit in army.units:
        seen[unit.name] += 1
        found.append(f"{unit.name} {seen[unit.name]}" if copies[unit.name] > 1 else unit.name)
    return found


def fielded(
    data: Mapping[str, Any], side: str, army: Army, wishes: Wishes, where: str
) -> dict[str, Any]:
    """The data with one side's army in it. The file's own entries are laid over the army's."""
    given = {k: v for k, v in data["sides"][side].items() if k not in Wishes.model_fields}
    if fault := next(_misspelt_models(army, wishes), None):
        raise FileError(f"{where}.{fault}")
    book = _Book(slug(side), wishes)
    units = [book.unit(unit) for unit in army.units]
    for unit, entry in zip(army.units, units, strict=True):
        book.sections["datasheets"][entry["datasheet"]]["leads"] = _led_by(unit, army, units)
    listed = SideSchema.model_validate({"units": units})
    ids = ids_of(side or "?", {name or "?": listed for name in data["sides"]})
    if not wishes.leads:
        _attach(army, units, ids, book.sections["datasheets"])
    _declare(army, units, ids, wishes, where)

    ours: dict[str, Any] = {"name": army.name, "imported": True}
    ours |= {"detachment": army.detachment} if army.detachment else {}
    for key, found in (
        ("units", units),
        ("unsupported", army.unsupported),
        ("notes", army.notes),
        ("assumed", [f"{name} {size}" for name, size in book.assumed]),
    ):
        more = given.get(key, [])
        given[key] = [*found, *more] if isinstance(more, list) else more
    merged = {**data, "sides": {**data["sides"], side: ours | given}}
    for section, entries in book.sections.items():
        if isinstance(own := data.get(section, {}), dict) and entries:
            both = [id for id in own if id in entries and isinstance(own[id], dict)]
            merged[section] = entries | own | {id: entries[id] | own[id] for id in both}
    return merged


class _Book:
    """One army's entries, each written once."""

    def __init__(self, prefix: str, wishes: Wishes) -> None:
        self.prefix, self.wishes = prefix, wishes
        self.sections: dict[str, dict[str, Any]] = {section: {} for section in _SECTIONS}
        self.assumed: dict[tuple[str, str], None] = {}
        self._ids: dict[str, str] = {}

    def _entered(self, section: str, entry: dict[str, Any]) -> str:
        if (key := repr((section, entry))) not in self._ids:
            # A model's second weapon of one kind has "-2" after its id, so variants cannot.
            id = unused(f"{self.prefix}/{slug(entry['name'])}", self.sections[section], "~")
            self._ids[key], self.sections[section][id] = id, entry
        return self._ids[key]

    def unit(self, unit: Unit) -> dict[str, Any]:
        models: Counter[str] = Counter()
        for kind in unit.kinds:
            weapons = [self._entered("weapons", weapon) for weapon in kind.weapons]
            profile = kind.profile | self._size(kind) | {"weapons": weapons}
            models[self._entered("profiles", profile)] += kind.number
        saves = [self._entered("abilities", save) for save in unit.rules.saves.values()]
        sheet: dict[str, Any] = {
            "name": unit.name,
            "keywords": unit.keywords,
            "core": unit.core,
            "abilities": [*dict.fromkeys(unit.rules.abilities), *saves],
        }
        id = self._entered("datasheets", sheet | _if_any(transport=unit.rules.transport))
        # The bill adds our price of an enhancement, and must come to the roster's total.
        gift = checked().enhancements[unit.enhancement].points if unit.enhancement else 0
        size = {"models": dict(models), "points": max(unit.points - gift, 0)}
        sheet = self.sections["datasheets"][id] = size | self.sections["datasheets"][id]
        sheet["unsupported"] = sorted({*sheet.get("unsupported", ()), *unit.unsupported})
        return {"datasheet": id} | size | _if_any(name=unit.nickname, enhancement=unit.enhancement)

    def _size(self, kind: Kind) -> dict[str, Any]:
        wishes = self.wishes
        tables: dict[str, Mapping[str, Any]]
        tables = {"base": wishes.bases, "height": wishes.heights, "hull": wishes.hulls}
        size = {key: kind.profile[key] for key in tables}
        sources = dict.fromkeys(tables, "assumed")
        for key, table in tables.items():
            wanted = {folded(name): value for name, value in table.items()}
            if named := [wanted[name] for name in map(folded, kind.names) if name in wanted]:
                size[key], sources[key] = named[0], "own"
        if isinstance(size["base"], tuple | list):
            size["base"] = list(size["base"])
        elif sources["hull"] == "assumed":
            size["hull"] = False
        if sources["base"] == "assumed":
            self.assumed[kind.names[1], f"({told(size)})"] = None
        return size | {"sources": sources}


def _if_any(**values: object) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}


def _led_by(leader: Unit, army: Army, entries: list[dict[str, Any]]) -> list[str]:
    """The army's datasheets, and the built-in ones, that a Leader's list names."""
    sheets = [
        (entry["datasheet"], [unit.name, *unit.rules.stands_in_for], unit.keywords)
        for unit, entry in zip(army.units, entries, strict=True)
    ]
    sheets += [(id, [s.name or id], s.keywords) for id, s in checked().datasheets.items()]
    listed = set(map(words, leader.rules.leads))
    # A list may also name a class, as in "Imperium Battleline Infantry".
    classes = [name for name in leader.rules.leads if "infantry" in words(name)]
    found = (
        id
        for id, names, keywords in sheets
        if listed.intersection(map(words, names))
        or ("character" not in keywords and any(is_a(name, keywords) for name in classes))
    )
    return list(dict.fromkeys(found))


def _misspelt_models(army: Army, wishes: Wishes) -> Iterator[str]:
    known = {folded(name): name for unit in army.units for k in unit.kinds for name in k.names}
    for key in ("bases", "heights", "hulls"):
        for name in getattr(wishes, key):
            if folded(name) not in known:
                yield f"{key}: {unknown('model', name, known.values())}"


def _attach(
    army: Army, units: list[dict[str, Any]], ids: list[str], sheets: Mapping[str, Any]
) -> None:
    """Attach the Leaders that the roster itself attaches, one to a unit."""
    free = {unit.selection.id: place for place, unit in enumerate(army.units) if unit.selection.id}
    for unit, entry in zip(army.units, units, strict=True):
        place = free.get(unit.selection.leading)
        if place is not None and units[place]["datasheet"] in sheets[entry["datasheet"]]["leads"]:
            entry["leads"] = ids[free.pop(unit.selection.leading)]


def _declare(
    army: Army, units: list[dict[str, Any]], ids: list[str], wishes: Wishes, where: str
) -> None:
    """Write in who leads whom, who rides in what, and who waits in reserve."""
    places: dict[str, int] = {}
    for names in (labels(army), [u.nickname for u in army.units], [u.name for u in army.units]):
        for place, name in enumerate(names):
            places.setdefault(folded(name), place)
    places.pop("", None)
    for key in ("leads", "aboard", "reserve"):
        for name, value in getattr(wishes, key).items():
            for each in (name, value):
                if isinstance(each, str) and folded(each) not in places:
                    raise FileError(f"{where}.{key}: {unknown('unit', each, labels(army))}")
            wish = ids[places[folded(value)]] if isinstance(value, str) else value
            units[places[folded(name)]][key] = wish

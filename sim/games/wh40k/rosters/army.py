"""A whole roster: its units, its detachment, and what of it does nothing here."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sim.games.wh40k.catalogue import checked
from sim.games.wh40k.figures import MOST_MODELS
from sim.games.wh40k.rosters.abilities import built_in_ability, is_glossary
from sim.games.wh40k.rosters.models import UnreadableError, lines_in
from sim.games.wh40k.rosters.reading import Selection, read_tree
from sim.games.wh40k.rosters.units import Unit, is_rule_of, unit_of
from sim.games.wh40k.rosters.words import tidy, words
from terrain import FileError
from terrain.limits import MOST_UNITS

_MOST_PARTS_OF_A_UNIT = 1000


@dataclass(frozen=True)
class Army:
    name: str
    points: int
    """As the file states them."""
    units: list[Unit]
    detachment: str | None
    unsupported: list[str]
    """Beyond those of its units."""
    notes: list[str]


def read_army(path: Path) -> Army:
    root = read_tree(path)
    forces = list(_forces(root))
    holders = set(forces)
    entries = [each for force in forces for each in force.children if each not in holders]
    settings = [each for each in entries if _is_setting(each)]
    chosen = [choice for each in settings for choice in _detachments(each)]
    detachment = _built_in_detachment(chosen[0]) if chosen else None
    idle, notes = chosen[bool(detachment) :], []
    units: list[Unit] = []
    for entry in (each for each in entries if not _is_setting(each)):
        if not (lines := lines_in(entry)):
            idle.append(entry.name)
            notes.append(f"{entry.name} has no profile in the roster, so it is left out")
            continue
        try:
            if sum(1 + len(each.profiles) for each in entry.walk()) > _MOST_PARTS_OF_A_UNIT:
                raise ValueError("has too many selections and profiles for one unit")
            units.append(unit_of(entry, lines, detachment))
        except UnreadableError as error:
            idle.append(entry.name)
            notes.append(f"{entry.name} is left out, for its unreadable profile: {error}")
        except ValueError as error:
            raise FileError(f"{path}: {entry.name}: {error}") from None
        if len(units) > MOST_UNITS or sum(len(u.rules.figures) for u in units) > MOST_MODELS:
            raise FileError(f"{path}: has over {MOST_UNITS} units or {MOST_MODELS} models")
    if not units:
        raise FileError(": ".join([f"{path}: has no units that can be played", *notes[:1]]))

    had = {ability for unit in units for ability in unit.rules.abilities}
    idle += [
        ability.name
        for holder in (*forces, *(part for each in settings for part in each.walk()))
        for ability in holder.profiles
        if not is_glossary(ability, of_models=True)
        and not is_rule_of(detachment, ability.name)
        and built_in_ability(ability.name) not in had
    ]
    total = sum(unit.points for unit in units)
    if root.cost and round(root.cost) != total:
        notes.append(f"the roster states {root.cost:g} points, and its units come to {total}")
    name = root.name if root.name != "Unnamed" else tidy(path.stem) or root.name
    return Army(name, round(root.cost) or total, units, detachment, sorted(set(idle)), notes)


def _forces(selection: Selection) -> Iterator[Selection]:
    """All that holds units. An upgrade may, as an Order of Battle does."""
    yield selection
    for child in selection.children:
        holds = child.kind == "upgrade" and any(each.kind == "unit" for each in child.children)
        if holds or child.kind == "force":
            yield from _forces(child)


def _is_setting(entry: Selection) -> bool:
    """Such as the battle size, the detachment, or which entries the builder shows."""
    configures = entry.kind not in ("unit", "model") or "Configuration" in entry.categories
    return configures and not lines_in(entry)


def _built_in_detachment(name: str) -> str | None:
    known = checked().detachments
    return next((id for id in known if words(known[id].name or id) == words(name)), None)


def _detachments(setting: Selection) -> Iterator[str]:
    if "detachment" in words(setting.name) and setting.children:
        yield from (choice.name for choice in setting.children)
    elif "detachment" in words(setting.group) or _built_in_detachment(setting.name):
        yield setting.name
    else:
        for child in setting.children:
            yield from _detachments(child)

"""The built-in cards, weapons and templates, with a file's own laid over them."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from sim.engine.catalogues import completed
from sim.engine.templates import idle_templates
from sim.games.epic1.armoury import Armoury
from sim.games.epic1.cards import Card, elite_id, make_card, promoted
from sim.games.epic1.schema import RulesSchema
from sim.games.epic1.titans.design import hull_of, make_titan
from terrain import FileError
from terrain.files import read_toml
from terrain.schema import PieceSchema
from terrain.validation import unknown

_DATA = Path(__file__).parent / "data"
_SECTIONS = ("templates", "weapons", "cards", "support", "titans", "hulls")


@cache
def built_in() -> dict[str, Any]:
    parts = [read_toml(_DATA / f"{name}.toml") for name in _SECTIONS if name != "templates"]
    return {section: entries for part in parts for section, entries in part.items()}


@cache
def standard_detachments() -> dict[str, Any]:
    return read_toml(_DATA / "detachments.toml")


@cache
def usual_scenery() -> list[PieceSchema]:
    return [PieceSchema(**piece) for piece in read_toml(_DATA / "scenery.toml")["pieces"]]


def with_built_ins(data: Mapping[str, Any], source: object) -> dict[str, Any]:
    return completed(data, built_in(), _SECTIONS, source)


def equip(
    data: RulesSchema, used: Iterable[str], source: object, elite: Iterable[str] = ()
) -> tuple[dict[str, Card], Armoury]:
    """The cards that are used, those that are also used as `elite`, and their armoury.

    Every card and weapon is checked.
    """
    for name, weapon in data.weapons.items():
        for key, fires in (("vehicles", weapon.vehicles), ("infantry", weapon.infantry)):
            for number, fire in enumerate(fires, 1):
                if fire.template and fire.template not in data.templates:
                    fault = unknown("template", fire.template, data.templates)
                    raise FileError(f"{source}: weapons.{name}.{key}[{number}]: {fault}")
    names = list(dict.fromkeys(used))
    cards = {}
    for index, name in enumerate(dict.fromkeys([*names, *data.card_names])):
        if name in data.titans and name in data.cards:
            raise FileError(f"{source}: titans.{name}: a card has that name: choose another")
        try:
            cards[name] = (
                make_titan(name, index, data.titans[name], data)
                if name in data.titans
                else make_card(name, index, data.cards[name], data.weapons)
            )
        except ValueError as error:
            section = "titans" if name in data.titans else "cards"
            raise FileError(f"{source}: {section}.{name}{error}") from None
    cards = {name: cards[name] for name in names}
    for name in dict.fromkeys(elite):
        cards[elite_id(name)] = promoted(cards[name], len(cards))
    for name in ("burst", "deviation", "field"):
        if data.templates[name].shape != "circle":
            raise FileError(f"{source}: templates.{name}: must be a circle")
    return cards, Armoury(cards, data.templates, data.options, hull_of(data))


def idle_entries(data: RulesSchema) -> Iterator[str]:
    used = {
        fire.template for each in data.weapons.values() for fire in (*each.vehicles, *each.infantry)
    }
    return idle_templates(data.templates, built_in()["templates"].keys(), used)

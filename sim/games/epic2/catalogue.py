"""The built-in figures, with a file's own laid over them and checked against each other."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from sim.engine.catalogues import completed, laid_over
from sim.engine.table_files import with_usual_table
from sim.engine.templates import idle_templates
from sim.games.epic2.schema import RulesSchema
from sim.games.epic2.titans import fitting
from sim.games.epic2.weapons import AT_POINT
from terrain.files import read_toml
from terrain.validation import unknown, validated

_DATA = Path(__file__).parent / "data"
_SECTIONS = ("templates", "weapons", "hulls", "troops", "grounds", "cards")
_USUAL_TABLE = {"width": 180, "depth": 120}


@cache
def built_in() -> dict[str, Any]:
    given: dict[str, dict[str, Any]] = {}
    for name in ("weapons", "troops", "titans", "grounds", "cards"):
        for section, entries in read_toml(_DATA / f"{name}.toml").items():
            given.setdefault(section, {}).update(entries)
    return completed(given, {}, _SECTIONS, _DATA)


@cache
def _checked() -> RulesSchema:
    return validated(RulesSchema, {"version": 1, "game": "epic2", "table": {}} | built_in(), _DATA)


def is_built_in(data: RulesSchema, section: str, name: str) -> bool:
    """Whether an entry is a built-in one that the file has left as it was."""
    return bool(getattr(data, section)[name] == getattr(_checked(), section).get(name))


def with_built_ins(data: Mapping[str, Any], source: object) -> dict[str, Any]:
    return laid_over(
        with_usual_table(data, _USUAL_TABLE), built_in(), _checked(), _SECTIONS, source
    )


def faults_in_figures(data: RulesSchema) -> Iterator[str]:
    """Names that one entry uses and no other defines, and Titans that cannot be built."""
    if data.templates["barrage"].shape != "circle":
        yield "templates.barrage: must be a circle"
    for name, weapon in data.weapons.items():
        for fire in weapon.ways.values():
            if (template := data.templates.get(fire.template)) is None:
                yield f"weapons.{name}: {unknown('template', fire.template, data.templates)}"
            elif fire.effect in (*AT_POINT, "bombs") and template.shape != "circle":
                yield f"weapons.{name}: its template must be a circle"
            elif fire.effect == "flame" and template.shape == "circle":
                yield f"weapons.{name}: a flame needs a 'template' that is a teardrop or triangle"
    for name, hull in data.hulls.items():
        yield from (f"hulls.{name}.{fault}" for fault in fitting.faults_in_hull(hull, data))
    for name, troop in data.troops.items():
        strangers = [w for w in (*troop.weapons, *troop.mounts.values()) if w not in data.weapons]
        for stranger in strangers:
            yield f"troops.{name}: {unknown('weapon', stranger, data.weapons)}"
        if troop.hull and troop.hull not in data.hulls:
            yield f"troops.{name}.hull: {unknown('hull', troop.hull, data.hulls)}"
        elif troop.hull and not strangers:
            yield from (f"troops.{name}.{fault}" for fault in fitting.faults_in_design(troop, data))
    for name, card in data.cards.items():
        for model in (each for models in card.detachments for each in models):
            if model not in data.troops:
                yield f"cards.{name}.detachments: {unknown('troop', model, data.troops)}"
        for model in card.bounties:
            if model not in data.troops:
                yield f"cards.{name}.bounties: {unknown('troop', model, data.troops)}"
        if card.pieces and (turret := card.pieces.turret) and turret not in data.weapons:
            yield f"cards.{name}.pieces.turret: {unknown('weapon', turret, data.weapons)}"
        troops = [data.troops.get(model) for models in card.detachments for model in models]
        if card.mob and any(troop and troop.kind != "gargant" for troop in troops):
            yield f"cards.{name}.mob: a Big Mob has only Gargants"
        if card.pieces and card.pieces.kind not in data.grounds:
            yield f"cards.{name}.pieces: {unknown('kind', card.pieces.kind, data.grounds)}"


def idle_entries(data: RulesSchema) -> Iterator[str]:
    used = {fire.template for each in data.weapons.values() for fire in each.ways.values()}
    return idle_templates(data.templates, built_in()["templates"].keys(), used)

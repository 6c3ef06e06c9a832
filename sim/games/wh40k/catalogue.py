"""The built-in figures, with a file's own laid over them and checked against each other."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from sim.engine.catalogues import completed, laid_over
from sim.engine.table_files import with_usual_table
from sim.games.wh40k.effects.grammar import as_asked
from sim.games.wh40k.effects.schema import Rule
from sim.games.wh40k.schema import RulesSchema
from terrain.files import read_toml
from terrain.validation import unknown, validated

_DATA = Path(__file__).parent / "data"
RULES = ("abilities", "stratagems", "enhancements", "detachments")
SECTIONS = ("weapons", "profiles", "datasheets", "grounds", "modes", *RULES)
_USUAL_TABLE = {"width": "60in", "depth": "44in"}


@cache
def built_in() -> dict[str, Any]:
    given: dict[str, dict[str, Any]] = {}
    for path in sorted(set(_DATA.glob("*.toml")) - {_DATA / "scene.toml"}):
        for section, entries in read_toml(path).items():
            for name, entry in entries.items():
                # A figure is the book's unless it says otherwise.
                sources = {"rest": "book"} | entry.get("sources", {})
                given.setdefault(section, {})[name] = entry | {"sources": sources}
    return completed(given, {}, SECTIONS, _DATA)


@cache
def checked() -> RulesSchema:
    """The built-in sections as a schema's objects, which pydantic need not read again."""
    return validated(RulesSchema, {"version": 1, "game": "wh40k", "table": {}} | built_in(), _DATA)


def with_built_ins(data: Mapping[str, Any], source: object) -> dict[str, Any]:
    return laid_over(with_usual_table(data, _USUAL_TABLE), built_in(), checked(), SECTIONS, source)


def faults_in_figures(data: RulesSchema) -> Iterator[str]:
    """Names that one entry uses and no other defines."""
    for place, what, names, known in _references(data):
        yield from (f"{place}: {unknown(what, name, known)}" for name in names if name not in known)
    groups = {name.partition("/")[0] for name in checked().stratagems}
    groups |= {*data.options.stratagems, *data.detachments}
    shared = {name for detachment in data.detachments.values() for name in detachment.stratagems}
    for name in data.stratagems:
        if name not in shared and name.partition("/")[0] not in groups:
            yield (
                f"stratagems.{name}: no army could have it: begin its id with 'core/', or with"
                " a detachment or a group in options.stratagems and a slash"
            )


def _references(data: RulesSchema) -> Iterator[tuple[str, str, Any, Any]]:
    for name, profile in data.profiles.items():
        yield f"profiles.{name}.weapons", "weapon", profile.weapons, data.weapons
    for name, sheet in data.datasheets.items():
        yield f"datasheets.{name}.models", "profile", sheet.models, data.profiles
        yield f"datasheets.{name}.abilities", "ability", sheet.abilities, data.abilities
        yield f"datasheets.{name}.leads", "datasheet", sheet.leads, data.datasheets
    for name, detachment in data.detachments.items():
        yield f"detachments.{name}.stratagems", "stratagem", detachment.stratagems, data.stratagems
    rules = {f"{part}.{name}": rule for part in RULES for name, rule in getattr(data, part).items()}
    marks = {
        "victor",
        *(effect.mark for rule in rules.values() for effect in rule.every_effect),
    } - {None}
    for place, rule in rules.items():
        yield place, "mode", modes_of(rule), data.modes
    askable = _askable(data, marks)
    for place, entry in (rules | {f"modes.{n}": mode for n, mode in data.modes.items()}).items():
        for term in entry.every_term:
            if term.name in askable:
                what, known = askable[term.name]
                yield place, what, term.words, known
    groups = {name.partition("/")[0] for name in data.stratagems if "/" in name}
    yield "options.stratagems", "group", data.options.stratagems, sorted(groups)


def _askable(data: RulesSchema, marks: Any) -> dict[str, tuple[str, Any]]:
    """For each test that names something, what that is and the names that it may have."""
    return {
        **dict.fromkeys(("mode", "army", "chosen"), ("mode", [*map(as_asked, data.modes)])),
        **dict.fromkeys(("marked", "near"), ("mark", marks)),
        "model has": ("ability", [*map(as_asked, data.abilities)]),
    }


def modes_of(rule: Rule) -> list[str]:
    """Those that a rule can switch on."""
    return [effect.mode for effect in rule.every_effect if effect.mode]

"""Keywords that look misspelt. A file may coin its own, so these can only be warned of."""

from collections.abc import Iterator, Set
from functools import cache
from typing import NamedTuple

from sim.games.wh40k.catalogue import RULES, checked
from sim.games.wh40k.effects.grammar import as_asked
from sim.games.wh40k.effects.schema import Effect, Mode, Rule
from sim.games.wh40k.figures import kind_of_weapon
from sim.games.wh40k.rosters.words import is_a
from sim.games.wh40k.schema import RulesSchema
from sim.games.wh40k.traits import ANTI, OF_WEAPONS, trait
from terrain.spelling import near_miss
from terrain.validation import suggestion

# Those that the core rules ask about, or that weapons are commonly Anti.
_CORE = frozenset(
    (
        *("infantry", "mounted", "beast", "beasts", "swarm", "monster", "vehicle", "walker"),
        *("character", "epic hero", "battleline", "transport", "dedicated transport", "psyker"),
        *("fly", "aircraft", "towering", "titanic", "grenades", "smoke", "fortification"),
    )
)
_ASKING = ("is", "model is", "victim is", "killer is")


class _Use(NamedTuple):
    place: str
    word: str
    asks: bool
    """A rule looks for it. Otherwise a model has it."""


def misspellings(data: RulesSchema) -> Iterator[str]:
    """Each word that is nearly one which would have had an effect.

    What models have is only compared with what the built-in rules look for, since a unit's name
    is a keyword too, and many are alike.
    """
    uses, built_in = dict.fromkeys(_uses(data)), _built_in()
    wanted = _CORE | {use.word for use in built_in if use.asks}
    usual = wanted | {use.word for use in built_in}
    had = usual | {use.word for use in uses if not use.asks}
    for place, word, asks in uses:
        if word not in (had if asks else usual) and (
            meant := near_miss(word, had if asks else wanted)
        ):
            fault = "no model has" if asks else "no built-in rule knows"
            yield f"{place}: {fault} the keyword {word!r}: did you mean {meant!r}?"
    yield from _in_transports(data, had)
    yield from _in_weapon_conditions(data)


def _in_transports(data: RulesSchema, had: Set[str]) -> Iterator[str]:
    """Word by word, since a phrase may join keywords, and may put them in the plural."""
    known = {word for keyword in had for word in keyword.split()}
    for name, sheet in data.datasheets.items():
        hold = sheet.transport
        for word in " ".join([*hold.carries, *hold.bars, *hold.bulky] if hold else []).split():
            if (meant := near_miss(word, known)) and not is_a(word, known):
                fault = f"no model has the keyword {word!r}: did you mean {meant!r}?"
                yield f"datasheets.{name}.transport: {fault}"


def _in_weapon_conditions(data: RulesSchema) -> Iterator[str]:
    """The weapon may be one of an army that is not in this battle."""
    arms = {*map(as_asked, (*OF_WEAPONS, *map(kind_of_weapon, data.weapons)))}
    for section in (*RULES, "modes"):
        for name, entry in getattr(data, section).items():
            for word in _asked(entry, "weapon has"):
                if word not in arms and not word.startswith(ANTI):
                    fix = suggestion(word, sorted(arms))
                    yield f"{section}.{name}: no weapon has {word!r}: {fix}"


@cache
def _built_in() -> frozenset[_Use]:
    return frozenset(_uses(checked()))


def _uses(data: RulesSchema) -> Iterator[_Use]:
    for section in ("datasheets", "profiles"):
        for name, entry in getattr(data, section).items():
            yield from (_Use(f"{section}.{name}", word, False) for word in entry.keywords)
    for place, words in _questions(data):
        yield from (_Use(place, word, True) for word in words if word)


def _questions(data: RulesSchema) -> Iterator[tuple[str, list[str]]]:
    for name, weapon in data.weapons.items():
        abilities = [each for mode in (weapon, *weapon.modes.values()) for each in mode.abilities]
        yield f"weapons.{name}", _banes(abilities)
    for section in RULES:
        for name, rule in getattr(data, section).items():
            yield f"{section}.{name}", [*_asked(rule, *_ASKING), *_asked_by(rule.every_effect)]
    for name, gift in data.enhancements.items():
        yield f"enhancements.{name}", gift.needs
    for name, army in data.detachments.items():
        yield f"detachments.{name}", [army.keyword or "", army.chapter or "", *army.battleline]
    for name, mode in data.modes.items():
        words = _asked(mode, *_ASKING)
        yield f"modes.{name}", [mode.keyword or "", *words, *_asked_by(mode.effects)]


def _asked(entry: Rule | Mode, *tests: str) -> list[str]:
    return [word for term in entry.every_term if term.name in tests for word in term.words]


def _asked_by(effects: list[Effect]) -> list[str]:
    lures = [word for effect in effects for word in effect.closer if word != "other"]
    return lures + _banes([effect.grant for effect in effects if effect.grant])


def _banes(abilities: list[str]) -> list[str]:
    names = (trait(each)[0] for each in abilities)
    return [name.removeprefix(ANTI) for name in names if name.startswith(ANTI)]

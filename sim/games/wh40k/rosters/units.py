"""One unit of a roster."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sim.games.wh40k.catalogue import checked
from sim.games.wh40k.rosters.abilities import Rules, is_glossary
from sim.games.wh40k.rosters.models import Figure, dealt, figures_of, keywords_of
from sim.games.wh40k.rosters.reading import Profile, Selection
from sim.games.wh40k.rosters.sizes import size_for
from sim.games.wh40k.rosters.words import plain, tidy, words
from sim.games.wh40k.traits import OF_MODELS

_KEYWORDS_WITH_RULES = ("aircraft",)


class Kind(NamedTuple):
    """Some models that are just alike."""

    names: tuple[str, ...]
    """Its own, that of its profile, and that of its unit."""
    number: int
    profile: dict[str, Any]
    weapons: list[dict[str, Any]]


@dataclass(frozen=True)
class Unit:
    selection: Selection
    name: str
    nickname: str
    points: int
    """With its enhancement."""
    keywords: list[str]
    core: list[str]
    kinds: list[Kind]
    rules: Rules
    enhancement: str | None
    unsupported: list[str]


def unit_of(selection: Selection, lines: Sequence[Profile], detachment: str | None) -> Unit:
    """Raises `ValueError` for one that cannot be played."""
    figures = figures_of(selection, lines)
    rules, enhancement = Rules(figures), None
    models = {figure.selection for figure in figures}
    for part, holders in dealt(selection, figures, rules.unsupported):
        wargear = part is not selection and part not in models
        if wargear and not enhancement and (enhancement := _enhancement(part, detachment)):
            continue
        if part is not selection:
            for figure in holders:
                figure.keywords += keywords_of(part)
        told = [each for each in part.profiles if not (each.of_model or each.of_weapon)]
        explains = wargear and any(each.kind != "rule" for each in part.profiles)
        told = [each for each in told if not is_glossary(each, of_models=explains)]
        bought = "enhancement" in part.group.lower() or (part.cost and not part.children)
        if (
            wargear
            and bought
            and all(each in told or each.kind == "rule" for each in part.profiles)
        ):
            rules.unsupported.append(part.name)
            continue
        for ability in told:
            if not is_rule_of(detachment, ability.name):
                rules.add(ability, holders, wargear=wargear or len(holders) < len(figures))

    core = [each for each in dict.fromkeys(figures[0].core) if all(each in f.core for f in figures)]
    name = plain(selection.name).partition("[")[0].strip()
    keywords = list(dict.fromkeys([*keywords_of(selection), *filter(None, [name])]))
    # A rule such as "Feel No Pain", with no score, explains the ability that gives the score.
    had = {term for term in OF_MODELS for f in figures for each in f.core if each.startswith(term)}
    had |= {"invulnerable save"} if rules.saves or "invulnerable" in had else set()
    idle = [tidy(each) for each in rules.unsupported]
    idle += [each for each in rules.unmatched if plain(each) not in had]
    idle += [word.title() for word in _KEYWORDS_WITH_RULES if word in keywords]
    if any("d" in figure.line.values.get("m", "").lower() for figure in figures):
        idle.append(f"{selection.name} (its Move is fixed at the mean)")
    if rules.is_leader and not rules.leads:
        idle.append("Leader")
    if "transport" in keywords and not rules.transport:
        idle.append("Transport")
    return Unit(
        selection,
        selection.name,
        selection.nickname,
        max(selection.points, 0),
        keywords,
        core,
        _kinds(figures, selection.name, keywords, core),
        rules,
        enhancement,
        sorted(set(idle) - {""}),
    )


def is_rule_of(detachment: str | None, name: str) -> bool:
    known = checked().detachments.get(detachment or "")
    return bool(known and words(name) in (words(known.name or ""), words(known.rule or "")))


def _enhancement(part: Selection, detachment: str | None) -> str | None:
    for id, known in checked().enhancements.items():
        if id.partition("/")[0] == detachment and words(known.name or "") == words(part.name):
            return id
    return None


def _kinds(figures: list[Figure], unit: str, keywords: list[str], core: list[str]) -> list[Kind]:
    def likeness(figure: Figure) -> str:
        arms = sorted(repr(arm.entry) for arm in figure.arms)
        return repr((figure.name, figure.line, arms, figure.keywords, figure.core, figure.changes))

    marks = list(map(likeness, figures))
    examples, kinds = dict(zip(marks, figures, strict=True)), []
    for mark, number in Counter(marks).items():
        figure = examples[mark]
        names, profile = (figure.name, figure.line.name, unit), figure.characteristics()
        own = [word for word in dict.fromkeys(figure.keywords) if word not in keywords]
        profile |= size_for(names, {*keywords, *own}, profile["wounds"]) | {
            "name": figure.name,
            "keywords": own,
            "core": [each for each in dict.fromkeys(figure.core) if each not in core],
        }
        kinds.append(Kind(names, number, profile, [arm.entry for arm in figure.arms]))
    return kinds

"""Finding the models in a unit's selections, and dealing its weapons and wargear out to them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from sim.games.wh40k.figures import MOST_MODELS, ProfileSchema
from sim.games.wh40k.rosters.arms import Arm, arms_of, distance, score
from sim.games.wh40k.rosters.reading import Profile, Selection
from sim.games.wh40k.rosters.words import plain, tidy, words

_MOST_WEAPONS = 40
_NOT_KEYWORDS = ("", "configuration", "uncategorised", "uncategorized", "new categorylink")


class UnreadableError(ValueError):
    """A model's characteristics are not figures that the rules can use."""


@dataclass(eq=False)
class Figure:
    """One model, as it is being put together."""

    selection: Selection
    line: Profile
    arms: list[Arm] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)
    core: list[str] = field(default_factory=list)
    changes: dict[str, int] = field(default_factory=dict)
    """What its wargear does to its characteristics."""

    @property
    def name(self) -> str:
        return self.selection.name

    def characteristics(self) -> dict[str, Any]:
        values = self.line.values
        try:
            figures = {
                "move": distance(values.get("m", "")),
                "toughness": score(values["t"]),
                "save": score(values.get("sv", "")) or 7,
                "wounds": score(values["w"]),
                "leadership": score(values.get("ld", "")) or 7,
                "oc": score(values.get("oc", "")) or 0,
            }
            ProfileSchema.model_validate(figures | {"base": 32})
        except ValueError:
            raise UnreadableError(tidy(", ".join(values.values()))[:60]) from None
        return figures | self.changes


def keywords_of(selection: Selection) -> list[str]:
    found = (plain(name).removeprefix("faction:").strip() for name in selection.categories)
    return [word for word in found if word not in _NOT_KEYWORDS and not word.endswith(" weapon")]


def lines_in(selection: Selection) -> list[Profile]:
    """The profiles of models, the outermost first."""
    return [line for each in selection.walk() for line in each.profiles if line.of_model]


def figures_of(unit: Selection, lines: Sequence[Profile]) -> list[Figure]:
    """Raises `ValueError` if there are too many."""
    found = _models(unit, unit, lines) or [unit]
    if (count := sum(each.number for each in found)) > MOST_MODELS:
        raise ValueError(f"has {count} models, and the limit is {MOST_MODELS}")
    shared = [line for line in lines if not any(line in _own(each) for each in found)]
    figures = []
    for each in found:
        line = _line_for(each.name, _own(each) or lines, shared)
        figures += [Figure(each, line) for _ in range(each.number)]
    return figures


def _own(selection: Selection) -> list[Profile]:
    return [line for line in selection.profiles if line.of_model]


def _weapons_in(selection: Selection) -> list[Profile]:
    return [line for each in selection.walk() for line in each.profiles if line.of_weapon]


def _models(
    selection: Selection, unit: Selection, lines: Sequence[Profile], carried: bool = False
) -> list[Selection]:
    """A catalogue's `type` is only a hint: models are typed as upgrades, and squads as models."""
    own, is_typed = _own(selection), selection.kind == "model"
    within = carried or is_typed or bool(own and selection is not unit)
    inner = [model for child in selection.children for model in _models(child, unit, lines, within)]
    if inner:
        taken = [words(_line_for(model.name, _own(model) or lines, own).name) for model in inner]
        spare = any(words(line.name) not in taken for line in own)
        return [selection, *inner] if is_typed and spare else inner
    if selection is unit:
        return []
    weapons = [words(line.name) for line in selection.profiles if line.of_weapon]
    if is_typed:
        return [selection] if own or words(selection.name) not in weapons else []
    if own:
        # An unarmed upgrade may only be there to hold the profile of its fellows.
        fellows = any(each.kind == "model" and not _own(each) for each in unit.walk())
        return [] if fellows and not _weapons_in(selection) else [selection]
    return [selection] * (not carried and not weapons and _seems_a_model(selection, unit, lines))


def _seems_a_model(upgrade: Selection, unit: Selection, lines: Sequence[Profile]) -> bool:
    """An armed one is named for a profile; or it stands among models, and is not named for arms."""
    name, weapons = set(words(upgrade.name)), _weapons_in(upgrade)
    if weapons and any(name.issuperset(words(line.name)) for line in lines):
        return True
    gear = {"wargear", "weapon", "option", "loadout"}.union(*(words(w.name) for w in weapons))
    fights = any("melee" in weapon.kind for weapon in weapons)
    return fights and not name & gear and any(each.kind == "model" for each in unit.children)


def _line_for(name: str, lines: Sequence[Profile], shared: Sequence[Profile]) -> Profile:
    """The one with the likest name; or else one that no other model owns, and the humblest."""

    def likeness(line: Profile) -> tuple[float, bool, int]:
        theirs = set(words(line.name))
        common = len(theirs.intersection(words(name)))
        fit = max(common - len(theirs - set(words(name))), -0.5) if common else -1
        return fit, line in shared, -(score(line.values["w"]) or 0)

    return max(lines, key=likeness)


def dealt(
    unit: Selection, figures: list[Figure], unsupported: list[str]
) -> list[tuple[Selection, list[Figure]]]:
    """Arms the models. Returns each of the unit's selections, with the models that have it."""
    arms = {each: arms_of(each, unsupported) for each in unit.walk()}
    models = {figure.selection for figure in figures}

    def deal(selection: Selection, among: list[Figure]) -> Iterator[tuple[Selection, list[Figure]]]:
        inside = set(selection.walk())
        if inside & models:
            holders = [figure for figure in figures if figure.selection in inside]
            takers = [figure for figure in holders if figure.selection is selection] or holders
        else:
            slots = {arm.slot for each in inside for arm in arms[each]}
            queue = sorted(among, key=lambda figure: sum(a.slot in slots for a in figure.arms))
            takers = [queue[n % len(queue)] for n in range(selection.number)]
            holders = list(dict.fromkeys(takers))
        wearers = list(dict.fromkeys(takers))
        yield selection, holders
        # Models first: what a unit holds beside them goes to those with the emptiest hands.
        for child in sorted(selection.children, key=lambda c: models.isdisjoint(c.walk())):
            yield from deal(child, wearers)
        for figure, times in Counter(takers).items():
            for arm in arms[selection]:
                if inside & models:
                    figure.arms += [arm] * all(arm.entry != had.entry for had in figure.arms)
                else:
                    figure.arms += [arm] * (arm.copies if times == 1 else times)
            if len(figure.arms) > _MOST_WEAPONS:
                raise ValueError(f"{figure.name} has over {_MOST_WEAPONS} weapons")

    return list(deal(unit, figures))

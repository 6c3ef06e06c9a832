"""The weapons of one selection, as a scenario file would give them."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from sim.games.wh40k.figures import ModeSchema
from sim.games.wh40k.rosters.reading import Profile, Selection
from sim.games.wh40k.rosters.words import plain, unused, words
from sim.games.wh40k.throws import throw
from sim.games.wh40k.traits import is_of_weapons, trait

_ARROWS = "➤►▶▸➢➣→⤷↳> "
_MODE = re.compile(r"(.+?)(?: ?[\u2013\u2014] ?| - ?|- |: | \()(.+?)\)?")
_COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6} | {
    f"{count}{times}": count for count in range(2, 21) for times in ("", "x")
}


class Arm(NamedTuple):
    entry: dict[str, Any]
    copies: int
    """How many the selection's name promises, as "2 Lascannons" does."""

    @property
    def slot(self) -> str:
        """Weapons of one slot replace each other, so they go to different models."""
        if "range" not in self.entry:
            return "melee"
        return "pistol" if "pistol" in self.entry["abilities"] else "ranged"


def distance(text: str) -> float:
    """In inches. A least move counts as the move, and a random one as its mean.

    >>> [distance(text) for text in ('20+"', '2D6"', "-", '7.5"')]
    [20.0, 7.0, 0.0, 7.5]
    """
    bare = plain(text).strip("\"'+* ").removesuffix("in")
    if bare in ("", "-", "n/a"):
        return 0.0
    return throw(bare).mean if "d" in bare else float(bare)


def score(text: str) -> int | None:
    """
    >>> score("3+*"), score("N/A")
    (3, None)
    """
    match = re.match(r"[0-9]{1,3}", text.strip())
    return int(match[0]) if match else None


def arms_of(selection: Selection, unsupported: list[str]) -> list[Arm]:
    """Adds what cannot be modelled to `unsupported`."""
    groups: dict[tuple[str, bool], dict[str, dict[str, Any]]] = {}
    for name, mode, profile in _named(selection):
        try:
            figures = _figures(profile, unsupported)
        except ValueError:
            unsupported.append(profile.name.lstrip(_ARROWS) or name)
            continue
        modes = groups.setdefault((name, "range" in figures), {})
        if figures not in modes.values():
            modes[unused(mode, modes)] = figures
    arms = []
    for (name, _), modes in groups.items():
        first, *others = modes
        entry = {"name": name, **modes[first]}
        if others:
            entry |= {"mode": first, "modes": {mode: modes[mode] for mode in others}}
        arms.append(Arm(entry, _copies(selection.name, name, alone=len(groups) == 1)))
    return arms


def _named(selection: Selection) -> Iterator[tuple[str, str, Profile]]:
    """Each profile, with the names of its weapon and its mode."""
    profiles = [each for each in selection.profiles if each.of_weapon]
    names = [each.name.lstrip(_ARROWS) or selection.name for each in profiles]
    splits = [_MODE.fullmatch(name) for name in names]
    stems = [split[1].strip() if split else name for name, split in zip(names, splits, strict=True)]
    for profile, name, split, stem in zip(profiles, names, splits, stems, strict=True):
        arrow = profile.name[0] in _ARROWS
        if split and (arrow or stems.count(stem) > 1):
            yield stem, plain(split[2]) or "standard", profile
        elif len(profiles) > 1 and (arrow or (profile.kind and "weapon" not in profile.kind)):
            yield selection.name, name.lower(), profile
        else:
            yield name, "standard", profile


def _copies(selection: str, weapon: str, alone: bool) -> int:
    """
    >>> _copies("Flamer and 2 heavy bolters", "Heavy bolter", False), _copies("2 Up", "2 Up", True)
    (2, 1)
    """
    said, name = words(selection), words(weapon)
    if not name or name[0] in _COUNTS:
        return 1
    for place, word in enumerate(said):
        if word in _COUNTS and (said[place + 1 :][: len(name)] == name or (alone and not place)):
            return _COUNTS[word]
    return 1


def _figures(profile: Profile, unsupported: list[str]) -> dict[str, Any]:
    values = {key: plain(value).rstrip("*") for key, value in profile.values.items()}
    strength = throw(values["s"])
    if strength.dice:
        unsupported.append(f"{profile.name.lstrip(_ARROWS)} (its Strength is fixed at the mean)")
    listed = profile.values.get("keywords", profile.values.get("abilities", ""))
    figures: dict[str, Any] = {
        "attacks": str(throw(values["a"])),
        "strength": int(strength.mean),
        "ap": -min(score(values.get("ap", "").lstrip("-+ ")) or 0, 6),
        "damage": str(throw(values["d"])),
        "abilities": list(dict.fromkeys(_abilities(listed, unsupported))),
    }
    if "melee" not in profile.kind and values.get("range", "melee") != "melee":
        figures["range"] = distance(values["range"]) or -1
    if skill := score(values.get("bs") or values.get("ws") or values.get("bs/ws", "")):
        figures["skill"] = max(skill, 2)
    ModeSchema.model_validate(figures)
    return figures


def _abilities(listed: str, unsupported: list[str]) -> Iterator[str]:
    for given in re.split(r"[,;\n]|\] ?\[|(?<=\+)\.? (?=[A-Z])", listed):
        given = given.strip(" []*^.\xa0")
        text = " ".join(plain(given).split()).replace("twin linked", "twin-linked")
        text = re.sub(r"^anti[- ]+", "anti-", text).replace("one-shot", "one shot")
        text = re.sub(r"^(rapid|sustained|lethal|ignores|indirect)-", r"\1 ", text)
        if text in ("", "-", "n/a", "none"):
            continue
        both = re.fullmatch(r"anti-([^/]+)/([^/]+) (\d\+)", text)
        for each in [f"anti-{both[n]} {both[3]}" for n in (1, 2)] if both else [text]:
            if _is_modelled(each):
                yield each
            else:
                unsupported.append(given)


def _is_modelled(text: str) -> bool:
    try:
        return len(text) < 60 and text.isprintable() and is_of_weapons(trait(text)[0])
    except ValueError:
        return False

"""What a roster's abilities are here. Their text is read for figures, and is never kept."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sim.games.wh40k.catalogue import checked
from sim.games.wh40k.rosters.models import Figure
from sim.games.wh40k.rosters.reading import Profile
from sim.games.wh40k.rosters.transports import hold_of
from sim.games.wh40k.rosters.words import plain, words
from sim.games.wh40k.traits import ANTI, OF_MODELS, OF_WEAPONS, trait

# Rules are rewritten under their old names. Ours is the version whose text has these words.
_SIGNS = {
    "rites-of-battle": r"reduce",
    "finest-hour": r"add 3",
    "objective-secured": r"remains under",
    "target-elimination": r"add 2",
    "shock-assault": r"wound roll",
    "purge-the-foe": r"subtract",
    "for-the-chapter": r"3\+",
    "vow-sworn-bladesmen": r"damage",
    "fury-of-the-first": r"add 1",
    "ballistus-strike": r"half",
    "assault-vehicle": r"advance",
    "might-is-right": r"add 1 to (the )?hit",
    "da-biggest-and-da-best": r"add 4",
    "skulking-horrors": r"d6",
    "vanguard-predator": r"objective",
    "reanimation-protocols": r"d3",
    "their-number-is-legion": r"re-?roll",
    "oath-of-moment": r"hit roll",
}
# Other versions are ours and something more, which is listed.
_MORE = {
    "oath-of-moment": (r"wound roll", "its bonus to Wound rolls"),
    "fury-of-the-first": (r"ignore", "ignoring modifiers"),
}
_NOT_NAMES = {"the", "model", "only", "this", "unit'", "invulnerable", "save"}
_OWNER = r"[\w' -]{1,80}"
_SAVE = re.compile(
    rf"(?:({_OWNER}) ha(?:s|ve) an? )?([2-6])\+{{1,2}}(?: invulnerable save)?"
    r"(?: \(?(?:against )?(ranged|melee)(?: attacks)?(?: only)?\)?)?\.?"
)
_LIST_OF_UNITS = re.compile(r"attached to (?:one of |any of )?the following(?: units?)?:?")
_STANDS_IN = re.compile(r"can be attached to (?:an? )?(.{1,200}?)(?: unit)?, it can be attached")
_GIFT = re.compile(r"(the bearer|this model|models in this unit) ha(?:s|ve) (?:the|an?) (.+?)\.?")


@dataclass
class Rules:
    """What one unit's abilities come to."""

    figures: list[Figure]
    abilities: list[str] = field(default_factory=list)
    saves: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Invulnerable saves against one kind of attack, as abilities of their own."""
    is_leader: bool = False
    leads: list[str] = field(default_factory=list)
    stands_in_for: list[str] = field(default_factory=list)
    """Units whose Leaders may lead it."""
    transport: dict[str, Any] | None = None
    unsupported: list[str] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)
    """Rules that are unsupported too, unless they only explain an ability that it has."""

    def add(self, ability: Profile, holders: list[Figure], *, wargear: bool) -> None:
        name, text = plain(ability.name), " ".join(plain(ability.text).split())
        if name == "leader":
            self._lead(ability.text if _LIST_OF_UNITS.search(text) else "")
        elif name == "attached unit" and (other := _STANDS_IN.search(text)):
            self.stands_in_for += re.split(r",? or (?:an? )?|, (?:an? )?", other[1])
        elif "transport capacity of" in text and "transport" in (name, ability.kind):
            self.transport, whole = hold_of(text)
            if not whole:
                self.unsupported.append(f"{self.figures[0].name} (some limits on passengers)")
        elif not (
            self._built_in(ability, text)
            or ("invulnerable save" in name and self._save(name, text, holders))
            or self._core(name, text, holders)
            or (wargear and self._wargear(text, holders))
        ):
            (self.unmatched if ability.kind == "rule" else self.unsupported).append(ability.name)

    def _built_in(self, ability: Profile, text: str) -> bool:
        known = built_in_ability(ability.name)
        if not known or (text and not re.search(_SIGNS.get(known, ""), text)):
            return False
        self.abilities.append(known)
        if known in _MORE and re.search(_MORE[known][0], text):
            self.unsupported.append(f"{ability.name} ({_MORE[known][1]})")
        return True

    def _lead(self, text: str) -> None:
        """Any sentence after the list of units is a further rule."""
        for line in _LIST_OF_UNITS.split(plain(text), maxsplit=1)[-1].splitlines():
            more = re.search(r"\b(you (can|must)|this (model|unit)|if|cannot)\b", line)
            if more:
                second = "even if" in line
                self.unsupported.append("A second Leader" if second else "Conditions on a Leader")
            items = re.split(r"[■▪•●,;*]|(?:^| )- ", line[: more.start()] if more else line)
            self.leads += [item.strip(" .:") for item in items if words(item)]
        self.is_leader = True

    def _named(self, phrase: str) -> list[Figure]:
        said = set(words(phrase)) - _NOT_NAMES
        by_name = [f for f in self.figures if said and said <= {*words(f.name)}]
        return by_name or [f for f in self.figures if said and said <= {*words(f.line.name)}]

    def _save(self, name: str, text: str, holders: list[Figure]) -> bool:
        in_name = re.search(r"[2-6]\+", name)
        if in_name and "*" not in name and not re.search(r"[2-6]\+|against", text):
            text = in_name[0]
        # A starred score has a footnote, which either says it all or is a condition.
        text = re.sub(r"^[2-6]\+ ?\*[* ]*(?=.*[2-6]\+)", "", text).lstrip("* ")
        match = _SAVE.fullmatch(text)
        if not match:
            # What comes before a condition holds always: "5+, improved to 4+ in melee".
            always = re.match(
                r"[\w ]{0,40}?([2-6])\+(?: invulnerable save)?(?:\. |,? improved)", text
            )
            _give(f"invulnerable {always[1]}+" if always else "", holders)
            return False
        owner, needs, against = match[1] or "", match[2], match[3]
        if re.search(r"\b(while|if|when|each|until|once)\b", owner):
            return False
        if "models in" in owner:
            holders = self.figures
        holders = self._named(owner) or self._named(re.sub(r"\d", "", name)) or holders
        if against and len(holders) < len(self.figures):
            return False
        if against:
            effect = {"grant": f"invulnerable {needs}+", "who": "bearer", "only": [against]}
            self.saves[f"invulnerable-{needs}-{against}"] = {
                "name": f"Invulnerable save ({against})",
                "effects": [effect],
            }
        else:
            _give(f"invulnerable {needs}+", holders)
        return True

    def _core(self, name: str, text: str, holders: list[Figure]) -> bool:
        """Such as "Scouts 6", "Feel No Pain (5+)" or "Deadly Demise D3 (Szarekh model only)"."""
        name = re.sub(r"^scout\b", "scouts", re.sub(r"[(:] ?(d?\d[^()]*)\)?", r" \1", name))
        name, _, only = name.partition("(")
        if OF_MODELS.get(name.strip()) and len(text) < 60:
            number = re.search(r"\b(d?\d+(\+\d)?)", text)
            name = f"{name} {number[1]}" if number and "against" not in text else name
        # Our name for the Benefit of Cover is no ability of a datasheet.
        return name != "cover" and _give(name, self._named(only) if only else holders)

    def _wargear(self, text: str, holders: list[Figure]) -> bool:
        """Only a text that gives its bearer one thing, on no condition."""
        if not (match := _GIFT.fullmatch(text)):
            return False
        gift, holders = match[2], self.figures if "models" in match[1] else holders
        if wounds := re.fullmatch(r"wounds characteristic of ([1-9][0-9]?)", gift):
            for figure in holders:
                figure.changes["wounds"] = int(wounds[1])
            return True
        if keyword := re.fullmatch(r"(smoke|grenades) keyword", gift):
            for figure in holders:
                figure.keywords.append(keyword[1])
            return True
        gift = re.sub(r"^(\d\+) invulnerable save$", r"invulnerable \1", gift)
        return _give(gift.removesuffix(" ability"), holders)


def _give(text: str, holders: Sequence[Figure]) -> bool:
    try:
        name, number = trait(text)
    except ValueError:
        return False
    if name not in OF_MODELS:
        return False
    plus = "+" * (name in ("feel no pain", "invulnerable"))
    for figure in holders:
        figure.core.append(f"{name} {number}{plus}" if OF_MODELS[name] else name)
    return bool(holders)


def built_in_ability(name: str) -> str | None:
    known = checked().abilities
    return next((id for id in known if words(known[id].name or id) == words(name)), None)


def is_glossary(ability: Profile, *, of_models: bool = False) -> bool:
    """Whether it only explains a term that a weapon's profile, or another ability, uses."""
    name = plain(ability.name).replace("twin linked", "twin-linked")
    terms = (*OF_WEAPONS, *OF_MODELS, "leader") if of_models else OF_WEAPONS
    named = re.sub(r" (d?\d\S*|x\S?)$", "", name) in terms
    return ability.kind == "rule" and (named or name == "anti" or name.startswith(ANTI))

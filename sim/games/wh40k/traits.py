"""Weapon abilities and core abilities, as datasheets print them: "Sustained Hits 2"."""

import re
from collections.abc import Iterable
from functools import cache
from typing import TypeAlias

from sim.games.wh40k.throws import Throw, throw
from terrain.validation import unknown

Traits: TypeAlias = dict[str, Throw]
"""Abilities by name, each with its number, or with 0 if it has none."""

# Each name, and whether a number follows it.
OF_WEAPONS = dict.fromkeys(("rapid fire", "melta", "sustained hits"), True) | dict.fromkeys(
    (
        *("assault", "blast", "devastating wounds", "extra attacks", "hazardous", "heavy"),
        *("ignores cover", "indirect fire", "lance", "lethal hits", "one shot", "pistol"),
        *("precision", "psychic", "torrent", "twin-linked"),
    ),
    False,
)
OF_MODELS = dict.fromkeys(
    ("deadly demise", "feel no pain", "firing deck", "invulnerable", "scouts"), True
) | dict.fromkeys(
    ("cover", "deep strike", "fights first", "infiltrators", "lone operative", "stealth"), False
)
ANTI = "anti-"
_SCORES = ("feel no pain", "invulnerable", ANTI)
_FORM = re.compile(r'(.+?)(?: (\d*d[36](?:\+\d+)?|\d+)[+"]?)?')


@cache
def trait(text: str) -> tuple[str, Throw]:
    """An ability's name and number.

    >>> [(name, str(x)) for name, x in map(trait, ["Anti-Fly 4+", "Melta D3", "Lance"])]
    [('anti-fly', '4'), ('melta', 'D3'), ('lance', '0')]
    """
    match = _FORM.fullmatch(" ".join(text.lower().split()))
    name, number = match.groups() if match else ("", None)
    known = OF_WEAPONS | OF_MODELS
    if name not in known and not name.startswith(ANTI):
        raise ValueError(unknown("ability", text, [*known, "anti-KEYWORD"]))
    if known.get(name, True) != bool(number):
        raise ValueError(f"{text!r} {'takes no' if number else 'needs a'} number")
    value = throw(number or "0")
    if name.startswith(_SCORES) and (value.dice or not 2 <= value.plus <= 6):
        raise ValueError(f"{text!r} needs a score from 2+ to 6+")
    return name, value


def is_of_weapons(name: str) -> bool:
    return name not in OF_MODELS


def with_trait(traits: Traits, name: str, value: Throw) -> None:
    """Add an ability. One that is had twice counts once, at its best."""
    had = traits.get(name)
    if had is None or (
        value.mean < had.mean if name.startswith(_SCORES) else value.mean > had.mean
    ):
        traits[name] = value


def traits_of(texts: Iterable[str]) -> Traits:
    traits: Traits = {}
    for text in texts:
        with_trait(traits, *trait(text))
    return traits

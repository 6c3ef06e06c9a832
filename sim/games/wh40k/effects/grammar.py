"""How conditions are written: "not other is monster, vehicle or within 6"."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from sim.games.wh40k.terms import Deed, Fate, Gait, Phase
from terrain.spelling import folded
from terrain.validation import unknown

MOMENTS = ("battle-start", "phase-start", "commanding", "phase-end", "turn-end")
"""The triggers that are about no unit."""
_ROLLS = (
    *("hit", "wound", "save", "damage", "attacks", "advance", "charge"),
    *("desperate-escape", "hazardous", "reanimation"),
)
_PLAIN = (
    *("ranged", "melee", "mortal", "closest", "focused", "sees other", "engaged with attached"),
    *("on table", "in reserves", "engaged", "engaged with other", "bearer engaged with other"),
    *("below strength", "below half", "shocked", "leading", "attached", "empty"),
    *("on objective", "on own objective", "model on own objective", "character on far objective"),
    *("targeted", "was hit", "lost models"),
    *("victim is bearer", "rolled for bearer", "victim fell below half"),
    *("can shoot", "can charge", "can fight", "can arrive", "can embark", "can lead"),
)
_WITH_INCHES = (
    "within",
    "attack within",
    "bearer within",
    "wholly within",
    "clear of",
    "can throw",
)
_WITH_WORDS = (
    *("is", "model is", "victim is", "killer is", "weapon has", "did", "cause", "roll", "move"),
    *("mode", "army", "chosen", "marked", "near", "model has", "phase"),
)
_VOCABULARIES = {
    "did": [*map(str, Deed)],
    "move": [*map(str, Gait)],
    "phase": [*map(str, Phase)],
    "roll": [*_ROLLS],
    "cause": ["command", *map(str, Fate)],
}
NAMES = sorted((*_PLAIN, *_WITH_INCHES, *_WITH_WORDS), key=len, reverse=True)
_PREFIXES = ("not", "some", "other")
_WITH_IDS = ("mode", "army", "chosen", "model has", "weapon has")
OF_AN_ATTACK = (
    *("ranged", "melee", "mortal", "closest", "focused", "attack within", "weapon has"),
    *("model is", "model has", "model on own objective"),
)
"""The tests that need a model or a weapon, which a trigger does not give."""

as_asked = lru_cache(maxsize=4096)(folded)
"""The id of a mode, ability or weapon, as a term's `words` have it."""


class Term(NamedTuple):
    """One test. Of several `words`, any will do."""

    name: str
    words: tuple[str, ...]
    inches: float
    negated: bool
    some: bool
    """It is asked of each of the army's units, and one will do."""
    other: bool
    """It is asked of the other unit."""


@cache
def terms_of(condition: str) -> tuple[Term, ...]:
    """The alternatives of a condition.

    >>> [(t.name, t.words, t.negated) for t in terms_of("not other is fly, beast or shocked")]
    [('is', ('fly', 'beast'), True), ('shocked', (), False)]
    """
    return tuple(map(_term, " ".join(condition.lower().split()).split(" or ")))


def _term(text: str) -> Term:
    flags = []
    for prefix in _PREFIXES:
        flags.append(text.startswith(f"{prefix} "))
        text = text.removeprefix(f"{prefix} ") if flags[-1] else text
    name = next((each for each in NAMES if f"{text} ".startswith(f"{each} ")), None)
    if name is None:
        raise ValueError(unknown("condition", text, NAMES))
    rest = text[len(name) :].strip()
    if bool(rest) == (name in _PLAIN):
        raise ValueError(f"{name!r} must be followed by {'nothing' if rest else 'what it asks of'}")
    if name in _WITH_INCHES:
        if not rest.replace(".", "", 1).isdecimal():
            raise ValueError(f"{name!r} must be followed by a number of inches, not {rest!r}")
        return Term(name, (), float(rest), *flags)
    words = tuple(word.strip() for word in rest.split(",") if rest)
    for word in words:
        if not word or word not in _VOCABULARIES.get(name, words):
            raise ValueError(
                f"after {name!r}: {unknown('word', word, _VOCABULARIES.get(name, ()))}"
            )
    return Term(name, tuple(map(as_asked, words)) if name in _WITH_IDS else words, 0, *flags)


def terms_in(conditions: Iterable[str]) -> list[Term]:
    return [term for condition in conditions for term in terms_of(condition)]


def checked_condition(condition: str) -> str:
    terms_of(condition)
    return condition

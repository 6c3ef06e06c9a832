"""What a lasting effect's conditions can ask about, which depends on what it changes.

Each set follows the `Context` that `lasting` or `attacks` gives such an effect.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from sim.games.wh40k.effects.grammar import OF_AN_ATTACK, terms_in
from sim.games.wh40k.traits import is_of_weapons, trait

if TYPE_CHECKING:
    from sim.games.wh40k.effects.schema import Effect

IN_ATTACKS = ("attacks", "skill", "strength", "ap", "damage", "hit", "wound")
"""The stats and rolls of an attack itself."""

_MODEL = frozenset({"model is", "model has", "model on own objective"})
_BLOW = frozenset(
    {
        *("ranged", "melee", "weapon has", "attack within"),
        *("other", "within", "bearer within", "wholly within", "sees other"),
        *("engaged with other", "bearer engaged with other"),
    }
)
_AIM = frozenset({"closest", "focused"})
_TRIGGER = frozenset(
    {
        *("victim is", "killer is", "victim is bearer", "victim fell below half"),
        *("rolled for bearer", "cause", "move", "roll", "targeted", "was hit", "lost models"),
    }
)
_SCARCE = _BLOW | _TRIGGER | {*OF_AN_ATTACK}


def _given(effect: "Effect") -> frozenset[str]:
    """Those of the scarce tests that have an answer when an effect is looked up."""
    what = trait(effect.grant)[0] if effect.grant else effect.stat or effect.roll
    if effect.incoming:
        return _BLOW | (_MODEL if what == "damage" else _AIM)
    if what in (*IN_ATTACKS, "any") or (effect.grant and is_of_weapons(str(what))):
        return _BLOW | _MODEL | _AIM
    if what == "feel no pain":
        return _BLOW | _MODEL | {"mortal"}
    if what in ("save", "invulnerable", "cover"):
        return _BLOW | _MODEL
    return _MODEL if effect.stat or effect.grant else frozenset()


def unanswerable(effect: "Effect", conditions: Sequence[str]) -> Iterator[str]:
    what = effect.stat or effect.roll or effect.grant or effect.permit
    missing = _SCARCE - _given(effect)
    for term in terms_in(conditions):
        # The other unit is known only as a whole.
        blind = term.other and ("other" in missing or term.name in _MODEL)
        if blind or term.name in missing:
            asked = f"{'other ' * term.other}{term.name}"
            yield (
                f"{asked!r} can never hold for the {'incoming ' * effect.incoming}"
                f"{effect.primitive} {what!r}: {_why(term.name)}"
            )


def _why(test: str) -> str:
    if test in _TRIGGER:
        return "it is asked of a trigger, so put it in the 'only' of a rule that has a 'when'"
    if test in _MODEL:
        return "no one model is in question, so ask about the unit"
    if test in ("mortal", *_AIM):
        return "it is not known when that applies"
    return "that applies outside any attack, with no weapon or other unit"

"""Refusing a rule that could never do what it says, or that would ask about itself for ever."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from sim.games.wh40k.effects.grammar import MOMENTS, OF_AN_ATTACK, terms_in
from sim.games.wh40k.effects.scopes import IN_ATTACKS, unanswerable
from sim.games.wh40k.traits import trait

if TYPE_CHECKING:
    from sim.games.wh40k.effects.schema import Clause, Effect

_UNITS = ("unit", "other", "enemies")
_LASTING = (*_UNITS, "army", "bearer", "others")
# Each primitive's own keys, and whom it may be for.
_FORMS = {
    "stat": (("set", "multiply", "add", "incoming", "until"), _LASTING),
    "roll": (
        ("add", "reroll", "critical", "needs", "fix", "ignore", "incoming", "until"),
        _LASTING,
    ),
    "grant": (("until",), _LASTING),
    "permit": (("until",), (*_UNITS, "army")),
    "act": (("amount", "closer", "haven"), ("unit", "other")),
    "harm": (("amount", "pool", "needs", "most"), (*_UNITS, "line")),
    "test": (("add",), (*_UNITS, "line")),
    "mode": (("instead", "until"), (*_UNITS, "army")),
    "mark": (("most", "inches", "until"), (*_UNITS, "army", "victim", "objective", "point")),
    "revive": (("amount",), ("unit", "other")),
    "on": (("plus", "then", "otherwise"), ("unit",)),
}
_MOVES = "act = 'move' or 'fall-back'", lambda effect: effect.act in ("move", "fall-back")
# By primitive, the keys that only some of its uses read, and which those are.
_NEEDS: dict[tuple[str, str], tuple[str, Callable[["Effect"], bool]]] = {
    **dict.fromkeys([("act", "amount"), ("act", "closer"), ("act", "haven")], _MOVES),
    ("harm", "needs"): ("a 'pool'", lambda effect: effect.pool is not None),
    ("test", "add"): ("test = 'battle-shock'", lambda effect: effect.test == "battle-shock"),
    ("mark", "most"): ("who = 'objective'", lambda effect: effect.who == "objective"),
    ("mark", "inches"): ("who = 'point'", lambda effect: effect.who == "point"),
    ("mode", "instead"): ("a unit as its 'who'", lambda effect: effect.who != "army"),
}
_ATTACK_ROLLS = ("hit", "wound")
_ADDED_TO = (*_ATTACK_ROLLS, "save", "advance", "charge", "battle-shock", "desperate-escape")
_PRINTED = ("deadly demise", "firing deck", "one shot", "extra attacks", "psychic")
# Dice are in the air at these, and so nothing may move or die.
_MIDWAY = (
    *("aimed", "rolled", "paying", "testing", "mortal-wound"),
    *("hurt", "slain", "destroyed", "consolidating"),
)
_ONLY_AT = {
    "last-blow": ("slain",),
    "last-shot": ("slain",),
    "steady": ("testing", "failed"),
    "desperate-escape": ("falling-back", "enemy falling-back"),
    "cost": ("paying",),
    "bearer": (*MOMENTS, "fought"),
    "wounds": (*MOMENTS, "fought"),
}
_OF_TRIGGERS = (
    *("phases", "optional", "army", "anywhere", "in_reserves"),
    *("once", "each_unit", "choose", "pick", "where"),
)
_FOR_A_UNIT = ("act", "harm", "test", "revive")
_DEEPEST = 4


def _listed(words: Sequence[str]) -> str:
    return ", ".join(map(repr, words))


def faults_in_clause(clause: "Clause") -> Iterator[str]:
    if not clause.when:
        given = [key for key in _OF_TRIGGERS if getattr(clause, key)]
        if given := given + ["until"] * (clause.until != "phase"):
            yield f"give a trigger as 'when', or leave out {given[0]!r}"
        yield from faults_in_lasting(clause.effects, clause.only)
        return
    if clause.each_unit and not clause.once:
        yield "'each_unit' needs 'once'"
    for choice in (clause, *clause.choose.values()):
        if choice.where and not choice.pick:
            yield "'where' needs a 'pick'"
        yield from _with_no_attack(choice.only)
    if not (clause.effects or (clause.choose and all(c.effects for c in clause.choose.values()))):
        yield "give some 'effects'"
    rebate = clause.optional and all(effect.stat == "cost" for effect in clause.all_effects)
    if "paying" in clause.when and not rebate:
        yield "a rule for 'paying' is 'optional', and changes only the stat 'cost'"
    if _depth(clause.all_effects) > _DEEPEST:
        yield f"'on' may be nested {_DEEPEST} deep"
    for effect in clause.all_effects:
        yield from _faults_in_effect(effect, clause.when)
        if clause.army and effect.who == "unit" and effect.primitive in _FOR_A_UNIT:
            yield f"an 'army' rule has no unit of its own: give {effect.primitive!r} a 'who'"


def _depth(effects: Sequence["Effect"]) -> int:
    depth = 0
    while dice := [effect for effect in effects if effect.on]:
        depth, effects = depth + 1, [each for die in dice for each in (*die.then, *die.otherwise)]
    return depth


def faults_in_lasting(effects: Sequence["Effect"], only: Sequence[str] = ()) -> Iterator[str]:
    """Those that are always on, or are on while a mode is."""
    yield from _circular(only, ("can ",))
    for effect in effects:
        if not effect.key:
            yield "only stat, roll, grant and permit work with no trigger as 'when'"
        elif effect.who not in ("unit", "bearer", "others") or effect.until:
            yield "with no trigger as 'when', an effect is for its own unit, and has no 'until'"
        yield from _faults_in_effect(effect, ())
        yield from unanswerable(effect, only)


def faults_without_bearer(effects: Sequence["Effect"]) -> Iterator[str]:
    if any(each.who in ("bearer", "others") or each.revive == "bearer" for each in effects):
        yield "only an ability or an enhancement has a bearer"


def _faults_in_effect(effect: "Effect", when: Sequence[str]) -> Iterator[str]:
    primitive = effect.primitive
    keys, whos = _FORMS[primitive]
    given = {*effect.model_dump(exclude_defaults=True, exclude={"then", "otherwise"})}
    given |= {key for key in ("then", "otherwise") if getattr(effect, key)}
    for key in sorted(given - {primitive, *keys, "only", "who", "where"}):
        yield f"{primitive!r} takes no {key!r}: it takes {_listed(keys)}"
    for key in sorted(given):
        if (needs := _NEEDS.get((primitive, key))) and not needs[1](effect):
            yield f"{key!r} does nothing without {needs[0]}"
    if effect.most == 0 or (effect.mark and effect.most not in (None, 1)):
        yield "a mark's 'most' can only be 1" if effect.mark else "'most' is at least 1"
    if effect.who not in whos:
        yield f"{primitive!r} cannot be for {effect.who!r}: its 'who' is one of {_listed(whos)}"
    if effect.where and effect.who != "enemies":
        yield "an effect's 'where' needs who = 'enemies'"
    if primitive in ("stat", "roll") and not given & {*keys} - {"incoming", "until"}:
        yield f"say how {primitive!r} is changed, with one of {_listed(keys[:-2])}"
    if effect.on and not (effect.then or effect.otherwise):
        yield "'on' needs 'then' or 'otherwise'"
    if effect.key or effect.mode:
        yield from _circular(effect.only, ("can ", "mode ") if effect.mode else ("can ",))
    at_once = list(when) == ["rolled"] and (effect.reroll or effect.fix)
    for key in sorted(given - {"roll", "reroll", "fix", "only"}) if at_once else ():
        yield f"a die is re-rolled or fixed at once: give {key!r} an effect of its own"
    lasts = effect.key and not at_once
    yield from _with_no_attack([*([] if lasts else effect.only), *effect.plus, *effect.where])
    yield from _faults_in_change(effect, when)
    yield from _faults_in_timing(effect, when)
    if lasts:
        yield from unanswerable(effect, effect.only)


def _with_no_attack(conditions: Sequence[str]) -> Iterator[str]:
    for term in terms_in(conditions):
        if term.name in OF_AN_ATTACK:
            yield (
                f"{term.name!r} is asked of an attack or its model, not as a rule is used:"
                " put it in the 'only' of an effect that lasts"
            )


def _circular(conditions: Sequence[str], starts: tuple[str, ...]) -> Iterator[str]:
    for term in terms_in(conditions):
        if f"{term.name} ".startswith(starts):
            yield f"what lasts cannot depend on {term.name!r}, which depends on what lasts"


def _faults_in_change(effect: "Effect", when: Sequence[str]) -> Iterator[str]:
    what, roll = effect.stat or effect.roll, effect.roll
    if effect.incoming and what not in IN_ATTACKS:
        yield f"'incoming' is for {_listed(IN_ATTACKS)}"
    by_model = effect.stat == "damage" if effect.incoming else roll in (None, "save", *IN_ATTACKS)
    if effect.who in ("bearer", "others") and not by_model:
        yield f"this change to {what!r} is for a whole unit, not for {effect.who!r}"
    scaled = effect.set is not None or effect.multiply
    if effect.stat == "damage" and scaled and not effect.incoming:
        yield "a unit's own 'damage' takes only 'add'"
    if effect.stat == "cost" and (scaled or effect.add > -1):
        yield "'cost' takes only an 'add' of -1 or less"
    if effect.stat == "cost" and effect.only:
        yield "'cost' takes no 'only': give the conditions to the rule"
    if effect.grant and trait(effect.grant)[0] in _PRINTED:
        yield f"{effect.grant!r} cannot be granted: give it to a profile or a weapon"
    if roll and effect.add and roll not in _ADDED_TO:
        yield f"'add' is for the rolls {_listed(_ADDED_TO)}"
    if roll and (effect.critical or effect.needs) and roll not in _ATTACK_ROLLS:
        yield f"'critical' and 'needs' are for the rolls {_listed(_ATTACK_ROLLS)}"
    if effect.ignore and roll != "any":
        yield "'ignore' needs roll = 'any'"
    if effect.reroll or effect.fix:
        lasts = not effect.fix and roll in _ATTACK_ROLLS
        if roll == "battle-shock":
            yield "a Battle-shock test cannot be re-rolled or fixed"
        elif list(when) != ["rolled"] and not (lasts and not any("rolled" in t for t in when)):
            yield f"to re-roll or fix the roll {roll!r}, give when = ['rolled']"


def _faults_in_timing(effect: "Effect", when: Sequence[str]) -> Iterator[str]:
    what = str(effect.act or effect.test or effect.revive or effect.stat)
    if (triggers := _ONLY_AT.get(what)) and not (when and {*when} <= {*triggers}):
        yield f"{effect.primitive} {what!r} works only 'when' {_listed(triggers)}"
    midway = [trigger for trigger in when if trigger.removeprefix("enemy ") in _MIDWAY]
    if effect.stirs and midway:
        yield (
            f"{effect.primitive!r} cannot interrupt {midway[0]!r}: 'mark' the unit then,"
            " and act on the mark at a later trigger"
        )

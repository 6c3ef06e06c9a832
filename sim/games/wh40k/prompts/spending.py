"""Stratagems and abilities as they are offered to a person: when, for how much, and to what end."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from shapely.geometry.base import BaseGeometry

from sim.engine.decisions import Decision
from sim.engine.prompts import Prompt
from sim.games.wh40k.effects.occasions import Occasion
from sim.games.wh40k.effects.offers import Offer, described
from sim.games.wh40k.effects.schema import Effect, Rule
from sim.games.wh40k.moving import sites
from sim.games.wh40k.prompts import stakes
from sim.games.wh40k.prompts.walking import around
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import ENOUGH, Phase, Use

# In which {0} is the unit that it happens to, and {1} its targets.
_MOMENTS = {
    "battle-start": "The battle begins",
    "phase-start": "The phase begins",
    "commanding": "It is the Command phase",
    "phase-end": "The phase is ending",
    "turn-end": "The turn is ending",
    "falling-back": "{0} is to Fall Back",
    "moving": "{0} is about to move",
    "moved": "{0} has moved",
    "arrived": "{0} has arrived",
    "charge-declared": "{0} declares a charge on {1}",
    "charged": "{0} has charged {1}",
    "selected": "{0} is selected",
    "aimed": "{0} targets {1}",
    "attacked": "{0} has attacked {1}",
    "consolidating": "{0} is to consolidate",
    "consolidated": "{0} has consolidated",
    "fought": "{0} has fought",
    "testing": "{0} must test for Battle-shock",
    "failed": "{0} has failed a Battle-shock test",
    "mortal-wound": "{0} suffers a mortal wound",
    "hurt": "{0} is wounded",
    "slain": "{0} loses a model",
    "destroyed": "{0} is destroyed",
}
_ACTS = {
    "fight-next": "fights next",
    "last-blow": "fights before it is removed",
    "last-shot": "shoots before it is removed",
    "withdraw": "goes into reserve",
    "lend": "lends an ability",
}
_MANY = ("hit", "wound", "save")
"""Rolls that come by the dozen, and are waved away together."""
_TESTS = {"steady": "passes its test", "shocked": "Battle-shocked"}
_STATS = {"ap": "AP", "oc": "OC", "cost": "CP"}


def prompt(decision: Decision, view: State) -> Prompt:
    offers: Mapping[Use, Offer] = decision.facts["offers"]
    occasion: Occasion | None = decision.facts.get("occasion")
    roll = occasion.roll if occasion else None
    # Each roll may be re-rolled just after it is made, and a unit's attacks make dozens.
    # Waving them away on overwatch would also lose the re-roll of the charge that follows.
    many = roll and roll.blow and view.phase in (Phase.SHOOTING, Phase.FIGHT)

    def words(option: Any) -> str | None:
        if option not in offers:
            return "Keep them all" if option == ENOUGH else None
        source = offers[option].source
        use = option._replace(unit=None) if option.unit == decision.subject else option
        return described(view, source, use) + f" · {source.cost} CP" * (source.cost is not None)

    def detail(option: Any) -> str:
        if option not in offers:
            return "every roll until the next unit is selected" if option == ENOUGH else ""
        rule, effects = offers[option].source.clause, offers[option].effects
        if isinstance(rule, Rule) and rule.also and all(effect.mark for effect in effects):
            return gist_of_marks(view, rule)
        return gist(view, effects)

    def shape(option: Any) -> BaseGeometry | None:
        """The unit that a use is on, if nothing else that is offered is on the same one."""
        units = [use.other or use.unit for use in offers]
        unit = (option.other or option.unit or "") if option in offers else ""
        alone = unit and unit != decision.subject and units.count(unit) == 1
        return (
            around(view, sites.standing(view, [unit]), 0) if alone and view.on_table(unit) else None
        )

    kind = roll and ("hit, wound and save" if roll.kind in _MANY else roll.kind.replace("-", " "))
    names = dict.fromkeys(
        offer.source.name + f" on {kind} rolls" * bool(roll) for offer in offers.values()
    )
    if occasion:
        question, about = _moment(view, occasion)
    else:
        bought = decision.facts["bought"]
        question, about = f"{bought.name} costs {bought.cost} CP. Do you pay less?", ""
    return Prompt(
        question,
        nothing="Keep the roll" if roll else "Pass" if occasion else "Pay in full",
        words=words,
        shape=shape,
        detail=detail,
        about=about,
        rolled=stakes.purpose_of(occasion) if occasion else {},
        unlisted=[] if many else [ENOUGH],
        routine=list(names) if ENOUGH in decision.facts["options"] else (),
    )


def _moment(state: State, occasion: Occasion) -> tuple[str, str]:
    """What has happened, and what hangs on it."""
    unit = occasion.unit and state.name_of(occasion.unit)
    if roll := occasion.roll:
        fell, about = stakes.of_roll(state, str(occasion.unit), roll)
        return f"{unit}, {roll.kind.replace('-', ' ')} roll: {fell}", about
    told = _MOMENTS.get(occasion.trigger, "You may act")
    return told.format(unit, " and ".join(map(state.name_of, occasion.targets))), ""


def gist(state: State, effects: Sequence[Effect]) -> str:
    """A reminder of what some effects do. Their conditions follow in brackets."""
    told = (
        _told(state, each)
        + " in attacks on it" * each.incoming
        + f" ({', '.join(map(_condition, each.only))})" * bool(each.only)
        for each in [e for e in effects if not e.mark] or effects
    )
    return "; ".join(dict.fromkeys(told))


def gist_of_marks(state: State, rule: Rule) -> str:
    """A rule that only leaves a mark does its work in the clauses that ask about the mark."""
    told = []
    for part in rule.also:
        when = "when a model is slain, " if "slain" in part.when else "later, " * bool(part.when)
        aimed = any("other marked" in test for effect in part.effects for test in effect.only)
        bare = [
            e.model_copy(update={"only": [t for t in e.only if "marked" not in t]})
            for e in part.effects
        ]
        told.append(when + gist(state, bare) + " against the marked enemy" * aimed)
    return "; ".join(told)


def _told(state: State, effect: Effect) -> str:
    if effect.on:
        return f"on a {effect.on}+, {gist(state, effect.then) or 'no harm'}"
    if effect.stat:
        name = _STATS.get(effect.stat, effect.stat.capitalize())
        if effect.set is not None:
            return f"{name} becomes {effect.set:g}"
        if effect.stat in ("ap", "save", "skill", "leadership") and effect.add:
            return f"{name} {'better' if effect.add > 0 else 'worse'} by {abs(effect.add):g}"
        change = f"\u00d7{effect.multiply:g}" if effect.multiply else f"{effect.add:+g}"
        return f"{name} {change}" if effect.multiply or effect.add else f"no worse {name}"
    if effect.roll:
        return _of_rolls(effect)
    if effect.harm:
        pool = f"{effect.pool} dice: each {effect.needs}+ costs " if effect.pool else ""
        pool = f"a {effect.needs}+ costs " if str(effect.pool) == "1" else pool
        return f"{pool}{effect.amount} {effect.harm}".replace("1 mortal wounds", "a mortal wound")
    if effect.mode:
        return gist(state, state.forces.data.modes[effect.mode].effects)
    if effect.act:
        far = f' {effect.amount}"' if effect.act in ("move", "fall-back") else ""
        return _ACTS.get(effect.act, f"may {effect.act.replace('-', ' ')}{far} now")
    if effect.test:
        return _TESTS.get(effect.test, f"a {effect.test.capitalize()} test")
    if effect.permit:
        return f"may {effect.permit}"
    if effect.revive:
        return "comes back" if effect.revive == "bearer" else f"regains {effect.amount} wounds"
    return f"gains {effect.grant.title()}" if effect.grant else "marks it for this rule"


def _condition(test: str) -> str:
    """
    >>> _condition("mode tactical"), _condition("not mode tactical"), _condition("ranged")
    ('with Tactical', 'without Tactical', 'ranged')
    """
    if mode := re.fullmatch(r"(not )?(?:mode|army) (\S+)", test):
        return f"{'without' if mode[1] else 'with'} {mode[2].replace('-', ' ').title()}"
    return test


def _of_rolls(effect: Effect) -> str:
    rolls = "the roll" if effect.roll == "any" else f"{effect.roll} rolls"
    if effect.reroll:
        return f"re-roll {'it' if effect.roll == 'any' else rolls}" + " of 1" * (
            effect.reroll == "ones"
        )
    if effect.fix:
        return f"one die becomes a {effect.fix}"
    if effect.critical or effect.needs:
        what = "are critical on" if effect.critical else "need"
        return f"{rolls} {what} {effect.critical or effect.needs}+"
    return f"{effect.add:+g} to {rolls}" if effect.add else f"no penalty to {rolls}"

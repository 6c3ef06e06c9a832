"""Plays on two battles that differ only in one secret, and compares all that the enemy is given.

That is its copy of the record, its view, and each of its decisions: the facts, the menu and the
refusals. They must be the same until an event that is allowed to tell the secret.
"""

from collections.abc import Callable, Mapping
from itertools import zip_longest
from random import Random
from typing import NamedTuple

import numpy as np
import shapely

from sim.engine.errors import IllegalAnswerError
from terrain import Table
from terrain.zones import Band

_MOST_DECISIONS = 200


def _unused(decision, script):
    """Another answer: if possible one that is never given later, so as not to be a mere swap."""
    others = [answer for answer in decision.menu if answer != script[0]]
    return next((answer for answer in others if answer not in script), others[0])


class Secret(NamedTuple):
    told_by: set[str]
    """The events that may be the first to differ."""
    other: Callable = _unused
    """Another answer, which should look the same to the enemy."""
    spoilt_by: str | None = None
    """The topic of an open act that would give the secret away early, and is always declined."""
    until: str | None = None
    """The topic of the owner's own question that is the first to differ, as it shows its hand."""
    found_in: str | None = None
    """A scenario that has it in some battles, if the playthrough's does not."""


# Each game's secret decisions, by topic. None is an open act, which is secret only when declined.
SECRETS = {
    "epic1": {
        "order": Secret({"revealed"}),
        "conceal": Secret({"marker-removed"}, spoilt_by="reveal"),
        # An empty pool cannot call, and a dispenser's load shows when a mine is turned over.
        "support": Secret({"supported", "called", "marker-removed"}),
        "mines": Secret({"marker-removed"}, lambda _, script: script[0][::-1]),
        "enlist": Secret(set(), until="set-up"),
        "vanguard": Secret(set(), until="set-up", found_in="titanicus/random"),
        "cargo": Secret({"debriefed"}, found_in="titanicus/random"),
        **dict.fromkeys(("snap-fire", "reveal", "call", "strike", "flank")),
    },
    "epic2": {
        "order": Secret({"revealed"}),
        "conceal": Secret({"marker-removed"}, spoilt_by="reveal", found_in="epic2/the-line"),
        "reveal": None,
    },
    "hulk": {
        # It is asked even of counters that are alike, and then has no other answer.
        "blip": Secret(
            {"turned-over"}, lambda asked, script: max(asked.menu, key=script[0].__ne__)
        ),
        "react": None,
    },
    "wh40k": {},
}


def difference(one, other, where=""):
    """Where two values first differ, through every container and attribute, order included."""
    if one is other or (callable(one) and callable(other)):
        return None
    if type(one) is not type(other):
        return where
    if isinstance(one, np.ndarray):
        return None if np.array_equal(one, other) else where
    if isinstance(one, Table):
        one, other = one.to_json(), other.to_json()
    if isinstance(one, Band):  # it caches its corners on first use
        one, other = ([each.table, str(each)] for each in (one, other))
    if isinstance(one, Mapping):
        names = list(one), list(other)
    elif isinstance(one, list | tuple):
        names = range(len(one)), range(len(other))
    elif hasattr(one, "__dict__") and not isinstance(one, str | shapely.Geometry):
        return difference(vars(one), vars(other), where)
    else:
        return None if one == other else where
    if names[0] != names[1]:
        return where
    return next(
        filter(None, (difference(one[n], other[n], f"{where}/{n}") for n in names[0])), None
    )


def _ruling(decision, answer):
    try:
        return decision.check(answer)
    except IllegalAnswerError as refusal:
        return str(refusal)


def _question(battle):
    decision = battle.decision
    return decision and (decision.side, decision.topic, decision.subject)


def _answer(battle, wanted):
    """Give an answer, or else the one that does least."""
    decision = battle.decision
    able = [each for each in (*wanted, None, ()) if decision.allows(each)]
    battle.answer(able[0] if able else decision.menu[0])


def follow(battle, script, secret, tries):
    """Play on from a secret decision, and return how many of the enemy's moments were compared.

    `script` has the battle's own answers, and `tries` some answers for each topic, legal or not.
    """
    owner, start = battle.decision.side, len(battle.events)
    (enemy,) = set(battle.scenario.sides) - {owner}
    twins = real, twin = battle.copy(), battle.copy()
    twin.answer(secret.other(battle.decision, script))
    real.answer(script[0])
    compared, topics, rng = 0, set(), Random(start)

    def private(each):
        return each.decision and each.decision.secret and each.decision.side == owner

    for answer in script[1:_MOST_DECISIONS]:
        if real.decision is None:
            break
        if secret.spoilt_by:  # the battle leaves its script
            answer = () if real.decision.topic == secret.spoilt_by else real.decision.sample(rng)
        while private(twin) and _question(twin) != _question(real):
            _answer(twin, [])
        if private(real):
            if _question(twin) == _question(real):
                _answer(twin, [answer])
            real.answer(answer)
            continue
        seen = [[e for e in b.events[start:] if enemy in e.get("seen_by", [enemy])] for b in twins]
        if seen[0] != seen[1]:
            first = next(p for p in zip_longest(*seen, fillvalue={}) if p[0] != p[1])
            assert {e.get("event") for e in first} & secret.told_by, f"the record leaks: {first}"
            break
        if _question(real) != _question(twin):
            shown = (owner, secret.until) in {_question(each)[:2] for each in twins}
            assert shown, "the question leaks"
            break
        given = [{"view": each.view(enemy)} for each in twins]
        if real.decision.side == enemy:
            topic = real.decision.topic
            for each, decision in zip(given, (real.decision, twin.decision), strict=True):
                each["facts"] = decision.facts
                if topic not in topics:
                    each["menu"] = decision.menu
                    each["refusals"] = [
                        _ruling(decision, tried) for tried in tries.get(topic, [])[:12]
                    ]
            topics.add(topic)
        assert not (leak := difference(*given)), f"{leak} leaks"
        compared += 1
        for each in twins:
            each.answer(answer)
    return compared

"""A decision's menu, fitted to a number of actions."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from sim.engine.decisions import Decision, Kind
from sim.engine.dice import stream
from sim.engine.errors import IllegalAnswerError, NoAnswerError


class Menu(NamedTuple):
    answers: tuple[Any, ...] = ()
    rash: frozenset[Any] = frozenset()
    """Those that the rules mark as giving up models."""
    thinned: bool = False


def passes(answer: Any) -> bool:
    """Whether an answer is to do nothing: to stand still, hold fire or decline."""
    return answer is None or answer is False or answer in ((), "none")


def chances(decision: Decision, answer: Any) -> list[tuple[Any, float]]:
    """Each part of an answer for which the rules give a chance of a kill, with that chance."""
    given = decision.facts.get("options")
    if not isinstance(given, Mapping):
        return []
    parts = answer if decision.kind is Kind.SOME_OF else [answer]
    return [(part, given[part]) for part in parts if isinstance(given.get(part), float)]


def kill_chance(decision: Decision, answer: Any) -> float:
    return 1 - math.prod(1 - chance for _, chance in chances(decision, answer))


def menu_of(decision: Decision, size: int) -> Menu:
    """The whole menu if it fits. If not: passing, the likeliest kill, and a sample of the rest."""
    makers = decision.proposals()
    # The battle's seed has no part in this, or the sample would tell of the dice.
    rng = stream(len(makers), f"menu {decision.topic} {decision.subject}")
    lots = [rng.random() for _ in makers]
    # Poses come in hundreds and are slow to check, so stop early unless a pass is to be found.
    hurry = decision.kind is Kind.POSE and not (decision.allows(()) or decision.allows(None))

    places: dict[Any, int] = {}
    for place in sorted(range(len(makers)), key=lots.__getitem__):
        try:
            answer = decision.check(makers[place]())
        except IllegalAnswerError:
            continue
        places[answer] = min(place, places.get(answer, place))
        if hurry and len(places) > size:
            break
    if not places:
        about = f" for {decision.subject}" if decision.subject else ""
        raise NoAnswerError(f"{decision.side} has no legal {decision.topic}{about}")

    kept = list(places)
    if len(kept) > size:
        best = max(kept, key=lambda answer: kill_chance(decision, answer))
        kept = sorted(kept, key=lambda answer: (not passes(answer), answer is not best))[:size]
    kept.sort(key=places.__getitem__)
    rash = frozenset(answer for answer in kept if places[answer] >= len(makers) - decision.rash)
    return Menu(tuple(kept), rash, len(places) > size)

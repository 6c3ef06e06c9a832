"""The exact chances within one attack, from the numbers that the dice are rolled against."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import product
from typing import TypeAlias

from sim.engine.odds import at_least, sums
from sim.games.wh40k.aims import Attack, Guard, Test
from sim.games.wh40k.throws import Throw

Chances: TypeAlias = Mapping[int, float]
Wounds: TypeAlias = Mapping[tuple[int, int], float]
"""The chance of so many wounds that may be saved, and so many that are Devastating."""


@lru_cache(maxsize=1024)
def totals(throw: Throw) -> Chances:
    found: dict[int, float] = defaultdict(float)
    for (a, p), (b, q) in product(sums(throw.d6, 6, throw.plus).items(), sums(throw.d3, 3).items()):
        found[a + b] += p * q
    return dict(found)


@lru_cache(maxsize=1024)
def success(test: Test | None) -> tuple[float, float]:
    """The chances that a roll succeeds, and that it is critical, after any re-roll."""
    if test is None:
        return 1.0, 0.0
    tries = 1 + {"any": test.needs - 1, "ones": 1, None: 0}[test.reroll] / 6
    return at_least(test.needs) * tries, at_least(test.critical) * tries


def outcomes(test: Test) -> tuple[float, float, float]:
    """The chances that it fails, plainly succeeds, and is critical."""
    succeeds, critical = success(test)
    return 1 - succeeds, succeeds - critical, critical


def _either(*ways: tuple[float, Wounds]) -> Wounds:
    found: dict[tuple[int, int], float] = defaultdict(float)
    for weight, wounds in ways:
        for counts, chance in wounds.items():
            found[counts] += weight * chance
    return {counts: chance for counts, chance in found.items() if chance}


def _all_of(parts: Iterable[Wounds]) -> Wounds:
    whole: Wounds = {(0, 0): 1.0}
    for part in parts:
        pairs = product(whole.items(), part.items())
        whole = _either(*((p * q, {(a + c, b + d): 1.0}) for ((a, b), p), ((c, d), q) in pairs))
    return whole


@lru_cache(maxsize=4096)
def wounds_from(attack: Attack) -> Wounds:
    """What one attack comes to, before saves."""
    nothing, plain, devastating = {(0, 0): 1.0}, {(1, 0): 1.0}, {(0, 1): 1.0}
    results = nothing, plain, devastating if attack.devastating else plain
    hit = _either(*zip(outcomes(attack.wound), results, strict=True))
    if attack.hit is None:
        return hit
    # Only the critical hit itself is Lethal. The extra hits roll to wound.
    first, extras = plain if attack.lethal else hit, totals(attack.sustained)
    critical = _either(*((chance, _all_of([first, *[hit] * n])) for n, chance in extras.items()))
    return _either(*zip(outcomes(attack.hit), (nothing, hit, critical), strict=True))


def mean_wounds(attack: Attack) -> tuple[float, float]:
    """The means of `wounds_from`, which need no table of chances."""
    (hit, critical), (wound, grievous) = success(attack.hit), success(attack.wound)
    lethal = critical * attack.lethal
    hits = hit - lethal + critical * attack.sustained.mean
    devastating = hits * grievous * attack.devastating
    return hits * wound + lethal - devastating, devastating


def losses_from(attack: Attack, guard: Guard, devastating: bool) -> Chances:
    """The wounds that one wounding attack takes from a model that has enough."""
    saved = 0.0 if devastating else at_least(guard.save)
    shrugged = at_least(guard.mortal_pain if devastating else guard.pain)
    found = defaultdict(float, {0: saved})
    for rolled, chance in totals(attack.damage).items():
        damage = guard.damage(rolled, attack)
        for lost in range(damage + 1) if shrugged else (damage,):
            felt = math.comb(damage, lost) * (1 - shrugged) ** lost * shrugged ** (damage - lost)
            found[lost] += (1 - saved) * chance * felt
    return dict(found)

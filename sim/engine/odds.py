"""Exact chances with dice, which have six sides unless it is said."""

from collections import Counter
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import product


def at_least(score: int) -> float:
    """The chance that a die shows a score or more.

    >>> [round(6 * at_least(score)) for score in (0, 1, 2, 6, 7, 8)]
    [6, 6, 5, 1, 0, 0]
    """
    return min(max(7 - score, 0), 6) / 6


def _ways(dice: int, sides: int) -> Counter[int]:
    """How many throws make each total."""
    ways = Counter([0])
    for _ in range(dice):
        before, ways = ways, Counter()
        for (total, count), face in product(before.items(), range(1, sides + 1)):
            ways[total + face] += count
    return ways


@lru_cache(maxsize=1024)
def sums(dice: int, sides: int = 6, plus: int = 0) -> Mapping[int, float]:
    """The chance of each total, from the least up.

    >>> sums(2, 3, 1)[5] == 3 / 9, sums(0, plus=4)
    (True, {4: 1.0})
    """
    return {total + plus: count / sides**dice for total, count in _ways(dice, sides).items()}


@cache
def contest(lead: int, dice: int = 2, against: int = 2) -> tuple[float, float, float]:
    """The chances that some dice, with a lead added, beat, tie with and lose to some others.

    >>> [round(1296 * chance) for chance in contest(0)], round(216 * contest(0, 2, 1)[0])
    ([575, 146, 575], 181)
    """
    # To take a die away is to add its underside, less 7.
    ways, tie = _ways(dice + against, 6), 7 * against - lead
    beats = sum(count for total, count in ways.items() if total > tie) / ways.total()
    ties = ways[tie] / ways.total()
    return beats, ties, 1 - beats - ties

"""Exact chances with six-sided dice."""

from functools import cache
from itertools import product


def at_least(score: int) -> float:
    """The chance that a die shows a score or more.

    >>> [round(6 * at_least(score)) for score in (0, 1, 2, 6, 7, 8)]
    [6, 6, 5, 1, 0, 0]
    """
    return min(max(7 - score, 0), 6) / 6


@cache
def contest(lead: int, dice: int = 2, against: int = 2) -> tuple[float, float, float]:
    """The chances that some dice, with a lead added, beat, tie with and lose to some others.

    >>> [round(1296 * chance) for chance in contest(0)], round(216 * contest(0, 2, 1)[0])
    ([575, 146, 575], 181)
    """
    throws = product(range(1, 7), repeat=dice + against)
    margins = [lead + sum(each[:dice]) - sum(each[dice:]) for each in throws]
    beats, ties = sum(n > 0 for n in margins) / len(margins), margins.count(0) / len(margins)
    return beats, ties, 1 - beats - ties

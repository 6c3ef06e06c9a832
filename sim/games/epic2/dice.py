"""This game's rolls, all made with six-sided dice."""

import cmath
import math
from collections.abc import Mapping
from typing import NamedTuple

from sim.engine.clerk import Clerk
from sim.engine.odds import at_least


class Rolls(NamedTuple):
    dice: list[int]
    further: list[int]
    """The second roll after each 6, when more than 6 is needed."""
    hits: int

    def __str__(self) -> str:
        """
        >>> print(Rolls([6, 2], [5], 1))
        6 2, then 5
        """
        return ", then ".join(" ".join(map(str, each)) for each in self[:2] if each)


def modified(score: int, causes: Mapping[str, int]) -> int:
    """What a roll to hit needs, which is never less than 2."""
    return max(score - sum(causes.values()), 2)


def roll_to_hit(clerk: Clerk, needs: int, count: int = 1) -> Rolls:
    """A 1 always misses. A 7, 8 or 9 is a 6 and then a 4, 5 or 6; nothing higher can be rolled."""
    if needs > 9:
        return Rolls([], [], 0)
    dice = clerk.rolls(count)
    if needs <= 6:
        return Rolls(dice, [], sum(die >= max(needs, 2) for die in dice))
    further = clerk.rolls(dice.count(6))
    return Rolls(dice, further, sum(die >= needs - 3 for die in further))


def hit_chance(needs: int) -> float:
    """
    >>> [round(36 * hit_chance(needs)) for needs in (0, 2, 6, 7, 8, 9, 10)]
    [30, 30, 6, 3, 2, 1, 0]
    """
    return at_least(max(needs, 2)) if needs <= 6 else at_least(needs - 3) / 6


def barrage_score(points: int) -> int:
    """
    >>> [barrage_score(points) for points in range(1, 12)]
    [6, 6, 5, 5, 4, 4, 3, 3, 2, 2, 2]
    """
    return max(6 - (points - 1) // 2, 2)


def d3(clerk: Clerk) -> int:
    return (clerk.roll() + 1) // 2


def direction(clerk: Clerk) -> complex:
    """Two dice pick one of 36 bearings: the first counts 60 degrees a pip, and the second 10."""
    coarse, fine = clerk.rolls(2)
    return cmath.rect(1, math.radians(60 * (coarse - 1) + 10 * (fine - 1)))


def displaced(clerk: Clerk, point: complex, dice: int) -> complex:
    """A point moved some dice of centimetres. The direction is rolled first."""
    return point + direction(clerk) * sum(clerk.rolls(dice))


def scattered(clerk: Clerk, point: complex) -> complex:
    """The scatter die shows a hit on 5 or 6. Otherwise the point moves 2D6 cm."""
    return point if clerk.roll() >= 5 else displaced(clerk, point, 2)

"""Dice: seeded for simulation, or scripted for tests, replays and real throws."""

import copy
import random
from collections.abc import Iterable
from numbers import Integral
from typing import Protocol

from sim.engine.errors import BadSeedError, OutOfDiceError
from terrain.limits import LARGEST_NUMBER


class Dice(Protocol):
    def roll(self) -> int:
        """One six-sided die."""

    def copy(self) -> "Dice":
        """Dice that will roll the same as these, without disturbing them."""


def checked_seed(seed: int) -> int:
    """One that a record can hold."""
    # A study counts up from its seed.
    if not (isinstance(seed, Integral) and abs(seed) <= LARGEST_NUMBER / 10):
        fault = f"a whole number within {LARGEST_NUMBER / 10:g}, not {seed!r:.40}"
        raise BadSeedError(f"a seed must be {fault}")
    return int(seed)


def checked_dice(dice: Dice) -> Dice:
    if not hasattr(dice, "roll"):
        raise TypeError(f"dice must be ScriptedDice or SeededDice, not {dice!r:.60}")
    return dice


def stream(seed: int, purpose: str) -> random.Random:
    """A generator for one purpose, so that no use of chance disturbs another."""
    return random.Random(f"{purpose} {seed}")


def _face(roll: int) -> int:
    whole = type(roll) is int or (isinstance(roll, Integral) and not isinstance(roll, bool))
    if not (whole and 1 <= roll <= 6):
        raise ValueError(f"a die shows 1 to 6, not {roll!r}")
    return int(roll)


class SeededDice:
    """Fair dice, which roll the same for one seed on any machine."""

    def __init__(self, seed: int) -> None:
        self._rng = stream(checked_seed(seed), "dice")

    def roll(self) -> int:
        # Python promises that only random() repeats from one version to the next.
        return int(6 * self._rng.random()) + 1

    def copy(self) -> "SeededDice":
        twin = copy.copy(self)
        twin._rng = copy.copy(self._rng)
        return twin


class ScriptedDice:
    """The given rolls in order, and then those of some other dice, if there are any.

    >>> dice = ScriptedDice([6, 5])
    >>> dice.roll(), dice.left
    (6, [5])
    """

    def __init__(self, rolls: Iterable[int], *, then: Dice | None = None) -> None:
        self._waiting = [_face(roll) for roll in rolls][::-1]
        self._then = None if then is None else checked_dice(then)

    @property
    def left(self) -> list[int]:
        """The rolls that have not been used."""
        return self._waiting[::-1]

    def roll(self) -> int:
        if self._waiting:
            return self._waiting.pop()
        if self._then is None:
            raise OutOfDiceError("the scripted dice have run out")
        return self._then.roll()

    def copy(self) -> Dice:
        if self._then is None:
            return ScriptedDice(self.left)
        then = self._then.copy()
        return ScriptedDice(self.left, then=then) if self._waiting else then

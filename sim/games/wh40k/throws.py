"""Characteristics that may be random, such as D6+1."""

import re
from functools import cache
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator

_FORM = re.compile(r"(?:(\d{0,2})d([36]))?(?:(?:^|\+)(\d{1,3}))?")


class Throw(NamedTuple):
    """Some dice with three or six `sides`, and a number to add."""

    dice: int = 0
    sides: int = 6
    plus: int = 0

    def __str__(self) -> str:
        dice = f"{self.dice if self.dice > 1 else ''}D{self.sides}" if self.dice else ""
        return f"{dice}+{self.plus}" if dice and self.plus else dice or str(self.plus)

    def score(self, dice: list[int]) -> int:
        """The total for some six-sided dice. A D3 is one of them halved, rounding up."""
        return self.plus + sum((die + 1) // 2 if self.sides == 3 else die for die in dice)

    @property
    def mean(self) -> float:
        return self.plus + self.dice * (self.sides + 1) / 2


@cache
def throw(text: str) -> Throw:
    """
    >>> throw("2D6"), str(throw("d3 + 3")), throw("4").mean
    (Throw(dice=2, sides=6, plus=0), 'D3+3', 4.0)
    """
    match = _FORM.fullmatch(text.lower().replace(" ", ""))
    if not (match and any(match.groups())):
        raise ValueError(f"{text!r} is not a number or a roll such as D3, 2D6 or D6+1")
    count, sides, plus = match.groups()
    return Throw(int(count or 1) if sides else 0, int(sides or 6), int(plus or 0))


Random = Annotated[str, BeforeValidator(lambda given: str(throw(str(given))), int | str)]
"""A throw as a file holds it."""

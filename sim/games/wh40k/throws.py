"""Characteristics that may be random, such as D6+1."""

import re
from functools import cache
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator

_FORM = re.compile(r"(?:(\d{0,2})d([36]))?(?:(?:^|\+)(\d{1,3}))?")


class Throw(NamedTuple):
    """So many D6 and D3, which are rolled in that order, and a number to add."""

    d6: int = 0
    d3: int = 0
    plus: int = 0

    def __str__(self) -> str:
        kinds = (self.d6, "D6"), (self.d3, "D3")
        terms = [f"{count if count > 1 else ''}{die}" for count, die in kinds if count]
        return "+".join([*terms, str(self.plus)] if self.plus or not terms else terms)

    @property
    def dice(self) -> int:
        return self.d6 + self.d3

    def with_dice_of(self, other: "Throw") -> "Throw":
        """
        >>> str(throw("D3+1").with_dice_of(throw("2D6+5")))
        '2D6+D3+1'
        """
        return Throw(self.d6 + other.d6, self.d3 + other.d3, self.plus)

    def score(self, dice: list[int]) -> int:
        """The total for some six-sided dice. A D3 is one of them halved, rounding up."""
        return self.plus + sum(dice[: self.d6]) + sum((die + 1) // 2 for die in dice[self.d6 :])

    @property
    def mean(self) -> float:
        return self.plus + 3.5 * self.d6 + 2 * self.d3


@cache
def throw(text: str) -> Throw:
    """
    >>> throw("2D6"), str(throw("d3 + 3")), throw("4").mean
    (Throw(d6=2, d3=0, plus=0), 'D3+3', 4.0)
    """
    match = _FORM.fullmatch(text.lower().replace(" ", ""))
    if not (match and any(match.groups())):
        raise ValueError(f"{text!r} is not a number or a roll such as D3, 2D6 or D6+1")
    count, sides, plus = match.groups()
    dice = int(count or 1)
    return Throw(dice * (sides == "6"), dice * (sides == "3"), int(plus or 0))


Random = Annotated[str, BeforeValidator(lambda given: str(throw(str(given))), int | str)]
"""A throw as a file holds it."""

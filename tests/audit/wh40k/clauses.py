"""The form in which the auditor writes out a rule that is used at some moment."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple


class Rule(NamedTuple):
    """One that `does` nothing is laid on its unit for the phase, for `figures` to read."""

    when: str
    phases: str = ""
    only: Callable = lambda use: True
    does: Callable | None = None
    cost: int | None = None
    against: Callable | None = None
    """What must hold of the other unit that the player picks."""
    once: str | None = None
    each_unit: bool = False
    army: bool = False
    anywhere: bool = False
    compulsory: bool = False


Stratagem, Must = partial(Rule, cost=1), partial(Rule, compulsory=True)

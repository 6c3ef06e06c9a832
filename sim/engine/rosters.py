"""What a game offers if it reads the files of army builders."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sim.engine.bills import Bill


class Review(NamedTuple):
    """What a roster holds."""

    bill: Bill
    points: int
    """As the file states them."""
    models: int
    detachment: str | None
    bases: dict[str, str]
    """The size that is assumed for each kind of model."""
    unsupported: list[str]
    warnings: list[str]


class RosterDesk(NamedTuple):
    review: Callable[[Path], Review]
    enlisted: Callable[[Mapping[str, Any], Sequence[Path], Path], Mapping[str, Any]]
    """A scenario's data, with its first sides giving way to some rosters."""
    expanded: Callable[[Mapping[str, Any], Path], Mapping[str, Any]]
    """A scenario's data with its rosters spelt out, so that it needs their files no more."""
    paraded: Callable[[Mapping[str, Any], Sequence[Path], Path], Mapping[str, Any]]
    """A scene's data, with some rosters' models spelt out in place of its first sides'."""
    example: str
    """A built-in scenario that rosters can be played in."""

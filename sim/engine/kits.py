"""What a game offers to one who lays out a table."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

# Outlines for ready-made pieces.
HILL = [[-14, 0], [-9, -8], [3, -10], [13, -5], [14, 4], [5, 10], [-8, 8]]
WOODS = [[-10, -2], [-5, -8], [6, -7], [11, 1], [5, 8], [-6, 7]]


class Entry(NamedTuple):
    """A table of a scenario file that may have an `at`, with a pose for each model."""

    keys: tuple[str | int, ...]
    """The way to it from the top of the file."""
    models: Sequence[Sequence[str]]
    """The ids that `at` would place, for each of its `copies`."""
    usual: Sequence[Sequence[float]] = ()
    """Their poses when they are put down, in a game that marks where they start."""


@dataclass(frozen=True)
class Kit:
    title: str
    pieces: Mapping[str, Mapping[str, Any]]
    """Ready-made terrain by name, each as a `[table]` would list it."""
    models: Callable[[Mapping[str, Any]], Mapping[str, Mapping[str, Any]]]
    """From a scene file's data: each model that could be added, by name, as `[[models]]` keys."""
    choices: Mapping[str, Sequence[str]]
    """Other keys of `[[models]]`, and the values that each may have."""
    entries: Callable[[Any], Sequence[Entry]]
    """Those of a scenario."""

"""The board: what never changes during a mission."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from sim.games.hulk.squares import SIDE, Square, around, beside, corners, outline_of
from terrain import Feature, Table

HEIGHT = 5.0
"""Of walls and closed doors. It is only for pictures."""


def spread(
    starts: Iterable[Square], onward: Callable[[Square], Iterable[Square]]
) -> dict[Square, int]:
    """The fewest steps to each square that can be reached, nearest first."""
    steps = dict.fromkeys(starts, 0)
    queue = list(steps)
    for square in queue:
        for each in onward(square):
            if each not in steps:
                steps[each] = steps[square] + 1
                queue.append(each)
    return steps


def patches(kinds: Mapping[Square, object]) -> Iterator[list[Square]]:
    """Each group of squares of one kind that are joined side to side."""
    found: set[Square] = set()
    for start in kinds:
        if start not in found:
            alike = spread([start], lambda at: (s for s in beside(at) if kinds.get(s) == kinds[at]))
            found.update(alike)
            yield list(alike)


@dataclass(eq=False)
class Board:
    table: Table
    """With every door closed."""
    floor: Mapping[Square, int]
    """The section of each square that can be stood on, doorways included."""
    doors: Mapping[str, Square]
    transparent: frozenset[Square]
    walls: Mapping[Square, str]
    """Every other square, transparent ones too, and the terrain that it is part of."""
    entries: Mapping[str, Square]
    starts: Mapping[Square, int]
    """Where Marines may start, and the way that they face."""
    objective: frozenset[Square]
    _walks: dict[Square, dict[Square, int]] = field(default_factory=dict)

    @cached_property
    def door_at(self) -> dict[Square, str]:
        return {square: name for name, square in self.doors.items()}

    @cached_property
    def steps(self) -> dict[Square, list[Square]]:
        """Where a piece could step on an empty board with its doors open."""
        floor = self.floor
        return {
            at: [to for to in around(at) if all(s in floor for s in (to, *corners(at, to)))]
            for at in floor
        }

    def typed_at(self, square: Square) -> str:
        """Where a square is in the map's text, which has a border of hull put round it."""
        return f"its line {round(self.table.depth / SIDE) - 1 - square[1]}, column {square[0]}"

    def walk(self, start: Square) -> dict[Square, int]:
        """How many such steps away each square is."""
        if start not in self._walks:
            self._walks[start] = spread([start], self.steps.__getitem__)
        return self._walks[start]


def door_feature(name: str, square: Square, kind: str = "door") -> Feature:
    """Its kind is "door" when it is closed, and otherwise "open-door" or "broken-door"."""
    return Feature(name, kind, outline_of([square]), HEIGHT if kind == "door" else 0.0)

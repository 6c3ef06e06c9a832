"""The name of every number in an observation, and how words become numbers."""

import hashlib
from collections.abc import Collection, Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sim.engine.decisions import Kind

Floats: TypeAlias = NDArray[np.float32]

MANY = 10
"""The count that fills a column."""
ORDERS = (
    "first-fire",
    "advance",
    "charge",
    "fall-back",
    "damage-control",
    "none",
    "command",
    "drift",
)
MODEL_KINDS = ("vehicle", "infantry", "titan")
MARKER_KINDS = ("mine", "blind", "stasis", "vortex", "warding", "bomb", "wind-blast")
GROUNDS = {
    **dict.fromkeys(("building", "bunker", "stronghold"), "building"),
    **{kind: kind for kind in ("hill", "woods", "marsh", "road", "entrenchment", "minefield")},
    **{"river": "water", "water": "water", "razor-wire": "wire"},
    **{"hull": "building", "section": "road", "open-door": "road", "broken-door": "road"},
}
"""The layer of each kind of terrain that has one."""

_CODE = 16


def _code(name: str) -> str:
    return " ".join(f"{name}:{n}" for n in range(_CODE))


def _each(name: str, words: Collection[str]) -> str:
    return " ".join(f"{name}:{word}" for word in words)


_NAMES = {
    "battle": f"""
        width depth diagonal turn setting_up home_x home_y first_player attacker
        own_on_table own_lost enemies_on_table enemies_lost
        own_points enemy_points own_objectives enemy_objectives free_objectives
        own_command_points enemy_command_points active
        deciding secret thinned die needs action_points
        {_each("kind", list(Kind))} {_each("order", ORDERS)}
        {_code("topic")} {_code("mission")} {_code("phase")}
    """,
    "models": f"""
        own enemy subject on_table aboard hidden waiting destroyed departed x y cos sin indoors
        size height reach weapons shields damaged crippled commander moved fired
        elevation high broken fires
        {_each("kind", MODEL_KINDS)} {_each("order", ORDERS)} {_code("type")} {_code("status")}
    """,
    "terrain": f"""
        height {" ".join(dict.fromkeys(GROUNDS.values()))} other objective
        own_objective enemy_objective free_objective own_counter enemy_counter
        {" ".join(MARKER_KINDS)} other_marker
    """,
    "options": f"""
        passes rash count number price along
        placed x y cos sin spread distance leaves_table indoors embarks forward from_objective
        from_unheld elevation {_each("level", ("low", "high"))}
        nearest_friend nearest_enemy closes facing_enemy threatens threatened
        aimed target_x target_y target_spread range enemies_near friends_near kill kills
        {_each("at", (*MODEL_KINDS, "terrain", "marker"))} {_each("order", ORDERS)} {_code("word")}
    """,
    "links": "model target",
}

COLUMNS: Mapping[str, tuple[str, ...]] = MappingProxyType(
    {part: tuple(names.split()) for part, names in _NAMES.items()}
)
"""For each array of an observation, the names along its last axis."""

_PLACES = {part: {name: n for n, name in enumerate(names)} for part, names in COLUMNS.items()}


@lru_cache(maxsize=4096)
def word_code(word: str) -> Floats:
    """Sixteen numbers, each -1 or 1, that stand for a word in every process and release.

    They are the first bits of its SHA-256, so a new game's words need no list.

    >>> word_code("move")[:4].tolist()
    [-1.0, 1.0, 1.0, -1.0]
    """
    digest = np.frombuffer(hashlib.sha256(word.encode()).digest(), np.uint8)
    code = np.where(np.unpackbits(digest)[:_CODE], 1, -1).astype(np.float32)
    code.flags.writeable = False
    return code


class Sheet:
    """One array of an observation, filled in by the names of its columns."""

    def __init__(self, part: str, *shape: int) -> None:
        self._places = _PLACES[part]
        self._values = np.zeros((*shape, len(self._places)), np.float32)

    def fill(self, **columns: ArrayLike) -> None:
        """Whole columns."""
        for name, values in columns.items():
            self._values[..., self._places[name]] = values

    def write(self, row: int, **cells: float) -> None:
        for name, value in cells.items():
            self._values[row, self._places[name]] = value

    def tick(self, row: int, name: str, word: str | None) -> None:
        """Mark a word's own column, if it has one."""
        if (place := self._places.get(f"{name}:{word}")) is not None:
            self._values[row, place] = 1

    def spell(self, row: int, name: str, words: Collection[str]) -> None:
        """The mean of the codes of some words."""
        if words:
            first = self._places[f"{name}:0"]
            total = sum(word_code(str(word)) for word in words)
            self._values[row, first : first + _CODE] = total / len(words)

    def finished(self) -> Floats:
        return np.clip(self._values, -1, 1, out=self._values)

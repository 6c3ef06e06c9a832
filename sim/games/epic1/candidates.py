"""Many possible moves for each model of a detachment, and the plans that can be made of them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from geometry.batches import with_scratch
from geometry.kernels.layout import Floats
from sim.engine.paths import Path
from sim.games.epic1.forces import Unit
from sim.games.epic1.kernels.formations import MOVER, form_up
from sim.games.epic1.kernels.manoeuvres import END, bar_failed_retreats
from sim.games.epic1.limits import retreat_from
from sim.games.epic1.state import State

# Headings differ by this much, as unit vectors, at about 20°.
_ASKEW = 0.35
_LAST = 1e6


class Move(NamedTuple):
    """A model's path, and the vehicle or building that a stand goes `into`.

    A stand that leaves a building starts its path beside it. One that enters a building, or moves
    within it, has a path of one pose: its room.
    """

    model: str
    path: Path
    into: str | None = None


Plan: TypeAlias = tuple[Move, ...]
"""Moves in the order that they are made. A model that is left out stays."""


def nearest_enemies(state: State, unit: Unit, count: int) -> list[Unit]:
    at, enemies = state.poses[unit.id].at, state.enemies_of(unit)
    return sorted(enemies, key=lambda each: abs(state.poses[each.id].at - at))[:count]


class Candidates(ABC):
    """`ends` has a row for each mover and a column for each wish."""

    def __init__(self, state: State, movers: Sequence[Unit], wishes: int, legs: int = 0) -> None:
        self.state, self.movers = state, movers
        self.figures = np.array([unit.figure for unit in movers], np.int64)
        self.legs = np.empty((len(movers), wishes, legs))
        self.ends = np.zeros((len(movers), wishes), END)
        self.roomy = False
        """Whether the movers are to leave each other room to pivot."""
        self.stretch = 0.0
        """By how much the chosen moves leave the chain too long."""
        self._chosen = np.empty((len(movers), 2), np.int64)

    @abstractmethod
    def move(self, mover: int, wish: int) -> Move: ...

    def bar_failed_retreats(self) -> None:
        before, enemies, nearest_only = retreat_from(self.state, self.movers[0])
        with_scratch(bar_failed_retreats, before, self.figures, enemies, nearest_only, self.ends)

    def _rows(self, units: Sequence[Unit]) -> list[tuple[int, float, int]]:
        state = self.state
        return [(u.figure, state.poses[u.id].facing, self._load(u)) for u in units]

    def _load(self, unit: Unit) -> int:
        """A number that the transports of one detachment's stands share, or -1."""
        forces, stands = self.state.forces, self.state.passengers(unit)
        return list(forces.detachments).index(stands[0].detachment) if stands else -1

    def choose(self, leads: int = 1, give: float = 0.0) -> float:
        """Pick the moves that keep the chain shortest and then score most, and give their score."""
        state, count = self.state, len(self.movers)
        units = state.forces.units
        # A transport holds the chain for the stands aboard it.
        survivors = state.survivors(self.movers[0].detachment)
        mates = [units[state.aboard.get(u.id, u.id)] for u in survivors if u not in self.movers]
        placed = np.array(self._rows([*mates, *self.movers]), MOVER)
        score, self.stretch = with_scratch(
            form_up,
            state.board.copy().layout,
            state.board.layout.figures,
            np.array(self._rows(self.movers), MOVER),
            self.legs,
            self.ends,
            (-self.ends["score"]).argsort(axis=1, kind="stable"),
            leads,
            give,
            self.roomy,
            placed,
            np.empty((count, 2), np.int64),
            self._chosen,
        )
        return float(score)

    def best_apart(self) -> float:
        """The score that the movers would have, were each free to take its own best move."""
        scores = np.where(self.ends["barred"], -_LAST, self.ends["score"])
        return float(sum(scores.max(axis=1).tolist()))

    def chosen(self) -> Plan:
        moves = [self.move(m, w) for m, w in self._chosen.tolist() if w >= 0]
        return tuple(each for each in moves if each.path != (self.state.poses[each.model],))

    def pass_over(self, distance: float) -> None:
        """Put the chosen moves, and those that end much like them, behind all others."""
        for m, w in self._chosen.tolist():
            row = self.ends[m]
            off = (
                abs(row["at"] - row["at"][w])
                + distance * abs(row["heading"] - row["heading"][w]) / _ASKEW
            )
            row["score"][off < distance] -= _LAST

    def best(self, scores: Floats, leads: int = 1) -> Plan:
        self.ends["score"] = scores
        self.choose(leads)
        return self.chosen()

    def like(self, wish: int) -> Plan:
        """The plan in which every mover keeps as near as it can to one of the wishes."""
        at, heading = self.ends["at"], self.ends["heading"]
        wished = slice(wish, wish + 1)
        return self.best(-abs(at - at[:, wished]) - abs(heading - heading[:, wished]))

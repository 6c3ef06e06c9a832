"""Exact chances that the rules do not need to know: of a hit grid, and of a scatter."""

import math
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import product

import numpy as np

from geometry import TOLERANCE
from geometry.kernels.layout import Floats
from sim.engine.odds import at_least, sums
from sim.games.epic2.titans.fitting import kind_of
from sim.games.epic2.titans.grids import Aspect, Square
from sim.games.epic2.troops import Troop

# The share of its worth that a Titan, or a Gargant, is judged to lose by each score on a table.
_TITAN = {
    "head": (0.25, 0.25, 0.1, 0.45, 1, 1),
    "reactor": (0.35, 0.35, 0.7, 0.7, 1, 1),
    "legs": (0.1, 0.1, 0.35, 0.35, 0.3, 1),
    "weapon": (0.08, 0.08, 0.2, 0.2, 0.22, 0.7),
}
_GARGANT = {
    "magazine": (0.2, 0.2, 0.2, 0.5, 0.5, 0.5),
    "foot": (0.02, 0.02, 0.02, 0.12, 0.12, 0.25),
    "boiler": (0.02, 0.02, 0.08, 0.08, 0.25, 0.25),
    "mount": (0.02, 0.02, 0.15, 0.15, 0.15, 0.4),
    "head": (0.02, 0.02, 0.06, 0.06, 0.3, 0.3),
    "belly": (0.05, 0.05, 0.25, 0.25, 0.25, 0.5),
    "hull": (0.02, 0.02, 0.02, 0.02, 0.02, 0.15),
    "weapon": (0.02, 0.02, 0.12, 0.12, 0.25, 0.25),
}
_AIM_DIE = np.array([1, 4, 1]) / 6


def wound(troop: Troop, part: str, modifier: int = 0) -> float:
    """The share of its worth that one damage roll is expected to cost a Titan or Gargant."""
    tables = _GARGANT if troop.gargant else _TITAN
    table = tables.get(kind_of(part), tables["weapon"])
    return sum(table[min(max(die + modifier, 0), 5)] for die in range(6)) / 6


@lru_cache(maxsize=4096)
def aims(
    troop: Troop, aspect: Aspect, save: int | None, damage: int = 0, rolls: int = 1
) -> dict[Square, float]:
    """The same for a hit that is aimed at each square. With no `save` modifier nothing saves."""
    grid = troop.grids[aspect]
    harm = {
        square[:2]: wound(troop, square.part, damage)
        * (1 if save is None else 1 - at_least(needs - save))
        for square, needs in grid.saves.items()
    }
    strays = np.convolve(_AIM_DIE, _AIM_DIE) if rolls == 2 else _AIM_DIE
    steps = list(enumerate(strays.tolist(), -rolls))
    return {
        square: sum(
            p * q * harm.get((square.row + down, square.column + across), 0.0)
            for (down, p), (across, q) in product(steps, steps)
        )
        for square in grid.saves
    }


@lru_cache(maxsize=4096)
def best_aim(troop: Troop, aspect: Aspect, save: int | None, damage: int = 0) -> float:
    return max(aims(troop, aspect, save, damage).values())


def aspect_showing(troop: Troop, squares: Iterable[Square]) -> Aspect:
    wanted = set(squares)
    return next((aspect for aspect, g in troop.grids.items() if wanted == set(g.saves)), "front")


@cache
def _scatters(radius: float) -> Floats:
    bearings = np.exp(1j * np.radians(np.arange(0, 360, 10)))
    gaps = abs(
        np.arange(math.ceil(radius) + 14)[:, None, None] - np.arange(2, 13) * bearings[:, None]
    )
    return np.asarray((gaps <= radius + TOLERANCE).mean(axis=1) @ [*sums(2).values()])


def caught(gaps: Floats, radius: float, scatters: bool) -> Floats:
    """The chance that a round template covers points so far from where it is aimed.

    >>> caught(np.array([0.0, 20.0]), 3, True).round(3).tolist()
    [0.389, 0.0]
    """
    under = (gaps <= radius).astype(float)
    if not scatters:
        return under
    table = _scatters(radius)
    return np.asarray((under + 2 * np.interp(gaps, np.arange(len(table)), table)) / 3)

"""Where things happened, counted in the squares of a grid over the table."""

import math
from collections.abc import Iterable

import numpy as np

from sim.studies.outcomes import Place

_MOST_SQUARES_ACROSS = 160


def round_step(least: float) -> float:
    """
    >>> round_step(0.13), round_step(5), round_step(60)
    (0.2, 5.0, 100.0)
    """
    power = 10.0 ** math.floor(math.log10(least))
    return next(n * power for n in (1, 2, 5, 10) if n * power >= least)


class Places:
    """`counts` has a row for each step north. A square is usually 1 cm, or half an inch."""

    def __init__(self, width: float, depth: float, unit: float = 1.0) -> None:
        self.square = unit * round_step(max(width, depth) / unit / _MOST_SQUARES_ACROSS)
        shape = math.ceil(depth / self.square), math.ceil(width / self.square)
        self.counts = np.zeros(shape, np.int64)

    def add(self, places: Iterable[Place]) -> None:
        rows, columns = self.counts.shape
        for x, y in places:
            row, column = int(y / self.square), int(x / self.square)
            self.counts[min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)] += 1

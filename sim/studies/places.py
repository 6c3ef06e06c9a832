"""Where things happened, counted in the squares of a grid over the table."""

import math
from collections.abc import Iterable

import numpy as np

from sim.studies.outcomes import Place

_MOST_SQUARES_ACROSS = 160


class Places:
    """`counts` has a row for each step north. On the usual tables a square is 1 cm."""

    def __init__(self, width: float, depth: float) -> None:
        least = max(width, depth) / _MOST_SQUARES_ACROSS
        power = 10.0 ** math.floor(math.log10(least))
        self.square = next(step * power for step in (1, 2, 5, 10) if step * power >= least)
        shape = math.ceil(depth / self.square), math.ceil(width / self.square)
        self.counts = np.zeros(shape, np.int64)

    def add(self, places: Iterable[Place]) -> None:
        rows, columns = self.counts.shape
        for x, y in places:
            row, column = int(y / self.square), int(x / self.square)
            self.counts[min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)] += 1

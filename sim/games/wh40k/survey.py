"""Measurement between the models as they stand. Each answer is worked out once."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from geometry import TOLERANCE, Board
from geometry.batches import with_scratch
from geometry.kernels.layout import Floats
from sim.games.wh40k.forces import Forces, Model
from sim.games.wh40k.kernels import gaps, kinds
from sim.games.wh40k.terms import BIG_UNIT, COHERENCY, CONTACT, ENGAGEMENT, VERTICAL

Pairs: TypeAlias = NDArray[np.bool_]


class Survey:
    """Matrices by figure. States share a survey until a model is put down or lifted."""

    def __init__(self, board: Board, forces: Forces) -> None:
        self.layout, self._forces = board.copy().layout, forces
        self.kept: dict[Any, Any] = {}
        """Other answers that hold as long as no model moves, such as who sees whom."""

    @cached_property
    def gaps(self) -> Floats:
        """Measured level. It is infinite for a model that is off the table."""
        found = np.empty((len(self.layout.figures),) * 2)
        with_scratch(gaps.fill_gaps, self.layout, found)
        return found

    @cached_property
    def _rises(self) -> Floats | None:
        figures = self.layout.figures
        feet = (figures["height"] - self._forces.statures) * (figures["kind"] > 0)
        return abs(feet[:, None] - feet) if (feet > TOLERANCE).any() else None

    @cached_property
    def distances(self) -> Floats:
        """Between the nearest points of bases, up and down too."""
        return self.gaps if self._rises is None else np.hypot(self.gaps, self._rises)

    def near(self, limit: float) -> Pairs:
        """Who is within a level distance of whom, and within 5" up or down."""
        level: Pairs = self.gaps <= limit + TOLERANCE
        return level if self._rises is None else level & (self._rises <= VERTICAL + TOLERANCE)

    @cached_property
    def engaged(self) -> Pairs:
        """Enemies that are in Engagement Range of each other."""
        sides = self.layout.figures["kind"] & kinds.FIRST_SIDE
        found: Pairs = self.near(ENGAGEMENT) & (sides[:, None] != sides)
        return found

    @cached_property
    def foes(self) -> dict[int, list[int]]:
        """For each figure that is engaged, the figures that engage it."""
        found: dict[int, list[int]] = {}
        for this, that in np.argwhere(self.engaged).tolist():
            found.setdefault(this, []).append(that)
        return found

    def touching(self, a: Model, b: Model) -> bool:
        return bool(self.distances[a.figure, b.figure] <= CONTACT)

    def between(self, these: Sequence[Model], those: Sequence[Model]) -> float:
        """The least distance from any of some models to any of some others."""
        if not (these and those):
            return np.inf
        rows = self.distances.take([model.figure for model in these], 0)
        return float(rows.take([model.figure for model in those], 1).min())

    def strays(self, models: Sequence[Model]) -> list[Model]:
        """Those of a unit that lack the neighbours they need, or are not in its largest group."""
        if len(models) < 2:
            return []
        figures = [model.figure for model in models]
        links = self.near(COHERENCY)[np.ix_(figures, figures)]
        lonely = links.sum(1) - 1 < (2 if len(models) >= BIG_UNIT else 1)
        for _ in range(len(models).bit_length()):
            links = links @ links
        main = links[links.sum(1).argmax()]
        return [model for model, out in zip(models, lonely | ~main, strict=True) if out]

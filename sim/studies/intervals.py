"""95% intervals in which the seed is the unit, since battles that share one are alike."""

import math
from dataclasses import dataclass
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float


@dataclass
class Sample:
    """Sums over seeds. They are whole numbers, so no order of adding can change them."""

    seeds: int = 0
    battles: int = 0
    score: int = 0
    _scores_squared: int = 0
    _products: int = 0
    _battles_squared: int = 0

    def add(self, score: int, battles: int) -> None:
        """One seed: the sum of its battles' scores, and how many they were."""
        self.seeds += 1
        self.battles += battles
        self.score += score
        self._scores_squared += score * score
        self._products += score * battles
        self._battles_squared += battles * battles

    @property
    def mean(self) -> float:
        return self.score / self.battles

    def rate(self) -> Estimate:
        """Wilson's interval for scores of 0 or 1, by how many independent battles they are worth.

        That is no fewer than the seeds. It is more than the battles if a seed's two tend to go
        opposite ways, as when the better commander wins from either seat. Two made-up seeds that
        go one way then keep the interval from shrinking to nothing, as in `difference`.
        """
        rate, scatter = self.mean, self._scatter(self.mean)
        if self.score in (0, self.battles):
            worth = float(self.seeds)
        else:
            unrelated = rate * (1 - rate) * self.battles
            scatter = max(scatter, min(scatter + 2, unrelated))
            worth = max(self.battles * unrelated / scatter, self.seeds)
        middle = (rate * worth + _Z**2 / 2) / (worth + _Z**2)
        half = _Z * math.sqrt(worth * rate * (1 - rate) + _Z**2 / 4) / (worth + _Z**2)
        return _rounded(rate, middle - half, middle + half)

    def difference(self, most: float = 1) -> Estimate:
        """For paired differences of up to `most` each way: Bonett and Price's interval.

        Two made-up seeds, one that gains 1 in each battle and one that loses 1, keep it from
        shrinking to nothing when all seeds agree.
        """
        size = self.battles / self.seeds
        battles = self.battles + 2 * size
        middle = self.score / battles
        scatter = self._scatter(middle) + 2 * size**2 * (1 + middle**2)
        half = _Z * math.sqrt(scatter) / battles
        low, high = min(middle - half, self.mean), max(middle + half, self.mean)
        return _rounded(self.mean, max(low, -most), min(high, most))

    def _scatter(self, mean: float) -> float:
        """The sum over seeds of (score - mean * battles) squared."""
        return self._scores_squared - 2 * mean * self._products + mean**2 * self._battles_squared


def _rounded(*figures: float) -> Estimate:
    return Estimate(*(round(figure, 6) + 0.0 for figure in figures))  # adding 0.0 clears a -0.0

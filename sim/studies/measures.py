"""The figures that have intervals: how each battle scores in them, and their sums by seed."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from string import ascii_uppercase

from sim.studies.intervals import Estimate, Sample
from sim.studies.outcomes import Outcome

_ORDER = (
    "wins",
    "draws",
    "commander",
    "first-player",
    "second-player",
    "first-player-edge",
    "edge",
    "turns",
)


def scores(outcome: Outcome, sides: Sequence[str]) -> dict[str, int]:
    """A finished battle's score in each measure that it bears on."""
    winner = outcome.winner
    seats = sides[::-1] if outcome.swapped else sides
    scored = {f"wins:{side}": int(winner == side) for side in sides}
    scored |= {"draws": int(winner is None), "turns": outcome.turns}
    for letter, side in zip(ascii_uppercase, seats, strict=False):
        scored[f"commander:{letter}"] = int(winner == side)
    if first := outcome.first_player:
        won, lost = int(winner == first), int(winner not in (first, None))
        scored |= {"first-player": won, "second-player": lost, "first-player-edge": won - lost}
    return scored | {f"edge:{edge}": int(winner == side) for side, edge in outcome.edges.items()}


class Samples:
    """One sample for each measure."""

    def __init__(self) -> None:
        self._samples: defaultdict[str, Sample] = defaultdict(Sample)

    def __getitem__(self, measure: str) -> Sample:
        return self._samples[measure]

    def add_seed(self, battles: Iterable[Mapping[str, int]]) -> None:
        totals, counts = Counter[str](), Counter[str]()
        for scored in battles:
            totals.update(scored)
            counts.update(scored.keys())
        for measure, count in counts.items():
            self._samples[measure].add(totals[measure], count)

    def rates(self) -> dict[str, Estimate]:
        return {
            measure: sample.difference() if measure == "first-player-edge" else sample.rate()
            for measure, sample in self._in_order()
            if measure != "turns"
        }

    def differences(self) -> dict[str, Estimate]:
        most = {"turns": math.inf, "first-player-edge": 2}
        return {key: sample.difference(most.get(key, 1)) for key, sample in self._in_order()}

    def _in_order(self) -> list[tuple[str, Sample]]:
        return sorted(self._samples.items(), key=lambda item: _ORDER.index(item[0].split(":")[0]))

"""What a study found."""

from dataclasses import asdict, dataclass, field
from typing import Any

from sim.studies.intervals import Estimate


@dataclass(frozen=True)
class BattleLength:
    """Of the battles, in turns."""

    mean: float
    median: float
    shortest: int
    longest: int


@dataclass(frozen=True)
class UnitTotals:
    """One side's models of one type, summed over all battles."""

    side: str
    type: str
    name: str
    fielded: int
    kills: int
    friendly_kills: int
    losses: int
    turns: int
    firing_turns: int
    idle_turns: int

    @property
    def idle_share(self) -> float:
        return self.idle_turns / max(self.turns, 1)


@dataclass(frozen=True)
class OddBattle:
    """One that is worth watching again."""

    why: str
    """One of "failed", "turn-limit", "longest" and "shortest"; or "changed", by a variant."""
    seed: int
    commanders: list[str]
    text: str
    replay: str
    """The command that plays it again."""


@dataclass(frozen=True)
class PairedDifference(Estimate):
    """A variant's figure less the base's, over the battles that both finished."""

    base: float
    variant: float


@dataclass(frozen=True)
class Summary:
    """A study's findings. Rates leave out the battles that failed."""

    scenario: str
    title: str
    seed: int
    swap: bool
    commanders: list[str]
    sides: dict[str, str]
    """The name of each."""
    battles: int
    wins: dict[str, int]
    draws: int
    failed: int
    turn_limit: int
    commander_wins: list[int]
    rates: dict[str, Estimate]
    turns: BattleLength | None
    units: list[UnitTotals] = field(repr=False)
    odd_battles: list[OddBattle] = field(repr=False)
    versus: "Summary | None" = None
    differences: dict[str, PairedDifference] = field(default_factory=dict)
    """On the variant's summary."""
    played: int = field(default=0, compare=False)
    """The battles of this run, a variant's included. The rest were there already."""
    seconds: float = field(default=0.0, compare=False)
    """How long those took, without start-up."""

    def to_json(self) -> dict[str, Any]:
        """What `hulldown study --json` prints."""
        return asdict(self)

"""What a study found."""

from dataclasses import asdict, dataclass, field
from typing import Any

from sim.studies.intervals import Estimate

_LABELS = {
    "draws": "Draws",
    "first-player": "First player wins",
    "second-player": "Second player wins",
    "first-player-edge": "First-player edge",
    "turns": "Mean turns",
}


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


def label(summary: Summary, measure: str) -> str:
    """The key of a rate or a difference, in words."""
    kind, _, which = measure.partition(":")
    if kind == "wins":
        return f"{summary.sides[which]} wins"
    if kind == "commander":
        return f"{summary.commanders[ord(which) - ord('A')]} ({which}) wins"
    return f"Side from the {which} wins" if kind == "edge" else _LABELS[kind]


def telling(summary: Summary, measures: dict[str, Any]) -> list[str]:
    """The measures worth showing: commanders say nothing new unless two differ and swap seats."""
    rivals = summary.swap and len(set(summary.commanders)) > 1
    return [key for key in measures if rivals or not key.startswith("commander:")]


def figure(measure: str, value: float, *, signed: bool = False) -> str:
    """
    >>> figure("draws", 0.125), figure("first-player-edge", 0.5), figure("turns", 1, signed=True)
    ('12.5%', '+50.0%', '+1.00')
    """
    sign = "+" if signed or measure == "first-player-edge" else ""
    return format(value, f"{sign}.2f" if measure == "turns" else f"{sign}.1%")


def interval(measure: str, estimate: Estimate) -> str:
    signed = isinstance(estimate, PairedDifference)
    return " to ".join(figure(measure, end, signed=signed) for end in (estimate.low, estimate.high))


def about(summary: Summary) -> str:
    """What was played, in a sentence."""
    seeds = -(-summary.battles // (1 + summary.swap))
    last = summary.seed + seeds - 1
    span = f"seeds {summary.seed} to {last}" if seeds > 1 else f"seed {last}"
    battles = f"{summary.battles:,} battle{'s' * (summary.battles != 1)}"
    seats = ", from both seats" * summary.swap
    return f"{battles} on {span}: {' against '.join(summary.commanders)}{seats}."

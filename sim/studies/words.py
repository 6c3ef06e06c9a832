"""A summary in words, as the terminal, the charts and the spreadsheets all put it."""

from typing import Any

from sim.studies.intervals import Estimate
from sim.studies.summaries import PairedDifference, Summary

_LABELS = {
    "draws": "Draws",
    "first-player": "Wins for the first player",
    "second-player": "Wins for the second player",
    "first-player-edge": "First-player edge",
    "turns": "Mean turns",
}


def label(summary: Summary, measure: str) -> str:
    """The key of a rate or a difference, in words."""
    kind, _, which = measure.partition(":")
    if kind == "wins":
        return f"Wins for {summary.sides[which]}"
    if kind == "commander":
        return f"Wins for {summary.commanders[ord(which) - ord('A')]} ({which})"
    return f"Wins from the {which}" if kind == "edge" else _LABELS[kind]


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

"""A study in the terminal: its progress bar, and its report."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import rich.progress
from rich.cells import cell_len
from rich.console import Console

from geometry.kernels.compiler import on_first_compile
from sim.cli.terminal import COMPILING, aside, printable, say, warn
from sim.studies.comparisons import stand_ins
from sim.studies.summaries import Summary
from sim.studies.watching import Watcher, watcher
from sim.studies.words import about, figure, interval, label, telling


class Progress(Watcher):
    def __init__(self) -> None:
        self.finished = self.wanted = self._failed = 0
        self._told_of_compiling = False
        self._bar = rich.progress.Progress(
            rich.progress.TextColumn("{task.description}"),
            rich.progress.BarColumn(),
            rich.progress.MofNCompleteColumn(),
            rich.progress.TimeRemainingColumn(elapsed_when_finished=True),
            console=Console(file=sys.stderr),
            refresh_per_second=4,
        )
        self._task = self._bar.add_task("Starting workers", start=False)

    @contextmanager
    def watching(self) -> Iterator[None]:
        on_first_compile(self.compiling)
        before = watcher.set(self)
        try:
            yield
        finally:
            watcher.reset(before)
            if self._bar.live.is_started:
                self._bar.stop()

    def note(self, text: str) -> None:
        warn([text])

    def found(self, finished: int, wanted: int) -> None:
        self.finished, self.wanted = finished, wanted
        if finished:
            aside(f"Resuming: {finished:,} of {wanted:,} battles are played already.")
        if finished < wanted:
            self._bar.reset(self._task, start=False, total=wanted, completed=finished)
            if self._bar.console.is_terminal:
                self._bar.start()

    def compiling(self) -> None:
        if not self._told_of_compiling:
            self._told_of_compiling = True
            aside(COMPILING)

    def started(self) -> None:
        self._bar.update(self._task, description="Playing")
        self._bar.start_task(self._task)
        self._bar.start()

    def played(self, *, failed: bool) -> None:
        self.finished += 1
        if failed:
            self._failed += 1
            self._bar.update(self._task, description=f"Playing ({self._failed:,} failed)")
        self._bar.advance(self._task)


def tell(summary: Summary) -> None:
    _tell_one(summary)
    if variant := summary.versus:
        say()
        _tell_one(variant)
        say(f"\n{variant.scenario} compared with {summary.scenario}, seed for seed:")
        for change in stand_ins(summary, variant):
            say(f"{change}.")
        rows = [
            [
                label(variant, key),
                *(figure(key, value) for value in (each.base, each.variant)),
                figure(key, each.value, signed=True),
                interval(key, each),
                "" if each.low <= 0 <= each.high else "clear of 0",
            ]
            for key in telling(variant, variant.differences)
            for each in [variant.differences[key]]
        ]
        _table(["", "base", "variant", "difference", "95% interval", ""], rows)
    if summary.played:
        say(f"\nPlayed {summary.played:,} in {summary.seconds:,.1f} s.")


def _tell_one(summary: Summary) -> None:
    named = f" ({summary.scenario})" * (summary.scenario != summary.title)
    say(f"{summary.title}{named}\n{about(summary)}")
    wins = ", ".join(f"{summary.sides[side]} {count:,}" for side, count in summary.wins.items())
    say(f"Wins: {wins}. Draws: {summary.draws:,}. Failed: {summary.failed:,}.")
    if turns := summary.turns:
        say(
            f"Turns: mean {turns.mean:.1f}, median {turns.median:g}, from {turns.shortest} to"
            f" {turns.longest}. At the turn limit: {summary.turn_limit:,}."
        )
        rates = {key: summary.rates[key] for key in telling(summary, summary.rates)}
        rows = [[label(summary, k), figure(k, e.value), interval(k, e)] for k, e in rates.items()]
        _table(["", "rate", "95% interval"], rows)
        finished = summary.battles - summary.failed
        rows = [
            [
                f"{summary.sides[unit.side]}: {unit.name}",
                *(f"{count / finished:.2f}" for count in (unit.fielded, unit.kills, unit.losses)),
                f"{unit.idle_share:.0%}",
            ]
            for unit in summary.units
            if unit.fielded
        ]
        _table(["In a mean battle", "fielded", "kills", "losses", "idle turns"], rows)
    say("\nWorth a look:")
    for odd in summary.odd_battles:
        say(f"  {odd.why.capitalize()}: {odd.text}\n    {odd.replay}")


def _table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Plain text, which no name can style and no narrow terminal will cut short."""
    lines = [[printable(cell) for cell in row] for row in (heading, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    say()
    for first, *rest in lines:
        cells = [
            " " * (w - cell_len(cell)) + cell for cell, w in zip(rest, widths[1:], strict=True)
        ]
        say("  ".join([first + " " * (widths[0] - cell_len(first)), *cells]).rstrip())

"""A study's CSV files."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, fields
from pathlib import Path

import numpy as np

from sim.studies.findings import Findings
from sim.studies.outcomes import Deeds, Outcome
from sim.studies.summaries import Summary, UnitTotals
from sim.studies.words import label
from terrain.files import replacing

Rows = Iterator[Sequence[object]]

_FORMULA_SIGNS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    with (
        replacing(path) as draft,
        draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        # Quoted text stays in one cell even where a spreadsheet splits at semicolons.
        sheet = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
        sheet.writerows(map(_inert, row) for row in rows)


def _inert(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe. Numbers stay numbers.

    >>> _inert("=1+1"), _inert(-3)
    ("'=1+1", -3)
    """
    return (
        f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_SIGNS) else cell
    )


def battles(found: Findings, outcomes: Iterable[Outcome]) -> Rows:
    facts = ("battle", "seed", "swapped", "winner", "ended", "turns", "first_player")
    own = ("commander", "edge", "points", "kills", "losses")
    yield [*facts, *(f"{key}_{side}" for side in found.sides for key in own), "failure"]
    for outcome in outcomes:
        row = [getattr(outcome, key) for key in facts]
        row[facts.index("swapped")] = int(outcome.swapped)
        if outcome.failure:
            row[facts.index("turns")] = None
        for side, name in zip(found.sides, found.plan.seated(outcome.swapped), strict=True):
            deeds = [each for unit, each in outcome.units if unit.side == side]
            tolls = [sum(each.kills for each in deeds), sum(each.losses for each in deeds)]
            row += [name, outcome.edges.get(side), outcome.points.get(side)]
            row += [None, None] if outcome.failure else tolls
        yield [*row, outcome.failure]


def units(summary: Summary) -> Rows:
    finished = max(summary.battles - summary.failed, 1)
    means = Deeds._fields[:4]
    totals = [each.name for each in fields(UnitTotals)]
    yield [*totals, *(f"{key}_per_battle" for key in means), "idle_share"]
    for unit in summary.units:
        shares = [*(getattr(unit, key) / finished for key in means), unit.idle_share]
        yield [*astuple(unit), *(round(share, 6) for share in shares)]


def rates(summary: Summary) -> Rows:
    yield ["measure", "label", "value", "low", "high"]
    yield from ([key, label(summary, key), *astuple(each)] for key, each in summary.rates.items())


def comparison(variant: Summary) -> Rows:
    yield ["measure", "label", "difference", "low", "high", "base", "variant"]
    for key, each in variant.differences.items():
        yield [key, label(variant, key), *astuple(each)]


def places(found: Findings) -> Rows:
    yield ["side", "x", "y", "square", "measured_in", "deaths", "firings"]
    for side in found.sides:
        deaths, fire = found.deaths[side].counts, found.firings[side].counts
        square = round(found.deaths[side].square / found.yardstick.size, 6)
        for row, column in np.argwhere(deaths + fire).tolist():
            x, y = (round((step + 0.5) * square, 6) for step in (column, row))
            counts = int(deaths[row, column]), int(fire[row, column])
            yield [side, x, y, square, found.yardstick.name, *counts]

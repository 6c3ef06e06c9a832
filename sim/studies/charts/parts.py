"""What the charts share: section headings, the sides' looks, and rows of intervals."""

from collections.abc import Sequence
from typing import NamedTuple

import shapely

from geometry import Pose
from sim.render.inks import DARK, GREY, GROUND, WHITE, Ink, Layer, livery
from sim.render.lettering import Face
from sim.render.page import NOTE, RULE, Page
from sim.studies.intervals import Estimate
from sim.studies.summaries import Summary

SECTION, WORDS, FIGURE = Face(11, bold=True), Face(9), Face(9, bold=True)
DRAWN = Ink("draws", Layer.MODELS, "#d8d3c4", GREY, 0.8, hatch="....")
BAND = Ink("bands", Layer.GROUND, GROUND)
AXIS = Ink("axis", Layer.RINGS, edge=GREY, width=0.8)
ROW = 17.0

_LABELS, _FIGURES = 165.0, 165.0


def looks(summary: Summary) -> dict[str | None, Ink]:
    """The ink of each winner. One side is dark and the other pale, as on the table."""
    return {side: livery(n).hull for n, side in enumerate(summary.sides)} | {None: DRAWN}


def section(page: Page, title: str, note: str = "") -> None:
    page.y -= 8
    page.divide()
    taken = page.sheet.write(title, 0, page.y - 7, SECTION) + 10
    page.sheet.write(NOTE.fitted(note, page.room - taken), taken, page.y - 8, NOTE)
    page.y -= 21


class Row(NamedTuple):
    measure: str
    label: str
    estimate: Estimate
    figure: str
    interval: str


def intervals(
    page: Page, summary: Summary, rows: Sequence[Row], ticks: dict[float, str], even: float
) -> None:
    """A dot and a bar for each row, over a scale with a dashed line where things are `even`."""
    sheet, low, high = page.sheet, min(ticks), max(ticks)
    width, top = page.room - _LABELS - _FIGURES, page.y

    def at(value: float) -> float:
        return _LABELS + (value - low) / (high - low) * width

    for number, row in enumerate(rows):
        y = page.y - ROW / 2
        kind, _, side = row.measure.partition(":")
        plain = Ink("dots", Layer.MODELS, DARK, WHITE, 0.8)
        ink = looks(summary)[side] if kind == "wins" else plain
        if number % 2 == 0:
            sheet.draw(BAND, [shapely.box(0, page.y - ROW, page.room, page.y)])
        sheet.write(WORDS.fitted(row.label, _LABELS - 14), 5, y, WORDS)
        bar = shapely.box(at(row.estimate.low), y - 1.4, at(row.estimate.high), y + 1.4)
        sheet.draw(Ink("intervals", Layer.SHOTS, ink.edge if kind == "wins" else GREY), [bar])
        sheet.mark(ink._replace(key="dot"), [Pose(at(row.estimate.value), y)], 4)
        sheet.write(row.figure, page.room - _FIGURES + 62, y, FIGURE, "right")
        sheet.write(row.interval, page.room - 5, y, Face(8, GREY), "right")
        page.y -= ROW
    for value, words in ticks.items():
        line = shapely.LineString([(at(value), top), (at(value), page.y)])
        sheet.draw(AXIS._replace(dashes=(3, 2)) if value == even else RULE, [line])
        sheet.write(words, at(value), page.y - 7, NOTE, "center")
    page.y -= 14

"""Who wins, how long it takes, and what each unit type does."""

from collections import Counter
from collections.abc import Mapping

import shapely
from matplotlib.figure import Figure

from sim.render.files import house_style
from sim.render.inks import GREY, Ink
from sim.render.lettering import Face
from sim.render.page import NOTE, RULE, Page
from sim.studies.charts import parts
from sim.studies.charts.parts import AXIS, BAND, FIGURE, ROW, WORDS, Row, looks, section
from sim.studies.places import round_step
from sim.studies.summaries import BattleLength, Summary
from sim.studies.words import about, figure, interval, label, telling

_MOST_BARS, _MOST_UNITS = 40, 40


@house_style()
def results_picture(summary: Summary, lengths: Mapping[str | None, Counter[int]]) -> Figure:
    page = Page()
    failed = f" {summary.failed:,} failed, and are left out." * bool(summary.failed)
    page.heading(summary.title, about(summary) + failed, "Results")
    if summary.turns:
        _shares(page, summary)
        _rates(page, summary)
        _lengths(page, summary, summary.turns, lengths)
        _units(page, summary)
    return page.finish()


def _shares(page: Page, summary: Summary) -> None:
    """One bar of all the battles, with the draws between the sides, and its key."""
    first, *others = summary.sides
    counts = {first: summary.wins[first], None: summary.draws}
    counts |= {side: summary.wins[side] for side in others}
    x, sheet, inks, room = 0.0, page.sheet, looks(summary), page.room / len(counts)
    for number, (side, count) in enumerate(counts.items()):
        width = page.room * count / sum(counts.values())
        if count:
            sheet.draw(inks[side], [shapely.box(x, page.y - 26, x + width, page.y - 2)])
        x += width
        name = FIGURE.fitted(label(summary, f"wins:{side}"), room - 80) if side else "Draws"
        words = f"{name}: {count:,}"
        left = (page.room - FIGURE.width(words) - 18) * number / (len(counts) - 1)
        sheet.draw(inks[side], [shapely.box(left, page.y - 42, left + 13, page.y - 33)])
        sheet.write(words, left + 18, page.y - 37.5, FIGURE)
    page.y -= 44


def _rates(page: Page, summary: Summary) -> None:
    rates = {key: summary.rates[key] for key in telling(summary, summary.rates)}
    edge = rates.pop(key := "first-player-edge", None)
    section(page, "Win rates", "The bars are 95% intervals.")
    rows = [
        Row(k, label(summary, k), e, figure(k, e.value), interval(k, e)) for k, e in rates.items()
    ]
    parts.intervals(page, summary, rows, {n / 4: f"{n / 4:.0%}" for n in range(5)}, 0.5)
    if edge:
        verdict = "more than chance explains" if edge.low * edge.high > 0 else "within chance"
        page.y -= 3
        page.paragraph(
            f"The first player's edge over the second is {figure(key, edge.value)}"
            f" ({interval(key, edge)}), which is {verdict}.",
            WORDS,
        )


def _lengths(
    page: Page, summary: Summary, turns: BattleLength, lengths: Mapping[str | None, Counter[int]]
) -> None:
    limit = f" {summary.turn_limit:,} reached the turn limit." * bool(summary.turn_limit)
    told = f"Mean {turns.mean:.1f} turns, median {turns.median:g}.{limit}"
    section(page, "Battle length", f"{told} Bars are shaded by winner.")
    first = min(turns.shortest, 1)
    span = -(-(turns.longest - first + 1) // _MOST_BARS)
    starts = range(first, max(turns.longest, 8) + 1, span)
    stacks = [
        {w: sum(lengths[w][n] for n in range(start, start + span)) for w in looks(summary)}
        for start in starts
    ]
    tallest = max(sum(stack.values()) for stack in stacks)
    sheet, left, height = page.sheet, 34.0, 88.0
    floor, pitch = page.y - height - 4, (page.room - left) / len(stacks)
    step = max(int(round_step(tallest / 4)), 1)
    for count in range(0, tallest + 1, step):
        y = floor + height * count / tallest
        sheet.draw(RULE if count else AXIS, [shapely.LineString([(left, y), (page.room, y)])])
        sheet.write(f"{count:,}", left - 5, y, NOTE, "right")
    for number, (start, stack) in enumerate(zip(starts, stacks, strict=True)):
        middle, half, y = left + (number + 0.5) * pitch, min(0.38 * pitch, 22), floor
        for winner, count in stack.items():
            if count:
                top = y + height * count / tallest
                sheet.draw(
                    looks(summary)[winner], [shapely.box(middle - half, y, middle + half, top)]
                )
                y = top
        if span == 1 or number % 2 == 0:
            sheet.write(str(start), middle, floor - 8, NOTE, "center")
    sheet.write("turn", left - 5, floor - 8, NOTE, "right")
    page.y = floor - 14


def _units(page: Page, summary: Summary) -> None:
    section(
        page, "Units", "In a mean battle. In an idle turn a model neither moves, fires nor fights."
    )
    finished, sheet = summary.battles - summary.failed, page.sheet
    units = [unit for unit in summary.units if unit.fielded]
    most = max([1, *(max(unit.kills, unit.losses) for unit in units)])
    fielded, columns = 222.0, (240.0, 382.0, 524.0)
    sheet.write("fielded", fielded, page.y - 4, NOTE, "right")
    for x, words in zip(columns, ("kills", "losses", "idle turns"), strict=True):
        sheet.write(words, x, page.y - 4, NOTE)
    page.y -= 11
    for number, unit in enumerate(units[:_MOST_UNITS]):
        y, ink = page.y - ROW / 2, looks(summary)[unit.side]
        if number % 2 == 0:
            sheet.draw(BAND, [shapely.box(0, page.y - ROW, page.room, page.y)])
        side = Face(9, ink.edge, bold=True)
        taken = sheet.write(side.fitted(summary.sides[unit.side], 80), 5, y, side) + 10
        sheet.write(WORDS.fitted(unit.name, fielded - 32 - taken), taken, y, WORDS)
        sheet.write(f"{unit.fielded / finished:.1f}", fielded, y, Face(9, GREY), "right")
        _bar(page, ink, columns[0], unit.kills / most, f"{unit.kills / finished:.2f}")
        _bar(page, ink, columns[1], unit.losses / most, f"{unit.losses / finished:.2f}")
        _bar(page, ink, columns[2], unit.idle_share, f"{unit.idle_share:.0%}")
        page.y -= ROW
    if len(units) > _MOST_UNITS:
        page.paragraph(f"And {len(units) - _MOST_UNITS} more in units.csv.", NOTE)


def _bar(page: Page, ink: Ink, x: float, share: float, words: str) -> None:
    y, end = page.y - ROW / 2, x + 100 * share
    if share:
        page.sheet.draw(ink, [shapely.box(x, y - 4.5, end, y + 4.5)])
    page.sheet.write(words, end + 4 * bool(share), y, Face(8))

"""What a variant changes."""

import math
from collections.abc import Sequence

from matplotlib.figure import Figure

from sim.render.files import house_style
from sim.render.page import NOTE, Page
from sim.studies.charts import parts
from sim.studies.charts.parts import WORDS, Row, section
from sim.studies.places import round_step
from sim.studies.summaries import Summary
from sim.studies.words import about, figure, interval, label, telling

_MOST_CHANGES = 5


@house_style()
def comparison_picture(base: Summary, variant: Summary, changed: Sequence[str]) -> Figure:
    """`changed` says how the two scenarios differ."""
    page = Page()
    told = f"“{variant.scenario}” compared with “{base.scenario}”. Each has {about(base)}"
    page.heading(base.title, told, "Comparison")
    for change in changed[:_MOST_CHANGES]:
        page.paragraph(f"• {change[0].upper()}{change[1:]}.", NOTE, most=1)
    if len(changed) > _MOST_CHANGES:
        page.paragraph(f"• And {len(changed) - _MOST_CHANGES} more changes.", NOTE)
    rows = [
        Row(
            key,
            label(variant, key),
            each,
            figure(key, each.value, signed=True),
            interval(key, each),
        )
        for key in telling(variant, variant.differences)
        for each in [variant.differences[key]]
    ]
    if not rows:
        page.paragraph("No battle was finished in both.", WORDS)
        return page.finish()
    note = "A 95% interval that crosses the dashed line may be chance."
    section(page, "Change in win rates", note)
    _changes(page, variant, [row for row in rows if row.measure != "turns"], "+.0%")
    section(page, "Change in battle length")
    _changes(page, variant, [row for row in rows if row.measure == "turns"], "+g")
    page.y -= 4
    for row in rows:
        if row.measure.startswith("wins:") or row.estimate.low * row.estimate.high > 0:
            each = variant.differences[row.measure]
            was, now = (figure(row.measure, value) for value in (each.base, each.variant))
            verdict = "a clear change" if each.low * each.high > 0 else "within chance"
            page.paragraph(f"{row.label}: from {was} to {now}, {verdict}.", WORDS)
    return page.finish()


def _changes(page: Page, variant: Summary, rows: list[Row], style: str) -> None:
    reach = max(0.02, *(max(-row.estimate.low, row.estimate.high) for row in rows))
    step = round_step(reach / 3)
    steps = math.ceil(reach / step)
    ticks = {n * step: format(n * step, style) if n else "0" for n in range(-steps, steps + 1)}
    parts.intervals(page, variant, rows, ticks, 0)

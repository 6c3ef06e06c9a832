"""Under a snapshot: what each side has left, and what each detachment was ordered to do."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from sim.engine.words import counted
from sim.render import schema
from sim.render.markers import number_of
from sim.render.models import Painter
from sim.render.page import BODY, NOTE, STRONG, Page
from sim.render.tableau import Tableau
from sim.render.telling import order_in_words
from sim.render.titans import notes_on

_MOST_ROWS, _MOST_SIDES = 16, 6
_INDENT = 22.0
_PRESENT = ("in play", "aboard", "hidden")
_FATES = (
    *_PRESENT,
    "destroyed",
    "routed",
    "disbanded",
    "converted",
    "left the table",
    "in reserve",
    "withdrawn",
    "struck off",
)


def write_roster(page: Page, painter: Painter, tableau: Tableau) -> None:
    sides = [side for side in painter.sides if any(m.side == side for m in tableau.header.models)]
    if sides:
        page.divide()
        blocks = (
            partial(_write_side, page, painter, tableau, side) for side in sides[:_MOST_SIDES]
        )
        page.columns(blocks, 2)
    if len(sides) > _MOST_SIDES:
        page.paragraph(f"and {len(sides) - _MOST_SIDES} more sides", NOTE)


def _write_side(
    page: Page, painter: Painter, tableau: Tableau, side: str, x: float, room: float
) -> None:
    sheet, colour = page.sheet, painter.liveries[side].colour
    models = [model for model in tableau.header.models if model.side == side]
    models = [m for m in models if not (m.spare and _fate(tableau, m.id) == "in reserve")]

    def tally(some: list[schema.Model]) -> dict[str, int]:
        counts = Counter(_fate(tableau, model.id) for model in some)
        return {fate: counts[fate] for fate in _FATES if counts[fate]}

    y, name = page.y - 7, STRONG._replace(colour=colour, size=9.5)
    painter.key(side).draw(sheet, x + 8, y)
    summary = ", ".join(f"{n} {fate}" for fate, n in tally(models).items())
    beside = BODY.width(summary) <= 0.7 * room
    left = room - _INDENT - 8
    left -= sheet.write(summary, x + room, y, BODY, "right", "roster") if beside else 0
    sheet.write(name.fitted(painter.sides[side], left), x + _INDENT, y, name, role="roster")
    page.y -= 16
    if not beside:
        page.paragraph(summary, BODY, x + _INDENT, room - _INDENT, role="roster")
    if told := _score(tableau, side):
        page.paragraph(told, STRONG._replace(colour=colour, size=8), x + _INDENT, role="score")
        used = Counter(each.name for each in tableau.stratagems if each.side == side)
        if spent := ", ".join(name + f" \u00d7{n}" * (n > 1) for name, n in used.items()):
            page.paragraph(f"Stratagems: {spent}", NOTE, x + _INDENT, room - _INDENT, role="score")
        page.y -= 2

    detachments: dict[str, list[schema.Model]] = {}
    for model in models:
        detachments.setdefault(model.detachment, []).append(model)
    rows = list(detachments.items())
    shown = rows if len(rows) <= _MOST_ROWS else rows[: _MOST_ROWS - 1]
    tag = NOTE._replace(colour=colour, bold=True)
    tags = [tag.fitted(detachment, room / 4) for detachment, _ in shown]
    indent = max(_INDENT, max(map(tag.width, tags)) + 6)
    for words, (detachment, members) in zip(tags, shown, strict=True):
        y, counts = page.y - NOTE.leading / 2, tally(members)
        present = counts.keys() & _PRESENT
        order = tableau.orders.get(detachment, "")
        notes = [f"{n} {fate}" for fate, n in counts.items() if fate != "in play"]
        if present and members[0].is_titan:
            notes += notes_on(members[0], tableau.conditions)
        notes += ["broken"] if present and detachment in tableau.broken else []
        notes += [tableau.morale[detachment]] if present and detachment in tableau.morale else []
        notes += notes_on_squad(tableau, members) if present else []
        notes += [order_in_words(order)] if order else []
        face = NOTE._replace(colour=BODY.colour) if present else NOTE
        sheet.write(words, x, y, tag, role="roster")
        left = room - indent - 8
        taken = sheet.write(
            face.fitted(made_of(tableau.header, members), left), x + indent, y, face, role="roster"
        )
        # No figure is cut short: what will not fit beside the models goes under them.
        lines = NOTE.wrapped(" · ".join(notes), left)
        if lines and NOTE.width(lines[0]) > left - taken:
            page.y -= NOTE.leading
        for line in lines or [""]:
            sheet.write(line, x + room, page.y - NOTE.leading / 2, NOTE, "right", "roster")
            page.y -= NOTE.leading
    if len(shown) < len(rows):
        page.paragraph(f"and {len(rows) - len(shown)} more detachments", NOTE, x + indent)


def _score(tableau: Tableau, side: str) -> str:
    score = tableau.score
    points = score.points.get(side) if score else 0 if tableau.command_points else None
    if points is None:
        return ""
    goal = f" of {score.to_win:g}" if score and score.to_win else ""
    parts = [f"{points:g} victory point{'s' * (points != 1)}{goal}"]
    if (left := tableau.command_points.get(side)) is not None:
        parts.append(counted(left, "command point"))
    markers = tableau.markers.items()
    if held := [number_of(n, m) for n, m in markers if m.kind == "objective" and m.side == side]:
        noun = "objective" + "s" * (len(held) > 1)
        parts.append(
            f"holding {noun} {', '.join(held)}" if all(held) else f"holding {len(held)} {noun}"
        )
    return ", ".join(parts)


def made_of(header: schema.Header, members: Sequence[schema.Model]) -> str:
    """A squad goes by its datasheet, and any other detachment by its models."""
    for squad in (s for s in header.squads for m in members[:1] if s.id == m.detachment):
        return squad.name + f" ({len(members)})" * (len(members) > 1)
    kinds = Counter(model.name or model.type for model in members)
    return ", ".join(f"{n} \u00d7 {kind}" for kind, n in kinds.items())


def notes_on_squad(tableau: Tableau, members: Sequence[schema.Model]) -> list[str]:
    alive = [model for model in members if tableau.fates.get(model.id) != "destroyed"]
    notes = [
        f"leads {tableau.leaders[m.detachment]}"
        for m in alive[:1]
        if m.detachment in tableau.leaders
    ]
    for model in (each for each in alive if tableau.lost(each)):
        whose = "one on " * (len(members) > 1)
        notes.append(f"{whose}{model.wounds - tableau.lost(model)} of {model.wounds} wounds")
    shocked = tableau.statuses.get("battle-shocked", ())
    return notes + ["Battle-shocked"] * any(model.id in shocked for model in alive)


def _fate(tableau: Tableau, model: str) -> str:
    if model in tableau.models:
        return "in play"
    return "aboard" if tableau.body_of(model) else tableau.fates.get(model, "in reserve")

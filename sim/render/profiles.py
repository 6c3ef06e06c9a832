"""The side view of a shot. Its canvas is in points, since heights may be exaggerated."""

import math
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from geometry import Pose
from sim.engine.profiles import Profile, Slice
from sim.engine.rulings import Point
from sim.render.canvas import Canvas
from sim.render.inks import ALARM, DARK, DASHED, GREY, WHITE, Ink, Layer, faded, terrain_inks
from sim.render.labels import Label, place_labels
from sim.render.lettering import Face
from sim.render.page import NOTE, STRONG, Page
from sim.render.scales import round_length
from sim.render.stage import Stage

_SKY = Ink("sky", Layer.GROUND, "#f1f4f4", "#a9a28f", 0.6)
_TABLE = Ink("table", Layer.BUILDINGS, "#cfc6ab", "#7d7562", 0.8)
_LEVEL = Ink("levels", Layer.GRID, edge=faded("#8a7f60", 0.2), width=0.5)
_SEEN = Ink("visible", Layer.PARTS, "#a5e08a", "#2b6a1e", 0.7, legend="visible")
HIDDEN = Ink("hidden", Layer.PARTS, "#3a3835", "#3a3835", 0.4, legend="hidden")
_LACKING = Ink("lacking", Layer.PARTS, "none", ALARM, 0.8, DASHED, legend="height that it lacks")
_BEAM = Ink("beam", Layer.WASH, faded("#a5e08a", 0.4))
_LINE = Ink("line", Layer.PROOFS, edge="#2b6a1e", width=1.1, legend="line of sight", key="line")
_TRY = _LINE._replace(name="best-try", edge=ALARM, legend="best try")
_GRAZE = Ink("graze", Layer.PROOFS, "none", GREY, 0.8, DASHED, None, "lowest free line", "line")
_CULPRIT = Ink("in-the-way", Layer.RINGS, "none", ALARM, 1.1)
_SHEER = Ink(
    "sheer",
    Layer.WASH,
    faded(ALARM, 0.07),
    faded(ALARM, 0.5),
    0.6,
    DASHED,
    None,
    "blocks at any height",
)
_STOP = Ink("stop", Layer.MARKS, ALARM, WHITE, 0.5, key="cross")
_EYE = Ink("eye", Layer.MARKS, WHITE, DARK, 0.8, key="dot")
_STALK = Ink("stalks", Layer.WASH, "none", faded(GREY, 0.7), 0.7, (1.2, 1.8))
_TICK = Face(6, "#8d8674")

# Points.
_TALLEST, _HEADROOM, _BOARD, _FLAT = 150.0, 26.0, 7.0, 2.0
_STRETCHES = (10, 5, 4, 3, 2, 1)


class _Axes(NamedTuple):
    """Points to the centimetre each way. `across` is negative when the firer is to the east."""

    middle: float
    across: float
    up: float

    def at(self, along: float, height: float) -> Point:
        return (along - self.middle) * self.across, height * self.up

    def box(self, part: Slice, foot: float, top: float) -> shapely.Polygon:
        return shapely.box(*self.at(part.start, foot), *self.at(part.end, top))

    def line(self, *points: Point) -> shapely.LineString:
        return shapely.LineString([self.at(*each) for each in points])


def draw_profile(page: Page, stage: Stage, profile: Profile) -> None:
    """It runs the same way as the plan above it does, from west to east."""
    (start, end), ends = profile.section, (profile.firer, profile.target)
    tallest = max(each.top for each in (*ends, *profile.others) if each.blocks or each in ends)
    tallest = max(tallest, min(profile.lowest, 2 * tallest), 0.1)
    across = min(page.room / math.dist(start, end), _TALLEST / tallest)
    stretch = next(n for n in _STRETCHES if n == 1 or n * across * tallest <= _TALLEST)
    way = 1 if end[0] >= start[0] else -1
    axes = _Axes(math.dist(start, end) / 2, way * across, stretch * across)

    scale = "True to scale" if stretch == 1 else f"Heights are exaggerated {stretch} times"
    scale += f". All figures are {profile.yardstick.name}."
    page.sheet.write(scale, page.room, page.y - 6, NOTE, "right", "stretch")
    page.paragraph(f"From the side: {profile}.", STRONG, room=page.room - 230, role="side")
    page.y -= 3
    window = (-page.room / 2, -_BOARD, page.room / 2, tallest * axes.up + _HEADROOM)
    canvas, _ = page.map("side", window, 1.0, 0)
    canvas.draw(_SKY, [shapely.box(*window)])
    canvas.draw(_TABLE, [shapely.box(*window[:3], 0)])
    labels = _draw_ends(canvas, stage, axes, profile)
    solid = [each.subject for each in labels]
    labels += _draw_others(canvas, stage, axes, profile)
    solid += [axes.box(each, each.foot, each.top) for each in profile.others if each.top]
    lines = _draw_lines(canvas, axes, profile)
    place_labels(canvas, labels, [*solid, shapely.box(*window[:3], -_FLAT - 1)], 3 * lines)
    page.y -= window[3] - window[1]
    _write_scales(page, canvas, axes, profile)


def _draw_ends(canvas: Canvas, stage: Stage, axes: _Axes, profile: Profile) -> list[Label]:
    labels, target, lowest = [], profile.target, profile.lowest
    figure = profile.yardstick.figure
    for part in (profile.firer, target):
        shape = _draw_model(canvas, stage, axes, part)
        colour = stage.painter.liveries[stage.models[part.id].model.side].colour
        face, raised = Face(7.5, colour, bold=True), f", {figure(part.foot)} up" * bool(part.foot)
        words = f"{face.abridged(part.id, 84)}: {figure(part.top - part.foot)} tall{raised}"
        labels.append(Label(words, shape, face))
    if profile.free:
        canvas.draw(_SEEN, [axes.box(target, lowest, target.top)])
    if lowest > target.foot:
        canvas.draw(HIDDEN, [axes.box(target, target.foot, min(lowest, target.top))])
    if not profile.free and math.isfinite(lowest):
        lacking = axes.box(target, target.top, lowest) & shapely.box(*canvas.window)
        canvas.draw(_LACKING, [lacking])
        labels.append(Label(f"shows from {figure(lowest, 2)}", lacking, Face(7, ALARM)))
    elif profile.free and lowest > target.foot:
        hidden = axes.box(target, target.foot, lowest)
        labels.append(Label(f"hidden up to {figure(lowest, 2)}", hidden, Face(7)))
    return labels


def _draw_model(canvas: Canvas, stage: Stage, axes: _Axes, part: Slice) -> BaseGeometry:
    look, shape = (
        stage.painter.liveries[stage.models[part.id].model.side],
        axes.box(part, part.foot, part.top),
    )
    canvas.draw(look.hull, [shape])
    if part.foot:  # a hill or a roof hides this, if it stands on one
        middle = (part.start + part.end) / 2
        canvas.draw(_STALK, [axes.line((middle, 0), (middle, part.foot))])
    return shape


def _draw_others(canvas: Canvas, stage: Stage, axes: _Axes, profile: Profile) -> list[Label]:
    """Low pieces lie over tall ones, so that a wood on a hill seems to grow from it."""
    inks = terrain_inks(list(dict.fromkeys(piece.kind for piece in stage.ground.pieces)))
    labels: dict[str, Label] = {}
    for part in sorted(profile.others, key=lambda each: (-each.top, each.blocks)):
        if part.kind == "model":
            shape = _draw_model(canvas, stage, axes, part)
        elif part.top:
            shape, ink = axes.box(part, 0, part.top), inks[part.kind]
            clear = ink._replace(fill=faded(ink.fill, 0.35), edge=faded(ink.edge, 0.5))
            key = clear._replace(legend="does not block this line")
            canvas.draw(ink if part.blocks else clear, [shape], key=None if part.blocks else key)
        else:
            shape = axes.box(part, -_FLAT / axes.up, 0)
            canvas.draw(inks[part.kind]._replace(layer=Layer.RINGS), [shape])
        canvas.draw(_SHEER, [axes.box(part, 0, canvas.window[3] / axes.up)] * part.sheer)
        culprit = part.blocks and part.id in profile.over
        canvas.draw(_CULPRIT, [shape] * culprit)
        face = Face(7, ALARM if culprit else GREY, bold=culprit)
        words = face.abridged(part.id, 84) + f": {profile.yardstick.figure(part.top)}" * bool(
            part.top
        )
        labels[part.id] = Label(words, shape, face)
    return sorted(labels.values(), key=lambda label: not label.face.bold)


def _draw_lines(canvas: Canvas, axes: _Axes, profile: Profile) -> list[BaseGeometry]:
    eye, top = profile.line
    lines: list[BaseGeometry] = [axes.line(eye, top)]
    lowest = (top[0], min(profile.lowest, 1e6))
    if profile.free:
        canvas.draw(_BEAM, [axes.line(eye, top, lowest).convex_hull])
        canvas.draw(_LINE, lines)
    else:
        stop = profile.stop or top
        canvas.draw(_TRY, [axes.line(eye, stop)])
        canvas.draw(_TRY._replace(edge=faded(ALARM, 0.3), legend=""), [axes.line(stop, top)])
        canvas.mark(_STOP, [Pose(*axes.at(*stop))], 4.5)
    if profile.target.foot < profile.lowest < math.inf:
        lines.append(axes.line(eye, lowest) & shapely.box(*canvas.window))
        canvas.draw(_GRAZE, lines[1:])
    canvas.mark(_EYE, [Pose(*axes.at(*eye))], 2)
    return lines


def _write_scales(page: Page, canvas: Canvas, axes: _Axes, profile: Profile) -> None:
    """Heights above the table, and distances from the front of the firer."""
    left, _, right, top = canvas.window
    figure, size = profile.yardstick.figure, profile.yardstick.size
    step = size * round_length(40 / axes.up / size)
    for height in (n * step for n in range(math.ceil(top / axes.up / step))):
        y = height * axes.up
        canvas.draw(_LEVEL, [shapely.LineString([(left, y), (right, y)])])
        page.sheet.write(figure(height), -2.5, page.y + _BOARD + y, _TICK, "right", "tick")
    step = size * round_length(90 / abs(axes.across) / size)
    for far in (n * step for n in range(math.ceil(page.room / abs(axes.across) / step))):
        if left < (x := axes.at(profile.firer.end + far, 0)[0]) < right:
            canvas.draw(
                _TABLE._replace(name="ticks"), [shapely.LineString([(x, -4), (x, -_BOARD)])]
            )
            page.sheet.write(figure(far), x - left, page.y - 4.5, _TICK, "center", "tick")
    page.y -= 13

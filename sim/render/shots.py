"""The ruling on a shot. Each weapon has its words, a map of its own and the target close up."""

import math
import re
from typing import NamedTuple

import shapely
from matplotlib.figure import Figure
from shapely.geometry.base import BaseGeometry

from geometry import TOLERANCE, Pose
from geometry.sketching import rounded
from sim.engine.measuring import ShotMeasurement
from sim.engine.reasons import Sighting
from sim.engine.rulings import Verdict
from sim.render.action import TEMPLATE
from sim.render.canvas import Canvas
from sim.render.inks import ALARM, DARK, DASHED, DOTTED, GREY, WHITE, Ink, Layer, Livery, faded
from sim.render.labels import Label
from sim.render.lettering import Face
from sim.render.models import draw_noses
from sim.render.outlines import core, towards, wedge
from sim.render.page import NOTE, Page
from sim.render.profiles import HIDDEN, draw_profile
from sim.render.stage import Stage
from sim.render.tableau import Standing
from sim.render.tolls import draw_tolls

_ARC = Ink("arc", Layer.WASH, faded(GREY, 0.11), legend="in arc and range")
_ARC_EDGE = Ink("arc-edges", Layer.PARTS, edge=faded(GREY, 0.8), width=0.6)
_RING = Ink("rings", Layer.PROOFS, "none", GREY, 0.9, DASHED, None, "end of a range band", "line")
_MUZZLE = Ink("muzzle", Layer.PARTS, GREY, WHITE, 0.6)
_BASE = Ink("muzzle", Layer.PARTS, edge=GREY, width=2.0)
_SILL = Ink("sills", Layer.PROOFS, edge=faded(GREY, 0.6), width=0.6)
_WINDOW = Ink("windows", Layer.MARKS, WHITE, GREY, 1.0, legend="through this wall", key="dot")
_LINE = Ink("line", Layer.PROOFS, edge=GREY, width=1.2, legend="free line", key="line")
_IDLE_LINE = _LINE._replace(
    name="idle-line", edge=faded(GREY, 0.35), legend="free line, but no shot"
)
_RANGE = Ink("range", Layer.PROOFS, "none", DARK, 0.8, DOTTED, None, "range measured", "line")
_SECTION = Ink("section", Layer.PROOFS, "none", DARK, 0.5, (7, 2), None, "side view's line", "line")
_FACING = Ink("target-facing", Layer.PROOFS, faded(WHITE, 0.85), DARK, 0.4)
_CULPRIT = Ink("in-the-way", Layer.PARTS, faded(ALARM, 0.16), ALARM, 1.1, legend="in the way")
_CORRIDOR = Ink("corridor", Layer.WASH, faded(ALARM, 0.13), legend="every line is blocked")
_VISIBLE = Ink("visible", Layer.PARTS, "#a5e08a", "#2b6a1e", 0.4, legend="visible")
_ASIDE = Ink("outside-arc", Layer.PARTS, WHITE, "#8d8674", 0.4, None, ".....", "outside the arc")
_COVERED = Ink(
    "covered", Layer.PARTS, "#ffc94d", "#8a5a00", 0.4, None, "/////", "in sight, behind cover"
)
_PROOF = Ink("proof", Layer.MARKS, ALARM, WHITE, 0.5, legend="a point in cover", key="cross")

_WORDS = Face(8.5)
_COLOURS = ("#00798c", "#7b3fa0", "#b35a00", "#3f7d20", "#3949ab", "#795548")
_CLOSE_UP, _SMALL_MAP, _TALLEST_SMALL_MAP, _GUTTER = 112.0, 224.0, 180.0, 8.0


class _Weapon(NamedTuple):
    sighting: Sighting
    number: int
    look: Livery
    muzzle: BaseGeometry
    sector: BaseGeometry
    """Its arc, out to beyond the table."""
    reaches: list[BaseGeometry]
    """All that is within each range band of the weapon's edge."""

    @classmethod
    def of(cls, number: int, sighting: Sighting, far: float, firer: Standing) -> "_Weapon":
        # One point stands for the whole of a round base.
        ruling = sighting.ruling
        on_rim = len(ruling.muzzle) == 1 and firer.model.radius
        muzzle = firer.footprint if on_rim else core(ruling.muzzle)
        look = Livery(number, _COLOURS[number % len(_COLOURS)])
        reaches = [rounded(muzzle, min(band, far)) for band in sighting.bands]
        reaches = [sighting.reach[0]] if sighting.reach else reaches
        return cls(sighting, number + 1, look, muzzle, wedge(ruling.arc, far), reaches)


def shot_picture(shot: ShotMeasurement) -> Figure:
    """The large map is for the weapon that does best: several arcs on one map are a muddle."""
    stage, page = Stage(shot.record), Page()
    firer, target = stage.models[shot.model].footprint, stage.models[shot.target].footprint
    far = 3 * (math.hypot(stage.ground.width, stage.ground.depth) + firer.length + target.length)
    weapons = [
        _Weapon.of(number, each, far, stage.models[each.ruling.model])
        for number, each in enumerate(shot.weapons)
    ]
    page.heading(shot.title, " ".join(shot.summary()))

    best = max(weapons, key=_promise, default=None)
    wanted = [firer, target]
    if best:
        firer, target = _ends(stage, best)
        wanted += [firer, target]
        _write_verdict(page, best, page.room)
        reach = firer.distance(target)
        culprits = _culprits(stage, best).values()
        wanted += [each for each in culprits if shapely.minimum_bounding_radius(each) < reach / 2]
        wanted += filter(None, [best.sighting.template])
        wanted.append(_limit(best.sighting) & stage.ground.outline)
    canvas = stage.lay(page, *stage.framing(page, wanted))
    if best:
        _label(canvas, stage, shot, best, _draw_ruling(canvas, stage, best, target))
    else:
        stage.label(canvas, {shot.model: "", shot.target: ""})
    if profile := best and best.sighting.profile:
        canvas.draw(_SECTION, [shapely.LineString(profile.section)])
    stage.close(page, canvas)
    if profile:
        page.divide()
        draw_profile(page, stage, profile)
        page.legend()
    draw_tolls(page, shot)

    for each in weapons:
        page.divide()
        _write_card(page, stage, shot, each, mapped=each is best)
    page.y -= 4
    page.legend()
    return page.finish()


def _ends(stage: Stage, weapon: _Weapon) -> tuple[BaseGeometry, BaseGeometry]:
    """Where whole units are measured, each weapon has a firer and a target of its own."""
    ruling = weapon.sighting.ruling
    return stage.models[ruling.model].footprint, stage.models[ruling.target].footprint


def _promise(weapon: _Weapon) -> tuple[float, bool, int]:
    ruling = weapon.sighting.ruling
    return ruling.kill or 0.0, not weapon.sighting.forbidden, list(Verdict).index(ruling.verdict)


def _limit(sighting: Sighting) -> BaseGeometry:
    """Where the line of the range meets the end of the band that decides."""
    start, end = sighting.ruling.nearest
    pose = towards(start, end).ahead(sighting.range_margin)
    return shapely.LineString([start, pose[:2]]) if pose[:2] != start else shapely.Point(start)


def _culprits(stage: Stage, weapon: _Weapon) -> dict[str, BaseGeometry]:
    shapes = {piece.id: piece.outline for piece in stage.ground.pieces}
    shapes |= {name: marker.shape for name, marker in stage.markers.items()}
    shapes |= weapon.sighting.blockers
    return {
        name: stage.models[name].footprint if name in stage.models else shapes[name]
        for name in weapon.sighting.ruling.in_the_way
        if name in stage.models or name in shapes
    }


def _draw_ruling(
    canvas: Canvas, stage: Stage, weapon: _Weapon, target: BaseGeometry
) -> list[BaseGeometry]:
    """Returns the lines that it draws from weapon to target."""
    ruling, look = weapon.sighting.ruling, weapon.look
    canvas.draw(_CULPRIT, _culprits(stage, weapon).values())
    _draw_parts(canvas, weapon)
    canvas.draw(TEMPLATE, filter(None, [weapon.sighting.template]))
    if "save" in weapon.sighting.remarks:  # it goes by the target's facing
        mark = stage.models[ruling.target]
        draw_noses(canvas, stage.painter.liveries[mark.model.side], [mark], _FACING)
    muzzle, sector = weapon.muzzle, weapon.sector & stage.ground.outline
    for reach in weapon.reaches:  # one over another, so that nearer bands are darker
        canvas.draw(look.tint(_ARC), [sector & reach], key=_ARC)
    if ruling.arc[3] < 360:
        edges = weapon.sector.boundary & stage.ground.outline
        canvas.draw(look.tint(_ARC_EDGE), [edges & reach for reach in weapon.reaches[-1:]])
    canvas.draw(look.tint(_RING), [reach.boundary & sector for reach in weapon.reaches], key=_RING)
    # A model that fires from the whole of its base must still be seen.
    firer = stage.models[ruling.model]
    whole = firer.model.is_stand or muzzle.area > 0.99 * firer.footprint.area
    canvas.draw(look.tint(_BASE if whole else _MUZZLE), [muzzle])
    lines: list[BaseGeometry] = [shapely.LineString(ruling.nearest)]
    canvas.draw(_RANGE, lines)
    if ruling.line is None:
        aimed_at = (target & weapon.sector) or target
        canvas.draw(_CORRIDOR, [shapely.GeometryCollection([muzzle, aimed_at]).convex_hull])
    else:
        ink = _LINE if ruling.can_fire else _IDLE_LINE
        lines.append(shapely.LineString(ruling.line))
        canvas.draw(look.tint(ink), lines[1:], key=ink)
        for name, end in zip((ruling.model, ruling.target), ruling.line, strict=True):
            model = stage.models[name]
            if model.model.is_stand and not model.footprint.dwithin(shapely.Point(end), 0.01):
                sill = shapely.shortest_line(model.footprint, shapely.Point(end))
                canvas.draw(look.tint(_SILL), [sill])
                canvas.mark(look.tint(_WINDOW), [Pose(*end)], 2.6, key=_WINDOW)
    return lines


def _label(
    canvas: Canvas, stage: Stage, shot: ShotMeasurement, weapon: _Weapon, lines: list[BaseGeometry]
) -> None:
    size, culprits = stage.label_size(canvas), _culprits(stage, weapon)
    pieces = [name for name in culprits if name not in stage.models]
    labels = [Label(name, culprits[name], Face(size, ALARM, bold=True)) for name in pieces]
    inner = shapely.box(*canvas.window).buffer(-canvas.cm(10)) & stage.ground.outline
    for band, reach in zip(weapon.sighting.bands, weapon.reaches, strict=True):
        if band and (ring := reach.boundary & weapon.sector & inner).length:
            stretch = max(shapely.get_parts(shapely.line_merge(ring)), key=shapely.length)
            spots = [stretch.interpolate(along, normalized=True) for along in (0.25, 0.75)]
            spot = max(spots, key=lines[0].distance)
            words = weapon.sighting.reach[1] if weapon.sighting.reach else shot.yardstick.told(band)
            labels.append(Label(words, spot, Face(size, weapon.look.colour, bold=True)))
    ruling = weapon.sighting.ruling
    models = [ruling.model, ruling.target, *(name for name in culprits if name in stage.models)]
    stage.label(canvas, dict.fromkeys(models, ""), labels, lines, pieces)


def _write_verdict(page: Page, weapon: _Weapon, room: float) -> None:
    badge, y = Ink("badge", Layer.MARKS, weapon.look.colour), page.y - 7.7
    page.sheet.draw(badge, [shapely.Point(7, y).buffer(7)])
    page.sheet.write(str(weapon.number), 7, y - 0.3, Face(8.5, WHITE, True), "center", "badge")
    page.paragraph(weapon.sighting.lines()[0], Face(11, bold=True), 20, room - 20, most=3)
    page.y -= 5


def _write_card(
    page: Page, stage: Stage, shot: ShotMeasurement, weapon: _Weapon, *, mapped: bool
) -> None:
    """A weapon that has the large map has a close-up of the firer in place of a small one."""
    top, sheet, sighting = page.y, page.sheet, weapon.sighting
    firer, target = _ends(stage, weapon)
    x = page.room - _CLOSE_UP - _GUTTER - _SMALL_MAP

    def inset(role: str, shapes: list[BaseGeometry], x: float, width: float, of: str) -> float:
        tallest = _TALLEST_SMALL_MAP if len(shapes) > 1 else _CLOSE_UP
        canvas = stage.inset(
            page, f"{role}-{weapon.number}", shapes, x, (width, _CLOSE_UP), tallest
        )
        lines = _draw_ruling(canvas, stage, weapon, target)
        if len(shapes) > 1:
            _label(canvas, stage, shot, weapon, lines)
        across = f"{shot.yardstick.told(canvas.cm(width), 1)} across"
        caption = f"{NOTE.fitted(of, width - NOTE.width(across) - 8)}, {across}" if of else across
        bottom = top - (canvas.window[3] - canvas.window[1]) * canvas.scale
        sheet.write(caption, x + width / 2, bottom - 7, NOTE, "center", "caption")
        return bottom - 11

    inset("target", [target], page.room - _CLOSE_UP, _CLOSE_UP, sighting.ruling.target)
    if mapped:
        bottom = inset("firer", [firer], x, _SMALL_MAP, sighting.ruling.model)
    else:
        close_call = sighting.range_margin < sighting.ruling.range / 4
        bottom = inset("map", [firer, target, *[_limit(sighting)] * close_call], x, _SMALL_MAP, "")

    room = x - 2 * _GUTTER
    _write_verdict(page, weapon, room)
    for row in sighting.lines()[1:]:
        *topic, words = re.split(r"  +", row.strip(), maxsplit=1)
        if topic:
            sheet.write(NOTE.fitted(topic[0], 30), 20, page.y - _WORDS.leading / 2 - 0.3, NOTE)
        page.paragraph(words, _WORDS, 52, room - 52)
        page.y -= 2.5
    page.y = min(page.y, bottom)


def _draw_parts(canvas: Canvas, weapon: _Weapon) -> None:
    """A part outside the arc is never shown as visible: the ruling does not count it."""
    sighting = weapon.sighting
    in_the_open = sighting.seen - sighting.covered
    canvas.draw(_ASIDE, _areas(in_the_open - weapon.sector))
    if sighting.ruling.line is not None and sighting.ruling.verdict is not Verdict.OUT_OF_ARC:
        canvas.draw(_VISIBLE, _areas(in_the_open & weapon.sector))
    canvas.draw(_COVERED, _areas(sighting.covered))
    canvas.draw(HIDDEN, [sighting.hidden])
    if sighting.ruling.hidden:
        canvas.mark(_PROOF, [Pose(*sighting.ruling.hidden)], 4)


def _areas(shape: BaseGeometry) -> list[BaseGeometry]:
    """Without the hairs that rounding leaves. A lone point stands for a part too thin to show."""
    if isinstance(shape, shapely.Point):
        return [shape]
    return [part for part in shapely.get_parts(shape) if part.area > TOLERANCE / 10 * part.length]

"""Measure: the ruling on a shot, what a model sees, or what a template covers."""

import re
from typing import Literal

import shapely
from pydantic import BaseModel

from geometry import Pose
from sim.engine.measuring import Measurement, ShotMeasurement, TemplateMeasurement, ViewMeasurement
from sim.engine.prompts import Laid
from sim.engine.reasons import Sighting
from sim.engine.rulings import Verdict, xy
from sim.engine.yardsticks import CENTIMETRES, yardstick_of
from sim.render.outlines import wedge
from sim.web.bench.layouts import Layout
from sim.web.bench.side_views import side_view
from sim.web.errors import RequestError
from sim.web.replies import is_mistake
from sim.web.sketches import Gesture, Sketch, Spot, button, entry, facts, group
from sim.web.tools.pointing import show_template

_TOOLS = {"shot": "Shot", "view": "What it sees", "template": "Template"}
_AIDS = {"arcs": "Arc", "rings": "Range rings", "region": "Visible region"}
_STYLES = {Verdict.EXPOSED: "good", Verdict.IN_COVER: "fair"}
_ASIDE = 25.0
# A ruling's labels are padded to seven letters.
_ROW = re.compile(r"^  (.{7,}?) (.*)")
_HINTS = {
    "shot": "Tap a model to make it the target. Drag anything, and the ruling follows.",
    "view": "Tap a model to look from it. Drag anything, and its view follows.",
    "template": "Tap the table or drag the template. A flame starts at the chosen model.",
}


class Ruler(BaseModel):
    tool: Literal["shot", "view", "template"] = "shot"
    model: str | None = None
    target: str | None = None
    weapon: str | None = None
    template: str | None = None
    at: Spot | None = None
    aids: list[str] = ["arcs", "rings"]


def change(ruler: Ruler, gesture: Gesture) -> None:
    match gesture.do, gesture.on:
        case "press", ["tool", "shot" | "view" | "template" as tool]:
            ruler.tool = tool
        case "press", ["ruler", "model" | "target" | "template" as key]:
            setattr(ruler, key, gesture.value)
        case "press", ["swap"]:
            ruler.model, ruler.target = ruler.target, ruler.model
        case "press", ["weapon", name]:
            ruler.weapon = name
        case "press", ["aid", aid]:
            ruler.aids = sorted({*ruler.aids} ^ {aid})
        case "tap", ["model", name] if ruler.tool != "shot":
            ruler.model = name
        case "tap", ["model", name] if name != ruler.model:
            ruler.target = name
        case "tap", _ if ruler.tool == "template":
            ruler.at = gesture.at
        case "drag", ["template"] if ruler.at:
            ruler.at = xy(complex(*ruler.at) + gesture.shift)


def measured(ruler: Ruler, layout: Layout) -> Measurement:
    """Whatever the ruler does not name, or names wrongly, becomes the first that will do."""
    poses, least = layout.standing.poses, 2 if ruler.tool == "shot" else 1
    if len(poses) < least:
        raise RequestError(f"put {'two models' if least == 2 else 'a model'} down in Lay out first")
    ruler.model = model = str(ruler.model if ruler.model in poses else next(iter(poses)))
    others = [name for name in poses if name != model]
    ruler.target = ruler.target if ruler.target in others else next(iter(others), None)
    if ruler.tool == "shot":
        return layout.scene.shot(model, str(ruler.target))
    if ruler.tool == "view":
        return layout.scene.view(model)
    ruler.template = ruler.template or layout.scene.template_names[0]
    ruler.at = ruler.at or poses[ruler.target or model][:2]
    x, y = (round(each, 2) for each in ruler.at)
    return layout.scene.template(ruler.template, (x, y), model=model)


def show(sketch: Sketch, ruler: Ruler, layout: Layout) -> None:
    tools = [button(words, "tool", name, lit=name == ruler.tool) for name, words in _TOOLS.items()]
    sketch.controls.append(group("", tools, "switch"))
    sketch.hint = _HINTS[ruler.tool]
    try:
        found = measured(ruler, layout)
    except ValueError as error:
        if not is_mistake(error):
            raise
        sketch.notice = {"style": "refused", "rule": "Cannot measure", "fault": str(error)}
        ruler.template = None
        return
    models = list(layout.standing.poses)
    fields = [entry("from", str(ruler.model), "ruler", "model", choices=models)]
    sketch.controls.append(group("", fields, "fields"))
    more = sketch.controls[-1]["controls"]
    if isinstance(found, ShotMeasurement):
        others = [name for name in models if name != ruler.model]
        more += [entry("to", found.target, "ruler", "target", choices=others)]
        more += [button("Swap", "swap")]
        _show_shot(sketch, ruler, layout, found)
    elif isinstance(found, ViewMeasurement):
        _show_view(sketch, layout, found)
    elif isinstance(found, TemplateMeasurement):
        more += [entry("name or diameter", str(ruler.template), "ruler", "template")]
        _show_template(sketch, ruler, layout, found)
    sketch.mark("subject", layout.standing.shape_of(ruler.model))


def _show_region(sketch: Sketch, layout: Layout, view: ViewMeasurement) -> None:
    sketch.mark("unseen", layout.scene.table.outline - view.region)
    sketch.mark("in-range", view.in_range)


def _show_view(sketch: Sketch, layout: Layout, view: ViewMeasurement) -> None:
    _show_region(sketch, layout, view)
    summary, *lines = view.lines()
    told = zip((each.model for each in view.others), lines, strict=True)
    rows = [(model, line.strip().removeprefix(f"{model}: ")) for model, line in told]
    sketch.controls.append(facts(view.title, [("", summary), *rows]))
    cast = layout.standing.models
    for other in (o for o in view.others if cast[o.model]["side"] != cast[view.model]["side"]):
        style, at = _STYLES.get(other.verdict, "bad"), layout.standing.poses[other.model].at
        sketch.tag(style, at, other.verdict, layout.standing.reach(other.model))


def _show_template(
    sketch: Sketch, ruler: Ruler, layout: Layout, found: TemplateMeasurement
) -> None:
    laid = Laid(found.outline, found.radius, found.caught)
    show_template(sketch, layout.standing, laid)
    sketch.knob(["template"], "aim", complex(*ruler.at or (0, 0)), "The template")
    names = [
        button(n, "ruler", "template", lit=n == ruler.template) | {"value": n}
        for n in layout.scene.template_names
    ]
    rows = [line.split(": ", 1) if ": " in line else ("", line) for line in found.lines()]
    sketch.controls += [group("", names), facts(found.title, rows)]


def _show_shot(sketch: Sketch, ruler: Ruler, layout: Layout, shot: ShotMeasurement) -> None:
    aids = [button(words, "aid", name, lit=name in ruler.aids) for name, words in _AIDS.items()]
    sketch.controls.append(group("", aids))
    if "region" in ruler.aids:
        _show_region(sketch, layout, layout.scene.view(shot.model))
    kill = [] if shot.kill is None else [("kill", f"{shot.kill:.1%} with every weapon")]
    also = f" ({shot.gap / 2.54:.2f} in)" * (shot.yardstick is CENTIMETRES)
    apart = "apart", f"{shot.yardstick.told(shot.gap, 2)}{also}, edge to edge"
    # On squares the gap between edges decides nothing, and the game has its own summary.
    rows = [("", shot.lines()[0])] if layout.square else [apart, *kill]
    sketch.controls.append(facts(shot.title, rows))
    if told := [*shot.remarks.items(), *((toll.title, str(toll)) for toll in shot.tolls)]:
        sketch.controls.append(facts("", told))
    ranked = sorted(shot.weapons, key=lambda each: -list(Verdict).index(each.ruling.verdict))
    drawn = next((each for each in ranked if each.name == ruler.weapon), next(iter(ranked), None))
    if drawn and drawn.profile:
        sketch.controls.append(side_view(drawn.profile))
    for weapon in shot.weapons:
        rows = [row for line in weapon.lines()[1:] for row in _ROW.findall(line)]
        style = _STYLES.get(weapon.ruling.verdict, "bad")
        card = facts(weapon.name, rows if weapon is drawn else [], weapon.ruling.verdict, style)
        sketch.controls.append(card | {"on": ["weapon", weapon.name], "lit": weapon is drawn})
    if drawn:
        _show_ruling(sketch, ruler, layout, drawn)


def _show_ruling(sketch: Sketch, ruler: Ruler, layout: Layout, weapon: Sighting) -> None:
    ruling, table = weapon.ruling, layout.scene.table.outline
    told = yardstick_of(layout.record.header).told
    muzzle, apex = shapely.multipoints(ruling.muzzle).convex_hull, Pose(*ruling.arc[:3])
    if len(ruling.muzzle) == 1:  # one point stands for the whole of a round base
        muzzle = muzzle.buffer(layout.standing.models[ruling.model]["radius"], quad_segs=64)
    rings = (muzzle.buffer(band, quad_segs=64) for band in weapon.bands)
    reaches = list(weapon.reach[:1] if weapon.reach else rings)
    if "arcs" in ruler.aids and reaches:
        sketch.mark("arc", wedge(ruling.arc, 2 * weapon.bands[-1] + 10) & reaches[-1] & table)
    for band, reach in zip(weapon.bands, reaches, strict=True) if "rings" in ruler.aids else ():
        sketch.mark("ring", ring := reach.boundary & table)
        if not ring.is_empty:
            # Out of the way of the line of fire, which is where the eye is.
            aside = apex.turned(apex.bearing_to(complex(*ruling.nearest[1])) - _ASIDE).ahead(band)
            spot = shapely.shortest_line(ring, shapely.Point(aside[:2])).coords[0]
            sketch.tag("quiet", complex(*spot), weapon.reach[1] if weapon.reach else told(band))
    sketch.mark("template", weapon.template)
    for name in ruling.in_the_way:
        sketch.mark("blocker", weapon.blockers.get(name) or layout.standing.shape_of(name))
    for style, part in (
        ("seen", weapon.seen),
        ("covered", weapon.covered),
        ("hidden", weapon.hidden),
    ):
        sketch.mark(f"part {style}", part)
    style, ends = _STYLES.get(ruling.verdict, "bad"), [complex(*end) for end in ruling.nearest]
    sketch.line("tape", ends)
    if ruling.line:
        sketch.line(f"sight {style}", [complex(*end) for end in ruling.line])
    needs, standing = f", needs {ruling.needs}+" if ruling.needs else "", layout.standing
    target = standing.poses[ruling.target].at
    sketch.tag(style, target, f"{ruling.verdict}{needs}", standing.reach(ruling.target))
    sketch.tag("fine", (3 * ends[0] + ends[1]) / 4, told(ruling.range, 2))

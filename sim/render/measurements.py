"""A measurement, drawn beside its own words. Nothing is measured again here."""

from functools import partial

import shapely
from matplotlib.figure import Figure

from geometry import Pose
from sim.engine.measuring import Measurement, ShotMeasurement, TemplateMeasurement, ViewMeasurement
from sim.engine.rulings import Verdict
from sim.render.action import TEMPLATE
from sim.render.files import house_style
from sim.render.inks import DARK, DOTTED, FIRE, WHITE, Ink, Layer
from sim.render.lettering import Face
from sim.render.outlines import grown
from sim.render.page import BODY, NOTE, Page
from sim.render.shots import shot_picture
from sim.render.stage import Stage

_UNSEEN = Ink("unseen", Layer.WASH, "#828c9e", legend="not seen")
_SEEN = Ink("seen", Layer.WASH, "#dfe8d2", legend="seen, but out of range")
_IN_RANGE = Ink("in-range", Layer.WASH, "#fbf3b9", "#b9a73c", 0.4, legend="seen and in range")
_PICKED = Ink(
    "picked", Layer.TEMPLATES, WHITE, DARK, 0.9, legend="the model that looks", key="disc"
)
_CAUGHT = Ink(
    "caught", Layer.PARTS, "none", FIRE, 0.8, hatch="////", legend="under it, by the rule"
)
_CENTRE = Ink("centres", Layer.MARKS, DARK, WHITE, 0.5, legend="centre", key="dot")
_RIM = Ink("template-rim", Layer.PROOFS, edge=TEMPLATE.edge, width=1.0)
_MISS = Ink("nearest-miss", Layer.PROOFS, "none", DARK, 1.0, DOTTED, None, "nearest miss", "line")

_FEW, _MOST_LINES = 20, 120


@house_style()
def measurement_picture(measurement: Measurement) -> Figure:
    """The ruling on a shot, what a model sees, or what is under a template."""
    if isinstance(measurement, ShotMeasurement):
        return shot_picture(measurement)
    if isinstance(measurement, ViewMeasurement):
        return _view_picture(measurement)
    if isinstance(measurement, TemplateMeasurement):
        return _template_picture(measurement)
    raise TypeError(f"there is no picture of a {type(measurement).__name__}")


def _view_picture(view: ViewMeasurement) -> Figure:
    stage = Stage(view.record)
    ground, (summary, *others) = stage.ground, view.lines()
    page, scale = ground.fit(stage.painter.usual_size)
    page.heading(view.title, summary)
    canvas = stage.lay(page, ground.whole(scale), scale)
    canvas.draw(_UNSEEN, [ground.outline - view.region])
    canvas.draw(_SEEN, [view.region])
    canvas.draw(_IN_RANGE, [view.in_range])
    ground.trace_land(canvas)
    if (view.region - view.in_range).area < canvas.cm(1) ** 2:
        canvas.used.pop(_SEEN.legend, None)
    halo = stage.models[view.model].footprint.convex_hull.buffer(canvas.cm(3))
    canvas.draw(_PICKED, [halo])
    told = [g for g in view.others if len(view.others) <= _FEW or g.verdict is not Verdict.BLOCKED]
    stage.label(canvas, {view.model: ""} | {each.model: each.verdict for each in told})
    stage.close(page, canvas)
    _write_list(page, [line.strip() for line in others])
    return page.finish()


def _template_picture(template: TemplateMeasurement) -> Figure:
    stage, shape = Stage(template.record), grown(template.outline, template.radius)
    notes: dict[str, str] = {}
    for convention, models in template.under.items():
        for model in models:
            notes[model] = f"{notes[model]}, {convention}" if model in notes else convention
    near = [stage.models[model].footprint for model in notes]
    lines = []
    if template.nearest_miss:
        missed = stage.models[template.nearest_miss[0]].footprint
        notes[template.nearest_miss[0]] = "missed"
        if shape.distance(missed) < 2 * shapely.minimum_bounding_radius(shape):
            lines.append(shapely.shortest_line(shape, missed))
            near.append(missed)

    page = Page()
    page.heading(template.title)
    canvas = stage.lay(page, *stage.framing(page, [shape, *near]))
    canvas.draw(TEMPLATE, [shape])
    canvas.draw(_RIM, [shape.boundary])
    caught = [stage.models[model].footprint for model in template.caught]
    canvas.draw(_CAUGHT, caught)
    canvas.draw(_MISS, lines)
    centres = [stage.models[model].footprint.centroid for model in notes]
    canvas.mark(_CENTRE, [Pose(centre.x, centre.y) for centre in centres], 2)
    stage.label(canvas, notes, lines=[shape.boundary, *lines])
    stage.close(page, canvas)
    page.divide()
    for line in template.lines():
        page.paragraph(line, Face(9.5))
    return page.finish()


def _write_list(page: Page, lines: list[str]) -> None:
    def column(some: list[str], x: float, room: float) -> None:
        for line in some:
            page.paragraph(line, BODY, x, room, most=3)

    if lines:
        page.divide()
        shown = lines[:_MOST_LINES]
        half = (len(shown) + 1) // 2
        page.columns([partial(column, shown[:half]), partial(column, shown[half:])], 2)
    if len(lines) > _MOST_LINES:
        page.paragraph(f"and {len(lines) - _MOST_LINES} more", NOTE)

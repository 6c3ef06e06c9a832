"""The labels on a snapshot's models: one for each, or one for each group of a detachment."""

import shapely
from shapely.geometry.base import BaseGeometry

from sim.render.canvas import Canvas
from sim.render.inks import ALARM, GOLD, GREY, Ink, Layer, faded
from sim.render.labels import Label, tagged
from sim.render.lettering import Face
from sim.render.models import Painter
from sim.render.page import NOTE
from sim.render.tableau import Standing, Tableau

_GROUP = Ink("groups", Layer.RINGS, faded(GREY, 0.2), legend="one detachment", key="disc")
_SHAKEN = Ink("shaken", Layer.LABELS, ALARM, ALARM, legend="failed its morale test", sign="!")
_SHAKEN_RIM = Ink("shaken-rims", Layer.SHOTS, edge=ALARM, width=1.2)
_HEROICS = Ink("heroics", Layer.LABELS, GOLD, "#9a7400", 0.4, legend="heroic action", sign="★")
_OUTCOMES = {"success": "", "failure": ": failed"}
# Points: models as near as this to one of their own share its label.
_NEIGHBOURLY = 34.0


def name_models(
    canvas: Canvas, painter: Painter, tableau: Tableau, *, named: bool
) -> tuple[list[Label], list[Label]]:
    """The models' names, whose subjects are solid, and the tags that tell their news."""
    detachments: dict[tuple[str, str], list[Standing]] = {}
    for each in tableau.models.values():
        detachments.setdefault((each.model.side, each.model.detachment), []).append(each)
    riders: dict[str, list[str]] = {}
    for model in tableau.header.models:
        if model.id in tableau.aboard:
            riders.setdefault(tableau.aboard[model.id], []).append(
                model.id if named else model.detachment
            )

    def load(models: list[Standing]) -> str:
        names = dict.fromkeys(name for each in models for name in riders.get(each.model.id, ()))
        if not named:  # the pips say enough of a detachment's own stands
            names.pop(models[0].model.detachment, None)
        return NOTE.fitted(f"+ {' '.join(names)}", 70) if names else ""

    names = [painter.label(each, load([each])) for each in tableau.models.values() if named]
    tags: list[Label] = []
    for (side, detachment), members in detachments.items():
        if named and detachment not in tableau.morale:
            continue
        look, groups = painter.liveries[side], _groups(canvas, members)
        face = Face(7.5, look.colour, bold=True)
        name = face.abridged(detachment, 84)
        for group, ground in groups:
            subject = shapely.GeometryCollection([each.footprint for each in group])
            if detachment in tableau.morale:
                canvas.draw(_SHAKEN_RIM, [ground])
                label = tagged(f"{name} {tableau.morale[detachment]}", subject, _SHAKEN)
                (tags if named else names).append(label)
            else:
                names.append(Label(f"{name} {load(group)}".strip(), subject, face))
        if not named:
            grounds = [ground for group, ground in groups if len(group) > 1]
            canvas.draw(look.tint(_GROUP), grounds, key=_GROUP)
    for then, tried in tableau.heroics:
        hero = tableau.body_of(tried.model) or then
        words = tried.action.replace("-", " ") + _OUTCOMES.get(tried.result, f": {tried.result}")
        tags.append(tagged(f"★ {words}", hero.footprint, _HEROICS))
    return names, tags


def _groups(canvas: Canvas, members: list[Standing]) -> list[tuple[list[Standing], BaseGeometry]]:
    """The models that stand together, and the patch of ground that joins them."""
    footprints, margin = [each.footprint for each in members], canvas.cm(2.4)
    pairs = shapely.STRtree(footprints).query(footprints, "dwithin", canvas.cm(_NEIGHBOURLY)).T
    links = [
        shapely.LineString([members[a].pose[:2], members[b].pose[:2]]) for a, b in pairs if a < b
    ]
    ground = shapely.union_all(shapely.buffer([*footprints, *links], margin, quad_segs=3))
    ground = ground.buffer(3 * margin, quad_segs=3).buffer(-3 * margin, quad_segs=3)
    groups = []
    for patch in shapely.get_parts(ground):
        on_it = shapely.intersects(patch, footprints)
        groups.append(([each for each, on in zip(members, on_it, strict=True) if on], patch))
    return [(group, patch) for group, patch in groups if group]

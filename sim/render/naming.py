"""The labels on a snapshot's models: one for each, or one for each group of a detachment."""

import shapely
from shapely.geometry.base import BaseGeometry

from sim.render import schema
from sim.render.canvas import Canvas
from sim.render.inks import ALARM, GOLD, GREY, Ink, Layer, faded
from sim.render.labels import Label, tagged
from sim.render.lettering import Face
from sim.render.models import Painter
from sim.render.page import NOTE
from sim.render.squads import notes_on_unit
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
        detachments.setdefault((each.model.side, tableau.unit_of(each.model)), []).append(each)
    riders: dict[str, list[str]] = {}
    for model in tableau.header.models:
        if model.id in tableau.aboard:
            riders.setdefault(tableau.aboard[model.id], []).append(
                model.id if named else tableau.unit_of(model)
            )

    def load(models: list[Standing]) -> str:
        names = dict.fromkeys(name for each in models for name in riders.get(each.model.id, ()))
        if not named:  # the pips say enough of a detachment's own stands
            names.pop(models[0].model.detachment, None)
        if names and tableau.header.squads and not named:
            return NOTE.fitted(f"({', '.join(map(tableau.name_of, names))})", 160)
        return NOTE.fitted(f"+ {' '.join(names)}", 70) if names else ""

    names = [painter.label(each, load([each])) for each in tableau.models.values() if named]
    tags: list[Label] = []
    for (side, detachment), members in detachments.items():
        if named and detachment not in tableau.morale:
            continue
        look, groups = painter.liveries[side], _groups(canvas, members, tableau.header)
        face = Face(7.5, look.colour, bold=True)
        name = face.abridged(tableau.name_of(detachment), 150 if tableau.header.squads else 84)
        for group, ground in groups:
            subject = shapely.GeometryCollection([each.footprint for each in group])
            if detachment in tableau.morale:
                canvas.draw(_SHAKEN_RIM, [ground])
                label = tagged(f"{name} {tableau.morale[detachment]}", subject, _SHAKEN)
                (tags if named else names).append(label)
            else:
                notes = notes_on_unit(tableau, group) if tableau.header.squads else ""
                text = " ".join(filter(None, (name, notes, load(group))))
                names.append(Label(text, subject, face))
        if not named:
            grounds = [ground for group, ground in groups if len(group) > 1]
            key = _GROUP._replace(legend="one unit") if tableau.header.squads else _GROUP
            canvas.draw(look.tint(_GROUP), grounds, key=key)
    for then, tried in tableau.heroics:
        hero = tableau.body_of(tried.model) or then
        words = tried.action.replace("-", " ") + _OUTCOMES.get(tried.result, f": {tried.result}")
        tags.append(tagged(f"★ {words}", hero.footprint, _HEROICS))
    return names, tags


def _groups(
    canvas: Canvas, members: list[Standing], header: schema.Header
) -> list[tuple[list[Standing], BaseGeometry]]:
    """The models that stand together, and the patch of ground that joins them."""
    footprints, margin = [each.footprint for each in members], canvas.cm(2.4)
    near = max(canvas.cm(_NEIGHBOURLY), 1.01 * (header.chain or 0) * bool(header.squads))
    pairs = shapely.STRtree(footprints).query(footprints, "dwithin", near).T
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

"""Models and wrecks, in their sides' liveries."""

from collections.abc import Iterable, Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from geometry import Pose
from sim.render import schema
from sim.render.canvas import Canvas
from sim.render.inks import DARK, Ink, Layer, Livery, livery, mixed
from sim.render.labels import Label
from sim.render.lettering import Face
from sim.render.outlines import ARROWHEAD, NOSES, polygon
from sim.render.page import Key
from sim.render.stands import draw_initials, initials
from sim.render.tableau import Standing, Tableau, inner_circle
from sim.render.titans import draw_plain_titans, draw_titans

# Points. A mark smaller than the first cannot be read, and one larger than the second is clutter.
_SMALLEST_NOSE, _LARGEST_NOSE = 1.7, 9.0
_SAMPLE = schema.Model.model_construct(
    outline=[(7, 4.5), (-7, 4.5), (-7, -4.5), (7, -4.5)], radius=0.0, side="", kind=""
)
_STAND = schema.Model.model_construct(
    outline=[(5, 5), (-5, 5), (-5, -5), (5, -5)], radius=0.0, side="", kind="infantry"
)


class Painter:
    """Draws the models of one record."""

    def __init__(self, tableau: Tableau) -> None:
        self.sides = tableau.sides
        self.liveries = {side: livery(number) for number, side in enumerate(self.sides)}
        self._models, self._conditions = tableau.header.models, tableau.conditions
        self._initials, self._heights = initials(self._models), tableau.heights
        crowd = len(tableau.models) + len(tableau.losses)
        self.label_size = 7.0 if crowd <= 60 else 6.0

    @property
    def usual_size(self) -> float:
        """Centimetres across one of the smaller models. A stand needs the room of two."""
        sizes = sorted(inner_circle(each)[1] * (1 if each.is_stand else 2) for each in self._models)
        return sizes[len(sizes) // 4] if sizes else float("inf")

    def by_side(self, models: Iterable[Standing]) -> list[tuple[Livery, list[Standing]]]:
        sides: dict[str, list[Standing]] = {side: [] for side in self.liveries}
        for each in models:
            sides[each.model.side].append(each)
        return [(self.liveries[side], own) for side, own in sides.items() if own]

    def _overhung(self, models: list[Standing]) -> set[str]:
        """Those with another on a floor above them, whose initial would be written over theirs."""
        heights = self._heights
        return {
            below.model.id
            for above in models
            if (height := heights.get(above.model.id))
            for below in models
            if heights.get(below.model.id, 0) < height
            and below.footprint.intersects(above.footprint)
        }

    def draw(self, canvas: Canvas, models: Iterable[Standing]) -> None:
        hidden = self._overhung(models := list(models))
        for look, own in self.by_side(models):
            titans = [each for each in own if each.model.model]
            draw_titans(canvas, look, titans, self._conditions)
            draw_noses(canvas, look, titans, look.nose._replace(layer=Layer.VEILS))
            _draw_models(canvas, look, [each for each in own if not each.model.model])
            plain = [each for each in own if each.model.is_titan and not each.model.model]
            draw_plain_titans(canvas, look, plain, self._conditions)
            seen = [each for each in own if each.model.id not in hidden]
            draw_initials(canvas, look, seen, self._initials)

    def draw_wrecks(self, canvas: Canvas, models: Iterable[Standing]) -> None:
        for look, own in self.by_side(models):
            _draw_wrecks(canvas, look, own)

    def label(
        self, model: Standing, note: str = "", *, quiet: bool = False, size: float = 0
    ) -> Label:
        colour = self.liveries[model.model.side].colour
        face = Face(size or self.label_size, colour, bold=True)
        if quiet:
            face = Face(face.size - 0.8, mixed(colour, DARK, 0.55))
        return Label(f"{face.abridged(model.model.id, 84)} {note}".strip(), model.footprint, face)

    def key(self, side: str, words: str = "", *, wreck: bool = False) -> Key:
        def draw(sheet: Canvas, x: float, y: float) -> None:
            paint = _draw_wrecks if wreck else _draw_models
            afoot = all(model.is_stand for model in self._models if model.side == side)
            paint(sheet, self.liveries[side], [Standing(_STAND if afoot else _SAMPLE, Pose(x, y))])

        return Key(words or self.sides[side], draw)

    def keys(self, canvas: Canvas, models: Iterable[Standing]) -> list[Key]:
        shown = {each.model.side for each in models if canvas.shows(each.footprint)}
        return [self.key(side) for side in self.sides if side in shown]


def draw_noses(canvas: Canvas, look: Livery, models: Sequence[Standing], ink: Ink) -> None:
    """A mark that points the way each faces: on the model, or ahead of one that is too small."""
    inside, ahead = [], []
    for model, pose in models:
        if model.is_stand and all(mount.width >= 360 for mount in model.mounts):
            continue
        centre, radius, length = inner_circle(model)
        if model.model:  # between its carapace mounts
            radius, length = radius / 2.8, max(x for x, _ in model.model)
        size = min(0.62 * radius, canvas.cm(_LARGEST_NOSE))
        if size * canvas.scale >= _SMALLEST_NOSE and not model.is_stand:
            forward = max(length - centre.real - 1.4 * size, 0) / 2.5
            at = pose.at + (centre + forward) * pose.heading
            mark = NOSES[look.number % len(NOSES)]
            inside.append(polygon(mark, Pose(at.real, at.imag, pose.facing), size))
        else:
            ahead.append(polygon(ARROWHEAD, pose.ahead(length + canvas.cm(3)), canvas.cm(2)))
    canvas.draw(ink, inside)
    canvas.draw(Ink(ink.name, Layer.MODELS, look.hull.edge), ahead)


def _draw_models(canvas: Canvas, look: Livery, models: Sequence[Standing]) -> None:
    canvas.draw(look.hull, [each.footprint for each in models])
    draw_noses(canvas, look, models, look.nose)


def _draw_wrecks(canvas: Canvas, look: Livery, models: Sequence[Standing]) -> None:
    canvas.draw(look.wreck, [each.footprint for each in models])
    strokes: list[BaseGeometry] = []
    for model, pose in models:
        centre, radius, _ = inner_circle(model)
        for arm in (0.6 * radius * (1 + 1j), 0.6 * radius * (1 - 1j)):
            ends = [(end.real, end.imag) for end in (centre - arm, centre + arm)]
            strokes.append(pose.place(shapely.LineString(ends)))
    canvas.draw(look.cross, strokes)

"""The table and models that a measurement is drawn on."""

from collections.abc import Mapping, Sequence
from functools import partial

import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.records import Record
from sim.render.canvas import Canvas, Window
from sim.render.ground import BORDER, Ground
from sim.render.inks import Ink, Layer
from sim.render.labels import Label, place_labels
from sim.render.markers import draw_markers
from sim.render.models import Painter
from sim.render.page import Page
from sim.render.reading import tableau_of
from sim.render.scales import close_map
from sim.render.statuses import draw_statuses

_FRAME = Ink("frame", Layer.LABELS, edge="#a9a28f", width=1.0)
_LARGE_MODEL = 16.0
_LOWEST_MAP, _TALLEST_MAP, _CLOSEST = 250.0, 420.0, 40.0


class Stage:
    def __init__(self, record: Record) -> None:
        self._tableau = tableau = tableau_of(record)
        self.markers = {name: each for name, each in tableau.markers.items() if not each.gone}
        self.models, self.painter = tableau.models, Painter(tableau)
        self.ground = Ground.under(tableau)
        self._unlabelled = 0
        self._solid: dict[Canvas, list[BaseGeometry]] = {}

    def framing(self, page: Page, shapes: Sequence[BaseGeometry]) -> tuple[Window, float]:
        """A window as wide as the page on some shapes, kept to the table as far as they allow."""
        left, bottom, right, top = shapely.total_bounds(shapes).tolist()
        air = 60.0
        scale = min(
            (page.room - air) / max(right - left, 1e-3),
            (_TALLEST_MAP - air) / max(top - bottom, 1e-3),
            _CLOSEST,
        )
        height = max((top - bottom) * scale + air, _LOWEST_MAP)
        border = BORDER / scale
        x0, x1 = _span(left, right, page.room / scale, self.ground.width, border)
        y0, y1 = _span(bottom, top, height / scale, self.ground.depth, border)
        return (x0, y0, x1, y1), scale

    def lay(self, page: Page, window: Window, scale: float) -> Canvas:
        canvas, _ = self.ground.lay(page, window, scale)
        self._people(canvas)
        canvas.draw(_FRAME, [shapely.box(*window).exterior & self.ground.outline])
        return canvas

    def inset(
        self,
        page: Page,
        name: str,
        shapes: Sequence[BaseGeometry],
        x: float,
        size: tuple[float, float],
        tallest: float,
    ) -> Canvas:
        """A small map of some shapes, hung from the cursor. Tall shapes make it taller."""
        left, bottom, right, top = shapely.total_bounds(shapes).tolist()
        (width, height), air = size, 34.0
        scale = min(
            (width - air) / max(right - left, 0.5), (tallest - air) / max(top - bottom, 0.5)
        )
        across, up = width / scale / 2, max(height, (top - bottom) * scale + air) / scale / 2
        east, north = (left + right) / 2, (bottom + top) / 2
        window = (east - across, north - up, east + across, north + up)
        canvas, _ = page.map(name, window, scale, x)
        self.ground.paint(canvas)
        self._people(canvas)
        canvas.draw(_FRAME, [shapely.box(*window).exterior])
        return canvas

    def _people(self, canvas: Canvas) -> None:
        self._solid[canvas] = draw_markers(canvas, self.markers, self.painter.liveries)
        self.painter.draw(canvas, [m for m in self.models.values() if canvas.shows(m.footprint)])
        draw_statuses(canvas, self._tableau)

    def label_size(self, canvas: Canvas) -> float:
        large = self.painter.usual_size * canvas.scale > _LARGE_MODEL
        return 8.5 if large else self.painter.label_size

    def label(
        self,
        canvas: Canvas,
        notes: Mapping[str, str],
        extra: Sequence[Label] = (),
        lines: Sequence[BaseGeometry] = (),
        named: Sequence[str] = (),
    ) -> None:
        """Label every model: first those with `notes`. `named` pieces have an `extra` label."""
        label = partial(self.painter.label, size=self.label_size(canvas))
        first = [label(self.models[name], note) for name, note in notes.items()]
        rest = [label(each, quiet=True) for name, each in self.models.items() if name not in notes]
        solid = [each.subject for each in first + rest] + self._solid[canvas]
        names, _ = self.ground.name_pieces(canvas, solid, named)
        self._unlabelled = place_labels(canvas, [*first, *extra, *rest], solid + names, lines)

    def close(self, page: Page, canvas: Canvas) -> None:
        keys = self.painter.keys(canvas, self.models.values())
        close_map(page, canvas, keys, self._unlabelled, self.ground.yardstick)


def _span(
    low: float, high: float, length: float, table: float, border: float
) -> tuple[float, float]:
    first, last = min(low, 0) - border, max(high, table) + border
    if last - first <= length:
        return first, last
    start = min(max((low + high - length) / 2, first), last - length)
    return start, start + length

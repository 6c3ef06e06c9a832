"""A page that is filled from the top down: a heading, maps, a legend and words."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import shapely
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D

from geometry import Pose
from sim.render.canvas import Canvas, Window
from sim.render.files import png
from sim.render.inks import DARK, GREY, PAPER, Ink, Layer
from sim.render.lettering import Face

MARGIN, USUAL_ROOM = 30.0, 660.0
TITLE, SUBTITLE = Face(17, bold=True), Face(10)
STRONG, BODY, NOTE = Face(8.5, bold=True), Face(8), Face(7.5, GREY)
RULE = Ink("rule", Layer.GRID, edge="#d9d3c3")

_DOTS_PER_INCH = 180
_ENDLESS = 1e6
_KEY_WIDTH, _MOST_KEYS = 18.0, 60
_KEY_SIZES = {"blast": 6.5, "dot": 2.0, "diamond": 3.2, "cross": 3.2, "pip": 2.4}
_KEY_SIZES |= {"up": 3.6, "down": 3.6, "plus": 4.0}


class Picture(Figure):
    """A figure that shows itself in a notebook, with no need for pyplot."""

    def _repr_png_(self) -> bytes:
        return png(self)


class Key(NamedTuple):
    """One entry of the legend: its words, and what draws its sign about a point of the page."""

    words: str
    draw: Callable[[Canvas, float, float], None]


class Page:
    """In points, with x from the left margin and y falling from 0 at the top to the cursor `y`."""

    def __init__(self, room: float = USUAL_ROOM) -> None:
        self.room, self.y = room, -20.0
        self.figure = Picture(dpi=_DOTS_PER_INCH, facecolor=PAPER)
        FigureCanvasAgg(self.figure)
        self._to_inches = Affine2D()
        transform = self._to_inches + self.figure.dpi_scale_trans
        whole = (-MARGIN, -_ENDLESS, room + MARGIN, 0.0)
        self.sheet = Canvas("page", self.figure.add_artist, transform, whole, 1.0)
        self._explained: set[str] = set()
        self._maps: list[tuple[Canvas, Axes, float, float]] = []

    def heading(self, title: str, subtitle: str = "", aside: str = "") -> None:
        taken = 0.0
        if aside:
            face = Face(11, GREY, bold=True)
            shown = face.fitted(aside, self.room / 3)
            taken = self.sheet.write(shown, self.room, self.y - 13, face, "right", "aside") + 16
        self.paragraph(title, TITLE, room=self.room - taken, most=2, role="title")
        self.paragraph(subtitle, SUBTITLE, most=3, role="subtitle")
        self.y -= 8

    def paragraph(
        self,
        text: str,
        face: Face = BODY,
        x: float = 0.0,
        room: float | None = None,
        most: int = 12,
        role: str = "words",
    ) -> None:
        for line in face.wrapped(text, room or self.room - x, most):
            self.sheet.write(line, x, self.y - face.leading / 2, face, role=role)
            self.y -= face.leading

    def divide(self) -> None:
        self.sheet.draw(RULE, [shapely.LineString([(0, self.y - 5), (self.room, self.y - 5)])])
        self.y -= 11

    def map(self, name: str, window: Window, scale: float, x: float) -> tuple[Canvas, Axes]:
        """A part of the table, hung from the cursor, at `scale` points to the centimetre."""
        left, bottom, right, top = window
        axes = self.figure.add_axes((0, 0, 1, 1), label=name)
        axes.set(xlim=(left, right), ylim=(bottom, top), autoscale_on=False)
        axes.set_axis_off()
        canvas = Canvas(name, axes.add_artist, axes.transData, window, scale)
        self._maps.append((canvas, axes, x, self.y))
        return canvas, axes

    def legend(self, first: Sequence[Key] = (), room: float | None = None) -> None:
        """Some keys, and one for each ink that shows on a map and is not yet explained.

        Its first two rows keep within `room`.
        """
        used = {words: ink for canvas, *_ in self._maps for words, ink in canvas.used.items()}
        inks = {words: ink for words, ink in used.items() if words not in self._explained}
        self._explained |= inks.keys()
        ordered = sorted(inks.values(), key=lambda ink: ink.layer == Layer.TERRAIN)
        keys, x, room = [*first, *map(key_of, ordered)], 0.0, room or self.room
        if len(keys) > _MOST_KEYS:
            keys[_MOST_KEYS:] = [Key(f"and {len(keys) - _MOST_KEYS} more", lambda *_: None)]
        face, top = NOTE._replace(colour=DARK), self.y
        for key in keys:
            words = face.fitted(key.words, 230)
            width = _KEY_WIDTH + 4 + face.width(words)
            if x and x + width > room:
                x, self.y = 0.0, self.y - 15
                room = self.room if top - self.y > 20 else room
            key.draw(self.sheet, x + _KEY_WIDTH / 2, self.y - 7.5)
            self.sheet.write(words, x + _KEY_WIDTH + 4, self.y - 7.5, face, role="legend")
            x += width + 12
        self.y -= 15 if keys else 0

    def columns(self, blocks: Iterable[Callable[[float, float], None]], across: int) -> None:
        """Blocks side by side, row under row. Each is given its x and its room."""
        gutter, top, lowest = 20.0, self.y, self.y
        room = (self.room + gutter) / across - gutter
        for number, block in enumerate(blocks):
            if number and number % across == 0:
                top = lowest - 6
            self.y = top
            block(number % across * (room + gutter), room)
            lowest = min(lowest, self.y)
        self.y = lowest

    def finish(self) -> Figure:
        # An even number of pixels each way, as video needs.
        step = 2 * 72 / _DOTS_PER_INCH
        width, height = (round(n / step) * step for n in (self.room + 2 * MARGIN, 16 - self.y))
        self.figure.set_size_inches(width / 72 + 1e-9, height / 72 + 1e-9)
        self._to_inches.translate(MARGIN, height).scale(1 / 72)
        for canvas, axes, x, y in self._maps:
            left, bottom, right, top = (edge * canvas.scale for edge in canvas.window)
            across, up = (right - left) / width, (top - bottom) / height
            axes.set_position(((MARGIN + x) / width, 1 + y / height - up, across, up))
        return self.figure


def key_of(ink: Ink) -> Key:
    def draw(sheet: Canvas, x: float, y: float) -> None:
        half = _KEY_WIDTH / 2
        if ink.key == "box":
            sheet.draw(ink, [shapely.box(x - 7, y - 4, x + 7, y + 4)])
        elif ink.key == "square":
            sheet.draw(ink, [shapely.box(x - 5, y - 5, x + 5, y + 5)])
        elif ink.key == "disc":
            sheet.draw(ink, [shapely.Point(x, y).buffer(5.5)])
        elif ink.key == "line":
            sheet.draw(ink, [shapely.LineString([(x - half, y), (x + half, y)])])
        elif ink.key == "arrow":
            sheet.draw(ink, [shapely.LineString([(x - half, y), (x + half - 5, y)])])
            sheet.mark(ink._replace(fill=ink.edge, edge="none"), [Pose(x + half, y)], 4)
        else:
            sheet.mark(ink, [Pose(x, y)], _KEY_SIZES.get(ink.key, 5.0))
        if ink.sign:
            face = Face(6.5 if len(ink.sign) < 2 else 5.5, ink.lettering, bold=True)
            sheet.write(ink.sign, x, y - 0.3, face, "center", "sign")

    return Key(ink.legend, draw)

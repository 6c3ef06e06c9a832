"""A canvas that keeps what is drawn on it, so that a film looks just as a snapshot does."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
import shapely
from matplotlib.textpath import TextPath
from matplotlib.transforms import IdentityTransform
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from sim.render.canvas import Canvas
from sim.render.inks import Ink, Layer
from sim.render.lettering import Face

_EVERYWHERE = (-1e9, -1e9, 1e9, 1e9)
# Centimetres that a curve may stray, which spares three in four of a disc's corners.
_SLACK = 0.003
_LETTER_SIZE = 60.0
_UPRIGHT_MARKS = ("banner", "dot", "letters", "crown", "flame")


class Coat(NamedTuple):
    """Rings or open lines, in one ink."""

    ink: Ink
    lines: list[NDArray[np.float64]]
    closed: bool

    @property
    def upright(self) -> bool:
        return self.ink.key in _UPRIGHT_MARKS


class Tracing(Canvas):
    def __init__(self, scale: float) -> None:
        super().__init__("film", lambda _: None, IdentityTransform(), _EVERYWHERE, scale)
        self.coats: list[Coat] = []

    def draw(self, ink: Ink, shapes: Iterable[BaseGeometry], *, key: Ink | None = None) -> None:
        # A tracing is of one event, so most inks have nothing to draw.
        if some := list(shapes):
            super().draw(ink, some, key=key)

    def write(
        self,
        text: str,
        x: float,
        y: float,
        face: Face,
        align: Literal["left", "center", "right"] = "left",
        role: str = "words",
        layer: Layer = Layer.LABELS,
    ) -> float:
        width = self.cm(face.width(text))
        left = x - width * {"left": 0, "center": 0.5, "right": 1}[align]
        corner, size = (left, y - self.cm(0.32 * face.size)), self.cm(face.size)
        rings = [ring * size + corner for ring in letters(text, face.bold)]
        self.coats.append(Coat(Ink(role, layer, face.colour, key="letters"), rings, True))
        return width

    def patch(self, ink: Ink, lines: np.ndarray, closed: bool) -> None:
        corners = [shapely.get_coordinates(line) for line in shapely.simplify(lines, _SLACK)]
        self.coats.append(Coat(ink, corners, closed))


@lru_cache(maxsize=1024)
def letters(text: str, bold: bool) -> list[NDArray[np.float64]]:
    """The outlines of some legible words, one unit high, from the start of their baseline."""
    font = Face(_LETTER_SIZE, bold=bold).font(text)
    path = TextPath((0, 0), text.replace("$", r"\$"), prop=font, usetex=False)
    return [np.asarray(ring) / _LETTER_SIZE for ring in path.to_polygons()]

"""Painting a film's figures, and words, straight into pixels. Here y is downwards."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple, cast

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from PIL import Image

from sim.render.films.format import Paint, Reel, Shape
from sim.render.lettering import Face


class Placing(NamedTuple):
    """A figure with its origin at a pixel, and with so many pixels to each of its units."""

    figure: str
    x: float
    y: float
    scale: float
    facing: float = 0.0
    opacity: float = 1.0


class Stamp(NamedTuple):
    """Something painted once, to be pressed onto many frames."""

    image: Image.Image
    left: int
    top: int

    def press(self, frame: Image.Image) -> None:
        frame.paste(self.image, (self.left, self.top), self.image)


class Cel:
    """Pixels to paint on, which are see-through unless given a colour."""

    def __init__(self, width: int, height: int, pen: float = 1.0, colour: str = "none") -> None:
        """`pen` is the pixels in a point."""
        self.width, self.height = width, height
        self._renderer = cast(Any, RendererAgg)(width, height, 72 * pen)  # it has few annotations
        self.pixels = np.asarray(self._renderer.buffer_rgba())
        if colour != "none":
            self.pixels[:] = np.round(255 * np.array(to_rgba(colour)))

    def image(self) -> Image.Image:
        return Image.fromarray(self.pixels).copy()

    def paint(self, path: Path, transform: Affine2D, ink: Paint, opacity: float = 1.0) -> None:
        """The transform gives pixels from the bottom left, as matplotlib counts."""
        pen = GraphicsContextBase()
        edge, fill = (_colour(each, opacity) for each in (ink["edge"], ink["fill"]))
        pen.set_foreground(edge, isRGBA=True)
        pen.set_linewidth(ink["width"] if edge[3] else 0)
        pen.set_joinstyle("round")
        pen.set_snap(False)
        pen.set_dashes(0, ink["dashes"])
        if ink["hatch"]:
            pen.set_hatch(ink["hatch"])
            pen.set_hatch_color(edge)
        self._renderer.draw_path(pen, path, transform, fill)

    def write(self, text: str, left: float, middle: float, face: Face) -> float:
        """One legible line, on a cel whose pen is 1. Returns where it ends."""
        pen = GraphicsContextBase()
        pen.set_foreground(face.colour)
        if text.strip():
            baseline = round(middle + 0.36 * face.size)
            self._renderer.draw_text(pen, left, baseline, text, face.font(text), 0)
        return left + face.width(text)


class Easel:
    """Paints the figures of one film."""

    def __init__(self, film: Reel, pen: float) -> None:
        self._film, self.pen = film, pen
        self._paths = cache(lambda name: [_path(shape) for shape in film["figures"][name]])

    def paint(self, cel: Cel, placing: Placing) -> None:
        for shape, path, transform in self._parts(placing, cel.height):
            cel.paint(path, transform, self._film["inks"][shape["ink"]], placing.opacity)

    def stamp(self, placing: Placing, frame: tuple[int, int]) -> Stamp | None:
        """None if no part of it is within a frame of some size."""
        parts = self._parts(placing, 0)
        if not parts:
            return None
        corners = np.vstack([at.transform(path.vertices) for _, path, at in parts]) * (1, -1)
        bleed = 2 + 3 * self.pen
        left, top = np.clip(corners.min(0) - bleed, 0, frame).astype(int).tolist()
        right, bottom = np.clip(corners.max(0) + bleed, 0, frame).astype(int).tolist()
        if left == right or top == bottom:
            return None
        cel = Cel(right - left, bottom - top, self.pen)
        self.paint(cel, placing._replace(x=placing.x - left, y=placing.y - top))
        return Stamp(cel.image(), left, top)

    def _parts(self, placing: Placing, height: int) -> Sequence[tuple[Shape, Path, Affine2D]]:
        name, x, y, scale, facing, _ = placing
        upright = Affine2D().scale(scale).translate(x, height - y)
        turned = Affine2D().scale(scale).rotate_deg(facing).translate(x, height - y)
        return [
            (shape, path, upright if shape.get("upright") else turned)
            for shape, path in zip(self._film["figures"][name], self._paths(name), strict=True)
            if len(path)
        ]


def _path(shape: Shape) -> Path:
    lines = (np.reshape(line, (-1, 2)) for line in shape["lines"])
    return Path.make_compound_path(*(Path(line, closed=shape["closed"]) for line in lines))


@cache
def _colour(colour: str, opacity: float) -> tuple[float, float, float, float]:
    red, green, blue, alpha = to_rgba(colour)
    return red, green, blue, alpha * opacity

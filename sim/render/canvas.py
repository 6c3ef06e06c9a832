"""A surface to draw shapely geometries and words on, which knows what it has been given."""

from collections.abc import Callable, Iterable
from typing import Literal, TypeAlias

import numpy as np
import shapely
from matplotlib.artist import Artist
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Transform
from shapely.geometry.base import BaseGeometry

from geometry import Pose
from sim.render.inks import Ink, Layer
from sim.render.lettering import Face
from sim.render.outlines import MARKS, polygon

Window: TypeAlias = tuple[float, float, float, float]
"""Left, bottom, right and top."""

_POINT, _POLYGON, _SEVERAL = 0, 3, 4
# Agg has a limit on the size of one path.
_SHAPES_IN_A_PATH = 2000


class Canvas:
    """`scale` is points to each of its own units, which on a map are centimetres."""

    def __init__(
        self,
        name: str,
        add: Callable[[Artist], object],
        transform: Transform,
        window: Window,
        scale: float,
    ) -> None:
        self.name, self.window, self.scale = name, window, scale
        self._add, self._transform = add, transform
        self._frame = shapely.box(*window)
        self._counts: dict[str, int] = {}
        self.used: dict[str, Ink] = {}
        """The inks that can be seen and that the legend should explain, by its words for them."""

    def cm(self, points: float) -> float:
        return points / self.scale

    def shows(self, shape: BaseGeometry) -> bool:
        return self._frame.intersects(shape)

    def sign(
        self, text: str, x: float, y: float, face: Face, role: str, layer: Layer = Layer.INITIALS
    ) -> bool:
        """A letter or two on a model or counter, unless the frame would cut it."""
        across, up = self.cm(face.width(text) / 2), self.cm(face.size / 2)
        if fits := self._frame.covers(shapely.box(x - across, y - up, x + across, y + up)):
            self.write(text, x, y - 0.08 * up, face, "center", role, layer)
        return fits

    def draw(self, ink: Ink, shapes: Iterable[BaseGeometry], *, key: Ink | None = None) -> None:
        """Fill polygons, stroke lines and dot points. `key` stands for the ink in the legend."""
        parts = np.array(list(shapes), object)
        while (shapely.get_type_id(parts) >= _SEVERAL).any():
            parts = shapely.get_parts(parts)
        parts = parts[shapely.intersects(self._frame, shapely.envelope(parts))]
        kinds = shapely.get_type_id(parts)
        parts[kinds == _POINT] = shapely.buffer(parts[kinds == _POINT], self.cm(1.5))
        filled = np.isin(kinds, (_POINT, _POLYGON))
        areas = shapely.orient_polygons(parts[filled])
        for first in range(0, len(areas), _SHAPES_IN_A_PATH):
            self.patch(ink, shapely.get_rings(areas[first : first + _SHAPES_IN_A_PATH]), True)
        if not filled.all():
            self.patch(ink, parts[~filled], False)
        key = key or ink
        if key.legend and shapely.intersects(self._frame, parts).any():
            self.explain(key)

    def explain(self, key: Ink) -> None:
        self.used.setdefault(key.legend, key)

    def mark(self, ink: Ink, poses: Iterable[Pose], size: float, *, key: Ink | None = None) -> None:
        """The ink's own sign, such as a star, reaching `size` points from each pose."""
        self.draw(ink, [polygon(MARKS[ink.key], pose, self.cm(size)) for pose in poses], key=key)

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
        """One line that has been fitted or wrapped, with its middle at `y`. Returns its width."""
        words = Text(
            x,
            y - self.cm(0.32 * face.size),
            text,
            color=face.colour,
            fontproperties=face.font(text),
            horizontalalignment=align,
            parse_math=False,
            clip_on=False,
        )
        self._place(words, role, layer + 0.5)
        return self.cm(face.width(text))

    def patch(self, ink: Ink, lines: np.ndarray, closed: bool) -> None:
        """Rings or open lines, as one path. All that is drawn passes through here."""
        corners, owners = shapely.get_coordinates(lines, return_index=True)
        codes = np.full(len(corners), Path.LINETO)
        starts = np.flatnonzero(np.diff(owners, prepend=-1))
        if closed:
            codes[starts - 1] = Path.CLOSEPOLY
        codes[starts] = Path.MOVETO
        patch = PathPatch(
            Path(corners, codes),
            facecolor=ink.fill if closed else "none",
            edgecolor=ink.edge if closed or ink.edge != "none" else ink.fill,
            linewidth=ink.width,
            linestyle=(0, [each / ink.width for each in ink.dashes]) if ink.dashes else "solid",
            hatch=ink.hatch if closed else None,
            joinstyle="round",
        )
        self._place(patch, ink.name, ink.layer)

    def _place(self, artist: Artist, name: str, layer: float) -> None:
        self._counts[name] = count = self._counts.get(name, 0) + 1
        artist.set_gid(f"{self.name}.{name}.{count}")
        artist.set_zorder(layer)
        artist.set_transform(self._transform)
        self._add(artist)

"""The table itself: its grid and terrain."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import shapely
import shapely.affinity
from matplotlib.axes import Axes
from shapely.geometry.base import BaseGeometry

from sim.engine.yardsticks import CENTIMETRES, Yardstick
from sim.render.canvas import Canvas, Window
from sim.render.inks import DARK, GROUND, PAPER, Ink, Layer, faded, mixed, terrain_inks
from sim.render.labels import BACKING
from sim.render.landscape import draw_details, draw_walls, land_rank, needs_name
from sim.render.lettering import Face
from sim.render.outlines import roomiest
from sim.render.page import NOTE, USUAL_ROOM, Page
from sim.render.scales import round_step
from sim.render.tableau import Tableau, outline_of

_GROUND = Ink("table", Layer.GROUND, GROUND)
_GRID = Ink("grid", Layer.GRID, edge=faded("#8a7f60", 0.16), width=0.5)
_SQUARES = Ink("squares", Layer.SHADOW, edge=faded("#4d535e", 0.3), width=0.4)
_RIM = Ink("rim", Layer.RINGS, edge="#7d7562", width=1.0)
_SHADOW = Ink("shadows", Layer.SHADOW, faded("#4a4230", 0.17))
_TICK = Face(6, "#8d8674")

BORDER = 8.0
"""Points round a whole table, where a model may overhang."""
_TALLEST_MAP, _MOST_ENLARGED = 640.0, 2.0
_SHADES, _MOST_NAMED, _MOST_KINDS, _MOST_NUMBERED = 4, 60, 24, 50


class Piece(NamedTuple):
    id: str
    kind: str
    height: float
    outline: BaseGeometry
    floors: int = 0
    """Those of a ruin that models can stand in."""

    @property
    def name(self) -> str:
        return f"{self.id} · {self.floors} floors" if self.floors > 1 else self.id


class Ground(NamedTuple):
    width: float
    depth: float
    pieces: list[Piece]
    square: float | None = None
    """The side of a square, in a game that is played on them."""
    yardstick: Yardstick = CENTIMETRES

    @classmethod
    def of(
        cls,
        width: float,
        depth: float,
        terrain: Sequence[Mapping[str, Any]],
        square: float | None = None,
        yardstick: Yardstick = CENTIMETRES,
        floors: Mapping[str, int] = {},
    ) -> "Ground":
        pieces = [
            Piece(p["id"], p["kind"], p["height"], outline_of(p), floors.get(p["id"], 0))
            for p in terrain
        ]
        # A board's own size is that of its card, whatever is counted on it.
        return cls(width, depth, pieces, square, CENTIMETRES if square else yardstick)

    @classmethod
    def under(cls, tableau: Tableau) -> "Ground":
        header, size = tableau.header, (tableau.width, tableau.depth)
        return cls.of(*size, tableau.terrain, header.square, header.yardstick, header.floors)

    @property
    def size(self) -> str:
        return f"{self.yardstick.figure(self.width)} by {self.yardstick.told(self.depth)}"

    @property
    def outline(self) -> shapely.Polygon:
        return shapely.box(0, 0, self.width, self.depth)

    def fit(self, smallest: float = math.inf, wanted: float = 8.0) -> tuple[Page, float]:
        """A page and a scale for the whole table, enlarged to give `smallest` cm some points."""
        scale = min(USUAL_ROOM / self.width, _TALLEST_MAP / self.depth)
        scale *= min(max(wanted / max(smallest * scale, 1e-9), 1), _MOST_ENLARGED)
        return Page(max(self.width * scale, 0.8 * USUAL_ROOM)), scale

    def whole(self, scale: float) -> Window:
        border = BORDER / scale
        return -border, -border, self.width + border, self.depth + border

    def lay(self, page: Page, window: Window, scale: float) -> tuple[Canvas, Axes]:
        """The page's main map, with its coordinates. The cursor moves below it."""
        left, bottom, right, top = window
        x = (page.room - (right - left) * scale) / 2
        canvas, axes = page.map("map", window, scale, x)
        step = round_step(canvas.cm(75), self.yardstick)
        across = _multiples(step, max(left, 0), min(right, self.width))
        up = _multiples(step, max(bottom, step / 2), min(top, self.depth))
        self.paint(canvas)
        columns, rows = ({n: self.yardstick.figure(n) for n in marks} for marks in (across, up))
        if self.square:
            columns, rows = (
                self.numbers(left, right, self.width),
                self.numbers(bottom, top, self.depth),
            )
        else:
            canvas.draw(_GRID, self._lines(across, up))
        page.y -= (top - bottom) * scale
        for mark, words in columns.items():
            at = x + (mark - left) * scale
            page.sheet.write(words, at, page.y - 4.5, _TICK, "center", "tick")
        for mark, words in rows.items():
            at = page.y + (mark - bottom) * scale
            page.sheet.write(words, x - 2.5, at, _TICK, "right", "tick")
        page.y -= 13
        return canvas, axes

    def numbers(self, low: float, high: float, length: float) -> dict[float, str]:
        """The number of each column or row of squares in view, by the place of its middle."""
        side = self.square or length
        every = math.ceil((high - low) / side / _MOST_NUMBERED)
        middles = {(n + 0.5) * side: str(n) for n in range(0, round(length / side), every)}
        return {at: words for at, words in middles.items() if low <= at <= high}

    def _lines(self, across: Sequence[float], up: Sequence[float]) -> list[BaseGeometry]:
        lines = [[(at, 0), (at, self.depth)] for at in across]
        return list(map(shapely.LineString, lines + [[(0, at), (self.width, at)] for at in up]))

    def paint(self, canvas: Canvas) -> None:
        canvas.draw(_GROUND, [self.outline])
        if side := self.square:
            across, up = (_multiples(side, 0, length) for length in (self.width, self.depth))
            canvas.draw(_SQUARES, self._lines(across, up))
        canvas.draw(_RIM, [self.outline.exterior])
        self._paint_terrain(canvas)

    def _paint_terrain(self, canvas: Canvas) -> None:
        """Taller pieces of a kind are darker, and lie over lower ones and over the land."""
        kinds: dict[str, list[Piece]] = {}
        for piece in self.pieces:
            known = piece.kind in kinds or len(kinds) < _MOST_KINDS
            kinds.setdefault(piece.kind if known else "other kinds", []).append(piece)
        coats = []
        for kind, ink in terrain_inks(list(kinds)).items():
            heights = np.array([piece.height for piece in kinds[kind]], float)
            outlines = np.array([piece.outline for piece in kinds[kind]], object)
            low, high = heights.min(), heights.max()
            ends = dict.fromkeys(f"{each / self.yardstick.size:.3g}" for each in (low, high))
            span, roomy = " to ".join(ends) + self.yardstick.sign, kinds[kind][0].floors
            ink = ink._replace(hatch=None) if roomy else ink  # models must show up in it
            named, rank = NOTE.fitted(kind, 120), land_rank(kind)
            key = ink._replace(legend=f"{named}, {span} high" if high else named)
            if self.square:  # heights play no part
                key = ink._replace(legend=named.replace("-", " "))
            size = float(np.median(np.sqrt(shapely.area(outlines)))) * canvas.scale
            ink = ink._replace(width=0.35 if size < 8 and len(outlines) > _MOST_NAMED else 0.6)
            ink = ink if rank is None else ink._replace(layer=Layer.GROUND)
            shades = np.round((heights - low) / ((high - low) or 1) * (_SHADES - 1))
            for shade in np.unique(shades):
                share = shade / (_SHADES - 1) - 0.4 if high > low else 0
                fill = mixed(ink.fill, ink.edge if share > 0 else PAPER, abs(share) * 0.55)
                chosen = shades == shade
                order = (math.inf if rank is None else rank), heights[chosen].max()
                coats.append((order, kind, ink._replace(fill=fill), outlines[chosen], key))
        for _, kind, ink, outlines, key in sorted(coats, key=lambda coat: coat[0]):
            canvas.draw(ink, outlines, key=key)
            draw_details(canvas, kind, outlines)
        draw_walls(canvas, [piece.outline for piece in self.pieces if piece.floors])

    def trace_land(self, canvas: Canvas) -> None:
        """The outlines of what a solid wash would hide."""
        land = [piece for piece in self.pieces if land_rank(piece.kind) is not None]
        for kind, ink in terrain_inks(list(dict.fromkeys(piece.kind for piece in land))).items():
            traced = ink._replace(name="land", fill="none", edge=mixed(ink.edge, DARK, 0.75))
            canvas.draw(traced, [piece.outline for piece in land if piece.kind == kind])

    def cast_shadows(self, canvas: Canvas) -> None:
        """For looks alone, so never in a picture that settles a ruling."""
        if len(self.pieces) <= 4 * _MOST_NAMED:
            tallest = max((piece.height for piece in self.pieces), default=0)
            tall = [piece for piece in self.pieces if piece.height > 0]
            shadows = []
            for piece in tall:
                thickness = 2 * piece.outline.area / (piece.outline.length or 1)
                reach = min(canvas.cm(0.5 + 2.2 * piece.height / tallest), thickness / 4)
                shadow = shapely.affinity.translate(piece.outline, reach, -reach)
                shadows.append(shadow if land_rank(piece.kind) is None else shadow - piece.outline)
            canvas.draw(_SHADOW, shadows)

    def _bare(self, piece: Piece) -> BaseGeometry:
        """The part of some land that no smaller piece lies on."""
        if land_rank(piece.kind) is None:
            return piece.outline
        smaller = [each.outline for each in self.pieces if each.outline.area < piece.outline.area]
        return piece.outline - shapely.union_all(smaller) if smaller else piece.outline

    def name_pieces(
        self, canvas: Canvas, clear_of: Sequence[BaseGeometry] = (), but: Collection[str] = ()
    ) -> tuple[list[BaseGeometry], list[Piece]]:
        """Write ids inside the pieces in view. Returns their boxes, and the pieces with no room."""
        frame, face = shapely.box(*canvas.window), Face(6, "#46423a")
        shown = shapely.intersects(frame, [piece.outline for piece in self.pieces])
        pieces = [p for p, seen in zip(self.pieces, shown, strict=True) if seen and p.id not in but]
        pieces = [piece for piece in pieces if needs_name(piece.id, piece.kind)]
        boxes: list[BaseGeometry] = []
        patterned: list[BaseGeometry] = []
        unnamed = []
        for piece in pieces if len(pieces) <= _MOST_NAMED else []:
            part, name = (
                self._bare(piece) & frame,
                face.abridged(piece.name, 90 if piece.floors else 70),
            )
            half_width, half_height = canvas.cm(face.width(name) / 2 + 1), canvas.cm(3.8)
            if isinstance(part, shapely.Polygon | shapely.MultiPolygon) and part.area:
                x, y = roomiest(part, clear_of).coords[0]
                box = shapely.box(x - half_width, y - half_height, x + half_width, y + half_height)
                if part.covers(box) and not shapely.intersects(box, [*clear_of, *boxes]).any():
                    canvas.write(name, x, y, face, "center", "piece")
                    boxes.append(box)
                    patterned += [box] if piece.kind != "building" and not piece.floors else []
                    continue
            unnamed.append(piece)
        canvas.draw(BACKING, patterned)
        return boxes, unnamed


def _multiples(step: float, low: float, high: float) -> list[float]:
    return [n * step for n in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)]

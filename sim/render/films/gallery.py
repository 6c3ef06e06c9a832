"""A film's inks, figures and legend. Each is kept once, however often it is used."""

import json
from collections.abc import Iterable
from itertools import islice

import matplotlib.hatch
import numpy as np
from matplotlib.transforms import Affine2D

from sim.render import page
from sim.render.films.format import Key, Paint, Reel, Shape, Tile, short
from sim.render.films.tracing import Coat, Tracing
from sim.render.inks import Ink, Layer, spare_look

_SPARES_AT_ONCE = 5
# Points: across the smallest square that repeats a hatching of one sign, and across its lines.
_TILE, _HATCH_WIDTH = 24.0, 0.6


class Gallery:
    def __init__(self, scale: float) -> None:
        self._scale = scale
        self.inks: dict[str, Paint] = {}
        self.figures: dict[str, list[Shape]] = {}
        self.legend: dict[str, Key] = {}
        self._ink_names: dict[tuple[Ink, bool], str] = {}
        self._figure_names: dict[str, str] = {}
        self._strangers: dict[str, int] = {}
        self._handed_out = (0, 0, 0)

    def figure(self, coats: Iterable[Coat], origin: complex = 0j) -> str:
        """The name of the figure that some coats make, measured from an origin."""
        shapes = [self._shape(c, origin) for c in sorted(coats, key=lambda coat: coat.ink.layer)]
        name = self._figure_names.setdefault(json.dumps(shapes), str(len(self.figures)))
        self.figures.setdefault(name, shapes)
        return name

    def explain(self, tracing: Tracing) -> None:
        """Add the inks that a tracing used to the legend."""
        for words, ink in tracing.used.items():
            if words not in self.legend:
                self.legend[words] = self.key(page.key_of(ink))

    def key(self, key: page.Key) -> Key:
        sign = Tracing(1.0)
        key.draw(sign, 0.0, 0.0)
        return {"words": key.words, "figure": self.figure(sign.coats)}

    def news(self) -> Reel:
        """All that has been added since this was last asked."""
        inks, figures, keys = self._handed_out
        self._handed_out = len(self.inks), len(self.figures), len(self.legend)
        return {
            "inks": dict(islice(self.inks.items(), inks, None)),
            "figures": dict(islice(self.figures.items(), figures, None)),
            "legend": list(self.legend.values())[keys:],
            "steps": [],
        }

    def _shape(self, coat: Coat, origin: complex) -> Shape:
        lines = [_flat(line - (origin.real, origin.imag)) for line in coat.lines]
        shape: Shape = {"ink": self._ink(coat), "lines": lines, "closed": coat.closed}
        if coat.upright:
            shape["upright"] = True
        return shape

    def _ink(self, coat: Coat) -> str:
        name = self._ink_names.setdefault((coat.ink, coat.closed), str(len(self.inks)))
        if name not in self.inks:
            ink = self._told_apart(coat.ink)
            if not coat.closed:
                edge = ink.fill if ink.edge == "none" else ink.edge
                ink = ink._replace(fill="none", edge=edge, hatch=None)
            self.inks[name] = {
                "fill": ink.fill,
                "edge": ink.edge,
                "width": ink.width,
                "dashes": list(ink.dashes) if ink.dashes else None,
                "hatch": ink.hatch,
                "tile": self._tile(ink.hatch) if ink.hatch else None,
            }
        return name

    def _told_apart(self, ink: Ink) -> Ink:
        """Traced one at a time, all unknown markers and statuses would get the first spare look."""
        spares = map(spare_look, range(_SPARES_AT_ONCE))
        given = next((look for look in spares if look[1] in (ink.fill, ink.edge)), None)
        if given is None or ink.layer == Layer.TERRAIN:
            return ink
        own = spare_look(self._strangers.setdefault(ink.legend, len(self._strangers)))
        swaps = dict(zip(given, own, strict=True))
        fill, edge = (swaps.get(each[:7], each[:7]) + each[7:] for each in (ink.fill, ink.edge))
        return ink._replace(fill=fill, edge=edge, hatch=ink.hatch and own[2])

    def _tile(self, hatch: str) -> Tile:
        # A sign that is repeated makes the same pattern, only finer.
        signs, fineness = (hatch[0], len(hatch)) if len(set(hatch)) == 1 else (hatch, 1)
        path = matplotlib.hatch.get_path(signs, density=2)
        lines = path.to_polygons(Affine2D().scale(100), closed_only=False)
        points = _TILE / fineness
        return {
            "size": short(points / self._scale),
            "width": short(100 * _HATCH_WIDTH / points),
            "lines": [_flat(np.asarray(line).round(1)) for line in lines],
        }


def _flat(corners: np.ndarray) -> list[float]:
    return [short(number) for number in corners.ravel().tolist()]

"""What is on the table as a film is made, and the cues that put it there."""

import math
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any

import shapely

from sim.engine.records import Record
from sim.render import labels, reading
from sim.render.films.format import Cue, Sprite, short, still
from sim.render.films.gallery import Gallery
from sim.render.films.tracing import Tracing
from sim.render.ground import Ground
from sim.render.inks import PAPER, Layer, faded
from sim.render.models import Painter
from sim.render.tableau import Standing, Tableau

BACKING = faded(PAPER, 0.82)
_LEAST_REACH = 0.2


class Stage:
    def __init__(self, header: dict[str, Any]) -> None:
        self.reader = reading.Reader(Record(header, []), 0)
        self.tableau, self.moment = self.reader.tableau, self.reader.moment
        self.painter, self.crowded = Painter(self.tableau), self.tableau.crowded
        bare = Ground(self.tableau.width, self.tableau.depth, [])
        self.scale = bare.fit(self.painter.usual_size)[1]
        self.gallery = Gallery(self.scale)
        self.showing: dict[str, Sprite] = {}
        self._cues: list[Cue] = []

    def tracing(self) -> Tracing:
        return Tracing(self.scale)

    def only(self, **parts: Any) -> Tableau:
        """A tableau of this turn with nothing in it but some parts, to draw those alone."""
        now = self.tableau
        return Tableau(now.header, now.width, now.depth, now.turn, **parts)

    def standing(self, name: object) -> Standing | None:
        pose = self.moment.poses.get(name) if isinstance(name, str) else None
        return Standing(self.reader.cast[str(name)], pose) if pose else None

    def figure(self, tracing: Tracing, origin: complex = 0j) -> str:
        self.gallery.explain(tracing)
        return self.gallery.figure(tracing.coats, origin)

    def sprites(self, tracing: Tracing, origin: complex = 0j) -> list[Sprite]:
        """A tracing as it lies, with a sprite for each of its layers."""
        self.gallery.explain(tracing)
        coats = sorted(tracing.coats, key=lambda coat: coat.ink.layer)
        return [
            {
                "figure": self.gallery.figure(own, origin),
                "layer": int(layer),
                "track": still(origin.real, origin.imag),
            }
            for layer, own in groupby(coats, lambda coat: coat.ink.layer)
        ]

    def put(self, at: int, key: str, sprite: Sprite | None) -> None:
        if self.showing.get(key) != sprite:
            self._cues.append({"at": at, "key": key, "sprite": sprite})
        if sprite:
            self.showing[key] = sprite
        else:
            self.showing.pop(key, None)

    def replace(self, at: int, family: str, sprites: Iterable[Sprite]) -> None:
        """Show these, in place of all whose keys begin with a family's name."""
        gone = {key: None for key in self.showing if key.startswith(f"{family}/")}
        fresh: Mapping[str, Sprite | None] = {f"{family}/{n}": s for n, s in enumerate(sprites)}
        for key, sprite in {**gone, **fresh}.items():
            self.put(at, key, sprite)

    def cues(self) -> list[Cue]:
        """Those since this was last asked, in order of time."""
        cues, self._cues = self._cues, []
        return sorted(cues, key=lambda cue: cue["at"])


def label_sprite(label: labels.Label) -> Sprite:
    """A snapshot's label, left for whatever draws the film to find room for."""
    x, y = label.subject.centroid.coords[0]
    reach = max(math.dist((x, y), each) for each in shapely.get_coordinates(label.subject))
    backing = label.tag.fill if label.tag else BACKING
    return {
        "layer": int(Layer.LABELS),
        "track": still(x, y),
        "reach": short(max(reach, _LEAST_REACH)),
        "label": {"text": label.text, "colour": label.face.colour, "backing": backing},
    }

"""The frames of a film. Only what has changed since the last one is painted again."""

import math

from PIL import Image

from sim.render.films.format import Sprite, Whole, frame_at
from sim.render.inks import PAPER, Layer
from sim.render.movies import bands
from sim.render.movies.easel import Cel, Easel, Placing, Stamp
from sim.render.movies.tags import Subject, Tags

# Pixels.
_NARROWEST, _WIDEST, _TALLEST, _BORDER = 640, 1216, 900, 24
_THINNEST_PEN = 1.0


class _Coat:
    """Sprites that are at rest, on one cel. It is wiped only when one of them goes."""

    def __init__(self, easel: Easel, beneath: Cel) -> None:
        self._easel, self._beneath = easel, beneath
        self.cel = Cel(beneath.width, beneath.height, easel.pen)
        self._painted: dict[str, Placing] | None = None

    def update(self, placings: dict[str, Placing], *, afresh: bool = False) -> bool:
        """Returns whether anything changed."""
        painted = None if afresh else self._painted
        if placings == painted:
            return False
        if painted is None or not painted.items() <= placings.items():
            self.cel.pixels[:], painted = self._beneath.pixels, {}
        for key, placing in placings.items():
            if key not in painted:
                self._easel.paint(self.cel, placing)
        self._painted = placings
        return True


class Projector:
    """It runs forwards only."""

    def __init__(self, film: Whole, pen: float, *, ids: bool = False) -> None:
        """`pen` is the pixels wanted for each point of a snapshot."""
        self._film, table = film, film["table"]
        width, depth = table["width"], table["depth"]
        self.scale = scale = min(pen * table["scale"], _WIDEST / width, _TALLEST / depth)
        # An even number of pixels each way, as video needs.
        across = 2 * math.ceil(max(width * scale / 2 + bands.MARGIN, _NARROWEST / 2))
        self._map = across, 2 * math.ceil(depth * scale / 2 + _BORDER)
        self.size = across, bands.HEAD + self._map[1] + bands.FOOT
        self._corner = complex((across - width * scale) / 2, self._map[1] - _BORDER)
        self._easel = Easel(film, max(scale / table["scale"], _THINNEST_PEN))
        self._ground = _Coat(self._easel, Cel(*self._map, colour=PAPER))
        self._traces = _Coat(self._easel, self._ground.cel)
        self._backdrop = self._frame = blank = Image.new("RGB", self._map)
        self._parts = blank, blank, blank
        self._stamps: dict[Placing, Stamp | None] = {}
        self._cues = [cue for step in film["steps"] for cue in step["cues"]][::-1]
        self._sprites: dict[str, Sprite] = {}
        self._bands = bands.Bands(film, self._easel, across)
        self.tags = Tags(self._map, grouped=table["crowded"] and not ids)

    def pixel(self, x: float, y: float) -> complex:
        """Where a point of the table is, below the heading."""
        return self._corner + complex(x, -y) * self.scale

    def frame(self, time: float) -> Image.Image:
        """The very same image as the last, if nothing has changed."""
        while self._cues and self._cues[-1]["at"] <= time:
            cue = self._cues.pop()
            self._sprites.pop(cue["key"], None)
            if cue["sprite"]:
                self._sprites[cue["key"]] = cue["sprite"]
        parts = self._bands.head(time), self._table(time), self._bands.foot(time)
        if any(new is not old for new, old in zip(parts, self._parts, strict=True)):
            self._parts, self._frame = parts, Image.new("RGB", self.size)
            for part, top in zip(parts, (0, bands.HEAD, self.size[1] - bands.FOOT), strict=True):
                self._frame.paste(part, (0, top))
        return self._frame

    def _table(self, time: float) -> Image.Image:
        ground: dict[str, Placing] = {}
        traces: dict[str, Placing] = {}
        loose: list[Placing] = []
        subjects: list[Subject] = []
        for key, sprite in sorted(self._sprites.items(), key=lambda item: item[1]["layer"]):
            _, x, y, facing, size, opacity = frame_at(sprite["track"], time)
            at = self.pixel(x, y)
            if "label" in sprite or "reach" in sprite:
                radius, north = sprite.get("reach", 0) * self.scale, 0 < facing % 360 < 180
                subjects.append(Subject(key, at, radius, north, sprite.get("label")))
            if "figure" in sprite:
                figure = sprite["figure"]
                placing = Placing(figure, at.real, at.imag, size * self.scale, facing, opacity)
                if sprite["layer"] >= Layer.WRECKS or time < sprite["track"][-1][0]:
                    loose.append(placing)
                else:
                    (ground if sprite["layer"] <= Layer.TERRAIN else traces)[key] = placing
        # Models lie below all other labels, and so are named first; names on the ground come last.
        relabelled = self.tags.update(sorted(subjects, key=lambda each: not each.radius))
        if self._traces.update(traces, afresh=self._ground.update(ground)):
            self._backdrop = self._traces.cel.image().convert("RGB")
        elif not relabelled and loose == list(self._stamps):
            return self._parts[1]
        table, kept = self._backdrop.copy(), self._stamps
        self._stamps = {
            each: kept.get(each) or self._easel.stamp(each, self._map) for each in loose
        }
        for stamp in filter(None, self._stamps.values()):
            stamp.press(table)
        self.tags.press(table)
        return table


def times_in(film: Whole, interval: float) -> list[float]:
    """The time of each frame. The last is the film's very end."""
    start, end = film["steps"][0]["start"] + 1, film["steps"][-1]["end"]
    return [*(start + n * interval for n in range(math.ceil((end - start) / interval))), end]

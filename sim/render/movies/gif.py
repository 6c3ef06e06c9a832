"""Writing a GIF. Each frame holds only the pixels that changed, and none is kept in memory."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import GifImagePlugin, Image, ImageChops

from sim.render.films.format import Whole
from sim.render.inks import GROUND
from sim.render.movies.projector import Projector, times_in

# Milliseconds. A GIF counts in tens of them, and up to 65,535 of those.
_FRAME, _LAST_FRAME, _LONGEST_FRAME = 80, 3000, 600_000
_PEN = 1.2
_COMMON_COLOURS, _COLOURS, _SAMPLES = 64, 191, 5
_UNCHANGED, _LEAVE_IN_PLACE = 255, 1


class _Patch(NamedTuple):
    image: Image.Image
    corner: tuple[int, int]


def write_gif(film: Whole, path: Path, speed: float, *, ids: bool) -> None:
    palette, projector = _palette(film, ids), Projector(film, _PEN, ids=ids)
    frames = map(projector.frame, times_in(film, _FRAME * speed))
    blank = Image.new("P", projector.size)
    blank.putpalette(_padded(palette))
    with path.open("wb") as file:
        file.writelines(GifImagePlugin.getheader(blank, info={"loop": 0})[0])
        for (image, corner), lasts in _timed(_patches(frames, palette)):
            options = {"duration": lasts, "transparency": _UNCHANGED, "disposal": _LEAVE_IN_PLACE}
            file.writelines(GifImagePlugin.getdata(image, corner, **options))
        file.write(b";")


def _patches(frames: Iterable[Image.Image], palette: Image.Image) -> Iterator[_Patch | None]:
    """What each frame changes, if anything."""
    last: Image.Image | None = None
    for frame in frames:
        if last is None:
            screen = np.full((frame.height, frame.width), _UNCHANGED, np.uint8)
        box, last = _changed(last, frame), frame
        if box is None:
            yield None
            continue
        left, top, right, bottom = box
        fresh = np.asarray(frame.crop(box).quantize(palette=palette, dither=Image.Dither.NONE))
        shown = screen[top:bottom, left:right]
        changes = np.where(fresh == shown, np.uint8(_UNCHANGED), fresh)
        shown[:] = fresh
        yield _Patch(Image.fromarray(changes), (left, top))


def _changed(last: Image.Image | None, frame: Image.Image) -> tuple[int, int, int, int] | None:
    if last is None:
        return 0, 0, frame.width, frame.height
    return None if frame is last else ImageChops.difference(frame, last).getbbox()


def _timed(patches: Iterable[_Patch | None]) -> Iterator[tuple[_Patch, int]]:
    """Each patch, and how long it stays before the next."""
    showing, lasts = None, 0
    for patch in patches:
        if patch and showing:
            yield showing, min(lasts, _LONGEST_FRAME)
        showing, lasts = (patch, _FRAME) if patch else (showing, lasts + _FRAME)
    if showing:
        yield showing, _LAST_FRAME


def _palette(film: Whole, ids: bool) -> Image.Image:
    """The commonest colours of a few frames exactly, and a spread of the rest and of each ink."""
    steps, projector = film["steps"], Projector(film, _PEN, ids=ids)
    ends = list({step["turn"]: step["end"] for step in steps}.values())
    times = [ends[n] for n in np.linspace(0, len(ends) - 1, min(_SAMPLES, len(ends)), dtype=int)]
    pixels = np.vstack([np.asarray(projector.frame(time)).reshape(-1, 3) for time in times])
    codes, counts = np.unique(pixels @ np.array([1 << 16, 1 << 8, 1]), return_counts=True)
    seen = (codes[np.argsort(-counts, kind="stable"), None] >> (16, 8, 0)).astype(np.uint8)
    inks = {ink[part] for ink in film["inks"].values() for part in ("fill", "edge")} - {"none"}
    ground = Image.new("RGBA", (1, 1), GROUND)
    swatches = [
        Image.alpha_composite(ground, Image.new("RGBA", (1, 1), ink)) for ink in sorted(inks)
    ]
    variety = np.vstack([seen, *(np.asarray(swatch)[0, :, :3] for swatch in swatches)])
    spread = Image.fromarray(variety[None]).quantize(
        _COLOURS - _COMMON_COLOURS, Image.Quantize.MAXCOVERAGE
    )
    palette = Image.new("P", (1, 1))
    colours = [*seen[:_COMMON_COLOURS].ravel().tolist(), *(spread.getpalette() or ())]
    palette.putpalette(colours[: 3 * _COLOURS])
    return palette


def _padded(palette: Image.Image) -> list[int]:
    colours = palette.getpalette() or []
    return colours + [0] * (3 * 256 - len(colours))

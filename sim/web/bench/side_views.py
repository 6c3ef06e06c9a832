"""A shot from the side, small enough for the panel and quick enough to follow a drag."""

import math

import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.profiles import Profile, Slice
from sim.web.sketches import Control, Sketch

# Pixels.
_WIDTH, _TALLEST, _HEADROOM, _BOARD, _MARGIN = 320, 64, 12, 18, 6
_STRETCHES = (10, 5, 4, 3, 2, 1)
_LONGEST_NAME = 16


def side_view(profile: Profile) -> Control:
    """It runs from west to east, as the table does."""
    (start, end), firer, target = profile.section, profile.firer, profile.target
    tallest = max(firer.top, target.top, *(part.top for part in profile.others if part.blocks))
    tallest = max(tallest, min(profile.lowest, 2 * tallest), 0.1)
    length, way = math.dist(start, end), 1 if end[0] >= start[0] else -1
    across = min(_WIDTH / length, _TALLEST / tallest)
    stretch = next(n for n in _STRETCHES if n == 1 or n * across * tallest <= _TALLEST)
    ground, sketch = _HEADROOM + _TALLEST, Sketch()
    window = shapely.box(0, 0, _WIDTH, ground + _BOARD)

    def mark(style: str, shape: BaseGeometry) -> None:
        scale, shift = (way * across, -stretch * across), (_WIDTH / 2, ground)
        placed = shapely.transform(shape, lambda at: (at - (length / 2, 0)) * scale + shift)
        sketch.mark(style, placed & window)

    def box(style: str, part: Slice, foot: float, top: float) -> None:
        if top > foot:
            mark(style, shapely.box(part.start, foot, part.end, top))

    sketch.mark("board", shapely.box(0, ground, _WIDTH, ground + _BOARD))
    for part in sorted(profile.others, key=lambda each: -each.top):
        style = "clear" if not part.blocks else "culprit" if part.id in profile.over else "solid"
        box(style, part, part.foot if part.kind == "model" else 0, part.top)
    box("firer", firer, firer.foot, firer.top)
    box("shown", target, profile.lowest, target.top)
    box("masked", target, target.foot, min(profile.lowest, target.top))
    eye, top = profile.line
    if target.foot < profile.lowest < math.inf:
        mark("lowest", shapely.LineString([eye, (top[0], profile.lowest)]))
    reached = top if profile.free else profile.stop or top
    mark("free" if profile.free else "stopped", shapely.LineString([eye, reached]))

    ends = ("left", _MARGIN), ("right", _WIDTH - _MARGIN)
    for part, (style, x) in zip((firer, target)[::way], ends, strict=True):
        name = part.id if len(part.id) <= _LONGEST_NAME else f"{part.id[: _LONGEST_NAME - 1]}…"
        tall = profile.yardstick.told(part.top - part.foot)
        sketch.tag(style, complex(x, ground + 13), f"{name}: {tall} tall")
    return {
        "type": "drawing",
        "words": f"From the side: {profile}.",
        "detail": "True to scale" if stretch == 1 else f"Heights are exaggerated {stretch} times",
        "size": window.bounds[2:],
        "marks": sketch.marks,
        "tags": sketch.tags,
    }

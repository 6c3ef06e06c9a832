"""The side view of a shot: a vertical section along its line of sight."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

import geometry
from geometry import Obstacles, Shapes
from sim.engine.rulings import Point, rounded, xy
from sim.engine.yardsticks import CENTIMETRES, Yardstick

# A line to the very foot of a model would graze the ground that it stands on.
_SOLE = 0.002
_SKY = 1e6


class Solid(NamedTuple):
    """A model or a piece of terrain. Heights are above the table."""

    id: str
    kind: str
    """The kind of terrain, or "model"."""
    outline: BaseGeometry
    radius: float
    foot: float
    top: float
    blocks: bool = False
    """Whether the rules let it hide this target, which it does from the table up to its top."""
    sheer: bool = False
    """Whether they let it hide the target above its top too."""


class Slice(NamedTuple):
    """Where a section passes through a solid, in centimetres from the section's start."""

    id: str
    kind: str
    start: float
    end: float
    foot: float
    top: float
    blocks: bool
    sheer: bool = False


@dataclass(frozen=True)
class Profile:
    section: tuple[Point, Point]
    """On the table, from behind the firer to beyond the target."""
    firer: Slice
    target: Slice
    others: tuple[Slice, ...]
    line: tuple[Point, Point]
    """From the firer's top to the target's, each as a distance along the section and a height."""
    free: bool
    lowest: float
    """The height at which the target begins to show by any line; infinite if none would do."""
    over: tuple[str, ...]
    """What stops `line`; or, if that is free, what hides the part below `lowest`."""
    yardstick: Yardstick = CENTIMETRES

    @property
    def shows(self) -> float:
        """How much of the target's height is seen; negative by as much as it is too short."""
        return self.target.top - self.lowest

    @property
    def stop(self) -> Point | None:
        """Where `line` first meets something."""
        return min((at for _, at in _met(self.line, self.others)), default=None)

    def __str__(self) -> str:
        target, over = self.target, ", ".join(self.over)
        tall, shows = self.yardstick.told(target.top - target.foot), abs(self.shows)
        # Heights are found to a thousandth of a centimetre.
        by = self.yardstick.told(shows, 3 if shows < 0.01 * self.yardstick.size else 2)
        if self.free and self.lowest <= target.foot:
            return f"all {tall} of {target.id} shows"
        if self.free:
            text = f"the top {by} of {target.id}'s {tall} shows"
            return text + f" over {over}" * bool(over)
        if math.isinf(self.lowest):
            return f"{target.id} would be hidden however tall it was"
        return f"{target.id} is {by} too short to show" + (f" over {over}" * bool(over))

    def to_json(self) -> dict[str, Any]:
        def told(part: Slice) -> dict[str, Any]:
            return {key: rounded(value) for key, value in part._asdict().items()}

        bounded = math.isfinite(self.lowest)
        return {
            "section": rounded(self.section),
            "firer": told(self.firer),
            "target": told(self.target),
            "others": [told(each) for each in self.others],
            "line": rounded(self.line),
            "free": self.free,
            "lowest": rounded(self.lowest) if bounded else None,
            "shows": rounded(self.shows) if bounded else None,
            "over": self.over,
        }


def shapes_of(solids: Sequence[Solid]) -> Shapes:
    outlines, radii = [each.outline for each in solids], [each.radius for each in solids]
    return Shapes(outlines, radii, heights=[math.inf if s.sheer else s.top for s in solids])


def profile_of(
    firer: Solid,
    target: Solid,
    others: Sequence[Solid],
    arc: Sequence[float] | None,
    free: tuple[Point, Point] | None,
) -> Profile:
    """The section along the line that sees most of the target, or that comes nearest to it.

    `free` is the ruling's line, if it has one. The ruling has the last word on a near-tie.
    """
    walls, eye, mark = Obstacles([]), shapes_of([firer]), shapes_of([target])
    screens = shapes_of([each for each in others if each.blocks])

    def line_to(height: float) -> tuple[Point, Point] | None:
        found = geometry.sight_over(walls, eye, firer.top, mark, height, arcs=arc, models=screens)
        (x0, y0, _), (x1, y1, _) = found.lines[0].tolist()
        return ((x0, y0), (x1, y1)) if found.seen[0] else None

    lowest, plan = target.foot, line_to(target.foot + _SOLE)
    if plan is None:
        [lowest] = geometry.lowest_seen(walls, eye, firer.top, mark, arcs=arc, models=screens)
        plan = line_to(lowest) if math.isfinite(lowest) else None
    lowest = float(min(lowest, target.top) if free else max(lowest, target.top))
    hearts = (each.outline.centroid.coords[0] for each in (firer, target))
    a, b = (complex(*end) for end in plan or free or hearts)
    way = b - a if abs(b - a) > 1e-6 else _centre(target) - _centre(firer) or 1
    way /= abs(way)
    start, end = a - way * _span(firer), b + way * _span(target)

    def cut(solids: Sequence[Solid]) -> list[Slice]:
        crossings = geometry.section(walls, (*xy(start), *xy(end)), models=shapes_of(solids))
        met = ((solids[each.model or 0], each) for each in crossings)
        return [
            Slice(s.id, s.kind, c.start, c.end, s.foot, s.top, s.blocks, s.sheer) for s, c in met
        ]

    def whole(model: Solid) -> Slice:
        """As wide as it looks from the side, since a line may only clip its corner."""
        corners = shapely.get_coordinates(model.outline).tolist()
        along = [((complex(*corner) - start) / way).real for corner in corners]
        ends = min(along) - model.radius, max(along) + model.radius
        return Slice(model.id, model.kind, *ends, model.foot, model.top, False)

    slices = tuple(cut(others))
    # A model that looks down does so from the front of its top, which only raises the line.
    fronts = [each.end for each in cut([firer]) if firer.top > target.top]
    eye_at = min(max([abs(a - start), *fronts]), abs(b - start))
    line = (eye_at, firer.top), (abs(b - start), target.top)
    under = (line[0], (line[1][0], target.foot + _SOLE)) if free else line
    over = tuple(dict.fromkeys(name for name, _ in _met(under, slices)))
    return Profile(
        (xy(start), xy(end)), whole(firer), whole(target), slices, line, bool(free), lowest, over
    )


def _met(line: tuple[Point, Point], slices: Sequence[Slice]) -> list[tuple[str, Point]]:
    """Each slice that stops a line, and where the line enters it."""
    ray, found = shapely.LineString(line), []
    for each in (each for each in slices if each.blocks):
        top = _SKY if each.sheer else each.top + geometry.HEIGHT_ERROR
        inside = ray & shapely.box(each.start, -1, each.end, top)
        corners = [(x, y) for x, y in shapely.get_coordinates(inside).tolist()]
        found += [(each.id, min(corners))] if corners else []
    return found


def _centre(solid: Solid) -> complex:
    return complex(*solid.outline.centroid.coords[0])


def _span(solid: Solid) -> float:
    """More than its width."""
    return 2 * (float(shapely.minimum_bounding_radius(solid.outline)) + solid.radius) + 0.5

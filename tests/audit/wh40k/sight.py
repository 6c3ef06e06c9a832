"""Lines of sight and the Benefit of Cover.

A line that the record gives is tested exactly. Otherwise lines are tried between points on the
two rims, once with the terrain grown by a margin and once with it shrunk.
"""

import numpy as np
import shapely

from tests.audit.shapes import TOLERANCE, corners, xy
from tests.audit.wh40k.table import INCH

MARGIN = 0.15
_GRAZE = 1e-3


def rim(model, count=16):
    if model.radius:
        count *= 1 + (model.radius > 2.5)
        return model.at + model.radius * np.exp(2j * np.pi * np.arange(count) / count)
    return corners(model.core.segmentize(1.5))[:-1]


def _below(starts, ends, high, low, height):
    """The parts of lines from one height to another that are no higher than a third."""
    if min(high, low) > height:
        return None
    if max(high, low) > height:
        cut = starts + (ends - starts) * (high - height) / (high - low)
        starts, ends = (cut, ends) if high > low else (starts, cut)
    return shapely.linestrings(xy(np.stack(np.broadcast_arrays(starts, ends), axis=-1)))


def _between(table, model, target):
    """The pieces that are near the way from one model to another."""
    way = shapely.LineString([model.pose[:2], target.pose[:2]])
    width = max(model.reach, target.reach) + MARGIN
    return way, width, [p for p in table.pieces if shapely.dwithin(p.grown(0), way, width)]


def _blockers(table, model, target, starts, ends, shrunk):
    """For each thing in the way, its name and which of the lines from top to top it blocks."""
    tops = model.feet + model.height, target.feet + target.height
    way, width, pieces = _between(table, model, target)
    for piece in pieces:
        if piece.category == "ruins":
            sees_out = model.wholly_in(piece.area, _GRAZE)
            height = -1 if sees_out or target.gap_to(piece.area) <= _GRAZE else np.inf
        else:
            height = piece.height if piece.solid else -1
        if (lines := _below(starts, ends, *tops, height + 1e-9)) is not None:
            yield piece.id, shapely.intersects(piece.grown(-shrunk), lines)
    for body in table.bodies():
        screens = body.large or table.setup["options"]["screens"] == "all"
        if body.unit == model.unit or body is target or not screens:
            continue
        upstairs = body.feet > min(model.feet, target.feet) + _GRAZE
        if not shapely.dwithin(body.core, way, width + body.radius) or upstairs:
            continue
        if (lines := _below(starts, ends, *tops, body.feet + body.height + 1e-9)) is not None:
            if body.radius:
                yield body.id, shapely.dwithin(body.core, lines, body.radius - shrunk)
            else:
                yield body.id, shapely.intersects(body.core.buffer(-shrunk), lines)


def fault_in(table, model, target, line):
    """What is wrong with a line of sight, if anything."""
    if not line:
        return "there is no line"
    for body, end in zip((model, target), line, strict=True):
        if body.gap_to(shapely.Point(end)) > _GRAZE:
            return f"it does not reach {body.id}"
    ends = [np.array([complex(*end)]) for end in line]
    found = _blockers(table, model, target, *ends, _GRAZE)
    return next((f"{name} is in the way" for name, blocked in found if blocked.any()), None)


def sees(table, model, target, shrunk=MARGIN):
    starts, ends = rim(model, 24)[:, None], rim(target, 24)
    found = _blockers(table, model, target, starts, ends, shrunk)
    return not np.any([blocked for _, blocked in found] or [False], axis=0).all()


def fault_in_indirect(table, model, targets, unseen):
    """The penalties fall only if no model of the unit is seen, even out of range."""
    seen = any(sees(table, model, target, -MARGIN if unseen else MARGIN) for target in targets)
    return None if seen != unseen else "its unit is in sight" if seen else "its unit is unseen"


def _sheltered(table, model, slack):
    kinds = ("ruins", "woods", *["crater"] * ("infantry" in model.keywords))
    return any(p.category in kinds and model.wholly_in(p.area, slack) for p in table.pieces)


def _hidden_by(table, model, target, margin):
    """For each piece that could give cover, which lines to the target's foot it blocks."""
    pieces = [p for p in _between(table, model, target)[2] if p.category not in ("open", "crater")]
    eyes, points = (rim(model)[:, None], rim(target)) if pieces else (None, None)
    for piece in pieces:
        if piece.category == "barricade":
            lee = piece.grown(3 * INCH + margin)
            if "infantry" not in target.keywords or not target.wholly_in(lee):
                continue
        if not piece.solid and model.wholly_in(piece.area, TOLERANCE - margin / 100):
            continue
        height = piece.height + margin / 100 if piece.solid else np.inf
        lines = _below(eyes, points, model.feet + model.height, target.feet, height)
        if lines is not None:
            blocked = shapely.intersects(piece.grown(margin), lines)
            if margin < 0 and not piece.solid:
                blocked &= ~shapely.contains_xy(piece.grown(-margin), points.real, points.imag)
            yield blocked


def may_have_cover(table, attackers, target):
    return _sheltered(table, target, _GRAZE) or any(
        np.any(blocked, axis=0).all(axis=0).any()
        for model in attackers
        if (blocked := list(_hidden_by(table, model, target, MARGIN)))
    )


def must_have_cover(table, attackers, target):
    return _sheltered(table, target, -_GRAZE) or any(
        blocked.all(axis=0).any()
        for model in attackers
        for blocked in _hidden_by(table, model, target, -MARGIN)
    )

"""Where one model may stand, and what its path costs and crosses."""

from itertools import pairwise

import numpy as np
import shapely

from tests.audit.shapes import posed, turn
from tests.audit.wh40k.table import INCH, MARKER, VERTICAL

SLACK = 2e-3
# The rules test a pivot only at every 0.2 mm of its swing.
_PIVOT_SLACK = 0.02
_STEP_OVER = 2 * INCH + SLACK


def _meets(shape, radius, other, slack=SLACK):
    """Whether all that is within a radius of a shape overlaps another by more than a hair."""
    if radius:
        return shape.distance(other) < radius - slack
    return shape.intersects(other) and shape.intersects(other.buffer(-slack))


def overlaps(model, area):
    return _meets(model.core, model.radius, area)


def _on_foot(model):
    return bool(model.keywords & {"infantry", "beast"})


def _ruin_under(table, model):
    ruins = (piece for piece in table.pieces if piece.category == "ruins")
    return next((ruin for ruin in ruins if model.wholly_in(ruin.area, SLACK)), None)


def check_standing(log, model):
    table, name, level = log.table, model.id, 0
    log.require(model.wholly_in(table.area, SLACK), "table", f"{name} is over the edge")
    for other in table.bodies():
        if other is not model and abs(model.at - other.at) < model.reach + other.reach:
            apart = abs(model.feet - other.feet) > SLACK
            meets = _meets(model.core, model.radius + other.radius, other.core)
            log.require(apart or not meets, "overlap", f"{name} stands on {other.id}")
    for marker, point in table.objectives.items():
        above = model.feet > table.level_of(point) + SLACK
        clear = above or model.gap_to(point) >= MARKER - SLACK
        log.require(clear, "overlap", f"{name} stands on {marker}")
    for piece in (p for p in table.pieces if overlaps(model, p.area)):
        inside, fine = model.wholly_in(piece.area, SLACK), True
        if piece.solid:
            fine, level = piece.category == "hill" and inside, max(level, piece.height)
        elif piece.category == "ruins" and piece.height > _STEP_OVER:
            fine = _on_foot(model) or ("fly" in model.keywords and inside)
            floor = round(model.feet / piece.storey) * piece.storey
            level = max(level, floor * (inside and floor < piece.height + SLACK))
        log.require(fine, "terrain", f"{name} cannot stop on {piece.id}")
    fault = f'{name} stands {model.feet / INCH:.2f}" up, on nothing'
    log.require(abs(model.feet - level) < SLACK, "terrain", fault)


def swept(model, path):
    """Where its core has been, and how far an overlap with that may be let pass."""
    if model.radius:
        points = [pose[:2] for pose in path]
        return shapely.LineString(points if len(points) > 1 else points * 2), SLACK
    parts, slack = [posed(model.outline, path[0])], SLACK
    for here, there in pairwise(path):
        if pivot := turn(here[2], there[2]):
            facings = here[2] + np.linspace(0, pivot, 2 + int(abs(pivot) / 6))
            parts += [posed(model.outline, [*here[:2], facing]) for facing in facings]
            slack = _PIVOT_SLACK
        ends = [posed(model.outline, [*pose[:2], there[2]]) for pose in (here, there)]
        parts.append(shapely.MultiPolygon(ends).convex_hull)
    return shapely.union_all(parts), slack


def passed(model, path, others):
    """Those of some models that it passes through, over or under."""
    track, slack = swept(model, path)
    return [m for m in others if _meets(track, model.radius + m.radius, m.core, slack)]


def crossed(table, model, path):
    """The enemies and large friends that it passes through, if it keeps to their level."""
    levels = {round(sum(pose[3:]), 3) for pose in path}
    level = [m for m in table.bodies() if m is not model and levels == {round(m.feet, 3)}]
    return passed(model, path, [m for m in level if m.large or m.side != model.side])


def brushed(table, model, path):
    """The enemy units whose Engagement Range it passes through."""
    track, slack = swept(model, path)
    levels = [sum(pose[3:]) for pose in path]
    foes = table.foes(model.side)
    gaps = shapely.distance(track, [foe.core for foe in foes]) - model.radius if foes else ()
    return {
        foe.unit
        for foe, gap in zip(foes, gaps, strict=True)
        if gap - foe.radius < INCH - slack and all(abs(foe.feet - h) <= VERTICAL for h in levels)
    }


def walk(log, model, path):
    """Move a model. Returns the least that its path can have cost."""
    table, start, upstairs = log.table, model.feet, model.feet and _ruin_under(log.table, model)
    track, slack = swept(model, path)
    length = sum(abs(complex(*a[:2]) - complex(*b[:2])) for a, b in pairwise(path))
    pivots = any(abs(turn(a[2], b[2])) > SLACK for a, b in pairwise(path))
    length += 2 * INCH * (pivots and model.large and not model.radius)
    model.put(path[-1])
    if "fly" in model.keywords:
        return length
    tall = [p for p in table.pieces if p.height > _STEP_OVER and p.category != "woods"]
    tall = [piece for piece in tall if _meets(track, model.radius, piece.area, slack)]
    for ruin in (piece for piece in tall if piece.category == "ruins"):
        log.require(_on_foot(model), "walls", f"{model.id} goes through the walls of {ruin.id}")
    ends = [height * (height > _STEP_OVER) for height in (start, model.feet)]
    if upstairs and upstairs is _ruin_under(table, model):
        return length + abs(ends[0] - ends[1])
    top = max((piece.height for piece in tall if piece.solid), default=0)
    return length + sum(abs(top - height) for height in ends)

"""The shapes of templates, and what is under them."""

from functools import cache

import shapely

from tests.audit.epic2.models import SLACK, disc, region
from tests.audit.shapes import heading, posed


def shape_of(table, name, at, facing=0.0):
    """A flame has its point at `at`."""
    given = table.setup["templates"][name]
    if given["shape"] == "circle":
        return disc(at, given["width"] / 2)
    flame = _flame(given["shape"], given["length"], given["width"] / 2)
    return region(posed(flame, (at.real, at.imag, facing)))


@cache
def _flame(shape, length, half):
    end = shapely.LineString([(length, -half), (length, half)])
    if shape == "teardrop":
        end = shapely.Point(length - half, 0).buffer(half, quad_segs=64)
    return (end | shapely.Point(0, 0)).convex_hull


def covered(table, shape, slack, *, touching=False, high=False):
    """The models whose centres it covers. It need only touch a Titan."""
    return [
        model
        for model in table.around(shape, slack)
        if table.has(model, "high") == high
        for body in [table.bodies[model]]
        if _reaches(shape, body if touching or model.giant else disc(body.at), slack)
    ]


def _reaches(shape, body, slack):
    if slack > 0 or shape.radius or body.radius:
        return shape.gap(body) <= slack
    return shape.core.buffer(slack).intersects(body.core)


def lay(log, shape, *, buildings=True, spares=(), **how):
    """Read a template that must have this shape, and return the models and buildings under it."""
    table, event = log.table, log.expect("template", "template")
    at, way = complex(*event["pose"][:2]), heading(event["pose"][2])
    told = [at + complex(*corner) * way for corner in event["outline"]]
    outline = shapely.multipoints([(each.real, each.imag) for each in told]).convex_hull
    astray = abs(event["radius"] - shape.radius) + shapely.hausdorff_distance(outline, shape.core)
    log.require(astray < 0.01, "template", f"it is {astray:.2f} cm from where it belongs")

    def under(slack):
        pieces = [p for p in table.buildings() if buildings and _reaches(shape, p.body, slack)]
        return {each.id for each in (*covered(table, shape, slack, **how), *pieces)}

    listed, spared = set(event["under"]), {each.id for each in spares}
    if listed != (most := under(SLACK) - spared):
        missed, extra = under(-SLACK) - spared - listed, listed - most
        log.require(not missed, "under", f"it also covers {sorted(missed)}")
        log.require(not extra, "under", f"it does not cover {sorted(extra)}")
    log.counts["templates"] += 1
    return (
        [table.models[name] for name in event["under"] if name in table.models],
        [table.pieces[name] for name in event["under"] if name not in table.models],
    )

"""Sight among prisms by brute force, in three dimensions. It shares nothing with the kernels.

It tries every line between points spread over the whole surfaces of the two prisms, so it assumes
neither that tops are best nor that rims are.
"""

import numpy as np
import shapely

from tests.geometry.reference import as_lines, as_points, corners, sector


def gaps(starts, ends, wall, lift):
    """How far in plan a wall is from the part of each 3D segment that is not above its top."""
    top = wall.height + lift
    swap = (starts[:, 2] > ends[:, 2])[:, None]
    low, high = np.where(swap, ends, starts), np.where(swap, starts, ends)
    with np.errstate(all="ignore"):
        share = np.where(high[:, 2] <= top, 1, (top - low[:, 2]) / (high[:, 2] - low[:, 2]))
    under = low[:, 2] <= top
    a, b = low[under, :2] @ [1, 1j], high[under, :2] @ [1, 1j]
    b = a + share[under] * (b - a)
    found = np.full(len(starts), np.inf)
    found[under] = wall.distance(np.where(a == b, as_points(a), as_lines(a, b)))
    return found


def free(starts, ends, walls, berth, lift):
    """Which segments miss every wall, when it is wider by `berth` and taller by `lift`."""
    kept = np.arange(len(starts))
    for wall in walls:
        kept = kept[gaps(starts[kept], ends[kept], wall, lift) > berth]
    return kept


def surface(body, margin, count, rng, arc=None):
    """Points on a prism's sides, top and bottom, a margin inside its footprint."""
    footprint = body.inside(margin)
    if arc is not None:
        footprint &= sector(*arc).buffer(-margin)
    if footprint.is_empty:
        return np.empty((0, 3))
    rim = np.unique(corners(shapely.segmentize(footprint, footprint.length / count)))
    x0, y0, x1, y1 = footprint.bounds
    inner = rng.uniform(x0, x1, count // 2) + 1j * rng.uniform(y0, y1, count // 2)
    inner = inner[shapely.contains(footprint, as_points(inner))]
    sides = rng.choice(rim, count // 2)
    plan = np.concatenate([rim, inner, sides])
    heights = np.concatenate(
        [np.ones(len(rim)), rng.random(len(inner)) < 0.8, rng.random(len(sides))]
    )
    return np.column_stack([plan.real, plan.imag, heights * body.height])


def plainly_seen(source, target, walls, margin, lift, count, arc=None):
    """Whether some sampled line clears every wall by `margin` beside it or `lift` above it."""
    rng = np.random.default_rng(0)
    here, there = surface(source, margin, count, rng), surface(target, margin, count, rng, arc)
    starts, ends = np.repeat(here, len(there), axis=0), np.tile(there, (len(here), 1))
    return len(free(starts, ends, walls, margin, lift)) > 0

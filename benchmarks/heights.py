"""Sight with heights, beside rays between the tops of the same prisms, and what guesses miss."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np
import shapely

import geometry
from benchmarks import embree, uplands
from benchmarks.races import EDGE, Call, Effort, Peer, Race
from benchmarks.scenes import Array, corners_of
from benchmarks.shapely_sight import lines

PAIRS = 20_000

Caster: TypeAlias = Callable[[Array | slice, slice], Array]
"""Given some pairs and some of their rays, which of those rays are blocked: a row for each pair."""


class Guess(NamedTuple):
    """How a way of guessing at sight does."""

    method: str
    sighted: int
    missed: float
    """The share of the pairs with sight for which it finds none."""
    invented: float
    """The share of the pairs without sight for which it finds some."""


class Rays(NamedTuple):
    """A row of rays for each pair, all between the same two heights."""

    starts: Array
    ends: Array
    start_heights: Array
    end_heights: Array


def shapely_caster(ground: uplands.Prisms, rays: Rays, swell: float = 0.0) -> Caster:
    """Numpy picks the prisms near each pair, and shapely tries what of each ray is under a top."""
    outlines, tops = ground.polygons(swell), ground.heights + swell
    shapely.prepare(outlines)
    centres = corners_of(shapely.centroid(shapely.minimum_bounding_circle(outlines)))
    reaches = shapely.minimum_bounding_radius(outlines) + EDGE
    upward = (rays.start_heights <= rays.end_heights)[:, None]
    lows, highs = np.where(upward, rays.starts, rays.ends), np.where(upward, rays.ends, rays.starts)
    low_z, high_z = np.sort([rays.start_heights, rays.end_heights], axis=0)

    def cast(pairs: Array | slice, some: slice) -> Array:
        a, b, low = lows[pairs, some], highs[pairs, some], low_z[pairs]
        rise = np.maximum(high_z[pairs] - low, 1e-9)
        blocked = np.zeros(a.shape, bool)
        middle, along = a.mean(axis=1), b.mean(axis=1) - a.mean(axis=1)
        width = np.maximum(abs(a - middle[:, None]), abs(b - (middle + along)[:, None])).max(axis=1)
        for outline, top, centre, reach in zip(outlines, tops, centres, reaches, strict=True):
            share = np.minimum((top - low) / rise, 1)
            nearest = np.clip(((centre - middle) / along).real, 0, share)
            near = (share > 0) & (abs(middle + nearest * along - centre) <= reach + width)
            pair, ray = np.nonzero(near[:, None] & ~blocked)
            start = a[pair, ray]
            under = lines(start, start + share[pair] * (b[pair, ray] - start))
            blocked[pair, ray] = shapely.intersects(outline, under)
        return blocked

    return cast


def _ways(cast: Caster) -> dict[str, Call]:
    """Calls that say which pairs have a free ray."""

    def at_once() -> Array:
        return ~np.asarray(cast(slice(None), slice(None)).all(axis=1))

    def by_stages() -> Array:
        blocked = cast(slice(None), slice(1))[:, 0]
        doubtful = np.flatnonzero(blocked)
        blocked[doubtful] = cast(doubtful, slice(1, None)).all(axis=1)
        return ~blocked

    return {"all rays at once": at_once, "one ray, then the rest if it is blocked": by_stages}


def _seen(ground: uplands.Prisms, rays: Rays, swell: float = 0.0) -> Array:
    return ~np.asarray(shapely_caster(ground, rays, swell)(slice(None), slice(None)).all(axis=1))


def race_and_guesses(effort: Effort) -> tuple[Race, list[Guess]]:
    ground, (sources, targets) = uplands.terrain()[0], uplands.pairs(effort.of(PAIRS))
    obstacles = geometry.Obstacles(ground.cores, ground.radii, heights=ground.heights)
    here, there = sources.prisms.packed(), targets.prisms.packed()
    tops = (here.heights, there.heights)
    corners = Rays(np.repeat(sources.corners, 4, axis=1), np.tile(targets.corners, 4), *tops)

    def ours() -> geometry.SightLines:
        return geometry.sight_over(obstacles, here, tops[0], there, tops[1])

    @cache
    def by_corners(swell: float) -> Array:
        return _seen(ground, corners, swell)

    def faults(found: geometry.SightLines, theirs: Array) -> Array:
        """Our lines must be free, and a plainly free ray must be sight both to us and to them."""
        wrong = by_corners(EDGE) & ~(found.seen & theirs) | theirs & ~by_corners(-EDGE)
        proofs = found.lines[found.seen]
        starts, ends = np.hsplit(proofs[..., :2] @ [1, 1j], 2)
        wrong[found.seen] |= ~_seen(ground, Rays(starts, ends, *proofs[..., 2].T), -EDGE)
        return np.flatnonzero(wrong)

    peers = [Peer("shapely, 16 rays", _ways(shapely_caster(ground, corners)), faults)]
    if embree.INSTALLED:
        caster = embree.prism_caster(ground.polygons(), ground.heights, *corners)
        peers.append(Peer("Embree, 16 rays", _ways(caster), faults))

    exact, taller = ours().seen, np.maximum(*tops)
    centres = Rays(sources.centres[:, None], targets.centres[:, None], *tops)
    answers = {
        "centre to centre": _seen(ground, centres),
        "corner to corner": by_corners(0.0),
        "taller than both": geometry.sight_over(obstacles, here, taller, there, taller).seen,
    }
    guesses = [
        Guess(method, int(exact.sum()), float((~seen[exact]).mean()), float(seen[~exact].mean()))
        for method, seen in answers.items()
    ]
    return Race("Sight with heights", len(exact), ours, peers), guesses

"""A table with heights: hills, woods, buildings and Titans, and pairs of models to stand on it."""

from functools import cache
from typing import NamedTuple

import numpy as np
import shapely

from benchmarks.scenes import (
    RANGES,
    Array,
    Scene,
    any_headings,
    placed,
    points_at,
    polygons_of,
    spaced,
)
from geometry import Shapes, cross_building, hull, t_building

_TABLE = Scene("uplands", 180, 120, np.empty(0))
_QUARTERS = np.array([1, 1j, -1, -1j])


class Prisms(NamedTuple):
    """Footprints, each grown by its radius, and the heights of their tops."""

    cores: Array
    radii: Array
    heights: Array

    def packed(self) -> Shapes:
        return Shapes(self.cores, self.radii, heights=self.heights)

    def polygons(self, swell: float = 0.0) -> Array:
        """A disc becomes 64 sides, which stay within 0.005 cm of it."""
        return np.asarray(shapely.buffer(self.cores, self.radii + swell, join_style="mitre"))


class Models(NamedTuple):
    prisms: Prisms
    centres: Array
    corners: Array
    """Four for each. A Titan's are its back, its front and its flanks, as its enemy sees it."""


def _blobs(rng: np.random.Generator, at: Array, least: float, most: float) -> Array:
    """Ovals of twelve corners, a little ragged, so that some are concave."""
    turns = np.exp(2j * np.pi * np.arange(12) / 12) * rng.uniform(0.75, 1, (len(at), 12))
    long, wide = rng.uniform(least, most, (2, len(at), 1))
    rings = (long * turns.real + 1j * wide * turns.imag) * any_headings(rng, len(at))[:, None]
    return polygons_of(at[:, None] + rings)


def _titans(rng: np.random.Generator, count: int) -> tuple[Array, Array]:
    """Radii and heights. The wider are the taller."""
    size = rng.random(count)
    return 2 + 1.5 * size, 4.5 + 4.5 * size


@cache
def terrain() -> tuple[Prisms, int]:
    """Four hills, five woods, nine buildings and four Titans; and how many of them are hills."""
    rng = np.random.default_rng(3)
    at = spaced(_TABLE.anywhere(rng, 2000), 24)
    kinds = (t_building(), cross_building(), hull(9, 6))
    buildings = [
        placed(kind, at[9 + n : 18 : 3], any_headings(rng, 3)) for n, kind in enumerate(kinds)
    ]
    radii, titans = _titans(rng, 4)
    cores = [_blobs(rng, at[:4], 10, 17), _blobs(rng, at[4:9], 5, 9), *buildings]
    heights = [rng.uniform(2, 4, 4), np.full(5, 3.0), rng.uniform(3, 8, 9), titans]
    footprints = np.concatenate([*cores, points_at(at[18:22])])
    return Prisms(footprints, np.append(np.zeros(18), radii), np.concatenate(heights)), 4


def _models(rng: np.random.Generator, at: Array, towards: Array) -> tuple[Models, Array]:
    """Half are stands, 35% tanks and 15% Titans. Also says which have room where they stand."""
    (ground, hills), count = terrain(), len(at)
    kind, headings = rng.choice(3, count, p=[0.5, 0.35, 0.15]), any_headings(rng, count)
    radii, titans = _titans(rng, count)
    radii[kind < 2] = 0
    half = np.where(kind == 0, 1, 1.5)[:, None] * [1, -1, -1, 1] + [1j, 1j, -1j, -1j]
    rims = (radii * towards)[:, None] * _QUARTERS
    corners = at[:, None] + np.where((kind < 2)[:, None], half * headings[:, None], rims)
    cores = np.where(kind < 2, polygons_of(corners), points_at(at))
    heights = np.choose(kind, [0.8, 1.3, titans])

    fits = (at.real > 0) & (at.real < _TABLE.width) & (at.imag > 0) & (at.imag < _TABLE.depth)
    for n, (outline, height) in enumerate(zip(ground.polygons(), ground.heights, strict=True)):
        inside = shapely.contains_xy(outline, at.real, at.imag)
        fits &= (shapely.distance(outline.boundary, cores) > radii + 0.05) & ((n < hills) | ~inside)
        heights = heights + inside * height
    return Models(Prisms(cores, radii, heights), at, corners), fits


def pairs(count: int) -> tuple[Models, Models]:
    """Models in range of each other. Each is wholly on a hill, or clear of all terrain."""
    rng, tries = np.random.default_rng(4), 5 * count + 100
    here, towards = _TABLE.anywhere(rng, tries), any_headings(rng, tries)
    there = here + rng.uniform(*RANGES, tries) * towards
    (sources, fit), (targets, fit_too) = _models(rng, here, towards), _models(rng, there, towards)
    kept = np.flatnonzero(fit & fit_too)[:count]

    def chosen(models: Models) -> Models:
        prisms = Prisms(*(column[kept] for column in models.prisms))
        return Models(prisms, models.centres[kept], models.corners[kept])

    return chosen(sources), chosen(targets)

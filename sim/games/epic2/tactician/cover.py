"""The places where a stand has cover and can still see out."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from geometry.kernels.layout import Floats, Points
from sim.games.epic2.ground import Ground, front_of
from terrain import Feature

_INSET, _PITCH = 1.1, 3.0
POST = 9.0
"""How far from its middle a detachment spreads to take cover."""


class Cover(NamedTuple):
    slots: Points
    outward: Points
    """The way that a stand looks out from each slot."""
    quality: Floats
    """What each takes off a roll to hit, and one more for a saving throw."""
    posts: Points
    """Every few slots: the places that are tried for a detachment."""
    hills: shapely.Geometry
    hilltops: Points

    def facing(self, enemy: complex) -> Floats:
        """The quality of each slot, or nothing where it looks away from an enemy."""
        towards = enemy - self.slots
        return np.asarray(
            self.quality * ((towards * self.outward.conj()).real > -0.1 * abs(towards))
        )

    def at(self, spots: Points, stands: int, enemy: complex) -> Floats:
        """The mean quality that so many stands would have about each of some spots."""
        near, quality = abs(spots[:, None] - self.slots) < POST, self.facing(enemy)
        return np.asarray(near @ quality / np.maximum(near @ np.sign(quality), stands))


@lru_cache(maxsize=1024)
def _slots(piece: Feature, holds: int | None, from_front: bool) -> list[tuple[complex, complex]]:
    middle = complex(*piece.outline.centroid.coords[0])
    if holds or from_front:
        start, end = front_of(piece)
        count = holds or max(int(abs(end - start) / _PITCH), 1)
        outward = (start - end) / abs(end - start) * 1j
        return [(middle + (end - start) * ((n + 0.5) / count - 0.5), outward) for n in range(count)]
    found = []
    for part in shapely.get_parts(piece.outline.buffer(-_INSET, join_style="mitre")):
        if not part.is_empty:
            rim = part.exterior
            along = np.linspace(0, rim.length, max(int(rim.length / _PITCH), 1), endpoint=False)
            found += [complex(*at) for at in shapely.get_coordinates(rim.interpolate(along))]
    # What does not block sight can be seen out of on every side.
    return [(at, (at - middle) / (abs(at - middle) or 1) * (piece.height > 1)) for at in found]


@lru_cache(maxsize=32)
def cover_of(ground: Ground) -> Cover:
    slots, outward, quality, posts = [], [], [], []
    for piece in ground.of_kind(having="cover"):
        kind = ground.kinds[piece.kind]
        own = _slots(piece, kind.holds, kind.from_front) if kind.infantry != "barred" else []
        slots += [at for at, _ in own]
        outward += [way for _, way in own]
        quality += [bool(kind.shelter) - kind.cover] * len(own)
        posts += [at for at, _ in own[len(own) > 1 :: 3]]
    hills = [piece.outline for piece in ground.of_kind(having="raises")]
    whole = shapely.union_all(hills)
    shapely.prepare(whole)
    tops = [complex(*hill.point_on_surface().coords[0]) for hill in hills]
    return Cover(
        np.array(slots, complex),
        np.array(outward, complex),
        np.array(quality, float),
        np.array(posts, complex),
        whole,
        np.array(tops, complex),
    )

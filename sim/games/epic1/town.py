"""A table's buildings as infantry know them ("Moving into Buildings", "Rubble")."""

import itertools
from collections.abc import Iterable, Iterator
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np
import shapely

import geometry
from geometry import TOLERANCE, Pose
from geometry.poses import bearing
from sim.games.epic1.cards import Card
from sim.games.epic1.kernels.shots import ROOM
from terrain import Feature, Table
from terrain.spelling import near_miss

BUILDING, RUBBLE = "building", "rubble"

_MOST_ROOMS = 40
# Maps give right angles only roughly, so a room may poke out of its building by this much.
_ROUGHLY = 5 * TOLERANCE
_towns: WeakKeyDictionary[Table, "Town"] = WeakKeyDictionary()


class Town:
    def __init__(self, table: Table) -> None:
        self.features = {feature.id: feature for feature in table.features}
        self.index = {name: n for n, name in enumerate(self.features)}
        self.rubble = np.flatnonzero([each.kind == RUBBLE for each in table.features])
        self.buildings = [each.id for each in table.features if each.kind == BUILDING]

    def rooms(self, building: str, card: Card) -> tuple[Pose, ...]:
        """Where a stand can be in a piece of terrain. Only a building taller than it has rooms."""
        feature = self.features[building]
        fits = all(max(abs(corner.real), abs(corner.imag)) < ROOM / 2 for corner in card.corners)
        if feature.kind == BUILDING and card.infantry and fits and feature.height > card.height:
            return rooms_in(feature.outline)
        return ()


def misspelt_kinds(features: Iterable[Feature]) -> Iterator[str]:
    """Terrain of any other kind is only an obstacle, which is legal."""
    for kind in dict.fromkeys(feature.kind for feature in features):
        if meant := near_miss(kind, (BUILDING, RUBBLE)):
            yield f"terrain of the kind {kind!r} is only an obstacle: did you mean {meant!r}?"


def town_of(table: Table) -> Town:
    if table not in _towns:
        _towns[table] = Town(table)
    return _towns[table]


@lru_cache(maxsize=4096)
def walls_of(outline: shapely.Polygon) -> tuple[tuple[complex, complex], ...]:
    """An outline's walls, courtyards' too, each with the inside on its left."""
    rings = shapely.get_rings(shapely.orient_polygons(outline))
    corners = [shapely.get_coordinates(ring).view(np.complex128).ravel().tolist() for ring in rings]
    return tuple((a, b) for ring in corners for a, b in itertools.pairwise(ring) if a != b)


@lru_cache(maxsize=4096)
def rooms_in(outline: shapely.Polygon) -> tuple[Pose, ...]:
    """The squares that fit along a building's walls, facing out, and then those just behind them.

    >>> [len(rooms_in(shape())) for shape in (geometry.t_building, geometry.cross_building)]
    [4, 5]
    """
    outer = []
    for a, b in sorted(walls_of(outline), key=lambda wall: -round(abs(wall[1] - wall[0]), 3)):
        along, count = (b - a) / abs(b - a), int((abs(b - a) + _ROUGHLY) // ROOM)
        for n in range(min(count, _MOST_ROOMS)):
            centre = a + along * complex(n + 0.5, 0.5) * ROOM
            outer.append(Pose(centre.real, centre.imag, round(bearing(along * -1j), 9) % 360))
    roomy, square = outline.buffer(_ROUGHLY, join_style="mitre"), geometry.square_base(ROOM)
    rooms: list[Pose] = []
    taken: list[shapely.Geometry] = []
    for pose in [*outer, *(pose.ahead(-ROOM) for pose in outer)]:
        room = pose.place(square)
        if roomy.contains(room) and not shapely.intersects(room, taken).any():
            rooms.append(pose)
            taken.append(room.buffer(-2 * _ROUGHLY))
        if len(rooms) == _MOST_ROOMS:
            break
    return tuple(rooms)

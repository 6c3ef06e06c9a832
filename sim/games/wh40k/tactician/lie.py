"""The lie of the land from each of many spots: range, sight, cover, and the way round walls."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from geometry import Obstacles
from geometry.kernels.layout import Floats, Points
from geometry.routes import Approach, Routes
from sim.games.wh40k.ground import Ground
from sim.games.wh40k.moving import sites
from sim.games.wh40k.sight import PLUNGING_HEIGHT
from sim.games.wh40k.tactician.groups import Group
from sim.games.wh40k.tactician.outlook import Outlook
from sim.games.wh40k.terms import STEP_OVER

_SHELTERS = ("ruins", "woods", "crater")
_FLANKS = np.array([-1j, 0, 1j])


class Terrain:
    """A rough guide to one table."""

    def __init__(self, ground: Ground) -> None:
        pieces = list(zip(ground.pieces, ground.categories, strict=True))
        tall = [p for p, kind in pieces if kind in ("hill", "debris") and p.height > STEP_OVER]
        ruins = [piece for piece, kind in pieces if kind == "ruins"]
        self._screens = [(piece.outline, Obstacles([piece.outline])) for piece in (*ruins, *tall)]
        self.shelter = shapely.union_all([p.outline for p, kind in pieces if kind in _SHELTERS])
        self.solid = shapely.union_all([piece.outline for piece in tall])
        self.walled = shapely.union_all([piece.outline for piece in (*ruins, *tall)])
        shapely.prepare([self.shelter, self.solid, self.walled, *(o for o, _ in self._screens)])
        self.perches = [
            (complex(*piece.outline.representative_point().coords[0]), floor, height)
            for piece in ruins
            for floor, height in [*enumerate(ground.floors(piece))]
            if height >= PLUNGING_HEIGHT - 1e-6 > ground.floors(piece)[floor - 1]
        ]
        """The lowest floor of each ruin that gives Plunging Fire."""

    def clear(self, these: Points, those: Points) -> NDArray[np.bool_]:
        """Pair by pair. A ruin does not hide what is in it, nor blind it."""
        rows = np.stack((these.ravel(), those.ravel()), 1).view(float)
        clear = np.ones(len(rows), bool)
        for outline, screen in self._screens:
            crossing = np.flatnonzero(screen.blocks(rows))
            ends = inside(outline, rows[crossing].view(complex))
            clear[crossing[~ends.any(1)]] = False
        return clear.reshape(these.shape)


terrain_of = lru_cache(maxsize=8)(Terrain)


def inside(area: shapely.Geometry, points: Points) -> NDArray[np.bool_]:
    return np.asarray(shapely.contains_xy(area, points.real, points.imag))


def climbs(group: Group) -> bool:
    return not group.large and all(m.profile.keywords & sites.CLIMBERS for m in group.models)


@lru_cache(maxsize=64)
def _routes(ground: Ground, radius: float, through_ruins: bool) -> Routes | None:
    kinds = ("debris",) if through_ruins else ("debris", "ruins")
    pieces = zip(ground.pieces, ground.categories, strict=True)
    walls = [piece.outline for piece, kind in pieces if kind in kinds and piece.height > STEP_OVER]
    table = ground.table.width, ground.table.depth
    fits = 2.1 * radius < min(table)
    return Routes(walls, radius, bounds=table, coarse=True) if walls and fits else None


@lru_cache(maxsize=256)
def _approach(routes: Routes, goal: complex) -> Approach:
    return routes.towards([(goal.real, goal.imag)])


def detours(outlook: Outlook, group: Group, spots: Points, goals: list[complex]) -> Floats:
    """How much further than a straight line it is from each spot to each goal."""
    profile, found = group.models[0].profile, np.zeros((len(spots), len(goals)))
    base = profile.figures.base
    radius = min(base) / 20 if isinstance(base, tuple) else profile.radius
    routes = _routes(outlook.state.ground, radius, climbs(group))
    if routes and "fly" not in profile.keywords:
        points = np.column_stack((spots.real, spots.imag))
        for n, goal in enumerate(goals):
            found[:, n] = _approach(routes, goal).distances(points)[0] - abs(spots - goal)
    # Where there is no way round, it can still climb.
    return np.where(np.isinf(found), 0.0, found.clip(0))


class Lie(NamedTuple):
    """Some spots for the middle of a unit, and how each lies to each enemy unit."""

    spots: Points
    heights: Floats
    ranges: Floats
    """For a model in the middle."""
    gaps: Floats
    """For the foremost."""
    seen: Floats
    """The share of three lines that are clear: from middle to middle, and along each flank."""
    covered: NDArray[np.bool_]
    foes_covered: NDArray[np.bool_]


def lie_of(outlook: Outlook, groups: list[Group], spots: Points, heights: Floats) -> Lie:
    """There is one group for all the spots, or one for each."""
    foes, terrain = outlook.foes, terrain_of(outlook.state.ground)
    middles = np.array([foe.at for foe in foes], complex)
    bases, spreads = np.array([(group.base, group.spread) for group in groups]).T[:, :, None]
    ranges = np.empty((len(spots), 0))
    if foes:
        firsts = np.cumsum([0, *(len(foe.spots) for foe in foes[:-1])])
        ranges = np.minimum.reduceat(abs(spots[:, None] - outlook.foe_spots), firsts, 1)
        ranges -= bases + [foe.base for foe in foes]
    ways = middles - spots[:, None]
    flanks = (ways / abs(ways).clip(1e-9))[..., None] * _FLANKS
    widths = np.array([foe.spread + foe.base for foe in foes])
    seen = terrain.clear(
        spots[:, None, None] + flanks * (spreads + bases / 2)[..., None],
        middles[:, None] + flanks * widths[:, None],
    ).mean(2)
    covered = inside(terrain.shelter, np.concatenate((spots, middles)))
    return Lie(spots, heights, ranges, ranges - spreads, seen, *np.split(covered, [len(spots)]))


def here(outlook: Outlook, *groups: Group) -> Lie:
    """Where some units stand."""
    spots, heights = [group.at for group in groups], [group.height for group in groups]
    return lie_of(outlook, list(groups), np.array(spots), np.array(heights))

"""What it is worth to a unit to stand at each of many spots, all judged at once."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from geometry import Obstacles
from geometry.kernels.layout import Floats, Points
from sim.games.wh40k.effects import lasting
from sim.games.wh40k.ground import Ground
from sim.games.wh40k.sight import PLUNGING_HEIGHT
from sim.games.wh40k.tactician.estimates import ADVANCED, FARTHEST, MOVED, SILENT, STAYED
from sim.games.wh40k.tactician.outlook import RING, RUN, Group, Outlook
from sim.games.wh40k.terms import ENGAGEMENT, INCH, STEP_OVER, Gait

_AT_LEAST = np.array([36, 36, 36, 35, 33, 30, 26, 21, 15, 10, 6, 3, 1, 0]) / 36
_SHOT_AT, _CHARGED = 0.3, 0.3
"""The share of what an enemy could do to a unit that it is expected to: it has other targets."""
_NEXT_TURN = 0.4
_UNSEEN = 0.35
"""The chance that a move opens a line of sight that is shut."""
_PLUNGING = 1.3
_LATER_ROUNDS = (0.0, 0.7, 1.1, 1.3)
_SHELTERS = ("ruins", "woods", "crater")


def charge_chance(gap: Floats | float) -> Floats:
    """That 2D6 closes a gap between bases.

    >>> [round(float(charge_chance(n * INCH)) * 36) for n in (2, 8, 9.1, 12.1)]
    [36, 21, 10, 0]
    """
    needs = np.ceil((gap - ENGAGEMENT) / INCH - 1e-6).clip(0, 13).astype(int)
    return np.where(np.less_equal(gap, 12 * INCH), _AT_LEAST[needs], 0.0)


class Terrain:
    """A rough guide to sight and cover, by one line from the middle of a unit to another's."""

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
        lines = np.empty((len(these), len(those), 2), complex)
        lines[..., 0], lines[..., 1] = these[:, None], those
        rows, ends = lines.view(float).reshape(-1, 4), np.concatenate((these, those))
        blocked = np.zeros(lines.shape[:2], bool)
        for outline, screen in self._screens:
            outside = ~inside(outline, ends)
            crossed = screen.blocks(rows).reshape(blocked.shape)
            blocked |= crossed & outside[: len(these), None] & outside[len(these) :]
        return ~blocked


terrain_of = lru_cache(maxsize=8)(Terrain)


def inside(area: shapely.Geometry, points: Points) -> NDArray[np.bool_]:
    return np.asarray(shapely.contains_xy(area, points.real, points.imag))


class Lie(NamedTuple):
    """Some spots for the middle of a unit, and how each lies to each enemy unit."""

    spots: Points
    heights: Floats
    ranges: Floats
    """For a model in the middle."""
    gaps: Floats
    """For the foremost."""
    clear: NDArray[np.bool_]
    covered: NDArray[np.bool_]
    foes_covered: NDArray[np.bool_]


def lie_of(outlook: Outlook, group: Group, spots: Points, heights: Floats) -> Lie:
    foes, terrain = outlook.foes, terrain_of(outlook.state.ground)
    middles = np.array([foe.at for foe in foes], complex)
    ranges = np.empty((len(spots), 0))
    if foes:
        firsts = np.cumsum([0, *(len(foe.spots) for foe in foes[:-1])])
        ranges = np.minimum.reduceat(abs(spots[:, None] - outlook.foe_spots), firsts, 1)
        ranges -= [foe.base + group.base for foe in foes]
    front = group.base * (len(group.models) ** 0.5 - 1)
    covered = inside(terrain.shelter, np.concatenate((spots, middles)))
    clear = terrain.clear(spots, middles)
    return Lie(spots, heights, ranges, ranges - front, clear, *np.split(covered, [len(spots)]))


def _inches(distance: Floats) -> NDArray[np.int64]:
    return np.ceil(distance / INCH).clip(0, FARTHEST).astype(np.int64)


def _capped(harm: Floats, points: Floats | float) -> Floats:
    return harm / np.cbrt(1 + (harm / points) ** 3)


class Scorer:
    """Each of its parts gives a worth in points for every spot."""

    def __init__(self, outlook: Outlook, group: Group, lie: Lie) -> None:
        self.outlook, self.group, self.lie = outlook, group, lie
        foes, state = outlook.foes, outlook.state
        self._each = np.arange(len(foes))
        self._points = np.array([foe.points for foe in foes])
        self._weights = np.array([outlook.worth(foe) for foe in foes]) / self._points
        # An enemy that is locked with another unit can neither be shot nor do much.
        self._free = np.array([set(state.engaged(foe.name)) <= {group.name} for foe in foes])
        decked = "firing deck" in group.models[0].profile.core
        guns = [group, *(group.riders if decked else ())]
        self._fire = np.array([sum(outlook.power(g, foe).fire for g in guns) for foe in foes])
        self._brawls = np.array([outlook.brawl(group, foe) for foe in foes])

    def standing(self) -> Floats:
        """All that does not hang on how the unit came there."""
        outlook = self.outlook
        if not outlook.foes:
            return self.objectives()
        again = outlook.rounds_left > 0
        return self.objectives() + _NEXT_TURN * again * self.promise() - self.danger()

    def attack(self, gait: Gait) -> Floats:
        """Its shooting and its charge in this turn."""
        state, name = self.outlook.state, self.group.name
        if not self.outlook.foes:
            return np.zeros(len(self.lie.spots))
        stance, charges = STAYED if gait is Gait.STATIONARY else MOVED, True
        if gait is Gait.ADVANCE:
            stance = MOVED if lasting.permits(state, name, "shoot after advancing") else ADVANCED
            charges = lasting.permits(state, name, "charge after advancing")
        elif gait is Gait.FALL_BACK:
            stance = MOVED if lasting.permits(state, name, "shoot after falling back") else SILENT
            charges = lasting.permits(state, name, "charge after falling back")
        return self.shooting(stance) + self.charge() if charges else self.shooting(stance)

    def _volleys(self, stance: int, ranges: Floats) -> Floats:
        lie = self.lie
        harm = self._fire[self._each, stance, lie.foes_covered * 1, _inches(ranges)]
        harm *= np.where(lie.heights >= PLUNGING_HEIGHT - 1e-6, _PLUNGING, 1.0)[:, None]
        return _capped(harm, self._points) * self._weights

    def shooting(self, stance: int) -> Floats:
        open_to_fire = self._free | [foe.large for foe in self.outlook.foes]
        worths = self._volleys(stance, self.lie.ranges) * open_to_fire
        return np.asarray((worths * np.where(self.lie.clear, 1.0, 0.1)).max(1))

    def charge(self) -> Floats:
        chances = charge_chance(self.lie.gaps + self.lie.heights[:, None] + 0.5 * INCH)
        return np.asarray((chances * self._brawls).max(1, initial=0.0))

    def promise(self) -> Floats:
        """What it could do in the next turn, or failing that how soon it could do anything."""
        lie, group, outlook = self.lie, self.group, self.outlook
        fire = self._volleys(MOVED, lie.ranges - group.move) * np.where(lie.clear, 1.0, 0.6)
        brawls = np.array(
            [self._brawls, *([outlook.brawl(r, f) for f in outlook.foes] for r in group.riders)]
        ).max(0)
        way = np.maximum(lie.gaps + lie.heights[:, None] - group.move, 0)
        nearness = 0.5 ** (way / (group.move + RUN))
        close = self._volleys(MOVED, np.zeros_like(lie.ranges))
        return np.asarray((np.maximum(fire, close * nearness) + brawls.clip(0) * nearness).max(1))

    def danger(self) -> Floats:
        lie, group, outlook = self.lie, self.group, self.outlook
        foes = outlook.foes
        powers = [outlook.power(foe, group) for foe in foes]
        moves = np.array([foe.move for foe in foes])
        tables = np.array([power.fire[MOVED] for power in powers])
        fire = tables[self._each, lie.covered[:, None] * 1, _inches(lie.gaps - moves)]
        fire *= np.where(lie.clear, 1.0, _UNSEEN)
        blows = [
            max([p.melee, *(outlook.power(r, group).melee for r in f.riders)])
            for f, p in zip(foes, powers, strict=True)
        ]
        melee = charge_chance(lie.gaps + lie.heights[:, None] - moves) * blows
        harm = ((_SHOT_AT * fire + _CHARGED * melee) * np.where(self._free, 1.0, 0.3)).sum(1)
        cargo = sum(rider.points for rider in group.riders) / group.points
        return _capped(harm, group.points) * (1 + 0.2 * cargo)

    def objectives(self) -> Floats:
        outlook, group, lie = self.outlook, self.group, self.lie
        if not outlook.prizes:
            return np.zeros(len(lie.spots))
        now, later = np.array(outlook.stakes(group)).T
        apart = abs(lie.spots[:, None] - np.array([prize.at for prize in outlook.prizes]))
        spread = group.base * (len(group.models) ** 0.5 - 1)
        beyond = apart - RING - group.base + (lie.heights * (lie.heights > 5 * INCH) * 2)[:, None]
        # The share of the unit that is in range. The first few models count for most.
        share = np.sqrt((0.4 - beyond / (2 * spread + 1)).clip(0, 1))
        turns = beyond.clip(0) / (group.move + RUN / 2)
        rounds = outlook.scorings(outlook.side) - (outlook.state.turn > 0)
        ahead = _LATER_ROUNDS[min(max(rounds, 0), 3)] * 0.6**turns * (1 + rounds - turns).clip(0, 1)
        return np.asarray((now * share + later * ahead).max(1))

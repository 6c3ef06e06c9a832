"""What it is worth to a unit to stand at each of many spots, all judged at once."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from geometry.kernels.layout import Floats
from sim.games.wh40k.effects import lasting
from sim.games.wh40k.sight import PLUNGING_HEIGHT
from sim.games.wh40k.tactician.forecasts import (
    ADVANCED,
    BELOW,
    COVERED,
    FARTHEST,
    MOVED,
    OPEN,
    SILENT,
    STAYED,
    WATCHING,
)
from sim.games.wh40k.tactician.groups import RING, RUN, Group
from sim.games.wh40k.tactician.lie import Lie, detours, here
from sim.games.wh40k.tactician.outlook import Outlook
from sim.games.wh40k.terms import CHARGE_RANGE, ENGAGEMENT, INCH, Gait

_AT_LEAST = np.array([36, 36, 36, 35, 33, 30, 26, 21, 15, 10, 6, 3, 1, 0]) / 36
_CAUTION = 0.6
"""What harm that may come counts for, beside harm that is dealt now."""
_NEXT_TURN = 0.4
_ZEAL = 1.8
"""A melee unit's next turn counts for so much more than a gun's, since it has fewer chances."""
_UNSEEN = 0.3
"""The chance that a move opens a line of sight that is shut."""
_OVERWATCH = 0.5
"""It comes only once in a turn, and another unit might have drawn it."""
_PERCH = 1.5
"""A gun upstairs stays there, so it counts for more than one turn."""
_LATER_ROUNDS = (0.0, 0.7, 1.1, 1.3)


def charge_chance(gap: Floats | float) -> Floats:
    """That 2D6 closes a gap between bases.

    >>> [round(float(charge_chance(n * INCH)) * 36) for n in (2, 8, 9.1, 12.1)]
    [36, 21, 10, 0]
    """
    needs = np.ceil((gap - ENGAGEMENT) / INCH - 1e-6).clip(0, 13).astype(int)
    return np.where(np.less_equal(gap, CHARGE_RANGE), _AT_LEAST[needs], 0.0)


def _inches(distance: Floats) -> NDArray[np.int64]:
    return np.ceil(distance / INCH).clip(0, FARTHEST).astype(np.int64)


def _capped(harm: Floats, points: Floats | float) -> Floats:
    return harm / np.cbrt(1 + (harm / points) ** 3)


def _threats(outlook: Outlook, group: Group, lie: Lie, ahead: float = 0.0) -> Floats:
    """What each enemy could do in its turn to a unit at each spot, or so far `ahead` of it."""
    foes = outlook.foes
    gaps = lie.gaps - [foe.move + ahead for foe in foes]
    tables = np.array([outlook.power(foe, group).fire[MOVED] for foe in foes])
    fire = tables[np.arange(len(foes)), lie.covered[:, None] * 1, _inches(gaps)]
    fire *= np.maximum(np.sqrt(lie.seen), _UNSEEN)
    blows = np.array([max(outlook.power(g, group).melee for g in (f, *f.riders)) for f in foes])
    keen = np.array([any(outlook.brawl(g, group) > 0 for g in (f, *f.riders)) for f in foes])
    return _capped(fire + charge_chance(gaps + lie.heights[:, None]) * blows * keen, group.points)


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

    @cached_property
    def _walks(self) -> Floats:
        """The way on foot to each enemy."""
        lie, goals = self.lie, [foe.at for foe in self.outlook.foes]
        return lie.gaps + lie.heights[:, None] + detours(self.outlook, self.group, lie.spots, goals)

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
        worth = self.shooting(stance) + self.charge() if charges else self.shooting(stance)
        return worth if gait is Gait.STATIONARY else worth - self.overwatch()

    def overwatch(self) -> Floats:
        """What it risks by ending a move at each spot."""
        outlook, group, lie = self.outlook, self.group, self.lie
        if not outlook.watched:
            return np.zeros(len(lie.spots))
        tables = np.array([outlook.power(foe, group).fire[WATCHING, OPEN] for foe in outlook.foes])
        harm = tables[self._each, _inches(lie.gaps)] * lie.seen * self._free
        worst = _capped(harm.max(1), group.points)
        return np.asarray(_OVERWATCH * (worst - outlook.point).clip(0))

    def _volleys(self, stance: int, ranges: Floats) -> Floats:
        lie = self.lie
        # Plunging Fire cancels cover.
        high = lie.heights[:, None] >= PLUNGING_HEIGHT - 1e-6
        ways = np.where(lie.foes_covered, np.where(high, OPEN, COVERED), high * BELOW)
        harm = self._fire[self._each, stance, ways, _inches(ranges)]
        return np.asarray(_capped(harm, self._points) * self._weights)

    def shooting(self, stance: int) -> Floats:
        open_to_fire = self._free | [foe.large for foe in self.outlook.foes]
        worths = self._volleys(stance, self.lie.ranges) * open_to_fire * self.lie.seen.clip(0.05)
        return np.asarray(worths.max(1))

    def charge(self) -> Floats:
        chances = charge_chance(self._walks + 0.5 * INCH)
        return np.asarray((chances * self._brawls).max(1, initial=0.0))

    def promise(self) -> Floats:
        """What it could do in the next turn, or failing that how soon it could do anything."""
        lie, group, outlook = self.lie, self.group, self.outlook
        fire = np.where(
            lie.heights[:, None] >= PLUNGING_HEIGHT - 1e-6,
            _PERCH * self._volleys(STAYED, lie.ranges - RUN) * (0.3 + 0.7 * lie.seen),
            self._volleys(MOVED, lie.ranges - group.move) * (0.6 + 0.4 * lie.seen),
        )
        brawls = np.array(
            [self._brawls, *([outlook.brawl(r, f) for f in outlook.foes] for r in group.riders)]
        ).max(0)
        nearness = 0.5 ** (np.maximum(self._walks - group.move, 0) / (group.move + RUN))
        close = self._volleys(MOVED, np.zeros_like(lie.ranges))
        blows = _ZEAL * brawls.clip(0) * nearness
        return np.asarray((np.maximum(fire, close * nearness) + blows).max(1))

    def danger(self) -> Floats:
        """An enemy will attack somebody, so a unit costs only what it adds to the choice."""
        group, outlook = self.group, self.outlook
        threats, others = _threats(outlook, group, self.lie), self._other_targets()
        harm = ((np.hypot(threats, others) - others) * np.where(self._free, 1.0, 0.3)).sum(1)
        cargo = sum(rider.points for rider in group.riders) / group.points
        return _CAUTION * _capped(harm, group.points) * (1 + 0.2 * cargo)

    def _other_targets(self) -> Floats:
        """For each enemy, the root of the sum of the squares of its threats to other units."""
        outlook, state = self.outlook, self.outlook.state
        if not outlook.exposed and outlook.own:
            lie = here(outlook, *outlook.own)
            for n, each in enumerate(outlook.own):
                waits = state.phase in ("command", "movement") and each.name not in state.done
                own = Lie._make((*(part[n : n + 1] for part in lie[:-1]), lie.foes_covered))
                ahead = each.move / 2 * (waits and state.active == outlook.side)
                outlook.exposed[each.name] = _threats(outlook, each, own, ahead)[0]
        squares = (each**2 for name, each in outlook.exposed.items() if name != self.group.name)
        return np.sqrt(sum(squares, np.zeros(len(outlook.foes))))

    def objectives(self) -> Floats:
        outlook, group, lie = self.outlook, self.group, self.lie
        if not outlook.prizes:
            return np.zeros(len(lie.spots))
        now, later = np.array(outlook.stakes(group)).T
        goals = [prize.at for prize in outlook.prizes]
        apart = abs(lie.spots[:, None] - goals)
        beyond = apart - RING - group.base + (lie.heights * (lie.heights > 5 * INCH) * 2)[:, None]
        # The share of the unit that is in range. The first few models count for most.
        share = np.sqrt((0.4 - beyond / (2 * group.spread + 1)).clip(0, 1))
        way = beyond + detours(outlook, group, lie.spots, goals) * (beyond > 0)
        turns = way.clip(0) / (group.move + RUN / 2)
        rounds = outlook.scorings(outlook.side) - (outlook.state.turn > 0)
        ahead = _LATER_ROUNDS[min(max(rounds, 0), 3)] * 0.6**turns * (1 + rounds - turns).clip(0, 1)
        return np.asarray((now * share + later * ahead).max(1))

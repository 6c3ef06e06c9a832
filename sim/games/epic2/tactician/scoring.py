"""What it is worth to a detachment to end its move at each of some spots, or in a charge."""

import math
from collections import Counter
from functools import cached_property

import numpy as np

from geometry.kernels.layout import Floats, Points
from sim.games.epic2 import gaits, sight
from sim.games.epic2.tactician import ferrying, missions, stations
from sim.games.epic2.tactician.cover import cover_of
from sim.games.epic2.tactician.missions import Mission
from sim.games.epic2.tactician.outlook import Group, Outlook
from sim.games.epic2.tactician.valuation import BAND, BANDS, bareness, combat_harm
from sim.games.epic2.ways import going_of, routes_to

_NEXT_TURN = 0.5
"""What next turn's fire counts for."""
_CAUTION = 0.25
"""The share of the fire that could reach it that a detachment expects to draw."""
_LOADED = 2.0
"""How much more fire a full transport draws."""
_COVERED = 0.55
"""What each point of cover leaves of the hits."""
_RING = np.exp(1j * np.radians([0, 25, -25, 55, -55, 90, -90, 180]))


class Scorer:
    def __init__(self, outlook: Outlook, group: Group, mission: Mission | None) -> None:
        self.outlook, self.state, self.group, self.mission = outlook, outlook.state, group, mission
        self.front = outlook.front(group.at)
        self.body = self.state.body(group.lead) or group.lead

    def spots(self, *distances: float) -> Points:
        """Where it stands, and then places so far off, cover, hilltops and its goal."""
        group, ground, most = self.group, self.state.ground, max(distances)
        goal = self.mission.goal if self.mission else self.front
        way, cover, lead = goal - group.at, cover_of(ground), group.lead.troop
        road = [goal]
        if not gaits.flies_over(self.body):
            route = routes_to(self.state, self.body, goal).route((group.at.real, group.at.imag))
            road = [complex(*point) for point in route.points[1:]] if route else road
        rings = [group.at + way / (abs(way) or 1) * _RING * each for each in (*distances, most / 4)]
        marks = [_along(group.at, road, each) for each in distances]
        for follower, _ in missions.followers_of(self.outlook, group):
            back = follower.at - self.outlook.front(follower.at)
            marks.append(follower.at + back / (abs(back) or 1) * (follower.spread + 4))
        posts = cover.posts if lead.infantry else cover.hilltops
        spots = np.concatenate([marks, posts[abs(posts - group.at) < most], *rings])
        margin = lead.reach + 2
        inside = (spots.real > margin) & (spots.real < ground.corner.real - margin)
        inside &= (spots.imag > margin) & (spots.imag < ground.corner.imag - margin)
        return np.concatenate([[group.at], spots[inside]])

    def lengths(self, spots: Points) -> Floats:
        """How far it has to go to each. There is no way to one where it could not stand."""
        group = self.group
        if gaits.flies_over(self.body):
            return np.asarray(abs(spots - group.at), float)
        lengths = routes_to(self.state, self.body, group.at).distances(stations.rows(spots))[0]
        if not group.stands:
            barred = going_of(self.state, self.body).obstacles.blocks(
                stations.rows(np.column_stack([spots, spots + 0.01])).reshape(-1, 4), above=1.0
            )
            lengths[barred] = math.inf
        lengths[0] = 0.0
        return lengths

    def weigh(self, spots: Points) -> tuple[Floats, Floats]:
        """At each spot: the worth of the place, and of this turn's fire from it."""
        place = stations.errand(self.outlook, self.group, self.mission, spots)
        place += stations.company(self.outlook, self.group, spots)
        if not self.outlook.foes:
            return place, np.zeros(len(spots))
        outlook, seen = self.outlook, self.outlook.visible(self.group, spots)
        gaps = abs(spots[:, None] - outlook.places) - (outlook.spreads + self.group.spread) / 2
        now = self._bands(gaps - outlook.closing)
        arcs = self._arcs(spots)
        sees = np.maximum(seen, 0.5) if missions.is_artillery(self.group.lead) else seen
        fire = self._dealt(self._outgoing, now, sees * arcs)
        soon = self._bands(gaps - outlook.closing - self.group.pace / 2)
        later = self._dealt(np.maximum(self._outgoing, self._assault()), soon, sees * arcs)
        threat = (self._incoming[np.arange(len(outlook.foes)), now] * seen).sum(axis=1)
        threat *= self._exposure(spots) * bareness(self.state, self.group.lead)
        loss = self.group.worth * -np.expm1(-_CAUTION * threat / len(self.group.units))
        return place + _NEXT_TURN * later - loss, fire

    def standing_fire(self) -> float:
        """Its fire without moving or turning, by what some of its models really see."""
        outlook, group, state = self.outlook, self.group, self.state
        if not (outlook.foes and group.afoot) or group.riding:
            return 0.0
        gaps = abs(group.at - outlook.places) - (outlook.spreads + group.spread) / 2
        bands = self._bands(gaps - outlook.closing)[None]
        if missions.is_artillery(group.lead) or group.lead.can("skimmer"):
            return float(self._dealt(self._outgoing, bands, np.full(bands.shape, 0.9))[0])
        gunners = [unit for unit in group.afoot if unit.troop is group.lead.troop] or group.afoot
        seen, gunners = np.zeros(bands.shape), gunners[len(gunners) // 4 :: len(gunners) // 2 + 1]
        width = max((gun.width for gun in group.lead.troop.guns if gun.reach > 15), default=360)
        for unit in gunners:
            source, arc = sight.stance(state, unit), sight.arc_of(state.poses[unit.id], 0, width)
            for n in np.flatnonzero(self._outgoing[np.arange(len(gaps)), bands[0]]).tolist():
                foes = outlook.foes[n].afoot
                marks = (sight.mark_of(state, foe) for foe in foes[:: len(foes) // 2 + 1])
                seen[0, n] += any(sight.line(state, source, mark, arc) for mark in marks)
        return float(self._dealt(self._outgoing, bands, seen / len(gunners))[0])

    def charges(self, reach: float, hope: float = 0.0) -> list[tuple[float, Group]]:
        """The foes that it can reach, each with what the fighting would gain, the best first.

        It counts on a share, `hope`, of the distance that each is expected to close.
        """
        outlook, group, state, found = self.outlook, self.group, self.state, []
        fighters = group.stands or group.units
        troop, own = fighters[0].troop, outlook.worths[fighters[0].figure]
        reaches = (reach + hope * outlook.closing).tolist()
        for foe, prize, far in zip(outlook.foes, outlook.prizes.tolist(), reaches, strict=True):
            other = foe.afoot[0].troop
            if abs(foe.at - group.at) > far + foe.spread + group.spread or other.flies:
                continue
            places = [state.poses[unit.id].at for unit in foe.afoot]
            limit = far + 0.7 * (troop.reach + other.reach)
            starts = (state.poses[state.aboard.get(unit.id, unit.id)].at for unit in fighters)
            count = sum(min(abs(at - start) for at in places) < limit for start in starts)
            room = len(foe.afoot) * (5 if other.giant else 2)
            gain = 0.0
            for n in range(min(count, room)):
                extra = n // len(foe.afoot)
                gain += (
                    combat_harm(troop, other, extra) * prize
                    - combat_harm(other, troop, 0, extra) * own
                ) * (0.5 if extra and not other.giant else 1.0)
            if count:
                found.append((gain, foe))
        return sorted(found, key=lambda each: -each[0])

    @staticmethod
    def _bands(gaps: Floats) -> np.ndarray:
        return np.minimum(np.maximum(gaps / BAND, 0), BANDS - 1).astype(int)

    @cached_property
    def _outgoing(self) -> Floats:
        """The models of each foe that it would destroy at each range."""
        outlook, group = self.outlook, self.group
        rows, counts = outlook.tables.rows, Counter(unit.troop for unit in group.units)
        fire = sum(count * outlook.tables.fire[rows[troop]] for troop, count in counts.items())
        fire = (
            np.asarray(fire)[outlook.rows]
            * (_COVERED**outlook.shelters * outlook.bareness)[:, None]
        )
        if group.lead.troop.giant:
            damage = self.state.conditions[group.lead.id]
            lost = len((damage.destroyed | damage.damaged) & group.lead.troop.mounts.keys())
            fire *= 1 - lost / max(len(group.lead.troop.mounts), 1)
        return np.asarray(fire)

    @cached_property
    def _incoming(self) -> Floats:
        """The same of its own, by each foe's fire or else by its charge."""
        outlook, tables = self.outlook, self.outlook.tables
        row = tables.rows[self.body.troop]
        lead = np.maximum(tables.wins[outlook.rows, row] - tables.wins[row, outlook.rows], 0)
        paces = np.array([0 if foe.lead.troop.flies else foe.pace for foe in outlook.foes])
        melee = lead[:, None] * (BAND * np.arange(BANDS) < 1.5 * paces[:, None])
        return np.asarray(
            np.maximum(tables.fire[outlook.rows, row], melee) * outlook.numbers[:, None]
        )

    def _assault(self) -> Floats:
        """The same by a charge, less its own losses."""
        outlook, fighters = self.outlook, self.group.stands or self.group.units
        wins, row = outlook.tables.wins, outlook.tables.rows[fighters[0].troop]
        price = outlook.worths[fighters[0].figure] / outlook.prizes
        gains = (wins[row, outlook.rows] - price * wins[outlook.rows, row]) * len(fighters)
        reach = 2 * fighters[0].troop.move
        shares = 1.3 - BAND * np.arange(BANDS) / (2 * reach) if reach else np.zeros(BANDS)
        return np.asarray(np.outer(gains, np.clip(shares, 0, 1)))

    def _dealt(self, harm: Floats, bands: np.ndarray, seen: Floats) -> Floats:
        outlook = self.outlook
        kills = harm[np.arange(len(outlook.foes)), bands] * seen
        worth = -np.expm1(-kills / outlook.numbers) * outlook.numbers * outlook.prizes
        return np.asarray(0.95 * worth.max(axis=1) + 0.05 * worth.sum(axis=1))

    def _arcs(self, spots: Points) -> Floats | float:
        """A Titan that turns to get somewhere has less turning left to face the enemy."""
        hull = self.group.lead.troop.hull
        if not hull or hull.nimble:
            return 1.0
        heading = self.state.poses[self.group.lead.id].heading
        way = np.where(spots == self.group.at, heading, spots - self.group.at)
        off = abs(np.angle((self.outlook.places - spots[:, None]) / way[:, None]))
        return np.where(off < math.pi - abs(np.angle(way / heading))[:, None] - 0.2, 1.0, 0.1)

    def _exposure(self, spots: Points) -> Floats:
        """Stands have any cover. Where it is too far to get out, they die with their ride."""
        group = self.group
        if not group.stands:
            return np.ones(len(spots))
        cover = _COVERED ** cover_of(self.state.ground).at(spots, len(group.stands), self.front)
        if not (group.riding and group.afoot):
            return np.asarray(cover)
        aboard = (
            abs(spots - group.at) > ferrying.ride(2 * group.pace, 2 * group.lead.troop.move) + 2
        )
        return np.where(aboard, _LOADED * len(group.units) / len(group.afoot), cover)


def _along(start: complex, road: list[complex], distance: float) -> complex:
    for point in road:
        if abs(point - start) >= distance > 0:
            return start + (point - start) * distance / abs(point - start)
        start, distance = point, distance - abs(point - start)
    return start

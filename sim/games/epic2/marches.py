"""Finding legal moves for a whole detachment: for the menu, and for commanders to build on."""

import math
from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

import numpy as np

from geometry import Pose
from geometry.batches import with_scratch
from geometry.kernels.layout import Layout, Points
from sim.games.epic2 import duties, gaits, moves, placing, sight
from sim.games.epic2.forces import Unit
from sim.games.epic2.ground import Going
from sim.games.epic2.kernels import kinds, moving
from sim.games.epic2.state import State
from sim.games.epic2.terms import Move, Plan, Status
from sim.games.epic2.ways import going_of, is_wary, on_table, routes_to

SPARE = 0.02
"""What a planned move leaves unused, so that rounding cannot make it too long."""
_SPACING = 0.6
"""The gap that is left between bases."""
_LINK = 0.75
"""The share of the chain's limit that a planned link may take."""


def run_to(path: tuple[Pose, ...], point: complex, walks: bool) -> tuple[Pose, ...]:
    """A path that goes on to a point. A vehicle turns to it first."""
    last = path[-1]
    if abs(point - last.at) < 1e-6:
        return path
    if walks:
        return (*path, Pose(point.real, point.imag, last.facing))
    turn = last.bearing_to(point)
    turned = last.turned(turn)
    return (*path, *[turned] * (abs(turn) > 1e-9), turned.ahead(abs(point - last.at)))


class March:
    """Moves some models one by one on a copy of the table, keeping them in a chain.

    While it plans, those that have yet to move are off the table and in nobody's way.
    A `wary` march keeps off minefields.
    """

    def __init__(self, state: State, movers: Sequence[Unit], *, wary: bool = True) -> None:
        self.state, self.trial, self.wary = state, state.copy(), wary
        self.waiting = list(movers)
        self.moves: dict[Unit, Move] = {}
        staying = state.members(movers[0].detachment)
        self.placed = [
            u for u in staying if u not in movers and not state.has(u, Status.IMMOBILISED)
        ]
        for unit in movers:
            if unit.id in state.poses:
                self.trial.board.remove(unit.figure)

    def start_of(self, unit: Unit) -> Pose:
        """A passenger starts from its vehicle, before that moves."""
        return self.state.poses[self.state.aboard.get(unit.id, unit.id)]

    def going_for(self, unit: Unit) -> Going:
        return going_of(self.state, unit, self.wary)

    def way(self, unit: Unit, goal: complex) -> list[complex]:
        """The way points from a model to a goal, round what it cannot cross."""
        start = self.start_of(unit).at
        if gaits.flies_over(unit):
            return [goal]
        going = self.going_for(unit)
        gait = ((kinds.SLOW, 0), *gaits.gait_of(self.state, unit)[1:])
        heading = self.start_of(unit).heading if gait[2] else _unit(goal - start)
        where = gaits.layout_for(self.trial, going), unit.figure, gait
        if not with_scratch(moving.run, *where, start, heading, goal)[0]:
            return [goal]
        route = routes_to(self.state, unit, goal, going).route((start.real, start.imag))
        return [complex(*point) for point in route.points[1:]] if route else [goal]

    def go(
        self, unit: Unit, goal: complex, most: float = math.inf, face: complex | None = None
    ) -> None:
        """Move one model as near to a goal as it can get, and then turn it to `face` a point."""
        going, gait = self.going_for(unit), gaits.gait_of(self.state, unit)
        where = gaits.layout_for(self.trial, going), unit.figure, gait
        left = min(duties.budget_of(self.state, unit), most) - SPARE
        stops: list[tuple[tuple[Pose, ...], float]] = [((self.start_of(unit),), left)]
        ideal = self.start_of(unit).at
        for point in self.way(unit, on_table(self.state, goal, unit.troop.reach)):
            path, left = stops[-1]
            at, length = path[-1].at, abs(point - path[-1].at)
            heading = path[-1].heading if gait[2] else _unit(point - at)
            strikes, free, _, cost, _ = with_scratch(moving.run, *where, at, heading, point)
            ideal = at + _unit(point - at) * min(free, length * left / cost if cost else 0.0)
            if strikes or cost > left or len(stops) > 8:
                break
            stops.append((run_to(path, point, gait[2]), left - cost))
        scale = max(unit.troop.reach / 1.5, 1.0)
        found = self._settle(
            unit, where, stops, ideal + placing.spiral(7, 0.8) * scale, self.placed
        )
        if found is None and self.placed:
            # It has outrun the others, or cannot catch up: get as near to one of them as may be.
            lead = min(
                (self.trial.poses[each.id].at for each in self.placed),
                key=lambda at: abs(at - ideal),
            )
            spots = lead + placing.spiral(9, 1.0) * scale
            found = self._settle(unit, where, stops, _nearest_first(spots, ideal), self.placed)
            spots = _nearest_first(
                self.start_of(unit).at + placing.spiral(10, 0.8) * max(stops[0][1] / 10, 0.1), lead
            )
            found = found or self._settle(unit, where, stops[:1], spots, ())
        path = found or (self.start_of(unit),)
        if found and face is not None and not gait[2] and abs(face - path[-1].at) > 1e-6:
            turned = path[-1].turned(path[-1].bearing_to(face))
            spots, company = np.array([turned.at]), self._company(unit, self.placed)
            still = (*where[:2], (*gait[:2], True, gait[3]), turned.at, turned.heading)
            if with_scratch(moving.first_spot, *still, spots, math.inf, company) == 0:
                path = (*path, turned)
        if found or unit.id in self.state.poses:
            self.take(unit, Move(unit.id, path))
        else:
            self.waiting.remove(unit)

    def _company(self, unit: Unit, mates: Sequence[Unit]) -> moving.Company:
        figures = np.array([mate.figure for mate in mates], np.int64)
        return kinds.ANY_MODEL, _SPACING, figures, _LINK * placing.chain_limit(unit)

    def _settle(
        self,
        unit: Unit,
        where: tuple[Layout, int, moving.Gait],
        stops: Sequence[tuple[tuple[Pose, ...], float]],
        spots: Points,
        mates: Sequence[Unit],
    ) -> tuple[Pose, ...] | None:
        """The path to the first spot that one run reaches from any of the way points."""
        company, best, found = self._company(unit, mates), len(spots), None
        for path, left in reversed(stops):
            start, first = (path[-1].at, path[-1].heading), 0
            while (
                n := with_scratch(
                    moving.first_spot, *where, *start, spots[first:best], left, company
                )
            ) >= 0:
                if not placing.full_bunker(self.trial, unit, complex(spots[first + n])):
                    best = first + n
                    found = run_to(path, complex(spots[best]), where[2][2])
                    break
                first += n + 1
            if best == 0:
                break
        return found

    def engage(self, unit: Unit, foes: Sequence[Unit], doubling: bool = True) -> bool:
        """Charge one model into the first of some enemies that it can reach, free ones first."""
        engaged = sight.contacts(self.trial)
        budget = duties.budget_of(self.state, unit) - SPARE
        start = Move(unit.id, (self.start_of(unit),))
        wary = self.wary and is_wary(self.state, unit)
        for foe in sorted(foes, key=lambda foe: len(engaged.get(foe, ()))):
            if foe in engaged and not doubling:
                break
            apart = abs(self.state.poses[foe.id].at - start.path[0].at)
            if apart > budget + unit.troop.reach + foe.troop.reach or self.state.has(
                foe, Status.HIGH
            ):
                continue
            spot = duties.contact_spot(self.trial, unit, start, foe, budget, wary)
            if spot is not None and not placing.full_bunker(self.trial, unit, spot):
                self.take(unit, Move(unit.id, run_to(start.path, spot, unit.troop.infantry)))
                return True
        return False

    def board(self, unit: Unit, vehicles: Sequence[Unit]) -> bool:
        """Walk a stand straight into the nearest transport with room, before that moves."""
        start, budget = self.start_of(unit), duties.budget_of(self.state, unit) - gaits.BOARDING
        where = gaits.layout_for(self.trial, self.going_for(unit)), unit.figure
        for vehicle in sorted(vehicles, key=lambda each: abs(self.start_of(each).at - start.at)):
            if len(self.trial.passengers(vehicle)) >= vehicle.troop.figures.carries:
                continue
            gap, near, far = sight.nearest(
                self.state, sight.stance(self.state, unit), sight.mark_of(self.state, vehicle)
            )
            door = start.at + far - near
            gait = gaits.gait_of(self.state, unit)
            strikes, _, _, cost, _ = with_scratch(
                moving.run, *where, gait, start.at, start.heading, door
            )
            if not (strikes and gap) and cost <= budget:
                self.take(unit, Move(unit.id, run_to((start,), door, True), vehicle.id))
                return True
        return False

    def landing(
        self, unit: Unit, goal: complex, least: float, most: float, high: bool
    ) -> complex | None:
        """Where a flier can end a straight run near a goal, with room to turn."""
        start = self.start_of(unit)
        ideal = start.at + _unit(goal - start.at) * min(max(abs(goal - start.at), least), most)
        spots = ideal + placing.spiral(25, 1.0)
        spots = spots[abs(spots - start.at) >= least]
        gait = gaits.gait_of(self.state, unit, high)
        _, _, mates, link = self._company(unit, self.placed)
        where = gaits.layout_for(self.trial, self.going_for(unit)), unit.figure, gait
        company = (kinds.ANY_MODEL, 0.5 * unit.troop.reach + 0.3, mates, link)
        n = with_scratch(moving.first_spot, *where, start.at, start.heading, spots, most, company)
        return complex(spots[n]) if n >= 0 else None

    def take(self, unit: Unit, move: Move) -> None:
        moves.apply(self.trial, unit, move, 0.0)
        self.waiting.remove(unit)
        self.moves[unit] = move
        self.placed += [unit] * (move.into is None)

    def close_up(
        self,
        goals: complex | Mapping[Unit, complex],
        most: float = math.inf,
        face: complex | None = None,
    ) -> Plan:
        """Move all that are waiting, and give the plan."""
        aims = goals if isinstance(goals, Mapping) else dict.fromkeys(self.waiting, goals)

        ends = {}
        for unit in self.waiting:
            start, budget = self.start_of(unit).at, min(duties.budget_of(self.state, unit), most)
            ends[unit] = start + _unit(aims[unit] - start) * min(abs(aims[unit] - start), budget)
        # The chain grows link by link, from the one that will trail furthest.
        links = {
            unit: 1e6 - abs(aims[unit] - end) - 0.1 * unit.troop.infantry
            for unit, end in ends.items()
        }
        counted = 0
        while self.waiting:
            for at in (self.trial.poses[each.id].at for each in self.placed[counted:]):
                links = {unit: min(links[unit], abs(ends[unit] - at)) for unit in self.waiting}
            counted, unit = len(self.placed), min(self.waiting, key=links.__getitem__)
            self.go(unit, aims[unit], most, face)
        return self.plan()

    def plan(self) -> Plan:
        """The moves in an order in which none ends on a model that has yet to leave."""
        state, before = self.state, dict[Unit, list[Unit]]()
        made = {
            unit: move
            for unit, move in self.moves.items()
            if len(move.path) > 1 or move.into or move.level or unit.id in state.aboard
        }
        for unit, move in made.items():
            end = move.path[-1]
            there = (*sight.stance(state, unit)[:2], end.at, end.heading, 0.0, False)
            under = sight.near(state, there, 0.0, kinds.ANY_MODEL) if move.into is None else ()
            riders = [u for u, m in made.items() if unit.id in (m.into, state.aboard.get(u.id))]
            before[unit] = [each for each in (*under, *riders) if each in made]
        try:
            return tuple(made[unit] for unit in TopologicalSorter(before).static_order())
        except CycleError:
            return () if next(iter(made)).troop.flies else self._untangled(made)

    def _untangled(self, made: Mapping[Unit, Move]) -> Plan:
        """Two models want each other's places. Move all again, with none off the table."""
        again = March(self.state, list(made), wary=self.wary)
        again.trial, again.placed = self.state.copy(), []
        for unit in sorted(
            made, key=lambda unit: unit.id in self.state.poses and not made[unit].into
        ):
            move = made[unit]
            if move.into:
                again.take(unit, move)
            elif not again.engage(unit, moves.touched(self.state, unit, move)):
                again.go(unit, move.path[-1].at, face=move.path[-1].ahead(100).at)
        return tuple(again.moves.values())


def _unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1 + 0j


def _nearest_first(spots: Points, point: complex) -> Points:
    return spots[np.argsort(abs(spots - point).round(6), kind="stable")]

"""Ready-made moves for a detachment of stands, for menus and for commanders to choose among."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from geometry import Pose
from geometry.batches import in_place
from sim.engine.errors import IllegalAnswerError
from sim.games.epic1 import contacts, placing
from sim.games.epic1.candidates import Candidates, Move, Plan, nearest_enemies
from sim.games.epic1.forces import Unit
from sim.games.epic1.infantry import walking
from sim.games.epic1.infantry.engagements import pinned_by
from sim.games.epic1.kernels.kinds import INSIDE
from sim.games.epic1.kernels.walks import Ground, fill_walks
from sim.games.epic1.state import State
from sim.games.epic1.terms import Order, Status

# How far short of an obstacle a walk stops: clear of it, or in contact with it.
CLEAR_OF_IT, AGAINST_IT = 0.2, placing.HAIR_APART

_MOST_POINTS = 4
_MOST_ROOMS = 5
_ACROSS_A_BUILDING = 10.0
# From indoors a walk starts outside a wall, so it is aimed this much further.
_BEYOND_THE_WALL = 4.0
_FAN = [(bearing, 1.0) for bearing in range(0, 360, 30)] + [(b, 0.45) for b in range(15, 360, 60)]


class Wish(NamedTuple):
    """Points to head for in turn; or else a room, and its building."""

    points: Sequence[complex] = ()
    short: float = CLEAR_OF_IT
    room: tuple[Pose, str] | None = None


def _start(state: State, stand: Unit, wish: Wish) -> Pose:
    """A stand that is indoors goes out by the wall nearest to where it is going."""
    if wish.room:
        return wish.room[0]
    if wish.points and stand.id in state.inside:
        doors = placing.doors_of(state, state.inside[stand.id], stand.card)
        return min(doors, key=lambda door: abs(door.at - wish.points[0]))
    return state.poses[stand.id]


class Walks(Candidates):
    """Each mover's wishes, tried out on the table. Its first is always to stay."""

    def __init__(
        self, state: State, movers: Sequence[Unit], order: Order, wishes: Sequence[Sequence[Wish]]
    ) -> None:
        self._wishes = [[Wish(), *each] for each in wishes]
        super().__init__(state, movers, max(map(len, self._wishes)))
        ends, forces, stand = self.ends, state.forces, movers[0]
        self._starts = [
            [_start(state, unit, wish) for wish in row]
            for unit, row in zip(movers, self._wishes, strict=True)
        ]
        self._ways = np.zeros((*ends.shape, 1 + _MOST_POINTS), np.complex128)
        shorts = np.zeros(ends.shape)
        ends["barred"], ends["heading"] = 1, 1
        for m, unit in enumerate(movers):
            row, starts = self._wishes[m], self._starts[m]
            pinned = order is not Order.FALL_BACK and pinned_by(state, unit)
            ends["barred"][m, : 1 if pinned else len(row)] = 0
            ends["heading"][m, : len(row)] = [start.heading for start in starts]
            ends["kind"][m, : len(row)] = [self._kind(unit, wish) for wish in row]
            shorts[m, : len(row)] = [wish.short for wish in row]
            for w, (start, wish) in enumerate(zip(starts, row, strict=True)):
                way = [start.at, *wish.points[:_MOST_POINTS]]
                self._ways[m, w] = way + way[-1:] * (1 + _MOST_POINTS - len(way))

        enemy, table = forces.enemy(stand.side), state.table
        held = np.array([state.town.index[name] for name in state.held_by(enemy)], np.int64)
        solid = 0
        for unit in movers:
            solid |= walking.solid_to(state, unit, order)
        corner = complex(table.width, table.depth)
        ground = Ground(corner, solid, forces.bit(enemy), state.town.rubble, held)
        allowances = np.array([walking.allowance(state, unit, order) for unit in movers], float)
        arguments = (ground, self.figures, allowances, shorts, self._ways, ends)
        in_place([self._ways, ends], fill_walks, state.board.layout, *arguments)
        if not walking.may_engage(state, stand, order):
            engages = (ends["touching"] >= 0) | np.isin(ends["against"], held)
            ends["barred"][:, 1:] |= engages[:, 1:]
        if order is Order.FALL_BACK:
            self.bar_failed_retreats()

    def _kind(self, stand: Unit, wish: Wish) -> int:
        if not (wish.points or wish.room):
            return int(self.state.board.layout.figures["kind"][stand.figure])
        return self.state.forces.kind(stand) | self.state.room_bits(wish.room and wish.room[1])

    def move(self, mover: int, wish: int) -> Move:
        model, start = self.movers[mover].id, self._starts[mover][wish]
        if room := self._wishes[mover][wish].room:
            return Move(model, (start,), room[1])
        way = dict.fromkeys(self._ways[mover, wish, 1:].tolist())
        onward = [Pose(at.real, at.imag, start.facing) for at in way if at != start.at]
        return Move(model, (start, *onward))

    @property
    def indoors(self) -> np.ndarray:
        return np.asarray(self.ends["kind"] & INSIDE != 0)


def usual_wishes(state: State, stand: Unit, order: Order) -> list[Wish]:
    """A fan of walks; then contact with the nearest enemies and buildings; then rooms."""
    pose, most = state.poses[stand.id], walking.allowance(state, stand, order)
    home = state.inside.get(stand.id)
    wishes = []
    for bearing, share in _FAN:
        run = most * share + _BEYOND_THE_WALL * bool(home)
        wishes.append(Wish([pose._replace(facing=bearing).ahead(run).at]))
    if walking.may_engage(state, stand, order):
        enemies = nearest_enemies(state, stand, 4)
        for enemy in enemies:
            at = state.poses[enemy.id].at
            wishes.append(Wish([at], AGAINST_IT))
            if stand.card.jump_packs and enemy.id not in state.inside:
                # A jump would clear the enemy, so it has to be aimed at a place beside it.
                places = placing.beside_model(enemy.card, state.poses[enemy.id], stand.card)
                wishes += [Wish([_landing(state, stand, enemy, place.at)]) for place in places[:4]]
    held = state.held_by(state.forces.enemy(stand.side))
    for building in placing.buildings_near(state, stand.card, pose.at, most + stand.card.reach)[:3]:
        if building != home and (building not in held or walking.may_engage(state, stand, order)):
            doors = sorted(
                placing.doors_of(state, building, stand.card), key=lambda d: abs(d.at - pose.at)
            )
            wishes += [Wish([d.ahead(0.5).at, d.ahead(-1).at], AGAINST_IT) for d in doors[:3]]
    for building in [home] if home else contacts.walls_touched(state, stand, pose):
        if building not in held and not walking.why_not_enter(state, stand, order, building):
            rooms = placing.free_rooms(state, stand.card, building, pose.at)[:_MOST_ROOMS]
            wishes += [Wish(room=(room, building)) for room in rooms]
    return wishes


def _landing(state: State, stand: Unit, enemy: Unit, place: complex) -> complex:
    """Where a stand, as it faces, touches an enemy on the line from that through a place."""
    target, facing = state.poses[enemy.id].at, state.poses[stand.id].facing
    outward = (place - target) / abs(place - target)
    at = target + outward * (stand.card.reach + enemy.card.reach + AGAINST_IT)
    for _ in range(3):
        spare = state.board.gap(stand.figure, Pose(at.real, at.imag, facing), enemy.figure)
        at -= outward * (spare - AGAINST_IT)
    return at


def spread(
    state: State, movers: Sequence[Unit], order: Order, towards: Sequence[complex] = ()
) -> Walks:
    """The usual walks, and some towards given points."""
    direct = [Wish([point]) for point in towards]
    return Walks(state, movers, order, [direct + usual_wishes(state, u, order) for u in movers])


def embarking(state: State, movers: Sequence[Unit], order: Order) -> Plan:
    """The plan in which each stand that can reach a waiting transport boards it."""
    trial, plan = state.copy(), []
    friends = [unit for unit in state.units_of(movers[0].side) if unit.card.carries]
    for stand in (unit for unit in movers if not state.has(unit, Status.DISEMBARKED)):
        at = state.poses[stand.id].at
        reach = walking.allowance(state, stand, order) + stand.card.reach
        reach += _ACROSS_A_BUILDING * (stand.id in state.inside)
        close = [u for u in friends if abs(state.poses[u.id].at - at) <= reach + u.card.reach]
        waiting = [each for each in close if not walking.why_not_board(trial, stand, order, each)]
        waiting.sort(key=lambda vehicle: abs(state.poses[vehicle.id].at - at))
        wishes = [Wish([state.poses[vehicle.id].at], AGAINST_IT) for vehicle in waiting]
        tried = Walks(trial, [stand], order, [wishes])
        for w, vehicle in enumerate(waiting, 1):
            move = tried.move(0, w)._replace(into=vehicle.id)
            try:
                walking.check_walk(trial, stand, order, move)
            except IllegalAnswerError:
                continue
            trial.embark(stand.id, vehicle.id)
            plan.append(move)
            break
    return tuple(plan)

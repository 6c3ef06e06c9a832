"""Ready-made moves for a detachment of vehicles, for menus and for commanders to choose among."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from geometry.batches import with_scratch
from geometry.kernels.layout import Floats
from sim.engine.paths import drive
from sim.games.epic1.candidates import Candidates, Move, Plan, nearest_enemies
from sim.games.epic1.cards import Card
from sim.games.epic1.forces import Unit
from sim.games.epic1.kernels import manoeuvres as kernels
from sim.games.epic1.kernels.kinds import BODY
from sim.games.epic1.kernels.manoeuvres import AGAINST_IT, CLEAR_OF_IT, LEGS, WISH
from sim.games.epic1.limits import REVERSE_COST, allowance
from sim.games.epic1.state import State
from sim.games.epic1.terms import Order
from terrain.zones import Edge


@cache
def _usual_wishes(order: Order) -> Floats:
    """Wishes with their runs as fractions of the allowance. The first is to stay."""
    rows: list[tuple[float, ...]] = [(0, 0, 0, 0, 0)]
    if order is Order.ADVANCE:
        rows += [(turn, run, 0, 0, 0) for turn in range(-90, 91, 30) for run in (0.5, 1)]
        for way in (1, -1):
            rows += [
                (way * 45, 0, 0, 0, 0),
                (way * 90, 0, 0, 0, 0),
                (way * 90, 0, way * 90, 0.6, 0),
            ]
            rows += [
                (way * 90, 0, way * 45, 1, 0),
                (0, 0.4, way * 60, 1, 0),
                (0, 0.25, way * 90, 1, 0),
            ]
            rows += [(way * 45, 0.5, -way * 45, 1, 0), (way * 90, 0.35, -way * 90, 1, 0)]
    elif order is Order.CHARGE:
        rows += [
            (turn, run, 0, 0, 0)
            for turn in (0, 15, -15, 35, -35, 60, -60, 90, -90)
            for run in (0.6, 1)
        ]
        rows += [(0, run, turn, 1, 0) for run in (0.2, 0.5) for turn in (40, -40, 90, -90)]
    else:
        rows += [(turn, run, 0, 0, 0) for turn in range(-150, 181, 30) for run in (0.3, 0.8)]
        rows += [(0, -run / REVERSE_COST, 0, 0, 0) for run in (0.5, 1)]
        rows += [(turn, 0.2, way * 90, 0.7, 0) for turn in (90, 180, -90) for way in (1, -1)]
    wishes = [(*row, CLEAR_OF_IT) for row in rows] + [(0, 1, 0, 0, 0, AGAINST_IT)]
    return np.array(wishes, np.float64)


def usual_wishes(cards: Sequence[Card], order: Order) -> Floats:
    """A spread of moves that an order allows, for a mover with each card."""
    wishes = np.tile(_usual_wishes(order), (len(cards), 1, 1))
    for row, card in zip(wishes, cards, strict=True):
        row[:, 1:4:2] *= allowance(card, order)
    return wishes


def wishes_towards(
    state: State, movers: Sequence[Unit], order: Order, points: Sequence[complex], short: float
) -> Floats:
    """For each mover and point, the move that heads there as straight as the order allows."""
    wishes = np.zeros((len(movers), len(points), WISH))
    for row, unit in zip(wishes, movers, strict=True):
        pose = state.poses[unit.id]
        for wish, point in zip(row, points, strict=True):
            turn = pose.bearing_to(point)
            run = min(abs(point - pose.at), allowance(unit.card, order))
            first = turn if order is Order.FALL_BACK else max(-90.0, min(90.0, turn))
            twice = order is Order.ADVANCE and first != turn
            wish[:] = (
                (first, 0, turn - first, run, 0, short) if twice else (first, run, 0, 0, 0, short)
            )
    return wishes


class Moves(Candidates):
    """Wishes tried out on the table."""

    def __init__(
        self,
        state: State,
        movers: Sequence[Unit],
        order: Order,
        wishes: Floats,
        leavers: Sequence[Unit] = (),
    ) -> None:
        super().__init__(state, movers, wishes.shape[1], LEGS)
        forces, table = state.forces, state.table
        with_scratch(
            kernels.fill_moves,
            state.board.copy().layout,
            self.figures,
            (-np.inf, BODY),
            np.array([state.poses[unit.id].facing for unit in movers], np.float64),
            np.array([allowance(unit.card, order) for unit in movers], np.float64),
            forces.bit(forces.enemy(movers[0].side)),
            complex(table.width, table.depth),
            np.array([unit in leavers for unit in movers], np.int64),
            wishes,
            self.legs,
            self.ends,
        )
        if order is not Order.CHARGE:
            self.ends["barred"][self.ends["touching"] >= 0] = 1
        if order is Order.FALL_BACK:
            self.bar_failed_retreats()

    def move(self, mover: int, wish: int) -> Move:
        model = self.movers[mover].id
        return Move(model, drive(self.state.poses[model], *self.legs[mover, wish].tolist()))


def spread(
    state: State, movers: Sequence[Unit], order: Order, towards: Sequence[complex] = ()
) -> Moves:
    """The usual moves, some towards given points, and on a charge some rams."""
    parts = [
        usual_wishes([unit.card for unit in movers], order),
        wishes_towards(state, movers, order, towards, CLEAR_OF_IT),
    ]
    if order is Order.CHARGE:
        places = [state.poses[enemy.id].at for enemy in nearest_enemies(state, movers[0], 3)]
        parts.append(wishes_towards(state, movers, order, places, AGAINST_IT))
    return Moves(state, movers, order, np.concatenate(parts, axis=1))


def leaving(state: State, movers: Sequence[Unit], order: Order, edge: Edge) -> Plan:
    """The plan that makes straight for an edge, and over it."""
    beyond = state.poses[movers[0].id]._replace(facing=edge.opposite.inward).ahead(1e4)
    wishes = wishes_towards(state, movers, order, [beyond.at], 0.1)
    return Moves(state, movers, order, wishes, leavers=movers).like(0)

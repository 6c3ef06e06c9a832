"""What each move that a detachment of vehicles could make is worth."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product

import numpy as np

from geometry import Pose
from geometry.batches import in_place
from geometry.kernels.layout import Floats, Records
from geometry.poses import bearing
from sim.games.epic1 import contacts, manoeuvres
from sim.games.epic1.candidates import nearest_enemies
from sim.games.epic1.cards import Card
from sim.games.epic1.forces import Unit
from sim.games.epic1.kernels.appraising import face_the_enemy
from sim.games.epic1.kernels.formations import CHAIN
from sim.games.epic1.kernels.manoeuvres import AGAINST_IT, CLEAR_OF_IT, ROOM_TO_PIVOT
from sim.games.epic1.limits import TURNS, WIDEST_TURN, allowance
from sim.games.epic1.manoeuvres import Moves
from sim.games.epic1.tactician import fighting
from sim.games.epic1.tactician.objectives import Objective
from sim.games.epic1.tactician.outlook import Outlook
from sim.games.epic1.tactician.scoring import score
from sim.games.epic1.terms import Marker, MarkerKind, Order
from terrain import Table
from terrain.zones import edge_crossed

_RAM_TARGETS = 3
# Flushing out a hidden counter is worth this many centimetres of road.
_FLUSHING = 10.0
# And a quarter turn on the spot, when stuck, this many.
_SHUFFLE = 6.0
# The shares of its allowance at which a straight run is tried, after each of these turns.
_STOPS = (1.0, 0.75, 0.5, 0.3, 0.15)
_BEARINGS = (0, 30, -30, 60, -60, 90, -90)


def scored_moves(
    outlook: Outlook, objective: Objective, movers: Sequence[Unit], order: Order
) -> Moves:
    state = outlook.state
    wishes = _wishes(outlook, objective, movers, order)
    moves = Moves(state, movers, order, wishes, movers if objective.exit else ())
    moves.roomy = order is not Order.FALL_BACK
    ends, front = moves.ends, outlook.front(movers)
    if objective.exit:
        bar_wrong_exits(outlook, objective, ends)
    else:
        corner = complex(state.table.width, state.table.depth)
        limits = TURNS[order], WIDEST_TURN, corner
        changed = moves.legs, ends
        in_place(
            changed, face_the_enemy, front.layout, front.foes, front.figures, *limits, *changed
        )
    if order is Order.CHARGE and ends["touching"].max() >= 0:
        for m, w in np.argwhere(ends["touching"] >= 0).tolist():
            target = state.forces.unit_at(int(ends["touching"][m, w]))
            ends["barred"][m, w] |= outlook.spared(movers[m], target)
            ends["score"][m, w] += fighting.impact(outlook, movers[m], target)
    for counter in _hidden_indoors(outlook, movers[0]):
        near = abs(ends["at"] - counter.pose.at) < _FLUSHING
        for m, w in np.argwhere(near).tolist():
            end = Pose(ends["at"][m, w].real, ends["at"][m, w].imag, bearing(ends["heading"][m, w]))
            if counter.building in contacts.walls_touched(state, movers[m], end):
                ends["score"][m, w] += _FLUSHING * objective.pull * outlook.worth(movers[m])
    if outlook.stalled and order is Order.ADVANCE:
        # A wedged tank may need several turns of shuffling one way round before any run is free.
        way = _SHUFFLE * objective.pull * (-1) ** (state.turn // 4)
        turned = moves.legs[..., 2::2].sum(axis=2) / WIDEST_TURN
        ends["score"] += front.worths[:, :1] * way * turned.clip(-1, 1) * (ends["run"] < 1)
    score(outlook, objective, movers, order, ends)
    return moves


def bar_wrong_exits(outlook: Outlook, objective: Objective, ends: Records) -> None:
    for m, w in np.argwhere(ends["leaves"]).tolist():
        beyond = complex(ends["at"][m, w])
        crossed = edge_crossed(outlook.state.table, beyond - ends["heading"][m, w] / 10, beyond)
        ends["barred"][m, w] |= crossed is not objective.exit


def _hidden_indoors(outlook: Outlook, unit: Unit) -> list[Marker]:
    """The nearest enemy counters in buildings, which only contact turns over."""
    state = outlook.state
    if not state.markers:
        return []
    counters = state.markers_of(MarkerKind.COUNTER, state.forces.enemy(unit.side))
    counters.sort(key=lambda counter: abs(counter.pose.at - state.poses[unit.id].at))
    return [counter for counter in counters if counter.building][:2]


@lru_cache(maxsize=256)
def _spread(cards: tuple[Card, ...], order: Order) -> Floats:
    """The menu's moves; but on an advance more stops along each run, longest first to save work."""
    wishes = manoeuvres.usual_wishes(cards, order)
    wishes[wishes[..., 5] == CLEAR_OF_IT, 5] = ROOM_TO_PIVOT
    if order is not Order.ADVANCE:
        return wishes
    # The first has no run, and so only turns to face the enemy.
    rows = [(0, 0.0), *product(_BEARINGS, _STOPS)]
    runs = [
        [(turn, card.advance * share, 0, 0, 0, ROOM_TO_PIVOT) for turn, share in rows]
        for card in cards
    ]
    others = (wishes[0, :, 2] != 0) | (wishes[0, :, 1] == 0) | (wishes[0, :, 5] == AGAINST_IT)
    return np.concatenate([wishes[:, others], np.array(runs, np.float64)], axis=1)


def _low_walls(outlook: Outlook, unit: Unit) -> list[complex]:
    """The nearest piece that a tank could reach and fire over, and so be hull down behind."""
    at = outlook.state.poses[unit.id].at
    walls = _middles_below(outlook.state.table, unit.card.height)
    nearest = min(walls, key=lambda wall: abs(wall - at), default=None)
    return [] if nearest is None or abs(nearest - at) > unit.card.advance else [nearest]


@lru_cache(maxsize=16)
def _middles_below(table: Table, height: float) -> list[complex]:
    low = [feature.outline for feature in table.features if feature.height <= height]
    return [complex(*outline.representative_point().coords[0]) for outline in low]


def _down_the_road(
    order: Order, unit: Unit, pose: Pose, corner: complex, then: complex | None
) -> list[tuple[float, ...]]:
    """Runs towards the road's next corner, of which the first may squeeze past what stops the rest.

    Given the way on from there, one turns the corner, and one stops at it.
    """
    turn, most = _within_a_turn(pose.bearing_to(corner)), allowance(unit.card, order)
    stops = ((1, CLEAR_OF_IT), (0.6, ROOM_TO_PIVOT), (0.25, ROOM_TO_PIVOT))
    wishes: list[tuple[float, ...]] = [(turn, most * share, 0, 0, 0, gap) for share, gap in stops]
    if then is not None:
        run = min(abs(corner - pose.at), most)
        onward = _within_a_turn(pose.turned(turn).ahead(run).bearing_to(then))
        wishes += [(turn, run, onward, share * most, 0, CLEAR_OF_IT) for share in (1, 0)]
    return wishes


def _within_a_turn(degrees: float) -> float:
    return max(-WIDEST_TURN, min(degrees, WIDEST_TURN))


def _wishes(outlook: Outlook, objective: Objective, movers: Sequence[Unit], order: Order) -> Floats:
    """A spread of moves, some straight down the road, and on a charge some rams."""
    state = outlook.state
    poses = [state.poses[unit.id] for unit in movers]
    corners = objective.from_here[1]
    beyond: Sequence[complex | None] = [None] * len(movers)
    if order is Order.ADVANCE and (outlook.idle_turns or objective.exit):
        beyond = objective.distances(np.array(corners))[1].tolist()
    roads = zip(movers, poses, corners, beyond, strict=True)
    onward = [_down_the_road(order, *road) for road in roads]
    parts = [
        _spread(tuple(unit.card for unit in movers), order),
        np.array(onward, np.float64),
    ]
    marks = [counter.pose.at for counter in _hidden_indoors(outlook, movers[0])]
    marks += objective.walls(poses[0].at)
    if order is Order.ADVANCE and not objective.exit:
        marks += _low_walls(outlook, movers[0])
    if order is Order.CHARGE:
        reach = movers[0].card.charge + 2 * CHAIN
        near = (state.poses[u.id].at for u in nearest_enemies(state, movers[0], _RAM_TARGETS))
        marks += [at for at in near if abs(at - poses[0].at) < reach]
    if marks:
        parts.append(manoeuvres.wishes_towards(state, movers, order, marks, AGAINST_IT))
    return np.concatenate(parts, axis=1)

"""How far one vehicle may drive and turn ("Movement Segments", "Move Direction", "Obstacles")."""

import math
from itertools import groupby

import numpy as np

from geometry import TOLERANCE, Board
from geometry.batches import with_scratch
from geometry.kernels.layout import Indices, Layout
from sim.engine.errors import IllegalAnswerError
from sim.engine.paths import Path, Step, legs_of, length_of, steps_of
from sim.games.epic1.cards import Card
from sim.games.epic1.field import Field
from sim.games.epic1.forces import Unit
from sim.games.epic1.kernels.contacts import newly_touching
from sim.games.epic1.kernels.kinds import BARRIER, BODY, HARD_COVER, LEGS, VEHICLE
from sim.games.epic1.kernels.manoeuvres import EDGE_BACK, LEAST_RETREAT, least_gain
from sim.games.epic1.placing import check_standing, overhang
from sim.games.epic1.state import State
from sim.games.epic1.terms import Order

WIDEST_TURN = 90.0
TURNS = {Order.ADVANCE: 2, Order.CHARGE: 1, Order.FALL_BACK: 1}
REVERSE_COST = 2


def allowance(card: Card, order: Order) -> float:
    return card.advance if order is Order.ADVANCE else card.charge


def check_move(field: Field, unit: Unit, order: Order, path: Path) -> None:
    """Refuse a vehicle's path that breaks a rule."""
    steps, board = steps_of(path), field.board
    proper = steps[1:] if _edges_back(board, unit, path, steps) else steps
    _check_distance(unit, order, steps, proper)
    _check_turns(unit, order, proper)
    # A charge may drive over enemy stands in the open.
    solid = VEHICLE | LEGS | BARRIER | HARD_COVER | field.forces.bit(unit.side)
    legs, kinds = legs_of(steps), solid if order is Order.CHARGE else BODY
    if contact := board.first_contact(unit.figure, path[0], legs, kinds=kinds):
        struck = field.name_of(contact.obstacle, contact.model)
        free, whole = abs(contact.free), abs(legs[contact.leg])
        what = (
            f"{free:.2f} cm into a run of {whole:.2f}"
            if contact.leg % 2
            else f"{free:.1f}° into a turn of {whole:.1f}°"
        )
        raise IllegalAnswerError("Obstacles", f"{unit.id} strikes {struck} {what}")
    check_end(field, unit, path)
    if field.table.holds(path[-1].at):
        if order is Order.CHARGE:
            check_standing(field, unit, path[-1], "Vehicle Overruns")
        elif enemy := struck_enemy(field, unit, path):
            rule = "Vehicle Overruns" if enemy.card.infantry else "Rams"
            raise IllegalAnswerError(rule, f"{unit.id} needs charge orders to touch {enemy.id}")


def check_end(field: Field, unit: Unit, path: Path) -> None:
    """A move ends wholly on the table, or as soon as the model's centre is off it."""
    table = field.table
    if not all(table.holds(pose.at) for pose in path[:-1]):
        raise IllegalAnswerError("Ending the Game", f"{unit.id} moves on after leaving the table")
    over = overhang(field, unit, path[-1])
    if table.holds(path[-1].at) and over > TOLERANCE:
        fault = f"{unit.id} ends {over:.2f} cm over the edge: stop short, or drive its centre off"
        raise IllegalAnswerError("The Playing Surface", fault)


def _edges_back(board: Board, unit: Unit, path: Path, steps: list[Step]) -> bool:
    """Whether a move opens by backing off from something that leaves it no room to pivot."""
    if len(steps) < 2 or steps[0].pivot or not steps[1].pivot:
        return False
    backs = -EDGE_BACK - TOLERANCE <= steps[0].amount < 0
    return backs and board.first_contact(unit.figure, path[0], [steps[1].amount]) is not None


def _check_distance(unit: Unit, order: Order, steps: list[Step], proper: list[Step]) -> None:
    spent, most = length_of(steps), allowance(unit.card, order)
    note = ""
    if order is Order.FALL_BACK:
        backward = length_of(step for step in steps if step.amount < 0)
        spent += (REVERSE_COST - 1) * backward
        note = ", counting reverse double" if backward else ""
    elif backward := length_of(step for step in proper if step.amount < 0):
        fault = f"{unit.id} reverses {backward:.2f} cm, which needs fall back orders"
        raise IllegalAnswerError("Move Direction", fault)
    if spent > most + TOLERANCE:
        fault = f"{unit.id} moves {spent:.2f} cm{note}, limit {most:g} cm"
        raise IllegalAnswerError("Movement Segments", fault)


def _check_turns(unit: Unit, order: Order, steps: list[Step]) -> None:
    if order is Order.FALL_BACK:
        steps = steps[next((n for n, step in enumerate(steps) if not step.pivot), len(steps)) :]
    # Pivots one way with no run between them are a single swing, of one turn or several.
    swings = [
        abs(sum(step.amount for step in swing))
        for (pivot, _), swing in groupby(steps, lambda step: (step.pivot, step.amount > 0))
        if pivot
    ]
    turns = sum(max(math.ceil((s - TOLERANCE) / WIDEST_TURN), 1) for s in swings)
    if turns <= (most := TURNS[order]):
        return
    if len(swings) > most:
        fault = f"makes {len(swings)} turns, limit {most}"
    else:
        widest = WIDEST_TURN * (most - len(swings) + 1)
        fault = f"turns {max(swings):.6g}°, limit {widest:g}°"
    raise IllegalAnswerError("Movement Segments", f"{unit.id} {fault}")


def struck_enemy(field: Field, unit: Unit, path: Path, kinds: int = BODY) -> Unit | None:
    """The enemy of some kinds that a move, which is yet to be made, brings a model to touch."""
    forces, end = field.forces, path[-1]
    enemies, layout = forces.bit(forces.enemy(unit.side)), field.board.layout
    figure = with_scratch(newly_touching, layout, unit.figure, end.at, end.heading, enemies, kinds)
    return forces.unit_at(figure) if figure >= 0 else None


def failed_retreat(state: State, unit: Unit, path: Path) -> str | None:
    """How a move falls short of "Fall Back Orders", if it does."""
    distance = length_of(steps_of(path))
    if distance < LEAST_RETREAT - TOLERANCE:
        return f"it fell back {distance:.1f} cm of the {LEAST_RETREAT:g} that it must"
    before, enemies, nearest_only = retreat_from(state, unit)
    end = path[-1]
    gain, enemy = with_scratch(
        least_gain, before, unit.figure, end.at, end.heading, enemies, nearest_only
    )
    return None if gain > TOLERANCE else f"it is no further from {state.forces.ids[enemy]}"


def retreat_from(state: State, unit: Unit) -> tuple[Layout, Indices, bool]:
    """The table as the turn began, the enemies still on it, and whether only the nearest counts."""
    enemies = np.array([enemy.figure for enemy in state.enemies_of(unit)], np.int64)
    before = state.at_turn_start or state.board
    enemies = enemies[before.layout.figures["kind"][enemies] != 0]
    return before.layout, enemies, state.forces.options.fall_back_from == "nearest-enemy"

"""Where one stand may go ("Infantry Movement Phase", "Jump Packs", "Moving into Buildings")."""

from itertools import pairwise

from geometry import TOLERANCE
from geometry.batches import with_scratch
from sim.engine.errors import IllegalAnswerError
from sim.games.epic1 import contacts, placing
from sim.games.epic1.advanced.heroics import Action
from sim.games.epic1.advanced.markers import in_stasis
from sim.games.epic1.candidates import Move
from sim.games.epic1.forces import Unit
from sim.games.epic1.infantry.engagements import pinned_by
from sim.games.epic1.kernels.kinds import BARRIER, LEGS, VEHICLE
from sim.games.epic1.kernels.walks import cost_of
from sim.games.epic1.limits import check_end, struck_enemy
from sim.games.epic1.state import State
from sim.games.epic1.terms import Order, Status

_ENTERING, _CARRYING = "Moving into Buildings", "Carrying Infantry in Vehicles"


def allowance(state: State, stand: Unit, order: Order) -> float:
    doubled = (stand.detachment, Action.ON_THE_DOUBLE) in state.feats
    return stand.card.advance if order is Order.ADVANCE and not doubled else stand.card.charge


def may_engage(state: State, stand: Unit, order: Order) -> bool:
    return order is Order.CHARGE or (stand.detachment, Action.UP_AND_AT_EM) in state.feats


def solid_to(state: State, stand: Unit, order: Order) -> int:
    """The kinds of figure that a stand cannot pass. It passes through its own side's stands."""
    if stand.card.jump_packs and allowance(state, stand, order) == stand.card.charge:
        return BARRIER | LEGS
    return BARRIER | LEGS | VEHICLE | state.forces.bit(state.forces.enemy(stand.side))


def check_walk(state: State, stand: Unit, order: Order, move: Move) -> Move:
    """Refuse a stand's move that breaks a rule. One into a room is returned with its exact pose."""
    if order is not Order.FALL_BACK and (enemies := pinned_by(state, stand)):
        fault = f"{stand.id} is engaged by {enemies[0].id}, and needs fall back orders to move"
        raise IllegalAnswerError("Close Combat", fault)
    if move.into is not None and move.into not in state.forces.units:
        return _check_entry(state, stand, order, move)
    if stand.id in state.inside:
        _check_exit(state, stand, move)
    _check_path(state, stand, order, move)
    if move.into is not None:
        _check_embarking(state, stand, order, move, state.forces.units[move.into])
    elif state.table.holds(move.path[-1].at):
        placing.check_standing(state, stand, move.path[-1], "Obstacles")
        if not may_engage(state, stand, order) and (met := _newly_met(state, stand, move)):
            fault = f"{stand.id} needs charge orders to touch {met}"
            raise IllegalAnswerError("Close Combat", fault)
    return move


def _newly_met(state: State, stand: Unit, move: Move) -> str | None:
    if enemy := struck_enemy(state, stand, move.path):
        return enemy.id
    before = contacts.enemy_buildings_touched(state, stand, state.poses[stand.id])
    after = contacts.enemy_buildings_touched(state, stand, move.path[-1])
    return next((building for building in after if building not in before), None)


def _check_path(state: State, stand: Unit, order: Order, move: Move) -> None:
    path, layout, rubble = move.path, state.board.layout, state.town.rubble
    runs = [(a.at, b.at) for a, b in pairwise(path)]
    spent = sum(with_scratch(cost_of, layout, rubble, *run) for run in runs)
    most = allowance(state, stand, order)
    if spent > most + TOLERANCE:
        slowed = spent > sum(abs(b - a) for a, b in runs) + TOLERANCE
        note = ", counting rubble double" if slowed else ""
        fault = f"{stand.id} moves {spent:.2f} cm{note}, limit {most:g} cm"
        raise IllegalAnswerError("Infantry Order Phase", fault)
    solid = solid_to(state, stand, order)
    if strike := contacts.first_strike(state.board, stand, path, stand.card.height, solid):
        contact = strike[1]
        struck = state.name_of(contact.obstacle, contact.model)
        unit = "cm" if runs[contact.leg][0] != runs[contact.leg][1] else "degrees"
        where = f"{abs(contact.free):.2f} {unit} into step {contact.leg + 1}"
        fault = f"{stand.id} strikes {struck} {where}"
        raise IllegalAnswerError("Obstacles", fault)
    check_end(state, stand, path)


def _check_exit(state: State, stand: Unit, move: Move) -> None:
    building, start, board = state.inside[stand.id], move.path[0], state.board
    gap = contacts.gap_to_terrain(state, stand.figure, start, building)
    if not contacts.touch(gap):
        fault = f"{stand.id} must start beside {building}, and is {gap:.2f} cm from it"
        raise IllegalAnswerError(_ENTERING, fault)
    if board.overhang(stand.figure, start, (state.table.width, state.table.depth)) > TOLERANCE:
        raise IllegalAnswerError(_ENTERING, f"{stand.id} must come out of {building} on the table")
    solid = BARRIER | LEGS | VEHICLE | state.forces.bit(state.forces.enemy(stand.side))
    if contact := board.first_contact(
        stand.figure, start, [1e-9], above=stand.card.height, kinds=solid
    ):
        struck = state.name_of(contact.obstacle, contact.model)
        raise IllegalAnswerError(
            _ENTERING, f"{stand.id} must start beside {building}, not on {struck}"
        )


def why_not_enter(state: State, stand: Unit, order: Order, building: str) -> str:
    home = state.inside.get(stand.id)
    if order is Order.FALL_BACK:
        duty = f"must leave {home}" if home else f"may not enter {building}"
        return f"{stand.id} has fall back orders, and {duty}"
    if home not in (None, building):
        return f"{stand.id} must leave {home} first"
    if in_stasis(state, building):
        return f"{building} is in stasis"
    gap = contacts.gap_to_terrain(state, stand.figure, state.poses[stand.id], building)
    if state.has(stand, Status.DISEMBARKED):
        return f"{stand.id} did not begin the phase touching {building}: it has just disembarked"
    if not contacts.touch(gap):
        return f"{stand.id} did not begin the phase touching {building}: it is {gap:.2f} cm off"
    return ""


def _check_entry(state: State, stand: Unit, order: Order, move: Move) -> Move:
    if move.into not in state.town.features:
        raise IllegalAnswerError(_ENTERING, f"{move.into!r} is neither a vehicle nor a building")
    assert move.into is not None
    if fault := why_not_enter(state, stand, order, move.into):
        raise IllegalAnswerError(_ENTERING, fault)
    room, building = placing.room_at(state, stand, move.path[-1])
    if building != move.into or len(move.path) > 1:
        places = ", ".join(
            f"({x:.1f}, {y:.1f})" for x, y, _ in state.town.rooms(move.into, stand.card)
        )
        fault = f"the path into {move.into} is one pose, in a room: {places or 'it has none'}"
        raise IllegalAnswerError(_ENTERING, fault)
    placing.check_room(state, stand, room, move.into, _ENTERING)
    return move._replace(path=(room,))


def why_not_board(state: State, stand: Unit, order: Order, vehicle: Unit) -> str:
    if vehicle.side != stand.side or vehicle.id not in state.poses or not vehicle.card.carries:
        return f"{vehicle.id} is not a friendly transport on the table"
    if order not in (Order.ADVANCE, Order.FALL_BACK):
        return f"{stand.id} needs advance or fall back orders to embark"
    if state.order_of(vehicle) is not Order.FIRST_FIRE or state.has(vehicle, Status.FROZEN):
        return f"{vehicle.id} needs first fire orders to take on stands"
    if len(state.passengers(vehicle)) >= vehicle.card.carries:
        return f"{vehicle.id} is full, with {vehicle.card.carries} stands"
    return ""


def _check_embarking(state: State, stand: Unit, order: Order, move: Move, vehicle: Unit) -> None:
    if fault := why_not_board(state, stand, order, vehicle):
        raise IllegalAnswerError(_CARRYING, fault)
    if not state.table.holds(move.path[-1].at):
        raise IllegalAnswerError(_CARRYING, f"{stand.id} leaves the table before it embarks")
    gap = state.board.gap(stand.figure, move.path[-1], vehicle.figure)
    if not contacts.touch(gap):
        raise IllegalAnswerError(_CARRYING, f"{stand.id} stops {gap:.2f} cm short of {vehicle.id}")

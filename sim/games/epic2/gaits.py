"""How far each model may move, and over what."""

import math
from typing import NamedTuple

from geometry.batches import with_scratch
from geometry.kernels.layout import Layout
from geometry.tolerance import HAIR
from sim.games.epic2 import sight
from sim.games.epic2.field import Field
from sim.games.epic2.forces import Unit
from sim.games.epic2.ground import Column, Going, Mover
from sim.games.epic2.kernels import kinds, moving
from sim.games.epic2.state import State
from sim.games.epic2.terms import Order, Status
from sim.games.epic2.titans.condition import FEET, Wound

TITAN_TURN, ROAD_BONUS, BOARDING = 90.0, 5.0, 5.0

_STILL = {Order.FIRST_FIRE: "has first fire orders", Order.NONE: "has no orders"}
_HELD_BY = {
    Status.WIND_PINNED: "is pinned by the wind blast",
    Status.IMMOBILISED: "is immobilised",
    Status.HALTED: "fired its plasma destructor last turn",
}


class Limits(NamedTuple):
    most: float
    least: float = 0.0
    turn: float = math.inf
    """Degrees in all."""


def limits(state: State, unit: Unit) -> Limits:
    """What its orders and its damage allow in a whole turn."""
    troop, order = unit.troop, state.order_of(unit)
    # A Silver Tower's move is its most, even when it falls back.
    double = order in (Order.CHARGE, Order.FALL_BACK, Order.COMMAND) and not unit.can("drifts")
    most = troop.move * (3 if state.has(unit, Status.HOWLING) else 2 if double else 1)
    least = most / 2 if order is Order.FALL_BACK and not troop.flies else troop.figures.least_move
    if not troop.hull:
        return Limits(most, least)
    if order is Order.CHARGE and troop.figures.charge:
        least, most = troop.figures.charge
    condition = state.conditions[unit.id]
    share = 0.5 if {Wound.LIMPING, Wound.LOW_PRESSURE} & condition.wounds else 1.0
    share *= not condition.destroyed.intersection(FEET)
    return Limits(most * share, least * share, math.inf if troop.hull.nimble else TITAN_TURN)


def why_still(state: State, unit: Unit, contacts: dict[Unit, list[Unit]]) -> str:
    """Why a model cannot so much as turn, if it cannot."""
    if (order := state.order_of(unit)) in _STILL:
        return _STILL[order]
    if unit.can("emplaced"):
        return "is fixed in place"
    for status, why in _HELD_BY.items():
        if state.has(unit, status):
            return why
    if foe := next((foe for foe in contacts.get(unit, ()) if sight.pins(foe, unit)), None):
        return f"is pinned in close combat by {foe}"
    if unit.id in state.aboard:
        carrier = state.forces.units[state.aboard[unit.id]]
        if carrier.troop.giant:
            return "is in a Corvus assault pod"
        if state.has(carrier, Status.HIGH):
            return "is at high level"
        left = limits(state, unit).most * (1 - state.travelled.get(unit.id, 0.0))
        return "" if left >= BOARDING - 1e-9 else "has too little of its move left to get out"
    if condition := state.conditions.get(unit.id):
        if condition.shut_down:
            return "has no power from its reactor"
        if Wound.CRIPPLED in condition.wounds or condition.destroyed.issuperset(FEET):
            return "is crippled"
        if condition.blaze >= 4:
            return "is on fire"
    return ""


def may_engage(state: State, unit: Unit) -> bool:
    return state.order_of(unit) in (Order.CHARGE, Order.COMMAND)


def flies_over(unit: Unit) -> bool:
    return unit.troop.airborne or unit.can("jump-packs")


def mover_of(field: Field, unit: Unit, *, crosses_wire: bool = True, wary: bool = False) -> Mover:
    troop = unit.troop
    column: Column = "infantry" if troop.infantry else "titans" if troop.giant else "vehicles"
    free = crosses_wire or troop.giant or flies_over(unit) or unit.can("clears-paths")
    wire = not free and bool(field.ground.wire)
    mover = Mover(column, wire, wary=wary and bool(field.ground.minefields))
    if troop.giant and unit.id in field.poses and Wound.LIMPING in field.conditions[unit.id].wounds:
        # One that is lamed in difficult terrain has not entered it, and may walk out.
        lame, pose, ground = mover._replace(limping=True), field.poses[unit.id], (kinds.SLOW, 0)
        gait = ground, ground, False, field.ground.corner
        where = layout_for(field, field.ground.going(lame._replace(wary=False))), unit.figure, gait
        if not with_scratch(moving.in_the_way, *where, pose.at, pose.heading)[0]:
            return lame
    return mover


def layout_for(field: Field, going: Going) -> Layout:
    """The models where they now stand, among one mover's obstacles."""
    own = field.board.layout
    return Layout(going.obstacles.packed, going.obstacles.grid, own.outlines, own.figures)


def gait_of(field: Field, unit: Unit, high: bool = False) -> moving.Gait:
    """Friends can be passed through, but every base needs room of its own to stop in."""
    areas = 0
    if not high and field.forces.areas:
        areas = kinds.VORTEX | kinds.WIND_BLAST * (unit.troop.basic_save is None)
        pose, board = field.poses.get(unit.id), field.board
        # Nothing is kept from leaving a template that it starts under. Touching is not enough.
        for kind in {board.kind(figure) & areas for figure in field.forces.areas.values()} - {0}:
            if pose and board.first_contact(unit.figure, pose, [HAIR], above=math.inf, kinds=kind):
                areas &= ~kind
    crossing = (kinds.SLOW, areas | field.enemy_kinds(unit) & kinds.ANY_LOW)
    tallest = math.inf if high else kinds.TALL - 0.5 if unit.troop.airborne else kinds.SLOW
    return (
        (math.inf, areas) if flies_over(unit) else crossing,
        (tallest, areas | kinds.ANY_MODEL),
        unit.troop.infantry,
        field.ground.corner,
    )

"""The checks on one model's move."""

from itertools import pairwise

from geometry import TOLERANCE
from geometry.batches import with_scratch
from geometry.kernels.driving import overhang
from sim.engine.errors import IllegalAnswerError
from sim.engine.paths import Step, length_of, steps_of
from sim.games.epic2 import gaits, placing, sight
from sim.games.epic2.forces import Unit
from sim.games.epic2.ground import Going
from sim.games.epic2.kernels import kinds, moving
from sim.games.epic2.state import State
from sim.games.epic2.terms import CONTACT, Move, Order, Status

LEVELS = ("low", "high")
_DEGREES = 1e-6


def is_high(state: State, unit: Unit, move: Move) -> bool:
    return move.level == "high" if move.level else state.has(unit, Status.HIGH)


def share_used(state: State, unit: Unit, move: Move) -> float:
    """The share of its move that a legal move takes. An illegal one raises."""
    steps, limits = steps_of(move.path), gaits.limits(state, unit)
    _check_steps(unit, steps, limits)
    length = length_of(steps) + _check_doors(state, unit, move)
    left = limits.most * (1 - state.travelled.get(unit.id, 0.0))
    if length > left + gaits.ROAD_BONUS + TOLERANCE:
        raise _too_far(state, unit, length, left)
    order = state.order_of(unit)
    advances = order is Order.ADVANCE
    if order is Order.COMMAND and state.ground.wire:
        # It has no orders, and counts as advancing when it does no more than that would allow.
        advances = length <= left - limits.most / 2 + TOLERANCE and not touched(state, unit, move)
    hindered, on_road = _run(state, unit, move, steps, advances)
    bonus = gaits.ROAD_BONUS if on_road and limits.most and not unit.troop.giant else 0.0
    if (cost := length + hindered) > left + bonus + TOLERANCE:
        raise _too_far(state, unit, cost, left + bonus, hindered)
    if move.into is None:
        placing.check_standing(state, unit, move.path[-1], "Movement", is_high(state, unit, move))
        if not gaits.may_engage(state, unit) and (foes := touched(state, unit, move)):
            raise IllegalAnswerError("Orders", f"{unit} needs charge orders to touch {foes[0]}")
    return min(cost / max(limits.most + bonus, TOLERANCE), 1.0)


def _too_far(
    state: State, unit: Unit, cost: float, most: float, hindered: float = 0.0
) -> IllegalAnswerError:
    fault = f"{unit} moves {cost:.2f} cm"
    if (order := state.order_of(unit)) and order not in (Order.COMMAND, Order.DRIFT):
        fault += f" on {order.words} orders"
    if hindered > TOLERANCE:
        fault += f", with {hindered:.2f} cm for the going"
    return IllegalAnswerError("Movement", f"{fault}, limit {round(most, 2):g} cm")


def _check_steps(unit: Unit, steps: list[Step], limits: gaits.Limits) -> None:
    turned = sum(abs(step.amount) for step in steps if step.pivot)
    if turned > limits.turn + _DEGREES:
        raise IllegalAnswerError("Turning", f"{unit} turns {turned:.1f}°, limit {limits.turn:g}°")
    runs = [n for n, step in enumerate(steps) if not step.pivot]
    if (unit.troop.gargant or unit.troop.flies) and any(steps[n].amount < 0 for n in runs):
        raise IllegalAnswerError("Movement", f"{unit} cannot reverse")
    if unit.troop.flies and runs:
        if runs[-1] - runs[0] >= len(runs):
            raise IllegalAnswerError("Daemon Engines", f"{unit} must fly in one straight line")
        if runs[-1] < len(steps) - 1 and not unit.can("nimble"):
            raise IllegalAnswerError("Daemon Engines", f"{unit} cannot turn at the end of its move")


def _run(
    state: State, unit: Unit, move: Move, steps: list[Step], advances: bool
) -> tuple[float, bool]:
    """What the runs cost beyond their length, and whether all of them are on a road."""
    going = state.ground.going(gaits.mover_of(state, unit, crosses_wire=advances))
    layout = gaits.layout_for(state, going)
    where = layout, unit.figure, gaits.gait_of(state, unit, is_high(state, unit, move))
    cost = road = 0.0
    for step, (start, end) in zip(steps, pairwise(move.path), strict=True):
        if step.pivot:
            continue
        strikes, free, struck, own, paved = with_scratch(
            moving.run, *where, start.at, start.heading, end.at
        )
        if strikes:
            raise _struck(state, unit, going, struck, free, abs(end.at - start.at))
        there = end.at, end.heading, state.ground.corner
        if (over := with_scratch(overhang, layout, unit.figure, *there)) > TOLERANCE:
            raise IllegalAnswerError("Movement", f"{unit} goes {over:.2f} cm off the table")
        cost += own * (2 if unit.troop.giant and step.amount < 0 else 1)
        road += paved
    whole = length_of(steps)
    return cost - whole, whole > 0 and road >= whole - TOLERANCE


def _struck(
    state: State, unit: Unit, going: Going, struck: int, free: float, length: float
) -> IllegalAnswerError:
    what = placing.named(state, going, struck)
    if (piece := state.ground.pieces.get(what)) and state.ground.kinds[piece.kind].wire:
        return IllegalAnswerError("Razor Wire", f"{unit} needs advance orders to cross {what}")
    fault = f"{unit} strikes {what} {free:.2f} cm into a run of {length:.2f} cm"
    return IllegalAnswerError("Movement", fault)


def _check_doors(state: State, unit: Unit, move: Move) -> float:
    """What it pays to get in or out, which it does at a vehicle's side or within its outline."""
    carrier = state.aboard.get(unit.id)
    if carrier and move.into:
        raise IllegalAnswerError("Transports", f"{unit} cannot both get out and get in")
    if not (name := carrier or move.into):
        return 0.0
    vehicle, door = state.forces.units[name], move.path[0 if carrier else -1]
    if (gap := state.board.gap(unit.figure, door, vehicle.figure)) > CONTACT + TOLERANCE:
        raise IllegalAnswerError("Transports", f"{unit} is {gap:.2f} cm from {vehicle}")
    return gaits.BOARDING


def touched(state: State, unit: Unit, move: Move) -> list[Unit]:
    """The enemies that a move ends in contact with."""
    level = kinds.ANY_HIGH if is_high(state, unit, move) else kinds.ANY_LOW
    end = move.path[-1]
    there = (*sight.stance(state, unit)[:2], end.at, end.heading, 0.0, False)
    return list(sight.near(state, there, CONTACT, state.enemy_kinds(unit) & level))


def seats_for(state: State, unit: Unit) -> list[Unit]:
    """The transports that have room for a stand."""
    return [
        vehicle
        for vehicle in (state.units_of(state.side_of(unit)) if unit.troop.infantry else ())
        if vehicle.troop.figures.carries > len(state.passengers(vehicle))
        and not state.has(vehicle, Status.HIGH)
    ]


def apply(state: State, unit: Unit, move: Move, share: float) -> None:
    """Put a model at the end of its move. Its passengers lose the same share of theirs."""
    for each in (unit, *state.passengers(unit)):
        state.travelled[each.id] = min(state.travelled.get(each.id, 0.0) + share, 1.0)
    if move.level:
        others = state.having(Status.HIGH) - {unit.id}
        state.set_status(Status.HIGH, others | {unit.id} if move.level == "high" else others)
    if move.into:
        state.lift(unit)
        state.aboard[unit.id] = move.into
    else:
        state.place(unit, move.path[-1])

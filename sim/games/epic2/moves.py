"""The checks on one model's move."""

from itertools import pairwise

from geometry import TOLERANCE
from geometry.batches import with_scratch
from sim.engine.errors import IllegalAnswerError
from sim.engine.paths import Step, length_of, steps_of
from sim.games.epic2 import gaits, placing, sight
from sim.games.epic2.forces import Unit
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
    doors = gaits.BOARDING * ((unit.id in state.aboard) + (move.into is not None))
    most = limits.most * (1 - state.travelled.get(unit.id, 0.0))
    _check_distance(state, unit, length_of(steps) + doors, most + gaits.ROAD_BONUS, most)
    _check_steps(unit, steps, limits)
    cost, on_road = _cost(state, unit, move, steps)
    bonus = gaits.ROAD_BONUS * (on_road and not unit.troop.giant)
    _check_distance(state, unit, cost + doors, most + bonus, most + bonus, cost - length_of(steps))
    _check_doors(state, unit, move)
    if move.into is None:
        high = is_high(state, unit, move)
        placing.check_standing(state, unit, move.path[-1], "Movement", high)
        _check_contact(state, unit, move)
    return min((cost + doors) / (limits.most + bonus), 1.0) if cost + doors else 0.0


def _check_distance(
    state: State, unit: Unit, cost: float, most: float, shown: float, hindered: float = 0.0
) -> None:
    if cost > most + TOLERANCE:
        order = state.order_of(unit)
        notes = (
            f" on {order.words} orders" * (order not in (Order.COMMAND, Order.DRIFT))
            if order
            else ""
        )
        notes += f", with {hindered:.2f} cm for the going" * (hindered > TOLERANCE)
        limit = f"{round(shown, 2):g}"
        raise IllegalAnswerError("Movement", f"{unit} moves {cost:.2f} cm{notes}, limit {limit} cm")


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


def _cost(state: State, unit: Unit, move: Move, steps: list[Step]) -> tuple[float, bool]:
    """What the runs cost, and whether all of them are on a road."""
    order, whole = state.order_of(unit), length_of(steps)
    # A command unit has no orders, and advances when it goes no further than its move.
    gentle = order is Order.COMMAND and whole <= unit.troop.move + TOLERANCE
    mover = gaits.mover_of(state, unit, crosses_wire=gentle or order is Order.ADVANCE)
    going = state.ground.going(mover)
    gait = gaits.gait_of(state, unit, is_high(state, unit, move))
    where = gaits.layout_for(state, going), unit.figure, gait
    cost = road = 0.0
    for step, (start, end) in zip(steps, pairwise(move.path), strict=True):
        if step.pivot:
            continue
        strikes, free, struck, own, paved = with_scratch(
            moving.run, *where, start.at, start.heading, end.at
        )
        if strikes:
            what = placing.named(state, going, struck)
            piece = state.ground.pieces.get(what)
            if piece and state.ground.kinds[piece.kind].wire:
                raise IllegalAnswerError(
                    "Razor Wire", f"{unit} needs advance orders to cross {what}"
                )
            fault = (
                f"{unit} strikes {what} {free:.2f} cm into a run of {abs(end.at - start.at):.2f}"
            )
            raise IllegalAnswerError("Movement", f"{fault} cm")
        if not state.ground.table.holds(end.at):
            raise IllegalAnswerError("Movement", f"{unit} may not leave the table")
        cost += own * (2 if unit.troop.giant and step.amount < 0 else 1)
        road += paved
    return cost, whole > 0 and road >= whole - TOLERANCE


def _check_doors(state: State, unit: Unit, move: Move) -> None:
    """A stand gets out at a vehicle's side or from within its outline, and gets in likewise."""
    doors = (state.aboard.get(unit.id), move.path[0]), (move.into, move.path[-1])
    for name, pose in doors:
        if name is not None:
            vehicle = state.forces.units[name]
            if (gap := state.board.gap(unit.figure, pose, vehicle.figure)) > CONTACT + TOLERANCE:
                raise IllegalAnswerError("Transports", f"{unit} is {gap:.2f} cm from {vehicle}")


def _check_contact(state: State, unit: Unit, move: Move) -> None:
    if not gaits.may_engage(state, unit) and (foes := touched(state, unit, move)):
        raise IllegalAnswerError("Orders", f"{unit} needs charge orders to touch {foes[0]}")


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

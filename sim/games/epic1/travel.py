"""One model's move, with all that may halt it on the way: snap fire, overruns, mines and so on."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, one_of
from sim.engine.errors import IllegalAnswerError
from sim.engine.paths import Path, length_of, part_of, pose_along, steps_of
from sim.games.epic1 import contacts, placing, snap_fire, victory
from sim.games.epic1.advanced import fields, hidden, markers, mines
from sim.games.epic1.candidates import Move
from sim.games.epic1.damage import remove
from sim.games.epic1.forces import Unit
from sim.games.epic1.infantry import overruns, transports, walking
from sim.games.epic1.kernels.kinds import BARRIER, LEGS, STAND, VEHICLE
from sim.games.epic1.limits import failed_retreat, struck_enemy
from sim.games.epic1.orders import reveal
from sim.games.epic1.rams import ram
from sim.games.epic1.shooting import volley
from sim.games.epic1.state import State
from sim.games.epic1.terms import Fate, MarkerKind, Order, Status
from sim.games.epic1.titans import strides, underfoot
from terrain.zones import edge_crossed

_VERBS = {Order.ADVANCE: "advances", Order.CHARGE: "charges", Order.FALL_BACK: "falls back"}
_STEP_BACK = 0.25


class _Halt(NamedTuple):
    """Something that happens at a mark of a path. After an overrun, a vehicle `may_stop`."""

    mark: float
    happen: Callable[[], Asking[None]]
    may_stop: bool = False


def travel(state: State, clerk: Clerk, unit: Unit, move: Move) -> Asking[None]:
    """Move one model, and settle how the move ends."""
    order, path = state.orders[unit.detachment], move.path
    rammed = (
        struck_enemy(state, unit, path, VEHICLE | LEGS)
        if order is Order.CHARGE and not (unit.card.infantry or unit.card.titan)
        else None
    )
    if unit.card.infantry and (move.into or path != (state.poses[unit.id],)):
        _change_place(state, clerk, unit, move)
    halts = yield from _planned_halts(state, clerk, unit, order, path)
    watchers, done = snap_fire.watchers_of(state, unit), 0.0
    while halt := min(
        [*halts, *_triggers(state, clerk, unit, path, done)], key=_mark, default=None
    ):
        halts = [each for each in halts if each is not halt]
        leg = _between(path, done, halt.mark)
        if not (yield from _run(state, clerk, unit, leg, watchers, path, halt.mark)):
            return
        done, losses = halt.mark, len(state.fates)
        rest = _between(path, done, len(path) - 1)
        state.in_motion = unit.id, rest
        yield from halt.happen()
        state.in_motion = None
        if len(state.fates) > losses:
            victory.check(state, clerk)
        if not (yield from _resumes(state, clerk, unit, path, rest)):
            return
        if halt.may_stop and done < len(path) - 1 and (yield from _stops(state, unit)):
            return
    leg = _between(path, done, len(path) - 1)
    if not (yield from _run(state, clerk, unit, leg, watchers, path, None)):
        return
    _arrive(state, clerk, unit, order, move)
    if (
        rammed
        and _goes_on(state, unit)
        and rammed.id in state.poses
        and not state.has(rammed, Status.FROZEN)
    ):
        if rammed.card.titan:
            yield from underfoot.ram(state, clerk, unit, rammed)
        else:
            ram(state, clerk, unit, rammed)


def _mark(halt: _Halt) -> float:
    return halt.mark


def _goes_on(state: State, unit: Unit) -> bool:
    """A Titan whose reactor is damaged loses its orders, and stops where it is."""
    halted = state.has(unit, Status.FROZEN) or (
        unit.card.titan and state.order_of(unit) is Order.NONE
    )
    return not state.result and unit.id in state.poses and not halted


def _resumes(state: State, clerk: Clerk, unit: Unit, path: Path, rest: Path) -> Asking[bool]:
    """Whether a model that has been halted goes on. A field that has opened may bar its way."""
    yield from fields.open_due(state, clerk)
    if state.result or unit.id not in state.poses:
        return False
    board = strides.board_for(state, unit) if unit.card.titan else state.board
    if _goes_on(state, unit) and not contacts.first_strike(board, unit, rest, math.inf, BARRIER):
        return True
    _stop_short(state, clerk, unit, path)
    return False


def _between(path: Path, start: float, end: float) -> Path:
    return part_of(path, start, end) if start < end else (pose_along(path, start),)


def _change_place(state: State, clerk: Clerk, stand: Unit, move: Move) -> None:
    """A stand gives up any assault, and goes into, about or out of a building."""
    home, pose = state.inside.get(stand.id), move.path[0]
    for status in (Status.ASSAULTING, Status.BROKEN_IN):
        state.drop_status(clerk, status, stand.id)
    if move.into and move.into not in state.forces.units:
        state.place(stand.id, pose, move.into)
        text = f"{stand} {'moves within' if home else 'enters'} {move.into}."
        clerk.write("placed", state.turn, model=stand.id, pose=pose, building=move.into, text=text)
    elif home:
        state.place(stand.id, pose)
        text = f"{stand} leaves {home}."
        clerk.write("placed", state.turn, model=stand.id, pose=pose, out_of=home, text=text)


def _planned_halts(
    state: State, clerk: Clerk, unit: Unit, order: Order, path: Path
) -> Asking[list[_Halt]]:
    """Where a Titan will stomp, or a vehicle will overrun a stand or let one out."""
    if unit.card.titan:
        stomps = yield from underfoot.ask_stomps(state, unit, order, path)
        return [
            _Halt(mark, partial(underfoot.stomp, state, clerk, unit, each)) for mark, each in stomps
        ]
    if unit.card.infantry or not state.forces.has_infantry:
        return []
    if order is Order.CHARGE:
        return [
            _Halt(mark, partial(overruns.overrun, state, clerk, unit, stand), may_stop=True)
            for mark, stand in overruns.along(state, unit, path)
        ]

    def let_out(drop: transports.Drop) -> Asking[None]:
        if transports.still_free(state, drop):
            transports.put_out(state, clerk, unit, drop)
        yield from ()

    drops = yield from transports.ask_drops(state, unit, path)
    return [_Halt(drop.mark, partial(let_out, drop)) for drop in drops]


def _triggers(state: State, clerk: Clerk, unit: Unit, path: Path, done: float) -> list[_Halt]:
    """Where the rest of a path would disturb a marker."""
    halts = []
    for marker in state.markers.values():
        if marker.kind is MarkerKind.COUNTER:
            mark = hidden.first_disturbed(state, unit, path, marker)
            happen = partial(hidden.flip, state, clerk, marker)
        else:
            mark = mines.first_disturbed(state, unit, path, marker)
            happen = partial(mines.set_off, state, clerk, marker, unit)
        halts += [] if mark is None else [_Halt(max(mark, done), happen)]
    return halts


def _stands_clear(state: State, unit: Unit) -> bool:
    try:
        placing.check_standing(state, unit, state.poses[unit.id], "")
    except IllegalAnswerError:
        return False
    return True


def _stop_short(state: State, clerk: Clerk, unit: Unit, path: Path) -> None:
    """A move that is cut off on top of something ends at the last clear place of its path."""
    here, models = state.poses[unit.id], VEHICLE | STAND
    if unit.card.titan:
        if _stands_clear(state, unit) or state.has(unit, Status.FROZEN):
            return
    elif not state.board.first_contact(unit.figure, here, [1e-9], above=math.inf, kinds=models):
        return
    count = math.ceil(length_of(steps_of(path)) / _STEP_BACK) + 1
    marks = [n / count for n in range(count * (len(path) - 1) + 1)]
    mark = min(reversed(marks), key=lambda each: abs(pose_along(path, each).at - here.at))
    marks.sort(key=lambda each: (each > mark, abs(each - mark)))
    if pose := placing.put_down_first(state, unit, (pose_along(path, each) for each in marks)):
        text = f"{unit} stops short, where there is room."
        clerk.write("placed", state.turn, model=unit.id, pose=pose, short=True, text=text)
        markers.update_stasis(state, clerk)


def _stops(state: State, vehicle: Unit) -> Asking[bool]:
    if not _stands_clear(state, vehicle):
        return False
    choices = ["drive-on", "stop"]
    return (
        yield from one_of(vehicle.side, "drive-on", vehicle.id, choices, "Vehicle Overruns")
    ) == "stop"


def _run(
    state: State,
    clerk: Clerk,
    unit: Unit,
    leg: Path,
    watchers: list[Unit],
    whole: Path,
    halt: float | None,
) -> Asking[bool]:
    """Go along one leg of a whole path, halting for snap fire. Returns whether it gets there."""
    beyond = () if halt is None else _between(whole, halt, len(whole) - 1)[1:]
    watchers[:] = [watcher for watcher in watchers if watcher.id in state.poses]
    moving = len(leg) > 1
    while moving and (decision := snap_fire.offer(state, unit, leg, watchers)):
        snap: snap_fire.Snap | None = yield decision
        if snap is None:
            break
        _go(state, clerk, unit, _between(leg, 0, snap.mark))
        leg = _between(leg, snap.mark, len(leg) - 1)
        watcher = state.forces.units[snap.model]
        reveal(state, clerk, [watcher.detachment])
        state.in_motion = unit.id, (*leg, *beyond)
        if (yield from volley(state, clerk, watcher, only=unit)):
            state.snapped |= {watcher.id}
        state.in_motion = None
        if not (yield from _resumes(state, clerk, unit, whole, (*leg, *beyond))):
            return False
        watchers[:] = [
            other for other in watchers if other is not watcher and other.id in state.poses
        ]
    _go(state, clerk, unit, leg)
    return True


def _go(state: State, clerk: Clerk, unit: Unit, path: Path) -> None:
    if len(path) < 2:
        return
    state.place(unit.id, path[-1])
    distance, order = length_of(steps_of(path)), state.orders[unit.detachment]
    text = f"{unit} {_VERBS[order]} {distance:.1f} cm." if distance else f"{unit} turns in place."
    clerk.write("moved", state.turn, model=unit.id, order=str(order), path=path, text=text)


def _arrive(state: State, clerk: Clerk, unit: Unit, order: Order, move: Move) -> None:
    if vehicle := state.forces.units.get(move.into or ""):
        if walking.why_not_board(state, unit, order, vehicle):  # it was lost in the meantime
            _stop_short(state, clerk, unit, move.path)
        else:
            reveal(state, clerk, [vehicle.detachment])
            transports.take_aboard(state, clerk, unit, vehicle.id)
    elif not state.table.holds(move.path[-1].at):
        _leave(state, clerk, unit, order, move.path)
    elif order is Order.FALL_BACK and (fault := failed_retreat(state, unit, move.path)):
        remove(state, clerk, unit, Fate.ABANDONED, why=f": {fault}", survivable=True)


def _leave(state: State, clerk: Clerk, unit: Unit, order: Order, path: Path) -> None:
    """Any model may fall back off the table, but only a true retreat can be an escape."""
    edge = edge_crossed(state.table, path[-2].at, path[-1].at)
    wanted = state.scenario.rules_for(unit.side).must_escape(unit.card.id)
    through = (wanted or state.missions) and edge is state.edges[unit.side].opposite
    if through and order is Order.FALL_BACK and (fault := failed_retreat(state, unit, path)):
        remove(state, clerk, unit, Fate.ABANDONED, why=f": {fault}")
    else:
        fate = Fate.ESCAPED if through else Fate.LEFT
        remove(state, clerk, unit, fate, why=f" by the {edge} edge")

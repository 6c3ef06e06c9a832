"""The choice of moves for a detachment, and the checks on them as a whole."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from sim.engine.decisions import Decision, Kind, as_list, once, option_among
from sim.engine.errors import IllegalAnswerError
from sim.engine.paths import checked_path
from sim.games.epic1 import formation, manoeuvres
from sim.games.epic1.candidates import Candidates, Move, Plan
from sim.games.epic1.forces import Unit
from sim.games.epic1.formation import Link
from sim.games.epic1.infantry import walking, walks
from sim.games.epic1.limits import check_move, failed_retreat
from sim.games.epic1.missions import exits
from sim.games.epic1.rams import check_priority
from sim.games.epic1.state import State
from sim.games.epic1.terms import Order
from sim.games.epic1.titans import strides
from terrain.zones import Edge

# Centimetres by which a detachment that cannot re-form may trail the referee's best attempt.
LEEWAY = 1.0


def spread(
    state: State, movers: Sequence[Unit], order: Order, towards: Sequence[complex] = ()
) -> Candidates:
    kind = walks if movers[0].card.infantry else strides if movers[0].card.titan else manoeuvres
    tried: Candidates = kind.spread(state, movers, order, towards)
    return tried


def closing_up(state: State, movers: Sequence[Unit], order: Order) -> Plan:
    """The plan that draws a detachment closest together."""
    survivors = state.survivors(movers[0].detachment)
    loads = dict.fromkeys(
        stand.detachment for unit in survivors for stand in state.passengers(unit)
    )
    survivors += [stand for load in loads for stand in state.members(load)]
    bodies = [state.aboard.get(unit.id, unit.id) for unit in survivors]
    places = [state.poses[model].at for model in bodies]
    middle = sum(places) / len(places)
    tried = spread(state, movers, order, [middle, *places])
    return tried.best(-abs(tried.ends["at"] - middle), leads=3)


def departs(state: State, unit: Unit, order: Order, move: Move) -> bool:
    """Whether a move takes a model out of play of its own accord."""
    if not state.table.holds(move.path[-1].at):
        return True
    if order is not Order.FALL_BACK or move.into in state.forces.units:
        return False
    return failed_retreat(state, unit, move.path) is not None


def moving(state: State, movers: Sequence[Unit], order: Order) -> Decision:
    """The choice of paths for those of a detachment that have yet to move."""
    on_foot = movers[0].card.infantry

    @once
    def closest() -> Plan:
        return closing_up(state, movers, order)

    @once
    def best_link() -> Link:
        """The tightest chain that the referee can find. Standing still is no way to fall back."""
        links = [
            Link(math.inf) if order is Order.FALL_BACK else _tried(state, movers, order, ())[1]
        ]
        if links[0].broken:
            with suppress(IllegalAnswerError):
                links.append(_tried(state, movers, order, closest())[1])
        return min(links)

    def saves_more(plan: Plan) -> bool:
        """Nobody need abandon a model because the referee found no retreat for it."""
        if order is not Order.FALL_BACK:
            return False
        units = state.forces.units
        return sum(not departs(state, units[m.model], order, m) for m in plan) > len(closest())

    def check(answer: Any) -> Plan:
        plan, link = _tried(state, movers, order, _as_plan(state, movers, answer))
        if link.broken and not (state.forces.options.may_break_chain or saves_more(plan)):
            best = best_link()
            if not best.broken:
                raise IllegalAnswerError(formation.RULE, str(link))
            if link.gap > best.gap + LEEWAY:
                fault = f"{link}, and could close to {best.gap:.2f} cm"
                raise IllegalAnswerError(formation.RULE, fault)
        return plan

    ways_off = (
        []
        if on_foot or movers[0].card.titan
        else [partial(manoeuvres.leaving, state, movers, order, e) for e in Edge]
    )

    def proposals() -> list[Callable[[], Any]]:
        tried = spread(state, movers, order)
        makers: list[Callable[[], Any]] = [
            partial(tried.like, w) for w in range(tried.ends.shape[1])
        ]
        makers += [closest] if order is Order.FALL_BACK else [closest, tuple]
        if isinstance(tried, walks.Walks):
            indoors, distance = tried.indoors, tried.ends["run"]
            makers.append(lambda: tried.best(indoors - distance / 100))
            makers.append(partial(walks.embarking, state, movers, order))
        return [*makers, *ways_off]

    facts = {"models": [unit.id for unit in movers], "order": order}
    subject, side = movers[0].detachment, movers[0].side
    return Decision(Kind.PATH, side, "move", subject, check, proposals, facts, rash=len(ways_off))


def _as_plan(state: State, movers: Sequence[Unit], answer: Any) -> Plan:
    entries = list(answer.items()) if isinstance(answer, Mapping) else as_list(answer, "a move")
    waiting, on_foot = [unit.id for unit in movers], movers[0].card.infantry
    plan = []
    for entry in entries:
        parts = as_list(entry, "a model's move")
        into = parts[2] if len(parts) == 3 else None
        if len(parts) not in (2, 3) or not (into is None or (on_foot and isinstance(into, str))):
            form = "[model, path] or [model, path, into]" if on_foot else "[model, path]"
            raise IllegalAnswerError("Form of answer", f"a move is a list of {form}")
        model = option_among(parts[0], waiting, "Sequence of Movement")
        waiting.remove(model)
        pose = state.poses[model]
        anew = model in state.inside or (into is not None and into not in state.forces.units)
        path = checked_path(model, None if anew else pose, parts[1], "Move Direction", on_foot)
        if path != (pose,) or into in state.forces.units:
            plan.append(Move(model, path, into))
    return tuple(plan)


def after(state: State, trial: State, order: Order, entry: Sequence[Any]) -> State:
    """A trial of some moves from a state, with one more. The chain is not checked."""
    trial = trial.copy()
    for move in _as_plan(state, [state.forces.units[entry[0]]], [entry]):
        _try(state, trial, order, move)
    return trial


def _try(state: State, trial: State, order: Order, move: Move) -> Move:
    """Check one move, and make it in the trial."""
    unit = state.forces.units[move.model]
    if unit.card.infantry:
        move = walking.check_walk(trial, unit, order, move)
    elif unit.card.titan:
        strides.check_stride(trial, unit, order, move.path)
    else:
        check_move(trial, unit, order, move.path)
        if order is Order.CHARGE:
            check_priority(trial, unit, move.path)
    if state.missions:
        exits.check(trial, unit, move.path)
    if departs(state, unit, order, move):
        _take_off(trial, unit)
    elif move.into in state.forces.units:
        trial.embark(unit.id, str(move.into))
    else:
        trial.place(unit.id, move.path[-1], move.into)
    return move


def _tried(state: State, movers: Sequence[Unit], order: Order, plan: Plan) -> tuple[Plan, Link]:
    """Check each move in turn. Returns them, and the weakest link among those who would remain."""
    trial = state.copy()
    checked = [_try(state, trial, order, move) for move in plan]
    if order is Order.FALL_BACK:
        for unit in movers:
            if all(move.model != unit.id for move in plan):
                _take_off(trial, unit)
    # A transport that has left its passengers' mates behind may not widen the gap.
    detachment = movers[0].detachment
    parted = bool(state.aboard) and formation.link_to_keep(state, detachment, on_foot=True).broken
    link = formation.link_to_keep(trial, detachment, on_foot=parted)
    must_keep = order is not Order.FALL_BACK and not state.forces.options.may_break_chain
    if link.broken and state.aboard and must_keep:
        _check_whole_chains(state, trial, detachment)
    return tuple(checked), link


def _check_whole_chains(before: State, after: State, detachment: str) -> None:
    """A gap in one of the chains that transports keep is no excuse to break another."""
    old, new = (formation.chains_to_keep(each, detachment) for each in (before, after))
    for name, link in new.items() if len(new) > 1 else ():
        if link.broken and name in old and not old[name].broken:
            raise IllegalAnswerError(formation.RULE, str(link))


def _take_off(trial: State, unit: Unit) -> None:
    for model in (*trial.passengers(unit), unit):
        trial.lift(model.id)

"""The choice of moves for a detachment, and the checks on them as a whole."""

from collections.abc import Sequence
from typing import Any

from sim.engine.decisions import Decision, Kind, as_list, once, option_among
from sim.engine.errors import IllegalAnswerError
from sim.engine.paths import checked_path
from sim.games.epic2 import candidates, duties, gaits, moves, placing, sight
from sim.games.epic2.forces import Unit
from sim.games.epic2.state import State
from sim.games.epic2.terms import Move, Plan


def movers_of(state: State, detachment: str) -> list[Unit]:
    contacts = sight.contacts(state)
    return [u for u in state.survivors(detachment) if not gaits.why_still(state, u, contacts)]


def moving(state: State, detachment: str, movers: Sequence[Unit]) -> Decision:
    """Models move in the order given, each once. Any that is left out stays where it is."""
    contacts, link = sight.contacts(state), placing.longest_link(state, detachment)[0]
    makers = once(lambda: candidates.proposals(state, detachment, movers))

    def tried(answer: Any) -> tuple[Plan, IllegalAnswerError | None]:
        trial, plan, seconds = state.copy(), list[Move](), []
        engaged = set(contacts)
        for given in as_list(answer, "a detachment's move"):
            move = _read(trial, detachment, given, contacts, plan)
            unit = state.forces.units[move.model]
            if len(move.path) == 1 and not (move.into or move.level or unit.id in trial.aboard):
                continue
            share = moves.share_used(trial, unit, move)
            foes = (
                []
                if move.into or not gaits.may_engage(trial, unit)
                else moves.touched(trial, unit, move)
            )
            if foes and engaged.issuperset(foes) and not (unit.troop.giant or unit.troop.flies):
                seconds.append((move, foes[0]))
            engaged.update(foes)
            moves.apply(trial, unit, move, share)
            plan.append(move)
        if plan:
            placing.check_chain(trial, detachment, link)
            duties.check_level(trial, detachment)
            duties.check_doubling(state, trial, seconds)
            duties.check_retreat(state, trial, tuple(plan))
        return tuple(plan), next(duties.shortfalls(state, trial, movers, tuple(plan)), None)

    def complies(answer: Any) -> bool:
        try:
            return tried(answer)[1] is None
        except IllegalAnswerError:
            return False

    can_comply = once(lambda: any(complies(make()) for make in makers()))

    def check(answer: Any) -> Plan:
        plan, shortfall = tried(answer)
        if shortfall and can_comply():
            raise shortfall
        return plan

    facts = {
        "models": [unit.id for unit in movers],
        "order": str(state.orders[detachment]),
        "limits": {unit.id: _told(state, unit) for unit in movers},
    }
    return Decision(Kind.PATH, state.owner(detachment), "move", detachment, check, makers, facts)


def _told(state: State, unit: Unit) -> dict[str, Any]:
    limits = gaits.limits(state, unit)
    return {
        "most": duties.budget_of(state, unit),
        "least": limits.least,
        "turn": limits.turn if limits.turn <= 360 else None,
        "walks": unit.troop.infantry,
    }


def _read(
    state: State, detachment: str, given: Any, contacts: dict[Unit, list[Unit]], done: list[Move]
) -> Move:
    parts = as_list(given, "a model's move")
    if not 2 <= len(parts) <= 4:
        raise IllegalAnswerError("Form of answer", "a move is [model, path, into, level]")
    name, path, into, level = (*parts, None, None)[:4]
    name = option_among(name, [unit.id for unit in state.survivors(detachment)], "Movement")
    unit = state.forces.units[name]
    if any(move.model == name for move in done):
        raise IllegalAnswerError("Movement", f"{unit} has already moved")
    if why := gaits.why_still(state, unit, contacts):
        raise IllegalAnswerError("Movement", f"{unit} {why}")
    if into is not None:
        into = option_among(into, [each.id for each in moves.seats_for(state, unit)], "Transports")
    if level is not None:
        level = option_among(level, moves.LEVELS if unit.troop.flies else (), "Daemon Engines")
    path = checked_path(name, state.poses.get(name), path, "Movement", unit.troop.infantry)
    return Move(name, path, into, level)

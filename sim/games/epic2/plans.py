"""The choice of moves for a detachment, and the checks on them as a whole."""

from collections.abc import Sequence
from contextlib import suppress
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
    contacts, chain = sight.contacts(state), placing.chain_of(state, detachment)
    makers = once(lambda: candidates.proposals(state, detachment, movers))

    def tried(answer: Any) -> tuple[Plan, list[IllegalAnswerError]]:
        after, plan = _played(state, detachment, answer, contacts)
        if plan:
            placing.check_chain(after, detachment, chain)
            duties.check_level(after, detachment)
            duties.check_direction(state, after, plan)
        return plan, list(duties.shortfalls(state, after, movers, plan))

    @once
    def excused() -> int:
        """The fewest models that fall short of their least move in any plan on the menu."""
        fewest = len(movers)
        for make in makers():
            with suppress(IllegalAnswerError):
                fewest = min(fewest, len(tried(make())[1]))
            if not fewest:
                break
        return fewest

    def check(answer: Any) -> Plan:
        plan, shortfalls = tried(answer)
        if shortfalls and len(shortfalls) > excused():
            raise shortfalls[0]
        return plan

    facts = {
        "models": [unit.id for unit in movers],
        "order": str(state.orders[detachment]),
        "limits": {unit.id: _told(state, unit) for unit in movers},
    }
    return Decision(Kind.PATH, state.owner(detachment), "move", detachment, check, makers, facts)


def _played(
    state: State, detachment: str, answer: Any, contacts: dict[Unit, list[Unit]]
) -> tuple[State, Plan]:
    """The table after an answer's moves, and those of them that do anything."""
    after, plan, engaged, seconds = state.copy(), list[Move](), set(contacts), []
    for given in as_list(answer, "a detachment's move"):
        move = _read(after, detachment, given, contacts, plan)
        unit = state.forces.units[move.model]
        if len(move.path) == 1 and not (move.into or move.level or unit.id in after.aboard):
            continue
        share = moves.share_used(after, unit, move)
        if not move.into and gaits.may_engage(after, unit):
            foes = moves.touched(after, unit, move)
            if foes and engaged.issuperset(foes) and not (unit.troop.giant or unit.troop.flies):
                seconds.append((move, foes[0]))
            engaged.update(foes)
        moves.apply(after, unit, move, share)
        plan.append(move)
    duties.check_doubling(state, after, seconds)
    return after, tuple(plan)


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

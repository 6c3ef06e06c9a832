"""Declaring battle formations: who leads whom, who starts aboard, and who is held in reserve."""

from collections.abc import Sequence
from typing import Any

from geometry import Pose
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision, Kind, as_list, one_of, option_among, ready
from sim.engine.errors import IllegalAnswerError
from sim.games.wh40k import armies, reserves, transports
from sim.games.wh40k.forces import Squad
from sim.games.wh40k.moving import placing
from sim.games.wh40k.state import State
from terrain.validation import unknown

RESERVE_SHARE = 0.25
_RULE = "Declare Battle Formations"


def take_from_file(state: State, clerk: Clerk) -> None:
    """The formations and places that a file gives. Illegal ones raise `IllegalAnswerError`."""
    squads, sides = state.forces.squads, state.forces.sides
    for squad in squads.values():
        if squad.entry.leads:
            guard = _named(state, squad, squad.entry.leads)
            if why := _why_not_lead(state, squad, guard):
                raise IllegalAnswerError(_RULE, f"{squad.id} cannot lead {guard.id}: {why}")
            _attach(state, clerk, squad, guard.id)
    for unit in (each for side in sides for each in state.all_units(side)):
        if name := _ride_in_file(state, unit):
            ride = _named(state, squads[unit], name)
            if why := transports.why_no_room(state, ride.id, unit):
                raise IllegalAnswerError(_RULE, why)
            transports.embark(state, clerk, unit, ride.id)
    for side in sides:
        held = [u for u in state.units(side) if any(s.entry.reserve for s in state.squads_of(u))]
        _check_reserves(state, side, held)
        _hold_back(state, clerk, held)
    for squad in (each for each in squads.values() if each.entry.at):
        _stand(state, clerk, squad)


def _ride_in_file(state: State, unit: str) -> str | None:
    """The transport that a unit starts in. Refuses a unit that the file puts in two places."""
    entries = [squad.entry for squad in state.squads_of(unit)]
    rides = {entry.aboard for entry in entries if entry.aboard}
    standing = [bool(entry.at) for entry in entries]
    if len(rides) + any(standing) + any(entry.reserve for entry in entries) > 1:
        fault = (
            f"{state.name_of(unit)} starts in one place: give one of 'at', 'aboard' and 'reserve'"
        )
        raise IllegalAnswerError(_RULE, fault)
    if any(standing) and not all(standing):
        fault = f"give 'at' to both {unit} and its Leader {state.leaders[unit]}, or to neither"
        raise IllegalAnswerError(_RULE, fault)
    return next(iter(rides), None)


def _named(state: State, squad: Squad, name: str) -> Squad:
    own = {s.id: s for s in state.forces.squads.values() if s.side == squad.side and s is not squad}
    if name not in own:
        raise IllegalAnswerError(_RULE, f"{squad.id}: {unknown('unit', name, own)}")
    return own[name]


def _stand(state: State, clerk: Clerk, squad: Squad) -> None:
    places = squad.entry.at or []
    if len(places) != len(squad.models):
        fault = f"{squad.id} has {len(squad.models)} models, and 'at' has {len(places)} poses"
        raise IllegalAnswerError(_RULE, fault)
    for model, (x, y, facing, *floor) in zip(squad.models, places, strict=True):
        pose = Pose(x, y, facing % 360)
        height = placing.check_standing(state, model, pose, int(sum(floor)))
        state.place(model, pose, height)
        clerk.write("placed", state.turn, model=model.id, pose=[*pose, *[height] * bool(height)])


def _why_not_lead(state: State, leader: Squad, bodyguard: Squad) -> str | None:
    if leader is bodyguard or not armies.can_lead(leader, bodyguard):
        return f"its datasheet leads {', '.join(leader.sheet.leads) or 'nothing'}"
    attached = {*state.leaders, *state.leaders.values()}
    taken = [squad.id for squad in (bodyguard, leader) if squad.id in attached]
    return f"{taken[0]} is already part of an Attached unit" if taken else None


def _attach(state: State, clerk: Clerk, leader: Squad, bodyguard: str) -> None:
    text = f"{leader.name} {leader.id} leads {state.name_of(bodyguard)}."
    state.leaders[bodyguard] = leader.id
    state.led.add(bodyguard)
    clerk.write("attached", state.turn, leader=leader.id, detachment=bodyguard, text=text)


def is_placed(state: State, unit: str) -> bool:
    return unit in state.aboard or unit in state.reserves or state.on_table(unit)


def declare(state: State, clerk: Clerk, side: str) -> Asking[None]:
    """Ask a player for whatever the file has left open."""
    squads = [squad for squad in state.forces.squads.values() if squad.side == side]
    free = [squad for squad in squads if not is_placed(state, squad.id)]
    for leader in (squad for squad in free if squad.entry.leads is None):
        guards = [squad.id for squad in free if not _why_not_lead(state, leader, squad)]
        if guard := (yield from one_of(side, "lead", leader.id, [*guards, None], "Leader")):
            _attach(state, clerk, leader, guard)
    for unit in state.units(side):
        if _is_open(state, unit, "aboard"):
            rides = [ride for ride in state.units(side) if _may_board(state, ride, unit)]
            if ride := (yield from one_of(side, "embark", unit, [None, *rides], "Embark")):
                transports.embark(state, clerk, unit, ride)
    yield from _choose_reserves(state, clerk, side)


def _may_board(state: State, transport: str, unit: str) -> bool:
    """One that boards a transport in reserve must keep the reserves within their limit."""
    side, room = state.side_of(unit), transports.has_room(state, transport, unit)
    if not (room and state.reserves.get(transport)):
        return room
    held = [each for each in state.reserves if state.side_of(each) == side]
    boarding = sum(squad.points for squad in state.squads_of(unit))
    return _cost_in_reserve(state, held) + boarding <= _reserve_limit(state, side)


def _choose_reserves(state: State, clerk: Clerk, side: str) -> Asking[None]:
    held = [unit for unit in state.reserves if state.side_of(unit) == side]
    units = [unit for unit in state.units(side) if _is_open(state, unit, "reserve")]

    def check(answer: Any) -> tuple[str, ...]:
        named = {option_among(each, units, _RULE) for each in as_list(answer, "the reserves")}
        _check_reserves(state, side, [*held, *named])
        return tuple(unit for unit in units if unit in named)

    strikers = tuple(unit for unit in units if reserves.deep_strikes(state, unit))
    choices = [(), strikers, *((unit,) for unit in units)]
    facts = {"options": units}
    decision = Decision(Kind.SOME_OF, side, "reserves", None, check, lambda: ready(choices), facts)
    if len(decision.menu) > 1:
        _hold_back(state, clerk, (yield decision))


def _is_open(state: State, unit: str, key: str) -> bool:
    said = any(getattr(squad.entry, key) is not None for squad in state.squads_of(unit))
    return not (said or is_placed(state, unit))


def _hold_back(state: State, clerk: Clerk, units: Sequence[str]) -> None:
    for unit in units:
        reserves.hold_back(state, clerk, unit, by_edge=not reserves.deep_strikes(state, unit))


def _cost_in_reserve(state: State, units: Sequence[str]) -> int:
    """Units that Deep Strike do not count. The passengers of those that do count too."""
    walking = [unit for unit in units if not reserves.deep_strikes(state, unit)]
    walking += [rider for unit in walking for rider in transports.passengers(state, unit)]
    return sum(squad.points for unit in walking for squad in state.squads_of(unit))


def _reserve_limit(state: State, side: str) -> float:
    assert state.scenario
    return RESERVE_SHARE * (state.scenario.data.points or state.scenario.bills()[side].total)


def _check_reserves(state: State, side: str, units: Sequence[str]) -> None:
    if (cost := _cost_in_reserve(state, units)) > (limit := _reserve_limit(state, side)):
        raise IllegalAnswerError("Reserves", f"{side} holds back {cost} points, limit {limit:g}")

"""Declaring battle formations: who leads whom, who starts aboard, and who is held in reserve."""

from collections.abc import Iterator, Sequence
from typing import Any

from geometry import Pose
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision, Kind, as_list, one_of, option_among, ready
from sim.engine.dice import ScriptedDice
from sim.engine.errors import IllegalAnswerError
from sim.games.wh40k import armies, reserves, transports
from sim.games.wh40k.forces import Squad
from sim.games.wh40k.moving import placing
from sim.games.wh40k.state import State
from terrain.validation import unknown

RESERVE_SHARE = 0.25
_RULE = "Declare Battle Formations"


def faults(state: State) -> Iterator[str]:
    """What is wrong with the formations and places that a file gives."""
    try:
        take_from_file(state, Clerk(ScriptedDice([])))
    except IllegalAnswerError as error:
        yield f"sides: {error.fault}"


def take_from_file(state: State, clerk: Clerk) -> None:
    squads = state.forces.squads
    for squad in squads.values():
        if squad.entry.leads:
            guard = _named(state, squad, squad.entry.leads)
            if guard.id not in _bodyguards(state, squad):
                raise IllegalAnswerError(_RULE, f"{squad.id} cannot lead {guard.id}")
            _attach(state, clerk, squad, guard.id)
    for unit in (each for side in state.forces.sides for each in state.all_units(side)):
        entries = [squad.entry for squad in state.squads_of(unit)]
        places = {key for e in entries for key in ("at", "aboard", "reserves") if getattr(e, key)}
        if len(places) > 1 or (places == {"at"} and not all(entry.at for entry in entries)):
            fault = (
                f"{unit} and any Leader need 'at' for all their models, or 'aboard', or 'reserves'"
            )
            raise IllegalAnswerError(_RULE, fault)
        if name := next((entry.aboard for entry in entries if entry.aboard), None):
            ride = _named(state, squads[unit], name)
            if why := transports.why_no_room(state, ride.id, unit):
                raise IllegalAnswerError(_RULE, why)
            transports.embark(state, clerk, unit, ride.id)
    for side in state.forces.sides:
        held = [
            u for u in state.all_units(side) if any(s.entry.reserves for s in state.squads_of(u))
        ]
        _check_reserves(state, side, held)
        _hold_back(state, clerk, held)
    for squad in (each for each in squads.values() if each.entry.at):
        _stand(state, clerk, squad)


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


def _bodyguards(state: State, leader: Squad) -> list[str]:
    taken = {*state.leaders, *state.leaders.values()}
    squads = state.forces.squads.values()
    if leader.id in taken:
        return []
    return [
        s.id for s in squads if s is not leader and armies.can_lead(leader, s) and s.id not in taken
    ]


def _attach(state: State, clerk: Clerk, leader: Squad, bodyguard: str) -> None:
    text = f"{leader.name} {leader.id} leads {state.name_of(bodyguard)}."
    state.leaders[bodyguard] = leader.id
    state.led.add(bodyguard)
    clerk.write("attached", state.turn, leader=leader.id, detachment=bodyguard, text=text)


def is_placed(state: State, unit: str) -> bool:
    return unit in state.aboard or unit in state.reserves or state.on_table(unit)


def declare(state: State, clerk: Clerk, side: str) -> Asking[None]:
    """Ask a player for whatever the file has left open."""
    for squad in [s for s in state.forces.squads.values() if s.side == side]:
        if squad.entry.leads is None and not is_placed(state, squad.id):
            free = [unit for unit in _bodyguards(state, squad) if not is_placed(state, unit)]
            if guard := (yield from one_of(side, "lead", squad.id, [*free, None], "Leader")):
                _attach(state, clerk, squad, guard)
    for unit in state.units(side):
        if _is_open(state, unit, "aboard"):
            rides = [ride for ride in state.units(side) if transports.has_room(state, ride, unit)]
            if ride := (yield from one_of(side, "embark", unit, [None, *rides], "Embark")):
                transports.embark(state, clerk, unit, ride)
    held = [unit for unit in state.reserves if state.side_of(unit) == side]
    units = [unit for unit in state.units(side) if _is_open(state, unit, "reserves")]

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


def _check_reserves(state: State, side: str, units: Sequence[str]) -> None:
    """Units that Deep Strike do not count against the limit. Passengers do."""
    assert state.scenario
    walking = [unit for unit in units if not reserves.deep_strikes(state, unit)]
    walking += [rider for unit in walking for rider in transports.passengers(state, unit)]
    cost = sum(squad.points for unit in walking for squad in state.squads_of(unit))
    size = state.scenario.data.points or state.scenario.bills()[side].total
    if cost > size * RESERVE_SHARE:
        fault = f"{side} holds back {cost} points, limit {size * RESERVE_SHARE:g}"
        raise IllegalAnswerError("Reserves", fault)

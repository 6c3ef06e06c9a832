"""Making a scene from a moment of a battle."""

from collections.abc import Sequence
from typing import Any

from sim.engine.clerk import Clerk, Event
from sim.engine.dice import ScriptedDice, SeededDice
from sim.engine.errors import IllegalAnswerError
from sim.engine.moments import Moment
from sim.games.wh40k import formations
from sim.games.wh40k.ground import Ground
from sim.games.wh40k.scenario import Scenario
from sim.games.wh40k.scenes import Scene
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import Fate

_IN_FORCE = (
    *("phase", "active", "edges", "objectives", "holders"),
    *("deeds", "struck", "boons", "marks", "points"),
)
"""What only the rules can work out from a record."""


def scene_at(scenario: Scenario, moment: Moment) -> Scene:
    forces, table = scenario.forces, scenario.table_at(moment)
    ground = Ground(table, scenario.data.grounds)
    state = State(forces, ground, forces.empty_board.among(table.obstacles), scenario, moment.turn)
    header, replayed = scenario.header_at(moment, forces.roll_call), None
    if moment.turn and not (replayed := _replayed(state.copy(), scenario, moment.events)):
        header["title"] += " (it does not replay, so no stratagem, vow or move counts)"
    for name in _IN_FORCE if replayed else ():
        setattr(state, name, getattr(replayed, name))
    _read(state, moment)
    if not moment.turn:
        _complete(state, scenario)
    return Scene(header, state, list(moment.markers.values()))


def _read(state: State, moment: Moment) -> None:
    """Where the models are, and how they fare."""
    models, heights = state.forces.models, {}
    for event in moment.events:
        match event:
            case {"event": "placed", "model": name, "pose": pose}:
                heights[name] = float(sum(pose[3:]))
                state.fates.pop(name, None)
            case {"event": "moved", "model": name, "path": path}:
                heights[name] = float(sum(path[-1][3:]))
            case {"event": "hurt" | "healed", "model": name, "wounds": wounds} if wounds:
                state.lost[name] = models[name].profile.figures.wounds - wounds
            case {"event": "removed", "model": name, "destroyed": True}:
                state.fates[name] = Fate(event["cause"])
            case {"event": "attached", "leader": leader, "detachment": unit}:
                state.leaders[unit] = leader
            case {"event": "fired", "model": name, "mount": mount} if (
                event is not moment.events[-1]
            ):
                if (weapon := models[name].weapon(mount)) and "one shot" in weapon.traits:
                    state.spent.add((name, mount))
    for name, pose in moment.poses.items():
        state.place(models[name], pose, heights[name])
    state.lost = {name: n for name, n in state.lost.items() if n and name not in state.fates}
    state.led = {u for u in state.leaders if all(map(state.living, state.squads_of(u)))}
    state.shocked = {state.unit_of(models[m]) for m in moment.statuses.get("battle-shocked", ())}


def _complete(state: State, scenario: Scenario) -> None:
    """A set-up may have only its file's poses. The file also says who leads and who is upstairs."""
    formations.take_from_file(filed := scenario.start(0), Clerk(ScriptedDice([])))
    state.leaders, state.led = state.leaders | filed.leaders, state.led | filed.led
    for name in filed.feet.keys() & state.poses:
        if state.poses[name].at == filed.poses[name].at:
            state.place(state.forces.models[name], state.poses[name], filed.feet[name])


class _ThereError(Exception):
    """A replay has come to the end of its events."""


class _Witness(Clerk):
    """It gives the rules a record's dice, and stops them where the record stops."""

    def __init__(self, past: Sequence[Event]) -> None:
        rolls = [die for event in past for die in event.get("rolls", ())]
        super().__init__(ScriptedDice(rolls, then=SeededDice(0)))
        self._past = past

    def next(self, kind: str) -> Event:
        if len(self.events) == len(self._past):
            raise _ThereError
        if (event := self._past[len(self.events)])["event"] == "conceded":
            raise _ThereError
        if event["event"] != kind:
            raise IllegalAnswerError("Replay", f"the record has no {kind} event here")
        return event

    def write(self, event: str, turn: int, **fields: Any) -> None:
        self.events.append(self.next(event))


def _replayed(state: State, scenario: Scenario, past: Sequence[Event]) -> State | None:
    """The rules' own state after some events, unless they would have played otherwise."""
    opening, clerk = scenario.start(0), _Witness(past)
    state.command_points, state.victory_points = opening.command_points, opening.victory_points
    state.turn = 0
    try:
        while state.result is None:
            rules, answer = scenario.activate(state, clerk), None
            try:
                while True:
                    answer = rules.send(answer).checked(clerk.next("decided")["answer"])
                    clerk.write("decided", state.turn)
            except StopIteration:
                continue
    except _ThereError:
        pass
    except IllegalAnswerError:
        return None
    return state

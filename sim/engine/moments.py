"""How the table stood at one line of a record."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from geometry import Pose
from sim.engine.clerk import Event
from sim.engine.errors import NoSuchMomentError
from sim.engine.records import Record

_FIRING = ("fired", "template", "bombarded", "supported", "launched", "aimed", "bombed")
_MISHAPS = ("falling", "debris", "explosion", "vortex")
"""What lays a template in the name of a model that is not firing."""


def firers_in(event: Event) -> list[str]:
    """The models that use a weapon in an event: none, one, or a whole battery."""
    mishap = event["event"] == "template" and event.get("weapon") in _MISHAPS
    if mishap or event["event"] not in _FIRING:
        return []
    return list(event.get("battery") or [event.get("model", "")])


@dataclass
class Moment:
    """Where the models stand after a record's `line`, under what orders, and among what terrain."""

    terrain: dict[str, dict[str, Any]]
    line: int = 1
    turn: int = 0
    poses: dict[str, Pose] = field(default_factory=dict)
    orders: dict[str, str] = field(default_factory=dict)
    inside: dict[str, str] = field(default_factory=dict)
    """The building that each model is in."""
    aboard: dict[str, str] = field(default_factory=dict)
    """The vehicle that carries each model."""
    statuses: dict[str, set[str]] = field(default_factory=dict)
    """The models that have each status."""
    markers: dict[str, Event] = field(default_factory=dict)
    """The last event that showed each marker."""
    conditions: dict[str, Event] = field(default_factory=dict)
    """The last event that told of each model's shields and damage."""
    heights: dict[str, float] = field(default_factory=dict)
    """How high each model stands that is off the ground."""
    wounds: dict[str, int] = field(default_factory=dict)
    """Those that are left to each model that has lost or regained any."""
    leaders: dict[str, str] = field(default_factory=dict)
    """The detachment that each Leader's own has joined."""
    command_points: dict[str, int] = field(default_factory=dict)
    phase: tuple[str, str] | None = None
    """Whose turn it is, and its phase, in a game where the sides take whole turns."""
    events: list[Event] = field(default_factory=list, repr=False)
    """All that it has taken, for what only one game keeps track of."""

    @property
    def when(self) -> str:
        return f"turn {self.turn}" if self.turn else "set-up"

    def take(self, event: Event) -> None:
        self.events.append(event)
        if event["turn"] != self.turn:
            self.orders = {}
        self.line, self.turn = self.line + 1, event["turn"]
        match event["event"]:
            case "placed":
                self._lift(event["model"])
                self._stand(event["model"], event["pose"])
                self.inside |= {event["model"]: event["building"]} if event.get("building") else {}
            case "moved":
                self._stand(event["model"], event["path"][-1])
            case "removed":
                self._lift(event["model"])
                for models in self.statuses.values():
                    models.discard(event["model"])
            case "embarked":
                self._lift(event["model"])
                self.aboard[event["model"]] = event["vehicle"]
            case "status":
                self.statuses[event["status"]] = set(event["models"])
            case "condition":
                self.conditions[event["model"]] = event
            case "marker":
                self.markers[event["marker"]] = event
            case "marker-removed":
                self.markers.pop(event["marker"], None)
            case "ordered":
                self.orders[event["detachment"]] = event["order"]
            case "revealed":
                self.orders |= event["orders"]
            case "terrain":
                self.terrain[event["feature"]["id"]] = event["feature"]
            case "hurt" | "healed" | "attached" | "command-points" | "used" | "phase":
                self._note(event)

    def _note(self, event: Event) -> None:
        """No record is bound to give these events their fields."""
        match event:
            case {"event": "hurt" | "healed", "model": str(model), "wounds": int(left)}:
                self.wounds[model] = left
            case {"event": "attached", "leader": str(leader), "detachment": str(detachment)}:
                self.leaders[leader] = detachment
            case {"event": "command-points", "points": dict(points)}:
                self.command_points = {s: n for s, n in points.items() if isinstance(n, int)}
            case {"event": "used", "side": str(side), "command_points": int(left)}:
                self.command_points[side] = left
            case {"event": "phase", "side": str(side), "phase": str(phase)}:
                self.phase = side, phase

    def _stand(self, model: str, pose: list[float]) -> None:
        self.poses[model] = Pose(*pose[:3])
        self.heights.pop(model, None)
        if any(pose[3:]):
            self.heights[model] = pose[3]

    def _lift(self, model: str) -> None:
        for places in (self.poses, self.inside, self.aboard, self.heights):
            places.pop(model, None)


def moments(record: Record) -> Iterator[Moment]:
    """The table after each line. It is one object, which changes as the record is read."""
    moment = Moment({piece["id"]: piece for piece in record.header["table"]["terrain"]})
    moment.statuses["commander"] = {m["id"] for m in record.header["models"] if m.get("commander")}
    yield moment
    for event in record.events:
        moment.take(event)
        yield moment


def at_line(record: Record, line: int) -> Moment:
    for moment in moments(record):
        if moment.line == line:
            return moment
    raise NoSuchMomentError(f"there is no line {line}: the record has {len(record.events) + 1}")


def after_moves(record: Record, turn: int) -> Moment:
    """The table when a turn's moves are done and its combat is to come. Turn 0 is the set-up."""
    if turn not in range(record.turns + 1):
        raise NoSuchMomentError(f"there is no turn {turn}: the record has 0 to {record.turns}")
    line = 1
    for number, event in enumerate(record.events, 2):
        moving = event.get("snap") or event["event"] == "bombed"
        shoots = event["event"] == "assault" or (firers_in(event) and not moving)
        if event["turn"] > turn or (event["turn"] == turn and shoots):
            break
        line = number
    return at_line(record, line)


def last_with(record: Record, models: list[str]) -> Moment:
    """The last moment at which some models were all on the table, or else the record's end.

    Any one of a detachment's models will do for its name.
    """
    cast = {model["id"]: model["detachment"] for model in record.header["models"]}
    groups = [{n} if n in cast else {m for m in cast if cast[m] == n} for n in models]
    lines = [each.line for each in moments(record) if all(each.poses.keys() & g for g in groups)]
    return at_line(record, lines[-1] if lines else len(record.events) + 1)

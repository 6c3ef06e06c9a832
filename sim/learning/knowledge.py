"""All that one side knows, from the record's header and the events that it may see.

Nothing else in this package is given events, and nothing at all is given the game's state.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from geometry import Pose
from sim.engine.clerk import Event
from sim.engine.moments import Moment, firers_in
from sim.learning.ground import Ground, ground_of
from terrain.zones import Edge

_HIGH_SCORE = 20
"""What victory points are a share of, where no number of them wins outright."""


class Knowledge:
    def __init__(self, header: Mapping[str, Any], side: str) -> None:
        self.side = side
        own_first = sorted(header["models"], key=lambda model: model["side"] != side)
        self.models: dict[str, Mapping[str, Any]] = {model["id"]: model for model in own_first}
        self.rows = {model: row for row, model in enumerate(self.models)}
        self.detachments: dict[str, list[str]] = {}
        for model in own_first:
            self.detachments.setdefault(model["detachment"], []).append(model["id"])

        setup = header.get("setup", {})
        self.turn_limit: int | None = setup.get("turn_limit")
        self._objective: str | None = setup.get("objective")
        self._table = header["table"]
        self._ground: Ground | None = None
        self._read = 0

        self.moment = Moment({piece["id"]: piece for piece in self._table["terrain"]})
        self.moment.statuses["commander"] = {m["id"] for m in own_first if m.get("commander")}
        for each, given in setup.get("sides", {}).items():
            if "command_points" in given:
                self.moment.command_points[each] = given["command_points"]
        self.met = {model for model in self.models if self.owns(model)}
        """Its own force, and the enemies that have been shown. The header lists more."""
        self.gone: dict[str, bool] = {}
        """Whether each model that has left the battle was destroyed."""
        self.hidden: dict[str, str] = {}
        """The counter that stands for each of its own hidden models."""
        self.carries: dict[str, str] = {}
        """The support counter, cargo or spy that each of its own models has in secret."""
        self.moved: set[str] = set()
        self.fired: set[str] = set()
        self.home: Edge | None = None
        self.first_player: str | None = None
        self.attacker: str | None = None
        self.mission: str | None = None
        self.points: dict[str, float] = {}
        """Each side's victory points, as a share of those that win."""
        self.broken: set[str] = set()

    def catch_up(self, events: Sequence[Event]) -> None:
        """Take in those of a battle's events that are new."""
        for event in events[self._read :]:
            if self.side in event.get("seen_by", [self.side]):
                self._take(event)
        self._read = len(events)

    @property
    def ground(self) -> Ground:
        if self._ground is None:
            table = {**self._table, "terrain": list(self.moment.terrain.values())}
            self._ground = ground_of(table, self._objective)
        return self._ground

    @property
    def objectives(self) -> list[Event]:
        return [each for each in self.moment.markers.values() if each["kind"] == "objective"]

    def owns(self, model: str) -> bool:
        return bool(self.models[model]["side"] == self.side)

    def members(self, name: str | None) -> list[str]:
        """The models still in the battle that the id of a model or detachment stands for."""
        named = [name] if name in self.models else self.detachments.get(name or "", [])
        joined = [leader for leader, unit in self.moment.leaders.items() if unit == name]
        named = [*named, *(model for leader in joined for model in self.detachments[leader])]
        return [model for model in named if model in self.met and model not in self.gone]

    def pose(self, model: str) -> Pose | None:
        """Where a model stands, or else its transport or its counter."""
        if counter := self.moment.markers.get(self.hidden.get(model, "")):
            return Pose(*counter["pose"][:3])
        return self.moment.poses.get(self.moment.aboard.get(model, model))

    def reach(self, model: str) -> float:
        """The range of its longest weapon."""
        return max((float(m["range"]) for m in self.models[model].get("mounts", ())), default=0.0)

    def _take(self, event: Event) -> None:
        if event["turn"] != self.moment.turn:
            self.moved, self.fired = set(), set()
        self.moment.take(event)
        if event["event"] != "supported":  # that is fire from off the table
            self.fired.update(firers_in(event))
        model: str = event.get("model", "")
        match event["event"]:
            case "placed" | "embarked":
                self.met.add(model)
                self.gone.pop(model, None)
                self.hidden.pop(model, None)
            case "removed":
                self.met.add(model)
                self.gone[model] = event.get("destroyed", True)
                self.hidden.pop(model, None)
                self.carries.pop(model, None)
            case "moved":
                self.moved.add(model)
            case "supported" | "support-lost":
                self.carries.pop(model, None)
            case "terrain":
                self._ground = None
            case "edges":
                self.home = Edge(event["edges"][self.side])
            case "turn" | "initiative":
                self.first_player = event.get("first_player")
            case "points" if "to_win" in event or "gain" in event:
                whole = event.get("to_win", _HIGH_SCORE)
                self.points = {side: total / whole for side, total in event["points"].items()}
            case "acted" if self.side in self.moment.command_points:
                self.moment.command_points[self.side] -= event.get("cp", 0)
            case "broken":
                self.broken.update(event["detachments"])
            case "roles":
                self.attacker = event["attacker"]
            case _ if "seen_by" in event:
                self._take_secret(event)

    def _take_secret(self, event: Event) -> None:
        match event:
            case {"event": "objective", "objective": mission}:
                self.mission = mission
            case {"event": "command-points", "dice": dice}:
                self.moment.command_points[self.side] = sum(dice)
            case {"event": "enlisted", "detachments": force}:
                picked = {model for name in force for model in self.detachments[name]}
                self.met = {model for model in self.met if model in picked or not self.owns(model)}
            case {"event": "decided", "topic": "conceal", "subject": name, "answer": counter}:
                self.hidden |= dict.fromkeys(self.members(name), str(counter))
            case {"event": "hid", "detachment": name, "marker": counter}:
                self.hidden |= dict.fromkeys(self.members(name), str(counter))
            case {"event": "decided", "topic": "cargo", "answer": name}:
                self.carries |= dict.fromkeys(self.members(name), "cargo")
            case {"event": "face-down", "model": model, "value": value}:
                self.carries[model] = f"hides-{value}"
            case {"event": "spy-aboard", "model": model}:
                self.carries[model] = "spy"
            case {"event": "support-taken", "model": model, "support": support}:
                self.carries[model] = support

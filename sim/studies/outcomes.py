"""What a study keeps of one battle, and how that is counted from its events."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field

from sim.engine.clerk import Event
from sim.engine.moments import firers_in
from sim.engine.record_schema import Number, Turn

_FIGHTING = frozenset({"blow", "fought", "stomped", "rammed", "overran", "scaled", "stormed"})

Place = tuple[Number, Number]
_Tally = Annotated[int, Field(ge=0, le=10**9)]


class Unit(NamedTuple):
    """A type of model on one side; or one squad, by its id, in a game that has squads."""

    side: str
    type: str


class Deeds(NamedTuple):
    """What the models of a unit type did. Turns are summed over the models."""

    fielded: _Tally = 0
    kills: _Tally = 0
    friendly_kills: _Tally = 0
    losses: _Tally = 0
    turns: _Tally = 0
    firing_turns: _Tally = 0
    idle_turns: _Tally = 0


class Outcome(BaseModel):
    battle: _Tally
    seed: int
    swapped: bool
    failure: str | None = None
    winner: str | None = None
    ended: str = "failed"
    turns: Turn = 0
    first_player: str | None = None
    edges: dict[str, str] = {}
    points: dict[str, Annotated[int | float, Field(ge=-1e12, le=1e12)]] = {}
    units: list[tuple[Unit, Deeds]] = []
    deaths: dict[str, list[Place]] = {}
    firings: dict[str, list[Place]] = {}


def units_by_model(header: Mapping[str, Any]) -> dict[str, Unit]:
    key = "detachment" if header.get("squads") else "type"
    return {model["id"]: Unit(model["side"], model[key]) for model in header["models"]}


def tally(events: Iterable[Event], units: Mapping[str, Unit]) -> dict[str, Any]:
    """An outcome's fields, from a battle's events and the unit type of each model."""
    count = _Count(units)
    for event in events:
        count.take(event)
    return count.finished()


class _Count:
    def __init__(self, units: Mapping[str, Unit]) -> None:
        self.units = units
        self.facts: dict[str, Any] = {"turns": 0}
        self.deeds: defaultdict[Unit, Counter[str]] = defaultdict(Counter)
        self.deaths: defaultdict[str, list[Place]] = defaultdict(list)
        self.firings: defaultdict[str, list[Place]] = defaultdict(list)
        self.fielded: set[str] = set()
        self.on_table: set[str] = set()
        self.last_seen: dict[str, Any] = {}
        self.aboard: dict[str, str] = {}
        self.present: set[str] = set()
        """The models that have been on the table in this turn."""
        self.idle: set[str] = set()
        self.fired: dict[tuple[str, Place | None], None] = {}

    def take(self, event: Event) -> None:
        if event["turn"] != self.facts["turns"]:
            self._end_turn()
            self.facts["turns"] = event["turn"]
        kind, model = event["event"], event.get("model", "")
        if kind == "moved":
            self._arrive(model, event["path"][-1])
        elif kind == "placed":
            self._arrive(model, event["pose"])
        elif firers := firers_in(event):
            self.idle.difference_update(firers)
            self.fired |= {(firer, self._place(firer)): None for firer in firers}
        elif kind in _FIGHTING:
            self.idle.discard(model)
        elif kind == "assault":
            self.idle.difference_update(*event["models"])
        elif kind == "embarked":
            self._leave(model)
            self.fielded.add(model)
            self.aboard[model] = event["vehicle"]
        elif kind == "removed":
            self._leave(model)
            if event.get("destroyed", True):
                self._destroy(model, event.get("by"))
        elif kind in ("turn", "initiative"):
            self.facts["first_player"] = self.facts.get("first_player") or event.get("first_player")
        elif kind in ("edges", "ended"):
            self.facts |= {k: event[k] for k in ("edges", "winner", "points") if k in event}
            if kind == "ended":
                self.facts["ended"] = event.get("ended", "victory" if event["winner"] else "draw")

    def finished(self) -> dict[str, Any]:
        self._end_turn()
        for model in self.fielded:
            self.deeds[self.units[model]]["fielded"] += 1
        units = [(unit, Deeds(**self.deeds[unit])) for unit in sorted(self.deeds)]
        return self.facts | {"units": units, "deaths": self.deaths, "firings": self.firings}

    def _arrive(self, model: str, pose: Any) -> None:
        self.last_seen[model] = pose
        self.aboard.pop(model, None)
        self.idle.discard(model)
        for models in (self.fielded, self.on_table, self.present):
            models.add(model)

    def _leave(self, model: str) -> None:
        self.on_table.discard(model)
        self.idle.discard(model)

    def _place(self, model: str) -> Place | None:
        """A passenger is where its vehicle is. A model that never came out of hiding is nowhere."""
        pose = self.last_seen.get(self.aboard.get(model, model))
        return None if pose is None else (round(pose[0], 2), round(pose[1], 2))

    def _destroy(self, model: str, by: str | None) -> None:
        unit = self.units[model]
        self.fielded.add(model)
        self.deeds[unit]["losses"] += 1
        if by and by in self.units and by != model:
            killer = self.units[by]
            self.deeds[killer]["friendly_kills" if killer.side == unit.side else "kills"] += 1
        if place := self._place(model):
            self.deaths[unit.side].append(place)

    def _end_turn(self) -> None:
        firers = {model for model, _ in self.fired}
        if self.facts["turns"]:  # turn 0 is the set-up
            turn = {"turns": self.present | firers, "firing_turns": firers, "idle_turns": self.idle}
            for deed, models in turn.items():
                for model in models:
                    self.deeds[self.units[model]][deed] += 1
        for model, place in self.fired:
            if place:
                self.firings[self.units[model].side].append(place)
        self.present, self.idle, self.fired = set(self.on_table), set(self.on_table), {}

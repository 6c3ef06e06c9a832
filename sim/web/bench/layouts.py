"""A scene or a scenario, as its file lays it out."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from geometry import Pose
from sim import files
from sim.engine.kits import Entry
from sim.engine.moments import at_line
from sim.engine.protocols import Scenario
from sim.engine.records import Record
from sim.engine.scenes import Scene
from sim.engine.yardsticks import INCHES, yardstick_of
from sim.render.films import Film
from sim.render.films.format import Whole, short
from sim.web.standing import Standing
from sim.web.uploads import mapless, parsed, scenario_in, set_up
from terrain import centimetres


def found_at(data: Any, keys: tuple[str | int, ...]) -> Any:
    for key in keys:
        data = data[key]
    return data


def pose_in(place: Any, facing: float = 0.0) -> Pose:
    """From `[x, y]` or `[x, y, facing]` as a file has it."""
    return Pose(centimetres(place[0]), centimetres(place[1]), float([*place, facing][2]))


class Layout:
    """Making one checks the file, just as the commands would."""

    def __init__(self, data: Mapping[str, Any], name: str) -> None:
        self.data, self.name = mapless(data, name), name
        self.game = files.game_of(data, Path(name))
        self.scenario: Scenario | None = None
        self.entries: list[Entry] = []
        """Those of a scenario that could be put on the table."""
        if files.is_scene(data):
            self.record = self.scene.record
        else:
            self.scenario = scenario_in(data, name)
            self.entries = list(self.game.kit.entries(self.scenario)) if self.game.kit else []
            self.record = self._set_up(self.scenario)
        self.standing = Standing(self.record)
        self.pieces = {
            str(piece.get("id") or f"t{number + 1}").strip(): number
            for number, piece in enumerate(data.get("table", {}).get("terrain", ()))
        }
        """Where each piece of fixed terrain is in the file's list."""

    def _set_up(self, scenario: Scenario) -> Record:
        events = [
            {"event": "placed", "turn": 0, "model": model, "pose": pose_in(place)}
            for entry in self.entries
            for model, place in zip(
                entry.models[0], found_at(self.data, entry.keys).get("at") or (), strict=False
            )
        ]
        return set_up(scenario, events)

    @cached_property
    def scene(self) -> Scene:
        if self.scenario is None:
            return self.game.load_scene(self.data, self.name, Path(self.name))
        return self.game.scene_at(self.scenario, at_line(self.record, len(self.record.events) + 1))

    @cached_property
    def film(self) -> Whole:
        return Film.of(self.record)

    @property
    def size(self) -> complex:
        table = self.record.header["table"]
        return complex(table["width"], table["depth"])

    @property
    def square(self) -> float | None:
        """The side of a square, in a game that is played on them."""
        return self.record.header.get("square")

    @property
    def in_inches(self) -> bool:
        return yardstick_of(self.record.header) is INCHES

    def written(self, length: float) -> float | str:
        """Some centimetres, as a file should have them."""
        if not self.in_inches:
            return short(length)
        return f"{round(length / INCHES.size, 4) + 0.0:.10g}in"

    def shown(self, length: Any) -> str:
        """A file's length for a field, where a bare number would be taken for the game's unit."""
        return str(length if isinstance(length, str) else self.written(length))

    def model_number(self, model: str) -> int:
        """Its place in a scene's list."""
        return [str(each["id"]).strip() for each in self.data["models"]].index(model)

    def entry_of(self, model: str) -> Entry:
        return next(entry for entry in self.entries if model in entry.models[0])


@lru_cache(maxsize=8)
def layout_of(text: str, name: str) -> Layout:
    return Layout(parsed(text, name), name)

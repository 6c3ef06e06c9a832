"""Files that come from the page. None of them can name a file on the server's disk."""

import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import Base64Bytes, BaseModel, Field

from sim import files
from sim.engine.clerk import Event
from sim.engine.protocols import Scenario
from sim.engine.records import FORMAT, VERSION, Record
from sim.games import built_in_scenarios, example_scenes
from sim.standalone import as_toml
from sim.web.errors import MissingError
from terrain import FileError
from terrain.files import read_text
from terrain.parsing import parse_toml
from terrain.validation import unknown


class Upload(BaseModel):
    name: str = Field(max_length=300)
    data: Base64Bytes

    @contextmanager
    def on_disk(self, stem: str = "upload") -> Iterator[Path]:
        """A copy for the usual readers, under a name of our own. Their errors cite the user's."""
        with tempfile.TemporaryDirectory(prefix="hulldown-") as folder:
            path = Path(folder) / stem
            path.write_bytes(self.data)
            try:
                yield path
            except FileError as error:
                raise FileError(str(error).replace(str(path), self.name)) from None

    def text(self) -> str:
        with self.on_disk() as path:
            return read_text(path)


def built_in_text(name: str) -> str:
    """Only a whole built-in name will do: the commands would also take a path."""
    known = built_in_scenarios() | example_scenes()
    if name not in known:
        raise MissingError(unknown("scenario", name, known))
    return read_text(known[name])


def parsed(text: str, name: str) -> dict[str, Any]:
    return files.tidied(parse_toml(text, name), name)


def map_named_in(data: Mapping[str, Any]) -> str | None:
    table = data.get("table")
    return str(table["map"]) if isinstance(table, Mapping) and "map" in table else None


def mapless(data: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    """Data that is safe to give to a game, which would look for a map or roster on this disk."""
    if map_named_in(data) is not None:
        raise FileError(f"{name}: table.map: open the file in Lay out, which asks for its map")
    files.refuse_outside_files(data, name)
    return data


def scenario_in(data: Mapping[str, Any], name: str) -> Scenario:
    if files.is_scene(data):
        raise FileError(f"{name}: is a scene, with no 'sides' to play")
    return files.game_of(data, Path(name)).load(mapless(data, name), name, Path(name))


def with_roster(data: Mapping[str, Any], name: str, side: int, roster: Upload) -> str:
    """The text of a scenario, with an army builder's file spelt out in place of one side."""
    scenario, source = scenario_in(data, name), Path(name)
    if (desk := scenario.game.rosters) is None or side not in range(len(scenario.sides)):
        raise FileError(f"{name}: has no such side that a roster could replace")
    # A roster takes the first side's place, and the side is named after its file.
    sides = list(data["sides"].items())
    sides.insert(0, sides.pop(side))
    stem = re.sub(r"[^A-Za-z0-9]+", "-", roster.name.rpartition(".")[0])[:40].strip("-")
    with roster.on_disk(f"{stem or 'army'}.roster") as path:
        whole = desk.expanded(desk.enlisted({**data, "sides": dict(sides)}, [path], source), source)
    sides = list(whole["sides"].items())
    sides.insert(side, sides.pop(0))
    return as_toml({**whole, "sides": dict(sides)})


def set_up(scenario: Scenario, events: Iterable[Event] = (), seed: int = 0) -> Record:
    """A record with the table as it is before any event, and with no seed."""
    named = {"game": scenario.game.name, "scenario": scenario.name, "title": scenario.title}
    header = {"format": FORMAT, "version": VERSION, **named}
    return Record.of(header | scenario.header(scenario.start(seed)), events)

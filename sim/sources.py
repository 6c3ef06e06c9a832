"""Telling what a user's file is, and opening it as a scene to measure."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from sim import files, library
from sim.engine import moments
from sim.engine.absences import absences
from sim.engine.battle import Battle
from sim.engine.errors import NoSuchMomentError
from sim.engine.measuring import Measurement
from sim.engine.protocols import Scenario
from sim.engine.records import FORMAT, Record
from sim.engine.replay import first_difference
from sim.engine.scenes import Scene, names_in
from sim.files import Source
from sim.games import example_scenes
from terrain import FileError
from terrain.files import read_text
from terrain.maps import is_map
from terrain.spelling import spelt_as

_ROSTER = '"hulldown-campaign"'

Measurable: TypeAlias = Source | Mapping[str, Any] | Record | Battle | Scenario


class Found(NamedTuple):
    kind: Literal["scenario", "scene", "record", "map", "table", "roster"]
    name: str
    path: Path


def identify(source: Source, *, rosters: bool = False) -> Found:
    """What a name or a file is. A file is told by what it holds, where its name does not say.

    A roster is refused with advice, unless `rosters` are welcome.
    """
    if isinstance(source, str) and source in example_scenes() and not Path(source).is_file():
        return Found("scene", source, example_scenes()[source])
    name, path = files.find_scenario(source)
    if rosters and files.is_roster(path):
        return Found("roster", name, path)
    files.refuse_roster(path)
    if is_map(path):
        return Found("map", name, path)
    opening = read_text(path, fallback="cp1252").lstrip()[:2000]
    if path.suffix.lower() == ".jsonl" or (opening.startswith("{") and FORMAT in opening):
        return Found("record", name, path)
    if opening.startswith("{") and _ROSTER in opening:
        raise FileError(f"{path}: is a campaign roster: see `hulldown campaign show`")
    if opening.startswith("{") or path.suffix.lower() == ".json":
        return Found("map", name, path)
    data = files.read_data(path)
    if "orders" in data and "sides" not in data:
        raise FileError(f"{path}: is a file of Orders: see `hulldown campaign new`")
    if data.keys() == {"table"}:
        return Found("table", name, path)
    return Found("scene" if files.is_scene(data) else "scenario", name, path)


def scene(
    source: Measurable,
    *,
    turn: int | None = None,
    line: int | None = None,
    table: Source | None = None,
    armies: Sequence[Source] = (),
    seed: int = 0,
    showing: tuple[str, ...] = (),
) -> Scene:
    """A scene from a scene file or its data, or from a battle, a record or a scenario.

    A battle is taken after the moves of a `turn`, or after a `line` of its record; or else at the
    last moment that the models in `showing` were all on the table. A scenario is first played that
    far with a `seed`, and by default only set up. Rosters replace the `armies` of either kind of
    file, in order.
    """
    path = Path("the scene" if isinstance(source, Mapping) else "the record")
    name, notes = "scene", tuple[str, ...]()
    if isinstance(source, str | PathLike):
        kind, name, path = identify(source)
        if kind in ("map", "table"):
            raise FileError(f"{path}: is a table with no models: name it as a scene's table")
        if kind == "scenario":
            source = library.load(source, table=table, armies=armies)
            table, armies = None, ()
        else:
            source = Record.read(path) if kind == "record" else files.read_data(path)
    if not isinstance(source, Mapping | Record | Battle):
        scenario = library.loaded(source)
        if table is not None or armies:
            what = "table" if table is not None else "armies"
            raise FileError(f"{scenario.name}: is loaded already: give the {what} to sim.load")
        notes = tuple(scenario.warnings())
        turn = 0 if turn is None and line is None else turn
        source = library.play(scenario, seed, last_turn=turn)
    if isinstance(source, Mapping):
        if turn or line is not None:
            raise NoSuchMomentError(f"{path}: is a scene, which has no turns or lines")
        data = files.with_armies(files.on_table(source, table), files.rosters_of(armies), path)
        return files.game_of(data, path).load_scene(data, name, path)
    if table is not None:
        raise FileError(f"{path}: a record keeps the table that it was played on")
    if armies:
        raise FileError(f"{path}: a record keeps the armies that it was played with")
    record = source.record if isinstance(source, Battle) else source
    scenario = library.scenario_of(record, path)
    moment = _moment(record, turn, line, showing)
    try:
        found = scenario.game.scene_at(scenario, moment)
    except Exception:
        # A game trusts its own events. The fault is the record's if the rules would not write it.
        if difference := first_difference(record, scenario):
            raise FileError(f"{path}: is damaged, and cannot be measured: {difference}") from None
        raise
    found.absences = absences(record, moment)
    found.table.notes += notes
    return found


def _moment(
    record: Record, turn: int | None, line: int | None, showing: tuple[str, ...]
) -> moments.Moment:
    if turn is not None and line is not None:
        raise NoSuchMomentError("give a turn or a line, not both")
    if line is not None:
        return moments.at_line(record, line)
    if turn is not None:
        return moments.after_moves(record, turn)
    known = names_in(record.header["models"])
    return moments.last_with(record, [spelt_as(str(name), known) for name in showing])


def measure(
    source: Measurable,
    model: str,
    target: str | None = None,
    *,
    turn: int | None = None,
    armies: Sequence[Source] = (),
) -> Measurement:
    """The ruling on one model's shots at another; or, with no target, what the model sees.

    >>> ruling = measure("scene", "A", "B").weapons[1].ruling
    >>> ruling.weapon, str(ruling.verdict), ruling.needs
    ('las-cannon', 'in cover', 3)
    """
    showing = (model,) if target is None else (model, target)
    at = scene(source, turn=turn, armies=armies, showing=showing)
    return at.view(at.named(model)) if target is None else at.shot(*map(at.named, (model, target)))

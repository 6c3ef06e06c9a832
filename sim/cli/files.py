"""`list`, `new`, `check` and `export`."""

import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from sim.cli import provenance, rosters, terminal
from sim.cli.terminal import (
    Armies,
    AsJson,
    Force,
    OnTable,
    SetUpSeed,
    UsageError,
    aside,
    say,
    say_json,
)
from sim.games import built_in_scenarios

if TYPE_CHECKING:
    from sim.engine.bills import Bill
    from sim.engine.decisions import Decision
    from sim.engine.protocols import Commander, Scenario
    from terrain import Table


def list_scenarios(as_json: AsJson = False) -> None:
    """List the built-in scenarios."""
    listed = []
    for name, path in built_in_scenarios().items():
        data = tomllib.loads(path.read_text(encoding="utf-8"))
        listed.append({"name": name, **{key: data[key] for key in ("game", "title", "about")}})
    if as_json:
        say_json(listed)
        return
    for entry in listed:
        say(f"{entry['name']}\n    {entry['about']}")


def new(
    scenario: Annotated[
        str,
        typer.Argument(
            metavar="SCENARIO", help="A name from `hulldown list`, `scene` or `epic2/scene`."
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="A .toml file.")],
    armies: Armies = None,
    whole: Annotated[
        bool, typer.Option("--whole", help="Spell out rosters and maps, so that it stands alone.")
    ] = False,
    force: Force = False,
) -> None:
    """Write an editable, commented copy of a scenario or of an example scene."""
    from sim.sources import identify
    from terrain.files import read_text, write_text

    found = identify(scenario)
    if found.kind not in ("scenario", "scene"):
        raise UsageError(f"{found.path}: is a {found.kind}, not a scenario or a scene")
    terminal.check_new(output, [found.path, *(armies or ())], force)
    if found.kind == "scene" and (armies or whole):
        write_text(output, rosters.scene_with(found.path, armies or []))
    elif armies or whole:
        write_text(output, rosters.copy_with(found.path, armies or [], output, whole=whole))
    else:
        write_text(output, read_text(found.path))
    aside(f"Wrote {output}")


def check(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A scenario, scene, map, roster or record.")
    ],
    table: OnTable = None,
    armies: Armies = None,
    with_sources: Annotated[
        bool, typer.Option("--sources", help="Tell which figures are a book's, and which assumed.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Check a file, and say what it holds and what looks wrong."""
    from sim import files, library, sources
    from sim.engine.records import Record
    from terrain import Table, read_map, read_table

    terminal.announce_compiling()
    kind, _, path = sources.identify(file, rosters=True)
    if table and kind not in ("scenario", "scene"):
        raise UsageError(f"{path}: is a {kind}, which cannot take another --table")
    if armies and kind != "scenario":
        raise UsageError(f"{path}: is a {kind}, which cannot take an --army")
    if with_sources and kind != "scenario":
        raise UsageError(f"{path}: is a {kind}: --sources is for a scenario, with any --army")
    if kind == "roster":
        rosters.tell(files.roster_desk().review(path), file, as_json=as_json)
        return
    facts: dict[str, Any] = {}
    bills: dict[str, Bill] = {}
    designs: dict[str, tuple[int, str]] = {}
    if kind == "map":
        imported = read_map(path)
        ground, facts = imported.table, imported.counts
    elif kind == "table":
        ground = read_table(path)
    elif kind == "scene":
        scene = sources.scene(file, table=table)
        ground, facts = scene.table, {"models": len(scene.poses)}
    elif kind == "record":
        record = Record.read(path)
        ground = Table.from_json(record.header["table"])
        if not any(event["event"] == "ended" for event in record.events):
            note = "The battle has no end: it is unfinished, or the file is cut short."
            ground = Table(ground.width, ground.depth, ground.features, [note])
        facts = {"models": len(record.header["models"]), "turns": record.turns}
    else:
        scenario = library.load(file, table=table, armies=armies or ())
        header, notes = _set_up(scenario, path)
        laid_out = Table.from_json(header["table"])
        notes = [*scenario.warnings(), *notes]
        ground = Table(laid_out.width, laid_out.depth, laid_out.features, notes)
        facts, bills = {"models": len(header["models"])}, scenario.bills()
        designs, tagged = scenario.designs(), provenance.tagged_in(header)

    facts = {"features": len(ground.features), **facts}
    if as_json:
        size = {"width": ground.width, "depth": ground.depth}
        if bills:
            facts["prices"] = {side: bill.total for side, bill in bills.items()}
            facts["bills"] = {side: bill.items for side, bill in bills.items()}
            facts["designs"] = {name: price for name, (price, _) in designs.items()}
        if with_sources:
            facts["sources"] = provenance.to_json(tagged)
        say_json({"kind": kind, **size, **facts, "warnings": list(ground.notes)})
        return
    counts = ", ".join(f"{what} {count}" for what, count in facts.items())
    say(f"{file}: a sound {kind}. Table {ground.width:g} x {ground.depth:g} cm, {counts}.")
    for bill in bills.values():
        say(bill)
    for name, (price, told) in designs.items():
        say(f"The design {name} costs {price} points: {told}.")
    for note in ground.notes:
        say(f"Warning: {note}")
    if with_sources:
        provenance.tell(tagged)


class _Keen(NamedTuple):
    """A commander that puts down every piece that it has room for."""

    commander: "Commander"

    def decide(self, decision: "Decision", view: Any) -> Any:
        answer = self.commander.decide(decision, view)
        if answer is None and decision.kind == "pose":
            return next(filter(None, decision.menu), None)
        return answer


def _set_up(scenario: "Scenario", path: Path) -> tuple[dict[str, Any], list[str]]:
    """The header of a record that is only set up, and what had to be bent to get that far."""
    from sim import library
    from sim.engine.battle import Battle
    from sim.engine.errors import NoAnswerError
    from terrain import FileError

    advice = "give it more room, or fewer models"
    players = {s: _Keen(library.commander("random", scenario, s)) for s in scenario.sides}
    battle, read = Battle(scenario), 0
    while battle.decision and not battle.state.turn:
        # The first zone that has to grow settles it, and the rest would be the slowest to fill.
        for event in battle.events[read:]:
            if wider := event.get("wider"):
                what = f"{event['detachment'] or 'a counter'} unless its zone grows by {wider:g} cm"
                raise FileError(f"{path}: {event['side']} has no legal set-up for {what}: {advice}")
        read = len(battle.events)
        try:
            battle.answer(battle.ask(players[battle.decision.side]))
        except NoAnswerError as error:
            raise FileError(f"{path}: {error}: {advice}") from None
    bent = [event for event in battle.events if event["event"] in ("eased", "left-out")]
    return battle.record.header, list(
        dict.fromkeys(event["text"].removesuffix(".") for event in bent)
    )


def export(
    source: Annotated[str, typer.Argument(metavar="FILE", help="Anything that has a table.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="A .geojson file.")
    ],
    seed: SetUpSeed = 0,
) -> None:
    """Write a table as GeoJSON, in centimetres."""
    from terrain import write_geojson

    terminal.announce_compiling()
    terminal.check_outputs([output], [source])
    if output.suffix.lower() not in (".geojson", ".json"):
        raise UsageError(f"{output}: a table is exported as .geojson")
    table = _table_of(source, seed)
    terminal.warn(table.notes)
    write_geojson(table, output)
    aside(f"Wrote {output}")


def _table_of(source: str, seed: int) -> "Table":
    from sim import sources
    from terrain import read_table

    kind, _, path = sources.identify(source)
    if kind in ("map", "table"):
        return read_table(path, seed=seed)
    return sources.scene(source, seed=seed).table


def schema(
    game: Annotated[str, typer.Argument(metavar="GAME", help="A file's `game`, such as epic1.")],
    scene: Annotated[bool, typer.Option("--scene", help="For scenes, not scenarios.")] = False,
) -> None:
    """Print the JSON Schema with which an editor checks a file as it is typed."""
    from sim.engine.forms import json_schema
    from sim.files import FILE_VERSION, game_of

    known = game_of({"version": FILE_VERSION, "game": game.strip().lower()}, Path("GAME"))
    kind = "scene" if scene else "scenario"
    say_json(json_schema(known.forms[kind], f"A Hulldown {kind} of {known.name}"))

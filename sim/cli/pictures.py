"""`render`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli import terminal
from sim.cli.terminal import OnTable, SetUpSeed, UsageError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from sim.engine.records import Record


def render(
    source: Annotated[
        str,
        typer.Argument(metavar="RECORD_OR_SCENARIO", help="A record, scenario, scene or map."),
    ],
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A .png, .svg or .pdf picture; or a report: .gif, .mp4, .html or .txt.",
        ),
    ],
    turn: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=0,
            help="One turn alone; 0 is the set-up. A record's picture shows its end, unless told.",
        ),
    ] = None,
    sheet: Annotated[
        bool, typer.Option("--sheet", help="Draw a map for each turn. A PDF has the story too.")
    ] = False,
    speed: Annotated[
        float, typer.Option(metavar="X", help="Run an animation so many times as fast.")
    ] = 1.0,
    side: Annotated[
        str | None, typer.Option(metavar="NAME", help="Show only what this side may know.")
    ] = None,
    chain: Annotated[bool, typer.Option("--chain", help="Show each detachment's chain.")] = False,
    arcs: Annotated[bool, typer.Option("--arcs", help="Show the weapons' arcs.")] = False,
    ids: Annotated[bool, typer.Option("--ids", help="Label every model, even in a crowd.")] = False,
    seen_by: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Draw a sight map for a side, detachment or model."),
    ] = None,
    table: OnTable = None,
    seed: SetUpSeed = 0,
) -> None:
    """Draw a turn, a set-up, a scene or a map; or make a report of a whole battle."""
    from sim import render, sources
    from terrain import read_table

    terminal.announce_compiling()
    terminal.check_outputs([output], [source, table])
    aids = {"chain": chain, "arcs": arcs, "ids": ids}
    form = render.check_report(output, speed=speed, **aids)
    if sheet and form not in render.FORMATS:
        raise UsageError(f"{output}: a --sheet is a .png, .svg or .pdf file")
    reporting = sheet or form not in render.FORMATS
    kind, _, path = sources.identify(source)
    if table and kind not in ("scenario", "scene"):
        raise UsageError(f"{path}: is a {kind}, which cannot take another --table")
    if seen_by is not None:
        if chain or arcs:
            raise UsageError("a sight map has no chains or arcs")
        if reporting or side is not None:
            raise UsageError("a sight map is one .png, .svg or .pdf, with no --sheet or --side")
        render.save(_sight_map(source, seen_by, turn, table, seed), output)
    elif kind in ("map", "table"):
        if turn or chain or arcs:
            raise UsageError(f"{path}: is a {kind}, which has no turns, chains or arcs")
        if reporting or side is not None:
            raise UsageError(f"{path}: is a {kind}, which has no sides and no battle to report")
        ground = read_table(path, seed=seed)
        terminal.warn(ground.notes)
        render.save(render.table_picture(ground), output)
    else:
        if kind == "scenario" and not reporting:
            turn = turn or 0
        record = _record_of(source, turn, table, seed)
        record = record if side is None else _copy_for(side, record)
        if reporting:
            render.report(record, output, turn, speed=speed, **aids)
        else:
            render.save(render.snapshot(record, turn, **aids), output)
    terminal.aside(f"Wrote {output}")


def _record_of(source: str, turn: int | None, table: str | None, seed: int) -> "Record":
    """A scenario is played to the end of a turn, or of the battle."""
    from sim import library, sources
    from sim.engine.records import Record

    kind, _, path = sources.identify(source)
    if kind == "record":
        return Record.read(path)
    if kind == "scene":
        scene = sources.scene(source, turn=turn, table=table)
        terminal.warn(scene.table.notes)
        return scene.record
    scenario = library.load(source, table=table)
    terminal.warn(scenario.warnings())
    return library.play(scenario, seed, last_turn=turn).record


def _copy_for(side: str, record: "Record") -> "Record":
    from terrain.validation import unknown

    sides = dict.fromkeys(model["side"] for model in record.header["models"])
    if side not in sides:
        raise UsageError(unknown("side", side, sides))
    return record.seen_by(side)


def _sight_map(source: str, name: str, turn: int | None, table: str | None, seed: int) -> "Figure":
    from sim import render, sources

    scene = sources.scene(source, turn=turn, table=table, seed=seed)
    viewers = [scene.footprint(model) for model in scene.models_of(name)]
    return render.sight_map_picture(
        scene.table,
        scene.sight_map(name),
        [each.geometries[0].buffer(each.radii[0]) for each in viewers],
        count=len(viewers) > 1,
        title=f"What {name} sees",
    )

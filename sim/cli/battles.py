"""`play` and `replay`."""

import secrets
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli import terminal
from sim.cli.terminal import Armies, AsJson, Commanders, OnTable, aside, say, say_json

if TYPE_CHECKING:
    from sim.engine.records import Record

DIFFERS = 1


def play(
    scenario: Annotated[
        str, typer.Argument(metavar="SCENARIO", help="A file, or a name from `hulldown list`.")
    ],
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Repeats a battle. A new one is drawn if none.")
    ] = None,
    commanders: Commanders = "tactician,tactician",
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the battle as JSON Lines.")
    ] = None,
    snapshot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the battle: .png, .svg or .pdf.")
    ] = None,
    table: OnTable = None,
    armies: Armies = None,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Tell only the result.")] = False,
    as_json: AsJson = False,
) -> None:
    """Play a battle, and tell its story."""
    from sim import library, render

    terminal.announce_compiling()
    terminal.check_outputs([record, snapshot], [scenario, table, *(armies or ())])
    if snapshot:
        render.check_format(snapshot)
    loaded = library.load(scenario, table=table, armies=armies or ())
    terminal.warn(loaded.warnings())
    seed = secrets.randbelow(terminal.FRESH_SEEDS) if seed is None else seed
    names = terminal.commander_names(commanders, len(loaded.sides))
    with redirect_stdout(sys.stderr):  # a user's own commander may print
        battle = library.play(loaded, seed, names)
    played, result = battle.record, battle.result
    assert result is not None
    if record:
        played.write(record)
    if snapshot:
        render.save(render.snapshot(played), snapshot)

    if as_json:
        outcome = {"winner": result.winner, "turns": result.turns, "ended": result.ended}
        seats = dict(zip(loaded.sides, names, strict=True))
        about = {"seed": seed, "scenario": loaded.name, "commanders": seats, "text": result.text}
        say_json(outcome | about)
    else:
        say(f"{loaded.title}, seed {seed}: {' against '.join(names)}.")
        if quiet:
            say(result.text)
        else:
            _tell(played)
    for path in filter(None, (record, snapshot)):
        aside(f"Wrote {path}")


def _tell(record: "Record") -> None:
    for event in record.story():
        say(f"\n{event['text']}" if event["event"] in ("turn", "ended") else f"  {event['text']}")


def replay(
    record: Annotated[Path, typer.Argument(metavar="RECORD", help="From `play --record`.")],
    story: Annotated[bool, typer.Option("--story", help="Tell the battle's story too.")] = False,
    as_json: AsJson = False,
) -> None:
    """Run a record through the rules again, and name the first difference. Exits 1 on one."""
    from sim import library
    from sim.engine.records import Record
    from sim.games import game_named

    terminal.announce_compiling()
    read = Record.read(record)
    difference = library.replay(record)
    then, now = read.header["rules_revision"], game_named(read.header["setup"]["game"]).revision
    finished = any(event["event"] == "ended" for event in read.events)
    if then != now:
        aside(
            f"Note: this was played under revision {then} of the rules, and they are now at {now}."
        )
    if as_json:
        found = difference and {"line": difference.line, "what": difference.what}
        state = {"finished": finished, "rules_revised": then != now}
        say_json({"identical": difference is None, "difference": found, **state})
    else:
        if story:
            _tell(read)
        ending = "" if finished else ", but the battle is unfinished"
        stands = f"all {len(read.events)} events follow from the rules{ending}."
        say(f"{record}: {difference or stands}")
    if difference:
        raise typer.Exit(DIFFERS)

"""The `hulldown` command. Commands import what they need as they run, so `--help` is instant."""

import io
import sys
from collections.abc import Callable
from importlib.metadata import version
from typing import Annotated

import typer

from sim.cli import battles, campaigns, files, measuring, pictures, serving, studies
from sim.cli.terminal import reporting_mistakes

app = typer.Typer(
    name="hulldown",
    help="A geometry-accurate battlefield simulator for tabletop wargames.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

_COMMANDS: dict[str, Callable[..., None]] = {
    "list": files.list_scenarios,
    "play": battles.play,
    "replay": battles.replay,
    "render": pictures.render,
    "measure": measuring.measure,
    "serve": serving.serve,
    "study": studies.study,
    "new": files.new,
    "check": files.check,
    "export": files.export,
    "schema": files.schema,
}
for name, command in _COMMANDS.items():
    app.command(name)(reporting_mistakes(command))

_campaign = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
for command in campaigns.COMMANDS:
    _campaign.command()(reporting_mistakes(command))
app.add_typer(_campaign, name="campaign", help="Lead two Orders of Titans through a campaign.")


def _tell_version(asked: bool) -> None:
    if asked:
        print(f"hulldown {version('hulldown')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_tell_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    app(prog_name="hulldown")

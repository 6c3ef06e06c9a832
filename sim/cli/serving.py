"""`serve`."""

from pathlib import Path
from typing import Annotated

import typer

from sim.cli import terminal
from sim.cli.terminal import UsageError, aside, say

_EXTRA = ("fastapi", "starlette", "tomlkit", "uvicorn")


def serve(
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any that is free.")
    ] = 8040,
    folder: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", envvar="HULLDOWN_BATTLES", help="Where battles are kept."),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
) -> None:
    """Lay out, measure, play and watch in your browser. Only this computer can connect."""
    import sys
    import webbrowser

    try:
        from sim.web.server import Server
        from sim.web.shelf import usual_folder
    except ModuleNotFoundError as error:
        if error.name not in _EXTRA:
            raise
        raise UsageError(f"serve needs {error.name}: pip install 'hulldown[web]'") from None

    terminal.announce_compiling()
    folder = folder or usual_folder()
    server = Server(port, folder)
    say(server.address)
    sys.stdout.flush()
    aside(f"Battles are kept in {folder}. Ctrl-C stops the server.")
    if browser:
        webbrowser.open(server.address)
    server.run()

"""What all commands share: their common options, and how they speak."""

import functools
import json
import os
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any, ParamSpec

import typer

Arguments = ParamSpec("Arguments")

BAD_INPUT = 2
FRESH_SEEDS = 1_000_000

Armies = Annotated[
    list[Path] | None,
    typer.Option(
        "--army",
        metavar="ROSTER",
        help="A roster to take a side's place, in the sides' order.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value instead of words.")]
Commanders = Annotated[
    str,
    typer.Option(metavar="A,B", help="For each side: tactician, planner, random or module:Class."),
]
Force = Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")]
OnTable = Annotated[
    str | None,
    typer.Option(
        "--table", metavar="FILE", help="Use the table of a map, or of another scenario or scene."
    ),
]
SetUpSeed = Annotated[
    int, typer.Option(metavar="N", help="The seed that a scenario is played with.")
]

# Control characters, and those that reorder a line, would let a name rewrite the terminal.
_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
COMPILING = "Compiling the measurement kernels. This takes a minute or two, and happens only once."


class UsageError(ValueError):
    """Options that make no sense together."""


def printable(text: object) -> str:
    r"""
    >>> printable("red \x1b[31m")
    'red \\x1b[31m'
    """
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], str(text))


def say(text: object = "") -> None:
    print(printable(text))


def aside(text: object) -> None:
    """For all that is not the answer, so that the answer can be piped."""
    print(printable(text), file=sys.stderr, flush=True)


def say_json(value: Any) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def warn(notes: Iterable[str]) -> None:
    for note in notes:
        aside(f"Note: {note}")


def announce_compiling() -> None:
    from geometry.kernels.compiler import on_first_compile

    on_first_compile(lambda: aside(COMPILING))


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[str | Path | None]) -> None:
    """Refuse, before any work is done, an output that cannot be written or would destroy a file."""
    from sim.files import files_read_with
    from terrain.files import check_writable

    taken: list[str | Path] = list(filter(None, inputs))
    paths = list(filter(None, outputs))
    if any(map(os.path.isfile, paths)):
        taken += [each for given in taken for each in files_read_with(given)]
    for path in paths:
        check_writable(path)
        if any(_is_same(path, other) for other in taken):
            raise UsageError(f"{path}: is already used by this command: name another file")
        taken.append(path)


def _is_same(path: Path, other: str | Path) -> bool:
    """Some disks ignore letter case, so files that exist are not told apart by their names."""
    if os.path.exists(path):
        return os.path.exists(other) and path.samefile(other)
    return os.path.realpath(path) == os.path.realpath(other)


def check_new(output: Path, inputs: Iterable[Path | None], force: bool) -> None:
    """As `check_outputs`, for a file that a player may have put work into."""
    check_outputs([output], inputs)
    if output.is_file() and output.stat().st_size and not force:
        raise UsageError(f"{output}: already exists: name another file, or add --force")


def commander_names(given: str, sides: int) -> list[str]:
    """One name stands for every side."""
    names = [name.strip() for name in given.split(",")]
    return names * sides if len(names) == 1 else names


def reporting_mistakes(command: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """A user's mistake becomes a message. Any other error is a fault, and keeps its traceback."""

    @functools.wraps(command)
    def run(*arguments: Arguments.args, **options: Arguments.kwargs) -> None:
        try:
            command(*arguments, **options)
        except ValueError as error:
            if type(error).__module__.partition(".")[0] not in ("geometry", "terrain", "sim"):
                raise
            aside(f"Error: {error}")
            raise typer.Exit(BAD_INPUT) from None

    return run

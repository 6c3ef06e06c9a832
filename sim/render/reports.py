"""A report of a battle, in whatever form its file's name asks for."""

import math
import shutil
from os import PathLike
from pathlib import Path

from sim.engine.records import Record, as_record
from sim.render import telling
from sim.render.files import FORMATS, check_format, house_style, save
from terrain.errors import FileError
from terrain.files import replacing, write_text

ANIMATIONS = ("gif", "mp4")
REPORTS = (*FORMATS, *ANIMATIONS, "html", "txt")
SLOWEST, FASTEST = 0.1, 100.0

_SHEET_PIXELS = 16e6
_OPTIONS = {
    "chain": FORMATS,
    "arcs": FORMATS,
    "ids": (*FORMATS, *ANIMATIONS),
    "speed": ANIMATIONS,
}


def check_report(path: str | PathLike[str], *, speed: float = 1.0, **aids: bool) -> str:
    """The form of report that a name asks for, or `FileError` if it could not be made so."""
    kind = check_format(path, REPORTS)
    for option, given in (aids | {"speed": speed != 1}).items():
        if given and kind not in _OPTIONS[option]:
            forms = ", ".join(f".{each}" for each in _OPTIONS[option])
            raise FileError(f"{path}: '{option}' is only for these files: {forms}")
    if not SLOWEST <= speed <= FASTEST:
        raise FileError(f"{path}: the speed must be from {SLOWEST:g} to {FASTEST:g}, not {speed:g}")
    if kind == "mp4":
        _ffmpeg(path)
    return kind


def report(
    record: Record | str | PathLike[str],
    path: str | PathLike[str],
    turn: int | None = None,
    *,
    speed: float = 1.0,
    chain: bool = False,
    arcs: bool = False,
    ids: bool = False,
) -> None:
    """Write a report of a whole battle, or of one turn. The name's ending gives its form.

    .png and .svg are a sheet of maps, and .pdf a page for each turn with its story. .gif and .mp4
    are animations, .html is a page to play and explore, and .txt is the written log.
    """
    aids = {"chain": chain, "arcs": arcs, "ids": ids}
    kind, path = check_report(path, speed=speed, **aids), Path(path)
    record = as_record(record)
    telling.check_turn(record, turn)
    if kind == "txt":
        write_text(path, telling.story(record, turn))
    elif kind in FORMATS:
        _write_sheet(record, path, kind, turn, aids)
    else:
        _write_film(record, path, kind, turn, speed, ids)


def _write_sheet(
    record: Record, path: Path, kind: str, turn: int | None, aids: dict[str, bool]
) -> None:
    from sim.render.sheets import booklet, sheet

    if kind == "pdf":
        pages = booklet(record, turn, **aids)
        with replacing(path) as draft:
            draft.write_bytes(pages)
    else:
        figure = sheet(record, turn, **aids)
        fitting = math.sqrt(_SHEET_PIXELS / figure.get_size_inches().prod())
        save(figure, path, dpi=min(figure.dpi, fitting))


def _write_film(
    record: Record, path: Path, kind: str, turn: int | None, speed: float, ids: bool
) -> None:
    from sim.render.films import Film
    from sim.render.movies.gif import write_gif
    from sim.render.movies.mp4 import write_mp4
    from sim.render.webpage import webpage

    film = Film.of(record, turn)
    if kind == "html":
        write_text(path, webpage(film))
        return
    with house_style(), replacing(path) as draft:
        if kind == "gif":
            write_gif(film, draft, speed, ids=ids)
        else:
            write_mp4(film, draft, speed, _ffmpeg(path), ids=ids)


def _ffmpeg(path: str | PathLike[str]) -> str:
    if found := shutil.which("ffmpeg"):
        return found
    raise FileError(
        f"{path}: an .mp4 needs the program ffmpeg, which is not on the PATH:"
        " install it, or end the name in .gif"
    )

"""A scenario or scene file as its game takes it: found, read, and joined to maps and rosters."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from sim.engine.errors import UnknownNameError
from sim.engine.protocols import Game
from sim.engine.rosters import RosterDesk
from sim.games import built_in_scenarios, game_named, game_names, lexicon
from terrain import FileError
from terrain.files import named_file, read_toml
from terrain.maps import is_map
from terrain.parsing import check_version
from terrain.schema import TableFile
from terrain.spelling import Lexicon, folded, respelt, spelt_as
from terrain.validation import unknown, validated

Source: TypeAlias = str | os.PathLike[str]

FILE_VERSION = 1
_ROSTER = re.compile(
    rb'<(\w+:)?roster[\s>]|^\W*"roster"\s*:\s*\{|"(gameSystemId|battleScribeVersion)"\s*:'
)


def find_scenario(name: Source) -> tuple[str, Path]:
    """The name and file of a scenario: a user's file, a built-in name, or a clear part of one."""
    path, known = Path(name), built_in_scenarios()
    wanted = folded(str(name))
    if wanted not in known and (os.path.isfile(path) or path.suffix or not isinstance(name, str)):
        return path.stem.encode(errors="replace").decode(), path  # a name may not be text
    matches = [each for each in known if wanted in (each, each.partition("/")[2])] or [
        each for each in known if wanted and wanted in each
    ]
    # A scenario's name begins those of its variants, and stands for the plain one.
    shorts = [f"{each.partition('/')[2]}-" for each in matches]
    matches = [each for each in matches if not each.partition("/")[2].startswith(tuple(shorts))]
    if len(matches) > 1:
        raise UnknownNameError(f"{name!r} could be {' or '.join(matches)}")
    if not matches:
        short = known if "/" in wanted else [each.partition("/")[2] for each in known]
        raise UnknownNameError(unknown("scenario", str(name), short))
    return matches[0], known[matches[0]]


def read_data(path: Path) -> dict[str, Any]:
    return tidied(read_toml(path), path)


def tidied(data: Mapping[str, Any], source: object) -> dict[str, Any]:
    """A file's data with its keys and names spelt as its game spells them."""
    top = {folded(key): value for key, value in data.items()}
    name = spelt_as(str(top.get("game")), game_names())
    if name not in game_names():
        return respelt(data, _Unplaced, Lexicon(), source)
    forms = game_named(name).forms
    return respelt(data, forms["scene" if is_scene(top) else "scenario"], lexicon(name), source)


class _Unplaced(TableFile):
    """The keys that are read before a file's game is known."""

    version: Any
    game: Any


def is_scene(data: Mapping[str, Any]) -> bool:
    return "models" in data and "sides" not in data


def game_of(data: Mapping[str, Any], source: Path) -> Game:
    """The game that a file is for, once its format version is known to be readable."""
    for key, example in (("version", FILE_VERSION), ("game", '"epic1"')):
        if key not in data:
            raise FileError(
                f"{source}: the key {key!r} is missing: add {key} = {example} at the top"
            )
    check_version(data["version"], FILE_VERSION, source)
    if data["game"] not in game_names():
        # The games' names are too much alike to guess which one was meant.
        choices = ", ".join(game_names())
        raise FileError(f"{source}: game: unknown game {data['game']!r}: choose from {choices}")
    return game_named(data["game"])


def scenario_data(path: Path, table: Source | None, armies: Sequence[Source]) -> Mapping[str, Any]:
    """What `load` hands to the game, with any rosters spelt out."""
    refuse_roster(path)
    data = on_table(read_data(path), table)
    if is_scene(data):
        raise FileError(f"{path}: is a scene, with no 'sides' to play: measure or render it")
    data = with_armies(data, rosters_of(armies), path)
    desk = game_of(data, path).rosters
    return desk.expanded(data, path) if desk else data


def rosters_of(armies: Sequence[Source]) -> list[Path]:
    rosters = [armies] if isinstance(armies, str | os.PathLike) else armies
    return [Path(each).absolute() for each in rosters]


def with_armies(
    data: Mapping[str, Any], rosters: Sequence[Path], source: Path
) -> Mapping[str, Any]:
    """A scenario's or a scene's data, with rosters in the places of its first sides."""
    if not rosters:
        return data
    if (desk := game_of(data, source).rosters) is None:
        raise FileError(
            f"{source}: its game takes no rosters: try the scenario {roster_desk().example}"
        )
    return (desk.paraded if is_scene(data) else desk.enlisted)(data, rosters, source)


def roster_desk() -> RosterDesk:
    """That of the game which reads rosters."""
    return next(filter(None, (game_named(name).rosters for name in reversed(game_names()))))


def is_roster(path: Path) -> bool:
    """Whether a file is from an army builder, by its extension or else by what it holds."""
    if path.suffix.lower() in (".ros", ".rosz"):
        return True
    if path.suffix.lower() in (".toml", ".jsonl") or not os.path.isfile(path):
        return False
    try:
        with path.open("rb") as file:
            opening = file.read(2**20)
    except OSError:
        return False
    if opening.startswith(b"PK"):
        return b".ros" in opening.lower()
    opening = opening.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return opening.startswith((b"<", b"{")) and bool(_ROSTER.search(opening))


def refuse_roster(path: Path) -> None:
    """For commands that need a table, which a roster lacks."""
    if is_roster(path):
        desk = roster_desk()
        desk.review(path)
        raise FileError(
            f"{path}: is a roster, which needs a scenario and an enemy: try `hulldown play"
            f" {desk.example} --army {shlex.quote(str(path))}`, with a second --army for the enemy"
        )


def names_of_files(data: Mapping[str, Any]) -> dict[str, object]:
    """The map and the rosters that a file's data names, by key."""
    sides = data.get("sides")
    holders = {"table.map": data.get("table")}
    holders |= {f"sides.{s}.roster": sides[s] for s in sides} if isinstance(sides, Mapping) else {}
    return {
        key: name
        for key, holder in holders.items()
        if isinstance(holder, Mapping) and (name := holder.get(key.rpartition(".")[2])) is not None
    }


def files_read_with(source: Source) -> list[Path]:
    """The map and the rosters that are opened when a file is."""
    path = Path(source)
    try:
        names = names_of_files(read_data(path)).values() if os.path.isfile(path) else ()
        return [named_file(name, path.parent) for name in names if isinstance(name, str)]
    except FileError:
        return []


def refuse_outside_files(data: Mapping[str, Any], source: object) -> None:
    """A record or an upload stands alone, and must not open this machine's files."""
    for key in names_of_files(data):
        raise FileError(
            f"{source}: names a {key.rpartition('.')[2]} file, which cannot be opened from here:"
            " write what it holds into the scenario with `hulldown new FILE --whole -o COPY.toml`"
        )


def on_table(data: Mapping[str, Any], table: Source | None) -> Mapping[str, Any]:
    """A file's data with the table of a map, or of another file that has one."""
    if table is None:
        return data
    path = Path(table) if Path(table).suffix else find_scenario(table)[1]
    if path.suffix.lower() == ".json" or is_map(path):
        return {**data, "table": {"map": str(path.absolute())}}
    theirs = read_data(path).get("table")
    if not isinstance(theirs, dict):
        raise FileError(f"{path}: has no [table]")
    validated(TableFile, {"table": theirs}, path)
    if "map" in theirs:
        theirs["map"] = str(named_file(theirs["map"], path.absolute().parent))
    return {**data, "table": theirs}

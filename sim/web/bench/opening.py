"""The text of a file to work on: a new one, a built-in one, or one with a map brought into it."""

from collections.abc import Mapping
from typing import Any

import tomlkit

from sim.games import game_named, game_names
from sim.render.films.format import short
from sim.web.bench import edits
from sim.web.bench.layouts import layout_of
from sim.web.errors import MissingError, RequestError
from sim.web.uploads import Upload, map_named_in, parsed
from terrain import FileError, read_map
from terrain.maps.fitting import distinct
from terrain.maps.options import MapKeys, MapOptions
from terrain.validation import unknown

MOST_PIECES = 2000

_NEW = """# A scene: a table and models to measure between. docs/measuring.md explains every key.
version = 1
game = "{game}"
title = "A new table"

[table]
width = 100
depth = 60
"""


def new_scene(game: str) -> str:
    if game not in game_names() or not (kit := game_named(game).kit):
        raise MissingError(unknown("game", game, game_names()))
    file = tomlkit.parse(_NEW.format(game=game))
    first = next(iter(kit.models({}).values()))
    file["models"] = models = [
        {"id": "A", **first, "at": [30, 30]},
        {"id": "B", **first, "at": [70, 30], "facing": 180},
    ]
    if layout_of(tomlkit.dumps(file), "table.toml").in_inches:
        file["table"] = {"width": "44in", "depth": "30in"}
        for model, x in zip(models, ("14in", "30in"), strict=True):
            model["at"] = [x, "15in"]
        file["models"] = models
    return tomlkit.dumps(file)


def editable(text: str, name: str) -> tomlkit.TOMLDocument:
    """A file with its comments, and with its keys and names spelt as the edits expect them."""
    file = tomlkit.parse(text)
    _respell(file, parsed(text, name))
    return file


def _respell(given: Any, tidy: Any) -> None:
    """The two have the same parts in the same order."""
    places = list(given) if isinstance(given, dict) else range(len(given))
    for place, name in zip(places, tidy if isinstance(tidy, dict) else places, strict=True):
        if isinstance(tidy[name], dict | list):
            _respell(given[place], tidy[name])
        elif isinstance(tidy[name], str) and given[place] != tidy[name]:
            given[place] = tidy[name]
        if place != name:
            given[name] = given.pop(place)


def with_map(text: str, name: str, upload: Upload) -> tuple[str, list[str]]:
    """A file with a map's pieces written into it, and the notes on reading that map.

    If the file names a map, this stands for it, read by the file's own keys. Otherwise it is fitted
    to the table, in place of the terrain.
    """
    data = parsed(text, name)
    if not isinstance(given := data.get("table", {}), Mapping):
        raise FileError(f"{name}: table: must be a table")
    named = map_named_in(data) is not None
    keys: dict[str, Any] = {key: given[key] for key in MapOptions.model_fields if key in given}
    with upload.on_disk() as path:
        ground = read_map(path, **keys).table
    if len(ground.features) > MOST_PIECES:
        raise RequestError(
            f"{upload.name}: has {len(ground.features)} pieces, and the page edits up to"
            f" {MOST_PIECES}: use it from the commands, with --table"
        )
    own = given.get("terrain", []) if named else []
    if not (isinstance(own, list) and all(isinstance(piece, Mapping) for piece in own)):
        raise FileError(f"{name}: table.terrain: must be a list of pieces")
    file = editable(text, name)
    table = edits.table_in(file)
    for key in ("map", *MapKeys.model_fields, *["terrain"] * (not named)):
        table.pop(key, None)
    for key, length in (("width", ground.width), ("depth", ground.depth)):
        if key not in table:
            table[key] = short(length)
    taken = [str(piece.get("id") or f"t{n}") for n, piece in enumerate(own, 1)]
    ids = distinct([feature.id for feature in ground.features], taken)
    pieces = zip(ground.features, ids, strict=True)
    edits.add_pieces(file, [edits.spelt_out(f.to_json() | {"id": id}) for f, id in pieces])
    notes, outlines = list(ground.notes), [feature.outline for feature in ground.features]
    if not named and (moved := edits.make_way(file, layout_of(text, name), outlines)):
        notes.append(f"Moved out of the way of the map: {', '.join(moved)}.")
    return tomlkit.dumps(file), notes

"""A table from any file that holds one."""

from os import PathLike
from pathlib import Path
from typing import Any

from terrain.errors import FileError, TableError
from terrain.files import read_toml
from terrain.maps import is_map, read_map
from terrain.table import Table


def read_table(path: str | PathLike[str], *, seed: int = 0, **keys: Any) -> Table:
    """The table of a map file, or of a TOML file with a `[table]`. See its `notes`.

    `keys` are the arguments of `read_map`, and outrank the same keys of a `[table]`. `seed` is
    for a layout that has none of its own.
    """
    path = Path(path)
    if is_map(path) or path.suffix.lower() == ".json":
        return read_map(path, **keys).table

    # These bring in pydantic, which is slow to import.
    from terrain.schema import TableFile
    from terrain.spelling import Lexicon, respelt
    from terrain.validation import validated

    data = respelt(read_toml(path), TableFile, Lexicon(), path)
    if isinstance(data.get("table"), dict):
        data["table"] |= {key: value for key, value in keys.items() if value is not None}
    schema = validated(TableFile, data, path).table
    try:
        table = schema.laid_out(schema.fixed(path.parent), schema.loose([]), seed)
    except TableError as error:
        raise FileError(f"{path}: table: {error}") from None
    if schema.layout == "players" or (schema.layout and schema.pieces is None):
        note = "The layout's pieces are put down when a game is played, and are not on this table."
        return Table(table.width, table.depth, table.features, [*table.notes, note])
    return table

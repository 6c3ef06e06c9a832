"""The `[table]` of a file, in a game that describes its kinds of ground."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from terrain import Feature, FileError, Table, TableError
from terrain.schema import TableSchema
from terrain.spelling import spelt_as
from terrain.validation import unknown


def with_usual_table(data: Mapping[str, Any], usual: dict[str, Any]) -> dict[str, Any]:
    """A file's data, with the game's own size for a table that has no map to size it."""
    table = data.get("table", {})
    sized = isinstance(table, dict) and "map" not in table
    return {**data, "table": usual | table if sized else table}


def table_of(
    given: TableSchema, grounds: Collection[str], source: Path
) -> tuple[Table, list[Feature]]:
    """The fixed table, and the pieces that its layout puts down, all of known `grounds`."""
    if given.layout == "players" or (given.layout and not given.pieces):
        raise FileError(f'{source}: table.layout: is "scatter" or "symmetric", with its \'pieces\'')
    try:
        fixed, loose = given.fixed(source.parent), given.loose([])
        given.laid_out(fixed, loose, 0)
    except TableError as error:
        raise FileError(f"{source}: table: {error}") from None
    # A map knows nothing of how the file spells its own kinds.
    if any(piece.kind not in grounds for piece in fixed.features):
        kinds = {kind: spelt_as(kind, grounds) for kind in {each.kind for each in fixed.features}}
        pieces = [replace(each, kind=kinds[each.kind]) for each in fixed.features]
        fixed = Table(fixed.width, fixed.depth, pieces, fixed.notes)
    for piece in (*fixed.features, *loose):
        if piece.kind not in grounds:
            fault = unknown("kind", piece.kind, grounds)
            raise FileError(f"{source}: table: {piece.id}: {fault} Or describe it under [grounds].")
    return fixed, loose

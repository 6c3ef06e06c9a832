"""The built-in figures, and reading a file over them."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from sim.engine.catalogues import completed
from sim.games.hulk.board import Board
from sim.games.hulk.maps import board_of
from sim.games.hulk.schema import RulesSchema
from terrain import FileError, TableError
from terrain.files import read_toml
from terrain.validation import validated

_SECTIONS = ("weapons", "cards")


@cache
def built_in() -> dict[str, Any]:
    path = Path(__file__).parent / "data" / "cards.toml"
    return completed(read_toml(path), {}, _SECTIONS, path)


Checked = TypeVar("Checked", bound=RulesSchema)


def read(schema: type[Checked], given: Mapping[str, Any], source: Path) -> tuple[Checked, Board]:
    data = validated(schema, completed(given, built_in(), _SECTIONS, source), source)
    try:
        return data, board_of(data.map, data.table.fixed(source.parent))
    except TableError as error:
        raise FileError(f"{source}: {'table' if data.map is None else 'map'}: {error}") from None

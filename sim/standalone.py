"""A scenario that needs no other file, as data and as TOML."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from terrain.maps.options import MapKeys
from terrain.schema import TableFile


def standing_alone(data: Mapping[str, Any], source: Path) -> dict[str, Any]:
    """A sound file's data with its map spelt out. A layout stays, to be made for each seed."""
    table = data.get("table", {})
    if "map" in table:
        fixed = TableFile(table=table).table.fixed(source.parent)
        kept = {k: v for k, v in table.items() if k != "map" and k not in MapKeys.model_fields}
        data = {**data, "table": kept | fixed.to_json()}
    return tomllib.loads(as_toml(data))


def as_toml(data: Mapping[str, Any]) -> str:
    """
    >>> print(as_toml({"sides": {"a b": {"edge": "south"}}, "version": 1}), end="")
    version = 1
    <BLANKLINE>
    [sides."a b"]
    edge = "south"
    """
    return "\n".join(_section(data, ())) + "\n"


def _section(table: Mapping[str, Any], path: tuple[str, ...]) -> Iterator[str]:
    # Deeper tables stay inline, where their keys keep their order.
    inner = {k: v for k, v in table.items() if isinstance(v, Mapping) and len(path) < 2}
    if path and (len(inner) < len(table) or not table):
        yield f"\n[{'.'.join(map(_key, path))}]"
    for key, value in table.items():
        if isinstance(value, list) and value and isinstance(value[0], Mapping):
            yield from (f"{_key(key)} = [", *(f"    {_value(each)}," for each in value), "]")
        elif key not in inner:
            yield f"{_key(key)} = {_value(value)}"
    for key, value in inner.items():
        yield from _section(value, (*path, key))


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _value(key)


def _value(value: object) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{_key(k)} = {_value(v)}" for k, v in value.items()) + " }"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")

"""A bare number is centimetres in every game, which one who thinks in inches will not expect."""

from collections.abc import Iterator, Mapping
from typing import Any

from terrain.lengths import is_bare

_MOST_NAMED = 3


def warnings(given: Mapping[str, Any]) -> list[str]:
    """One line at most, for the data of a sound scenario or scene."""
    keys = [key for key, lengths in _lengths(given) if any(map(is_bare, lengths))]
    if not keys:
        return []
    more = f" and {len(keys) - _MOST_NAMED} more" * (len(keys) > _MOST_NAMED)
    where = ", ".join(keys[:_MOST_NAMED]) + more
    return [f'Bare numbers in {where} are centimetres: for inches, write such as "12in".']


def explained(fault: str, given: Mapping[str, Any]) -> str:
    """Inches that are read as centimetres crowd a table, and may be why there is no room."""
    return ". ".join([fault, *warnings(given)])


def _lengths(given: Mapping[str, Any]) -> Iterator[tuple[str, list[Any]]]:
    """Outlines are left out, since maps and the browser write them in centimetres."""
    table = given.get("table", {})
    yield from ((f"table.{key}", [table[key]]) for key in ("width", "depth") if key in table)
    if isinstance(points := given.get("objectives"), list):
        yield "objectives", [length for point in points for length in point]
    for n, model in enumerate(given.get("models", ()), 1):
        yield f"models[{n}].at", model["at"]
    for side, army in given.get("sides", {}).items():
        for n, unit in enumerate(army.get("units", ()), 1):
            places = unit.get("at") or ()
            yield f"sides.{side}.units[{n}].at", [length for at in places for length in at[:2]]
    for section in ("terrain", "pieces"):
        for n, piece in enumerate(table.get(section) or (), 1):
            for key in ("at", "size", "height") if "shape" in piece else ("at",):
                lengths = piece.get(key) or []
                listed = lengths if isinstance(lengths, list | tuple) else [lengths]
                yield f"table.{section}[{n}].{key}", list(listed)

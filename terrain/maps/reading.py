"""Opening a map file and telling its format."""

import json
import re
from os import PathLike
from pathlib import Path

from terrain.errors import FileError, TableError
from terrain.files import read_text
from terrain.maps.ledger import ImportedMap, Ledger
from terrain.maps.values import members, words
from terrain.parsing import json_fault

SUFFIXES = (".geojson", ".geojsonl", ".geojsons", ".dd2vtt", ".df2vtt", ".uvtt")

_MAP_KEY = re.compile(r'"(?:FeatureCollection|coordinates|line_of_sight|map_size)"')
_BETWEEN_VALUES = re.compile(r"[\s;\x1e\x1a\ufeff]*")
# Web maps keep their GeoJSON as a script that assigns it to a variable.
_ASSIGNMENT = re.compile(r"\s*(?:export\s+)?(?:var|let|const)\s+[\w$]+\s*=")


def is_map(path: str | PathLike[str]) -> bool:
    """Whether a file is a map by its extension. A `.json` may be anything, so it is looked into.

    >>> is_map("Crypt.DD2VTT"), is_map("battle.toml")
    (True, False)
    """
    path = Path(path)
    if path.suffix.lower() != ".json":
        return path.suffix.lower() in SUFFIXES
    try:
        return bool(_MAP_KEY.search(read_text(path, fallback="cp1252")))
    except FileError:
        return False


def read_map(
    path: str | PathLike[str],
    *,
    width: float | str | None = None,
    depth: float | str | None = None,
    coordinates: str | None = None,
    scale: float | str | None = None,
    centre: tuple[float, float] | None = None,
    square: float | str | None = None,
    height: float | str | None = None,
    height_from: str | None = None,
    thickness: float | str | None = None,
    doors: str | None = None,
) -> ImportedMap:
    """A GeoJSON or Universal VTT file as a table, with notes on all that was assumed or left out.

    The arguments are the keys of a `[table]`, and lengths may have units. The map is fitted to
    `width` and `depth` unless it has a `scale` (300 for 1:300, about a `centre` in the map's own
    coordinates) or a `square` (the length of a grid square or plain unit). `coordinates` is
    "lonlat", "latlon", "plain", "metres" or a code such as "EPSG:27700". `height` is for pieces
    that give none, and `height_from` names the property that holds heights, if it is unusual.
    Walls have a `thickness`, and `doors` may all be "open" or "closed".
    """
    # These bring in pydantic, which is slow to import.
    from terrain.maps import geojson, uvtt
    from terrain.maps.options import MapOptions
    from terrain.validation import validated

    path = Path(path)
    given = {"width": width, "depth": depth, "coordinates": coordinates, "scale": scale}
    given |= {"square": square, "height": height, "thickness": thickness, "doors": doors}
    options = validated(MapOptions, {**given, "centre": centre, "height_from": height_from}, path)
    ledger = Ledger()
    try:
        data = _parsed(read_text(path, fallback="cp1252"))
        keys = members(data)
        if "features" not in keys and any(key in keys for key in uvtt.KEYS):
            return ledger.closed(uvtt.read_uvtt(data, options, ledger))
        _check_is_geojson(data)
        return ledger.closed(geojson.read_geojson(data, options, ledger))
    except TableError as error:
        raise FileError(f"{path}: {error}") from None
    except RecursionError:
        raise FileError(f"{path}: is nested too deeply") from None


def _parsed(text: str) -> object:
    """One JSON value, or a list of them where the file has a feature to a line."""
    decoder = json.JSONDecoder(strict=False)
    values: list[object] = []
    end = opening.end() if (opening := _ASSIGNMENT.match(text)) else 0
    while (gap := _BETWEEN_VALUES.match(text, end)) and gap.end() < len(text):
        try:
            value, end = decoder.raw_decode(text, gap.end())
        except ValueError as error:
            raise TableError(json_fault(error, quote=True)) from None
        values.append(value)
    if not values:
        raise TableError("is empty")
    return values[0] if len(values) == 1 else values


def _check_is_geojson(data: object) -> None:
    keys = members(data[0] if isinstance(data, list) and data else data)
    kind = words(keys.get("type")).lower()
    if kind == "topology":
        other = "TopoJSON"
    elif "spatialreference" in keys or "geometrytype" in keys:
        other = "Esri JSON"
    elif "elements" in keys:
        other = "raw Overpass JSON"
    elif kind.startswith("feature") or keys.keys() & {"features", "coordinates", "geometries"}:
        return
    else:
        raise TableError(
            "is not a map: GeoJSON has the key 'features', and Universal VTT has 'resolution'"
        )
    raise TableError(f"is {other}: export or convert it to GeoJSON")

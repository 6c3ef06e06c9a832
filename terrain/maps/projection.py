"""Telling what a map's coordinates are, and turning those on the globe into metres."""

from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np
import shapely

from terrain.errors import TableError
from terrain.maps.fitting import Floats, Outlines
from terrain.maps.ledger import Ledger
from terrain.maps.values import members, words

LONLAT, LATLON, PLAIN, METRES = "lonlat", "latlon", "plain", "metres"

_OWN = (LONLAT, LATLON, PLAIN, METRES)
_CHOICES = "'lonlat', 'latlon', 'plain', 'metres' or a code such as 'EPSG:27700'"
_SPELLINGS = {"meters": METRES, "cm": PLAIN}

# A tenth of a degree is 11 km, too large for a building; a tenth of a centimetre is too small.
_LARGEST_IN_DEGREES = 0.1
# No table's terrain begins 100 m from its corner, but a national grid's always does.
_FARTHEST_ON_A_TABLE = 10_000


def system_named(name: str) -> str:
    return name.lower() if name.lower() in _OWN else _SPELLINGS.get(name.lower(), name)


def system_of(crs: object, outlines: Outlines, ledger: Ledger) -> str:
    """What a file's coordinates are, by the `crs` of GeoJSON from before 2016 or else by eye."""
    guess = guessed_system(outlines)
    if not crs:
        return guess
    details = members(members(crs).get("properties"))
    code = words(details.get("code"))
    name = words(crs) or words(details.get("name")) or words(details.get("urn"))
    name = system_named(name or (code and f"EPSG:{code}"))
    if not name:  # such as a link, which is never followed
        ledger.remarks.append("The map's 'crs' names no coordinate system, and was not used.")
        return guess
    # Converters often change the coordinates and leave the label.
    if guess == LONLAT and name not in _OWN and not ((known := _crs(name)) and known.is_geographic):
        ledger.remarks.append(
            f"The map's 'crs' is {name!r}, but it holds longitude and latitude, and was read so."
        )
        return guess
    return name


def guessed_system(outlines: Outlines) -> str:
    """The system of a map that does not say, judged by its typical outline."""
    bounds = shapely.bounds(outlines)
    x, y = np.median(abs(bounds[:, :2]), axis=0)
    if np.median((bounds[:, 2:] - bounds[:, :2]).max(axis=1)) < _LARGEST_IN_DEGREES:
        if x <= 360 and y <= 90:
            return LONLAT
        if x <= 90 and y <= 180:
            return LATLON
    return METRES if abs(bounds).reshape(-1, 2).max(axis=1).min() > _FARTHEST_ON_A_TABLE else PLAIN


def _pyproj() -> ModuleType:
    try:
        import pyproj
    except ImportError:
        raise TableError(
            "is a map of the globe, which needs pyproj: run pip install 'hulldown[maps]'"
            " (or set 'coordinates' to 'plain' if it is in centimetres)"
        ) from None
    return pyproj


def _crs(name: str) -> Any:
    """A system of places on the earth, or None."""
    pyproj = _pyproj()
    if set(name) & set("=[({"):  # a whole definition, unlike a code, can name files to read
        return None
    try:
        crs = pyproj.CRS(name)
    except pyproj.exceptions.ProjError:
        return None
    on_earth = (crs.is_projected or crs.is_geographic) and crs.ellipsoid
    return crs if on_earth and abs(crs.ellipsoid.semi_major_metre - 6_378_000) < 1e4 else None


def projection(system: str, outlines: Outlines) -> Callable[[Floats], Floats]:
    """From a map's points to metres east and north of its middle; infinite if not on the globe.

    The projection is azimuthal equidistant, so even Mercator's stretching is undone.
    """
    if system == METRES:
        return lambda points: points
    pyproj = _pyproj()
    to_globe = None
    if system not in _OWN:
        if (crs := _crs(system)) is None:
            raise TableError(
                f"unknown coordinate system {system!r}: set 'coordinates' to {_CHOICES}"
            )
        to_globe = pyproj.Transformer.from_crs(crs, "OGC:CRS84", always_xy=True)

    def degrees(points: Floats) -> Floats:
        if to_globe:
            return np.column_stack(to_globe.transform(*points.T.tolist()))
        return points[:, ::-1] if system == LATLON else points

    # A median that is one of the values stays on the map, even across the date line.
    middle = np.quantile(degrees(shapely.get_coordinates(outlines)), 0.5, axis=0, method="lower")
    if not (abs(middle) <= (360, 90)).all():
        raise TableError(
            f"its coordinates are not on the globe when read as {system!r}:"
            f" set 'coordinates' to {_CHOICES}"
        )
    local = pyproj.Proj(proj="aeqd", lon_0=middle[0], lat_0=middle[1], ellps="WGS84")
    return lambda points: np.column_stack(local(*degrees(points).T.tolist()))

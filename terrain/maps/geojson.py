"""GeoJSON as a table."""

import math
import statistics
from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray

from terrain.errors import FileError, TableError
from terrain.limits import LONGEST
from terrain.maps import fitting, projection, tags
from terrain.maps.export import TABLE_MEMBER
from terrain.maps.fitting import Floats, Frame, Outlines, Piece
from terrain.maps.footprints import Footprint, footprints
from terrain.maps.ledger import Ledger, counted, listed, overhangs
from terrain.maps.options import MapOptions
from terrain.maps.projection import LATLON, LONLAT, METRES, PLAIN
from terrain.maps.values import members, number, words
from terrain.parsing import check_version
from terrain.spelling import folded
from terrain.table import USUAL_DEPTH, USUAL_WIDTH, Feature, Table
from terrain.validation import unknown

_READINGS = {
    LONLAT: "longitude and latitude",
    LATLON: "latitude and then longitude",
    "urn:ogc:def:crs:OGC:1.3:CRS84": "longitude and latitude",
    METRES: "metres on the ground",
}
# A stray is this many times as far from the middle as the bulk of the map reaches.
_STRAY = 20


def read_geojson(data: object, options: MapOptions, ledger: Ledger) -> Table:
    options.refuse("thickness", "doors", because="it is for Universal VTT, and this is GeoJSON")
    found = footprints(data, ledger)
    outlines = np.array([footprint.outline for footprint in found], object)
    size = _exported_size(data)
    if not found:
        width, depth = size or (USUAL_WIDTH, USUAL_DEPTH)
        notes = [] if size else ["The map has no features, so the table is bare."]
        return Table(options.width or width, options.depth or depth, notes=notes)

    if options.height_from:
        found = _heights_from(options.height_from.lower(), found)
    if options.coordinates:
        system = projection.system_named(options.coordinates)
    elif size:
        system = PLAIN
    else:
        system = projection.system_of(members(data).get("crs"), outlines, ledger)

    if system == PLAIN:
        frame = _plain_frame(outlines, size, options, ledger)
    else:
        frame, outlines, found = _on_the_ground(system, outlines, found, options, ledger)
    heights = _heights(found, system != PLAIN, frame.factor, options.height, ledger)
    pieces = [
        Piece(each.name, each.id, folded(words(each.tags.get("kind"))) or "building", height)
        for each, height in zip(found, heights, strict=True)
    ]
    names = [piece.name for piece in pieces]
    outlines = fitting.mended(frame.placed(outlines), names, ledger)
    if system == PLAIN and size and frame == Frame(*size):
        # An exported table comes back as it was, overhanging pieces and all.
        table = Table(*size, fitting.features(outlines, pieces, ledger, thinnest=0))
        ledger.remarks += overhangs(table)
        return table
    outlines = fitting.clipped(outlines, names, frame.outline, ledger)
    features = fitting.features(outlines, pieces, ledger)
    return Table(frame.width, frame.depth, features, _enclosures(features))


def _exported_size(data: object) -> tuple[float, float] | None:
    if TABLE_MEMBER not in members(data):
        return None
    table = members(members(data)[TABLE_MEMBER])
    try:
        check_version(table.get("version", 1), 1, repr(TABLE_MEMBER))
    except FileError as error:
        raise TableError(str(error)) from None
    width, depth = number(table.get("width")) or 0, number(table.get("depth")) or 0
    if min(width, depth) <= 0:
        raise TableError(f"{TABLE_MEMBER!r} needs the table's 'width' and 'depth' in centimetres")
    return width, depth


def _plain_frame(
    outlines: Outlines, size: tuple[float, float] | None, options: MapOptions, ledger: Ledger
) -> Frame:
    options.refuse(
        "scale",
        "centre",
        because="the coordinates were read as plain centimetres."
        " Set 'coordinates' to 'metres' or 'lonlat' for a map of the ground",
    )
    factor = options.square or 1.0
    if size:
        return Frame(options.width or size[0] * factor, options.depth or size[1] * factor, factor)
    west, south, east, north = shapely.total_bounds(outlines).tolist()
    # A side that is not given grows, in either direction, to hold the whole map.
    x, y = 0 if options.width else min(west, 0), 0 if options.depth else min(south, 0)
    width = options.width or max(USUAL_WIDTH, math.ceil((east - x) * factor))
    depth = options.depth or max(USUAL_DEPTH, math.ceil((north - y) * factor))
    if not options.coordinates:
        ledger.remarks.append(
            f"Read as plain coordinates of {factor:g} cm each, on a {width:g} x {depth:g} cm"
            " table. Set 'coordinates' to 'lonlat' or 'metres' if they are not."
        )
    if x or y:
        ledger.remarks.append(
            f"The map was moved so that its ({x:g}, {y:g}) is the table's corner."
        )
    return Frame(width, depth, factor, (x, y))


def _on_the_ground(
    system: str, outlines: Outlines, found: list[Footprint], options: MapOptions, ledger: Ledger
) -> tuple[Frame, Outlines, list[Footprint]]:
    """The frame, and the outlines in metres, less any that are nowhere on the globe."""
    reading = _READINGS.get(system, repr(system))
    options.refuse(
        "square", because=f"the coordinates were read as {reading}. Use 'scale' for such a map"
    )
    to_metres = projection.projection(system, outlines)
    points, owners = shapely.get_coordinates(outlines, return_index=True)
    points = to_metres(points)
    lost = np.isin(np.arange(len(found)), owners[~np.isfinite(points).all(axis=1)])
    for index in np.flatnonzero(lost).tolist():
        ledger.skip(found[index].name, "not on the globe")
    if lost.all():
        raise TableError(f"has no outline on the globe when read as {reading}: set 'coordinates'")
    outlines = shapely.set_coordinates(outlines[~lost], points[~lost[owners]])
    found = [each for each, gone in zip(found, lost, strict=True) if not gone]

    strays = _strays(shapely.bounds(outlines))
    bounds = shapely.total_bounds(outlines[~strays])
    if strays.any() and not options.centre:
        names = list({found[index].name: None for index in np.flatnonzero(strays).tolist()})
        ledger.remarks.append(f"Far from the rest, so not fitted to the table: {listed(names)}.")
    if options.centre:
        centre = to_metres(np.array([options.centre]))[0]
        if not np.isfinite(centre).all():
            raise TableError(f"'centre' is not on the globe: write it as {reading}")
        reach = abs(bounds.reshape(2, 2) - centre).max(axis=0)
        bounds = np.concatenate([centre - reach, centre + reach])
    width, depth = options.width, options.depth
    if not (width or depth or options.scale):
        width, depth = USUAL_WIDTH, USUAL_DEPTH
    frame = Frame.around(bounds, 100 / options.scale if options.scale else None, width, depth)
    # Some editors label whatever they save as longitude and latitude.
    if not options.coordinates and (bounds[2:] - bounds[:2]).max() > 100_000:
        ledger.remarks.append(
            "The map is over 100 km across: set 'coordinates' to 'plain' if it is in centimetres."
        )
    if not options.scale:
        ledger.remarks.append(
            f"Read as {reading}, at 1:{100 / frame.factor:,.0f}: the {frame.width:g} x"
            f" {frame.depth:g} cm table covers {frame.width / frame.factor:,.0f} x"
            f" {frame.depth / frame.factor:,.0f} m, and 10 m of height is"
            f" {10 * frame.factor:.3g} cm. Set 'scale' and 'centre' to choose another view."
        )
    return frame, outlines, found


def _strays(bounds: Floats) -> NDArray[np.bool_]:
    """Which outlines are so far out that to fit one in would shrink the rest to specks."""
    corners = bounds.reshape(-1, 2, 2)
    middle = np.median(corners.reshape(-1, 2), axis=0)
    reaches = abs(corners - middle).max(axis=(1, 2))
    return np.asarray(reaches > _STRAY * np.quantile(reaches, 0.9, method="lower"))


def _heights_from(key: str, found: list[Footprint]) -> list[Footprint]:
    keys = {key: None for footprint in found for key in footprint.tags}
    if key not in keys:
        raise TableError(f"height_from: {unknown('property', key, keys)}")
    return [each._replace(tags=tags.with_height_from(each.tags, key)) for each in found]


def _heights(
    found: Sequence[Footprint], ground: bool, factor: float, default: float | None, ledger: Ledger
) -> list[float]:
    """Each footprint's height on the table, where a unit of the map is `factor` centimetres."""

    def known(footprint: Footprint) -> float | None:
        if ground:
            real = tags.stated_height(footprint.tags, 100, zero_counts="kind" in footprint.tags)
            real = tags.height_by_storeys(footprint.tags) if real is None else real
            height = None if real is None else round(real / 100 * factor, 6)
        else:
            height = tags.stated_height(footprint.tags, factor, zero_counts=True)
        return height if height is not None and height <= LONGEST else None

    heights = [known(footprint) for footprint in found]
    missing = {f.name: f for f, height in zip(found, heights, strict=True) if height is None}
    chosen = default is not None
    if default is None:
        others = [height for height in heights if height] if ground else []
        default = statistics.median_low(others) if others else fitting.USUAL_HEIGHT
    for name, footprint in missing.items():
        if tags.mentions_height(footprint.tags):
            ledger.repair(name, f"a height that cannot be used, taken as {default:.3g} cm")
    if missing and not chosen:
        ledger.remarks.append(
            f"Assumed a height of {default:.3g} cm for {counted(len(missing), 'feature')} without"
            f" one (set 'height' to change it): {listed(list(missing))}."
        )
    return [default if height is None else height for height in heights]


def _enclosures(features: Sequence[Feature]) -> list[str]:
    """A site's boundary looks like one vast building, and would block every line of sight."""
    if not features:
        return ["Nothing of the map is on the table."]
    outlines = np.array([feature.outline for feature in features], object)
    areas = shapely.area(outlines)
    vast = np.flatnonzero(areas > 10 * np.median(areas))
    outer, _ = shapely.STRtree(outlines).query(outlines[vast], "contains_properly")
    ids = [repr(features[i].id) for i in vast[np.bincount(outer, minlength=len(vast)) >= 3]]
    advice = "Kept as solid, though other pieces stand inside (remove any that is a boundary)"
    return [f"{advice}: {listed(ids)}."] if ids else []

"""What a feature's properties say: whether it is a building, and how tall."""

import re
from collections.abc import Iterator
from typing import Any

from terrain.lengths import CENTIMETRES, centimetres
from terrain.maps.values import members, number, words

Tags = dict[str, Any]

STOREY = 3.0
"""Metres."""

# Each key, with the unit that it implies. New York's open data gives roof heights in feet.
_HEIGHTS = {
    **dict.fromkeys(["height", "building:height", "building_height", "buildingheight"], ""),
    **dict.fromkeys(["render_height", "est_height", "measuredheight", "bldg_height"], ""),
    **dict.fromkeys(["hoehe", "höhe", "hauteur", "hoogte", "altura", "altezza"], ""),
    **dict.fromkeys(["height_m", "heightm"], "m"),
    **dict.fromkeys(["height_ft", "heightroof", "height_roof"], "ft"),
    "height_cm": "cm",
}
_LEVELS = (
    *("building:levels", "building_levels", "buildingle", "levels", "num_floors", "numfloors"),
    *("floors", "floor_count", "storeys", "stories"),
)
_GROUND = (
    *("landuse", "landcover", "leisure", "natural", "water", "waterway", "boundary", "place"),
    *("highway", "area:highway", "railway", "aeroway", "amenity", "tourism", "parking", "indoor"),
)


def tags_of(properties: object) -> Tags:
    """Properties by lower-case key, with those that OpenStreetMap's exporters tuck away."""
    tags = members(properties)
    packed = tags.get("other_tags")
    pairs = re.findall(r'"([^"]*)"=>"([^"]*)"', packed) if isinstance(packed, str) else []
    return members(dict(pairs)) | members(tags.get("tags")) | tags


def is_building(tags: Tags) -> bool:
    values = (tags[key] for key in ("building", "building:part") if key in tags)
    return any(value and words(value).lower() != "no" for value in values)


def is_open_ground(tags: Tags) -> bool:
    """Whether OpenStreetMap's tags mark a park, road, car park, boundary, cellar or the like."""
    if "kind" in tags:
        return False
    if words(tags.get("location")).lower() == "underground":
        return True
    return not is_building(tags) and any(key in tags for key in ("building", *_GROUND))


def with_height_from(tags: Tags, key: str) -> Tags:
    """With one property in place of the usual heights. A usual name keeps the unit it implies."""
    if key not in tags:
        return tags
    usual = {*_HEIGHTS, *(_LEVELS if key in _LEVELS else ())}
    rest = {name: value for name, value in tags.items() if name not in usual}
    return rest | {key if key in usual else "height": tags[key]}


def stated_height(tags: Tags, unit: float, zero_counts: bool) -> float | None:
    """The height in centimetres, where a bare number is so many of `unit`.

    Surveys write 0 or -1 for "not known", so zero is a height only where `zero_counts`.

    >>> [stated_height({"height": h}, 100, False) for h in (12, "12,5 m", "10'6\\"", "9;12", -1)]
    [1200.0, 1250.0, 320.04, 1200.0, None]
    """
    for key, implied in _HEIGHTS.items():
        if key in tags:
            height = max(_lengths(tags[key], CENTIMETRES.get(implied, unit)), default=-1)
            if height > 0 or (zero_counts and height == 0):
                return height
    return None


def height_by_storeys(tags: Tags) -> float | None:
    """Centimetres, on the ground."""
    for key in _LEVELS:
        if key in tags and (storeys := max(_lengths(tags[key], 1), default=0)) > 0:
            return 100 * STOREY * (storeys + max(number(tags.get("roof:levels")) or 0, 0))
    return None


def mentions_height(tags: Tags) -> bool:
    return any(key in tags for key in (*_HEIGHTS, *_LEVELS))


def _lengths(value: object, unit: float) -> Iterator[float]:
    """Each readable length of a value such as 12, "40 ft", "9;12" or "3-4"."""
    if (bare := number(value)) is not None:
        yield bare * unit
        return
    for text in re.split(r";|(?<=\d)\s*-\s*(?=\d)", words(value)):
        text = text.strip().lstrip("~").rstrip(".")
        feet_and_inches = re.fullmatch(r"(\d+')\s*([\d.]+\")", text)
        try:
            length = sum(map(centimetres, feet_and_inches.groups() if feet_and_inches else [text]))
        except ValueError:
            continue
        yield length * unit if text[-1].isdigit() else round(length, 10)

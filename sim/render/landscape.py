"""What makes some kinds of terrain more than a coloured shape: contours, fronts and battlements."""

from collections.abc import Iterable

import shapely
from shapely.geometry.base import BaseGeometry

from sim.render.canvas import Canvas
from sim.render.inks import Ink, Layer, faded, plain_kind

# What can be stood on is part of the table, beneath any wash. Each lies over those of lower rank.
_LAND = {"hill": 0, "marsh": 1, "wood": 1, "water": 2, "road": 3, "minefield": 4, "cleared": 4}
_LAND |= {"section": 5, "objective": 6, "entry": 7, "open-door": 7, "broken-door": 7}
# The legend says all that an id such as "minefield-2" would.
_NAMELESS = ("road", "minefield", "razor-wire", "entrenchment", "cleared")
_FITTINGS = ("hull", "section", "objective", "door", "open-door", "broken-door", "transparent-wall")

_CONTOUR = Ink("contours", Layer.GROUND, edge=faded("#9c8448", 0.45), width=0.5)
_BATTLEMENTS = Ink("battlements", Layer.TERRAIN, "none", "#33363b", 1.6, (2.2, 1.6))
_JOINS = Ink("joins", Layer.SHADOW, edge="#4d535e", width=1.3)
_PANEL = Ink("door-panels", Layer.TERRAIN, edge="#8a5a10", width=0.8)
_WALLS = Ink("walls", Layer.TERRAIN, "none", "#57534a", 2.2, (11.0, 3.5))
_FRONT = Ink("fronts", Layer.TERRAIN, width=2.0, key="line")
_FRONTS = {
    "entrenchment": _FRONT._replace(edge="#4a3013", legend="front of an entrenchment"),
    "bunker": _FRONT._replace(edge="#f2b01e", legend="front of a bunker"),
}


def land_rank(kind: str) -> int | None:
    return _LAND.get(plain_kind(kind))


def needs_name(name: str, kind: str) -> bool:
    nameless = _FITTINGS if kind in _FITTINGS else _NAMELESS
    return not (kind in nameless and name.startswith(nameless))


def draw_details(canvas: Canvas, kind: str, outlines: Iterable[BaseGeometry]) -> None:
    """A piece's front is the first side of its outline."""
    word, shapes = plain_kind(kind), [each for each in outlines if each.area]
    if word == "hill":
        steps = (canvas.cm(3.5), canvas.cm(8))
        canvas.draw(_CONTOUR, [_inner(each, step) for each in shapes for step in steps])
    elif word == "stronghold":
        canvas.draw(_BATTLEMENTS, [_inner(each, canvas.cm(1.4)) for each in shapes])
    elif word == "section":
        canvas.draw(_JOINS, [each.boundary for each in shapes])
    elif word == "door":
        canvas.draw(_PANEL, [_inner(each, each.area / each.length) for each in shapes])
    elif word in _FRONTS:
        fronts = [shapely.LineString(shapely.get_coordinates(each)[:2]) for each in shapes]
        canvas.draw(_FRONTS[word], fronts)


def draw_walls(canvas: Canvas, ruins: Iterable[BaseGeometry]) -> None:
    canvas.draw(_WALLS, [_inner(each, canvas.cm(_WALLS.width / 2)) for each in ruins if each.area])


def _inner(shape: BaseGeometry, depth: float) -> BaseGeometry:
    return shape.buffer(-depth, join_style="mitre").boundary or shapely.LineString()

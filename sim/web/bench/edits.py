"""Changes to a file. Each touches only its own keys, so all else stays as it was written.

A `file` is a tomlkit document, or while a drag goes on a plain copy of its data.
"""

import copy
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count, product
from string import ascii_uppercase
from typing import Any

import shapely
import tomlkit
from shapely.geometry.base import BaseGeometry
from tomlkit.items import Array

from geometry import Pose
from sim.engine.kits import Entry
from sim.engine.spread import spread
from sim.render.films.format import short
from sim.web.bench.layouts import Layout, found_at, pose_in
from sim.web.errors import RequestError
from sim.web.tools.posing import in_ranks
from terrain import Feature
from terrain.schema import PieceSchema
from terrain.zones import Edge

_SPOTS_TRIED = 600
# Centimetres that a new thing keeps from all others.
_CLEAR = 0.5


def typed(text: str) -> float | str:
    """A number if it is one, and otherwise text for the file's own checks: "3in", or a slip."""
    try:
        return short(number) if math.isfinite(number := float(text)) else text
    except ValueError:
        return text.strip()


def table_in(file: Any) -> Any:
    if "table" not in file:
        file["table"] = {}
    return file["table"]


def thing_in(file: Any, layout: Layout, kind: str, name: str) -> Any:
    """The table of the file that has a piece, or a model of a scene."""
    if kind == "piece":
        return file["table"]["terrain"][layout.pieces[name]]
    return file["models"][layout.model_number(name)]


def pose_of(layout: Layout, kind: str, name: str) -> Pose:
    """A piece with an outline of its own turns about its middle."""
    if kind == "model":
        return layout.standing.poses[name]
    given = thing_in(layout.data, layout, kind, name)
    pose = pose_in(given.get("at") or (0, 0), given.get("facing", 0))
    if "outline" not in given:
        return pose
    middle = Feature.from_json(layout.standing.moment.terrain[name]).outline.centroid
    return Pose(middle.x, middle.y, pose.facing)


def move(file: Any, layout: Layout, kind: str, name: str, to: Pose) -> None:
    if kind == "model" and layout.scenario:
        entry = layout.entry_of(name)
        places = found_at(file, entry.keys)["at"]
        own = list(entry.models[0]).index(name)
        places[own] = [*map(short, to), *list(places[own])[3:]]
        return
    given, was = thing_in(file, layout, kind, name), pose_of(layout, kind, name)
    origin = pose_in(given.get("at") or (0, 0)).at
    at = to.at + (origin - was.at) * Pose(0, 0, to.facing - was.facing).heading
    if "at" not in given:
        given["at"] = [0, 0]
    # A coordinate that has not changed keeps its unit.
    for axis, (old, new) in enumerate(((origin.real, at.real), (origin.imag, at.imag))):
        if short(old) != short(new):
            given["at"][axis] = short(new)
    if short(to.facing) != short(was.facing):
        given["facing"] = short(to.facing % 360)


def remove(file: Any, layout: Layout, kind: str, name: str) -> None:
    if kind == "piece":
        _name_pieces(file, layout)
        del file["table"]["terrain"][layout.pieces[name]]
    elif layout.scenario:
        del found_at(file, layout.entry_of(name).keys)["at"]
    elif len(file["models"]) == 1:
        raise RequestError("a scene needs at least one model")
    else:
        del file["models"][layout.model_number(name)]


def _name_pieces(file: Any, layout: Layout) -> None:
    """A piece with no id is named by its place in the list, which is about to change."""
    for name, number in layout.pieces.items():
        if "id" not in (piece := file["table"]["terrain"][number]):
            piece["id"] = name


def _unused(layout: Layout, names: Iterable[str]) -> str:
    taken = {*layout.standing.models, *layout.standing.moment.terrain}
    return next(name for name in names if name not in taken)


def _spots(layout: Layout) -> Iterator[complex]:
    """From the middle of the table outwards."""
    size = layout.size
    if side := layout.square:
        squares = product(range(round(size.real / side)), range(round(size.imag / side)))
        centres = (complex(x + 0.5, y + 0.5) * side for x, y in squares)
        return iter(sorted(centres, key=lambda spot: abs(spot - size / 2)))
    spots = (complex(*spread(n)) for n in range(_SPOTS_TRIED))
    whole = (complex(round(s.real * size.real), round(s.imag * size.imag)) for s in spots)
    return iter(sorted(whole, key=lambda spot: abs(spot - size / 2)))


def _room_for(
    layout: Layout, shape: BaseGeometry, poses: Iterable[Pose], among: list[Any] | None = None
) -> Pose:
    """The first pose that is clear of some shapes; by default, of all that is on the table."""
    standing, table = layout.standing, shapely.box(0, 0, layout.size.real, layout.size.imag)
    if among is None:
        # On squares the floor is terrain too.
        pieces = [n for n, p in standing.moment.terrain.items() if p["height"] or not layout.square]
        among = [*map(standing.body, standing.poses), *map(standing.piece, pieces)]
    if layout.square:  # things in neighbouring squares may touch
        shape = shape.buffer(-_CLEAR)
    taken, clear = shapely.STRtree(among), 0 if layout.square else _CLEAR
    for pose in poses:
        there = pose.place(shape)
        if table.covers(there) and not taken.query(there, "dwithin", clear).size:
            return pose
    raise RequestError("there is no room for it on the table")


def make_way(file: Any, layout: Layout, pieces: Sequence[BaseGeometry]) -> list[str]:
    """Move any model that new terrain would fall on to the nearest room. Returns those."""
    standing = layout.standing
    bodies = {name: standing.body(name) for name in standing.poses}
    buried = [name for name, body in bodies.items() if shapely.intersects(body, pieces).any()]
    for name in buried:
        pose, _ = standing.poses[name], bodies.pop(name)
        spots = sorted(_spots(layout), key=lambda spot: abs(spot - pose.at))
        poses = (Pose(spot.real, spot.imag, pose.facing) for spot in spots)
        to = _room_for(layout, standing.body(name, Pose(0, 0)), poses, [*pieces, *bodies.values()])
        bodies[name] = standing.body(name, to)
        move(file, layout, "model", name, to)
    return buried


def add_pieces(file: Any, pieces: Iterable[Mapping[str, Any]]) -> None:
    table = table_in(file)
    if "terrain" not in table:
        table["terrain"] = tomlkit.array()
    terrain = table["terrain"]
    if isinstance(terrain, Array):
        terrain.multiline(True)
    for piece in pieces:
        terrain.append(copy.deepcopy(dict(piece)))


def add_piece(file: Any, layout: Layout, piece: Mapping[str, Any]) -> str:
    keys = {key: value for key, value in piece.items() if key not in ("id", "at")}
    shape = PieceSchema(**keys).feature("new").outline
    centred = Pose(-shape.centroid.x, -shape.centroid.y) if "outline" in keys else Pose(0, 0)
    spot = _room_for(layout, centred.place(shape), (Pose(s.real, s.imag) for s in _spots(layout)))
    name = _unused(layout, (f"{keys.get('kind', 'building')[0]}{n}" for n in count(1)))
    at = spot.at + centred.at
    add_pieces(file, [{"id": name, **keys, "at": [short(at.real), short(at.imag)]}])
    return name


def add_model(file: Any, layout: Layout, model: Mapping[str, Any]) -> str:
    name = _unused(layout, (f"{a}{n or ''}" for n in count() for a in ascii_uppercase))
    given = {"id": name, **{key: model[key] for key in model if key not in ("id", "at")}}
    if layout.square:
        body: BaseGeometry = shapely.Point(0, 0).buffer(layout.square / 2)
    else:
        # Its size is the game's to know, so it is first stood on a bare table.
        bare = {**layout.data, "table": {"width": 1000, "depth": 1000}}
        alone = Layout(bare | {"models": [given | {"at": [500, 500]}]}, layout.name).standing
        body = alone.body(name, Pose(0, 0, alone.poses[name].facing))
    spot = _room_for(layout, body, (Pose(s.real, s.imag) for s in _spots(layout)))
    file["models"].append(copy.deepcopy(given) | {"at": [short(spot.x), short(spot.y)]})
    return name


def put_down(file: Any, layout: Layout, entry: Entry, number: int) -> None:
    """Stand one of an entry's copies near its side's edge. Copies cannot share an `at`."""
    assert layout.scenario is not None
    if entry.usual:
        found_at(file, entry.keys)["at"] = [[short(each) for each in pose] for pose in entry.usual]
        return
    standing, models = layout.standing, entry.models[number]
    side = standing.models[models[0]]["side"]
    usual = (Edge.SOUTH, Edge.NORTH)[layout.scenario.sides.index(side)]
    facing = Edge(layout.data["sides"][side].get("edge", usual)).inward
    reaches = {model: standing.reach(model) for model in models}
    across = len(models) if len(models) <= 5 else math.ceil(len(models) / 2)
    ranks = in_ranks(reaches, Pose(0, 0), across)
    block = shapely.union_all([standing.body(model, pose) for model, pose in ranks.items()])
    ahead = Pose(0, 0, facing).heading
    spots = sorted(_spots(layout), key=lambda spot: (spot / ahead).real // 6)
    middle = _room_for(layout, block, (Pose(spot.real, spot.imag, facing) for spot in spots))

    entries, place = found_at(file, entry.keys[:-1]), int(entry.keys[-1])
    if len(entry.models) > 1:
        del entries[place]["copies"]
        for _ in entry.models[1:]:
            entries.insert(place + 1, entries[place].unwrap())
    poses = in_ranks(reaches, middle, across).values()
    entries[place + number]["at"] = [[short(each) for each in pose] for pose in poses]


def spelt_out(feature: Mapping[str, Any]) -> dict[str, Any]:
    """A record's piece, as a file lists it."""

    def ring(corners: Any) -> list[list[float]]:
        return [[short(x), short(y)] for x, y in corners]

    piece = {"id": feature["id"], "kind": feature["kind"], "height": short(feature["height"])}
    holes = {"holes": list(map(ring, feature["holes"]))} if feature.get("holes") else {}
    return piece | {"outline": ring(feature["outline"])} | holes


def fix_layout(file: Any, layout: Layout) -> None:
    """Turn the pieces that a layout puts down into fixed terrain, where they are shown."""
    for key in ("layout", "pieces", "seed", "spacing", "margin"):
        file["table"].pop(key, None)
    terrain = layout.standing.moment.terrain
    add_pieces(file, [spelt_out(terrain[name]) for name in terrain if name not in layout.pieces])

"""Records and measurements that belong to no game, and ways to read a picture back."""

import math
import random
import re

import numpy as np
import shapely
from matplotlib.patches import PathPatch
from matplotlib.text import Text

import geometry
from geometry import Pose
from sim.engine.measuring import ShotMeasurement
from sim.engine.reasons import Sighting
from sim.engine.records import Record
from sim.engine.rulings import Ruling, Verdict
from sim.render.files import house_style

HULL = [[1.5, 1], [-1.5, 1], [-1.5, -1], [1.5, -1]]


def model(name, side="blue", radius=0.0, **more):
    """A hull 3 cm by 2, or a round base."""
    outline = [[0, 0]] if radius else HULL
    basics = {"id": name, "type": "tank", "side": side, "detachment": side, "height": 1}
    return basics | {"outline": outline, "radius": radius} | more


def stand(name, side="blue", kind="tactical", **more):
    """A base 2 cm square, in the detachment that its name begins with."""
    card = {"type": kind, "name": f"{kind.title()} Stand", "kind": "infantry"}
    square = [[1, 1], [-1, 1], [-1, -1], [1, -1]]
    return model(name, side, outline=square, detachment=name[0].upper()) | card | more


def event(kind, turn=1, /, **fields):
    return {"event": kind, "turn": turn, **fields}


def marker(name, x, y, radius=3, turn=1, side="blue", **more):
    shape = {"outline": [[0, 0]], "radius": radius, "pose": [x, y, 0]}
    return event("marker", turn, marker=name, kind=name.split("-")[0], side=side, **shape) | more


def piece(name, left, bottom, right, top, kind="building", height=6, **more):
    outline = [[left, bottom], [right, bottom], [right, top], [left, top]]
    return {"id": name, "kind": kind, "outline": outline, "height": height} | more


def record(placed, events=(), terrain=(), size=(100, 60), **more):
    """With only the keys that every record has. `placed` is pairs of model and pose."""
    header = {"format": "hulldown-record", "version": 1, "game": "none", "rules_revision": 1}
    header |= {"scenario": "test", "models": [each for each, _ in placed]}
    header |= {"table": {"width": size[0], "depth": size[1], "terrain": list(terrain)}}
    set_up = [
        {"event": "placed", "turn": 0, "model": each["id"], "pose": pose}
        for each, pose in placed
        if pose
    ]
    return Record.of(header | more, [*set_up, *events])


def moved(turn, name, *path):
    return {"event": "moved", "turn": turn, "model": name, "path": path}


def fired(turn, name, target, muzzle, hits=0, **more):
    shot = {"event": "fired", "turn": turn, "model": name, "target": target, "weapon": "gun"}
    shot |= {"muzzle": [muzzle], "arc": [*muzzle, 0, 360], "range": 1, "cover": False}
    return shot | {"snap": False, "needs": 4, "dice": [4], "hits": hits} | more


def removed(turn, name, cause="shot"):
    return {"event": "removed", "turn": turn, "model": name, "cause": cause}


def armies(count, seed=0, spacing=3.6):
    """Two sides in blocks of ten, hulls and round bases by turns."""
    rng, placed = random.Random(seed), []
    for number in range(count):
        block, seat = divmod(number, 10)
        side, row, column = ("blue", "red")[block % 2], *divmod(block // 2, 5)
        x = 3 + 19.6 * column + spacing * (seat % 5)
        y = 3 + 9.5 * row + spacing * (seat // 5)
        name, radius = f"{side[0].upper()}{block // 2 + 1}", 1.25 * (block // 2 % 2)
        pose = [x, 60 - y if block % 2 else y, 90 + 180 * (block % 2) + rng.uniform(-25, 25)]
        placed.append((model(name + "abcdefghij"[seat], side, radius, detachment=name), pose))
    return record(placed)


def footprint(each, pose):
    corners = each["outline"]
    core = Pose(*pose[:3]).place(shapely.Polygon(corners) if corners[2:] else shapely.Point(0, 0))
    return core.buffer(each["radius"], quad_segs=256) if each["radius"] else core


def shot(target_pose, terrain=(), guns=((0, 90),), bands=(15, 30), radius=0.0):
    """A tank at (20, 30), with a gun on its nose for each bearing and width, against another.

    Terrain over 1 cm high blocks, and the rest gives cover.
    """
    foe = model("foe", "red", radius)
    target, muzzle = footprint(foe, target_pose), shapely.box(20.5, 29.8, 21.5, 30.2)
    outlines = [shapely.Polygon(each["outline"]) for each in terrain]
    walls = geometry.Obstacles(outlines, heights=[each["height"] for each in terrain])
    seen, hidden = geometry.visible_parts(walls, muzzle, target, above=1)
    behind = geometry.visible_parts(walls, muzzle, target)[1]
    between = (muzzle | target).convex_hull
    in_the_way = tuple(p["id"] for p, o in zip(terrain, outlines, strict=True) if o & between)
    weapons = []
    for number, (bearing, width) in enumerate(guns):
        sector = Pose(20, 30).place(geometry.fire_arc(width, 200, bearing))
        aimed = (target & sector) or target
        nearest = shapely.shortest_line(muzzle, aimed)
        band = next((n for n, limit in enumerate(bands) if nearest.length <= limit), None)
        [proof] = walls.evidence(muzzle, aimed, above=1)
        cover = proof.line and not behind.is_empty
        verdict = Verdict.IN_COVER if cover else Verdict.EXPOSED
        verdict = verdict if proof.line else Verdict.BLOCKED
        verdict = verdict if band is not None else Verdict.OUT_OF_RANGE
        verdict = verdict if target & sector else Verdict.OUT_OF_ARC
        allowed = verdict in (Verdict.IN_COVER, Verdict.EXPOSED)
        ruling = Ruling(
            *("own", "foe", "gun", f"m{number}", None, verdict),
            muzzle=tuple(muzzle.exterior.coords[:-1]),
            arc=(20, 30, bearing, width),
            range=nearest.length,
            nearest=tuple(nearest.coords),
            bands=bands,
            band=band,
            line=proof.line,
            hidden=behind.point_on_surface().coords[0] if cover else None,
            in_the_way=in_the_way,
            modifiers={"cover": -1} if cover and allowed else {},
            needs=4 + bool(cover) if allowed else None,
            kill=0.25 * allowed,
        )
        rule, covered = '"Targeting": a test rule.', (behind - hidden).buffer(0)
        weapons.append(Sighting(f"gun {number}", ruling, rule, 5, seen, hidden, covered))
    table = record([(model("own"), [20, 30, 0]), (foe, target_pose)], terrain=terrain)
    gap = footprint(model("own"), [20, 30, 0]).distance(target)
    return ShotMeasurement(table, "own at foe", "own", "foe", gap, tuple(weapons))


def artists(figure, kind, name):
    """By the start of their id, such as "map.hits", with or without a side's number."""
    start = re.compile(rf"{re.escape(name)}(-\d+)?\.")
    return [each for each in figure.findobj(kind) if start.match(each.get_gid() or "")]


def strokes(figure, name):
    """The corners of each line or ring that is drawn."""
    paths = [patch.get_path() for patch in artists(figure, PathPatch, name)]
    return [
        corners
        for path in paths
        for corners in np.split(path.vertices, np.flatnonzero(path.codes == path.MOVETO)[1:])
    ]


def area(figure, name):
    return shapely.union_all([shapely.Polygon(ring) for ring in strokes(figure, name)])


def centres(figure, name):
    """Of each mark, to the nearest millimetre of its bounds."""
    middles = [(ring.min(0) + ring.max(0)) / 2 for ring in strokes(figure, name)]
    return sorted(tuple(middle.round(1).tolist()) for middle in middles)


def legend(figure):
    return set(words(figure, "page.legend"))


def words(figure, name=None):
    texts = artists(figure, Text, name) if name else lettering(figure)
    return [text.get_text() for text in texts]


def lettering(figure):
    return [text for text in figure.findobj(Text) if text.get_gid() and text.get_text()]


def extents(figure, texts):
    """Where the renderer really puts some words, in pixels."""
    with house_style():
        renderer = figure.canvas.get_renderer()
        return [shapely.box(*text.get_window_extent(renderer).extents) for text in texts]


def clashes(figure):
    """Words that overlap each other or run off the page."""
    texts = lettering(figure)
    boxes, page = extents(figure, texts), shapely.box(*figure.bbox.extents)
    pairs = shapely.STRtree(boxes).query(boxes, "intersects").T
    overlaps = [(texts[a].get_text(), texts[b].get_text()) for a, b in pairs if a < b]
    return overlaps + [t.get_text() for t, b in zip(texts, boxes, strict=True) if b - page]


def colour_at(pixels, figure, x, y, panel=0):
    """Of a point of the table, as red, green and blue from 0 to 1."""
    across, up = figure.axes[panel].transData.transform((x, y))
    return pixels[len(pixels) - 1 - math.floor(up), math.floor(across), :3]

"""Laying out a unit and its surroundings for the kernels."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import shapely

from geometry import Pose
from geometry.decomposition import convex_pieces
from geometry.kernels.layout import Floats, Points, Records
from geometry.outlines import corners_of
from sim.games.wh40k.forces import Forces, Model
from sim.games.wh40k.ground import Ground
from sim.games.wh40k.kernels import bases, walking
from sim.games.wh40k.kernels import bodies as b
from sim.games.wh40k.kernels.bodies import Site, Snag
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import (
    ENGAGEMENT,
    INCH,
    OBJECTIVE_RADIUS,
    OBJECTIVE_RANGE,
    STEP_OVER,
)

PIVOT = 2 * INCH
KEEP_AWAY = 9 * INCH
"""From the enemy, for Scouts, Infiltrators and reserves."""

_BREACHERS = frozenset({"infantry", "beast", "beasts"})
CLIMBERS = _BREACHERS | {"fly"}
"""The keywords that may go upstairs."""
_OUTLINES = {"hill": b.HILL, "ruins": b.RUIN, "barricade": b.BARRICADE, "debris": b.DEBRIS}
_MOST_NODES = 1024
_NOBODY, _NO_LEVELS = np.zeros(0, b.BODY), np.zeros(0)


class _Fixtures(NamedTuple):
    """What never changes. The `bodies` are the models, by figure, and then the terrain."""

    points: Points
    bodies: Records
    movers: Records


def _rows(dtype: np.dtype[Any], rows: Sequence[dict[str, Any]]) -> Records:
    return np.array([tuple(row.get(name, 0) for name in dtype.names or ()) for row in rows], dtype)


def _ring(outline: shapely.Geometry) -> list[complex]:
    return [complex(x, y) for x, y in shapely.get_coordinates(outline).tolist()]


def _parts(ground: Ground) -> Iterator[tuple[list[complex], dict[str, Any]]]:
    """The points and other fields of each body of the terrain."""
    for n, (piece, category) in enumerate(zip(ground.pieces, ground.categories, strict=True)):
        if (role := _OUTLINES.get(category)) is None:
            continue
        rings = map(_ring, shapely.get_rings(piece.outline))
        edges = [end for ring in rings for p, q in pairwise(ring) if p != q for end in (p, q)]
        tall, fields = piece.height > STEP_OVER + 1e-9, {"owner": n, "height": piece.height}
        if tall or role != b.RUIN:
            yield edges, fields | {"role": role}
        for part in convex_pieces(piece.outline) if tall else ():
            yield part, fields | {"role": b.WALLS if role == b.RUIN else b.TALL}
        for floor, height in enumerate(ground.floors(piece)[1:] if role == b.RUIN else (), 1):
            yield edges, fields | {"role": b.FLOOR, "floor": floor, "height": height}


@lru_cache(maxsize=8)
def _fixtures(forces: Forces, ground: Ground) -> _Fixtures:
    points, bodies, movers = [0j], [], []

    def stored(outline: Iterable[complex]) -> dict[str, Any]:
        first = len(points)
        points.extend(outline)
        return {"first": first, "stop": len(points), "heading": 1}

    outlines = {
        p: stored(corners_of(shapely.orient_polygons(p.outline)))
        for p in dict.fromkeys(model.profile for model in forces.roll_call)
    }
    for model in forces.roll_call:
        p = model.profile
        flies, breaches = "fly" in p.keywords, bool(p.keywords & _BREACHERS)
        sizes = {"radius": p.radius, "reach": p.reach, "range": ENGAGEMENT}
        bodies.append(outlines[p] | sizes | {"owner": model.figure, "role": b.BULKY * p.large})
        solid = 0 if flies else b.FOE | b.BULKY * p.large | b.WALLS * (not breaches)
        movers.append(
            {"flies": flies, "breaches": breaches, "solid": solid, "berth": ENGAGEMENT}
            | {"pivot": PIVOT * (p.large and not p.radius), "most": np.inf}
        )
    for outline, fields in _parts(ground):
        at = sum(outline) / len(outline)
        circle = {"at": at, "reach": max(abs(point - at) for point in outline)}
        bodies.append(stored(point - at for point in outline) | circle | fields)
    return _Fixtures(np.array(points), _rows(b.BODY, bodies), _rows(b.MOVER, movers))


@lru_cache(maxsize=8)
def _markers(ground: Ground, points: tuple[complex, ...]) -> Records:
    disc = {"heading": 1, "stop": 1, "radius": OBJECTIVE_RADIUS, "reach": OBJECTIVE_RADIUS}
    marker = disc | {"role": b.MARKER, "range": OBJECTIVE_RANGE}
    places = ({"at": at, "owner": n, "height": ground.surface(at)} for n, at in enumerate(points))
    return _rows(b.BODY, [marker | place for place in places])


def markers_of(state: State) -> Records:
    return _markers(state.ground, tuple(state.objectives.values()))


def floor_at(ground: Ground, at: complex, height: float) -> int:
    """The floor that a model at some height is on; 0 on a hill."""
    if height > ground.surface(at):
        for piece, category in zip(ground.pieces, ground.categories, strict=True):
            if category == "ruins" and shapely.intersects_xy(piece.outline, at.real, at.imag):
                for floor, level in enumerate(ground.floors(piece)):
                    if abs(level - height) < 1e-6:
                        return floor
    return 0


def _copied(rows: Records, which: Sequence[int] | None = None) -> Records:
    """Numpy copies records field by field, which is many times slower than copying their bytes."""
    raw = rows.view(np.uint8).reshape(len(rows), rows.itemsize)
    return np.ndarray(
        len(rows if which is None else which),
        rows.dtype,
        raw.copy() if which is None else raw.take(which, 0),
    )


def site_of(state: State, models: Sequence[Model], shunned: Iterable[Model] = ()) -> Site:
    """Some models of one side, among all else. `bodies` begins with all the models, by figure."""
    fixed, markers = _fixtures(state.forces, state.ground), markers_of(state)
    memory = bytearray(fixed.bodies.tobytes() + markers.tobytes())
    bodies: Records = np.ndarray(len(fixed.bodies) + len(markers), b.BODY, memory)
    figures, own = state.board.layout.figures, [model.figure for model in models]
    others, ours = bodies[: len(figures)], 1 + state.forces.sides.index(models[0].side)
    others["at"], others["heading"] = figures["at"], figures["heading"]
    roles, kinds = others["role"], figures["kind"]
    roles[:] = np.where(kinds & ours, roles | b.FRIEND, b.FOE * (kinds > 0))
    roles[[model.figure for model in shunned]] |= b.SHUNNED
    for name, height in state.feet.items():
        figure = state.forces.models[name].figure
        floor = floor_at(state.ground, state.poses[name].at, height)
        others["height"][figure], others["floor"][figure] = height, floor
        others["deck"][figure] = height if floor else 0.0
    starts, count = _copied(bodies, own), len(own)
    roles[own] = 0
    return Site(
        fixed.points,
        complex(state.ground.table.width, state.ground.table.depth),
        bodies,
        starts,
        _copied(starts),
        _copied(fixed.movers, own),
        quarry=_NOBODY,
        bounds=np.empty((count, 0)),
        paths=np.empty((count, b.MOST_BENDS), complex),
        near=np.empty(len(bodies) + 2 * count, b.BODY),
        nodes=np.empty(_MOST_NODES, b.NODE),
        best=np.empty(1, b.BEST),
        trail=np.empty((b.MOST_BENDS, 2), complex),
        levels=np.empty(b.MOST_BENDS),
        between=np.empty((count + 1, count)),
    )


def afresh(site: Site) -> Site:
    """A copy in which the unit can be placed, or changed, without touching this one."""
    starts = site.starts
    return site._replace(starts=_copied(starts), ends=_copied(starts), movers=_copied(site.movers))


def bodies_of(site: Site, models: Sequence[Model]) -> Records:
    return _copied(site.bodies, [model.figure for model in models])


def distances(site: Site, these: Records, those: Records) -> Floats:
    found = np.empty((len(these), len(those)))
    bases.fill_distances(site.points, these, those, found)
    return found


def put(site: Site, i: int, pose: Pose, floor: int) -> Snag:
    """Stand one of a site's models at a pose, and say what is wrong with that."""
    return walking.judge(site, i, 0, np.array([(pose.at, pose.heading)]), floor, _NO_LEVELS)[2]


def follow(
    site: Site, i: int, turn: int, path: Sequence[Pose], floor: int
) -> tuple[float, Snag, Snag, Floats]:
    """Move a model: gives the cost, the faults of path and spot, and each pose's height."""
    levels, rows = np.empty(len(path)), np.array([(pose.at, pose.heading) for pose in path])
    return *walking.judge(site, i, turn, rows, floor, levels), levels


def is_over_a_foe(state: State, model: Model, path: Sequence[Pose], height: float) -> bool:
    """Whether a base, along a path at some height, meets an enemy on its own floor or a lower."""
    site = site_of(state, [model])
    # Only models on one deck collide, so these are all brought to the ground.
    decks = site.bodies["deck"]
    decks[decks <= height] = 0.0
    site.starts["at"], site.starts["heading"] = path[0].at, path[0].heading
    site.movers["solid"] = b.FOE
    return follow(site, 0, 0, path, 0)[1].fault == b.THROUGH


def standing(state: State, units: Iterable[str]) -> list[Model]:
    """The living models of some units that are on the table."""
    return [model for unit in units for model in state.models_of(unit) if model.id in state.poses]


def foes_of(state: State, side: str) -> list[Model]:
    """The living enemies on the table."""
    poses, fates = state.poses, state.fates
    return [
        m for m in state.forces.roll_call if m.side != side and m.id in poses and m.id not in fates
    ]


class Landmark(NamedTuple):
    """A piece of terrain that gives cover: a point inside it, its size, and how many floors."""

    at: complex
    reach: float
    floors: int


@lru_cache(maxsize=8)
def landmarks(ground: Ground) -> list[Landmark]:
    return [
        Landmark(
            _ring(piece.outline.representative_point())[0],
            float(shapely.minimum_bounding_radius(piece.outline)),
            len(ground.floors(piece)) if category == "ruins" else 1,
        )
        for piece, category in zip(ground.pieces, ground.categories, strict=True)
        if category != "open"
    ]


def by_barricade(state: State, model: Model, gap: float) -> bool:
    """Whether the circles round a model and round any barricade are within some gap."""
    bodies = _fixtures(state.forces, state.ground).bodies
    gaps = abs(bodies["at"] - state.poses[model.id].at) - bodies["reach"] - model.profile.reach
    return bool((gaps[bodies["role"] == b.BARRICADE] <= gap).any())

"""A wrong argument to the public API raises, and no kernel runs on it."""

import math

import numpy as np
import pytest
import shapely

import geometry
import sim
import terrain
from geometry import Pose
from geometry.kernels import compiler

NAN, INF = math.nan, math.inf
BOX, DOT = shapely.box(4, 1, 6, 3), shapely.Point(1, 1)
WALLS = geometry.Obstacles([BOX], heights=2)
ONE, TWO = geometry.Shapes(DOT, 0.5), geometry.Shapes([DOT, shapely.Point(9, 9)], 0.5)
TABLE = terrain.Table(20, 20)
CROSSED = shapely.Polygon([(0, 0), (2, 2), (2, 0), (0, 2)])
FAR = shapely.transform(BOX, lambda points: points * 1e300)

NUMBER = [NAN, "1", 1j, [1, 2, 3], {}]
LENGTH = [*NUMBER, -1, -INF]
FINITE = [*NUMBER, INF, 1e300, 10**400]
SIZE = [*FINITE, 0, -1]
INDEX = [-1, 2, 2**64, 0.5, 1.0, NAN, "0", [[0]]]
SHAPE = [CROSSED, FAR, shapely.Polygon(), shapely.Point(NAN, 0), "box", 3, [BOX, None], [[BOX]]]
POSE = [Pose(NAN, 0), Pose(0, INF), Pose(0, 0, NAN), Pose(1e300, -1e300), Pose("1", 0), Pose(1j, 0)]
POSE += [(1,), (1, 2, 3, 4), 1, None]


def rows(*sound):
    """Wrong forms of one row of numbers."""
    spoilt = [[bad, *sound[1:]] for bad in (NAN, INF, 1e300, None, 10**400)]
    recast = [np.array(sound, kind) for kind in (complex, str, "datetime64[D]")]
    return [*spoilt, *recast, sound[1:], [*sound, 1], [[sound]], [sound, sound[1:]], 1]


POINT, ARC = rows(1, 1), [*rows(0, 0, 0, 90), (0, 0, 0, 0), (0, 0, 0, 361)]
INDICES = [0, *([bad] for bad in INDEX)]
BOUNDS = [*POINT, (0, 9), (9, -1)]
LESS = {"less": ([0], INDICES), "models": (ONE, SHAPE)}
COUNTED = {"above": (1, NUMBER), "plus": ([0], INDICES), **LESS}
PAST = {"obstacles": (WALLS, [None, BOX, [BOX]])}
PAIRS = {"sources": (TWO, SHAPE), "targets": (TWO, SHAPE), "arcs": ((0, 0, 0, 90), ARC)}
UNPAIRED = PAIRS | {"targets": (TWO, [*SHAPE, [DOT] * 3])}
SOURCE = {"source": (ONE, [*SHAPE, TWO])}
SCORED = {
    "shapes": (TWO, SHAPE),
    "weights": (1, FINITE),
    "must": (0, INDEX),
    "convention": ("half", ["near", 1, None]),
    "resolution": (0.5, SIZE),
}
MODEL, STANDING = {"model": (0, INDEX)}, {"model": (0, INDEX), "pose": (Pose(9, 9), POSE)}
BOARD = geometry.Board(WALLS, ONE, [0, 0])
ROUTES = geometry.Routes(WALLS, 0.5)
APPROACH = ROUTES.towards((9, 9))
SCENE = sim.scene("scene")
SEEN = geometry.SightMap(np.array([10.0]), np.array([10.0]), *np.ones((2, 1, 1), np.int8))
NAME = ["nobody", 3, None]


def sizes(*names):
    return {name: (4 - number, SIZE) for number, name in enumerate(names)}


# Each call, and for each of its arguments a sound value and the wrong ones.
CALLS = {
    geometry.Shapes: {"geoms": (BOX, SHAPE), "radii": (1, [*FINITE, -1]), "heights": (1, LENGTH)},
    geometry.Obstacles: {"geoms": (BOX, SHAPE)},
    TWO.under: {"templates": (ONE, SHAPE), "convention": SCORED["convention"]},
    WALLS.blocks: {"segments": ((0, 0, 9, 9), rows(0, 0, 9, 9)), "above": COUNTED["above"]},
    WALLS.sight: UNPAIRED | COUNTED,
    WALLS.evidence: UNPAIRED | COUNTED,
    geometry.gap: {"a": (TWO, SHAPE), "b": UNPAIRED["targets"], "arcs": PAIRS["arcs"]},
    geometry.gap_matrix: {"a": (TWO, SHAPE), "b": (TWO, SHAPE), "arcs": PAIRS["arcs"]},
    geometry.chained: {"shapes": (TWO, SHAPE), "limit": (6, LENGTH)},
    geometry.sight_matrix: PAST | PAIRS | COUNTED,
    geometry.sight_map: PAST
    | COUNTED
    | {"sources": (ONE, SHAPE), "bounds": ((9, 9), BOUNDS), "cell": (3, SIZE)}
    | {"probe": SOURCE["source"], "arcs": PAIRS["arcs"], "reach": (9, LENGTH)},
    geometry.sight_over: PAST
    | UNPAIRED
    | LESS
    | {"source_heights": (1, [*FINITE, -1]), "target_heights": (1, [*FINITE, -1])},
    geometry.lowest_seen: PAST | UNPAIRED | LESS | {"source_heights": (1, [*FINITE, -1])},
    geometry.section: PAST | LESS | {"segment": ((0, 0, 9, 9), rows(0, 0, 9, 9))},
    geometry.visible_region: PAST
    | SOURCE
    | COUNTED
    | {"bounds": ((9, 9), BOUNDS), "arc": PAIRS["arcs"], "reach": (9, LENGTH)},
    geometry.visible_parts: PAST | SOURCE | COUNTED | {"target": (BOX, [*SHAPE, TWO])},
    geometry.best_burst: SCORED
    | {"obstacles": (WALLS, [BOX])}
    | SOURCE
    | COUNTED
    | {"radius": (3, SIZE), "bounds": ((9, 9), BOUNDS), "arc": PAIRS["arcs"], "reach": (9, LENGTH)},
    geometry.best_flame: SCORED
    | {"flame": (BOX, [*SHAPE, TWO]), "nozzle": ((0, 0), POINT)}
    | {"bearing": (0, FINITE), "width": (90, SIZE)},
    geometry.Routes: {"obstacles": (WALLS, SHAPE), "radius": (1, [*FINITE, -1])}
    | {"above": COUNTED["above"], "bounds": ((20, 20), BOUNDS)},
    ROUTES.towards: {"goals": ((9, 9), POINT)},
    ROUTES.shortest: {"start": ((0, 0), POINT), "goal": ((9, 9), POINT)},
    APPROACH.distances: {"points": ((0, 0), POINT)},
    APPROACH.route: {"start": ((0, 0), POINT)},
    geometry.Board: PAST
    | {"outlines": (ONE, SHAPE), "models": ([0], INDICES), "heights": (1, [*FINITE, -1])},
    BOARD.among: PAST,
    BOARD.place: STANDING | {"kind": (1, [0.5, 2**64, "1"]), "height": (1, FINITE[:-4])},
    BOARD.remove: MODEL,
    BOARD.kind: MODEL,
    BOARD.first_contact: MODEL
    | {"start": STANDING["pose"], "legs": ([0, 1], [[bad] for bad in FINITE])}
    | {"above": COUNTED["above"], "kinds": (1, [0.5, 2**64, "1"])},
    BOARD.overlap: STANDING | {"above": COUNTED["above"]},
    BOARD.gap: STANDING | {"other": (1, INDEX)},
    BOARD.overhang: STANDING | {"bounds": ((9, 9), [(bad, 9) for bad in FINITE] + [(9,), 9])},
    geometry.hull: sizes("over_sponsons", "length", "width", "sponson_length"),
    geometry.square_base: sizes("side"),
    geometry.round_base: sizes("diameter"),
    geometry.oval_base: sizes("length", "width"),
    geometry.t_building: sizes("square"),
    geometry.cross_building: sizes("square"),
    geometry.flame_triangle: sizes("length", "width"),
    geometry.flame_teardrop: sizes("length", "width"),
    geometry.fire_arc: sizes("width", "reach") | {"bearing": (0, FINITE)},
    terrain.Table: sizes("width", "depth") | {"features": ([], [[BOX], [None], 3])},
    terrain.Feature: {"id": ("a", [3]), "kind": ("wall", [None]), "outline": (BOX, [*SHAPE, DOT])}
    | {"height": (1, [*FINITE, -1])},
    terrain.scatter: {"table": (TABLE, [BOX]), "pieces": ([], [[BOX]]), "seed": (0, [])}
    | {"spacing": (1, [*FINITE, -1]), "margin": (1, [*FINITE, -1])},
    sim.play: {"scenario": ("scorched-vault", ["nowhere", "a\0.toml", None, 3])}
    | {"seed": (1, [*NUMBER, 1.5, 10**400]), "last_turn": (0, [*NUMBER, -1, 0.5])}
    | {"commanders": (["random"] * 2, ["random", ["random"], ["random", "nobody"]])},
    sim.commander: {"name": ("random", NAME), "scenario": (sim.load("convoy"), NAME)}
    | {"side": ("rebel", NAME), "seed": (1, [1.5, None])},
    sim.ScriptedDice: {"rolls": (np.array([1, 6]), [6, [0]]), "then": (sim.SeededDice(1), [[1]])},
    sim.SeededDice: {"seed": (1, [1.5, "1", None])},
    sim.table_picture: {"table": (TABLE, [SCENE, None])},
    sim.sight_map_picture: {"table": (TABLE, [SCENE]), "seen": (SEEN, [SEEN.sight])},
    SCENE.nudged: {"model": ("A", NAME), "x": (0.1, [NAN, INF, 1e300, "far"])}
    | {"degrees": (1, FINITE)},
    SCENE.shot: {"model": ("A", NAME), "target": ("B", [*NAME, "A"])},
    SCENE.view: {"model": ("A", NAME)},
    SCENE.sight_map: {"viewers": ("A", NAME), "cell": (20, [NAN, INF, 1e300, 1e-9, 0, -1])},
    SCENE.template: {"template": ("flame", ["nothing", NAN, INF, 1e300, 0, -1])}
    | {"at": ((9, 9), [(NAN, 1), (1e300, 1), (1,), (1, 2, 3), "nobody"]), "facing": (0, FINITE)},
}


@pytest.fixture
def kernels_run(monkeypatch):
    run, call = [], compiler._Kernel.__call__

    def watched(kernel, *arguments):
        run.append(kernel.__name__)
        return call(kernel, *arguments)

    monkeypatch.setattr(compiler._Kernel, "__call__", watched)
    return run


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call.__qualname__)
def test_a_wrong_argument_raises_before_any_kernel_runs(call, kernels_run):
    sound = {name: value for name, (value, _) in CALLS[call].items()}
    call(**sound)
    slips = []
    for name, (_, wrongs) in CALLS[call].items():
        for wrong in wrongs:
            kernels_run.clear()
            try:
                call(**sound | {name: wrong})
                slips.append(f"{name}={wrong!r:.40} was taken")
            except (TypeError, ValueError, OverflowError):
                slips += [f"{name}={wrong!r:.40} ran {kernel}" for kernel in kernels_run]
    assert slips == []

"""The best burst and flame, against trying every place on a fine grid."""

import math

import numpy as np
import pytest
import shapely
from numba import config
from shapely import Point, box

from geometry import (
    TOLERANCE,
    Obstacles,
    Pose,
    ShapeError,
    Shapes,
    best_burst,
    best_flame,
    flame_teardrop,
    flame_triangle,
)
from tests.geometry.reference import corners, packed, sector, sees
from tests.geometry.scenes import FAMILIES, Scene, disc, seeds

CONVENTIONS = ("touched", "centre", "half")
CROWD = 3 if config.DISABLE_JIT else 12


def skirmish(scene, count):
    shapes = [scene.model(0, 0, 7) for _ in range(count)]
    weights = np.array([scene.pick(1, 1, 2, 0.3, 0, -1, -2.5) for _ in shapes])
    return shapes, weights, scene.pick(None, None, 0)


def gaps_to(shapes, geometries):
    return np.array([shape.distance(geometries) for shape in shapes]).T


def grid_over(scene, step):
    x, y = np.meshgrid(*[np.arange(-14, 14, step)] * 2)
    return shapely.get_parts(scene.framed(shapely.multipoints(np.column_stack([x.flat, y.flat]))))


def robust_scores(smaller, larger, weights, must):
    """The worst score of each place, between what a smaller and a larger template would cover."""
    scores = smaller @ np.maximum(weights, 0) + larger @ np.minimum(weights, 0)
    return scores if must is None else np.where(smaller[:, must], scores, -np.inf)


def covered(shapes, templates, convention):
    under = np.zeros((len(templates), len(shapes)), bool)
    under[tuple(shapes.under(templates, convention))] = True
    return under


def check(best, under, weights, must, rival):
    if best is None:
        assert rival <= (1e-9 if must is None else -np.inf)
    else:
        assert best.under == tuple(np.flatnonzero(under(best.pose)))
        assert best.score == pytest.approx(weights[list(best.under)].sum())
        assert best.score >= rival - 1e-9
        assert best.score > 0 if must is None else must in best.under


@pytest.mark.parametrize("family", FAMILIES)
def test_no_burst_on_a_grid_beats_the_best(family):
    for seed in seeds(6):
        scene = Scene(family, seed)
        shapes, weights, must = skirmish(scene, 14)
        radius = scene.size(3)
        gaps = gaps_to(shapes, grid_over(scene, 0.25)) - radius
        best = best_burst(packed(shapes), radius, weights, must=must)

        def under(pose, shapes=shapes, radius=radius):
            return gaps_to(shapes, Point(pose[:2])) <= radius + TOLERANCE

        check(
            best,
            under,
            weights,
            must,
            robust_scores(gaps < -0.01, gaps < 0.01, weights, must).max(),
        )
        for angle in range(0, 360, 30) if best else ():
            nudged = under(best.pose.turned(angle).ahead(0.999 * best.margin))
            assert weights @ nudged >= best.score - 1e-9
            assert must is None or nudged[must]


@pytest.mark.parametrize("convention", CONVENTIONS[1:])
@pytest.mark.parametrize("family", FAMILIES[:1] if config.DISABLE_JIT else FAMILIES)
def test_bursts_under_the_other_conventions(family, convention):
    for seed in seeds(4):
        scene = Scene(family, seed)
        bodies, weights, must = skirmish(scene, CROWD)
        shapes, places = packed(bodies), grid_over(scene, 5 / CROWD)
        smaller, larger = (covered(shapes, Shapes(places, r), convention) for r in (2.98, 3.02))
        best = best_burst(shapes, 3, weights, must=must, convention=convention)

        def under(pose, shapes=shapes):
            return covered(shapes, Shapes(Point(pose[:2]), 3), convention)[0]

        check(best, under, weights, must, robust_scores(smaller, larger, weights, must).max())


@pytest.mark.parametrize("family", FAMILIES)
def test_a_burst_keeps_to_range_arc_and_sight(family):
    for seed in seeds(10):
        scene = Scene(family, seed)
        shapes, weights, must = skirmish(scene, 12)
        source, walls = scene.model(-9, 0), [scene.wall(6, 6) for _ in range(5)]
        tall = [wall for wall in walls if wall.height > 1]
        reach, arc = scene.number(8, 20), scene.arc(9)
        limits = {"source": packed([source]), "reach": reach, "arc": arc, "must": must}
        best = best_burst(
            packed(shapes), 2, weights, obstacles=packed(walls, Obstacles), above=1, **limits
        )
        if best:
            assert source.distance(Point(best.pose[:2])) <= reach - 0.999 * best.margin
            assert sector(*arc).covers(Point(best.pose[:2]).buffer(0.999 * best.margin))
            assert sees(best.pose.at, source, tall)
            assert sees(best.pose.ahead(0.9 * best.margin).at, source, tall)
        places = grid_over(scene, 0.5)
        places = places[sector(*arc).buffer(-0.01).covers(places)]
        places = places[source.distance(places) < reach - 0.01]
        gaps = gaps_to(shapes, places).reshape(-1, len(shapes)) - 2
        scores = robust_scores(gaps < -0.01, gaps < 0.01, weights, must)
        floor = best.score if best else 0 if must is None else -np.inf
        for rival in corners(places[scores > floor + 1e-9])[:: 1 + len(places) // 300]:
            around = rival + 0.015 * np.exp(1j * np.arange(0.1, 6.3, 0.7))
            assert not all(sees(at, source, tall) for at in (rival, *around)), seed


def test_the_best_burst_need_not_be_centred_on_a_model():
    ring = Shapes([Point(Pose(0, 0, a).ahead(3.9)[:2]) for a in range(0, 360, 72)], radii=1)
    best = best_burst(ring, 3)
    assert best.score == 5
    assert 0.05 <= best.margin <= 0.1 + TOLERANCE


def test_the_resolution_decides_whether_a_knife_edge_counts():
    pair = Shapes([Point(0, 0), Point(5.996, 0)])
    assert best_burst(pair, 3, resolution=0.002).score == 2
    assert best_burst(pair, 3, resolution=0.1).score == 1


def test_a_burst_is_seen_through_a_slit_but_not_along_a_seam():
    def aim(slit, **more):
        walls = Obstacles([box(4.9, -9, 5.1, 0), box(4.9, slit, 5.1, 9)])
        return best_burst(Point(10, 0), 1, source=Point(0, 0), obstacles=walls, **more)

    assert 0 < aim(0.1).pose.y < 0.22
    assert aim(0) is None
    assert aim(0, less=[1]).pose.y > 0
    assert aim(0.1, models=box(2, -1, 3, 1)) is None


def test_a_model_that_must_be_covered_is_covered_at_a_loss():
    pair = Shapes([Point(0, 0), Point(0, 0), Point(20, 0)])
    best = best_burst(pair, 1, [1, -3, 1], must=0)
    assert (best.score, best.under) == (-2, (0, 1))
    assert best_burst(pair, 1, [1, -3, 0]) is None


def test_bounds_keep_the_centre_on_the_table():
    # The foe can be hit without the friends only from beyond the table's edge.
    four = Shapes([Point(0.5, 5), Point(0.5, 5.5), Point(0.5, 4.5), Point(1, 5)])
    assert best_burst(four, 3, [1, -1, -1, -1], resolution=0.002).pose.x < -2
    assert best_burst(four, 3, [1, -1, -1, -1], resolution=0.002, bounds=(10, 10)) is None


@pytest.mark.parametrize("convention", CONVENTIONS)
@pytest.mark.parametrize("family", FAMILIES)
def test_no_bearing_beats_the_best_flame(family, convention):
    for seed in seeds(6):
        scene = Scene(family, seed)
        bodies, weights, must = skirmish(scene, CROWD)
        shapes, (x, y, bearing, width) = packed(bodies), scene.arc(4)
        flame = flame_teardrop(10, 4) if seed % 2 else flame_triangle(10, 4)
        arc = {"bearing": bearing, "width": width}
        best = best_flame(shapes, flame, (x, y), weights, must=must, convention=convention, **arc)

        def under(*poses, shapes=shapes, flame=flame):
            return covered(shapes, [pose.place(flame) for pose in poses], convention)

        trials = bearing + np.linspace(0.1 - width / 2, width / 2 - 0.1, 10 * CROWD)
        swings = [under(*(Pose(x, y, t + by) for t in trials)) for by in (-0.06, 0, 0.06)]
        rival = robust_scores(np.all(swings, 0), np.any(swings, 0), weights, must).max()
        check(best, lambda pose, under=under: under(pose)[0], weights, must, rival)
        if best:
            off_axis = abs((best.pose.facing - bearing + 180) % 360 - 180)
            assert width == 360 or off_axis + best.margin <= width / 2
            nudged = under(*(best.pose.turned(by * best.margin) for by in (-1, -0.4, 0.4, 1)))
            assert nudged @ weights == pytest.approx(best.score)


@pytest.mark.parametrize("bearing", [0, 180, 350])
def test_a_flame_is_centred_in_its_run_even_across_the_ends_of_the_swing(bearing):
    best = best_flame(packed([disc(10, 0, 1)]), flame_triangle(25, 6), (0, 0), bearing=bearing)
    assert math.sin(math.radians(best.pose.facing)) == pytest.approx(0, abs=1e-3)
    assert best.margin == pytest.approx(math.degrees(math.atan(3 / 25) + math.asin(0.1)), abs=0.06)


def test_a_flame_arc_across_zero():
    target = Point(10, 2)
    assert best_flame(target, flame_triangle(), (0, 0), bearing=350, width=90).under == (0,)
    assert best_flame(target, flame_triangle(), (0, 0), bearing=180, width=270) is None


def test_a_shape_at_the_nozzle_is_under_every_bearing_and_spoils_no_margin():
    best = best_flame([box(-2, -1, 0, 1), Point(0, 10)], flame_triangle(), (0, 0), [-1, 2])
    assert (best.score, round(best.pose.facing), round(best.margin)) == (1, 90, 7)


def test_a_friend_grazed_at_the_very_middle_of_a_run_is_avoided():
    spike = shapely.Polygon([(0, -1), (10, 0), (0, 1)])
    shapes = packed([disc(5, 0, 1), disc(10, 0, 0)])
    best = best_flame(shapes, spike, (0, 0), [1, -5], width=4.3, resolution=1)
    assert best.under == (0,)


def test_nothing_to_hit():
    assert best_burst([], 3) is None
    assert best_flame([], flame_triangle(), (0, 0)) is None
    assert best_flame(Point(99, 0), flame_triangle(), (0, 0), must=0) is None


ONE, FLAME = Point(0, 0), flame_triangle()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: best_burst(ONE, 0), "radius"),
        (lambda: best_burst(ONE, 3, [1, 2]), "weights"),
        (lambda: best_burst(ONE, 3, math.nan), "weights"),
        (lambda: best_burst(ONE, 3, must=1), "must"),
        (lambda: best_burst(ONE, 3, must=-1), "must"),
        (lambda: best_burst(ONE, 3, convention="most"), "convention"),
        (lambda: best_burst(ONE, 3, resolution=0), "resolution"),
        (lambda: best_burst(ONE, 3, reach=9), "needs a source"),
        (lambda: best_burst(ONE, 3, obstacles=Obstacles([])), "needs a source"),
        (lambda: best_burst(ONE, 3, source=ONE, reach=math.nan), "reach"),
        (lambda: best_burst(ONE, 3, source=[ONE, ONE]), "one shape"),
        (lambda: best_burst(ONE, 3, source=ONE, obstacles=[FLAME]), "must be Obstacles"),
        (lambda: best_burst(ONE, 3, source=ONE, obstacles=Obstacles(FLAME), less=[1]), "less"),
        (lambda: best_burst(ONE, 3, arc=[(0, 0, 0, 90)] * 2), "one arc"),
        (lambda: best_burst(ONE, 3, bounds=(0, 9)), "bounds"),
        (lambda: best_flame(ONE, [FLAME, FLAME], (0, 0)), "one shape"),
        (lambda: best_flame(ONE, FLAME, (0, math.nan)), "nozzle"),
        (lambda: best_flame(ONE, FLAME, (0, 0), width=361), "width"),
        (lambda: best_flame(ONE, FLAME, (0, 0), bearing=math.inf), "bearing"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ShapeError, match=message):
        call()

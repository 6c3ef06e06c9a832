"""Routes, against arithmetic and a brute-force search among shapely buffers."""

import math
from itertools import pairwise

import numpy as np
import pytest
import shapely
from shapely import LineString, Point, box

from geometry import TOLERANCE, Obstacles, Pose, Routes, ShapeError, cross_building, t_building
from tests.geometry.scenes import seeds

SEEDS = seeds(20)
SIDE = 30


def scene(seed):
    """Odd seeds are on a lattice, where walls touch and gaps are exactly as wide as a base."""
    rng = np.random.default_rng(seed)
    if seed % 2:
        corners = rng.integers(0, SIDE - 4, (9, 2))
        return rng, [box(*c, *(c + rng.integers(1, 8, 2))) for c in corners], 1.0
    kinds = [t_building(), cross_building(2), box(-4, -1, 4, 1), LineString([(-4, 0), (4, 0)])]
    poses = [Pose(*rng.uniform(0, (SIDE, SIDE, 360))) for _ in range(6)]
    return rng, [p.place(kinds[i % 4]) for i, p in enumerate(poses)], rng.uniform(0.3, 1.5)


def brute_force(walls, radius, edge, ends):
    """All shortest lengths between ends, over every line between corners of the free ground."""
    table = box(edge, edge, SIDE - edge, SIDE - edge)
    free = table.difference(shapely.union_all(shapely.buffer(walls, radius, quad_segs=6)))
    nodes = np.vstack([ends, shapely.get_coordinates(free)])
    i, j = np.triu_indices(len(nodes), 1)
    lines = shapely.linestrings(np.stack([nodes[i], nodes[j]], axis=1))
    roomy = free.buffer(1e-7, join_style="mitre")
    shapely.prepare(roomy)
    lengths = np.zeros((len(nodes), len(nodes)))
    lengths[i, j] = lengths[j, i] = np.where(roomy.covers(lines), shapely.length(lines), np.inf)
    for k in range(len(nodes)):
        lengths = np.minimum(lengths, lengths[:, [k]] + lengths[k])
    return lengths[: len(ends), : len(ends)]


@pytest.mark.parametrize("seed", SEEDS)
def test_lengths_lie_between_the_true_ones_for_this_base_and_a_wider(seed):
    rng, walls, radius = scene(seed)
    solid = shapely.union_all(walls)
    ends = rng.uniform(radius, SIDE - radius, (40, 2))
    ends = ends[shapely.distance(solid, shapely.points(ends)) > 1.04 * radius][:8]
    # Shapely's buffer lies inside the true curve, by up to 1.9% of the radius at 6 segments.
    least = brute_force(walls, radius - TOLERANCE, radius - TOLERANCE, ends)
    most = brute_force(walls, radius * 1.02 * 1.019, radius, ends)
    routes = Routes(walls, radius, bounds=(SIDE, SIDE))
    for g, goal in enumerate(ends):
        lengths, steer = routes.towards(goal).distances(ends)
        assert (lengths >= least[g] - 1e-6).all()
        assert (lengths <= most[g] + 1e-6).all()
        for start, length, first in zip(ends, lengths, steer, strict=True):
            route = routes.shortest(start, goal)
            assert (route is None) == (length == math.inf)
            if route and length:
                line = LineString(route.points)
                assert (route.points[0], route.points[-1]) == (tuple(start), tuple(goal))
                assert route.points[1] == tuple(first)
                assert line.length == pytest.approx(length) == route.length
                assert line.distance(solid) >= radius - 1.01 * TOLERANCE
                assert line.distance(box(0, 0, SIDE, SIDE).exterior) >= radius - TOLERANCE


@pytest.mark.parametrize("seed", SEEDS)
def test_steering_from_anywhere_arrives_and_the_nearest_goal_counts(seed):
    rng, walls, radius = scene(seed)
    routes = Routes(walls, radius)
    goals = np.array([(-5.0, 3.0), (SIDE + 9.0, 20.0)])
    approach = routes.towards(goals)
    points = rng.integers(0, 2 * SIDE, (40, 2)) / 2
    lengths, _ = approach.distances(points)
    each = [routes.towards(goal).distances(points)[0] for goal in goals]
    assert lengths == pytest.approx(np.minimum(*each))
    points, lengths = points[lengths < math.inf], lengths[lengths < math.inf]
    assert len(points) > 30
    travelled = np.zeros(len(points))
    for _ in range(40):
        steer = approach.distances(points)[1]
        travelled += np.hypot(*(steer - points).T)
        points = steer
    assert travelled == pytest.approx(lengths, abs=1e-3)


@pytest.mark.parametrize("radius", [0.5, 1, 3])
def test_the_error_round_a_disc_is_within_two_percent_of_its_radius(radius):
    def true_length(reach):
        return 2 * (math.sqrt(100 - reach**2) + reach * math.asin(reach / 10))

    routes = Routes(Obstacles(Point(0, 0), radii=2), radius)
    for angle in np.radians(np.arange(0, 45, 3)):
        end = 10 * np.array([math.cos(angle), math.sin(angle)])
        length = routes.shortest(-end, end).length
        assert true_length(2 + radius - TOLERANCE) <= length <= true_length((2 + radius) * 1.02)


@pytest.mark.parametrize(("half_gap", "straight"), [(0.95, False), (0.999, False), (1, True)])
def test_the_whole_base_must_fit_a_gap(half_gap, straight):
    routes = Routes([box(4, half_gap, 5, 9), box(4, -9, 5, -half_gap)], 1)
    length = routes.shortest((0, 0), (10, 0)).length
    assert length == 10 if straight else length > 20


def test_a_point_passes_neither_a_seam_nor_touching_corners():
    seam = Routes([box(4, -2, 6, 0), box(4, 0, 6, 2)], 0).shortest((0, 0), (10, 0))
    assert seam.length == pytest.approx(2 + 2 * math.hypot(4, 2), abs=0.01)
    corners = Routes([box(0, 0, 1, 1), box(1, 1, 2, 2)], 0).shortest((0, 2), (2, 0))
    assert corners.length == pytest.approx(4, abs=0.01)


def test_low_obstacles_are_driven_over():
    walls = Obstacles([box(4, -9, 6, 9)], heights=2)
    assert Routes(walls, 1, above=2).shortest((0, 0), (10, 0)) == (10, ((0, 0), (10, 0)))
    assert Routes(walls, 1, above=1.9).shortest((0, 0), (10, 0)).length > 20


def test_a_courtyard_has_no_way_in():
    routes = Routes(box(0, 0, 20, 20).difference(box(2, 2, 18, 18)), 1)
    assert routes.shortest((-5, 0), (10, 10)) is None
    lengths, steer = routes.towards((10, 10)).distances([(-5, 0), (10, 5)])
    assert (lengths.tolist(), steer.tolist()) == ([math.inf, 5], [[-5, 0], [10, 10]])


@pytest.mark.parametrize("off", [0, 0.2, 1.49])
def test_a_tank_flush_with_a_wall_drives_along_it_or_round_it(off):
    wall = box(0, -1, 20, 0)
    routes = Routes(wall, 1.5)
    assert routes.shortest((3, off), (15, off)).length == 12
    route = routes.shortest((3, off), (3, -1 - off))
    assert 7 < route.length < 7 + 1.5 * math.pi + 1
    assert not any(wall.buffer(-1e-3).intersects(LineString(leg)) for leg in pairwise(route.points))


def test_a_tank_in_a_narrow_alley_leaves_by_its_mouth():
    routes = Routes([LineString([(0, y), (20, y)]) for y in (-0.5, 0.5)], 1)
    route = routes.shortest((5, 0), (5, 3))
    assert route.points[1] == pytest.approx((-math.sqrt(0.75), 0), abs=0.03)
    assert routes.shortest((5, 0), (7, 0)).length == 2


def test_ends_in_a_building_or_off_the_table_are_joined_to_free_ground():
    routes = Routes(box(10, 0, 20, 30), 1, bounds=(30, 40))
    assert routes.shortest((2, 15), (13, 15)).length == pytest.approx(11)
    assert routes.shortest((-4, 15), (5, 15)).length == pytest.approx(9)
    assert Routes(box(0, 0, 9, 9), 1, bounds=(9, 9)).shortest((1, 1), (5, 5)) is None


def test_nothing_at_all():
    routes = Routes([], 1)
    assert routes.shortest((0, 0), (3, 4)).length == 5
    assert routes.shortest((1, 1), (1, 1)) == (0, ((1, 1), (1, 1)))
    assert routes.towards([]).distances((0, 0))[0].tolist() == [math.inf]
    assert routes.towards((0, 0)).distances([])[1].shape == (0, 2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Routes([], -1), "radius"),
        (lambda: Routes([], math.nan), "radius"),
        (lambda: Routes([], 1, above=math.nan), "above"),
        (lambda: Routes([], 1, bounds=(1, 9)), "does not fit"),
        (lambda: Routes([], 1, bounds=(0, 0, 9, 9)), "bounds"),
        (lambda: Routes(["wall"], 1), "shape 0"),
        (lambda: Routes([], 1).towards((0, math.inf)), "goals"),
        (lambda: Routes([], 1).shortest((0, 0), [(1, 1), (2, 2)]), "the goal"),
        (lambda: Routes([], 1).shortest("here", (1, 1)), "the start"),
        (lambda: Routes([], 1).towards((0, 0)).distances([1, 2, 3]), "points"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ShapeError, match=message):
        call()


@pytest.mark.parametrize("seed", SEEDS[::4])
def test_a_coarse_route_lies_between_the_true_one_and_that_of_a_wider_base(seed):
    rng, walls, radius = scene(seed)
    ends = rng.uniform(2, SIDE - 2, (12, 2))
    ends = ends[shapely.distance(shapely.union_all(walls), shapely.points(ends)) > 1.1 * radius]
    least, most = (brute_force(walls, radius * wider, radius, ends)[0] for wider in (0.99, 1.1))
    routes = Routes(walls, radius, bounds=(SIDE, SIDE), coarse=True)
    lengths = routes.towards(ends[0]).distances(ends)[0]
    assert np.all((least - 1e-6 <= lengths) & (lengths <= most + 1e-6))

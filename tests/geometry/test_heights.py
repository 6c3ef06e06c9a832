"""Sight with heights: by similar triangles, and against brute force in three dimensions."""

import math

import numba
import numpy as np
import pytest
import shapely
from shapely import LineString, Point, box

from geometry import (
    HEIGHT_ERROR,
    TOLERANCE,
    Obstacles,
    Pose,
    ShapeError,
    Shapes,
    Sight,
    lowest_seen,
    section,
    sight_over,
)
from geometry.batches import with_scratch
from geometry.kernels.arcs import ALL_ROUND
from geometry.kernels.heights import line_over
from geometry.kernels.sight import SIGHT_SWELL
from geometry.kernels.stack import lay_piece
from tests.geometry import prisms, reference
from tests.geometry.reference import MARGIN, Body, packed
from tests.geometry.scenes import FAMILIES, Scene, seeds

SAMPLES = 12 if numba.config.DISABLE_JIT else 24
"""Points round each rim, besides its corners. As many again are on the prism's faces."""


def block(x0, y0, x1, y1, height):
    return Body(box(x0, y0, x1, y1), 0, height)


def tower(x, y, radius, height):
    return Body(Point(x, y), radius, height)


def sees(source, target, walls, arc=None):
    """The kernel's answer. When it is yes, the reference has checked the line."""
    pair = packed([source]), source.height, packed([target]), target.height
    (seen,), (line,) = sight_over(packed(walls, Obstacles), *pair, arcs=arc)
    if not seen:
        assert np.isnan(line).all()
        return False
    start, end = shapely.points(line[:, :2])
    assert line[:, 2].tolist() == [source.height, target.height]
    assert max(source.distance(start), target.distance(end)) < TOLERANCE / 100
    assert arc is None or reference.sector(*arc).distance(end) < TOLERANCE / 100
    assert len(prisms.free(line[:1], line[1:], walls, TOLERANCE / 100, 0.99 * TOLERANCE))
    return True


def lowest(source, target, walls, arc=None):
    pair = packed([source]), source.height, packed([target])
    return float(lowest_seen(packed(walls, Obstacles), *pair, arcs=arc)[0])


def moved(body, pose, mirror):
    return body._replace(core=pose.place(shapely.transform(body.core, lambda xy: xy * (1, mirror))))


WALL = block(10, -30, 11, 30, 2)
STAND, TITAN = block(0, -1, 2, 1, 1), tower(23, 0, 3, 6)

# A source, a target, walls, and the height at which the target's top is just grazed.
TIES = {
    # From the stand's far edge the line climbs 1 in 10, and the near rim is 20 away.
    "over a wall": (STAND, TITAN, [WALL], 3),
    "between discs": (tower(1, 0, 1, 1), TITAN, [WALL], 3),
    # Every line between the parallel edges ties, and they cross the seams of the wall.
    "aslant, over a wall in sections": (
        STAND,
        block(20, 14, 23, 18, 0),
        [block(10, y, 11, y + 1, 2) for y in range(4, 12)],
        3,
    ),
    # From x = 20 the line falls 4 in 10, and the stand's far edge is 2 past the wall.
    "dead ground": (TITAN, block(8, -1, 9.5, 1, 0), [WALL], 1.2),
    "a wall with no thickness": (STAND, TITAN, [Body(LineString([(5, -9), (5, 9)]), 0, 2)], 5),
    # The line falls 1 in the 4 to the brow, and goes on for 6.
    "a hill's brow": (
        block(4, -1, 6, 1, 4),
        block(14, -1, 16, 1, 0),
        [block(0, -9, 10, 9, 3)],
        1.5,
    ),
    "a round hill": (tower(0, 0, 2, 4), tower(11, 0, 1, 0), [tower(0, 0, 6, 3)], 1.5),
    "level with the wall": (block(0, -1, 2, 1, 2), TITAN, [WALL], 2),
    "a target on a hill": (block(0, -1, 2, 1, 9), TITAN, [block(15, -9, 30, 9, 4)], 4),
    # The line of y = x / 10 is the only one, and meets the target at x = 20.
    "a slit and a low wall": (
        tower(0, 0, 0, 1),
        block(20, -5, 22, 5, 0),
        [WALL, Body(LineString([(5, -9), (5, 0.499)])), Body(LineString([(5, 0.501), (5, 9)]))],
        3,
    ),
    # The second wall needs a climb of 3 in 15.
    "the steeper of two walls": (STAND, TITAN, [WALL, block(15, -9, 16, 9, 4)], 5),
}


@pytest.mark.parametrize("name", TIES)
@pytest.mark.parametrize(("pose", "mirror"), [(Pose(0, 0), 1), (Pose(5000, -70, 37), -1)])
def test_a_top_shows_just_above_the_grazing_line(name, pose, mirror):
    source, target, walls, tie = TIES[name]
    source, target, *walls = (moved(body, pose, mirror) for body in (source, target, *walls))
    for height, seen in ((tie / 2, False), (tie, False), (tie + 0.01, True)):
        assert sees(source, target._replace(height=height), walls) == seen
        assert sees(target._replace(height=height), source, walls) == seen
    assert tie < lowest(source, target, walls) < tie + 0.01


def test_a_hill_lets_a_model_see_further():
    far, hill = block(40, -1, 42, 1, 1), block(-5, -5, 2, 5, 2)
    assert not sees(STAND, far, [WALL])
    assert sees(STAND._replace(height=3), far, [WALL, hill])


def test_a_part_inside_an_obstacle_as_tall_neither_sees_nor_is_seen():
    assert not sees(STAND, TITAN, [block(-1, -2, 3, 2, 1)])
    assert sees(STAND, TITAN, [block(-1, -2, 3, 2, 0.99)])
    assert lowest(STAND, TITAN, [block(-1, -2, 3, 2, 1)]) == math.inf
    # The eye moves up to x = 1, from where the line climbs 1 in 9 for 19.
    assert lowest(STAND, TITAN, [WALL, block(-1, -2, 1, 2, 1)]) == pytest.approx(
        1 + 19 / 9, abs=0.01
    )


def test_models_that_overlap_see_each_other():
    assert sees(STAND, tower(2, 0, 1, 6), [block(1.5, -9, 9, 9, 3)])


def test_only_the_part_in_the_arc_counts():
    eye, target = tower(0, 0, 0, 1), Body(LineString([(20, 0), (30, 30)]))
    assert lowest(eye, target, [WALL]) == pytest.approx(3, abs=0.01)
    # The arc begins at y = x / 2, which meets the target at x = 24.
    arc = (0, 0, math.degrees(math.atan(0.5)) + 45, 90)
    assert lowest(eye, target, [WALL], arc) == pytest.approx(3.4, abs=0.01)
    assert lowest(eye, target, [], (0, 0, 180, 90)) == math.inf
    assert lowest(eye, target, [], arc) == 0


def test_less_and_models_choose_what_blocks():
    walls, pair = packed([WALL], Obstacles), (packed([STAND]), 1, packed([TITAN]))
    tanks = Shapes([box(5, -4, 7, 4), box(5, 20, 7, 24)], heights=[1.25, 9])
    assert sight_over(walls, *pair, [1.9, 2.1, 3.1], less=[0]).seen.all()
    found = sight_over(walls, *pair, [1.9, 2.1, 3.1], less=[0], models=tanks)
    assert found.seen.tolist() == [False, True, True]
    assert lowest_seen(walls, *pair, models=box(5, -4, 7, 4)).tolist() == [math.inf]
    assert sight_over(walls, [], 1, TITAN.core, 1).lines.shape == (0, 2, 3)


def test_a_section_lists_what_is_crossed_in_order():
    ell = box(12, -1, 18, 1) | box(14, 1, 16, 5)
    walls = [Body(ell, 0, 4), tower(6, 3, 5, 2), block(-2, -1, 1, 1, 1), block(0, 9, 9, 10, 9)]
    walls = packed(walls, Obstacles)
    found = section(walls, (0, 0, 20, 0), models=Shapes(box(19, 0, 22, 1), heights=3))
    assert [crossing[2:] for crossing in found] == [
        (1, 2, None),
        (2, 1, None),
        (4, 0, None),
        (3, None, 0),
    ]
    spans = np.array([crossing[:2] for crossing in found])
    assert spans == pytest.approx(np.array([(0, 1), (2, 10), (12, 18), (19, 20)]), abs=MARGIN)
    assert [c.obstacle for c in section(walls, (15, -3, 15, 9), less=[1])] == [0]
    assert [c.obstacle for c in section(walls, (0, 0, 20, 0), less=[0, 1])] == [2]
    assert [c[:2] for c in section(walls, (15, 0, 15, 0))] == [(0, 0)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda w, p: sight_over(w, p, -1, p, 1), "source_heights must be from 0"),
        (lambda w, p: sight_over(w, p, 1, p, math.nan), "target_heights must be from 0"),
        (lambda w, p: sight_over(w, p, 1, p, math.inf), "target_heights must be from 0"),
        (lambda w, p: sight_over(w, p, "tall", p, 1), "source_heights must be numbers"),
        (lambda w, p: sight_over(w, p, [[1, 2]], p, 1), "source_heights must be one number or"),
        (lambda w, p: sight_over(w, [p, p], [1, 2, 3], p, 1), "cannot pair"),
        (lambda w, p: sight_over([p], p, 1, p, 1), "must be Obstacles"),
        (lambda w, p: lowest_seen(w, p, 1, p, less=[1]), "less must be"),
        (lambda w, p: lowest_seen(w, p, 1, p, arcs=(0, 0, 0, 0)), "width"),
        (lambda w, p: section(w, [(0, 0, 1, 1)] * 2), "one segment"),
        (lambda w, p: section(w, (0, 0, 1, math.nan)), "the segment must be finite"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ShapeError, match=message):
        call(packed([WALL], Obstacles), Point(0, 0))


def open_ground(scene):
    return (
        scene.model(-9, 0),
        scene.model(9, 0),
        [scene.wall(4, 3) for _ in range(scene.pick(2, 4))],
    )


def crowd(scene):
    """Models touch and overlap the walls and each other."""
    walls = [scene.wall(4, 4, 6) for _ in range(scene.pick(2, 4, 6))]
    return scene.model(-3, 0), scene.model(3, 0), walls


def hills(scene):
    """The source stands on a hill, behind a row of walls."""
    hill = scene.pick(Body(box(-13, -5, -3, 5)), Body(Point(-8, 0), 6))
    row = [Body(box(x, y, x + 1, y + 2)) for y in range(-6, 6, 2) for x in [scene.number(1, 2)]]
    walls = [wall._replace(core=scene.framed(wall.core)) for wall in (hill, *row)]
    return scene.model(-8, 0, 1), scene.model(8, 0), walls


def trial(family, layout, seed):
    scene = Scene(family, seed)
    source, target, walls = layout(scene)
    walls = [wall._replace(height=scene.pick(*[scene.number(1, 5)] * 7, np.inf)) for wall in walls]
    source = source._replace(height=scene.number(3, 7) if layout is hills else scene.number(0, 6))
    target = target._replace(height=scene.number(0, 4))
    return source, target, walls, scene.arc(3) if seed % 4 == 3 else None


def brute_force_sees(source, target, walls, arc):
    return prisms.plainly_seen(source, target, walls, MARGIN, HEIGHT_ERROR, SAMPLES, arc)


def judge(source, target, walls, arc):
    """Check one scene as it is, and on each side of the height at which its answer changes."""
    seen, least = sees(source, target, walls, arc), lowest(source, target, walls, arc)
    assert seen or not brute_force_sees(source, target, walls, arc)
    if arc is None:
        assert sees(target, source, walls) == seen
    if abs(target.height - least) > 0.1:
        assert seen == (target.height > least)
    if least < math.inf:
        assert sees(source, target._replace(height=least), walls, arc)
        assert sees(source, target._replace(height=least + 1), walls, arc)
        assert sees(
            source._replace(height=source.height + 1),
            target._replace(height=least + 0.01),
            walls,
            arc,
        )
    if least > HEIGHT_ERROR:
        shorter = target._replace(height=min(least - HEIGHT_ERROR, 1000))
        assert not brute_force_sees(source, shorter, walls, arc)
    return seen, least


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("layout", [open_ground, crowd, hills])
def test_sight_agrees_with_brute_force(family, layout):
    for seed in seeds(10):
        print("seed", seed)
        judge(*trial(family, layout, seed))


@pytest.mark.parametrize("layout", [open_ground, hills])
def test_turning_and_mirroring_change_nothing(layout):
    for seed in seeds(30):
        source, target, walls, _ = trial("lattice", layout, seed)
        pose = Pose(300 * seed, -40, 47.3 * (seed + 1))
        here, there, *others = (moved(body, pose, -1) for body in (source, target, *walls))
        assert sees(here, there, others) == sees(source, target, walls), seed


def test_the_kernel_takes_outlines_with_poses_and_walls_of_any_height():
    walls = packed([block(4, -9, 5, 9, 0.5), WALL]).packed
    outlines = Shapes([box(1, -1, 3, 1), Point(0, 2)], [0, 3]).packed
    # These put them where STAND and TITAN are.
    source, target = (0, 3 + 0j, -1 + 0j), (1, 25 + 0j, 1j)

    def ask(scratch, count, height):
        for k in range(count):
            lay_piece(scratch, k, walls, k, 0j, 1 + 0j, SIGHT_SWELL)
            scratch.pieces[k].height = walls.pieces[k].height
        return line_over(scratch, count, outlines, source, 1.0, outlines, target, height, ALL_ROUND)

    assert with_scratch(ask, 0, 3.0) == (True, 1, 23)
    assert with_scratch(ask, 1, 3.0)[0]
    assert not with_scratch(ask, 2, 3.0)[0]
    assert with_scratch(ask, 2, 3.01) == pytest.approx((True, 0, 20), abs=MARGIN)


@pytest.mark.parametrize("family", FAMILIES)
def test_among_tall_obstacles_it_is_flat_sight(family):
    answers = set()
    for seed in seeds(10):
        scene = Scene(family, seed)
        walls = [scene.wall(5, 9)._replace(height=scene.pick(3, 4)) for _ in range(10)]
        walls = packed(walls, Obstacles)
        sources, targets = (packed([scene.model(x, 0, 4) for _ in range(20)]) for x in (-14, 14))
        heights = scene.rng.integers(0, 4, (2, 20))
        seen = sight_over(walls, sources, heights[0], targets, heights[1]).seen
        assert seen.tolist() == (walls.sight(sources, targets) != Sight.BLOCKED).tolist(), seed
        answers.update(seen.tolist())
    assert answers == {False, True}


@pytest.mark.parametrize("family", FAMILIES)
def test_a_section_holds_just_the_points_that_are_in_obstacles(family):
    for seed in seeds(10):
        scene = Scene(family, seed)
        walls = [scene.wall(6, 6) for _ in range(8)]
        a, b = (complex(*scene.pose(9)[:2]) for _ in range(2))
        crossings = section(packed(walls, Obstacles), (a.real, a.imag, b.real, b.imag))
        shares = np.linspace(0.001, 0.999, 200)
        points, along = reference.as_points(a + shares * (b - a)), shares * abs(b - a)
        for n, wall in enumerate(walls):
            listed = sum(
                (c.start <= along) & (along <= c.end) for c in crossings if c.obstacle == n
            )
            gaps = wall.distance(points)
            assert ((gaps < TOLERANCE / 100) <= listed).all(), seed
            assert (listed <= (gaps < 1.6 * TOLERANCE)).all(), seed

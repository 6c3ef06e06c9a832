"""Runs and pivots: the whole outline is swept, and first contact is exact."""

import copy
import math
import pickle

import numpy as np
import pytest
from shapely import LineString, Point, box, distance

from geometry import TOLERANCE, Board, Contact, Obstacles, Pose, ShapeError, cross_building
from geometry.kernels.driving import disc_run
from tests.geometry.reference import Body, packed
from tests.geometry.scenes import FAMILIES, Scene, block, disc, seeds

ORIGIN = Pose(0, 0)
BASE, TANK = disc(0, 0, 1), block(-2, -1, 2, 1)


def board_of(mover, walls, *others):
    """Model 0 is the mover. The others are (body, pose)."""
    outlines = packed([mover, *(body for body, _ in others)])
    board = Board(packed(walls, Obstacles), outlines, range(len(outlines)))
    for model, (_, pose) in enumerate(others, 1):
        board.place(model, pose)
    return board


def test_more_than_the_centre_collides():
    board = board_of(BASE, [block(4, 0.95, 5, 9), block(4, -9, 5, -0.95)])
    contact = board.first_contact(0, ORIGIN, [0, 10])
    assert contact.free == pytest.approx(4 - math.sqrt(1 - 0.95**2))


@pytest.mark.parametrize("sense", [1, -1])
def test_a_pivot_clips_a_wall_though_both_end_poses_fit(sense):
    board = board_of(TANK, [block(-9, 2.1, 9, 3)])
    assert board.overlap(0, ORIGIN) is board.overlap(0, Pose(0, 0, 90)) is None
    turn = math.degrees(math.asin(2.1 / math.sqrt(5)) - math.atan(1 / 2))
    assert board.first_contact(0, ORIGIN, [90 * sense]) == (0, pytest.approx(turn * sense), 0, None)


def test_a_bump_stops_at_contact_and_can_be_left():
    board = board_of(BASE, [], (BASE, Pose(6, 0)))
    assert board.first_contact(0, ORIGIN, [0, 10]) == Contact(1, pytest.approx(4), None, 1)
    stopped = Pose(4, 0)
    assert board.overlap(0, stopped) is None
    assert board.first_contact(0, stopped, [0, -3]) is None
    assert board.first_contact(0, stopped, [90, 3]) is None
    assert board.first_contact(0, stopped, [0, 1]) == Contact(1, 0, None, 1)


def test_touching_discs_do_not_overlap():
    board = board_of(disc(0, 0, 4), [], (disc(0, 0, 2), Pose(3.6, 4.8)))
    assert board.overlap(0, ORIGIN) is None
    assert board.gap(0, ORIGIN, 1) == 0


@pytest.mark.parametrize("mover", [BASE, TANK])
def test_sliding_along_walls_and_over_their_seams_is_free(mover):
    walls = [block(-9, 1, 4, 2), block(4, 1, 20, 2), block(5, -2, 9, -1)]
    assert board_of(mover, walls).first_contact(0, ORIGIN, [0, 30]) is None


def test_a_flush_tank_cannot_pivot_but_a_round_base_can():
    wall = [block(-9, 1, 9, 2)]
    assert board_of(TANK, wall).first_contact(0, ORIGIN, [5]) == Contact(0, 0, 0, None)
    assert board_of(BASE, wall).first_contact(0, ORIGIN, [180]) is None


def test_a_long_run_does_not_jump_a_wall_with_no_thickness():
    board = board_of(TANK, [Body(LineString([(50, -9), (50, 9)]))])
    assert board.first_contact(0, ORIGIN, [0, 1000]).free == pytest.approx(48)


def test_only_tall_terrain_and_chosen_kinds_are_solid():
    board = board_of(TANK, [block(4, -1, 5, 1)._replace(height=1)], (BASE, Pose(9, 0)))
    assert board.first_contact(0, ORIGIN, [0, 20]).obstacle == 0
    assert board.first_contact(0, ORIGIN, [0, 20], above=1).model == 1
    assert board.first_contact(0, ORIGIN, [0, 20], above=1, kinds=2) is None


def test_a_copy_moves_apart_from_its_board():
    board = board_of(BASE, [], (BASE, Pose(6, 0)))
    twin = board.copy()
    twin.remove(1)
    assert twin.first_contact(0, ORIGIN, [0, 10]) is None
    assert board.first_contact(0, ORIGIN, [0, 10]).model == 1


def test_overhang():
    board = board_of(TANK, [])
    assert board.overhang(0, Pose(9, 5), (10, 10)) == pytest.approx(1)
    assert board.overhang(0, [5, 3, 90], (10, 10)) == pytest.approx(-1)


@pytest.mark.parametrize(
    ("model", "pose", "legs"),
    [(1, ORIGIN, [0]), (-1, ORIGIN, [0]), (0, Pose(math.nan, 0), [0]), (0, ORIGIN, [0, math.inf])],
)
def test_a_move_that_makes_no_sense_is_refused(model, pose, legs):
    with pytest.raises(ShapeError):
        board_of(TANK, []).first_contact(model, pose, legs)


def gaps_along(mover, start, turning, amounts, solids, shrink=0.0):
    """The gap to each solid (rows) at each amount (columns); 0 or less where they meet."""
    core = mover.core.buffer(-shrink, join_style="mitre") if not mover.radius else mover.core
    poses = [start.turned(amount) if turning else start.ahead(amount) for amount in amounts]
    placed = [pose.place(core) for pose in poses]
    radius = max(mover.radius - shrink, 0)
    return np.array([solid.distance(placed) - radius for solid in solids])


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("turning", [False, True], ids=["run", "pivot"])
def test_first_contact_agrees_with_many_small_steps(family, turning):
    outcomes = set()
    for seed in seeds(100):
        scene = Scene(family, seed)
        mover, other, where = scene.outline(), scene.outline(), scene.pose(7)
        if not (mover.core.area or mover.radius):
            mover = TANK
        walls, start = [scene.wall(7, 7) for _ in range(3)], scene.pose(2)
        solids = [*walls, other._replace(core=where.place(other.core))]
        amount = scene.pick(1, -1) * (scene.angle(45, 360) if turning else scene.size(12))
        legs = [amount] if turning else [0, amount]
        contact = board_of(mover, walls, (other, where)).first_contact(0, start, legs)

        free = amount if contact is None else contact.free
        outcomes.add(contact is None)
        if free:
            steps = np.linspace(0, free, 40)
            assert gaps_along(mover, start, turning, steps, solids, 2 * TOLERANCE).min() > 0, seed
        if contact is not None:
            struck = [solids[-1 if contact.obstacle is None else contact.obstacle]]
            assert 0 <= free / amount <= 1, seed
            assert gaps_along(mover, start, turning, [free], struck).min() < 1e-6, seed
            beyond = free + (amount - free) * np.linspace(0, 1, 60) ** 3
            assert gaps_along(mover, start, turning, beyond, struck, TOLERANCE / 2).min() <= 0, seed
    assert len(outcomes) == 2


@pytest.mark.parametrize("seed", seeds(10))
def test_a_discs_run_ends_where_shapely_has_it_touch(seed):
    rng, radius = np.random.default_rng(seed), 1.5
    kinds = [cross_building(), box(-4, -0.3, 4, 0.3), Point(0, 0)]
    walls = [Pose(*rng.uniform(0, (40, 40, 360))).place(kinds[n % 3]) for n in range(9)]
    radii = np.array([0, 0, 1.0] * 3)
    layout = Board(Obstacles(walls, radii), packed([BASE]), [0]).layout
    stopped = 0
    for x, y, facing in rng.uniform(0, (40, 40, 360), (40, 3)):
        pose = Pose(x, y, facing)
        if distance(walls, Point(x, y)).min() == 0:
            continue
        free = disc_run(layout, 0, (-math.inf, 0), pose.at, pose.heading, 16.0, radius)
        swept = LineString([pose[:2], pose.ahead(max(free, 1e-9))[:2]])
        spare = (distance(walls, swept) - radii).min() - radius
        if free < 0:
            assert spare < 0
        elif free < 16:
            assert spare == pytest.approx(0, abs=1e-7)
            stopped += 1
        else:
            assert spare > 0
    assert stopped


def test_a_pickled_or_copied_board_moves_by_itself():
    board = board_of(BASE, [], (BASE, Pose(6, 0)))
    for twin in (board.copy(), pickle.loads(pickle.dumps(board)), copy.deepcopy(board)):
        twin.place(1, Pose(9, 0), kind=4)
        assert (twin.gap(0, ORIGIN, 1), twin.kind(1)) == (pytest.approx(7), 4)
        assert (board.gap(0, ORIGIN, 1), board.kind(1)) == (pytest.approx(4), 1)


def test_a_model_that_is_off_the_board_is_infinitely_far_away():
    board = Board(Obstacles([]), packed([BASE]), [0, 0])
    assert board.gap(0, ORIGIN, 1) == math.inf
    board.place(1, Pose(6, 0))
    assert board.gap(0, ORIGIN, 1) == pytest.approx(4)
    board.remove(1)
    assert board.gap(0, ORIGIN, 1) == math.inf

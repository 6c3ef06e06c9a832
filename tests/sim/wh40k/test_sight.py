"""Visibility and cover, on scenes whose answers follow from the rules and similar triangles."""

import pytest
import shapely

from geometry import Pose
from sim.games.wh40k import sight
from sim.games.wh40k.terms import INCH, Fate
from tests.sim.wh40k.tableaux import Man, piece, tableau

HIDDEN, PARTLY, FULLY = "hidden", "partly", "fully"
LEFT, RIGHT = Man(0, 0), Man(20, 0)
TANK = RIGHT._replace(keywords=("vehicle",))
RUIN = piece("ruins", 8, -9, 12, 9, 1)
HILL = piece("hill", 15, -9, 25, 9, 6)


def view(men, pieces=(), **options):
    state, observer, target, *_ = tableau(men, pieces, **options)
    seen, proof = sight.sees(state, observer, target), sight.evidence(state, observer, target)
    assert seen == (proof.line is not None)
    if not seen:
        assert proof.in_the_way
        return HIDDEN
    whole = proof.hidden is None
    assert whole == (not proof.in_the_way)
    return FULLY if whole else PARTLY


def cover(target, pieces, attackers=(LEFT,)):
    state, *models = tableau([*attackers, target], pieces)
    return sight.has_cover(state, models[:-1], models[-1])


def wall(x, height, kind="building"):
    return piece(kind, x - 0.5, -30, x, 30, height)


def aircraft(man):
    return man._replace(keywords=("aircraft",))


def towering(man):
    return man._replace(keywords=("towering",))


VIEWS = {
    "an empty table": (LEFT, RIGHT, [], FULLY),
    "a wall as tall as both": (LEFT, RIGHT, [wall(10, 4)], HIDDEN),
    "a wall just lower": (LEFT, RIGHT, [wall(10, 3.99)], PARTLY),
    # From (1, 9) to the toe at (19, 0), a line is 4.5 high at x = 10.
    "a tall observer over a wall": (Man(0, 0, 9), RIGHT, [wall(10, 4.49)], FULLY),
    "a tall observer, and a wall over the toe": (Man(0, 0, 9), RIGHT, [wall(10, 4.51)], PARTLY),
    "a wall at the observer's elbow": (LEFT, RIGHT, [wall(1.5, 3.8)], FULLY),
    "a wall at the target's toe": (LEFT, RIGHT, [wall(19, 0.1)], PARTLY),
    "a wall behind": (LEFT, RIGHT, [wall(21.5, 9)], FULLY),
    "a hull flush with a wall behind": (
        LEFT,
        Man(20, 0, base=(6, 4), hull=True),
        [wall(23.5, 9)],
        FULLY,
    ),
    "a slit": (
        LEFT,
        Man(10, 0),
        [piece("wall", 4.9, -9, 5.1, 0.2), piece("wall", 4.9, 0.3, 5.1, 9)],
        PARTLY,
    ),
    "a slit that shows all, a little at a time": (
        Man(0, 0, base=4),
        RIGHT,
        [piece("wall", 10, -9, 10.001, 0), piece("wall", 10, 0.01, 10.001, 9)],
        FULLY,
    ),
    "a seam": (LEFT, RIGHT, [piece("wall", 4, -9, 6, 0), piece("wall", 4, 0, 6, 9)], HIDDEN),
    "touching corners": (
        LEFT,
        RIGHT,
        [piece("wall", 4, -9, 5, 0), piece("wall", 5, 0, 6, 9)],
        HIDDEN,
    ),
    "a post too thin to hide anything": (LEFT, RIGHT, [piece("wall", 9, -0.1, 9.2, 0.1)], FULLY),
    "a needle that hides a speck": (LEFT, RIGHT, [piece("wall", 19.1, 0.59, 19.19, 0.6)], PARTLY),
    "a crater, a river": (LEFT, RIGHT, [wall(8, 9, "crater"), wall(12, 9, "river")], FULLY),
    "across a low ruin": (Man(0, 0, 30), Man(20, 0, 30), [RUIN], HIDDEN),
    "into a ruin": (LEFT, Man(10, 0), [RUIN], FULLY),
    "at a toe in a ruin's near side": (LEFT, Man(7.5, 0), [RUIN], FULLY),
    "at a toe in a ruin's far side": (LEFT, Man(12.9, 0), [RUIN], PARTLY),
    "at a base that touches its far side": (LEFT, Man(13, 0), [RUIN], HIDDEN),
    "out of a ruin": (Man(9, 0), RIGHT, [RUIN], FULLY),
    "out of a ruin, with a heel outside": (Man(8.99, 0), RIGHT, [RUIN], HIDDEN),
    "from the part that sticks out": (Man(11.5, 0), RIGHT, [RUIN], FULLY),
    "out of one ruin, across another": (Man(10, 0), RIGHT, [RUIN, wall(15, 1, "ruins")], HIDDEN),
    "Towering, with a toe in": (towering(Man(7.1, 0)), RIGHT, [RUIN], FULLY),
    "Towering, outside": (towering(LEFT), RIGHT, [RUIN], HIDDEN),
    "at Towering": (LEFT, towering(RIGHT), [RUIN], HIDDEN),
    "from an Aircraft": (aircraft(LEFT), RIGHT, [RUIN], FULLY),
    "at an Aircraft": (LEFT, aircraft(RIGHT), [RUIN], FULLY),
    "through woods": (Man(0, 0, 30), RIGHT, [wall(10, 1, "woods")], PARTLY),
    "over woods, at Towering": (LEFT, towering(RIGHT), [wall(10, 1, "woods")], FULLY),
    "over woods, from an Aircraft": (aircraft(LEFT), RIGHT, [wall(10, 1, "woods")], FULLY),
    "into woods": (LEFT, RIGHT, [piece("woods", 15, -9, 25, 9)], PARTLY),
    "within woods": (LEFT, RIGHT, [piece("woods", -5, -9, 25, 9)], PARTLY),
    "out of woods": (LEFT, RIGHT, [piece("woods", -5, -9, 5, 9)], FULLY),
    "up at a hilltop": (LEFT, Man(20, 0, feet=6), [HILL], PARTLY),
    "down at a hilltop": (Man(0, 0, 6.1), Man(20, 0, feet=6), [HILL], FULLY),
    "down from a hill's edge": (Man(16, 0, feet=6), LEFT, [HILL], FULLY),
    # From (23, 10) to the head at (11, 4), a line is 6 high at the edge.
    "under a hill's brow": (Man(24, 0, feet=6), Man(12.1, 0), [HILL], HIDDEN),
    "just out from under it": (Man(24, 0, feet=6), Man(11.9, 0), [HILL], PARTLY),
    "up at a floor, over a wall": (
        LEFT,
        Man(20, 0, feet=15),
        [piece("ruins", 15, -9, 25, 9, 20), wall(10, 8)],
        FULLY,
    ),
}


@pytest.mark.parametrize("frame", [Pose(0, 0), Pose(-31.4, 27.1, 33.3)], ids=["plain", "turned"])
@pytest.mark.parametrize(("observer", "target", "pieces", "expected"), VIEWS.values(), ids=VIEWS)
def test_views(frame, observer, target, pieces, expected):
    def framed(man):
        at = frame.at + complex(man.x, man.y) * frame.heading
        return man._replace(x=at.real, y=at.imag, facing=frame.facing)

    pieces = [(kind, frame.place(outline), height) for kind, outline, height in pieces]
    assert view([framed(observer), framed(target)], pieces) == expected


def test_a_base_is_wholly_in_a_ruin_across_the_seams_of_its_parts():
    ell = ("ruins", shapely.box(0, 0, 12, 4) | shapely.box(0, 0, 4, 12), 9)
    assert view([Man(2.5, 2.5), Man(-9, 2)], [ell]) == FULLY
    assert cover(Man(2.5, 2.5), [ell], [Man(-9, 2)]) == "ruins0"
    assert view([Man(3.5, 3.5), Man(-9, 2)], [ell]) == HIDDEN


def test_which_models_screen():
    screen = Man(10, 0, base=4)
    assert view([LEFT, RIGHT, screen]) == HIDDEN
    assert view([LEFT, RIGHT, screen._replace(height=3)]) == PARTLY
    assert view([LEFT, RIGHT, screen], screens="large") == FULLY
    assert view([LEFT, RIGHT, screen._replace(keywords=("monster",))], screens="large") == HIDDEN


def test_a_targets_mates_block_sight_but_not_full_visibility():
    assert view([LEFT, RIGHT._replace(unit="a"), Man(17, 1, unit="a")]) == FULLY
    assert view([LEFT, RIGHT, Man(17, 1)]) == PARTLY
    assert view([LEFT, RIGHT._replace(unit="a"), Man(10, 0, base=4, unit="a")]) == HIDDEN


def test_the_observers_unit_never_blocks_and_a_leader_is_of_it():
    state, observer, target, leader = tableau([LEFT, RIGHT, Man(10, 0, base=4)])
    assert not sight.sees(state, observer, target)
    state.leaders[observer.squad] = leader.squad
    assert sight.sees(state, observer, target)
    assert sight.evidence(state, observer, target).hidden is None


def test_a_model_upstairs_screens_only_those_who_stand_as_high():
    hall, screen = piece("ruins", -5, -9, 25, 9, 20), Man(10, 0, base=4, feet=7.62)
    upstairs = [man._replace(feet=7.62) for man in (LEFT, RIGHT)]
    assert view([LEFT, RIGHT, screen], [hall]) == FULLY
    assert view([*upstairs, screen], [hall]) == HIDDEN
    assert view([LEFT, RIGHT, screen._replace(feet=1)], [piece("hill", 7, -9, 13, 9, 1)]) == HIDDEN


def test_the_dying_see_and_those_off_the_table_do_not():
    state, observer, target, screen = tableau([LEFT, RIGHT, Man(10, 0, base=4)])
    state.fates[observer.id] = Fate.SHOT
    assert sight.sees(state, observer, screen)
    state.lift(screen)
    assert sight.sees(state, observer, target)
    assert not sight.sees(state, observer, screen)
    assert not sight.sees(state, screen, observer)
    assert sight.has_cover(state, [observer], screen) is None


def test_nearest_seen_needs_one_model_both_in_reach_and_in_sight():
    men = [LEFT, Man(0, 30), Man(0, -20), Man(10, 0)]
    state, observer, *targets = tableau(men, [piece("wall", 4, -3, 5, 3)])
    assert sight.nearest_seen(state, observer, targets) == (targets[1], 18)
    assert sight.nearest_seen(state, observer, targets, 18) == (targets[1], 18)
    assert sight.nearest_seen(state, observer, targets, 17.999) is None
    assert sight.nearest_seen(state, observer, []) is None


def around(kind, x=20):
    return piece(kind, x - 1, -1, x + 1, 1, 1)


LEE = 21 - 3 * INCH
COVERS = {
    "Infantry wholly on a crater": (RIGHT, [around("crater")], "crater0"),
    "Infantry partly on a crater": (RIGHT, [around("crater", 19.99)], None),
    "a Vehicle on a crater": (TANK, [around("rubble")], None),
    "wholly in woods": (TANK, [around("woods")], "woods0"),
    "behind woods": (TANK, [around("woods", 10)], "woods0"),
    "wholly in a ruin": (TANK, [around("ruins")], "ruins0"),
    "with only its heel in a ruin": (RIGHT, [piece("ruins", 20, -9, 30, 9)], None),
    "out of sight behind a ruin": (RIGHT, [RUIN], "ruins0"),
    "wholly within 3 inches of a barricade": (RIGHT, [wall(LEE, 2, "barricade")], "barricade0"),
    "not quite": (RIGHT, [wall(LEE - 0.001, 2, "barricade")], None),
    "a Vehicle by a barricade": (TANK, [wall(18, 2, "barricade")], None),
    "in front of a barricade": (RIGHT, [wall(22, 2, "barricade")], None),
    "behind debris": (TANK, [wall(10, 2.1, "debris")], "debris0"),
    "well behind low debris": (TANK, [wall(10, 1.9, "debris")], None),
    "the piece that hides it, of two": (TANK, [wall(5, 1, "hill"), wall(18, 1)], "building1"),
    "hidden only by two together": (
        TANK,
        [piece("debris", 9, -9, 10, -0.1), piece("debris", 9, -0.1, 10, 0.2)],
        "debris",
    ),
}


@pytest.mark.parametrize(("target", "pieces", "expected"), COVERS.values(), ids=COVERS)
def test_cover(target, pieces, expected):
    found = cover(target, pieces)
    assert found.startswith(expected) if expected else found is None


def test_one_attacker_with_a_poor_view_gives_cover_and_a_model_gives_none():
    debris = [piece("debris", 15, 3, 16, 9)]
    assert cover(RIGHT, debris, [LEFT]) is None
    assert cover(RIGHT, debris, [LEFT, Man(10, 10)]) == "debris0"
    state, observer, target, _ = tableau([LEFT, RIGHT, Man(17, 1)])
    assert sight.has_cover(state, [observer], target) is None


@pytest.mark.parametrize(
    ("x", "feet", "target_feet", "expected"),
    [(10, 6, 0, True), (10, 5.9, 0, False), (11.5, 6, 0, False), (10, 6, 3, False)],
)
def test_plunging_fire(x, feet, target_feet, expected):
    men = [Man(x, 0, feet=feet * INCH), RIGHT, Man(30, 0, feet=target_feet * INCH)]
    state, observer, *targets = tableau(men, [piece("ruins", 8, -9, 12, 9, 20)])
    assert sight.plunges(state, observer, targets) == expected


def test_evidence_names_what_is_in_the_way():
    pieces = [wall(10, 9), wall(5, 1), wall(25, 9)]
    state, observer, target, _ = tableau([LEFT, RIGHT, Man(15, 0)], pieces)
    proof = sight.evidence(state, observer, target)
    assert set(proof.in_the_way) == {"building0", "m2"}
    assert proof.nearest == ((1, 0), (19, 0))

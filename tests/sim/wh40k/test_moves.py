"""The rules of moving, with distances worked by hand."""

import pytest

from sim.engine.clerk import Clerk
from sim.games.wh40k.moving import moves, search
from sim.games.wh40k.terms import INCH, Fate
from tests.sim.wh40k.fields import errand, field, go, verdict
from tests.sim.wh40k.harness import piece

RUIN, HILL = piece("ruins", 12, 5, 18, 15, 9), piece("hill", 12, 5, 14, 15, 3)
LOW, WALL = piece("hill", 12, 5, 14, 15, 2), piece("barricade", 12, 5, 12.5, 15, 1)
FOE, FAR = ("men", (13, 10)), ("men", (58, 42))


@pytest.mark.parametrize(
    ("kind", "terrain", "places", "floor", "told"),
    [
        ("men", [], [(16, 10)], 0, "legal"),
        ("men", [HILL], [(13, 10), (10, 10), (10, 12.25)], 0, 'B1 moves 14.25", limit 6"'),
        ("men", [], [(13, 14), (13, 16.25)], 0, 'Normal Moves: B1 moves 7.25", limit 6"'),
        ("men", [LOW], [(16, 10)], 0, "legal"),
        ("men", [HILL], [(15, 10)], 0, 'moves 11", limit'),
        ("men", [HILL], [(13, 10)], 0, "legal"),
        ("men", [HILL], [(12.25, 10)], 0, 'astride the edge of t1 by 0.25"'),
        ("birds", [HILL], [(16, 10)], 0, "legal"),
        ("men", [WALL], [(16, 10)], 0, "legal"),
        ("men", [WALL], [(11.75, 10)], 0, 'cannot stop on t1, and is on it by 0.25"'),
        ("men", [RUIN], [(12, 10)], 0, "legal"),
        ("men", [RUIN], [(13, 10)], 1, "legal"),
        ("men", [RUIN], [(13, 10)], 2, 'moves 9", limit'),
        ("men", [RUIN], [(12.25, 10)], 1, 'overhangs floor 1 of t1 by 0.25"'),
        ("men", [RUIN], [(13, 10)], 3, "no floor 3"),
        ("birds", [RUIN], [(15, 10)], 1, "legal"),
        ("walker", [RUIN], [(11, 10)], 0, "legal"),
        ("walker", [RUIN], [(11.5, 10), (10, 10)], 0, 'goes 0.5" into the walls of t1'),
        ("tank", [], [(10, 10, 90), (10, 12, 90), (10, 12, 0), (12, 12)], 0, "legal"),
        ("tank", [], [(10, 10, 90), (10, 15, 90)], 0, 'moves 7", limit'),
        ("tank", [RUIN], [(10, 10, 90)], 0, "into the walls of t1"),
        ("bikes", [], [(10, 10, 90), (10, 16, 90)], 0, "legal"),
    ],
)
def test_terrain_and_pivots(kind, terrain, places, floor, told):
    state = field([(kind, (10, 10))], terrain=terrain)
    assert told in verdict(state, [go(state, "B1", *places, floor=floor)])


@pytest.mark.parametrize(
    ("kind", "friend", "foe", "gait", "told"),
    [
        ("men", ("walker", (13, 10)), FAR, "normal", "legal"),
        ("walker", ("walker", (13, 11.5)), FAR, "normal", 'cannot cross B2, and cuts 0.5"'),
        ("men", ("men", (16.75, 10)), FAR, "normal", 'overlaps B2 by 0.25"'),
        ("men", FAR, ("men", (13, 11.75)), "advance", 'Advance Moves: B1 comes 0.75" from R1'),
        ("men", FAR, ("men", (13, 12.01)), "normal", "legal"),
        ("men", FAR, ("men", (18, 10)), "fall-back", 'Engagement Range: B1 is 1" from R1'),
        ("men", FAR, FOE, "fall-back", "legal"),
        ("birds", FAR, FOE, "normal", "legal"),
        ("men", FAR, ("men", (25, 10)), "scout", 'is 8" from R1, and must be over 9"'),
    ],
)
def test_other_models(kind, friend, foe, gait, told):
    state = field([(kind, (10, 10)), friend], [foe])
    assert told in verdict(state, [go(state, "B1", (16, 10))], gait)


def test_edges_markers_and_coherency():
    state = field([("men", (1, 10), (3, 10))], objectives=[(3, 13)])
    assert '0.25" over the edge' in verdict(state, [go(state, "B1a", (0.25, 10), (1, 10))])
    assert 'is on o1 by 0.29"' in verdict(state, [go(state, "B1b", (3, 12))])
    assert verdict(state, [go(state, "B1b", (4, 10))]) == "legal"
    assert 'Coherency: B1a is 0.5" too far' in verdict(state, [go(state, "B1b", (4.5, 10))])
    state = field([("men", *((10 + 2 * n, 10) for n in range(7)))])
    assert 'B1a is 1" too far' in verdict(state, [go(state, "B1d", (16, 10.1))])


@pytest.mark.parametrize(
    "plan", [None, [1], [["B9", []]], [[[], []]], [["B1", [[1, 2]]]], [["B1", [], -1]]]
)
def test_malformed_plans_are_refused(plan):
    assert verdict(field([("men", (10, 10))]), plan) != "legal"


def test_errands_with_strings_attached():
    state = field([("men", (12, 10))], [("men", (30, 10))], objectives=[(12, 18)])
    back = [go(state, "B1", (10, 10))]
    assert 'closer to R1, not 2" further' in verdict(state, back, closer_to=("R1",))
    assert '0.5" outside its deployment zone' in verdict(state, back, haven=True)
    assert verdict(state, [go(state, "B1", (9.5, 10))], haven=True) == "legal"
    assert verdict(state, [go(state, "B1", (12, 14))], haven=True) == "legal"


def test_a_charge_must_engage_and_touch_if_it_can():
    state = field([("men", (10, 10))], [("men", (17, 10)), ("men", (12, 13))])
    near = [go(state, "B1", (15, 10))]
    assert verdict(state, near, "charge", 5) == "legal"
    assert 'base contact, as it could at (16", 10")' in verdict(state, near, "charge", 6)
    assert '1" outside Engagement Range of R1' in verdict(
        state, [go(state, "B1", (14, 10))], "charge"
    )
    assert "from R2" in verdict(state, [go(state, "B1", (12, 11.5), (15, 10))], "charge")
    assert "the charge can be made" in verdict(state, [], "charge", 5)
    assert verdict(state, [], "charge", 4.99) == "legal"
    assert [moves.can_move(state, errand(state, "charge", n)) for n in (4.99, 5)] == [False, True]


@pytest.mark.parametrize(
    ("blue", "red", "terrain", "least"),
    [
        # Tangents of 17 ** 0.5 and 24 ** 0.5, arcs of 1.023 and 0.845, 3" of wall, less 2.5".
        (("walker", (10, 10)), [("men", (20, 10))], [piece("ruins", 13, 7, 16, 13, 9)], 11.39),
        # Two storeys up is out of range from the ground, so it goes 3" across and one storey up.
        (("men", (10, 10)), [("men", (15, 10, 0, 6))], [RUIN], 6),
        (("men", (10, 10)), [("men", (13, 10))], [WALL], 0.01),
        (("men", (6, 10)), [("men", (13.25, 10))], [WALL], 4.25),
        (("men", (10, 10), (10, 12)), [("men", (16, 10)), ("men", (16, 12))], [], 4),
    ],
)
def test_the_least_roll_that_makes_a_charge(blue, red, terrain, least):
    state, targets = field([blue], red, terrain), ("R1", "R2")[: len(red)]
    assert verdict(state, [], "charge", least - 0.05, targets=targets) == "legal"
    assert search.charge_plans(state, errand(state, "charge", least + 0.05, targets=targets))


def test_across_a_barricade():
    state = field([("men", (11, 10), (11, 16))], [("men", (13.5, 10), (13.5, 16))], [WALL])
    a, b, c, d = state.forces.roll_call
    assert [moves.across_barricade(state, *pair) for pair in ((a, c), (b, d), (a, d))] == [1, 0, 0]


def test_piling_in():
    state = field([("men", (12, 10), (13, 12.5))], [FOE])
    assert "B1a is in base contact" in verdict(state, [go(state, "B1a", (13, 9))], "pile-in", 3)
    assert "must end closer" in verdict(state, [go(state, "B1b", (12, 12.5))], "pile-in", 3)
    assert 'could at (13", 11")' in verdict(state, [go(state, "B1b", (13, 12))], "pile-in", 3)
    assert verdict(state, [go(state, "B1b", (13, 11))], "pile-in", 3) == "legal"
    state = field([("men", (12, 10))], [FOE])
    assert not moves.can_move(state, errand(state, "pile-in", 3))


@pytest.mark.parametrize(("x", "told"), [(14.5, "may not make for an objective"), (15.5, "legal")])
def test_consolidation_goes_to_an_objective_only_if_no_enemy_is_in_reach(x, told):
    state = field([("men", (10, 10))], [("men", (x, 10))], objectives=[(4, 10)])
    assert told in verdict(state, [go(state, "B1", (8, 10))], "consolidate", 3)
    assert '0.71" outside the range of o1' in verdict(
        state, [go(state, "B1", (9, 10))], "consolidate", 3
    )
    far = verdict(state, [go(state, "B1", (6, 10))], "consolidate", 6, free_reach=3 * INCH)
    assert 'moves 4", limit 3" unless' in far


@pytest.mark.parametrize(("x", "crosses"), [(15.5, True), (16.5, False)])
def test_falling_back_up_through_an_enemy_on_a_floor_between(x, crosses):
    state = field(
        [("men", (10, 10))], [("men", (x, 10, 0, 3))], [piece("ruins", 12, 5, 18, 15, 12)]
    )
    going = errand(state, "fall-back", 15)
    plan = moves.moving(state, going).check([go(state, "B1", (15, 10), floor=3)])
    assert bool(moves.crossers(state, going, plan)) == crosses


def test_falling_back_over_the_enemy_and_upstairs():
    state = field([("men", (11, 10), (11, 11.5))], [FOE], [RUIN])
    going, clerk = errand(state, "fall-back", 9), Clerk(None)
    plan = [go(state, "B1a", (16, 10)), go(state, "B1b", (16, 11.5), floor=1)]
    plan = moves.moving(state, going).check(plan)
    assert [model.id for model in moves.crossers(state, going, plan)] == ["B1a"]
    state.fates["B1a"] = Fate.ESCAPE
    moves.carry_out(state, clerk, going, plan)
    [event] = clerk.events
    assert event["path"][-1] == pytest.approx([16 * INCH, 11.5 * INCH, 0, 3 * INCH])
    assert state.feet == {"B1b": 3 * INCH}


def test_a_plan_goes_round_a_ruin_or_stops_short():
    state = field([("walker", (10, 9))], terrain=[RUIN])
    [move] = search.plan_towards(state, errand(state, reach=8), complex(22, 9) * INCH)
    assert move.path[-1].x > 13 * INCH
    [move] = search.plan_towards(state, errand(state), complex(10, 16) * INCH, stop_short=2 * INCH)
    assert move.path[-1].y == pytest.approx(13 * INCH)

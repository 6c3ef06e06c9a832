"""The rules of setting up, with distances worked by hand."""

import pytest

from sim.engine.clerk import Clerk
from sim.games.wh40k.moving import placing
from sim.games.wh40k.moving.ushers import Perch
from sim.games.wh40k.terms import INCH, Arrival, Entrance
from tests.sim.wh40k.fields import field, pose, refusal
from tests.sim.wh40k.harness import piece

DEPLOY, RESERVES = Arrival("B1", Entrance.DEPLOY), Arrival("B1", Entrance.RESERVES)
INFILTRATE, DEEP = (Arrival("B1", each.entrance, True) for each in (DEPLOY, RESERVES))
OUT = Arrival("B1", Entrance.DISEMBARK, transport="B2")


@pytest.mark.parametrize(
    ("arrival", "good", "bad", "told"),
    [
        (DEPLOY, (9.5, 5), (10, 5), '0.5" outside its deployment zone'),
        (INFILTRATE, (40.4, 5), (41.5, 5), '1" outside the ground that is over 9"'),
        (RESERVES, (30, 5.5), (30, 6), '0.5" outside the 6" along the south edge'),
        (RESERVES, (49.5, 3), (50, 3), "short of the enemy zone"),
        (DEEP, (30, 19.9), (30, 20), 'Deep Strike: B1 is 9" from R1'),
        (OUT, (24.5, 10), (25, 10), 'part of B1 is 3.5", limit 3"'),
    ],
)
def test_where_a_unit_may_arrive(arrival, good, bad, told):
    state = field([("men", None), ("tank", (20, 10))], [("men", (30, 30))])
    decision = placing.setting_up(state, arrival)
    assert decision.check([list(pose(*good))]) == (pose(*good),)
    assert told in refusal(decision.check, [pose(*bad)])
    assert decision.allows(None) == (arrival.entrance is Entrance.RESERVES)
    assert len(decision.menu) >= 8


def test_models_are_left_out_only_for_want_of_room():
    state = field([("men", *[None] * 40), ("walker", (1, 1))])
    some = Arrival("B1", Entrance.DISEMBARK, transport="B2", partial=True)
    assert not placing.has_room(state, OUT)
    assert placing.setting_up(state, OUT).menu == [None]
    decision = placing.setting_up(state, some)
    assert "there is room for B1b" in refusal(decision.check, [pose(3, 1), *[None] * 39])
    left = placing.set_up(state, Clerk(None), some, decision.menu[0])
    out = [model for model in state.models_of("B1") if model not in left]
    assert 10 < len(out) < 30
    assert not state.survey.strays(out)
    carrier = state.forces.models["B2"]
    assert [placing.wholly_within(state, out, carrier, n * INCH) for n in (2, 3)] == [False, True]


def test_upstairs_and_returning():
    state = field([("men", None, (5, 5))], [("men", (20, 5))], [piece("ruins", 2, 2, 8, 8, 9)])
    model, mate = state.models_of("B1")
    assert placing.check_standing(state, model, pose(5, 5), 2) == 6 * INCH
    assert 'overlaps B1b by 1"' in refusal(placing.check_standing, state, model, pose(5, 5), 0)
    for mates, x in (([mate], 8), ([], 18)):
        spot, height = placing.nearest_spot(state, model, pose(19, 5), mates, unengaged=True)
        assert (spot.x / INCH, height) == pytest.approx((x, 0), abs=0.02)
    decision = placing.setting_up(state, DEPLOY)
    places = decision.check([[*pose(5, 5), 1], pose(5, 5)])
    assert decision.check(places) == (Perch("B1a", pose(5, 5), 1), pose(5, 5))

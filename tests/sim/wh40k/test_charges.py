"""The Charge phase."""

import pytest

from tests.sim.wh40k.drills import drill, may
from tests.sim.wh40k.harness import piece, unit

MAN = [unit("men", 10, 10)]
RULE = "Charging with a Unit: "


def test_a_charge_is_declared_within_twelve_inches_seen_or_not():
    blue = [*MAN, unit("men", 36.5, 10), unit("men", 51, 2)]
    red = [unit("foes", 23, 10), unit("foes", 50, 2), unit("foes", 5, 10)]
    game = drill(blue, red, terrain=[piece("ruins", 14, 5, 16, 15, 5)])
    assert may(game, "charger") == ["B1"]
    assert game.refusal("B2") == RULE + 'from B2 to R1 is 12.5", limit 12"'
    assert game.refusal("B3") == RULE + "B3 is in Engagement Range"
    game.answer("B1")
    assert game.decision.facts["options"] == ("R1", "R3")
    assert game.refusal(["R1", "R2"]) == RULE + 'from B1 to R2 is 39.79", limit 12"'
    assert "not among the choices" in game.refusal([["R1"]])


@pytest.mark.parametrize(("dice", "x"), [([3, 3], 10), ([3, 4], 17), ([4, 4], 18), ([6, 6], 18)])
def test_the_roll_must_reach_engagement_range_and_then_contact_if_it_can(dice, x):
    game = drill(MAN, [unit("foes", 19, 10)])
    game.select("charger", "B1", dice)
    if x == 10:
        assert game.refusal("B1") == RULE + "B1 has been selected already"
    else:
        assert RULE in game.refusal(game.shifted("B1", x - 10.5))
        assert "the charge can be made" in game.refusal([])
        game.answer(game.shifted("B1", x - 10))
    assert game.at("B1") == (x, 10)


@pytest.mark.parametrize(("targets", "engaged"), [(["R1"], ["R1"]), (["R1", "R2"], [])])
def test_a_charge_must_reach_every_target(targets, engaged):
    game = drill(MAN, [unit("foes", 15, 10), unit("foes", 5, 10)])
    game.charge("B1", *targets, dice=[6, 6])
    assert game.state.engaged("B1") == engaged


def test_a_charge_keeps_away_from_other_units():
    game = drill(MAN, [unit("foes", 18, 10), unit("foes", 14, 11.5)])
    game.select("charger", "B1", [6, 6])
    game.answer(["R1"])
    assert 'B1 comes 0.5" from R2' in game.refusal(game.shifted("B1", 7))


@pytest.mark.parametrize(("keyword", "engaged"), [("infantry", ["R1"]), ("vehicle", [])])
def test_only_infantry_charge_through_a_ruin(keyword, engaged):
    ruin = [piece("ruins", 12, 2, 14, 18, 5)]
    game = drill(MAN, [unit("foes", 17, 10)], terrain=ruin, men={"keywords": [keyword]})
    game.charge("B1", "R1", dice=[4, 4])
    assert game.state.engaged("B1") == engaged


def test_a_charge_roll_is_rolled_again_whole():
    game = drill(MAN, [unit("foes", 19, 10)], options={"stratagems": ["core"]})
    game.wants("core/command-re-roll")
    game.charge("B1", "R1", dice=[5, 1, 4, 3])
    assert game.last("charge")["inches"] == 7


@pytest.mark.parametrize("count", [63, 64, 70])
def test_a_charge_at_a_whole_army_of_lone_models_fails(count):
    foes = [unit("foes", 14 + n // 10, 5 + n % 10) for n in range(count)]
    game = drill(MAN, foes)
    game.select("charger", "B1", [6, 6])
    game.answer([f"R{n}" for n in range(1, count + 1)])
    if game.decision.topic == "move":
        game.answer(game.decision.menu[0])
    assert (len(game.events("charge-failed")), game.at("B1")) == (1, (10, 10))

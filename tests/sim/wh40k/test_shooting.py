"""Selecting targets, and what terrain does to a shot."""

import pytest

from tests.sim.wh40k.drills import drill, fire_at, having, may, volley
from tests.sim.wh40k.harness import Skirmish, piece, unit

MAN = [unit("men", 10, 10)]
NEAR = unit("foes", 10, 2)


@pytest.mark.parametrize(("x", "told"), [(36.5, '25.5"'), (35.001, '24.001"')])
def test_range_is_from_base_to_base(x, told):
    game = drill(MAN, [unit("foes", x, 10), NEAR])
    assert fire_at(game, "B1", "R1") == f'Select Targets: from B1 to R1 is {told}, limit 24"'


def test_one_model_must_be_both_in_range_and_visible():
    red = [unit("foes", 34, 10, 2, step=(1.5, 2.5)), NEAR]
    game = drill(MAN, red, terrain=[piece("ruins", 31, 5, 33, 10.8, 5)])
    assert 'B1 sees no model of R1 within 24"' in fire_at(game, "B1", "R1")


def test_all_targets_are_declared_before_any_die_and_a_unit_shoots_once():
    game = drill([unit("men", 10, 10, 2)], [unit("foes", 21, 10), NEAR])
    game.select("shooter", "B1")
    game.answer([["B1a", "gun", None, "R1"], ["B1b", "gun", None, "R2"]], [4, 4, 1] * 2)
    assert (list(game.fates), may(game, "shooter")) == (["R1", "R2"], [])


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        ([["B1", "gun", None, "R1"]] * 2, "B1 fires its gun 2 times"),
        ([["B1", "sword", None, "R1"]], "'B1' has no gun 'sword'"),
        ([["B1", "gun", "hot", "R1"]], "in the mode 'hot'"),
        ([["B1", "gun", None, "R1", 1]], "cannot split"),
        ([["B1", "gun", None, "B1"]], "not among the choices: R1"),
        ([["B1", "gun"]], "is not [model, weapon, mode, target]"),
        ("R1", "must be a list"),
    ],
)
def test_a_bad_answer_is_refused_and_changes_nothing(answer, told):
    game = drill(MAN, [unit("foes", 21, 10)])
    game.select("shooter", "B1")
    before = game.decision, len(game.battle.events)
    assert told in game.refusal(answer)
    assert (game.decision, len(game.battle.events)) == before


@pytest.mark.parametrize(("x", "shooters"), [(12, []), (12.01, ["B1"])])
def test_engagement_range_is_one_inch_and_stops_shooting(x, shooters):
    assert may(drill(MAN, [unit("foes", x, 10)]), "shooter") == shooters


@pytest.mark.parametrize(("floor", "engaged"), [(1, ["R1"]), (2, [])])
def test_engagement_range_is_five_inches_up(floor, engaged):
    ruin = [piece("ruins", 5, 5, 15, 15, 9)]
    assert (
        drill(MAN, [unit("foes", 11, 10, floor=floor)], terrain=ruin).state.engaged("B1") == engaged
    )


def test_engaged_infantry_cannot_be_shot_at_but_a_vehicle_can_at_minus_one():
    red = [unit("foes", 21, 10), unit("wagon", 21, 16)]
    game = drill([*MAN, unit("men", 22.5, 10), unit("men", 23, 16)], red)
    assert "R1 is in Engagement Range of another unit" in fire_at(game, "B1", "R1")
    game.fire("B1", "R2", dice=[4])
    assert (game.last("fired")["needs"], game.last("fired")["hits"]) == (5, 0)


@pytest.mark.parametrize("target", ["R1", "R2"])
def test_an_engaged_vehicle_shoots_at_minus_one(target):
    game = drill([unit("wagon", 10, 10)], [unit("foes", 12, 10), NEAR])
    game.shoot("B1", target, dice=[4])
    assert game.last("fired")["needs"] == 5


def test_blast_is_never_fired_into_a_fight():
    game = drill([unit("wagon", 10, 10)], [unit("foes", 12, 10), NEAR], gun=having("Blast"))
    assert "the gun is a Blast weapon" in fire_at(game, "B1", "R1")


def test_stealth_counts_only_if_every_model_has_it():
    stealthy = {"foes": {"core": ["Stealth"]}}
    assert volley([4], **stealthy).last("fired")["needs"] == 5
    game = drill(MAN, [unit("foes", 21, 10), unit("hero", 21, 12, leads="R1")], **stealthy)
    game.shoot("B1", "R1", dice=[3])
    assert game.last("fired")["needs"] == 4


def test_a_lone_operative_is_a_target_only_within_twelve_or_when_it_leads():
    red = [unit("hero", 24, 10), unit("hero", 10, 23), unit("foes", 28, 2)]
    lone = {"core": ["Lone Operative"]}
    game = drill(MAN, [*red, unit("hero", 28, 4, leads="R3")], hero=lone, foes=lone)
    assert 'Lone Operative, and the range is 13", limit 12"' in fire_at(game, "B1", "R1")
    assert [shot.target for shot in game.decision.facts["options"]] == ["R2", "R3"]


@pytest.mark.parametrize(
    ("ground", "keyword", "covered"),
    [
        (("crater", 19, 8, 23, 12), "infantry", True),
        (("crater", 19, 8, 23, 12), "beast", False),
        (("crater", 20.6, 8, 23, 12), "infantry", False),
        (("barricade", 18.5, 8, 19, 12, 1), "infantry", True),
        (("barricade", 17.5, 8, 18, 12, 1), "infantry", False),
        (("barricade", 22, 8, 22.5, 12, 1), "infantry", False),
        (("debris", 18.5, 8, 19, 12, 1), "beast", True),
        (("hill", 18, 8, 20, 12, 1), "beast", True),
        (("woods", 14, 8, 16, 12, 4), "beast", True),
        (("woods", 19, 8, 23, 12, 4), "beast", True),
        (("ruins", 19, 8, 23, 12, 5), "infantry", True),
        (("ruins", 18, 10, 20, 14, 5), "infantry", True),
        (("ruins", 8, 8, 12, 12, 5), "infantry", False),
    ],
)
def test_the_benefit_of_cover_turns_a_save_of_three(ground, keyword, covered):
    game = volley([4, 4, 3], terrain=[piece(*ground)], foes={"keywords": [keyword]})
    assert (game.last("save")["cover"], bool(game.fates)) == (
        ("t1", False) if covered else (None, True)
    )


def test_cover_is_judged_for_the_model_that_the_attack_is_allocated_to():
    crater, gun = [piece("crater", 19, 8, 23, 11)], having("Torrent", attacks=2)
    game = volley([4, 4, 1, 1], 2, terrain=crater, gun=gun)
    assert [save["needs"] for save in game.events("save")] == [3, 4]


@pytest.mark.parametrize(("floor", "their_floor", "ap"), [(2, 0, -1), (1, 0, 0), (2, 1, 0)])
def test_plunging_fire_is_from_six_inches_up_at_the_ground(floor, their_floor, ap):
    ruins = [piece("ruins", 8, 8, 12, 12, 9), piece("ruins", 19, 8, 23, 12, 9)]
    red = [unit("foes", 21, 10, floor=their_floor)]
    game = drill([unit("men", 10, 10, floor=floor)], red, terrain=ruins)
    game.shoot("B1", "R1", dice=[4, 4, 6])
    assert game.last("save")["ap"] == ap


def test_cover_counts_against_a_dying_firer_whose_mates_have_a_clear_view():
    blue = [unit("hellblasters", 10, 10, 2, step=(12, 12))]
    red, rubble = [unit("intercessors", 22, 10, 1)], piece("debris", 20, 8, 20.6, 12, 1)
    game = Skirmish(blue, red, terrain=[rubble], first_player="red", rest=3)
    game.select("shooter", "R1")
    game.fire("R1", "B1", "bolt-rifle", dice=[6, 6, 6, 6, 6, 6, 1, 1, 1, 1])
    game.fire("B1", "R1", "plasma-incinerator", "standard")
    game.finish()
    save = game.last("save")
    # 3+ at AP -2 is 5+, and 4+ in cover.
    assert (game.fates["B1a"], save["by"], save["needs"]) == ("shot", "B1a", 4)

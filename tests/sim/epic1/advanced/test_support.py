"""The rules of "Calling Up Support", "Firing Support Counters", "Deviation" and "Barrages"."""

import pytest

from terrain import FileError
from tests.sim.epic1.advanced.staging import (
    call,
    fire,
    hidden,
    idle_turn,
    markers,
    ready,
    rhinos,
    stands,
    topics,
    with_support,
)
from tests.sim.harness import block, raider, rhino, scenario, squad

FAR = [rhinos(90, 10)]
# On target, and both burst circles on the far side of the template.
PLAIN = (4, 4, 4)


@pytest.mark.parametrize(
    ("elite", "die", "answered"),
    [(False, 3, False), (False, 4, True), (True, 2, False), (True, 3, True)],
)
def test_a_call_is_answered_on_4_with_1_added_for_elites(elite, die, answered):
    callers = squad(stands(10, 30), elite=elite)
    game = with_support(["light-barrage"], FAR, callers=callers, options={"elite": True})
    game.orders(I1="first-fire")
    game.choose("call", "I1a", [die])
    assert game.state.calls == ({"I1a": "light-barrage"} if answered else {})


@pytest.mark.parametrize("order", ["advance", "charge", "none"])
def test_only_a_detachment_on_first_fire_calls(order):
    game = with_support(["light-barrage"], FAR)
    idle_turn(game, I1=order)
    assert "call" not in topics(game)


def test_one_commander_of_a_detachment_calls_in_a_turn():
    callers = squad(stands(10, 30, 4), commanders=2)
    game = with_support(["light-barrage"] * 2, FAR, callers=callers)
    game.orders(I1="first-fire")
    assert game.until("call").menu == ["I1a", "I1c", None]
    game.answer("I1a", [1])
    assert game.state.turn == 2


def test_nobody_calls_once_the_counters_are_all_taken():
    game = with_support(["light-barrage"], FAR, imperial=[stands(10, 50)])
    call(game, I2="first-fire")
    assert [each["subject"] for each in game.events("decided", topic="call")] == ["I1"]
    assert game.state.turn == 2


def test_support_that_goes_with_the_reserves_is_called_only_by_them():
    game = with_support(["light-barrage"], FAR, rules={"support_with_reserves": True})
    idle_turn(game, I1="first-fire")
    assert "call" not in topics(game)
    assert (
        "imperial has no commander who can call up its support" in game.battle.scenario.warnings()
    )


def test_a_commander_who_has_tried_heroics_does_not_call():
    game = with_support(["light-barrage"], [stands(30, 30)], options={"heroics": True})
    with game.rolling(2, 3):
        game.orders(I1="first-fire")
        game.choose("heroics", ("I1a", "fire-fire-fire"))
        game.end_turn()
    assert "call" not in topics(game)


def test_heroics_cost_a_commander_the_counter_that_he_has_kept():
    game = with_support(["haywire-missile"], [stands(30, 30)], options={"heroics": True})
    call(game)
    game.orders(I1="first-fire")
    game.choose("strike", None)
    assert game.state.calls
    game.choose("heroics", ("I1a", "fire-fire-fire"), [2, 3])
    assert not game.state.calls


@pytest.mark.parametrize(
    ("counter", "again"), [("light-barrage", True), ("haywire-missile", False)]
)
def test_other_orders_lose_the_counter_and_only_a_barrage_comes_back(counter, again):
    game = with_support([counter], FAR)
    call(game)
    idle_turn(game, I1="advance")
    assert not game.state.calls
    idle_turn(game, I1="first-fire")
    assert "strike" not in topics(game)
    assert ("call" in topics(game, 3)) == again


def test_close_combat_loses_the_counter_and_prevents_a_call():
    game = with_support(["light-barrage"], [stands(20, 27)])
    call(game)
    # A tie at 10, as the commander's +1 answers the charge's, and both save.
    with game.rolling(3, 4, 3, 4, 6, 6):
        game.orders(I1="first-fire", R1="charge")
        game.walk(R1b=[(12, 29)], R1a=[(16, 27)])
        game.end_turn()
    assert not game.state.calls
    assert not {"strike", "call"} & topics(game, 2)


def test_an_overrun_loses_the_counter_even_when_it_fails():
    game = with_support(["light-barrage"], [rhino(20, 30, 180) + rhino(20, 27, 180)])
    call(game)
    game.orders(I1="first-fire", R1="charge")
    with game.rolling(1, 1, 6, 6, 6):
        game.move(R1a=[0, 14], R1b=[0, 14])
        game.end_turn()
    assert (game.fates, game.state.calls) == ({}, {})
    assert "overrun" in game.last("support-lost")["text"]


def test_the_aim_has_no_greatest_range_but_must_be_seen():
    game = ready("light-barrage", FAR, terrain=[block(40, 35, 43, 50)])
    assert game.battle.decision.allows((99, 1))
    with game.refuses("I1a cannot see (60.00, 48.00)"):
        game.answer((60, 48))
    assert not game.battle.decision.allows((101, 30))


def test_support_falls_in_the_first_fire_segment():
    game = with_support(["heavy-barrage"], [raider(60, 30, 180) + raider(60, 37, 180)])
    call(game)
    game.orders(I1="first-fire")
    fire(game, (60, 30), *PLAIN, 3, 3)
    assert [each["subject"] for each in game.events("decided", topic="fire", turn=2)] == ["R1b"]


def test_example_e10_a_missile_deviates_7_cm_along_arrow_3():
    """The example's firer is at (0, 0) and its target at (0, 40); both are moved by (10, 5)."""
    game = ready("vortex-missile", FAR, callers=stands(10, 5))
    fire(game, (10, 45), 3, 3, 3, 4, 3)
    assert markers(game, "vortex") == [(3.94, 48.5)]


@pytest.mark.parametrize(
    ("dice", "impact"), [([4], (60, 30)), ([3, 1, 2, 3], (55, 30)), ([1, 4, 6, 6], (72, 30))]
)
def test_fire_is_on_target_on_4_and_arrow_1_points_at_the_caller(dice, impact):
    game = ready("haywire-missile", FAR)
    fire(game, (60, 30), *dice)
    assert game.last("supported")["impact"] == pytest.approx(impact)


def test_a_barrage_is_three_circles_that_touch_where_the_dice_say():
    game = ready("light-barrage", FAR)
    fire(game, (60, 30), 4, 1, 3)
    circles = [(*each["pose"][:2], each["radius"]) for each in game.events("template")]
    # Arrow 3 is 120 degrees clockwise of due west, and the centres are two radii apart.
    expected = [(60, 30, 3), (54, 30, 3), (63, 30 + 27**0.5, 3)]
    assert circles == [pytest.approx(circle) for circle in expected]


@pytest.mark.parametrize(
    ("barrage", "hit", "save"), [("light", 5, 4), ("medium", 5, 5), ("heavy", 4, 6)]
)
def test_the_barrage_table_against_infantry(barrage, hit, save):
    for dice, dies in (([hit - 1], False), ([hit, save], False), ([hit, save - 1], True)):
        game = ready(f"{barrage}-barrage", [stands(60, 27)])
        fire(game, (60, 33), *PLAIN, *dice)
        assert game.fates == ({"R1b": "shot"} if dies else {})


@pytest.mark.parametrize(("barrage", "hit", "critical"), [("medium", 6, 5), ("heavy", 3, 3)])
def test_the_barrage_table_against_vehicles(barrage, hit, critical):
    for dice, dies in (
        ([hit - 1], False),
        ([hit, critical - 1, 2], False),
        ([hit, critical], True),
    ):
        game = ready(f"{barrage}-barrage", [raider(60, 30) + raider(60, 37)])
        fire(game, (60, 30), *PLAIN, *dice)
        assert game.fates == ({"R1a": "shot"} if dies else {})


def test_a_light_barrage_has_no_effect_on_vehicles():
    game = ready("light-barrage", [rhinos(60, 30)])
    fire(game, (60, 30), *PLAIN)
    assert not game.events("struck")


def test_a_barrage_attacks_friends_and_once_for_each_circle():
    game = ready("heavy-barrage", FAR, imperial=[stands(63, 30)])
    # I2a straddles the template and the first burst circle, which also clips I2b.
    fire(game, (60, 30), 4, 4, 1, 1, 1, 1, 1)
    assert [each["target"] for each in game.events("struck")].count("I2a") == 2


def test_a_barrage_takes_the_targets_modifiers():
    game = ready("heavy-barrage", [stands(61.5, 31.5)], terrain=[block(60, 30, 63, 36)])
    fire(game, (59.9, 29), *PLAIN, 5)
    assert (game.last("struck")["needs"], game.fates) == (6, {})


@pytest.mark.parametrize(("dice", "revealed"), [([6, 5], False), ([6, 6, 6], True)])
def test_a_barrage_needs_9_against_hidden_troops(dice, revealed):
    game = ready("heavy-barrage", [hidden()], counters=[(60, 30), (90, 50)])
    fire(game, (56, 30), 4, 1, 1, *dice)
    assert game.last("struck")["needs"] == 9
    assert ("R1a" in game.state.poses) == revealed


@pytest.mark.parametrize(("counter", "dice"), [("light-barrage", PLAIN), ("haywire-missile", [4])])
def test_a_barrage_may_be_called_again_and_a_missile_may_not(counter, dice):
    game = ready(counter, FAR)
    fire(game, (60, 30), *dice)
    assert not game.state.calls
    assert ("call" in topics(game, 2)) == (counter == "light-barrage")


def test_a_maintained_barrage_fires_next_turn_with_no_call():
    game = ready("light-barrage", FAR, options={"maintain_barrages": True})
    game.answer((60, 30), PLAIN)
    game.choose("maintain", True)
    game.orders(I1="first-fire")
    assert game.until("strike").facts["support"] == "light-barrage"
    assert len(game.events("called")) == len(game.events("support-kept")) == 1


def test_a_barrage_that_deviates_onto_nothing_cannot_be_maintained():
    game = ready("light-barrage", FAR, options={"maintain_barrages": True})
    fire(game, (60, 30), 1, 1, 1, 1, 4, 4)
    assert "maintain" not in topics(game)


def test_a_counter_that_is_lost_unfired_is_never_shown():
    shown = []
    for counter in ("light-barrage", "vortex-missile"):
        game = with_support(["light-barrage", "vortex-missile"], FAR, imperial=[stands(10, 50)])
        call(game, counter)
        assert game.battle.view("rebel").calls == {"I1a": ""}
        idle_turn(game, I1="advance")
        game.orders(I1="first-fire", I2="first-fire")
        game.choose("call", "I1a", [4])
        game.end_turn()
        view = game.battle.view("rebel")
        shown.append((game.battle.record.seen_by("rebel"), view.spent, view.calls))
    assert shown[0] == shown[1]


def test_close_combat_loses_the_counter_before_a_titan_can_shoot_the_attacker():
    titan = {"models": {"mine": 1}, "at": [(14, 10, 90)]}
    designs = {"mine": {"left_arm": ["las-cannon"], "shields": 0}}
    game = with_support(["light-barrage"], [stands(20, 27)], imperial=[titan], titans=designs)
    call(game)
    game.orders(I1="first-fire", I2="first-fire", R1="charge")
    game.walk(R1b=[(12, 29)], R1a=[(16, 27)])
    game.until("fire", "I2")
    assert not game.state.calls


@pytest.mark.parametrize(
    ("counter", "fault"),
    [
        ({"effect": "vortex", "infantry": 3}, "'infantry' is only for a barrage"),
        ({"effect": "haywire", "save": -1}, "'save' is only for a barrage"),
        ({"effect": "barrage"}, "a barrage needs a score to hit"),
        ({"effect": "barrage", "infantry": 4, "critical": 3}, "'critical' needs"),
        ({"effect": "barrage", "vehicles": 4, "save": -1}, "'save' needs"),
    ],
)
def test_a_figure_that_a_support_counter_would_not_use_is_refused(counter, fault):
    with pytest.raises(FileError, match=fault):
        scenario([stands(10, 30)], FAR, support={"own": counter | {"rating": 100}})

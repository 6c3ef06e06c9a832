"""The rules of "Hidden Set-Up"."""

from random import Random

import pytest

from sim.engine.errors import IllegalAnswerError
from sim.games.epic1.tactician import Tactician
from tests.sim.epic1.advanced.staging import hidden, idle_turn, markers, set_up, stands, topics
from tests.sim.harness import Game, armed, block, model, raider, scenario

OPEN = [(60, 30), (60, 5)]
HOUSES = [block(60, 27, 63, 33), block(68, 27, 71, 33), block(60, 41, 63, 47)]
INDOORS = {"counters": [(61.5, 28.5), (61.5, 45.5)], "terrain": HOUSES}
MORTAR = {"cards": {"mortar": armed("multi-launcher Tt2")}}


def ambush(imperial=None, counters=OPEN, count=2, **keys):
    return set_up([imperial or raider(35, 30)], [hidden(count)], counters, **keys)


def coming_out(game):
    game.orders()
    game.choose("reveal", ["R1"])
    assert game.asked == ("come-out", "R1")
    return game


@pytest.mark.parametrize("die", [1, 6])
def test_there_is_a_counter_for_each_detachment_and_a_die_of_dummies(die):
    rebel = [hidden(copies=2)]
    game = Game(scenario([raider(10, 30)], rebel, options={"hidden_set_up": True}), [die])
    game.end_turn()
    holds = sorted(str(each.holds) for each in game.state.markers.values())
    assert holds == ["None"] * die + ["R1", "R2"]
    assert not game.state.units_of("rebel")
    assert {each.holds for each in game.battle.view("imperial").markers.values()} == {None}


def test_hidden_troops_get_no_orders_and_keep_their_side_in_the_battle():
    game = ambush()
    idle_turn(game)
    assert not game.events("ordered", detachment="R1")
    assert game.battle.result is None


def test_troops_may_be_revealed_as_movement_or_combat_begins():
    game = ambush()
    game.orders(I1="advance")
    game.end_turn()
    asked = [each["topic"] for each in game.events("decided", turn=1)]
    assert asked == ["order", "reveal", "move", "reveal"]


def test_revealed_troops_have_first_fire_orders_but_no_snap_fire():
    game = ambush(stands(38, 30))
    game.orders(I1="advance")
    game.choose("reveal", ["R1"])
    game.answer([(60, 30, 0), (60, 33, 0)])
    game.walk(I1a=[(44, 30)], I1b=[(44, 33)])
    assert game.until("fire").subject == "R1a"
    assert game.state.orders["R1"] == "first-fire"
    assert "snap-fire" not in topics(game)


@pytest.mark.parametrize(("run", "flipped"), [(11.6, False), (11.8, True)])
def test_an_enemy_that_comes_within_12_cm_turns_a_counter_over(run, flipped):
    """The tank's nose starts 23.7 cm from the counter."""
    game = ambush()
    game.orders(I1="advance")
    game.move(I1a=[0, run])
    assert (game.asked[0] == "come-out") == flipped


def test_a_dummy_is_discarded_and_the_move_goes_on():
    game = ambush(counters=OPEN[::-1])
    game.orders(I1="advance")
    game.move(I1a=[0, 16])
    assert markers(game, "counter") == [(60, 5)]
    assert game.state.poses["I1a"].x == pytest.approx(51)


def test_friends_do_not_turn_a_counter_over():
    game = set_up([raider(5, 50)], [hidden(), raider(80, 33, 180)], OPEN)
    game.orders(R2="advance")
    game.move(R2a=[0, 16])
    assert len(markers(game, "counter")) == 2


@pytest.mark.parametrize(
    ("poses", "fault"),
    [
        ([(61, 30, 0), (61, 33, 0)], "one stand must be put at (60.00, 30.00)"),
        ([(60, 30, 0), (68.5, 30, 0)], "6.50 cm apart, limit 6 cm"),
        ([(60, 30, 0), (57, 30, 0)], "R1b is 11.00 cm from I1a, least 12 cm"),
        ([(60, 30, 0), (61, 30, 0)], "R1b overlaps R1a"),
        ([(60, 30, 0)], "R1 has 2 stands, not 1"),
    ],
)
def test_where_revealed_stands_may_not_go(poses, fault):
    game = coming_out(ambush(stands(44, 30)))
    with game.refuses(fault):
        game.answer(poses)
    game.answer([(63, 30, 0), (60, 30, 0)])


def test_revealed_stands_need_keep_no_distance_from_vehicles():
    game = coming_out(ambush(raider(44, 30)))
    game.answer([(60, 30, 0), (55, 30, 0)])
    assert game.state.poses["R1b"].x == 55


def test_a_building_does_not_excuse_troops_who_were_hidden_in_the_open():
    game = coming_out(ambush(stands(44, 30), terrain=[block(54, 27, 57, 33)]))
    with game.refuses("least 12 cm"):
        game.answer([(60, 30, 0), (55.5, 31.5, 0)])


@pytest.mark.parametrize(("run", "flipped"), [(23.6, False), (23.7, True)])
def test_troops_in_a_building_stay_hidden_until_it_is_touched(run, flipped):
    game = ambush(**INDOORS)
    game.orders(I1="charge")
    game.move(I1a=[0, run])
    assert (game.asked[0] == "come-out") == flipped


def test_troops_come_out_in_any_building_within_6_cm_however_near_the_enemy():
    game = coming_out(ambush(stands(56, 30), count=3, **INDOORS))
    with game.refuses("t3 is 11.40 cm from the counter, limit 6 cm"):
        game.answer([(61.5, 28.5, 0), (61.5, 31.5, 0), (61.5, 42.5, 0)])
    game.answer([(61.5, 28.5, 0), (61.5, 31.5, 0), (69.5, 28.5, 0)])
    assert game.state.inside == {"R1a": "t1", "R1b": "t1", "R1c": "t2"}


@pytest.mark.parametrize(
    ("keys", "fault"),
    [
        ({"imperial": stands(69.5, 31.5, 1)}, "t2 is held by the enemy"),
        ({"victory": "hold", "objective": "t2"}, "nobody may set up in t2"),
    ],
)
def test_buildings_that_troops_may_not_come_out_in(keys, fault):
    game = coming_out(ambush(**INDOORS, **keys))
    with game.refuses(fault):
        game.answer([(61.5, 28.5, 0), (69.5, 28.5, 0)])


def test_a_collapse_destroys_more_hidden_stands_than_the_building_could_hold():
    game = set_up([raider(35, 30), raider(35, 5)], [hidden(5)], **INDOORS)
    game.orders()
    with game.rolling(6, 6, 6, 6, 6, 1, 6, 6):
        game.fire("I1a", SwL="t1", SwR="t1")
        game.end_turn()
    assert game.fates == {f"R1{letter}": "buried" for letter in "abcde"}
    assert game.battle.result.winner == "imperial"


def test_only_a_burst_may_be_fired_at_a_counter():
    game = set_up([raider(35, 30)], [hidden(), raider(90, 50)], OPEN)
    game.orders()
    with game.refuses("only a burst can hit a hidden set-up counter"):
        game.fire("I1a", SwL="counter-1")


def test_a_burst_needs_sight_of_the_counter():
    game = ambush(model("mortar", 35, 30), terrain=[block(45, 25, 48, 35)], **MORTAR)
    game.orders()
    with game.refuses("counter-1 is hidden by t1"):
        game.fire("I1a", Tt="counter-1")


@pytest.mark.parametrize(
    ("dice", "left"), [([5], None), ([6, 5], None), ([6, 6, 5], 2), ([6, 6, 4], 1)]
)
def test_a_burst_rolls_once_for_9_and_a_hit_reveals_and_needs_a_save(dice, left):
    """A multi-launcher's -1 makes the save 5+. First fire and a second barrel add nothing."""
    game = ambush(model("mortar", 35, 30), **MORTAR)
    game.orders(I1="first-fire")
    with game.rolling(*dice):
        game.fire("I1a", Tt="counter-1")
        if left:
            game.answer([(60, 30, 0), (60, 33, 0)])
        if left == 1:
            assert game.battle.decision.side == "rebel"
            game.choose("casualty", "R1b")
    assert game.last("bombarded")["needs"] == 9
    assert [unit.id for unit in game.state.units_of("rebel")] == ["R1a", "R1b"][: left or 0]


def test_a_burst_that_is_aimed_at_a_model_catches_a_counter_too():
    game = set_up([model("mortar", 35, 30)], [hidden(), raider(60, 34)], OPEN[::-1], **MORTAR)
    game.orders()
    game.fire("I1a", Tt=(60, 32), dice=[1, 1, 6, 6])
    assert markers(game, "counter") == [(60, 5)]


def test_a_counter_keeps_room_for_a_larger_stand():
    cards = {"tactical": {"length": 2.5, "width": 2.5}}
    game = coming_out(ambush(cards=cards))
    assert max(x for x, _ in game.last("marker")["outline"]) > 1.25


def test_a_dummy_refuses_the_enemy_in_the_same_words_as_a_real_counter():
    refusals = []
    for counters in (INDOORS["counters"], INDOORS["counters"][::-1]):
        game = ambush(stands(59, 31.5, 1), counters, terrain=HOUSES)
        game.orders(I1="advance")
        with pytest.raises(IllegalAnswerError) as refusal:
            game.walk(I1a=[(61.5, 31.5)], into="t1")
        refusals.append((str(refusal.value), game.battle.decision.menu))
    assert refusals[0] == refusals[1]
    assert "t1 is held by the enemy" in refusals[0][0]


@pytest.mark.parametrize(("gap", "flipped"), [(0.04, True), (0.06, False)])
def test_a_tank_that_brushes_past_a_building_turns_its_counter_over(gap, flipped):
    """A sponson is 1.1 cm from the tank's middle, and the wall runs from y = 27 to 33."""
    game = ambush(raider(58.9 - gap, 22, 90), **INDOORS)
    game.orders(I1="advance")
    game.move(I1a=[0, 16])
    assert (game.asked[0] == "come-out") == flipped


def against_a_titan(x, y, **keys):
    titan = {"models": {"mine": 1}, "at": [(x, y, 0)]}
    return ambush(titan, titans={"mine": {"left_arm": ["las-cannon"], "shields": 0}}, **keys)


def test_a_titan_that_steps_over_a_building_turns_its_counter_over():
    terrain = [block(60, 27, 63, 39, 1.5), HOUSES[2]]
    game = against_a_titan(54, 36, counters=INDOORS["counters"], terrain=terrain)
    game.orders(I1="charge")
    game.move(I1=[0, 16])
    assert game.asked == ("come-out", "R1")
    assert game.state.poses["I1"].x == pytest.approx(60 - 3 - 0.05, abs=0.05)


def test_no_stand_comes_out_where_a_titan_is_about_to_put_its_foot():
    game = against_a_titan(40, 35)
    game.orders(I1="charge")
    game.move(I1=[0, 20])
    with game.refuses("R1b would be in the way of I1"):
        game.answer([(60, 30, 0), (60, 36, 0)])
    game.answer([(60, 30, 0), (54, 35, 0)])


def test_the_tactician_comes_out_where_there_is_no_room_for_every_stand():
    """All the ground about the counter is within 12 cm of the enemy's stands."""
    game = coming_out(ambush(stands(91, 6, 2), counters=[(98, 2), (60, 50)]))
    answer = Tactician(Random(0)).decide(game.battle.decision, game.battle.view("rebel"))
    game.answer(answer)
    assert list(game.fates.values()) == ["disbanded"]

"""The Movement phase, and coherency at the end of a turn."""

import pytest

from tests.sim.wh40k.drills import drill, may
from tests.sim.wh40k.harness import piece, unit

MAN, FOE = [unit("men", 10, 10)], [unit("foes", 24, 10)]


def going(game, gait, dice=()):
    game.select("mover", "B1")
    game.answer(gait, dice)
    game.upto("move", "B1")
    return game


@pytest.mark.parametrize(
    ("gait", "dice", "most", "rule", "free"),
    [("normal", [], 6, "Normal Moves", ["B1"]), ("advance", [3], 9, "Advance Moves", [])],
)
def test_how_far_a_unit_goes_and_whether_it_then_shoots_and_charges(gait, dice, most, rule, free):
    game = going(drill(MAN, FOE), gait, dice)
    told = f'{rule}: B1 moves {most}.25", limit {most}"'
    assert game.refusal(game.shifted("B1", most + 0.25)) == told
    game.answer(game.shifted("B1", most))
    assert game.at("B1") == (10 + most, 10)
    assert [may(game, topic) for topic in ("mover", "shooter", "charger")] == [[], free, free]


def test_a_move_keeps_out_of_engagement_range():
    game = going(drill(MAN, [unit("foes", 16, 10)]), "normal")
    told = 'Engagement Range: B1 is 0.5" from R1, and must be over 1" away'
    assert game.refusal(game.shifted("B1", 4.5)) == told


def test_an_engaged_unit_stays_or_falls_back_and_then_neither_shoots_nor_charges():
    game = drill(MAN, [unit("foes", 11, 10)])
    game.select("mover", "B1")
    assert game.decision.menu == ["stationary", "fall-back"]
    game.answer("fall-back")
    assert 'B1 is 0.5" from R1' in game.refusal(game.shifted("B1", -0.5))
    game.answer(game.shifted("B1", -6))
    assert (may(game, "shooter"), may(game, "charger"), game.events("escape")) == ([], [], [])
    assert game.refusal("B1") == "Charging with a Unit: B1 Fell Back"


@pytest.mark.parametrize(
    ("keyword", "dice", "lost"),
    [("infantry", [2], 1), ("infantry", [3], 0), ("fly", [], 0), ("titanic", [], 0)],
)
def test_a_model_that_falls_back_over_an_enemy_tests(keyword, dice, lost):
    game = drill([unit("men", 10, 10, 2)], [unit("foes", 11, 10)], men={"keywords": [keyword]})
    going(game, "fall-back").answer(game.shifted("B1", 5), dice)
    game.finish()
    assert (list(game.fates.values()), game.dice) == (["desperate-escape"] * lost, [])
    assert game.at("B1b") == (15, 12)


@pytest.mark.parametrize(
    ("start", "end", "foe", "tests"),
    [
        (1, 1, (11.5, 10, 0), 1),  # along a floor, over one on the ground
        (2, 2, (11.5, 10, 1), 1),
        (1, 1, (11.5, 10, 1), 1),
        (2, 0, (10.5, 10, 1), 1),  # down through one who is just below
        (1, 1, (10, 11.5, 0), 0),  # past one
        (0, 0, (11.5, 10, 1), 0),  # under one
        (1, 0, (11.5, 10, 1), 0),  # down first, and then under one
    ],
)
def test_a_model_upstairs_tests_for_an_enemy_below_it(start, end, foe, tests):
    man, enemy = unit("men", 10, 10, floor=start), unit("foes", *foe[:2], floor=foe[2])
    game = drill([man], [enemy], terrain=[piece("ruins", 5, 5, 20, 15, 9)], men={"move": 12})
    [move] = going(game, "fall-back").shifted("B1", 5)
    game.answer([[*move, end]], [3] * tests)
    game.finish()
    assert [len(event["dice"]) for event in game.events("escape")] == [1] * tests
    assert game.at("B1") == (15, 10)


def test_a_shocked_unit_tests_every_model_and_each_only_once():
    game = drill([unit("men", 10, 10, 3)], [unit("foes", 11, 10)])
    game.state.shocked.add("B1")
    game.select("mover", "B1")
    game.answer("fall-back", [3, 2, 6])
    game.answer("B1c")
    game.answer(game.shifted("B1", 5))
    assert (game.fates, game.at("B1a")) == ({"B1c": "desperate-escape"}, (15, 10))


def test_a_move_must_end_in_coherency():
    game = going(drill([unit("men", 10, 10, 2)], FOE), "normal")
    assert 'Unit Coherency: B1a is 0.5" too far' in game.refusal(game.shifted("B1", 0, 1.5)[1:])


@pytest.mark.parametrize(
    ("count", "step", "left"), [(6, 3, 6), (2, 3.01, 1), (7, 3, 6), (7, 1.5, 7)]
)
def test_a_row_loses_models_at_the_end_of_a_turn_until_it_is_coherent(count, step, left):
    game = drill([unit("men", 10, 2, count, step=(0, step))], FOE)
    game.reach("movement", "red")
    assert list(game.fates.values()) == ["out-of-coherency"] * (count - left)


def test_two_groups_are_not_coherent_and_their_losses_trigger_nothing():
    at = [[25.4, y * 2.54, 0] for y in (2, 4, 6, 20, 22)]
    game = drill([unit("men", 0, 0, 5, at=at)], FOE, men={"core": ["Deadly Demise 1"]})
    game.reach("movement", "red")
    assert (list(game.fates), game.events("demise")) == (["B1d", "B1e"], [])

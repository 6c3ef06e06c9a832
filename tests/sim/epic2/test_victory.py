"""Objectives, victory points and the end of a battle."""

import pytest

from tests.sim.epic2.harness import Skirmish, model, scenario
from tests.sim.epic2.positions import FAR, row

ONE = [[50, 30]]
SPARE = model("rhino", 5, 110)


def score(game):
    game.end_turn()
    return tuple(game.last("points")["points"].values())


def after_a_turn(blue, red, lost=(), dice=(), set_up=(), **keys):
    game = Skirmish(blue, red, set_up, **keys)
    game.orders()
    with game.rolling(*dice):
        game.lose(*lost)
        game.end_turn()
    return game


def card(name, count):
    return {"card": name, "at": [[20, 10, 0], [20, 18, 0], [28, 10, 0]][:count]}


@pytest.mark.parametrize(
    ("blue", "red", "points"),
    [(15, 40, (5, 0)), (15.02, 40, (0, 0)), (8, 8.01, (5, 0)), (8.01, 8, (0, 5)), (8, 8, (0, 0))],
)
def test_the_nearest_model_within_15_cm_holds_an_objective(blue, red, points):
    models = [model("cultists", 49 - blue, 30)], [model("cultists", 51 + red, 30)]
    assert score(after_a_turn(*models, objectives=ONE)) == points


def test_it_is_held_until_taken_and_its_points_go_with_it():
    game = Skirmish([model("rhino", 45, 30, 180)], [model("rhino", 80, 30, 180)], objectives=ONE)
    game.orders()
    game.orders(B1="advance")
    game.move(B1a=[0, 25])
    assert score(game) == (5, 0)
    game.orders(R1="advance")
    game.move(R1a=[0, 25])
    assert score(game) == (0, 5)


def test_nobody_holds_it_while_the_nearest_model_is_in_close_combat():
    game = Skirmish([model("cultists", 52, 30)], [model("cultists", 70, 30)], objectives=ONE)
    game.orders()
    assert score(game) == (5, 0)
    game.orders(R1="charge")
    with game.rolling(3, 3, 3, 3):
        game.walk(R1a=[(54, 30)])
        assert score(game) == (0, 0)


@pytest.mark.parametrize(("die", "held"), [(4, 5), (3, 0)])
def test_a_model_that_is_falling_back_claims_nothing(die, held):
    game = after_a_turn([row("cultists", 2, 45, 30)], FAR, ["B1b"], [die], objectives=ONE)
    assert score(game)[0] == held


@pytest.mark.parametrize(("level", "held"), [("low", 5), ("high", 0)])
def test_a_flier_claims_only_at_low_level(level, held):
    game = Skirmish([model("doom-wing", 20, 30)], FAR, objectives=ONE)
    game.orders(B1="advance")
    game.move(B1a=[0, 25], level=level)
    assert score(game) == (held, 0)


@pytest.mark.parametrize(
    ("name", "count", "lost", "dice", "points"),
    [
        ("land-raider-squadron", 3, ["B1a"], [], 0),
        ("land-raider-squadron", 3, ["B1a", "B1b"], [6], 3),
        ("librarian", 2, ["B1b"], [], 0),
        ("librarian", 2, ["B1a"], [], 1),
        ("warhounds", 2, ["B1a"], [], 5),
        ("warhounds", 2, ["B1a", "B2a"], [], 5),
        ("reaver", 1, ["B1a"], [], 5),
        ("gargant-big-mob", 3, ["B2a"], [], 9),
        ("gargant-big-mob", 3, ["B2a", "B3a"], [], 15),
    ],
)
def test_what_a_card_gives_the_enemy(name, count, lost, dice, points):
    set_up = [1, 1] * ("mob" in name)
    assert score(after_a_turn([card(name, count), SPARE], FAR, lost, dice, set_up)) == (0, points)


@pytest.mark.parametrize(("cost", "points"), [(100, 1), (101, 2)])
def test_a_detachment_of_ones_own_is_worth_a_point_for_each_100_or_part(cost, points):
    own = {"models": {"rhino": 1}, "points": cost, "at": [[20, 30, 0]]}
    assert score(after_a_turn([own, SPARE], FAR, ["B1a"])) == (0, points)


@pytest.mark.parametrize(("points", "needs"), [(1000, 30), (1001, 35), (2000, 35), (2001, 40)])
def test_the_points_needed_to_win(points, needs):
    assert scenario([SPARE], FAR, points=points).to_win == needs
    assert scenario([{"models": {"rhino": 1}, "points": points}], FAR).to_win == needs


@pytest.mark.parametrize(
    ("blue", "red", "to_win", "winner"),
    [(1, 0, 6, "-"), (1, 0, 5, "blue"), (1, 2, 5, "red"), (1, 1, 5, "-")],
)
def test_reaching_them_wins_but_a_tie_plays_on(blue, red, to_win, winner):
    objectives = [[5, 105]] * blue + [[170, 105]] * red
    result = after_a_turn([SPARE], FAR, objectives=objectives, to_win=to_win).battle.result
    assert (result.winner if result else "-") == winner


@pytest.mark.parametrize(("objectives", "winner"), [([], None), ([[170, 105]], "red")])
def test_the_turn_limit_decides_on_points(objectives, winner):
    game = after_a_turn([SPARE], FAR, objectives=objectives, turn_limit=2)
    assert game.battle.result is None
    game.orders()
    game.end_turn()
    assert (game.battle.result.winner, game.state.turn) == (winner, 2)


def test_when_a_side_is_gone_the_points_decide_even_for_it():
    blue = [{"models": {"rhino": 1}, "points": 100, "at": [[50, 35, 0]]}]
    game = after_a_turn(blue, FAR, objectives=ONE)
    game.orders()
    game.lose("B1a")
    assert (score(game), game.battle.result.winner) == ((5, 1), "blue")


@pytest.mark.parametrize(
    ("defender", "points"), [("blue", (5 + 2 * 3, 2 * 5 + 3)), ("red", (2 * 5 + 3, 5 + 2 * 3))]
)
def test_a_defender_scores_double_for_cards_and_an_attacker_for_objectives(defender, points):
    blue, red = ([{"models": {"rhino": 1}, "points": 300, "at": [[x, 30, 0]]}] for x in (20, 160))
    objectives = [[5, 105], [170, 105]]
    game = after_a_turn(
        [*blue, SPARE], red + FAR, ["B1a", "R1a"], objectives=objectives, defender=defender
    )
    assert score(game) == points


def test_a_defender_starts_with_the_objectives_and_its_works_give_no_points():
    works = {"card": "stronghold", "at": [[30, 60, 0]]}
    assert score(after_a_turn([works, SPARE], FAR, ["B1a"], objectives=ONE, defender="blue")) == (
        5,
        0,
    )

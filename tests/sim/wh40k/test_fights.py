"""The Fight phase."""

import pytest

from tests.sim.wh40k.drills import drill
from tests.sim.wh40k.harness import piece, unit

MAN = [unit("men", 10, 10)]
UNARMED = {"weapons": ["gun"]}


def strikers(game):
    game.reach("command", "red")
    return [event["model"] for event in game.events("fought")]


def pairs(count):
    rows = [2 + 5 * n for n in range(count)]
    return [unit("men", 10, y) for y in rows], [unit("foes", 11, y) for y in rows]


def test_the_players_alternate_from_the_one_whose_turn_it_is_not_and_cannot_pass():
    game = drill(*pairs(2), rest=1)
    assert (game.upto("fighter").side, game.decision.menu) == ("red", ["R1", "R2"])
    assert strikers(game) == ["R1", "B1", "R2", "B2"]


def test_chargers_and_fights_first_go_first_and_each_step_starts_afresh():
    blue, red = pairs(1)
    blue += [unit("men", 10, 12), unit("men", 10, 20)]
    red += [unit("foes", 13, 12), unit("hero", 11, 20)]
    game = drill(blue, red, hero={"core": ["Fights First"]}, rest=1)
    game.charge("B2", "R2")
    assert strikers(game) == ["R3", "B2", "R1", "B1", "R2", "B3"]


def test_the_charge_bonus_ends_with_the_turn():
    game = drill([unit("men", 10, 10), *pairs(1)[0]], [unit("foes", 13, 10), *pairs(1)[1]], rest=1)
    game.charge("B1", "R1")
    game.reach("shooting", "red")
    assert game.upto("fighter").menu == ["B1", "B2"]


def test_the_slain_do_not_strike_back_and_cover_is_no_help():
    game = drill(MAN, [unit("foes", 11, 10)], terrain=[piece("crater", 5, 5, 15, 15)])
    game.dice += [4, 4, 3]
    assert (strikers(game), game.fates) == (["R1"], {"B1": "slain"})


@pytest.mark.parametrize(("x", "step", "names"), [(10, 2, "ab"), (10, 2.1, "a"), (9.9, 2, "a")])
def test_a_second_rank_strikes_only_through_bases_in_contact(x, step, names):
    blue = [unit("men", x, 10, 3, step=(-step, 0))]
    game = drill(blue, [unit("foes", 11.5, 10)], men={"base": 50.8}, foes=UNARMED, rest=1)
    assert strikers(game) == [f"B1{name}" for name in names]


@pytest.mark.parametrize(
    ("terrain", "names"), [([piece("barricade", 11, 5, 11.5, 15, 1)], ["R1", "B1"]), ([], [])]
)
def test_blows_reach_two_inches_across_a_barricade(terrain, names):
    assert strikers(drill(MAN, [unit("foes", 13, 10)], terrain=terrain, rest=1)) == names


def test_a_pile_in_is_three_inches_towards_the_closest_enemy():
    game = drill(
        [unit("men", 10, 10, 2, step=(-2.5, 1))], [unit("foes", 11, 10)], foes=UNARMED, rest=1
    )
    game.upto("move", "B1")
    assert game.refusal(game.shifted("B1", 3.25)[1:]) == 'Pile In: B1b moves 3.25", limit 3"'
    assert "B1b must end closer" in game.refusal(game.shifted("B1", 0, 0.3)[1:])
    assert "B1a is in base contact" in game.refusal(game.shifted("B1", 0, 0.1))
    game.answer(game.shifted("B1", 2.5)[1:])
    assert strikers(game) == ["B1a", "B1b"]


def test_a_charger_whose_target_is_dead_still_piles_in():
    red = [unit("foes", 15, 10), unit("foes", 15, 14)]
    game = drill([*MAN, unit("men", 20, 10)], red, foes=UNARMED, rest=1)
    for name, east in (("B1", 4), ("B2", -4)):
        game.select("charger", name, [2, 2])
        game.answer(["R1"])
        game.answer(game.shifted(name, east))
    game.select("fighter", "B1", [4, 4, 1])
    game.upto("move", "B2")
    game.answer(game.shifted("B2", 0, 3))
    assert [event["against"] for event in game.events("fought")] == ["R1", "R2"]


def won(red=(), **keys):
    """Blue's man has just slain the foe that he touched."""
    game = drill(MAN, [unit("foes", 11, 10), *red], foes=UNARMED, **keys)
    game.dice += [4, 4, 1]
    game.upto("move", "B1")
    return game


def test_a_unit_consolidates_into_an_enemy_which_then_fights():
    game = won([unit("hero", 14, 10)], rest=1)
    assert "Consolidate: B1 must move into base contact" in game.refusal(game.shifted("B1", 2.5))
    game.answer(game.shifted("B1", 3))
    assert strikers(game) == ["B1", "R2"]


def test_or_else_onto_the_closest_objective():
    game = won(objectives=[(17, 10)])
    # The gap is 7 - 0.5 - 20 mm, and the range 3.
    assert 'B1 ends 0.71" outside the range of objective-1' in game.refusal(game.shifted("B1", 2))
    game.answer(game.shifted("B1", 3))
    assert game.state.holders == {"objective-1": "blue"}


def test_attacks_are_split_among_units_in_reach():
    red = [unit("foes", 11, 10), unit("foes", 9, 10), unit("foes", 10, 13.5)]
    game = drill(MAN, red, sword={"attacks": 3}, foes=UNARMED, rest=1)
    game.upto("strike", "B1")

    def blows(**dice):
        return [["B1", "sword", None, target, count] for target, count in dice.items()]

    assert "B1 has 3 attacks to split, not 2 and 2" in game.refusal(blows(R1=2, R2=2))
    assert game.refusal(blows(R3=3)) == 'Make Melee Attacks: from B1 to R3 is 2.5", limit 1"'
    assert "B1 has no melee weapon 'gun'" in game.refusal([["B1", "gun", None, "R1"]])
    assert "'R1' is not a model of B1" in game.refusal([["R1", "sword", None, "R1"]])
    assert "B1 must attack" in game.refusal([])
    game.answer(blows(R1=1, R2=2))
    assert [(e["against"], e["attacks"]) for e in game.events("fought")] == [("R1", 1), ("R2", 2)]

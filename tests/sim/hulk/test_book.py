"""One test for each sentence of Game Mechanics that states a rule, in the book's order."""

from itertools import product

import pytest

from sim.games.hulk.squares import pose_on
from tests.sim.hulk.harness import (
    CORRIDOR,
    EAST,
    NORTH,
    ROOM,
    SOUTH,
    WEST,
    Drill,
    blip,
    marine,
    stealer,
)

BROOD = {"phase": "genestealers"}
FAR_MARINE = marine(15, 7, EAST)

# General Movement and Facing Rules


@pytest.mark.parametrize("to", [(5, 3), (5, 4), (5, 5)])
def test_a_step_to_any_of_the_front_three_squares_costs_one(to):
    game = Drill(ROOM, marine(4, 4))
    assert (game.do("M1", "move", to), game["M1"].square, game["M1"].ap) == (1, to, 3)


@pytest.mark.parametrize(
    ("text", "others", "flames", "what"),
    [
        (".#.", [], [], "a wall"),
        (".=.", [], [], "a transparent wall"),
        ("...", [marine(2)], [], "M2"),
        ("...", [stealer(2)], [], "G1"),
        (".+.", [], [], "a closed door"),
        ("...", [], [(2, 1)], "flames"),
        ("...", [], [(1, 1), (2, 1)], "flames"),
    ],
)
def test_nothing_enters_a_wall_a_unit_a_closed_door_or_flames(text, others, flames, what):
    game = Drill(text, marine(1), *others, flames=flames)
    assert game.refusal("M1", "move", (2, 1)) == f"Movement: (2, 1) holds {what}"


def test_a_model_cannot_pass_through_another_whatever_its_points():
    game = Drill(CORRIDOR, marine(1), marine(2), points=6)
    assert game.refusal("M1", "move", (3, 1)) == "Movement: M1 moves 2 squares, not 1"
    assert not [each for each in game.battle.decision.menu if each and each.verb == "move"]


@pytest.mark.parametrize(
    ("text", "others", "flames"),
    [
        ("..\n.#", [], []),
        ("..\n.+", [], []),
        ("..\n..", [stealer(2)], []),
        ("..\n..", [], [(2, 1)]),
    ],
)
def test_a_diagonal_may_not_cut_a_corner(text, others, flames):
    game = Drill(text, marine(1), *others, flames=flames)
    assert game.refusal("M1", "move", (2, 2)).startswith("Cutting Corners: (2, 1) holds")


@pytest.mark.parametrize(("facing", "cost"), [(EAST, 1), (WEST, 2)])
def test_a_diagonal_forward_or_back_may_cut_the_corner_of_an_ally(facing, cost):
    assert Drill("..\n..", marine(1, 1, facing), marine(2)).do("M1", "move", (2, 2)) == cost
    assert "a wall" in Drill("#.\n..", marine(1, 1, facing), marine(2)).refusal(
        "M1", "move", (2, 2)
    )


def test_a_diagonal_cannot_pass_between_two_allies():
    game = Drill("..\n..", marine(1), marine(2), marine(1, 2))
    assert game.refusal("M1", "move", (2, 2)).endswith("no way between M2 and M3")


def test_a_unit_keeps_its_facing_as_it_moves():
    game = Drill(ROOM, marine(4, 4))
    assert "keeps its facing" in game.refusal("M1", "move", pose_on((5, 5), NORTH))
    game.do("M1", "move", (5, 5))
    assert game["M1"].facing == EAST


def test_a_genestealer_turns_for_nothing_after_a_move():
    game = Drill(ROOM, FAR_MARINE, stealer(4, 4), **BROOD)
    costs = [game.do("G1", *each) for each in [("turn", NORTH), ("move", (4, 5)), ("turn", EAST)]]
    assert [*costs, game.do("G1", "turn", SOUTH)] == [1, 1, 0, 1]
    marines = Drill(ROOM, marine(4, 4))
    assert [marines.do("M1", "move", (5, 4)), marines.do("M1", "turn", NORTH)] == [1, 1]


def test_the_free_turn_is_an_action_of_its_own_and_so_draws_fire():
    game = Drill(CORRIDOR, marine(1, stance="overwatch"), stealer(9, ap=1), **BROOD)
    game.do("G1", "move", (8, 1), dice=[1, 2])
    game.do("G1", "turn", NORTH, dice=[1, 6])
    assert game.alive == "M1"


def test_there_are_only_four_facings():
    game = Drill(ROOM, marine(4, 4))
    assert game.refusal("M1", "turn", 45) == "Facing: 45° is not one of 0°, 90°, 180° and 270°"
    turns = [each.facing for each in game.battle.decision.menu if each and each.verb == "turn"]
    assert turns == [NORTH, WEST, SOUTH]


@pytest.mark.parametrize("to", [(3, 3), (3, 4), (3, 5)])
def test_a_step_back_costs_two_and_does_not_turn(to):
    game = Drill(ROOM, marine(4, 4))
    assert (game.do("M1", "move", to), game["M1"].facing) == (2, EAST)
    assert Drill(ROOM, FAR_MARINE, stealer(4, 4, EAST), **BROOD).do("G1", "move", to) == 2


def test_a_blip_faces_no_way():
    for to in {*product((3, 4, 5), repeat=2)} - {(4, 4)}:
        assert Drill(ROOM, FAR_MARINE, blip(4, 4), **BROOD).do("B1", "move", to) == 1
    assert "faces no way" in Drill(ROOM, FAR_MARINE, blip(4, 4), **BROOD).refusal("B1", "turn", 90)


@pytest.mark.parametrize("to", [(4, 3), (4, 5)])
def test_a_marine_cannot_strafe_and_a_genestealer_can(to):
    assert Drill(ROOM, marine(4, 4)).refusal("M1", "move", to).startswith("Strafing")
    assert Drill(ROOM, FAR_MARINE, stealer(4, 4), **BROOD).do("G1", "move", to) == 1


def test_move_and_shoot_is_traced_from_the_square_after_the_move():
    game = Drill(ROOM, marine(4, 4), stealer(6, 7), stealer(6, 2))
    assert game.refusal("M1", "shoot", "G1").startswith("Firing Arc")
    assert game.do("M1", "move", (5, 5)) == 1
    assert game.refusal("M1", "shoot", "G2").startswith("Firing Arc")
    game = Drill(ROOM, marine(4, 4), stealer(7, 7), stealer(5, 4), marine(4, 3))
    game.do("M1", "move", (3, 3))
    assert game.do("M1", "shoot", "G1", dice=[1, 6]) == 0
    assert game.events("fired")[0]["range"] == 4 * 3


# Ranged Combat


def test_a_target_in_sight_and_arc_can_be_fired_at_with_a_weapon_that_is_carried_and_loaded():
    assert Drill(CORRIDOR, marine(1), stealer(16)).do("M1", "shoot", "G1", dice=[1, 2]) == 1
    unarmed = Drill(CORRIDOR, marine(1, card="hammer"), stealer(5))
    assert unarmed.refusal("M1", "shoot", "G1").endswith("carries no gun")
    empty = Drill(CORRIDOR, marine(1, card="cannon", ammunition=0), stealer(5))
    assert empty.refusal("M1", "shoot", "G1").endswith("is empty")


@pytest.mark.parametrize("at", [(5, 6), (5, 2), (4, 7)])
def test_an_enemy_may_be_seen_and_be_too_far_to_one_side(at):
    game = Drill(ROOM, marine(4, 4), stealer(*at))
    assert game.sees("M1", at)
    assert game.refusal("M1", "shoot", "G1").endswith("outside M1's 90° arc")


def test_an_enemy_may_be_seen_and_be_out_of_range():
    game = Drill("A" + "B" * 14, marine(1, card="flamer"), stealer(14))
    assert game.sees("M1", (14, 1))
    assert game.refusal("M1", "flame", (14, 1)).endswith("13 squares off, limit 12")


def test_an_enemy_may_be_seen_behind_a_transparent_wall_that_stops_the_shot():
    game = Drill("..=..", marine(1), stealer(5))
    assert game.sees("M1", (5, 1))
    assert game.refusal("M1", "shoot", "G1").endswith("blocked by transparent wall at (3, 1)")


def test_a_flamer_aims_at_a_square_as_if_a_unit_stood_there():
    game = Drill("B###\nABBB", marine(1, card="flamer"), marine(3))
    assert game.refusal("M1", "flame", (1, 2)).startswith("Firing Arc")
    assert game.refusal("M1", "flame", (4, 1)).endswith("blocked by M2")
    game.do("M1", "flame", (2, 1), dice=[1])
    assert (2, 1) in game.state.burning


@pytest.mark.parametrize(
    ("facing", "ahead"),
    [
        (EAST, lambda x, y: x >= 4),
        (NORTH, lambda x, y: y >= 4),
        (WEST, lambda x, y: x <= 4),
        (SOUTH, lambda x, y: y <= 4),
    ],
)
def test_sight_covers_180_degrees_from_the_back_of_the_square(facing, ahead):
    game = Drill(ROOM, marine(4, 4, facing))
    for square in {*product(range(1, 16), range(1, 8))} - {(4, 4)}:
        assert game.sees("M1", square) == ahead(*square)


@pytest.mark.parametrize(
    ("text", "others", "flames"),
    [
        ("...", [marine(2)], []),
        ("...", [stealer(2)], []),
        (".#.", [], []),
        (".+.", [], []),
        ("...", [], [(2, 1)]),
    ],
)
def test_a_model_a_wall_or_flames_between_block_sight(text, others, flames):
    assert not Drill(text, marine(1), *others, flames=flames).sees("M1", (3, 1))
    assert Drill("...", marine(1)).sees("M1", (3, 1))


def test_a_corner_blocks_sight():
    assert not Drill("#.\n..", marine(1)).sees("M1", (2, 2))
    assert Drill("..\n..", marine(1), marine(2)).sees("M1", (2, 2))
    assert not Drill("..\n..", marine(1), marine(2), marine(1, 2)).sees("M1", (2, 2))


def test_the_first_burning_square_is_seen_and_nothing_behind_it():
    game = Drill(CORRIDOR, marine(1), stealer(4), stealer(5), flames=[(4, 1), (5, 1)])
    game.do("M1", "shoot", "G1", dice=[6, 1])
    assert game.refusal("M1", "shoot", "G2").endswith("blocked by flames at (4, 1)")


def test_the_firing_arc_is_90_degrees():
    for x, y in {*product(range(2, 8), range(1, 8))} - {(4, 4)}:
        game = Drill(ROOM, marine(4, 4), stealer(x, y)).answer("M1")
        assert game.battle.decision.allows(("shoot", "M1", "G1")) == (x - 4 >= abs(y - 4))


def test_the_arc_ends_at_the_weapons_range_and_a_diagonal_counts_as_one_square():
    text = "\n".join(["B" * 14] * 13 + ["A" + "B" * 13])
    game = Drill(text, marine(1, card="flamer"))
    assert game.refusal("M1", "flame", (14, 14)).endswith("13 squares off, limit 12")
    assert game.do("M1", "flame", (13, 13)) == 2


@pytest.mark.parametrize(
    ("card", "dice", "alive"),
    [
        ("terminator", [5, 5], "M1 G1"),
        ("terminator", [1, 6], "M1"),
        ("cannon", [4, 4, 4], "M1 G1"),
        ("cannon", [1, 5, 1], "M1"),
    ],
)
def test_a_weapon_rolls_its_own_dice_and_the_highest_kills_if_it_is_enough(card, dice, alive):
    game = Drill(CORRIDOR, marine(1, card=card), stealer(5))
    game.do("M1", "shoot", "G1", dice)
    assert game.alive == alive


def test_a_modifier_is_added_to_the_highest_die():
    game = Drill(CORRIDOR, marine(1), stealer(5))
    game.do("M1", "shoot", "G1", dice=[5, 1])
    game.do("M1", "shoot", "G1", dice=[5, 1])
    assert game.alive == "M1"


def test_a_jam_is_checked_after_the_shot():
    game = Drill(CORRIDOR, marine(1, stance="overwatch"), stealer(9), **BROOD, points=1)
    game.do("G1", "move", (8, 1), dice=[6, 6])
    assert (game.alive, game["M1"].jammed) == ("M1", True)


def test_three_sixes_kill_the_target_and_then_the_cannon_explodes():
    game = Drill(CORRIDOR, marine(3, card="cannon", shots=10), marine(1), stealer(9))
    game.do("M1", "shoot", "G1", dice=[6, 6, 6])
    assert [(e["model"], e["cause"]) for e in game.events("removed")] == [
        ("G1", "shot"),
        ("M1", "blasted"),
    ]


@pytest.mark.parametrize("at", [(5, 5), (5, 3), (4, 5), (3, 4), (6, 4)])
def test_close_combat_is_only_against_the_square_directly_ahead(at):
    assert "directly ahead" in Drill(ROOM, marine(4, 4), stealer(*at)).refusal("M1", "assault")


def test_both_roll_whoever_attacks_and_the_winner_destroys_an_enemy_that_it_faces():
    for dice, alive in (([6, 5, 5, 5], "M1 M2"), ([3, 1, 1, 4], "M2 G1")):
        game = Drill(CORRIDOR, marine(3), marine(1), stealer(4))
        game.do("M1", "assault", dice=dice)
        assert game.alive == alive
        game = Drill(CORRIDOR, marine(3), marine(1), stealer(4), **BROOD)
        game.do("G1", "assault", dice=dice[1:] + dice[:1])
        assert game.alive == alive


def test_only_the_highest_die_counts_and_never_the_sum():
    game = Drill(CORRIDOR, marine(3), stealer(4))
    game.do("M1", "assault", dice=[4, 3, 3, 3])
    assert (game.events("assault")[0]["scores"], game.alive) == ([4, 3], "M1")


@pytest.mark.parametrize(
    ("card", "dice", "scores"),
    [
        ("sergeant", [4, 4, 1, 1], [5, 4]),
        ("lightning-claws", [1, 4, 4, 1, 1], [5, 4]),
        ("hammer", [4, 4, 1], [5, 4]),  # the shield blocks a die
    ],
)
def test_bonuses_and_blocks_modify_the_result(card, dice, scores):
    game = Drill(CORRIDOR, marine(3, card=card), stealer(4))
    game.do("M1", "assault", dice=dice)
    assert (game.events("assault")[0]["scores"], game.alive) == (scores, "M1")


def test_a_parry_has_the_best_die_rolled_again():
    game = Drill(CORRIDOR, marine(3, card="sword-sergeant"), stealer(4))
    game.do("M1", "assault", dice=[3, 2, 6, 1])
    assert game.asked == ("marines", "parry")
    game.answer(True, dice=[3])
    assert (game.events("assault")[0]["scores"], game.alive) == ([4, 3], "M1")


@pytest.mark.parametrize("die", [6, 5])
@pytest.mark.parametrize("facing", [NORTH, WEST])
@pytest.mark.parametrize("turns", [True, False])
def test_one_who_wins_or_ties_facing_away_kills_nothing_and_may_turn_free(die, facing, turns):
    game = Drill(CORRIDOR, marine(3, 1, facing), stealer(4), **BROOD)
    game.do("G1", "assault", dice=[5, 1, 1, die])
    assert game.asked == ("marines", "face")
    game.answer(turns)
    assert (game.alive, game["M1"].facing) == ("M1 G1", EAST if turns else facing)
    assert [event["model"] for event in game.events("acted")] == ["G1"]


def test_a_genestealer_that_wins_facing_away_may_turn_free_too():
    game = Drill(CORRIDOR, marine(3), stealer(4, 1, EAST))
    game.do("M1", "assault", dice=[4, 5, 1])
    assert game.asked == ("genestealers", "face")
    game.answer(True)
    assert (game.alive, game["G1"].facing, game["G1"].ap) == ("M1 G1", WEST, 6)


def test_a_tie_destroys_nothing_and_another_point_buys_another_attack():
    game = Drill(CORRIDOR, marine(3), stealer(4, ap=2), **BROOD)
    assert game.do("G1", "assault", dice=[5, 1, 1, 5]) == 1
    assert (game.alive, game.asked) == ("M1 G1", ("genestealers", "action"))
    assert game.do("G1", "assault", dice=[5, 1, 1, 5]) == 1
    assert game.asked != ("genestealers", "action")


def test_a_marine_reacts_with_command_points_to_what_he_sees():
    game = Drill(CORRIDOR, marine(1), stealer(9), **BROOD, points=3)
    game.do("G1", "move", (8, 1))
    assert game.asked == ("marines", "react")
    game.do("M1", "shoot", "G1", dice=[6, 1])
    assert (game.alive, game.state.command_points) == ("M1", 2)


def test_an_attack_is_an_action_to_react_to_even_if_the_attacker_dies_of_it():
    game = Drill(CORRIDOR, marine(3, stance="overwatch"), marine(1), stealer(4), **BROOD, points=2)
    game.do("G1", "assault", dice=[1, 1, 1, 6])
    assert (game.alive, game.battle.decision.facts["actors"]) == ("M1 M2", ["M1"])
    assert (game.do("M1", "overwatch"), game["M1"].stance) == (2, "overwatch")


@pytest.mark.parametrize(("facing", "points"), [(WEST, 3), (EAST, 0)])
def test_there_is_no_reaction_to_what_is_not_seen_or_without_points(facing, points):
    game = Drill(CORRIDOR, marine(2, 1, facing), stealer(9), **BROOD, points=points)
    game.do("G1", "move", (8, 1))
    assert game.asked == ("genestealers", "action")


def test_only_a_marine_who_saw_it_may_react():
    game = Drill(CORRIDOR, marine(2), marine(1), stealer(9), **BROOD, points=3)
    game.do("G1", "move", (8, 1))
    assert game.refusal("M2", "turn", WEST) == "Acting: only M1 may act, not 'M2'"


def test_a_reaction_to_what_is_seen_outside_the_arc_cannot_be_a_shot():
    game = Drill(ROOM, marine(4, 4), stealer(5, 7), **BROOD, points=3)
    game.do("G1", "move", (4, 7))
    assert game.refusal("M1", "shoot", "G1").startswith("Firing Arc")
    assert game.do("M1", "turn", NORTH) == 1

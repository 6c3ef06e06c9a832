"""The rules that complete the book: points, guns, doors, blips and missions."""

from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from sim.games.hulk import assault, blips, rulings
from sim.games.hulk.squares import centre, pose_on
from tests.sim.hulk.harness import (
    CORRIDOR,
    EAST,
    NORTH,
    ROOM,
    WEST,
    Drill,
    blip,
    marine,
    mission,
    stealer,
)

BROOD = {"phase": "genestealers"}
WATCHING = {"stance": "overwatch"}
MISS, TIE = [1, 2], [3, 1, 1, 3]


def share(game, action, dice, outcome):
    """Of all the throws of some dice, played through the rules."""
    game.answer(action[0])
    start, throws = game.battle, list(product(range(1, 7), repeat=dice))
    found = Counter()
    for throw in throws:
        game.battle = start
        game.do(*action, dice=throw)
        found[outcome(game)] += 1
    return {key: Fraction(count, len(throws)) for key, count in found.items()}


@pytest.mark.parametrize(
    ("more", "dice", "chance"),
    [
        ({}, 2, Fraction(11, 36)),
        ({"missed": ("G1", 1)}, 2, Fraction(20, 36)),
        ({"card": "cannon"}, 3, Fraction(19, 27)),
    ],
)
def test_the_odds_of_a_shot(more, dice, chance):
    game = Drill(CORRIDOR, marine(1, **more), stealer(5))
    assert rulings.rule_on(game.state, game["M1"], "G1", (5, 1)).kill == pytest.approx(chance)
    assert share(game, ("M1", "shoot", "G1"), dice, lambda g: g.alive)["M1"] == chance


def test_the_odds_of_a_jam_an_explosion_and_a_flamer():
    game = Drill(CORRIDOR, marine(1, **WATCHING), stealer(9), stealer(12), **BROOD)
    assert share(game, ("G1", "move", (8, 1)), 2, lambda g: g["M1"].jammed)[True] == Fraction(1, 6)
    game = Drill(CORRIDOR, marine(1, card="cannon", shots=10), stealer(5))
    assert share(game, ("M1", "shoot", "G1"), 3, lambda g: "M1" in g.alive)[False] == Fraction(
        1, 36
    )
    game = Drill("AABBB", marine(1, card="flamer"), stealer(5))
    assert share(game, ("M1", "flame", (3, 1)), 1, lambda g: g.alive)["M1"] == Fraction(5, 6)


def test_the_odds_of_a_genestealer_against_a_marine_who_faces_it():
    game = Drill(CORRIDOR, marine(1), stealer(2), **BROOD)
    odds = tuple(Fraction(ways, 1296) for ways in (855, 216, 225))
    assert assault.odds(game["G1"], game["M1"]) == odds
    played = share(game, ("G1", "assault", None), 4, lambda g: len(g.alive) > 2 or g.alive)
    assert (played["G1"], played[True], played["M1"]) == odds


def test_the_bag_has_8_ones_4_twos_and_9_threes():
    class Even(Random):
        lots = iter(range(21))

        def random(self):
            return (next(self.lots) + 0.5) / 21

    assert Counter(blips.drawn(mission("1>").data, Even(), 21)) == {1: 8, 2: 4, 3: 9}


def test_command_points_add_to_action_points_call_a_marine_back_and_are_lost_at_the_turns_end():
    game = Drill(CORRIDOR, marine(5, ap=1), marine(1), points=3)
    assert (game.do("M1", "turn", WEST), game.state.command_points) == (2, 2)
    game.do("M2", "move", (2, 1))
    game.answer(None).answer("M2")
    assert not game.battle.decision.allows(None)
    assert (game.do("M2", "move", (3, 1)), game.state.command_points) == (1, 1)
    assert game.refusal("M2", "overwatch") == "Action Points: that costs 2 points, and M2 has 1"
    game.next_turn(die=4)
    assert (game.state.command_points, game["M2"].ap) == (4, 4)


def test_a_marine_has_4_action_points_and_a_genestealer_or_blip_6():
    game = Drill("..#...", marine(1, ap=0), stealer(5, ap=0), blip(6, ap=0)).next_turn()
    assert [game[name].ap for name in ("M1", "G1", "B1")] == [4, 6, 6]


def test_a_genestealer_that_has_finished_does_not_act_again():
    game = Drill(CORRIDOR, marine(1, 1, WEST), stealer(9), stealer(12), **BROOD)
    assert game.do("G1", "turn", EAST) == 1
    assert game.answer(None).battle.decision.menu == ["G2", None]


def test_sustained_fire_grows_to_four():
    game = Drill(CORRIDOR, marine(1), stealer(5), points=3)
    for _ in range(6):
        game.do("M1", "shoot", "G1", dice=[1, 1])
    assert [event["needs"] for event in game.events("fired")] == [6, 5, 4, 3, 2, 2]
    assert not game["M1"].jammed


@pytest.mark.parametrize(
    "between",
    [
        [("turn", NORTH), ("turn", EAST)],
        [("door", "door-1")],
        [("shoot", "G2", MISS)],
        [("move", (2, 2)), ("shoot", "G1", MISS)],
    ],
)
def test_sustained_fire_starts_again_after_anything_else(between):
    game = Drill(".....\n.....\n.+...", marine(1, 2), stealer(5, 2), stealer(4, 3), points=3)
    for action in [("shoot", "G1", MISS), *between, ("shoot", "G1", MISS)]:
        game.do("M1", *action)
    assert {event["needs"] for event in game.events("fired")} == {6}


def test_overwatch_reaches_twelve_squares_and_gains_nothing_from_misses():
    game = Drill(CORRIDOR, marine(1, **WATCHING), stealer(15), **BROOD)
    game.do("G1", "move", (14, 1))
    game.do("G1", "move", (13, 1), dice=MISS)
    game.do("G1", "move", (12, 1), dice=[5, 4])
    assert game.alive == "M1 G1"


def test_all_on_overwatch_fire_though_the_first_kills():
    pair = marine(1, 3, **WATCHING), marine(1, 5, **WATCHING)
    game = Drill(ROOM, *pair, stealer(9, 4), **BROOD, points=1)
    game.do("G1", "move", (8, 4), dice=[6, 1, 2, 2])
    assert (game.alive, game["M2"].jammed) == ("M1 M2", True)


def test_a_jam_stops_overwatch_until_a_command_point_clears_it():
    game = Drill(CORRIDOR, marine(1, **WATCHING), stealer(9), **BROOD, points=1)
    game.do("G1", "move", (8, 1), dice=[2, 2])
    assert game.refusal("M1", "shoot", "G1").endswith("is jammed")
    game.answer(None).do("G1", "move", (7, 1))
    assert game.do("M1", "unjam") == 1
    game.do("G1", "move", (6, 1), dice=MISS)


def test_overwatch_ends_with_an_action_an_assault_or_the_turn():
    game = Drill(CORRIDOR, marine(1), marine(5, card="flamer"), marine(9))
    assert game.do("M1", "overwatch") == 2
    game.do("M1", "turn", NORTH)
    assert game["M1"].stance is None
    assert game.refusal("M2", "overwatch").endswith("not for the heavy flamer")
    game.do("M3", "overwatch")
    assert (game["M3"].stance, game.next_turn()["M3"].stance) == ("overwatch", None)
    game = Drill(CORRIDOR, marine(1, **WATCHING), stealer(2), **BROOD)
    game.do("G1", "assault", dice=TIE)
    assert game["M1"].stance is None


def test_a_reaction_is_one_action_and_a_move_brings_its_free_shot():
    game = Drill(CORRIDOR, marine(1), stealer(9), **BROOD, points=6)
    game.do("G1", "move", (8, 1))
    game.do("M1", "move", (2, 1))
    assert game.refusal("M1", "move", (3, 1)).startswith("Reactions")
    assert game.do("M1", "shoot", "G1", dice=MISS) == 0
    assert game.asked == ("genestealers", "action")


def test_the_cannon_is_safe_for_ten_shots_and_reloads_once():
    game = Drill(CORRIDOR, marine(1, card="cannon", shots=9, ammunition=1), stealer(5), points=6)
    game.do("M1", "shoot", "G1", dice=[1, 1, 1])
    assert (game.do("M1", "reload"), game["M1"].ammunition) == (4, 10)
    game.do("M1", "shoot", "G1", dice=[1, 1, 2])
    assert game.refusal("M1", "reload").endswith("has no reload")


def test_an_explosion_kills_a_genestealer_on_4_and_a_marine_on_5():
    cannon = marine(2, card="cannon", shots=10)
    for dice, alive in (([4, 4], "M2"), ([5, 3], "G1")):
        game = Drill(CORRIDOR, cannon, marine(1), stealer(3))
        game.do("M1", "shoot", "G1", dice=[1, 1, 1, *dice])
        assert game.alive == alive


def test_full_auto_takes_friends_and_doors_and_goes_on_while_anything_falls():
    game = Drill("....+...", marine(1, card="cannon"), marine(2), stealer(4), stealer(7))
    assert game.do("M1", "full-auto", dice=[3, 1, 1] * 3 + [2, 2, 1]) == 2
    assert (game.alive, game.state.broken, game["M1"].ammunition) == ("M1 G2", {(5, 1)}, 5)
    game.state.change("M1", ammunition=4)
    assert game.refusal("M1", "full-auto").endswith("takes 5 shots of 4")


def test_flames_fill_a_section_up_to_a_closed_door_and_go_out_with_the_turn():
    game = Drill("##BC\nAAB+BB", marine(1, card="flamer"), blip(3, 2, hides=3), stealer(6))
    assert game.refusal("M1", "flame", (2, 1)).endswith("own section")
    assert game.refusal("M1", "flame", (4, 1)).endswith("holds a closed door")
    game.do("M1", "flame", (3, 1), dice=[2])
    assert game.state.burning == {(3, 1), (3, 2)}
    assert (game.alive, game.state.kills, game["M1"].ammunition) == ("M1 G1", 3, 5)
    assert not game.next_turn().state.burning


def test_one_who_lives_through_flames_may_step_out_of_them():
    game = Drill(CORRIDOR, marine(1), stealer(5), flames=[(5, 1)], **BROOD)
    assert game.do("G1", "move", (4, 1)) == 1


def test_a_flamer_with_ammunition_can_blow_up_its_own_section():
    pieces = marine(4), stealer(3)
    game = Drill("AAAB", marine(1, card="flamer"), *pieces)
    assert (game.do("M1", "self-destruct"), game.alive) == (1, "M2")
    empty = Drill("AAAB", marine(1, card="flamer", ammunition=0), *pieces)
    assert empty.refusal("M1", "self-destruct").endswith("is empty")


def test_a_door_is_worked_from_the_three_squares_in_front_and_closes_on_nobody():
    game = Drill("..\n.+", marine(1, 2), marine(1, 1, NORTH), marine(2, 2, NORTH), points=4)
    assert "in front of" in game.refusal("M2", "door", "door-1")
    assert [game.do("M1", "door", "door-1") for _ in range(3)] == [1, 1, 1]
    game.do("M3", "move", (2, 1))
    game.answer(None).answer("M1")
    assert game.refusal("M1", "door", "door-1").endswith("cannot close on M3")
    assert Drill("+..=.", marine(5), blip(2), **BROOD).do("B1", "door", "door-1") == 1


@pytest.mark.parametrize(
    ("card", "action", "broken"),
    [
        ("terminator", ("shoot", "door-1", [6, 1]), True),
        ("terminator", ("shoot", "door-1", [5, 5]), False),
        ("terminator", ("assault", None, [6]), True),
        ("sergeant", ("assault", None, [5]), False),
        ("chain-fist", ("assault",), True),
    ],
)
def test_a_door_that_is_shot_or_cut_is_gone_for_good(card, action, broken):
    game = Drill(".+.", marine(1, card=card))
    assert game.do("M1", *action) == 1
    assert game.sees("M1", (3, 1)) == broken
    assert game.battle.decision.allows(("door", "M1", "door-1")) != broken


def test_a_genestealer_has_two_dice_against_an_enemy_behind_it_and_a_shield_covers_only_the_front():
    game = Drill(CORRIDOR, marine(1), stealer(2, 1, EAST))
    game.do("M1", "assault", dice=[6, 5, 5])
    assert game.alive == "M1"
    game = Drill(CORRIDOR, marine(1, 1, WEST, card="hammer"), stealer(2), **BROOD)
    game.do("G1", "assault", dice=[4, 1, 1, 3])
    assert game.alive == "G1"


def test_guard_is_an_option_that_lets_a_marine_roll_again():
    assert Drill(CORRIDOR, marine(1)).refusal("M1", "guard").endswith("not in play")
    keys = {"options": {"guard": True}}
    assert Drill(CORRIDOR, marine(1), keys=keys).do("M1", "guard") == 2
    game = Drill(CORRIDOR, marine(1, stance="guard"), stealer(2), stealer(9), **BROOD)
    game.do("G1", "assault", dice=[5, 1, 1, 2])
    assert game.answer(True, dice=[6]).alive == "M1 G2"


def test_a_guard_ends_when_the_marine_acts_and_a_parry_needs_the_enemy_in_front():
    game = Drill(CORRIDOR, marine(1, stance="guard"))
    game.do("M1", "turn", NORTH)
    assert game["M1"].stance is None
    game = Drill(CORRIDOR, marine(1, 1, WEST, card="sword-sergeant"), stealer(2), **BROOD)
    game.do("G1", "assault", dice=[6, 1, 1, 1])
    assert game.alive == "G1"


def test_a_blip_keeps_out_of_sight_and_reach_and_cannot_fight():
    game = Drill("####.\n.....", marine(1), blip(5, 2), **BROOD)
    assert game.refusal("B1", "move", (5, 1)) == "Blips: M1 sees (5, 1)"
    game = Drill("....", marine(1, 1, WEST), blip(3), **BROOD)
    assert game.refusal("B1", "move", (2, 1)) == "Blips: (2, 1) is next to M1"
    assert game.refusal("B1", "assault") == "Blips: a blip cannot fight"


def test_a_blip_that_is_seen_is_placed_by_the_marines_and_faced_by_its_owner():
    game = Drill(".+....", marine(1), blip(4, hides=2))
    game.do("M1", "door", "door-1")
    assert game.asked == ("genestealers", "facing")
    game.answer(pose_on((4, 1), WEST))
    assert game.asked == ("marines", "place")
    assert game.battle.decision.menu == [centre((3, 1)), centre((5, 1))]
    game.answer(centre((5, 1))).answer(pose_on((5, 1), EAST))
    assert [(p.square, p.ap) for p in game.state.brood] == [((4, 1), 6), ((5, 1), 6)]


def test_those_that_do_not_fit_are_lost_and_count_for_nothing():
    game = Drill("..+.", marine(1, **WATCHING), blip(4, hides=3), **BROOD)
    game.do("B1", "door", "door-1")
    game.answer(pose_on((4, 1), WEST)).answer(pose_on((3, 1), WEST))
    assert game.events("no-room")[0]["lost"] == 1
    assert [event["model"] for event in game.events("placed")][:2] == ["G1", "G2"]
    assert (game.state.kills, game.state.finished >= {"G1", "G2"}) == (0, True)


def test_a_blip_converts_by_choice_before_it_acts_and_only_out_of_sight():
    text = "####.\n####.\n....."
    game = Drill(text, marine(1), blip(5, 2, hides=3), **BROOD)
    game.do("B1", "convert")
    game.answer(pose_on((5, 2), WEST)).answer(pose_on((5, 3), WEST))
    assert [(p.square, p.ap) for p in game.state.brood] == [((5, 2), 6), ((5, 3), 6)]
    game = Drill(text, marine(1), blip(5, 2), **BROOD)
    game.do("B1", "move", (5, 3))
    assert game.refusal("B1", "convert").endswith("yet to act may convert")


@pytest.mark.parametrize(("x", "ap"), [(7, 0), (8, 6)])
def test_a_marine_within_six_squares_holds_a_new_blip_back(x, ap):
    game = Drill("1.......>##2", marine(x), phase="draw").answer("E1")
    assert game["B1"].ap == ap
    assert ("B1" in game.state.finished) == (not ap)


def test_three_blips_wait_at_most_safe_from_fire_and_pay_one_to_come_on():
    game = Drill("1.......>", marine(9))
    for _ in range(5):
        game.next_turn()
    assert game.alive == "M1 B1 B2 B3"
    assert game.refusal("M1", "shoot", "B1").endswith("an enemy on the board")
    game.answer(None).answer(None)
    assert (game.do("B1", "move", (1, 1)), game["B1"].entry) == (1, None)


def result(game):
    return game.battle.result.winner, game.battle.result.text.partition(": ")[2]


def test_a_burn_mission_is_won_by_flames_and_lost_with_the_last_shot():
    text, keys = "1#>ABB+C*", {"victory": "burn"}
    game = Drill(text, marine(6, card="flamer"), keys=keys)
    game.do("M1", "door", "door-1")
    game.do("M1", "flame", (8, 1))
    assert result(game) == ("marines", "the objective is alight.")
    game = Drill(text, marine(4, card="flamer", ammunition=1), keys=keys)
    game.do("M1", "flame", (5, 1))
    assert result(game) == ("genestealers", "no flamer is left to fire.")


def test_a_purge_is_won_by_kills_or_by_covering_every_entry_and_lost_by_death_or_delay():
    game = Drill(CORRIDOR, marine(1), stealer(5), kills=29)
    game.do("M1", "shoot", "G1", dice=[6, 1])
    assert result(game) == ("marines", "it has killed 30 Genestealers.")
    assert result(Drill("1.....>.....2", marine(7)).next_turn())[0] == "marines"
    assert Drill("1.....>......2", marine(7)).next_turn().battle.result is None
    game = Drill(CORRIDOR, marine(1), stealer(2), **BROOD)
    game.do("G1", "assault", dice=[6, 1, 1, 1])
    assert result(game) == ("genestealers", "every Marine is dead.")
    late = Drill(CORRIDOR, marine(1), turn=30).next_turn().battle.result
    assert (late.winner, late.ended) == ("genestealers", "turn-limit")

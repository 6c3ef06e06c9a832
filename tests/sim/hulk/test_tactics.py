"""The tactician uses each rule where it plainly should."""

from random import Random

import pytest

from sim.games.hulk.game import GAME
from tests.sim.hulk.harness import CORRIDOR, NORTH, ROOM, WEST, Drill, blip, marine, stealer

BROOD, BURN = {"phase": "genestealers"}, {"keys": {"victory": "burn"}}
WATCHING = {"stance": "overwatch"}


def advice(game, name=None):
    asked = (game.answer(name) if name else game).battle.decision
    return GAME.commanders["tactician"](Random(0)).decide(asked, game.battle.view(asked.side))


@pytest.mark.parametrize(
    ("text", "pieces", "keys", "verb"),
    [
        (CORRIDOR, [marine(1, just_moved=True, ap=0), stealer(9)], {}, "shoot"),
        (CORRIDOR, [marine(1, ap=2), stealer(7)], {}, "overwatch"),
        (CORRIDOR, [marine(1, jammed=True)], {}, "unjam"),
        (CORRIDOR, [marine(1, card="cannon", ammunition=0)], {}, "reload"),
        (ROOM, [marine(1, 4, card="cannon"), stealer(3, 3), stealer(3, 5)], {}, "full-auto"),
        ("AABBB", [marine(1, card="flamer", ap=2), stealer(4), stealer(5)], {}, "flame"),
        ("..", [marine(1, card="hammer", ap=1), stealer(2)], {}, "assault"),
        (">+..........1", [marine(1)], {}, "door"),
        ("1>+*", [marine(4, card="flamer")], BURN, "self-destruct"),
    ],
)
def test_a_marines_first_action(text, pieces, keys, verb):
    assert advice(Drill(text, *pieces, **keys), "M1").verb == verb


def test_a_marine_cuts_the_corner_of_a_brother_and_backs_away_from_a_rush():
    game = Drill(">.........1\n..", marine(1, ap=1), marine(2))
    assert advice(game, "M1").square == (2, 2)
    game = Drill(CORRIDOR, marine(3, card="hammer"), stealer(9))
    assert advice(game, "M1").square == (2, 1)


def test_a_marine_clears_a_jam_in_reaction_and_watches_again_after_an_assault():
    game = Drill(CORRIDOR, marine(1, **WATCHING), stealer(9), **BROOD, points=1)
    game.do("G1", "move", (8, 1), dice=[2, 2])
    assert advice(game).verb == "unjam"
    game = Drill(CORRIDOR, marine(1, **WATCHING), stealer(2), stealer(6), **BROOD, points=2)
    game.do("G1", "assault", dice=[1, 1, 1, 6])
    assert advice(game).verb == "overwatch"


def test_a_marine_parries_and_turns_to_face():
    game = Drill(CORRIDOR, marine(1, card="sword-sergeant"), stealer(2), **BROOD)
    game.do("G1", "assault", dice=[6, 1, 1, 3])
    assert (game.asked[1], advice(game)) == ("parry", True)
    game = Drill(CORRIDOR, marine(1, 1, WEST), stealer(2), **BROOD)
    game.do("G1", "assault", dice=[1, 1, 1, 6])
    assert (game.asked[1], advice(game)) == ("face", True)


def test_a_genestealer_takes_its_free_turn_and_a_blip_converts_to_strike():
    game = Drill(".\n.\n..", marine(1, 3, NORTH), stealer(2), **BROOD)
    game.do("G1", "move", (1, 1))
    assert (advice(game).verb, advice(game).facing) == ("turn", NORTH)
    assert advice(Drill(CORRIDOR, marine(1, 1, WEST), blip(4), **BROOD), "B1").verb == "convert"


def test_a_genestealer_goes_the_long_way_to_a_back_that_is_turned():
    ring = "...\n.#.\n..."
    game = Drill(ring, marine(2, 1, **WATCHING), stealer(3, 3, WEST), **BROOD)
    assert advice(game, "G1").square == (2, 3)


@pytest.mark.parametrize(
    ("x", "more", "comes"),
    [(5, {}, False), (7, {}, True), (7, WATCHING, False), (10, WATCHING, True)],
)
def test_a_genestealer_leaves_cover_only_for_an_attack_in_reach_past_few_shots(x, more, comes):
    text = "1#########.\n>.........."
    game = Drill(text, marine(x, **more), stealer(11, 2, 270), **BROOD)
    assert (advice(game, "G1") is not None) == comes


@pytest.mark.parametrize(("ammunition", "rushes"), [(1, False), (0, True)])
def test_the_brood_fears_only_a_gun_that_can_fire(ammunition, rushes):
    gunner = marine(1, 2, card="cannon", ammunition=ammunition, **WATCHING)
    game = Drill(".......\n     .", gunner, stealer(6, 1, NORTH), **BROOD)
    assert (advice(game, "G1") is not None) == rushes

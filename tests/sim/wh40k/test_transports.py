"""Embarking, disembarking, wrecks and Firing Decks."""

import pytest

from tests.sim.wh40k.drills import drill, having, may, spots
from tests.sim.wh40k.harness import piece, unit

WAGON, FOE = unit("wagon", 10, 10), [unit("foes", 24, 10)]
SURE = having("Torrent", ap=-6, damage=3)


def riders(count=1):
    return {"datasheet": "men", "models": {"men": count}, "aboard": "B1"}


@pytest.mark.parametrize(
    ("count", "x", "offered"), [(3, 12.5, True), (3, 12.51, False), (4, 11.5, False)]
)
def test_a_unit_embarks_if_there_is_room_and_every_model_ends_within_three(count, x, offered):
    game = drill([WAGON, unit("men", x + 1, 10, count, step=(1, 0))], FOE)
    game.select("mover", "B2")
    game.answer("normal")
    game.answer(game.shifted("B2", -1))
    assert (game.decision.topic == "embark") == offered
    if offered:
        game.answer("B1")
        assert (game.state.on_table("B2"), may(game, "mover")) == (False, ["B1"])


def test_passengers_of_a_transport_that_has_not_moved_act_freely_but_do_not_get_back_in():
    game = drill([WAGON, riders()], FOE)
    game.select("mover", "B2")
    assert 'Disembark: part of B2 is 3.5", limit 3"' in game.refusal(spots((14, 10)))
    game.answer(spots((13.5, 10)))
    game.answer("normal")
    game.answer(game.shifted("B2", -1))
    assert (game.decision.topic, may(game, "charger")) == ("mover", ["B2"])


def test_after_it_has_moved_they_may_only_shoot():
    game = drill([WAGON, riders()], FOE, gun=having("Heavy"))
    game.move("B1", 4)
    game.select("mover", "B2")
    game.answer(spots((17, 10)))
    assert game.decision.topic == "mover"
    game.shoot("B2", "R1", dice=[3])
    assert (game.last("fired")["needs"], may(game, "charger")) == (4, ["B1"])


@pytest.mark.parametrize(
    ("gait", "x", "abilities", "movers"),
    [
        ("advance", 24, [], []),
        ("advance", 24, ["assault-vehicle"], ["B2"]),
        ("fall-back", 12, ["assault-vehicle"], []),
    ],
)
def test_after_it_has_advanced_or_fallen_back_they_stay_aboard(gait, x, abilities, movers):
    game = drill([WAGON, riders()], [unit("foes", x, 10)], wagon=having(*abilities), rest=1)
    game.move("B1", -4, gait=gait)
    assert may(game, "mover") == movers


def test_passengers_from_reserve_keep_nine_inches_from_the_enemy():
    blue = [{"datasheet": "wagon", "reserve": True}, riders()]
    game = drill(blue, [unit("foes", 16, 10)])
    game.select("reinforce", "B1")
    game.answer(spots((5, 10)))
    game.answer("B2")
    assert 'B2 is 7" from R1, and must be over 9"' in game.refusal(spots((8, 10)))
    game.answer(spots((5, 13)))
    assert game.at("B2") == (5, 13)


def wrecked(dice, **keys):
    game = drill([WAGON, riders(3)], FOE, gun=SURE, **keys)
    game.shoot("R1", "B1", dice=[4, *dice])
    assert not game.dice
    return game


def test_passengers_leave_a_wreck_after_it_explodes_shocked_and_hurt_on_ones():
    game = wrecked([6, 1, 2, 3], wagon={"core": ["Deadly Demise 3"]})
    assert game.fates == {"B1": "shot", "B2a": "mortal-wounds"}
    assert (game.state.shocked, game.state.on_table("B2")) == ({"B2"}, True)


def test_with_no_room_within_three_they_go_six_and_are_hurt_on_one_to_three():
    ring = [(6, 6, 14, 8.9), (6, 11.1, 14, 14), (6, 6, 8.9, 14), (11.1, 6, 14, 14)]
    game = wrecked([1, 3, 4], terrain=[piece("debris", *box, 0.5) for box in ring])
    assert (game.last("bailed-out")["emergency"], list(game.fates)) == (True, ["B1", "B2a", "B2b"])


@pytest.mark.parametrize("phase", ["command", "movement"])
def test_those_who_leave_a_wreck_in_their_own_turn_neither_move_nor_charge(phase):
    harm = {"harm": "mortal wounds", "amount": 3}
    doom = {"when": ["phase-start"], "phases": [f"your {phase}"], "effects": [harm]}
    keys = {"abilities": {"doom": doom}, "wagon": having("doom"), "rest": 6}
    game = drill([WAGON, riders()], [unit("foes", 18, 10)], **keys)
    assert [may(game, topic) for topic in ("mover", "shooter", "charger")] == [[], ["B2"], []]


def test_a_firing_deck_borrows_a_weapon_from_so_many_passengers():
    keys = {"wagon": {"core": ["Firing Deck 2"]}, "men": {"weapons": ["gun", "gun"]}}
    game = drill([WAGON, riders(3)], FOE, **keys)
    assert may(game, "shooter") == ["B1"]
    game.answer("B1")
    own, a, b, c = ([name, "gun", None, "R1"] for name in ("B1", "B2a", "B2b", "B2c"))
    assert "3 passengers fire from B1, limit 2" in game.refusal([a, b, c])
    assert "each passenger lends one weapon" in game.refusal([a, ["B2a", "gun-2", None, "R1"]])
    game.answer([own, a, c], [1, 1, 1])
    assert [event.get("passenger") for event in game.events("fired")] == [None, "B2a", "B2c"]

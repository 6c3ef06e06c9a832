"""Attached units, and the Marshal."""

import pytest

from tests.sim.wh40k.drills import drill, having
from tests.sim.wh40k.harness import Skirmish, unit

MAN = [unit("men", 10, 10)]
FOES = [unit("necron-warriors", 20, 10, 5), unit("necron-warriors", 20, 2, 2)]


def led(count, attacks, *abilities):
    red = [unit("foes", 21, 10, count), unit("hero", 21, 8, leads="R1")]
    gun = having("Torrent", *abilities, attacks=attacks, ap=-6)
    return drill([*MAN, unit("men", 10, 14)], red, gun=gun)


def test_a_leader_is_spared_though_hurt_while_a_bodyguard_lives():
    game = led(2, 2)
    game.state.lost["R2"] = 1
    game.shoot("B1", "R1", dice=[4, 4])
    assert (list(game.fates), game.wounds("R2")) == (["R1a", "R1b"], 2)


def test_the_bodyguards_toughness_holds_until_the_attacking_unit_has_finished():
    game = led(1, 2)
    game.shoot("B1", "R1", dice=[4, 4])
    assert game.wounds("R2") == 2
    game.shoot("B2", "R1", dice=[4, 5])
    assert ([e["toughness"] for e in game.events("wound-roll")], game.wounds("R2")) == ([4, 6], 1)


@pytest.mark.parametrize(("attacks", "destroyed"), [(1, ["R1"]), (4, ["R1", "R2"])])
def test_bodyguard_and_leader_are_each_a_unit_destroyed(attacks, destroyed):
    game = led(1, attacks)
    game.shoot("B1", "R1", dice=[4] * attacks)
    assert [event["detachment"] for event in game.events("wiped-out")] == destroyed


@pytest.mark.parametrize(("dead", "share"), [(3, 3 / 6), (4, 2 / 6), (5, 1)])
def test_five_and_a_leader_start_at_six_and_the_leader_alone_at_one(dead, share):
    game = led(5, dead)
    game.shoot("B1", "R1", dice=[4] * dead)
    assert game.state.strength("R1") == share


def test_a_bodyguard_that_loses_its_leader_is_at_full_strength():
    game = led(2, 3, "Precision")
    game.shoot("B1", "R1", dice=[4] * 3)
    assert (list(game.fates), game.state.strength("R1")) == (["R2"], 1)


def test_an_attached_unit_has_its_leaders_keywords():
    game = led(2, 1, "Anti-Character 2+")
    game.shoot("B1", "R1", dice=[2])
    assert list(game.fates) == ["R1a"]


def test_the_marshal_is_offered_the_squads_that_he_can_lead_and_each_takes_one():
    names = "marshal marshal intercessors hellblasters sword-brethren terminators infernus-squad"
    blue = [{"datasheet": name} for name in (*names.split(), "assault-intercessors")]
    game = Skirmish(blue, FOES)
    assert game.upto("lead", "B1").menu == ["B3", "B5", "B7", "B8", None]
    game.answer("B5")
    assert game.upto("lead", "B2").menu == ["B3", "B7", "B8", None]


@pytest.mark.parametrize(("target", "dice"), [("R1", [1]), ("R2", [1, 2, 1])])
def test_the_oath_of_moment_rolls_hits_again_against_its_target_alone(target, dice):
    game = Skirmish([unit("marshal", 10, 8)], FOES, wants=[("oath-of-moment", None, "R2")])
    game.shoot("B1", target, "plasma-pistol", dice=dice)
    assert (game.last("fired")["hits"], game.dice) == (int(target == "R2"), [])


def test_the_oath_lasts_through_the_enemys_turn_and_is_then_sworn_afresh():
    game = Skirmish(
        [unit("marshal", 18.5, 2)], FOES, wants=[("oath-of-moment", None, "R2")], rest=1
    )
    game.reach("shooting", "red")
    game.wanted.clear()
    game.reach("command", "red", 2)
    assert [e["reroll"] for e in game.events("fought", model="B1")] == ["any", "any", None]


def test_finest_hour_is_nine_devastating_attacks_for_him_alone_and_once():
    blue = [unit("intercessors", 10, 11.5, 1), unit("marshal", 10, 10, leads="B1")]
    game = Skirmish(blue, [unit("ballistus-dreadnought", 12.6, 10.5)], wants=["finest-hour"])
    game.dice += [1] * 5 + [3] * 3 + [1] * 3 + [2] * 9 + [6] + [5] * 8
    game.dice.rest = 1
    game.reach("command", "blue", 2)
    assert [e["attacks"] for e in game.events("fought", detachment="B1")] == [3, 9, 3, 6]
    assert (game.wounds("R1"), game.events("save")) == (12 - 2, [])


def test_rites_of_battle_takes_a_point_off_one_stratagem_a_round_for_his_unit():
    blue = [unit("intercessors", 10, 10, 1), unit("marshal", 10, 8, leads="B1")]
    wants = ["rites-of-battle", "core/command-re-roll"]
    game = Skirmish([*blue, unit("intercessors", 10, 20, 1)], FOES, points=5, wants=wants, rest=1)
    game.move("B1", 0, gait="advance")
    game.shoot("B1", "R2", "bolt-rifle")
    for turn, name in ((2, "B3"), (3, "B1")):
        game.reach("movement", turn=turn)
        game.move(name, 0, gait="advance")
    paid = game.events("used", rule="core/command-re-roll", side="blue")
    assert [(e["turn"], e["unit"], e["cost"]) for e in paid] == [
        (1, "B1", 0),
        (1, "B1", 1),
        (2, "B3", 1),
        (3, "B1", 0),
    ]

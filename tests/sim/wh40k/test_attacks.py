"""The attack sequence. Dice go in its order: attacks, hit, wound, save, damage, Feel No Pain."""

import pytest

from tests.sim.wh40k.drills import always, drill, having, volley
from tests.sim.wh40k.harness import piece, unit

KNACK = having("knack")
CRATER = [piece("crater", 19, 8, 23, 20)]
SURE = having("Torrent", ap=-6)


@pytest.mark.parametrize(
    ("dice", "dead"), [([3], False), ([4, 3], False), ([4, 4, 4], False), ([4, 4, 3], True)]
)
def test_an_attack_must_hit_and_wound_and_not_be_saved(dice, dead):
    assert volley(dice).fates == ({"R1": "shot"} if dead else {})


@pytest.mark.parametrize(
    ("strength", "toughness", "needs"),
    [(8, 4, 2), (7, 4, 3), (5, 4, 3), (4, 4, 4), (3, 4, 5), (3, 5, 5), (3, 6, 6), (1, 12, 6)],
)
def test_strength_against_toughness(strength, toughness, needs):
    gun = SURE | {"strength": strength, "attacks": 2}
    game = volley([needs - 1, needs], 2, gun=gun, foes={"toughness": toughness})
    assert list(game.fates) == ["R1a"]


@pytest.mark.parametrize(
    ("skill", "add", "least"), [(4, 2, 3), (4, -2, 5), (2, 1, 2), (6, -1, 6), (7, 0, 6)]
)
def test_a_hit_roll_moves_by_one_at_most_and_a_one_fails_and_a_six_hits(skill, add, least):
    knack = {"men": KNACK, "abilities": always(roll="hit", add=add)} if add else {}
    game = volley([least - 1, least, 1], gun={"skill": skill, "attacks": 2}, **knack)
    assert game.last("fired")["hits"] == 1


@pytest.mark.parametrize(
    ("strength", "add", "least"), [(4, 2, 3), (4, -2, 5), (8, 1, 2), (2, -1, 6)]
)
def test_and_so_for_a_wound_roll(strength, add, least):
    gun = SURE | {"strength": strength, "attacks": 2}
    game = volley(
        [least - 1, least], 2, gun=gun, men=KNACK, abilities=always(roll="wound", add=add)
    )
    assert list(game.fates) == ["R1a"]


@pytest.mark.parametrize(
    ("foes", "ap", "terrain", "needs"),
    [
        ({"save": 3}, -1, [], 4),
        ({"save": 3, "invulnerable": 4}, -3, [], 4),
        ({"save": 2, "invulnerable": 4}, -1, [], 3),
        ({"save": 4}, 0, CRATER, 3),
        ({"save": 3}, 0, CRATER, 3),
        ({"save": 3}, -1, CRATER, 3),
        ({"save": 5}, -2, CRATER, 6),
        ({"save": 6, "invulnerable": 4}, 0, CRATER, 4),
        ({"save": 5}, 0, [*CRATER, piece("woods", 19, 8, 23, 20, 4)], 4),
    ],
)
def test_saving_throws(foes, ap, terrain, needs):
    gun = having("Torrent", ap=ap, attacks=2)
    game = volley([4, 4, needs, needs - 1], 2, terrain=terrain, gun=gun, foes=foes)
    assert [save["saved"] for save in game.events("save")] == [True, False]


@pytest.mark.parametrize(("save", "needs"), [(5, 4), (2, 2)])
def test_a_save_gains_one_at_most_and_fails_on_a_one(save, needs):
    keys = {"foes": KNACK | {"save": save}, "abilities": always(roll="save", add=2)}
    assert volley([4, 4, needs - 1], terrain=CRATER, **keys).fates == {"R1": "shot"}


def test_excess_damage_is_lost():
    game = volley([4, 4, 4], 3, gun=SURE | {"attacks": 3, "damage": 10}, foes={"wounds": 11})
    assert [game.wounds(model) for model in ("R1a", "R1b", "R1c")] == [0, 1, 11]
    assert game.last("volley")["damage"] == 21


def test_random_attacks_and_damage():
    gun = SURE | {"attacks": "D3", "damage": "D6+1"}
    assert volley([3, 4, 4, 2, 5], gun=gun, foes={"wounds": 12}).wounds("R1") == 12 - 3 - 6


def test_the_defender_allocates_and_keeps_to_a_model_for_the_phase():
    game = drill([unit("men", 10, 10), unit("men", 10, 14)], [unit("foes", 21, 10, 3)])
    game.select("shooter", "B1")
    game.fire("B1", "R1", dice=[4, 4])
    assert (game.decision.side, game.decision.menu) == ("red", ["R1a", "R1b", "R1c"])
    game.answer("R1c", [4])
    game.shoot("B2", "R1", dice=[4, 4, 1])
    assert game.fates == {"R1c": "shot"}


@pytest.mark.parametrize(("save", "open_to"), [(1, ["R1c"]), (6, ["R1a", "R1b", "R1c"])])
def test_in_a_later_phase_only_a_hurt_model_must_be_chosen(save, open_to):
    game = drill([unit("men", 10, 10)], [unit("foes", 21, 10, 3)], foes={"wounds": 2})
    game.select("shooter", "B1")
    game.fire("B1", "R1", dice=[4, 4])
    game.answer("R1c", [save])
    game.select("shooter", "B1")
    game.fire("B1", "R1", dice=[4, 4, 1])
    assert (game.decision.menu if save == 6 else list(game.fates)) == open_to


def test_a_model_out_of_range_may_die():
    game = volley([4, 4], 2, gap=24, gun=SURE | {"attacks": 2})
    assert list(game.fates) == ["R1a", "R1b"]


def test_feel_no_pain_is_rolled_for_each_wound_and_only_the_best_counts():
    foes = {"wounds": 4, "core": ["Feel No Pain 6+", "Feel No Pain 5+"]}
    assert volley([4, 5, 4, 1], gun=SURE | {"damage": 3}, foes=foes).wounds("R1") == 2


@pytest.mark.parametrize(
    ("reroll", "dice", "stand"), [("ones", [1, 2, 1], [1, 2]), ("any", [1, 2, 2, 3], [2, 3])]
)
def test_a_die_is_rolled_again_only_once(reroll, dice, stand):
    game = volley(dice, gun={"attacks": 2}, men=KNACK, abilities=always(roll="hit", reroll=reroll))
    assert game.last("fired")["dice"] == stand


def test_a_six_that_was_rolled_again_is_critical():
    keys = {"men": KNACK, "abilities": always(roll="hit", reroll="any")}
    assert volley([2, 6, 1], gun=having("Lethal Hits"), **keys).fates == {"R1": "shot"}


@pytest.mark.parametrize(
    ("core", "dice", "left"),
    [([], [], [0, 1]), (["Feel No Pain 5+"], [5, 1, 1], [0, 2])],
)
def test_mortal_wounds_are_not_saved_and_carry_over(core, dice, left):
    blue = [unit("men", 10, 10)]
    red = [unit("wagon", 30, 10), unit("foes", 33, 10, 2)]
    foes = {"wounds": 2, "invulnerable": 2, "core": core}
    game = drill(
        blue, red, gun=SURE | {"damage": 3}, foes=foes, wagon={"core": ["Deadly Demise 3"]}
    )
    game.shoot("B1", "R1", dice=[4, 6, *dice])
    assert ([game.wounds("R2a"), game.wounds("R2b")], game.dice) == (left, [])


@pytest.mark.parametrize(("die", "gap", "dead"), [(6, 6, True), (6, 6.01, False), (5, 1.5, False)])
def test_deadly_demise_is_on_a_six_and_spares_no_side(die, gap, dead):
    blue, red = [unit("men", 10, 10)], [unit("wagon", 11.5 + gap, 10)]
    game = drill(blue, red, gun=SURE | {"damage": 3}, wagon={"core": ["Deadly Demise 1"]})
    game.shoot("B1", "R1", dice=[4, die])
    assert game.fates.get("B1") == ("mortal-wounds" if dead else None)


def test_ap_stops_at_nought_and_damage_at_one():
    effects = [{"stat": name, "add": -2, "incoming": True} for name in ("ap", "damage")]
    keys = {"foes": KNACK | {"wounds": 3}, "abilities": {"knack": {"effects": effects}}}
    assert volley([4, 4, 3], gun={"ap": -1}, **keys).wounds("R1") == 2

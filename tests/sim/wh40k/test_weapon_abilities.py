"""Each weapon ability, with the datasheet's own example where it gives one."""

import pytest

from sim.games.wh40k.chances import totals
from sim.games.wh40k.throws import throw
from tests.sim.wh40k.drills import drill, fire_at, having, may, volley
from tests.sim.wh40k.harness import piece, unit

MAN = [unit("men", 10, 10)]
RUIN = [piece("ruins", 14, 5, 16, 15, 5)]


def test_sustained_hits_2_makes_a_six_three_hits():
    game = volley([6, 5, 1, 1, 1, 1], gun=having("Sustained Hits 2", attacks=2))
    assert game.last("fired")["hits"] == 3 + 1


def test_a_lethal_hit_wounds_but_its_extra_hits_must_roll():
    game = volley([6, 5, 1], 3, gun=having("Lethal Hits", "Sustained Hits 1", strength=2))
    assert (game.last("volley")["hits"], list(game.fates)) == (2, ["R1a"])


def test_of_36_attacks_that_roll_every_face_alike_seven_wound():
    gun = having("Lethal Hits", "Sustained Hits 1", attacks=36, skill=6, strength=2, ap=-6)
    faces = [1, 2, 3, 4, 5, 6]
    assert volley(faces * 6 + faces, gun=gun, foes={"wounds": 20}).wounds("R1") == 20 - 7


def test_neither_a_lethal_hit_nor_a_torrent_is_a_critical_roll():
    assert not volley([6, 4], gun=having("Lethal Hits", "Devastating Wounds")).fates
    game = volley([1], gun=having("Torrent", "Lethal Hits", "Sustained Hits 1"))
    assert (game.last("fired")["hits"], game.fates) == (1, {})


@pytest.mark.parametrize(
    ("keyword", "die", "dead"), [("vehicle", 4, 1), ("vehicle", 3, 0), ("fly", 5, 0)]
)
def test_anti_vehicle_4_wounds_a_vehicle_on_4(keyword, die, dead):
    foes = {"toughness": 12, "keywords": [keyword]}
    assert len(volley([4, die], gun=having("Anti-Vehicle 4+", ap=-6), foes=foes).fates) == dead


def test_devastating_wounds_allow_no_save_and_do_not_carry_over():
    gun = having("Devastating Wounds", damage=2)
    assert volley([4, 6], gun=gun, foes={"wounds": 3, "invulnerable": 2}).wounds("R1") == 1
    assert list(volley([4, 6], 2, gun=gun).fates) == ["R1a"]


def test_devastating_wounds_come_after_the_units_other_attacks():
    light = {"like": "gun", "abilities": [], "damage": 1}
    keys = {
        "weapons": {"light": light},
        "men": {"weapons": ["gun", "light"]},
        "foes": {"wounds": 2},
    }
    game = volley([4, 6, 4, 4, 1], 2, gun=having("Devastating Wounds", damage=2), **keys)
    assert [game.wounds("R1a"), game.wounds("R1b")] == [0, 2]


@pytest.mark.parametrize(("gap", "attacks"), [(12, 2), (12.01, 1)])
def test_rapid_fire_1_within_half_range(gap, attacks):
    game = volley([1] * attacks, gap=gap, gun=having("Rapid Fire 1"))
    assert game.last("fired")["attacks"] == attacks


@pytest.mark.parametrize(("gap", "lost"), [(12, 3 + 2), (12.01, 3)])
def test_melta_2_within_half_range(gap, lost):
    game = volley([4, 4, 1, 3], gap=gap, gun=having("Melta 2", damage="D6"), foes={"wounds": 9})
    assert game.wounds("R1") == 9 - lost


@pytest.mark.parametrize(("own", "more"), [("D6", "D3"), ("D3", "D6")])
def test_a_rolled_rapid_fire_or_melta_keeps_its_own_kind_of_die(own, more):
    """The D6 shows 5, and so does the D3, which makes it 3."""
    game = volley([5, 5, *[1] * 8], gap=6, gun=having(f"Rapid Fire {more}", attacks=own))
    assert game.last("fired")["attacks"] == 5 + 3
    gun = having(f"Melta {more}", damage=own)
    assert volley([4, 4, 1, 5, 5], gap=6, gun=gun, foes={"wounds": 12}).wounds("R1") == 12 - 8


def test_the_odds_of_a_d6_and_a_d3():
    ways = dict(zip(range(3, 11), [1, 2, 3, 3, 3, 3, 2, 1], strict=True))
    mixed = throw("D3+1").with_dice_of(throw("D6"))
    assert totals(mixed) == pytest.approx({total: count / 18 for total, count in ways.items()})
    assert mixed.mean == 6.5


@pytest.mark.parametrize(("models", "attacks"), [(11, 11), (9, 10), (4, 9)])
def test_blast_adds_one_for_every_five_models_to_a_roll_of_9(models, attacks):
    game = volley([4, 5, *[1] * attacks], models, gun=having("Blast", attacks="2D6"))
    assert game.last("fired")["attacks"] == attacks


@pytest.mark.parametrize(("moved", "needs"), [(False, 3), (True, 4)])
def test_heavy(moved, needs):
    assert volley([2], moved=moved, gun=having("Heavy")).last("fired")["needs"] == needs


def test_after_advancing_only_assault_weapons_fire():
    keys = {"weapons": {"light": {"like": "gun"} | having("Assault")}}
    blue = [*MAN, unit("hero", 10, 14, leads=False)]
    game = drill(blue, [unit("foes", 25, 10)], men={"weapons": ["gun", "light"]}, **keys)
    for name in ("B1", "B2"):
        game.move(name, 1, gait="advance", dice=[1])
    assert may(game, "shooter") == ["B1"]
    assert "B1 Advanced, and the gun is not an Assault weapon" in fire_at(game, "B1", "R1")
    assert [shot.weapon for shot in game.decision.facts["options"]] == ["light"]


def test_ignores_cover():
    crater = [piece("crater", 19, 8, 23, 12)]
    assert volley([4, 4, 3], terrain=crater, gun=having("Ignores Cover")).fates == {"R1": "shot"}


def test_twin_linked_rolls_a_failed_wound_again():
    assert volley([4, 3, 4, 1], gun=having("Twin-linked")).fates == {"R1": "shot"}


def test_one_shot():
    game = volley([1], gun=having("One Shot"))
    game.reach("movement", turn=2)
    assert may(game, "shooter") == []


def test_indirect_fire_at_the_unseen_is_at_minus_one_and_gives_cover():
    game = volley([4, 5, 4, 3], terrain=RUIN, gun=having("Indirect Fire", attacks=2))
    assert (game.last("fired")["hits"], game.last("save")["needs"], game.fates) == (1, 3, {})


@pytest.mark.parametrize(("terrain", "dice", "hits"), [(RUIN, [3], 0), ([], [2, 1], 1)])
def test_indirect_fire_misses_on_1_to_3_only_if_unseen(terrain, dice, hits):
    game = volley(dice, terrain=terrain, gun=having("Indirect Fire", skill=2))
    assert game.last("fired")["hits"] == hits


@pytest.mark.parametrize(("x", "needs"), [(15, 3), (11, 4)])
def test_lance_helps_only_after_a_charge(x, needs):
    game = drill(MAN, [unit("foes", x, 10)], sword=having("Lance"), rest=4)
    if x == 15:
        game.charge("B1", "R1")
    game.until(lambda: game.events("wound-roll", detachment="B1"))
    assert game.events("wound-roll", detachment="B1")[0]["needs"] == needs


def test_five_hazardous_weapons_take_five_tests_and_a_one_costs_three_wounds():
    keys = {"gun": having("Hazardous"), "men": {"wounds": 4}}
    game = drill([unit("men", 10, 10, 5)], [unit("foes", 21, 10)], **keys)
    game.shoot("B1", "R1", dice=[1] * 5 + [2, 1, 3, 4, 6])
    assert ([game.wounds(f"B1{n}") for n in "abcde"], game.dice) == ([1, 4, 4, 4, 4], [])


@pytest.mark.parametrize(("lost", "victim"), [({}, "B1a"), ({"B1b": 1}, "B1b"), ({"B2": 1}, "B2")])
def test_a_hazard_falls_on_the_hurt_then_on_troopers_and_does_not_carry_over(lost, victim):
    blue = [unit("men", 10, 10, 2), unit("hero", 10, 8, leads="B1")]
    game = drill(blue, [unit("foes", 21, 10)], gun=having("Hazardous"), men={"wounds": 2})
    game.state.lost |= lost
    game.shoot("B1", "R1", dice=[1, 1, 1, 2, 2, 1])
    assert (game.fates, game.state.lost) == ({victim: "hazardous"}, {})


def test_a_hazard_on_overwatch_waits_until_the_charge_move_is_over():
    keys = {"gun": having("Hazardous"), "options": {"stratagems": ["core"]}}
    game = drill(MAN, [unit("foes", 15, 10, 2)], **keys)
    game.select("charger", "B1", [3, 3])
    game.wants("core/fire-overwatch", "R1")
    game.fire("R1", "B1", dice=[5, 5, 1, 2])
    game.upto("move", "B1")
    assert (game.last("hazard")["failed"], game.fates) == (1, {})
    game.answer(game.decision.menu[0])
    game.upto("casualty")
    game.answer("R1b")
    assert game.fates == {"R1b": "hazardous"}


def test_a_model_fires_its_pistols_or_its_other_guns_but_a_vehicle_both():
    arms = {"weapons": ["gun", "pistol"]}
    keys = {"weapons": {"pistol": {"like": "gun"} | having("Pistol")}, "men": arms, "wagon": arms}
    game = drill([*MAN, unit("wagon", 10, 14)], [unit("foes", 21, 10)], **keys)

    def both(name):
        game.select("shooter", name)
        return [[name, weapon, None, "R1"] for weapon in arms["weapons"]]

    game.answer(both("B2"), [1, 1])
    assert len(game.events("fired")) == 2
    assert "B1 fires either its Pistols or its other weapons" in game.refusal(both("B1"))


def test_an_engaged_pistol_fires_only_at_its_own_enemy_and_with_no_penalty():
    red = [unit("foes", 11.5, 10), unit("foes", 10, 18)]
    game = drill([*MAN, unit("men", 13, 10)], red, gun=having("Pistol"))
    assert "may fire only at a unit that it is in Engagement" in fire_at(game, "B1", "R2")
    game.fire("B1", "R1", dice=[4, 4, 1])
    assert game.fates == {"R1": "shot"}


@pytest.mark.parametrize(("terrain", "left"), [([], 2), ([piece("ruins", 18, 11.2, 20, 20, 5)], 3)])
def test_precision_picks_out_a_leader_that_is_visible(terrain, left):
    red = [unit("foes", 21, 10, 2), unit("hero", 21, 14, leads="R1")]
    game = drill(MAN, red, terrain=terrain, gun=having("Precision"))
    game.shoot("B1", "R1", dice=[4, 4, 1])
    assert (game.wounds("R2"), len(game.fates)) == (left, left - 2)


def test_extra_attacks_are_made_as_well_as_one_other_weapon():
    arms = {"axe": {"like": "sword"}, "tail": {"like": "sword"} | having("Extra Attacks")}
    game = drill(
        MAN, [unit("foes", 11, 10)], weapons=arms, men={"weapons": ["sword", *arms]}, rest=1
    )
    game.upto("strike", "B1")
    sword, axe, tail = (["B1", weapon, None, "R1"] for weapon in ("sword", *arms))
    assert "B1 must attack, with one weapon" in game.refusal([sword, axe, tail])
    game.answer([axe, tail])
    assert [each["weapon"] for each in game.events("fought", model="B1")] == ["axe", "tail"]

"""Titans in close combat, with the weapons of "Imperial Titan Weapons"."""

import pytest

from tests.sim.epic2.harness import model, piece
from tests.sim.epic2.titans.arena import EAST, NORTH, TRUE, Arena, foe, giant

WIN, DRAW = (3, 3, 3, 2), (3, 3, 3, 3)
HOUSE = piece("building", 43.05, 52, 55, 68, 5)
LEGS, HEAD = ("strike", 3, 2), ("strike", 2, 2)


def duel(*others, shields=False, terrain=(), **mounts):
    """Two Warlords face to face, each with +14."""
    foes = [foe("warlord", 46.05), *others]
    game = Arena([giant("warlord", 40, **mounts)], foes, shields=shields, terrain=terrain)
    game.suffer(destroyed=frozenset({"left-arm"}))  # its chain fist
    return game.orders()


def test_the_winner_picks_a_square_and_neither_shield_nor_save_counts():
    game = duel(shields=True)
    game.fight([*WIN, 3], HEAD)
    assert (game.wounds(), game.condition().shields) == ([("head", 3)], 6)


def test_a_stand_can_beat_a_titan():
    game = Arena([model("terminators", 40, 60)], [foe("warhound", 43.05)]).orders()
    game.fight([3, 2, 1, 1, 5], ("strike", 2, 2))
    assert game.wounds() == [("legs", 5)]


@pytest.mark.parametrize(
    ("mounts", "caf"),
    [({"head": "combat-head"}, 17), ({"tail": "titan-tail"}, 16), ({"head": "weapon-head"}, 14)],
)
def test_heads_and_tails(mounts, caf):
    game = duel(**mounts)
    game.fight([1, 1, 1, caf - 13])
    assert game.last("assault")["scores"] == [caf + 2] * 2


@pytest.mark.parametrize(("weapon", "score"), [("power-saw", 5), ("chain-fist", 3)])
def test_a_saw_or_chain_fist_adds_a_die_and_a_saw_2_damage(weapon, score):
    game = duel(left_arm=weapon)
    game.fight([3, 3, 1, 3, 3, 3], LEGS)
    assert game.wounds() == [("legs", score)]


def test_a_damaged_weapon_is_no_help():
    game = duel(left_arm="power-saw")
    game.wound("left-arm", 1, name="B1a")
    game.fight([*WIN, 3], LEGS)
    assert game.wounds() == [("left-arm", 1), ("legs", 3)]


@pytest.mark.parametrize("weapon", ["battle-claw", "power-fist"])
@pytest.mark.parametrize(
    ("dice", "wounds"), [([3, 3, *EAST], [("legs", 6)]), ([3, 4, 2], [("legs", 2)]), ([3, 5], [])]
)
def test_a_grab_is_at_plus_1(weapon, dice, wounds):
    game = duel(left_arm=weapon)
    game.fight([*WIN, *dice], ("blow", "grab"), LEGS)
    assert game.wounds() == wounds


def test_a_power_fist_may_roll_again():
    game = duel(left_arm="power-fist")
    game.fight([1, 1, 3, 3, 3, 3], ("re-roll", "re-roll"))
    assert game.last("assault")["scores"] == [20, 20]


def test_a_laser_burner_wounds_d6_different_squares():
    game = duel(left_arm="laser-burner")
    with game.rolling(*WIN, 2):
        game.choose("blow", "burn")
    game.aim(3, 2, 1)
    with game.refuses("not among the choices"):
        game.answer((3, 2, "legs"))
    game.aim(2, 2, 3)
    assert game.wounds() == [("legs", 1), ("head", 3)]


def test_a_laser_burner_stops_when_the_titan_falls():
    game = duel(left_arm="laser-burner")
    game.fight([*WIN, 6, 6, *NORTH], ("blow", "burn"), LEGS)
    assert game.fates == {"R1a": "toppled"}


def test_a_ram_needs_a_margin_of_6():
    game = duel(left_arm="power-ram")
    game.fight([4, 3, 1, 1, 1], LEGS)
    assert game.fates == {}


@pytest.mark.parametrize(("dice", "kind"), [([4, 4], "rubble"), ([4, 5], "building")])
def test_a_ram_knocks_a_titan_over_backwards(dice, kind):
    house = piece("building", 53, 58, 60, 70, 5)
    game = duel(foe("land-raider", 51), left_arm="power-ram", terrain=[house])
    game.fight([4, 4, 1, 1, *dice], ("blow", "topple"))
    assert game.fates == {"R1a": "toppled", "R2a": "crushed"}
    assert game.state.ground.pieces["t1"].kind == kind


@pytest.mark.parametrize(("jolt", "shields", "bonus"), [(1, 1, 0), (2, 0, 0), (5, 0, 3)])
def test_a_whip_strips_d6_shields_and_gains_the_excess(jolt, shields, bonus):
    game = duel(left_arm="energy-whip", shields=True)
    game.suffer(shields=2)
    game.fight([4, jolt, 1, 1, 1, 1 + bonus])
    assert (game.condition().shields, game.last("assault")["scores"]) == (shields, [16 + bonus] * 2)


def test_a_whip_lashes_every_model_on_a_4_at_minus_1():
    foes = [foe("land-raider", 44.55), foe("land-raider", 35.45, 60, 0), foe("boyz", 40, 64.05)]
    game = Arena([giant("warlord", 40, left_arm="energy-whip")], foes).orders()
    game.fight([4, 2, 3, 6, 1, 1, 1, 1])
    assert game.fates == dict.fromkeys(["R1a", "R3a", "R2a"], "assaulted")
    assert [each["models"] for each in game.events("assault")] == [[["B1a"], ["R2a"]]]
    assert game.last("save")["needs"] == 3


def test_a_wrecker_crushes_one_model_before_the_fight():
    foes = [foe("land-raider", 44.55), foe("boyz", 40, 64.05)]
    game = Arena([giant("warlord", 40, left_arm="wrecker")], foes).orders()
    game.fight([1, 1, 1, 1], ("wreck", "R1a"))
    assert game.fates == {"R1a": "crushed", "R2a": "assaulted"}


@pytest.mark.parametrize(
    ("dice", "wounds"), [([1, 3, 1, 3, 1], [("legs", 1)]), ([*TRUE, 6, 3], [])]
)
def test_a_wrecker_s_free_swing_is_aimed_twice_and_leaves_no_save(dice, wounds):
    game = duel(left_arm="wrecker", shields=True)
    game.fight([*dice, *DRAW], ("aim", 1, 2))
    assert (game.wounds(), game.condition().shields) == (wounds, 6)


def test_a_titan_that_its_first_wrecker_brings_down_swings_no_second():
    titan = giant("warlord", 40, left_arm="wrecker", right_arm="wrecker")
    game = Arena([titan], [foe("reaver", 46.05, facing=0)]).orders()
    game.fight([*TRUE, *TRUE, 6, 1, 1, 1, *TRUE, 1, 6, *NORTH], ("aim", 2, 2))
    assert game.fates == {"R1a": "meltdown", "B1a": "toppled"}


@pytest.mark.parametrize(
    ("weapon", "needs"),
    {
        "power-saw": 4,
        "battle-claw": 8,
        "chain-fist": 8,
        "power-fist": 8,
        "power-ram": 9,
        "wrecker": 10,
    }.items(),
)
def test_a_building_s_save_against_each_weapon(weapon, needs):
    titan = giant("warlord", 40, left_arm=weapon)
    game = Arena([titan], [foe("rhino", 100)], terrain=[HOUSE]).orders()
    game.fight([1, 2], ("demolish", "t1"))
    assert (game.last("battered")["needs"], game.state.ground.pieces["t1"].kind) == (
        needs,
        "rubble",
    )


def corvus(x=40, **mounts):
    titan = giant("warlord", x, left_arm="corvus", **mounts)
    return Arena([titan], [foe("boyz", 47)], terrain=[HOUSE]).orders()


def test_a_corvus_s_four_terminators_storm_a_building_with_an_extra_die():
    game = corvus()
    game.fight([1, 1, 1, 3, 4], ("storm", "t1"))
    assert game.last("assault")["scores"] == [9, 8]
    assert [each.troop.id for each in game.state.members("B2")] == ["terminators"] * 4
    assert game.fates == {"R1a": "assaulted"}


def test_a_corvus_must_touch_the_building():
    game = corvus(39.8)
    game.fight([])
    assert (game.events("stormed"), len(game.state.aboard)) == ([], 4)


def test_a_corvus_takes_only_its_own_terminators_with_it():
    game = corvus(right_arm="corvus")
    game.wound("legs", 1, name="B1a")
    game.wound("right-arm", name="B1a")
    assert game.fates == {f"B3{each}": "with-transport" for each in "abcd"}
    game.wound("legs", 6, *NORTH, name="B1a")
    assert (len(game.fates), game.state.aboard) == (9, {})

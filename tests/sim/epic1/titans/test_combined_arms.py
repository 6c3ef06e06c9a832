"""Titans among vehicles and infantry (Space Marine, "Space Marine & Adeptus Titanicus")."""

import pytest

from sim.games.epic1.terms import Status
from tests.sim.epic1.titans.staging import among, condition, hurt, titan, turn
from tests.sim.harness import Skirmish, block, raider, rhino, squad, stand

LEGS = 6


def test_titans_go_by_turns_before_each_sides_small_models():
    game = Skirmish(
        [raider(10, 10), titan("eclipse-630", 10, 30), titan("eclipse-630", 10, 45)],
        [raider(50, 10, 180), titan("eclipse-630", 50, 30, 180)],
    )
    with turn(game, **dict.fromkeys(("I1", "I2", "I3", "R1", "R2"), "advance")):
        pass
    moves, shots = (
        [e["subject"] for e in game.events("decided", topic=t)] for t in ("move", "fire")
    )
    assert moves == ["I2", "R2", "I3", "I1", "R1"]
    assert shots == ["I2", "R2", "I3", "I1a", "R1a"]


def test_a_titan_steps_over_small_models_but_cannot_stand_on_one():
    game = among(rhino(28, 31), stand(30, 28))
    game.orders(I1="charge")
    with game.refuses("overlaps R1a"):
        game.move(I1=[0, 8])
    game.move(I1=[0, 20])
    assert (game.state.poses["I1"].x, game.fates) == (40, {})


def test_a_vehicle_may_drive_on_to_a_base_but_not_through_a_leg():
    game = among(rhino(30, 31.3, 180))
    game.orders(R1="advance")
    with game.refuses("strikes I1"):
        game.move(R1a=[0, 15])
    game.move(R1a=[0, 7.5])
    assert game.state.poses["R1a"].x == 22.5


def stomping(target, order, *dice, mine=None):
    game = among(target, **({"mine": mine} if mine else {}))
    game.orders(I1="charge", R1=order)
    game.move(I1=[0, 16])
    if game.asked[0] == "snap-fire":
        game.answer(None)
    game.choose("stomp", ["R1a"], dice)
    return game


@pytest.mark.parametrize(
    ("target", "order", "needs"),
    [
        (raider(28, 30), "advance", 4),
        (raider(28, 30), "charge", 5),
        (rhino(28, 30), "advance", 3),
        (rhino(28, 30), "first-fire", 2),
        (stand(28, 30), "advance", 4),
    ],
)
def test_a_stomp_destroys_with_no_save(target, order, needs):
    assert stomping(target, order, needs - 1).fates == {}
    game = stomping(target, order, needs)
    assert (game.fates, game.state.poses["I1"].x) == ({"R1a": "stomped"}, 36)


def test_a_lightweight_titan_stomps_at_minus_1():
    game = stomping(raider(28, 30), "advance", 1, mine={"lightweight": True})
    assert game.last("stomped")["needs"] == 5


def test_each_stomp_costs_2_cm():
    game = among(rhino(26, 30), rhino(30, 30))
    game.orders(I1="charge")
    game.move(I1=[0, 17])
    with game.refuses("the stomps cost 4 cm, and 3.00 cm is left"):
        game.choose("stomp", ["R1a", "R2a"])


def test_a_target_on_first_fire_shoots_from_inside_the_shields_before_the_stomp():
    game = stomping(raider(28, 30, 180), "first-fire", mine={"shields": 3})
    game.fire("R1a", SwL="I1", dice=[4, 1, 4, LEGS, 1])
    assert condition(game, "I1") == (3, ["legs"], [])
    assert game.events("stomped")


@pytest.mark.parametrize(
    ("rammer", "order", "dice", "level"),
    [
        (raider, "advance", [4, 4], None),
        (raider, "advance", [5, 4], "superficial"),
        (raider, "advance", [6, 4], "superficial"),
        (raider, "advance", [6, 3], "critical"),
        (rhino, "advance", [6, 3], "superficial"),
        (raider, "charge", [6, 3], "superficial"),
    ],
)
def test_a_ram_on_a_leg_always_wrecks_the_vehicle(rammer, order, dice, level):
    game = among(rammer(30, 31.3, 180), mine={"shields": 3})
    game.orders(I1=order, R1="charge")
    game.move(R1a=[0, 8 if rammer is raider else 8.25], dice=dice)
    assert game.fates == {"R1a": "rammed"}
    assert [(e["part"], e["level"]) for e in game.events("wounded")] == [("legs", level)] * bool(
        level
    )


def test_a_ram_adds_1_against_a_damaged_reactor_and_a_lightweight_takes_1_off():
    game = among(raider(30, 31.3, 180), mine={"lightweight": True})
    hurt(game, "I1", damaged=["reactor"])
    game.orders(R1="charge")
    game.move(R1a=[0, 8], dice=[3, 5, 1, 1])
    assert game.last("rammed")["scores"] == [4, 4]


def test_the_head_bolter_fires_at_infantry_in_the_front_arc():
    game = among(stand(35, 30), stand(22, 45))
    assert game.ruling("I1", "head", "R2a").verdict == "out of arc"
    game.orders(I1="advance")
    game.fire("I1", head="R1a", dice=[4, 4])
    assert (game.last("fired")["needs"], game.fates) == (4, {"R1a": "shot"})


def spraying(weapon, *others):
    game = among(rhino(40, 30), *others, mine={"left_arm": [weapon]})
    game.orders(I1="advance")
    return game


def test_spray_fire_gives_each_barrel_its_own_target_under_one_burst():
    game = spraying("las-cannon 3", rhino(40, 34), rhino(40, 22.6))
    game.fire("I1", left_arm="R1a")
    with game.refuses("no burst circle covers all"):
        game.choose("spray", ["R1a", "R2a", "R3a"])
    game.choose("spray", ["R1a", "R2a", "R2a"], [1, 1, 1])
    assert [(e["target"], len(e["dice"])) for e in game.events("fired")] == [("R1a", 1), ("R2a", 2)]


def test_following_fire_cannot_spray():
    game = spraying("heavy-plasma-gun 2", rhino(40, 34))
    game.fire("I1", mode="sustained", left_arm="R1a", dice=[1, 1])
    assert not game.events("decided", topic="spray")


def test_a_titan_ignores_small_models_at_its_feet():
    game = among(stand(24, 30), rhino(50, 40))
    game.orders(I1="advance")
    game.move(I1=[0, -5])
    game.fire("I1", left_arm="R2a", dice=[1])
    assert (game.state.poses["I1"].x, game.last("fired")["target"]) == (15, "R2a")


def test_a_vehicle_on_the_base_may_wait_and_fire_inside_the_shields():
    game = among(raider(24.3, 30, 180), mine={"shields": 3})
    game.orders(I1="advance", R1="advance")
    game.choose("fire", [], subject="R1a")
    game.fire("R1a", SwL="I1", dice=[4, 1, 4, LEGS])
    assert condition(game, "I1") == (3, ["legs"], [])


def test_a_tank_that_fires_from_afar_meets_the_shields():
    game = among(raider(40, 30, 180), mine={"shields": 3})
    game.orders(I1="damage-control", R1="first-fire")
    game.fire("R1a", SwL="I1", dice=[2, 1])
    assert (game.last("fired")["needs"], condition(game, "I1")) == (2, (2, [], []))


def scaling(how, *dice, order="advance", card="tactical", **keys):
    troops = squad(stand(24, 30, card), **keys)
    game = among(troops, mine={"shields": 3}, options={"elite": True})
    game.orders(I1=order, R1="advance")
    game.choose("scale", how, dice)
    return game


@pytest.mark.parametrize(("order", "needs"), [("advance", 6), ("first-fire", 4)])
def test_a_stand_that_fails_to_scale_a_titan_is_destroyed(order, needs):
    assert scaling("grenades", needs - 1, order=order).fates == {"R1a": "assaulted"}
    assert scaling("grenades", needs, 1, order=order).fates == {}


@pytest.mark.parametrize(
    ("elite", "die", "damaged"), [(False, 4, []), (False, 5, ["legs"]), (True, 4, ["legs"])]
)
def test_grenades_in_a_knee_are_critical_on_5(elite, die, damaged):
    assert condition(scaling("grenades", 6, die, elite=elite), "I1") == (3, damaged, [])


def test_one_heavy_weapon_fires_from_inside_the_shields_whatever_the_orders():
    game = scaling("las-cannon", 6, 4, 4, LEGS, card="devastator")
    assert condition(game, "I1") == (3, ["legs"], [])


def test_a_stand_at_a_titans_feet_cannot_shoot_at_it():
    game = among(stand(24, 30, "devastator"), imperial=[rhino(10, 10)])
    game.orders(I1="advance", R1="first-fire")
    assert {shot.target for shot in game.until("fire", "R1a").facts["options"]} == {"I2a"}


def test_a_building_hides_a_tank_that_touches_it_from_a_titan():
    game = among(raider(41.3, 30, 180), raider(50, 30, 180), terrain=[block(38, 20, 40, 40, 4)])
    assert game.ruling("I1", "left-arm", "R1a").verdict == "blocked"
    assert game.ruling("I1", "left-arm", "R2a").verdict == "in cover"


def test_a_stomp_target_that_damages_the_reactor_halts_the_titan_clear_of_it():
    game = stomping(raider(28, 30, 180), "first-fire")
    game.fire("R1a", SwL="I1", dice=[4, 1, 4, 4, 6, 1, 1])
    assert not game.events("stomped")
    assert game.state.poses["I1"].x == pytest.approx(23.7, abs=0.01)


def test_a_titan_that_is_halted_astride_a_tank_steps_back():
    game = among(raider(60, 30, 180), rhino(28, 31.3))
    game.orders(I1="charge", R1="first-fire")
    game.move(I1=[0, 16])
    game.choose("stomp", [])
    game.snap("R1a", 0.5)
    game.fire("R1a", SwL="I1", dice=[6, 1, 4, 4, 6, 1, 1])
    assert 23 <= game.state.poses["I1"].x <= 28 - 1.05 - 0.7


@pytest.mark.parametrize(("moving", "firing", "needs"), [(4, 1, 4), (1, 4, 6)])
def test_a_titan_that_would_not_move_is_easier_to_scale(moving, firing, needs):
    hurt(game := among(stand(24, 30)), "I1", damaged=["mind-impulse-units"])
    with turn(game, moving, 1, 1, firing, 1, I1="advance"):
        game.choose("scale", "grenades")
    assert game.last("scaled")["needs"] == needs


def test_spray_fire_may_take_in_a_titan():
    game = spraying("las-cannon 2", titan("mine", 40, 36))
    game.fire("I1", left_arm="R1a")
    game.choose("spray", ["R1a", "R2"], [1, 1])
    assert [each["target"] for each in game.events("fired")] == ["R1a", "R2"]


@pytest.mark.parametrize("frozen", [False, True])
def test_a_stand_in_stasis_cannot_scale_a_titan_that_is_outside_the_field(frozen):
    game = among(stand(24, 30))
    game.state.set_status(Status.FROZEN, ["R1a"] * frozen)
    game.orders(I1="advance", R1="advance")
    game.end_turn()
    assert bool(game.events("decided", topic="scale")) is not frozen


def test_a_titan_may_not_turn_a_leg_onto_a_stand():
    """The left leg is at (20, 31.3). A turn to the right takes it to (20.92, 30.92)."""
    game = among(stand(22, 31.5))
    game.orders(I1="first-fire")
    with game.refuses("I1 overlaps R1a"):
        game.move(I1=[-45])
    game.move(I1=[20])
    assert game.state.poses["I1"].facing == pytest.approx(20)

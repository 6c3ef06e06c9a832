"""Missiles on a Titan ("Support Missiles", "Missile Types", "RELAY")."""

import pytest

from geometry import Pose
from sim.games.epic1.terms import Marker, MarkerKind
from tests.sim.epic1.advanced.staging import having, markers
from tests.sim.epic1.titans.staging import (
    LASER,
    condition,
    facing_off,
    hurt,
    shoot,
    take_off,
    titan,
    turn,
)
from tests.sim.harness import block

LEGS = 6
COVER = [block(40, 20, 42, 40, 3)]


def carrying(missile, shields=0, **keys):
    return facing_off({"left_carapace": [missile]}, LASER | {"shields": shields}, **keys)


def launch(game, *dice, at="R1", guide=None, then=None):
    with turn(game, *dice, I1="advance", R1="advance"):
        game.choose("missile", (at, guide))
        if then:
            game.answer(then)


@pytest.mark.parametrize(
    ("missile", "x", "needs"),
    [("haywire-missile", 50, 3), ("haywire-missile", 70, 5), ("warp-missile", 50, 3)],
)
def test_a_missile_that_misses_a_model_is_gone_for_good(missile, x, needs):
    launch(game := carrying(missile, x=x), needs - 1)
    assert (game.last("launched")["needs"], game.last("launched")["hits"]) == (needs, 0)
    with turn(game, I1="advance"):
        pass
    assert len(game.events("decided", topic="missile")) == 1


@pytest.mark.parametrize(("missile", "needs"), [("haywire", 4), ("warp", 3), ("stasis", 3)])
def test_stasis_and_warp_missiles_ignore_cover(missile, needs):
    game = carrying(f"{missile}-missile", terrain=COVER)
    launch(game, 1, *[1, 6, 6] * (missile == "stasis"))
    assert game.last("launched")["needs"] == needs


def test_haywire_damages_the_mind_of_a_titan_with_no_shield_up():
    launch(game := carrying("haywire-missile"), 3)
    assert condition(game, "R1") == (0, ["mind-impulse-units"], [])
    launch(game := carrying("haywire-missile", 1), 3)
    assert condition(game, "R1") == (1, [], [])


@pytest.mark.parametrize(
    ("dice", "damaged", "destroyed"),
    [
        ([1, 1], ["left-arm"], []),
        ([2, 1], [], ["left-arm"]),
        ([6, 1, LEGS], ["legs"], ["left-arm"]),
    ],
)
def test_a_warp_missile_passes_the_shields(dice, damaged, destroyed):
    launch(game := carrying("warp-missile", 4), 3, *dice)
    assert condition(game, "R1") == (4, damaged, destroyed)


def test_a_vortex_takes_every_shield_and_does_critical_damage():
    launch(game := carrying("vortex-missile", 4), 3, LEGS)
    assert condition(game, "R1") == (0, ["legs"], [])


def test_a_vortex_drifts_in_the_repair_phase_and_hits_what_is_in_its_path():
    launch(game := carrying("vortex-missile"), 3, at=(40, 30))
    with turn(game, 5, 4, 6, 6, LEGS):
        pass
    assert (markers(game, "vortex"), condition(game, "R1")) == ([(52, 30)], (0, ["legs"], []))


def test_a_titan_in_stasis_keeps_its_orders_and_cannot_be_attacked():
    game = facing_off({"left_carapace": ["stasis-missile"]} | LASER)
    launch(game, 3)
    assert having(game, "frozen") == ["R1"]
    with turn(game, 3, I1="advance"):
        pass
    assert game.last("ordered", detachment="R1")["order"] == "advance"
    asked = [each["topic"] for each in game.events("decided", turn=2)]
    assert asked == ["order", "move", "switch-off"]


def test_a_drifting_stasis_field_stops_at_a_titan():
    launch(game := carrying("stasis-missile"), 3, at=(40, 30))
    with turn(game, 5, 4, 6, 6):
        pass
    assert (markers(game, "stasis"), having(game, "frozen")) == ([(44, 30)], ["R1"])


def test_plasma_falls_as_six_bursts_that_are_critical_on_3():
    """The first and second land on R1, which has one shield. The rest deviate clear."""
    game = carrying("plasma-missile", 1)
    launch(game, 3, 1, 1, 1, *[2, 6, 6] * 4, 3, LEGS)
    assert len(game.events("template")) == 6
    assert condition(game, "R1") == (0, ["legs"], [])


def test_blind_may_be_laid_along_the_flight_path():
    game = carrying("blind-missile")
    launch(game, 2, at=(45, 30), then=[(30, 30), (45, 36), (45, 24)])
    assert game.ruling("R1", "left-arm", "I1").verdict == "blocked"


def test_blind_may_not_be_laid_off_the_path_and_far_from_the_impact():
    game = carrying("blind-missile")
    game.orders(I1="advance")
    game.choose("missile", ((45, 30), None), [2])
    with game.refuses("from the point of impact, limit 6 cm"):
        game.answer([(30, 31)])


def mined(load="mine-dispenser"):
    game = carrying(load, 3, x=60)
    launch(game, 2, at=(50, 30), then=[(50, 30), (25, 30), (30, 30), (35, 30)])
    return game


def test_a_mine_is_inside_the_shields_and_critical_on_2():
    game = mined()
    with turn(game):
        pass
    with turn(game, 2, LEGS, R1="advance"):
        game.move(R1=[0, 5])
    assert (condition(game, "R1"), len(markers(game, "mine"))) == ((3, ["legs"], []), 3)


def test_a_mine_is_not_armed_in_the_turn_after_it_is_laid():
    with turn(game := mined(), R1="advance"):
        game.move(R1=[0, 5])
    assert len(markers(game, "mine")) == 4


@pytest.mark.parametrize(("kind", "dice"), [("stasis", []), ("vortex", [LEGS])])
def test_a_missile_that_is_destroyed_opens_its_field_over_its_titan(kind, dice):
    game = facing_off(theirs={"left_carapace": [f"{kind}-missile"]})
    shoot(game, 6, 6, 3, 1, *dice)
    assert markers(game, kind) == [(50, 30)]


def test_a_damaged_mount_holds_its_missile_back():
    game = carrying("warp-missile")
    hurt(game, "I1", damaged=["left-carapace"])
    with turn(game, 1, 1, I1="advance"):
        pass
    assert not game.events("decided", topic="missile")


def relayed(*guides, missiles=1, relays=1, **keys):
    """A wall hides R1, at (90, 30), from I1."""
    mounts = dict.fromkeys(("left_carapace", "right_carapace")[:missiles], ("warp-missile",))
    return facing_off(
        mounts,
        x=90,
        imperial=[titan("guide", *at) for at in guides],
        titans={"guide": {"shields": 0, "devices": ["relay"] * relays}},
        terrain=[block(30, 20, 32, 34, 12)],
        **keys,
    )


def test_relay_fires_a_missile_as_if_from_the_guide():
    launch(game := relayed((53, 50)), 1, guide="I2")
    assert (game.last("launched")["guide"], game.last("launched")["needs"]) == ("I2", 5)


def test_relay_needs_a_guide_within_36_cm_and_in_sight():
    for place in ((58, 50), (45, 28)):
        with turn(game := relayed(place), I1="advance"):
            pass
        assert not game.events("decided", topic="missile")


def test_relays_form_a_chain():
    launch(game := relayed((40, 50), (70, 40)), 1, guide="I3")
    assert game.last("launched")["needs"] == 3


@pytest.mark.parametrize(("relays", "second"), [(1, False), (2, True)])
def test_each_relay_designates_one_target(relays, second):
    game = relayed((55, 50), missiles=2, relays=relays, rebel=[titan("theirs", 90, 50)])
    game.orders(I1="advance")
    game.choose("missile", ("R1", "I2"))
    assert game.until("missile").allows(("R2", "I2")) is second
    assert game.until("missile").allows(("R1", "I2"))


def test_a_mine_that_damages_the_reactor_stops_the_move():
    with turn(game := mined()):
        pass
    with turn(game, 2, 4, 6, 1, 1, R1="charge"):
        game.move(R1=[0, 15])
    assert game.state.poses["R1"].x == pytest.approx(56, abs=1e-3)


def test_a_missile_that_snap_fire_destroys_goes_off_before_its_titan_moves_on():
    game = facing_off(theirs={"left_carapace": ["stasis-missile"]})
    with turn(game, 6, 6, 3, 1, 3, I1="first-fire", R1="charge"):
        game.move(R1=[0, 20])
        game.snap("I1", 0.25)
        game.fire("I1", left_arm="R1")
    assert (game.state.poses["R1"].x, having(game, "frozen")) == (45, ["R1"])


def test_a_titan_whose_only_shot_is_a_missile_may_snap_fire_it_once():
    game = carrying("haywire-missile")
    with turn(game, 2, I1="first-fire", R1="advance"):
        game.move(R1=[0, 8])
        game.snap("I1", 0.5)
        game.choose("missile", ("R1", None))
    assert (game.last("launched")["needs"], game.last("launched")["snap"]) == (3, True)
    with turn(game, I1="first-fire", R1="advance"):
        game.move(R1=[0, 8])
    assert len(game.events("decided", topic="snap-fire")) == 1


def test_a_missile_is_declared_before_the_guns_roll_and_lands_after_them():
    game = facing_off({"left_carapace": ["haywire-missile"]} | LASER, {"shields": 1})
    game.orders(I1="advance")
    game.fire("I1", left_arm="R1")
    with game.rolling(6, 3):
        game.choose("missile", ("R1", None))
    assert condition(game, "R1") == (0, ["mind-impulse-units"], [])


def test_a_missile_that_strikes_cannot_dodge_cover_by_aiming_at_the_ground():
    game = carrying("vortex-missile", terrain=COVER)
    game.orders(I1="advance")
    with game.refuses("that would catch R1: aim at it instead"):
        game.choose("missile", ((45, 30), None))


def test_a_warp_missile_into_a_close_combat_may_fall_on_the_friend():
    game = carrying("warp-missile", imperial=[titan("theirs", 56, 30)])
    launch(game, 3, 5, 2, LEGS)
    assert condition(game, "I2") == (0, ["legs"], [])


def test_shields_may_be_overloaded_against_a_plasma_missile():
    game = carrying("plasma-missile", 3, options={"overload_shields": True})
    with turn(game, 3, *[2, 6, 6] * 5, 4, I1="advance"):
        game.choose("missile", ("R1", None))
        game.choose("overload", 1)
    assert condition(game, "R1")[0] == 3


def test_a_titan_walks_out_of_its_own_vortex_but_into_no_other_field():
    missiles = {"left_carapace": ["vortex-missile"], "right_carapace": ["stasis-missile"]}
    with turn(game := facing_off(missiles), 3, 1, 3, I1="advance"):
        game.choose("missile", ("R1", None))
        game.choose("missile", ((38, 30), None))
    game.orders(R1="advance")
    with game.refuses("strikes stasis-2"):
        game.move(R1=[0, 10])
    assert game.until("move").allows([("R1", [(50, 30, 180), (57, 30, 180)])])


def test_random_fire_looses_missiles_too():
    hurt(game := carrying("warp-missile"), "I1", damaged=["mind-impulse-units"])
    with turn(game, 1, 1, 1, 6, 1, I1="advance"):
        pass
    assert game.last("launched")["target"] == "R1"


def test_a_stasis_field_drifts_off_a_hulk_that_it_has_fallen_on():
    game = facing_off({"left_carapace": ["stasis-missile"]}, rebel=[titan("theirs", 40, 45)])
    take_off(game, "R2", "toppled")
    figure = game.state.forces.units["R2"].figure
    game.state.put_marker(Marker("hulk", MarkerKind.HULK, "rebel", Pose(44, 30), figure=figure))
    launch(game, 3, at=(40, 30))
    with turn(game, 5, 1, 1, 2):
        pass
    assert markers(game, "stasis") == [(37, 30)]

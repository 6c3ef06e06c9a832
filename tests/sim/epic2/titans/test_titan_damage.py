"""Every row of "Reaver and Warhound Titan Damage Table", and repair."""

import pytest

from sim.games.epic2 import factors
from sim.games.epic2.terms import Status
from tests.sim.epic2.harness import model, piece
from tests.sim.epic2.titans.arena import EAST, NORTH, TRUE, Arena, foe, giant

DEBRIS = (*NORTH, 4, 4)
"""It lands at (40, 68)."""


def hurt(part, *dice, others=(), **keys):
    """B1a is a Reaver at (40, 60) with a turbo-laser on its right arm, before any orders."""
    game = Arena([model("reaver", 40, 60)], [foe("land-raider", 100), *others], **keys)
    game.wound(part, *dice, name="B1a")
    return game


def caf(game):
    return factors.own_caf(game.state, game.unit("B1a"))


@pytest.mark.parametrize("die", [1, 2])
@pytest.mark.parametrize("repair", [3, 4])
def test_a_damaged_weapon_is_silent_until_repaired_on_a_4(die, repair):
    game = hurt("right-arm", die).orders()
    assert not game.may_fire("right-arm")
    assert game.may_fire("left-arm")
    game.end_phase(repair)
    assert game.orders().may_fire("right-arm") == (repair == 4)


@pytest.mark.parametrize("dice", [[3], [4], [5, *DEBRIS]])
def test_a_weapon_that_is_destroyed_is_never_repaired(dice):
    game = hurt("right-arm", 1)
    game.wound("right-arm", *dice, name="B1a")
    game.wound("right-arm", 1, name="B1a")
    game.orders().end_phase()
    assert not game.orders().may_fire("right-arm")


@pytest.mark.parametrize(("y", "fates"), [(68.9, {"R2a": "crushed"}), (69.1, {})])
def test_a_weapon_that_is_blown_off_kills_with_no_save(y, fates):
    assert hurt("right-arm", 5, *DEBRIS, others=[foe("terminators", 40, y)]).fates == fates


@pytest.mark.parametrize(
    ("die", "part"), [(1, "reactor"), (3, "reactor"), (4, "head"), (6, "head")]
)
def test_a_flashback(die, part):
    assert hurt("carapace", 6, *DEBRIS, die, 2).wounds() == [("carapace", 6), (part, 2)]


def test_a_damage_roll_counts_as_6_at_most():
    game = Arena([giant("reaver", 40, left_arm="volcano-cannon")], [foe("reaver")]).orders()
    game.fire(("B1a", "left-arm", "R1a"), dice=[3])
    game.aim(1, 2, *TRUE, 5, 5, *DEBRIS, 4, 1)
    assert game.wounds() == [("carapace", 6), ("head", 1)]


@pytest.mark.parametrize("die", [1, 2, 3, 4])
def test_a_breached_reactor_stops_the_titan_until_it_is_repaired(die):
    game = hurt("reactor", die).orders(B1="advance")
    assert not game.moves_at_all()
    assert not game.may_fire("right-arm")
    game.end_phase(4)
    assert game.orders(B1="advance").reaches(20)
    assert game.may_fire("right-arm")
    game.end_phase()


def test_nothing_else_is_repaired_while_the_reactor_is_down():
    game = hurt("reactor", 2, shields=True)
    game.wound("right-arm", 1, name="B1a")
    game.suffer("B1a", shields=3)
    game.orders().end_phase(3)
    assert (game.fates, game.condition("B1a").damaged) == ({}, {"reactor", "right-arm"})
    game.orders().end_phase(4, 4, 5)
    assert game.condition("B1a")[:2] == (4, set())


@pytest.mark.parametrize("die", [3, 4])
def test_a_badly_breached_reactor_has_one_chance(die):
    game = hurt("reactor", die).orders()
    game.end_phase(3, 1, 1, 1)
    assert game.fates == {"B1a": "meltdown"}


def test_an_immobilised_titan_cannot_save_its_reactor():
    game = hurt("reactor", 3).orders()
    game.state.set_status(Status.IMMOBILISED, ["B1a"])
    game.end_phase(1, 1, 1)
    assert game.fates == {"B1a": "meltdown"}


@pytest.mark.parametrize("die", [5, 6])
@pytest.mark.parametrize("save", [3, 4])
def test_a_meltdown_hits_all_within_3d6_with_no_modifier_and_leaves_a_crater(die, save):
    # The base is 3 cm in radius, a stand reaches 1 cm, and the Rhino is hit from behind.
    others = [foe("boyz", 40, 72.9), foe("boyz", 40, 46.9), foe("rhino", 48, 60, 0)]
    game = hurt("reactor", die, 2, 3, 4, save, others=others)
    assert game.fates == {"B1a": "meltdown", "R2a": "blasted"} | (
        {"R4a": "blasted"} if save == 3 else {}
    )
    assert [each.kind for each in game.state.ground.lie(40 + 60j).pieces] == ["crater"]


def test_a_meltdown_takes_one_shield_from_a_titan():
    game = hurt("reactor", 5, 2, 2, 2, others=[foe("warhound", 50)], shields=True)
    assert game.condition("R2a").shields == 1


def test_one_meltdown_sets_off_another():
    # The Warhound has its back to the blast, and the aim dice go up from its legs to its reactor.
    others = [foe("warhound", 50, facing=0), foe("boyz", 60)]
    game = hurt("reactor", 5, 2, 2, 2, 6, 3, 3, 6, 3, 3, 3, others=others)
    assert game.fates == {"B1a": "meltdown", "R2a": "meltdown", "R3a": "blasted"}


def test_a_firer_that_dies_in_its_target_s_meltdown_fires_no_more():
    firer = giant("reaver", 40, left_arm="turbo-laser", right_arm="turbo-laser")
    game = Arena([firer], [foe("reaver", 50, facing=0), foe("rhino", 60, 80)]).orders()
    game.fire(("B1a", "left-arm", "R1a"), ("B1a", "right-arm", "R2a"), dice=[3, 3])
    game.aim(2, 2, *TRUE, 1, 6, 2, 2, 2, *TRUE, 1, 6, *NORTH)
    assert (game.fates, len(game.events("fired"))) == ({"R1a": "meltdown", "B1a": "toppled"}, 1)


@pytest.mark.parametrize(
    ("die", "dazed", "repair"), [(1, True, [4]), (2, True, [4]), (3, False, []), (4, True, [])]
)
def test_a_hit_on_the_head_halves_the_close_assault_factor(die, dazed, repair):
    game = hurt("head", die).orders(B1="advance")
    assert caf(game) == 6
    game.move(B1a=[0, 5], dice=[3] * dazed)
    assert game.state.poses["B1a"].x == (40 if dazed else 45)
    game.end_phase(*repair)
    assert (caf(game), game.condition("B1a").dazed) == ((12, False) if repair else (6, dazed))


def test_a_dazed_crew_moves_and_fires_on_a_4_each():
    game = hurt("head", 4).orders(B1="advance")
    game.move(B1a=[0, 5], dice=[4])
    game.fire(("B1a", "right-arm", "R1a"), dice=[3])
    assert (game.state.poses["B1a"].x, game.events("fired")) == (45, [])
    game.orders().fire(("B1a", "right-arm", "R1a"), dice=[4, 1, 1])
    assert len(game.events("fired")) == 1


@pytest.mark.parametrize(("part", "die"), [("head", 5), ("head", 6), ("legs", 6)])
def test_a_falling_titan_crushes_all_beneath_but_titans(part, die):
    # It lies 6.5 cm long and 6 cm wide.
    others = [foe("terminators", 46.4, 62.9), foe("boyz", 46.6), foe("boyz", 44, 56.9)]
    game = hurt(part, die, *EAST, others=[*others, foe("warhound", 41.5, 64.9)])
    assert game.fates == {"B1a": "toppled", "R2a": "crushed"}


@pytest.mark.parametrize("die", [1, 2])
def test_a_limping_titan_has_half_its_move_and_keeps_out_of_difficult_terrain(die):
    game = hurt("legs", die, terrain=[piece("marsh", 74, 50, 80, 70)])
    assert game.orders(B1="advance").reaches(10)
    assert game.orders(B1="charge").reaches(20)
    with game.refuses("strikes t1"):
        game.orders(B1="advance").move(B1a=[0, 2])


@pytest.mark.parametrize(
    ("die", "order", "roll", "snaps"),
    [
        (3, "charge", 2, True),
        (4, "charge", 3, False),
        (4, "advance", 1, True),
        (3, "advance", 2, False),
        (3, "first-fire", 1, False),
    ],
)
def test_a_weak_leg_snaps_on_0_or_less(die, order, roll, snaps):
    game = hurt("legs", die).orders(B1=order)
    game.end_phase(roll, *EAST * snaps)
    assert game.fates == ({"B1a": "toppled"} if snaps else {})


def test_a_crippled_titan_neither_moves_nor_turns_but_fires():
    game = hurt("legs", 5).orders(B1="advance")
    assert not game.moves_at_all()
    assert game.may_fire("right-arm")
    game.end_phase()


@pytest.mark.parametrize(("options", "shields"), [({}, 2), ({"shield_repair": 4}, 3)])
def test_each_lost_shield_returns_on_a_5(options, shields):
    game = Arena([foe("rhino", 20)], [foe("reaver")], shields=True, options=options).orders()
    game.suffer(shields=0)
    game.end_phase(3, 4, 5, 6)
    assert game.condition().shields == shields

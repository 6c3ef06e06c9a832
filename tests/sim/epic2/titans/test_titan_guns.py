"""The guns, missiles and fittings of "Imperial Titan Weapons"."""

import pytest

from sim.games.epic2.titans.missiles import haul_chance
from terrain import FileError
from tests.sim.epic2.harness import model, piece
from tests.sim.epic2.titans.arena import EAST, NORTH, ON_TARGET, SOUTH, TRUE, Arena, foe, giant

SHOT = ("B1a", "left-arm", "R1a")
DEBRIS = (*NORTH, 6, 6)


def armed(weapon, *foes, order="first-fire", **keys):
    return Arena([giant("warlord", 40, left_arm=weapon)], foes, **keys).orders(B1=order)


@pytest.mark.parametrize(("x", "legal"), [(121, True), (121.1, False)])
def test_range_is_from_base_to_base(x, legal):
    assert armed("turbo-laser", foe("reaver", x)).may_fire("left-arm") == legal


def test_a_barrage_missile_scatters_adds_d6_templates_and_is_spent():
    foes = [foe("reaver", 73, 64), foe("land-raider", 82, 64), foe("boyz", 88, 64)]
    game = armed("barrage-missile", *foes, shields=True)
    game.fire(("B1a", "left-arm", (70, 60)), dice=[4, *NORTH, 2, 2, 2])
    for answer, why in [
        ([(77, 64)], "1.00 cm short of touching"),
        ([(75, 64)], "overlaps by 1.00 cm"),
        ([(76, 64), (82, 64), (88, 64)], "3 templates, limit 2"),
        ([76, 64], "not a point"),
        (None, "must be a list"),
    ]:
        with game.refuses(why):
            game.answer(answer)
    game.answer([(76, 64), (82, 64)], [3, 3, 3, 3])
    assert (game.condition().shields, game.fates) == (2, {"R2a": "shot"})
    game.end_phase(1, 1)
    assert not game.orders().may_fire("left-arm")


def test_a_landing_pad_s_speeder_sees_for_barrages_which_do_not_scatter():
    titan = giant("warlord", 40, left_arm="quake-cannon", left_carapace="landing-pad")
    game = Arena([titan], [foe("boyz")], terrain=[piece("cliff", 55, 40, 58, 80, 20)]).orders()
    speeder = game.unit("B2a")
    assert game.state.forces.detachments["B2"].command
    pose = game.state.poses["B2a"]
    game.state.place(speeder, pose._replace(x=45, y=50))
    assert not game.may_fire("left-arm")
    game.orders().state.place(speeder, pose._replace(x=70, y=90))
    game.fire(SHOT, dice=[3])
    assert (game.last("aimed")["observer"], game.fates) == ("B2a", {"R1a": "shot"})


def test_multi_lasers_fire_first_and_go_with_the_carapace_beneath_them():
    titan = giant("warlord", 40, left_banner="multi-lasers", right_banner="multi-lasers")
    game = Arena([titan], [foe("boyz", 30)]).orders(B1="advance")
    game.wound("right-carapace", 1, name="B1a")
    assert game.last("condition")["destroyed"] == ["right-banner"]
    assert game.until("fire", "B1").facts["segment"] == "first-fire"
    assert (game.may_fire("left-banner"), game.may_fire("right-banner")) == (True, False)


def test_a_deathstrike_halves_the_move_and_fires_only_ahead():
    game = Arena([giant("warlord", 10, head="deathstrike-cannon")], [foe("land-raider", 170)])
    assert game.orders(B1="advance").reaches(7.5)
    assert (game.may_fire("head", (117.5, 86)), game.may_fire("head", (117.5, 88))) == (True, False)
    game.fire(("B1a", "head", "R1a"), dice=[2, 3])
    assert game.fates == {"R1a": "shot"}


@pytest.mark.parametrize(
    ("mounts", "square", "needs", "table"),
    [
        ({"head": "deathstrike-cannon"}, (2, 2), 4, "weapon"),
        ({"head": "combat-head"}, (2, 2), 4, "head"),
        ({"head": "weapon-head"}, (2, 2), 4, "head"),
        ({}, (2, 2), 3, "head"),
        ({"left_carapace": "fire-control"}, (2, 3), 5, "head"),
    ],
)
def test_fittings_change_a_square_s_save_and_table(mounts, square, needs, table):
    game = armed("turbo-laser", giant("warlord", 70, 60, 180, **mounts))
    game.fire((*SHOT, 1), dice=[3])
    game.aim(*square, *TRUE, needs - 1, 1)
    assert (game.last("save")["needs"], game.last("wounded")["table"]) == (needs, table)


def test_a_flashback_reaches_the_crew_of_a_titan_with_a_deathstrike():
    game = armed("turbo-laser", giant("warlord", 70, 60, 180, head="deathstrike-cannon"))
    assert game.wound("left-arm", 6, *DEBRIS, 4, 4).dazed


def test_fire_control_adds_1_to_hit_and_to_barrages():
    mounts = {"left_arm": "turbo-laser", "right_arm": "quake-cannon"}
    titan = giant("warlord", 40, left_carapace="fire-control", **mounts)
    game = Arena([titan], [foe("boyz"), foe("boyz", 70, 80)]).orders()
    game.fire(SHOT, ("B1a", "right-arm", "R2a"), dice=[1, 2, 2])
    assert game.fates == {"R1a": "shot", "R2a": "shot"}


@pytest.mark.parametrize(("save", "fates"), [(3, {"R1a": "shot"}), (4, {})])
def test_a_harpoon_hits_a_vehicle_with_no_roll_once(save, fates):
    game = armed("harpoon-missile", foe("land-raider", 160), foe("rhino", 70, 90))
    game.fire(SHOT, dice=[save])
    assert game.fates == fates
    assert not game.orders().may_fire("left-arm", "R2a")


def test_a_harpoon_takes_only_one_shield():
    game = armed("harpoon-missile", foe("reaver"), shields=True)
    game.fire(SHOT)
    assert (game.condition().shields, game.condition().harpooned) == (3, False)


def harpooned(*others, save=3):
    game = armed("harpoon-missile", foe("reaver"), *others)
    game.fire(SHOT)
    game.aim(1, 2, *TRUE, save)
    return game


def test_a_harpoon_that_is_saved_does_nothing():
    game = harpooned(save=4)
    game.end_phase()
    assert (game.state.owner("R1"), game.wounds()) == ("red", [])


def test_a_harpooned_titan_fights_for_the_enemy_until_it_rolls_a_1():
    game = harpooned(foe("rhino", 60, 80))
    assert game.state.owner("R1") == "red"
    game.end_phase(2)
    assert game.orders().until("fire", "R1").side == "blue"
    assert not game.may_fire("right-arm", "B1a", "R1a")
    game.fire(("R1a", "right-arm", "R2a", 1), dice=[3])
    assert game.fates == {"R2a": "shot"}
    game.end_phase(1)
    assert game.state.owner("R1") == "red"
    game.orders().end_phase()


def test_a_harpooned_titan_fights_a_friend_that_it_touches():
    game = harpooned(foe("boyz", 74.05))
    game.end_phase(6)
    game.orders().fight([1, 1, 1, 1])
    assert game.fates == {"R2a": "assaulted"}


def test_a_harpoon_from_its_own_side_wins_a_titan_back():
    game = harpooned(giant("reaver", 100, 60, 180, left_arm="harpoon-missile"))
    game.end_phase(6)
    game.orders().fire(("R2a", "left-arm", "R1a"))
    game.aim(1, 2, *TRUE, 1)
    game.end_phase()
    assert game.state.owner("R1") == "red"


def test_an_inferno_gun_covers_a_triangle_and_ignores_cover():
    # Its point is at x = 43, so that it is 6 cm wide at x = 68.
    spots = [(67.9, 62.9), (68.1, 60), (55.5, 58.4), (50, 60)]
    game = Arena(
        [giant("warhound", 41, left_arm="inferno-gun"), model("boyz", 60, 60)],
        [foe("boyz", *spot) for spot in spots],
        terrain=[piece("rubble", 47, 50, 70, 70)],
    ).orders()
    game.fire(("B1a", "left-arm", (60, 60)), dice=[4, 4, 3])
    assert game.last("template")["under"] == ["B2a", "R1a", "R4a"]
    assert game.fates == {"B2a": "shot", "R1a": "shot"}


@pytest.mark.parametrize(
    ("order", "fired", "left"), [("advance", 2, 1), ("first-fire", 2, 2), ("advance", 1, 2)]
)
def test_a_plasma_blastgun_recharges_one_die_or_two_on_first_fire(order, fired, left):
    game = armed("plasma-blastgun", foe("land-raider"), order=order)
    game.fire((*SHOT, fired), dice=[1] * fired)
    game.orders().fire(SHOT, dice=[1] * left)
    assert len(game.last("fired")["dice"]) == left


@pytest.mark.parametrize(("weapon", "dice"), [("plasma-cannon", 6), ("plasma-destructor", 4)])
def test_a_big_plasma_weapon_fires_alone_and_a_destructor_halts_its_titan(weapon, dice):
    titan = giant("warlord", 40, left_arm=weapon, right_arm="turbo-laser")
    game = Arena([titan], [foe("land-raider")]).orders()
    with game.refuses("by itself"):
        game.fire(SHOT, ("B1a", "right-arm", "R1a"))
    game.fire(SHOT, dice=[1] * dice)
    assert game.orders(B1="advance").moves_at_all() == (weapon == "plasma-cannon")
    assert game.orders(B1="advance").moves_at_all()


@pytest.mark.parametrize(
    ("order", "dice", "fates", "again"),
    [
        ("advance", [1, 1, 5, 5], {"R1a": "shot"}, True),
        ("advance", [1, 1, 5, 6], {}, True),
        ("advance", [1, 1, 6, 6], {}, False),
        ("first-fire", [1, 1, 1, 5, 6], {"R1a": "shot"}, True),
    ],
)
def test_a_trident_s_tug_of_war(order, dice, fates, again):
    # A Reaver has +12 and a Land Raider +3, so a 2 draws with an 11.
    foes = [foe("land-raider", 60), foe("rhino", 55, 70), foe("boyz", 55, 50)]
    game = Arena([giant("reaver", 40, left_arm="trident")], foes).orders(B1=order)
    assert not game.may_fire("left-arm", "R3a")
    game.fire(SHOT, dice=[3, *dice])
    assert (game.fates, game.orders().may_fire("left-arm", "R2a")) == (fates, again)


@pytest.mark.parametrize(("order", "fails"), [("advance", 5 / 6**4), ("first-fire", 1 / 6**5)])
def test_the_odds_of_that_tug_of_war(order, fails):
    # With a lead of 9, only 2 against 11 or 12, or 3 against 12, does not win.
    game = Arena([giant("reaver", 40, left_arm="trident")], [foe("land-raider", 60)])
    state = game.orders(B1=order).state
    firer, target = state.forces.units["B1a"], state.forces.units["R1a"]
    assert 1 - haul_chance(state, firer, target) == pytest.approx(fails)


def test_a_trident_passes_shields_and_does_the_most_damage():
    game = armed("trident", foe("reaver"), shields=True)
    game.fire(SHOT, dice=[3])
    game.aim(3, 2, *TRUE, 1, 1, 1, 2, 2, *EAST)
    assert (game.wounds(), game.condition().shields) == ([("legs", 6)], 4)


def test_a_trident_that_goes_wide_has_no_tug_of_war():
    game = armed("trident", foe("reaver"))
    game.fire(SHOT, dice=[3])
    game.aim(1, 2, 6, 3)
    assert not game.events("hauled")


@pytest.mark.parametrize(("die", "fates"), [(2, {}), (3, {"R1a": "shot"})])
def test_a_warp_missile_kills_on_a_3_with_no_save_once(die, fates):
    game = armed("warp-missile", foe("land-raider", 160), foe("rhino", 70, 90))
    game.fire(SHOT, dice=[die])
    assert game.fates == fates
    assert not game.orders().may_fire("left-arm", "R2a")


def test_a_warp_missile_fells_a_building_with_no_roll():
    game = armed(
        "warp-missile", foe("rhino", 70, 90), terrain=[piece("building", 60, 55, 70, 65, 5)]
    )
    game.fire(("B1a", "left-arm", "t1"))
    assert game.state.ground.pieces["t1"].kind == "rubble"


@pytest.mark.parametrize(
    ("dice", "wounds"),
    [
        ([1, 3, 1, 3, 1, 5], [("legs", 1), ("legs", 5)]),
        ([1, 3, 3, 3, 5, *EAST], [("head", 5)]),
        ([6, 3, 1, 3, 1, 3], [("left-carapace", 1), ("left-carapace", 3)]),
        ([3, 3, 3, 1], []),
    ],
)
def test_a_warp_missile_passes_shields_and_is_aimed_twice_and_wounds_twice(dice, wounds):
    game = armed("warp-missile", foe("warlord"), shields=True)
    game.fire(SHOT)
    game.aim(1, 2, *dice)
    assert (game.wounds(), game.condition().shields) == (wounds, 6)


def test_a_vortex_needs_first_fire_orders():
    assert not armed("vortex-missile", foe("rhino"), order="advance").may_fire("left-arm")


def test_a_vortex_allows_no_save_and_tears_at_a_titan_d6_times():
    game = armed("vortex-missile", foe("land-raider", 70, 62), foe("reaver", 70, 56), shields=True)
    game.fire(("B1a", "left-arm", (70, 60)), dice=[ON_TARGET, 3, *TRUE, 1, 1, 3, 6, 3, 3])
    assert (game.fates, game.condition("R2a").shields) == ({"R1a": "blasted"}, 0)
    assert game.wounds() == [("legs", 1), ("head", 3)]


def test_a_vortex_stops_when_the_titan_is_gone():
    game = armed("vortex-missile", foe("reaver"))
    game.fire(SHOT, dice=[ON_TARGET, 6, *TRUE, 6, *EAST])
    assert game.fates == {"R1a": "toppled"}


@pytest.mark.parametrize(
    ("dice", "y"),
    [([2], None), ([3], 10), ([4], 10), ([5, *NORTH, 5, 5], 20), ([6, *SOUTH, 6, 6], None)],
)
def test_a_vortex_goes_stays_or_drifts(dice, y):
    game = armed("vortex-missile", foe("rhino", 70, 20))
    game.fire(("B1a", "left-arm", (70, 10)), dice=[ON_TARGET])
    game.end_phase(*dice)
    assert [round(each.pose.y) for each in game.state.markers.values()] == [y] * bool(y)
    assert game.fates == ({"R1a": "blasted"} if y == 20 else {})


def stronghold(turret, *foes):
    card = {"card": "stronghold", "turret": turret, "at": [(40, 60, 0)]}
    return Arena([card], foes).orders()


@pytest.mark.parametrize(
    ("weapon", "dice"),
    [
        ("harpoon-missile", []),
        ("warp-missile", [3]),
        ("trident", [3, 2, 2, 2, 1, 1]),
        ("vortex-missile", [ON_TARGET]),
        ("inferno-gun", [4, 1]),
        ("deathstrike-cannon", [2]),
        ("volcano-cannon", [3]),
    ],
)
def test_a_stronghold_s_turret_fires_a_titan_s_weapon_all_round(weapon, dice):
    game = stronghold(weapon, foe("rhino", 22, 60, 180))
    game.fire(("B1a", weapon, "R1a"), dice=dice)
    assert list(game.fates) == ["R1a"]


@pytest.mark.parametrize("weapon", ["plasma-blastgun", "plasma-cannon", "wrecker", "magnum"])
def test_a_turret_has_no_reactor_and_no_arms(weapon):
    with pytest.raises(FileError, match="weapon for a turret"):
        stronghold(weapon, foe("rhino"))


def test_a_turret_s_trident_can_break():
    game = stronghold("trident", foe("reaver", 60))
    game.fire(("B1a", "trident", "R1a"), dice=[3])
    game.aim(2, 2, *TRUE, 1, 1, 1, 1, 1)
    assert not game.orders().may_fire("trident")

"""The rules sheet's "Barrages and templates", and buildings under fire."""

import cmath
import math

import pytest

from tests.sim.epic2.gunnery import armed, begun, bystander, story
from tests.sim.epic2.harness import model, piece

GUN = "multi-launcher"
WALL = piece("wall", 40, 0, 41, 60, 5)


def battery(count=1, troop="whirlwind"):
    return [each for n in range(count) for each in model(troop, 20, 30 + 4 * n)]


def stand(x, y=30, troop="beastmen"):
    return model(troop, x, y)


def mortar(**figures):
    return armed(**{"effect": "barrage", "to_hit": None, "points": 2} | figures)


def under(game):
    return game.last("template")["under"]


@pytest.mark.parametrize(
    ("points", "needs"), list(enumerate([6, 6, 5, 5, 4, 4, 3, 3, 2, 2, 2], start=1))
)
def test_the_barrage_table(points, needs):
    game = begun([battery(troop="gunner")], [stand(60), stand(62.5)], **mortar(points=points))
    game.fire(("B1a", "gun", "R1a"), dice=[needs - 1, needs])
    assert game.fates == {"R2a": "shot"}


def test_a_battery_adds_its_points_under_one_template():
    game = begun([battery(3)], [stand(60), stand(80)])
    with game.refuses("all of B1 fire under one template"):
        game.fire(("B1a", GUN, "R1a"), ("B1b", GUN, "R2a"))
    with game.refuses("limit 1"):
        game.fire(("B1a", GUN, "R1a"), ("B1a", GUN, "R1a"))
    game.fire(*((name, GUN, "R1a") for name in ("B1a", "B1b", "B1c")), dice=[4])
    assert (game.last("struck")["needs"], game.fates) == (4, {"R1a": "shot"})


def test_a_basilisk_fires_twice():
    game = begun([battery(troop="basilisk")], [stand(60), stand(80)])
    game.fire(("B1a", "earthshaker", "R1a"), ("B1a", "earthshaker-2", "R2a"), dice=[6, 6])
    assert set(game.fates) == {"R1a", "R2a"}


@pytest.mark.parametrize(
    ("troop", "x", "caught"),
    [
        ("beastmen", 63, True),
        ("beastmen", 63.1, False),
        ("reaver", 66, True),
        ("reaver", 66.1, False),
    ],
)
def test_a_template_must_cover_a_centre_but_need_only_touch_a_titan(troop, x, caught):
    game = begun([battery()], [stand(x, troop=troop)])
    game.fire(("B1a", GUN, (60, 30)), dice=[1] * caught)
    assert under(game) == ["R1a"] * caught


def test_friends_are_attacked_and_cover_counts():
    game = begun([battery(), stand(57.5)], [stand(60.5)], terrain=[piece("rubble", 59, 20, 70, 40)])
    game.fire(("B1a", GUN, (59, 30)), dice=[6, 6, 3])
    assert [each["needs"] for each in game.events("struck")] == [6, 7]
    assert game.fates == {"B2a": "shot"}


@pytest.mark.parametrize(
    ("aim", "why"),
    [
        ((171.5, 30), None),
        ((171.6, 30), "limit 150 cm"),
        ((10, 30), "outside its 180° arc"),
        ((60, -1), "off the table"),
    ],
)
def test_where_a_barrage_may_be_laid(aim, why):
    game = begun([battery()], [bystander(170, 118)])
    if why:
        with game.refuses(why):
            game.fire(("B1a", GUN, aim))
    else:
        game.fire(("B1a", GUN, aim))
        assert game.last("aimed")["impact"] == aim


@pytest.mark.parametrize("aim", ["R1a", (61, 30)])
def test_aiming_at_the_ground_is_no_way_to_fire_into_close_combat(aim):
    game = begun([battery(), stand(60, 32)], [stand(60)])
    with game.refuses("Beastmen R1a is in close combat"):
        game.fire(("B1a", GUN, aim))


# Indirect fire


@pytest.mark.parametrize(("order", "spotter"), [("advance", 50), ("first-fire", 30)])
def test_indirect_fire_needs_first_fire_and_a_friend_who_sees(order, spotter):
    game = begun([battery(), stand(spotter, 20)], [stand(80)], {"B1": order}, terrain=[WALL])
    with game.refuses("is hidden by t1"):
        game.fire(("B1a", GUN, "R1a"))


@pytest.mark.parametrize(
    ("dice", "bearing", "distance"),
    [
        ([5, 1], 0, 0),
        ([6, 1], 0, 0),
        ([4, 1, 1, 2, 3], 0, 5),
        ([1, 2, 4, 6, 6], 90, 12),
        ([2, 6, 6, 3, 1], 350, 4),
    ],
)
def test_indirect_fire_scatters(dice, bearing, distance):
    game = begun([battery(), stand(50, 20)], [stand(80)], terrain=[WALL])
    game.fire(("B1a", GUN, "R1a"), dice=dice)
    aimed = game.last("aimed")
    assert (aimed["indirect"], aimed["observer"]) == (True, "B2a")
    shift = cmath.rect(distance, math.radians(bearing))
    assert complex(*aimed["impact"]) == pytest.approx(80 + 30j + shift)


@pytest.mark.parametrize(("terrain", "dice", "save"), [([], [], 4), ([WALL], [5], 2)])
def test_indirect_fire_strikes_the_front_armour(terrain, dice, save):
    game = begun([battery(), stand(50, 20)], [stand(80, troop="land-raider")], terrain=terrain)
    game.fire(("B1a", GUN, "R1a"), dice=[*dice, 6, 6])
    assert game.last("save")["needs"] == save


@pytest.mark.parametrize("names", [("B1a", "B1b"), ("B1b", "B1a")])
def test_a_batterys_fire_comes_from_its_nearest_gun_however_it_is_declared(names):
    guns = model("whirlwind", 50, 30) + model("whirlwind", 50, 38)
    game = begun([guns], [model("land-raider", 56, 30, 180)])
    game.fire(*((name, GUN, "R1a") for name in names), dice=[6, 6])
    assert game.last("save")["needs"] == 2


# Buildings

HOUSE = piece("building", 60, 25, 70, 35, 5)


@pytest.mark.parametrize(
    ("kind", "needs"), [("building", 4 + 2), ("bunker", 3 + 2), ("stronghold", 2 + 2)]
)
@pytest.mark.parametrize("short", [0, 1])
def test_a_building_saves_on_two_dice_or_falls(kind, needs, short):
    game = begun(
        [battery(troop="basilisk")], [bystander(178, 118)], terrain=[HOUSE | {"kind": kind}]
    )
    game.fire(("B1a", "earthshaker", "t1"), dice=[6, 2, needs - 2 - short])
    assert game.state.ground.pieces["t1"].kind == ("rubble" if short else kind)


@pytest.mark.parametrize(("options", "height"), [({}, 0.5), ({"rubble_height": "12mm"}, 1.2)])
def test_the_height_of_rubble_is_an_option(options, height):
    red = [bystander(178, 118)]
    game = begun([battery(troop="basilisk")], red, terrain=[HOUSE], options=options)
    game.fire(("B1a", "earthshaker", "t1"), dice=[6, 1, 1])
    assert game.state.ground.pieces["t1"].height == pytest.approx(height)


def test_those_in_a_falling_building_die_unless_they_pass_an_unmodified_save():
    red = [
        stand(61.5, y, troop)
        for y, troop in ((26.5, "boyz"), (30, "terminators"), (33.5, "terminators"))
    ]
    game = begun([battery(troop="basilisk")], red, terrain=[HOUSE])
    game.fire(("B1a", "earthshaker", "t1"), ("B1a", "earthshaker-2", "t1"), dice=[6, 1, 1, 4, 3])
    assert game.fates == {"R1a": "buried", "R3a": "buried"}
    assert len(game.events("battered")) == 1


def test_ordinary_guns_cannot_fire_at_buildings():
    game = begun([model("land-raider", 20, 30)], [stand(50, 50)], terrain=[HOUSE])
    with game.refuses("'t1' is not among the choices"):
        game.fire(("B1a", "twin-lascannon", "t1"))


def test_a_volley_strikes_the_table_as_it_was_declared():
    """The second shell does not catch those whom the first has thrown out of their Rhino."""
    mounted = {"models": {"terminators": 1, "rhino": 1}, "mounted": True, "at": [(60, 30, 180)]}
    game = begun([battery(troop="basilisk")], [mounted, stand(90)])
    game.fire(("B1a", "earthshaker", "R1b"), ("B1a", "earthshaker-2", "R1b"), dice=[6, 1, 4])
    assert (game.fates, under(game)) == ({"R1b": "shot"}, [])


def test_a_salvo_still_falls_when_its_first_missile_kills_the_firer():
    keys = mortar(effect="salvo", points=8, save=-6)
    game = begun([battery(troop="gunner"), bystander(5, 5)], [stand(28), bystander()], **keys)
    game.fire(("B1a", "gun", (22, 30)), dice=[1])
    with game.refuses("template 1 is 1.00 cm short of touching"):
        game.answer([(29, 30)])
    game.answer([(28, 30)], dice=[3, 3])
    assert set(game.fates) == {"B1a", "R1a"}


def test_a_gun_that_its_own_detachment_has_killed_does_not_fire():
    game = begun([battery() + stand(26, 34, "cultists")], [stand(50, troop="cultists")])
    game.fire(("B1a", GUN, (26, 34)), ("B1b", "small-arms", "R1a"), dice=[6])
    assert (game.fates, game.events("fired")) == ({"B1b": "shot"}, [])


def test_the_story_of_a_barrage():
    red = [stand(60), model("rhino", 62.5, 30, 180), stand(60, 70, "cultists")]
    game = begun(
        [battery(2, "basilisk"), stand(20, 70, "cultists")], red, {"R3": "advance", "B2": "advance"}
    )
    shots = [(name, "earthshaker", "R1a") for name in ("B1a", "B1b")]
    game.fire(*shots, ("B1a", "earthshaker-2", (90, 50)), dice=[4, 5, 3])
    assert story(game)[-7:] == [
        "Battery B1 fires its earthshaker at Beastmen R1a.",
        "It misses Beastmen R1a (4, needing 5).",
        "It hits Rhino R2a (5, needing 5).",
        "Rhino R2a fails its save (3, needing 6).",
        "Rhino R2a is destroyed.",
        "Basilisk B1a fires its earthshaker at (90, 50).",
        "Nothing is under the template.",
    ]

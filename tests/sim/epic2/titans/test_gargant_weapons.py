"""Each weapon of "Gargant Weapons"."""

import pytest

from sim.games.epic2 import auras
from sim.games.epic2.terms import Status
from tests.sim.epic2.harness import model, piece
from tests.sim.epic2.titans.arena import EAST, NORTH, ON_TARGET, TRUE, Arena, foe, giant

GAZE = ("B1a", "head", "R1a", 1)
LIFT = ("B1a", "left-arm", (70, 60))


def armed(foes, load=None, shields=False, terrain=(), fields=(), **mounts):
    dice = [1, *fields] * shields
    gargant = giant("great-gargant", 40, **mounts)
    game = Arena([gargant], foes, shields=shields, terrain=terrain, dice=dice).orders()
    if load:
        game.choose("load", load)
    return game


def held(game):
    return game.state.having("held")


@pytest.mark.parametrize(
    ("troop", "dice", "result"),
    [
        ("land-raider", [3], None),
        ("land-raider", [4, 4], None),
        ("land-raider", [4, 3, 4], "held"),
        ("land-raider", [4, 3, 5], "squashed"),
        ("cultists", [4, 3], "held"),
        ("cultists", [4, 4], "squashed"),
        ("reaver", [4, 3], None),
        ("reaver", [4, 2, 4], "held"),
        ("warhound", [4, 3, 5], "squashed"),
        ("great-gargant", [4, 2, 5], "squashed"),
    ],
)
def test_the_gaze_passes_shields_and_a_titan_has_its_best_save(troop, dice, result):
    game = armed([foe(troop)], shields=True, fields=[1] * ("gargant" in troop), head="gaze-of-gork")
    game.fire(GAZE, dice=dice)
    assert ("squashed" if game.fates else "held" if held(game) else None) == result


def test_an_immobilised_titan_keeps_its_shields_and_does_nothing_for_a_turn():
    game = armed([foe("reaver")], shields=True, left_arm="deth-kannon", head="gaze-of-gork")
    game.fire(GAZE, dice=[4, 1, 1])
    assert not game.orders(R1="advance").moves_at_all("R1")
    game.fire(("B1a", "left-arm", "R1a"), dice=[3])
    assert not game.may_fire("right-arm", "B1a", "R1a")
    game.end_phase()
    assert game.condition().shields == 3
    assert game.orders(R1="advance").moves_at_all("R1")


def test_orks_within_25_cm_of_a_gork_head_need_no_morale_test():
    orks = [model("boyz", 40, 89.5), model("boyz", 40, 30.4)]
    game = Arena([giant("great-gargant", 40, head="gaze-of-gork"), *orks], [foe("rhino")])
    assert [bool(auras.inspiration(game.state, name)) for name in ("B2", "B3")] == [True, False]


def test_a_gutbuster_fires_what_it_holds_and_takes_a_turn_to_reload():
    game = armed([foe("land-raider")], "explosive", belly="gutbuster")
    assert not game.may_fire("belly ball")
    with game.refuses("in only one way"):
        game.fire(("B1a", "belly explosive", "R1a"), ("B1a", "belly battle-cannon", "R1a"))
    game.fire(("B1a", "belly battle-cannon", "R1a"), dice=[4, 4, 4])
    game.orders().fire(("B1a", "belly explosive", "R1a"), dice=[2])
    assert not game.orders().may_fire("belly explosive")
    assert game.may_fire("belly battle-cannon")
    game.orders().choose("load", "ball")
    assert game.may_fire("belly ball")
    assert [each["turn"] for each in game.events("loaded")] == [1, 4]


def test_an_immobilised_gargant_does_not_reload():
    game = armed([foe("land-raider")], "explosive", belly="gutbuster")
    game.fire(("B1a", "belly explosive", "R1a"), dice=[2])
    game.state.set_status(Status.HELD, ["B1a"])
    game.orders().orders().orders().choose("load", "ball")
    assert [each["turn"] for each in game.events("loaded")] == [1, 4]


def test_an_explosive_round_is_12_cm_across_and_improves_saves():
    foes = [foe("rhino", 75.9), foe("rhino", 70, 65.9), foe("boyz", 70, 53.9)]
    game = armed(foes, "explosive", belly="gutbuster")
    game.fire(("B1a", "belly explosive", (70, 60)), dice=[3, 2, 3, 3])
    assert game.fates == {"R1a": "shot"}


def test_a_ball_scatters_and_rolls_4d6_straight_on_hitting_each_thing_once():
    foes = [foe("land-raider", 74), foe("boyz", 80, 61.4), foe("boyz", 80, 58.4)]
    foes += [foe("boyz", 85.4), foe("boyz", 88)]
    game = armed(foes, "ball", belly="gutbuster")
    game.fire(("B1a", "belly ball", (70, 60)), dice=[4, *EAST, 2, 2, 6, 1, 2, 3, 4])
    assert game.last("save")["needs"] == 6
    assert game.fates == {"R2a": "shot", "R4a": "shot"}


def test_a_ball_batters_buildings_at_minus_4():
    house = piece("building", 75, 55, 85, 65, 5)
    game = armed([foe("boyz")], "ball", terrain=[house], belly="gutbuster")
    game.fire(("B1a", "belly ball", "R1a"), dice=[ON_TARGET, 2, 2, 2, 2, 3, 4])
    assert (game.last("battered")["needs"], game.state.ground.pieces["t1"].kind) == (8, "rubble")


@pytest.mark.parametrize(
    ("troop", "dice", "wounds"),
    [
        ("reaver", [6], []),
        ("reaver", [5, 1], [("legs", 1)]),
        ("great-gargant", [1], [("left-foot", 1)]),
    ],
)
def test_a_ball_knocks_down_every_shield_and_strikes_the_legs(troop, dice, wounds):
    fields = [6] * ("gargant" in troop)
    game = armed([foe(troop)], "ball", shields=True, fields=fields, belly="gutbuster")
    game.fire(("B1a", "belly ball", "R1a"), dice=[ON_TARGET, *dice, 1, 1, 1, 1])
    assert (game.condition().shields, game.wounds()) == (0, wounds)


@pytest.mark.parametrize(
    ("shields", "dice", "wounds"),
    [
        (0, [2], []),
        (0, [3, 1], [("legs", 4)]),
        (0, [3, 3, *EAST], [("legs", 6)]),
        (0, [3, 6, *EAST], [("legs", 6)]),
        (1, [3], []),
    ],
)
def test_chainshot_wounds_the_legs_of_an_unshielded_titan_at_plus_3(shields, dice, wounds):
    game = armed([foe("reaver")], "chainshot", belly="gutbuster")
    game.suffer(shields=shields)
    game.fire(("B1a", "belly chainshot", "R1a"), dice=dice)
    assert (game.wounds(), game.condition().shields) == (wounds, shields)


@pytest.mark.parametrize(
    ("troop", "terrain"),
    [("land-raider", []), ("great-gargant", []), ("reaver", [piece("wall", 55, 40, 56, 80, 0.5)])],
)
def test_chainshot_is_only_for_a_titan_whose_legs_are_in_clear_view(troop, terrain):
    game = armed([foe(troop)], "chainshot", terrain=terrain, belly="gutbuster")
    assert (game.may_fire("belly chainshot"), game.may_fire("belly battle-cannon")) == (False, True)


def test_a_magnum_is_loaded_with_the_orders_and_fires_every_turn():
    game = armed([foe("land-raider")], "armour-piercing", left_arm="magnum")
    assert not game.may_fire("left-arm high-explosive")
    game.fire(("B1a", "left-arm armour-piercing", "R1a"), dice=[3, 5])
    game.orders().choose("load", "high-explosive")
    game.fire(("B1a", "left-arm high-explosive", "R1a"), dice=[3, 1])
    assert [each["needs"] for each in game.events("save")] == [5, 2]
    assert game.fates == {"R1a": "shot"}


@pytest.mark.parametrize(("mount", "load"), [("magnum", "high-explosive"), ("lifta-droppa", None)])
def test_a_gargant_never_fires_indirectly(mount, load):
    cliff = piece("cliff", 55, 40, 58, 80, 20)
    game = armed([foe("rhino")], load, terrain=[cliff], left_arm=mount)
    assert not game.may_fire(f"left-arm {load or ''}")


def test_a_lifta_droppa_lifts_what_it_touches_hits_and_latches_on_to():
    foes = [foe("boyz", 70, 63.9), foe("boyz", 70, 55.9), foe("land-raider", 67), foe("boyz", 70)]
    game = armed([*foes, foe("warhound", 74.5)], left_arm="lifta-droppa")
    game.fire(LIFT, dice=[4, 4, 6, 3])
    assert game.fates == {"R1a": "dropped"}
    for answer, why in [((76.1, 60), "6.10 cm away, limit 6 cm"), ("R1a", "not a point")]:
        with game.refuses(why):
            game.answer(answer)
    with game.refuses("not a point"):
        game.answer((float("nan"), 60))
    game.answer((64, 60), [4, *NORTH, 6, 6])
    assert game.last("dropped")["impact"] == pytest.approx((64, 72))


def test_a_lifta_droppa_that_lifts_nothing_drops_nothing():
    game = armed([foe("boyz")], left_arm="lifta-droppa")
    game.fire(LIFT, dice=[3])
    assert game.asked[0] != "drop"


def test_passengers_fall_with_their_transport():
    card = {"models": {"terminators": 1, "rhino": 1}, "mounted": True, "at": [(70, 60, 180)]}
    game = armed([card], left_arm="lifta-droppa")
    game.fire(LIFT, dice=[4])
    assert game.fates == {"R1a": "dropped", "R1b": "dropped"}


@pytest.mark.parametrize(
    ("lifted", "below", "die", "crushed"),
    [
        ("leman-russ", "rhino", 4, True),
        ("leman-russ", "rhino", 3, False),
        ("leman-russ", "leman-russ", 4, True),
        ("leman-russ", "land-raider", 4, False),
        ("boyz", "boyz", 4, True),
        ("boyz", "basilisk", 4, False),
    ],
)
def test_only_a_better_save_than_what_falls_is_any_use(lifted, below, die, crushed):
    game = armed([foe(lifted), foe(below, 70, 66)], left_arm="lifta-droppa")
    game.fire(LIFT, dice=[4])
    game.answer((70, 66), [ON_TARGET, die])
    assert ("R2a" in game.fates) == crushed


@pytest.mark.parametrize(
    ("shields", "dice", "wounds"), [(1, [], []), (0, [*TRUE, 1], [("legs", 1)]), (0, [6, 3], [])]
)
def test_debris_on_a_titan(shields, dice, wounds):
    # A Land Raider saves on 2, as do a Reaver's legs. Its head saves on 1.
    game = armed([foe("land-raider"), foe("reaver", 70, 68)], left_arm="lifta-droppa")
    game.suffer("R2a", shields=shields)
    game.fire(LIFT, dice=[4, 5])
    game.answer((70, 66), [ON_TARGET, 4, *dice])
    assert (game.wounds(), game.condition("R2a").shields) == (wounds, 0)


def test_the_beam_and_the_debris_batter_buildings_with_no_modifier():
    house = piece("building", 72, 55, 80, 65, 5)
    game = armed([foe("boyz")], terrain=[house], left_arm="lifta-droppa")
    game.fire(LIFT, dice=[4, 4, 2, 2])
    game.answer((76, 60), [ON_TARGET, 4, 1, 2])
    assert [(each["needs"], each["saved"]) for each in game.events("battered")] == [
        (4, True),
        (4, False),
    ]


def test_a_lifta_droppa_grabs_titans_and_buildings():
    game = armed([foe("reaver", 46.55)], left_arm="lifta-droppa")
    game.fight([1, 1, 1, 1, 3, 3, *NORTH], ("blow", "grab"), ("strike", 2, 2))
    assert game.wounds() == [("head", 6)]
    house = piece("building", 43.55, 55, 50, 65, 5)
    game = armed([foe("rhino", 150)], terrain=[house], left_arm="lifta-droppa")
    game.fight([4, 4], ("demolish", "t1"))
    assert game.last("battered")["needs"] == 8


@pytest.mark.parametrize(("lost", "needs"), [([], [2, 3, 4]), (["left-turret"], [3, 4, 4])])
def test_an_observation_turret_adds_1_against_one_target(lost, needs):
    mounts = {"left_turret": "observation-turret", "head": "battle-cannon-turret"}
    foes = [foe("land-raider"), foe("land-raider", 70, 50)]
    game = armed(foes, left_arm="deth-kannon", right_arm="ripper-fist", **mounts)
    game.suffer("B1a", destroyed=frozenset(lost))
    shots = ("B1a", "left-arm", "R1a"), ("B1a", "head", "R1a"), ("B1a", "right-arm", "R2a")
    game.fire(*shots, dice=[1] * 4)
    assert [each["needs"] for each in game.events("fired")] == needs


def test_a_scorcher_ignores_cover():
    rubble = piece("rubble", 65, 55, 75, 65)
    game = armed([foe("boyz")], terrain=[rubble], left_turret="scorcher", left_arm="deth-kannon")
    game.fire(("B1a", "left-arm", "R1a"), ("B1a", "left-turret", "R1a"), dice=[3, 2, 3])
    assert ([each["needs"] for each in game.events("fired")], game.fates) == (
        [4, 3],
        {"R1a": "shot"},
    )


@pytest.mark.parametrize("fires", [True, False])
def test_a_ripper_fist_fires_or_adds_a_die(fires):
    game = armed([foe("reaver", 46.55), foe("boyz", 40, 90)], left_arm="ripper-fist")
    if fires:
        game.fire(("B1a", "left-arm", "R1a"), dice=[1, 1])
    game.fight([2, 2, 1, 6] if fires else [1, 1, 2, 1, 6])
    assert game.last("assault")["scores"] == [19, 19]

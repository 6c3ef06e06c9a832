"""The rules sheet's "Shooting", but for templates."""

import icepool
import pytest

from sim.engine.errors import IllegalAnswerError
from sim.games.epic2.terms import Order, Shot
from tests.sim.epic2.gunnery import armed, begun, bystander, ruling, story
from tests.sim.epic2.harness import model, piece

GUN, ARMS = "twin-lascannon", "small-arms"


def raider(x=20, y=30, facing=0):
    return model("land-raider", x, y, facing)


def stand(x, y=30, troop="tactical-marines"):
    return model(troop, x, y)


def firers(game):
    return [each["subject"] for each in game.events("decided", topic="fire")]


# Segments


@pytest.mark.parametrize(
    ("first", "sequence"),
    [("blue", ["B1", "R1", "B2", "B3", "R2"]), ("red", ["R1", "B1", "B2", "R2", "B3"])],
)
def test_sides_alternate_in_each_segment_from_the_side_that_moved_first(first, sequence):
    blue, red = [stand(20, y) for y in (20, 30, 40, 50)], [stand(50, y) for y in (20, 30)]
    game = begun(blue, red, {"B3": "advance", "B4": "charge", "R2": "advance"}, first=first)
    game.end_turn()
    assert firers(game) == sequence


def test_a_loss_is_removed_before_it_can_answer():
    game = begun([stand(20)], [stand(50), bystander()])
    game.fire(("B1a", ARMS, "R1a"), dice=[5])
    game.end_turn()
    assert (firers(game), game.fates) == (["B1"], {"R1a": "shot"})


def test_a_detachment_with_no_target_does_not_use_up_its_sides_go():
    game = begun([raider(20, 30, 180), stand(20, 60)], [stand(50, 60)])
    game.end_turn()
    assert firers(game) == ["B2", "R1"]


def test_bolters_fire_first_even_on_an_advance():
    game = begun([raider()], [stand(30, troop="beastmen")], {"B1": "advance"})
    with game.refuses("fires its lascannon in the advance segment"):
        game.fire(("B1a", GUN, "R1a"))
    game.fire(("B1a", "bolter", "R1a"), dice=[5])
    with game.refuses("has used its bolter"):
        game.fire(("B1a", "bolter", "R1a"))
    game.fire(("B1a", GUN, "R1a"), dice=[5, 1])
    assert game.fates == {"R1a": "shot"}


def test_falling_back_costs_one_to_hit():
    game = begun([stand(20)], [stand(50)])
    game.state.orders["B1"] = Order.FALL_BACK
    assert ruling(game, "B1a", ARMS, "R1a").modifiers == {"falling back": -1}


# Range, arcs and sight


@pytest.mark.parametrize(("x", "verdict"), [(72, "exposed"), (72.01, "out of range")])
def test_range_is_between_base_edges(x, verdict):
    assert ruling(begun([stand(20)], [stand(x)]), "B1a", ARMS, "R1a").verdict == verdict


@pytest.mark.parametrize(
    ("troop", "mount", "x", "fires"),
    [
        ("land-raider", GUN, 49.1, True),  # 0.1 cm of the stand is ahead of the tank's centre
        ("land-raider", GUN, 48.9, False),
        ("land-raider", "bolter", 45, True),
        ("leman-russ", "battle-cannon", 40, True),
        ("leman-russ", "lascannon", 40, False),
        ("tactical-marines", ARMS, 40, True),
    ],
)
def test_arcs(troop, mount, x, fires):
    game = begun([model(troop, 50, 30)], [stand(x, 40)])
    assert ruling(game, "B1a", mount, "R1a").verdict == ("exposed" if fires else "out of arc")


@pytest.mark.parametrize(
    ("between", "seen"), [("beastmen", True), ("land-raider", False), ("reaver", False)]
)
def test_vehicles_and_titans_block_sight_and_infantry_does_not(between, seen):
    game = begun([stand(20)], [stand(60), model(between, 40, 30, 90)])
    assert ruling(game, "B1a", ARMS, "R1a").can_fire == seen


@pytest.mark.parametrize(("height", "seen"), [(3.6, True), (3.7, False)])
def test_a_titan_sees_over_a_low_wall(height, seen):
    # From 6.5 high at x = 23 to 0.8 high at x = 63, the line is 3.65 high at x = 43.
    wall = piece("wall", 42.9, 0, 43, 120, height)
    game = begun([stand(62)], [model("reaver", 20, 30)], terrain=[wall])
    assert ruling(game, "B1a", ARMS, "R1a").can_fire == seen


@pytest.mark.parametrize(("x", "seen"), [(24, True), (10, False)])
def test_a_hill_hides_what_is_behind_it_and_lifts_what_is_on_it(x, seen):
    terrain = [piece("hill", 15, 0, 25, 120, 4), piece("wall", 35, 0, 36, 120, 2)]
    game = begun([stand(x)], [stand(55)], terrain=terrain)
    assert ruling(game, "B1a", ARMS, "R1a").can_fire == seen


@pytest.mark.parametrize("kind", ["woods", "building"])
@pytest.mark.parametrize(("x", "seen"), [(42.9, True), (43.1, False), (62, False)])
def test_sight_goes_2_cm_into_woods_and_buildings_and_never_through(kind, x, seen):
    game = begun([stand(20)], [stand(x)], terrain=[piece(kind, 40, 0, 60, 120, 4)])
    assert ruling(game, "B1a", ARMS, "R1a").can_fire == seen
    assert ruling(game, "R1a", ARMS, "B1a").can_fire == seen


@pytest.mark.parametrize(("x", "seen"), [(54, True), (54.1, False)])
def test_deep_in_one_wood_models_see_2_cm(x, seen):
    game = begun([stand(50)], [stand(x)], terrain=[piece("woods", 40, 0, 60, 120, 3)])
    assert ruling(game, "B1a", ARMS, "R1a").can_fire == seen
    game.end_turn()
    assert firers(game) == ["B1", "R1"] * seen


# To hit


@pytest.mark.parametrize(
    ("kinds", "needs"),
    [
        (["road"], 5),
        (["marsh"], 5),
        (["woods"], 6),
        (["rubble"], 6),
        (["crater"], 6),
        (["building"], 7),
        (["woods", "building", "rubble"], 7),
    ],
)
def test_only_the_worst_cover_counts(kinds, needs):
    terrain = [piece(kind, 49, 20, 60, 40, 0.5) for kind in kinds]
    assert (
        ruling(begun([stand(20)], [stand(50.5)], terrain=terrain), "B1a", ARMS, "R1a").needs
        == needs
    )


@pytest.mark.parametrize(
    ("needs", "dice", "hits"),
    [
        (2, [1], 0),
        (2, [2], 1),
        (6, [5], 0),
        (6, [6], 1),
        (7, [5], 0),
        (7, [6, 3], 0),
        (7, [6, 4], 1),
        (8, [6, 4], 0),
        (8, [6, 5], 1),
        (9, [6, 5], 0),
        (9, [6, 6], 1),
    ],
)
def test_rolls_to_hit(needs, dice, hits):
    game = begun([model("gunner", 20, 30)], [stand(50)], **armed(to_hit=needs))
    game.fire(("B1a", "gun", "R1a"), dice=dice)
    assert (game.last("fired")["hits"], len(game.fates)) == (hits, hits)


def test_a_ten_cannot_be_rolled():
    cover = [piece("rubble", 45, 20, 60, 40)]
    game = begun([model("gunner", 20, 30)], [stand(50)], terrain=cover, **armed(to_hit=9))
    game.fire(("B1a", "gun", "R1a"))
    assert game.last("fired")["text"].endswith("R1a (27.5 cm), but cannot roll 10.")


def test_dice_may_be_split_but_not_multiplied():
    game = begun([raider()], [stand(50, 28) + stand(50, 32)])
    with game.refuses("rolls 3 dice for its lascannon, limit 2"):
        game.fire(("B1a", GUN, "R1a", 1), ("B1a", GUN, "R1b"))
    game.fire(("B1a", GUN, "R1a", 1), ("B1a", GUN, "R1b", 1), dice=[4, 5])
    assert game.fates == {"R1b": "shot"}
    assert game.last("fired")["kill"] == pytest.approx(1 / 3, abs=1e-6)


def test_a_shot_at_a_target_that_has_just_died_is_wasted():
    game = begun([raider(20, 28) + raider(20, 32)], [model("rhino", 60, 30, 180), bystander()])
    game.fire(("B1a", GUN, "R1a"), ("B1b", GUN, "R1a"), dice=[5, 5, 1])
    assert len(game.events("fired")) == 1


# Saves


@pytest.mark.parametrize(
    ("troop", "facing", "modifier", "needs"),
    [
        ("land-raider", 180, -2, 4),
        ("land-raider", 135, -2, 4),
        ("land-raider", 134, -2, 5),
        ("land-raider", 270, -2, 5),
        ("land-raider", 45, -2, 5),
        ("land-raider", 44, -2, 6),
        ("gorgon", 0, -2, 3),
        ("terminators", 0, -1, 5),
        ("terminators", 0, -4, 6),
        ("rhino", 180, 1, 3),
    ],
)
def test_saves(troop, facing, modifier, needs):
    red = [model(troop, 50, 30, facing), bystander()]
    game = begun([model("gunner", 20, 30)], red, **armed(save=modifier, dice=2))
    game.fire(("B1a", "gun", "R1a"), dice=[6, 6, needs, needs - 1])
    assert [each["saved"] for each in game.events("save", needs=needs)] == [True, False]
    assert game.fates == {"R1a": "shot"}


@pytest.mark.parametrize(("troop", "modifier", "dies"), [("gorgon", 0, False), ("rhino", -3, True)])
def test_no_die_is_rolled_for_a_certain_save_or_a_hopeless_one(troop, modifier, dies):
    game = begun([model("gunner", 20, 30)], [model(troop, 50, 30, 180)], **armed(save=modifier))
    game.fire(("B1a", "gun", "R1a"), dice=[6])
    assert bool(game.fates) == dies


@pytest.mark.parametrize("needs", [2, 5, 7, 8, 9])
@pytest.mark.parametrize(
    ("troop", "save", "medic"),
    [("beastmen", 7, 7), ("land-raider", 6, 7), ("gorgon", 3, 7), ("ragnar", 4, 5)],
)
def test_the_chance_of_a_kill_is_exact(needs, troop, save, medic):
    d6 = icepool.d6
    hit = d6 >= needs if needs <= 6 else (d6 == 6) & (d6 >= {7: 4, 8: 5, 9: 6}[needs])
    kills = 3 @ (hit & (d6 < save) & (d6 < medic))
    red = [stand(50, 30, troop), stand(55, 40, "ulrik")]
    game = begun([model("gunner", 20, 30)], red, **armed(to_hit=needs, dice=3, save=-2))
    assert ruling(game, "B1a", "gun", "R1a").kill == pytest.approx(float(1 - kills.probability(0)))


# Who may be shot at


@pytest.mark.parametrize(
    ("friend", "x", "y", "spared"),
    [
        ("boyz", 45, 35, True),
        ("boyz", 55, 35, False),  # the Nobz are the nearest target
        ("boyz", 38, 30, True),
        ("boyz", 37.9, 30, False),
        ("battlewagon", 45, 35, False),
    ],
)
def test_a_command_unit_is_spared_among_friends_of_its_size(friend, x, y, spared):
    game = begun([stand(20)], [stand(50, troop="nobz"), stand(x, y, friend)])
    assert game.until("fire", "B1").allows([("B1a", ARMS, None, "R1a")]) != spared


def test_outsiders_cannot_fire_into_close_combat_but_the_charged_can():
    game = begun([stand(20), stand(20, 50)], [stand(22, troop="beastmen"), stand(40, 50)])
    with game.refuses("Beastmen R1a is in close combat"):
        game.fire(("B2a", ARMS, "R1a"))
    game.answer(())
    with game.refuses("is pinned, and can fire only at those that it fights"):
        game.fire(("B1a", ARMS, "R2a"))
    game.fire(("B1a", ARMS, "R1a"), dice=[5])
    assert game.fates == {"R1a": "shot"}


def test_a_titan_in_close_combat_can_be_shot_at():
    game = begun([stand(46), stand(30, 50)], [model("reaver", 50, 30)])
    assert game.until("fire", "B2").allows([("B2a", ARMS, None, "R1a")])


@pytest.mark.parametrize(
    ("troop", "orders"), [("marine-hq", {}), ("devastators", {"B1": "advance"})]
)
def test_the_engaged_hold_their_fire_unless_on_first_fire(troop, orders):
    game = begun([stand(20, troop=troop)], [stand(22, troop="beastmen")], orders | {"R1": "charge"})
    with game.rolling(*([1, 1, 1, 1] if troop == "marine-hq" else [2, 2, 1, 1])):
        game.end_turn()
    assert (firers(game), game.fates) == ([], {})


# Pop-ups


def test_a_skimmer_pops_up_for_the_first_fire_segment_only():
    red = [stand(40), stand(45, 50), stand(45, 10)]
    terrain = [piece("wall", 25, 0, 26, 120, 6), piece("rubble", 15, 25, 24, 35)]
    game = begun([model("land-speeder", 20, 30)], red, {"R3": "advance"}, terrain=terrain)
    assert not ruling(game, "B1a", "multi-melta", "R1a").can_fire
    game.choose("pop-up", ["B1"])
    assert ruling(game, "R2a", ARMS, "B1a").needs == 5  # it has left the rubble behind
    game.fire(("B1a", "multi-melta", "R1a"), dice=[3])
    game.end_turn()
    assert (firers(game), game.fates) == (["B1", "R2"], {"R1a": "shot"})


def test_popping_up_needs_first_fire_orders():
    game = begun([model("land-speeder", 20, 30)], [stand(40)], {"B1": "advance"})
    game.end_turn()
    assert not game.events("decided", topic="pop-up")


# Passengers


@pytest.mark.parametrize(
    ("troop", "dice", "lives"),
    [("tactical-marines", [], False), ("terminators", [3], False), ("terminators", [4], True)],
)
def test_passengers_die_with_their_transport_unless_they_save(troop, dice, lives):
    mounted = {"models": {troop: 1, "rhino": 1}, "mounted": True, "at": [(60, 30, 180)]}
    game = begun([raider()], [mounted, stand(90)])
    game.fire(("B1a", GUN, "R1b"), dice=[5, 1, 5, *dice])
    assert game.fates == {"R1b": "shot"} | ({} if lives else {"R1a": "with-transport"})
    assert ("R1a" in game.state.poses) == lives
    assert story(game).index("Rhino R1b is destroyed.") == 1 + story(game).index(
        "Rhino R1b fails its save (5, needing 6)."
    )


# Malformed answers


def test_every_malformed_shot_is_refused_as_illegal():
    junk = [None, 0, -1, 9, 1.5, float("nan"), "", "B1a", "t9", [], [[]], {}, {1}, [1, "a"], b"x"]
    junk += [(1e300, 0), [None, None], object()]
    blue = [raider() + model("whirlwind", 20, 35)]
    decision = begun(blue, [stand(50)]).until("fire", "B1")
    for good in (["B1a", GUN, None, "R1a", 1], ["B1b", "multi-launcher", None, "R1a", None]):
        assert decision.allows([good])
        shots = [[*good[:n], bad, *good[n + 1 :]] for n in range(5) for bad in junk]
        shots = [each for each in shots if each != good and each != [*good[:4], None]]
        for shot in [*junk, good[:3], [*good, 1], *shots, *(Shot(*each) for each in shots)]:
            with pytest.raises(IllegalAnswerError, match=r"^[A-Z][\w ]+: "):
                decision.check([shot])

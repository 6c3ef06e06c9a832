"""The fighting of "Daemon Engines of Tzeentch"."""

import pytest

from sim.games.epic2.rulings import Gunnery
from sim.games.epic2.terms import Order, Status
from tests.sim.epic2.gunnery import begun, bystander, ruling
from tests.sim.epic2.harness import model, piece

ARMS, FLAME = "small-arms", "flame-cannon"


def stand(x, y=30, troop="tactical-marines"):
    return model(troop, x, y)


def towers(apart=14):
    return model("silver-tower", 50, 30 - apart / 2) + model("silver-tower", 50, 30 + apart / 2)


def flown(troop, red, level=None, **keys):
    """A flier that has come 30 cm east, to (50, 30)."""
    game = begun([model(troop, 20, 30), bystander(5, 115)], red, {"B1": "advance"}, **keys)
    game.move(B1a=[0, 30], level=level)
    return game


@pytest.mark.parametrize(
    ("troop", "mount", "figures"),
    [
        ("silver-tower", "tower-cannon", (50, 4, 5, -1)),
        ("silver-tower", "beam-of-power", (75, 1, 3, -2)),
        ("fire-lord", "swivel-lascannon", (50, 4, 5, -1)),
    ],
)
def test_guns_fire_all_round(troop, mount, figures):
    game = begun([model(troop, 50, 30)], [model("land-raider", 20, 30)])
    reach, dice, needs, modifier = figures
    shot = ruling(game, "B1a", mount, "R1a")
    assert (shot.bands, shot.needs) == ((reach,), needs)
    assert shot.kill == pytest.approx(1 - (1 - (7 - needs) / 6 * (1 - modifier) / 6) ** dice)


@pytest.mark.parametrize(
    ("troop", "needs", "save"),
    [("silver-tower", 5, 2), ("fire-lord", 5, 2), ("doom-wing", 6, 4 + 2)],
)
def test_shots_from_behind(troop, needs, save):
    shot = ruling(begun([model(troop, 50, 30)], [stand(20)]), "R1a", ARMS, "B1a")
    assert (shot.needs, shot.kill) == (needs, pytest.approx((7 - needs) / 6 * (save - 1) / 6))


# Silver Towers


def test_a_tower_moves_and_then_rakes_its_attacker_in_the_first_fire_segment():
    game = begun([model("silver-tower", 40, 30)], [stand(60), bystander()], {"R1": "charge"})
    game.move(B1a=[0, 10])
    game.walk(R1a=[(53, 30)])
    game.fire(("B1a", "beam-of-power", "R1a"), dice=[3])
    assert game.fates == {"R1a": "shot"}
    assert not game.events("assault") + game.events("decided", topic="pop-up")


@pytest.mark.parametrize(
    ("troop", "x", "pinned"),
    [("land-speeder", 53, True), ("rhino", 53.1, False), ("doom-wing", 53.5, False)],
)
def test_only_a_skimmer_pins_a_tower(troop, x, pinned):
    game = begun([model("silver-tower", 50, 30)], [model(troop, x, 30)])
    assert Gunnery(game.state).is_pinned(game.unit("B1a")) == pinned


@pytest.mark.parametrize(
    ("firer", "target", "warded"),
    [
        ((80, 30), "B2a", True),
        ((80, 30), "B1a", False),
        ((45, 30), "B2a", False),
        ((58, 60), "B2a", False),
    ],
)
def test_a_warding_hinders_fire_through_it_but_not_at_the_towers(firer, target, warded):
    game = begun([towers(), stand(40)], [stand(*firer)])
    assert ruling(game, "R1a", ARMS, target).needs == 5 + warded
    assert ruling(game, "B2a", ARMS, "R1a").needs == 5


@pytest.mark.parametrize(("gap", "warded"), [(10, True), (10.1, False)])
def test_a_warding_spans_10_cm(gap, warded):
    game = begun([towers(), stand(40)], [stand(80)])
    game.state.place(game.unit("B1b"), game.state.poses["B1b"]._replace(y=27 + gap))
    assert ruling(game, "R1a", ARMS, "B2a").needs == 5 + warded


def test_towers_of_two_detachments_have_no_warding():
    game = begun([towers()[:1], towers()[1:], stand(40)], [stand(80)])
    assert ruling(game, "R1a", ARMS, "B3a").needs == 5


def test_a_warding_hinders_indirect_fire_and_goes_with_its_tower():
    red = [model("whirlwind", 100, 30, 180), model("land-raider", 60, 60, 270)]
    game = begun(
        [towers(), stand(40), bystander(5, 5)], red, terrain=[piece("wall", 90, 0, 91, 60, 9)]
    )
    game.fire(("R1a", "multi-launcher", "B2a"), dice=[5, 5])
    assert game.last("struck")["modifiers"] == {"warding": -1}
    game.fire(("R2a", "twin-lascannon", "B1b"), dice=[5, 1, 3, 6])  # the last is for morale
    assert game.last("marker-removed")["marker"] == game.last("marker", kind="warding")["marker"]


# Levels


@pytest.mark.parametrize(("x", "fires"), [(77.5, True), (77.6, False)])
def test_high_level_adds_25_cm_and_is_seen_by_all(x, fires):
    game = flown(
        "doom-wing", [stand(x), stand(60)], "high", terrain=[piece("wall", 70, 0, 71, 120, 90)]
    )
    assert ruling(game, "R1a", ARMS, "B1a").verdict == ("exposed" if fires else "out of range")


def test_a_low_flier_hides_behind_terrain():
    game = flown("doom-wing", [stand(77), stand(60)], terrain=[piece("wall", 70, 0, 71, 120, 4)])
    assert ruling(game, "R1a", ARMS, "B1a").verdict == "blocked"


@pytest.mark.parametrize("high", [[], ["R1a"]])
def test_a_high_fire_lords_own_range_is_unmodified(high):
    wall = piece("wall", 70, 0, 71, 120, 9)
    game = flown("fire-lord", [model("doom-wing", 104.5, 30)], "high", terrain=[wall])
    game.state.set_status(Status.HIGH, ["B1a", *high])
    assert ruling(game, "B1a", "swivel-lascannon", "R1a").needs == 6


# Flame-cannon


def test_a_flame_lies_straight_ahead_of_the_nose_and_heeds_cover():
    red = [stand(56, troop="terminators"), stand(71.4), stand(68, 33.2), stand(74)]
    game = flown("doom-wing", red, terrain=[piece("rubble", 70, 20, 80, 40)])
    with game.refuses("is not among the choices: None"):
        game.fire(("B1a", FLAME, "R1a"))
    game.fire(("B1a", FLAME, None), dice=[4, 4, 4])
    assert [(e["target"], e["needs"]) for e in game.events("struck")] == [("R1a", 4), ("R2a", 5)]
    assert (game.last("save")["needs"], game.fates) == (5, {"R1a": "shot"})


def test_a_flame_burns_down_a_building_with_no_enemy_near():
    game = flown("doom-wing", [bystander()], terrain=[piece("building", 60, 25, 70, 35, 5)])
    game.fire(("B1a", FLAME, None), dice=[4, 2, 2])
    assert game.state.ground.pieces["t1"].kind == "rubble"


@pytest.mark.parametrize(("level", "caught"), [("high", "R2a"), (None, "R1a")])
def test_a_flame_hits_only_its_own_level(level, caught):
    game = flown("doom-wing", [stand(60), model("doom-wing", 65, 60, 270)], level)
    game.move(R2a=[0, 30], level="high")
    game.fire(("B1a", FLAME, None), dice=[1])
    assert game.last("template")["under"] == [caught]


def test_a_fire_lord_lays_both_flames_before_any_hit_counts():
    """The house that the first brings down still gives its cover against the second."""
    house = piece("building", 67, 25, 77, 35, 5)
    game = flown("fire-lord", [stand(69, troop="terminators")], terrain=[house])
    game.choose("bombs", None)
    game.fire(("B1a", FLAME, None), ("B1a", f"{FLAME}-2", None), dice=[5, 4, 1, 1, 4, 5])
    assert [each["needs"] for each in game.events("struck", target="R1a")] == [6, 6]


# Bombs


def test_bombs_fall_in_a_row_beneath_the_flight():
    game = flown("fire-lord", [bystander()])
    for point, why in (((35, 31), "1.00 cm off its line"), ((25, 30), "1.00 cm beyond its flight")):
        with game.refuses(why):
            game.choose("bombs", point)
    game.choose("bombs", (35, 30))
    assert [each["pose"][:2] for each in game.events("marker")] == [(29, 30), (35, 30), (41, 30)]


def test_bombs_from_high_level_scatter_together():
    game = flown("fire-lord", [stand(60)], "high")
    game.choose("bombs", (35, 30), dice=[2, 4, 5])
    spots = [complex(*each["pose"][:2]) for each in game.events("marker")]
    assert spots == pytest.approx([29 + 35j, 35 + 35j, 41 + 35j])


def test_bombs_burst_after_first_fire_on_all_that_they_touch():
    red = [stand(29, 34), model("land-raider", 35, 30, 180), stand(41, 34.1), stand(41, 27)]
    trench = piece("entrenchment", 39.5, 20, 42.5, 29)
    game = flown("fire-lord", red, terrain=[trench])
    game.choose("bombs", (35, 30))
    assert not game.events("struck")
    with game.rolling(3, 3, 5, 2):
        game.end_turn()
    struck = [(each["target"], each["needs"]) for each in game.events("struck")]
    assert struck == [("R1a", 3), ("R2a", 3), ("R4a", 3)]
    assert (game.last("save")["needs"], game.fates) == (5, {"R1a": "blasted"})


def test_the_bombs_of_a_fire_lord_that_is_shot_down_never_fall():
    game = flown("fire-lord", [model("land-raider", 35, 30)])
    game.choose("bombs", (35, 30))
    game.fire(("R1a", "twin-lascannon", "B1a"), dice=[5, 1, 3])
    game.end_turn()
    assert (game.fates, game.events("struck"), game.state.markers) == ({"B1a": "shot"}, [], {})


def test_a_charging_fire_lord_drops_none():
    game = begun([model("fire-lord", 20, 30)], [bystander()], {"B1": "charge"})
    game.move(B1a=[0, 30])
    game.end_turn()
    assert not game.events("decided", topic="bombs")


# Close combat


@pytest.mark.parametrize(
    ("troop", "foe", "x", "caf"),
    [
        ("doom-wing", "land-speeder", 52.5, 6),
        ("doom-wing", "beastmen", 52.5, 3),
        ("fire-lord", "land-speeder", 54, 3),
    ],
)
def test_a_doom_wing_doubles_its_factor_in_the_air(troop, foe, x, caf):
    game = begun([model(troop, 20, 30)], [model(foe, x, 30)], {"B1": "charge"})
    with game.rolling(6, 6, 1, 1):
        game.move(B1a=[0, 30])
        game.end_turn()
    assert game.last("assault")["scores"] == [12 + caf, 5]


def test_a_tower_fires_first_even_as_it_falls_back():
    game = begun([model("silver-tower", 50, 30)], [stand(90)])
    game.state.orders["B1"], tower = Order.FALL_BACK, game.unit("B1a")
    segments = {Gunnery(game.state).segment_of(tower, gun) for gun in tower.troop.guns}
    assert segments == {Order.FIRST_FIRE}

"""The book's "Hidden Set Up" and "Dug-in Counters". Blue defends."""

import pytest

from sim.games.epic2.terms import Status
from tests.sim.epic2.gunnery import bystander, ruling
from tests.sim.epic2.harness import Skirmish, model, piece

ARMS = "small-arms"
PAIR, TANK = {"models": {"tactical-marines": 2}}, {"models": {"land-raider": 1}}


def hiding(blue, red, counters=((50, 30), (50, 90)), first="counter-1", **keys):
    game = Skirmish(blue, red, defender="blue", **keys)
    for point in counters:
        if game.asked[0] == "counter":
            game.answer(point)
    if game.asked[0] == "conceal":
        game.answer(first)
    return game


def emerged(game, poses=((50, 30, 0), (50, 34, 0))):
    game.choose("reveal", ["B1"])
    game.choose("emerge", poses)


def test_a_counter_goes_on_any_terrain_in_the_defenders_half():
    game = Skirmish(
        [PAIR, TANK], [bystander()], defender="blue", terrain=[piece("river", 40, 0, 60, 120)]
    )
    with game.refuses("is not on the table"):
        game.answer((90.1, 30))
    game.answer((50, 30))
    with game.refuses("on top of counter-1"):
        game.answer((51, 30))


def test_titans_cannot_hide():
    game = hiding([PAIR, {"models": {"reaver": 1}}], [bystander()])
    game.orders()
    assert (game.state.hidden, set(game.state.poses)) == (("B1",), {"B2a", "R1a"})


def test_the_attacker_cannot_tell_which_counter_is_which():
    def seen(first):
        game = hiding([PAIR, TANK], [model("whirlwind", 100, 30, 180)], first=first)
        game.orders()
        menu = game.until("fire", "R1").menu
        events = [e for e in game.battle.events if "red" in e.get("seen_by", ["red"])]
        view = vars(game.battle.view("red"))
        return menu, events, {k: v for k, v in view.items() if isinstance(v, dict | tuple | list)}

    assert seen("counter-1") == seen("counter-2")


def test_the_hidden_get_no_orders_and_cannot_be_hurt():
    game = hiding([PAIR], [model("whirlwind", 100, 30, 180)])
    game.orders()
    with game.refuses("'B1a' is not among the choices"):
        game.fire(("R1a", "multi-launcher", "B1a"))
    game.fire(("R1a", "multi-launcher", (50, 30)))
    assert (game.last("template")["under"], game.events("ordered", detachment="B1")) == ([], [])


@pytest.mark.parametrize(("x", "spotted"), [(77, True), (77.1, False)])
def test_an_enemy_that_ends_its_move_within_25_cm_spots_them(x, spotted):
    game = hiding([PAIR], [model("beastmen", 85, 30)])
    game.orders(R1="advance")
    game.walk(R1a=[(x, 30)])
    game.end_turn()
    assert ("B1a" in game.state.poses) == spotted


def test_one_model_stands_on_the_counter_and_the_rest_keep_formation():
    game = hiding([PAIR], [model("beastmen", 57, 30)])
    game.orders()
    for poses, why in (
        ([(51, 30, 0), (50, 34, 0)], "1.00 cm from its counter"),
        ([(50, 30, 0), (50, 38.1, 0)], "limit 6 cm"),
        ([(50, 30, 0)], "needs 2 poses"),
    ):
        with game.refuses(why):
            game.choose("emerge", poses)
    game.choose("emerge", [(55, 30, 0), (50, 30, 0)])  # straight into close combat
    game.fire(("B1a", ARMS, "R1a"), dice=[5])
    assert game.fates == {"R1a": "shot"}


def test_a_tank_whose_counter_is_deep_in_a_forest_comes_out_at_its_edge():
    game = hiding([TANK], [bystander()], [(5, 60)], terrain=[piece("woods", 0, 0, 70, 120, 3)])
    game.orders()
    game.choose("reveal", ["B1"])
    game.idle()
    assert 70 < game.state.poses["B1a"].x < 74


def test_a_detachment_with_no_room_anywhere_is_lost():
    table = {"width": 60, "depth": 40, "terrain": [piece("marsh", 0, 0, 60, 40)]}
    game = hiding([TANK], [bystander(55, 35)], [(5, 20)], table=table)
    game.orders()
    game.choose("reveal", ["B1"])
    assert list(game.fates) == ["B1a"]


def test_a_counter_observes_for_indirect_fire():
    blue = [PAIR, model("whirlwind", 20, 30)]
    game = hiding(blue, [model("beastmen", 100, 30)], terrain=[piece("wall", 30, 0, 31, 120, 5)])
    game.orders()
    game.fire(("B2a", "multi-launcher", "R1a"), dice=[5, 1])
    assert (game.last("aimed")["observer"], game.state.hidden) == ("counter-1", ("B1",))


@pytest.mark.parametrize(
    ("terrain", "needs"), [([], 6), ([piece("building", 45, 20, 51, 40, 4)], 8)]
)
def test_the_revealed_are_dug_in_and_on_first_fire(terrain, needs):
    game = hiding([PAIR], [model("cultists", 90, 30)], terrain=terrain)
    game.orders()
    emerged(game)
    assert (game.state.orders["B1"], ruling(game, "R1a", ARMS, "B1a").needs) == (
        "first-fire",
        needs,
    )


@pytest.mark.parametrize(
    ("order", "stays"), [("first-fire", True), ("advance", False), ("charge", False)]
)
def test_orders_to_move_give_up_the_diggings_for_good(order, stays):
    game = hiding([PAIR], [model("cultists", 90, 30)])
    game.answer(["B1"])  # in the orders phase
    game.answer([(50, 30, 0), (50, 34, 0)])
    game.orders(B1=order)
    game.orders(B1="first-fire")
    assert bool(game.state.having(Status.DUG_IN)) == stays


def test_falling_back_gives_them_up():
    game = hiding([PAIR], [model("cultists", 90, 30)])
    game.orders()
    emerged(game)
    with game.rolling(6, 1):
        game.fire(("R1a", ARMS, "B1a"))
        game.end_turn()
    assert (game.state.having(Status.FALLING_BACK), game.state.having(Status.DUG_IN)) == (
        {"B1b"},
        set(),
    )

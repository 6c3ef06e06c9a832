"""The turn, the initiative, orders and the chain of command."""

import pytest

from tests.sim.epic2.harness import Skirmish, model
from tests.sim.epic2.positions import FAR, alone, ordered, row, runs_at_most, stays

USUAL = ["first-fire", "advance", "charge"]


def choices(game, detachment):
    """The orders that a detachment may have in the first turn."""
    while game.asked[0] in ("order", "waaagh"):
        if game.asked == ("order", detachment):
            return game.battle.decision.menu
        game.idle()
    return [game.last("ordered", detachment=detachment)["order"]]


@pytest.mark.parametrize(
    ("troop", "orders"),
    [
        ("tactical-marines", USUAL),
        ("cultists", USUAL),
        ("reaver", USUAL),
        ("marine-hq", ["command"]),
        ("silver-tower", ["drift"]),
        ("doom-wing", ["advance", "charge"]),
        ("fire-lord", ["advance", "charge"]),
        ("defence-turret", ["first-fire"]),
        ("boyz", ["none"]),
        ("guard-tactical", ["none"]),
    ],
)
def test_the_orders_open_to_a_detachment_by_itself(troop, orders):
    assert choices(Skirmish([model(troop, 20, 30)], FAR), "B1") == orders


def test_fall_back_is_never_chosen():
    game = Skirmish([model("rhino", 20, 30)], FAR)
    with game.refuses("Orders: 'fall-back' is not among"):
        game.answer("fall-back")


def test_a_gargant_needs_no_nobz():
    assert choices(Skirmish([model("great-gargant", 20, 30)], FAR, [1]), "B1") == USUAL


@pytest.mark.parametrize(
    ("troop", "leader", "half", "reach"),
    [
        ("boyz", "nobz", 1, 10),
        ("boyz", "ghazghkull", 1, 10),
        ("boyz", "great-gargant", 3.5, 10),
        ("guard-tactical", "guard-hq", 1, 25),
        ("guard-tactical", "commissar", 1, 6),
        ("guard-tactical", "yarrick", 1, 6),
    ],
)
@pytest.mark.parametrize(("beyond", "orders"), [(0, USUAL), (0.01, ["none"])])
def test_one_stand_must_be_in_reach_of_a_leader(troop, leader, half, reach, beyond, orders):
    blue = [row(troop, 2, 20, 30), model(leader, 21 + reach + beyond + half, 30)]
    assert choices(Skirmish(blue, FAR, [1] * ("gargant" in leader)), "B1") == orders


@pytest.mark.parametrize(("troop", "leader"), [("boyz", "guard-hq"), ("guard-tactical", "nobz")])
def test_another_armys_leader_gives_no_orders(troop, leader):
    assert choices(Skirmish([model(troop, 20, 30), model(leader, 24, 30)], FAR), "B1") == ["none"]


def test_the_enemys_nobz_give_no_orders():
    assert choices(Skirmish([model("boyz", 20, 30)], [model("nobz", 25, 30)]), "B1") == ["none"]


def test_guard_obey_only_their_own_company():
    cards = {"staff": {"kind": "company", "points": 0, "detachments": [{"guard-hq": 1}]}}
    far, near = ({"card": "staff", "at": [[x, 30, 0]]} for x in (100, 25))
    platoon = model("guard-tactical", 20, 30)
    assert choices(Skirmish([far, near, platoon], FAR, cards=cards), "B3") == USUAL
    assert choices(Skirmish([near, far, platoon], FAR, cards=cards), "B3") == ["none"]


def test_orders_pass_from_transport_to_transport():
    riders = [
        {"models": {troop: 1, "battlewagon": 1}, "mounted": True, "at": [[x, 30, 0]]}
        for troop, x in (("boyz", 20), ("nobz", 33))
    ]
    assert choices(Skirmish(riders, FAR), "B1") == USUAL


def test_orks_lose_their_orders_with_their_nobz():
    game = Skirmish([model("boyz", 20, 30), model("nobz", 25, 30)], FAR)
    game.orders(B1="advance")
    game.lose("B2a")
    game.end_turn()
    assert choices(game, "B1") == ["none"]


@pytest.mark.parametrize(("troop", "order"), [("rhino", "first-fire"), ("boyz", "none")])
def test_first_fire_and_no_order_allow_no_move(troop, order):
    assert stays(alone(troop, order), "B1")


@pytest.mark.parametrize(
    ("troop", "order", "most"),
    [("rhino", "advance", 25), ("rhino", "charge", 50), ("marine-hq", None, 20)],
)
def test_how_far_each_order_goes(troop, order, most):
    runs_at_most(alone(troop, order), most)


def test_only_a_charge_or_a_command_unit_makes_contact():
    red = [model("beastmen", 30, 30)]
    game = alone("tactical-marines", "advance", red)
    with game.refuses("Orders: Tactical Marines B1a needs charge orders to touch Beastmen R1a"):
        game.move(B1a=[0, 7.91])
    game.move(B1a=[0, 7.89])
    for troop, order in (("tactical-marines", "charge"), ("marine-hq", None)):
        game = alone(troop, order, red)
        with game.rolling(6, 6, 1, 1):
            game.move(B1a=[0, 7.91])
            game.end_turn()
        assert game.fates == {"R1a": "assaulted"}


@pytest.mark.parametrize(
    ("troop", "order", "firers"),
    [
        ("cultists", "first-fire", ["B1", "R1", "R2"]),
        ("marine-hq", None, ["B1", "R1", "R2"]),
        ("cultists", "advance", ["R1", "B1", "R2"]),
        ("boyz", "none", ["R1", "B1", "R2"]),
        ("cultists", "charge", ["R1", "R2"]),
    ],
)
def test_when_each_order_fires(troop, order, firers):
    red = [model("cultists", 40, 30), model("cultists", 40, 40)]
    game = Skirmish([model(troop, 20, 30)], red)
    game.orders(R2="advance", **{"B1": order} if order else {})
    game.end_turn()
    assert [each["subject"] for each in game.events("decided", topic="fire")] == firers


@pytest.mark.parametrize(
    ("dice", "winner"), [([4, 3], "blue"), ([3, 4], "red"), ([5, 5, 2, 2, 1, 2], "red")]
)
def test_the_higher_die_wins_the_initiative_and_ties_are_rolled_again(dice, winner):
    game = Skirmish([model("rhino", 20, 30)], FAR)
    game.dice.initiative = None
    game.answer("advance")
    game.answer("advance", dice)
    assert game.battle.decision.question == (winner, "initiative", None)


def test_orders_are_hidden_until_the_winner_has_chosen():
    game = ordered(model("rhino", 20, 30), "charge")
    assert game.asked[0] == "initiative"
    assert game.battle.view("red").orders == {"R1": "first-fire"}
    game.answer("red")
    assert game.battle.view("red").orders == {"B1": "charge", "R1": "first-fire"}


@pytest.mark.parametrize(
    ("first", "movers"), [("blue", ["B2", "B1", "R1"]), ("red", ["R1", "B2", "B1"])]
)
def test_one_side_moves_everything_in_the_order_that_it_likes(first, movers):
    game = Skirmish([model("rhino", 20, 30), model("rhino", 20, 50)], FAR, first=first)
    game.orders(B1="advance", B2="advance", R1="advance")
    game.choose("mover", "B2")
    game.end_turn()
    assert [each["subject"] for each in game.events("decided", topic="move")] == movers


def test_close_combat_comes_between_the_fire_segments_and_the_end_phase_last():
    blue = [model("cultists", 20, 50), model("cultists", 20, 60), model("terminators", 20, 30)]
    game = Skirmish(
        blue, [model("beastmen", 22, 30), model("beastmen", 60, 55)], objectives=[[9, 50]]
    )
    game.orders(B1="advance", B3="charge", R1="charge", R2="charge")
    with game.rolling(6, 6, 1, 1):
        game.end_turn()
    told = [
        each.get("subject") or each["event"] for each in game.battle.events if each["turn"] == 1
    ]
    assert told[told.index("assault") - 1 :] == [
        *("B2", "assault", "removed", "B1", "broken", "marker", "points")
    ]

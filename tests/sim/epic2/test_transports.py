"""Getting in, riding and getting out."""

import pytest

from geometry import Pose
from sim.engine.paths import drive
from tests.sim.epic2.harness import Skirmish, model, piece
from tests.sim.epic2.positions import FAR, ordered, row, runs_at_most, stays


def riding(order="advance", stand="tactical-marines", vehicle="rhino", **keys):
    """B1a is aboard B1b, which is at (20, 30)."""
    entry = {"models": {stand: 1, vehicle: 1}, "mounted": True, "at": [[20, 30, 0]]}
    return ordered(entry, order, **keys)


def beside(gap, stands=1, order="advance"):
    """Stands that are a gap behind the Rhino B2a, which is at (40, 30)."""
    game = Skirmish([row("cultists", stands, 37.9 - gap, 30, pitch=2), model("rhino", 40, 30)], FAR)
    game.orders(B1=order, B2="advance")
    return game


def test_getting_in_costs_5_cm():
    beside(5).walk(B1a=[(37.9, 30)], into="B2a")
    game = beside(5.01)
    with game.refuses("moves 10.01 cm on advance orders, limit 10 cm"):
        game.walk(B1a=[(37.9, 30)], into="B2a")


def test_a_stand_must_reach_the_vehicle_and_then_rides_with_it():
    game = beside(2)
    with game.refuses("Transports: Cultists B1a is 0.11 cm from Rhino B2a"):
        game.walk(B1a=[(37.79, 30)], into="B2a")
    game.walk(B1a=[(37.81, 30)], into="B2a")
    runs_at_most(game, 25, "B2a")
    assert game.state.aboard == {"B1a": "B2a"}
    assert "B1a" not in game.state.poses


def test_a_rhino_takes_two():
    game = beside(0, 3)
    with game.refuses("Transports: 'B2a' is not among the choices"):
        game.walk(into="B2a", **{name: [(38, 30)] for name in ("B1a", "B1b", "B1c")})
    game.walk(into="B2a", B1a=[(38, 30)], B1b=[(38, 30)])


@pytest.mark.parametrize(("troop", "vehicle"), [("cultists", "R1a"), ("land-speeder", "B2a")])
def test_only_stands_board_and_only_their_own_sides_vehicles(troop, vehicle):
    game = Skirmish([model(troop, 20, 30), model("rhino", 23, 30)], [model("rhino", 17, 30)])
    game.orders(B1="charge")
    with game.refuses("Transports"):
        game.walk(B1a=[], into=vehicle)


@pytest.mark.parametrize(
    ("order", "driven", "walk"), [("advance", 0, 5), ("advance", 5, 3), ("charge", 25, 5)]
)
def test_getting_out_costs_5_cm_and_the_share_that_the_vehicle_has_used(order, driven, walk):
    game, door = riding(order), Pose(22.1 + driven, 30)
    game.until("move")
    ride = ("B1b", drive(Pose(20, 30), 0, driven))
    with game.refuses("Movement: Tactical Marines B1a moves"):
        game.answer([ride, ("B1a", drive(door, 0, walk + 0.01))])
    game.answer([ride, ("B1a", drive(door, 0, walk))])
    assert game.state.poses["B1a"].x == pytest.approx(door.x + walk)


def test_after_more_than_half_of_an_advance_nobody_gets_out():
    game = riding()
    game.until("move")
    plans = [
        [("B1b", drive(Pose(20, 30), 0, gone)), ("B1a", [(22.1 + gone, 30, 0)])]
        for gone in (12.51, 12.5)
    ]
    with game.refuses("has too little of its move left to get out"):
        game.answer(plans[0])
    game.answer(plans[1])


def test_a_stand_gets_out_at_the_vehicle_and_onto_legal_ground():
    game = riding(terrain=[piece("river", 21.2, 0, 22, 120)])
    with game.refuses("is 0.20 cm from Rhino B1b"):
        game.walk(B1a=[(17.7, 30)])
    with game.refuses("strikes t1"):
        game.walk(B1a=[(22.1, 30), (24, 30)])
    with game.refuses("overlaps Rhino B1b"):
        game.walk(B1a=[(19, 30)])
    game.walk(B1a=[(17.9, 30)])


def test_a_stand_does_not_hop_from_one_transport_to_another():
    entry = {
        "models": {"cultists": 1, "rhino": 2},
        "mounted": True,
        "at": [[20, 30, 0], [24.2, 30, 0]],
    }
    game = ordered(entry, "charge", terrain=[piece("wall", 22, 0, 22.2, 120, 3)])
    with game.refuses("cannot both get out and get in"):
        game.walk(B1a=[(22.1, 30)], into="B1c")


def test_first_fire_keeps_passengers_aboard():
    assert stays(riding("first-fire"), "B1")


def test_the_chain_runs_through_a_transport():
    game = beside(0, 2)
    with game.refuses("Formation: "):
        game.until("move", "B1")
        game.answer([("B1a", [(37.9, 30, 0)], "B2a"), ("B1b", [(37.9, 32, 0), (37.9, 38, 0)])])


def test_nobody_leaves_a_flier_at_high_level():
    game = Skirmish(
        [model("cultists", 17.5, 30), model("doom-wing", 20, 30)],
        FAR,
        troops={"doom-wing": {"carries": 1}},
    )
    game.orders(B1="advance", B2="advance")
    game.walk(B1a=[], into="B2a")
    game.move(B2a=[0, 20], level="high")
    game.orders(B1="advance", B2="advance")
    game.answer("blue")
    assert game.asked == ("move", "B2")


@pytest.mark.parametrize(
    ("stand", "dice", "fate"),
    [
        ("cultists", [], "with-transport"),
        ("terminators", [3], "with-transport"),
        ("terminators", [4], None),
    ],
)
def test_passengers_die_with_it_unless_they_pass_their_own_save(stand, dice, fate):
    game = riding(stand=stand)
    with game.rolling(*dice):
        game.lose("B1b")
    assert game.fates.get("B1a") == fate
    assert ("B1a" in game.state.poses) == (fate is None)

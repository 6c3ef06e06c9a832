"""The terrain table, roads and razor wire, as they bear on movement."""

import pytest

from tests.sim.epic2.harness import piece
from tests.sim.epic2.positions import alone, runs_at_most

MOVES = {"cultists": 10, "rhino": 25, "reaver": 20}
N, HALF, X = "normal", "half", "barred"
TABLE = {
    "hill": (N, N, N),
    "woods": (N, X, X),
    "rubble": (N, X, HALF),
    "crater": (N, X, HALF),
    "marsh": (HALF, X, HALF),
    "river": (X, X, HALF),
    "cliff": (X, X, X),
    "building": (N, X, X),
    "bunker": (N, X, X),
    "stronghold": (N, X, X),
    "entrenchment": (N, N, N),
}
ROAD = piece("road", 0, 27, 180, 33)
WIRE = [piece("razor-wire", 24, 0, 26.5, 120)]


def strip(kind):
    """2 cm across the way of a model at (20, 30)."""
    return piece(kind, 24, 0, 26, 120, 3)


@pytest.mark.parametrize(
    ("kind", "troop", "going"),
    [(kind, *cell) for kind, cells in TABLE.items() for cell in zip(MOVES, cells, strict=True)],
)
def test_the_terrain_table(kind, troop, going):
    game = alone(troop, "advance", terrain=[strip(kind)])
    if going == X:
        with game.refuses("strikes t1"):
            game.move(B1a=[0, 10])
    else:
        runs_at_most(game, MOVES[troop] - 2 * (going == HALF))


def test_two_slow_pieces_cost_no_more_than_one():
    runs_at_most(alone("reaver", "advance", terrain=[strip("marsh"), strip("rubble")]), 18)


@pytest.mark.parametrize(
    ("troop", "order", "most"),
    [
        ("cultists", "advance", 15),
        ("cultists", "charge", 25),
        ("rhino", "advance", 30),
        ("reaver", "advance", 20),
        ("land-speeder", "advance", 30),
    ],
)
def test_a_road_adds_5_cm(troop, order, most):
    runs_at_most(alone(troop, order, terrain=[ROAD]), most)


def test_the_whole_move_must_be_on_the_road():
    runs_at_most(alone("rhino", "advance", terrain=[piece("road", 20.1, 27, 180, 33)]), 25)


@pytest.mark.parametrize("kind", ["river", "marsh", "woods"])
def test_a_road_carries_over_rivers_and_through_woods(kind):
    runs_at_most(alone("rhino", "advance", terrain=[strip(kind), ROAD]), 30)


@pytest.mark.parametrize("kind", ["building", "cliff"])
def test_a_road_does_not_tunnel(kind):
    game = alone("rhino", "advance", terrain=[strip(kind), ROAD])
    with game.refuses("strikes t1"):
        game.move(B1a=[0, 10])


@pytest.mark.parametrize(
    ("troop", "order", "most"),
    [
        ("land-speeder", "advance", 30),
        ("assault-marines", "advance", 15),
        ("silver-tower", None, 20),
        ("fire-lord", "advance", 60),
    ],
)
def test_what_flies_ignores_what_it_crosses(troop, order, most):
    runs_at_most(alone(troop, order, terrain=[strip("cliff"), strip("marsh")]), most)


@pytest.mark.parametrize(
    ("troop", "kind", "lands"),
    [
        ("assault-marines", "woods", True),
        ("assault-marines", "river", False),
        ("land-speeder", "river", True),
        ("land-speeder", "rubble", True),
        ("land-speeder", "woods", False),
        ("land-speeder", "building", False),
    ],
)
def test_where_it_may_stop(troop, kind, lands):
    decision = alone(troop, "advance", terrain=[strip(kind)]).until("move")
    assert decision.allows([("B1a", [(20, 30, 0), (25, 30, 0)])]) == lands


@pytest.mark.parametrize("troop", ["cultists", "rhino"])
def test_razor_wire_is_crossed_on_advance_orders_only(troop):
    runs_at_most(alone(troop, "advance", terrain=WIRE), MOVES[troop])
    game = alone(troop, "charge", terrain=[*WIRE, ROAD])
    with game.refuses("Razor Wire: "):
        game.move(B1a=[0, 10])


@pytest.mark.parametrize("troop", ["land-speeder", "assault-marines", "reaver", "great-gargant"])
def test_what_charges_over_razor_wire(troop):
    game = alone(troop, "charge", terrain=WIRE)
    game.move(B1a=[0, 12])
    assert game.state.poses["B1a"].x == 32
    assert not game.events("terrain")


def test_a_gorgon_charges_through_razor_wire_and_leaves_a_gap():
    game = alone("gorgon", "charge", terrain=WIRE, troops={"gorgon": {"army": "none"}})
    game.move(B1a=[0, 12])
    assert not game.state.ground.lie(25 + 30j).pieces
    assert game.state.ground.lie(25 + 33j).pieces


def test_a_command_unit_crosses_wire_only_as_an_advance_would():
    game = alone("marine-hq", None, [[("beastmen", (31, 32, 0))]], terrain=WIRE)
    for point in [(30.01, 29.5), (29, 31)]:  # too far; into contact
        with game.refuses("Razor Wire: "):
            game.walk(B1a=[point])
    game.walk(B1a=[(29.9, 29.5)])

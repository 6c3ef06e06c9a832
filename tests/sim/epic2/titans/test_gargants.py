"""How Gargants move, fire and take orders ("Gargants", "Great Gargant Datacard")."""

import pytest

from tests.sim.epic2.harness import model, piece
from tests.sim.epic2.titans.arena import Arena, foe, giant

GREAT, SLASHER = "great-gargant", "slasher-gargant"


@pytest.mark.parametrize(
    ("like", "move", "least", "most"), [(GREAT, 10, 11, 15), (SLASHER, 12, 13, 18)]
)
def test_a_gargant_advances_as_it_likes_and_must_charge_at_the_nearest_enemy(
    like, move, least, most
):
    game = Arena([giant(like, 40)], [foe("rhino", 120)])
    with game.refuses("cannot reverse"):
        game.orders(B1="advance").move(B1a=[0, -1])
    assert game.reaches(move)
    with game.refuses(f"must move {least} cm"):
        game.orders(B1="charge").move(B1a=[0, least - 0.1])
    with game.refuses("R1, the nearest enemy"):
        game.move(B1a=[90, least])
    with game.refuses("under half of its move"):
        game.move(B1a=[65, least])
    assert game.reaches(most)
    assert not game.orders(B1="first-fire").moves_at_all()


@pytest.mark.parametrize(
    ("x", "facing", "terrain"),
    [(3.6, 180, []), (40, 180, []), (40, 0, [piece("cliff", 44, 0, 46, 120, 5)])],
)
def test_a_gargant_that_cannot_charge_as_it_should_still_has_a_move(x, facing, terrain):
    game = Arena([giant(GREAT, x, 60, facing)], [foe("rhino", 100)], terrain=terrain)
    assert game.orders(B1="charge").until("move", "B1").can_be_answered()


def test_fire_arcs():
    mounts = {"left_arm": "deth-kannon", "right_turret": "scorcher", "head": "battle-cannon-turret"}
    # Ahead, just left of 45° on the left, behind on the left, and behind on the right.
    spots = [(60, 60), (58, 81), (25, 63), (25, 57)]
    gargant = giant(GREAT, 40, belly="gutbuster", **mounts)
    game = Arena([gargant], [foe("boyz", *spot) for spot in spots]).orders()
    assert {
        mount: [n for n in range(1, 5) if game.may_fire(mount, f"R{n}a")]
        for mount in ("belly battle-cannon", "left-arm", "right-turret", "head")
    } == {
        "belly battle-cannon": [1],
        "left-arm": [1, 2, 3],
        "right-turret": [1, 4],
        "head": [1, 2, 3, 4],
    }


@pytest.mark.parametrize(("x", "order"), [(54.5, "first-fire"), (54.6, "none")])
def test_a_gargant_gives_orders_to_orks_within_10_cm(x, order):
    game = Arena([giant(GREAT, 40), model("boyz", x, 60)], [foe("rhino", 150)]).orders()
    assert game.state.orders["B2"] == order


def mob(y=87, **keys):
    """B2a is the Boss. B1a, a Slasher, is near it, and B3a is 20 cm away at y = 87."""
    card = {"card": "gargant-big-mob", "troops": [SLASHER, GREAT, GREAT]}
    card["at"] = [(40, 48, 0), (40, 60, 0), (40, y, 0)]
    return Arena([card], [foe("rhino", 170, 20)], **keys)


def blow_up(game, name):
    game.suffer(name, fires=8)
    game.wound("left-magazine", 1, 1, 1, 1, 1, 1, name=name)


def test_the_biggest_is_the_boss_and_has_all_its_fields():
    game = mob(shields=True, dice=[1, 1])
    assert [game.condition(f"B{n}a").shields for n in (1, 2, 3)] == [4, 12, 7]
    assert not game.state.forces.detachments["B2"].command
    assert game.state.bound == {}


@pytest.mark.parametrize(
    ("die", "order"), list(enumerate(["first-fire"] * 2 + ["advance"] * 2 + ["charge"] * 2, 1))
)
def test_a_gargant_over_20_cm_from_its_boss_guesses(die, order):
    game = mob(87.1, dice=[die]).orders(B1="advance", B2="advance")
    assert game.state.orders["B3"] == order


def test_a_gargant_that_cannot_see_its_boss_guesses():
    game = mob(terrain=[piece("cliff", 20, 70, 60, 72, 20)], dice=[5])
    assert game.state.bound == {"B3": "charge"}


def test_the_mob_guesses_for_one_turn_and_then_the_next_biggest_leads():
    game = mob(72).orders()
    blow_up(game, "B2a")
    game.end_phase(1, 2)
    assert game.state.bound == {"B1": "first-fire", "B3": "first-fire"}
    game.orders().end_phase()
    assert (game.state.bound, game.last("status", status="boss")["models"]) == ({}, ["B3a"])


@pytest.mark.parametrize(("name", "points"), [("B1a", 6), ("B3a", 9)])
def test_each_gargant_of_a_mob_gives_its_own_victory_points(name, points):
    game = mob().orders()
    blow_up(game, name)
    game.end_phase()
    assert game.last("points")["points"] == {"blue": 0, "red": points}


def test_the_cards():
    cards = mob().state.forces.data.cards
    assert (cards[GREAT].points, cards[GREAT].bounties) == (850, {GREAT: 9})
    assert cards["gargant-big-mob"].points == 1700

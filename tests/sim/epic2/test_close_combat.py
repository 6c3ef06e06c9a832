"""The rules sheet's "Close combat"."""

import pytest

from sim.games.epic2.terms import Order
from tests.sim.epic2.gunnery import begun, bystander
from tests.sim.epic2.harness import model


def brawl(blue, *red):
    """One of Blue's in the middle, and a detachment of Red's on each side of it in turn."""
    spots = [(52, 30), (48, 30), (50, 32)]
    foes = [model(troop, *spot) for troop, spot in zip(red, spots, strict=False)]
    return begun([model(blue, 50, 30), bystander(5, 110)], [*foes, bystander()])


@pytest.mark.parametrize(
    ("dice", "scores", "fates"),
    [
        ([3, 3, 3, 3], [8, 7], {"R1a": "assaulted"}),
        ([3, 3, 3, 4], [8, 8], {}),
        ([3, 3, 4, 4], [8, 9], {"B1a": "assaulted"}),
    ],
)
def test_two_dice_and_the_factor(dice, scores, fates):
    game = brawl("tactical-marines", "boyz")
    with game.rolling(*dice):
        game.end_turn()
    assert (game.last("assault")["scores"], game.fates) == (scores, fates)


@pytest.mark.parametrize("troop", ["terminators", "ragnar", "yarrick"])
def test_no_save_counts(troop):
    game = brawl(troop, "beastmen")
    with game.rolling(1, 1, 6, 6):
        game.end_turn()
    assert game.fates == {"B1a": "assaulted"}


def test_each_further_enemy_rolls_another_die():
    game = brawl("terminators", "boyz", "boyz", "boyz")
    with game.rolling(1, 1, 1, 1, *[1, 1, 2, 2, 3], *[1, 1, 2, 2, 2, 2]):
        game.end_turn()
    assert [each["scores"] for each in game.events("assault")] == [[8, 3], [8, 8], [8, 9]]
    assert game.fates == {"R1a": "assaulted", "B1a": "assaulted"}
    assert not game.events("decided", topic="attacker")


def test_the_outnumbering_side_picks_the_order_and_the_dead_fight_no_more():
    game = brawl("tactical-marines", "boyz", "beastmen")
    assert game.until("attacker").side == "red"
    game.answer("R2a", dice=[1, 1, 1, 1])
    assert [each["models"] for each in game.events("assault")] == [[["B1a"], ["R2a"]]]


def test_the_tied_fight_again_next_turn_with_two_dice():
    game = brawl("beastmen", "beastmen")
    with game.rolling(2, 2, 2, 2):
        game.end_turn()
    game.orders()
    with game.rolling(2, 3, 2, 2):
        game.end_turn()
    assert game.fates == {"R1a": "assaulted"}


def test_falling_back_costs_two():
    game = brawl("beastmen", "beastmen")
    game.state.orders["R1"] = Order.FALL_BACK
    with game.rolling(2, 2, 3, 3):
        game.end_turn()
    assert game.last("assault")["scores"] == [7, 7]


def test_a_winner_on_advance_orders_then_fires():
    blue, red = (
        [model("tactical-marines", 50, 30)],
        [model("cultists", 52, 30), model("beastmen", 90, 30)],
    )
    game = begun(blue, red, {"B1": "advance"})
    with game.rolling(6, 6, 1, 1, 5):
        game.fire(("B1a", "small-arms", "R2a"))
    assert game.fates == {"R1a": "assaulted", "R2a": "shot"}

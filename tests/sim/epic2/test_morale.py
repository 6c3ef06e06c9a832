"""Break points, morale, falling back and rallying."""

import pytest

from tests.sim.epic2.harness import Skirmish, model, piece
from tests.sim.epic2.positions import FAR, row, runs_at_most

EAST = [model("beastmen", 100, 30)]


def bled(blue, lost, dice, red=FAR, **keys):
    """A game after a turn in which some models were lost, and these dice were rolled."""
    game = Skirmish([*blue, model("rhino", 5, 110)], red, **keys)
    game.orders()
    with game.rolling(*dice):
        game.lose(*lost)
        game.end_turn()
    return game


def fleeing(troop="cultists", **keys):
    """B1a is at (50, 30) with its back to the enemy, and has fall back orders."""
    game = bled([row(troop, 2, 50, 30, 180, 6)], ["B1b"], [1], EAST, **keys)
    game.orders(B1="fall-back")
    return game


def test_a_card_breaks_at_its_break_point_and_tests_only_once():
    card = {"card": "cultists", "at": [pose for _, pose in row("", 10, 20, 30)]}
    game = bled([card], ["B1a", "B1b", "B1c", "B1d"], [])
    assert not game.events("broken")
    game.orders()
    game.lose("B1e")
    with game.rolling(4):
        game.end_turn()
    game.orders()
    game.lose("B1f")
    game.end_turn()
    assert [each["turn"] for each in game.events("broken") + game.events("morale")] == [2, 2]


@pytest.mark.parametrize(
    ("troop", "dice", "result"),
    [
        ("tactical-marines", [2], "pass"),
        ("tactical-marines", [1], "fall-back"),
        ("guard-tactical", [4], "pass"),
        ("guard-tactical", [3], "fall-back"),
        ("boyz", [4], "pass"),
        ("boyz", [3], "fall-back"),
        ("terminators", [], "pass"),
    ],
)
def test_morale_values(troop, dice, result):
    assert bled([row(troop, 2, 20, 30)], ["B1b"], dice).last("morale")["result"] == result


def test_each_detachment_of_a_card_tests_but_not_its_command_unit():
    detachments = [{"nobz": 1}, {"boyz": 1}, {"boyz": 1}, {"boyz": 1}]
    cards = {"clan": {"points": 0, "break_point": 1, "detachments": detachments}}
    entry = {"card": "clan", "at": [pose for _, pose in row("", 4, 20, 30)]}
    game = bled([entry], ["B4a"], [3, 4], cards=cards)
    assert [(each["detachment"], each["result"]) for each in game.events("morale")] == [
        ("B2", "fall-back"),
        ("B3", "pass"),
    ]


def test_the_second_warhound_does_not_test():
    pair = {"card": "warhounds", "at": [[20, 30, 0], [20, 40, 0]]}
    assert not bled([pair], ["B1a"], [], troops={"warhound": {"morale": 4}}).events("morale")


def test_falling_back_is_one_to_two_moves_away_from_the_enemy():
    game = fleeing()
    for legs, fault in [
        ([], "moves 0.00 cm, and must move 10 cm"),
        ([0, 9.99], "moves 9.99 cm, and must move 10 cm"),
        ([0, 8, 0, -7], "moves 1.00 cm, and must move 10 cm"),
        ([0, -10], "ends 10.00 cm nearer the enemy"),
    ]:
        with game.refuses(f"Fall Back: Cultists B1a {fault}"):
            game.move(B1a=legs)
    game.move([4], B1a=[0, 10])
    game = fleeing()
    with game.refuses("limit 20 cm"):
        game.move(B1a=[0, 20.01])
    game.move([4], B1a=[0, 20])


def test_a_silver_tower_falls_back_no_more_than_20_cm():
    runs_at_most(fleeing("silver-tower"), 20)


def test_falling_back_does_not_cross_razor_wire():
    game = fleeing(terrain=[piece("razor-wire", 44, 20, 46.5, 40)])
    with game.refuses("Razor Wire"):
        game.move(B1a=[0, 10])


def test_only_a_model_that_cannot_get_away_is_excused():
    pen = piece("cliff", 47, 27, 53, 33, 1) | {"holes": [[[48, 28], [52, 28], [52, 32], [48, 32]]]}
    blue = row("cultists", 1, 50, 30) + row("cultists", 3, 50, 70, 180)
    game = bled([blue], ["B1c", "B1d"], [1], [model("beastmen", 170, 10)], terrain=[pen])
    game.orders(B1="fall-back")
    decision = game.until("move", "B1")
    assert not decision.allows([])
    assert decision.allows([("B1b", [(50, 70, 180), (40, 65, 180)])])


@pytest.mark.parametrize(("die", "result", "fate"), [(4, "rallied", None), (3, "routed", "routed")])
def test_after_a_turn_of_falling_back_it_rallies_or_is_removed(die, result, fate):
    game = fleeing()
    with game.rolling(die):
        game.move(B1a=[0, 10])
        game.end_turn()
    assert (game.last("morale")["result"], game.fates.get("B1a")) == (result, fate)
    assert game.state.broken == {"B-card-1"}
    if not fate:
        game.orders(B1="charge")

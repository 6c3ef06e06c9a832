"""Questions that few battles come to, and whose dice are whose."""

import pytest

from sim.engine.battle import Battle
from sim.engine.dice import SeededDice
from sim.web.throws import rollers_in
from tests.sim.epic1.titans.staging import facing_off, hurt, turn
from tests.sim.epic2.harness import Skirmish, model
from tests.sim.epic2.test_daemon_engines import flown
from tests.sim.epic2.titans.test_gargant_weapons import LIFT, armed, foe
from tests.sim.harness import built_in
from tests.web.players import try_the_tool


def test_a_lifted_load_is_dropped():
    game = armed([foe("boyz")], left_arm="lifta-droppa")
    game.fire(LIFT, dice=[4])
    assert try_the_tool(game.battle) == "Where does B1a drop its load?"


def test_bombs_are_dropped():
    game = flown("fire-lord", [foe("boyz", 35, 30)])
    game.until("bombs")
    assert try_the_tool(game.battle) == "Where does B1a drop its bombs?"


def test_a_missile_is_launched_and_its_mines_are_laid():
    game = facing_off({"left_carapace": ["mine-dispenser"]})
    game.orders(I1="advance", R1="advance")
    game.until("missile")
    assert try_the_tool(game.battle).startswith("Launch the left carapace mine")
    game.battle = game.battle.copy(dice=SeededDice(1))
    game.battle.answer(((40, 30), None))
    while game.battle.decision.topic != "mines":
        game.battle.answer(game.battle.decision.menu[-1])
    assert try_the_tool(game.battle) == "Put down 4 mines, the live ones first"


def test_a_titan_that_has_run_wild_is_steered():
    hurt(game := facing_off(), "I1", damaged=["mind-impulse-units"])
    with turn(game, 6, 5, I1="advance"):
        game.until("steer")
        assert try_the_tool(game.battle) == "I1 has run wild: you move it"


def test_the_players_put_down_their_own_scenery():
    battle = Battle(built_in("space-marine/the-trap", table={"layout": "players", "terrain": []}))
    assert try_the_tool(battle) == "Which piece do you put down?"
    battle.answer("p1")
    assert try_the_tool(battle) == "Put down p1"


@pytest.mark.parametrize(
    ("event", "rolls", "rollers"),
    [
        ({"event": "rolled-off", "dice": [3, 1]}, 4, [("blue", 1), ("red", 1)]),
        ({"models": [["a", "b"], ["c"]], "dice": [1, 2, 3, 4]}, 4, [("a and b", 2), ("c", 2)]),
        ({"models": [["a"], ["c"]], "dice": [[1, 2], [3, 4, 5]]}, 5, [("a", 2), ("c", 3)]),
        ({"models": [["a"], ["c"]], "dice": [[1, 2], [3, 4]]}, 2, []),  # one rolls again
        ({"model": "a", "target": "c", "dice": [1, 2]}, 2, [("a", 1), ("c", 1)]),
    ],
)
def test_a_contest_says_whose_dice_come_first(event, rolls, rollers):
    event = {"event": "assault", "scores": [9, 4], "rolls": [1] * rolls} | event
    assert rollers_in(event, ["blue", "red"]) == rollers


def test_advice_to_decline_lights_its_button():
    wolves = [model("ragnar", 15, 50), model("grey-hunters", 20, 50)]
    game = Skirmish(wolves, [model("beastmen", 170, 50)])
    game.orders()
    game.until("howl")
    assert try_the_tool(game.battle) == "Does B1a howl?"


def test_a_point_is_nominated_for_the_enemy_to_set_up_round():
    battle = Battle(built_in("space-marine/the-trap"))
    while battle.decision.topic != "nominate":
        battle.answer(battle.decision.menu[0])
    assert try_the_tool(battle) == "Choose the point that the enemy sets up round"

"""Before the first round, and reserves."""

from pathlib import Path

import pytest

from sim.engine.battle import Battle
from sim.engine.dice import ScriptedDice
from sim.engine.errors import IllegalAnswerError
from sim.games.wh40k.terms import INCH
from tests.sim.wh40k.drills import drill, figures, may, spots
from tests.sim.wh40k.harness import Skirmish, scenario, unit

FOE = [unit("foes", 40, 10)]
MEN, FOES = {"datasheet": "men"}, {"datasheet": "foes"}
HELD = MEN | {"reserve": True}
STRIKERS = {"core": ["Deep Strike"]}


def test_the_defender_begins_the_objectives_and_picks_a_long_edge():
    given = scenario([MEN], [FOES], **figures())
    data = given.data.model_dump(mode="json", exclude_defaults=True) | {"objectives": 4}
    for side in data["sides"].values():
        del side["edge"]
    battle = Battle(
        given.game.load(data, "open", Path("open.toml")), dice=ScriptedDice([3, 3, 2, 5])
    )
    assert battle.decision.side == "red"
    battle.answer([20 * INCH, 20 * INCH])
    # Markers are measured from their edges, and are 40 mm across.
    for x, told in (
        (6.5, '5.71" from an edge'),
        (30, '8.43" from objective-1, and must be over 9"'),
    ):
        with pytest.raises(IllegalAnswerError, match=f"Objective Markers: it is {told}"):
            battle.answer([x * INCH, 20 * INCH])
    for side, x in (("blue", 7), ("red", 31), ("blue", 42)):
        assert battle.decision.side == side
        battle.answer([x * INCH, 20 * INCH])
    assert (battle.decision.side, battle.decision.menu) == ("red", ["south", "north"])
    battle.answer("south")
    assert battle.state.edges == {"red": "south", "blue": "north"}


def test_the_attacker_deploys_first_then_they_alternate_and_roll_off_for_the_turn():
    held = {"reserve": False}
    game = Skirmish([MEN | held] * 3, [FOES | held] * 2, first_player=None, **figures())
    game.dice += [2, 5]
    game.reach("command", "red")
    assert [event["model"] for event in game.events("placed")] == ["R1", "B1", "R2", "B2", "B3"]
    assert game.events("phase")[0]["side"] == "red"


@pytest.mark.parametrize(
    ("core", "good", "bad", "told"),
    [
        ([], (9.5, 20), (10, 20), '0.5" outside its deployment zone'),
        (["Infiltrators"], (40.4, 30), (41, 30), '0.5" outside'),
        (["Infiltrators"], (29.9, 10), (31, 10), '8" from R1, and must be over 9"'),
    ],
)
def test_where_a_unit_deploys(core, good, bad, told):
    game = drill([MEN], FOE, men={"core": core})
    game.upto("set-up", "B1")
    assert told in game.refusal(spots(bad))
    game.answer(spots(good))
    assert game.at("B1") == good


def test_scouts_move_before_the_first_turn():
    game = drill([unit("genestealers", 8, 10, 1)], FOE)
    assert (game.upto("move", "B1").facts["order"], game.state.turn) == ("scout", 0)
    assert game.refusal(game.shifted("B1", 8.5)) == 'Scouts: B1 moves 8.5", limit 8"'
    game.answer(game.shifted("B1", 8))
    assert (game.at("B1"), may(game, "mover")) == ((16, 10), ["B1"])


def test_a_quarter_of_the_points_may_be_in_reserve_beside_deep_strikers():
    blue = [MEN | {"points": cost} for cost in (50, 1, 49)] + [FOES | {"points": 100}]
    game = Skirmish(blue, FOE, **figures(foes=STRIKERS))
    game.upto("reserves")
    assert game.refusal(["B1", "B2"]) == "Reserves: blue holds back 51 points, limit 50"
    game.answer(["B1", "B4"])
    assert list(game.state.reserves) == ["B1", "B4"]


def arriving(turn, **keys):
    game = drill([HELD], FOE, **keys)
    game.reach("movement", turn=turn)
    game.select("reinforce", "B1")
    assert game.state.turn == turn
    return game


@pytest.mark.parametrize(
    ("turn", "men", "good", "bad", "told"),
    [
        (2, {}, (5.5, 20), (6, 20), '0.5" outside the 6" along the west edge'),
        (
            2,
            {},
            (49.5, 40),
            (50, 40),
            '0.5" outside the 6" along the north edge, short of the enemy',
        ),
        (3, {}, (58, 30), (40, 1), '8" from R1, and must be over 9"'),
        (2, STRIKERS, (55, 25), (30, 10), 'Deep Strike: B1 is 9" from R1, and must be over 9"'),
    ],
)
def test_where_reserves_arrive(turn, men, good, bad, told):
    game = arriving(turn, men=men)
    assert told in game.refusal(spots(bad))
    game.answer(spots(good))
    assert game.at("B1") == good


@pytest.mark.parametrize(
    ("men", "early", "turn"), [({}, True, 2), (STRIKERS, False, 2), (STRIKERS, True, 1)]
)
def test_the_first_round_of_arrival(men, early, turn):
    game = drill([HELD], FOE, men=men, options={"early_deep_strike": early})
    game.upto("reinforce")
    assert game.state.turn == turn


def test_a_unit_that_arrives_has_moved_and_may_shoot_and_charge():
    game = arriving(2, men=STRIKERS, gun={"abilities": ["Heavy"]})
    game.answer(spots((29, 10)))
    game.shoot("B1", "R1", dice=[3])
    assert (game.last("fired")["needs"], may(game, "charger")) == (4, ["B1"])


def test_reserves_that_never_arrive_are_destroyed_when_the_battle_ends():
    game = Skirmish([HELD], FOE, **figures())
    game.until(lambda: game.battle.result)
    assert game.fates == {"B1": "never-arrived"}
    assert game.battle.result.text == "Victory for Red in turn 5: the enemy is destroyed."

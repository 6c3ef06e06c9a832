"""`tactician` with Titans."""

from random import Random

import pytest

from sim import library
from sim.engine.dice import SeededDice
from sim.games.epic1.tactician import Tactician
from tests.sim.epic1.titans.cups import MIXED, PAWNS, deployed, drawn
from tests.sim.epic1.titans.staging import LASER, among, facing_off, hurt
from tests.sim.harness import block, stand


def choice(game):
    decision = game.battle.decision
    return Tactician(Random(0)).decide(decision, game.battle.view(decision.side))


def test_it_beats_random_from_either_seat():
    seats = [("tactician", "random"), ("random", "tactician")]
    won = [
        library.play("duel", seed, seats[seed % 2]).result.winner == ("imperial", "rebel")[seed % 2]
        for seed in range(10)
    ]
    assert sum(won) >= 9


def test_it_stops_for_repairs_only_out_of_sight():
    for terrain in ([block(30, 0, 32, 60, 12)], []):
        hurt(game := facing_off(LASER | {"shields": 4}, terrain=terrain), "I1", 0)
        assert (choice(game) == "damage-control") is bool(terrain)


def test_it_keeps_a_lone_reroll_for_a_catastrophe():
    game = facing_off(crews=(None, {"experience": 2}))
    hurt(game, "R1", damaged=["legs"])
    game.orders(I1="advance")
    with game.rolling(6, 6, 6, 6):
        game.fire("I1", left_arm="R1")
        for _ in range(3):
            assert choice(game) == "keep"
            game.answer("keep")
    assert (game.battle.decision.facts["what"], choice(game)) == ("cumulative damage", "reroll")


def test_it_picks_a_force_that_can_carry_its_cargo():
    troops = [{"models": {"tactical": 6}, "commanders": 1}]
    game = drawn("convoy", "no-retreat", base=320, imperial=[*troops, *PAWNS])
    assert choice(game) != ("I1",)


@pytest.mark.parametrize("force", [PAWNS, MIXED], ids=["Titans", "vehicles"])
@pytest.mark.parametrize("objective", ["rescue-mission", "convoy", "break-out"])
def test_it_runs_its_errand_past_an_idle_enemy(objective, force):
    game, tactician = deployed(objective, imperial=force, turn_limit=25), Tactician(Random(0))
    game.battle = game.battle.copy(dice=SeededDice(1))
    while decision := game.battle.decision:
        if decision.side == "imperial":
            game.battle.answer(tactician.decide(decision, game.battle.view("imperial")))
        else:
            game.battle.answer("none" if decision.topic == "order" else decision.menu[0])
    assert game.last("debriefed", side="imperial")["victory"] is not None
    assert any(e["cause"] in ("escaped", "left-table") for e in game.events("removed"))


def test_it_has_an_enemy_titan_that_runs_wild_stomp_on_nothing():
    hurt(game := among(stand(26, 30)), "I1", damaged=["mind-impulse-units"])
    with game.rolling(6):
        game.orders(I1="advance")
        game.choose("steer", [("I1", [(20, 30, 0), (22.5, 30, 0)])])
    assert (game.battle.decision.side, game.asked) == ("rebel", ("stomp", "I1"))
    assert choice(game) == []


def test_it_does_not_shell_a_building_for_the_friends_in_it():
    game = among(
        imperial=[stand(41.5, 28.5)],
        terrain=[block(40, 27, 43, 33)],
        options={"fire_at_empty_buildings": True},
    )
    game.orders(I1="first-fire")
    assert "t1" in {shot.target for shot in game.until("fire", "I1").facts["options"]}
    assert choice(game) == []

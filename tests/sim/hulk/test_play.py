"""Secrets, commanders, and the ways of playing that all games share."""

from random import Random

import pytest

import sim
from sim.engine.battle import Battle
from sim.games import built_in_scenarios
from sim.games.hulk.game import GAME
from tests.learning.drills import alike, started
from tests.sim.hulk.harness import CORRIDOR, Begun, Drill, blip, marine, stealer
from tests.sim.secrecy import difference
from tests.web.players import Bench, Player, client_for, controls_in, try_the_tool, words_in

MISSIONS = ["scorched-vault", "last-bulkhead"]


def others(counters):
    return tuple(count % 3 + 1 for count in counters)


def test_the_marines_learn_nothing_of_a_blip_until_it_is_turned_over():
    scenario = sim.load("last-bulkhead")
    one, other = scenario.start(1), scenario.start(1)
    one.stack, other.stack = (1,) * len(one.stack), others(other.stack)
    twins = [Battle(Begun(scenario, state), 1) for state in (one, other)]
    players = {side: GAME.commanders["tactician"](Random(1)) for side in scenario.sides}
    compared = 0
    while not any(event["event"] == "turned-over" for event in twins[0].events):
        asked = twins[0].decision
        assert asked.question == twins[1].decision.question
        assert difference(*(each.view("marines") for each in twins)) is None
        if asked.side == "marines":
            assert asked.menu == twins[1].decision.menu
            compared += 1
        seen = [[e for e in each.events if e.get("seen_by") != ["genestealers"]] for each in twins]
        assert seen[0] == seen[1]
        answer = players[asked.side].decide(asked, twins[0].view(asked.side))
        for each in twins:
            each.answer(each.decision.menu[0] if asked.topic == "blip" else answer)
    assert compared > 30


def test_only_its_owners_observation_tells_what_a_blip_hides():
    twins = one, other = [started("last-bulkhead") for _ in range(2)]
    other._battle.state.stack = others(other._battle.state.stack)
    for _ in range(40):
        assert alike(one, other, "marines")
        for env in twins:
            env.step(0)
    assert not alike(one, other, "genestealers")


def test_the_order_in_which_the_tactician_puts_blips_down_tells_nothing():
    battle = Drill(CORRIDOR, marine(1), phase="arrive", hand=(3, 1)).battle
    asked, view = battle.decision, battle.view("genestealers")
    firsts = [GAME.commanders["tactician"](Random(n)).decide(asked, view) for n in range(100)]
    assert 35 <= firsts.count(3) <= 65  # three standard deviations


def test_a_guess_draws_the_enemys_secrets_afresh():
    game = Drill("..#..", marine(1), blip(5, hides=2), points=2, spent=3)
    guesses = [GAME.guess(game.battle.view("marines"), "marines", Random(n)) for n in range(40)]
    assert {(each.hidden["B1"], each.command_points) for each in guesses} == {
        (1, 2),
        (2, 2),
        (3, 2),
    }
    view = game.battle.view("genestealers")
    guesses = [GAME.guess(view, "genestealers", Random(n)) for n in range(40)]
    assert {each.command_points for each in guesses} == {0, 1, 2, 3}
    assert (view.command_points, view.stack, view.hidden) == (0, (), {"B1": 2})


def test_a_reaction_that_is_declined_looks_like_having_no_points():
    games = [Drill(CORRIDOR, marine(1), stealer(9), phase="genestealers", points=n) for n in (0, 3)]
    for game in games:
        game.do("G1", "move", (8, 1))
    games[1].answer(None)
    assert games[0].battle.record.seen_by("genestealers") == games[1].battle.record.seen_by(
        "genestealers"
    )


@pytest.mark.parametrize("name", MISSIONS)
def test_the_tactician_beats_random_play_with_either_side(name):
    scenario = sim.load(name)
    for side, seats in zip(scenario.sides, (1, -1), strict=True):
        results = [sim.play(scenario, n, ("tactician", "random")[::seats]).result for n in range(3)]
        assert sum((r.winner, r.ended) == (side, "victory") for r in results) >= 2


def test_the_planner_plays_a_battle_that_replays():
    battle = sim.play("scorched-vault", 1, ("planner", "planner"), last_turn=4)
    assert battle.state.turn >= 4
    assert sim.replay(battle.record) is None


def test_every_question_has_words_and_can_be_answered_at_the_table():
    scenario, asked = sim.load("last-bulkhead"), {}
    battle = Battle(scenario, 2)
    for event in sim.play(scenario, 2).events:
        if event["event"] == "decided":
            if event["topic"] not in asked:
                asked[event["topic"]] = try_the_tool(battle)
            battle.answer(event["answer"])
    assert asked.keys() >= {"set-up", "blip", "entry", "activate", "action", "react", "facing"}
    assert asked["set-up"] == "Where does M1 (Sergeant with power sword) start?"


def test_a_tap_on_a_square_steps_there(tmp_path):
    text = built_in_scenarios()["space-hulk/last-bulkhead"].read_text("utf-8")
    with client_for(tmp_path) as client:
        player = Player(client, text, seats=(None, "tactician"))
        while not player.asked.startswith("M1 has 4 action points"):
            player.answer(player.sketch["handles"][0]["answer"])
        taps = {handle["title"]: handle["answer"] for handle in player.sketch["handles"]}
        assert taps["Step forward (1 point)"] == ["move", "M1", [46.5, 28.5, 90]]
        assert "Finish, and lose 4 action points" in words_in(player.sketch)
        assert not [event for event in player.record() if event.get("event") == "face-down"]


def test_a_price_says_when_it_takes_command_points(tmp_path):
    text = built_in_scenarios()["space-hulk/scorched-vault"].read_text("utf-8")
    with client_for(tmp_path) as client:
        player = Player(client, text, seats=(None, "tactician"), seed=2)
        while not player.asked.startswith("M1 has 4 action points and 5 command"):
            player.answer(player.sketch["handles"][0]["answer"])
        for way in ("north", "south"):  # a quarter turn and a half turn leave 1 action point
            turns = (c for c in controls_in(player.sketch) if f"to the {way}" in c["words"])
            player.answer(next(turns)["answer"])
        assert "Go on overwatch (1 point and 1 command point)" in words_in(player.sketch)
        player.answer(None)
        assert "M1: must spend command points" in words_in(player.sketch)


def test_the_bench_moves_by_squares_and_puts_a_squad_on_its_starts(tmp_path):
    with client_for(tmp_path) as client:
        bench = Bench(client, "measure", built_in="hulk/scene")
        assert "They are 9 squares apart" in words_in(bench.sketch)
        assert "They are 8 squares apart" in words_in(bench.drag("model", "B", by=(-2.2, 0.9)))
        assert "holds a wall" in bench.gesture("press", "nudge", "south")["notice"]["fault"]
        bench = Bench(client, built_in="space-hulk/scorched-vault")
        for press in (("put-down", "M1"), ("add-piece", "Door")):
            assert bench.gesture("press", *press)["notice"] is None
        assert "[4.5, 25.5, 0]" in bench.text

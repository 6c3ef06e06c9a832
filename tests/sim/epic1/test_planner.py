"""`planner`, the guesses that it plans on, and the two baselines."""

from collections import Counter
from itertools import accumulate
from random import Random

import pytest

from sim import library
from sim.commanders.planner import Planner
from sim.engine.battle import Battle
from sim.games.epic1.game import GAME
from sim.games.epic1.staff.evaluation import Forecast
from sim.games.epic1.tactician import Tactician
from sim.games.epic1.tactician.outlook import Outlook
from tests.sim.harness import block, raider, scenario
from tests.sim.secrecy import difference


def until(battle, wanted, rng):
    while not wanted(battle.decision):
        battle.answer(battle.decision.sample(rng))
    return battle


def events(battle, event, **fields):
    return [e for e in battle.events if ({"event": event} | fields).items() <= e.items()]


def second_players_orders(first_players):
    """Engage & Destroy, once the First Player has given every detachment one order."""
    battle = library.play("engage-and-destroy", 5, last_turn=1)
    first = battle.decision.side
    while battle.decision.side == first:
        battle.answer(first_players)
    return battle


def test_face_down_orders_change_neither_a_guess_nor_the_planners_answer():
    twins = [second_players_orders(order) for order in ("first-fire", "charge")]
    assert twins[0].state.orders != twins[1].state.orders
    guesses = [twin.guess(Random(1)) for twin in twins]
    assert difference(guesses[0].state.orders, guesses[1].state.orders) is None
    assert guesses[0].events == guesses[1].events
    answers = [
        Planner(Random(1), GAME).decide(twin.decision, twin.view(twin.decision.side))
        for twin in twins
    ]
    assert answers[0] == answers[1]


def test_guesses_redraw_orders_and_dice_and_leave_the_battle_alone():
    battle, rng = second_players_orders("charge"), Random(0)
    before, enemy = str(battle.record), next(iter(battle.state.orders))
    guesses = [battle.guess(rng) for _ in range(30)]
    assert {str(g.state.orders[enemy]) for g in guesses} == {"first-fire", "advance", "charge"}
    assert len({g._clerk.roll() for g in guesses}) > 3
    assert str(battle.record) == before


def test_guesses_put_hidden_troops_under_any_counter():
    battle = until(Battle(library.load("tankhunt"), 2), lambda d: d.topic == "order", Random(2))
    hidden, rng = set(battle.state.concealed), Random(0)
    assert battle.decision.side == "rebel"
    used = Counter()
    for _ in range(40):
        held = {m.id: m.holds for m in battle.guess(rng).state.markers.values() if m.holds}
        assert sorted(held.values()) == sorted(hidden)
        used.update(held.keys())
    assert used.keys() == battle.state.markers.keys()


@pytest.mark.parametrize("name", ["firestorm", "titanicus/random", "tankhunt"])
def test_a_guess_gives_the_same_view_and_plays_on(name):
    battle, rng, topics = Battle(library.load(name), 1), Random(1), set()
    while (decision := battle.decision) and battle.state.turn < 4:
        if decision.topic not in topics:
            topics.add(decision.topic)
            twin = battle.guess(rng)
            assert twin.decision.question == decision.question
            assert twin.view(decision.side).poses == battle.view(decision.side).poses
            for _ in range(25):
                if twin.decision:
                    twin.answer(twin.decision.sample(rng))
        battle.answer(decision.sample(rng))
    assert {"order", "move", "set-up"} <= topics


def test_with_no_budget_it_plays_as_the_tactician():
    def record(make):
        seats = [library.BuiltIn(make(Random(3))), "tactician"]
        return str(library.play("engage-and-destroy", 3, seats).record)

    assert record(lambda rng: Planner(rng, GAME, work=0)) == record(Tactician)
    assert record(lambda rng: Planner(rng, GAME)) != record(Tactician)


def test_it_imagines_no_more_decisions_in_a_turn_than_its_budget(monkeypatch):
    battle = library.play("engage-and-destroy", 3, last_turn=1)
    side, asked = battle.decision.side, []
    honest = Tactician.decide
    monkeypatch.setattr(Tactician, "decide", lambda *given: asked.append(1) or honest(*given))
    Planner(Random(0), GAME, work=3).decide(battle.decision, battle.view(side))
    assert len(asked) == 3


@pytest.mark.parametrize("name", ["duel", "convoy-infantry", "titanicus/random"])
def test_its_battles_repeat_and_replay(name):
    one, other = (library.play(name, 2, ["planner", "planner"], last_turn=1) for _ in range(2))
    assert str(one.record) == str(other.record)
    assert library.replay(one.record) is None


@pytest.mark.slow
def test_it_beats_the_tactician_more_often_than_not():
    game, seats = library.load("engage-and-destroy"), ["planner", "tactician"]
    won = (
        library.play(game, n // 2, seats[:: 1 - 2 * (n % 2)]).result.winner == game.sides[n % 2]
        for n in range(16)
    )
    assert 9 in accumulate(won), "it won no more than 8 of 16"


def test_the_forecast_of_a_duel_is_the_arithmetic():
    game = scenario([raider(20, 30)], [raider(45, 30, 180)])
    battle = library.play(game, last_turn=0)
    state = battle.state.copy()
    state.orders = dict(zip(("I1", "R1"), battle.decision.menu[:2], strict=True))
    forecast = Forecast(Outlook(state, "imperial"))
    forecast.fight(state)
    # Four barrels hit on 3+ with first fire and on 4+ on an advance. A hit kills on 4+, or on a
    # 2 or 3 with a failed 2+ save. Only a survivor replies.
    lethal = 1 / 2 + 1 / 3 / 6
    rebel = (1 - 4 / 6 * lethal) ** 4
    imperial = 1 - rebel * (1 - (1 - 3 / 6 * lethal) ** 4)
    assert forecast.alive == pytest.approx({"I1a": imperial, "R1a": rebel})


def test_stand_and_fire_never_moves_and_close_in_drives_round_a_wall():
    game = scenario([raider(10, 30)], [raider(90, 30, 180)], terrain=[block(48, 8, 52, 60)])
    battle = library.play(game, 1, ["stand-and-fire", "close-in"])
    assert {e["order"] for e in events(battle, "ordered", detachment="I1")} == {"first-fire"}
    assert not events(battle, "moved", model="I1a")
    assert min(e["path"][-1][1] for e in events(battle, "moved", model="R1a")) < 12
    assert battle.result.winner is not None

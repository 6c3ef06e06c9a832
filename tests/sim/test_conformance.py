"""What every scenario of every game must do."""

import hashlib
import os
import re
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random

import pytest

from sim import files, library
from sim.engine.battle import Battle
from sim.engine.clerk import Clerk
from sim.engine.dice import SeededDice
from sim.engine.errors import IllegalAnswerError
from sim.engine.records import Record
from sim.games import game_names
from terrain.files import read_toml
from tests.effort import EFFORT, THOROUGH, TRIED
from tests.sim import playthroughs
from tests.sim.secrecy import SECRETS, follow

NONSENSE = ["nonsense", 1.5, {"a": 1}, [["x"]], [float("nan")] * 3, [[1e9, 0, 0]], object()]
every_scenario = pytest.mark.parametrize("name", TRIED)
# Crowds are slow, so so many models last for so many turns. Each game has a scenario that is whole.
CROWDS = {} if THOROUGH else {90: 2, 30: 3}
WHOLE = ("epic2/god-machines", "40k/tomb", "space-hulk/")


@cache
def load(name):
    scenario = library.load(name)
    models = len(scenario.header(scenario.start(0))["models"])
    turns = next((turns for least, turns in CROWDS.items() if models >= least), None)
    if turns is None or name.startswith(WHOLE):
        return scenario
    name, path = files.find_scenario(name)
    return scenario.game.load(read_toml(path) | {"turn_limit": turns}, name, path)


@cache
def _played(name, commanders, seed):
    return library.play(load(name), seed, commanders)


def played(name, commanders=("random", "random"), seed=3):
    return _played(name, commanders, seed)


def answers(battle):
    return [event["answer"] for event in battle.events if event["event"] == "decided"]


def stops(name, seed=3):
    """The battle of `played` at each decision, with the answers that are still to come.

    `due(count)` is true at the first decision of each topic, and at about so many more.
    """
    whole = played(name, seed=seed)
    script, battle, topics = answers(whole), Battle(load(name), seed), set()
    for n, answer in enumerate(script):
        new = battle.decision.topic not in topics
        topics.add(battle.decision.topic)
        yield (
            battle,
            script[n:],
            lambda count, n=n, new=new: new or n % (1 + len(script) // count) == 0,
        )
        battle.answer(answer)
    assert str(battle.record) == str(whole.record), "the test disturbed the battle"


def digest(name, commanders):
    return hashlib.sha256(str(played(name, commanders).record).encode()).hexdigest()


def digests():
    return " ".join(digest(name, ("tactician", "random")) for name in TRIED)


@every_scenario
@pytest.mark.parametrize("commanders", [("random", "random"), ("tactician", "random")])
def test_a_battle_ends_and_its_file_replays(name, commanders, tmp_path):
    battle = played(name, commanders)
    assert battle.decision is None
    assert [event["event"] for event in battle.events].index("ended") == len(battle.events) - 1
    assert battle.events[-1]["winner"] == battle.result.winner
    assert battle.result.winner in (*battle.scenario.sides, None)
    battle.record.write(tmp_path / "battle.jsonl")
    read = Record.read(tmp_path / "battle.jsonl")
    assert read == battle.record
    assert library.replay(read) is None


@pytest.mark.slow
def test_one_seed_gives_the_same_bytes_in_another_process():
    """It hashes strings differently, so that its sets come in another order."""
    hashing = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    theirs = subprocess.check_output(
        [sys.executable, "-c", "import tests.sim.test_conformance as t; print(t.digests())"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONHASHSEED": hashing},
        text=True,
    )
    assert theirs.split() == digests().split()


@pytest.mark.parametrize("game", game_names())
def test_the_playthrough_is_as_it_was(game):
    assert playthroughs.kept(game).splitlines() == playthroughs.retold(game).splitlines(), (
        "if the rules were meant to change, run `python -m tests.sim.playthroughs`"
    )


def an_illegal_answer_names_its_rule_and_changes_nothing(battle):
    decision, written = battle.decision, len(battle.events)
    for answer in NONSENSE:
        with pytest.raises(IllegalAnswerError, match=r"^[A-Z][\w ]+: \S"):
            battle.answer(answer)
    assert (battle.decision, len(battle.events)) == (decision, written)


def every_answer_on_the_menu_can_be_played(battle):
    menu = battle.decision.menu
    assert menu
    for answer in menu[:: 1 + len(menu) // (5 * EFFORT)]:
        battle.copy().answer(answer)


def a_copy_resumes(battle, rest, whole):
    twin = battle.copy()
    for answer in rest[: 20 * EFFORT]:
        twin.answer(answer)
    assert len(twin.events) > len(battle.events)
    assert twin.events == whole[: len(twin.events)]


def refusal_of_a_long_move(battle, answer):
    model, (start, *_), *_ = answer[0]
    with pytest.raises(IllegalAnswerError) as refusal:
        battle.answer([(model, [start, start.ahead(500)])])
    return refusal.value.fault


@every_scenario
def test_decisions_can_be_tried_and_battles_copied_without_disturbing_a_battle(name):
    """These checks share one walk through the battle, which is most of what each would cost."""
    whole, refusals, kinds = played(name).events, [], set()
    other, rng = Battle(load(name), 4), Random(4)
    for battle, rest, due in stops(name):
        kinds.add(battle.decision.kind)
        if due(100) and other.decision:
            other.answer(other.decision.sample(rng))
        if due(60) and battle.decision.kind == "path" and rest[0]:
            refusals.append(refusal_of_a_long_move(battle, rest[0]))
        if due(10):
            an_illegal_answer_names_its_rule_and_changes_nothing(battle)
        if due(3):
            every_answer_on_the_menu_can_be_played(battle)
            a_copy_resumes(battle, rest, whole)
    assert other.events != whole[: len(other.events)]
    assert library.replay(other.record) is None
    # A stand that is pinned, or is put in a room, is refused before its path is measured.
    measured = [fault for fault in refusals if " moves " in fault]
    assert len(measured) > len(refusals) / 2 or "path" not in kinds
    amounts = r'moves (5\d\d\.\d\d cm.*, limit [\d.]+ cm|(19|2\d)\d\.\d\d".*, limit [\d.]+")'
    assert all(re.search(amounts, fault) for fault in measured)


@every_scenario
def test_the_state_between_activations_is_all_that_a_battle_needs(name):
    """Each activation is given a fresh copy of the state, and nothing else."""
    scenario, script = load(name), iter(answers(played(name)))
    state = scenario.start(3)
    clerk = Clerk(SeededDice(3))
    while state.result is None:
        state = state.copy()
        rules, answer = scenario.activate(state, clerk), None
        with suppress(StopIteration):
            while True:
                rules.send(answer)
                answer = next(script)
                clerk.write("decided", state.turn)  # it carries any dice that were just rolled
    ours, theirs = ([e for e in x.events if e["event"] != "decided"] for x in (clerk, played(name)))
    assert ours == theirs


def secret_topics(battle):
    return Counter(e["topic"] for e in battle.events if "topic" in e and "seen_by" in e)


@cache
def secrets_followed(name, seed):
    """Follow a few secrets of each topic, and count the moments that were compared."""
    whole, secrets = played(name, seed=seed), SECRETS[load(name).game.name]
    counts, met, compared, tries = secret_topics(whole), Counter(), Counter(), {}
    for event in whole.events:
        if event["event"] == "decided":
            tries.setdefault(event["topic"], []).append(event["answer"])
    for battle, rest, _ in stops(name, seed):
        topic = battle.decision.topic
        if battle.decision.secret and secrets[topic]:
            if met[topic] % (1 + counts[topic] // (4 * EFFORT)) == 0:
                compared[topic] += follow(battle, rest, secrets[topic], tries)
            met[topic] += 1
    return compared


@every_scenario
def test_secrets_stay_secret(name):
    assert secrets_followed(name, 3).total() or not secret_topics(played(name))
    assert "seed" not in played(name).record.seen_by(load(name).sides[0]).header


@pytest.mark.parametrize(
    ("game", "topic"),
    [(game, topic) for game in game_names() for topic, kind in SECRETS[game].items() if kind],
)
def test_every_kind_of_secret_is_followed_in_some_battle(game, topic):
    """A rare one is sought in the playthrough's battle or its own scenario, seed after seed."""
    rich, first = playthroughs.battle_of(game)
    rich = SECRETS[game][topic].found_in or rich
    battles = [(name, 3) for name in TRIED if load(name).game.name == game]
    battles += [(rich, seed) for seed in range(first, first + 50)]
    assert any(
        secrets_followed(name, seed)[topic]
        for name, seed in battles
        if secret_topics(played(name, seed=seed))[topic]
    )


def test_a_leak_is_caught(monkeypatch):
    name = "space-marine/tankhunt"
    kind = type(played(name).state)
    honest = kind.view

    def careless(state, side):
        view = honest(state, side)
        view.markers = state.markers
        return view

    monkeypatch.setattr(kind, "view", careless)
    with pytest.raises(AssertionError, match="/view/markers/counter-"):
        secrets_followed.__wrapped__(name, 3)

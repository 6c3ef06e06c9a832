"""Actions, rewards, seeds, opponents, records and pictures."""

import os
import pickle
import random
import subprocess
import sys

import numpy as np
import pytest

import sim
from sim import learning
from sim.learning import COLUMNS
from terrain import FileError
from tests.learning.drills import alike, answer, at, field, idle, read, started, topic, wander


def finish(env):
    """What each agent is told at the end: its reward, and whether terminated or truncated."""
    told = {}
    for agent in env.agent_iter():
        told[agent] = env.last(observe=False)[1:4]
        env.step(None)
    return told


@pytest.mark.parametrize("action", [5, 63, 64, -1, None, 1.0, "1", True, np.array([1, 2])])
def test_an_illegal_action_raises_and_changes_nothing(tmp_path, action):
    env, untouched = field(tmp_path), field(tmp_path)
    with pytest.raises(sim.IllegalAnswerError, match="legal action: the order of I1 takes 0 to 4"):
        env.step(action)
    assert env.record == untouched.record
    assert alike(env, untouched, "imperial")
    env.step(np.int64(4))
    assert env.agent_selection == "rebel"


def test_the_winner_gets_one_and_the_loser_minus_one(tmp_path):
    env = field(tmp_path, at("land-raider", (5, 30, 180)))
    answer(env, "charge", "none", "none")
    env.step(int(read(env, "options")["leaves_table"].argmax()))
    idle(env)
    assert env.infos["imperial"] == {"winner": "rebel", "ended": "victory"}
    assert finish(env) == {"imperial": (-1, True, False), "rebel": (1, True, False)}
    with pytest.raises(sim.IllegalAnswerError, match="the battle is over: call reset"):
        env.step(0)


def test_the_turn_limit_with_no_winner_is_a_truncation(tmp_path):
    env = field(tmp_path, top="turn_limit = 2")
    idle(env)
    assert finish(env) == dict.fromkeys(["imperial", "rebel"], (0, False, True))


def test_a_win_on_points_at_the_turn_limit_is_a_termination(tmp_path):
    field(tmp_path, top='turn_limit = 1\nvictory = "points"')
    path = tmp_path / "field.toml"
    path.write_text(path.read_text() + "bonus_points = 50\n")
    env = started(path)
    idle(env)
    assert env.infos["rebel"] == {"winner": "rebel", "ended": "turn-limit"}
    assert finish(env) == {"imperial": (-1, True, False), "rebel": (1, True, False)}


def test_unseeded_resets_move_on_and_repeat_after_the_same_seed(tmp_path):
    def seeds(env):
        found = []
        for _ in range(3):
            found.append(env.record.header["seed"])
            env.reset()
        return found

    first = seeds(field(tmp_path, seed=5))
    assert first[0] == 5
    assert len(set(first)) == 3
    assert seeds(field(tmp_path, seed=np.int64(5))) == first
    assert not set(first) & set(seeds(field(tmp_path, seed=6)))
    assert seeds(field(tmp_path, seed=None)) != seeds(field(tmp_path, seed=None))


def test_the_record_replays_and_is_the_battle_of_that_seed(tmp_path):
    env = field(tmp_path, top="turn_limit = 4", seed=3)
    wander(env, random.Random(3))
    env.record.write(tmp_path / "battle.jsonl")
    assert sim.replay(tmp_path / "battle.jsonl") is None
    battle = sim.Battle(sim.load(tmp_path / "field.toml"), 3)
    for event in env.record.events:
        if event["event"] == "decided":
            battle.answer(event["answer"])
    assert battle.result
    assert battle.record == env.record


@pytest.mark.parametrize("side", ["imperial", "rebel"])
def test_an_opponent_plays_the_other_side(tmp_path, side):
    env = field(tmp_path, top="turn_limit = 3", opponent="tactician", side=side)
    assert env.possible_agents == [side]
    actions = wander(env, random.Random(1))
    deciders = [event["side"] for event in env.record.events if event["event"] == "decided"]
    assert deciders.count(side) == len(actions) < len(deciders)
    assert list(finish(env)) == [side]


class Coward:
    def __init__(self, rng):
        pass

    def decide(self, decision, view):
        return sim.CONCEDE


def test_a_battle_may_be_over_before_the_agent_has_a_turn(tmp_path):
    env = field(tmp_path, opponent=f"{__name__}:Coward", side="rebel")
    assert finish(env) == {"rebel": (1, True, False)}


def test_a_greedy_agent_on_the_option_features_beats_a_random_one():
    weights = {"kill": 10, "leaves_table": -10, "order:advance": 1, "threatens": 5, "closes": 3}
    vector = np.array([weights.get(name, 0) for name in COLUMNS["options"]])
    won = 0
    for side in ("imperial", "rebel"):
        env = learning.env("engage-and-destroy", menu_size=24, opponent="random", side=side)
        for seed in range(5):
            env.reset(seed=seed)
            while topic(env):
                scores = env.observe(side)["observation"]["options"] @ vector
                env.step(scores[: len(env.menu)].argmax())
            won += env.rewards[side] == 1
    # An even match gives 8 or more of 10 in 56 tries of 1,024.
    assert won >= 8


def test_the_story_is_told_without_secrets(tmp_path, capsys):
    env, aloud = field(tmp_path, render_mode="ansi"), field(tmp_path, render_mode="human")
    for each in (env, aloud):
        answer(each, "charge")
    assert "charge" not in env.render()
    for each in (env, aloud):
        answer(each, "none", "none")
    assert "I1 charge" in env.render()
    assert capsys.readouterr().out == env.render() + "\n"


def test_frames_are_one_size_and_show_no_face_down_order(tmp_path):
    one, other = (field(tmp_path, render_mode="rgb_array") for _ in range(2))
    answer(one, "charge")
    answer(other, "first-fire")
    before = one.render()
    assert np.array_equal(before, other.render())
    wander(one, random.Random(1), 6)
    after = one.render()
    assert before.shape == after.shape == (960, 1280, 3)
    assert not np.array_equal(before, after)


def test_a_pickle_keeps_the_settings():
    env = started("duel", 4, menu_size=7, opponent="random", side="rebel")
    again = pickle.loads(pickle.dumps(env))
    again.reset(seed=4)
    assert again.possible_agents == ["rebel"]
    assert alike(env, again, "rebel")


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"scenario": "dual"}, sim.UnknownNameError, "did you mean 'duel'"),
        ({"scenario": "missing.toml"}, FileError, "missing.toml"),
        ({"menu_size": 1}, ValueError, "menu_size must be a whole number of 2 or more, not 1"),
        ({"menu_size": 8.0}, ValueError, "menu_size must be a whole number"),
        ({"opponent": "tactican"}, sim.UnknownNameError, "did you mean 'tactician'"),
        ({"opponent": Coward}, TypeError, "opponent must be a commander's name"),
        ({"opponent": "random", "side": "rebels"}, sim.UnknownNameError, "did you mean 'rebel'"),
        ({"side": "rebel"}, ValueError, "needs an opponent"),
        ({"render_mode": "rgb"}, sim.UnknownNameError, "unknown render mode 'rgb'"),
    ],
)
def test_bad_settings_are_named(settings, error, message):
    with pytest.raises(error, match=message):
        learning.env(**{"scenario": "duel"} | settings)


def test_calls_out_of_turn_are_named():
    env = learning.env("duel")
    for call in (env.last, env.agent_iter, env.render, lambda: env.step(0), lambda: env.menu):
        with pytest.raises(RuntimeError, match=r"call reset\(\) first"):
            call()
    with pytest.raises(TypeError, match="a seed must be a whole number, not '7'"):
        env.reset(seed="7")
    env.reset()
    with pytest.raises(sim.UnknownNameError, match="unknown agent 'player_0'"):
        env.observe("player_0")
    with pytest.raises(ValueError, match="there is no render mode"):
        env.render()


def _run(program, **variables):
    variables |= {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-c", program]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


def test_without_pettingzoo_the_import_names_the_install_command():
    run = _run("import sys; sys.modules['pettingzoo'] = None; import sim.learning")
    assert "run pip install 'hulldown[rl]'" in run.stderr.splitlines()[-1]


_DIGEST = """
import hashlib, sim.learning
env, digest = sim.learning.env("tankhunt", menu_size=4), hashlib.sha256()
env.reset(seed=2)
for n, agent in enumerate(env.agent_iter(30)):
    for values in env.observe(agent)["observation"].values():
        digest.update(values.tobytes())
    env.step(n % len(env.menu))
print(digest.hexdigest())
"""


def test_another_process_observes_the_same_bytes(capsys):
    exec(_DIGEST, {})
    assert _run(_DIGEST, PYTHONHASHSEED="12345").stdout == capsys.readouterr().out

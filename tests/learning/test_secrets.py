"""Battles that differ only in a secret look the same to the enemy."""

import random

import numpy as np
import pytest

from sim.learning import word_code
from tests.learning.drills import (
    TANK,
    alike,
    answer,
    code,
    field,
    idle,
    read,
    row,
    started,
    topic,
    wander,
)


def part_ways(one, other, first=0, second=1):
    """Give different answers to one decision. Returns the side that must not be able to tell."""
    owner = one.agent_selection
    (enemy,) = set(one.agents) - {owner}
    one.step(first)
    other.step(second)
    assert not alike(one, other, owner)
    assert alike(one, other, enemy)
    return enemy


def test_face_down_orders(tmp_path):
    one, other = field(tmp_path), field(tmp_path)
    assert part_ways(one, other) == one.agent_selection == "rebel"
    for env in (one, other):
        answer(env, "advance")
    assert alike(one, other, "rebel")
    for env in (one, other):
        answer(env, "advance")
    # The orders are now face up. I1a is the last of the Rebels' rows.
    assert row(one, "models", 2, "rebel")["order:first-fire"] == 1
    assert row(other, "models", 2, "rebel")["order:advance"] == 1


def test_what_counters_hide():
    twins = one, other = [started("tankhunt", menu_size=8) for _ in range(2)]
    for env in twins:
        wander(env, random.Random(1), until="conceal")
    enemy = part_ways(one, other)
    asked = 0
    while topic(one) != "move":
        for env in twins:
            env.step(int(read(env, "options")["passes"].argmax()) if topic(env) != "order" else 1)
        assert alike(one, other, enemy)
        asked += one.agent_selection == enemy
    assert asked >= 6
    # Six tanks, and then eight stands of which the Rebels have seen nothing.
    assert not one.observe(enemy)["observation"]["models"][6:].any()
    assert read(one, "terrain", enemy)["enemy_counter"].any()
    assert read(one, "models", "imperial")["hidden"].tolist() == [1] * 8 + [0] * 6


def test_the_force_that_is_enlisted():
    twins = one, other = [started("titanicus/random") for _ in range(2)]
    for env in twins:
        idle(env, until="enlist")
    owner, force = one.agent_selection, one.menu[0]
    enemy = part_ways(one, other)
    assert read(one, "models", owner)["own"].sum() == len(force)
    assert not read(one, "models", enemy)["enemy"].any()


def test_each_side_is_told_only_its_own_mission():
    env = started("titanicus/random")
    idle(env, until="enlist")
    drawn = {e["side"]: e["objective"] for e in env.record.events if e["event"] == "objective"}
    assert len(set(drawn.values())) == 2
    for side, mission in drawn.items():
        assert code(read(env, "battle", side), "mission") == word_code(mission).tolist()


def test_a_face_down_support_counter(tmp_path):
    stands = '{ standard = "tactical" }'
    field(tmp_path, stands, '{ standard = "land-raider" }')
    path = tmp_path / "field.toml"
    pool = 'edge = "west"\npoints = 2000\nsupport = ["light-barrage", "blind-missile"]'
    rest = "points = 2000\n[options]\nfree_choice = true\noff_table_support = true\n"
    path.write_text(path.read_text().replace('edge = "west"', pool) + rest)
    twins = one, other = started(path), started(path)
    for env in twins:
        while topic(env) != "support":
            idle(env, until="call", I1="first-fire")
            env.step(0)
    caller = read(one, "models")["subject"].argmax()
    part_ways(one, other)
    status = code(row(one, "models", caller, "imperial"), "status")
    assert status == word_code("light-barrage").tolist()


def test_the_seed(tmp_path):
    loose = "{ models = { land-raider = 2 } }"
    one, other = (field(tmp_path, loose, seed=seed) for seed in (1, 2))
    assert read(one, "battle")["thinned"]
    assert alike(one, other, "imperial")


@pytest.mark.parametrize("steps", [0, 1, 3])
def test_the_side_that_waits_is_shown_nothing_of_the_decision(tmp_path, steps):
    env = field(tmp_path, TANK)
    wander(env, random.Random(1), steps)
    (waiting,) = set(env.agents) - {env.agent_selection}
    seen, battle = env.observe(waiting), read(env, "battle", waiting)
    assert env.infos[waiting] == {}
    assert not seen["action_mask"].any()
    assert not seen["observation"]["options"].any()
    assert np.all(seen["observation"]["links"] == -1)
    assert not read(env, "models", waiting)["subject"].any()
    asked = ("deciding", "secret", "thinned", "kind:", "order:", "topic:")
    assert not any(value for name, value in battle.items() if name.startswith(asked))

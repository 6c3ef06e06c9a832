"""Copies for search."""

import copy
import random

import pytest

import sim
from sim import learning
from tests.learning.drills import alike, answer, at, field, idle, read, started, topic, wander


def dice_to_come(env):
    """The dice of a stand-up fight."""
    start = len(env.record.events)
    while topic(env):
        options = read(env, "options")
        env.step(int((options["kill"] + options["order:first-fire"]).argmax()))
    return [die for event in env.record.events[start:] for die in event.get("rolls", ())]


def firing_line(folder, **settings):
    """Enough tanks in sight of each other to roll many dice."""
    west, east = ([(x, y, facing) for y in (10, 14, 18)] for x, facing in ((20, 0), (50, 180)))
    lines = at("land-raider", *west), at("land-raider", *east)
    return field(folder, *lines, "turn_limit = 2", **settings)


@pytest.mark.parametrize("make", [copy.copy, copy.deepcopy, learning.Environment.copy])
def test_a_copy_stands_at_the_same_decision_and_leaves_the_original_alone(tmp_path, make):
    env, untouched = firing_line(tmp_path), firing_line(tmp_path)
    for each in (env, untouched):
        each.action_space("imperial").seed(1)
        idle(each, until="fire", I1="first-fire", R1="first-fire")
    twin = make(env)
    assert twin.menu == env.menu
    assert alike(twin, env, "imperial")

    twin.action_space("imperial").sample()
    imagined = dice_to_come(twin)
    for _ in twin.agent_iter():
        twin.step(None)
    assert env.agents == ["imperial", "rebel"]
    assert alike(env, untouched, "imperial")
    assert env.action_space("imperial").sample() == untouched.action_space("imperial").sample()
    assert dice_to_come(env) == dice_to_come(untouched) != imagined
    env.reset()
    untouched.reset()
    assert env.record == untouched.record


def test_no_copy_foretells_the_dice(tmp_path):
    env = firing_line(tmp_path, seed=7)
    twins = [env.copy(), env.copy(), env.copy(7), env.copy(8), env.copy().copy()]
    assert 7 not in {twin.record.header["seed"] for twin in twins}
    rolls = [tuple(dice_to_come(each)[:6]) for each in (*twins, env)]
    assert {len(each) for each in rolls} == {6}
    assert len(set(rolls)) == len(rolls)


def test_a_copy_does_not_foretell_the_next_battle(tmp_path):
    env = field(tmp_path)
    twin = env.copy()
    env.reset()
    twin.reset()
    assert env.record.header["seed"] != twin.record.header["seed"]


def test_copies_repeat(tmp_path):
    env, again = (firing_line(tmp_path, opponent="random") for _ in range(2))
    assert dice_to_come(env.copy()) == dice_to_come(again.copy())
    assert dice_to_come(env.copy(3)) == dice_to_come(env.copy(3))


def test_a_copy_does_not_foretell_the_opponent(tmp_path):
    env, orders = field(tmp_path, opponent="random"), set()
    for twin in (env.copy() for _ in range(8)):
        answer(twin, "advance")
        orders.add(tuple(e["order"] for e in twin.record.events if e["event"] == "ordered"))
    assert len(orders) > 1


def test_a_copy_can_be_made_at_every_decision_and_played_on():
    env, rng = started("duel", opponent="tactician", menu_size=8), random.Random(1)
    for _ in range(15):
        twin = env.copy()
        assert alike(env, twin, "imperial")
        wander(twin, rng, 2)
        wander(env, rng, 1)


def test_a_copy_before_the_start_or_after_the_end(tmp_path):
    twin = copy.deepcopy(learning.env("duel"))
    twin.reset(seed=1)
    assert alike(twin, started("duel"), "rebel")

    env = field(tmp_path, top="turn_limit = 1")
    idle(env)
    twin = env.copy()
    twin.step(None)
    assert (len(twin.agents), len(env.agents)) == (1, 2)
    assert sim.replay(env.record) is None


def test_a_copy_does_not_keep_the_enemys_face_down_orders():
    env = learning.env("engage-and-destroy", menu_size=8)
    env.reset(seed=7)
    while env.infos[env.agent_selection]["topic"] != "order":
        env.step(0)
    first = env.agent_selection
    while env.agent_selection == first:
        env.step(0)  # first fire
    shown = set()
    for twin in map(env.copy, range(6)):
        for _ in range(3):
            twin.step(0)
        revealed = next(e for e in twin.record.events if e["event"] == "revealed")
        shown.update(revealed["orders"].values())
    assert shown > {"first-fire"}

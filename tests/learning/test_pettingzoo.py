"""PettingZoo's own tests, and every built-in scenario against its spaces."""

import random
from functools import partial

import pytest
from pettingzoo.test import api_test, render_test, seed_test

from sim import learning
from tests.effort import EFFORT, TRIED
from tests.learning.drills import field, started

# The agents have their sides' names, and nobody has a legal action once the battle is over.
pytestmark = pytest.mark.filterwarnings(
    "ignore:We recommend agents to be named",
    "ignore:Action mask numpy array is all zeros",
    "ignore:Observation space for each agent probably should be",
    "ignore:Observation is not a NumPy array",
)

SPREAD = [
    ("engage-and-destroy", {}),
    ("cityfight", {}),
    ("tankhunt", {}),
    ("duel", {}),
    ("titanicus/random", {}),
    ("duel", {"opponent": "tactician", "side": "rebel"}),
    ("40k/tomb", {}),
]


@pytest.mark.parametrize(("scenario", "settings"), SPREAD)
def test_api_and_seeds(scenario, settings):
    make = partial(learning.env, scenario, menu_size=8, **settings)
    api_test(make(), num_cycles=20)
    seed_test(make, num_cycles=15)


@pytest.mark.parametrize("top", ["turn_limit = 1", 'turn_limit = 3\nvictory = "points"'])
def test_api_to_the_end_of_a_battle(tmp_path, top):
    api_test(field(tmp_path, top=top), num_cycles=1000)


def test_rendering():
    render_test(partial(learning.env, "duel", menu_size=4))


@pytest.mark.parametrize("scenario", TRIED)
def test_every_scenario_keeps_to_its_spaces(scenario):
    env, rng = started(scenario, menu_size=4), random.Random(1)
    fought = 0
    while fought < 10 * EFFORT and env.menu:
        agent = env.agent_selection
        for side in env.agents if fought else [agent]:
            seen = env.observe(side)
            assert env.observation_space(side).contains(seen)
            assert seen["action_mask"].sum() == (len(env.menu) if side == agent else 0)
        fought += bool(fought) or env.infos[agent]["topic"] in ("order", "action", "gait")
        env.step(rng.randrange(len(env.menu)))
    assert fought

"""Small scenarios with easy numbers, and ways to read and play an environment."""

import numpy as np
from gymnasium.utils.env_checker import data_equivalence

from sim import learning
from sim.learning import COLUMNS

# The diagonal is 100 cm and a cell is 2 by 2.5 cm. The building hides R2a from I1a; the wall
# between I1a and R1a is lower than a tank.
_FIELD = """
version = 1
game = "epic1"
first_player = "imperial"
sets_up_first = "imperial"
{top}

[table]
width = 80
depth = 60
terrain = [
    {{ id = "b1", shape = "box", size = [10, 10], height = 8, at = [35, 40] }},
    {{ id = "w1", kind = "wall", shape = "box", size = [4, 0.5], height = 0.6, at = [35, 30] }},
]

[sides.imperial]
edge = "west"
detachments = [{imperial}]

[sides.rebel]
edge = "east"
detachments = [{rebel}]
"""


def at(card, *poses):
    return f"{{ models = {{ {card} = {len(poses)} }}, at = {[list(pose) for pose in poses]} }},"


def stand(x, y):
    return f"{{ models = {{ tactical = 1 }}, commanders = 1, at = [[{x}, {y}, 0]] }},"


TANK = at("land-raider", (20, 30, 0))
TWO_TANKS = at("land-raider", (50, 30, 180)) + at("land-raider", (50, 50, 180))


def field(folder, imperial=TANK, rebel=TWO_TANKS, top="", seed=1, **settings):
    path = folder / "field.toml"
    path.write_text(_FIELD.format(top=top, imperial=imperial, rebel=rebel), "utf-8")
    return started(path, seed, **settings)


def started(scenario, seed=1, **settings):
    env = learning.env(scenario, **settings)
    env.reset(seed=seed)
    return env


def read(env, part, agent=None):
    """One array of an observation, by column."""
    values = env.observe(agent or env.agent_selection)["observation"][part]
    return {name: values[..., n] for n, name in enumerate(COLUMNS[part])}


def row(env, part, index, agent=None):
    return {name: float(column[index]) for name, column in read(env, part, agent).items()}


def code(cells, name):
    return [float(cells[f"{name}:{n}"]) for n in range(16)]


def topic(env):
    return env.infos[env.agent_selection].get("topic")


def answer(env, *answers):
    for each in answers:
        env.step(env.menu.index(each))


def idle(env, until=None, **orders):
    """Give some detachments orders and do no more, until a topic comes up or the battle ends."""
    while topic(env) not in (until, None):
        if topic(env) == "order" and (
            order := orders.get(env.infos[env.agent_selection]["subject"])
        ):
            answer(env, order)
        else:
            env.step(int(read(env, "options")["passes"].argmax()))


def wander(env, rng, steps=10_000, until=None):
    """Random actions that give up no models. Returns them."""
    actions = []
    while len(actions) < steps and topic(env) not in (until, None):
        rash = read(env, "options")["rash"][: len(env.menu)]
        actions.append(rng.choice(np.flatnonzero(rash == 0).tolist()))
        env.step(actions[-1])
    return actions


def alike(one, other, agent):
    given = [(env.observe(agent), env.infos[agent]) for env in (one, other)]
    return data_equivalence(*given, exact=True)

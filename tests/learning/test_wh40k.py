"""What an agent is shown of wounds, floors, Leaders, phases and points."""

import pytest

from sim.learning import word_code
from sim.learning.observations import TALL
from tests.learning.drills import code, read, row, started, topic
from tests.sim.wh40k.harness import piece, scenario, unit


def test_leaders_floors_wounds_and_points():
    blue = [unit("intercessors", 10, 10, 1, floor=1), unit("marshal", 10, 12, leads="B1")]
    ruin = piece("ruins", 8, 8, 12, 11, 6)
    red = [unit("trukk", 50, 30)]
    env = started(scenario(blue, red, terrain=[ruin], objectives=[(10, 15)]))
    while topic(env) != "mover":
        env.step(0)
    env.step(env.menu.index("B1"))
    assert read(env, "models")["subject"].tolist() == [1, 1, 0]
    assert row(env, "models", 0, "blue")["elevation"] == pytest.approx(3 * 2.54 / TALL)

    while not row(env, "battle", ..., "blue")["own_points"]:
        env.step(int(read(env, "options")["passes"].argmax()))
    assert row(env, "battle", ..., "red")["enemy_points"] == pytest.approx(1 / 20)

    # A Trukk has 10 wounds.
    env._battle.events.append({"event": "hurt", "turn": 2, "model": "R1", "wounds": 7})
    assert row(env, "models", 2, "blue")["damaged"] == pytest.approx(0.3)


def test_command_points_and_the_phase():
    armies = [unit("intercessors", 10, 10, 1)], [unit("termagants", 20, 10, 1)]
    env = started(scenario(*armies, points=2, sides={"red": {"command_points": 4}}))

    def points(side):
        seen = row(env, "battle", ..., side)
        return [round(10 * seen[f"{whose}_command_points"]) for whose in ("own", "enemy")]

    while not (ducks := [n for n, a in enumerate(env.menu) if "go-to-ground" in str(a)]):
        passes = read(env, "options")["passes"][: len(env.menu)]
        env.step(int(passes.argmin() if topic(env) in ("shooter", "fire") else passes.argmax()))
    # Each has gained one in Blue's Command phase, and Go to Ground costs one.
    assert (points("blue"), points("red")) == ([3, 5], [5, 3])
    blue, red = (row(env, "battle", ..., side) for side in ("blue", "red"))
    assert (blue["active"], red["active"]) == (1, -1)
    assert code(red, "phase") == word_code("shooting").tolist()
    env.step(ducks[0])
    assert (points("blue"), points("red")) == ([3, 4], [4, 3])

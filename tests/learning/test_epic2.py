"""What an agent is shown of objectives, levels, hills and hidden troops."""

import math

import pytest

from tests.learning.drills import alike, answer, idle, read, row, started, topic
from tests.sim.epic2.harness import model, piece, scenario

DIAGONAL = math.hypot(180, 120)


def test_objectives_points_and_hills():
    blue, red = [model("devastators", 20, 30), model("marine-hq", 5, 5)], [model("boyz", 60, 30)]
    hill = piece("hill", 15, 25, 25, 35, 2)
    env = started(scenario(blue, red, objectives=[[20, 40], [150, 100]], terrain=[hill]))
    while row(env, "battle", ..., "blue")["own_points"] == 0:
        env.step(int(read(env, "options")["passes"].argmax()))
    for side, holder in (("blue", "own"), ("red", "enemy")):
        battle, grid = row(env, "battle", ..., side), read(env, "terrain", side)
        assert battle[f"{holder}_points"] == pytest.approx(5 / 30)
        assert battle[f"{holder}_objectives"] == battle["free_objectives"] == pytest.approx(0.1)
        assert grid[f"{holder}_objective"].sum() == pytest.approx(1)
        assert grid["hill"].sum() * 4.5 * 5 == pytest.approx(100)
    assert row(env, "models", 0, "blue")["elevation"] == pytest.approx(2 / 20)

    idle(env, "move", B1="advance")
    assert row(env, "battle", ..., "blue")["first_player"] != 0
    assert row(env, "models", 1, "red")["order:advance"] == 1
    assert row(env, "models", 2, "red")["order:command"] == 1
    assert env.infos["blue"]["subject"] == "B1"
    still = row(env, "options", env.menu.index(()))
    assert still["from_objective"] == pytest.approx(10 / DIAGONAL)
    assert still["from_unheld"] == pytest.approx(math.hypot(130, 70) / DIAGONAL)
    assert still["threatens"] == pytest.approx(0.1)  # its own hill is not in the way


def test_a_fliers_level():
    env = started(scenario([model("doom-wing", 20, 30)], [model("boyz", 170, 110)]))
    idle(env, "move", B1="advance")
    climbs = read(env, "options")["level:high"]
    assert {env.menu[n][0].level for n in climbs.nonzero()[0]} == {"high"}
    env.step(int(climbs.argmax()))
    assert row(env, "models", 1, "red")["high"] == 1


def test_the_attacker_cannot_tell_which_counter_hides_what():
    hidden = {"models": {"cultists": 2}}
    made = scenario([model("rhino", 5, 60)], [hidden, hidden], defender="red")
    one, other = started(made), started(made)
    for env, choice in ((one, 0), (other, 1)):
        while topic(env) != "conceal":
            env.step(0)
        answer(env, env.menu[choice])
    assert alike(one, other, "blue")
    assert not alike(one, other, "red")
    assert row(one, "models", 0, "red")["hidden"] == 1

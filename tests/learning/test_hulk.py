"""What an agent is shown of action points and of the Marines' secret command points."""

from random import Random

import pytest

from tests.learning.drills import read, row, started, topic, wander


def test_only_the_marines_see_their_command_points_as_they_are_spent():
    env, spent = started("last-bulkhead", 3), set()
    wander(env, Random(1), until="action")
    full = {"marines": 4, "genestealers": 6}[env.agent_selection]
    assert row(env, "battle", ...)["action_points"] == pytest.approx(full / 10)
    while topic(env) and (state := env._battle.state).turn < 3:
        marines, brood = (row(env, "battle", ..., side) for side in ("marines", "genestealers"))
        assert marines["own_command_points"] == pytest.approx(state.command_points / 10)
        assert brood["own_command_points"] == brood["enemy_command_points"] == 0
        spent.add(state.spent)
        # Nobody stops while it can act, so the Marines run into their command points.
        options = read(env, "options")
        env.step(int((options["passes"] + options["rash"])[: len(env.menu)].argmin()))
    assert len(spent) > 1

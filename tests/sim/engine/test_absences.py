import pytest

import sim
from sim.engine.absences import absences
from sim.engine.moments import at_line
from sim.engine.records import Record
from tests.sim.wh40k.harness import Skirmish, unit


def test_a_scene_says_why_a_model_or_unit_is_not_there_even_after_a_nudge():
    blue = [
        unit("intercessors", 10, 10, 1),
        unit("impulsor", 10, 30),
        {"datasheet": "hellblasters", "aboard": "B2"},
    ]
    game = Skirmish(blue, [unit("termagants", 20, 10, 1), unit("termagants", 50, 10, 1)])
    game.shoot("B1", "R1", "bolt-rifle", dice=[6] * 8 + [1])
    scene = sim.scene(game.battle).nudged("B1", 1)
    for name, why in (("R1", r"was removed in turn 1 \(shot\)"), ("B3", "is aboard B2")):
        with pytest.raises(
            ValueError, match=f"{name} is not on the table at this moment: it {why}"
        ):
            scene.shot("B1", name)
    with pytest.raises(ValueError, match="aboard B2"):
        scene.sight_map("B3a")


def test_reserves_hidden_troops_and_latecomers():
    models = [{"id": name, "detachment": name[0]} for name in ("a1", "a2", "b", "c", "d", "e")]
    events = [
        {"event": "placed", "turn": 0, "model": "a1", "pose": [1, 1, 0]},
        {"event": "placed", "turn": 0, "model": "a2", "pose": [5, 1, 0]},
        {"event": "concealed", "turn": 0, "detachments": ["b"]},
        {"event": "removed", "turn": 1, "model": "a2", "cause": "shot"},
        {"event": "removed", "turn": 2, "model": "a1", "cause": "left-table"},
        {"event": "placed", "turn": 3, "model": "c", "pose": [9, 1, 0]},
        {"event": "placed", "turn": 4, "model": "c", "pose": [9, 5, 0]},
    ]
    models[-1]["spare"] = True
    record = Record({"models": models, "table": {"terrain": []}}, events)
    assert absences(record, at_line(record, 2))["a2"] == "it is not set up yet"
    assert absences(record, at_line(record, 6)) == {
        "a": "it was removed in turn 2 (left table)",
        "a1": "it was removed in turn 2 (left table)",
        "a2": "it was removed in turn 1 (shot)",
        "b": "it is hidden",
        "c": "it is in reserve, and is put down in turn 3",
        "d": "it is in reserve",
        "e": "it has not appeared",
    }

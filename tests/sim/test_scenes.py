import math
import random

import pytest
import shapely

import sim
from geometry import Pose
from sim import Verdict
from terrain import FileError


def scene(*models, terrain=(), **keys):
    listed = [
        {"id": id, "card": card, "at": [x, y], "facing": facing, **dict(more)}
        for id, card, x, y, facing, *more in models
    ]
    table = {"width": 100, "depth": 100, "terrain": list(terrain)}
    return sim.scene({"version": 1, "game": "epic1", "table": table, "models": listed, **keys})


def piece(id, left, bottom, right, top, height=6):
    corners = [[left, bottom], [right, bottom], [right, top], [left, top]]
    return {"id": id, "outline": corners, "height": height}


WHIRLWIND = ("A", "whirlwind", 20, 50, 0)
RAIDER = ("B", "land-raider", 40, 50, 0)


def test_the_chance_of_a_kill_is_the_tables_arithmetic():
    shot = scene((*WHIRLWIND, ("order", "first-fire")), RAIDER).shot("A", "B")
    # Two missiles hit on 4+. Each is critical on 5+, or superficial on 2-4 and fails a 2+ save.
    lethal = 3 / 6 * (2 / 6 + 3 / 6 * 1 / 6)
    assert shot.kill == pytest.approx(1 - (1 - lethal) ** 2)
    assert shot.gap == pytest.approx(20 - 1.05 - 1.3)
    assert shot.weapons[0].range_margin == pytest.approx(36 - (20 - 0.4 - 1.3))


@pytest.mark.parametrize(
    ("wall", "verdict", "rule"),
    [
        (piece("w", 30, 40, 31, 60), Verdict.BLOCKED, "w (6 cm high) is taller than both models"),
        (piece("w", 30, 40, 31, 60, 1), Verdict.IN_COVER, "B is partly behind w"),
        (piece("w", 38, 40, 38.7, 60, 1), Verdict.IN_COVER, "B is hull down behind w"),
        (piece("w", 38, 40, 38.7, 60, 1.25), Verdict.BLOCKED, "taller than B, which touches it"),
        (piece("w", 21.05, 40, 22, 60, 1), Verdict.EXPOSED, "nothing that counts as cover"),
    ],
)
def test_the_rule_that_decided_is_named(wall, verdict, rule):
    [weapon] = scene(WHIRLWIND, RAIDER, terrain=[wall]).shot("A", "B").weapons
    assert weapon.ruling.verdict is verdict
    assert rule in weapon.rule


def test_the_hidden_share_is_what_lies_in_the_shadow():
    # The wall's top edge is level with the turret's, so all of the Rhino below y = 50.15 is hidden.
    found = scene(WHIRLWIND, ("B", "rhino", 40, 50, 0), terrain=[piece("w", 30, 40, 31, 50.15)])
    [weapon] = found.shot("A", "B").to_json()["weapons"]
    assert weapon["share_seen"] == pytest.approx(0.6 / 1.5, abs=1e-3)


def test_the_arc_margin_is_the_turn_that_loses_the_shot():
    found = scene(("A", "land-raider", 20, 50, 0), ("B", "rhino", 40, 55, 0))
    left, right = found.shot("A", "B").weapons[:2]
    assert left.arc_margin == pytest.approx(math.degrees(math.atan2(5.75, 18.95)))
    assert right.arc_margin == pytest.approx(-math.degrees(math.atan2(4.25, 21.05)))
    for more, verdict in ((-0.01, Verdict.EXPOSED), (0.01, Verdict.OUT_OF_ARC)):
        turned = found.nudged("A", degrees=left.arc_margin + more)
        assert turned.shot("A", "B").weapons[0].ruling.verdict is verdict


def test_a_weapon_that_may_not_fire_says_why():
    fleeing = scene((*WHIRLWIND, ("order", "fall-back")), RAIDER).shot("A", "B")
    assert fleeing.kill == 0
    assert "falls back may not attack" in str(fleeing)
    assert "cannot harm a vehicle" in str(scene(("A", "rhino", 20, 50, 0), RAIDER).shot("A", "B"))


def random_scene(seed, turn):
    """Two tanks among walls, all turned about the table's centre."""
    rng, about = random.Random(seed), Pose(50, 50, turn)

    def turned(x, y, facing):
        point = about.place(shapely.Point(x, y))
        return point.x, point.y, facing + turn

    walls = []
    for _ in range(3):
        x, y, facing = turned(rng.uniform(-6, 6), rng.uniform(-5, 5), rng.uniform(0, 180))
        size, height = [rng.uniform(1, 4), 0.5], rng.choice([0.6, 6])
        walls.append(
            {"shape": "box", "size": size, "at": [x, y], "facing": facing, "height": height}
        )
    a, b = (turned(x, rng.uniform(-2, 2), rng.uniform(0, 180)) for x in (-15, 15))
    return scene(("A", "land-raider", *a), ("B", "rhino", *b), terrain=walls)


@pytest.mark.parametrize("seed", range(25))
def test_turning_the_table_changes_nothing_and_the_picture_agrees(seed):
    first, second = (random_scene(seed, turn).shot("A", "B").weapons for turn in (0, 77))
    for one, other in zip(first, second, strict=True):
        assert (one.ruling.verdict, one.ruling.needs) == (other.ruling.verdict, other.ruling.needs)
        assert one.ruling.range == pytest.approx(other.ruling.range)
        assert one.seen.area == pytest.approx(other.seen.area, abs=1e-3)
        if one.ruling.verdict is Verdict.EXPOSED:
            assert one.hidden.is_empty
            assert one.covered.is_empty
        elif one.ruling.verdict is Verdict.IN_COVER:
            assert not (one.hidden.is_empty and one.covered.is_empty)


def test_a_records_shots_measure_the_same_again():
    record = sim.play("engage-and-destroy", seed=5).record
    shots = [(n, e) for n, e in enumerate(record.events, 2) if e["event"] == "fired"]
    assert len(shots) > 10
    for line, fired in shots[:12]:
        weapons = sim.scene(record, line=line).shot(fired["model"], fired["target"]).weapons
        [again] = [each.to_json() for each in weapons if each.ruling.mount == fired["mount"]]
        assert (again["range"], again["cover"]) == (fired["range"], fired["cover"])
        assert again["needs"] == fired["needs"] - fired["snap"]  # snap fire forgoes the bonus


def test_a_model_that_is_gone_is_measured_where_it_last_stood():
    record = sim.play("engage-and-destroy", seed=5).record
    loss = next(event for event in record.events if event["event"] == "removed")
    assert sim.measure(record, loss["by"], loss["model"]).kill > 0
    with pytest.raises(sim.UnknownNameError, match="not on the table at this moment"):
        sim.scene(record).view(loss["model"])


def test_a_view_is_the_ground_on_its_side_of_a_wall():
    found = scene(
        WHIRLWIND, RAIDER, ("C", "rhino", 10, 50, 0), terrain=[piece("w", 30, 0, 31, 100)]
    )
    view = found.view("A")
    assert view.region.area == pytest.approx(30 * 100, abs=0.1)
    assert [(each.model, each.verdict) for each in view.others] == [
        ("C", Verdict.EXPOSED),
        ("B", Verdict.BLOCKED),
    ]
    counts = found.sight_map("red", cell=10).seen_by
    assert counts.tolist() == [[1] * 10] * 10  # B sees the east and C the west


def test_the_three_conventions_of_a_template():
    # The rim passes through the centre of A, and curves away from half of it.
    found = scene(("A", "rhino", 53, 50, 0), ("B", "rhino", 50, 50, 0), ("C", "rhino", 50, 55, 0))
    laid = found.template("burst", (50, 50))
    assert laid.under == {"touched": ("A", "B"), "centre": ("A", "B"), "half": ("B",)}
    assert laid.nearest_miss == ("C", pytest.approx(5 - 0.75 - 3))
    assert found.template("flame", "C", model="B").under["touched"] == ("C",)


@pytest.mark.parametrize(
    ("models", "message"),
    [
        ([WHIRLWIND, WHIRLWIND], "2 have the id 'A'"),
        ([WHIRLWIND, ("B", "rhino", 21, 50, 0)], r"models\[2\].at: B overlaps A"),
        ([("A", "rino", 20, 50, 0)], r"models\[1\].card: .* did you mean 'rhino'"),
        ([("A", "rhino", 0, 50, 0)], "1.05 cm over the table's edge"),
    ],
)
def test_a_bad_scene_is_refused(models, message):
    with pytest.raises(FileError, match=message):
        scene(*models)


def test_a_new_game_does_not_take_over_the_plain_scene(tmp_path, monkeypatch):
    for game in ("chess", "epic1"):
        (tmp_path / game / "data").mkdir(parents=True)
        (tmp_path / game / "data" / "scene.toml").touch()
    monkeypatch.setattr("sim.games._HERE", tmp_path)
    assert sim.games.example_scenes()["scene"] == tmp_path / "epic1" / "data" / "scene.toml"

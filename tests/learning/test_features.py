"""Observations against arithmetic. The field's diagonal is 100 cm, so 0.3 is 30 cm."""

import hashlib
import math
import random
from itertools import pairwise

import numpy as np
import pytest
import shapely

from sim.engine.moments import moments
from sim.learning import word_code
from tests.learning.drills import (
    answer,
    at,
    code,
    field,
    idle,
    read,
    row,
    stand,
    started,
    topic,
    wander,
)

ENEMIES = [(50, 30), (50, 50)]


def check(cells, **expected):
    assert {name: float(cells[name]) for name in expected} == pytest.approx(
        {name: float(value) for name, value in expected.items()}, abs=1e-6
    )


def test_a_word_is_the_first_bits_of_its_hash():
    bits = f"{int(hashlib.sha256(b'snap-fire').hexdigest()[:4], 16):016b}"
    assert word_code("snap-fire").tolist() == [1 if bit == "1" else -1 for bit in bits]


def test_the_battle(tmp_path):
    env = field(tmp_path, top="turn_limit = 4")
    battle = read(env, "battle")
    check(battle, width=0.8, depth=0.6, diagonal=0.1, turn=0.25, setting_up=0, home_x=-1, home_y=0)
    check(battle, first_player=1, deciding=1, secret=1, thinned=0, own_on_table=1, own_lost=0)
    assert battle["kind:one-of"] == 1
    assert code(battle, "topic") == word_code("order").tolist()
    check(read(env, "battle", "rebel"), home_x=1, first_player=-1)


def test_the_models_with_a_sides_own_first(tmp_path):
    env = field(tmp_path)
    tank = row(env, "models", 0)
    check(tank, own=1, enemy=0, subject=1, on_table=1, x=0.2, y=0.3, cos=1, sin=0, height=0.06)
    assert tank["kind:vehicle"] == 1
    assert code(tank, "type") == word_code("land-raider").tolist()
    check(row(env, "models", 2), own=0, enemy=1, subject=0, x=0.5, y=0.5, cos=-1)
    assert read(env, "models", "rebel")["x"] == pytest.approx([0.5, 0.5, 0.2])


def test_the_terrain_by_area(tmp_path):
    terrain = read(field(tmp_path), "terrain")
    building = np.zeros((24, 40))
    building[14:18, 15:20] = 1
    assert terrain["building"] == pytest.approx(building, abs=1e-6)
    assert terrain["height"][14:18, 15:20] == pytest.approx(8 / 20)
    # The wall runs from x = 33 to 37, with a quarter of a centimetre on each side of y = 30.
    wall = np.zeros((24, 40))
    wall[11:13, 16:19] = np.array([1, 2, 1]) * 0.25 / 5
    assert terrain["other"] == pytest.approx(wall, abs=1e-6)


def test_orders(tmp_path):
    env = field(tmp_path)
    options = read(env, "options")
    for place, order in enumerate(env.menu):
        assert np.flatnonzero(options[f"order:{order}"]).tolist() == [place]
    assert np.flatnonzero(options["passes"]).tolist() == [env.menu.index("none")]
    assert not env.observe("imperial")["observation"]["options"][5:].any()
    # R1a is seen over the wall, and R2a is behind the building.
    check(row(env, "options", 0), nearest_enemy=0.3, threatens=0.1, threatened=0.1, forward=0.2)
    answer(env, "none")
    check(row(env, "options", 0), nearest_friend=0.2, forward=0.3, facing_enemy=1)


def test_moves(tmp_path):
    env = field(tmp_path, at("land-raider", (20, 10, 0)))
    answer(env, "charge", "none", "none")
    assert read(env, "battle")["order:charge"] == 1
    building, left, sights = shapely.box(30, 35, 40, 45), 0, set()
    for place, plan in enumerate(env.menu):
        path = plan[0].path if plan else [(20, 10, 0)]
        x, y, facing = path[-1]
        nearest = min(ENEMIES, key=lambda enemy: math.dist(enemy, (x, y)))
        gap, off = math.dist(nearest, (x, y)), not (0 <= x <= 80 and 0 <= y <= 60)
        seen = sum(not building.intersects(shapely.LineString([(x, y), e])) for e in ENEMIES)
        check(
            row(env, "options", place),
            passes=not plan,
            x=x / 100,
            y=y / 100,
            sin=math.sin(math.radians(facing)),
            distance=sum(math.dist(a[:2], b[:2]) for a, b in pairwise(path)) / 100,
            nearest_enemy=gap / 100,
            closes=(math.hypot(30, 20) - gap) / 100,
            facing_enemy=math.cos(
                math.atan2(nearest[1] - y, nearest[0] - x) - math.radians(facing)
            ),
            threatened=seen / 10,
            leaves_table=off,
            rash=off,
        )
        left += off
        sights.add(seen)
    assert left
    assert len(sights) > 1


def test_a_set_up_is_the_mean_of_its_poses(tmp_path):
    env = field(tmp_path, "{ models = { land-raider = 2 } }")
    check(row(env, "models", 0), waiting=1, on_table=0, x=0)
    one, other = env.menu[3]
    check(row(env, "options", 3), x=(one.x + other.x) / 200, y=(one.y + other.y) / 200, count=0.2)
    check(row(env, "options", 3), spread=math.dist(one[:2], other[:2]) / 200)


def test_shots(tmp_path):
    env = field(tmp_path, rebel=at("land-raider", (50, 30, 180)) + at("land-raider", (44, 12, 90)))
    answer(env, "first-fire", "none", "none")
    idle(env, until="fire")
    options, links = read(env, "options"), read(env, "links")
    alone = {shots[0]: options["kill"][n] for n, shots in enumerate(env.menu) if len(shots) == 1}
    volleys = [(n, shots) for n, shots in enumerate(env.menu) if len(shots) > 1]
    assert volleys
    for place, shots in volleys:
        assert options["kill"][place] == pytest.approx(
            1 - math.prod(1 - alone[shot] for shot in shots)
        )
    for shot in alone:
        place, (x, y) = env.menu.index((shot,)), {"R1a": (50, 30), "R2a": (44, 12)}[shot.target]
        cells = row(env, "options", place)
        check(cells, aimed=1, target_x=x / 100, target_y=y / 100, range=0.3, kills=alone[shot] / 10)
        assert (links["model"][place], links["target"][place]) == (0, int(shot.target[1]))
        assert cells["at:vehicle"] == 1
    check(row(env, "options", env.menu.index(())), passes=1, kill=0, aimed=0, count=0)

    shot = next(iter(alone))
    answer(env, (shot,))
    fired = next(event for event in env.record.events if event["event"] == "fired")
    assert alone[shot] == pytest.approx(fired["kill"], abs=1e-6)


def test_snap_fire_aims_at_the_place_on_the_path(tmp_path):
    env = field(tmp_path)
    answer(env, "advance", "first-fire", "none")
    paths = [plan[0].path if plan else () for plan in env.menu]
    straight = [p for p in paths if len(p) == 2 and p[1].y == 30 and p[1].x > 20]
    env.step(paths.index(straight[0]))
    assert (topic(env), env.agent_selection) == ("snap-fire", "rebel")
    assert len(env.menu) > 2
    for place, snap in enumerate(env.menu[:-1]):
        x = 20 + snap.mark * (straight[0][1].x - 20)
        cells = row(env, "options", place)
        check(cells, along=snap.mark, x=0.5, target_x=x / 100, range=(50 - x) / 100)
        assert cells["kill"] > 0
    check(row(env, "options", len(env.menu) - 1), passes=1, aimed=0)


def test_a_template_counts_those_near_its_aim(tmp_path):
    huddle = at("land-raider", (50, 28, 180), (50, 32, 180)) + at("land-raider", (50, 10, 180))
    card = '[cards.whirlwind]\nmounts = [{ weapon = "multi-launcher", code = "Tt2" }]'
    env = field(tmp_path, at("whirlwind", (20, 30, 0)), huddle, card)
    answer(env, "first-fire", "none", "none")
    idle(env, until="fire")
    env.step(next(n for n, shots in enumerate(env.menu) if shots and shots[0].target is None))
    assert topic(env) == "aim"
    check(row(env, "options", env.menu.index((50, 30))), enemies_near=0.2, range=0.3, count=0.1)
    check(row(env, "options", env.menu.index((50, 10))), enemies_near=0.1, target_y=0.1)


def test_stands_indoors_and_the_objective(tmp_path):
    top = 'victory = "hold"\nobjective = "b1"'
    env = field(tmp_path, stand(28.98, 40), stand(70, 5), top)
    assert read(env, "terrain")["objective"].sum() == pytest.approx(100 / 5)
    idle(env, until="move", I1="advance")
    check(row(env, "options", env.menu.index(())), from_objective=0.0102, indoors=0)
    entering = [bool(plan) and plan[0].into == "b1" for plan in env.menu]
    assert any(entering)
    assert read(env, "options")["indoors"][: len(entering)].tolist() == entering
    env.step(entering.index(True))
    check(row(env, "models", 0, "imperial"), indoors=1)


def test_a_passenger_is_where_its_transport_is(tmp_path):
    env = field(tmp_path, at("rhino", (20, 30, 0)) + stand(20, 34))
    idle(env, until="move", I1="first-fire", I2="advance")
    embarks = read(env, "options")["embarks"]
    (move,) = env.menu[embarks.argmax()]
    assert (move.into, embarks.max()) == ("I1a", 1)
    env.step(embarks.argmax())
    check(row(env, "models", 1, "imperial"), aboard=1, on_table=0, waiting=0, x=0.2, y=0.3)


def test_the_price_of_a_force():
    env = started("titanicus/random")
    idle(env, until="enlist")
    side, price = env.agent_selection, read(env, "options")["price"][0]
    env.step(0)
    told = {e["event"]: e for e in env.record.events if e.get("seen_by") == [side]}
    assert price == pytest.approx(told["enlisted"]["cost"] / told["objective"]["points"] / 2)


@pytest.mark.parametrize("scenario", ["engage-and-destroy", "duel"])
def test_a_view_kept_up_step_by_step_agrees_with_the_record(scenario):
    env = started(scenario, menu_size=12)
    wander(env, random.Random(2), 120)
    record, unit = env.record.seen_by("imperial"), math.hypot(100, 60)
    *_, moment = moments(record)
    assert moment.conditions or len(moment.poses) < len(record.header["models"])
    for place, model in enumerate(each["id"] for each in record.header["models"]):
        cells, pose = row(env, "models", place, "imperial"), moment.poses.get(model)
        check(cells, on_table=bool(pose), x=pose.x / unit if pose else 0)
        assert cells["destroyed"] + cells["departed"] == (not pose)
        if pose and model in moment.conditions:
            check(cells, shields=moment.conditions[model]["shields"] / 10)


def test_terrain_appears_as_the_players_put_it_down(tmp_path):
    field(tmp_path, "{ models = { land-raider = 1 } }", "{ models = { land-raider = 1 } }")
    path = tmp_path / "field.toml"
    head, _, rest = path.read_text().partition("terrain = [")
    pieces = 'layout = "players"\npieces = [{ shape = "box", size = [10, 5], height = 4 }]\n'
    path.write_text(head + pieces + rest[rest.index("[sides.imperial]") :])
    env = started(path)
    assert topic(env) == "scenery"
    assert not read(env, "terrain")["building"].any()
    check(row(env, "options", 0), placed=1, x=env.menu[0].x / 100)
    env.step(0)
    assert read(env, "terrain")["building"].sum() == pytest.approx(50 / 5)

"""Pictures of what the games really write."""

import re

import pytest
import shapely
from matplotlib.text import Text

import sim
from sim.engine.records import Record
from sim.render import measurement_picture, snapshot
from tests.effort import EFFORT, THOROUGH, TRIED
from tests.render.scenes import (
    area,
    artists,
    centres,
    clashes,
    extents,
    footprint,
    legend,
    marker,
    words,
)

TURNS = 3 * EFFORT


@pytest.mark.parametrize("name", TRIED)
def test_every_scenario_is_drawn_with_all_its_models_and_no_words_in_each_others_way(name):
    battle = sim.play(name, 1, ("random", "random"), last_turn=TURNS).record
    cast = {each["id"]: each for each in battle.header["models"]}
    for turn in sorted({*range(0, battle.turns * THOROUGH, 3), battle.turns}):
        poses = {}
        for event in (event for event in battle.events if event["turn"] <= turn):
            if event["event"] in ("placed", "moved"):
                poses[event["model"]] = event.get("pose") or event["path"][-1]
            elif event["event"] in ("removed", "embarked"):
                poses.pop(event["model"], None)
        figure = snapshot(battle, turn, chain=True)
        standing = shapely.union_all([footprint(cast[n], pose) for n, pose in poses.items()])
        drawn = area(figure, "map.models") | area(figure, "map.bases")
        # Discs are polygons, whose error grows with their rims: this is 0.003 mm on average.
        assert drawn.symmetric_difference(standing).area < max(0.05, 3e-4 * standing.length)
        tallies = [line for line in words(figure, "page.roster") if "in play" in line]
        assert sum(int(re.match(r"\d+", line)[0]) for line in tallies) == len(poses)
        below = {
            name
            for upper, high in poses.items()
            for name, low in (poses.items() if high[3:] else ())
            if sum(low[3:]) < high[3]
            and footprint(cast[name], low[:3]).intersects(footprint(cast[upper], high[:3]))
        }
        stands = sum(cast[name].get("kind") == "infantry" for name in poses.keys() - below)
        assert len(words(figure, "map.initial")) == stands
        assert not clashes(figure)
        assert not any("left out" in text for text in words(figure))


def test_a_ruling_between_stands_indoors_runs_from_wall_to_wall():
    houses = [{"id": f"b{x}", "shape": "cross", "height": 6, "at": [x, 20]} for x in (15, 40)]
    models = [
        {"id": "A", "card": "devastator", "at": [18, 20]},
        {"id": "B", "card": "tactical", "at": [37, 20]},
        {"id": "C", "card": "support", "at": [40, 20]},
    ]
    table = {"width": 60, "depth": 40, "terrain": houses}
    scene = sim.scene({"version": 1, "game": "epic1", "table": table, "models": models})
    figure = measurement_picture(scene.shot("A", "B"))
    [near, far] = centres(figure, "map.windows")
    assert (17 <= near[0] <= 19.5, 35.5 <= far[0] <= 38.5) == (True, True)
    assert area(figure, "target-1.covered").bounds == pytest.approx((36, 19, 38, 21))
    assert {"through this wall", "Devastator Stand"} <= legend(figure)
    assert not clashes(figure)
    for axes in figure.axes:  # C is half out of the small maps
        letters = artists(axes, Text, f"{axes.get_label()}.initial")
        frame = shapely.box(*axes.bbox.extents).buffer(3)
        assert all(frame.covers(box) for box in extents(figure, letters))
    assert not clashes(measurement_picture(scene.view("A")))


def test_a_ruling_in_a_battle_shows_the_cloud_that_blocks_it():
    battle = sim.play("firestorm", 1, ("random", "random"), last_turn=0).record
    poses = {each["model"]: each["pose"] for each in battle.events if each["event"] == "placed"}
    x, y, _ = poses["I1a"]
    # A cloud is a polygon of 16 sides, 6 cm across.
    rim = shapely.get_coordinates(shapely.Point(0, 0).buffer(3, quad_segs=4))[:-1].tolist()
    cloud = marker("blind-1", x, y, 0, turn=0, side="rebel", outline=rim)
    clouded = Record(battle.header, [*battle.events, cloud])
    measurement = sim.scene(clouded, line=len(clouded.events) + 1).shot("I1b", "I1a")
    figure = measurement_picture(measurement)
    assert "blind-1" in str(measurement)
    assert area(figure, "map.blind-markers").bounds == pytest.approx((x - 3, y - 3, x + 3, y + 3))
    assert "blind-1" in words(figure, "map.label")
    assert not clashes(figure)

"""Snapshots, read back from their shapes and pixels and held against the record's own numbers."""

import io
import math

import numpy as np
import pytest
import shapely
from matplotlib.image import imread

from sim.engine.errors import NoSuchMomentError
from sim.engine.records import Record
from sim.library import play
from sim.render import png, snapshot
from terrain import FileError
from tests.render.scenes import (
    area,
    clashes,
    colour_at,
    fired,
    footprint,
    model,
    moved,
    piece,
    record,
    removed,
    strokes,
    words,
)

PAIR = [(model("a"), [10, 10, 0]), (model("z", "red"), [60, 10, 180])]
SKIRMISH = [
    moved(1, "a", [10, 10, 0], [20, 10, 0]),
    fired(1, "z", "a", [58.5, 10], snap=True),
    moved(1, "a", [20, 10, 0], [20, 10, 90], [20, 30, 90]),
    moved(2, "z", [60, 10, 180], [50, 10, 180]),
    fired(2, "a", "z", [20, 31.5], hits=1, line=[[20, 31.5], [50, 10]]),
    removed(2, "z"),
    {"event": "ended", "turn": 2, "winner": "blue"},
]


def same(drawn, expected, within=1e-6):
    return drawn.symmetric_difference(expected).area <= within


@pytest.mark.parametrize("size", [(100, 60), (30, 120), (2000, 1500), (8, 8), (400, 5)])
def test_the_map_and_its_scale_bar_are_true_to_scale(size):
    figure = snapshot(record([(model("a"), [3, 3, 0])], size=size))
    origin, east, north = figure.axes[0].transData.transform([(0, 0), (1, 0), (0, 1)])
    pixels_in_a_cm = east[0] - origin[0]
    assert north[1] - origin[1] == pytest.approx(pixels_in_a_cm)
    metric, imperial = words(figure, "page.scale")
    bar = np.vstack(strokes(figure, "page.scale"))[:, 0] * figure.dpi / 72
    inch_marks = np.vstack(strokes(figure, "page.scale-inches"))[:, 0] * figure.dpi / 72
    assert np.ptp(bar) == pytest.approx(float(metric.removesuffix(" cm")) * pixels_in_a_cm)
    inches = float(imperial.removesuffix(" in"))
    assert np.ptp(inch_marks) == pytest.approx(2.54 * inches * pixels_in_a_cm)
    assert not clashes(figure)


def test_each_turn_shows_the_table_as_it_ended():
    battle = record(PAIR, SKIRMISH)
    set_up, first, last = (snapshot(battle, turn) for turn in (0, 1, 2))
    assert same(area(set_up, "map.models-0"), shapely.box(8.5, 9, 11.5, 11))
    assert same(area(first, "map.models-0"), shapely.box(19, 28.5, 21, 31.5))
    assert same(area(first, "map.models-1"), shapely.box(58.5, 9, 61.5, 11))
    assert not strokes(first, "map.wrecks")
    assert not strokes(last, "map.models-1")
    assert same(area(last, "map.wrecks-1"), shapely.box(48.5, 9, 51.5, 11))
    headings = [words(each, "page.aside") for each in (set_up, first, last)]
    assert headings == [["Set-up"], ["Turn 1 of 2"], ["Turn 2 of 2"]]
    assert words(first, "page.subtitle") == ["1 shot, of which none hit; nothing destroyed."]
    assert words(last, "page.subtitle") == ["Victory for Blue."]
    assert words(last, "map.label") == ["a", "z †2"]


def test_an_interrupted_move_is_one_path_with_a_ghost_where_it_was_fired_at():
    figure = snapshot(record(PAIR, SKIRMISH), 1)
    [path] = strokes(figure, "map.paths")
    assert path[:2].tolist() == [[10, 10], [20, 10]]
    assert path[2] == pytest.approx([20, 28], abs=1)
    ghosts = shapely.box(8.5, 9, 11.5, 11) | shapely.box(18.5, 9, 21.5, 11)
    assert same(area(figure, "map.ghosts"), ghosts)
    # The record gives no line, so the shot runs to the nearest part of the target as it then stood.
    assert [line.tolist() for line in strokes(figure, "map.misses")] == [[[58.5, 10], [21.5, 10]]]
    assert area(figure, "map.snap-fire").centroid.y == pytest.approx(10)
    assert not strokes(figure, "map.hits")
    assert not strokes(figure, "map.strikes")


def test_a_hit_follows_the_records_line_to_the_edge_of_the_target():
    figure = snapshot(record(PAIR, SKIRMISH), 2)
    entry = [50 - 30 / 21.5, 11]
    [line] = strokes(figure, "map.hits")
    assert line == pytest.approx(np.array([[20, 31.5], entry]))
    assert area(figure, "map.strikes").centroid.coords[0] == pytest.approx(entry)
    assert not strokes(figure, "map.snap-fire")


def test_only_the_end_of_the_battle_shows_earlier_moves():
    battle = record(PAIR, SKIRMISH)
    [track] = strokes(snapshot(battle), "map.tracks")
    assert track.tolist() == [[10, 10], [20, 10], [20, 30]]
    assert not strokes(snapshot(battle, 2), "map.tracks")


def test_the_legend_lists_what_is_in_the_picture_and_no_more():
    battle = record(PAIR, SKIRMISH, [piece("w", 40, 40, 50, 41, "wall", 0.6)])
    assert words(snapshot(battle, 0), "page.legend") == ["wall, 0.6 cm high"]
    first = {"move", "where it was", "miss", "snap fire", "wall, 0.6 cm high"}
    assert set(words(snapshot(battle, 1), "page.legend")) == first


def test_templates_lie_where_the_record_puts_them():
    laid = {"event": "template", "turn": 1, "model": "a"}
    events = [
        laid | {"outline": [[0, 0]], "radius": 3, "pose": [58, 13, 0]},
        fired(1, "a", "z", [11.5, 10], template="burst"),
        laid | {"outline": [[0, 0], [20, -3], [20, 3]], "radius": 0, "pose": [11, 10, 90]},
    ]
    figure = snapshot(record(PAIR, events))
    flame = shapely.Polygon([(11, 10), (14, 30), (8, 30)])
    burst = shapely.Point(58, 13).buffer(3, quad_segs=500)
    assert same(area(figure, "map.templates"), flame | burst, within=0.01)
    assert [line.tolist() for line in strokes(figure, "map.misses")] == [[[11.5, 10], [58, 13]]]


@pytest.mark.parametrize("side", range(4))
@pytest.mark.parametrize("radius", [0, 1.6, 0.1])
def test_the_mark_on_a_model_points_the_way_it_faces(side, radius):
    others = [(model(f"m{n}", f"s{n}"), None) for n in range(side)]
    figure = snapshot(record([*others, (model("a", "last", radius), [50, 30, 140])]))
    [corners] = strokes(figure, f"map.facing-{side}")
    along = ((corners[:-1] - (50, 30)) @ (1, 1j)) * np.exp(-1j * math.radians(140))
    tip = along[along.real.argmax()]
    assert tip.real > 0
    assert tip.imag == pytest.approx(0, abs=1e-9)
    assert np.sort(along.real)[-2] < tip.real - 0.1
    assert np.ptp(along.real) * figure.axes[0].transData.get_matrix()[0, 0] > 8


def test_sides_differ_in_black_and_white():
    figure = snapshot(record(PAIR))
    pixels = imread(io.BytesIO(png(figure)))
    blue, red = (colour_at(pixels, figure, x, 10.75) @ (0.3, 0.59, 0.11) for x in (11.2, 58.8))
    assert red - blue > 0.4
    assert len(strokes(figure, "map.facing-0")[0]) != len(strokes(figure, "map.facing-1")[0])


def test_a_chain_is_measured_from_edge_to_edge_and_the_limit_is_in():
    places = {"a": 10, "c": 27.1, "b": 18.5}
    bases = [(model(name, radius=1.25), [x, 30, 0]) for name, x in places.items()]
    battle = record([*bases, (model("alone", detachment="other"), [20, 36, 0])], chain=6)
    figure = snapshot(battle, chain=True)
    [link], [broken] = strokes(figure, "map.links"), strokes(figure, "map.broken-links")
    assert sorted(link[:, 0]) == pytest.approx([11.25, 17.25])
    assert sorted(broken[:, 0]) == pytest.approx([19.75, 25.85])
    assert "6.10 cm" in words(figure, "map.label")
    assert not strokes(snapshot(battle), "map.links")


def test_an_arc_turns_with_its_model():
    battle = record([(model("a", mounts=[{"bearing": 90, "width": 60}]), [50, 30, 45])])
    [corners] = strokes(snapshot(battle, arcs=True), "map.arcs")
    rim = [corner for corner in (corners - (50, 30)) @ (1, 1j) if corner]
    assert np.degrees([np.angle(rim).min(), np.angle(rim).max()]) == pytest.approx([105, 165])
    assert not strokes(snapshot(battle), "map.arcs")


def test_a_model_that_leaves_is_no_wreck_and_reserves_are_counted():
    events = [moved(1, "a", [10, 10, 0], [10, 0, 0]), removed(1, "a", "escaped")]
    figure = snapshot(record([*PAIR, (model("late"), None)], events))
    assert not strokes(figure, "map.wrecks")
    assert area(figure, "map.gone").centroid.coords[0] == pytest.approx((10, 0))
    assert "1 left the table, 1 in reserve" in words(figure, "page.roster")


@pytest.mark.parametrize(("x", "blazes"), [(50, 1), (59.5, 0)])
def test_a_model_that_stops_on_a_fresh_wreck_does_not_seem_to_burn(x, blazes):
    events = [removed(1, "z"), moved(1, "a", [10, 10, 0], [x, 10, 0])]
    figure = snapshot(record(PAIR, events))
    assert len(strokes(figure, "map.blazes")) == blazes
    assert "z †1" in words(figure, "map.label")


def test_terrain_changes_with_the_turn():
    rubble = {"event": "terrain", "turn": 1, "feature": piece("b", 30, 30, 40, 40, "rubble", 0)}
    battle = record(PAIR, [rubble], [piece("b", 30, 30, 40, 40)])
    assert words(snapshot(battle, 0), "page.legend") == ["building, 6 cm high"]
    assert words(snapshot(battle, 1), "page.legend") == ["rubble"]


def test_one_sides_copy_shows_none_of_the_others_orders():
    ordered = {"event": "ordered", "turn": 1, "detachment": "red", "order": "first-fire"}
    battle = record(PAIR, [ordered | {"seen_by": ["red"]}, moved(1, "a", [10, 10, 0])])
    assert "first fire" in words(snapshot(battle.seen_by("red")))
    assert "first fire" not in words(snapshot(battle.seen_by("blue")))


@pytest.mark.parametrize("turn", [-1, 3, 1.5])
def test_a_turn_that_the_record_lacks_is_refused(turn):
    with pytest.raises(NoSuchMomentError, match=f"no turn {turn}: the record has 0 to 2"):
        snapshot(record(PAIR, SKIRMISH), turn)


@pytest.mark.parametrize(
    ("event", "fault"),
    [
        ({"event": "template", "turn": 1, "model": "a", "outline": [[0, 0]]}, "'pose' is missing"),
        (fired(1, "a", "z", [0, 0], line="straight"), "line: should be"),
        ({"event": "terrain", "turn": 1, "feature": {"id": "b"}}, "'kind' is missing"),
    ],
)
def test_a_damaged_event_is_named_by_its_line(event, fault):
    with pytest.raises(FileError, match=f"line 4 of the record: .*{fault}"):
        snapshot(record(PAIR, [event]))


def test_odd_but_lawful_records_are_drawn():
    crossed = [[0, 0], [4, 4], [4, 0], [0, 4]]
    outlines = {"dot": [[0, 0]], "rod": [[-1, 0], [1, 0]], "bow": crossed, "flat": [[1, 1]] * 3}
    placed = [(model(n, outline=o), [20 * len(o), 30, 10, 4]) for n, o in outlines.items()]
    placed.append((model("astray"), [500, 500, 0]))
    events = [
        {"event": "from-another-game", "turn": 1},
        moved(1, "dot", [20, 30, 10], [25, 30, 10], [20, 30, 10]),
        fired(1, "rod", "nobody", [40, 30]),
        fired(1, "rod", "rod", [40, 30], 1, snap=True),
        {"event": "rammed", "turn": 1, "model": "bow", "target": "nobody"},
        removed(1, "flat"),
        removed(1, "flat"),
    ]
    terrain = [piece("p", 5, 5, 5, 9), piece("q", 0, 0, 1, 1) | {"outline": crossed}]
    figure = snapshot(record(placed, events, terrain, chain=6), chain=True, arcs=True)
    assert {"dot", "rod", "bow", "flat †1"} <= set(words(figure, "map.label"))
    assert png(figure).startswith(b"\x89PNG")
    assert words(snapshot(record([])), "page.title") == ["test"]


def test_a_real_battle_is_drawn_as_its_record_tells_it(tmp_path):
    play("space-marine/proving-ground", 2).record.write(tmp_path / "battle.jsonl")
    battle = Record.read(tmp_path / "battle.jsonl")
    cast, poses = {each["id"]: each for each in battle.header["models"]}, {}
    for turn in range(min(battle.turns, 3) + 1):
        events = [event for event in battle.events if event["turn"] == turn]
        for event in events:
            if event["event"] in ("placed", "moved"):
                poses[event["model"]] = event.get("pose") or event["path"][-1]
            elif event["event"] == "removed":
                del poses[event["model"]]
        figure = snapshot(battle, turn, chain=True, arcs=True)
        standing = [footprint(cast[name], pose) for name, pose in poses.items()]
        assert same(area(figure, "map.models"), shapely.union_all(standing))
        hits = sum(event.get("hits", 0) > 0 for event in events)
        assert len(strokes(figure, "map.strikes")) == hits
        assert set(poses) <= set(words(figure, "map.label"))
        assert not clashes(figure)
    assert words(snapshot(battle), "page.subtitle") == [battle.events[-1]["text"]]

"""Lay out and Measure, against the files and rulings of the commands."""

import difflib
import json
import re
import tomllib

import pytest

import sim
from sim.games import built_in_scenarios, example_scenes, game_named, game_names
from tests.web.players import TANKS, Bench, controls_in, good, upload, words_in

approx = pytest.approx

SCENE = example_scenes()["scene"].read_text("utf-8")
CORNERS = [[12, 16], [48, 16], [48, 32], [12, 32], [12, 16]]
HUT = json.dumps({"type": "Polygon", "coordinates": [CORNERS]})


def changed_lines(old, new):
    diff = difflib.ndiff(old.splitlines(), new.splitlines())
    return [line for line in diff if line[0] in "+-"]


def saved(bench, tmp_path):
    (path := tmp_path / "saved.toml").write_text(bench.text, "utf-8")
    return path


def test_a_drag_changes_one_line_and_keeps_every_comment_and_unit(client):
    bench = Bench(client, built_in="scene")
    bench.drag("model", "B", by=(1.52, -2), done=False)
    assert bench.text == SCENE
    bench.drag("model", "B", by=(1.52, -2))
    assert changed_lines(SCENE, bench.text) == ["- at = [44, 23.2]", "+ at = [45.5, 21.2]"]


def test_what_is_laid_out_is_what_the_commands_read(client, tmp_path):
    bench = Bench(client, game="epic1")
    bench.gesture("press", "add-piece", "Block")
    for key, value in (("x", "20in"), ("y", "10"), ("length", "100mm"), ("id", "keep")):
        bench.gesture("press", "set", key, value=value)
    bench.gesture("drag", "turn", at=(50.8, 40))
    bench.gesture("press", "add-model", value="Rhino")
    bench.gesture("press", "set", "order", value="charge")
    bench.gesture("press", "copy")
    bench.gesture("tap", "model", "A")
    bench.gesture("press", "nudge", "north")
    bench.gesture("tap", "model", "B")
    bench.gesture("press", "remove")
    scene = sim.scene(saved(bench, tmp_path))
    [keep] = scene.table.features
    assert (keep.id, keep.outline.bounds) == ("keep", approx((47.8, 5, 53.8, 15)))
    assert (list(scene.poses), scene.poses["A"]) == (["A", "C", "D"], (30, 30.1, 0))
    assert '"20in"' in bench.text
    assert bench.text.count('order = "charge"') == 2


def test_a_game_in_inches_is_laid_out_in_inches(client, tmp_path):
    bench = Bench(client, built_in="wh40k/scene")
    before = bench.text
    bench.drag("model", "T", by=(2.55, 0))
    bench.gesture("press", "nudge", "south")
    assert changed_lines(before, bench.text) == [
        '- at = ["24in", "17in"]',
        '+ at = ["25in", "16.95in"]',
    ]
    for key, value in (("x", "26"), ("y", "40cm"), ("facing", "90")):
        bench.gesture("press", "set", key, value=value)
    bench.gesture("press", "table", "width", value="44")
    bench.gesture("press", "copy")
    scene = sim.scene(saved(bench, tmp_path))
    assert (*scene.poses["T"], scene.table.width) == approx((26 * 2.54, 40, 90, 44 * 2.54))
    assert re.search(r'at = \["\d+in", "\d+in"\]', bench.text.split("[[models]]")[-1])


@pytest.mark.parametrize("model", ["T", "B1", "A1"])
def test_a_copy_takes_no_units_name_and_stands_on_the_ground(client, tmp_path, model):
    bench = Bench(client, built_in="wh40k/scene")
    bench.gesture("tap", "model", model)
    bench.gesture("press", "copy")
    assert "C" in sim.scene(saved(bench, tmp_path)).poses


def test_a_change_that_would_spoil_the_file_is_refused(client):
    bench = Bench(client, built_in="scene")
    dragged = bench.drag("model", "A", by=(16, 7.5), done=False)
    assert "chapel" in dragged["notice"]["fault"]
    assert any(mark["style"] == "piece faulty" for mark in dragged["marks"])
    bench.drag("model", "A", by=(16, 7.5))
    assert "is not a length" in bench.gesture("press", "set", "x", value="far")["notice"]["fault"]
    assert "the id 'B'" in bench.gesture("press", "set", "id", value="B")["notice"]["fault"]
    assert bench.text == SCENE


def test_one_of_a_scenarios_copies_is_put_down_moved_and_played(client, tmp_path):
    bench = Bench(client, built_in="space-marine/engage-and-destroy")
    bench.gesture("press", "put-down", "I2a")
    before = tomllib.loads(bench.text)["sides"]["imperial"]["detachments"]
    assert ["at" in each for each in before] == [False, True, False]
    bench.drag("model", "I2b", by=(1, 1))
    battle = sim.play(saved(bench, tmp_path), last_turn=0)
    x, y, facing = before[1]["at"][1]
    assert battle.state.poses["I2b"] == approx((x + 1, y + 1, facing))
    assert len(battle.state.poses) == 12
    assert "# A file can change a card" in bench.text
    bench.gesture("press", "remove")
    assert " at = [[" not in bench.text


def test_a_layout_can_be_fixed_so_that_its_pieces_can_be_dragged(client):
    bench = Bench(
        client,
        file=upload(
            "mine.toml",
            SCENE[: SCENE.index("[table]")]
            + '[table]\nlayout = "scatter"\n[[models]]\nid = "A"\ncard = "rhino"\nat = [2, 2]\n',
        ),
    )
    assert len(bench.sketch["handles"]) == 1
    assert len(bench.gesture("press", "fix-layout")["handles"]) == 15


def test_a_map_is_written_into_the_file_and_turns_about_its_middle(client, tmp_path):
    text = re.sub(r", at = \[\[.*\]\]", "", TANKS).replace(
        "[table]", '[table]\nmap = "hut.geojson"\nsquare = 1\nwidth = 100\ndepth = 60'
    )
    opened = good(client.post("/api/bench/open", json={"file": upload("mine.toml", text)}))
    assert opened["needs_map"] == "hut.geojson"
    (tmp_path / "hut.geojson").write_text(HUT)
    (tmp_path / "named.toml").write_text(text)
    [hut, _] = sim.load(tmp_path / "named.toml").fixed.features
    bench = Bench(client, draft=opened["draft"], map=upload("hut.geojson", HUT))
    x, y = hut.outline.centroid.coords[0]
    bench.gesture("tap", "piece", hut.id)
    bench.gesture("drag", "turn", at=(x, y + 9))
    block, turned = sim.load(saved(bench, tmp_path)).fixed.features
    assert (block.id, turned.outline.bounds) == ("block", approx((x - 8, y - 18, x + 8, y + 18)))


def test_an_imported_map_replaces_the_terrain_and_models_make_way(client, tmp_path):
    draft = Bench(client, built_in="scene").draft
    opening = {"draft": draft, "map": upload("hut.geojson", HUT)}
    assert "A, B, C" in good(client.post("/api/bench/open", json=opening))["notes"][-1]
    scene = sim.scene(saved(Bench(client, **opening), tmp_path))
    assert (len(scene.table.features), len(scene.poses)) == (1, 3)


@pytest.mark.parametrize("name", ["space-marine/firestorm", "titanicus/duel", "epic2/the-line"])
def test_a_built_in_scenario_opens_as_it_is_written(client, name):
    bench = Bench(client, built_in=name)
    assert bench.text == built_in_scenarios()[name].read_text("utf-8")
    assert bench.sketch["playable"]


def test_the_ruling_follows_a_drag_and_is_that_of_the_command(client):
    bench = Bench(client, "measure", built_in="scene")
    for shift in ((0, 0), (0, -5), (0, 3)):
        told = words_in(bench.drag("model", "B", by=shift, done=False))
        weapons = sim.scene("scene").nudged("B", *shift).shot("A", "B").weapons
        assert all(f'"verdict": "{each.ruling.verdict}"' in told for each in weapons)
        assert any(each.rule in told and f"{each.ruling.range:.2f} cm" in told for each in weapons)
    assert {"arc", "ring", "blocker"} <= {mark["style"] for mark in bench.sketch["marks"]}


def test_a_view_and_a_template_are_drawn_and_saved(client):
    bench = Bench(client, "measure", built_in="scene")
    assert "unseen" in {mark["style"] for mark in bench.gesture("press", "tool", "view")["marks"]}
    bench.gesture("press", "tool", "template")
    bench.gesture("tap", at=(50, 27))
    assert '["Touched (the rule)", "nothing"]' in words_in(bench.sketch)
    bench.gesture("press", "ruler", "template", value="6in")
    assert '["Touched (the rule)", "B, C"]' in words_in(bench.sketch)
    assert [mark["style"] for mark in bench.sketch["marks"]].count("caught") == 2
    assert client.post("/api/bench/picture", json=bench.draft).content.startswith(b"\x89PNG")
    assert (
        "unknown template"
        in bench.gesture("press", "ruler", "template", value="x")["notice"]["fault"]
    )


def test_a_scenario_is_measured_once_it_has_models_on_the_table(client):
    assert (
        "two models"
        in Bench(client, "measure", built_in="titanicus/duel").sketch["notice"]["fault"]
    )
    bench = Bench(client, "measure", file=upload("mine.toml", TANKS))
    assert "2.80 cm (1.10 in), edge to edge" in words_in(bench.sketch)


@pytest.mark.parametrize("game", game_names())
def test_every_game_can_lay_out_each_of_its_pieces_and_measure_among_them(client, game):
    kit, bench = game_named(game).kit, Bench(client, game=game)
    bench.gesture("press", "table", "depth", value="4ft")
    for name in kit.pieces:
        assert bench.gesture("press", "add-piece", name)["notice"] is None
    assert bench.gesture("press", "add-model", value=[*kit.models({})][-1])["notice"] is None
    bench.mode = "measure"
    for tool in ("shot", "view", "template"):
        assert bench.gesture("press", "tool", tool)["notice"] is None
        assert len(bench.sketch["marks"]) > 2


def test_a_card_of_several_detachments_is_put_down_whole(client, tmp_path):
    bench = Bench(client, built_in="epic2/armageddon")
    company = next(c for c in controls_in(bench.sketch) if c.get("on", [""])[0] == "put-down")
    assert bench.gesture("press", *company["on"])["notice"] is None
    places = tomllib.loads(bench.text)["sides"]["imperial"]["cards"][0]["at"]
    # Two command stands, a commissar and three platoons of ten.
    assert len(places) == 33
    assert sim.load(saved(bench, tmp_path)).forces.detachments["I1"].poses[0] == tuple(places[0])


def test_a_shot_is_shown_from_the_side_and_follows_a_drag(client):
    """A wall hides the legs of B, and all of C, from A to their west."""

    def side_view():
        return next(each for each in controls_in(bench.sketch) if each["type"] == "drawing")

    bench = Bench(client, "measure", built_in="epic2/scene")
    styles = {mark["style"] for mark in side_view()["marks"]}
    assert {"culprit", "shown", "masked", "free"} <= styles
    assert [tag["text"] for tag in side_view()["tags"]] == ["A: 0.8 cm tall", "B: 8 cm tall"]
    bench.drag("model", "B", by=(-26, 0), done=False)
    assert side_view()["words"] == "From the side: all 8 cm of B shows."
    bench.gesture("press", "ruler", "target", value="C")
    assert {"masked", "stopped"} <= {mark["style"] for mark in side_view()["marks"]}
    bench.gesture("press", "swap")
    assert side_view()["tags"][0]["text"] == "A: 0.8 cm tall"

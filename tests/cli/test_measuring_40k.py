"""Rosters in scenes, and numbers that a player may have meant as inches."""

import math
import tomllib
from pathlib import Path

import pytest

import sim
from sim.games import built_in_scenarios, example_scenes
from sim.web.bench.opening import new_scene
from tests.sim.wh40k.rostering import hero, roster, saved, squad, watch

INCH = 2.54
TOP = 'version = 1\ngame = "wh40k"\n'
PAIR = """models = [
    { id = "A", card = "intercessor", at = ["10in", "20in"] },
    { id = "B1", card = "termagant", at = ["26in", "20in"] },
]
"""
SIDES = """
[sides.blue]
units = [{ datasheet = "impulsor", at = [["30in", "5in", 90]] }]
[sides.red]
units = [{ datasheet = "trukk" }]
"""


def test_a_rosters_unit_is_measured_with_its_own_figures(hulldown):
    Path("s.toml").write_text(TOP + PAIR)
    saved(roster(squad()), Path("mine.rosz"))
    asked = ("measure", "s.toml", "--army", "mine.rosz", "--from", "m1", "--to", "B1")
    # Ten shots hit on 3+ and wound Toughness 3 on 3+. At AP -1, a 5+ save needs a 6.
    unharmed = (1 - 4 / 6 * 4 / 6 * 5 / 6) ** 10
    assert hulldown.json(*asked)["volley"]["slain"][0] == pytest.approx(unharmed, abs=1e-6)


def test_a_scene_with_rosters_is_written_whole_and_says_what_does_nothing(hulldown):
    armies = [saved(watch(), Path("night.rosz")), saved(watch("Day"), Path("noon.json"))]
    poses = sim.scene("wh40k/scene", armies=armies).poses
    told = hulldown("new", "wh40k/scene", "--army", armies[0], "--army", armies[1], "-o", "s.toml")
    assert "of night do nothing here: Grim Stare" in told.stderr
    for path in armies:
        path.unlink()
    assert sim.scene("s.toml").poses == poses
    units = [model["unit"] for model in tomllib.loads(Path("s.toml").read_text())["models"]]
    assert units == [a + n for a in "NA" for n in "1" + "2" * 5 + "3" * 5 + "4"]
    assert "Bare" not in hulldown("check", "s.toml").stdout


def test_an_army_avoids_the_ids_that_stay_and_keeps_its_leaders(tmp_path):
    (scene := tmp_path / "s.toml").write_text(TOP + PAIR)
    army = watch()
    leader, guard = army["forces"][0]["selections"][:2]
    guard["id"], leader["associations"] = "g", [{"name": "Leading", "to": "g"}]
    shot = sim.measure(scene, "A2", "B1", armies=[saved(army, tmp_path / "blood.json")])
    assert "A1" in str(shot).splitlines()[0]


def test_a_small_table_grows_for_a_horde_unless_that_is_not_enough(hulldown):
    saved(roster(*[squad(size=20)] * 6, hero()), Path("horde.json"))
    scene = sim.scene("wh40k/scene", armies=["horde.json"])
    assert (len(scene.poses), scene.table.width) == (121 + 6, pytest.approx(60 * INCH))
    Path("s.toml").write_text(
        TOP + PAIR.replace("20in", "2in") + '[table]\nwidth = "70in"\ndepth = "4in"'
    )
    asked = ("measure", "s.toml", "--army", "horde.json", "--from", "B1")
    assert "use a larger table" in hulldown.refusal(*asked)


def test_only_a_40k_file_takes_an_army(hulldown):
    saved(watch(), Path("mine.rosz"))
    sim.play("convoy", last_turn=0).record.write("b.jsonl")
    for source, why in (("scene", "takes no rosters"), ("b.jsonl", "keeps the armies")):
        assert why in hulldown.refusal("measure", source, "--army", "mine.rosz", "--from", "A")


def test_a_nudge_shifts_a_whole_unit_with_its_leader():
    before = sim.scene("wh40k/scene")
    after = before.nudged("A", 0, "1in")
    shifts = {m: math.dist(pose[:2], after.poses[m][:2]) for m, pose in before.poses.items()}
    moved = {model: shift for model, shift in shifts.items() if shift}
    assert moved == pytest.approx(dict.fromkeys(["A1", "A2", "A3", "M"], INCH))


BOX = '[table]\nterrain = [{ kind = "ruins", shape = "box", size = %s, height = %s, at = %s }]'


@pytest.mark.parametrize(
    ("text", "where"),
    [
        (PAIR.replace('"26in"', "66"), "models[2].at"),
        (PAIR.replace('"26in"', '"66"'), "models[2].at"),
        (PAIR + "[table]\nwidth = 100\ndepth = 90", "table.width, table.depth"),
        (PAIR + BOX % ('["2in", "2in"]', '"2in"', "[5, 5]"), "table.terrain[1].at"),
        (PAIR + BOX % ('[2, "2in"]', '"2in"', '["5in", "5in"]'), "table.terrain[1].size"),
        ("objectives = [[30, 22]]" + SIDES, "objectives"),
        (SIDES.replace('"30in"', "30"), "sides.blue.units[1].at"),
    ],
)
def test_a_bare_number_gets_one_line_of_warning(hulldown, text, where):
    Path("s.toml").write_text(TOP + text)
    (warning,) = hulldown.json("check", "s.toml")["warnings"]
    assert warning.startswith(f"Bare numbers in {where} are centimetres")
    assert hulldown("measure", "s.toml", "--template", "1in", "--at", "0,0").stderr.count("\n") == 1


@pytest.mark.parametrize("text", [PAIR, SIDES])
def test_a_refusal_for_want_of_room_points_to_bare_numbers(hulldown, text):
    Path("s.toml").write_text(TOP + text + "[table]\nwidth = 44\ndepth = 30")
    assert "table.width, table.depth are centimetres" in hulldown.refusal("check", "s.toml")


@pytest.mark.parametrize(
    ("scene", "options", "warned"),
    [
        ("wh40k/scene", "--from A1 --to B1 --nudge B1,0,0.1", "--nudge"),
        ("wh40k/scene", "--from A1 --to B1 --nudge B1,0,1mm,45", None),
        ("wh40k/scene", "--template objective --at 20,9in", "--at"),
        ("wh40k/scene", "--template 3 --to B1", "--template"),
        ("scene", "--from A --to B --nudge B,0,0.1", None),
    ],
)
def test_a_bare_option_is_warned_of_only_in_inches(hulldown, scene, options, warned):
    told = hulldown("measure", scene, *options.split()).stderr
    assert (
        told.startswith(f"Note: A bare number in {warned} is centimetres") if warned else not told
    )


def test_no_file_of_ours_warns(tmp_path):
    (tmp_path / "new.toml").write_text(new_scene("wh40k"))
    for scene in (*example_scenes(), tmp_path / "new.toml"):
        assert sim.scene(scene).table.notes == ()
    for name in (each for each in built_in_scenarios() if each.startswith("40k/")):
        assert sim.load(name).warnings() == []

from pathlib import Path

import pytest

from tests.render.battles import skirmish
from tests.render.scenes import event


@pytest.fixture
def battle(hulldown):
    played = skirmish()
    played.events.insert(4, event("ordered", detachment="Z", order="ambush", seen_by=["red"]))
    played.write("battle.jsonl")
    return "battle.jsonl"


@pytest.mark.parametrize(
    ("options", "start"),
    [
        ("-o b.HTML", b"<!doctype html>"),
        ("-o b.gif --turn 0", b"GIF89a"),
        ("-o b.pdf --sheet --turn 1 --arcs", b"%PDF"),
        ("-o b.txt", b"test\n"),
    ],
)
def test_the_name_gives_the_form(hulldown, battle, options, start):
    hulldown("render", battle, *options.split())
    assert Path(options.split()[1]).read_bytes().startswith(start)


def test_a_scenario_is_played_to_its_end_or_to_the_turn(hulldown):
    result = hulldown.json("play", "engage", "--seed", 3)["text"]
    hulldown("render", "engage", "--seed", 3, "-o", "all.txt")
    hulldown("render", "engage", "--seed", 3, "--turn", 1, "-o", "one.txt")
    whole, one = (Path(name).read_text("utf-8") for name in ("all.txt", "one.txt"))
    assert whole.endswith(f"{result}\n")
    assert one.split("\n\n")[1:] == [whole.split("\n\n")[2] + "\n"]


def test_a_sides_report_leaves_out_the_others_orders(hulldown, battle):
    for side, knows in (("red", True), ("blue", False)):
        hulldown("render", battle, "--side", side, "-o", "b.html")
        assert ("ambush" in Path("b.html").read_text("utf-8")) == knows


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-o b.avi", ".png, .svg, .pdf, .gif, .mp4, .html or .txt"),
        ("-o b.gif --sheet", "a --sheet is a .png, .svg or .pdf"),
        ("-o b.gif --arcs", "'arcs' is only for these files: .png, .svg, .pdf"),
        ("-o b.png --speed 2", "'speed' is only for these files: .gif, .mp4"),
        ("-o b.gif --speed 0", "from 0.1 to 100, not 0"),
        ("-o b.gif --speed nan", "not nan"),
        ("-o b.html --turn 3", "no turn 3"),
        ("-o b.html --side bleu", "did you mean 'blue'?"),
        ("-o b.html --seen-by blue", "a sight map is one"),
    ],
)
def test_bad_input_is_refused_and_writes_nothing(hulldown, battle, options, message):
    assert message in hulldown.refusal("render", battle, *options.split())
    assert [path.name for path in Path().iterdir()] == [battle]


def test_a_table_has_no_battle_to_report(hulldown):
    Path("table.toml").write_text("[table]\nwidth = 50\ndepth = 50\n")
    assert "no battle to report" in hulldown.refusal("render", "table.toml", "-o", "b.gif")


def test_a_missing_ffmpeg_is_named_before_the_source_is_even_read(hulldown, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "needs the program ffmpeg" in hulldown.refusal("render", "missing.jsonl", "-o", "b.mp4")

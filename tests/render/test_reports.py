"""Sheets, animations and logs."""

import itertools
import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from PIL import Image, ImageSequence

import sim
from sim.render import Film, png, sheet, snapshot
from sim.render.inks import GROUND, livery
from sim.render.movies.bands import HEAD, caption
from sim.render.movies.projector import Projector
from terrain import FileError
from tests.render.battles import MARKUP, end_of, hostile, poses_at, shots, skirmish, stranger
from tests.render.scenes import armies, event, record

BLUE, RED = livery(0).hull.fill, livery(1).hull.fill


def is_at(frame, projector, x, y, colour):
    at = projector.pixel(x, y)
    found = frame.convert("RGB").getpixel((int(at.real), HEAD + int(at.imag)))
    return np.allclose(found, 255 * np.array(to_rgb(colour)), atol=14)


def test_a_record_with_no_words_is_told_all_the_same():
    assert sim.story(skirmish()).splitlines()[6:] == [
        "",
        "Turn 1",
        "  A is given first fire.",
        "  a1 moves 40.0 cm.",
        "  a2 moves 10.0 cm.",
        "  z1 fires its gun at a1 (47.5 cm), needs 4+, rolls 2: no hits.",
        "",
        "Turn 2",
        "  a1 fires its gun at z1 (47.5 cm), needs 5+, rolls 5, 3: 1 hit.",
        "  z1 is removed: shot.",
        "  Victory for Blue.",
    ]
    assert "Turn 1" not in sim.story(skirmish(), 2)


def test_unknown_events_keep_their_words_and_their_dice():
    told = [line.strip() for line in sim.story(stranger()).splitlines()]
    assert "The sky darkens. Dice: 6, 1, 2." in told
    assert "Warp flux for red, rolls 12." in told
    assert "Victory points: blue 5, red 0." in told


def test_a_log_has_no_secrets_and_cannot_rewrite_a_terminal():
    battle = hostile()
    battle.events.append(event("plotted", text="A secret", seen_by=["red"]))
    log = sim.story(battle)
    assert "secret" not in log
    assert log.startswith(MARKUP)
    assert log.endswith("\\u2028\\x1b[31m\n")


def test_a_sheet_has_each_turns_snapshot_whole_and_apart(tmp_path):
    battle, figure = skirmish(), sheet(skirmish())
    (tmp_path / "sheet.png").write_bytes(png(figure))
    pixels = np.asarray(Image.open(tmp_path / "sheet.png").convert("RGB"))
    panels = [each.picture for each in figure.artists if hasattr(each, "picture")]
    maps = [each.axes[0] for each in panels]
    assert not any(a.bbox.overlaps(b.bbox) for a, b in itertools.combinations(maps, 2))
    assert [each.bbox.width for each in maps] == pytest.approx(
        3 * [snapshot(battle).axes[0].bbox.width]
    )
    for axes, (x, y) in zip(maps, [(9, 10.7), (30.7, 29), (30.7, 29)], strict=True):
        across, up = axes.transData.transform((x, y)).astype(int)
        assert pixels[-up, across] / 255 == pytest.approx(to_rgb(BLUE), abs=0.02)
    titles = [t.get_text() for p in panels for t in p.artists if ".title." in t.get_gid()]
    assert titles == ["The forces deploy", "No losses", "Losses: red 1"]


def test_an_unknown_game_has_a_sheet_too():
    [panel] = [each.picture for each in sheet(stranger(), 1).artists if hasattr(each, "picture")]
    legend = {each.get_text() for each in panel.artists if ".legend." in each.get_gid()}
    assert {"minefield", "warding", "ablaze", "template"} <= legend


def test_an_svg_sheet_is_well_formed_whatever_the_names(tmp_path):
    sim.report(hostile(), tmp_path / "sheet.svg")
    elements = list(ElementTree.parse(tmp_path / "sheet.svg").iter())
    ids = [each.get("id") for each in elements if each.get("id")]
    assert len(ids) == len(set(ids))
    assert not [each for each in elements if each.tag.endswith(("script", "img"))]


def test_a_pdf_has_a_page_for_each_turn_which_grows_for_a_long_story(tmp_path):
    battle = skirmish()
    battle.events[-1:-1] = [event("omen", 2, text=f"Omen {n}") for n in range(100)]
    sim.report(battle, tmp_path / "battle.pdf")
    sizes = re.findall(
        rb"/MediaBox \[ 0 0 ([\d.]+) ([\d.]+)", (tmp_path / "battle.pdf").read_bytes()
    )
    first, second, third = (float(height) / float(width) for width, height in sizes)
    assert first == second == pytest.approx(297 / 210, abs=0.01)
    assert third > 1.5


def test_frames_show_models_where_the_film_has_them_and_leave_nothing_behind():
    film = Film.of(skirmish())
    projector = Projector(film, 1.2)
    [move] = [step for step in film["steps"] if step["title"] == "A moves"]
    x, y, facing = poses_at(film, move["start"] + 300)["a1"]
    assert (12 < x < 28, y, facing) == (True, 10, 0)
    assert is_at(projector.frame(move["start"] + 300), projector, x - 1, 10.6, BLUE)
    hit = shots(film)[1]
    assert is_at(projector.frame(hit["at"]), projector, 81, 30.6, RED)
    for time in range(hit["at"], end_of(film), 150):
        projector.frame(time)
    last = projector.frame(end_of(film))
    assert not is_at(last, projector, 81, 30.6, RED)
    assert is_at(last, projector, x - 1, 10.6, GROUND)
    table = (0, HEAD, last.width, last.height)
    fresh = Projector(film, 1.2).frame(end_of(film))
    # Labels keep their places from frame to frame, so only they may differ.
    differing = np.any(np.asarray(last.crop(table)) != np.asarray(fresh.crop(table)), axis=2)
    assert differing.mean() < 0.005


@pytest.mark.parametrize("ids", [False, True])
def test_labels_in_a_frame_cover_neither_each_other_nor_a_model(ids):
    film = Film.of(armies(100))
    projector = Projector(film, 1.2, ids=ids)
    projector.frame(1)
    tags = [tag for tag in projector.tags.placed if tag.leader]
    assert len(tags) > 50 if ids else len(tags) == 10
    centres = [projector.pixel(x, y) for x, y, _ in poses_at(film, 1).values()]
    for one, other in itertools.combinations(tags, 2):
        apart = one.centre - other.centre
        across = (one.image.width + other.image.width) / 2
        assert abs(apart.real) >= across or abs(apart.imag) >= one.image.height
    for tag, centre in itertools.product(tags, centres):
        apart, hull = tag.centre - centre, projector.scale
        across, up = tag.image.width / 2 + hull / 2, tag.image.height / 2 + hull / 2
        assert abs(apart.real) > across or abs(apart.imag) > up


def test_a_caption_is_the_latest_line_or_in_a_crowd_a_count():
    [step] = [step for step in Film.of(stranger())["steps"] if step["title"] == "T fires"]
    assert caption(step, step["end"], brief=False) == "s1 is removed: vaporised."
    assert caption(step, step["end"], brief=True) == "2 shots, 1 hit. s1 is removed: vaporised."


def test_a_gif_plays_the_film_in_its_own_time_and_is_the_same_each_time(tmp_path):
    film = Film.of(skirmish(), 2)
    for name in ("one.gif", "two.gif"):
        sim.report(skirmish(), tmp_path / name, 2, speed=2)
    assert (tmp_path / "one.gif").read_bytes() == (tmp_path / "two.gif").read_bytes()
    with Image.open(tmp_path / "one.gif") as gif:
        assert gif.info["loop"] == 0
        shown = [
            (each.convert("RGB"), each.info["duration"]) for each in ImageSequence.Iterator(gif)
        ]
    projector = Projector(film, 1.2)
    assert is_at(shown[0][0], projector, 81, 30.6, RED)
    # The last shot dims 400 ms into the result, and that frame is then held.
    until_still = film["steps"][-1]["start"] + 400 - film["steps"][0]["start"]
    assert sum(lasts for _, lasts in shown[:-1]) == pytest.approx(until_still / 2, abs=80)
    error = np.asarray(shown[-1][0], float) - np.asarray(projector.frame(end_of(film)))
    assert np.abs(error).mean() < 2


@pytest.mark.parametrize("battle", [stranger, hostile, lambda: record([], size=(0.5, 300))])
def test_any_record_makes_an_animation(battle, tmp_path):
    sim.report(battle(), tmp_path / "battle.gif", speed=12)
    with Image.open(tmp_path / "battle.gif") as gif:
        assert 640 <= gif.width <= 1280


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")
def test_an_mp4_ends_on_the_last_frame(tmp_path):
    sim.report(skirmish(), tmp_path / "-a:b.mp4", speed=20)
    command = ["ffmpeg", "-sseof", "-0.2", "-i", tmp_path / "-a:b.mp4", "-frames:v", "1"]
    subprocess.run([*command, tmp_path / "last.png"], check=True, capture_output=True)
    projector = Projector(Film.of(skirmish()), 1.8)
    with Image.open(tmp_path / "last.png") as last:
        assert last.size == projector.size
        assert is_at(last, projector, 81, 50.6, RED)
        assert is_at(last, projector, 9, 10.7, GROUND)


def test_a_failing_ffmpeg_is_quoted_and_the_old_file_stays(tmp_path, monkeypatch):
    (tmp_path / "ffmpeg").write_text("#!/bin/sh\necho 'Unknown encoder' >&2\nexit 1\n")
    (tmp_path / "ffmpeg").chmod(0o755)
    (tmp_path / "battle.mp4").write_text("old")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(FileError, match=r"battle\.mp4: .* ffmpeg failed: Unknown encoder"):
        sim.report(skirmish(), tmp_path / "battle.mp4")
    assert (tmp_path / "battle.mp4").read_text() == "old"


def test_a_move_that_is_told_by_detachment_is_not_told_again_by_model():
    record = sim.play("big-mob", 1, ("random", "random"), last_turn=1).record
    moves = [line for line in sim.story(record).splitlines() if " cm." in line and "moves" in line]
    assert len(moves) == sum("moves" in e["text"] for e in record.events if e["event"] == "marched")
    assert moves

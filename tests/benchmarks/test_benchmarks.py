"""The benchmark runs, and refuses to time answers that differ. Nothing here asserts a speed."""

import json

import numpy as np
import pytest
from shapely import box

import geometry
from benchmarks import __main__ as command
from benchmarks import heights, rulings, sight
from benchmarks.races import Effort, Finish
from benchmarks.report import Report
from benchmarks.scenes import Scene
from terrain import Feature, Table, write_geojson


def quick(folder, *arguments):
    return command.main(["--quick", "-o", str(folder), *map(str, arguments)])


@pytest.mark.slow
def test_every_peer_agrees_in_every_scene(tmp_path, capsys):
    assert quick(tmp_path) == 0
    data, printed = json.loads((tmp_path / "benchmarks.json").read_text()), capsys.readouterr().out
    with_shapely = [race for race in data["races"] if race["peer"] == "shapely"]
    assert len(with_shapely) == 3 * 3 + 5
    assert all(race["query"] in printed for race in with_shapely)
    assert (len(data["sizes"]), len(data["sampling"])) == (3, 6)
    assert "shapely, 16 rays" in [race["peer"] for race in data["heights"]]
    assert all(guess["method"] in printed for guess in data["guesses"])
    assert (tmp_path / "benchmarks.png").read_bytes().startswith(b"\x89PNG")


SPOILERS = {
    "sight": (geometry.Obstacles, "sight", lambda found: np.where(found == 1, 2, found)),
    "segments": (geometry.Obstacles, "blocks", lambda found: np.append(~found[:1], found[1:])),
    "rulings": (rulings, "verdicts", lambda found: (np.minimum(found[0], 3), found[1])),
    "gaps": (geometry, "gap", lambda found: found + 1e-6),
    "templates": (geometry.Shapes, "under", lambda found: found[:, 1:]),
    "best-burst": (geometry, "best_burst", lambda found: found._replace(score=found.score - 1)),
}


@pytest.mark.parametrize("part", SPOILERS)
def test_a_wrong_answer_stops_the_run(tmp_path, capsys, monkeypatch, part):
    owner, name, spoil = SPOILERS[part]
    right = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments: spoil(right(*arguments)))
    assert quick(tmp_path, "--scene", "table", "--only", part) == 1
    assert "disagrees" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("taller", [0.5, 2])
def test_sight_at_the_wrong_heights_stops_the_run(tmp_path, capsys, monkeypatch, taller):
    right = geometry.sight_over

    def wrong(obstacles, sources, source_heights, targets, target_heights):
        found = right(obstacles, sources, taller * source_heights, targets, target_heights)
        found.lines[:, 0, 2] /= taller
        return found

    monkeypatch.setattr(geometry, "sight_over", wrong)
    assert quick(tmp_path, "--scene", "table", "--only", "heights") == 1
    assert "disagrees" in capsys.readouterr().err


def test_rays_miss_sight_over_obstacles_and_the_flat_rule_invents_it():
    centres, corners, flat = heights.race_and_guesses(Effort(0.02, 1))[1]
    # A ray is a real line, and the flat rule only leaves obstacles out.
    assert centres.missed > corners.missed >= flat.missed == 0
    assert flat.invented > centres.invented == 0


def test_the_heights_alone_refresh_their_own_block(tmp_path, monkeypatch):
    page = tmp_path / "performance.md"
    page.write_text((command._DOCS / page.name).read_text("utf-8"), "utf-8")
    flat = page.read_text("utf-8").partition("<!-- heights -->")[0]
    monkeypatch.setattr(command, "_DOCS", tmp_path)
    monkeypatch.setattr(command, "FULL", command.QUICK)
    assert command.main(["--only", "heights", "--docs", "-o", str(tmp_path)]) == 0
    before, _, after = page.read_text("utf-8").partition("<!-- heights -->")
    sighted = json.loads((tmp_path / "benchmarks.json").read_text())["guesses"][0]["sighted"]
    assert before == flat
    assert f"| taller than both | {sighted} " in after


def saved(folder, *outlines):
    features = [Feature(str(n), "building", outline, 5) for n, outline in enumerate(outlines)]
    write_geojson(Table(100, 60, features), folder / "mine.geojson")
    return folder / "mine.geojson"


def test_a_users_table_with_a_courtyard(tmp_path, capsys):
    path = saved(tmp_path, box(20, 10, 60, 50) - box(23, 13, 57, 47), box(60, 20, 70, 30))
    assert quick(tmp_path, "--table", path, "--only", "sight", "segments", "rulings") == 0
    assert "mine.geojson" in capsys.readouterr().out


def test_a_table_that_cannot_serve_is_named(tmp_path, capsys):
    assert quick(tmp_path, "--table", tmp_path / "absent.geojson") == 2
    assert "absent.geojson" in capsys.readouterr().err
    assert quick(tmp_path, "--table", saved(tmp_path, box(0, 0, 100, 60))) == 2
    assert "too little open ground" in capsys.readouterr().err


def test_centres_miss_sight_that_corners_find_past_a_post():
    posts = np.array([box(x, y, x + 0.5, y + 0.5) for x in range(5, 60, 12) for y in (15, 45)])
    centres, corners = sight.sampling_errors(Scene("posts", 60, 60, posts), Effort(0.02, 1))
    # A post is narrower than any tank, so it can stop one line but not all sixteen.
    assert centres.missed > corners.missed == 0


def test_refreshing_a_page_replaces_only_its_figures(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("head\n<!-- figures -->\nold\n<!-- end of figures -->\ntail\n")
    finish = Finish("Gap", "a|b", 1, ours=10, peer="shapely", way="", theirs=200, target=25)
    command.refresh(page, "figures", Report("a machine", [finish]).markdown())
    lines = page.read_text().splitlines()
    assert (lines[0], lines[-1], "old" in lines) == ("head", "tail", False)
    assert (
        r"| Gap   | a\|b  | 10 ns    | shapely | 200 ns      | 20x   | 25x, short by 20% |" in lines
    )

"""The files in `v1` were stored by the first release. They are never edited, and always open.

Nothing here may depend on how a commander plays, on a built-in figure, or on a rule.
"""

import csv
import json
import shutil
import tomllib
from contextlib import nullcontext, suppress
from pathlib import Path

import pytest

import sim
import terrain
from sim.games import game_named
from sim.web.shelf import Shelf
from sim.web.sittings import Sitting
from tests.cli.conftest import hulldown  # noqa: F401

RECORDS = sorted(path.name for path in (Path(__file__).parent / "v1").glob("*.jsonl"))


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parent / "v1", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", RECORDS)
def test_a_record_reads_whole_and_draws(hulldown, name):  # noqa: F811
    header, *events = map(json.loads, Path(name).read_text("utf-8").splitlines())
    record = sim.Record.read(name)
    assert (record.header, record.events) == (header, events)
    placed = {e["model"] for e in events if e["event"] == "placed" and e["turn"] == 0}
    assert set() < sim.scene(name, turn=0).poses.keys() <= placed
    hulldown("render", name, "-o", "battle.svg")
    assert events[-1]["text"] in sim.story(record)
    # The rules take its set-up and its answers, and either agree or name a line.
    difference = sim.replay(record)
    assert difference is None or 1 <= difference.line <= len(events) + 2


def test_a_scenario_plays_with_its_own_card(hulldown):  # noqa: F811
    assert hulldown.json("check", "scenario.toml")["prices"]["blue"] == 2 * 90
    assert hulldown.json("play", "scenario.toml", "--seed", 1)["turns"] <= 3


def test_a_scene_measures(hulldown):  # noqa: F811
    # Two Rhinos face each other, with their centres 12 inches apart.
    rhino, _ = sim.scene("scene.toml").record.header["models"]
    nose = max(x for x, _ in rhino["outline"])
    shot = hulldown.json("measure", "scene.toml", "--from", "A", "--to", "B")
    assert shot["gap"] == pytest.approx(30.48 - 2 * nose)


@pytest.mark.parametrize("game", ["epic2", "wh40k", "hulk"])
def test_each_other_games_scenario_plays_and_its_scene_stands(game):
    assert sim.play(f"{game}.toml", 1, ["random"] * 2).result.turns >= 1
    models = tomllib.loads(Path(f"{game}-scene.toml").read_text("utf-8"))["models"]
    poses = sim.scene(f"{game}-scene.toml").poses
    for model in models:
        assert poses[model["id"]][:2] == pytest.approx([*map(terrain.centimetres, model["at"])])


def test_an_exported_table_reads_back_and_a_newer_one_is_refused():
    table = terrain.read_map(path := Path("table.geojson")).table
    (barn,) = table.features
    assert (table.width, table.depth, barn.outline.area, barn.height) == (91.44, 40, 8 * 4, 5)
    path.write_text(path.read_text("utf-8").replace('"version": 1', '"version": 2'), "utf-8")
    with pytest.raises(terrain.FileError, match="upgrade Hulldown"):
        terrain.read_map(path)


def test_a_battle_that_the_browser_kept_is_resumed():
    shelf = Shelf(Path("battles"))
    (saved,) = map(shelf.read, shelf.ids())
    assert [entry.answer for entry in saved.log] == [None, "charge", "first-fire"]
    # Revised rules may refuse its answers, and then say so.
    revised = game_named(saved.setup["game"]).revision > saved.rules_revision
    with suppress(terrain.FileError) if revised else nullcontext():
        events = Sitting(saved).events
        assert [e["order"] for e in events if e["event"] == "ordered"] == ["charge", "first-fire"]


def test_a_file_of_orders_founds_a_campaign(hulldown):  # noqa: F811
    hulldown("campaign", "new", "orders.toml", "-o", "new.json")
    assert "Order of the Anvil" in hulldown("campaign", "show", "new.json").stdout


def test_a_campaign_goes_on(hulldown):  # noqa: F811
    before = json.loads(Path("campaign.json").read_text("utf-8"))
    hulldown("campaign", "play", "campaign.json")
    after = json.loads(Path("campaign.json").read_text("utf-8"))
    told = [[report["text"] for report in each["reports"]] for each in (before, after)]
    assert told[1][:-1] == told[0] != []


@pytest.mark.parametrize("key", ["release", "rules_revision"])
def test_a_study_of_another_release_is_reported_on_but_not_added_to(hulldown, key):  # noqa: F811
    plan = json.loads(Path("study/study.json").read_text("utf-8"))
    Path("study/study.json").write_text(json.dumps(plan | {key: type(plan[key])(0)}), "utf-8")
    with Path("study/battles.csv").open(encoding="utf-8") as file:
        winners = [row["winner"] for row in csv.DictReader(file)]
    command = ("study", "study/scenario.toml", "-o", "study", "-n")
    assert "was 0, and is now" in hulldown.refusal(*command, len(winners) + 1)
    summary = hulldown.json(*command, len(winners))
    assert summary["wins"] == {side: winners.count(side) for side in ("blue", "red")}


def test_a_studys_summary_keeps_its_keys(hulldown):  # noqa: F811
    stored = json.loads(Path("summary.json").read_text("utf-8"))
    hulldown("study", "study/scenario.toml", "-o", "study", "-n", stored["battles"])
    now = json.loads(Path("study/summary.json").read_text("utf-8"))
    assert keys_of(stored) <= keys_of(now)
    assert (now["format"], now["wins"]) == (stored["format"], stored["wins"])


def keys_of(value, above=()):
    """The path to every key, however deep."""
    if isinstance(value, list):
        return {path for each in value for path in keys_of(each, above)}
    if isinstance(value, dict):
        return {above}.union(*(keys_of(each, (*above, key)) for key, each in value.items()))
    return {above}

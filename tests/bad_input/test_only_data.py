"""A data file runs no code, and opens no file but the map and rosters that a scenario names."""

import json
import os
import sys
from pathlib import Path

import pytest

from sim.studies.errors import StudyError
from sim.studies.folders import claimed
from sim.studies.plans import make_plan
from tests.bad_input import samples
from tests.bad_input.samples import RANDOM, SCENARIOS, changed, saved
from tests.sim.wh40k import rostering

BOT = "planted:Bot"


@pytest.fixture(autouse=True)
def planted(hulldown, monkeypatch):
    """A module beside the data, which nothing may import."""
    saved("planted.py", "class Bot:\n    def decide(self): ...\n")
    monkeypatch.syspath_prepend(Path.cwd())
    yield
    assert sys.modules.pop("planted", None) is None


def test_only_the_user_can_name_a_module(hulldown):
    hulldown.refusal("play", SCENARIOS["hulk"], "--commanders", "planted:Absent")
    del sys.modules["planted"]


@pytest.mark.parametrize("name", [BOT, "planted", "...planted"])
def test_a_game_is_not_a_module(refusal, name):
    scenario = saved("a.toml", samples.scenario("hulk") | {"game": name})
    assert "unknown game" in refusal("play", scenario)
    record = saved("a.jsonl", changed(samples.record("hulk"), "0.setup.game", name))
    assert "unknown game" in refusal("replay", record)
    for key in ("game", "rules.game"):
        roster = saved("a.json", changed(samples.campaign(), key, name))
        assert "game: unknown value" in refusal("campaign", "play", roster)


def test_no_file_names_a_commander(refusal, hulldown):
    named = {"commanders": [BOT, BOT]}
    for game in SCENARIOS:
        scenario = saved("a.toml", samples.scenario(game) | named)
        assert "unknown key 'commanders'" in refusal("play", scenario)
    roster = saved("a.json", samples.campaign() | named)
    assert "unknown key 'commanders'" in refusal("campaign", "play", roster)
    header, *events = samples.record("hulk")
    hulldown("replay", saved("a.jsonl", [header | named | {"game": BOT, "scenario": BOT}, *events]))


@pytest.mark.parametrize("game", SCENARIOS)
@pytest.mark.parametrize("command", ["replay", "measure"])
def test_a_record_opens_no_map(refusal, game, command):
    table = {"map": str(saved("town.geojson", samples.geojson()).absolute())}
    record = saved("a.jsonl", changed(samples.record(game), "0.setup.table", table))
    assert "names a map file, which cannot be opened from here" in refusal(command, record)


def test_a_record_opens_no_roster(refusal):
    rostering.saved(rostering.watch(), Path("army.json"))
    sides = {"a": {"roster": "army.json"}, "b": {"roster": "army.json"}}
    record = saved("a.jsonl", changed(samples.record("wh40k"), "0.setup.sides", sides))
    assert "names a roster file" in refusal("replay", record)


def test_a_campaign_roster_opens_no_map(refusal):
    saved("town.geojson", samples.geojson())
    roster = saved("a.json", changed(samples.campaign(), "rules.table", {"map": "town.geojson"}))
    assert "opens no map" in refusal("campaign", "play", roster)


def test_a_scenario_cannot_quote_from_any_file_or_wait_on_a_pipe(refusal):
    saved("diary.txt", "private words")
    said = refusal("check", saved("a.toml", {"table": {"map": "diary.txt"}}))
    assert "is not named as a map is" in said
    army = samples.scenario("wh40k") | {"sides": {"a": {"roster": "diary.txt"}}}
    assert "private" not in said + refusal("check", saved("a.toml", army))

    os.mkfifo("pipe.json")
    for data in ({"table": {"map": "pipe.json"}}, changed(army, "sides.a.roster", "pipe.json")):
        assert "not an ordinary file" in refusal("check", saved("a.toml", data))


@pytest.fixture
def study():
    """A folder that holds one battle, and its plan."""
    plan = make_plan(SCENARIOS["hulk"], None, 0, RANDOM, False)[0]
    with claimed(Path("study"), plan) as folder:
        folder.journal.add(json.dumps({"battle": 0, "seed": 0, "swapped": False, "failure": "x"}))
    return plan


def test_a_study_folder_cannot_choose_the_commanders(study, refusal):
    theirs = {"commanders": [BOT, BOT], "commander_files": {"planted.py": "raise SystemExit"}}
    saved("study/study.json", study.model_dump() | theirs)
    said = refusal("study", SCENARIOS["hulk"], "-n", 1, "-o", "study", "--commanders", "random")
    assert f"--commanders was {BOT},{BOT}" in said


def test_a_study_folder_cannot_have_its_sources_unpacked(study):
    """One name with a comma in it reads as the same two commanders."""
    theirs = {"commanders": ["random,random"], "commander_files": {"../../escaped.py": ""}}
    saved("study/study.json", study.model_dump() | theirs)
    with claimed(Path("study"), study) as folder:
        assert folder.plan == study
    assert not Path("escaped.py").exists()


@pytest.mark.parametrize("name", ["summary.json", "commanders/bot.py", "versus-duel"])
def test_a_study_folder_cannot_link_to_a_file_outside(study, name):
    Path("study/commanders").mkdir()
    Path("study", name).symlink_to(saved("diary.txt", "private words").absolute())
    with pytest.raises(StudyError, match="is a link"), claimed(Path("study"), study):
        pass

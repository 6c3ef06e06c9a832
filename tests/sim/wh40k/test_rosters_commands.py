"""Rosters on the command line, in records and in studies."""

import json
import tomllib

import pytest
from typer.testing import CliRunner

import sim
from sim.cli import app
from sim.studies.plans import make_plan
from terrain import FileError
from tests.sim.wh40k.rostering import hero, roster, saved, scenario_file, watch


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(watch(), tmp_path / "night.rosz")
    saved(watch("Day Watch"), tmp_path / "day.json")
    return lambda command: CliRunner().invoke(app, command.split())


def test_check_tells_what_a_roster_holds(run):
    found = json.loads(run("check day.json --json").stdout)
    assert (found["points"], found["units"], found["unsupported"]) == (335, 4, ["Grim Stare"])
    assert "base sizes" in found["warnings"][0]
    assert 'Wagon: 120 x 80 mm hull, 2.5" tall' in run("check night.rosz").stdout


def test_names_stay_text(run, tmp_path):
    saved(roster(hero(name="[red]\x1b[2J\u202e{0}")), tmp_path / "odd.json")
    assert "  [red] [2J {0}\n" in run("check odd.json").stdout


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("play night.rosz", "hulldown play 40k/crusade --army night.rosz"),
        ("render day.json -o a.png", "is a roster"),
        ("study day.json -n 1 -o out", "is a roster"),
        ("play convoy --army day.json", "takes no rosters: try the scenario 40k/crusade"),
        ("play 40k/crusade --army lost.ros", "lost.ros: cannot be read"),
        ("play 40k/crusade --army day.json --record day.json", "already used"),
        ("play 40k/crusade" + " --army day.json" * 3, "too few for 3 armies"),
        ("check day.json --army day.json", "cannot take an --army"),
    ],
)
def test_a_misplaced_roster_gets_advice(run, command, advice):
    result = run(command)
    assert (result.exit_code, advice in result.stderr) == (2, True)


def test_rosters_take_the_sides_places_in_order(run):
    assert sim.load("40k/crusade", armies=["day.json"]).sides == ("day", "orks")
    assert sim.load("40k/crusade", armies=["day.json"] * 2).sides == ("day", "day-2")


def test_new_names_the_rosters_or_spells_them_out(run, tmp_path):
    (tmp_path / "games").mkdir()
    run("new 40k/crusade --army night.rosz --army day.json -o games/a.toml")
    text = (tmp_path / "games/a.toml").read_text(encoding="utf-8")
    assert text.startswith("# ")
    assert tomllib.loads(text)["sides"]["day"] == {"roster": "../day.json"}
    run("new games/a.toml --whole -o whole.toml")
    (tmp_path / "day.json").unlink()
    assert [bill.total for bill in sim.load("whole.toml").bills().values()] == [335, 335]


def test_an_uploaded_scenario_cannot_open_a_roster(tmp_path):
    uploads = pytest.importorskip("sim.web.uploads")
    data = tomllib.loads(scenario_file(tmp_path, watch()).read_text(encoding="utf-8"))
    with pytest.raises(FileError, match="names a roster file"):
        uploads.scenario_in(data, str(tmp_path / "battle.toml"))


def test_a_study_stands_alone_and_notices_a_changed_roster(run, tmp_path):
    def plan():
        return make_plan("40k/crusade", None, 0, ["random"], False, ["day.json"])[0]

    old, tree = plan(), watch("Day Watch")
    assert not list(plan().differences(old))
    tree["forces"][0]["selections"][0]["profiles"][0]["characteristics"][3]["$text"] = "6"
    saved(tree, tmp_path / "day.json")
    new = plan()
    (tmp_path / "day.json").unlink()
    assert list(new.differences(old)) == [
        "the scenario's profiles.day/hero.wounds was 5, and is now 6"
    ]
    assert old.load().bills()["day"].total == 335


@pytest.mark.slow
def test_a_roster_as_the_variant_meets_the_same_enemy(run, tmp_path):
    saved(roster(hero()), tmp_path / "Lone Hero.json")
    armies, versus = ["night.rosz", "day.json"], "Lone Hero.json"
    base = sim.study("40k/crusade", 1, commanders=["random"], armies=armies, versus=versus)
    assert (list(base.sides), list(base.versus.sides)) == (["night", "day"], ["lone-hero", "day"])
    assert base.versus.scenario == "Lone Hero"
    assert sum(unit.side == "lone-hero" for unit in base.versus.units) == 1
    assert base.versus.differences["wins:lone-hero"].base == base.wins["night"]
    assert "--army 'Lone Hero.json' --army day.json" in base.versus.odd_battles[0].replay


def test_two_rosters_fight_a_whole_battle_that_replays_without_them(run, tmp_path):
    armies = "--army night.rosz --army day.json"
    result = run(f"play 40k/crusade {armies} --commanders random --seed 1 --record a.jsonl --json")
    assert json.loads(result.stdout)["ended"] in ("victory", "draw")
    record = (tmp_path / "a.jsonl").read_text(encoding="utf-8")
    assert '"removed"' in record
    assert "Grim Stare" in record
    assert "Something happens" not in record
    for name in ("night.rosz", "day.json"):
        (tmp_path / name).unlink()
    assert sim.replay("a.jsonl") is None

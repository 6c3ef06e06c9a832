import json
import subprocess
import sys
from pathlib import Path

import pytest

from sim.games.epic1.campaign.roster import Roster

QUICK = ("--commanders", "tactician,random", "--quiet")


@pytest.fixture
def founded(hulldown):
    """The example, with short battles, and the Imperials run by hand."""
    hulldown("campaign", "example", "-o", "orders.toml")
    text = Path("orders.toml").read_text().replace("by_hand = false  #", "by_hand = true  #")
    Path("orders.toml").write_text("turn_limit = 5\n" + text)
    hulldown("campaign", "new", "orders.toml", "-o", "war.json", "--seed", 1)
    return hulldown


@pytest.mark.slow
def test_20_battles_that_are_killed_part_way_resume_to_the_same_end(founded):
    Path("whole.json").write_bytes(Path("war.json").read_bytes())
    command = [sys.executable, "-m", "sim", "campaign", "play", "war.json", "--until", "20", *QUICK]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
        told = [run.stdout.readline() for _ in range(2)]
        run.kill()
    assert told[-1].startswith("Battle 2,")
    assert 2 <= Roster.read(Path("war.json")).battles < 20
    founded("campaign", "play", "war.json", "--until", 20, *QUICK)
    reports = founded.json("campaign", "play", "whole.json", "--until", 20, *QUICK)
    assert [report["number"] for report in reports] == list(range(1, 21))
    assert Path("war.json").read_bytes() == Path("whole.json").read_bytes()


def test_a_failure_while_saving_leaves_the_last_roster_whole(founded, monkeypatch):
    before = Path("war.json").read_bytes()

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    assert "No space left" in founded.refusal("campaign", "play", "war.json", *QUICK)
    assert Path("war.json").read_bytes() == before
    assert sorted(path.name for path in Path().iterdir()) == ["orders.toml", "war.json"]


def test_a_battles_record_replays_without_the_roster(founded):
    founded("campaign", "play", "war.json", "--records", ".")
    Path("war.json").unlink()
    assert founded.json("replay", "battle-001.jsonl")["identical"]


def test_a_player_spends_its_own_downtime(founded):
    def imperial():
        return founded.json("campaign", "show", "war.json")["orders"][0]

    founded("campaign", "fit", "war.json", "i3", "Vortex-Missile", "--at", "right carapace")
    founded("campaign", "strip", "war.json", "I1", "multi-launcher (4)")
    founded("campaign", "fit", "war.json", "I11", "Multi Launcher 4")
    founded("campaign", "assign", "war.json", "Ic1", "I11")
    assert (
        "recruits Ic12" in founded("campaign", "buy", "war.json", "imperial", "Eclipse 630").stdout
    )
    order = imperial()
    assert order["armoury"] == 10_000 - 8850 - 400 - 630
    assert order["titans"][2]["design"]["right_carapace"] == ["vortex-missile"]
    assert order["titans"][10]["design"]["left_carapace"] == ["multi-launcher 4"]
    assert order["crews"][0]["titan"] == "I11"
    founded("campaign", "play", "war.json", *QUICK)
    assert (
        "appeals for 50 points" in founded("campaign", "appeal", "war.json", "imperial", 50).stdout
    )
    assert "Battle 1, base force level" in founded("campaign", "show", "war.json", "--story").stdout


@pytest.mark.parametrize(
    ("arguments", "fault"),
    [
        (["buy", "imperail", "predator"], "did you mean 'imperial'"),
        (["buy", "imperial", "predator"], "costs 1140 armoury points"),
        (["fit", "I99", "cobra"], "unknown Titan 'I99'"),
        (["fit", "I1", "cobre"], "did you mean 'cobra'"),
        (["fit", "I3", "las-cannon", "--at", "nose"], "unknown mount 'nose'"),
        (["salvage", "R1"], "unknown hulk 'R1': there are none"),
        (["train", "Ic1", "accuracy"], "which earn 0 skills"),
        (["assign", "Ic1", "R1"], "unknown Titan 'R1'"),
        (["appeal", "imperial", 100], "one appeal after each battle"),
        (["play", "--commanders", "genius"], "unknown commander"),
        (["play", "--records", "nowhere"], "there is no folder"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(founded, arguments, fault):
    before, (command, *rest) = Path("war.json").read_bytes(), arguments
    assert fault in founded.refusal("campaign", command, "war.json", *rest)
    assert Path("war.json").read_bytes() == before


def test_a_campaign_is_not_overwritten_or_mistaken_for_another_file(founded):
    assert "already exists" in founded.refusal("campaign", "new", "-o", "war.json")
    assert "is a campaign roster" in founded.refusal("check", "war.json")
    assert "is a file of Orders" in founded.refusal("check", "orders.toml")
    assert "is not a campaign roster" in founded.refusal("campaign", "show", "orders.toml")


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda data: data.update(version=2), "reads version 1, not 2"),
        (lambda data: data["orders"][0].update(honour=-1), "orders[1].honour"),
        (lambda data: data["orders"][0]["crews"][0].update(titan="R1"), "a Titan of this Order"),
        (
            lambda data: data["orders"][1]["titans"][0]["design"].update(left_arm=["ray"]),
            "R1.left_arm",
        ),
        (lambda data: data["orders"][0]["crews"][0].update(skills=["accuracy"]), "earn 0"),
        (lambda data: data["orders"][1].update(stores=["cobre"]), "orders[2].stores: unknown part"),
        (lambda data: data["orders"][0].update(establishment=["warp-missile"]), "unknown Titan"),
    ],
)
def test_a_spoilt_roster_is_refused_by_key(founded, spoil, fault):
    spoil(data := json.loads(Path("war.json").read_text()))
    Path("war.json").write_text(json.dumps(data))
    assert fault in founded.refusal("campaign", "show", "war.json")


def test_a_titan_and_crew_that_were_added_by_hand_keep_their_ids(founded):
    data = json.loads(Path("war.json").read_text())
    order = data["orders"][0]
    order["titans"].append(order["titans"][0] | {"id": "I12"})
    order["crews"].append({"id": "Ic12", "titan": "I12"})
    Path("war.json").write_text(json.dumps(data))
    told = founded("campaign", "buy", "war.json", "imperial", "night-gaunt-300").stdout
    assert "buys I13" in told
    assert "recruits Ic13" in told


def test_another_battles_record_is_not_overwritten(founded):
    Path("battle-001.jsonl").write_text("mine")
    assert "another battle" in founded.refusal("campaign", "play", "war.json", "--records", ".")
    assert Path("battle-001.jsonl").read_text() == "mine"


def test_an_order_may_be_named_like_a_titan(founded):
    text = Path("orders.toml").read_text().replace("orders.imperial", "orders.I1")
    Path("orders.toml").write_text(text)
    founded("campaign", "new", "orders.toml", "-o", "other.json")
    assert founded.json("campaign", "show", "other.json")["orders"][0]["titans"][0]["id"] == "I1"


def test_a_version_that_is_text_is_refused_for_what_it_is(founded):
    Path("orders.toml").write_text(Path("orders.toml").read_text().replace("n = 1", 'n = "1"'))
    assert "version: should be 1, not '1'" in founded.refusal(
        "campaign", "new", "orders.toml", "-o", "b.json"
    )

import csv
import json
import shlex
import sys
from pathlib import Path

import pytest

QUITTER = """
import sim

class Quitter:
    def __init__(self, rng):
        print("I give up")

    def decide(self, decision, view):
        return sim.CONCEDE
"""


def test_a_comparison_from_start_to_replay(hulldown, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("study_quitter.py").write_text(QUITTER)
    hulldown("new", "space-marine/engage-and-destroy", "-o", "base.toml")
    text = Path("base.toml").read_text().replace('"Imperial"', '"[red]Us[/blue]"')
    Path("base.toml").write_text(text)
    Path("short.toml").write_text(text.replace("turn_limit = 30", "turn_limit = 2"))
    command = ["study", "base.toml", "-n", 5, "-o", "my study", "--swap", "--workers", 1]
    command += ["--commanders", "random,study_quitter:Quitter", "--versus", "short.toml"]

    found = hulldown.json(*command)
    assert (found["battles"], found["played"], found["versus"]["battles"]) == (5, 10, 5)
    assert (found["wins"], found["commander_wins"]) == ({"imperial": 3, "rebel": 2}, [5, 0])
    assert (found["draws"], found["failed"], found["turn_limit"]) == (0, 0, 0)
    assert found["seconds"] > 0
    assert found["versus"]["differences"]["commander:A"]["value"] == 0
    with open("my study/battles.csv") as file:
        rows = [(row["seed"], row["winner"]) for row in csv.DictReader(file)]
    assert rows == list(zip("00112", ["imperial", "rebel"] * 2 + ["imperial"], strict=True))
    for picture in ("results", "maps", "versus-short/comparison"):
        assert Path(f"my study/{picture}.png").read_bytes().startswith(b"\x89PNG")
    assert json.loads(Path("my study/summary.json").read_text())["version"] == 1

    command[3] = 2
    told = hulldown(*command)
    assert "2 battles on seed 0" in told.stdout
    assert "Wins: [red]Us[/blue] 1, Rebel 1." in told.stdout
    assert "short compared with base" in told.stdout
    assert len(Path("my study/battles.jsonl").read_text().splitlines()) == 1 + 5

    Path("base.toml").unlink()
    odd = found["odd_battles"][0]
    replayed = hulldown.json(*shlex.split(odd["replay"])[1:])
    assert list(replayed["commanders"].values()) == odd["commanders"]
    assert replayed["commanders"][replayed["winner"]] == "random"


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (["-n", 0], "--battles"),
        (["--workers", 0], "--workers"),
        (["--time-limit", "nan"], "time limit"),
        (["--scheduler", ""], "address is empty"),
        (["--commanders", "tactitian"], "did you mean 'tactician'"),
        (["--commanders", "random,random,random"], "a commander for each side"),
        (["--commanders", "no_such_module:Bot"], "cannot load the commander"),
        (["--versus", "missing.toml"], "missing.toml"),
        (["--versus", "convoy", "--versus", "duel"], "one --versus at a time"),
        (["--versus", "mine.rosz"], "takes no rosters"),
    ],
)
def test_bad_input_leaves_no_folder(hulldown, options, named):
    assert named in hulldown.refusal("study", "convoy", "-n", 2, "-o", "out", *options)
    assert not Path("out").exists()


def test_a_file_is_not_a_folder(hulldown):
    Path("out").write_text("mine")
    assert "is a file" in hulldown.refusal("study", "convoy", "-n", 2, "-o", "out")
    assert Path("out").read_text() == "mine"


def test_a_missing_extra_names_its_install_command(hulldown, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    told = hulldown.refusal("study", "convoy", "-n", 2, "-o", "out", "--scheduler", "unused")
    assert "pip install 'hulldown[cluster]'" in told

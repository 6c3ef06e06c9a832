"""`python -m tests.audit`, when it plays its own battles."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.audit import __main__ as command
from tests.audit.battles import record_of
from tests.audit.census import Census
from tests.audit.epic2.brawls import brawl
from tests.sim.harness import Skirmish, raider, rhino


def test_a_battle_that_raises_is_counted_with_its_seed_and_the_run_goes_on(monkeypatch, capsys):
    def brittle(scenario, seed, commanders):
        return record_of(scenario, seed, commanders) if seed == 8 else 1 / 0

    monkeypatch.setattr(command, "record_of", brittle)
    assert command.main(["--scenario", "convoy", "--first", "7", "--battles", "2"]) == 1
    out = capsys.readouterr().out
    assert "space-marine/convoy --seed 7 --commanders tactician,tactician: crashed" in out
    assert "ZeroDivisionError" in out
    assert re.search(r"^ +1 crashes$", out, re.MULTILINE)
    assert re.search(r"^ +1 space-marine/convoy$", out, re.MULTILINE)


def test_events_are_counted_for_the_commander_whose_model_they_name():
    game = Skirmish([raider(20, 30)], [rhino(40, 30), rhino(90, 50)])
    game.orders(I1="first-fire")
    game.fire("I1a", SwL="R1a", dice=[6, 1, 6])
    census = Census()
    census.take(str(game.battle.record), ("tactician", "random"))
    assert census.counts["fired aimed", "tactician"] == 1
    assert census.counts["removed shot", "random"] == 1
    assert census.counts["placed set-up", "random"] == 2
    never, tactician, random = str(census).splitlines()[-3:]
    assert "heroics takeout" in never
    assert "removed shot" not in never
    assert tactician.startswith("Never for tactician: ")
    assert "removed shot" in tactician
    assert "fired aimed" in random


def test_a_family_is_played_by_workers_and_counted_by_scenario(monkeypatch, capsys):
    monkeypatch.setattr(command, "ProcessPoolExecutor", ThreadPoolExecutor)
    monkeypatch.setattr(command, "record_of", lambda name, *_: brawl(name.partition("/")[2], 0, 1))
    assert (
        command.main(["--scenario", "epic2", "--battles", "5", "--workers", "2", "--markdown"]) == 0
    )
    out = capsys.readouterr().out
    assert "| Event | wolves-and-towers | the-line | god-machines | big-mob | armageddon |" in out
    assert "| ended | 1 | 1 | 1 | 1 | 1 |" in out
    winner = json.loads(brawl("big-mob", 0, 1).splitlines()[-1])["winner"]
    wins = " | ".join(str(int(winner == side)) for side in ("imperial", "orks", None))
    assert f"| epic2/big-mob | imperial (random) | orks (random) | {wins} |" in out
    assert "| epic2/big-mob | 1 |" in out


def test_the_kinds_of_space_marine_battles_go_down_to_weapons_and_results():
    header = json.loads(brawl("big-mob", 0, 1).splitlines()[0])
    events = [
        {"event": "aimed", "weapon": "gutbuster", "mode": "ball", "indirect": False},
        {"event": "wounded", "model": "O3a", "table": "head", "score": 4},
        {"event": "removed", "cause": "crushed"},
    ]
    census = Census()
    census.take("\n".join(map(json.dumps, [header, *events])), ("random", "random"))
    counted = {"weapon gutbuster ball", "wounded gargant head 3-4", "removed crushed"}
    assert {kind for kind, _ in census.counts} == counted | {"aimed direct"}
    never = set(str(census).splitlines()[-1].partition(": ")[2].split(", "))
    assert {"weapon gutbuster chainshot", "wounded titan head 4", "removed shot"} <= never
    assert not counted & never


def test_an_unknown_scenario_is_named(capsys):
    with pytest.raises(SystemExit):
        command.main(["--scenario", "epic3"])
    assert "no scenario or family is named 'epic3'" in capsys.readouterr().err

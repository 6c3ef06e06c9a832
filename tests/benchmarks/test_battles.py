"""The battle benchmarks run. Nothing here asserts a speed or a win rate."""

import json
from pathlib import Path

import pytest

from benchmarks.battles import __main__ as command
from benchmarks.battles import costs, matches
from benchmarks.races import DisagreementError
from sim import library
from sim.studies import player, running


class HomeCrew:
    """Plays in this process: a worker takes longer to start than these matches do to play.

    All but the first edition's battles, which are small, last for one turn.
    """

    def __init__(self, job, *_):
        plans = json.loads(job.plans)
        for scenario in (plan["scenario"] for plan in plans):
            if scenario["game"] != "epic1":
                scenario["turn_limit"] = 1
        self._player = player.Player(plans, Path(), print)

    def prepare(self):
        pass

    def play(self, dealer, keep):
        while hand := dealer.deal(1):
            for fixture in hand:
                keep(fixture, self._player.play(fixture))

    def close(self):
        pass


@pytest.fixture(autouse=True)
def _no_workers(monkeypatch):
    monkeypatch.setattr(running, "LocalCrew", HomeCrew)
    for name in ("Turns", "on_first_compile", "make_importable"):  # these would outlast the test
        monkeypatch.setattr(player, name, lambda *_: None)


def test_the_tiled_scenario_has_ten_times_the_models_buildings_and_area():
    one, ten = (library.play(costs.tiled(*size), last_turn=0).state for size in ((1, 1), (5, 2)))
    assert (len(one.poses), len(ten.poses)) == (12, 120)
    assert len(ten.table.features) == 10 * len(one.table.features)
    assert (ten.table.width, ten.table.depth) == (500, 120)


@pytest.mark.slow
def test_the_parts_print_their_tables(capsys, monkeypatch):
    names = ["titanicus/duel", "epic2/big-mob", "40k/tomb", "space-hulk/scorched-vault"]
    monkeypatch.setattr(matches, "built_in_scenarios", lambda: names)
    monkeypatch.setattr(matches, "_HEADLINES", matches._HEADLINES[:1])
    monkeypatch.setattr(costs, "_TURNS", 1)
    assert command.main(["--quick"]) == 0
    printed = capsys.readouterr().out
    for head in (
        "In tests",
        "Two workers",
        "A turn",
        "Of decided",
        "From the north",
        "`titanicus/duel`",
        "`epic2/big-mob`",
        "`40k/tomb`",
        "`space-hulk/scorched-vault`",
    ):
        assert head in printed


class Broken:
    def __init__(self, rng):
        pass

    def decide(self, decision, view):
        raise RuntimeError("no idea")


def test_a_failed_battle_stops_a_match():
    with pytest.raises(DisagreementError, match="no idea"):
        matches._match("duel", "tests.benchmarks.test_battles:Broken", "random", 2)

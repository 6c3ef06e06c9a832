"""The auditor finds nothing wrong in whole battles, and its own sight agrees with arithmetic."""

import json

import pytest

from tests.audit.auditor import audit
from tests.audit.battles import EPIC2, PAIRINGS, record_of
from tests.audit.epic2.brawls import PITS, brawl
from tests.audit.epic2.sight import View, may_see, surely_sees
from tests.audit.epic2.table import Table
from tests.sim.epic2.harness import Skirmish, model, piece


@pytest.mark.parametrize("scenario", EPIC2)
def test_a_whole_battle_has_no_fault(scenario):
    seed = 1 + EPIC2.index(scenario) % 3
    findings = audit(record_of(scenario, seed, PAIRINGS[seed]))
    assert list(map(str, findings.faults)) == []
    assert min(findings.counts[each] for each in ("moves", "shots", "losses")) > 0


@pytest.mark.parametrize("pit", PITS)
def test_brawls_have_no_fault(pit):
    found = [audit(brawl(pit, seed)) for seed in range(3)]
    assert [str(fault) for findings in found for fault in findings.faults] == []
    assert sum(findings.counts["close combats"] for findings in found) > 0


def test_a_battle_may_be_conceded_but_may_not_just_stop():
    lines = brawl("wolves", 0).splitlines()
    lines = lines[: 1 + next(n for n, line in enumerate(lines) if '"event":"points"' in line) - 9]
    assert "the end of the record" in str(audit("\n".join(lines)).faults[-1])
    assert audit("\n".join([*lines, json.dumps({"event": "conceded"})])).faults == []


@pytest.mark.parametrize(("height", "seen"), [(3.6, True), (4.6, False)])
def test_a_reaver_sees_a_stand_over_a_wall_that_is_low_enough(height, seen):
    """From 6.5 cm up at x = 13 to 0.8 cm at x = 51, a line is 3.8 cm up as it leaves x = 31."""
    wall = piece("wall", 30, 0, 31, 100, height)
    game = Skirmish([model("reaver", 10, 30)], [model("boyz", 50, 30)], terrain=[wall])
    table = Table(json.loads(str(game.battle.record).splitlines()[0]))
    reaver, boyz = table.models.values()
    table.place(reaver, [10, 30, 0])
    table.place(boyz, [50, 30, 0])
    assert (not View(table, reaver, boyz).blockers(13 + 30j, 51 + 30j)) == seen
    assert View(table, reaver, boyz).blockers(7 + 30j, 49 + 30j), "that line is 3.24 cm up there"
    assert may_see(table, reaver, boyz) == surely_sees(table, boyz, reaver) == seen

"""The auditor finds nothing wrong in whole missions, and does find what is put wrong."""

import json
from functools import cache
from itertools import product

import pytest

from sim.games.hulk.squares import line
from tests.audit.auditor import audit, findings_on
from tests.audit.battles import HULK, PAIRINGS, record_of
from tests.audit.hulk.brawls import brawl
from tests.audit.hulk.deck import between

played = cache(record_of)


@pytest.mark.parametrize("scenario", HULK)
@pytest.mark.parametrize("commanders", PAIRINGS)
def test_a_whole_mission_has_no_fault(scenario, commanders):
    findings = audit(played(scenario, 2, commanders))
    assert list(map(str, findings.faults)) == []
    assert findings.counts["moves"] > 0


def test_brawls_have_no_fault():
    found = [audit(brawl(seed)) for seed in range(4)]
    assert [str(fault) for findings in found for fault in findings.faults] == []
    assert sum(findings.counts["close combats"] for findings in found) > 0


def test_the_rules_walk_a_line_through_the_squares_that_clipping_finds():
    for dx, dy in {*product(range(-9, 10), repeat=2)} - {(0, 0)}:
        through, pinches = between(complex(dx, dy))
        walked = {frozenset(complex(*square) for square in step) for step in line(dx, dy)}
        assert walked == {*(frozenset([each]) for each in through), *map(frozenset, pinches)}


@pytest.mark.parametrize(
    ("which", "change", "check"),
    [
        ({"event": "acted", "action": "move"}, {"ap": 0}, "points"),
        ({"event": "command-points"}, {"seen_by": ["marines", "genestealers"]}, "sequence"),
        ({"event": "fired", "mode": "overwatch", "hits": 0}, None, "fire"),
        ({"event": "fired", "hits": 0}, {"dice": [6, 6], "rolls": [6, 6]}, "dice"),
        ({"event": "fired", "mode": None}, {"needs": 1}, "fire"),
        ({"event": "turned-over", "count": 3}, {"count": 2}, "blips"),
        ({"event": "marker"}, {"squares": [[1, 1]]}, "flames"),
        ({"event": "assault"}, {"scores": [9, 9]}, "assault"),
        ({"event": "status", "status": "overwatch"}, {"models": []}, "status"),
        ({"event": "terrain"}, None, "record"),
        ({"event": "ended"}, {"winner": None}, "victory"),
    ],
)
def test_a_doctored_record_is_caught(which, change, check):
    header, *events = map(
        json.loads, played("space-hulk/last-bulkhead", 2, PAIRINGS[3]).splitlines()
    )
    n = next(n for n, event in enumerate(events) if which.items() <= event.items())
    events[n : n + 1] = [events[n] | change] if change else []
    assert check in {fault.check for fault in findings_on(header, events).faults}

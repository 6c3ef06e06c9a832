"""The auditor finds nothing wrong in whole battles, and the census counts them."""

from functools import cache

import pytest

from tests.audit.auditor import audit
from tests.audit.battles import PAIRINGS, WH40K, record_of
from tests.audit.census import Census
from tests.audit.epic2.doctoring import faults_of
from tests.sim.wh40k.harness import Skirmish, unit

played = cache(record_of)
BATTLES = {"40k/crusade": PAIRINGS[0], "40k/swarm": PAIRINGS[3], "40k/tomb": PAIRINGS[1]}


@pytest.mark.parametrize("scenario", WH40K)
def test_a_whole_battle_has_no_fault(scenario):
    commanders = BATTLES[scenario]
    text, census = played(scenario, 0, commanders), Census()
    findings = audit(text)
    assert list(map(str, findings.faults)) == []
    assert findings.counts["shots"] == text.count('"fired"') > 0
    census.take(text, commanders)
    assert census.counts["fired", scenario.partition("/")[2]] == findings.counts["shots"]
    assert "used core/smokescreen" in census.report().partition("Never occurred")[2]


def test_rolled_rapid_fire_and_melta_are_followed():
    rifle = {"attacks": "D3", "damage": "D6", "ap": -6, "abilities": ["Rapid Fire D6", "Melta D3"]}
    forces = [unit("intercessors", 10, 10, 2)], [unit("impulsor", 18, 10)]
    game = Skirmish(*forces, weapons={"bolt-rifle": rifle | {"strength": 20}}, rest=5)
    game.shoot("B1", "R1", "bolt-rifle", dice=[])
    assert game.events("fired")[0]["attacks"] == 5 + 3 + 2  # with Target Elimination
    assert faults_of(game.battle.record.header, game.battle.events) == []

"""The built-in scenarios are legal, and between them field all that the book adds."""

import pytest

from sim import library
from sim.games import built_in_scenarios
from sim.games.epic2.catalogue import built_in

NAMES = [name for name in built_in_scenarios() if name.startswith("epic2/")]
CHARACTERS = {"njal", "ragnar", "ulrik", "ghazghkull", "yarrick"}
DAEMON_ENGINES = {"silver-tower", "doom-wing", "fire-lord"}
HULLS = {"warhound", "reaver", "warlord", "great-gargant", "slasher-gargant"}
FORTIFICATIONS = {"entrenchment", "bunker", "razor-wire", "minefield", "stronghold"}


@pytest.fixture(scope="module")
def scenarios():
    return [library.load(name) for name in NAMES]


def test_each_keeps_the_army_lists_and_is_of_a_size_to_play_in_an_evening(scenarios):
    assert len(scenarios) == 5
    for scenario in scenarios:
        assert not scenario.data.options.free_choice
        assert not scenario.warnings()
        assert len(scenario.forces.units) <= 110


def test_they_field_every_character_engine_titan_and_fortification(scenarios):
    troops = [unit.troop for each in scenarios for unit in each.forces.roll_call]
    assert {troop.id for troop in troops} >= CHARACTERS | DAEMON_ENGINES
    assert {troop.figures.hull for troop in troops} >= HULLS
    assert {w.figures.kind for s in scenarios for w in s.forces.works.values()} == FORTIFICATIONS
    assert any(card.figures.mob for each in scenarios for card in each.forces.cards.values())


def test_they_field_every_weapon(scenarios):
    figures = [unit.troop.figures for each in scenarios for unit in each.forces.roll_call]
    fielded = {name for each in figures for name in (*each.weapons, *each.mounts.values())}
    assert built_in()["weapons"].keys() - fielded == set()

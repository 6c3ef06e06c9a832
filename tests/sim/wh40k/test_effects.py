"""Every stratagem, detachment rule, enhancement and ability changes an outcome."""

from pathlib import Path

import pytest

from sim.games.wh40k.catalogue import RULES, checked
from tests.sim.wh40k import trials_of_armies as of_armies
from tests.sim.wh40k import trials_of_stratagems as of_stratagems
from tests.sim.wh40k.trials import outcome, played

TRIALS = {
    "stratagems": of_stratagems.TRIALS,
    "detachments": of_armies.DETACHMENTS,
    "enhancements": of_armies.ENHANCEMENTS,
    "abilities": of_armies.ABILITIES,
}
PAGE = (Path(__file__).parents[3] / "docs/games/40k.md").read_text(encoding="utf-8")
COST_TWO = {
    *("core/counter-offensive", "boarding-actions/counter-offensive"),
    *("gladius/only-in-death-does-duty-end", "anvil/no-threat-too-great"),
    *("anvil/hail-of-vengeance", "unforgiven/unbreakable-lines", "vanguard/surgical-strikes"),
    *("firestorm/immolation-protocols", "ironstorm/mercy-is-weakness"),
}


def named(trial):
    return trial.rule


@pytest.mark.parametrize("trial", [each for some in TRIALS.values() for each in some], ids=named)
def test_a_rule_changes_an_outcome(trial):
    assert trial.without != trial.with_it
    assert outcome(played(trial, with_it=False), trial.signs) == trial.without
    game = played(trial)
    assert outcome(game, trial.signs) == trial.with_it
    if trial in TRIALS["stratagems"]:
        assert game.last("used", rule=trial.id)["cost"] == (2 if trial.id in COST_TWO else 1)


@pytest.mark.parametrize("trial", [*of_stratagems.BOUNDS, *of_armies.BOUNDS], ids=named)
def test_a_rule_goes_no_further_than_its_text(trial):
    assert outcome(played(trial), trial.signs) == trial.with_it


@pytest.mark.parametrize("section", RULES)
def test_every_rule_is_on_the_page_and_has_a_trial_or_is_inert(section):
    tried = {trial.id for trial in TRIALS[section]}
    inert = PAGE.partition("## Inert")[2].partition("\n## ")[0]
    for name, rule in getattr(checked(), section).items():
        assert (name in tried) != (f"`{name}`" in inert), name
        assert name in tried or not rule.every_effect, name
        assert rule.name in PAGE, name


def test_the_datasheets_counts():
    data = checked()
    printed = [each for each in data.stratagems.values() if "public" not in each.sources.values()]
    # Counter-offensive is the same in two groups.
    assert len(printed) - 1 == 58
    assert sum(bool(each.rule) for each in data.detachments.values()) == 12
    points = {}
    for name, each in data.enhancements.items():
        points.setdefault(name.partition("/")[0], []).append(each.points)
    assert points == {
        "righteous-crusaders": [10, 15, 20, 35],
        "gladius": [10, 15, 20, 40],
        "liberator": [10, 15, 20, 25],
        "anvil": [15, 15, 25],
        "ironstorm": [10, 20],
        "firestorm": [10, 15, 20, 25],
        "stormlance": [10, 15],
        "vanguard": [15, 25],
        "first-company": [25, 30],
        "champions-of-russ": [10, 15, 20, 25],
        "unforgiven": [15, 15, 25],
    }
    assert all(each.stratagems == ["armour-of-contempt"] for each in data.detachments.values())

from collections import Counter

import pytest

import sim
from sim.studies.outcomes import Deeds, Outcome, Unit, tally, units_by_model

TANK, SQUAD, GUN = Unit("red", "tank"), Unit("red", "squad"), Unit("blue", "gun")
UNITS = {"t": TANK, "s": SQUAD, "late": SQUAD, "g1": GUN, "g2": GUN, "g3": GUN}


def at(turn, event, model=None, **facts):
    return {"event": event, "turn": turn, **({"model": model} if model else {}), **facts}


def test_a_battle_counted_by_hand():
    events = [
        at(0, "edges", edges={"red": "south", "blue": "north"}),
        at(0, "placed", "t", pose=[1, 1, 0]),
        at(0, "embarked", "s", vehicle="t"),
        *(at(0, "placed", f"g{n}", pose=[10 * n, 20, 0]) for n in (1, 2, 3)),
        at(1, "turn", first_player="blue"),
        at(1, "fired", "t"),
        at(1, "moved", "t", path=[[1, 1, 0], [5, 1, 0]]),
        at(1, "fired", "t"),
        at(1, "fired", "t"),
        at(1, "removed", "g1", destroyed=True, by="t"),
        at(2, "turn", first_player="red"),
        at(2, "template", "g2"),
        at(2, "removed", "t", destroyed=True, by="g2"),
        at(2, "removed", "s", destroyed=True, by="g2"),
        at(2, "removed", "g3", destroyed=True, by="g2"),
        at(3, "turn", first_player="blue"),
        at(3, "removed", "g2", destroyed=False, by=None),
        at(3, "ended", winner=None, ended="draw", points={"red": 1, "blue": 2}),
    ]
    outcome = Outcome(battle=0, seed=0, swapped=False, **tally(events, UNITS))
    assert dict(outcome.units) == {
        TANK: Deeds(fielded=1, kills=1, losses=1, turns=2, firing_turns=1),
        SQUAD: Deeds(fielded=1, losses=1),
        GUN: Deeds(3, kills=2, friendly_kills=1, losses=2, turns=6, firing_turns=1, idle_turns=2),
    }
    assert outcome.deaths == {"red": [(5, 1), (5, 1)], "blue": [(10, 20), (30, 20)]}
    assert outcome.firings == {"red": [(1, 1), (5, 1)], "blue": [(20, 20)]}
    assert (outcome.first_player, outcome.turns, outcome.ended) == ("blue", 3, "draw")
    assert outcome.edges == {"red": "south", "blue": "north"}


def test_models_that_fight_hand_to_hand_are_not_idle():
    events = [at(0, "placed", model, pose=[0, 0, 0]) for model in ("t", "s", "g1", "g2")]
    events += [at(1, "assault", models=[["s"], ["g1"]]), at(1, "rammed", "t", target="g2")]
    idle = {unit: deeds.idle_turns for unit, deeds in tally(events, UNITS)["units"]}
    assert idle == {TANK: 0, SQUAD: 0, GUN: 1}


@pytest.mark.parametrize("name", ["space-marine/engage-and-destroy", "titanicus/duel"])
def test_the_count_agrees_with_what_the_rules_know(name):
    battle = sim.play(name, 4, ["random", "random"])
    units = units_by_model(battle.record.header)
    outcome = Outcome(battle=0, seed=4, swapped=False, **tally(battle.events, units))
    result = battle.result
    assert (outcome.winner, outcome.turns, outcome.ended) == (
        result.winner,
        result.turns,
        result.ended,
    )
    lost = Counter(units[model] for model, fate in battle.state.fates.items() if fate.destroyed)
    assert +Counter({unit: deeds.losses for unit, deeds in outcome.units}) == lost
    assert sum(deeds.fielded for _, deeds in outcome.units) == len(units)


def test_a_battery_fires_together_and_a_fall_is_not_fire():
    events = [
        *(at(0, "placed", name, pose=[n, 0, 0]) for n, name in enumerate(("t", "g1", "g2", "g3"))),
        at(1, "turn"),
        at(1, "initiative", first_player="blue"),
        at(1, "aimed", "g1", battery=["g1", "g2"]),
        at(1, "template", "g1", weapon="earthshaker"),
        at(1, "template", "t", weapon="falling"),
        at(1, "removed", "t", destroyed=True, by="g1"),
        at(2, "turn"),
        at(2, "initiative", first_player="red"),
    ]
    outcome = Outcome(battle=0, seed=0, swapped=False, **tally(events, UNITS))
    assert outcome.first_player == "blue"
    assert outcome.firings == {"blue": [(1, 0), (2, 0)]}
    assert [deeds.firing_turns for _, deeds in outcome.units] == [2, 0]

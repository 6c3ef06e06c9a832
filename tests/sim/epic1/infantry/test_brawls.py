"""Random play at close quarters, among buildings such as maps give. What must always hold does."""

from itertools import combinations, islice
from random import Random

import pytest

from sim.engine.battle import Battle
from sim.games.epic1.infantry.engagements import engaged_with
from sim.games.epic1.terms import Status
from tests.effort import EFFORT
from tests.sim.harness import armed, block, riding, scenario

TERRAIN = [
    block(0, 0, 7, 6),  # in the table's corner
    block(15, 10, 21, 16),
    block(21, 10, 24, 19, 1),  # built against the last, and lower than a tank
    block(17, 14, 23, 20, 4),  # over both
    {"shape": "t", "height": 6, "at": [22, 28.5], "facing": 20},  # over the table's edge
    block(18, 2, 26, 6, 0.5) | {"kind": "rubble"},
    block(12, 20, 12.5, 26, 0.6) | {"kind": "wall"},
]
FORCE = [
    {"models": {"rhino": 2}},
    {"models": {"gun": 1}},
    {"models": {"assault": 3}, "commanders": 1},
    {"models": {"devastator": 2, "support": 1}, "commanders": 1},
]


def brawl(reveal_orders):
    return scenario(
        [*FORCE, riding("I1", tactical=3)],
        [*FORCE, riding("R1", assault=3)],
        table={"width": 42, "depth": 30, "terrain": TERRAIN},
        sides={side: {"set_up": {"within": 17}} for side in ("imperial", "rebel")},
        cards={"gun": armed("macro-cannon Tt", "las-cannon FxF4")},
        options={"reveal_orders": reveal_orders, "fire_at_empty_buildings": True},
        turn_limit=8,
    )


def check_table(state):
    units = state.forces.units
    bases = {model: pose.place(units[model].card.outline) for model, pose in state.poses.items()}
    for one, other in combinations(bases, 2):
        assert bases[one].intersection(bases[other]).area < 0.01, (one, other)
    for model, base in bases.items():
        assert base.difference(state.table.outline).area < 0.01, model
        for enemy in engaged_with(state, units[model]):
            assert units[model] in engaged_with(state, enemy)
        if model not in state.inside:
            tall = [each for each in state.table.features if each.height > units[model].card.height]
            assert all(base.intersection(each.outline).area < 0.01 for each in tall), model
    for stand, building in state.inside.items():
        assert state.town.features[building].kind == "building"
        assert {each.side for each in state.occupants(building)} == {units[stand].side}
    for vehicle in state.aboard.values():
        assert vehicle in state.poses
        assert len(state.passengers(units[vehicle])) <= 2
    for stand in state.having(Status.BROKEN_IN):
        walls = [state.town.features[name].outline for name in state.town.buildings]
        assert bases[stand].distance(walls).min() < 0.06


def pugnacious(decision, state, rng):
    """A random answer, but for a liking for charges and for moves that end near the enemy."""
    if decision.topic == "order" and decision.allows("charge") and rng.random() < 0.6:
        return "charge"
    if decision.topic == "order" and decision.allows("advance") and rng.random() < 0.5:
        return "advance"
    if decision.topic != "move" or rng.random() < 0.2:
        return decision.sample(rng)
    enemies = [state.poses[u.id].at for u in state.units_of(state.forces.enemy(decision.side))]

    def nearest(plan):
        return min((abs(move.path[-1].at - at) for move in plan for at in enemies), default=99)

    return min(islice(decision.samples(rng), 10), key=nearest)


@pytest.mark.parametrize("seed", range(6 * EFFORT))
def test_the_table_is_always_sound(seed):
    battle, rng = Battle(brawl(("at-once", "by-segment")[seed % 2]), seed), Random(seed)
    while decision := battle.decision:
        if decision.topic in ("move", "hide") or decision.subject == "I1":
            check_table(battle.state)
        battle.answer(pugnacious(decision, battle.state, rng))

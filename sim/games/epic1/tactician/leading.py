"""An infantry commander's other choices: hiding, heroics, support, and who is to be lost."""

from typing import Any

import numpy as np

from geometry import Pose
from sim.engine.decisions import Decision
from sim.engine.rulings import Point
from sim.games.epic1.advanced.heroics import Action
from sim.games.epic1.candidates import nearest_enemies
from sim.games.epic1.forces import Unit
from sim.games.epic1.formation import weakest_link
from sim.games.epic1.infantry.buildings import UNSTABLE
from sim.games.epic1.infantry.overruns import caf_of
from sim.games.epic1.sequence import BEFORE_COMBAT, STAGES
from sim.games.epic1.tactician.gunnery import FRIENDLY_FIRE
from sim.games.epic1.tactician.objectives import Objective
from sim.games.epic1.tactician.outlook import Outlook
from sim.games.epic1.tactician.scoring import standing_at
from sim.games.epic1.targeting import legal_shots
from sim.games.epic1.terms import MarkerKind, Order, Status

# A straggler this far from the rest costs more in forced advances than it is worth.
_HOPELESS = 22.0
# Hidden troops come out for a first shot that should destroy this share of a stand's worth.
_WORTH_SPRINGING = 0.2
_LONG_ENOUGH = 4
_WORTH_RUNNING = 20.0
# How far from its aim off-table fire is likely to do harm.
_BEATEN_ZONE = 7.0


def hiders(outlook: Outlook, decision: Decision) -> list[str]:
    """Those with nothing to shoot at and no support to direct."""
    state = outlook.state
    stands = [state.forces.units[model] for model in decision.facts["options"]]
    idle = [u for u in stands if u.id in state.snapped or not legal_shots(state, u)]
    return [stand.id for stand in idle if stand.id not in state.calls]


def disbanded(outlook: Outlook, decision: Decision) -> list[str]:
    """A lone straggler that is too far off to wait for."""
    state = outlook.state
    stands = state.survivors(str(decision.subject))
    if weakest_link(state, stands).gap > _HOPELESS and len(stands) > 2:
        for model in decision.facts["options"]:
            rest = [stand for stand in stands if stand.id != model]
            led = any(state.has(stand, Status.COMMANDER) for stand in rest)
            if led and not weakest_link(state, rest).broken:
                return [model]
    return []


def cheapest(outlook: Outlook, decision: Decision) -> str:
    """The model or detachment that can best be spared."""
    forces = outlook.state.forces

    def worth(name: str) -> float:
        members = forces.detachments[name].members if decision.topic == "strike-off" else (name,)
        return sum(outlook.worth(forces.units[model]) for model in members)

    return str(min(decision.facts["options"], key=worth))


def ambushers(outlook: Outlook, decision: Decision) -> list[str]:
    """Hidden troops come out after the enemy has moved: to fire, or before their roof falls in."""
    state, chosen = outlook.state, []
    if STAGES[state.stage].name != BEFORE_COMBAT:
        return []
    for counter in state.markers_of(MarkerKind.COUNTER, outlook.side):
        if counter.holds not in decision.facts["options"]:
            continue
        stand = state.forces.units[state.forces.detachments[counter.holds or ""].members[0]]
        trial = Outlook(state.copy(), outlook.side)
        trial.state.take_marker(counter)
        trial.state.place(stand.id, counter.pose, counter.building)
        places: list[Pose] = [counter.pose]
        places += state.town.rooms(counter.building, stand.card) if counter.building else ()
        ends = standing_at(trial.state, [stand], [[pose] for pose in places])
        dealt = trial.weigh([stand], Order.FIRST_FIRE, ends)[0].max()
        shaky = state.damage.get(counter.building or "", 0) >= UNSTABLE - 1
        if (
            shaky
            or outlook.idle_turns >= _LONG_ENOUGH
            or dealt > _WORTH_SPRINGING * outlook.worth(stand)
        ):
            chosen.append(stand.detachment)
    return chosen


def best_heroics(outlook: Outlook, decision: Decision) -> Any:
    state = outlook.state
    for model, action in filter(None, decision.facts["options"]):
        stand = state.forces.units[model]
        if model not in state.calls and _worth_trying(outlook, stand, action):
            return model, action
    return None


def _worth_trying(outlook: Outlook, hero: Unit, action: Action) -> bool:
    """One try in twelve kills the commander, so the last one is risked only for blood."""
    state, stands = outlook.state, outlook.state.members(hero.detachment)
    spare = hero.card.elite or len(state.commanders(hero.detachment)) > 1
    at = state.poses[hero.id].at
    if action is Action.ON_THE_DOUBLE:
        return spare and Objective(outlook, stands).distances(np.array([at]))[0][0] > _WORTH_RUNNING
    if action is Action.UP_AND_AT_EM:
        return any(
            abs(state.poses[enemy.id].at - at) < hero.card.advance + hero.card.reach
            and caf_of(state, hero) >= caf_of(state, enemy)
            for enemy in nearest_enemies(state, hero, 1)
        )
    if action is Action.FIRE:
        return spare or sum(bool(legal_shots(state, each, basic=True)) for each in stands) >= 3
    return True


def best_support(outlook: Outlook, decision: Decision) -> str:
    """The dearest counter that can harm what the enemy has, and missiles before barrages."""
    counters = outlook.state.scenario.data.support
    kinds = {enemy.card.infantry for enemy in outlook.enemies}

    def merit(name: str) -> tuple[bool, bool, int]:
        counter = counters[name]
        barrage = counter.effect == "barrage"
        harms = {False} if counter.effect == "haywire" else {False, True}
        harms -= {False} if barrage and counter.vehicles is None else set()
        return bool(harms & kinds), not barrage, counter.rating

    return str(max(decision.facts["options"], key=merit))


def best_strike(outlook: Outlook, decision: Decision) -> Point | None:
    """The aim with the most enemy worth about it, less that of friends."""
    state = outlook.state
    effect = state.scenario.data.support[decision.facts["support"]].effect
    units = [state.forces.units[model] for model in state.poses]
    units = [unit for unit in units if not (effect == "haywire" and unit.card.infantry)]

    def value(aim: Point | None) -> float:
        if aim is None:
            return 1.0
        total = 0.0
        for unit in units:
            friendly = unit.side == outlook.side
            nearness = 1 - abs(state.poses[unit.id].at - complex(*aim)) / (
                _BEATEN_ZONE * (1 + friendly)
            )
            total += max(nearness, 0.0) * outlook.worth(unit) * (-FRIENDLY_FIRE if friendly else 1)
        return total

    best: Point | None = max(decision.menu, key=value)
    return best

"""Choosing where a detachment sets up or enters."""

import itertools
import random
from typing import Any

from sim.engine.decisions import Decision
from sim.games.epic1.placing import room_at
from sim.games.epic1.tactician.objectives import Objective
from sim.games.epic1.tactician.outlook import Outlook
from sim.games.epic1.tactician.scoring import score, standing_at
from sim.games.epic1.terms import Order

_PLACES_TRIED = 16


def best_places(outlook: Outlook, decision: Decision, rng: random.Random) -> Any:
    return _best_for_all(outlook, decision, rng) or decision.sample(rng)


def best_way_out(outlook: Outlook, decision: Decision, rng: random.Random) -> Any:
    """For hidden troops. Where there is no room for all, it disbands as few as it can."""
    poses = _best_for_all(outlook, decision, rng)
    return poses or min(decision.menu, key=lambda each: each.count(None))


def _best_for_all(outlook: Outlook, decision: Decision, rng: random.Random) -> Any:
    """The best of a few legal places for every model, which differ from battle to battle."""
    state = outlook.state
    units = [state.forces.units[model] for model in decision.facts["models"]]
    # A side that must open with other orders will not get the benefit of first fire.
    opening = state.scenario.rules_for(outlook.side).first_orders if state.turn == 0 else None
    order, makers = Order(opening or Order.FIRST_FIRE), decision.shuffled(rng)
    # Checking a place costs more than scoring it, so only the best are checked.
    while batch := [make() for make in itertools.islice(makers, _PLACES_TRIED)]:
        tried = [tuple(poses) for poses in batch if len(poses) == len(units) and all(poses)]
        if not tried:
            continue
        trial = Outlook(state.copy(), outlook.side)
        for unit, pose in zip(units, tried[0], strict=True):
            trial.state.place(unit.id, *room_at(state, unit, pose))
        ends = standing_at(trial.state, units, tried)
        scores = score(trial, Objective(trial, units), units, order, ends, exact=len(tried))
        for n in (-scores.sum(axis=0)).argsort(kind="stable").tolist():
            if decision.allows(tried[n]):
                return tried[n]
    return None


def best_counter(outlook: Outlook, decision: Decision, rng: random.Random) -> Any:
    """Of a few places, the one nearest the enemy's edge, where it will have most to shoot at."""
    state = outlook.state
    front = state.edges[outlook.side].opposite
    tried = list(itertools.islice(decision.samples(rng), 3)) or [decision.sample(rng)]
    return min(tried, key=lambda pose: front.distance(state.table, pose.at))

"""Choosing a detachment's move."""

import random
from collections.abc import Sequence
from typing import Any

from sim.engine.decisions import Decision
from sim.games.epic1 import plans
from sim.games.epic1.candidates import Candidates, Plan
from sim.games.epic1.forces import Unit
from sim.games.epic1.infantry import walks
from sim.games.epic1.tactician import driving, ferrying, footwork, striding
from sim.games.epic1.tactician.objectives import Objective
from sim.games.epic1.tactician.outlook import Outlook
from sim.games.epic1.terms import Order, Status

# Ends that are within this many centimetres, and face much the same way, are alike.
_ALIKE = 2.5
_LEADS_WHEN_STUCK = 10


def best_move(outlook: Outlook, decision: Decision, rng: random.Random) -> Any:
    for plan in likely_moves(outlook, decision, 1):
        return plan
    movers = [outlook.state.forces.units[model] for model in decision.facts["models"]]
    closer = plans.closing_up(outlook.state, movers, decision.facts["order"])
    return closer if decision.allows(closer) else decision.sample(rng)


def likely_moves(outlook: Outlook, decision: Decision, count: int) -> list[Plan]:
    """The legal ones among so many best plans, each of which differs from those before it."""
    state, order = outlook.state, decision.facts["order"]
    movers = [state.forces.units[model] for model in decision.facts["models"]]
    if (
        movers[0].card.infantry
        and order is Order.ADVANCE
        and not any(state.has(unit, Status.DISEMBARKED) for unit in movers)
        and ferrying.lift_for(outlook, movers)
    ):
        found = [walks.embarking(state, movers, order)]
    else:
        tried, found = scored_moves(outlook, objective_of(outlook, movers), movers, order), []
        for n in range(count):
            if n:
                tried.pass_over(_ALIKE)
            tried.choose(leads_of(outlook, movers))
            found.append(tried.chosen())
            if tried.stretch:
                # Parts that a building keeps apart would never get round it by the shortest chain.
                tried.choose(leads_of(outlook, movers), tried.stretch + plans.LEEWAY / 2)
                if decision.allows(looser := tried.chosen()):
                    found[-1] = looser
    return [plan for plan in dict.fromkeys(found) if decision.allows(plan)]


def scored_moves(
    outlook: Outlook, objective: Objective, movers: Sequence[Unit], order: Order
) -> Candidates:
    kind = footwork if movers[0].card.infantry else striding if movers[0].card.titan else driving
    tried: Candidates = kind.scored_moves(outlook, objective, movers, order)
    return tried


def objective_of(outlook: Outlook, movers: Sequence[Unit]) -> Objective:
    objective = Objective(outlook, movers)
    if len(movers) > 1 and outlook.stalled:
        objective.follow_the_leader()
    return objective


def leads_of(outlook: Outlook, movers: Sequence[Unit]) -> int:
    """How many of each model's best moves the rest try to follow."""
    if len(movers) > 1 and outlook.stalled:
        return _LEADS_WHEN_STUCK
    return 1 if movers[0].card.infantry or len(movers) == 1 else 2

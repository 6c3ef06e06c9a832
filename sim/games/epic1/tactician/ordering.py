"""Choosing a detachment's order, and then its move."""

import math
import random
from collections.abc import Sequence
from typing import Any

from sim.engine.decisions import Decision
from sim.games.epic1 import plans
from sim.games.epic1.advanced import calls, regrouping
from sim.games.epic1.candidates import Candidates, nearest_enemies
from sim.games.epic1.forces import Unit
from sim.games.epic1.infantry import walks
from sim.games.epic1.tactician import driving, ferrying, fighting, footwork, princeps
from sim.games.epic1.tactician.objectives import Objective
from sim.games.epic1.tactician.outlook import Outlook
from sim.games.epic1.tactician.scoring import score, standing_at
from sim.games.epic1.terms import Order, Status

# Lying in wait is worth this share of a model's worth while an enemy is about a move from view.
_AMBUSH, _AMBUSH_RANGE = 0.05, 35.0
# What a support counter is worth to the stands that stay put to call it, and then to fire it.
_LONG_DRIVE = 60.0
_CALLING, _FIRING = 25.0, 80.0


def best_order(outlook: Outlook, decision: Decision) -> Order:
    """The order whose best plan scores most, were the enemy to stay where it is."""
    state, detachment = outlook.state, str(decision.subject)
    options: list[Order] = decision.facts["options"]
    movers = [unit for unit in state.members(detachment) if not state.has(unit, Status.FROZEN)]
    if forced := _called_for(outlook, detachment, movers):
        return forced if forced in options else options[-1]
    objective = Objective(outlook, movers)
    best, most = options[0], -math.inf
    for order in options:
        if order in (Order.FIRST_FIRE, Order.NONE) and not (
            order is Order.FIRST_FIRE and movers[0].card.titan
        ):
            value = _standing_still(outlook, objective, movers, order)
        elif order in (Order.FIRST_FIRE, Order.ADVANCE, Order.CHARGE) and _allowed(
            outlook, objective, movers, order
        ):
            value = scored_moves(outlook, objective, movers, order).choose(_leads(movers))
        else:
            continue
        if value > most:
            best, most = order, value
    return best


def _called_for(outlook: Outlook, detachment: str, movers: Sequence[Unit]) -> Order | None:
    """The order that riding, or taking on riders, leaves no choice about."""
    state = outlook.state
    survivors = state.survivors(detachment)
    if any(unit.id in state.aboard for unit in survivors):
        return ferrying.riding_order(outlook, survivors)
    if not movers:
        return Order.FIRST_FIRE
    if movers[0].card.titan:
        return Order.DAMAGE_CONTROL if princeps.needs_repairs(outlook, movers[0]) else None
    if movers[0].card.infantry:
        return Order.ADVANCE if ferrying.lift_for(outlook, movers) else None
    for name in state.infantry_of(outlook.side) if movers[0].card.carries else ():
        stands = state.members(name)
        coming = state.orders.get(name, Order.ADVANCE) is Order.ADVANCE
        near = (
            stands
            and abs(state.poses[stands[0].id].at - state.poses[movers[0].id].at) < ferrying.HAILING
        )
        if near and coming and detachment in ferrying.lift_for(outlook, stands):
            return Order.FIRST_FIRE
    return None


def _allowed(outlook: Outlook, objective: Objective, movers: Sequence[Unit], order: Order) -> bool:
    """Nobody gets out of a charging transport, and a gun tank has no call to charge into a duel."""
    if order is not Order.CHARGE:
        return True
    state, leader = outlook.state, movers[0]
    loads = {stand.detachment for unit in movers for stand in state.passengers(unit)}
    if any(ferrying.wants_out(outlook, name) for name in sorted(loads)):
        return False
    if leader.card.infantry or leader.card.titan or objective.exit or objective.hideout:
        return True
    if objective.from_where([state.poses[unit.id] for unit in movers])[0][0] > _LONG_DRIVE:
        return True
    cards = {enemy.card: enemy for enemy in nearest_enemies(state, leader, 3)}
    return not outlook.armed(leader) or any(
        fighting.impact(outlook, leader, enemy) > 0 for enemy in cards.values()
    )


def best_move(outlook: Outlook, decision: Decision, rng: random.Random) -> Any:
    state, order = outlook.state, decision.facts["order"]
    movers = [state.forces.units[model] for model in decision.facts["models"]]
    fresh = not any(state.has(unit, Status.DISEMBARKED) for unit in movers)
    if (
        movers[0].card.infantry
        and order is Order.ADVANCE
        and fresh
        and ferrying.lift_for(outlook, movers)
    ):
        plan = walks.embarking(state, movers, order)
    else:
        tried = scored_moves(outlook, Objective(outlook, movers), movers, order)
        tried.choose(_leads(movers))
        plan = tried.chosen()
    if decision.allows(plan):
        return plan
    closer = plans.closing_up(state, movers, order)
    return closer if decision.allows(closer) else decision.sample(rng)


def scored_moves(
    outlook: Outlook, objective: Objective, movers: Sequence[Unit], order: Order
) -> Candidates:
    kind = footwork if movers[0].card.infantry else princeps if movers[0].card.titan else driving
    tried: Candidates = kind.scored_moves(outlook, objective, movers, order)
    return tried


def _leads(movers: Sequence[Unit]) -> int:
    """How many of each model's best moves the rest try to follow."""
    return 1 if movers[0].card.infantry or len(movers) == 1 else 2


def _standing_still(
    outlook: Outlook, objective: Objective, movers: Sequence[Unit], order: Order
) -> float:
    state, detachment = outlook.state, movers[0].detachment
    if order is Order.NONE:
        dead = (
            regrouping.pairs_of_dead(state, detachment) if state.forces.options.regrouping else {}
        )
        if not (
            dead and state.commanders(detachment) and regrouping.undisturbed(state, detachment)
        ):
            return -1e9  # only when morale allows nothing else
    poses = [state.poses[unit.id] for unit in movers]
    ends = standing_at(state, movers, [poses])
    total = float(score(outlook, objective, movers, order, ends).sum())
    if order is Order.NONE:
        return total + max(outlook.worth(state.forces.units[model]) for model in dead)
    if outlook.enemies and not objective.exit:
        roads = zip(movers, objective.from_where(poses)[0], strict=True)
        lurkers = [unit for unit, road in roads if road < _AMBUSH_RANGE]
        total += _AMBUSH * outlook.caution * sum(map(outlook.worth, filter(outlook.armed, lurkers)))
    if any(unit.id in state.calls for unit in movers):
        total += _FIRING * outlook.caution
    elif state.commanders(detachment) and calls.pool(state, outlook.side):
        total += _CALLING * outlook.caution
    return total

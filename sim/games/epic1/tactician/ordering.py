"""Choosing a detachment's order."""

from collections.abc import Sequence

from sim.engine.decisions import Decision
from sim.games.epic1.advanced import calls, regrouping
from sim.games.epic1.candidates import nearest_enemies
from sim.games.epic1.forces import Unit
from sim.games.epic1.kernels.formations import CHAIN
from sim.games.epic1.tactician import ferrying, fighting, princeps
from sim.games.epic1.tactician.moving import leads_of, objective_of, scored_moves
from sim.games.epic1.tactician.objectives import Objective
from sim.games.epic1.tactician.outlook import Outlook
from sim.games.epic1.tactician.scoring import score, standing_at
from sim.games.epic1.terms import Order, Status

# Lying in wait is worth this share of a model's worth while an enemy is about a move from view.
_AMBUSH, _AMBUSH_RANGE = 0.07, 35.0
# What a support counter is worth to the stands that stay put to call it, and then to fire it.
_CALLING, _FIRING = 25.0, 80.0
# A gun tank thinks of charging only when it is further than this from the enemy, or for a ram that
# should gain this share of its worth.
_LONG_DRIVE, _WORTH_A_RAM = 60.0, 0.2
_MOVING = (Order.ADVANCE, Order.CHARGE)


def best_order(outlook: Outlook, decision: Decision) -> Order:
    return likely_orders(outlook, decision)[0]


def likely_orders(outlook: Outlook, decision: Decision) -> list[Order]:
    """Those worth a thought, by what their best plans score were the enemy to stay where it is."""
    state, detachment = outlook.state, str(decision.subject)
    options: list[Order] = decision.facts["options"]
    movers = [unit for unit in state.members(detachment) if not state.has(unit, Status.FROZEN)]
    if forced := _called_for(outlook, detachment, movers):
        return [forced if forced in options else options[-1]]
    objective = objective_of(outlook, movers)
    scores: dict[Order, float] = {}
    for order in options:
        turns = order is Order.FIRST_FIRE and movers[0].card.titan
        if turns or (order in _MOVING and _allowed(outlook, objective, movers, order)):
            tried = scored_moves(outlook, objective, movers, order)
            # Forming up can only lower a score, so an order that is already beaten is spared it.
            beaten = (hope := tried.best_apart()) < max(scores.values(), default=hope)
            scores[order] = hope if beaten else tried.choose(leads_of(outlook, movers))
        elif order is Order.FIRST_FIRE:
            scores[order] = _lying_in_wait(outlook, objective, movers)
        elif order is Order.FALL_BACK and _may_be_wedged(outlook, movers) and not objective.exit:
            tried = scored_moves(outlook, objective, movers, order)
            value = tried.choose()
            if not tried.stretch and len(tried.chosen()) == len(movers):
                scores[order] = value
        elif order is Order.NONE and (regrouped := _regrouped(outlook, detachment)):
            scores[order] = _standing_still(outlook, objective, movers, order) + regrouped
    fallback = Order.NONE if Order.NONE in options else options[0]
    return sorted(scores, key=lambda order: -scores[order]) or [fallback]


def _may_be_wedged(outlook: Outlook, movers: Sequence[Unit]) -> bool:
    """Only a fall back lets a tank reverse out of a jam."""
    return outlook.stalled and not (movers[0].card.infantry or movers[0].card.titan)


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
    if objective.from_here[0][0] > _LONG_DRIVE or not outlook.armed(leader):
        return True
    at, reach = state.poses[leader.id].at, leader.card.charge + CHAIN
    near = (e for e in nearest_enemies(state, leader, 3) if abs(state.poses[e.id].at - at) < reach)
    least = _WORTH_A_RAM * outlook.worth(leader)
    return any(fighting.impact(outlook, leader, enemy) > least for enemy in near)


def _standing_still(
    outlook: Outlook, objective: Objective, movers: Sequence[Unit], order: Order
) -> float:
    ends = standing_at(outlook.state, movers, [[outlook.state.poses[unit.id] for unit in movers]])
    return float(sum(score(outlook, objective, movers, order, ends)[:, 0].tolist()))


def _regrouped(outlook: Outlook, detachment: str) -> float:
    """The worth of the stand that a turn with no orders would bring back."""
    state = outlook.state
    if not (state.forces.options.regrouping and state.commanders(detachment)):
        return 0.0
    dead = regrouping.pairs_of_dead(state, detachment)
    if not (dead and regrouping.undisturbed(state, detachment)):
        return 0.0
    return max(outlook.worth(state.forces.units[model]) for model in dead)


def _lying_in_wait(outlook: Outlook, objective: Objective, movers: Sequence[Unit]) -> float:
    state, total = outlook.state, _standing_still(outlook, objective, movers, Order.FIRST_FIRE)
    if outlook.enemies and not objective.exit:
        roads = objective.from_here[0]
        lurkers = [unit for unit, road in zip(movers, roads, strict=True) if road < _AMBUSH_RANGE]
        total += _AMBUSH * outlook.caution * sum(map(outlook.worth, filter(outlook.armed, lurkers)))
    if any(unit.id in state.calls for unit in movers):
        total += _FIRING * outlook.caution
    elif state.commanders(movers[0].detachment) and calls.pool(state, outlook.side):
        total += _CALLING * outlook.caution
    return total

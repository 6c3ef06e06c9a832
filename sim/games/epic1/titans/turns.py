"""Titans move and fire by turns ("Sequence of Movement", "Firing Order", "COBRA")."""

from dataclasses import replace

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, one_of
from sim.games.epic1 import plans, shooting, victory
from sim.games.epic1.advanced import fields
from sim.games.epic1.candidates import Plan
from sim.games.epic1.forces import Unit
from sim.games.epic1.rulings import why_silent
from sim.games.epic1.state import State
from sim.games.epic1.terms import Order, Status
from sim.games.epic1.titans import clinches, control, melee
from sim.games.epic1.titans.experience import Skill
from sim.games.epic1.travel import travel

_SEGMENTS = [Order.FIRST_FIRE, Order.ADVANCE, Order.CHARGE]


def _ready(state: State, titan: Unit) -> bool:
    held = state.having(Status.FROZEN) | state.having(Status.STALLED)
    return titan.id in state.poses and titan.id not in held and state.order_of(titan) in _SEGMENTS


def movers(order: Order, state: State, clerk: Clerk) -> list[str]:
    state.to_act = state.first_player
    return [titan.id for titan in clinches.titans_of(state) if state.order_of(titan) is order]


def firers(segment: Order, state: State, clerk: Clerk) -> list[str]:
    state.to_act, due = state.first_player, []
    for titan in clinches.titans_of(state):
        if (order := state.order_of(titan)) in _SEGMENTS and titan.id not in state.snapped:
            early = "cobra" in titan.card.devices or titan.skilled(Skill.FAST_REACTIONS)
            due += [titan.id] * (_SEGMENTS[max(_SEGMENTS.index(order) - early, 0)] is segment)
    return due


def _pick(state: State, topic: str, rule: str) -> Asking[Unit | None]:
    """The side whose turn it is picks one of its Titans, if it has any left."""
    units = state.forces.units
    state.pending = [model for model in state.pending if _ready(state, units[model])]
    if not state.pending:
        return None
    own = [model for model in state.pending if units[model].side == state.to_act]
    own = own or state.pending[:]
    side = units[own[0]].side
    model = yield from one_of(side, topic, None, own, rule)
    state.pending.remove(model)
    state.to_act = state.forces.enemy(side)
    return units[model]


def move_next(state: State, clerk: Clerk) -> Asking[None]:
    """One Titan's move. The enemy steers one that has run wild."""
    titan = yield from _pick(state, "mover", "Sequence of Movement")
    if titan is None:
        return
    decision = plans.moving(state, [titan], state.orders[titan.detachment])
    if state.has(titan, Status.BERSERK):
        decision = replace(decision, side=state.forces.enemy(titan.side), topic="steer")
    plan: Plan = yield decision
    for move in plan:
        start = state.poses[titan.id].at
        left = [
            foe
            for foe in clinches.opponents(state, titan)
            if any(foe not in clinches.opponents(state, titan, pose) for pose in move.path)
        ]
        if left:
            yield from melee.free_attacks(state, clerk, titan, left)
            yield from fields.open_due(state, clerk)
            victory.check(state, clerk)
        if _ready(state, titan) and not state.result:
            yield from travel(state, clerk, titan, move)
        if titan.id in state.poses and state.poses[titan.id].at != start:
            state.clinches -= {frozenset((titan.id, foe.id)) for foe in left}


def fire_next(state: State, clerk: Clerk) -> Asking[None]:
    titan = yield from _pick(state, "firer", "Firing Order")
    if titan is None or why_silent(state, titan):
        return
    if state.has(titan, Status.BERSERK):
        yield from control.random_fire(state, clerk, titan)
    else:
        yield from shooting.volley(state, clerk, titan)

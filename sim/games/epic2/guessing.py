"""Filling in what a side's view leaves out, with something that it could be."""

import random

from sim.games.epic2 import orders
from sim.games.epic2.sequence import stage_of
from sim.games.epic2.state import State
from sim.games.epic2.terms import MarkerKind


def guess(view: State, side: str, rng: random.Random) -> State:
    """A whole state that would give a side this view. It learns nothing that the view lacks."""
    state, enemy, stage = view.copy(), view.forces.enemy(side), stage_of(view)
    if stage in ("orders", "loading", "initiative") and not state.orders_shown:
        for name in state.detachments_of(enemy):
            if stage != "orders" or name not in state.pending:
                state.orders[name] = rng.choice(orders.orders_open(state, name))
    counters = state.markers_of(MarkerKind.COUNTER, enemy)
    rng.shuffle(counters)
    for counter, name in zip(counters, state.hidden, strict=False):
        state.markers[counter.id] = counter._replace(holds=name)
    return state

"""Filling in what a side's view leaves out, with something that it could be."""

import random

from sim.games.hulk import blips
from sim.games.hulk.schema import MARINES
from sim.games.hulk.state import Phase, State


def guess(view: State, side: str, rng: random.Random) -> State:
    """The command points that were rolled are at least those that have been spent."""
    state, data = view.copy(), view.data
    state.stack = blips.drawn(data, rng, data.most_blips)
    if side == MARINES:
        state.hand = blips.drawn(data, rng, len(view.hand))
        state.hidden = dict(zip(view.hidden, blips.drawn(data, rng, len(view.hidden)), strict=True))
    elif state.turn and state.phase is not Phase.COMMAND:
        least = max(state.spent, 1)
        state.command_points = least + int((7 - least) * rng.random()) - state.spent
    return state

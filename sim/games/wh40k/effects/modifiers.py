"""The order in which modifiers change a characteristic."""

import math
from collections.abc import Sequence

from sim.games.wh40k.effects.schema import Effect

_GREATEST = 1000
"""So that no pile of multipliers can call for dice without end."""


def changed(base: float, effects: Sequence[Effect], sign: int = 1) -> int:
    """Replace, then multiply, then add, rounding up. `sign` is -1 where less is better.

    >>> changed(5, [Effect(stat="damage", add=-1), Effect(stat="damage", multiply=0.5)])
    2
    """
    base = next((effect.set for effect in effects if effect.set is not None), base)
    base *= math.prod(effect.multiply or 1 for effect in effects)
    return math.ceil(max(-_GREATEST, min(base + sign * sum(e.add for e in effects), _GREATEST)))

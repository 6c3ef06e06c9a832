"""The ground that a model chooses to cross, and its routes over it."""

import math
from functools import lru_cache

from geometry import Approach
from sim.games.epic2 import gaits, sight
from sim.games.epic2.forces import Unit
from sim.games.epic2.ground import Going, Ground
from sim.games.epic2.state import State
from sim.games.epic2.terms import Order
from terrain import Feature


def on_table(state: State, point: complex, margin: float) -> complex:
    far = state.ground.corner - margin * (1 + 1j)
    return complex(min(max(point.real, margin), far.real), min(max(point.imag, margin), far.imag))


@lru_cache(maxsize=32)
def _mined(ground: Ground) -> list[tuple[Feature, complex, float]]:
    """Each minefield, and a circle round it."""
    boxes = ((piece, *piece.outline.bounds) for piece, _ in ground.minefields)
    return [(p, complex(w + e, s + n) / 2, math.hypot(e - w, n - s) / 2) for p, w, s, e, n in boxes]


def is_wary(state: State, unit: Unit) -> bool:
    """Whether it keeps off minefields: not one that clears them, or is already in one."""
    body = state.body(unit)
    assert body is not None
    at, reach = state.poses[body.id].at, body.troop.reach
    near = (
        piece for piece, middle, size in _mined(state.ground) if abs(middle - at) < size + reach
    )
    return not unit.can("clears-paths") and all(sight.gap(state, body, piece) for piece in near)


def going_of(state: State, unit: Unit, wary: bool = True) -> Going:
    """Until it has orders, it supposes that it can cross wire."""
    advances = state.order_of(unit) in (Order.ADVANCE, None)
    wary = wary and is_wary(state, unit)
    return state.ground.going(gaits.mover_of(state, unit, crosses_wire=advances, wary=wary))


def routes_to(state: State, unit: Unit, goal: complex, going: Going | None = None) -> Approach:
    return (going or going_of(state, unit)).approach(
        math.ceil(2 * unit.troop.reach + 0.1) / 2, goal
    )

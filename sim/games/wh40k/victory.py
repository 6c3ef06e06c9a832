"""The end of a battle."""

from sim.engine import endings
from sim.engine.clerk import Clerk
from sim.games.wh40k.state import State


def check_survivors(state: State, clerk: Clerk) -> bool:
    """End the battle if an army is destroyed. Returns whether one is."""
    left = [side for side in state.forces.sides if state.units(side)]
    if len(left) < 2:
        why = "the enemy is destroyed" if left else "both armies are destroyed"
        _declare(state, clerk, left[0] if left else None, why)
    return len(left) < 2


def count_points(state: State, clerk: Clerk) -> None:
    """After the last round."""
    if not check_survivors(state, clerk):
        high, low = sorted(state.victory_points.values(), reverse=True)
        leader = max(state.victory_points, key=state.victory_points.__getitem__)
        _declare(state, clerk, leader if high > low else None, f"{high} VP to {low}")


def concede(state: State, clerk: Clerk, side: str) -> None:
    _declare(state, clerk, state.forces.enemy(side), f"conceded by {state.side_name(side)}")


def _declare(state: State, clerk: Clerk, winner: str | None, why: str) -> None:
    name = state.side_name(winner) if winner else None
    endings.declare(state, clerk, winner, name, why, dict(state.victory_points))

"""What one hit does to any model."""

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking
from sim.games.epic2 import casualties, saves
from sim.games.epic2.forces import Unit
from sim.games.epic2.saves import Attack
from sim.games.epic2.state import State
from sim.games.epic2.terms import Fate
from sim.games.epic2.titans import hits


def hit(state: State, clerk: Clerk, attack: Attack, target: Unit) -> None:
    """A hit that nobody aims, such as a template's."""
    if target.id not in state.poses:
        return
    if not target.troop.giant:
        if saves.fails(state, clerk, target, attack):
            casualties.destroy(state, clerk, target, attack.cause, attack.by)
    elif not hits.is_shielded(state, clerk, target, attack):
        hits.strike(state, clerk, target, attack)
        settle(state, clerk)


def aimed_hit(
    state: State, clerk: Clerk, attack: Attack, target: Unit, side: str, past_shields: bool = False
) -> Asking[None]:
    """As `hit`, but on a Titan one side picks the square to aim for."""
    if target.id not in state.poses or not target.troop.giant:
        hit(state, clerk, attack, target)
    elif past_shields or not hits.is_shielded(state, clerk, target, attack):
        squares = list(hits.grid_facing(state, target, attack.origin).saves)
        aim = yield from hits.pick(side, "aim", target, squares)
        hits.strike(state, clerk, target, attack, aim)
        settle(state, clerk)


def settle(state: State, clerk: Clerk) -> None:
    """Hit all that explosions have reached, which may set off more."""
    units = state.forces.units
    while state.blasted:
        model, origin, by = state.blasted.pop(0)
        blast = Attack(
            units.get(by or ""), "explosion", 0, origin, cause=Fate.BLASTED, flanks=False
        )
        hit(state, clerk, blast, units[model])

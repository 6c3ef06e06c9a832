"""The price of overspending ("Over the Top")."""

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, one_of
from sim.games.epic1 import points
from sim.games.epic1.damage import remove
from sim.games.epic1.state import State
from sim.games.epic1.terms import Fate


def due(state: State) -> list[str]:
    return [side for side in state.forces.sides if points.overspent(state.scenario.data, side)]


def roll_next(state: State, clerk: Clerk) -> Asking[None]:
    side = state.pending.pop(0)
    return roll(state, clerk, side, points.overspent(state.scenario.data, side))


def roll(state: State, clerk: Clerk, side: str, over: int) -> Asking[None]:
    """One side's roll for having overspent."""
    die = clerk.roll()
    loses = die >= (needs := points.loses_on(over))
    news = "a detachment is lost" if loses else "nothing is lost"
    name = state.scenario.name_of(side)
    text = f"The force of {name} is {over} points over, and rolls {die} against {needs}+: {news}."
    clerk.write(
        "over-the-top", state.turn, side=side, over=over, dice=[die], loses=loses, text=text
    )
    if loses:
        name = yield from one_of(side, "strike-off", None, state.reserves_of(side), "Over the Top")
        state.reserves.remove(name)
        for unit in state.forces.members(name):
            remove(state, clerk, unit, Fate.STRUCK_OFF)

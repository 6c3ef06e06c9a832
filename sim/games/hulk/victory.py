"""Winning a mission."""

from sim.engine.clerk import Clerk
from sim.engine.endings import declare
from sim.engine.words import counted
from sim.games.hulk import blips
from sim.games.hulk.schema import GENESTEALERS, MARINES
from sim.games.hulk.state import State


def points(state: State) -> dict[str, int]:
    """Each side's kills."""
    return {
        MARINES: state.kills,
        GENESTEALERS: len(state.data.sides.marines.squad) - len(state.marines),
    }


def award(state: State, clerk: Clerk, side: str, why: str, out_of_turns: bool = False) -> None:
    name = getattr(state.data.sides, side).name
    declare(state, clerk, side, name, why, points(state), out_of_turns)


def settle(state: State, clerk: Clerk) -> None:
    """End a mission as soon as the rest of the turn could not change its result."""
    burn, marines = state.data.victory == "burn", state.marines
    if burn and state.burning & state.board.objective - state.board.door_at.keys():
        award(state, clerk, MARINES, "the objective is alight")
    elif not burn and state.kills >= state.data.kills:
        award(state, clerk, MARINES, f"it has killed {counted(state.kills, 'Genestealer')}")
    elif not marines:
        award(state, clerk, GENESTEALERS, "every Marine is dead")
    elif burn and not any(marine.can_burn for marine in marines):
        award(state, clerk, GENESTEALERS, "no flamer is left to fire")


def end_turn(state: State, clerk: Clerk) -> None:
    if state.data.victory == "purge":
        text = f"Genestealers killed: {state.kills} of {state.data.kills}."
        score = {"points": {MARINES: state.kills}, "to_win": state.data.kills}
        clerk.write("points", state.turn, **score, text=text)
        if all(blips.is_covered(state, entry) for entry in state.board.entries):
            award(state, clerk, MARINES, "a Marine is within six squares of every entry")
    if not state.result and state.turn >= state.data.turn_limit:
        award(state, clerk, GENESTEALERS, "the Marines are out of time", out_of_turns=True)

"""Declaring a battle over."""

from collections.abc import Mapping

from sim.engine.clerk import Clerk
from sim.engine.protocols import Result, State
from sim.engine.words import outcome


def declare(
    state: State,
    clerk: Clerk,
    winner: str | None,
    name: str | None,
    why: str,
    points: Mapping[str, int],
    out_of_turns: bool = False,
) -> None:
    """Give the state its result. `name` is the winner's, as the story tells it."""
    when = f"at the limit of {state.turn} turns" if out_of_turns else f"in turn {state.turn}"
    text = f"{outcome(winner and name)} {when}: {why}."
    if out_of_turns:
        state.result = Result(winner, state.turn, "turn-limit", text)
    else:
        state.result = Result(winner, state.turn, "victory" if winner else "draw", text)
    ended = state.result.ended
    clerk.write("ended", state.turn, winner=winner, ended=ended, points=points, text=text)

"""Declaring battle formations: who leads whom, who starts aboard, and who is held in reserve."""

from collections.abc import Iterator

from sim.games.wh40k.state import State


def faults(state: State) -> Iterator[str]:
    yield from ()

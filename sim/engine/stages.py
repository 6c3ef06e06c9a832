"""A sequence of play as a list of stages, in each of which some sides or models act in turn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking


class Staged(Protocol):
    stage: int
    pending: list[str]


State = TypeVar("State", bound=Staged)


@dataclass(frozen=True)
class Stage(Generic[State]):
    """`begin` lists who is to act, if anyone is, and `act` works through `state.pending`."""

    name: str
    begin: Callable[[State, Clerk], list[str] | None]
    act: Callable[[State, Clerk], Asking[None]] | None = None


def single(
    name: str,
    act: Callable[[State, Clerk], Asking[None]],
    wanted: Callable[[State], object] = bool,
) -> Stage[State]:
    """A stage that is one activation, in a turn that has any need of it."""

    def whole(state: State, clerk: Clerk) -> Asking[None]:
        state.pending.clear()
        return act(state, clerk)

    return Stage(name, lambda state, _: ["all"] * bool(wanted(state)), whole)


def act_next(stages: Sequence[Stage[State]], state: State, clerk: Clerk) -> Asking[None]:
    act = stages[state.stage].act
    assert act is not None
    return act(state, clerk)


def begin_next(stages: Sequence[Stage[State]], again: int, state: State, clerk: Clerk) -> None:
    """After the last stage comes the one at `again`, which is the first of a turn."""
    state.stage = state.stage + 1 if state.stage + 1 < len(stages) else again
    state.pending = stages[state.stage].begin(state, clerk) or []

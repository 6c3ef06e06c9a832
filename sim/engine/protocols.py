"""What the engine needs from a game, and from those who play it."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol, Self

from pydantic import BaseModel

from sim.engine.bills import Bill
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision

if TYPE_CHECKING:
    from sim.engine.kits import Kit
    from sim.engine.moments import Moment
    from sim.engine.prompts import Prompt
    from sim.engine.rosters import RosterDesk
    from sim.engine.scenes import Scene


@dataclass(frozen=True)
class Result:
    """How a battle ended. The `winner` is a side's id, or None for a draw."""

    winner: str | None
    turns: int
    ended: Literal["victory", "draw", "turn-limit"]
    text: str


class State(Protocol):
    """All that outlives one activation, as plain data."""

    turn: int
    result: Result | None

    def copy(self) -> Self: ...

    def view(self, side: str) -> Self:
        """A copy without what that side may not know."""


class Commander(Protocol):
    """Anything that answers decisions. A class is made for each battle with its own generator."""

    def __init__(self, rng: random.Random) -> None: ...

    def decide(self, decision: Decision, view: Any) -> Any:
        """An answer to the decision, or `CONCEDE`, given a `View`.

        A game's own commanders are given their side's view of the game's state instead.
        """


class Staff(Protocol):
    """What the planner needs of a game. One is made for each side of each battle."""

    def answers(self, decision: Decision, view: Any) -> list[Any]:
        """A few that are worth trying, the likeliest first; none leaves it to the tactician."""

    def play_on(
        self, state: Any, clerk: Clerk, decision: Decision, answer: Any
    ) -> Asking[float | None]:
        """Play a guessed state on from the decision last shown to `answers`, with one of them.

        Returns what the outcome is worth to the deciding side, or None if it cannot be played.
        """


class Scenario(Protocol):
    """A game's rules, bound to one table, two forces and their aims."""

    @property
    def name(self) -> str:
        """Its built-in name, or its file's."""

    @property
    def title(self) -> str:
        """What a report calls it."""

    @property
    def game(self) -> "Game": ...

    @property
    def sides(self) -> tuple[str, ...]:
        """Their ids, in the file's order."""

    def start(self, seed: int) -> State: ...

    def activate(self, state: Any, clerk: Clerk) -> Asking[None]:
        """Play the next activation: the smallest step after which the state says it all."""

    def concede(self, state: Any, clerk: Clerk, side: str) -> None: ...

    def header(self, state: Any) -> dict[str, Any]:
        """A record's `table`, `models` and so on, and the `setup` that `Game.load` reads back."""

    def warnings(self) -> list[str]:
        """What is legal but probably not meant."""

    def bills(self) -> dict[str, Bill]:
        """What each side's force costs, in the game's points."""

    def designs(self) -> dict[str, tuple[int, str]]:
        """The price of each model that the file designs, and what else follows from its design."""


@dataclass(frozen=True)
class Game:
    """What a game registers."""

    name: str
    revision: int
    """Raised whenever a change to the rules could make an old record replay differently."""
    load: Callable[[Mapping[str, Any], str, Path], Scenario]
    """Makes a scenario from a file's data, its name, and the file that errors should cite."""
    commanders: Mapping[str, Callable[[random.Random], Commander]]
    """Its "tactician", and any others that know the game."""
    guess: Callable[[Any, str, random.Random], State]
    """A whole state that would give a side its view, with the enemy's secrets drawn afresh."""
    staff: Callable[[], Staff]
    load_scene: Callable[[Mapping[str, Any], str, Path], "Scene"]
    """As `load`, for a scene file."""
    scene_at: Callable[[Any, "Moment"], "Scene"]
    """The scene of one of its scenarios at a moment of a battle."""
    forms: Mapping[str, type[BaseModel]]
    """The schemas of its "scenario" and "scene" files."""
    prompt: Callable[[Decision, Any], "Prompt"] | None = None
    """How a decision is put to a person, given that side's view."""
    kit: "Kit | None" = None
    rosters: "RosterDesk | None" = None

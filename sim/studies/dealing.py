"""Handing out battles a few at a time, and what every way of playing them has in common."""

import json
import threading
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple, Protocol, TypeAlias

# A hand this long hides the cost of asking for it, and is little to lose with its worker.
_HAND_SECONDS = 0.25
_LARGEST_HAND = 32


class Fixture(NamedTuple):
    """A battle that is still to be played, under one of a job's plans."""

    plan: int
    battle: int
    seed: int
    swapped: bool

    def failed(self, why: str) -> str:
        """Its outcome if it cannot be finished, as a line of JSON."""
        facts = {"battle": self.battle, "seed": self.seed, "swapped": self.swapped}
        legible = why.encode(errors="backslashreplace").decode()
        return json.dumps(facts | {"failure": legible}, separators=(",", ":"))


Keep: TypeAlias = Callable[[Fixture, str], None]
"""Takes a battle's outcome, as a line of JSON."""


class Dealer:
    def __init__(self, fixtures: Iterator[Fixture], count: int) -> None:
        self.left = count
        self._fixtures = fixtures
        self._size = 1
        self._lock = threading.Lock()

    def deal(self, players: int) -> list[Fixture]:
        """The next hand. Hands shrink at the end, so that all the players finish together."""
        with self._lock:
            size = max(min(self._size, self.left // (4 * players)), 1)
            hand = list(islice(self._fixtures, size))
            self.left -= len(hand)
            return hand

    def timed(self, battles: int, seconds: float) -> None:
        fitting = int(_HAND_SECONDS * battles / max(seconds, 1e-6))
        self._size = max(min(fitting, 2 * self._size, _LARGEST_HAND), 1)


class Crew(Protocol):
    """Workers, here or on a cluster."""

    def prepare(self) -> None:
        """Start them and warm them up, before the clock runs."""

    def play(self, dealer: Dealer, keep: Keep) -> None: ...

    def close(self) -> None: ...

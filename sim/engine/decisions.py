"""The choices that rules put to players.

Every decision has a finite menu of legal answers, built only when asked for. Those about places
also accept any other legal answer. Answers are plain values (text, numbers and lists of them), so
a record can hold them.
"""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property, partial
from typing import Any, TypeAlias, TypeVar

import numpy as np

from geometry import Pose
from sim.engine.errors import IllegalAnswerError, NoAnswerError
from sim.engine.words import counted

Option = TypeVar("Option")
Outcome = TypeVar("Outcome")

Asking: TypeAlias = Generator["Decision", Any, Outcome]
"""Rules at work: they yield decisions, are sent checked answers, and return an outcome."""

_FARTHEST = 1e6


class Kind(StrEnum):
    ONE_OF = "one-of"
    SOME_OF = "some-of"
    POINT = "point"
    POSE = "pose"
    PATH = "path"


@dataclass(eq=False)
class Decision:
    """A choice that the rules put to one side."""

    kind: Kind
    side: str
    topic: str
    """What is being decided, such as "order", "move" or "fire"."""
    subject: str | None
    """The model, detachment or piece that it is decided for."""
    check: Callable[[Any], Any] = field(repr=False)
    """Returns an answer in its standard form, or raises `IllegalAnswerError`."""
    proposals: Callable[[], Sequence[Callable[[], Any]]] = field(repr=False)
    """Makers of likely answers. The menu is those that prove legal."""
    facts: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """What the rules have worked out that bears on the choice."""
    secret: bool = False
    rash: int = 0
    """How many of the last proposals give up models, and are left out of `sample`."""

    _passed: tuple[Any, ...] = field(default=(), init=False, repr=False)

    @property
    def question(self) -> tuple[str, str, str | None]:
        return self.side, self.topic, self.subject

    def checked(self, answer: Any) -> Any:
        """As `check`, but an answer that has just passed, and cannot change, is not tried again."""
        if not (self._passed and (answer is self._passed[0] or answer is self._passed[1])):
            fixed = _is_fixed(answer)
            standard = self.check(answer if fixed else _plain(answer))
            self._passed = (answer if fixed else standard, standard)
        return self._passed[1]

    def allows(self, answer: Any) -> bool:
        """Whether an answer is legal, on the menu or not."""
        try:
            self.checked(answer)
        except IllegalAnswerError:
            return False
        return True

    def can_be_answered(self) -> bool:
        """Whether the menu has anything on it, without building all of it."""
        return any(True for _ in self._legal(self.proposals()))

    @cached_property
    def menu(self) -> list[Any]:
        """Legal answers, each once."""
        return list(dict.fromkeys(self._legal(self.proposals())))

    def samples(self, rng: random.Random) -> Iterator[Any]:
        """Answers from the menu in a random order, each built only when it is reached."""
        return self._legal(self.shuffled(rng))

    def shuffled(self, rng: random.Random) -> Iterator[Callable[[], Any]]:
        """The proposals that `samples` draws on, in a random order and unchecked."""
        makers = self.proposals()
        places = list(range(len(makers) - self.rash))
        return (makers[places.pop(int(rng.random() * n))] for n in range(len(places), 0, -1))

    def sample(self, rng: random.Random) -> Any:
        """A random answer from the menu, without building all of it."""
        for answer in self.samples(rng):
            return answer
        about = f" for {self.subject}" if self.subject else ""
        if zone := self.facts.get("zone"):
            models = self.facts.get("models") if self.subject else None
            about += f" ({counted(len(models), 'model')} {zone})" if models else f" {zone}"
        raise NoAnswerError(f"{self.side} has no legal {self.topic}{about}")

    def _legal(self, makers: Iterable[Callable[[], Any]]) -> Generator[Any, None, None]:
        for make in makers:
            try:
                yield self.checked(make())
            except IllegalAnswerError:
                continue


def _is_fixed(answer: Any) -> bool:
    """Whether an answer is tuples all the way down, so that nobody can alter it."""
    try:
        hash(answer)
    except TypeError:
        return False
    return isinstance(answer, tuple | str | None)


def _plain(answer: Any, depth: int = 5) -> Any:
    """With lists and numbers for numpy's own, as deep as any answer goes."""
    if isinstance(answer, np.ndarray | np.generic):
        return answer.tolist()
    if depth and type(answer) in (list, tuple):
        return type(answer)([_plain(each, depth - 1) for each in answer])
    return answer


def once(make: Callable[[], Outcome]) -> Callable[[], Outcome]:
    """As `functools.cache`, which costs too much to set up for every decision."""
    made: list[Outcome] = []

    def kept() -> Outcome:
        if not made:
            made.append(make())
        return made[0]

    return kept


class Numbered(Sequence[Callable[[], Any]]):
    """Proposals `make(0)`, `make(1)` and so on, between some others. None is made in advance."""

    def __init__(
        self,
        before: Sequence[Callable[[], Any]],
        make: Callable[[int], Any],
        count: int,
        after: Sequence[Callable[[], Any]],
    ) -> None:
        self._before, self._make, self._count, self._after = before, make, count, after

    def __len__(self) -> int:
        return len(self._before) + self._count + len(self._after)

    def __getitem__(self, index: Any) -> Any:
        if (n := range(len(self))[index] - len(self._before)) < 0:
            return self._before[n]
        return partial(self._make, n) if n < self._count else self._after[n - self._count]


def ready(answers: Iterable[Any]) -> list[Callable[[], Any]]:
    """Answers that are already made, as proposals."""

    def giving(answer: Any) -> Callable[[], Any]:
        return lambda: answer

    return [giving(answer) for answer in answers]


def choice_of(
    side: str,
    topic: str,
    subject: str | None,
    options: Sequence[Any],
    rule: str,
    secret: bool = False,
) -> Decision:
    def check(answer: Any) -> Any:
        return option_among(answer, options, rule)

    facts = {"options": options}
    return Decision(Kind.ONE_OF, side, topic, subject, check, lambda: ready(options), facts, secret)


def one_of(
    side: str,
    topic: str,
    subject: str | None,
    options: Sequence[Option],
    rule: str,
    *,
    secret: bool = False,
) -> Asking[Option]:
    """Ask for one of some options, unless there is no choice."""
    if len(options) == 1:
        return options[0]
    chosen: Option = yield choice_of(side, topic, subject, options, rule, secret)
    return chosen


def some_of(
    side: str,
    topic: str,
    subject: str | None,
    options: Sequence[str],
    rule: str,
    *,
    secret: bool = False,
) -> Asking[tuple[str, ...]]:
    """Ask for any number of some options, unless there are none."""
    if not options:
        return ()

    def check(answer: Any) -> tuple[str, ...]:
        named = {option_among(each, options, rule) for each in as_list(answer, "the choice")}
        return tuple(option for option in options if option in named)

    def proposals() -> list[Callable[[], Any]]:
        return ready([(), *((option,) for option in options), tuple(options)])

    chosen: tuple[str, ...] = yield Decision(
        Kind.SOME_OF, side, topic, subject, check, proposals, {"options": options}, secret
    )
    return chosen


def option_among(answer: Any, options: Sequence[Option], rule: str) -> Option:
    """The option that an answer names. A list names the tuple with the same items."""
    named = tuple(answer) if isinstance(answer, list) else answer
    if isinstance(named, str | tuple | int | None):
        for option in options:
            if option == named:
                return option
    choices = ", ".join(map(str, options)) or "nothing"
    raise IllegalAnswerError(rule, f"{answer!r} is not among the choices: {choices}")


def as_list(answer: Any, what: str) -> Sequence[Any]:
    if not isinstance(answer, list | tuple):
        raise IllegalAnswerError("Form of answer", f"{what} must be a list, not {answer!r:.60}")
    return answer


def as_numbers(answer: Any, count: int, what: str) -> list[float]:
    try:
        numbers = [float(number) for number in answer if not isinstance(number, (str, bool))]
        if len(answer) == len(numbers) == count and math.fsum(map(abs, numbers)) < _FARTHEST:
            return numbers
    except (TypeError, ValueError, OverflowError):
        pass
    raise IllegalAnswerError("Form of answer", f"{answer!r:.60} is not {what}")


def as_point(answer: Any) -> tuple[float, float]:
    x, y = as_numbers(answer, 2, "a point, [x, y]")
    return x, y


def as_pose(answer: Any) -> Pose:
    x, y, facing = as_numbers(answer, 3, "a pose, [x, y, facing]")
    # Twice, because a tiny negative facing comes out as 360 the first time.
    return Pose(x, y, facing % 360 % 360)

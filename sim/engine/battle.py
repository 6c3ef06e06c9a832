"""One battle: the loop that bots, people, replays and learning agents all drive."""

import random
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any, Final, TypeVar

from sim.engine.clerk import Clerk, Event
from sim.engine.decisions import Asking, Decision
from sim.engine.dice import Dice, ScriptedDice, SeededDice, checked_dice, checked_seed
from sim.engine.errors import (
    IllegalAnswerError,
    NoAnswerError,
    NoSuchMomentError,
    OutOfDiceError,
    UnknownNameError,
)
from sim.engine.protocols import Commander, Result, Scenario, State
from sim.engine.records import FORMAT, VERSION, Record
from sim.engine.views import View

CONCEDE: Final = "concede the battle"
"""The answer by which a commander gives up, whatever was asked."""

_MOST_GUESSES = 2000

Seated = TypeVar("Seated")


def by_side(
    commanders: Sequence[Seated] | Mapping[str, Seated], sides: Sequence[str]
) -> dict[str, Seated]:
    """Commanders that were given in the order of the sides, or by their ids."""
    if isinstance(commanders, Mapping):
        if commanders.keys() == set(sides):
            return dict(commanders)
    elif not isinstance(commanders, str) and len(commanders) == len(sides):
        return dict(zip(sides, commanders, strict=True))
    raise UnknownNameError(f"name a commander for each side: {', '.join(sides)}")


def _seen_by(side: str, events: list[Event]) -> list[Event]:
    return [event for event in events if side in event.get("seen_by", [side])]


class Battle:
    """A scenario in play. It always waits at a decision, until it has a result."""

    def __init__(self, scenario: Scenario, seed: int = 0, *, dice: Dice | None = None) -> None:
        if not hasattr(scenario, "activate"):
            raise TypeError(f"a battle needs what sim.load returns, not {scenario!r:.60}")
        seed = checked_seed(seed)
        self.scenario, self.seed = scenario, seed
        self.state: Any = scenario.start(seed)
        self.decision: Decision | None = None
        self._clerk = Clerk(SeededDice(seed) if dice is None else checked_dice(dice))
        self._opening: State | None = None
        self._begin_activation()
        self._run(None)

    def __repr__(self) -> str:
        stands = self.result.text if self.result else f"turn {self.state.turn}"
        return f"<Battle of {self.scenario.name}, seed {self.seed}: {stands}>"

    def _repr_png_(self) -> bytes:
        return self.record._repr_png_()

    @property
    def result(self) -> Result | None:
        """How the battle ended, or None until it has."""
        result: Result | None = self.state.result
        return result

    @property
    def events(self) -> list[Event]:
        """The battle's own list, which is quicker than `record`. Do not change it."""
        return self._clerk.events

    def view(self, side: str) -> Any:
        """A copy of the state, without what that side may not know."""
        self._require_side(side)
        return self.state.view(side)

    def answer(self, answer: Any) -> None:
        """Answer the waiting decision. An illegal answer raises, and changes nothing."""
        decision = self._waiting()
        if isinstance(answer, str) and answer == CONCEDE:
            self.concede(decision.side)
        else:
            self._take(decision, decision.checked(answer))

    def concede(self, side: str) -> None:
        """Give up, which either side may do at any time."""
        self._require_side(side)
        self._waiting()
        self._clerk.write("conceded", self.state.turn, side=side)
        self.scenario.concede(self.state, self._clerk, side)
        self.decision = None

    def ask(self, commander: Commander) -> Any:
        """What a commander would answer to the waiting decision. Nothing is played."""
        if isinstance(commander, type) or not hasattr(commander, "decide"):
            raise TypeError(
                f"{commander!r:.60} is not a commander: make one from its class, or from its name"
                " with sim.commander"
            )
        decision = self._waiting()
        return commander.decide(decision, View(self, decision.side))

    def play(
        self,
        commanders: Sequence[Commander] | Mapping[str, Commander],
        *,
        last_turn: int | None = None,
    ) -> None:
        """Let a commander for each side answer until the battle ends, or `last_turn` is over."""
        seated = by_side(commanders, self.scenario.sides)
        if not (last_turn is None or (isinstance(last_turn, Integral) and last_turn >= 0)):
            raise NoSuchMomentError(f"there is no turn {last_turn}: turns count from 0, the set-up")
        while self.result is None and (last_turn is None or self.state.turn <= last_turn):
            self.answer(self.ask(seated[self._waiting().side]))

    def copy(self, *, dice: Dice | None = None) -> "Battle":
        """An independent battle at the same decision, with the same dice to come unless given.

        A generator cannot be copied, so the copy plays the current activation again. That is also
        how one with new `dice` goes on where the old ran out.
        """
        twin = self._shallow()
        future = self._clerk.dice.copy() if dice is None else checked_dice(dice)
        if self.result is not None:
            twin.state, twin._clerk = self.state.copy(), Clerk(future)
            twin._clerk.events = list(self.events)
            return twin
        twin.state = self._checkpoint.copy()
        twin._clerk = Clerk(ScriptedDice(self._clerk.rolled, then=future))
        twin._clerk.events = self.events[: self._events_before]
        twin._begin_activation()
        twin._run(None)
        for answer in self._answers:
            twin._take(twin._waiting(), answer)
        twin._clerk.dice = future
        return twin

    def __copy__(self) -> "Battle":
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> "Battle":
        return self.copy()

    def _shallow(self) -> "Battle":
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def guess(self, rng: random.Random) -> "Battle":
        """A battle at the same decision that knows only what the deciding side may know.

        The enemy's secrets and the dice to come are drawn afresh. Its record has none of the
        enemy's secret events so far, and so does not replay.
        """
        if not isinstance(rng, random.Random):
            raise TypeError(f"rng must be a random.Random, not {rng!r:.60}")
        decision = self._waiting()
        side, past = decision.side, self._events_before
        known, seen = self._checkpoint.view(side), _seen_by(side, self.events[past:])
        answers = [event for event in self.events[past:] if event["event"] == "decided"]
        # A guess is kept only if it would have shown the side all that this activation has.
        for _ in range(_MOST_GUESSES):
            twin, future = self._shallow(), SeededDice(rng.getrandbits(64))
            twin.seed, twin.state = 0, self.scenario.game.guess(known, side, rng)
            twin._clerk = Clerk(ScriptedDice(self._clerk.rolled, then=future))
            twin._begin_activation()
            twin._run(None)
            twin._retrace(side, answers)
            same = twin.decision and twin.decision.question == decision.question
            if same and _seen_by(side, twin.events) == seen:
                earlier = _seen_by(side, self.events[:past])
                twin._clerk.events[:0], twin._clerk.dice = earlier, future
                twin._events_before += len(earlier)
                return twin
        raise NoAnswerError(f"none of {_MOST_GUESSES} guesses fits what {side} has just seen")

    def _retrace(self, side: str, answers: list[Event]) -> None:
        """Give some answers again. The enemy declines any secret choice that is new to it."""
        waiting = [((e["side"], e["topic"], e["subject"]), e) for e in answers]
        while asked := self.decision:
            private = asked.secret and asked.side != side
            # The enemy's secret choices may not arise in a guess.
            while waiting and not private and side not in waiting[0][1].get("seen_by", [side]):
                del waiting[0]
            same = waiting and waiting[0][0] == asked.question
            tried = [waiting.pop(0)[1]["answer"]] if same else [None, ()] * private
            if not (legal := [answer for answer in tried if asked.allows(answer)]):
                return
            self._take(asked, asked.checked(legal[0]))

    @property
    def record(self) -> Record:
        """All that has happened so far."""
        game = self.scenario.game
        header = {
            "format": FORMAT,
            "version": VERSION,
            "game": game.name,
            "rules_revision": game.revision,
            "scenario": self.scenario.name,
            "title": self.scenario.title,
            "seed": self.seed,
            **({} if isinstance(self._clerk.dice, SeededDice) else {"real_dice": True}),
            **self.scenario.header(self._opening or self.state),
        }
        return Record.of(header, self.events)

    def _waiting(self) -> Decision:
        if self.decision is None:
            if self.result is None:
                raise OutOfDiceError("the battle was cut short: go on in its copy(dice=...)")
            raise IllegalAnswerError("Ending the Game", "the battle is over")
        return self.decision

    def _require_side(self, side: str) -> None:
        if side not in self.scenario.sides:
            sides = " and ".join(self.scenario.sides)
            raise UnknownNameError(f"there is no side {side!r}: the sides are {sides}")

    def _take(self, decision: Decision, answer: Any) -> None:
        fields = {"side": decision.side, "topic": decision.topic, "subject": decision.subject}
        secrecy = {"seen_by": [decision.side]} if decision.secret else {}
        self._clerk.write("decided", self.state.turn, **fields, answer=answer, **secrecy)
        self._answers.append(answer)
        self._run(answer)

    def _begin_activation(self) -> None:
        self._checkpoint: State = self.state.copy()
        if self._opening is None and self.state.turn > 0:
            self._opening = self._checkpoint
        self._events_before = len(self.events)
        self._answers: list[Any] = []
        self._clerk.rolled = []
        self._rules: Asking[None] = self.scenario.activate(self.state, self._clerk)

    def _run(self, answer: Any) -> None:
        """Go on to the next decision, or to the end."""
        self.decision = None
        while self.state.result is None:
            try:
                self.decision = self._rules.send(answer)
                return
            except StopIteration:
                answer = None
                self._begin_activation()

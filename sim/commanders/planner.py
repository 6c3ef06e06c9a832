"""A commander for any game, who tries out a few answers on imagined battles before giving one."""

import random
from typing import Any

from sim.engine.clerk import Clerk
from sim.engine.decisions import Decision
from sim.engine.dice import SeededDice
from sim.engine.protocols import Commander, Game, State

WORK = 4000
"""The most decisions that are imagined in one turn."""

# An answer whose outcome hangs on dice is tried so many times.
_THROWS = 4


class Planner:
    """Plays each of its staff's answers forward, with the tactician on both sides.

    It works only on guesses made from its own view. Its budget counts decisions and not seconds,
    so a seed gives the same battle on any machine. Once that is spent it plays as the tactician.
    """

    def __init__(self, rng: random.Random, game: Game, work: int = WORK) -> None:
        self._rng, self._game, self._work = rng, game, work
        self._tactician, self._staff = game.commanders["tactician"](rng), game.staff()
        self._turn, self._left = -1, 0

    def decide(self, decision: Decision, view: State) -> Any:
        if view.turn != self._turn:
            self._turn, self._left = view.turn, self._work
        answers = self._staff.answers(decision, view) if self._left > 0 else []
        if len(answers) < 2:
            return answers[0] if answers else self._tactician.decide(decision, view)
        totals = [0.0] * len(answers)
        for throw in range(_THROWS):
            # Every answer meets the same guess and the same dice, so that luck cancels out.
            guess = self._game.guess(view, decision.side, self._rng)
            seed, chancy, values = self._rng.getrandbits(32), False, []
            for answer in answers:
                clerk = Clerk(SeededDice(seed))
                value = self._imagine(guess.copy(), clerk, decision, answer, seed)
                if value is None:
                    break
                values.append(value)
                chancy |= bool(clerk.rolled)
            if len(values) == len(answers) or not throw:
                totals = [total + value for total, value in zip(totals, values, strict=False)]
            if len(values) < len(answers) or not chancy:
                break
        return answers[totals.index(max(totals)) if totals else 0]

    def _imagine(
        self, state: State, clerk: Clerk, real: Decision, answer: Any, seed: int
    ) -> float | None:
        """What an answer leads to, or None if the budget runs out first."""
        player: Commander = self._game.commanders["tactician"](random.Random(seed))
        rules = self._staff.play_on(state, clerk, real, answer)
        try:
            decision = next(rules)
            while self._left > 0:
                self._left -= 1
                given = player.decide(decision, state.view(decision.side))
                decision = rules.send(decision.checked(given))
        except StopIteration as end:
            value: float | None = end.value
            return value
        return None

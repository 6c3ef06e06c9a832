"""What rules use to roll dice and to say what happened."""

from typing import Any, TypeAlias

from sim.engine.dice import Dice

Event: TypeAlias = dict[str, Any]


class Clerk:
    """Rolls the dice and writes the events. Each event carries the dice rolled since the last."""

    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.events: list[Event] = []
        self.rolled: list[int] = []
        """Every die since the activation began."""
        self._unwritten: list[int] = []

    def roll(self) -> int:
        die = self.dice.roll()
        self.rolled.append(die)
        self._unwritten.append(die)
        return die

    def rolls(self, count: int) -> list[int]:
        return [self.roll() for _ in range(count)]

    def roll_off(self, bonuses: tuple[int, int] = (0, 0)) -> tuple[int, list[int]]:
        """Which of two sides rolls higher, and the dice that settled it. Ties are rolled again."""
        while True:
            dice = self.rolls(2)
            if lead := dice[0] + bonuses[0] - dice[1] - bonuses[1]:
                return int(lead < 0), dice

    def write(self, event: str, turn: int, **fields: Any) -> None:
        entry = {"event": event, "turn": turn, **fields}
        if self._unwritten:
            entry["rolls"], self._unwritten = self._unwritten, []
        self.events.append(entry)

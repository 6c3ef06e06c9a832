"""One roll on a damage table, which Titans and Gargants make alike."""

from typing import NamedTuple

from sim.engine.clerk import Clerk
from sim.games.epic2.forces import Unit
from sim.games.epic2.state import State
from sim.games.epic2.titans import wreckage
from sim.games.epic2.titans.condition import Condition, words

WORST = 6


class Blow(NamedTuple):
    state: State
    clerk: Clerk
    titan: Unit
    by: Unit | None
    part: str
    table: str
    dice: list[int]
    modifier: int

    @classmethod
    def roll(
        cls,
        state: State,
        clerk: Clerk,
        titan: Unit,
        by: Unit | None,
        part: str,
        table: str,
        modifier: int | None,
    ) -> "Blow":
        """With no modifier it does the most damage, and needs no die."""
        dice, modifier = ([], WORST) if modifier is None else ([clerk.roll()], modifier)
        return cls(state, clerk, titan, by, part, table, dice, modifier)

    @property
    def score(self) -> int:
        return min(max(sum(self.dice) + self.modifier, 1), WORST)

    @property
    def condition(self) -> Condition:
        return self.state.conditions[self.titan.id]

    @property
    def weapon(self) -> str:
        """What is mounted on the part, for the story."""
        if (weapon := self.titan.troop.mounts.get(self.part)) is None:
            return "the empty mount"
        wrecked = self.part in self.condition.destroyed
        return f"{'what is left of ' * wrecked}the {weapon.name or 'weapon'}"

    def does(self, result: str, now: Condition | None = None) -> None:
        rolled = (
            f" ({self.dice[0]}{f'{self.modifier:+}' * bool(self.modifier)})" if self.dice else ""
        )
        self.state.tell(
            self.clerk,
            "wounded",
            model=self.titan.id,
            by=self.by and self.by.id,
            part=self.part,
            table=self.table,
            dice=self.dice,
            modifier=self.modifier,
            score=self.score,
            result=result,
            text=f"{self.titan} is hurt in the {words(self.part)}{rolled}: {result}.",
        )
        if now is not None:
            self.state.tell_condition(self.clerk, self.titan, now)

    def topples(self) -> None:
        wreckage.topple(self.state, self.clerk, self.titan, self.by)

    def scatters(self, may_save: bool = False) -> None:
        wreckage.blow_off(self.state, self.clerk, self.titan, self.by, may_save)

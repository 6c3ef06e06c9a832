"""The moments at which rules may be triggered, and what a condition is asked about."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field

from sim.games.wh40k.aims import Aim, Blow
from sim.games.wh40k.effects.schema import Effect, Trigger
from sim.games.wh40k.forces import Model, Weapon
from sim.games.wh40k.state import State


@dataclass
class Roll:
    """Dice that were just rolled: each for itself if it `needs` a score, or else as a total."""

    kind: str
    dice: list[int]
    needs: int | None = None
    rerolled: set[int] = field(default_factory=set)
    blow: Blow | None = None
    targets: tuple[str, ...] = ()
    """Of a charge."""

    def changed_by(self, effect: Effect) -> list[int]:
        """Which dice an effect would re-roll or fix."""
        if effect.roll not in (self.kind, "any"):
            return []
        places = self.to_fix() if effect.fix else self.to_reroll()
        return [n for n in places if effect.reroll != "ones" or self.dice[n] == 1]

    def to_reroll(self) -> list[int]:
        """Which dice one more re-roll would take: the lowest failure, or all of a total."""
        fresh = [n for n in range(len(self.dice)) if n not in self.rerolled]
        if self.needs is None:
            return fresh if min(self.dice) < 6 and not self.rerolled else []
        failures = [n for n in fresh if self.dice[n] < self.needs]
        return sorted(failures, key=self.dice.__getitem__)[:1]

    def to_fix(self) -> list[int]:
        """The die that would gain most by becoming a 6."""
        lowest = min(self.dice)
        enough = self.needs if self.kind == "save" and self.needs else 6
        return [self.dice.index(lowest)] * (lowest < enough)


@dataclass
class Occasion:
    """Something that has happened to a `unit`, or to neither side's in particular."""

    trigger: Trigger
    unit: str | None = None
    other: str | None = None
    """The enemy that did it."""
    targets: Collection[str] = ()
    hit: Collection[str] = ()
    bereft: Collection[str] = ()
    """The targets that lost models."""
    kills: Collection[Aim] = ()
    """The attacks that slew them."""
    model: Model | None = None
    """The one that was hurt or slain, or that the dice were rolled for."""
    killer: Model | None = None
    wounds_before: int = 0
    cause: str = ""
    roll: Roll | None = None
    passed: bool = False
    """Set by a rule that passes a Battle-shock test."""
    last: set[str] = field(default_factory=set)
    """Added to by rules that let a slain model strike a last blow or fire a last shot."""


@dataclass(slots=True)
class Context:
    """A rule of one `side`, as it bears on a `unit` and perhaps on some `other` unit."""

    state: State
    side: str
    unit: str | None
    other: str | None = None
    bearer: str | None = None
    """The squad whose rule it is."""
    model: Model | None = None
    weapon: Weapon | None = None
    distance: float = math.inf
    """From the attacking model to its target."""
    closest: bool = False
    focused: bool = False
    mortal: bool = False
    occasion: Occasion | None = None

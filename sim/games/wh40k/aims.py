"""An attack as plain numbers, which the dice, the odds, the tactician and `measure` all read."""

from typing import NamedTuple

from sim.games.wh40k.effects.modifiers import changed
from sim.games.wh40k.effects.schema import Effect
from sim.games.wh40k.forces import Model, Weapon
from sim.games.wh40k.throws import Throw

NEVER = 7


class Aim(NamedTuple):
    """One weapon against one unit, with what was measured when the target was selected."""

    model: Model
    weapon: Weapon
    target: str
    mark: Model
    """The nearest model of the target that it may attack."""
    distance: float
    """To the nearest model of the target, seen or not."""
    unseen: bool = False
    closest: bool = False
    """No eligible target is nearer."""
    focused: bool = False
    """Its whole unit attacks the same target."""
    dice: int | None = None
    """How many of its attacks, if they are split."""
    passenger: Model | None = None
    """Whose weapon it is, on a Firing Deck."""


class Test(NamedTuple):
    """A Hit or Wound roll, as the least unmodified die that succeeds, and that is critical."""

    needs: int
    critical: int
    reroll: str | None
    """Either "ones", or "any" for every failure."""
    score: int
    """What a die needs after modifiers, before a 1 fails and a critical succeeds."""
    modifiers: tuple[tuple[str, int], ...]


class Attack(NamedTuple):
    attacks: Throw
    hit: Test | None
    """None for a weapon that hits automatically."""
    sustained: Throw
    lethal: bool
    strength: int
    wound: Test
    devastating: bool
    ap: int
    damage: Throw
    bonus: int
    """Added to the damage after anything that replaces or halves it."""
    ignores_cover: bool
    precision: bool
    hazardous: bool
    unhindered: bool
    """It ignores modifiers, and so whatever would lessen its damage."""


class Blow(NamedTuple):
    """The attack that a roll or an allocation is for."""

    aim: Aim
    attack: Attack
    mortal: bool = False
    behind: int = 0
    """How many like wounds wait their turn after it."""


class Guard(NamedTuple):
    """The least die that saves, or `NEVER`; and so for Feel No Pain."""

    save: int
    invulnerable: bool
    cover: str | None
    """The piece or rule that gives the Benefit of Cover, where that makes a difference."""
    pain: int
    mortal_pain: int
    softening: tuple[Effect, ...]

    def damage(self, rolled: int, attack: Attack) -> int:
        """What an attack inflicts, for a roll of its Damage characteristic."""
        return max(changed(rolled, self.softening) + attack.bonus, 1)

"""The game's own words."""

from enum import StrEnum
from typing import NamedTuple

from geometry import Pose

CHAIN = 6.0
CONTACT = 0.1
"""Bases no further apart than this are in contact."""
ALTITUDE = 25.0
"""How far up high level is, which is what it adds to the range."""


class Order(StrEnum):
    FIRST_FIRE = "first-fire"
    ADVANCE = "advance"
    CHARGE = "charge"
    FALL_BACK = "fall-back"
    NONE = "none"
    COMMAND = "command"
    """What a command unit has in place of orders."""
    DRIFT = "drift"
    """What Silver Towers have."""

    @property
    def words(self) -> str:
        return "no" if self is Order.NONE else self.replace("-", " ")

    @property
    def fires_in(self) -> "Order | None":
        """The segment of the combat phase, named by its usual order."""
        if self in (Order.FIRST_FIRE, Order.COMMAND, Order.DRIFT):
            return Order.FIRST_FIRE
        return None if self is Order.CHARGE else Order.ADVANCE


class Status(StrEnum):
    """What all can see of a model, beyond where it stands."""

    HIGH = "high"
    DUG_IN = "dug-in"
    FALLING_BACK = "falling-back"
    WIND_PINNED = "wind-pinned"
    BOSS = "boss"
    CAPTURED = "captured"
    # These last no longer than a turn.
    POPPED_UP = "popped-up"
    HOWLING = "howling"
    WAAAGH = "waaagh"
    STORMING = "storming"
    IMMOBILISED = "immobilised"
    HALTED = "halted"
    # These become IMMOBILISED and HALTED when the next turn begins.
    HELD = "held"
    DRAINED = "drained"


class Fate(StrEnum):
    SHOT = "shot"
    ASSAULTED = "assaulted"
    ROUTED = "routed"
    WITH_TRANSPORT = "with-transport"
    BURIED = "buried"
    BLASTED = "blasted"
    CRUSHED = "crushed"
    DROPPED = "dropped"
    TOPPLED = "toppled"
    MELTDOWN = "meltdown"
    BURNT_OUT = "burnt-out"


class MarkerKind(StrEnum):
    OBJECTIVE = "objective"
    COUNTER = "counter"
    WARDING = "warding"
    BOMB = "bomb"
    WIND_BLAST = "wind-blast"
    VORTEX = "vortex"


class Marker(NamedTuple):
    id: str
    kind: MarkerKind
    side: str
    """Whose it is. An objective that nobody holds has none."""
    pose: Pose
    radius: float = 0.0
    corners: tuple[complex, ...] = (0j,)
    model: str | None = None
    """The model that made it."""
    mount: str | None = None
    holds: str | None = None
    """The detachment that a counter stands for, which is a secret."""


class Move(NamedTuple):
    """One model's move. A stand may go `into` a transport, and a flier to a `level`."""

    model: str
    path: tuple[Pose, ...]
    into: str | None = None
    level: str | None = None


class Shot(NamedTuple):
    """One weapon's fire at a model, a building or a point, with all its `dice` or only some."""

    model: str
    mount: str
    mode: str | None
    target: str | tuple[float, float] | None
    dice: int | None = None


Plan = tuple[Move, ...]

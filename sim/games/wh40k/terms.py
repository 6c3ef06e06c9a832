"""The game's distances and words, and the forms of its answers."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from sim.engine.paths import Path

INCH = 2.54
ENGAGEMENT = 1 * INCH
COHERENCY = 2 * INCH
VERTICAL = 5 * INCH
"""How far above or below a model Engagement Range, coherency and an objective reach."""
OBJECTIVE_RANGE = 3 * INCH
OBJECTIVE_RADIUS = 2.0
CHARGE_RANGE = 12 * INCH
CONTACT = 0.02
"""Bases no further apart than this are in base-to-base contact."""
STEP_OVER = 2 * INCH
"""Terrain no taller than this is crossed for nothing."""
BIG_UNIT = 7
"""From so many models up, each needs two neighbours."""


def inches(centimetres: float, places: int = 2) -> str:
    """
    >>> inches(15.24), inches(1), inches(1, 1)
    ('6"', '0.39"', '0.4"')
    """
    return f'{round(centimetres / INCH, places) + 0.0:g}"'


class Phase(StrEnum):
    SET_UP = "set-up"
    COMMAND = "command"
    MOVEMENT = "movement"
    SHOOTING = "shooting"
    CHARGE = "charge"
    FIGHT = "fight"


class Gait(StrEnum):
    STATIONARY = "stationary"
    NORMAL = "normal"
    ADVANCE = "advance"
    FALL_BACK = "fall-back"
    SCOUT = "scout"
    CHARGE = "charge"
    PILE_IN = "pile-in"
    CONSOLIDATE = "consolidate"


class Deed(StrEnum):
    """What a unit has done in this turn."""

    STAYED = "stayed"
    MOVED = "moved"
    ADVANCED = "advanced"
    FELL_BACK = "fell back"
    ARRIVED = "arrived"
    DISEMBARKED = "disembarked"
    WINDED = "winded"
    """It left a transport that had moved or was destroyed, and may not charge."""
    SHOT = "shot"
    CHARGED = "charged"
    CHARGE_BONUS = "charge bonus"
    FOUGHT = "fought"


class Fate(StrEnum):
    SHOT = "shot"
    SLAIN = "slain"
    MORTAL = "mortal-wounds"
    HAZARDOUS = "hazardous"
    ESCAPE = "desperate-escape"
    FLED = "fled"
    STRAGGLED = "out-of-coherency"
    NO_ROOM = "no-room"
    NEVER_CAME = "never-arrived"


class Move(NamedTuple):
    """One model's move, which ends on a `floor` of a ruin; 0 is the ground."""

    model: str
    path: Path
    floor: int = 0


Plan: TypeAlias = tuple[Move, ...]
"""Models move in the order given, each once. Any that is left out stays where it is."""


@dataclass(frozen=True)
class Errand:
    """What a unit's move may and must do, beyond what its kind says."""

    unit: str
    gait: Gait
    reach: Mapping[str, float]
    """How far each model may go, in centimetres."""
    targets: tuple[str, ...] = ()
    """The units that a charge was declared against."""
    closer_to: tuple[str, ...] = ()
    """If it moves, it must end nearer to one of these units."""
    haven: bool = False
    """It must end wholly in its deployment zone, or in range of an objective."""
    free_reach: float | None = None
    """A consolidation may go further than this only if it ends in Engagement Range."""


class Entrance(StrEnum):
    DEPLOY = "deploy"
    RESERVES = "reserves"
    DISEMBARK = "disembark"


@dataclass(frozen=True)
class Arrival:
    """Where a unit may be set up."""

    unit: str
    entrance: Entrance
    anywhere: bool = False
    """It may also stand anywhere over 9" from the enemy, by Infiltrators or Deep Strike."""
    by_edge: bool = True
    """Whether one that comes from reserves may use a table edge."""
    transport: str | None = None
    """The model that it gets out of, which is still on the table."""
    reach: float = 3 * INCH
    """It must be wholly within this of its transport."""
    partial: bool = False
    """Models for which there is no room may be left out."""


class Shot(NamedTuple):
    """One weapon's attacks, or in melee some of them, against a unit."""

    model: str
    weapon: str
    mode: str | None
    target: str
    dice: int | None = None


class Use(NamedTuple):
    """One way to use a stratagem or an ability."""

    rule: str
    unit: str | None = None
    other: str | None = None
    choice: str | None = None


ENOUGH = "stop asking"
"""The answer that declines some stratagems until the unit that is acting has finished."""

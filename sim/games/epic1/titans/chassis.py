"""A Warlord as shapes: its base, model, legs, head and four mounts. Every size is assumed."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

import shapely

from sim.engine.rulings import rounded, xy

BASE, HEIGHT = 6.0, 7.0
KNEE, HIP = 2.0, 3.5
MODEL = shapely.box(-1.5, -2.5, 1.5, 2.5)
LEGS, LEG_RADIUS = shapely.MultiPoint([(0, 1.3), (0, -1.3)]), 0.7


class Part(StrEnum):
    """What can be hit, damaged or destroyed."""

    LEFT_ARM = "left-arm"
    RIGHT_ARM = "right-arm"
    LEFT_CARAPACE = "left-carapace"
    RIGHT_CARAPACE = "right-carapace"
    HEAD = "head"
    BODY = "body"
    LEGS = "legs"
    GENERATORS = "generators"
    MIND = "mind-impulse-units"
    REACTOR = "reactor"

    @property
    def words(self) -> str:
        return self.replace("-", " ")


MOUNTS = (Part.LEFT_ARM, Part.RIGHT_ARM, Part.LEFT_CARAPACE, Part.RIGHT_CARAPACE)


class Place(NamedTuple):
    """A part's centre (forward and left of the Titan's), height and size, and its arc of fire."""

    at: complex
    height: float
    size: complex = 2 + 0.8j
    bearing: float = 0.0
    width: float = 90.0

    @property
    def corners(self) -> tuple[complex, ...]:
        half = self.size / 2
        return tuple(self.at + each for each in (half, -half.conjugate(), -half, half.conjugate()))


PLACES = {
    Part.LEFT_ARM: Place(0.5 + 2.1j, 4.5, bearing=22.5, width=135.0),
    Part.RIGHT_ARM: Place(0.5 - 2.1j, 4.5, bearing=337.5, width=135.0),
    Part.LEFT_CARAPACE: Place(1.3j, 7.0),
    Part.RIGHT_CARAPACE: Place(-1.3j, 7.0),
    Part.HEAD: Place(1.5, 5.5, 0.8 + 0.6j),
    Part.BODY: Place(0j, 5.0, 3 + 3.4j),
}


class Agility(StrEnum):
    HIGH = "high"
    USUAL = "usual"
    LIMITED = "limited"


class Fist(NamedTuple):
    """A close combat weapon. `criticals` has the hits that each face of a die gives."""

    weapon: str
    name: str
    to_hit: int
    criticals: tuple[int, ...] = (1,)


IMPROVISED = Fist("improvised", "improvised attack", 5)


@dataclass(frozen=True, eq=False)
class Chassis:
    """What a Titan's card has that a vehicle's does not."""

    shields: int
    agility: Agility
    fists: Mapping[Part, Fist]
    armed: frozenset[Part]
    """The mounts that hold anything."""
    devices: tuple[str, ...] = ()
    lightweight: bool = False

    def to_json(self) -> dict[str, Any]:
        """What a record adds for a Titan: its model, legs and armed mounts are about its centre."""
        return {
            "shields": self.shields,
            "devices": self.devices,
            "model": shapely.get_coordinates(MODEL)[:-1].tolist(),
            "legs": [[x, y, LEG_RADIUS] for x, y in shapely.get_coordinates(LEGS).tolist()],
            "places": {
                str(p): rounded(list(map(xy, PLACES[p].corners))) for p in sorted(self.armed)
            },
            "fists": {str(part): fist.weapon for part, fist in self.fists.items()},
        }


class Condition(NamedTuple):
    """How a Titan stands. `spent` has the mounts whose missiles are gone."""

    shields: int
    damaged: frozenset[Part] = frozenset()
    destroyed: frozenset[Part] = frozenset()
    spent: frozenset[Part] = frozenset()

    def to_json(self) -> dict[str, Any]:
        parts = {key: sorted(map(str, getattr(self, key))) for key in self._fields[1:]}
        return {"shields": self.shields, **parts}

    def works(self, part: str) -> bool:
        return not (part in self.damaged or part in self.destroyed or part in self.spent)

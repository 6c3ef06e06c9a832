"""A Warlord as shapes: its base, model, legs, head and four mounts."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

import shapely

from sim.engine.rulings import rounded, xy
from sim.games.epic1.figures import HullSchema, LocationSchema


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
    size: complex
    bearing: float
    width: float

    @property
    def corners(self) -> tuple[complex, ...]:
        half = self.size / 2
        return tuple(self.at + each for each in (half, -half.conjugate(), -half, half.conjugate()))


class Hull:
    """Its outlines are about its own centre."""

    def __init__(self, given: HullSchema) -> None:
        (depth, width), legs = given.model, given.legs
        self.radius, self.height = given.diameter / 2, given.height
        self.model = shapely.box(-depth / 2, -width / 2, depth / 2, width / 2)
        self.legs = shapely.multipoints([(0, legs.apart / 2), (0, -legs.apart / 2)])
        self.leg_radius, self.knee, self.hip = legs.diameter / 2, legs.knee, legs.hip
        # The bearing and width of each arc on the left.
        across, out = given.arcs.arm_across, given.arcs.arm_out
        front, arm = (0.0, 2 * given.arcs.front), ((out - across) / 2, out + across)
        self.places = {
            Part.LEFT_ARM: _place(given.arm, *arm),
            Part.RIGHT_ARM: _place(given.arm, *arm, side=-1),
            Part.LEFT_CARAPACE: _place(given.carapace, *front),
            Part.RIGHT_CARAPACE: _place(given.carapace, *front, side=-1),
            Part.HEAD: _place(given.head, *front),
            Part.BODY: _place(given.body, *front),
        }


def _place(given: LocationSchema, bearing: float, width: float, side: int = 1) -> Place:
    at = complex(given.at[0], side * given.at[1])
    return Place(at, given.height, complex(*given.size), side * bearing % 360, width)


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

    hull: Hull
    shields: int
    agility: Agility
    fists: Mapping[Part, Fist]
    armed: frozenset[Part]
    """The mounts that hold anything."""
    devices: tuple[str, ...] = ()
    lightweight: bool = False

    def to_json(self) -> dict[str, Any]:
        """What a record adds for a Titan: its model, legs and armed mounts are about its centre."""
        hull = self.hull
        return {
            "shields": self.shields,
            "devices": self.devices,
            "model": shapely.get_coordinates(hull.model)[:-1].tolist(),
            "legs": [
                [x, y, hull.leg_radius] for x, y in shapely.get_coordinates(hull.legs).tolist()
            ],
            "places": {
                str(p): rounded(list(map(xy, hull.places[p].corners))) for p in sorted(self.armed)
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

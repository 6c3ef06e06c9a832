"""The damage that a Titan or Gargant carries."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, NamedTuple

HEAD, LEGS, REACTOR, MIND = "head", "legs", "reactor", "mind-impulse-units"
FEET = ("left-foot", "right-foot")
SIDE_ARM = "battle-cannon"
"""The part that is lost when a belly gun's ammunition catches."""


def words(part: str) -> str:
    return part.replace("-", " ")


class Wound(StrEnum):
    MELTING = "melting"
    """The reactor melts down unless it is repaired at the first try."""
    CREW_KILLED = "crew-killed"
    CREW_INJURED = "crew-injured"
    LIMPING = "limping"
    WEAK_LEG = "weak-leg"
    CRIPPLED = "crippled"
    LOW_PRESSURE = "low-pressure"
    LEADERLESS = "leaderless"
    """A Gargant repeats its orders next turn."""


class Condition(NamedTuple):
    shields: int
    damaged: frozenset[str] = frozenset()
    """The parts that can be repaired."""
    destroyed: frozenset[str] = frozenset()
    wounds: frozenset[Wound] = frozenset()
    wear: tuple[str, ...] = ()
    """A Gargant's part, for each +1 on damage rolls against it."""
    fires: int = 0
    blaze: int = 0
    """The last result on the Fire Table."""
    harpooned: bool = False

    def damaging(self, part: str) -> "Condition":
        return self._replace(damaged=self.damaged | {part}) if part not in self.destroyed else self

    def destroying(self, *parts: str) -> "Condition":
        lost = frozenset(parts)
        return self._replace(damaged=self.damaged - lost, destroyed=self.destroyed | lost)

    def wounding(self, *wounds: Wound) -> "Condition":
        return self._replace(wounds=self.wounds.union(wounds))

    def wearing(self, part: str) -> "Condition":
        return self._replace(wear=tuple(sorted((*self.wear, part))))

    def burning(self, fires: int = 1) -> "Condition":
        return self._replace(fires=self.fires + fires)

    @property
    def shut_down(self) -> bool:
        return REACTOR in self.damaged

    @property
    def dazed(self) -> bool:
        """Whether it needs a 4+ to move or fire."""
        return MIND in self.damaged or Wound.CREW_INJURED in self.wounds

    @property
    def half_caf(self) -> bool:
        return self.dazed or Wound.CREW_KILLED in self.wounds

    @property
    def smoking(self) -> bool:
        return self.blaze >= 6

    def to_json(self) -> dict[str, Any]:
        sets = {key: sorted(getattr(self, key)) for key in ("damaged", "destroyed", "wounds")}
        return self._asdict() | sets | {"wear": list(self.wear)}

    @classmethod
    def from_json(cls, told: Mapping[str, Any]) -> "Condition":
        return cls(**{key: told[key] for key in cls._fields})._replace(
            damaged=frozenset(told["damaged"]),
            destroyed=frozenset(told["destroyed"]),
            wounds=frozenset(map(Wound, told["wounds"])),
            wear=tuple(told["wear"]),
        )

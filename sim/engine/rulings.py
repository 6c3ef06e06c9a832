"""The ruling on one shot. The rules, the commanders, `measure` and the pictures all read it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, TypeAlias

Point: TypeAlias = tuple[float, float]


class Verdict(StrEnum):
    """The first test that a shot fails, or else how its target stands."""

    OUT_OF_ARC = "out of arc"
    OUT_OF_RANGE = "out of range"
    BLOCKED = "blocked"
    IN_COVER = "in cover"
    EXPOSED = "exposed"


@dataclass(frozen=True)
class Ruling:
    """Whether one weapon can fire at one target, with the proof and the odds."""

    model: str
    target: str
    weapon: str
    mount: str
    mode: str | None
    verdict: Verdict
    muzzle: tuple[Point, ...]
    """The weapon's outline on the table."""
    arc: tuple[float, float, float, float]
    """Its apex, bearing and width."""
    range: float
    """To the nearest part in the arc; to the nearest part of all when none is in the arc."""
    nearest: tuple[Point, Point]
    bands: tuple[float, ...]
    """Where each range band ends."""
    band: int | None
    line: tuple[Point, Point] | None
    """A free line from the weapon to the target, if there is one."""
    hidden: Point | None
    """A point of the target that the weapon cannot reach, if it is in cover."""
    in_the_way: tuple[str, ...]
    """The terrain and models that block the shot, or that hide `hidden`."""
    modifiers: dict[str, int]
    needs: int | None
    """The score to hit after modifiers; None when there is no shot."""
    kill: float | None
    """The exact chance that the weapon destroys the target; None for one that is worn down."""

    @property
    def can_fire(self) -> bool:
        return self.needs is not None

    @property
    def cover(self) -> bool:
        """Whether the target has cover."""
        return self.hidden is not None

    def to_json(self) -> dict[str, Any]:
        return {
            "model": self.model,
            "target": self.target,
            "weapon": self.weapon,
            "mount": self.mount,
            "mode": self.mode,
            "verdict": str(self.verdict),
            "muzzle": rounded(self.muzzle),
            "arc": rounded(self.arc),
            "range": rounded(self.range),
            "nearest": rounded(self.nearest),
            "bands": self.bands,
            "band": self.band,
            "line": rounded(self.line),
            "cover": self.cover,
            "hidden": rounded(self.hidden),
            "in_the_way": self.in_the_way,
            "modifiers": self.modifiers,
            "needs": self.needs,
            "kill": rounded(self.kill),
        }


def rounded(numbers: Any) -> Any:
    """Numbers, however nested, to the six places that a record keeps."""
    if isinstance(numbers, float):
        return round(numbers, 6) + 0.0
    if isinstance(numbers, (tuple, list)):
        return [round(n, 6) + 0.0 if type(n) is float else rounded(n) for n in numbers]
    return numbers


def xy(point: complex) -> Point:
    return point.real, point.imag

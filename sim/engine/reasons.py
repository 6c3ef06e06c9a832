"""One weapon's ruling with its reasons and margins, in words and as data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from shapely.geometry.base import BaseGeometry

from sim.engine.profiles import Profile
from sim.engine.rulings import Point, Ruling, Verdict, rounded
from sim.engine.yardsticks import CENTIMETRES, INCHES


@dataclass(frozen=True)
class Sighting:
    """One weapon's ruling, and the margins by which it stands."""

    name: str
    """As a player would say it: "left las-cannon"."""
    ruling: Ruling
    rule: str
    """The rule that decided, by its heading, and how."""
    arc_margin: float
    """Degrees by which some part of the target is inside the arc; negative when all is outside."""
    seen: BaseGeometry
    """The part of the target that nothing blocks, whatever the arc."""
    hidden: BaseGeometry
    """The rest of the target."""
    covered: BaseGeometry
    """The part of `seen` that is behind something too low to block."""
    forbidden: str = ""
    """Why there is no shot although the target is in arc, range and sight."""
    further: float = 0.0
    """What the target's camouflage or altitude adds to the range."""
    profile: Profile | None = None
    """The side view, in a game that has true heights."""
    template: BaseGeometry | None = None
    """The weapon's own, as it would lie on this target."""
    save: int | None = None
    """What the target needs to save against a hit, where that is one die."""
    remarks: Mapping[str, str] = field(default_factory=dict)
    """Rows of the answer that the game words for itself."""
    reach: tuple[BaseGeometry, str] | None = None
    """All that is in range, and the range in words, where that is not a circle."""
    blockers: Mapping[str, BaseGeometry] = field(default_factory=dict)
    """The shape of anything in the way that is only a part of a piece, such as one square."""

    @property
    def bands(self) -> list[float]:
        """How far off this target may really be in each range band."""
        return [max(band - self.further, 0.0) for band in self.ruling.bands]

    @property
    def range_margin(self) -> float:
        """Centimetres to the end of the target's range band; negative when out of range."""
        ruling = self.ruling
        return (
            ruling.bands[-1 if ruling.band is None else ruling.band] - ruling.range - self.further
        )

    def lines(self) -> list[str]:
        ruling = self.ruling
        rows = {
            "range": self._range(),
            "arc": self._arc(),
            "sight": self._sight(),
            "height": "",
            "rule": self.rule,
            "to hit": self._to_hit(),
            **self.remarks,
        }
        told = [f"  {label:<7} {text}" for label, text in rows.items() if text]
        return [f"{self.name}: {ruling.verdict}", *told]

    def _range(self) -> str:
        ruling, margin = self.ruling, self.range_margin
        length = range_told(ruling.range)
        seeming = ruling.range + self.further
        length += f" counting as {seeming:.2f} cm" * bool(self.further)
        if ruling.band is None:
            return (
                f"{length}, {margin_told(-margin)} cm beyond the limit of {ruling.bands[-1]:g} cm"
            )
        band = ("short range", "long range")[ruling.band] if len(ruling.bands) == 2 else "range"
        text = f"{length}, in {band} by {margin_told(margin)} cm"
        if ruling.band:
            text += f", and {margin_told(seeming - ruling.bands[ruling.band - 1])} cm beyond short"
        return text

    def _arc(self) -> str:
        width = self.ruling.arc[3]
        if width >= 360:
            return "all round"
        where = "outside" if self.ruling.verdict is Verdict.OUT_OF_ARC else "inside"
        return f"{where} the {width:g}° arc by {margin_told(abs(self.arc_margin))}°"

    def _sight(self) -> str:
        ruling, pieces = self.ruling, ", ".join(self.ruling.in_the_way)
        if ruling.line is None:
            lines = "line in the arc" if self.seen.area else "line"
            return f"every {lines} is blocked" + (f", by {pieces}" if pieces else "")
        text = line_told(ruling.line)
        if ruling.hidden is None:
            return f"{text}; no cover"
        behind = (self.hidden.area + self.covered.area) / (self.seen.area + self.hidden.area)
        share = "under 1%" if behind < 0.01 else f"{behind:.0%}"
        return f"{text}; {share} of it is behind {pieces}"

    def _to_hit(self) -> str:
        ruling = self.ruling
        if ruling.needs is None:
            return self.forbidden and f"no shot: {self.forbidden}"
        causes = ", ".join(f"{cause} {amount:+d}" for cause, amount in ruling.modifiers.items())
        base = ruling.needs + sum(ruling.modifiers.values())
        why = f" ({base}+ at this range; {causes})" if causes else ""
        kill = "" if ruling.kill is None else f"; chance of a kill {ruling.kill:.2%}"
        return f"{ruling.needs}+{why}{kill}"

    def to_json(self) -> dict[str, Any]:
        whole = self.seen.area + self.hidden.area
        return self.ruling.to_json() | {
            "name": self.name,
            "rule": self.rule,
            "range_margin": rounded(self.range_margin),
            "arc_margin": rounded(self.arc_margin),
            "share_seen": rounded(self.seen.area / whole),
            "share_covered": rounded(self.covered.area / whole),
            "forbidden": self.forbidden or None,
            "save": self.save,
            "profile": self.profile and self.profile.to_json(),
        }


def margin_told(margin: float) -> str:
    """A close call must not read as nothing.

    >>> margin_told(1.234), margin_told(0.0031), margin_told(-1e-9)
    ('1.23', '0.0031', '0.00')
    """
    return f"{margin:.4f}" if 5e-5 <= margin < 0.01 else f"{max(margin, 0.0):.2f}"


def range_told(length: float) -> str:
    return f"{CENTIMETRES.told(length, 2)} ({INCHES.figure(length, 2)} in)"


def line_told(line: tuple[Point, Point]) -> str:
    start, end = (f"({x:.2f}, {y:.2f})" for x, y in line)
    return f"free line from {start} to {end}"

"""Answers to a player's questions about a table, in words, as data and ready to draw."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.reasons import Sighting, margin_told
from sim.engine.records import Record
from sim.engine.rulings import Verdict, rounded
from sim.engine.yardsticks import Yardstick, yardstick_of
from terrain.notebook import Drawable


@dataclass(frozen=True, repr=False)
class Measurement(Drawable, ABC):
    """An answer about a scene. It prints as `hulldown measure` does."""

    record: Record
    """The table and a `placed` event for each model."""
    title: str

    @property
    def yardstick(self) -> Yardstick:
        return yardstick_of(self.record.header)

    @abstractmethod
    def lines(self) -> list[str]:
        """The answer in words, without the title."""

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """What `hulldown measure --json` prints."""

    def __str__(self) -> str:
        return "\n".join([self.title, *self.lines()])

    __repr__ = __str__


class Toll(NamedTuple):
    """The chance of each number of something, from none up."""

    title: str
    chances: tuple[float, ...]

    @property
    def mean(self) -> float:
        return sum(number * chance for number, chance in enumerate(self.chances))

    def __str__(self) -> str:
        """
        >>> print(Toll("Models slain", (0.25, 0.75 - 1e-9, 1e-9)))
        0.75 on average; 0: 25.0%, 1: 75.0%
        """
        likely = (f"{n}: {chance:.1%}" for n, chance in enumerate(self.chances) if chance >= 5e-4)
        return f"{self.mean:.2f} on average; {', '.join(likely)}"


@dataclass(frozen=True, repr=False)
class ShotMeasurement(Measurement):
    """Every weapon of one model against another."""

    model: str
    target: str
    gap: float
    """From edge to edge."""
    weapons: tuple[Sighting, ...]
    wears_down: bool = False
    """Whether one weapon's hits help the next, so that their chances do not simply combine."""
    remarks: Mapping[str, str] = field(default_factory=dict)
    """Rows that a game has about the two as a whole."""
    tolls: tuple[Toll, ...] = ()
    """What the weapons do together, in a game whose targets are units."""

    @property
    def kill(self) -> float | None:
        """The chance of a kill when every mount fires in its best mode, if the rulings give one."""
        best: dict[str, float] = {}
        for ruling in (weapon.ruling for weapon in self.weapons):
            if ruling.kill is None or self.wears_down:
                return None
            best[ruling.mount] = max(best.get(ruling.mount, 0.0), ruling.kill)
        survives = 1.0
        for chance in best.values():
            survives *= 1 - chance
        return 1 - survives

    def summary(self) -> list[str]:
        """The lines that are of no one weapon, and are no remark or toll."""
        own = {line for weapon in self.weapons for line in weapon.lines()}
        own |= {*self._remarks(), *self._tolls()}
        return [line for line in self.lines() if line not in own]

    def _remarks(self) -> list[str]:
        return [f"  {label:<7} {text}" for label, text in self.remarks.items()]

    def _tolls(self) -> list[str]:
        return [f"{toll.title}: {toll}." for toll in self.tolls]

    def lines(self) -> list[str]:
        told = [line for weapon in self.weapons for line in weapon.lines()]
        total = (
            [] if self.kill is None else [f"Chance of a kill with every weapon: {self.kill:.2%}."]
        )
        apart = f"The models are {self.yardstick.told(self.gap, 2)} apart."
        return [apart, *self._remarks(), *told, *total, *self._tolls()]

    def to_json(self) -> dict[str, Any]:
        return {
            "from": self.model,
            "to": self.target,
            "gap": rounded(self.gap),
            "kill": rounded(self.kill),
            "weapons": [weapon.to_json() for weapon in self.weapons],
        }


class Glimpse(NamedTuple):
    """The best that any of a model's weapons makes of another model."""

    model: str
    verdict: Verdict
    range: float
    in_the_way: tuple[str, ...]


@dataclass(frozen=True, repr=False)
class ViewMeasurement(Measurement):
    """What a model sees."""

    model: str
    region: BaseGeometry
    """Where a model of its own height would be in the arc and sight of some weapon."""
    in_range: BaseGeometry
    """The part of `region` that is also in that weapon's range."""
    others: tuple[Glimpse, ...]
    cell: float | None = None
    """The side of the squares in which the ground was judged, unless it is exact."""
    height: float | None = None
    """That of the model which `region` is for, if not the viewer's own."""

    def lines(self) -> list[str]:
        table = self.record.header["table"]
        seen, reached = (
            part.area / (table["width"] * table["depth"]) for part in (self.region, self.in_range)
        )
        told = [
            f"  {other.model}: {other.verdict}, {self.yardstick.told(other.range, 2)}"
            + (f", behind {', '.join(other.in_the_way)}" if other.in_the_way else "")
            for other in self.others
        ]
        summary = f"It sees {seen:.1%} of the table, and has {reached:.1%} in range too."
        if self.cell and self.height:
            summary += (
                f" That is for a model {self.yardstick.told(self.height)} tall, judged in cells of"
                f" {self.cell / self.yardstick.size:.3g}{self.yardstick.sign}."
            )
        return [summary, *told]

    def to_json(self) -> dict[str, Any]:
        return {
            "from": self.model,
            "region": shapely.geometry.mapping(self.region),
            "area": rounded(self.region.area),
            "area_in_range": rounded(self.in_range.area),
            **({"cell": rounded(self.cell), "height": self.height} if self.cell else {}),
            "models": [other._asdict() | {"range": rounded(other.range)} for other in self.others],
        }


@dataclass(frozen=True, repr=False)
class TemplateMeasurement(Measurement):
    """What is under a template, by each of the three conventions."""

    outline: BaseGeometry
    """On the table. A burst is a point, with a `radius`."""
    radius: float
    under: dict[str, tuple[str, ...]]
    """The models under it, by convention: "touched", "centre" and "half"."""
    convention: str
    """The one that the game uses."""
    nearest_miss: tuple[str, float] | None
    """The nearest model that it does not touch, and the gap."""
    counted: tuple[str, ...] | None = None
    """The models that a game with `exceptions` to its convention counts."""
    exceptions: str = ""

    @property
    def caught(self) -> tuple[str, ...]:
        """The models that the game's own rule counts."""
        return self.under[self.convention] if self.counted is None else self.counted

    def lines(self) -> list[str]:
        words = {"touched": "Touched", "centre": "Centre under", "half": "Half under"}
        told = [
            f"{words[name]}{' (the rule)' if name == self.convention else ''}:"
            f" {', '.join(models) or 'nothing'}"
            for name, models in self.under.items()
        ]
        if self.caught != self.under[self.convention]:
            told.append(f"Caught: {', '.join(self.caught) or 'nothing'}, since {self.exceptions}.")
        if self.nearest_miss:
            (model, gap), (_, sign, size) = self.nearest_miss, self.yardstick
            told.append(f"It misses {model} by {margin_told(gap / size)}{sign}.")
        return told

    def to_json(self) -> dict[str, Any]:
        return {
            "outline": rounded(shapely.get_coordinates(self.outline).tolist()),
            "radius": self.radius,
            **self.under,
            "convention": self.convention,
            "caught": self.caught,
            "nearest_miss": rounded(self.nearest_miss),
        }

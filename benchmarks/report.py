"""The results of a run, as Markdown tables, JSON and a chart."""

import os
import platform
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any

import shapely

from benchmarks import embree
from benchmarks.growth import Size, Threads
from benchmarks.heights import Guess
from benchmarks.races import Finish
from benchmarks.sight import Sampling

MOST_GROWTH, TWO_THREADS = 1.5, 1.7


def machine() -> str:
    listing = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", listing.read_text()) if listing.exists() else None
    processor = named[1] if named else platform.processor() or platform.machine()
    packages = ["numba", "numpy", "shapely", *["embreex"] * embree.INSTALLED]
    versions = ", ".join(f"{name} {metadata.version(name)}" for name in packages)
    return (
        f"{processor}, {os.cpu_count()} cores, {platform.system()};"
        f" Python {platform.python_version()}, {versions}, GEOS {shapely.geos_version_string}"
    )


def duration(nanoseconds: float) -> str:
    """
    >>> [duration(n) for n in (8.26, 999.7, 12_340, 5e7)]
    ['8.26 ns', '1 µs', '12.3 µs', '50 ms']
    """
    amount = float(f"{nanoseconds:.3g}")
    unit, size = ("ms", 1e6) if amount >= 1e6 else ("µs", 1e3) if amount >= 1e3 else ("ns", 1)
    return f"{amount / size:g} {unit}"


def times(ratio: float) -> str:
    return f"{ratio:.0f}x" if ratio >= 10 else f"{ratio:.1f}x" if ratio >= 2 else f"{ratio:.2f}x"


def verdict(target: float | None, share: float, form: str = "{:g}x") -> str:
    """`share` is how much of the target was reached."""
    if target is None:
        return ""
    outcome = "met" if share >= 1 else f"short by {max(1 - share, 0.01):.0%}"
    return f"{form.format(target)}, {outcome}"


def refresh(page: Path, part: str, figures: str) -> None:
    """Put some figures between a page's two markers for them."""
    start, end = f"<!-- {part} -->", f"<!-- end of {part} -->"
    before, _, rest = page.read_text("utf-8").partition(start)
    page.write_text(f"{before}{start}\n\n{figures}\n\n{rest[rest.index(end) :]}", "utf-8")


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    cells = [[cell.replace("|", r"\|") for cell in row] for row in (heads, *rows)]
    if len(cells) == 1:
        return ""
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)


@dataclass
class Report:
    machine: str = field(default_factory=machine)
    races: list[Finish] = field(default_factory=list)
    sampling: list[Sampling] = field(default_factory=list)
    sizes: list[Size] = field(default_factory=list)
    threads: list[Threads] = field(default_factory=list)
    heights: list[Finish] = field(default_factory=list)
    guesses: list[Guess] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return {
            "machine": self.machine,
            "unit": "nanoseconds a query",
            "races": [each._asdict() | {"ratio": each.ratio} for each in self.races],
            "sampling": [each._asdict() for each in self.sampling],
            "sizes": [each._asdict() for each in self.sizes],
            "threads": [each._asdict() for each in self.threads],
            "heights": [each._asdict() | {"ratio": each.ratio} for each in self.heights],
            "guesses": [each._asdict() for each in self.guesses],
        }

    def markdown(self, *blocks: str) -> str:
        """Every table, or those of some blocks of the manual's page."""
        tables = {
            "figures": (self._races(), self._sizes(), self._threads(), self._sampling()),
            "heights": (self._heights(), self._guesses()),
        }
        parts = (part for block in blocks or tables for part in tables[block])
        return "\n\n".join([f"{self.machine}.", *filter(None, parts)])

    def _races(self) -> str:
        heads = ("Query", "Scene", "Hulldown", "Peer", "Peer's time", "Ratio", "Target")
        return table(
            heads,
            (
                (
                    *(each.query, each.scene, duration(each.ours)),
                    *(each.peer, duration(each.theirs), times(each.ratio)),
                    verdict(each.target, each.ratio / (each.target or 1)),
                )
                for each in self.races
            ),
        )

    def _sizes(self) -> str:
        rows = []
        for size in self.sizes:
            growth = max(size.segment / self.sizes[0].segment, size.sight / self.sizes[0].sight)
            last = size is self.sizes[-1]
            rows.append(
                (
                    *(f"{size.buildings:,}", duration(size.segment), duration(size.sight)),
                    *(f"{size.bytes / size.buildings:.0f}", times(growth)),
                    f"within {verdict(MOST_GROWTH, MOST_GROWTH / growth)}" if last else "",
                )
            )
        heads = ("Buildings", "Segment", "Sight", "Bytes a building", "Worse growth", "Target")
        return table(heads, rows)

    def _threads(self) -> str:
        return table(
            ("Query", "One thread", "Two threads", "Ratio", "Target"),
            (
                (
                    *(query, duration(one), duration(two), times(one / two)),
                    verdict(TWO_THREADS, one / two / TWO_THREADS),
                )
                for query, one, two in self.threads
            ),
        )

    def _sampling(self) -> str:
        return table(
            ("Sampling", "Scene", "Pairs with sight", "Sight missed", "Cover wrong"),
            (
                (method, scene, f"{sighted:,}", f"{missed:.2%}", f"{wrong_cover:.2%}")
                for scene, method, sighted, missed, wrong_cover in self.sampling
            ),
        )

    def _heights(self) -> str:
        return table(
            ("Query", "Hulldown", "Peer", "Peer's time", "Ratio"),
            (
                (
                    each.query,
                    duration(each.ours),
                    each.peer,
                    duration(each.theirs),
                    times(each.ratio),
                )
                for each in self.heights
            ),
        )

    def _guesses(self) -> str:
        return table(
            ("Guess", "Pairs with sight", "Sight missed", "Sight invented"),
            (
                (method, f"{sighted:,}", f"{missed:.2%}", f"{invented:.2%}")
                for method, sighted, missed, invented in self.guesses
            ),
        )

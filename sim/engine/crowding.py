"""Whether models could fit an area at all, which is worth knowing before any search for places."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

import shapely

from terrain import Table


class Footprint(Protocol):
    @property
    def outline(self) -> shapely.Geometry: ...

    @property
    def radius(self) -> float: ...


def share_covered(footprints: Iterable[Footprint], area: float) -> float:
    """To the nearest hundredth, so that above 1 they are sure not to fit side by side."""
    counts = Counter(footprints).items()
    covered = sum(n * (shapely.area(each.outline) + math.pi * each.radius**2) for each, n in counts)
    return round(float(covered) / area, 2)


def faults_in_numbers(footprints: Sequence[Footprint], table: Table, what: str) -> Iterator[str]:
    """A zone that is full grows, so only the table is a sure limit."""
    if (share := share_covered(footprints, table.width * table.depth)) > 1:
        yield (
            f"sides: the {what} that set up, {len(footprints)} in all, would cover {share:.0%} of"
            f" the {table.width:g} x {table.depth:g} cm table: use fewer, or a larger table"
        )

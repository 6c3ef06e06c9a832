"""Scaling a map to a table, and making sound terrain of its outlines."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from geometry import TOLERANCE
from terrain.errors import TableError
from terrain.limits import LONGEST, MOST_FEATURES
from terrain.maps.ledger import Ledger
from terrain.table import Feature

Floats = NDArray[np.float64]
Outlines = NDArray[Any]

USUAL_HEIGHT = 6.0
THINNEST = 10 * TOLERANCE
OFF_THE_TABLE = "off the table"

# Far finer than the tolerance, and it keeps records short and the map's rim on the table's.
_DECIMALS = 6


class Piece(NamedTuple):
    """What a map says of one outline. `name` is how the notes refer to it."""

    name: str
    id: str
    kind: str
    height: float


@dataclass(frozen=True)
class Frame:
    """A table, the centimetres to each unit of a map, and the map's point at the table's (0, 0)."""

    width: float
    depth: float
    factor: float = 1.0
    corner: tuple[float, float] = (0.0, 0.0)

    def __post_init__(self) -> None:
        if not (THINNEST < self.width <= LONGEST and THINNEST < self.depth <= LONGEST):
            raise TableError(
                f"the table would be {self.width:g} x {self.depth:g} cm, and a side must be from"
                f" {THINNEST:g} to {LONGEST:g}: give a 'width' and a 'depth'"
            )

    @classmethod
    def around(
        cls, bounds: Iterable[float], factor: float | None, width: float | None, depth: float | None
    ) -> "Frame":
        """With the bounds in the middle. No factor: as large as fits. No side: as long as needed.

        >>> Frame.around((10, 10, 20, 20), None, 100, 60)
        Frame(width=100, depth=60, factor=6.0, corner=(6.666666666666666, 10.0))
        """
        west, south, east, north = map(float, bounds)
        across, up = max(east - west, 1e-9), max(north - south, 1e-9)
        factor = factor or min((width or np.inf) / across, (depth or np.inf) / up)
        width = width or round(across * factor, _DECIMALS)
        depth = depth or round(up * factor, _DECIMALS)
        corner = (west + east - width / factor) / 2, (south + north - depth / factor) / 2
        return cls(width, depth, factor, corner)

    @property
    def outline(self) -> shapely.Polygon:
        return shapely.box(0, 0, self.width, self.depth)

    def placed(self, outlines: Outlines) -> Outlines:
        if self.factor == 1 and self.corner == (0, 0):
            return outlines
        return shapely.transform(
            outlines, lambda points: ((points - self.corner) * self.factor).round(_DECIMALS) + 0.0
        )


def mended(outlines: Outlines, names: Sequence[str], ledger: Ledger) -> Outlines:
    """Valid areas. One that was no more than a line comes back empty."""
    outlines = outlines.copy()
    for index in np.flatnonzero(~shapely.is_valid(outlines)).tolist():
        whole = shapely.make_valid(outlines[index], method="structure", keep_collapsed=False)
        if not whole.is_empty:
            crossing = "ntersection" in shapely.is_valid_reason(outlines[index])
            fault = "the outline crossed or touched itself" if crossing else "a faulty hole"
            ledger.repair(names[index], fault)
        outlines[index] = whole
    return outlines


def clipped(
    shapes: Outlines, names: Sequence[str], to: shapely.Polygon, ledger: Ledger
) -> Outlines:
    """What lies in a box of each area or line, or None where nothing does."""
    shapes = shapes.copy()
    roomy = to.buffer(TOLERANCE, join_style="mitre")
    beyond = ~shapely.is_empty(shapes) & ~shapely.covers(to, shapes)
    for index in np.flatnonzero(beyond).tolist():
        rest = shapely.intersection(shapes[index], to)
        if rest.is_empty or shapely.get_dimensions(rest) < shapely.get_dimensions(shapes[index]):
            ledger.skip(names[index], OFF_THE_TABLE)
            shapes[index] = None
        else:
            if not roomy.covers(shapes[index]):  # a trim of mere rounding is no news
                ledger.clip(names[index])
            shapes[index] = rest
    return shapes


def features(
    outlines: Outlines, pieces: Sequence[Piece], ledger: Ledger, thinnest: float = THINNEST
) -> list[Feature]:
    """One feature for each polygon of valid areas, each with an id of its own."""
    for index in np.flatnonzero(shapely.is_empty(outlines)).tolist():
        ledger.skip(pieces[index].name, "an outline with no area")
    parts, owners = shapely.get_parts(outlines, return_index=True)
    if len(parts) > MOST_FEATURES:
        raise TableError(f"has {len(parts)} pieces, over the limit of {MOST_FEATURES}: crop it")
    areas = shapely.area(parts)
    thick = 2 * areas > thinnest * shapely.length(parts)
    for owner in owners[(areas > 0) & ~thick].tolist():
        ledger.skip(pieces[owner].name, f"a sliver, under {thinnest:g} cm thick")
    kept = [pieces[owner] for owner in owners[thick].tolist()]
    ids = distinct([piece.id for piece in kept])
    return [
        Feature(name, piece.kind, outline, piece.height)
        for name, piece, outline in zip(ids, kept, parts[thick], strict=True)
    ]


def distinct(ids: Sequence[str], taken: Iterable[str] = ()) -> list[str]:
    """The ids, with a number added to each that is taken or has come before.

    >>> distinct(["hall", "hall", "hall-2", "t1"], taken=["t1"])
    ['hall', 'hall-3', 'hall-2', 't1-2']
    """
    last = dict.fromkeys(taken, 1)
    used = {*ids, *last}
    result = []
    for wanted in ids:
        name = wanted
        if wanted in last:
            while name in used:
                last[wanted] += 1
                name = f"{wanted[:190]}-{last[wanted]}"
            used.add(name)
        last.setdefault(wanted, 1)
        result.append(name)
    return result

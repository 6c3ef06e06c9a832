"""Seeded layouts of terrain."""

import random
from collections.abc import Iterable, Sequence

import numpy as np
import shapely

from geometry import Pose
from terrain.errors import TableError
from terrain.limits import LONGEST
from terrain.table import Feature, Table, require_table

_TRIES_FOR_A_PIECE = 2000
_ADVICE = "use fewer pieces, less spacing or a larger table"


def scatter(
    table: Table,
    pieces: Sequence[Feature],
    seed: int,
    *,
    symmetric: bool = False,
    spacing: float = 4.0,
    margin: float = 4.0,
    keep_clear: Iterable[shapely.Geometry] = (),
) -> Table:
    """A table with pieces, each drawn about its own centre, added at random.

    They stand `spacing` apart, `margin` from the edges, and off the areas in `keep_clear`. A
    `symmetric` layout is the same from both sides: pieces go down in pairs, the second a copy of
    the first turned half a circle about the table's centre. An odd one left over stands at the
    centre, and must itself be symmetric.
    """
    require_table(table)
    if not all(isinstance(piece, Feature) for piece in pieces):
        raise TypeError("each of the pieces must be a Feature")
    for name, length in (("spacing", spacing), ("margin", margin)):
        if not 0 <= length <= LONGEST:
            raise TableError(f"the {name} must be from 0 to {LONGEST:,.0f} cm, not {length}")
    rng = random.Random(seed)
    placed: list[Feature] = []
    clear = shapely.union_all(list(keep_clear))
    inside = table.outline.buffer(-margin, join_style="mitre")
    standing = shapely.STRtree([feature.outline for feature in table.features])
    waiting, laid = list(pieces), shapely.STRtree([])
    # Twins take the shape of the first of their pair.
    shapes = [waiting[n - n % 2 * symmetric].outline for n in range(len(waiting))]
    _check_area(shapes, inside, spacing)

    def fits(outlines: list[shapely.Polygon]) -> bool:
        # What has been placed is itself symmetric, so the twin need not be tried against it.
        return (
            inside.contains(outlines[0])
            and not laid.query(outlines[0], "dwithin", spacing).size
            and not shapely.intersects(clear, outlines).any()
            and not shapely.dwithin(outlines[0], outlines[1:], spacing).any()
            and not standing.query(outlines, "dwithin", spacing).size
        )

    if symmetric and len(waiting) % 2:
        odd = waiting.pop()
        if odd.outline.hausdorff_distance(Pose(0, 0, 180).place(odd.outline)) > 1e-9:
            raise TableError(f"{odd.id!r} is left over for the centre, but is not symmetric")
        odd = odd.at(Pose(table.width / 2, table.depth / 2))
        if not fits([odd.outline]):
            raise TableError(
                f"{odd.id!r} is left over for the centre, where there is no room for it:"
                " use an even number of pieces"
            )
        placed.append(odd)

    step = 2 if symmetric else 1
    for index in range(0, len(waiting), step):
        piece, laid = waiting[index], shapely.STRtree([feature.outline for feature in placed])
        for _ in range(_TRIES_FOR_A_PIECE):
            # Half centimetres and steps of 15 degrees can be laid out with a ruler.
            x, y = (round(2 * rng.random() * size) / 2 for size in (table.width, table.depth))
            pose = Pose(x, y, 15 * int(24 * rng.random()))
            poses = [pose, Pose(table.width - x, table.depth - y, pose.facing + 180)][:step]
            outlines = [each.place(piece.outline) for each in poses]
            if fits(outlines):
                break
        else:
            raise TableError(
                f"there is no room for {piece.id!r} after {len(placed)} pieces: {_ADVICE}"
            )
        for twin, outline in zip(waiting[index : index + step], outlines, strict=True):
            placed.append(Feature(twin.id, piece.kind, outline, piece.height))
    return Table(table.width, table.depth, [*table.features, *placed], table.notes)


def _check_area(shapes: list[shapely.Polygon], inside: shapely.Polygon, spacing: float) -> None:
    """Pieces with half the spacing round each do not overlap, so their areas must add up."""
    room = inside.buffer(spacing / 2, join_style="mitre").area
    needed = shapely.area(shapely.buffer(np.array(shapes, object), spacing / 2)).sum()
    if needed > room * (1 + 1e-9):
        raise TableError(
            f"there is no room for the pieces, which need {needed:,.0f} cm² with their spacing,"
            f" and have {room:,.0f}: {_ADVICE}"
        )

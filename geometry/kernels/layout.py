"""How shapes lie in memory.

A point is a complex number, x + yj, so that subtraction is a vector and multiplication by a unit
number is a rotation. A shape is a run of convex pieces. A piece is a run of points, anticlockwise,
plus a radius: one point with a radius is a true disc.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Points: TypeAlias = NDArray[np.complex128]
Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.int64]
Records: TypeAlias = NDArray[Any]
Record: TypeAlias = Any


class Row(np.record):  # type: ignore[misc]
    """A record as plain Python sees it. Numpy's own `shape` would hide a field of that name."""

    def __getattribute__(self, name: str) -> Any:
        fields = np.void.__getattribute__(self, "dtype").names
        return self[name] if name in fields else np.void.__getattribute__(self, name)


def record_type(**fields: str) -> np.dtype[Any]:
    """A row whose fields read as attributes, compiled or not."""
    return np.dtype((Row, np.dtype(list(fields.items()), align=True)))


# `first` and `stop` bound a run of points (or of pieces); `centre` and `reach` are a circle that
# holds all of it, radius included. `owner` is the shape that a piece belongs to.
PIECE = record_type(
    centre="c16", reach="f8", radius="f8", height="f8", first="i8", stop="i8", owner="i8"
)
# A shape repeats its pieces' radius and their whole run of points, which spares a look at them.
SHAPE = record_type(
    centre="c16", reach="f8", radius="f8", first="i8", stop="i8", first_point="i8", stop_point="i8"
)

# A model on the table: which outline, where, and its heading as a unit number. `kind` is a bit
# that the game chooses and that queries mask; 0 is off the table. `reach` is about `at`.
FIGURE = record_type(at="c16", heading="c16", reach="f8", height="f8", shape="i8", kind="i8")

# Each point is stored as given, moved out by the tolerance, and moved in by twice the tolerance.
EXACT, GROWN, SHRUNK = 0, 1, 2


class Packed(NamedTuple):
    """Shapes as flat arrays. `points` has a row for each of EXACT, GROWN and SHRUNK."""

    points: Points
    pieces: Records
    shapes: Records


LANES = 16
"""How many circles are sifted at once."""


class Grid(NamedTuple):
    """Square cells, row by row. Cell c lists the pieces `entries[starts[c]:starts[c + 1]]`.

    `circles` repeats the circle round each entry, as rows of x and y from the origin and of reach,
    so that LANES of them can be tested at once. It runs on for that many past the last entry.
    """

    origin: complex
    cell: float
    columns: int
    rows: int
    starts: NDArray[np.int32]
    entries: NDArray[np.int32]
    circles: NDArray[np.float32]


class Layout(NamedTuple):
    """All that stands on a table: fixed terrain, and models as outlines with poses."""

    terrain: Packed
    grid: Grid
    outlines: Packed
    figures: Records


class Scratch(NamedTuple):
    """One thread's working memory: a stack of pieces, a list of indices, and pairs of numbers.

    The pairs are named for the `fans` of sight, and also serve as a heap or as a list of runs.
    """

    points: Points
    pieces: Records
    found: Indices
    fans: Floats


class ScratchFullError(Exception):
    """A kernel needs more working memory. Its caller grows the scratch and asks again."""

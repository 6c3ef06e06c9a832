"""A uniform grid over convex pieces, read a row at a time.

The cells of a row lie end to end in `entries`, so all that a strip crosses in one row is a single
run. A piece that spans several cells is listed in each. Cells are large, because a run is sifted
by vector instructions, LANES entries at a time.
"""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.indexing import lowest_bit, unsigned
from geometry.kernels.lanes import batch_of, bits_of, greater
from geometry.kernels.layout import EXACT, LANES, Grid, Packed
from geometry.kernels.vectors import cross, dot, scaled, unit
from geometry.tolerance import HAIR, TOLERANCE

Strip: TypeAlias = tuple[float, float, float, float, float, float]
"""A rectangle: its axis as x and y, and its bounds along and across that."""

Course: TypeAlias = tuple[float, float, float, float, float]
"""The columns that a strip crosses: from and to in row 0, the shift for each row, and its ends."""


@inlined
def clamped(cells: float, count: int) -> float:
    """The nearest place that is within so many cells."""
    return min(max(cells, 0.0), count - 1.0)


@inlined
def rows_of(grid: Grid, a: complex, b: complex, radius: float) -> tuple[int, int]:
    """The run of rows that the strip within `radius` of a segment crosses."""
    low = (min(a.imag, b.imag) - radius - grid.origin.imag) * (1.0 / grid.cell)
    high = (max(a.imag, b.imag) + radius - grid.origin.imag) * (1.0 / grid.cell)
    return int(clamped(low, grid.rows)), int(clamped(high, grid.rows)) + 1


@inlined
def course_of(grid: Grid, a: complex, b: complex, radius: float) -> Course:
    """The course of the strip within `radius` of a segment."""
    a, b = scaled(a - grid.origin, 1.0 / grid.cell), scaled(b - grid.origin, 1.0 / grid.cell)
    margin, rise = (radius + TOLERANCE) * (1.0 / grid.cell), b.imag - a.imag
    slope = (b.real - a.real) / math.copysign(max(abs(rise), HAIR / grid.cell), rise)
    middle, spread = a.real + slope * (0.5 - a.imag), abs(slope) * (0.5 + margin) + margin
    west = clamped(min(a.real, b.real) - margin, grid.columns)
    east = clamped(max(a.real, b.real) + margin, grid.columns)
    return middle - spread, middle + spread, slope, west, east


@inlined
def _cells_on(grid: Grid, row: int, course: Course) -> tuple[int, int]:
    low, high, slope, west, east = course
    first = int(min(max(low + slope * row, west), east))
    last = int(min(max(high + slope * row, west), east))
    return row * grid.columns + first, row * grid.columns + last + 1


@inlined
def entries_on(grid: Grid, row: int, course: Course) -> tuple[int, int]:
    """As `entries_of`, for a course that is already worked out."""
    first, stop = _cells_on(grid, row, course)
    return int(grid.starts[unsigned(first)]), int(grid.starts[unsigned(stop)])


@inlined
def entries_of(grid: Grid, row: int, a: complex, b: complex, radius: float) -> tuple[int, int]:
    """The run of `grid.entries` for the cells of one row that the strip crosses."""
    return entries_on(grid, row, course_of(grid, a, b, radius))


@inlined
def strip_of(grid: Grid, a: complex, b: complex, radius: float) -> Strip:
    """The rectangle that holds all within `radius` of a segment."""
    axis, a, b = unit(b - a), a - grid.origin, b - grid.origin
    back, front, middle = dot(axis, a) - radius, dot(axis, b) + radius, cross(axis, a)
    return axis.real, axis.imag, back, front, middle - radius, middle + radius


@inlined
def sift(grid: Grid, strip: Strip, first: int) -> int:
    """A bit for each of the next LANES entries whose circle may reach into a strip."""
    cos, sin, back, front, right, left = strip
    x, y = batch_of(grid.circles[0], first), batch_of(grid.circles[1], first)
    along, across = cos * x + sin * y, cos * y - sin * x
    outside = greater(greater(back - along, along - front), greater(right - across, across - left))
    return bits_of(outside <= batch_of(grid.circles[2], first))


@inlined
def lanes_up_to(first: int, stop: int) -> int:
    """A bit for each of the next LANES entries that comes before `stop`."""
    return (1 << min(stop - first, LANES)) - 1


@inlined
def next_sifted(grid: Grid, first: int, bits: int) -> tuple[int, int]:
    """The piece that the lowest of some sifted bits stands for, and the other bits."""
    return int(grid.entries[unsigned(first + lowest_bit(bits))]), bits & (bits - 1)


@inlined
def batches_of(grid: Grid, row: int, a: complex, b: complex, radius: float) -> tuple[range, int]:
    """Where each batch of a row's entries starts, and where the last stops. There is always one."""
    first, stop = entries_of(grid, row, a, b, radius)
    return range(first, max(stop, first + 1), LANES), stop


@kernel
def enter_pieces(packed: Packed, grid: Grid, filled: NDArray[np.int32]) -> None:
    """Count each cell's pieces into `filled`, and list them too once `grid.entries` has room."""
    points = packed.points[EXACT]
    for k in range(len(packed.pieces)):
        piece = packed.pieces[k]
        margin = piece.radius + 3 * TOLERANCE
        first_row, stop_row = rows_of(grid, piece.centre, piece.centre, piece.reach + margin)
        for row in range(first_row, stop_row):
            first_cell, stop_cell = len(filled), 0
            before = points[piece.stop - 1]
            for i in range(piece.first, piece.stop):
                low, high = rows_of(grid, before, points[i], margin)
                if low <= row < high:
                    first, stop = _cells_on(grid, row, course_of(grid, before, points[i], margin))
                    first_cell, stop_cell = min(first_cell, first), max(stop_cell, stop)
                before = points[i]
            for cell in range(first_cell, stop_cell):
                if len(grid.entries):
                    grid.entries[grid.starts[cell] + filled[cell]] = k
                filled[cell] += 1

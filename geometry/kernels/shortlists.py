"""Many strips through the grid at once.

One query at a time, most of the wait is for long chains of sums, for branches that cannot be
predicted and for pieces that are not in the cache. So a block of queries goes through short passes
that do not branch on what they find. They leave a shortlist, which is worked through in rounds:
each round draws one piece from every line, and drops the lines of the queries that are settled.

A line is one number: where its batch of entries starts, its query's place in the block, and the
sifted bits that are left.
"""

from typing import Any

from numpy.typing import NDArray

from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.grid import course_of, entries_on, lanes_up_to, rows_of, sift, strip_of
from geometry.kernels.indexing import lowest_bit, unsigned
from geometry.kernels.lanes import prefetch
from geometry.kernels.layout import (
    LANES,
    Grid,
    Indices,
    Points,
    Record,
    Records,
    ScratchFullError,
    record_type,
)

BLOCK = 128

# A column for each query. The caller fills in `ends` (x and y of each) and `radii`, and may keep
# `notes` of its own.
STRIPS = record_type(
    ends=f"(4,{BLOCK})f8",
    radii=f"({BLOCK},)f8",
    notes=f"(7,{BLOCK})f8",
    courses=f"(5,{BLOCK})f8",
    rectangles=f"(6,{BLOCK})f8",
    rows=f"(2,{BLOCK})i8",
)

LINE_BITS = (1 << LANES) - 1


@inlined
def query_of(line: int) -> int:
    """The place in its block of the query that a line belongs to."""
    return (line >> LANES) & (BLOCK - 1)


@inlined
def add_run(lines: Indices, count: int, query: int, first: int, stop: int) -> int:
    """Add lines that hold all of a run of entries, and return the new count."""
    while True:
        if count >= len(lines):
            raise ScratchFullError
        lines[unsigned(count)] = first << 32 | query << LANES | lanes_up_to(first, stop)
        count += first < stop
        first += LANES
        if first >= stop:
            return count


@inlined
def set_strip(strips: Record, query: int, a: complex, b: complex, radius: float) -> None:
    own = unsigned(query)
    strips.ends[0, own], strips.ends[1, own] = a.real, a.imag
    strips.ends[2, own], strips.ends[3, own] = b.real, b.imag
    strips.radii[own] = radius


@inlined
def ends_of(strips: Record, query: int) -> tuple[complex, complex]:
    ends, own = strips.ends, unsigned(query)
    return complex(ends[0, own], ends[1, own]), complex(ends[2, own], ends[3, own])


@inlined
def _plan(grid: Grid, strips: Record, queries: int) -> None:
    """The compiler does several queries at once, because each number has a row to itself."""
    for query in range(min(queries, BLOCK)):
        (a, b), radius = ends_of(strips, query), strips.radii[query]
        strips.rows[0, query], strips.rows[1, query] = rows_of(grid, a, b, radius)
        course, rectangle = course_of(grid, a, b, radius), strip_of(grid, a, b, radius)
        for n in range(5):
            strips.courses[n, query] = course[n]
        for n in range(6):
            strips.rectangles[n, query] = rectangle[n]


@inlined
def _list_rows(strips: Record, queries: int, rows: Indices) -> int:
    """Few strips cross more than four rows, so four are always written."""
    count = 0
    for query in range(queries):
        first, stop = strips.rows[0, query], strips.rows[1, query]
        if count + stop - first + 4 > len(rows):
            raise ScratchFullError
        for n in range(4):
            rows[unsigned(count + n)] = (first + n) << 32 | query << LANES
        for n in range(4, stop - first):
            rows[unsigned(count + n)] = (first + n) << 32 | query << LANES
        count += stop - first
    return count


@inlined
def _list_batches(grid: Grid, strips: Record, rows: Indices, lines: Indices) -> int:
    count = 0
    for row in rows:
        query = query_of(row)
        c = strips.courses[:, query]
        first, stop = entries_on(grid, row >> 32, (c[0], c[1], c[2], c[3], c[4]))
        count = add_run(lines, count, query, first, stop)
    return count


@kernel
def shortlist(grid: Grid, strips: Record, queries: int, lines: Indices, spare: Indices) -> int:
    """Write lines for the pieces that may reach into each strip, and return their count."""
    _plan(grid, strips, queries)
    rows = spare[: _list_rows(strips, queries, spare)]
    kept = 0
    for line in lines[: _list_batches(grid, strips, rows, lines)]:
        r = strips.rectangles[:, query_of(line)]
        bits = line & sift(grid, (r[0], r[1], r[2], r[3], r[4], r[5]), line >> 32)
        lines[unsigned(kept)] = line & ~LINE_BITS | bits
        kept += bits != 0
    return kept


@inlined
def draw(
    grid: Grid, pieces: Records, points: Points, lines: Indices, count: int, drawn: Indices
) -> None:
    """List the next piece of each line, and start to fetch it."""
    for n in range(unsigned(count)):
        drawn[n] = grid.entries[unsigned((lines[n] >> 32) + lowest_bit(lines[n]))]
        prefetch(pieces, drawn[n])
    for n in range(unsigned(count)):
        piece = pieces[unsigned(drawn[n])]
        prefetch(points, piece.first)
        prefetch(points, piece.stop - 1)


@inlined
def keep_open(lines: Indices, count: int, answers: NDArray[Any], settled: int) -> int:
    """Strike off the pieces just drawn, and the queries with a `settled` answer."""
    kept = 0
    for n in range(unsigned(count)):
        line = lines[n] & (lines[n] - 1)
        lines[unsigned(kept)] = line
        kept += (line & LINE_BITS != 0) & (answers[unsigned(query_of(line))] != settled)
    return kept

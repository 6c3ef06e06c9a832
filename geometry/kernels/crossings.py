"""How much of a segment lies over some polygons, which may share sides or overlap.

Each crossing is a run of fractions of the segment. They are kept in order in `scratch.fans`.
"""

from geometry.kernels.compiler import inlined
from geometry.kernels.indexing import run_of
from geometry.kernels.layout import Floats, Points, Record, ScratchFullError
from geometry.kernels.vectors import cross


@inlined
def add_crossing(
    runs: Floats, count: int, points: Points, piece: Record, a: complex, b: complex
) -> int:
    """Add the run that is in or on a polygon, if there is one, and return the new count."""
    enters, leaves, before = 0.0, 1.0, points[piece.stop - 1]
    for i in run_of(piece):
        side = points[i] - before
        at_a, at_b = cross(side, a - before), cross(side, b - before)
        if at_a < 0.0:
            enters = max(enters, at_a / (at_a - at_b) if at_b > 0.0 else 1.0)
        elif at_b < 0.0:
            leaves = min(leaves, at_a / (at_a - at_b))
        before = points[i]
    if enters >= leaves:
        return count
    if count >= len(runs):
        raise ScratchFullError
    slot = count
    while slot > 0 and runs[slot - 1, 0] > enters:
        runs[slot, 0], runs[slot, 1] = runs[slot - 1, 0], runs[slot - 1, 1]
        slot -= 1
    runs[slot, 0], runs[slot, 1] = enters, leaves
    return count + 1


@inlined
def share_crossed(runs: Floats, count: int) -> float:
    """The share of the segment that is in any of the runs."""
    share = done = 0.0
    for n in range(count):
        share += max(runs[n, 1] - max(runs[n, 0], done), 0.0)
        done = max(done, runs[n, 1])
    return min(share, 1.0)

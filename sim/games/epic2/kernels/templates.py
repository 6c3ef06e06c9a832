"""What lies under a template, which is any convex polygon or point grown by a radius."""

from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.convex import holds, pieces_within
from geometry.kernels.indexing import add_index, add_once
from geometry.kernels.layout import EXACT, Layout, Packed, Points, Scratch
from geometry.kernels.stack import lay_corners, lay_figure
from geometry.kernels.vectors import within
from geometry.tolerance import TOLERANCE


@inlined
def _lay_template(scratch: Scratch, corners: Points, radius: float) -> None:
    """Its edge counts, so it grows by the tolerance."""
    lay_corners(scratch, 0, corners, radius + TOLERANCE)


@kernel
def list_caught(
    scratch: Scratch, layout: Layout, corners: Points, radius: float, kinds: int, by_touch: int
) -> int:
    """List the figures of some kinds with centres under it. Those `by_touch` need only touch."""
    _lay_template(scratch, corners, radius)
    points, pieces, count = scratch.points, scratch.pieces, 0
    for n in range(len(layout.figures)):
        figure = layout.figures[n]
        near = within(pieces[0].centre, figure.at, pieces[0].reach + figure.reach)
        if figure.kind & kinds == 0 or not near:
            continue
        caught = holds(points, pieces[0], figure.at)
        if figure.kind & by_touch:
            for k in range(1, lay_figure(scratch, 1, layout.outlines, layout.figures, n, 0.0)):
                caught |= pieces_within(points, pieces[0], points, pieces[k], 0.0)
        if caught:
            count = add_index(scratch.found, count, n)
    return count


@kernel
def list_touched(scratch: Scratch, terrain: Packed, corners: Points, radius: float) -> int:
    """List the terrain shapes that it touches."""
    _lay_template(scratch, corners, radius)
    count = 0
    for k in range(len(terrain.pieces)):
        piece = terrain.pieces[k]
        if pieces_within(scratch.points, scratch.pieces[0], terrain.points[EXACT], piece, 0.0):
            count = add_once(scratch.found, count, piece.owner)
    return count

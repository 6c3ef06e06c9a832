"""Questions about several models of a layout at once."""

from geometry.kernels.compiler import kernel
from geometry.kernels.convex import pieces_within
from geometry.kernels.gaps import fill_chain
from geometry.kernels.indexing import add_index
from geometry.kernels.layout import Floats, Indices, Layout, Packed, Records, Scratch
from geometry.kernels.stack import lay_figure, lay_shape
from geometry.kernels.vectors import within
from geometry.tolerance import TOLERANCE


@kernel
def longest_link(
    scratch: Scratch,
    layout: Layout,
    members: Indices,
    shapes: Records,
    parents: Indices,
    links: Floats,
) -> tuple[float, int, int]:
    """The widest gap that a chain must bridge, and the places in `members` of the two it parts.

    A member is a model, or ~index for a piece of terrain.
    """
    top = 0
    for m in range(len(members)):
        shapes[m].first, n = top, members[m]
        if n >= 0:
            shapes[m].centre, shapes[m].reach = layout.figures[n].at, layout.figures[n].reach
            top = lay_figure(scratch, top, layout.outlines, layout.figures, n, 0.0)
        else:
            piece = layout.terrain.shapes[~n]
            shapes[m].centre, shapes[m].reach = piece.centre, piece.reach
            top = lay_shape(scratch, top, layout.terrain, ~n, 0j, 1.0 + 0.0j, 0.0)
        shapes[m].stop = top
        first, last = scratch.pieces[shapes[m].first], scratch.pieces[top - 1]
        shapes[m].first_point, shapes[m].stop_point = first.first, last.stop
        shapes[m].radius = first.radius
    points = scratch.points.reshape((1, len(scratch.points)))
    fill_chain(Packed(points, scratch.pieces, shapes), parents, links)
    longest = 0
    for m in range(len(members)):
        if links[m] > links[longest]:
            longest = m
    return links[longest], longest, parents[longest]


@kernel
def list_under(
    scratch: Scratch, layout: Layout, template: int, at: complex, heading: complex
) -> int:
    """List in `scratch.found` the models that one of the outlines touches at a pose."""
    points, pieces = scratch.points, scratch.pieces
    parts = lay_shape(scratch, 0, layout.outlines, template, at, heading, 0.0)
    circle = layout.outlines.shapes[template]
    count = 0
    for n in range(len(layout.figures)):
        figure = layout.figures[n]
        reach = circle.reach + figure.reach + TOLERANCE
        if figure.kind == 0 or not within(at + circle.centre * heading, figure.at, reach):
            continue
        touched = False
        for k in range(parts, lay_figure(scratch, parts, layout.outlines, layout.figures, n, 0.0)):
            for part in range(parts):
                touched |= pieces_within(points, pieces[part], points, pieces[k], TOLERANCE)
        if touched:
            count = add_index(scratch.found, count, n)
    return count

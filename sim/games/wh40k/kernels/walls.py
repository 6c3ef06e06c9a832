"""What stands between two models, for each of the three questions that the rules ask."""

import math
from typing import NamedTuple

from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.convex import holds, pieces_within
from geometry.kernels.corridor import corridor_of, gather, lie_of
from geometry.kernels.indexing import listed
from geometry.kernels.layout import (
    EXACT,
    Grid,
    Indices,
    Packed,
    Record,
    Records,
    Scratch,
    record_type,
)
from geometry.kernels.sight import SIGHT_SWELL, TARGET_SWELL
from geometry.kernels.stack import lay_figure, lay_wall
from geometry.kernels.vectors import near_segment, within
from geometry.tolerance import HAIR, HEIGHT_ERROR, TOLERANCE

# What a terrain shape is, as bits. Hills, buildings and debris are SOLID.
SOLID, BARRICADE, WOODS, RUIN, CRATER = 1, 2, 4, 8, 16
# What a model is, as bits.
SCREEN, TOWERING, AIRCRAFT = 1, 2, 4
# The questions: is any of it seen, is all of it, and does terrain that gives cover hide any?
VISIBLE, FULLY_VISIBLE, OBSCURED = 0, 1, 2
OUTSIDE, PARTLY_IN, WHOLLY_IN = 0, 1, 2
SHUT = -1

BODY = record_type(stature="f8", unit="i8", traits="i8")


class View(NamedTuple):
    """A table as sight needs it. `edges` and `roles` go by terrain shape, `bodies` by figure."""

    terrain: Packed
    grid: Grid
    edges: Packed
    roles: Indices
    spot: Packed
    """One point."""
    outlines: Packed
    figures: Records
    bodies: Records


@inlined
def sole_of(view: View, n: int) -> float:
    """The height of a model's lowest part, which is just clear of what it stands on."""
    return float(view.figures[n].height - view.bodies[n].stature + HEIGHT_ERROR)


@inlined
def _meets(scratch: Scratch, base: int, top: int, packed: Packed, s: int) -> bool:
    for k in range(packed.shapes[s].first, packed.shapes[s].stop):
        for mine in scratch.pieces[base:top]:
            if pieces_within(scratch.points, mine, packed.points[EXACT], packed.pieces[k], HAIR):
                return True
    return False


@kernel
def footing(scratch: Scratch, top: int, view: View, n: int, s: int) -> int:
    """How much of a figure's base is in a terrain shape. The stack is spare from `top`."""
    figure, shape = view.figures[n], view.terrain.shapes[s]
    if not within(figure.at, shape.centre, figure.reach + shape.reach):
        return OUTSIDE
    stop = lay_figure(scratch, top, view.outlines, view.figures, n, TARGET_SWELL)
    if not _meets(scratch, top, stop, view.terrain, s):
        return OUTSIDE
    return PARTLY_IN if _meets(scratch, top, stop, view.edges, s) else WHOLLY_IN


@kernel
def wholly_in(scratch: Scratch, view: View, n: int, roles: int) -> int:
    """The first terrain shape with one of some roles that holds all of a figure's base, or -1."""
    at, best = view.figures[n].at, -1
    count, _ = gather(view.terrain, view.grid, scratch.found, at, 0.0, at, 0.0, math.inf)
    for k in scratch.found[:count]:
        s = view.terrain.pieces[k].owner
        wanted = view.roles[s] & roles != 0 and not 0 <= best <= s
        if wanted and footing(scratch, 0, view, n, s) == WHOLLY_IN:
            best = s
    return best


@inlined
def _ruin_blocks(
    scratch: Scratch, top: int, view: View, s: int, m: int, n: int, question: int
) -> bool:
    traits = view.bodies[m].traits
    if (traits | view.bodies[n].traits) & AIRCRAFT:
        return False
    sees_out = PARTLY_IN if traits & TOWERING else WHOLLY_IN
    seen_in = PARTLY_IN if question == VISIBLE else WHOLLY_IN
    return (
        footing(scratch, top, view, m, s) < sees_out and footing(scratch, top, view, n, s) < seen_in
    )


@inlined
def _height_of(
    scratch: Scratch, top: int, view: View, piece: Record, m: int, n: int, question: int
) -> float:
    """How high a piece of terrain blocks the sight of `m` at `n`."""
    role = view.roles[piece.owner]
    if role == RUIN:
        blocks = _ruin_blocks(scratch, top, view, piece.owner, m, n, question)
    elif role == WOODS:
        exempt = (view.bodies[m].traits | view.bodies[n].traits) & (TOWERING | AIRCRAFT)
        blocks = question != VISIBLE and not exempt
        blocks = blocks and footing(scratch, top, view, m, piece.owner) != WHOLLY_IN
    else:
        return float(piece.height) if role & (SOLID | BARRICADE) else -math.inf
    return math.inf if blocks else -math.inf


@inlined
def _gives_cover(view: View, s: int, barricades: Indices) -> bool:
    return bool(view.roles[s] != BARRICADE) or listed(barricades, s)


@inlined
def _solid_beneath(view: View, pieces: Indices, n: int) -> bool:
    """Whether a figure stands on one of some pieces, such as a hill, and not on a ruin's floor."""
    for k in pieces:
        piece = view.terrain.pieces[k]
        solid = view.roles[piece.owner] & (SOLID | BARRICADE) != 0
        bears = solid and piece.height + 2 * HEIGHT_ERROR >= sole_of(view, n)
        if bears and holds(view.terrain.points[EXACT], piece, view.figures[n].at):
            return True
    return False


@inlined
def _lay_screens(
    scratch: Scratch, top: int, view: View, near: Indices, m: int, n: int, question: int, low: float
) -> int:
    """Lay the models of other units that are in the way, and reach as high as `low`."""
    this, that = view.figures[m], view.figures[n]
    width = max(this.reach, that.reach) + 2 * TOLERANCE
    floor = min(sole_of(view, m), sole_of(view, n)) + TOLERANCE
    for k in range(len(view.figures)):
        other, body = view.figures[k], view.bodies[k]
        if other.kind == 0 or not body.traits & SCREEN or other.height + TOLERANCE < low:
            continue
        mate = body.unit == view.bodies[n].unit and question != VISIBLE
        if k == n or mate or body.unit == view.bodies[m].unit:
            continue
        between = near_segment(this.at, that.at, other.at, other.reach + width)
        if between and (sole_of(view, k) <= floor or _solid_beneath(view, near, k)):
            top = lay_figure(scratch, top, view.outlines, view.figures, k, SIGHT_SWELL)
    return top


@kernel
def lay_walls(
    scratch: Scratch, view: View, m: int, n: int, question: int, barricades: Indices, hurry: bool
) -> int:
    """Lay what may block the sight of `m` at `n`, owned by its terrain shape or by ~figure.

    For OBSCURED no model counts, and only the listed `barricades`. In a `hurry` it returns SHUT
    on finding one piece that hides all of the target.
    """
    this, that, terrain = view.figures[m], view.figures[n], view.terrain
    low = min(this.height, that.height if question == VISIBLE else sole_of(view, n))
    ends = this.at, this.reach, that.at, that.reach
    count, _ = gather(terrain, view.grid, scratch.found, *ends, math.inf)
    near, top = scratch.found[:count], 0
    for k in near:
        piece = terrain.pieces[k]
        if question == OBSCURED and not _gives_cover(view, piece.owner, barricades):
            continue
        height = _height_of(scratch, top, view, piece, m, n, question)
        tall = hurry and height >= max(this.height, that.height)
        if tall and lie_of(terrain.points[EXACT], piece, this.at, corridor_of(*ends))[1]:
            return SHUT
        if height + TOLERANCE >= low:
            top = lay_wall(scratch, top, terrain, k, SIGHT_SWELL)
            scratch.pieces[top - 1].height = height
    if question == OBSCURED:
        return top
    return _lay_screens(scratch, top, view, near, m, n, question, low)

"""Whether all of a model is seen, with true heights, among walls already laid on the stack.

Raising a point never hides it, so a model's sides are all seen if the rim of its base is. The
search walks round that rim. It passes a stretch once it holds an eye, a point of the observer's
top, such that no wall enters the solid between the eye and the stretch. Failing that it asks for a
line to the stretch's middle, which gives either a hidden point or a new eye, and shortens its step.

So it says "hidden" only with a point in hand, and misses no hidden stretch longer than RIM_ERROR.
"""

import math
from typing import TypeAlias

from geometry.kernels.arcs import ALL_ROUND
from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.convex import holds, pieces_within, rim
from geometry.kernels.heights import line_over
from geometry.kernels.layout import SHRUNK, Record, Scratch
from geometry.kernels.sight import TARGET_SWELL
from geometry.kernels.slopes import Climb, share_under
from geometry.kernels.stack import add_corner, begin, finish
from geometry.kernels.vectors import leftward, mix, rotation, scaled, unit, within
from geometry.tolerance import HAIR, TOLERANCE
from sim.games.wh40k.kernels.walls import RUIN, View, sole_of

RIM_ERROR = 10 * TOLERANCE

Box: TypeAlias = tuple[complex, complex, complex, complex]
"""Four corners round a stretch of rim."""


@kernel
def cuts(
    scratch: Scratch, walls: int, k: int, eye: complex, eye_z: float, box: Box, z: float
) -> bool:
    """Whether wall `k` stops any line from an eye to a level box."""
    wall = scratch.pieces[k]
    share = share_under(Climb(walls, min(eye_z, z), max(eye_z, z)), wall.height, TOLERANCE)
    if share < 0.0:
        return False
    under = begin(scratch, walls, 8)
    for corner in box:
        low, high = (corner, eye) if z <= eye_z else (eye, corner)
        add_corner(scratch, under, low)
        add_corner(scratch, under, mix(low, high, share))
    finish(scratch, under)
    return pieces_within(scratch.points, under, scratch.points, wall, HAIR)


@inlined
def _sees_box(scratch: Scratch, walls: int, eye: complex, eye_z: float, box: Box, z: float) -> bool:
    k = 0
    while k < walls and not cuts(scratch, walls, k, eye, eye_z, box, z):
        k += 1
    return k == walls


@kernel
def _open_ruins(scratch: Scratch, walls: int, view: View, point: complex, box: Box) -> bool:
    """Let no ruin hide a point that is in it. Says whether that holds for all of a box too."""
    laid, steady = scratch.pieces[:walls], True
    for wall in laid:
        if wall.owner >= 0 and view.roles[wall.owner] == RUIN:
            wall.height = math.inf
    for wall in laid:
        if (
            wall.owner >= 0
            and view.roles[wall.owner] == RUIN
            and holds(scratch.points, wall, point)
        ):
            for corner in box:
                steady &= holds(scratch.points, wall, corner)
            for other in laid:
                if other.owner == wall.owner:
                    other.height = -math.inf
    return steady


@kernel
def _eye_on(
    scratch: Scratch, walls: int, view: View, m: int, point: complex, z: float
) -> tuple[bool, complex]:
    """A point of a figure's top that sees another point."""
    this = view.figures[m]
    source, target = (this.shape, this.at, this.heading), (0, point, 1.0 + 0.0j)
    seen, eye, _ = line_over(
        scratch, walls, view.outlines, source, this.height, view.spot, target, z, ALL_ROUND
    )
    return seen, eye


@inlined
def _on_rim(view: View, figure: Record, piece: Record, side: int, along: float) -> complex:
    """A point some way along one side of a base. A round base's sides are its quarters."""
    points, corners = view.outlines.points[SHRUNK], piece.stop - piece.first
    if piece.radius > 0.0:
        spoke = scaled(rotation(90.0 * (side + along)), piece.radius + TARGET_SWELL)
        return complex(figure.at + spoke)
    local = mix(points[piece.first + side], points[piece.first + (side + 1) % corners], along)
    return complex(figure.at + local * figure.heading)


@inlined
def outermost(view: View, n: int, direction: complex) -> complex:
    """The point of a figure's base that lies farthest along a unit direction, a hair inside it."""
    figure = view.figures[n]
    piece = view.outlines.pieces[view.outlines.shapes[figure.shape].first]
    local = rim(view.outlines.points[SHRUNK], piece, direction * figure.heading.conjugate())
    inset = scaled(direction, TARGET_SWELL if piece.radius > 0.0 else 0.0)
    return complex(figure.at + local * figure.heading + inset)


@kernel
def hidden_point(scratch: Scratch, walls: int, view: View, m: int, n: int) -> tuple[bool, complex]:
    """A point of the rim of `n`'s base that no part of `m` sees.

    The walls are left as they are for that point.
    """
    if walls == 0:
        return False, 0j
    this, that, z = view.figures[m], view.figures[n], sole_of(view, n)
    back, eye = unit(this.at - that.at), this.at
    # What is hidden nearly always includes a flank or the front.
    for direction in (leftward(back), -leftward(back), back):
        point = outermost(view, n, direction)
        _open_ruins(scratch, walls, view, point, (point, point, point, point))
        seen, eye = _eye_on(scratch, walls, view, m, point, z)
        if not seen:
            return True, point
    shape = view.outlines.shapes[that.shape]
    for piece in view.outlines.pieces[shape.first : shape.stop]:
        for side in range(4 if piece.radius > 0.0 else piece.stop - piece.first):
            done, step = 0.0, 1.0
            while done < 1.0:
                step = min(step, 1.0 - done)
                start = _on_rim(view, that, piece, side, done)
                middle = _on_rim(view, that, piece, side, done + step / 2)
                end = _on_rim(view, that, piece, side, done + step)
                bulge = middle - mix(start, end, 0.5)
                box = (start, end, end + bulge, start + bulge)
                steady = _open_ruins(scratch, walls, view, middle, box)
                passed = steady and _sees_box(scratch, walls, eye, this.height, box, z)
                if not passed:
                    seen, eye = _eye_on(scratch, walls, view, m, middle, z)
                    if not seen:
                        return True, middle
                    passed = within(start, end, RIM_ERROR / 2) or (
                        steady and _sees_box(scratch, walls, eye, this.height, box, z)
                    )
                # A third, since the new eye may see no further than the middle.
                done, step = (done + step, 2 * step) if passed else (done, step / 3)
    return False, 0j

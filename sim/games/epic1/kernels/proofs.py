"""The evidence behind a verdict: the line of range, a free line, and what is in the way."""

import math

from geometry.kernels.compiler import kernel
from geometry.kernels.convex import pieces_within
from geometry.kernels.indexing import add_once
from geometry.kernels.layout import Indices, Layout, Points, Scratch
from geometry.kernels.stack import add_corner, begin, finish, lay_shape
from sim.games.epic1.kernels.kinds import HARD_COVER, UNSEEN, standing
from sim.games.epic1.kernels.obstructions import lay_blockers, lay_covers, survey
from sim.games.epic1.kernels.shots import Arms, arc_of, eye_of, eyes_of, measure, reach_of
from sim.games.epic1.kernels.verdicts import cover_of, line_to


@kernel
def _list_between(
    scratch: Scratch, walls: int, sources: int, top: int, point: complex, culprits: Indices
) -> int:
    """List the owners of the walls that cross a line from the source to a point or later piece."""
    points, pieces = scratch.points, scratch.pieces
    # Distance reads only the farthest corners, so loose corners stand for their convex hull.
    spanned = begin(scratch, top, pieces[top - 1].stop - pieces[walls].first + 1)
    add_corner(scratch, spanned, point)
    for i in range(pieces[walls].first, pieces[top - 1].stop):
        add_corner(scratch, spanned, points[i])
    for k in range(sources, top):
        spanned.radius = max(spanned.radius, pieces[k].radius)
    finish(scratch, spanned)
    count = 0
    for wall in range(walls):
        if pieces_within(points, spanned, points, pieces[wall], 0.0):
            count = add_once(culprits, count, pieces[wall].owner)
    return count


@kernel
def prove(
    scratch: Scratch,
    layout: Layout,
    arms: Arms,
    g: int,
    shooter: int,
    aimed_at: int,
    any_way: bool,
    marks: Points,
    culprits: Indices,
) -> tuple[bool, float, bool, bool, int]:
    """Every test of a shot, even after one has failed. `any_way` lifts the weapon's arc.

    Returns whether it is in arc, its range, whether it is seen, whether it has cover, and how many
    `culprits` there are. `marks` gets the ends of the range, those of a free line, and a hidden
    point. Out of arc, the rest is judged as if the weapon could point at the target. `culprits`
    has room for every figure and every piece of terrain.
    """
    gun, them = arms.guns[g], layout.figures[aimed_at]
    firer, target = standing(layout, shooter), standing(layout, aimed_at)
    all_round = (firer.at, firer.heading, 360.0)
    arc = all_round if any_way else arc_of(gun, firer)
    distance, marks[0], marks[1] = measure(scratch, layout, gun, firer, target, arc)
    in_arc = distance < math.inf
    if not in_arc:
        arc = all_round
    if not (in_arc and arms.range_in_arc):
        distance, marks[0], marks[1] = measure(scratch, layout, gun, firer, target, all_round)

    eye, reach = eye_of(arms, gun, firer), reach_of(layout, arms, target)
    count, _ = survey(
        scratch, layout, eyes_of(layout, arms, gun, firer), firer, them.at, reach, math.inf
    )
    walls = lay_blockers(scratch, layout, arms, count, firer, target)
    seen, marks[2], marks[3] = line_to(scratch, walls, layout, arms, gun, firer, target, arc)
    cover, marks[4] = False, them.at
    if (firer.kind | target.kind) & UNSEEN or (seen and target.kind & HARD_COVER):
        return in_arc, distance, seen, seen, 0
    if seen:
        walls = lay_covers(scratch, layout, arms, count, firer, target)
        cover, marks[4] = cover_of(scratch, walls, layout, arms, gun, firer, target)
        if not cover:
            return in_arc, distance, True, False, 0
    if not seen:
        eye = eyes_of(layout, arms, gun, firer)
    top = sources = lay_shape(scratch, walls, layout.outlines, eye, firer.at, firer.heading, 0.0)
    if not seen:
        top = lay_shape(scratch, sources, layout.outlines, them.shape, them.at, them.heading, 0.0)
    count = _list_between(scratch, walls, sources, top, marks[4], culprits)
    return in_arc, distance, seen, cover, count

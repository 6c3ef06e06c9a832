"""The verdict on a shot: arc, then range, sight and cover."""

import math

from geometry.kernels.arcs import ALL_ROUND, Arc
from geometry.kernels.compiler import kernel
from geometry.kernels.layout import Floats, Indices, Layout, Record, Scratch
from geometry.kernels.views import covered_point, sight_line
from geometry.tolerance import TOLERANCE
from sim.games.epic1.kernels.kinds import HARD_COVER, TITAN, UNSEEN, Standing, standing
from sim.games.epic1.kernels.obstructions import lay_blockers, lay_covers, survey_shot
from sim.games.epic1.kernels.shots import Arms, arc_of, eye_of, face_of, range_to

OUT_OF_ARC, OUT_OF_RANGE, BLOCKED, IN_COVER, EXPOSED = range(5)


@kernel
def line_to(
    scratch: Scratch,
    walls: int,
    layout: Layout,
    arms: Arms,
    gun: Record,
    firer: Standing,
    target: Standing,
    arc: Arc,
) -> tuple[bool, complex, complex]:
    """A free line to the part of the target in an arc, past the walls from `lay_blockers`."""
    if (firer.kind | target.kind) & UNSEEN:
        return False, 0j, 0j
    eye = (eye_of(arms, gun, firer), firer.at, firer.heading)
    face = (face_of(layout, arms, target), target.at, target.heading)
    outlines = layout.outlines
    if firer.kind & TITAN:  # its head must see the target too
        head = (int(arms.giants[layout.figures[firer.figure].shape].head), firer.at, firer.heading)
        if not sight_line(scratch, walls, outlines, head, outlines, face, ALL_ROUND)[0]:
            return False, 0j, 0j
    return sight_line(scratch, walls, outlines, eye, outlines, face, arc)


@kernel
def cover_of(
    scratch: Scratch,
    walls: int,
    layout: Layout,
    arms: Arms,
    gun: Record,
    firer: Standing,
    target: Standing,
) -> tuple[bool, complex]:
    """A point of the target that the walls from `lay_covers` hide."""
    if walls == 0:
        return False, 0j
    eye = (eye_of(arms, gun, firer), firer.at, firer.heading)
    hull = (face_of(layout, arms, target), target.at, target.heading)
    return covered_point(scratch, walls, layout.outlines, eye, layout.outlines, hull)


@kernel
def sight_among(
    scratch: Scratch,
    layout: Layout,
    arms: Arms,
    count: int,
    gun: Record,
    firer: Standing,
    target: Standing,
) -> int:
    """BLOCKED, IN_COVER or EXPOSED, once `survey` has gathered so many pieces."""
    walls = lay_blockers(scratch, layout, arms, count, firer, target)
    if not line_to(scratch, walls, layout, arms, gun, firer, target, arc_of(gun, firer))[0]:
        return BLOCKED
    if target.kind & HARD_COVER:
        return IN_COVER
    walls = lay_covers(scratch, layout, arms, count, firer, target)
    covered, _ = cover_of(scratch, walls, layout, arms, gun, firer, target)
    return IN_COVER if covered else EXPOSED


@kernel
def fill_verdicts(
    scratch: Scratch,
    first: int,
    stop: int,
    layout: Layout,
    arms: Arms,
    shots: Indices,
    verdicts: Indices,
    ranges: Floats,
) -> None:
    """Judge rows of gun, firer and target, with the models where they stand."""
    for n in range(first, stop):
        firer, target = standing(layout, shots[n, 1]), standing(layout, shots[n, 2])
        gun = arms.guns[shots[n, 0]]
        ranges[n] = range_to(scratch, layout, arms, gun, firer, target)
        if ranges[n] > gun.reach + TOLERANCE:
            verdicts[n] = OUT_OF_ARC if ranges[n] == math.inf else OUT_OF_RANGE
            continue
        count, shut = survey_shot(scratch, layout, arms, gun, firer, target)
        verdicts[n] = (
            BLOCKED if shut else sight_among(scratch, layout, arms, count, gun, firer, target)
        )

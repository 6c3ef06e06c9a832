"""What all of a model's weapons can do to a target: exactly, or roughly for a first sift."""

import math

from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.layout import GROWN, Floats, Indices, Layout, Record, Scratch
from geometry.kernels.segments import blocker, crosses
from geometry.kernels.vectors import leftward, length, scaled, unit, within
from geometry.tolerance import TOLERANCE
from sim.games.epic1.kernels.kinds import (
    HARD_COVER,
    INSIDE,
    SILENT,
    STAND,
    UNSEEN,
    Standing,
    standing,
)
from sim.games.epic1.kernels.obstructions import survey_shot
from sim.games.epic1.kernels.shots import Arms, range_to
from sim.games.epic1.kernels.verdicts import BLOCKED, EXPOSED, IN_COVER, sight_among

HOLDS_FIRE, FIRST_FIRE, SNAP_FIRE = -1, 0, 1
"""Stances, as the odds are laid out."""

EXACTLY = -1
"""Given for `walls`, it asks for the exact chances."""

# Cover, as the odds are laid out.
_SOFT, _HARD = 1, 2

# To a rough look a model is a disc, of this share of the circle that holds it.
_BULK = 0.75


@inlined
def _out_of_arc(gun: Record, firer: Standing, at: complex, radius: float) -> bool:
    """Whether a circle is certainly outside an arc. One of over 180° is never ruled out here."""
    off = (at - firer.at) * (firer.heading * gun.bearing).conjugate()
    beyond = abs(off.imag) * gun.edge.real - off.real * gun.edge.imag
    return bool(gun.width <= 180.0 and beyond > radius + 2 * TOLERANCE)


@kernel
def _aim(
    scratch: Scratch, layout: Layout, arms: Arms, gun: Record, firer: Standing, target: Standing
) -> tuple[int, float]:
    """A shot's sight and range, as in `fill_verdicts`, but with the cheapest refusals first."""
    count, shut = survey_shot(scratch, layout, arms, gun, firer, target)
    if shut:
        return BLOCKED, math.inf
    distance = range_to(scratch, layout, arms, gun, firer, target)
    if distance > gun.reach + TOLERANCE:
        return BLOCKED, distance
    return sight_among(scratch, layout, arms, count, gun, firer, target), distance


@inlined
def _glance(
    layout: Layout, walls: Indices, gun: Record, firer: Standing, target: Standing
) -> tuple[int, float]:
    """A guess at `_aim`, from a line to each of the target's flanks past some pieces."""
    them, points = layout.figures[target.figure], layout.terrain.points[GROWN]
    muzzle = firer.at + layout.outlines.shapes[gun.outline].centre * firer.heading
    apart = length(target.at - muzzle)
    taller = max(layout.figures[firer.figure].height, them.height)
    flank = scaled(leftward(target.at - muzzle), _BULK * them.reach / max(apart, TOLERANCE))
    left = right = covered = False
    for k in walls:
        piece = layout.terrain.pieces[k]
        on_left = crosses(points, piece, muzzle, target.at + flank)
        on_right = crosses(points, piece, muzzle, target.at - flank)
        covered |= on_left | on_right
        if piece.height > taller:
            left, right = left | on_left, right | on_right
    return BLOCKED if left & right else IN_COVER if covered else EXPOSED, apart - them.reach


@inlined
def _may_bear(layout: Layout, gun: Record, firer: Standing, target: Standing) -> bool:
    """Whether a gun is for that kind of target, which may be in its range and arc."""
    own, theirs = layout.figures[firer.figure].reach, layout.figures[target.figure].reach
    muzzle = layout.outlines.shapes[gun.outline]
    reach = gun.reach + max(own, gun.offset + muzzle.reach) + theirs + TOLERANCE
    return (
        bool(gun.at_infantry) == (target.kind & STAND != 0)
        and within(firer.at, target.at, reach)
        and not _out_of_arc(gun, firer, target.at, theirs)
    )


@kernel
def list_marks(
    scratch: Scratch,
    layout: Layout,
    arms: Arms,
    figure: int,
    guns: Indices,
    enemies: Indices,
    marks: Floats,
) -> int:
    """List gun, place among `enemies`, range and whether in cover, for each shot that is there."""
    firer, count = standing(layout, figure), 0
    for n in range(len(enemies)):
        target = standing(layout, enemies[n])
        measured, reach, sight, distance = -1, 0.0, BLOCKED, math.inf
        for g in guns:
            gun = arms.guns[g]
            if not _may_bear(layout, gun, firer, target):
                continue
            # A stand's weapons all share its base, so they are measured only once.
            if gun.outline != measured or reach < min(gun.reach, distance - TOLERANCE):
                measured, reach = gun.outline, gun.reach
                sight, distance = _aim(scratch, layout, arms, gun, firer, target)
            if sight != BLOCKED and distance <= gun.reach + TOLERANCE:
                marks[count, 0], marks[count, 1] = g, n
                marks[count, 2], marks[count, 3] = distance, sight == IN_COVER
                count += 1
    return count


@kernel
def volley_chances(
    scratch: Scratch,
    layout: Layout,
    arms: Arms,
    firer: Standing,
    stance: int,
    target: Standing,
    posture: int,
    walls: int,
) -> tuple[float, float]:
    """The chance of a kill when every mount that bears fires at one target in its best mode.

    The first is for the given stance, and the second for first fire. They are exact if `walls` is
    EXACTLY, and are otherwise a guess from so many pieces of terrain in `scratch.found`.
    """
    card, theirs = layout.figures[firer.figure].shape, layout.figures[target.figure].shape
    survives, survives_later, best, best_later, mount = 1.0, 1.0, 0.0, 0.0, -1
    measured, reach, sight, distance = -1, 0.0, BLOCKED, math.inf
    for g in range(arms.firsts[card], arms.firsts[card + 1]):
        gun = arms.guns[g]
        if gun.mount != mount:
            survives, survives_later = survives * (1.0 - best), survives_later * (1.0 - best_later)
            best, best_later, mount = 0.0, 0.0, gun.mount
        if firer.kind & SILENT << mount or not _may_bear(layout, gun, firer, target):
            continue
        if gun.outline != measured or reach < min(gun.reach, distance - TOLERANCE):
            measured, reach = gun.outline, gun.reach
            if walls != EXACTLY:
                sight, distance = _glance(layout, scratch.found[:walls], gun, firer, target)
            else:
                sight, distance = _aim(scratch, layout, arms, gun, firer, target)
        if sight != BLOCKED and distance <= gun.reach + TOLERANCE:
            band = int(distance > gun.short + TOLERANCE)
            cover = _HARD if target.kind & HARD_COVER else _SOFT * (sight == IN_COVER)
            if stance != HOLDS_FIRE:
                best = max(best, arms.odds[g, stance, theirs, band, cover, posture])
            best_later = max(best_later, arms.odds[g, FIRST_FIRE, theirs, band, cover, posture])
    return 1.0 - survives * (1.0 - best), 1.0 - survives_later * (1.0 - best_later)


@kernel
def burst_chances(
    layout: Layout, arms: Arms, firer: Standing, stance: int, target: Standing, posture: int
) -> tuple[float, float]:
    """As `volley_chances`, roughly, for bursts that are laid beside a target that is hidden."""
    me, them = layout.figures[firer.figure], layout.figures[target.figure]
    survives, survives_later, away = 1.0, 1.0, unit(target.at - firer.at)
    shut_in = (firer.kind | target.kind) & (INSIDE | UNSEEN)
    for g in range(arms.firsts[me.shape], arms.firsts[me.shape + 1]):
        gun = arms.guns[g]
        if gun.burst == 0.0 or firer.kind & SILENT << gun.mount:
            continue
        if shut_in or not _may_bear(layout, gun, firer, target):
            continue
        muzzle = firer.at + layout.outlines.shapes[gun.outline].centre * firer.heading
        for side in (1j, -1j, -1.0 + 0.0j):
            aim = target.at + side * scaled(away, gun.burst + _BULK * them.reach)
            if blocker(layout.terrain, layout.grid, muzzle, aim, me.height) < 0:
                band = int(length(aim - muzzle) > gun.short)
                if stance != HOLDS_FIRE:
                    survives *= 1.0 - arms.odds[g, stance, them.shape, band, _SOFT, posture]
                survives_later *= 1.0 - arms.odds[g, FIRST_FIRE, them.shape, band, _SOFT, posture]
                break
    return 1.0 - survives, 1.0 - survives_later

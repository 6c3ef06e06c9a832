"""Where along an enemy's move a watcher has a shot ("Snap Fire")."""

from geometry.kernels.arcs import keep_in_arc, range_in_arc
from geometry.kernels.compiler import kernel
from geometry.kernels.cutting import cut_out_walls
from geometry.kernels.layout import Floats, Indices, Layout, Points, Scratch
from geometry.kernels.sight import SIGHT_SWELL, TARGET_SWELL, free_line
from geometry.kernels.stack import lay_shape, lay_wall
from geometry.kernels.sweeps import sweep
from geometry.kernels.vectors import length, mix, near_segment
from geometry.tolerance import TOLERANCE
from sim.games.epic1.kernels.kinds import Standing, standing
from sim.games.epic1.kernels.obstructions import survey
from sim.games.epic1.kernels.shots import Arms, arc_of, eye_of, touches
from sim.games.epic1.kernels.volleys import EXACTLY, volley_chances

# Centimetres between looks while the mover is in sight, and the shortest glimpse that is found.
STRIDE, GLIMPSE = 1.0, 0.05


@kernel
def _out_of_sight(
    scratch: Scratch,
    layout: Layout,
    arms: Arms,
    g: int,
    firer: Standing,
    mover: Standing,
    to: complex,
) -> bool:
    """Whether a gun certainly has no shot anywhere on a run, judged on all the ground swept."""
    gun, me, them = arms.guns[g], layout.figures[firer.figure], layout.figures[mover.figure]
    outlines, arc, shift = layout.outlines, arc_of(gun, firer), to - mover.at
    if not near_segment(mover.at, to, me.at, gun.reach + me.reach + them.reach + TOLERANCE):
        return True
    sources = lay_shape(scratch, 0, outlines, gun.outline, me.at, me.heading, 0.0)
    top = lay_shape(scratch, sources, outlines, them.shape, mover.at, mover.heading, 0.0)
    top = sweep(scratch, sources, top, shift)
    ranged = arc if arms.range_in_arc else (arc[0], arc[1], 360.0)
    if range_in_arc(scratch, 0, sources, top, ranged)[0] > gun.reach + TOLERANCE:
        return True

    eye = eye_of(arms, gun, firer)
    taller, middle = max(me.height, them.height), mix(mover.at, to, 0.5)
    count, shut = survey(
        scratch, layout, eye, firer, middle, them.reach + length(shift) / 2, taller
    )
    if shut:
        return True
    walls = 0
    for i in range(count):
        piece = layout.terrain.pieces[scratch.found[i]]
        if piece.height > taller or (
            piece.height > me.height
            and me.height < them.height
            and touches(scratch, walls, layout, firer, piece.owner)
        ):
            walls = lay_wall(scratch, walls, layout.terrain, scratch.found[i], SIGHT_SWELL)
    sources = lay_shape(scratch, walls, outlines, eye, me.at, me.heading, -2 * SIGHT_SWELL)
    sources = cut_out_walls(scratch, walls, walls, sources)
    top = lay_shape(scratch, sources, outlines, them.shape, mover.at, mover.heading, TARGET_SWELL)
    top = keep_in_arc(scratch, sources, sweep(scratch, sources, top, shift), arc)
    return not free_line(scratch, walls, sources, cut_out_walls(scratch, walls, sources, top))[0]


@kernel
def _hidden_stretch(
    scratch: Scratch,
    layout: Layout,
    arms: Arms,
    firer: Standing,
    stance: int,
    mover: Standing,
    to: complex,
    most: float,
) -> float:
    """How far towards `to` the mover certainly stays out of sight, trying `most` and its halves."""
    card, left = layout.figures[firer.figure].shape, length(to - mover.at)
    stretch = min(most, left)
    for g in range(arms.firsts[card], arms.firsts[card + 1]):
        if arms.odds[g, stance, layout.figures[mover.figure].shape, 0, 0, 0] == 0.0:
            continue
        while stretch > GLIMPSE and not _out_of_sight(
            scratch, layout, arms, g, firer, mover, mix(mover.at, to, stretch / left)
        ):
            stretch /= 2
    return max(stretch, GLIMPSE)


@kernel
def _note(chances: Floats, count: int, watcher: int, mark: float, chance: float) -> int:
    if count < len(chances):
        chances[count, 0], chances[count, 1], chances[count, 2] = watcher, mark, chance
    return count + 1


@kernel
def list_chances(
    scratch: Scratch,
    layout: Layout,
    arms: Arms,
    watchers: Indices,
    stance: int,
    mover: int,
    posture: int,
    places: Points,
    headings: Points,
    chances: Floats,
) -> int:
    """List watcher, mark and chance of a kill at each pose of a path and wherever a chance changes.

    Returns how many rows there are, which may be more than `chances` holds.
    """
    count, kind = 0, layout.figures[mover].kind
    for watcher in watchers:
        firer = standing(layout, watcher)
        before, listed, last_mark = 0.0, True, 0.0
        for step in range(len(places)):
            start, end = places[step], places[min(step + 1, len(places) - 1)]
            whole, done, stride = length(end - start), 0.0, length(end - start)
            while done == 0.0 or done < whole:
                fraction = done / whole if whole > 0.0 else 0.0
                here = Standing(mover, mix(start, end, fraction), headings[step], kind)
                chance = volley_chances(
                    scratch, layout, arms, firer, stance, here, posture, EXACTLY
                )[0]
                if chance != before and not listed:
                    count = _note(chances, count, watcher, last_mark, before)
                listed = chance == 0.0 or chance != before or done == 0.0
                if listed and chance > 0.0:
                    count = _note(chances, count, watcher, step + fraction, chance)
                before, last_mark = chance, step + fraction
                if whole == 0.0:
                    break
                if chance > 0.0:
                    stride = STRIDE
                else:
                    stride = _hidden_stretch(
                        scratch, layout, arms, firer, stance, here, end, 2 * stride
                    )
                done += stride + TOLERANCE
    return count

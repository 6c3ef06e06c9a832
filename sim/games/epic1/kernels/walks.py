"""Trying many walks for a detachment of stands at once."""

from typing import NamedTuple

from geometry.kernels.compiler import kernel
from geometry.kernels.driving import TWITCH, overhang, step, step_along
from geometry.kernels.indexing import listed
from geometry.kernels.layout import Floats, Indices, Layout, Points, Record, Records, Scratch
from geometry.kernels.vectors import length, scaled, unit
from geometry.tolerance import TOLERANCE
from sim.games.epic1.kernels.contacts import list_walls_touched, newly_touching, share_within
from sim.games.epic1.kernels.kinds import BODY, HARD_COVER, HOME, INSIDE, Standing
from sim.games.epic1.kernels.manoeuvres import room_on_table

_SLIGHT = 0.01


class Ground(NamedTuple):
    """What bears on a walk. `rubble` and `held`, the enemy's buildings, are terrain indices."""

    corner: complex
    solid: int
    enemies: int
    rubble: Indices
    held: Indices


@kernel
def cost_of(scratch: Scratch, layout: Layout, rubble: Indices, a: complex, b: complex) -> float:
    """Each centimetre that a stand's centre spends in rubble counts twice."""
    return length(b - a) * (1.0 + share_within(scratch, layout, rubble, a, b))


@kernel
def _affordable(
    scratch: Scratch,
    layout: Layout,
    rubble: Indices,
    at: complex,
    along: complex,
    run: float,
    left: float,
) -> float:
    if cost_of(scratch, layout, rubble, at, at + scaled(along, run)) <= left + TOLERANCE / 100:
        return run
    low, high = 0.0, run
    while high - low > _SLIGHT:
        middle = (low + high) / 2
        if cost_of(scratch, layout, rubble, at, at + scaled(along, middle)) <= left:
            low = middle
        else:
            high = middle
    return low


@kernel
def _walk(
    scratch: Scratch,
    layout: Layout,
    ground: Ground,
    me: int,
    left: float,
    short: float,
    way: Points,
    end: Record,
) -> None:
    """Head for each point of a way in turn, and leave in it the points that were reached."""
    figure, at = layout.figures[me], way[0]
    solid = (figure.height, ground.solid)
    end.run = 0.0
    for k in range(1, len(way)):
        along = unit(way[k] - at)
        room = room_on_table(at, along, figure.reach, ground.corner)
        run = min(length(way[k] - at), room, left)
        run = _affordable(scratch, layout, ground.rubble, at, along, run, left)
        if run >= _SLIGHT:
            strikes, free, _ = step_along(
                scratch, layout, me, solid, at, end.heading, along, run, False
            )
            run = free - short if strikes else run
        if run >= _SLIGHT:
            to = at + scaled(along, run)
            left -= cost_of(scratch, layout, ground.rubble, at, to)
            at, end.run = to, end.run + run
        way[k] = at
    end.at = at


@kernel
def _wall_touched(scratch: Scratch, layout: Layout, ground: Ground, me: int, end: Record) -> int:
    """A building that an end touches, and an enemy's for choice; or -1."""
    count = list_walls_touched(scratch, layout, Standing(me, end.at, end.heading, end.kind))
    for i in range(count):
        if listed(ground.held, scratch.found[i]):
            return int(scratch.found[i])
    return int(scratch.found[0]) if count else -1


@kernel
def fill_walks(
    scratch: Scratch,
    layout: Layout,
    ground: Ground,
    movers: Indices,
    allowances: Floats,
    shorts: Floats,
    ways: Points,
    ends: Records,
) -> None:
    """Try each mover's ways, stopping `shorts` short of whatever is struck.

    `ends` come with their heading and kind. One that is barred or in a room is not walked to.
    """
    for m in range(len(movers)):
        me, figure = movers[m], layout.figures[movers[m]]
        for w in range(ways.shape[1]):
            end, start = ends[m, w], ways[m, w, 0]
            end.at, end.touching, end.against = start, -1, -1
            if end.barred or end.kind & INSIDE:
                continue
            if figure.kind & INSIDE:
                solid = (figure.height, ground.solid | ground.enemies | (BODY & ~figure.kind))
                end.barred = (
                    step(scratch, layout, me, solid, start, end.heading, TWITCH, True)[0]
                    or overhang(scratch, layout, me, start, end.heading, ground.corner) > TOLERANCE
                )
            _walk(scratch, layout, ground, me, allowances[m], shorts[m, w], ways[m, w], end)
            end.kind = end.kind % HOME & ~HARD_COVER
            if share_within(scratch, layout, ground.rubble, end.at, end.at) > 0.0:
                end.kind |= HARD_COVER
            end.touching = newly_touching(
                scratch, layout, me, end.at, end.heading, ground.enemies, BODY
            )
            end.against = _wall_touched(scratch, layout, ground, me, end)

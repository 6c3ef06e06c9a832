"""Trying many moves for a detachment of vehicles at once."""

import math

from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.driving import Solid, disc_run, figure_gap, overhang, step
from geometry.kernels.layout import Floats, Indices, Layout, Record, Records, Scratch, record_type
from geometry.kernels.vectors import rotation, scaled
from geometry.tolerance import TOLERANCE
from sim.games.epic1.kernels.contacts import newly_touching
from sim.games.epic1.kernels.kinds import BODY, TITAN, VEHICLE

EDGE_BACK = 0.5
LEAST_RETREAT = 4.0

# A wish is a pivot, a run, a pivot, the distance to have run by the end of a second run, a last
# pivot, and how far short of an obstacle to stop. Its legs start with room to edge back.
WISH, LEGS = 6, 7

# Where a move ends, and the figure's `kind` there. `touching` is an enemy and `against` a building,
# or -1. A `barred` move is never chosen.
END = record_type(
    at="c16",
    heading="c16",
    run="f8",
    score="f8",
    kind="i8",
    touching="i8",
    against="i8",
    barred="i8",
    leaves="i8",
)

# How far short of an obstacle a run stops: well clear, in contact, or, which is the quickest to
# work out, just where the model could still turn right round.
CLEAR_OF_IT, AGAINST_IT, ROOM_TO_PIVOT = 0.7, 0.02, -1.0

_SLIGHT = 0.01
_ELBOW_ROOM = 0.1
_SPARE_ANGLE = 1.0


@inlined
def room_on_table(at: complex, along: complex, margin: float, corner: complex) -> float:
    """How far a point can go before it comes within a margin of an edge that it is nearing."""
    room = math.inf
    for place, speed, size in (
        (at.real, along.real, corner.real),
        (at.imag, along.imag, corner.imag),
    ):
        if abs(speed) > 1e-9:
            room = min(room, ((size - margin if speed > 0.0 else margin) - place) / speed)
    return max(room, 0.0)


@kernel
def _free_part(
    scratch: Scratch,
    layout: Layout,
    mover: tuple[int, Solid],
    at: complex,
    facing: float,
    amount: float,
    turn: bool,
    short: float,
) -> float:
    """As much of a pivot or run as is free, less `short` when it strikes something."""
    if abs(amount) < _SLIGHT:
        return 0.0
    if turn or short == ROOM_TO_PIVOT:
        along = 1.0 + 0.0j if turn else scaled(rotation(facing), math.copysign(1.0, amount))
        wanted, radius = 0.0 if turn else abs(amount), layout.figures[mover[0]].reach + _ELBOW_ROOM
        free = disc_run(layout, mover[0], mover[1], at, along, wanted, radius)
        if free == wanted:
            return amount
        if free >= 0.0:
            return math.copysign(free - _SLIGHT, amount) if free >= 2 * _SLIGHT else 0.0
        short = short if turn else CLEAR_OF_IT
    strikes, free, _ = step(scratch, layout, mover[0], mover[1], at, rotation(facing), amount, turn)
    if not strikes:
        return amount
    return math.copysign(abs(free) - short, amount) if abs(free) - short >= _SLIGHT else 0.0


@kernel
def _open(
    scratch: Scratch,
    layout: Layout,
    me: tuple[int, Solid],
    facing: float,
    wanted: float,
    allowance: float,
    corner: complex,
    margin: float,
) -> tuple[float, float]:
    """How far a move edges back, which it may do only to make room, and its first pivot."""
    at = layout.figures[me[0]].at
    turn = _free_part(scratch, layout, me, at, facing, wanted, True, _SPARE_ANGLE)
    if abs(wanted) - abs(turn) >= _SLIGHT:
        back = min(EDGE_BACK, allowance / 2, room_on_table(at, -rotation(facing), margin, corner))
        back = _free_part(scratch, layout, me, at, facing, -back, False, _SLIGHT)
        backed = at + scaled(rotation(facing), back)
        wider = _free_part(scratch, layout, me, backed, facing, wanted, True, _SPARE_ANGLE)
        if abs(wider) > abs(turn) + 2 * _SPARE_ANGLE:
            return back, wider
    return 0.0, turn


@kernel
def _try_wish(
    scratch: Scratch,
    layout: Layout,
    me: tuple[int, Solid],
    facing: float,
    wish: Floats,
    allowance: float,
    corner: complex,
    margin: float,
    free: float,
    legs: Floats,
    end: Record,
) -> None:
    """Drive as much of a wish as the table allows, once `legs` has its opening.

    So much of the first run is known to be `free`.
    """
    at = layout.figures[me[0]].at
    if legs[1]:
        at += scaled(rotation(facing), legs[1])
    facing += legs[2]
    run, heading = 0.0, rotation(facing)
    for leg in range(3, LEGS):
        wanted, legs[leg] = wish[leg - 2], 0.0
        if wanted == 0.0 or not _on_table(at, corner):
            continue
        if leg % 2 == 0:
            legs[leg] = _free_part(scratch, layout, me, at, facing, wanted, True, _SPARE_ANGLE)
            facing += legs[leg]
            heading = rotation(facing)
            continue
        sense = math.copysign(1.0, wanted)
        room = room_on_table(at, scaled(heading, sense), margin, corner)
        wanted = sense * max(min(min(abs(wanted), allowance + 2 * legs[1]) - run, room), 0.0)
        if leg > 3 or not _SLIGHT <= wanted <= free:
            wanted = _free_part(scratch, layout, me, at, facing, wanted, False, wish[5])
        legs[leg] = wanted
        at += scaled(heading, wanted)
        run += abs(wanted)
    end.at, end.heading, end.run = at, heading, run - legs[1]


@inlined
def _on_table(at: complex, corner: complex) -> bool:
    return 0.0 <= at.real <= corner.real and 0.0 <= at.imag <= corner.imag


@inlined
def _well_inside(at: complex, reach: float, corner: complex) -> bool:
    return _on_table(at - reach * (1 + 1j), corner - 2 * reach * (1 + 1j))


@kernel
def pivot_at(
    scratch: Scratch,
    layout: Layout,
    me: tuple[int, Solid],
    end: Record,
    turn: float,
    corner: complex,
) -> float:
    """Add as much of a pivot to the end of a move as leaves it clear of the enemy and the edge."""
    facing = math.degrees(math.atan2(end.heading.imag, end.heading.real))
    turn = _free_part(scratch, layout, me, end.at, facing, turn, True, _SPARE_ANGLE)
    heading = rotation(facing + turn)
    if newly_touching(scratch, layout, me[0], end.at, heading, BODY, BODY) >= 0 or (
        not _well_inside(end.at, layout.figures[me[0]].reach, corner)
        and overhang(scratch, layout, me[0], end.at, heading, corner) > TOLERANCE
    ):
        return 0.0
    end.heading = heading
    return turn


@kernel
def fill_moves(
    scratch: Scratch,
    layout: Layout,
    movers: Indices,
    solid: Solid,
    facings: Floats,
    allowances: Floats,
    enemies: int,
    corner: complex,
    may_leave: Indices,
    wishes: Floats,
    legs: Floats,
    ends: Records,
) -> None:
    """Try each mover's wishes. Movers do not obstruct each other here: `form_up` sees to that."""
    for m in range(len(movers)):
        layout.figures[movers[m]].kind &= ~VEHICLE
    for m in range(len(movers)):
        me, kind = movers[m], layout.figures[movers[m]].kind
        margin = -2 * _SLIGHT if may_leave[m] else layout.figures[me].reach
        mover, facing, most, free = (me, solid), facings[m], allowances[m], 0.0
        for w in range(wishes.shape[1]):
            end, wish, way = ends[m, w], wishes[m, w], legs[m, w]
            # Wishes that open alike, one after another, share the work.
            if w > 0 and wish[0] == wishes[m, w - 1, 0]:
                way[1], way[2] = legs[m, w - 1, 1], legs[m, w - 1, 2]
                free = max(free, legs[m, w - 1, 3])
            else:
                way[1], way[2] = _open(
                    scratch, layout, mover, facing, wish[0], most, corner, margin
                )
                free = 0.0
            way[0] = 0.0
            _try_wish(scratch, layout, mover, facing, wish, most, corner, margin, free, way, end)
            end.leaves = not _on_table(end.at, corner)
            end.touching = newly_touching(scratch, layout, me, end.at, end.heading, enemies, BODY)
            end.kind, end.against = kind if kind & TITAN else kind | VEHICLE, -1
            end.barred = (
                not (end.leaves or _well_inside(end.at, layout.figures[me].reach, corner))
                and overhang(scratch, layout, me, end.at, end.heading, corner) > TOLERANCE
            )
            end.score = 0.0


@kernel
def least_gain(
    scratch: Scratch,
    before: Layout,
    me: int,
    at: complex,
    heading: complex,
    enemies: Indices,
    nearest_only: bool,
) -> tuple[float, int]:
    """The least that a pose adds to a model's start-of-turn gap to an enemy, and which enemy."""
    figure = before.figures[me]
    least, which, nearest = math.inf, -1, math.inf
    for enemy in enemies:
        was = figure_gap(scratch, before, me, figure.at, figure.heading, enemy)
        gain = figure_gap(scratch, before, me, at, heading, enemy) - was
        if (was < nearest) if nearest_only else (gain < least):
            least, which, nearest = gain, enemy, was
    return least, which


@kernel
def bar_failed_retreats(
    scratch: Scratch,
    before: Layout,
    movers: Indices,
    enemies: Indices,
    nearest_only: bool,
    ends: Records,
) -> None:
    """Bar the moves that are too short to fall back by, or that gain no ground on an enemy."""
    for m in range(len(movers)):
        for w in range(ends.shape[1]):
            end = ends[m, w]
            if not (end.barred or end.leaves):
                gain, _ = least_gain(
                    scratch, before, movers[m], end.at, end.heading, enemies, nearest_only
                )
                end.barred = end.run < LEAST_RETREAT or gain <= TOLERANCE

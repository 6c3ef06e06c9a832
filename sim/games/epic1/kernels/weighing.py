"""What a model stands to deal and to suffer at a place, were the enemy to stay where it is."""

import math
from typing import NamedTuple

from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.corridor import gather
from geometry.kernels.layout import Floats, Indices, Layout, Record, Records, Scratch, record_type
from geometry.kernels.vectors import length, near_segment, within
from sim.games.epic1.kernels.kinds import INSIDE, STAND, TITAN, UNSEEN, VEHICLE, Standing, standing
from sim.games.epic1.kernels.shots import TOUCHING, Arms
from sim.games.epic1.kernels.volleys import (
    EXACTLY,
    FIRST_FIRE,
    SNAP_FIRE,
    burst_chances,
    volley_chances,
)

# An enemy as a commander sizes it up. It fires in its `turn` of the combat phase, with chance
# `sure`, and may snap fire with chance `watches`. A Titan's `shields` are the share of it that they
# would soak up, and it may be `clinched` with the mover already. Its fire is shared among a `crowd`
# of movers. `size_up` fills in the worth that its shots at others would destroy, all told as
# `rivals` and at best as `stake`, and where that best `mark` is.
FOE = record_type(
    figure="i8",
    stance="i8",
    posture="i8",
    turn="i8",
    worth="f8",
    sure="f8",
    watches="f8",
    shields="f8",
    clinched="i8",
    crowd="f8",
    stake="f8",
    rivals="f8",
    mark="c16",
)

# The share of a volley's chance that a vehicle in the way takes off it.
_COVER = 0.3
# What a little wear on a Titan's shields counts for, beside the same on the Titan.
_THIN = 0.4
# Of a model's reach: a rough look leaves out its corners, and an exact one takes in its guns.
_SLIM, _STOUT = 0.8, 1.2


class Orders(NamedTuple):
    """What an order means for those who have it: how and when they fire, and how they are hit."""

    stance: int
    posture: int
    turn: int


@inlined
def past_shields(shields: float, wear: float) -> float:
    """Shields come back, so light fire on them counts for little and heavy fire for nearly all."""
    return wear * (wear + _THIN * shields) / (wear + shields) if shields > 0.0 else wear


class Exchange(NamedTuple):
    """The worth that a model should destroy and its chance of dying, this turn and on first fire
    in the next; and the worth that it saves by standing in the way."""

    dealt: float
    risk: float
    dealt_later: float
    risk_later: float
    screened: float


@inlined
def gripped(layout: Layout, one: Standing, other: Standing) -> bool:
    """Titans that come to grips fire once, from inside the shields, and then no more."""
    reach = layout.figures[one.figure].reach + layout.figures[other.figure].reach + 2 * TOUCHING
    return one.kind & other.kind & TITAN != 0 and within(one.at, other.at, reach)


@inlined
def in_reach(layout: Layout, arms: Arms, one: Standing, other: Standing) -> bool:
    """Whether two models are near enough for any gun at all."""
    reaches = layout.figures[one.figure].reach + layout.figures[other.figure].reach
    return within(one.at, other.at, arms.longest + reaches)


@inlined
def _look(
    scratch: Scratch, layout: Layout, one: Standing, other: Standing, roughly: bool
) -> tuple[bool, int]:
    """Whether two models may see each other, and the `walls` to give `volley_chances`."""
    if (one.kind | other.kind) & (INSIDE | UNSEEN):
        return True, EXACTLY
    a, b = layout.figures[one.figure], layout.figures[other.figure]
    bulk = _SLIM if roughly else _STOUT
    walls, shut = gather(
        layout.terrain,
        layout.grid,
        scratch.found,
        one.at,
        bulk * a.reach,
        other.at,
        bulk * b.reach,
        max(a.height, b.height),
    )
    return not shut, walls if roughly else EXACTLY


@inlined
def chances_of(
    scratch: Scratch,
    layout: Layout,
    arms: Arms,
    firer: Standing,
    stance: int,
    target: Standing,
    posture: int,
    look: tuple[bool, int],
) -> tuple[float, float]:
    """Those of a volley, given a `_look`; or, if it has none, of bursts round a corner."""
    now = later = 0.0
    if look[0]:
        now, later = volley_chances(scratch, layout, arms, firer, stance, target, posture, look[1])
    if later == 0.0 and arms.bursts:
        return burst_chances(layout, arms, firer, stance, target, posture)
    return now, later


@kernel
def size_up(
    scratch: Scratch,
    layout: Layout,
    arms: Arms,
    foes: Records,
    movers: Indices,
    worths: Floats,
) -> None:
    """See what else each enemy has to shoot at, given the worth of each of a side's figures.

    The movers will not be there to give cover.
    """
    for figure in movers:
        layout.figures[figure].kind &= ~VEHICLE
        worths[figure] = 0.0
    for foe in foes:
        them, foe.stake, foe.rivals = standing(layout, foe.figure), 0.0, 0.0
        for n in range(len(worths)):
            friend = standing(layout, n)
            if worths[n] > 0.0 and friend.kind and in_reach(layout, arms, them, friend):
                look = _look(scratch, layout, them, friend, True)
                chance, _ = chances_of(scratch, layout, arms, them, FIRST_FIRE, friend, 0, look)
                stake = worths[n] * chance
                foe.rivals += stake
                if stake > foe.stake:
                    foe.stake, foe.mark = stake, friend.at


@inlined
def _share(foe: Record, stake: float) -> float:
    """The chance that an enemy picks on a mover: it goes by the worth that each shot destroys."""
    return float(1.0 / (foe.crowd + foe.rivals / max(stake, 1e-9)))


@kernel
def gets_away(
    scratch: Scratch,
    layout: Layout,
    arms: Arms,
    figure: int,
    stake: float,
    posture: int,
    foes: Records,
) -> float:
    """The chance that a model outlives snap fire as it starts to move."""
    start, lives = standing(layout, figure), 1.0
    for foe in foes:
        them = standing(layout, foe.figure)
        if foe.watches > 0.0 and _look(scratch, layout, them, start, True)[0]:
            chance = volley_chances(scratch, layout, arms, them, SNAP_FIRE, start, posture, EXACTLY)
            lives *= 1.0 - foe.watches * min(_share(foe, chance[1] * stake) * chance[0], 1.0)
    return lives


@inlined
def _screens(layout: Layout, me: Standing, foe: Record) -> bool:
    """Whether a vehicle is between an enemy and its best target, and so gives cover."""
    at, reach = layout.figures[foe.figure].at, layout.figures[me.figure].reach
    return bool(foe.stake > 0.0 and me.kind & VEHICLE) and (
        near_segment(at, foe.mark, me.at, reach) and within(at, me.at, length(foe.mark - at))
    )


@kernel
def exchange(
    scratch: Scratch,
    layout: Layout,
    arms: Arms,
    figure: int,
    end: Record,
    orders: Orders,
    foes: Records,
    stake: float,
    shields: float,
    starts: float,
    roughly: bool,
) -> Exchange:
    """The fire given and taken at the end of a move. `starts` is from `gets_away`."""
    me = Standing(figure, end.at, end.heading, end.kind)
    best = best_later = at_closest = at_closest_later = screened = 0.0
    lives = fires = lives_later = 1.0
    closest = math.inf
    for foe in foes[: 0 if end.leaves else len(foes)]:
        them = standing(layout, foe.figure)
        if not in_reach(layout, arms, me, them):
            continue
        look = _look(scratch, layout, me, them, roughly)
        close = gripped(layout, me, them)
        if not (look[0] or arms.bursts) or (close and foe.clinched):
            continue
        now, later = chances_of(scratch, layout, arms, me, orders.stance, them, foe.posture, look)
        if close:
            later, shields = 0.0, 0.0
        else:
            now, later = past_shields(foe.shields, now), past_shields(foe.shields, later)
        if not them.kind & STAND:
            best, best_later = max(best, foe.worth * now), max(best_later, foe.worth * later)
        elif later > 0.0 and length(them.at - end.at) < closest:  # only the closest stand counts
            closest = length(them.at - end.at)
            at_closest, at_closest_later = foe.worth * now, foe.worth * later
        now, later = chances_of(scratch, layout, arms, them, foe.stance, me, orders.posture, look)
        share = min(_share(foe, later * stake), 1.0 / max(now, later, 1e-9))
        lives *= 1.0 - share * now
        lives_later *= 1.0 - share * later * (not close)
        if foe.turn < orders.turn:
            fires *= 1.0 - foe.sure * share * now
        if _screens(layout, me, foe):
            screened += _COVER * foe.stake * foe.stake / foe.rivals
    if end.run > 0.0:
        lives, fires = min(lives, starts), min(fires, starts)
    dealt, dealt_later = max(best, at_closest), max(best_later, at_closest_later)
    # Who fires first next turn is taken as a toss-up.
    dealt_later *= (1.0 + lives_later) / 2
    fires = 1.0 - past_shields(shields, 1.0 - fires)
    risk, risk_later = past_shields(shields, 1.0 - lives), past_shields(shields, 1.0 - lives_later)
    return Exchange(dealt * fires, risk, dealt_later, risk_later, screened)


@kernel
def weigh(
    scratch: Scratch,
    layout: Layout,
    arms: Arms,
    movers: Indices,
    worths: Floats,
    orders: Orders,
    foes: Records,
    ends: Records,
    dealt: Floats,
    risks: Floats,
) -> None:
    """For each end, exactly: the worth that the mover should destroy, and its chance of dying."""
    for m in range(len(movers)):
        for w in range(ends.shape[1]):
            me, end, stake = movers[m], ends[m, w], worths[m, 1]
            fire = exchange(scratch, layout, arms, me, end, orders, foes, stake, 0.0, 1.0, False)
            dealt[m, w], risks[m, w] = fire.dealt, fire.risk

"""Choosing, from many moves for each model of a detachment, a set that keeps its chain."""

import math

from geometry.kernels.compiler import kernel
from geometry.kernels.driving import first_contact
from geometry.kernels.layout import Floats, Indices, Layout, Record, Records, Scratch, record_type
from geometry.kernels.vectors import length, within
from sim.games.epic1.kernels.contacts import chain_gap, overlaps
from sim.games.epic1.kernels.kinds import INSIDE, STAND, TITAN, VEHICLE, Standing, standing

CHAIN = 6.0

# Transports that carry the same detachment share a `load`, and keep its chain too; -1 is none.
MOVER = record_type(figure="i8", facing="f8", load="i8")


@kernel
def _beyond_chain(
    scratch: Scratch, layout: Layout, me: int, end: Record, other: int, least: float
) -> float:
    """By how much a move's end is too far from a model; `least` if that is no better."""
    figure = layout.figures[other]
    if within(end.at, figure.at, CHAIN):
        return 0.0
    if (end.kind | figure.kind) & INSIDE or within(
        end.at, figure.at, CHAIN + least + figure.reach + layout.figures[me].reach
    ):
        there = Standing(me, end.at, end.heading, end.kind)
        return min(
            least, max(chain_gap(scratch, layout, there, standing(layout, other)) - CHAIN, 0)
        )
    return least


@kernel
def _slack(
    scratch: Scratch, layout: Layout, me: Record, end: Record, placed: Records, least: float
) -> float:
    """By how much a move's end misses the chains of the placed models; `least` if no better."""
    own, shared, alone, sole_carrier = least, least, True, True
    for other in placed:
        if end.leaves or other.figure < 0 or layout.figures[other.figure].kind == 0:
            continue
        alone = False
        if own > 0.0:
            own = _beyond_chain(scratch, layout, me.figure, end, other.figure, own)
        if me.load >= 0 and other.load == me.load:
            sole_carrier = False
            shared = _beyond_chain(scratch, layout, me.figure, end, other.figure, shared)
    return max(0.0 if alone else own, 0.0 if sole_carrier else shared)


@kernel
def _is_free(scratch: Scratch, layout: Layout, me: Record, legs: Floats, end: Record) -> bool:
    """Whether its own detachment leaves a move free. Stands pass through each other."""
    figure = layout.figures[me.figure]
    if figure.kind & TITAN:
        return True
    if figure.kind & STAND:
        return not overlaps(scratch, layout, me.figure, end.at, end.heading)
    solid = (math.inf, VEHICLE)
    return first_contact(scratch, layout, me.figure, solid, figure.at, me.facing, legs)[0] < 0


@kernel
def _crowds(layout: Layout, start: Records, me: int, end: Record, placed: Records) -> bool:
    """Whether a move leaves a model newly too near a placed one for both of them to pivot."""
    for other in placed:
        figure = layout.figures[max(other.figure, 0)]
        if other.figure >= 0 and figure.kind:
            near = within(end.at, figure.at, figure.reach + layout.figures[me].reach)
            if near and (end.run > 0.0 or figure.at != start[other.figure].at):
                return True
    return False


@kernel
def _best_follower(
    scratch: Scratch,
    layout: Layout,
    start: Records,
    me: Record,
    placed: Records,
    legs: Floats,
    ends: Records,
    ranking: Indices,
    give: float,
    roomy: bool,
) -> tuple[int, float]:
    """The best free move that joins the placed models, or else the nearest, and its slack."""
    best, least = -1, math.inf
    for w in ranking:
        if ends[w].barred or (roomy and _crowds(layout, start, me.figure, ends[w], placed)):
            continue
        slack = max(_slack(scratch, layout, me, ends[w], placed, least + give), give) - give
        if slack < least - 1e-9 and _is_free(scratch, layout, me, legs[w], ends[w]):
            best, least = w, slack
            if slack == 0.0:
                break
    return best, least


@kernel
def _nearest_waiting(start: Records, movers: Records, done: Indices, point: complex) -> int:
    nearest, least = 0, math.inf
    for m in range(len(movers)):
        distance = length(start[movers[m].figure].at - point)
        for turn in range(len(done)):
            if done[turn, 0] == m:
                distance = math.inf
        if distance < least:
            nearest, least = m, distance
    return nearest


@kernel
def form_up(
    scratch: Scratch,
    layout: Layout,
    start: Records,
    movers: Records,
    legs: Floats,
    ends: Records,
    rankings: Indices,
    leads: int,
    give: float,
    roomy: bool,
    placed: Records,
    trial: Indices,
    chosen: Indices,
) -> tuple[float, float]:
    """Choose a move for each mover: the shortest chain first, then the best total score.

    Each mover in turn leads with each of its first `leads` moves, and the rest follow, nearest
    first. `placed` starts with the detachment's models that have already moved. `chosen` gets rows
    of mover and move (-1 for none) in the order of moving, and the total score is returned, with
    how much too long the chain is. So much as `give` is let pass, and a `roomy` formation lets each
    model pivot. `layout` is moved about; `start` is where its figures began.
    """
    anchors = len(placed) - len(movers)
    best = (math.inf, math.inf, math.inf)
    for attempt in range(len(movers) * leads):
        for me in movers:
            figure, was = layout.figures[me.figure], start[me.figure]
            figure.at, figure.heading, figure.kind = was.at, was.heading, was.kind
        stuck, stretch, total = 0.0, 0.0, 0.0
        m = attempt % len(movers)
        for turn in range(len(movers)):
            if turn > 0:
                leader = layout.figures[movers[trial[0, 0]].figure]
                m = _nearest_waiting(start, movers, trial[:turn], leader.at)
            me, ranking = movers[m], rankings[m, attempt // len(movers) if turn == 0 else 0 :]
            w, slack = _best_follower(
                scratch,
                layout,
                start,
                me,
                placed[: anchors + turn],
                legs[m],
                ends[m],
                ranking,
                give,
                roomy,
            )
            trial[turn, 0], trial[turn, 1] = m, w
            newest = placed[anchors + turn]
            newest.figure, newest.load = me.figure if w >= 0 else -1, me.load
            if w < 0:
                stuck += 1.0
                continue
            figure, end = layout.figures[me.figure], ends[m, w]
            figure.at, figure.heading = end.at, end.heading
            figure.kind = 0 if end.leaves else end.kind
            stretch, total = max(stretch, slack), total + end.score
        if (stuck, stretch, -total) < best:
            best = (stuck, stretch, -total)
            for turn in range(len(movers)):
                chosen[turn, 0], chosen[turn, 1] = trial[turn, 0], trial[turn, 1]
    return -best[2], best[1]

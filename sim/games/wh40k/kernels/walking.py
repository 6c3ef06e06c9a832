"""Where one model may stand, which paths it may take, and what they cost."""

import cmath
import math
from typing import NamedTuple

from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.layout import Floats, Points, Record, Records
from geometry.kernels.vectors import length, scaled, unit, within
from geometry.tolerance import TOLERANCE
from sim.games.wh40k.kernels import bodies as b
from sim.games.wh40k.kernels.bases import (
    Shape,
    against,
    approach,
    disc,
    farthest,
    inset,
    is_round,
    posed,
    shape_of,
    shifted,
    swept_gap,
)
from sim.games.wh40k.kernels.bodies import Site, Snag
from sim.games.wh40k.terms import ENGAGEMENT, VERTICAL

# A pivot is tried each time the base's farthest point has gone so many centimetres.
_PIVOT_STEP = 0.02


class Walker(NamedTuple):
    """One model, and the bodies that are near enough to matter to it."""

    points: Points
    corner: complex
    near: Records
    mover: Record
    start: Record


@inlined
def clear() -> Snag:
    return Snag(b.CLEAR, 0, 0, 0.0)


@inlined
def _snag(fault: int, body: Record, gap: float) -> Snag:
    return Snag(fault, body.role, body.owner, gap)


@kernel
def look_round(site: Site, i: int, horizon: float) -> int:
    """Fill `near` for model i. Its mates are there where they end, and where they yet wait."""
    mover, start, near, count = site.movers[i], site.starts[i], site.near, 0
    far = horizon + start.reach + 2 * max(mover.berth, ENGAGEMENT)
    for body in site.bodies:
        if body.role and within(start.at, body.at, far + body.reach):
            near[count] = body
            count += 1
    for j in range(len(site.movers)):
        mate = site.movers[j]
        later = mate.turn > mover.turn or not mate.placed
        if j != i and later and site.starts[j].role:
            near[count] = site.starts[j]
            count += 1
        if j != i and mate.placed:
            near[count] = site.ends[j]
            near[count].role = b.FRIEND if later else b.FRIEND | site.starts[j].role
            count += 1
    return count


@kernel
def _ground(w: Walker, base: Shape, floor: int) -> tuple[float, float, Snag]:
    """The height and deck of a base, and any fault with the terrain under it."""
    deck, snag = 0.0, clear()
    if floor:
        snag = Snag(b.NO_FLOOR, 0, 0, 0.0)
        for body in w.near:
            if body.floor == floor and body.role & b.FLOOR and (w.mover.breaches or w.mover.flies):
                inside, gap = against(w.points, base, 0j, body, 0.0)
                if gap < -TOLERANCE:
                    snag = _snag(b.ASTRIDE, body, gap)
                elif inside:
                    deck = body.height
        if deck == 0.0:
            return 0.0, 0.0, snag
    height, ledge, snag, overhang = deck, 0.0, clear(), clear()
    roles = b.HILL | b.BARRICADE | b.DEBRIS | (0 if floor or w.mover.breaches else b.RUIN)
    for body in w.near:
        if not (body.role & roles and within(base.at, body.at, base.reach + body.reach)):
            continue
        inside, gap = against(w.points, base, 0j, body, 0.0)
        astride = gap < -TOLERANCE
        if not (inside or astride) or (floor and body.height < deck):
            continue
        if body.role & b.HILL and not floor:
            if not astride:
                height = max(height, body.height)
            elif body.height > ledge:
                ledge, overhang = body.height, _snag(b.ASTRIDE, body, gap)
        elif not (body.role & b.RUIN and w.mover.flies):
            snag = _snag(b.ON_TOP, body, -2 * base.reach - gap if inside else gap)
        elif astride:
            snag = _snag(b.ASTRIDE, body, gap)
    return height, deck, overhang if ledge > height else snag


@kernel
def footing(w: Walker, base: Shape, floor: int) -> tuple[float, float, Snag]:
    """The height and deck at which a base would stand, and why it may not."""
    height, deck, snag = _ground(w, base, floor)
    inside = inset(w.points, base, 0j, w.corner)
    if inside < -TOLERANCE:
        return height, deck, Snag(b.OFF_TABLE, 0, 0, inside)
    if snag.fault:
        return height, deck, snag
    berth = w.mover.berth + TOLERANCE
    for body in w.near:
        if not body.role & (b.FRIEND | b.FOE | b.MARKER):
            continue
        # Engagement Range has a ceiling, but the 9" of Deep Strike and Scouts has none.
        level = w.mover.berth > ENGAGEMENT or abs(body.height - height) <= VERTICAL + TOLERANCE
        shunned = body.role & b.SHUNNED and level
        gap = swept_gap(w.points, base, 0j, body, berth if shunned else 0.0)
        if gap < -TOLERANCE and body.deck == deck:
            return height, deck, _snag(b.ON_TOP, body, gap)
        if shunned and gap <= berth:
            return height, deck, _snag(b.TOO_NEAR, body, gap)
    return height, deck, snag


@inlined
def keeps_off(w: Walker, body: Record, deck: float, low: float, high: float) -> float:
    """The gap that a model between two heights must leave as it passes a body."""
    if (
        body.role & w.mover.shy
        and max(low - body.height, body.height - high) <= VERTICAL + TOLERANCE
    ):
        return ENGAGEMENT + TOLERANCE
    if body.role & w.mover.solid and (body.deck == deck or body.role & b.WALLS):
        return -TOLERANCE
    return -math.inf


@kernel
def obstruction(w: Walker, base: Shape, run: complex, deck: float, low: float, high: float) -> Snag:
    """The first body that a base, between two heights, comes too near on a run."""
    for body in w.near:
        keep = keeps_off(w, body, deck, low, high)
        if keep == -math.inf:
            continue
        gap = swept_gap(w.points, base, run, body, keep)
        if gap <= keep:
            return _snag(b.PAST if keep > 0.0 else b.THROUGH, body, gap)
    return clear()


@kernel
def level_of(w: Walker, base: Shape, deck: float) -> float:
    """A model that is passing is on top of the tallest thing that any of its base is over."""
    for body in w.near:
        if body.role & b.TALL and swept_gap(w.points, base, 0j, body, 0.0) < -TOLERANCE:
            deck = max(deck, body.height)
    return deck


@kernel
def run_cost(w: Walker, base: Shape, to: complex, deck: float) -> tuple[float, Snag]:
    """The length of a straight run, with every climb up and down, and what it first strikes."""
    run, flat = to - base.at, True
    size, way = length(run), unit(run)
    for body in w.near:
        if body.role & b.TALL:
            body.enter = body.leave = math.inf
            if not w.mover.flies and swept_gap(w.points, base, run, body, 0.0) < -TOLERANCE:
                piece, flat = shape_of(body), False
                body.enter = approach(w.points, base, way, piece, -TOLERANCE)
                body.leave = size - approach(w.points, shifted(base, to), -way, piece, -TOLERANCE)
    if flat:
        return size, obstruction(w, base, run, deck, deck, deck)
    cost, gone, was, snag = size, 0.0, level_of(w, base, deck), clear()
    while True:
        level, until = deck, size
        for body in w.near:
            if body.role & b.TALL and gone < body.enter:
                until = min(until, body.enter)
            elif body.role & b.TALL and gone < body.leave:
                level, until = max(level, body.height), min(until, body.leave)
        here = shifted(base, base.at + scaled(way, gone))
        if gone == size:
            level = level_of(w, here, deck)
        if not snag.fault and level != was:
            snag = obstruction(w, here, 0j, deck, min(was, level), max(was, level))
        if not snag.fault:
            snag = obstruction(w, here, scaled(way, until - gone), deck, level, level)
        cost += abs(level - was)
        if gone == size:
            return cost, snag
        gone, was = until, level


@kernel
def _pivot_cost(w: Walker, base: Shape, heading: complex, deck: float) -> tuple[float, Snag]:
    """What the corners of a base must climb as it turns, and what they first strike."""
    swing = disc(base.at, base.reach)
    if is_round(base) or not (
        level_of(w, swing, deck) > deck
        or obstruction(w, swing, 0j, deck, deck, deck).fault
        or inset(w.points, swing, 0j, w.corner) < 0.0
    ):
        return 0.0, clear()
    angle = cmath.phase(heading * base.heading.conjugate())
    steps = 1 + int(abs(angle) * base.reach / _PIVOT_STEP)
    cost, was, snag = 0.0, level_of(w, base, deck), clear()
    for step in range(1, steps + 1):
        turned = posed(base, base.at, base.heading * cmath.rect(1.0, angle * step / steps))
        level = level_of(w, turned, deck)
        inside = inset(w.points, turned, 0j, w.corner)
        if not snag.fault and inside < -TOLERANCE:
            snag = Snag(b.OFF_TABLE, 0, 0, inside)
        if not snag.fault:
            snag = obstruction(w, turned, 0j, deck, min(was, level), max(was, level))
        cost, was = cost + abs(level - was), level
    return 0.0 if w.mover.flies else cost, snag


@kernel
def _stays_up(w: Walker, path: Points, deck: float) -> bool:
    """Whether a whole path is within one floor."""
    for body in w.near:
        holds = body.role & b.FLOOR and body.height == deck
        for k in range(len(path) if holds else 0):
            run = path[min(k + 1, len(path) - 1), 0] - path[k, 0]
            inside, gap = against(w.points, posed(w.start, path[k, 0], path[k, 1]), run, body, 0.0)
            holds = holds and inside and gap >= -TOLERANCE
        if holds:
            return True
    return False


@kernel
def walk(w: Walker, path: Points, last_deck: float, levels: Floats) -> tuple[float, Snag]:
    """The cost and first fault of a path, whose rows are a point and a heading.

    A model goes downstairs where it starts and upstairs where it ends. It crosses on the ground,
    unless it keeps within one ruin. `levels` is filled with its height at each pose.
    """
    deck = min(w.start.deck, last_deck)
    if deck > 0.0 and not _stays_up(w, path, deck):
        deck = 0.0
    base, cost, fee, snag = shape_of(w.start), 0.0, 0.0, clear()
    levels[0] = level_of(w, base, deck)
    first = max(levels[0], w.start.deck)
    if first > levels[0]:
        snag = obstruction(w, base, 0j, deck, levels[0], first)
    for k in range(1, len(path)):
        if path[k, 1] != base.heading and within(path[k, 0], base.at, TOLERANCE):
            fee = w.mover.pivot
            more, struck = _pivot_cost(w, base, path[k, 1], deck)
        else:
            more, struck = run_cost(w, base, path[k, 0], deck)
        base = posed(base, path[k, 0], path[k, 1])
        inside = inset(w.points, base, 0j, w.corner)
        if not struck.fault and inside < -TOLERANCE:
            struck = Snag(b.OFF_TABLE, 0, 0, inside)
        cost, snag, levels[k] = cost + more, snag if snag.fault else struck, level_of(w, base, deck)
    foot = levels[len(path) - 1]
    last = max(foot, last_deck)
    if last > foot and not snag.fault:
        snag = obstruction(w, base, 0j, deck, foot, last)
    if w.mover.flies:
        return math.hypot(cost, last - first) + fee, snag
    return cost + (first - levels[0]) + (last - foot) + fee, snag


@kernel
def judge(
    site: Site, i: int, turn: int, path: Points, floor: int, levels: Floats
) -> tuple[float, Snag, Snag]:
    """Move model i. Gives the cost, and the faults of its path and of its spot.

    With no `levels` to fill, it is put down at the last pose without walking there.
    """
    mover, end, horizon = site.movers[i], site.ends[i], 0.0
    mover.turn, end.at, end.heading, end.floor = turn, path[-1, 0], path[-1, 1], floor
    for k in range(len(path)):
        horizon = max(horizon, length(path[k, 0] - site.starts[i].at))
    near = site.near[: look_round(site, i, horizon)]
    w = Walker(site.points, site.corner, near, site.movers[i], site.starts[i])
    end.height, end.deck, spot = footing(w, shape_of(end), floor)
    cost, way = walk(w, path, end.deck, levels) if len(levels) else (0.0, clear())
    mover.placed = True
    return cost, way, spot


@kernel
def margins(site: Site, i: int, low: complex, high: complex) -> tuple[float, float]:
    """How far inside a box model i ends, and how far its farthest part is from the first quarry."""
    base, far = shape_of(site.ends[i]), 0.0
    if len(site.quarry):
        far = farthest(site.points, base, site.ends[i].height, site.quarry[0])
    return inset(site.points, base, low, high), far

"""Shortest paths for one base, at one heading, round all that it cannot or would not cross.

Each obstacle is grown by the base and wrapped in a polygon. A shortest path bends only at the
corners of those, and only where it grazes them, so few pairs of corners need be tried.
"""

import cmath
import math

from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.layout import Points, Record, Records
from geometry.kernels.vectors import (
    dot,
    leftward,
    length,
    mix,
    nearest_fraction,
    scaled,
    unit,
    within,
)
from sim.games.wh40k.kernels.bases import Shape, corner, inset, separation, shape_of, shifted
from sim.games.wh40k.kernels.bodies import MOST_BENDS, TALL, Site
from sim.games.wh40k.kernels.walking import (
    Walker,
    keeps_off,
    level_of,
    look_round,
    obstruction,
    run_cost,
)

SLACK = 0.002
"""Centimetres that a search keeps in hand."""
_ROUND_TURN = math.pi / 8
_FEW_CORNERS = 12


@kernel
def _to_next_side(points: Points, shape: Shape, normal: complex) -> float:
    """The turn from a direction to the next normal of a shape's sides, if it has few."""
    if not 2 < shape.stop - shape.first <= _FEW_CORNERS:
        return _ROUND_TURN
    least, before = math.pi / 2, points[shape.stop - 1]
    for i in range(shape.first, shape.stop):
        turn = cmath.phase(-leftward(points[i] - before) * shape.heading * normal.conjugate())
        least, before = min(least, turn) if turn > 1e-3 else least, points[i]
    return least


@inlined
def _extent(points: Points, base: Shape, other: Shape, normal: complex) -> float:
    """How far along a normal the centre of a base is when its core touches another's."""
    return dot(corner(points, other, normal) - corner(points, base, -normal) + base.at, normal)


@kernel
def _wrap(w: Walker, body: Record, keep: float, most: float, nodes: Records, count: int) -> int:
    """Add the corners round one body that are in reach and free. One side faces the start."""
    points, base, other = w.points, shape_of(w.start), shape_of(body)
    apart, towards = separation(points, base, 0j, other)
    grown, before, left = base.radius + other.radius + keep + SLACK, -towards, 2 * math.pi
    extent = _extent(points, base, other, before) + grown
    while apart - keep < most and left > 1e-3 and count < len(nodes):
        turn = min(_to_next_side(points, other, before), _to_next_side(points, base, -before), left)
        turn = min(turn, _ROUND_TURN) if keep > SLACK else turn
        step = cmath.rect(1.0, turn)
        after = before * step
        further = _extent(points, base, other, after) + grown
        at = before * complex(extent, (further - extent * step.real) / step.imag)
        if within(base.at, at, most):
            there = shifted(base, at)
            level = level_of(w, there, 0.0)
            free = not obstruction(w, there, 0j, 0.0, level, level).fault
            if free and inset(points, there, 0j, w.corner) >= 0.0:
                node = nodes[count]
                node.at, node.before, node.after = at, before, after
                node.cost, node.done = math.inf, False
                count += 1
        before, extent, left = after, further, left - turn
    return count


@inlined
def _grazes(node: Record, line: complex) -> bool:
    return dot(line, node.before) * dot(line, node.after) <= 1e-3 * dot(line, line)


@kernel
def chart(w: Walker, most: float, nodes: Records) -> int:
    """Find the cost of each corner within `most`, by Dijkstra's method. The first is the start.

    Corners that `nodes` has no room for are left out. That can lose a path, but allows no bad one.
    """
    base, count, here = shape_of(w.start), 1, 0
    nodes[0].at, nodes[0].cost, nodes[0].parent = base.at, 0.0, 0
    nodes[0].before = nodes[0].after = 0j
    for body in w.near:
        keep = 0.0 if body.role & TALL else keeps_off(w, body, 0.0, 0.0, 0.0)
        if keep > -math.inf:
            count = _wrap(w, body, max(keep, 0.0), most, nodes, count)
    while here >= 0:
        this, following, least = nodes[here], -1, math.inf
        this.done = True
        for k in range(1, count):
            that = nodes[k]
            if that.done:
                continue
            line, limit = that.at - this.at, min(most, that.cost)
            grazes = here == 0 or (_grazes(this, line) and _grazes(that, line))
            if grazes and this.cost + length(line) < limit:
                cost, snag = run_cost(w, shifted(base, this.at), that.at, 0.0)
                if not snag.fault and this.cost + cost < limit:
                    that.cost, that.parent = this.cost + cost, here
            if that.cost < least:
                following, least = k, that.cost
        here = following
    return count


@kernel
def lead_in(w: Walker, nodes: Records, to: complex, most: float, trail: Points) -> int:
    """Write the shortest charted path to a point that bends, and give its number of poses, or 0."""
    base, last, bend = shape_of(w.start), 0, 0j
    for k in range(1, len(nodes)):
        node = nodes[k]
        if node.cost >= most:
            continue
        at, cost = node.at, node.cost
        if not _grazes(node, to - at):
            # A point that touches an obstacle is inside its wrapping, and is reached from a side.
            before = nodes[node.parent].at
            at = mix(before, at, nearest_fraction(before, at, to))
            cost -= length(node.at - at)
            if not within(at, to, 0.05 * base.reach + 0.2):
                continue
        if cost + length(to - at) < most:
            more, snag = run_cost(w, shifted(base, at), to, 0.0)
            if not snag.fault and cost + more < most:
                last, bend, most = k, at, cost + more
    count, k = 2, last
    while k:
        count, k = count + 1, nodes[k].parent
    if last == 0 or count > MOST_BENDS:
        return 0
    for row in range(count - 2, -1, -1):
        trail[row, 0], trail[row, 1], last = nodes[last].at, base.heading, nodes[last].parent
    trail[count - 2, 0], trail[count - 1, 0], trail[count - 1, 1] = bend, to, base.heading
    return count


@kernel
def waypoint(site: Site, i: int, goal: complex) -> complex:
    """Where one move takes model i along its shortest way to a goal, looking two moves ahead.

    It is the goal itself if the way is straight or short, or if there is none.
    """
    left = site.movers[i].most
    near = site.near[: look_round(site, i, 2 * left)]
    w = Walker(site.points, site.corner, near, site.movers[i], site.starts[i])
    base, end = shape_of(w.start), goal
    while obstruction(w, shifted(base, end), 0j, 0.0, 0.0, 0.0).fault:
        if within(base.at, end, 1.0):
            return goal
        end += unit(base.at - end)
    cost, snag = run_cost(w, base, end, 0.0)
    if not snag.fault and cost <= max(left, length(end - base.at)):
        return goal
    nodes = site.nodes[: chart(w, 2 * left + 2 * base.reach, site.nodes)]
    for k in range(1, lead_in(w, nodes, end, math.inf if snag.fault else cost, site.trail)):
        leg = site.trail[k, 0] - site.trail[k - 1, 0]
        if length(leg) > left:
            return complex(site.trail[k - 1, 0] + scaled(unit(leg), left))
        left -= length(leg)
    return goal

"""How far a unit is from being coherent, and from being in range of what it closes on."""

import math

from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.layout import Points, Record, Records
from geometry.kernels.vectors import length, within
from geometry.tolerance import TOLERANCE
from sim.games.wh40k.kernels.bases import Shape, against, disc, gap, shape_of
from sim.games.wh40k.kernels.bodies import BARRICADE, FOE, Site
from sim.games.wh40k.terms import COHERENCY, ENGAGEMENT, VERTICAL

OVER_BARRICADE = 2 * ENGAGEMENT
ANY_HEIGHT = -1.0
"""Stands for a height that is not yet known, and is taken to suit."""


@inlined
def rise(height: float, body: Record) -> float:
    """How far above or below a body a height is."""
    return 0.0 if height == ANY_HEIGHT else float(abs(height - body.height))


@inlined
def _excess(level: float, limit: float, upright: float) -> float:
    """By how much a level gap is over its limit, and an upright one over 5 inches."""
    return max(level - limit - TOLERANCE, 0.0) + max(upright - VERTICAL - TOLERANCE, 0.0)


@inlined
def _slack(points: Points, base: Shape, height: float, mate: Record) -> float:
    """By how much two models are too far apart to be neighbours."""
    return _excess(gap(points, base, shape_of(mate)), COHERENCY, rise(height, mate))


@inlined
def spring(excess: float) -> float:
    """Two small faults count for less than one large one, so a chain of models evens out."""
    return excess * (1.0 + excess)


@kernel
def sort_groups(site: Site, without: int) -> int:
    """Number the groups that the placed models form, all but one, and give how many there are.

    Notes the excess over 2" to each one's `nearest` and `second` mates, and `between` groups.
    """
    movers, ends, count = site.movers, site.ends, 0
    for j in range(len(movers)):
        this = movers[j]
        this.nearest = this.second = math.inf
        this.group = j if this.placed and j != without else -1
        for k in range(j if this.group >= 0 else 0):
            theirs = movers[k].group
            if theirs < 0:
                continue
            excess = _slack(site.points, shape_of(ends[j]), ends[j].height, ends[k])
            site.between[j, k] = excess
            for index in (j, k):
                each = movers[index]
                each.second = min(each.second, max(each.nearest, excess))
                each.nearest = min(each.nearest, excess)
            ours = this.group
            if excess == 0.0 and theirs != ours:
                for each in movers[: j + 1]:
                    if each.group == max(ours, theirs):
                        each.group = min(ours, theirs)
    # A group bears the index of its first model, so numbers can be given out in one pass.
    for j in range(len(movers)):
        if movers[j].group == j:
            movers[j].group, count = count, count + 1
        elif movers[j].group >= 0:
            movers[j].group = movers[movers[j].group].group
    # Pairs of models are below the diagonal, and pairs of groups above it.
    for g in range(count):
        for h in range(g + 1, count):
            site.between[g, h] = math.inf
    for j in range(len(movers) if count > 1 else 0):
        for k in range(j):
            g, h = min(movers[j].group, movers[k].group), max(movers[j].group, movers[k].group)
            if 0 <= g < h:
                site.between[g, h] = min(site.between[g, h], site.between[j, k])
    return count


@kernel
def strain(site: Site, groups: int, base: Shape, height: float, need: int, mends: bool) -> float:
    """How far from coherent one more model would be; 0 if it has the neighbours that it needs.

    If it `mends`, its mates' want of neighbours counts too, and so does the least spanning tree
    that would join all the groups. Call `sort_groups` first.
    """
    links, nearest, second, total, mates = site.between[-1], math.inf, math.inf, 0.0, 0
    for g in range(groups):
        links[g] = math.inf
    for mate in site.movers:
        mates += mate.group >= 0
    need = min(need, mates)
    if need == 0:
        return 0.0
    for j in range(len(site.movers)):
        mate = site.movers[j]
        if mate.group >= 0:
            excess = _slack(site.points, base, height, site.ends[j])
            nearest, second = min(nearest, excess), min(second, max(nearest, excess))
            links[mate.group] = min(links[mate.group], excess)
            if mends and need == 2:
                total += spring(min(mate.second, max(mate.nearest, excess)))
    total += spring(second if need == 2 else nearest)
    for _ in range(groups if mends else 0):
        joined = 0
        for g in range(groups):
            if links[joined] < 0.0 or 0.0 <= links[g] < links[joined]:
                joined = g
        total, links[joined] = total + spring(links[joined]), -1.0
        for g in range(groups):
            if g != joined:
                links[g] = min(links[g], site.between[min(g, joined), max(g, joined)])
    return total


@kernel
def parted(points: Points, bodies: Records, a: Shape, b: Shape) -> bool:
    """Whether a barricade is on the line between two centres, and within 1" of either base."""
    limit = ENGAGEMENT + TOLERANCE
    for body in bodies:
        if body.role & BARRICADE and within(a.at, body.at, body.reach + length(b.at - a.at)):
            between = against(points, disc(a.at, 0.0), b.at - a.at, body, 1.0)[1] <= TOLERANCE
            _, ours = against(points, a, 0j, body, 2 * limit)
            _, theirs = against(points, b, 0j, body, 2 * limit)
            if between and min(ours, theirs) <= limit:
                return True
    return False


@kernel
def is_parted_from(site: Site, figure: int) -> bool:
    """As `parted`, for the unit's first model and any other."""
    return parted(site.points, site.bodies, shape_of(site.starts[0]), shape_of(site.bodies[figure]))


@kernel
def shortfall(site: Site, base: Shape, height: float, group: int) -> float:
    """How far a base is from having any of one group of the quarry in range."""
    least = math.inf
    for body in site.quarry:
        if body.group == group and least > 0.0:
            other = shape_of(body)
            level, limit = gap(site.points, base, other), body.range
            over = body.role & FOE and limit < level <= OVER_BARRICADE + TOLERANCE
            if over and parted(site.points, site.bodies, base, other):
                limit = OVER_BARRICADE
            least = min(least, _excess(level, limit, rise(height, body)))
    return least


@kernel
def note_ranges(site: Site, i: int) -> int:
    """Note, as bits, the groups of the quarry that model i ends in range of."""
    end, bits, tried = site.ends[i], 0, 0
    for body in site.quarry:
        bit = 1 << body.group
        if not tried & bit:
            tried |= bit
            bits |= bit if shortfall(site, shape_of(end), end.height, body.group) == 0.0 else 0
    site.movers[i].engages = bits
    return bits


@kernel
def shortfall_of(site: Site, group: int) -> float:
    """How far the whole unit ends from having one group in range."""
    least = math.inf
    for end in site.ends:
        least = min(least, shortfall(site, shape_of(end), end.height, group))
    return least

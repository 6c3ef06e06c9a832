"""The best spot for one model, given where the rest of its unit ends.

Spots are proposed where the best is likely to be: straight ahead, touching an enemy, beside a mate,
past a corner. The best of them is then nudged about in ever smaller steps. Scoring is cheap, so a
spot is stood on and walked to only if it would beat the best so far.
"""

import cmath
import math
from typing import NamedTuple

from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.layout import Record
from geometry.kernels.vectors import length, scaled, unit, within
from geometry.tolerance import TOLERANCE
from sim.games.wh40k.kernels.bases import (
    Shape,
    approach,
    farthest,
    gap,
    inset,
    separation,
    shape_of,
    shifted,
)
from sim.games.wh40k.kernels.bodies import FOE, Site
from sim.games.wh40k.kernels.company import (
    ANY_HEIGHT,
    OVER_BARRICADE,
    note_ranges,
    rise,
    shortfall,
    sort_groups,
    spring,
    strain,
)
from sim.games.wh40k.kernels.detours import SLACK, chart, lead_in
from sim.games.wh40k.kernels.walking import Walker, footing, look_round, walk
from sim.games.wh40k.terms import COHERENCY, CONTACT

# A score is in centimetres from where the model would like to be. Less is better.
FAULTY = 1e4
"""A score of this or more leaves the unit out of coherency, or out of range."""
_UNENGAGED, _TOUCHING, _WRONG_FLOOR = 1e4, -100.0, 10.0
# What a centimetre counts for when it is too near the aim, and when it is out of range.
_OVERSHOT, _OUT_OF_RANGE = 8, 30
_ELBOW_ROOM, _RING_STEP, _FINEST = 0.4, 0.6, 0.01


class Wish(NamedTuple):
    """What a model looks for. One that walks closes on any quarry, and only `leans` to `aim`."""

    aim: complex = 0j
    short: float = 0.0
    """How far from the aim its centre should stop."""
    floor: int = 0
    top_floor: int = 0
    need: int = 1
    """How many neighbours."""
    mends: bool = True
    wanted: int = 0
    """The groups of the quarry that the unit must have in range, as bits."""
    leans: float = 0.0
    thrift: float = 0.01
    """The cost of a centimetre moved. If negative, near spots are left for those behind."""
    must_touch: bool = False
    walks: bool = True
    """If not, it is put down between `low` and `high`, wholly within `tether` of any quarry."""
    low: complex = 0j
    high: complex = 0j
    tether: float = 0.0
    exact: bool = False


class Hunt(NamedTuple):
    """The search for model `i`, among `groups` of mates who have none of the `wanted` in range."""

    site: Site
    w: Walker
    wish: Wish
    best: Record
    i: int
    groups: int
    wanted: int


@inlined
def _score(h: Hunt, base: Shape, floor: int, height: float) -> float:
    """With `ANY_HEIGHT` it is never more than the true score. It stops once it cannot win."""
    site, wish, off = h.site, h.wish, length(base.at - h.wish.aim)
    if wish.walks and len(site.quarry):
        score, nearer = math.inf, base.at == h.w.start.at and floor == h.w.start.floor
        for q in range(len(site.quarry)):
            body = site.quarry[q]
            apart = max(gap(site.points, base, shape_of(body)), 0.0)
            upright = rise(height, body)
            if upright > 0.0:
                apart = length(complex(apart, upright))
            nearer |= apart < site.bounds[h.i, q] - SLACK
            score = min(score, _TOUCHING if apart < CONTACT and body.role & FOE else apart)
        if not nearer:
            return math.inf
        score += wish.thrift * length(base.at - h.w.start.at) + wish.leans * off
    else:
        score = max(off - wish.short, _OVERSHOT * (wish.short - off))
        score += _WRONG_FLOOR * abs(floor - wish.floor)
    if score >= h.best.score:
        return math.inf
    fault, group = strain(site, h.groups, base, height, wish.need, wish.mends), 0
    while h.wanted >> group:
        short = shortfall(site, base, height, group) if h.wanted >> group & 1 else 0.0
        if short > 0.0:
            fault += _UNENGAGED + _OUT_OF_RANGE * spring(short)
        group += 1
    return score + FAULTY * (2.0 + fault) if fault > 0.0 else score


@kernel
def _route(h: Hunt, to: complex, deck: float) -> int:
    """Write a legal path to a point in the trail, and give its number of poses, or 0."""
    site, w, trail, most = h.site, h.w, h.site.trail, h.w.mover.most + TOLERANCE / 2
    trail[0, 0], trail[1, 0] = w.start.at, to
    trail[0, 1] = trail[1, 1] = w.start.heading
    cost, snag = walk(w, trail[:2], deck, site.levels)
    if cost <= most and not snag.fault:
        return 2
    if w.mover.flies:
        return 0
    if h.best.nodes == 0:
        h.best.nodes = chart(w, most, site.nodes)
    count = lead_in(w, site.nodes[: h.best.nodes], to, most, trail)
    if count:
        cost, snag = walk(w, trail[:count], deck, site.levels)
    return count if cost <= most and not snag.fault else 0


@kernel
def _consider(h: Hunt, at: complex) -> None:
    """Make a spot the best so far if it scores better, and the model can get there and stand."""
    site, w, wish, best = h.site, h.w, h.wish, h.best
    base = shifted(shape_of(w.start), at)
    if not wish.walks and inset(site.points, base, wish.low, wish.high) < -TOLERANCE / 2:
        return
    for floor in range(wish.top_floor + 1):
        height, deck, score = ANY_HEIGHT, 0.0, math.inf
        for _ in range(2):
            score = _score(h, base, floor, height)
            if score >= best.score or height != ANY_HEIGHT:
                break
            height, deck, snag = footing(w, base, floor)
            if snag.fault:
                score = math.inf
                break
        if score >= best.score:
            continue
        if wish.walks:
            stays = at == w.start.at and floor == w.start.floor
            steps = 1 if stays else _route(h, at, deck)
            if steps == 0:
                continue
            w.mover.steps = steps
            for k in range(steps):
                site.paths[h.i, k] = at if stays else site.trail[k, 0]
        elif len(site.quarry) and farthest(site.points, base, height, site.quarry[0]) > wish.tether:
            continue
        best.at, best.score, best.height, best.deck, best.floor = at, score, height, deck, floor


@kernel
def _circle(h: Hunt, centre: complex, radius: float, way: complex, count: int) -> None:
    """Try so many spots round a circle, beginning in the direction `way`."""
    step = cmath.rect(1.0, 2 * math.pi / count)
    for _ in range(count):
        at = centre + scaled(way, radius)
        if within(h.w.start.at, at, h.w.mover.most):
            _consider(h, at)
        way *= step


@kernel
def _ring(h: Hunt, body: Record, apart: float, spacing: float, towards: complex) -> None:
    """Try spots at some gap all round a body, beginning on the side that is towards a point."""
    points, base, other = h.site.points, shape_of(h.w.start), shape_of(body)
    radius, way = base.reach + other.reach + apart, unit(towards - other.at)
    if not within(base.at, other.at, h.w.mover.most + radius):
        return
    count = 6 * math.ceil(radius / spacing)
    if base.radius > 0.0 and other.radius > 0.0:
        _circle(h, other.at, radius, way, count)
        return
    for _ in range(count):
        far = shifted(base, other.at + scaled(way, radius))
        at = far.at - scaled(way, approach(points, far, -way, other, apart))
        if within(base.at, at, h.w.mover.most):
            _consider(h, at)
        way *= cmath.rect(1.0, 2 * math.pi / count)


@kernel
def _dash(h: Hunt, at: complex, left: float) -> None:
    """Try going straight on from a point, to the aim or to the nearest of the quarry."""
    way, far = unit(h.wish.aim - at), length(h.wish.aim - at) - h.wish.short
    for q in range(len(h.site.quarry)):
        there = shifted(shape_of(h.w.start), at)
        apart, normal = separation(h.site.points, there, 0j, shape_of(h.site.quarry[q]))
        if q == 0 or apart - CONTACT / 2 < far:
            way, far = normal, apart - CONTACT / 2
    _consider(h, at + scaled(way, max(min(far, left), -left)))


@kernel
def _nudge(h: Hunt) -> None:
    """Try spots round the best so far, in ever smaller circles."""
    step, way = 1.0, 1.0 + 0.0j
    for _ in range(40):
        before = h.best.score
        _circle(h, h.best.at, step, way, 8)
        # Turning the pattern lets it slide along an edge that lies between two of its spokes.
        way *= cmath.rect(1.0, 0.3)
        if h.best.score > before - 0.05 * step:
            step *= 0.6
        if step < _FINEST:
            return


@kernel
def _beside_mates(h: Hunt, apart: float) -> None:
    for j in range(len(h.site.movers)):
        if h.site.movers[j].group >= 0:
            _ring(h, h.site.ends[j], apart, 2.0, h.wish.aim)


@kernel
def _seek_on_foot(h: Hunt) -> None:
    """Propose spots for a model that walks, the likeliest first."""
    site, wish, best, start, most = h.site, h.wish, h.best, h.w.start, h.w.mover.most
    _dash(h, start.at, most)
    if not len(site.quarry) and best.score < FAULTY and best.floor == wish.floor:
        return
    for body in site.quarry:
        _ring(h, body, CONTACT / 2, _RING_STEP, start.at)
    if best.score < _TOUCHING / 2 or wish.must_touch:
        return
    _consider(h, start.at)
    for body in site.quarry[: len(site.quarry) if h.wanted else 0]:
        _ring(h, body, body.range - SLACK, _RING_STEP, start.at)
        if best.score >= FAULTY:
            _ring(h, body, OVER_BARRICADE - SLACK, _RING_STEP, start.at)
    for share in (1.0 - 1e-9, 0.8, 0.6, 0.4, 0.2):
        _circle(h, start.at, most * share, unit(wish.aim - start.at), 20)
    for node in site.nodes[1 : best.nodes]:
        if node.cost < most:
            _dash(h, node.at, most - node.cost)
    before = best.score
    _beside_mates(h, _ELBOW_ROOM)
    if best.score >= FAULTY:
        _beside_mates(h, COHERENCY - SLACK)
    if best.score < math.inf and (best.score == before or best.score >= FAULTY):
        _nudge(h)


@kernel
def _seek_room(h: Hunt) -> None:
    """Propose spots for a model that is put down."""
    wish, best, radius = h.wish, h.best, 0.5
    _consider(h, wish.aim)
    _beside_mates(h, _ELBOW_ROOM)
    for body in h.site.quarry:
        for share in (0.01, 0.5, 0.99):
            _ring(
                h, body, share * max(wish.tether - 2 * h.w.start.reach, 0.1), _RING_STEP, wish.aim
            )
    if best.score >= FAULTY or wish.exact:
        for apart in (SLACK, COHERENCY / 2, COHERENCY - SLACK):
            _beside_mates(h, apart)
    while (wish.exact or not h.groups) and radius < min(best.score, length(h.site.corner)):
        _circle(h, wish.aim, radius, unit(cmath.rect(1.0, radius)), 36)
        radius *= 1.15
    if best.score < math.inf and (wish.exact or best.score >= FAULTY):
        _nudge(h)


@kernel
def settle(site: Site, i: int, turn: int, wish: Wish) -> float:
    """Place model i as well as can be, and give its score; or leave it be, and give infinity."""
    mover, end, best, wanted = site.movers[i], site.ends[i], site.best[0], wish.wanted
    mover.turn = turn
    for j in range(len(site.movers)):
        if j != i and site.movers[j].placed:
            wanted &= ~site.movers[j].engages
    limit = _TOUCHING / 2 if wish.must_touch else math.inf
    best.score, best.nodes = limit, 0
    near = site.near[: look_round(site, i, mover.most)]
    w = Walker(site.points, site.corner, near, site.movers[i], site.starts[i])
    h = Hunt(site, w, wish, best, i, sort_groups(site, i), wanted)
    if wish.walks:
        if mover.placed and not wish.must_touch:
            _consider(h, end.at)
        _seek_on_foot(h)
    else:
        _seek_room(h)
    if best.score == limit:
        return math.inf
    end.at, end.height, end.deck, end.floor = best.at, best.height, best.deck, best.floor
    end.heading, mover.placed = site.starts[i].heading, True
    note_ranges(site, i)
    return float(best.score)

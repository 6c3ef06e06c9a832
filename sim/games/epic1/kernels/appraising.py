"""Scoring many moves in one call: all of them roughly, and then the best few exactly."""

import math
from typing import NamedTuple

from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.driving import disc_run
from geometry.kernels.layout import Floats, Indices, Layout, Points, Record, Records, Scratch
from geometry.kernels.routing import Ground, steer_for
from geometry.kernels.segments import blocker
from geometry.kernels.vectors import cross, dot, length, unit
from sim.games.epic1.kernels.kinds import BODY, VEHICLE, home_of
from sim.games.epic1.kernels.manoeuvres import pivot_at
from sim.games.epic1.kernels.shots import Arms
from sim.games.epic1.kernels.weighing import Exchange, Orders, exchange, gets_away

NO_ROAD = 1000.0
"""The way to a goal with no road to it counts as this much longer than the straight line."""

# Getting off the table counts as this many centimetres beyond the edge.
_HOME_AND_DRY = 15.0
# A tank with no room to pivot counts as this many centimetres back along the road.
_WEDGED = 10.0
# No enemy farther off than this is looked at, to see if it is in plain view.
_IN_VIEW = 80.0

# The rows of `parts`, and how far an end's score has been worked out.
_FIRE, _ROAD, _KNOWN = 0, 1, 2
_ROUGH, _ROAD_KNOWN, _EXACT = 0, 1, 2


class Temper(NamedTuple):
    """How a commander trades one thing against another.

    `caution` is what its own losses count for, `foresight` what next turn's fire does, and `pull`
    a centimetre of road as a share of a model's worth. Facing away from the road counts as
    `about_turn` centimetres. A room in the building `prize` is at the end of the road.
    """

    caution: float
    foresight: float
    pull: float
    about_turn: float
    prize: int


class Roads(NamedTuple):
    ground: Ground
    stops: Records
    goals: Points


@inlined
def _straight(goals: Points, at: complex) -> tuple[float, complex]:
    least, nearest = math.inf, at
    for goal in goals:
        if dot(goal - at, goal - at) < least:
            least, nearest = dot(goal - at, goal - at), goal
    return math.sqrt(least), nearest


@kernel
def _road_from(scratch: Scratch, roads: Roads, at: complex) -> tuple[float, complex]:
    """How far a place is from the nearest goal, and the point to steer for from it."""
    distance, steer = steer_for(scratch, roads.ground, roads.stops, at)
    if distance < math.inf:
        return distance, steer
    distance, steer = _straight(roads.goals, at)
    return NO_ROAD + distance, steer


@kernel
def fill_roads(
    scratch: Scratch, roads: Roads, places: Points, lengths: Floats, steer: Points
) -> None:
    for n in range(len(places)):
        lengths[n], steer[n] = _road_from(scratch, roads, places[n])


@kernel
def _to_go(scratch: Scratch, roads: Roads, temper: Temper, end: Record, least: float) -> float:
    """The road that is left from an end; or, given the `least` that it can be, a bound on it."""
    if end.leaves:
        return -_HOME_AND_DRY
    if home_of(end.kind) == temper.prize:
        return 0.0
    if least < math.inf:
        return max(least, _straight(roads.goals, end.at)[0])
    distance, steer = _road_from(scratch, roads, end.at)
    return distance + temper.about_turn * (1.0 - dot(unit(steer - end.at), end.heading)) / 2


@inlined
def _is_wedged(layout: Layout, me: int, at: complex) -> bool:
    solid, reach = (-math.inf, VEHICLE), layout.figures[me].reach
    return disc_run(layout, me, solid, at, 1.0 + 0.0j, 0.0, reach) < 0.0


@inlined
def _fire_score(fire: Exchange, stake: float, temper: Temper) -> float:
    now = fire.dealt + temper.caution * (fire.screened - stake * fire.risk)
    later = (1.0 - fire.risk) * (fire.dealt_later - temper.caution * stake * fire.risk_later)
    return (now + temper.foresight * later) / (1.0 + temper.foresight)


@kernel
def appraise(
    scratch: Scratch,
    layout: Layout,
    arms: Arms,
    roads: Roads,
    temper: Temper,
    orders: Orders,
    foes: Records,
    movers: Indices,
    worths: Floats,
    depth: int,
    ends: Records,
    parts: Floats,
) -> None:
    """Add to each end's score what its fire and its road are worth.

    The best end so far is looked at more closely, until `depth` exact ones lead for each mover.
    `worths` has a row for each: its worth, the worth that a hit puts at stake, and its shields.
    `parts` has room for three numbers for each end of one mover.
    """
    fire, road, known = parts[_FIRE], parts[_ROAD], parts[_KNOWN]
    for m in range(len(movers)):
        me, row = movers[m], ends[m]
        pull, stake, shields = temper.pull * worths[m, 0], worths[m, 1], worths[m, 2]
        starts = gets_away(scratch, layout, arms, me, stake, orders.posture, foes)
        sifting = len(row) > depth
        ahead = _road_from(scratch, roads, layout.figures[me].at)[0] if sifting else 0.0
        for w in range(len(row)):
            end, known[w], fire[w], road[w] = row[w], _ROUGH, 0.0, 0.0
            if end.kind & VEHICLE and not (end.barred or end.leaves):
                end.score -= pull * _WEDGED * _is_wedged(layout, me, end.at)
            if sifting and not end.barred:
                rough = exchange(
                    scratch, layout, arms, me, end, orders, foes, stake, shields, starts, True
                )
                fire[w] = _fire_score(rough, stake, temper)
                moved = max(end.run, length(end.at - layout.figures[me].at))
                road[w] = pull * _to_go(scratch, roads, temper, end, ahead - moved)
        w = _next_to_look_at(row, parts, depth)
        while w >= 0:
            if known[w] == _ROUGH:
                road[w] = pull * _to_go(scratch, roads, temper, row[w], math.inf)
                known[w] = _ROAD_KNOWN
            else:
                exact = exchange(
                    scratch, layout, arms, me, row[w], orders, foes, stake, shields, starts, False
                )
                fire[w], known[w] = _fire_score(exact, stake, temper), _EXACT
            w = _next_to_look_at(row, parts, depth)
        for w in range(len(row)):
            if known[w] == _ROUGH and not (row[w].barred or row[w].leaves):
                road[w] = max(road[w], _by_way_of_others(row, parts, w, pull))
            row[w].score += fire[w] - road[w]


@inlined
def _by_way_of_others(ends: Records, parts: Floats, w: int, pull: float) -> float:
    """What an end's road costs by way of one whose road is known. A bound would flatter it."""
    least = math.inf
    for other in range(len(ends)):
        if parts[_KNOWN, other] != _ROUGH and not ends[other].leaves:
            least = min(least, parts[_ROAD, other] + pull * length(ends[other].at - ends[w].at))
    return least if least < math.inf else 0.0


@inlined
def _next_to_look_at(ends: Records, parts: Floats, depth: int) -> int:
    """The best end that is not yet exact, or -1 once `depth` exact ones are as good."""
    best, most = -1, -math.inf
    for w in range(len(ends)):
        score = ends[w].score + parts[_FIRE, w] - parts[_ROAD, w]
        if parts[_KNOWN, w] != _EXACT and not ends[w].barred and score > most:
            best, most = w, score
    ahead = 0
    for w in range(len(ends)):
        score = ends[w].score + parts[_FIRE, w] - parts[_ROAD, w]
        ahead += parts[_KNOWN, w] == _EXACT and score >= most
    return best if ahead < depth else -1


@inlined
def _nearest_foe(layout: Layout, foes: Records, above: float, at: complex) -> complex:
    """Where the nearest enemy in plain view is, or else the nearest of all."""
    least, nearest, seen, unseen = math.inf, math.inf, at, at
    for foe in foes:
        there = layout.figures[foe.figure].at
        distance = length(there - at)
        if distance < nearest:
            nearest, unseen = distance, there
        if (
            distance < min(least, _IN_VIEW)
            and blocker(layout.terrain, layout.grid, at, there, above) < 0
        ):
            least, seen = distance, there
    return seen if least < math.inf else unseen


@kernel
def face_the_enemy(
    scratch: Scratch,
    layout: Layout,
    foes: Records,
    movers: Indices,
    turns: int,
    widest: float,
    corner: complex,
    legs: Floats,
    ends: Records,
) -> None:
    """Spend a turn that a move leaves over on facing an enemy, and bar moves that repeat others.

    Both of a tank's sponsons bear only on what is dead ahead.
    """
    for m in range(len(movers)):
        me = (movers[m], (-math.inf, BODY))
        for w in range(ends.shape[1] - 1, -1, -1):
            end, way = ends[m, w], legs[m, w]
            if w > 0 and end.at == ends[m, w - 1].at and end.heading == ends[m, w - 1].heading:
                end.barred |= not ends[m, w - 1].barred
            spare = turns > (way[2] != 0.0) + (way[4] != 0.0) + (way[6] != 0.0)
            if (
                w > 0
                and len(foes)
                and spare
                and not (end.barred or end.leaves or end.touching >= 0)
            ):
                off = _nearest_foe(layout, foes, layout.figures[me[0]].height, end.at) - end.at
                turn = math.degrees(math.atan2(cross(end.heading, off), dot(end.heading, off)))
                way[6] = pivot_at(scratch, layout, me, end, max(-widest, min(turn, widest)), corner)

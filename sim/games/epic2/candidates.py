"""The menu of moves for a detachment."""

import cmath
import math
from collections.abc import Callable, Sequence
from functools import partial

from sim.games.epic2 import duties, gaits, marches, moves, strides, ways
from sim.games.epic2.forces import Unit
from sim.games.epic2.state import State
from sim.games.epic2.terms import MarkerKind, Plan

_BEARINGS = [cmath.rect(1, n * math.pi / 4) for n in range(8)]
_MOST_FOES = 3

Makers = list[Callable[[], Plan]]


def proposals(state: State, detachment: str, movers: Sequence[Unit]) -> Makers:
    """Standing still, then going at the enemy, away from it, to objectives, and every way."""
    bodies = state.bodies(detachment)
    middle = sum(state.poses[each.id].at for each in bodies) / len(bodies)
    nearest = duties.nearest_enemy(state, bodies[0])[1]
    away = middle - state.poses[nearest.id].at if nearest else 1 + 0j
    reach = max(gaits.limits(state, unit).most for unit in movers) + 5
    foes = _nearest_detachments(state, bodies[0], middle)
    objectives = [each.pose.at for each in state.markers_of(MarkerKind.OBJECTIVE)]
    goals = [state.poses[each[0].id].at for each in foes]
    goals += sorted(objectives, key=lambda at: abs(at - middle))[:2]
    goals += [middle + away / (abs(away) or 1) * bearing * reach for bearing in _BEARINGS]
    goals = [ways.on_table(state, goal, 4) for goal in goals]
    foes = foes if gaits.may_engage(state, movers[0]) else []
    lead = movers[0].troop
    make = _for_titan if lead.giant else _for_fliers if lead.flies else _for_troops
    return [tuple, *make(state, movers, goals, foes)]


def _nearest_detachments(state: State, unit: Unit, middle: complex) -> list[list[Unit]]:
    found: dict[str, list[Unit]] = {}
    enemies = state.units_of(state.forces.enemy(state.side_of(unit)))
    for foe in sorted(enemies, key=lambda foe: abs(state.poses[foe.id].at - middle)):
        found.setdefault(foe.detachment, []).append(foe)
    return list(found.values())[:_MOST_FOES]


def _for_troops(
    state: State, movers: Sequence[Unit], goals: list[complex], foes: list[list[Unit]]
) -> Makers:
    afoot = [unit for unit in movers if unit.id in state.poses]
    makers: Makers = []
    for party in [afoot, movers][: 1 + (len(afoot) < len(movers))]:
        if party:
            makers += [partial(marches.charge, state, party, each) for each in foes]
            makers += [partial(marches.march, state, party, goal) for goal in goals]
    if state.ground.minefields and afoot:
        makers += [partial(marches.march, state, afoot, goal, wary=False) for goal in goals]
    stands = [unit for unit in afoot if unit.troop.infantry]
    if stands and (seats := moves.seats_for(state, stands[0])):
        makers += [partial(mount_up, state, afoot, seats, goal) for goal in goals[:1]]
    return makers


def mount_up(state: State, movers: Sequence[Unit], seats: Sequence[Unit], goal: complex) -> Plan:
    """Board as many stands as can, and move the rest towards a goal."""
    planner = marches.March(state, movers)
    for stand in [unit for unit in movers if unit.troop.infantry]:
        planner.board(stand, seats)
    return planner.close_up(goal)


def _for_titan(
    state: State, movers: Sequence[Unit], goals: list[complex], foes: list[list[Unit]]
) -> Makers:
    titan = movers[0]
    pose, most = state.poses[titan.id], gaits.limits(state, titan).most
    stride = partial(strides.stride, state, titan)
    makers: Makers = [partial(stride, state.poses[each[0].id].at, engage=True) for each in foes]
    makers += [partial(stride, goal, face=goals[0]) for goal in goals]
    makers += [partial(stride, pose.turned(turn).ahead(most).at) for turn in (0, 30, -30, 60, -60)]
    makers += [partial(stride, pose.at, face=pose.turned(turn).ahead(1).at) for turn in (90, -90)]
    buildings = [each.outline.centroid for each in state.ground.of_kind(having="save")]
    if buildings and any(
        w.demolishes is not None or "corvus" in w.rules for w in titan.troop.mounts.values()
    ):
        nearest = min((complex(at.x, at.y) for at in buildings), key=lambda at: abs(at - pose.at))
        makers.append(partial(stride, nearest, engage=True, straight=True))
    return makers + [partial(strides.back_off, state, titan, most / 2)] * (not titan.troop.gargant)


def _for_fliers(
    state: State, movers: Sequence[Unit], goals: list[complex], foes: list[list[Unit]]
) -> Makers:
    makers: Makers = []
    for level in moves.LEVELS:
        fly = partial(strides.fly, state, movers, level=level)
        makers += [partial(fly, state.poses[each[0].id].at, foes=each) for each in foes]
        makers += [partial(fly, goal) for goal in goals]
        makers += [
            partial(fly, goal, face=goals[0]) for goal in goals[:1] if movers[0].can("nimble")
        ]
    return makers

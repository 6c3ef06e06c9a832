"""Finding legal moves for those that cannot turn at will: Titans, Gargants and fliers."""

import math
from collections.abc import Sequence

import numpy as np

from geometry import Pose
from geometry.batches import with_scratch
from sim.engine.paths import drive
from sim.games.epic2 import duties, gaits
from sim.games.epic2.forces import Unit
from sim.games.epic2.kernels import kinds, moving
from sim.games.epic2.marches import SPARE, March, run_to
from sim.games.epic2.state import State
from sim.games.epic2.terms import Move, Plan

_ALONE = np.empty(0, np.int64)


def stride(
    state: State,
    titan: Unit,
    goal: complex,
    face: complex | None = None,
    *,
    engage: bool = False,
    straight: bool = False,
) -> Plan:
    """Towards a goal while its turns last. To `engage`, it stops against whatever is in its way.

    It goes round what it cannot cross, unless it is to go `straight` up to it.
    """
    planner, limits = March(state, [titan]), gaits.limits(state, titan)
    layout = gaits.layout_for(state, planner.going_for(titan))
    where = layout, titan.figure, gaits.gait_of(state, titan)
    path: tuple[Pose, ...] = (state.poses[titan.id],)
    left, turns = limits.most - SPARE, limits.turn - 1e-3
    company = (kinds.ANY_MODEL, SPARE if engage else 0.3, _ALONE, 0.0)
    for point in [goal] if straight else planner.way(titan, goal)[:8]:
        wanted = path[-1].bearing_to(point) if abs(point - path[-1].at) > 1e-6 else 0.0
        turn = math.copysign(min(abs(wanted), turns), wanted)
        if abs(turn) > 1e-6:
            path, turns = (*path, path[-1].turned(turn)), turns - abs(turn)
        at, heading, off = path[-1].at, path[-1].heading, abs(wanted - turn)
        length = min(abs(point - at) * math.cos(math.radians(off)), left)
        if length < 0.1:
            continue
        _, free, _, cost, _ = with_scratch(moving.run, *where, at, heading, at + heading * length)
        spots = at + heading * np.arange(free - 2 * SPARE * (free < length), 0.05, -0.25)
        n = with_scratch(moving.first_spot, *where, at, heading, spots, left + 1e-9, company)
        if n < 0:
            break
        path, left = run_to(path, complex(spots[n]), False), left - cost
        if n or free < length or off > 1:
            break
    if face is not None and abs(face - path[-1].at) > 1e-6:
        wanted = path[-1].bearing_to(face)
        path += (path[-1].turned(math.copysign(min(abs(wanted), max(turns, 0)), wanted)),)
    return (Move(titan.id, path),)


def back_off(state: State, titan: Unit, distance: float) -> Plan:
    return (Move(titan.id, drive(state.poses[titan.id], 0, -distance)),)


def fly(
    state: State,
    fliers: Sequence[Unit],
    goal: complex,
    level: str,
    face: complex | None = None,
    foes: Sequence[Unit] = (),
) -> Plan:
    """Each in one straight line to as near a point as it may, or else into one of some `foes`."""
    planner = March(state, fliers)
    for unit in sorted(fliers, key=lambda unit: -abs(state.poses[unit.id].at - goal)):
        limits, start = gaits.limits(state, unit), state.poses[unit.id]
        least, most = limits.least + SPARE, limits.most - SPARE
        still = Move(unit.id, (start,))
        strikes = (duties.contact_spot(planner.trial, unit, still, foe, most) for foe in foes)
        spot = next((at for at in strikes if at and abs(at - start.at) >= least), None)
        if spot is None:
            spot = planner.landing(unit, goal, least, most, level == "high")
        path = (start,) if spot is None else run_to((start,), spot, False)
        if spot is not None and face is not None and unit.can("nimble") and not foes:
            path += (path[-1].turned(path[-1].bearing_to(face)),)
        planner.take(unit, Move(unit.id, path, None, None if spot is None else level))
    return planner.plan()

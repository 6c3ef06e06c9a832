"""A detachment's usual moves, march, charge and flight, and what follows from a plan."""

from collections.abc import Sequence

import numpy as np

from geometry.batches import with_scratch
from sim.engine.paths import length_of, steps_of
from sim.games.epic2 import gaits, moves
from sim.games.epic2.forces import Unit
from sim.games.epic2.kernels import kinds, moving
from sim.games.epic2.marches import SPARE, March, run_to
from sim.games.epic2.state import State
from sim.games.epic2.terms import CONTACT, Move, Plan


def march(state: State, movers: Sequence[Unit], goal: complex, wary: bool = True) -> Plan:
    """Towards a point, and facing on from where they began."""
    middle = sum(state.poses[state.aboard.get(u.id, u.id)].at for u in movers) / len(movers)
    beyond = goal + 50 * (goal - middle) / (abs(goal - middle) or 1)
    return March(state, movers, wary=wary).close_up(goal, face=beyond)


def charge(
    state: State, movers: Sequence[Unit], foes: Sequence[Unit], doubling: bool = True
) -> Plan:
    """Into as many of some enemies as can be reached, with the rest following on."""
    planner = March(state, movers)

    def apart(unit: Unit, foe: Unit) -> float:
        return abs(planner.start_of(unit).at - state.poses[foe.id].at)

    goals, escorts = {}, any(unit.troop.infantry for unit in movers)
    for unit in sorted(movers, key=lambda unit: min(apart(unit, foe) for foe in foes)):
        nearest = sorted(foes, key=lambda foe: apart(unit, foe))
        goals[unit] = state.poses[nearest[0].id].at
        if not (unit.troop.figures.carries and (escorts or planner.trial.passengers(unit))):
            planner.engage(unit, nearest, doubling)
    return planner.close_up(goals)


def flee(state: State, movers: Sequence[Unit], way: complex) -> Plan:
    """Each runs its least move straight along one bearing, if it can. The foremost go first."""
    trial, plan, alone = state.copy(), [], (kinds.ANY_MODEL, 2 * CONTACT, np.empty(0, int), 0.0)
    for unit in sorted(movers, key=lambda unit: -(state.poses[unit.id].at / way).real):
        start, limits = state.poses[unit.id], gaits.limits(state, unit)
        going = state.ground.going(gaits.mover_of(state, unit, crosses_wire=False))
        where = gaits.layout_for(trial, going), unit.figure, gaits.gait_of(state, unit)
        spots = start.at + way * np.arange(limits.least + SPARE, limits.most, 0.5)
        run = start.at, start.heading, spots, limits.most - SPARE
        if (n := with_scratch(moving.first_spot, *where, *run, alone)) >= 0:
            plan.append(Move(unit.id, run_to((start,), complex(spots[n]), unit.troop.infantry)))
            trial.place(unit, plan[-1].path[-1])
    return tuple(plan)


def touches(state: State, move: Move) -> bool:
    return move.into is None and bool(moves.touched(state, state.forces.units[move.model], move))


def after(state: State, plan: Plan) -> State:
    """The table once some vehicles have made their moves."""
    trial = state.copy()
    for move in plan:
        unit = state.forces.units[move.model]
        moves.apply(
            trial, unit, move, length_of(steps_of(move.path)) / gaits.limits(state, unit).most
        )
    return trial

"""What each move that a detachment of stands could make is worth."""

from collections.abc import Sequence

import numpy as np

from geometry.kernels.layout import Floats
from sim.games.epic1 import placing
from sim.games.epic1.forces import Unit
from sim.games.epic1.infantry import walking, walks
from sim.games.epic1.infantry.engagements import engaged_with
from sim.games.epic1.infantry.walks import Walks, Wish
from sim.games.epic1.tactician import fighting
from sim.games.epic1.tactician.objectives import Objective
from sim.games.epic1.tactician.outlook import Outlook
from sim.games.epic1.tactician.scoring import PRIZE, SHELTER, score
from sim.games.epic1.terms import Order

# A square base needs more room at a corner than the round one that routes are made for.
_OVERSHOOT = 1.2
# The share of a room's worth that a stand has once it is at the door.
_AT_THE_DOOR = 0.7
# Beyond this many centimetres from its objective, a detachment has no use for buildings.
_IN_THE_FIGHT = 45.0
# A stand does not stir for less than this share of its worth.
_INERTIA = 0.004


def scored_moves(
    outlook: Outlook, objective: Objective, movers: Sequence[Unit], order: Order
) -> Walks:
    state = outlook.state
    roads = _roads(outlook, objective, movers)
    wishes = [
        [Wish(road), Wish(road, walks.AGAINST_IT), *walks.usual_wishes(state, stand, order)]
        for stand, road in zip(movers, roads, strict=True)
    ]
    tried = Walks(state, movers, order, wishes)
    tried.ends["score"] = _contacts(outlook, objective, order, tried)
    score(outlook, objective, movers, order, tried.ends)
    return tried


def _roads(outlook: Outlook, objective: Objective, movers: Sequence[Unit]) -> list[list[complex]]:
    """For each stand, the next few corners on the way to its objective."""
    places, roads = np.array([outlook.state.poses[stand.id].at for stand in movers]), []
    for _ in range(4):
        onward = objective.distances(places)[1] - places
        places = places + onward * (1 + _OVERSHOOT / np.maximum(abs(onward), 1e-6))
        roads.append(places)
    return [road.tolist() for road in np.transpose(roads)]


def _contacts(outlook: Outlook, objective: Objective, order: Order, tried: Walks) -> Floats:
    """What each end gains by the enemy or the building that it touches."""
    state, movers, ends = outlook.state, tried.movers, tried.ends
    gains, held = np.zeros(ends.shape), state.held_by(state.forces.enemy(outlook.side))
    may_engage = walking.may_engage(state, movers[0], order)
    open_ends = ends["barred"] == 0
    met = np.unique(ends["touching"][open_ends & (ends["touching"] >= 0)]).tolist()
    friends = fighting.odds_against(movers, [state.forces.unit_at(figure) for figure in met])
    near = objective.distances(ends["at"][:, :1])[0].min() < _IN_THE_FIGHT
    for m, stand in enumerate(movers):
        worth, row = outlook.worth(stand), ends[m]
        gains[m, 0] += _INERTIA * worth
        for figure in met:
            value = fighting.assault(outlook, stand, order, state.forces.unit_at(figure), friends)
            gains[m] += value * (row["touching"] == figure)
        if enemies := engaged_with(state, stand):
            gains[m, 0] += fighting.assault(outlook, stand, order, enemies[0])
        for index in np.unique(row["against"][row["against"] >= 0]).tolist():
            building = state.table.features[index].id
            prize, value = building == state.scenario.data.objective, 0.0
            if building in held:
                defenders = state.occupants(building)
                odds = fighting.odds_against(movers, defenders)
                value = fighting.assault(outlook, stand, order, defenders[0], odds) * may_engage
                value += PRIZE * worth * prize
            elif near and placing.free_rooms(state, stand.card, building, 0j):
                value = _AT_THE_DOOR * worth * (PRIZE if prize else SHELTER * outlook.caution)
            gains[m] += value * (row["against"] == index)
    return gains

"""What a random scenario's objective asks of a detachment, besides fighting."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely

from geometry.kernels.layout import Floats, Points
from sim.engine.decisions import Decision
from sim.games.epic1.forces import Unit
from sim.games.epic1.missions import exits, spies
from sim.games.epic1.missions.objectives import Aim
from sim.games.epic1.tactician.outlook import Outlook
from terrain.zones import Edge


def exit_for(outlook: Outlook, unit: Unit) -> Edge | None:
    """Where points count towards the major victory too, it withdraws only when it leads."""
    state = outlook.state
    if (mission := state.missions.get(outlook.side)) is None:
        return None
    home = state.edges[outlook.side]
    if exits.breaks_through(mission, unit):
        return home.opposite
    ready = not mission.wants(Aim.MORE_POINTS) or outlook.leads or not outlook.enemies
    return home if ready and exits.withdraws(mission, unit) else None


def hideout_for(outlook: Outlook, unit: Unit) -> shapely.Polygon | None:
    """The spy's building, for the one detachment that could reach it soonest."""
    state, mission = outlook.state, outlook.state.missions.get(outlook.side)
    if not (mission and mission.hideout) or mission.carrier:
        return None
    building = state.town.features[mission.hideout].outline
    able = [each for each in state.units_of(outlook.side) if not each.card.infantry]
    turns = {
        each.detachment: building.distance(shapely.Point(state.poses[each.id][:2]))
        / max(each.card.charge, 1)
        for each in able
    }
    return building if min(turns, key=turns.__getitem__, default=None) == unit.detachment else None


def beside(outlook: Outlook, building: shapely.Polygon, unit: Unit, places: Points) -> Floats:
    """1 for each place that is surely next to a building, whichever way the model faces."""
    inner = unit.card.radius or unit.card.outline.boundary.distance(shapely.Point(0, 0))
    gaps = shapely.distance(building, shapely.points(places.real, places.imag)) - inner
    return np.asarray(gaps <= outlook.state.forces.options.spy_reach, np.float64)


def best_force(outlook: Outlook, decision: Decision) -> Any:
    """The one that leaves least unspent, of those that can carry a cargo or a spy if need be."""
    state = outlook.state
    carries = state.missions[outlook.side].wants(Aim.CARGO_THROUGH, Aim.SPY_HOME)
    return max(
        decision.menu,
        key=lambda force: carries and any(spies.may_carry(state, name) for name in force),
    )


def best_carrier(outlook: Outlook, decision: Decision) -> str:
    """The one that can take most punishment for each turn of the crossing."""
    forces = outlook.state.forces
    options: Sequence[str] = decision.facts["options"]

    def promise(name: str) -> float:
        card = forces.members(name)[0].card
        return card.charge * (2 + card.shields if card.titan else 1)

    return max(options, key=promise)


def best_flank(outlook: Outlook, decision: Decision) -> Edge:
    """At once, by the edge that is nearest to the enemy; or farthest, to slip past it."""
    state, mission = outlook.state, outlook.state.missions[outlook.side]
    places = [state.poses[enemy.id].at for enemy in outlook.enemies]
    edges: list[Edge] = [edge for edge in decision.facts["options"] if edge]
    pick = max if mission.wants(Aim.MOST_HOME) else min
    return pick(edges, key=lambda edge: sum(edge.distance(state.table, at) for at in places))

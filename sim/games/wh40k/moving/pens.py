"""The parts of the table in which a unit may be set up."""

from typing import NamedTuple

from sim.games.wh40k.moving.faults import box_of
from sim.games.wh40k.moving.sites import KEEP_AWAY
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import ENGAGEMENT, INCH, Arrival, Deed, Entrance, inches
from terrain.zones import Band, Edge

EDGE_REACH = 6 * INCH
"""Reserves come on wholly within this of an edge."""
_LAST_GUARDED_ROUND = 2
# A base that only touches the enemy zone's 9" is not more than 9" from it.
_HAIR = 1e-3


class Pen(NamedTuple):
    """A box that must hold the whole unit, and how far that must be from the enemy."""

    rule: str
    name: str
    low: complex
    high: complex
    berth: float
    facing: float


def _short_of(zone: Band, margin: float) -> tuple[complex, complex]:
    """The rest of the table, up to some margin from a zone."""
    table, edge = zone.table, zone.edge.opposite
    across = edge.distance(table, zone.edge.point(table, 0))
    return box_of(Band(table, edge, across - zone.depth - margin))


def pens_of(state: State, arrival: Arrival) -> list[Pen]:
    """The unit must be wholly in one of these."""
    side, table = state.side_of(arrival.unit), state.ground.table
    whole, enemy = (0j, complex(table.width, table.depth)), state.forces.enemy(side)
    facing = state.edges[side].inward if side in state.edges else 0.0
    if arrival.entrance is Entrance.DISEMBARK:
        ride = state.forces.models[str(arrival.transport)]
        # Those who come on in a transport are reserves too, and keep their distance.
        fresh = state.did(ride.squad, Deed.ARRIVED) and ride.id not in state.fates
        berth, facing = KEEP_AWAY if fresh else ENGAGEMENT, state.poses[ride.id].facing % 360
        return [Pen("Disembark", "the table", *whole, berth, facing)]
    if arrival.entrance is Entrance.DEPLOY:
        box = box_of(state.zone(side))
        pens = [Pen("Deployment", "its deployment zone", *box, ENGAGEMENT, facing)]
        if arrival.anywhere:
            box = _short_of(state.zone(enemy), KEEP_AWAY + _HAIR)
            name = f"the ground that is over {inches(KEEP_AWAY)} from the enemy zone"
            pens.append(Pen("Infiltrators", name, *box, KEEP_AWAY, facing))
        return pens
    pens = [Pen("Deep Strike", "the table", *whole, KEEP_AWAY, facing)] * arrival.anywhere
    guarded = state.turn <= _LAST_GUARDED_ROUND
    for edge in Edge if arrival.by_edge and not arrival.anywhere else ():
        low, high = box_of(Band(table, edge, EDGE_REACH))
        name = f"the {inches(EDGE_REACH)} along the {edge} edge"
        if guarded:
            least, most = _short_of(state.zone(enemy), 0.0)
            low = complex(max(low.real, least.real), max(low.imag, least.imag))
            high = complex(min(high.real, most.real), min(high.imag, most.imag))
            name += ", short of the enemy zone"
        if low.real < high.real and low.imag < high.imag:
            pens.append(Pen("Strategic Reserves", name, low, high, KEEP_AWAY, edge.inward))
    return pens

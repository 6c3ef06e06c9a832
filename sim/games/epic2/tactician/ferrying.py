"""When stands ride in transports, and how they get in and out."""

from collections.abc import Sequence

from sim.games.epic2 import gaits, marches
from sim.games.epic2.forces import Unit
from sim.games.epic2.tactician.missions import Mission
from sim.games.epic2.tactician.outlook import Group, Outlook
from sim.games.epic2.terms import Plan

_LONG_WALK, _CLEAR = 45.0, 2.5


def ride(most: float, walk: float) -> float:
    """How much of a move can be driven, if stands with a `walk` are then to get out."""
    return most * max(1 - (gaits.BOARDING + _CLEAR) / walk, 0.0) if walk else 0.0


def gets_out(outlook: Outlook, group: Group, mission: Mission | None, at: complex) -> bool:
    """At its objective, or once the enemy is in range."""
    if len(group.units) == len(group.afoot):
        return False
    near = abs(outlook.places - at).min(initial=999) < min(max(group.reach, 25), 45) + 10
    return bool(near) or (mission is not None and abs(mission.goal - at) < 18)


def lift_for(outlook: Outlook, group: Group, mission: Mission | None) -> Sequence[Unit]:
    """Empty transports within a run, if they have room for all and the walk would be long."""
    state, lead = outlook.state, group.lead
    if not (mission and group.stands) or group.riding or lead.can("command"):
        return ()
    if (
        abs(mission.goal - group.at) < _LONG_WALK
        or abs(outlook.places - group.at).min(initial=99) < 55
    ):
        return ()
    for other in (group, *(each for each in outlook.own.values() if not each.stands)):
        vehicles = [u for u in other.afoot if u.troop.figures.carries and not state.passengers(u)]
        near = (
            abs(other.at - group.at) + group.spread / 2 < 2 * lead.troop.move - gaits.BOARDING + 3
        )
        seats = sum(unit.troop.figures.carries for unit in vehicles)
        if near and seats >= len(group.stands) and (other is group or other.reach <= 50):
            return vehicles
    return ()


def mount_up(
    outlook: Outlook, movers: Sequence[Unit], seats: Sequence[Unit], goal: complex
) -> Plan:
    """All get in, and their own transports drive on. If any cannot, none does."""
    planner = marches.March(outlook.state, movers)
    if not all(planner.board(unit, seats) for unit in movers if unit.troop.infantry):
        return ()
    return planner.close_up(goal)

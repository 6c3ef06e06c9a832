"""Titans against buildings: emptying a Corvus into one, and knocking one down."""

from sim.games.epic2 import factors, sight
from sim.games.epic2.tactician.outlook import Group, Outlook
from sim.games.epic2.victory import OBJECTIVE_REACH
from terrain import Feature


def garrison(outlook: Outlook, piece: Feature) -> float:
    """The worth of the enemies in a building, less that of friends."""
    state = outlook.state
    inside = [state.forces.units[m] for m, lie in state.lies.items() if piece in lie.pieces]
    inside += [u for u in state.able("emplaced") if u.post == piece.id]
    return sum(outlook.worth(u) * (-1 if state.side_of(u) == outlook.side else 1) for u in inside)


def site_for(outlook: Outlook, group: Group, most: float) -> tuple[float, complex] | None:
    """How far off a building is that a Titan has business with, and its nearest point."""
    state, titan = outlook.state, group.lead
    if not titan.troop.giant:
        return None
    loaded = bool(state.passengers(titan))
    if not (loaded or any(w.demolishes for w in factors.gear_of(state, titan).values())):
        return None
    found = []
    for piece in state.ground.of_kind(having="save"):
        gap, _, point = sight.nearest(
            state, sight.stance(state, titan), sight.mark_of(state, piece)
        )
        if gap < most - 1 and abs(state.poses[titan.id].bearing_to(point)) < 89:
            useful = any(abs(at - point) < 2 * OBJECTIVE_REACH for at, _ in outlook.objectives)
            if (loaded and useful) or garrison(outlook, piece) > 0.8:
                found.append((gap, point))
    return min(found, key=lambda each: each[0], default=None)

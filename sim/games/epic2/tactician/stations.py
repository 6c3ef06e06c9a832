"""What a spot is worth apart from the shooting: for objectives, and for the company it keeps."""

import math

import numpy as np

from geometry.kernels.layout import Floats, Points
from sim.games.epic2 import gaits
from sim.games.epic2.rulings import BODYGUARD
from sim.games.epic2.tactician import missions
from sim.games.epic2.tactician.missions import Mission
from sim.games.epic2.tactician.outlook import Group, Outlook
from sim.games.epic2.victory import OBJECTIVE_POINTS, OBJECTIVE_REACH
from sim.games.epic2.ways import routes_to

_PULL = 0.05
"""Victory points for each centimetre towards an objective, at a stand's pace."""
_CLAIM = 0.3
"""What an objective's points count for before the turn is out."""
_LEADERLESS = 0.25
"""The share of its worth that a detachment wastes in a turn with no orders."""
_CROWDED, _DUG, _SCREENED = 0.3, 0.5, 0.25
_FAR = 999.0


def rows(points: Points) -> Floats:
    return np.ascontiguousarray(points).view(float).reshape(-1, 2)


def _between(values: Floats, most: float) -> Floats:
    return np.minimum(np.maximum(values, 0), most)


def errand(outlook: Outlook, group: Group, mission: Mission | None, spots: Points) -> Floats:
    """For nearing its goal, and for being the nearest to any objective that is not safely held."""
    worth = _claims(outlook, group, spots)
    if mission:
        state, far = outlook.state, abs(spots - mission.goal)
        body = state.body(group.lead) or group.lead
        if not gaits.flies_over(body):
            road = routes_to(state, body, mission.goal).distances(rows(spots))[0]
            far = np.where(np.isfinite(road), np.maximum(road, far), far + 30)
        weight = (0.3 + mission.urgency) * math.sqrt(group.worth / 4 * 10 / group.pace)
        worth -= _PULL * weight * np.maximum(far - 8, 0)
    elif missions.is_artillery(group.lead):
        worth += _DUG * (spots == group.at)
    return worth


def _claims(outlook: Outlook, group: Group, spots: Points) -> Floats:
    worth = np.zeros(len(spots))
    others = [each.at for each in outlook.own.values() if each is not group and each.afoot]
    for at, holder in outlook.objectives:
        if abs(at - group.at) > 2 * group.pace + 25:
            continue
        gaps = abs(outlook.places - at) - outlook.spreads - outlook.closing
        rival = float(gaps.min(initial=_FAR))
        limit, contested = min(max(rival, 2), OBJECTIVE_REACH), rival < OBJECTIVE_REACH
        covered = any(abs(each - at) - 3 < limit for each in others)
        if not covered and (holder != outlook.side or contested):
            stake = OBJECTIVE_POINTS * (2 if holder == outlook.enemy or contested else 1)
            margin = limit - abs(spots - at) + group.spread / 2
            worth += _CLAIM * stake * _between(margin / 4, 1) * (0.5 if rival < 6 else 1)
    return worth


def company(outlook: Outlook, group: Group, spots: Points) -> Floats:
    """For keeping within a chain of command, and out of other detachments' way."""
    worth = np.zeros(len(spots))
    if others := [each for each in outlook.own.values() if each is not group and each.afoot]:
        room = np.array([each.spread for each in others]) + group.spread
        gaps = abs(spots[:, None] - np.array([each.at for each in others]))
        worth -= _CROWDED * np.maximum(1 - gaps / room, 0).sum(axis=1)
    if leaders := missions.leaders_of(outlook, group):
        overs = [abs(spots - each.at) - _span(outlook, each, group, far) for each, far in leaders]
        worth -= _LEADERLESS * group.worth * _between(np.min(overs, axis=0) / 12, 2)
    screened = np.zeros(len(spots), bool)
    for follower, reach in missions.followers_of(outlook, group):
        gaps = abs(spots - follower.at)
        over = gaps - reach - (follower.spread + group.spread) / 2
        need = _need(outlook, group, follower) * follower.worth
        worth -= _LEADERLESS * need * ((over > 0) + _between(over / 40, 1))
        if follower.stands:
            front = outlook.front(follower.at)
            screened |= (gaps < BODYGUARD + 2) & (abs(spots - front) > abs(follower.at - front))
    # A command unit cannot be picked out from behind other stands.
    return worth + _SCREENED * group.worth * screened


def _span(outlook: Outlook, leader: Group, follower: Group, reach: float) -> float:
    """How far apart their middles may be, allowing for a leader who has yet to move."""
    state = outlook.state
    waiting = not state.orders_shown or leader.name in state.pending
    move = leader.pace * (0.5 if leader.lead.troop.giant else 1.5) * waiting
    return reach + min(move, 18) + (leader.spread + follower.spread) / 2


def _need(outlook: Outlook, leader: Group, follower: Group) -> float:
    """Little, if another leader has it in hand: one who has moved, or else is nearer."""
    for other, reach in missions.leaders_of(outlook, follower):
        gap, moved = abs(other.at - follower.at), other.name not in outlook.state.pending
        near = other is not leader and gap < _span(outlook, other, follower, reach)
        if near and (
            moved or (gap < abs(leader.at - follower.at) and not other.lead.can("commissar"))
        ):
            return 0.15
    if not missions.needs_command(follower.lead):
        return 0.3
    return 0.5 if missions.is_artillery(follower.lead) else 1.0

"""What each move that a Titan could make is worth."""

from collections.abc import Sequence

import numpy as np

from geometry import Pose
from geometry.kernels.layout import Floats
from sim.engine.odds import at_least
from sim.games.epic1 import contacts
from sim.games.epic1.candidates import nearest_enemies
from sim.games.epic1.forces import Unit
from sim.games.epic1.tactician.driving import bar_wrong_exits
from sim.games.epic1.tactician.objectives import Objective
from sim.games.epic1.tactician.outlook import Outlook
from sim.games.epic1.tactician.scoring import score
from sim.games.epic1.terms import Order
from sim.games.epic1.titans import clinches, strides, underfoot
from sim.games.epic1.titans.chassis import IMPROVISED, Part
from sim.games.epic1.titans.strides import TURN, Strides

# The share of a Titan's worth that one critical hit takes.
_CRITICAL = 0.16
# Its blows fall off over so many degrees, to nothing at a foe that is this far round.
_SIDEWAYS, _BEHIND = 60.0, 120.0
_MOST_UNDERFOOT = 20
_IMPROVISING = at_least(IMPROVISED.to_hit)


def scored_moves(
    outlook: Outlook, objective: Objective, movers: Sequence[Unit], order: Order
) -> Strides:
    state, titan = outlook.state, movers[0]
    steer = objective.from_here[1] + objective.walls(state.poses[titan.id].at)
    wishes, leaves = strides.usual_wishes(state, titan, order, steer), objective.exit is not None
    turned = _facing_the_enemy(
        outlook, objective, order, Strides(state, titan, order, wishes, leaves), wishes
    )
    tried = Strides(state, titan, order, np.concatenate([wishes, turned], axis=1), leaves)
    bar_wrong_exits(outlook, objective, tried.ends)
    ends = tried.ends
    close = np.full(ends.shape[1], bool(clinches.opponents(state, titan)))
    for enemy in nearest_enemies(state, titan, _MOST_UNDERFOOT):
        off = abs(ends["at"][0] - state.poses[enemy.id].at)
        close |= off < titan.card.reach + enemy.card.reach + 1
    for wish in np.flatnonzero(close & (ends["barred"][0] == 0)).tolist():
        ends["score"][0, wish] += _grappling(outlook, titan, order, tried, wish)
    score(outlook, objective, movers, order, ends)
    return tried


def _facing_the_enemy(
    outlook: Outlook, objective: Objective, order: Order, tried: Strides, wishes: Floats
) -> Floats:
    """The same wishes, with their spare turns spent on the nearest enemy or the road."""
    state, titan, ends = outlook.state, tried.movers[0], tried.ends
    marks = objective.distances(np.ascontiguousarray(ends["at"]))[1]
    foes = clinches.titans_of(state, state.forces.enemy(outlook.side)) or nearest_enemies(
        state, titan, 3
    )
    if foes and not objective.exit:
        places = np.array([state.poses[foe.id].at for foe in foes])
        marks = places[abs(ends["at"][..., None] - places).argmin(axis=2)]
    limits = strides.limits_of(state, titan, order)
    allowed = np.where(wishes[..., 1] < 0, limits.backward or 0, limits.turns)
    spare = TURN * (allowed - np.ceil(abs(wishes[..., 0:3:2]) / TURN).sum(axis=2)).clip(0)
    turned = wishes.copy()
    turned[..., 4] = np.degrees(np.angle((marks - ends["at"]) * ends["heading"].conj())).clip(
        -spare, spare
    )
    return turned[:, wishes[0, :, 4] == 0]


def _punch(outlook: Outlook, titan: Unit) -> float:
    """The critical hits that a Titan can expect to land by hand in a turn."""
    assert titan.card.titan is not None
    condition = outlook.state.titans[titan.id]
    fists = [fist for part, fist in titan.card.titan.fists.items() if condition.works(part)]
    blows = sum(at_least(f.to_hit) * sum(f.criticals) / len(f.criticals) for f in fists)
    return 0.0 if Part.REACTOR in condition.damaged else blows + _IMPROVISING


def blows(outlook: Outlook, titan: Unit, foe: Unit, pose: Pose | None = None) -> float:
    """The share of an opponent that a Titan should take off by hand in a turn."""
    pose = pose or outlook.state.poses[titan.id]
    off = abs(pose.bearing_to(outlook.state.poses[foe.id].at))
    return _CRITICAL * _punch(outlook, titan) * min(max((_BEHIND - off) / _SIDEWAYS, 0.0), 1.0)


def _grappling(outlook: Outlook, titan: Unit, order: Order, tried: Strides, wish: int) -> float:
    """What an end gains by the Titans that it touches, and by the small models under its feet."""
    state, pose, run = outlook.state, tried.pose(wish), float(tried.ends["run"][0, wish])
    mine, gain = _CRITICAL * outlook.worth(titan), 0.0
    for foe in clinches.opponents(state, titan, pose):
        gain += blows(outlook, titan, foe, pose) * outlook.worth(foe)
        gain -= outlook.caution * _punch(outlook, foe) * mine
    for foe in clinches.opponents(state, titan) if run else ():
        gain -= (_punch(outlook, foe) - _IMPROVISING) * mine
    spare = strides.limits_of(state, titan, order).distance - run
    if run and (stomps := int(spare // underfoot.STOMP_COST)):
        under = [u for u in contacts.enemies_touched(state, titan, pose) if not u.card.titan]
        gain += sum(sorted(map(outlook.worth, under))[-stomps:]) / 2
    return gain

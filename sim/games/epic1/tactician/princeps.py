"""A Titan's plans, and the choices that only a Titan has."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from geometry import Pose
from geometry.kernels.layout import Floats
from sim.engine.decisions import Decision
from sim.engine.odds import at_least
from sim.games.epic1 import contacts
from sim.games.epic1.candidates import nearest_enemies
from sim.games.epic1.forces import Unit
from sim.games.epic1.tactician.driving import bar_wrong_exits
from sim.games.epic1.tactician.objectives import Objective
from sim.games.epic1.tactician.outlook import Outlook
from sim.games.epic1.tactician.scoring import score, standing_at
from sim.games.epic1.targeting import Shot
from sim.games.epic1.terms import Order
from sim.games.epic1.titans import clinches, strides, underfoot
from sim.games.epic1.titans.chassis import Part
from sim.games.epic1.titans.strides import TURN, Strides

# The share of a Titan's worth that one critical hit takes.
_CRITICAL = 0.16
# A Titan that has lost this share of its shields, and is out of sight, stops to raise them.
_BATTERED = 0.5
# Its blows fall off over so many degrees, to nothing at a foe that is this far round.
_SIDEWAYS, _BEHIND = 60.0, 120.0
_MOST_UNDERFOOT = 20
FAR_FROM_FRIENDS = 14.0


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
    return 0.0 if Part.REACTOR in condition.damaged else blows + 1 / 3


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
        gain -= (_punch(outlook, foe) - 1 / 3) * mine
    spare = strides.limits_of(state, titan, order).distance - run
    if run and (stomps := int(spare // underfoot.STOMP_COST)):
        under = [u for u in contacts.enemies_touched(state, titan, pose) if not u.card.titan]
        gain += sum(sorted(map(outlook.worth, under))[-stomps:]) / 2
    return gain


def needs_repairs(outlook: Outlook, titan: Unit) -> bool:
    """Whether a Titan is badly hurt, and safe enough to stand still for a turn."""
    state, condition = outlook.state, outlook.state.titans[titan.id]
    fitted = 0 if Part.GENERATORS in condition.destroyed else titan.card.shields
    hurt = condition.shields < _BATTERED * fitted or bool(condition.damaged - {Part.LEGS})
    ends = standing_at(state, [titan], [[state.poses[titan.id]]])
    return (
        hurt and outlook.idle_turns <= 2 and outlook.weigh([titan], Order.NONE, ends)[1][0, 0] == 0
    )


def held_back(outlook: Outlook, titan: Unit, shot: Shot) -> bool:
    """Whether a gun does better in the close combat segment, inside its target's shields."""
    state = outlook.state
    foes = {foe.id for foe in clinches.opponents(state, titan)}
    return (
        shot.target in foes and state.titans[str(shot.target)].shields > 0 and not state.point_blank
    )


def best_attacks(outlook: Outlook, decision: Decision) -> Any:
    """Every blow, and every gun that would not catch the Titan in its own burst."""
    card = outlook.state.forces.units[str(decision.subject)].card
    bursts = {
        (g.mount.id, g.fire.mode) for g in outlook.state.forces.armoury.guns[card.id] if g.template
    }
    chosen: list[Shot] = []
    for shot in decision.facts["options"]:
        if shot[:2] not in bursts and decision.allows([*chosen, shot]):
            chosen.append(shot)
    return chosen


def best_overload(outlook: Outlook, decision: Decision) -> int:
    """Only when several hits would get through anyway."""
    hits: int = max(decision.facts["options"])
    return hits if hits - outlook.state.titans[str(decision.subject)].shields >= 2 else 0


def switches_off(outlook: Outlook, decision: Decision) -> bool:
    """A wreck with no guns and a failing reactor is only a danger to the friends beside it."""
    state, titan = outlook.state, outlook.state.forces.units[str(decision.subject)]
    condition, at = state.titans[titan.id], state.poses[titan.id].at
    armed = titan.card.titan is not None and bool(titan.card.titan.armed - condition.destroyed)
    near = [
        u
        for u in state.units_of(titan.side)
        if 0 < abs(state.poses[u.id].at - at) < FAR_FROM_FRIENDS
    ]
    return Part.REACTOR in condition.damaged and not armed and bool(near)

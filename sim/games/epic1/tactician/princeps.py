"""The choices that only a Titan has."""

from typing import Any

from sim.engine.decisions import Decision
from sim.games.epic1.forces import Unit
from sim.games.epic1.tactician.outlook import Outlook
from sim.games.epic1.tactician.scoring import standing_at
from sim.games.epic1.targeting import Shot
from sim.games.epic1.terms import Order
from sim.games.epic1.titans import clinches
from sim.games.epic1.titans.chassis import Part

# A Titan that has lost this share of its shields, and is out of sight, stops to raise them.
_BATTERED = 0.5
FAR_FROM_FRIENDS = 14.0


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

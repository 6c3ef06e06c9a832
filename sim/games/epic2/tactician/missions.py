"""Which objective each detachment makes for, and who must stay near whom."""

from typing import NamedTuple

import numpy as np

from sim.games.epic2 import auras, orders
from sim.games.epic2.forces import Unit
from sim.games.epic2.state import State
from sim.games.epic2.tactician.outlook import Group, Outlook
from sim.games.epic2.tactician.valuation import combat_harm
from sim.games.epic2.terms import Status
from sim.games.epic2.titans.mobs import SIGNALS

_HUNT = 5
"""How many of its moves away a Titan will go for a fight."""
_THREAT = 45.0
"""An objective is guarded while an enemy is so near to it."""


class Mission(NamedTuple):
    goal: complex
    urgency: float
    """1 for an objective that is there for the taking."""


def is_artillery(unit: Unit) -> bool:
    return not unit.troop.giant and any("indirect" in gun.rules for gun in unit.troop.guns)


def needs_command(unit: Unit) -> bool:
    return unit.troop.army in ("orks", "guard") and not (unit.troop.giant or unit.can("command"))


def tether(state: State, leader: Unit, follower: Unit) -> float:
    """How near one must be to give the other its orders, or his aid; nothing if it cannot."""
    if leader.detachment == follower.detachment:
        return 0.0
    if leader.troop.giant and leader.card == follower.card:
        return SIGNALS * state.has(leader, Status.BOSS)
    if leader.can("wolf-priest") or leader.can("howl"):
        return auras.ULRIK_REACH * (auras.is_wolf(follower) and not follower.can("command"))
    leads = leader.can("command") or leader.troop.gargant
    if not (leads and needs_command(follower)) or leader.troop.army != follower.troop.army:
        return 0.0
    if leader.troop.army == "orks":
        return orders.ORK_REACH
    if leader.can("commissar"):
        return orders.COMMISSAR_REACH
    company, own = (state.forces.cards[each.card].company for each in (follower, leader))
    return orders.GUARD_REACH * (company in (None, own))


def followers_of(outlook: Outlook, leader: Group) -> list[tuple[Group, float]]:
    if not leader.lead.can("command"):
        return []
    groups = outlook.own.values()
    return [(g, reach) for g in groups if (reach := tether(outlook.state, leader.lead, g.lead))]


def leaders_of(outlook: Outlook, follower: Group) -> list[tuple[Group, float]]:
    if not (needs_command(follower.lead) or follower.lead.troop.gargant):
        return []
    groups = outlook.own.values()
    return [(g, reach) for g in groups if (reach := tether(outlook.state, g.lead, follower.lead))]


def missions(outlook: Outlook) -> dict[str, Mission]:
    """The best pair of detachment and objective first. Each that is sent lessens the need."""
    state = outlook.state
    free = [
        group
        for group in outlook.own.values()
        if group.pace and group.name not in state.shaken
        if not (group.lead.troop.flies or is_artillery(group.lead) or followers_of(outlook, group))
    ]
    goals = np.array([at for at, _ in outlook.objectives] or outlook.places, complex)
    if not (free and len(goals)):
        return {}
    gaps = abs(goals[:, None] - outlook.places)
    opposed = (gaps < _THREAT) * (1 - gaps / _THREAT) @ (outlook.prizes * outlook.numbers)
    needs = np.ones(len(goals))
    for n, (_, holder) in enumerate(outlook.objectives):
        guarded = 0.8 if opposed[n] or holder == state.scenario.data.defender else 0.1
        needs[n] = guarded if holder == outlook.side else 1.4 if holder else 1.0
    far = np.maximum(abs(np.array([group.at for group in free])[:, None] - goals) - 12, 0)
    turns = far / np.array([2 * group.pace for group in free])[:, None]
    strengths = np.array([group.worth for group in free])[:, None]
    fit = (1 + strengths / (strengths + opposed)) / (1 + turns + far / 60)
    found = {}
    for _ in free:
        who, where = divmod(int((fit * needs).argmax()), len(goals))
        found[free[who].name] = Mission(
            complex(goals[where]), float(needs[where]) * bool(outlook.objectives)
        )
        needs[where] *= 0.3 + 0.5 * opposed[where] / (opposed[where] + strengths[who, 0])
        fit[who] = -1
    return found | {group.name: hunt for group in free if (hunt := _hunt(outlook, group))}


def _hunt(outlook: Outlook, group: Group) -> Mission | None:
    """A Titan that is armed for close combat goes after a Titan that it would beat."""
    troop = group.lead.troop
    if not troop.giant or all(
        weapon.ways or weapon.fits != ["arm"] for weapon in troop.mounts.values()
    ):
        return None
    prey = [
        foe.at
        for foe in outlook.foes
        if foe.lead.troop.giant and abs(foe.at - group.at) < _HUNT * group.pace
        if combat_harm(troop, foe.lead.troop) > combat_harm(foe.lead.troop, troop) + 0.1
    ]
    return Mission(min(prey, key=lambda at: abs(at - group.at)), 2.0) if prey else None

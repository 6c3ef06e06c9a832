"""What the planner needs of this game: moves worth trying, and where each of them leads.

The tactician judges a spot before its models go there, by rough sight. The staff carries each move
out, and judges by the rules' own measurement what the models can then shoot at and are fighting.
"""

from itertools import islice
from typing import Any

import numpy as np

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision
from sim.games.epic2 import movement, victory, volleys
from sim.games.epic2.rulings import Gunnery
from sim.games.epic2.state import State
from sim.games.epic2.tactician import Briefing
from sim.games.epic2.tactician.gunnery import Volley
from sim.games.epic2.tactician.missions import Mission
from sim.games.epic2.tactician.outlook import Group, Outlook
from sim.games.epic2.tactician.scoring import Scorer
from sim.games.epic2.tactician.valuation import combat_harm
from sim.games.epic2.terms import MarkerKind, Order

_PLANS = 5
_HELD = 0.2
"""What it counts for, beside the tactician's estimate, that an objective would really be held."""


class Staff:
    def __init__(self) -> None:
        self._mission: Mission | None = None

    def answers(self, decision: Decision, view: State) -> list[Any]:
        """Flights, retreats and rides are left to the tactician."""
        if decision.topic != "move" or decision.facts["order"] == Order.FALL_BACK:
            return []
        briefing = Briefing(view, decision.side)
        group = briefing.own[str(decision.subject)]
        if group.lead.troop.flies or group.riding or not briefing.foes:
            return []
        self._mission = briefing.missions.get(group.name)
        plans = list(
            dict.fromkeys(islice(filter(decision.allows, briefing.plans(decision)), _PLANS))
        )
        return plans[:1] if plans and any(move.into for move in plans[0]) else plans

    def play_on(
        self, state: State, clerk: Clerk, decision: Decision, answer: Any
    ) -> Asking[float | None]:
        name = str(decision.subject)
        before = Outlook(state.copy(), decision.side)
        if plan := decision.checked(answer):
            yield from movement.carry_out(state, clerk, name, plan)
        outlook = Outlook(state, decision.side)
        lost = sum(before.worths[u.figure] for u in before.own[name].units if u.id in state.fates)
        if not (group := outlook.own.get(name)):
            return -np.inf
        place = Scorer(outlook, group, self._mission).weigh(np.array([group.at]))[0][0]
        return (
            float(place) + _fire(outlook, group) + _fights(outlook, group) + _held(outlook) - lost
        )


def _fire(outlook: Outlook, group: Group) -> float:
    gunnery = Gunnery(outlook.state)
    segments = (Order.FIRST_FIRE, Order.ADVANCE)
    guns = [gun for each in segments for gun in volleys.guns_due(gunnery, group.name, each)]
    return sum(offer.worth for offer in Volley(outlook, volleys.options(gunnery, guns)).best())


def _fights(outlook: Outlook, group: Group) -> float:
    return sum(
        combat_harm(unit.troop, foe.troop) * outlook.worth(foe)
        - combat_harm(foe.troop, unit.troop) * outlook.worth(unit)
        for unit in group.afoot
        for foe in outlook.contacts.get(unit, ())
    )


def _held(outlook: Outlook) -> float:
    state = outlook.state
    holders = [victory.holder(state, each) for each in state.markers_of(MarkerKind.OBJECTIVE)]
    lead = holders.count(outlook.side) - holders.count(outlook.enemy)
    return _HELD * victory.OBJECTIVE_POINTS * lead

"""Two fixed ways to play, for better commanders to be measured against.

In all but their orders and moves they play as the tactician does, so neither loses by a bad set-up
or bad shooting. They also leave it their fliers, and any move that the rules force.
"""

import random
from typing import Any

from sim.engine.decisions import Decision
from sim.games.epic2.forces import Unit
from sim.games.epic2.state import State
from sim.games.epic2.tactician import Tactician, missions, moving
from sim.games.epic2.tactician.outlook import Group, Outlook
from sim.games.epic2.tactician.scoring import Scorer
from sim.games.epic2.terms import Order, Plan

_CLOSE = 10.0


class StandAndFire:
    """Gives first fire orders, and moves only when the rules make it or to leave a transport."""

    def __init__(self, rng: random.Random) -> None:
        self._tactician = Tactician(rng)

    def decide(self, decision: Decision, view: State) -> Any:
        if decision.topic in ("order", "move"):
            outlook = Outlook(view, decision.side)
            group = outlook.own[str(decision.subject)]
            if outlook.foes and not group.lead.troop.flies and group.name not in view.shaken:
                movers = [view.forces.units[model] for model in decision.facts.get("models", ())]
                answer = self.move(outlook, group, movers) if movers else self.order(outlook, group)
                if decision.allows(answer):
                    return answer
        return self._tactician.decide(decision, view)

    def order(self, outlook: Outlook, group: Group) -> Order:
        return Order.ADVANCE if group.riding else Order.FIRST_FIRE

    def move(self, outlook: Outlook, group: Group, movers: list[Unit]) -> Plan | None:
        """With no answer, the tactician gives one."""
        return moving.ride(outlook, group, movers, group.at) if group.riding else ()


class CloseIn(StandAndFire):
    """Takes the shortest road to the nearest enemy: at a charge until in range, then firing."""

    def order(self, outlook: Outlook, group: Group) -> Order:
        near = abs(outlook.places - group.at).min() < group.reach + group.lead.troop.move
        return Order.ADVANCE if near else Order.CHARGE

    def move(self, outlook: Outlook, group: Group, movers: list[Unit]) -> Plan | None:
        if missions.followers_of(outlook, group):
            return None  # a leader keeps with its troops, or they could not close in
        foe = min(outlook.foes, key=lambda foe: abs(foe.at - group.at))
        if outlook.state.orders[group.name] is Order.CHARGE:
            for _, prey in Scorer(outlook, group, None).charges(2 * group.lead.troop.move)[:1]:
                if plan := next(moving.charges(outlook, group, movers, prey), None):
                    return plan
        way = foe.at - group.at
        return moving.to_spot(
            outlook, group, None, movers, foe.at - way * _CLOSE / max(abs(way), _CLOSE)
        )

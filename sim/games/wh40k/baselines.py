"""Two fixed ways to play, for better commanders to be measured against.

In all but their moves and charges they play as the tactician does, so neither loses by a bad
set-up, bad shooting or unspent command points.
"""

import random
from typing import Any

from sim.engine.decisions import Decision
from sim.games.wh40k import charges
from sim.games.wh40k.moving import search
from sim.games.wh40k.state import State
from sim.games.wh40k.tactician import Tactician
from sim.games.wh40k.tactician.outlook import Outlook
from sim.games.wh40k.terms import CHARGE_RANGE, Errand, Gait, Plan

_MARCHES = (Gait.NORMAL, Gait.ADVANCE, Gait.SCOUT)


class StandAndFire:
    """Gets out of its transports, and then never moves or charges."""

    def __init__(self, rng: random.Random) -> None:
        self._tactician = Tactician(rng)

    def decide(self, decision: Decision, view: State) -> Any:
        outlook, errand = Outlook(view, decision.side), decision.facts.get("errand")
        if errand and errand.gait in _MARCHES:
            answer: Any = self.move(outlook, errand)
        elif decision.topic in ("mover", "gait", "charger", "charge"):
            answer = self.order(outlook, decision)
        else:
            return self._tactician.decide(decision, view)
        return answer if decision.allows(answer) else self._tactician.decide(decision, view)

    def order(self, outlook: Outlook, decision: Decision) -> Any:
        if decision.topic == "mover":
            return next((u for u in decision.facts["options"] if u in outlook.state.aboard), None)
        return Gait.STATIONARY if decision.topic == "gait" else None

    def move(self, outlook: Outlook, errand: Errand) -> Plan:
        return ()


class CloseIn(StandAndFire):
    """Makes for the nearest enemy, Advancing until it is near, and charges whenever it may."""

    def order(self, outlook: Outlook, decision: Decision) -> Any:
        state, unit = outlook.state, decision.subject
        if decision.topic == "mover":
            units = [each for each in decision.facts["options"] if each]
            leaving = [u for u in units if u in state.aboard and self._is_near(outlook, u)]
            return next(iter(leaving + [u for u in units if u not in state.aboard]), None)
        if unit is None:
            return decision.facts["options"][0]
        if decision.topic == "charge":
            return [min(charges.targets_of(state, unit), key=lambda foe: state.distance(unit, foe))]
        if state.engaged(unit):
            return Gait.STATIONARY
        return Gait.NORMAL if self._is_near(outlook, unit) else Gait.ADVANCE

    def _is_near(self, outlook: Outlook, unit: str) -> bool:
        group = outlook[unit]
        apart = abs(outlook.foe_spots - group.at).min(initial=1e9)
        return bool(apart <= group.move + CHARGE_RANGE)

    def move(self, outlook: Outlook, errand: Errand) -> Plan:
        at = outlook[errand.unit].at
        goal = min(outlook.foe_spots.tolist(), key=lambda spot: abs(spot - at), default=at)
        return search.plan_towards(outlook.state, errand, goal) or ()

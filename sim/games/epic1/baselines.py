"""Two fixed ways to play, for better commanders to be measured against.

Both set up at random. In all but their orders and moves they play as the tactician does, so
neither loses by bad shooting.
"""

import random
from typing import Any

import numpy as np

from sim.engine.decisions import Decision
from sim.games.epic1 import plans
from sim.games.epic1.candidates import nearest_enemies
from sim.games.epic1.state import State
from sim.games.epic1.tactician import Tactician
from sim.games.epic1.tactician.objectives import Objective
from sim.games.epic1.tactician.outlook import Outlook
from sim.games.epic1.terms import Order

# A model that faces away from the road counts as this many centimetres back along it.
_ABOUT_TURN = 6.0


class StandAndFire:
    """Gives first fire orders, and moves only when the rules make it or to leave a transport."""

    def __init__(self, rng: random.Random) -> None:
        self._rng, self._tactician = rng, Tactician(rng)

    def decide(self, decision: Decision, view: State) -> Any:
        if decision.topic == "set-up":
            return decision.sample(self._rng)
        if decision.topic == "order" and view.members(str(decision.subject)):
            if decision.allows(order := self.order(decision, view)):
                return order
        elif (
            decision.topic == "move"
            and decision.facts["order"] is not Order.FALL_BACK
            and decision.allows(plan := self.move(decision, view))
        ):
            return plan
        return self._tactician.decide(decision, view)

    def order(self, decision: Decision, view: State) -> Order:
        return Order.FIRST_FIRE

    def move(self, decision: Decision, view: State) -> Any:
        return ()


class CloseIn(StandAndFire):
    """Takes the shortest road to the nearest enemy: at a charge until in range, then firing."""

    def order(self, decision: Decision, view: State) -> Order:
        leader = view.members(str(decision.subject))[0]
        guns = view.forces.armoury.guns[leader.card.id]
        reach = max((gun.fire.ranges[-1] for gun in guns), default=0.0) + leader.card.advance
        at = view.poses[leader.id].at
        near = any(abs(view.poses[u.id].at - at) < reach for u in nearest_enemies(view, leader, 1))
        return Order.ADVANCE if near else Order.CHARGE

    def move(self, decision: Decision, view: State) -> Any:
        movers = [view.forces.units[model] for model in decision.facts["models"]]
        enemy = Objective(Outlook(view, decision.side), movers, hunting=True)
        roads = enemy.from_here[1]
        tried = plans.spread(view, movers, decision.facts["order"], roads)
        places, headings = tried.ends["at"], tried.ends["heading"]
        lengths, steer = enemy.distances(places)
        astray = abs(np.angle((steer - places) * headings.conj())) / np.pi
        return tried.best(-lengths - _ABOUT_TURN * astray, leads=2)

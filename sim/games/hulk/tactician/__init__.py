"""The default commander, who plays either side, and two simpler ones to measure it against."""

import random
from typing import Any

from sim.engine.decisions import Decision
from sim.games.hulk.schema import MARINES
from sim.games.hulk.state import State
from sim.games.hulk.tactician import genestealers, marines
from sim.games.hulk.tactician.temper import Temper


class Tactician:
    """It keeps nothing between decisions, so it can take a battle over at any point."""

    temper = Temper()

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng

    def decide(self, decision: Decision, view: State) -> Any:
        if decision.side == MARINES:
            ideas = marines.ideas(decision, view, self.temper)
        else:
            ideas = genestealers.ideas(decision, view, self.temper, self._rng)
        for idea in ideas:
            if decision.allows(idea):
                return idea
        return None if decision.allows(None) else decision.menu[0]


class CloseIn(Tactician):
    """Marines make straight for their goal, firing as they go. Genestealers never wait."""

    temper = Temper(careful=False)


class StandAndFire(Tactician):
    """Marines hold their squares. Genestealers gather out of sight, and never rush a gun."""

    temper = Temper(advances=False)

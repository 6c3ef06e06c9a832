"""What a position is worth once everyone has moved, with the dice replaced by their averages."""

from collections.abc import Sequence

import numpy as np

from geometry.batches import with_scratch
from sim.games.epic1.forces import Unit
from sim.games.epic1.infantry.engagements import engaged_with
from sim.games.epic1.kernels.forecasting import FIGHTER, fight, fill_chances
from sim.games.epic1.kernels.volleys import HOLDS_FIRE
from sim.games.epic1.rulings import why_silent
from sim.games.epic1.state import State
from sim.games.epic1.tactician import fighting, scoring, striding
from sim.games.epic1.tactician.objectives import Objective
from sim.games.epic1.tactician.outlook import Outlook
from sim.games.epic1.terms import Fate, Order
from sim.games.epic1.titans import clinches

# What a further turn of first fire counts for, though either side may move instead.
_LATER = 0.5
# The share of a Titan that goes with each part that is put out of action.
_PART = 0.15


class Forecast:
    """The worth that one side gains over some turns, beside what it had in a real position."""

    def __init__(self, real: Outlook) -> None:
        self._real = real
        self.alive: dict[str, float] = {}
        """The share that is left of each model that has been fired at."""

    def harm(self, unit: Unit, share: float) -> None:
        self.alive[unit.id] = self.alive.get(unit.id, 1.0) * (1 - min(share, 1.0))

    def fight(self, state: State) -> None:
        """Take off what this turn's combat phase should cost."""
        outlook = Outlook(state, self._real.side)
        self._shoot(outlook, later=False)
        self._grapple(outlook)

    def value(self, state: State) -> float:
        outlook, now = Outlook(state, self._real.side), self._material(state)
        if state.result:
            won = {None: 0, self._real.side: 1}.get(state.result.winner, -1)
            return now + won * sum(map(self._real.worth, state.forces.units.values()))
        self._shoot(outlook, later=True)
        self._grapple(outlook)
        return now + _LATER * (self._material(state) - now) + _placing(outlook)

    def _material(self, state: State) -> float:
        real, total = self._real, 0.0
        for model in real.state.poses:
            unit, left = state.forces.units[model], self.alive.get(model, 1.0)
            if fate := state.fates.get(model):
                left *= {Fate.ESCAPED: 2.0, Fate.LEFT: 1.0}.get(fate, 0.0)
            elif unit.card.titan:
                condition = state.titans[model]
                left *= (1 - _PART) ** len(condition.damaged | condition.destroyed)
            total += left * real.worth(unit) * (real.caution if unit.side == real.side else -1)
        return total

    def _shoot(self, outlook: Outlook, later: bool) -> None:
        state, rows, turns = outlook.state, [], []
        units = [state.forces.units[model] for model in state.poses]
        for unit in units:
            stance, posture, turn = outlook.orders(state.order_of(unit) or Order.NONE, unit.side)
            spent = unit.id in state.snapped or why_silent(state, unit)
            side = state.forces.bit(unit.side)
            clinched = any(unit.id in pair for pair in state.clinches)
            body = (*outlook.hardiness(unit), clinched, self.alive.get(unit.id, 1.0))
            rows.append((unit.figure, side, HOLDS_FIRE if spent else stance, posture, *body))
            turns.append(unit.side == state.first_player if later else turn)
        fighters, chances = np.array(rows, FIGHTER), np.empty((2, len(rows), len(rows)))
        layout = state.board.layout
        with_scratch(fill_chances, layout, state.forces.armoury.arms, fighters, chances)
        fight(layout, fighters, chances[int(later)], np.argsort(turns, kind="stable"))
        self.alive |= zip(state.poses, fighters["alive"].tolist(), strict=True)

    def _grapple(self, outlook: Outlook) -> None:
        state = outlook.state
        blows = [
            (foes[0], self.alive[titan.id] * striding.blows(outlook, titan, foes[0]))
            for titan in clinches.titans_of(state)
            if (foes := clinches.opponents(state, titan))
        ]
        for unit in state.units_of(outlook.side) if state.forces.has_infantry else ():
            if foes := engaged_with(state, unit):
                edge = fighting.edge(state, unit, state.order_of(unit) or Order.NONE, foes[0])
                kills, dies = fighting.chances(unit, foes[0], edge)
                both = self.alive[unit.id] * self.alive[foes[0].id]
                blows += [(foes[0], both * kills), (unit, both * dies)]
        for unit, share in blows:
            self.harm(unit, share)


def _placing(outlook: Outlook) -> float:
    """What the places of a side's models are worth, fire apart."""
    state, total = outlook.state, 0.0
    for name in state.detachments_of(outlook.side):
        units: Sequence[Unit] = state.members(name)
        if units:
            total += scoring.worth_of_places(outlook, Objective(outlook, units), units)
    return total

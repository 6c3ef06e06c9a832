"""How one side sees the battle: what each model is worth, and how much to risk."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from geometry.batches import with_scratch
from geometry.kernels.layout import Floats, Indices, Layout, Records
from sim.games.epic1 import victory
from sim.games.epic1.candidates import nearest_enemies
from sim.games.epic1.forces import Unit
from sim.games.epic1.kernels import weighing
from sim.games.epic1.kernels.formations import CHAIN
from sim.games.epic1.kernels.volleys import HOLDS_FIRE
from sim.games.epic1.kernels.weighing import FOE, Orders
from sim.games.epic1.rulings import posture_of, stance_of, why_silent
from sim.games.epic1.state import State
from sim.games.epic1.tactician.valuation import SPLASH, worths_by_figure, worths_of
from sim.games.epic1.terms import Order, Status

# The chance that a face-down order is first fire: after a turn of that, and otherwise.
_STILL_WATCHFUL, _WATCHFUL = 0.9, 0.65
# What is left of a side's caution after each turn without a loss. Two careful sides would stall.
_PATIENCE = 0.78
# The turns that it takes to come to blows, which are not idle; and how many times as patient a
# side is while it leads.
_APPROACH, _LEADING = 3, 3
# The clock counts from half way to the limit, but not in so many first turns; and for so many
# last ones a side sits on a lead.
_SOON = 8
# After so many idle turns, a detachment looks harder for a way on.
_STALLED = 4
_LEADER = 1.2
# The share of a transport's passengers that are lost with it.
_PASSENGERS = 0.85
# The share of a Titan that a shield soaks up, and what each damaged part adds to a hit on it.
_SHIELD, _WOUNDED = 0.14, 0.4
# How much of an enemy's fire each of a model's mates draws off it.
_CROWD = 0.5
_MOST_FOES = 20

_FIRING_ORDER = {Order.FIRST_FIRE: 0, Order.ADVANCE: 1, Order.NONE: 1, Order.CHARGE: 2}


class Front(NamedTuple):
    """Some models that are about to move, and the enemies that bear on them.

    `worths` has a row for each model: its worth, the worth that a hit puts at stake, and shields.
    """

    layout: Layout
    figures: Indices
    worths: Floats
    foes: Records


class Outlook:
    def __init__(self, state: State, side: str) -> None:
        self.state, self.side = state, side
        self._worths = worths_of(state.scenario)
        self._fronts: dict[tuple[Unit, ...], Front] = {}

    @cached_property
    def enemies(self) -> list[Unit]:
        return self.state.units_of(self.state.forces.enemy(self.side))

    def armed(self, unit: Unit) -> bool:
        """Whether a model can shoot at any kind of enemy that is on the table."""
        forces = self.state.forces
        kinds = {enemy.card.infantry for enemy in self.state.enemies_of(unit)}
        return any(gun.at_infantry in kinds for gun in forces.armoury.guns[unit.card.id])

    def must_escape(self, unit: Unit) -> bool:
        return self.state.scenario.rules_for(unit.side).must_escape(unit.card.id)

    def spared(self, attacker: Unit, target: Unit) -> bool:
        """Whether the scenario may ask for another enemy to be attacked first."""
        rule = self.state.scenario.rules_for(self.side).priority
        if rule is None or (attacker.card.id, target.card.id) != (rule.firer, rule.spare):
            return False
        return any(enemy.card.id == rule.prefer for enemy in self.enemies)

    def worth(self, unit: Unit) -> float:
        own = self._worths[unit.id]
        if self.state.has(unit, Status.COMMANDER):
            own *= _LEADER
        if self.state.aboard:
            own += _PASSENGERS * sum(map(self.worth, self.state.passengers(unit)))
        return own

    @cached_property
    def leads(self) -> bool:
        """Whether the side would win on points if the battle ended now."""
        state = self.state
        if state.scenario.data.victory not in ("points", "objectives"):
            return False
        points = victory.points(state)
        lead = points[self.side] - points[state.forces.enemy(self.side)]
        return lead >= state.scenario.rules_for(self.side).lead_to_win

    @cached_property
    def idle_turns(self) -> int:
        """The turns without a loss. Near the limit the clock adds to them, or a lead ends them."""
        state, limit = self.state, self.state.scenario.data.turn_limit
        if limit - state.turn < _SOON and self.leads:
            return 0
        late = max(state.turn - max(limit // 2, _SOON), 0) // 2
        return max(state.turn - max(state.last_loss, _APPROACH) - 1, 0) + late

    @property
    def stalled(self) -> bool:
        """Whether it has been quiet for so long that some detachment may be stuck."""
        return self.idle_turns >= _STALLED

    @cached_property
    def caution(self) -> float:
        """What the loss of a model counts for, beside the same worth of enemies destroyed."""
        return _PATIENCE ** (self.idle_turns / _LEADING if self.leads else self.idle_turns)

    def weigh(self, movers: Sequence[Unit], order: Order, ends: Records) -> tuple[Floats, Floats]:
        """For each mover and end: the worth that it would destroy, and its chance of dying."""
        layout, figures, worths, foes = self.front(movers)
        dealt, risks = np.empty(ends.shape), np.empty(ends.shape)
        arms, orders = self.state.forces.armoury.arms, self.orders(order, self.side)
        with_scratch(
            weighing.weigh, layout, arms, figures, worths, orders, foes, ends, dealt, risks
        )
        return dealt, risks * self.frailty(movers[0])

    def orders(self, order: Order, side: str) -> Orders:
        return _meaning(order, side == self.state.first_player)

    def fires_after(self, unit: Unit, other: Unit) -> bool:
        """Whether both models are known to have a segment to fire in, and the first's is later."""
        own, theirs = self.state.order_of(unit), self.state.order_of(other)
        if own not in _FIRING_ORDER or theirs not in _FIRING_ORDER:
            return False
        return self.orders(own, unit.side).turn > self.orders(theirs, other.side).turn

    def frailty(self, unit: Unit) -> float:
        """How much a hit on a Titan counts for, by the shields and systems that it has left."""
        if not unit.card.titan:
            return 1.0
        condition = self.state.titans[unit.id]
        return (2 + len(condition.damaged)) / (2 + condition.shields / 2)

    def front(self, movers: Sequence[Unit]) -> Front:
        """It is worked out once, so move no model after asking."""
        if (key := tuple(movers)) not in self._fronts:
            state = self.state
            nearest = nearest_enemies(state, movers[0], _MOST_FOES)
            if state.turn and movers[0].detachment not in state.reserves:  # or it may go anywhere
                nearest = nearest[:1] + self._in_reach(movers, nearest[1:])
            front = self._fronts[key] = Front(
                state.board.copy().layout,
                np.array([unit.figure for unit in movers], np.int64),
                np.array([(self.worth(u), *self.hardiness(u)) for u in movers], np.float64),
                np.array([self._foe(enemy, movers) for enemy in nearest], FOE),
            )
            worths = worths_by_figure(state.scenario, self.side).copy()
            arguments = state.forces.armoury.arms, front.foes, front.figures, worths
            with_scratch(weighing.size_up, front.layout, *arguments)
        return self._fronts[key]

    def _in_reach(self, movers: Sequence[Unit], enemies: list[Unit]) -> list[Unit]:
        poses, at = self.state.poses, self.state.poses[movers[0].id].at
        reach = self.state.forces.armoury.arms.longest + 2 * CHAIN
        reach += max(abs(poses[unit.id].at - at) + unit.card.charge for unit in movers)
        return [enemy for enemy in enemies if abs(poses[enemy.id].at - at) < reach]

    def hardiness(self, unit: Unit) -> tuple[float, float]:
        """The worth that a hit puts at stake, and the share of it that shields would soak up."""
        if not unit.card.titan:
            return self.worth(unit), 0.0
        condition = self.state.titans[unit.id]
        wounded = 1 + _WOUNDED * len(condition.damaged)
        return self.worth(unit) * wounded, _SHIELD * condition.shields

    def _foe(self, enemy: Unit, movers: Sequence[Unit]) -> tuple[complex, ...]:
        state = self.state
        known = state.order_of(enemy)
        stance, posture, turn = self.orders(known or Order.FIRST_FIRE, enemy.side)
        waited = state.last_orders.get(enemy.detachment) is Order.FIRST_FIRE
        sure = 1.0 if known else _STILL_WATCHFUL if waited else _WATCHFUL
        spent = enemy.id in state.snapped or bool(why_silent(state, enemy))
        watches = sure * (not spent and known in (None, Order.FIRST_FIRE))
        worth, shields = self.hardiness(enemy)
        clinched = bool(state.clinches) and {enemy.id, movers[0].id} in state.clinches
        fire = HOLDS_FIRE if spent else stance, posture, turn
        crowd = 1 + _CROWD * (len(movers) - 1)
        # A template is likely to catch a target's mates too.
        if state.forces.armoury.lays_templates(movers[0].card, enemy.card):
            worth *= 1 + SPLASH * min(len(state.members(enemy.detachment)) - 1, 2)
        return enemy.figure, *fire, worth, sure, watches, shields, clinched, crowd, 0, 0, 0


@cache
def _meaning(order: Order, first_player: bool) -> Orders:
    stance = HOLDS_FIRE if order is Order.FALL_BACK else int(stance_of(order))
    turn = 2 * _FIRING_ORDER.get(order, 3) + (not first_player)
    return Orders(stance, int(posture_of(order)), turn)

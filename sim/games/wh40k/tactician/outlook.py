"""The battle as one side sees it: what each unit is worth, and who should hold what."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from geometry.kernels.layout import Floats, Points
from sim.games.wh40k import objectives
from sim.games.wh40k.effects.rulebook import rulebook
from sim.games.wh40k.state import State
from sim.games.wh40k.tactician import estimates
from sim.games.wh40k.tactician.estimates import capped
from sim.games.wh40k.tactician.forecasts import Power, forecast
from sim.games.wh40k.tactician.groups import RUN, Group

_VP_SHARE = 0.1
"""What a victory point is worth, as a share of an army, until the last rounds."""
_LATE = {0: 4.0, 1: 2.0, 2: 1.3}
"""By the rounds that are left: models matter only for the points that they can still win."""
_POINT = 0.16
"""What a side's only command point is worth, as a share of the price of a unit."""
_PLAIN = (dict, set, list, int, str)
_PATIENCE = 0.6
_RIPOSTE = 0.7
_KEEPER = 0.35
"""The share of a victory point that is put on the heads of those who hold an objective."""


class Prize(NamedTuple):
    """An objective, with the enemy's Objective Control on it and within a move of it."""

    at: complex
    theirs: float
    coming: float
    claimed: bool
    """It would stay ours if nobody stood on it."""

    def held(self, control: float) -> float:
        """The chance that so much Objective Control has it when we next score."""
        control += 4 * self.claimed
        return control / (control + 0.6 * self.theirs + 0.35 * self.coming + 1.5)

    def denied(self, control: float) -> float:
        """The chance that so much takes it from the enemy, once we have shot and fought."""
        return control**2 / (control**2 + (0.7 * self.theirs) ** 2) if self.theirs else 0.0


class Outlook:
    _plan: "Outlook | None" = None

    def __init__(self, state: State, side: str) -> None:
        assert state.scenario
        self.state, self.side, self.enemy = state, side, state.forces.enemy(side)
        self.last_round = state.scenario.data.turn_limit
        self.rounds_left = self.last_round - state.turn
        self._groups: dict[str, Group] = {}
        self._powers: dict[tuple[str, str], Power] = {}
        self._worths: dict[str, float] = {}
        self._brawls: dict[tuple[str, str], float] = {}
        self.exposed: dict[str, Floats] = {}
        """What each enemy could do to each unit where it stands, once that has been worked out."""
        self._stakes: dict[tuple[str, int], list[tuple[float, float]]] = {}

    def varied(self, state: State) -> "Outlook":
        """The same plan of battle, in a state that differs only in its lasting effects."""
        twin = Outlook(state, self.side)
        twin._plan, twin._stakes, twin.exposed = self._plan or self, self._stakes, self.exposed
        return twin

    def holds_for(self, state: State) -> bool:
        """Whether nothing has changed since it was made."""
        now = vars(state)
        plain = (each for each in vars(self.state).items() if isinstance(each[1], _PLAIN))
        return state.forces is self.state.forces and all(now[k] == was for k, was in plain)

    def __getitem__(self, unit: str | None) -> Group:
        assert unit
        if unit not in self._groups:
            self._groups[unit] = Group(self.state, unit)
        return self._groups[unit]

    @cached_property
    def own(self) -> list[Group]:
        """Those on the table, and so for `foes`."""
        return [self[unit] for unit in self.state.fielded(self.side)]

    @cached_property
    def foes(self) -> list[Group]:
        return [self[unit] for unit in self.state.fielded(self.enemy)]

    @cached_property
    def foe_spots(self) -> Points:
        return np.array([spot for foe in self.foes for spot in foe.spots], complex)

    @cached_property
    def size(self) -> float:
        """The points of an army at the start."""
        return estimates.army_size(self.state.forces)

    @cached_property
    def vp(self) -> float:
        return self.size * _VP_SHARE * _LATE.get(self.rounds_left, 1.0)

    @cached_property
    def point(self) -> float:
        """A command point is cheaper the more there are, and the less time to spend them."""
        state = self.state
        unit = 2 * self.size / len(state.forces.squads)
        turns = 2 * self.rounds_left + (state.active == state.first)
        plenty: float = max(state.command_points[self.side], 1) ** 0.7
        return _POINT * unit * min(turns / 3, 1.0) / plenty

    @cached_property
    def watched(self) -> bool:
        """Whether the enemy could still shoot at a unit for moving, in this turn."""
        state, enemy = self.state, self.enemy
        return state.active == self.side and any(
            any(effect.act == "shoot" for effect in source.clause.effects)
            and (enemy, source.id, None) not in state.used
            and (source.cost or 0) <= state.command_points[enemy]
            for source in rulebook(state.forces).listening.get((enemy, "enemy moved"), ())
        )

    def scorings(self, side: str) -> int:
        """How many more times a side scores, after this turn."""
        state = self.state
        waits = side != state.active and state.active == state.first
        first = max(state.turn + (not waits), objectives.FIRST_SCORING_ROUND)
        return max(self.last_round - first + 1, 0)

    def worth(self, group: Group) -> float:
        """What it would mean to destroy a unit."""
        if group.name not in self._worths:
            points = self.state.objectives.values()
            keeps = group.spots and not all(map(group.gap, points))
            # Only a large unit holds an objective for sure, so each model counts for less of it.
            stake = _KEEPER * self.vp * group.control / (group.control + 4) if keeps else 0.0
            cargo = sum(rider.points for rider in group.riders)
            self._worths[group.name] = group.points + stake + 0.2 * cargo
        return self._worths[group.name]

    def loss(self, harm: float, group: Group) -> float:
        """What some expected harm to a unit means."""
        return capped(harm, group.points) * self.worth(group) / group.points

    def power(self, group: Group, target: Group) -> Power:
        if (key := (group.name, target.name)) not in self._powers:
            powers = forecast(group.as_attacker, target.as_target).items()
            fire = sum(power.fire * group.kinds[kind] for kind, power in powers)
            melee = sum(power.melee * group.kinds[kind] for kind, power in powers)
            # Not all of a large unit gets to strike.
            crowding = min(1.0, (6 / len(group.models)) ** 0.4)
            self._powers[key] = Power(np.asarray(fire), melee * crowding)
        return self._powers[key]

    def brawl(self, first: Group, second: Group) -> float:
        """What a round of melee gains the unit that strikes first."""
        if (key := (first.name, second.name)) not in self._brawls:
            dealt = self.power(first, second).melee
            left = 1 - capped(dealt, second.points) / second.points
            back = self.loss(self.power(second, first).melee * left, first)
            self._brawls[key] = self.loss(dealt, second) - _RIPOSTE * back
        return self._brawls[key]

    @cached_property
    def prizes(self) -> list[Prize]:
        found, state = [], self.state
        for name, at in state.objectives.items():
            theirs = sum(foe.control for foe in self.foes if not foe.gap(at))
            coming = sum(f.strength for f in self.foes if 0 < f.gap(at) <= f.move + RUN)
            claims = {mark.side for mark in state.marks if mark.on == name}
            found.append(Prize(at, theirs or self.enemy in claims, coming, self.side in claims))
        return found

    def nearness(self, group: Group, gap: float) -> float:
        """What an objective counts for, when a unit is some way short of it."""
        return float(_PATIENCE ** (gap / (group.move + RUN / 2)))

    @cached_property
    def missions(self) -> dict[str, tuple[int, float]]:
        """For each unit, an objective and the control that it can be counted on to bring there."""
        prizes, state = self.prizes, self.state
        brings = {
            (group.name, n): (
                group.strength,
                self.nearness(group, max(group.gap(prize.at) - ahead, 0)),
            )
            for group in self.own
            for ahead in [group.move / 2 * (group.name not in state.done)]
            for n, prize in enumerate(prizes)
        }
        found: dict[str, tuple[int, float]] = {}
        sent = [0.0] * len(prizes)

        def gain(pair: tuple[str, int]) -> float:
            (control, nearness), prize, had = brings[pair], prizes[pair[1]], sent[pair[1]]
            return (prize.held(had + control) - prize.held(had)) * nearness

        while brings:
            name, n = max(brings, key=gain)
            control, nearness = brings[name, n]
            found[name] = n, control * nearness
            sent[n] += control * nearness
            brings = {pair: each for pair, each in brings.items() if pair[0] != name}
        return found

    def stakes(self, group: Group) -> list[tuple[float, float]]:
        """For each objective, what the unit adds by standing on it now, and in each later round."""
        if (key := (group.name, group.strength)) not in self._stakes:
            self._stakes[key] = (self._plan or self)._reckon_stakes(group)
        return self._stakes[key]

    def _reckon_stakes(self, group: Group) -> list[tuple[float, float]]:
        found, ride = [], self.state.aboard.get(group.name)
        others = [each for each in self.own if each.name not in (group.name, ride)]
        scores = self.state.turn > 0 and self.scorings(self.side) > 0
        theirs = self.state.turn + (self.state.first != self.side)
        due = objectives.FIRST_SCORING_ROUND <= theirs <= self.last_round
        denies = due and self.state.active == self.side
        for n, prize in enumerate(self.prizes):
            missions = [(each, self.missions[each.name]) for each in others]
            sent = sum(control for _, (goal, control) in missions if goal == n)
            there = sum(e.control for e, (goal, _) in missions if goal == n and not e.gap(prize.at))
            there += self[ride].control if ride and not self[ride].gap(prize.at) else 0
            now = scores * (prize.held(there + group.strength) - prize.held(there))
            now += denies * (prize.denied(there + group.strength) - prize.denied(there))
            later = prize.held(sent + group.strength) - prize.held(sent)
            found.append((now * self.vp, later * self.vp * (1.5 if prize.theirs else 1.0)))
        return found

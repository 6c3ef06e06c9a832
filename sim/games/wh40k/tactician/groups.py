"""A unit as the tactician sums it up."""

from collections import Counter
from functools import cached_property

from sim.games.wh40k import movement, objectives, transports
from sim.games.wh40k.state import State
from sim.games.wh40k.tactician import estimates
from sim.games.wh40k.tactician.forecasts import Likeness, likeness
from sim.games.wh40k.terms import INCH, OBJECTIVE_RADIUS, OBJECTIVE_RANGE

RING = OBJECTIVE_RADIUS + OBJECTIVE_RANGE
RUN = 3.5 * INCH


class Group:
    """One living unit. One that is aboard a transport is where that is."""

    def __init__(self, state: State, name: str) -> None:
        self.state, self.name, self.models = state, name, state.models_of(name)
        carriers = state.models_of(state.aboard[name]) if name in state.aboard else self.models
        self.spots = [state.poses[model.id].at for model in carriers if model.id in state.poses]
        self.at = sum(self.spots, 0j) / max(len(self.spots), 1)
        self.base = self.models[0].profile.reach
        self.spread = self.base * (len(self.models) ** 0.5 - 1)
        """From its middle to its outermost models, when it is bunched."""
        self.large = self.models[0].profile.large

    @cached_property
    def points(self) -> float:
        return sum(estimates.price(model) * self.state.wounds_of(model) for model in self.models)

    @cached_property
    def move(self) -> float:
        return min(movement.reach_of(self.state, self.name).values())

    @cached_property
    def control(self) -> int:
        return sum(objectives.control_of(self.state, self.name).values())

    @cached_property
    def height(self) -> float:
        return min(self.state.feet.get(model.id, 0.0) for model in self.models)

    @cached_property
    def as_attacker(self) -> Likeness:
        return likeness(self.state, self.name, attacking=True)

    @cached_property
    def as_target(self) -> Likeness:
        return likeness(self.state, self.name, attacking=False)

    @cached_property
    def kinds(self) -> Counter[tuple[str, object]]:
        return Counter((model.squad, model.profile) for model in self.models)

    @cached_property
    def riders(self) -> list["Group"]:
        return [Group(self.state, unit) for unit in transports.passengers(self.state, self.name)]

    @cached_property
    def strength(self) -> int:
        """Its Objective Control, with its passengers'."""
        return self.control + sum(rider.control for rider in self.riders)

    def gap(self, point: complex) -> float:
        """How far its nearest model is from being in range of an objective."""
        return max(min(abs(spot - point) for spot in self.spots) - self.base - RING, 0.0)

"""A commander who weighs each choice in victory points: those to be won, and those put at risk."""

import random
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from sim.engine.decisions import Decision
from sim.games.epic2.state import State
from sim.games.epic2.tactician import (
    fighting,
    flying,
    fortifying,
    gunnery,
    laying,
    loading,
    missions,
    moving,
    ordering,
    setting_up,
)
from sim.games.epic2.tactician.outlook import Outlook
from sim.games.epic2.terms import Order, Shot

_JUDGED: dict[str, Callable[[Outlook, Decision], Any]] = {
    "edge": setting_up.best_edge,
    "reveal": fortifying.ambushers,
    "load": loading.best_round,
    "initiative": fighting.first_mover,
    "howl": fighting.howls,
    "join-charge": fighting.joiners,
    "waaagh": fighting.calls_waaagh,
    "mover": lambda outlook, decision: moving.next_mover(outlook, decision.facts["options"]),
    "firer": lambda outlook, decision: gunnery.next_firer(outlook, decision.facts["options"]),
    "pop-up": fighting.risers,
    "bombs": flying.best_bombs,
    "templates": laying.best_chain,
    "drop": laying.best_drop,
    "attacker": fighting.next_attacker,
    "wreck": fighting.best_wreck,
    "blow": fighting.best_blow,
    "strike": fighting.best_strike,
    "storm": fighting.best_building,
    "demolish": fighting.best_building,
    "re-roll": lambda *_: "re-roll",  # it is offered only to one that is not winning
}
_RANKED: dict[str, Callable[[Outlook, Decision, random.Random], Iterable[Any]]] = {
    "fortify": lambda outlook, decision, _: fortifying.sites(outlook, decision),
    "objective": fortifying.objective_sites,
    "counter": fortifying.counter_sites,
    "conceal": lambda *given: [fortifying.best_counter(*given)],
    "set-up": setting_up.set_ups,
    "emerge": setting_up.emergences,
    "fire": lambda outlook, decision, _: gunnery.best_volleys(outlook, decision),
}


class Briefing(Outlook):
    """An outlook, with the missions that follow from it."""

    @cached_property
    def missions(self) -> dict[str, missions.Mission]:
        return missions.missions(self)

    def orders(self, decision: Decision) -> list[Order]:
        """The best first."""
        name = str(decision.subject)
        worths = ordering.worth_of_orders(self, self.own[name], self.missions.get(name))
        return sorted(worths, key=lambda order: -worths[order])

    def plans(self, decision: Decision) -> Iterable[Any]:
        name = str(decision.subject)
        movers = [self.state.forces.units[model] for model in decision.facts["models"]]
        yield from moving.plans(self, self.own[name], self.missions.get(name), movers)
        yield ()


class Tactician:
    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._volley: tuple[Shot, ...] = ()
        self._briefing: Briefing | None = None

    def decide(self, decision: Decision, view: State) -> Any:
        for answer in self.answers(decision, view):
            if decision.allows(answer):
                break
        else:
            answer = decision.sample(self._rng)
        if decision.topic == "fire":
            self._volley = decision.checked(answer)
        return answer

    def answers(self, decision: Decision, view: State) -> Iterable[Any]:
        """The best first. Some may not be legal."""
        outlook, topic = Briefing(view, decision.side), decision.topic
        if topic == "order":
            # Nothing moves while orders are given, so one briefing serves for all.
            last, now = self._briefing, (decision.side, view.turn, view.poses)
            if not (last and (last.side, last.state.turn, last.state.poses) == now):
                self._briefing = last = outlook
            return last.orders(decision)
        if topic == "move":
            return outlook.plans(decision)
        if topic == "aim":
            return [fighting.best_aim(outlook, decision, self._volley)]
        if topic in _RANKED:
            return _RANKED[topic](outlook, decision, self._rng)
        return [_JUDGED[topic](outlook, decision)] if topic in _JUDGED else []

"""A commander who weighs each choice in points: of models, and of the objectives that they hold."""

import random
from collections.abc import Callable, Iterable
from typing import Any

from sim.engine.decisions import Decision
from sim.games.wh40k.moving.referee import CLOSING
from sim.games.wh40k.state import State
from sim.games.wh40k.tactician import fighting, gunnery, moving, setting_up, spending
from sim.games.wh40k.tactician.outlook import Outlook


def _first(_: Outlook, decision: Decision) -> Any:
    return next(filter(None, decision.facts["options"]))


_JUDGED: dict[str, Callable[[Outlook, Decision], Any]] = {
    "edge": setting_up.best_edge,
    "lead": setting_up.best_bodyguard,
    "embark": setting_up.best_ride,
    "reserves": setting_up.held_back,
    "deploy": setting_up.next_to_deploy,
    "marker": setting_up.best_marker,
    "mover": moving.next_mover,
    "gait": moving.best_gait,
    "shooter": gunnery.next_shooter,
    "fire": gunnery.best_fire,
    "strike": gunnery.best_strike,
    "charger": fighting.next_charger,
    "charge": lambda outlook, asked: [fighting.best_charge(outlook, str(asked.subject))[1]],
    "fighter": fighting.next_fighter,
    "allocate": fighting.best_casualty,
    "casualty": fighting.best_casualty,
    # The rules list strays first, and it is always right to take what these others offer.
    **dict.fromkeys(("straggler", "scout", "reinforce", "unload", "precision"), _first),
    **dict.fromkeys(("rebate", "claim", "lend"), _first),
}


class Tactician:
    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._outlook: Outlook | None = None
        self._targets: list[str] = []
        """Whom it last attacked or charged, which the offer of a re-roll does not say."""

    def decide(self, decision: Decision, view: State) -> Any:
        outlook = self._outlook
        if not (outlook and outlook.side == decision.side and outlook.holds_for(view)):
            outlook = self._outlook = Outlook(view, decision.side)
        for answer in self.answers(outlook, decision):
            if decision.allows(answer):
                break
        else:
            answer = decision.sample(self._rng)
        if decision.topic in ("fire", "strike"):
            self._targets = [shot.target for shot in answer]
        elif decision.topic == "charger" and answer:
            self._targets = [fighting.best_charge(outlook, answer)[1]]
        elif decision.topic == "fighter":
            self._targets = view.engaged(answer)
        return answer

    def answers(self, outlook: Outlook, decision: Decision) -> Iterable[Any]:
        """The best first. Some may not be legal."""
        match decision.topic:
            case "move" if decision.facts["errand"].gait in CLOSING:
                return fighting.closings(outlook, decision)
            case "move":
                return moving.plans(outlook, decision)
            case "set-up":
                return setting_up.set_ups(outlook, decision, self._rng)
            case "objective":
                return setting_up.objective_sites(outlook, decision, self._rng)
            case "stratagem" | "re-roll" | "ability":
                foes = (
                    outlook.state.engaged(decision.subject)
                    if decision.subject and outlook.state.phase == "fight"
                    else []
                )
                return [spending.best_use(outlook, decision, foes or self._targets)]
        return [_JUDGED[decision.topic](outlook, decision)] if decision.topic in _JUDGED else []

"""A commander who weighs the damage that each choice would deal against what it would suffer."""

import random
from collections.abc import Callable
from typing import Any

from sim.engine.decisions import Decision
from sim.games.epic1.state import State
from sim.games.epic1.tactician import (
    combined_arms,
    crewing,
    errands,
    ferrying,
    fighting,
    gunnery,
    leading,
    moving,
    ordering,
    princeps,
    setting_up,
)
from sim.games.epic1.tactician.outlook import Outlook

_JUDGED: dict[str, Callable[[Outlook, Decision], Any]] = {
    "order": ordering.best_order,
    "fire": gunnery.best_shots,
    "snap-fire": gunnery.best_snap,
    "aim": gunnery.best_aim,
    "disembark": ferrying.best_drops,
    "primary": fighting.best_primary,
    "hide": leading.hiders,
    "disband": leading.disbanded,
    "casualty": leading.cheapest,
    "strike-off": leading.cheapest,
    "reveal": leading.ambushers,
    "heroics": leading.best_heroics,
    "support": leading.best_support,
    "strike": leading.best_strike,
    "melee": princeps.best_attacks,
    "free-attack": princeps.best_attacks,
    "overload": princeps.best_overload,
    "stomp": combined_arms.best_stomps,
    "switch-off": princeps.switches_off,
    "missile": combined_arms.best_launch,
    "scale": combined_arms.best_scaling,
    "spray": combined_arms.best_spray,
    "reroll": crewing.best_reroll,
    "marksmanship": crewing.best_location,
    "first-player": crewing.best_first_player,
    "self-destruct": crewing.self_destructs,
    "enlist": errands.best_force,
    "vanguard": errands.best_force,
    "cargo": errands.best_carrier,
    "flank": errands.best_flank,
    "hit-order": lambda _, decision: decision.facts["options"],
    "occupy": lambda _, decision: decision.facts["options"],
    "maintain": lambda *_: True,
}
_SAMPLED: dict[str, Callable[[Outlook, Decision, random.Random], Any]] = {
    "move": moving.best_move,
    "set-up": setting_up.best_places,
    "come-out": setting_up.best_way_out,
    "counter": setting_up.best_counter,
}
# The rules list the eager choice first.
_EAGER = ("reinforcement", "mover", "firer", "call", "regroup", "drive-on")


class Tactician:
    def __init__(self, rng: random.Random) -> None:
        self._rng = rng

    def decide(self, decision: Decision, view: State) -> Any:
        outlook, topic = Outlook(view, decision.side), decision.topic
        if topic in _JUDGED:
            return _JUDGED[topic](outlook, decision)
        if topic in _SAMPLED:
            return _SAMPLED[topic](outlook, decision, self._rng)
        return decision.facts["options"][0] if topic in _EAGER else decision.sample(self._rng)

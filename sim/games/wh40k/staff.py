"""What the planner needs of this game: moves worth trying, and where each of them leads.

The tactician judges a spot for the middle of a unit, by rough sight. The staff carries each move
out, and judges by the rules' own measurement what the models can then shoot, charge and hold.
"""

from itertools import islice
from typing import Any

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision
from sim.games.wh40k import objectives
from sim.games.wh40k.moving import moves
from sim.games.wh40k.state import State
from sim.games.wh40k.tactician import fighting, gunnery, moving
from sim.games.wh40k.tactician.lie import here
from sim.games.wh40k.tactician.outlook import Outlook
from sim.games.wh40k.tactician.scoring import Scorer
from sim.games.wh40k.terms import Deed, Errand, Gait

_PLANS = 5
_DEEDS = {Gait.NORMAL: Deed.MOVED, Gait.ADVANCE: Deed.ADVANCED}
_HELD = 0.2
"""What it counts for, beside the tactician's estimate, that an objective would really be held."""


class Staff:
    def answers(self, decision: Decision, view: State) -> list[Any]:
        """Only Normal and Advance moves in the side's own turn."""
        errand = decision.facts.get("errand")
        if not (errand and errand.gait in _DEEDS and view.active == decision.side):
            return []
        plans = filter(decision.allows, moving.plans(Outlook(view, decision.side), decision))
        return list(dict.fromkeys(islice(plans, _PLANS)))

    def play_on(
        self, state: State, clerk: Clerk, decision: Decision, answer: Any
    ) -> Asking[float | None]:
        errand: Errand = decision.facts["errand"]
        moves.carry_out(state, clerk, errand, decision.checked(answer))
        state.deeds.add((errand.unit, _DEEDS[errand.gait]))
        objectives.update(state, clerk)
        outlook = Outlook(state, decision.side)
        group, holders = outlook[errand.unit], list(state.holders.values())
        scorer = Scorer(outlook, group, here(outlook, group))
        place = float(scorer.standing()[0] - (scorer.overwatch()[0] if outlook.foes else 0.0))
        attack = gunnery.worth_of_fire(outlook, group.name)
        attack += max(fighting.best_charge(outlook, group.name)[0], 0.0)
        lead = holders.count(outlook.side) - holders.count(outlook.enemy)
        yield from ()
        return place + attack + _HELD * outlook.vp * lead

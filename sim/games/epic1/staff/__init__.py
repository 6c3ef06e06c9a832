"""What the planner needs of this game: answers worth trying, and where each of them leads."""

from collections import Counter
from dataclasses import replace
from typing import Any

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision, choice_of
from sim.engine.dice import ScriptedDice
from sim.games.epic1 import orders, sequence
from sim.games.epic1.kernels.weighing import past_shields
from sim.games.epic1.staff.evaluation import Forecast
from sim.games.epic1.state import State
from sim.games.epic1.tactician import gunnery, moving, ordering
from sim.games.epic1.tactician.outlook import Outlook
from sim.games.epic1.terms import Order

_PLANS = 6
# With no more models than this on the table, it can afford to look at a second turn.
_FEW = 4


class Staff:
    """One side's, for one battle. It learns which of two guesses at enemy orders does better."""

    def __init__(self) -> None:
        self._turn = 0
        self._expected: dict[str, Order] = {}
        self._repeated: dict[str, Order] = {}
        self._right: Counter[str] = Counter()
        self._real: Outlook

    def answers(self, decision: Decision, view: State) -> list[Any]:
        self._real = outlook = Outlook(view, decision.side)
        if outlook.stalled and not view.titans:  # the tactician has its own ways out of a jam
            return []
        if decision.topic == "order":
            self._foresee_orders(view, decision.side)
            return ordering.likely_orders(outlook, decision)
        if decision.topic == "move" and _is_whole_move(view, decision):
            return moving.likely_moves(outlook, decision, _PLANS)
        return []

    def _foresee_orders(self, view: State, side: str) -> None:
        """Once a turn: the orders that the tactician would give, and those of the last turn."""
        if view.turn == self._turn:
            return
        for name, order in self._repeated.items() if view.turn == self._turn + 1 else ():
            self._right["repeated"] += view.last_orders.get(name) is order
            self._right["expected"] += view.last_orders.get(name) is self._expected[name]
        self._turn, self._expected, self._repeated = view.turn, {}, {}
        state = view.copy()
        for owner in state.players:
            outlook = Outlook(state, owner)
            state.orders = {}
            for name in state.detachments_of(owner):
                choices = orders.orders_open(state, Clerk(ScriptedDice([])), name)
                order = ordering.best_order(outlook, choice_of(owner, "order", name, choices, ""))
                self._expected[name] = state.orders[name] = order
                if owner != side:
                    last = view.last_orders.get(name)
                    self._repeated[name] = last if last in choices else order

    def play_on(
        self, state: State, clerk: Clerk, decision: Decision, answer: Any
    ) -> Asking[float | None]:
        """Play the movement phase with an answer given, and size up the combat phase."""
        subject, forecast = str(decision.subject), Forecast(self._real)
        if decision.topic == "order":
            habits = self._repeated if self._right["repeated"] > self._right["expected"] else {}
            known = self._real.state.orders
            state.orders, state.pending = self._expected | habits | known | {subject: answer}, []
        else:
            titan = state.forces.units[decision.facts["models"][0]].card.titan
            state.pending.insert(0, decision.facts["models"][0] if titan else subject)
            state.to_act = decision.side
        waiting = [answer] * (decision.topic == "move")
        for turn in range(1 + (len(state.poses) <= _FEW)):
            if turn:
                sequence.skip_combat(state)
            rules, given = sequence.play_movement(state, clerk), None
            while asked := _next(rules, given):
                if waiting and (asked.topic, asked.subject) == ("move", subject):
                    if not asked.allows(given := waiting.pop()):
                        return None
                    given = asked.checked(given)
                elif asked.topic == "snap-fire":
                    _average_snap_fire(state, asked, forecast)
                    given = None
                else:
                    given = yield asked
            if state.result:
                break
            forecast.fight(state)
        return forecast.value(state)


def _next(rules: Asking[None], answer: Any) -> Decision | None:
    try:
        return rules.send(answer)
    except StopIteration:
        return None


def _is_whole_move(view: State, decision: Decision) -> bool:
    """Whether the rules would come to this same decision, were the detachment to start again."""
    return len(decision.facts["models"]) == len(view.survivors(str(decision.subject)))


def _average_snap_fire(state: State, decision: Decision, forecast: Forecast) -> None:
    """Take the shots that the tactician would, at their average and with no dice."""
    mover, options = state.forces.units[str(decision.subject)], decision.facts["options"]
    while options := {s: chance for s, chance in options.items() if s.model not in state.snapped}:
        outlook = Outlook(state.view(decision.side), decision.side)
        left = replace(decision, facts={**decision.facts, "options": options})
        if (snap := gunnery.best_snap(outlook, left)) is None:
            return
        harm = options[snap] * forecast.alive.get(snap.model, 1.0)
        forecast.harm(mover, past_shields(outlook.hardiness(mover)[1], harm))
        state.snapped |= {snap.model}

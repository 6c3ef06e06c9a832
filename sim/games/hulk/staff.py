"""What the planner needs: a few first actions for a piece in danger, and where each one leads."""

from contextlib import suppress
from typing import Any

from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision
from sim.games.hulk import sequence
from sim.games.hulk.schema import MARINES
from sim.games.hulk.squares import distance
from sim.games.hulk.state import Phase, State
from sim.games.hulk.tactician import genestealers, marines
from sim.games.hulk.tactician.temper import Temper
from sim.games.hulk.tactician.ways import to_go

_NEAR = 4
# In Marines.
_WIN, _KILL, _STEP, _BENEFIT_OF_THE_DOUBT = 8.0, 0.15, 0.08, 0.4
_TEMPERS = (Temper(), Temper(careful=False), Temper(advances=False))


class Staff:
    def __init__(self) -> None:
        self._usual: Any = None

    def answers(self, decision: Decision, view: State) -> list[Any]:
        """What the tactician would do, and a bolder and a warier commander."""
        if decision.topic != "action":
            return []
        piece = view.pieces[str(decision.subject)]
        enemies = view.brood if piece.is_marine else view.marines
        if all(distance(piece.square, enemy.square) > _NEAR for enemy in enemies):
            return []
        found = []
        for temper in _TEMPERS:
            if piece.is_marine:
                ideas = marines.Drill(view, piece, temper).actions()
            else:
                ideas = genestealers.Hunt(view, temper).actions(piece)
            found.append(next(filter(decision.allows, ideas), None))
        self._usual = found[0]
        return list(filter(decision.allows, dict.fromkeys(found)))

    def play_on(
        self, state: State, clerk: Clerk, decision: Decision, answer: Any
    ) -> Asking[float | None]:
        """To the end of the turn. A few throws are noisy, so the usual answer has a start."""
        rules = sequence.activate(state, clerk)
        reply = next(rules).checked(answer)
        with suppress(StopIteration):
            while True:
                reply = yield rules.send(reply)
        while not state.result and state.phase is not Phase.NEW_TURN:
            yield from sequence.activate(state, clerk)
        worth = _worth(state) if decision.side == MARINES else -_worth(state)
        return worth + _BENEFIT_OF_THE_DOUBT * bool(answer == self._usual)


def _worth(state: State) -> float:
    """To the Marines."""
    squad, burn = state.marines, state.data.victory == "burn"
    worth = len(squad) + _KILL * state.kills
    if state.result:
        return worth + (_WIN if state.result.winner == MARINES else -_WIN)
    return worth - _STEP * min(to_go(state, m) for m in squad if m.can_burn or not burn)

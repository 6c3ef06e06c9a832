"""What a commander is shown of a battle."""

import random
from functools import cached_property
from typing import TYPE_CHECKING, Any

from geometry import Pose
from sim.engine.errors import NoSuchMomentError
from sim.engine.moments import Moment
from sim.engine.records import Record

if TYPE_CHECKING:
    from sim.engine.battle import Battle


class View:
    """What the deciding side knows at one decision, in the same form for every game."""

    def __init__(self, battle: "Battle", side: str) -> None:
        self._battle, self._side = battle, side
        self._decision, self._written = battle.decision, len(battle.events)
        self.scenario = battle.scenario
        self._state: Any = battle.state.view(side)
        self.turn: int = self._state.turn

    @cached_property
    def poses(self) -> dict[str, Pose]:
        """Where each model stands that the side can see to be on the table."""
        moment = Moment({})
        for event in self._battle.events[: self._written]:
            if self._side in event.get("seen_by", [self._side]):
                moment.take(event)
        return moment.poses

    @cached_property
    def record(self) -> Record:
        """The side's copy of the record so far. `sim.scene` measures on it."""
        whole = self._battle.record
        return Record(whole.header, whole.events[: self._written]).seen_by(self._side)

    def guess(self, rng: random.Random) -> "Battle":
        """A battle to try answers on, as `Battle.guess` gives."""
        # A later decision may be the enemy's, and a guess would then keep the enemy's secrets.
        if self._battle.decision is not self._decision:
            raise NoSuchMomentError("this view's decision is over: guess from the latest view")
        return self._battle.guess(rng)


def state_in(view: Any) -> Any:
    """The game's own state behind a view, which is what its own commanders read."""
    return view._state if isinstance(view, View) else view

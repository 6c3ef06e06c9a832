"""Playing a study's battles, inside a worker's process."""

import re
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from geometry.kernels.compiler import on_first_compile
from sim import library
from sim.engine.battle import Battle
from sim.studies.compiling import Turns
from sim.studies.dealing import Fixture
from sim.studies.errors import StudyError
from sim.studies.outcomes import Outcome, tally, units_by_model
from sim.studies.own_commanders import make_importable
from sim.studies.plans import Plan, check_commanders

_WARM_UP_SECONDS, _WARM_UP_BATTLES = 1.0, 3


class Player:
    def __init__(
        self, plans: list[dict[str, Any]], spare: Path, say: Callable[[str], None]
    ) -> None:
        self._turns = Turns(lambda: say("pause"), lambda: say("resume"))
        on_first_compile(lambda: say("compiling"))
        self._plans = [Plan(**plan) for plan in plans]
        first = self._plans[0]
        if (release := version("hulldown")) != first.release:
            raise StudyError(f"it has Hulldown {release}, and the study needs {first.release}")
        make_importable(first.commander_files, spare)
        self._scenarios = [plan.load() for plan in self._plans]
        self._units = [units_by_model(each.header(each.start(0))) for each in self._scenarios]
        for plan, scenario in zip(self._plans, self._scenarios, strict=True):
            if (revision := scenario.game.revision) != plan.rules_revision:
                raise StudyError(f"its rules revision is {revision}, not {plan.rules_revision}")
        check_commanders(first.commanders, self._scenarios[0])

    def play(self, fixture: Fixture) -> str:
        names = self._plans[fixture.plan].seated(fixture.swapped)
        try:
            battle = library.play(self._scenarios[fixture.plan], fixture.seed, names)
            counted = tally(battle.events, self._units[fixture.plan])
            outcome = Outcome(
                battle=fixture.battle, seed=fixture.seed, swapped=fixture.swapped, **counted
            )
            return outcome.model_dump_json(exclude={"failure"})
        except BaseException as error:  # a user's commander may even call sys.exit
            return fixture.failed(described(error))

    def warm_up(self) -> None:
        """Load the kernels by playing a little. A user's commander is not shown these battles."""

        def clock() -> float:
            return time.monotonic() - self._turns.seconds

        for plan, scenario in zip(self._plans, self._scenarios, strict=True):
            stop = clock() + _WARM_UP_SECONDS
            names = ["random" if ":" in name else name for name in plan.commanders]
            for seed in range(-_WARM_UP_BATTLES, 0):
                with suppress(Exception):  # a fault will show in the battles that count
                    battle = Battle(scenario, seed)
                    seated = {
                        side: library.commander(name, scenario, side, seed)
                        for side, name in zip(scenario.sides, names, strict=True)
                    }
                    while battle.result is None and (clock() < stop or battle.state.turn < 2):
                        battle.play(seated, last_turn=battle.state.turn)
                if clock() >= stop:
                    break


def described(error: BaseException) -> str:
    """An error on one line, without the addresses that would differ from run to run.

    >>> described(KeyError(object()))
    'KeyError: <object object>'
    """
    words = " ".join(re.sub(r" at 0x[0-9a-fA-F]+", "", str(error)).split())
    return f"{type(error).__name__}: {words}".removesuffix(": ")[:500]

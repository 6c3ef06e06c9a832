"""Loading scenarios and commanders by name, and playing or replaying a battle with them."""

import importlib
import inspect
import os
import random
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from sim.commanders.planner import Planner
from sim.commanders.random_commander import RandomCommander
from sim.engine.battle import Battle, by_side
from sim.engine.decisions import Decision
from sim.engine.dice import checked_seed, stream
from sim.engine.errors import NoAnswerError, UnknownNameError
from sim.engine.protocols import Commander, Scenario
from sim.engine.records import Record, as_record
from sim.engine.replay import Difference, first_difference
from sim.engine.views import state_in
from sim.files import Source, find_scenario, game_of, refuse_outside_files, scenario_data
from terrain import FileError
from terrain.validation import unknown


def load(
    scenario: Source, *, table: Source | None = None, armies: Sequence[Source] = ()
) -> Scenario:
    """A scenario by name or from a file.

    The `table` of a map or another file replaces its own. Rosters replace its `armies`, in order.
    """
    name, path = find_scenario(scenario)
    data = scenario_data(path, table, armies)
    return game_of(data, path).load(data, name, path)


def scenario_of(record: Record, source: Path = Path("the record")) -> Scenario:
    """The scenario that a record carries within it."""
    setup = record.header.get("setup")
    if not isinstance(setup, dict):
        raise FileError(f"{source}: has no 'setup', so the rules cannot be run on it")
    refuse_outside_files(setup, source)
    return game_of(setup, source).load(setup, record.header["scenario"], source)


class BuiltIn(NamedTuple):
    """One of our commanders, which reads its game's own state and not the public view."""

    commander: Commander

    def decide(self, decision: Decision, view: Any) -> Any:
        return self.commander.decide(decision, state_in(view))


def loaded(scenario: Scenario | Source) -> Scenario:
    if isinstance(scenario, str | os.PathLike):
        return load(scenario)
    if not hasattr(scenario, "activate"):
        raise TypeError(f"give a scenario's name, its file, or sim.load's, not {scenario!r:.60}")
    return scenario


def commander(name: str, scenario: Scenario | Source, side: str, seed: int = 0) -> Commander:
    """A commander by name: such as "tactician", or "module:Class" for a user's own."""
    if not isinstance(name, str):
        raise TypeError(f"a commander's name is text, not {name!r:.60}")
    scenario = loaded(scenario)
    if side not in scenario.sides:
        raise UnknownNameError(unknown("side", side, scenario.sides))
    rng = stream(checked_seed(seed), f"commander {scenario.sides.index(side)}")
    name = name.strip()
    if ":" in name:
        own: Commander = own_commander(name)(rng)
        return own
    known: dict[str, Callable[[random.Random], Commander]] = {
        "random": RandomCommander,
        "planner": partial(Planner, game=scenario.game),
        **scenario.game.commanders,
    }
    if name.lower() not in known:
        raise UnknownNameError(unknown("commander", name, [*known, "module:Class"]))
    return BuiltIn(known[name.lower()](rng))


def own_commander(name: str) -> Any:
    """The class that "module:Class" names."""
    module, _, attribute = name.partition(":")
    # An installed command does not look in the current folder, as `python` would.
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        found = getattr(importlib.import_module(module), attribute)
    except Exception as error:  # importing runs the user's own code
        raise UnknownNameError(f"cannot load the commander {name!r}: {error}") from None
    if not callable(getattr(found, "decide", None)):
        raise UnknownNameError(f"{name!r} is not a commander: it has no method 'decide'")
    try:
        inspect.signature(found).bind(None)
    except TypeError:
        raise UnknownNameError(
            f"{name!r} is not a commander: give it a method __init__(self, rng)"
        ) from None
    return found


def play(
    scenario: Scenario | Source,
    seed: int = 0,
    commanders: Sequence[str | Commander] | Mapping[str, str | Commander] = ("tactician",) * 2,
    *,
    last_turn: int | None = None,
) -> Battle:
    """Play a battle, with a commander for each side in the scenario's order, or by its id.

    It is played to its end, or to the end of `last_turn`; turn 0 is the set-up.
    """
    scenario = loaded(scenario)
    seated = {
        side: commander(given, scenario, side, seed) if isinstance(given, str) else given
        for side, given in by_side(commanders, scenario.sides).items()
    }
    battle = Battle(scenario, seed)
    try:
        battle.play(seated, last_turn=last_turn)
    except NoAnswerError as error:
        if battle.state.turn:
            raise
        raise NoAnswerError(f"{error}: give it more room, or fewer models") from None
    return battle


def replay(record: Record | Source) -> Difference | None:
    """Run a record through the rules again. Returns the first difference, or None if it stands."""
    source = Path(record if isinstance(record, str | os.PathLike) else "the record")
    record = as_record(record)
    if "seen_by" in record.header:
        raise FileError(
            f"{source}: is one side's copy, without the other's secrets: replay the whole record"
        )
    return first_difference(record, scenario_of(record, source))

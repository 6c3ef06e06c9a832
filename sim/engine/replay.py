"""Running a record through the rules again."""

import json
import math
from dataclasses import dataclass
from typing import Any

from sim.engine.battle import Battle
from sim.engine.dice import ScriptedDice, SeededDice
from sim.engine.errors import IllegalAnswerError
from sim.engine.protocols import Scenario
from sim.engine.records import Record

# Another platform's sines may differ in their last digits, and events round to six places.
_SAME_NUMBER = 2e-6


@dataclass(frozen=True)
class Difference:
    """The first place where a record and the rules disagree."""

    line: int
    what: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.what}"


def first_difference(record: Record, scenario: Scenario) -> Difference | None:
    """Give the rules the record's answers and dice, and compare what they make of them."""
    seed = record.header.get("seed", 0)
    rolls = [die for event in record.events for die in event.get("rolls", ())]
    # Spare dice let the rules reach the event that shows the record to be short of some.
    battle = Battle(scenario, seed, dice=ScriptedDice(rolls, then=SeededDice(seed)))
    for index, recorded in enumerate(record.events):
        where = f"turn {recorded['turn']}, {recorded['event']}"
        if index == len(battle.events) and (refusal := _feed(battle, recorded)):
            return Difference(index + 2, f"{where}: {refusal}")
        if fault := _mismatch(recorded, json.loads(json.dumps(battle.events[index])), ""):
            return Difference(index + 2, f"{where}: {fault}")
    if len(battle.events) > len(record.events):
        missing = battle.events[len(record.events)]["event"]
        return Difference(len(record.events) + 2, f"the record stops before a {missing!r} event")
    again = battle.record.header
    for key in ("table", "models"):
        if fault := _mismatch(record.header[key], again[key], key):
            return Difference(1, fault)
    return None


def _feed(battle: Battle, recorded: dict[str, Any]) -> str | None:
    """Give the battle the answer that an event holds, or say why that cannot be done."""
    decision = battle.decision
    if decision is None:
        return "the battle is already over"
    if recorded["event"] == "conceded" and recorded["side"] in battle.scenario.sides:
        battle.concede(recorded["side"])
        return None
    if recorded["event"] != "decided" or recorded["topic"] != decision.topic:
        return f"the rules ask {decision.side} to decide {decision.topic!r} here"
    try:
        battle.answer(recorded["answer"])
    except IllegalAnswerError as error:
        return f"the answer is illegal. {error}"
    return None


def _mismatch(recorded: Any, replayed: Any, key: str) -> str | None:
    if recorded == replayed:
        return None
    if isinstance(recorded, dict) and isinstance(replayed, dict):
        # Wording may improve from one release to the next without any change to the rules.
        names = [name for name in recorded | replayed if name != "text"]
        parts = [(recorded.get(n), replayed.get(n), f"{key}.{n}".lstrip(".")) for n in names]
    elif (
        isinstance(recorded, list) and isinstance(replayed, list) and len(recorded) == len(replayed)
    ):
        parts = [
            (a, b, f"{key}[{n}]") for n, (a, b) in enumerate(zip(recorded, replayed, strict=True))
        ]
    elif (
        isinstance(recorded, int | float)
        and isinstance(replayed, float)
        and math.isclose(recorded, replayed, abs_tol=_SAME_NUMBER)
    ):
        return None
    else:
        was, now = (json.dumps(value)[:120] for value in (recorded, replayed))
        return f"{key} is {was} in the record, but {now} by the rules"
    return next(filter(None, (_mismatch(*part) for part in parts)), None)

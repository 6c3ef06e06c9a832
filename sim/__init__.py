"""Battles, studies, rulings and pictures. Names load on first use, so importing is instant."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sim.engine.battle import CONCEDE, Battle
    from sim.engine.decisions import Decision
    from sim.engine.dice import ScriptedDice, SeededDice
    from sim.engine.errors import (
        IllegalAnswerError,
        NoAnswerError,
        NoSuchMomentError,
        OutOfDiceError,
        UnknownNameError,
    )
    from sim.engine.measuring import (
        Glimpse,
        Measurement,
        ShotMeasurement,
        TemplateMeasurement,
        ViewMeasurement,
    )
    from sim.engine.protocols import Commander, Result, Scenario
    from sim.engine.reasons import Sighting
    from sim.engine.records import Record
    from sim.engine.replay import Difference
    from sim.engine.rulings import Ruling, Verdict
    from sim.engine.scenes import Scene
    from sim.engine.views import View
    from sim.library import commander, load, play, replay
    from sim.render import (
        measurement_picture,
        report,
        save,
        sight_map_picture,
        snapshot,
        story,
        table_picture,
    )
    from sim.sources import measure, scene
    from sim.studies.errors import StudyError
    from sim.studies.intervals import Estimate
    from sim.studies.running import study
    from sim.studies.summaries import BattleLength, OddBattle, PairedDifference, Summary, UnitTotals

__all__ = [
    "CONCEDE",
    "Battle",
    "BattleLength",
    "Commander",
    "Decision",
    "Difference",
    "Estimate",
    "Glimpse",
    "IllegalAnswerError",
    "Measurement",
    "NoAnswerError",
    "NoSuchMomentError",
    "OddBattle",
    "OutOfDiceError",
    "PairedDifference",
    "Record",
    "Result",
    "Ruling",
    "Scenario",
    "Scene",
    "ScriptedDice",
    "SeededDice",
    "ShotMeasurement",
    "Sighting",
    "StudyError",
    "Summary",
    "TemplateMeasurement",
    "UnitTotals",
    "UnknownNameError",
    "Verdict",
    "View",
    "ViewMeasurement",
    "commander",
    "load",
    "measure",
    "measurement_picture",
    "play",
    "replay",
    "report",
    "save",
    "scene",
    "sight_map_picture",
    "snapshot",
    "story",
    "study",
    "table_picture",
]

_HOMES = (
    "engine.errors",
    "studies.errors",
    "studies.summaries",
    "engine.dice",
    "engine.rulings",
    "engine.battle",
    "engine.measuring",
    "engine.scenes",
    "library",
    "sources",
    "render",
    "studies.running",
)


def __getattr__(name: str) -> Any:
    for home in _HOMES if name in __all__ else ():
        module = importlib.import_module(f"{__name__}.{home}")
        if hasattr(module, name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__

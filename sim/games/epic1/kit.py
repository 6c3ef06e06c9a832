"""What this game offers to one who lays out a table."""

from collections.abc import Mapping
from typing import Any

from sim.engine.kits import Entry, Kit
from sim.games.epic1 import points
from sim.games.epic1.catalogue import with_built_ins
from sim.games.epic1.scenario import Scenario


def _models(data: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    whole = with_built_ins(data, "the scene")
    cards = whole["cards"] | whole["titans"]
    return {card.get("name") or name: {"card": name} for name, card in cards.items()}


def _entries(scenario: Scenario) -> list[Entry]:
    found: dict[tuple[str | int, ...], list[tuple[str, ...]]] = {}
    for side in scenario.sides:
        for name, number, given in points.named(scenario.data, side):
            if not (given.reserve or given.aboard or given.hidden):
                members = scenario.forces.detachments[name].members
                found.setdefault(("sides", side, "detachments", number - 1), []).append(members)
    return [Entry(*each) for each in found.items()]


KIT = Kit(
    title="Space Marine and Adeptus Titanicus",
    pieces={
        "Cross building": {"shape": "cross", "height": 8},
        "T building": {"shape": "t", "height": 6},
        "Block": {"shape": "box", "size": [9, 6], "height": 4},
        "Tower": {"shape": "round", "size": 5, "height": 10},
        "Wall": {"kind": "wall", "shape": "box", "size": [6, 0.5], "height": 0.6},
        "Rubble": {"kind": "rubble", "shape": "box", "size": [6, 6], "height": 0.3},
    },
    models=_models,
    choices={"order": ["first-fire", "advance", "charge", "fall-back"]},
    entries=_entries,
)

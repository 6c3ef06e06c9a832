"""What this game offers to one who lays out a table."""

from collections.abc import Mapping
from typing import Any

from sim.engine.catalogues import completed
from sim.engine.kits import HILL, WOODS, Entry, Kit
from sim.games.epic2.catalogue import built_in
from sim.games.epic2.scenario import Scenario


def _models(data: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    troops = completed(data, built_in(), ["troops"], "the scene")["troops"]
    return {troop.get("name") or name: {"card": name} for name, troop in troops.items()}


def _entries(scenario: Scenario) -> list[Entry]:
    """A Titan's free escorts follow it, and fortifications are not models."""
    forces, found = scenario.forces, []
    for side in scenario.sides:
        for number, card in enumerate(each for each in forces.cards.values() if each.side == side):
            own = [forces.detachments[n] for n in card.detachments[: len(card.figures.detachments)]]
            if afoot := [
                unit.id for each in own for unit in each.members if unit.id not in each.seats
            ]:
                found.append(Entry(("sides", side, "cards", number), [afoot]))
    return found


KIT = Kit(
    title="Space Marine Battles",
    pieces={
        "Building": {"shape": "box", "size": [8, 7], "height": 5},
        "Hill": {"kind": "hill", "outline": HILL, "height": 2},
        "Woods": {"kind": "woods", "outline": WOODS, "height": 3},
        "Rubble": {"kind": "rubble", "shape": "box", "size": [8, 7], "height": 0.5},
        "Crater": {"kind": "crater", "shape": "round", "size": 6, "height": 0},
        "Marsh": {"kind": "marsh", "outline": WOODS, "height": 0},
        "Road": {"kind": "road", "shape": "box", "size": [40, 5], "height": 0},
        "River": {"kind": "river", "shape": "box", "size": [40, 6], "height": 0},
    },
    models=_models,
    choices={"order": ["first-fire", "advance", "charge", "fall-back"]},
    entries=_entries,
)

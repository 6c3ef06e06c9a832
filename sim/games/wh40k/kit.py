"""What this game offers to one who lays out a table."""

from collections.abc import Mapping
from typing import Any

from sim.engine.catalogues import completed
from sim.engine.kits import HILL, WOODS, Entry, Kit
from sim.games.wh40k.catalogue import built_in
from sim.games.wh40k.scenario import Scenario


def _box(kind: str, length: float, width: float, height: float) -> dict[str, Any]:
    size = [f"{length:g}in", f"{width:g}in"]
    return {"kind": kind, "shape": "box", "size": size, "height": f"{height:g}in"}


def _models(data: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    given = completed(data, built_in(), ["profiles", "datasheets"], "the scene")
    cards = (card for sheet in given["datasheets"].values() for card in sheet["models"])
    return {given["profiles"][card].get("name") or card: {"card": card} for card in cards}


def _entries(scenario: Scenario) -> list[Entry]:
    """A Leader and its bodyguard must be put down together, which is left to the file."""
    squads = scenario.forces.squads.values()
    joined = {name for s in squads if s.entry.leads for name in (s.id, s.entry.leads)}
    return [
        Entry(("sides", side, "units", number), [[model.id for model in squad.models]])
        for side in scenario.sides
        for number, squad in enumerate(each for each in squads if each.side == side)
        if squad.entry.at or not (squad.entry.aboard or squad.entry.reserve or squad.id in joined)
    ]


KIT = Kit(
    title="Warhammer 40,000",
    pieces={
        "Ruins": _box("ruins", 8, 6, 5),
        "Tall ruins": _box("ruins", 8, 6, 8),
        "Woods": {"kind": "woods", "outline": WOODS, "height": "4in"},
        "Hill": {"kind": "hill", "outline": HILL, "height": "2in"},
        "Container": _box("building", 5, 2.5, 2.5),
        "Barricade": _box("barricade", 5, 0.5, 1),
        "Debris": _box("debris", 2, 2, 2),
        "Crater": {"kind": "crater", "shape": "round", "size": "5in", "height": 0},
    },
    models=_models,
    choices={
        "did": ["stayed", "moved", "advanced", "fell back", "charged"],
        "floor": ["1", "2", "3"],
    },
    entries=_entries,
)

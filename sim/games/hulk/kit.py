"""What this game offers to one who lays out a table."""

from collections.abc import Mapping
from typing import Any

from sim.engine.catalogues import completed
from sim.engine.kits import Entry, Kit
from sim.games.hulk.board import HEIGHT
from sim.games.hulk.catalogue import built_in
from sim.games.hulk.scenario import Scenario
from sim.games.hulk.schema import MARINES
from sim.games.hulk.squares import SIDE, pose_on


def _models(data: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    cards = completed(data, built_in(), ["cards"], "the scene")["cards"]
    return {card.get("name") or name: {"card": name} for name, card in cards.items()}


def _entries(scenario: Scenario) -> list[Entry]:
    squad = list(scenario.cast)[: len(scenario.data.sides.marines.squad)]
    starts = [pose_on(*start) for start in scenario.board.starts.items()]
    return [Entry(("sides", MARINES), [squad], starts[: len(squad)])]


def _piece(kind: str, squares: int = 1) -> dict[str, Any]:
    return {"kind": kind, "shape": "box", "size": [squares * SIDE, SIDE], "height": HEIGHT}


KIT = Kit(
    title="Space Hulk",
    pieces={
        "Door": _piece("door"),
        "Wall": _piece("hull"),
        "Long wall": _piece("hull", 3),
        "Transparent wall": _piece("transparent-wall"),
    },
    models=_models,
    choices={},
    entries=_entries,
)

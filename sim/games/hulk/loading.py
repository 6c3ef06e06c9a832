"""Making a mission from a file's data."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from sim.engine.protocols import Game
from sim.games.hulk.catalogue import read
from sim.games.hulk.scenario import Scenario
from sim.games.hulk.schema import ScenarioSchema
from sim.games.hulk.squares import square_at
from sim.games.hulk.state import new_piece
from terrain.validation import refuse


def load_scenario(game: Game, given: Mapping[str, Any], name: str, source: Path) -> Scenario:
    scenario = Scenario(name, game, *read(ScenarioSchema, given, source))
    refuse(_faults(scenario), source)
    return scenario


def _faults(scenario: Scenario) -> Iterator[str]:
    data, board, state = scenario.data, scenario.board, scenario.start(0)
    side = data.sides.marines
    if not board.entries:
        yield "map: has no entry for the Genestealers: mark one with a digit"
    if data.victory == "burn" and not board.objective:
        yield "map: has no objective to burn: mark a square of its section with *"
    if data.victory == "burn" and not any(
        new_piece(data, "", c, (0, 0)).can_burn for c in side.squad
    ):
        yield "sides.marines.squad: a burn mission needs a flamer"
    if not side.at and len(board.starts) < len(side.squad):
        yield f"map: has {len(board.starts)} starts for {len(side.squad)} Marines: add > ^ < or v"
    for name in sorted({piece.id for piece in board.table.features} & scenario.cast.keys()):
        yield f"table: the id {name!r} is that of a model: choose another"
    for number, (x, y, facing) in enumerate(side.at or (), 1):
        if filling := state.filling(square := square_at(x, y)):
            yield f"sides.marines.at[{number}]: {square} holds {filling}"
        if facing % 90:
            yield f"sides.marines.at[{number}]: a Marine faces 0, 90, 180 or 270, not {facing:g}"
        state.at[square] = f"M{number}"

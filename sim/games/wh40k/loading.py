"""Making a scenario from a file's data."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from sim.engine.protocols import Game
from sim.games.wh40k import armies, formations
from sim.games.wh40k.catalogue import faults_in_figures, table_of, with_built_ins
from sim.games.wh40k.muster import muster
from sim.games.wh40k.rosters.fielding import expanded
from sim.games.wh40k.scenario import Scenario
from sim.games.wh40k.schema import ScenarioSchema
from terrain import Edge, FileError
from terrain.validation import unknown, validated


def load_scenario(game: Game, given: Mapping[str, Any], name: str, source: Path) -> Scenario:
    data = validated(ScenarioSchema, with_built_ins(expanded(given, source), source), source)
    # Each round of checks relies on those before it.
    rounds = (faults_in_figures, _faults_in_sides, armies.faults_in_names, armies.faults_in_armies)
    for checks in rounds:
        if faults := [f"{source}: {fault}" for fault in checks(data)]:
            raise FileError("\n".join(faults))
    try:
        forces = muster(data, data.sides)
    except ValueError as error:
        raise FileError(f"{source}: {error}") from None
    scenario = Scenario(name, game, data, forces, *table_of(data, source))
    if fault := next(_faults_in_places(scenario), None):
        raise FileError(f"{source}: {fault}")
    return scenario


def _faults_in_sides(data: ScenarioSchema) -> Iterator[str]:
    if len(data.sides) != 2:
        yield f"sides: a battle has two sides, not {len(data.sides)}: give each a [sides.NAME]"
    if data.first_turn and data.first_turn not in data.sides:
        yield f"first_turn: {unknown('side', data.first_turn, data.sides)}"
    edges = [Edge(side.edge) for side in data.sides.values() if side.edge]
    if len(edges) == 2 and edges[0].opposite is not edges[1]:
        yield f"sides: the edges must be opposite, not {edges[0]} and {edges[1]}"
    for side, army in data.sides.items():
        for number, entry in enumerate(army.units, 1):
            if entry.at and data.table.layout and data.table.seed is None:
                yield f"sides.{side}.units[{number}].at: needs the layout to have a 'seed'"


def _faults_in_places(scenario: Scenario) -> Iterator[str]:
    state, forces = scenario.start(0), scenario.forces
    pieces = {piece.id for piece in state.ground.pieces}
    for name in sorted(pieces & {*forces.squads, *forces.models}):
        yield f"table: the id {name!r} is that of a unit or a model: choose another"
    if not isinstance(scenario.data.objectives, int):
        for x, y in scenario.data.objectives:
            if not state.ground.table.holds(complex(x, y)):
                yield f"objectives: ({x:g}, {y:g}) is off the table"
    yield from formations.faults(state)

"""Making a scenario from a file's data."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from geometry import TOLERANCE
from sim.engine.clerk import Clerk
from sim.engine.crowding import share_covered
from sim.engine.dice import ScriptedDice
from sim.engine.errors import IllegalAnswerError
from sim.engine.protocols import Game
from sim.engine.scenario_files import faults_in_sides, places_of
from sim.engine.table_files import table_of
from sim.engine.words import counted
from sim.games.wh40k import armies, deployment, formations
from sim.games.wh40k.bare_lengths import explained, warnings
from sim.games.wh40k.catalogue import faults_in_figures, with_built_ins
from sim.games.wh40k.moving import placing
from sim.games.wh40k.muster import muster
from sim.games.wh40k.rosters.fielding import expanded
from sim.games.wh40k.scenario import Scenario
from sim.games.wh40k.schema import ScenarioSchema
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import INCH, inches
from terrain import FileError
from terrain.validation import refuse, unknown, validated
from terrain.zones import Edge, facing_off, long_edges


def load_scenario(game: Game, given: Mapping[str, Any], name: str, source: Path) -> Scenario:
    data = validated(ScenarioSchema, with_built_ins(expanded(given, source), source), source)
    # Each round of checks relies on those before it.
    rounds = (faults_in_figures, _faults_in_forces, armies.faults_in_names, armies.faults_in_armies)
    for checks in rounds:
        refuse(checks(data), source)
    try:
        forces = muster(data, data.sides)
    except ValueError as error:
        raise FileError(f"{source}: {error}") from None
    scenario = Scenario(name, game, data, forces, *table_of(data.table, data.grounds, source))
    if fault := next(_faults_in_places(scenario), None):
        raise FileError(explained(f"{source}: {fault}", given))
    scenario.fixed.notes += tuple(warnings(given))
    return scenario


def _faults_in_forces(data: ScenarioSchema) -> Iterator[str]:
    yield from faults_in_sides(data.sides)
    if data.first_player and data.first_player not in data.sides:
        yield f"first_player: {unknown('side', data.first_player, data.sides)}"
    for side, army in data.sides.items():
        for number, entry in enumerate(army.units, 1):
            if entry.at and data.table.varies:
                yield f"sides.{side}.units[{number}].at: needs the layout to have a 'seed'"


def _faults_in_places(scenario: Scenario) -> Iterator[str]:
    """Only the first is wanted: each check relies on those before it."""
    state, data = scenario.start(0), scenario.data
    table, ids = state.ground.table, {*state.forces.squads, *state.forces.models}
    for name in sorted(ids.intersection(piece.id for piece in state.ground.pieces)):
        yield f"table: the id {name!r} is that of a unit or a model: choose another"
    for name in sorted(each for each in ids if each.startswith("objective-")):
        yield f"sides: the id {name!r} is kept for an objective: choose another"
    for x, y in places_of(data.objectives):
        if not table.holds(complex(x, y)):
            yield f"objectives: ({inches(x)}, {inches(y)}) is off the table"
    first, given = state.forces.sides[0], scenario.given_edges
    edges = (given[first],) if given else long_edges(table)
    across = table.depth if edges[0] in (Edge.SOUTH, Edge.NORTH) else table.width
    if data.zone * INCH > across / 2 + TOLERANCE:
        yield f'zone: {data.zone:g}" is more than half of the {inches(across)} between the edges'
    try:
        deployment.take_from_file(state, Clerk(ScriptedDice([])))
    except IllegalAnswerError as error:
        yield f"sides: {error.fault}"
    if not data.options.staged:
        yield from _faults_in_standing(state)
    for edge in edges:
        state.edges = facing_off(scenario.sides, first, edge)
        for side in state.forces.sides:
            yield from (f"sides.{side}: {fault}" for fault in _faults_in_zone(state, side))


def _faults_in_standing(state: State) -> Iterator[str]:
    for side in state.forces.sides:
        for unit in state.fielded(side):
            hint = "move it, or set options.staged"
            if strays := state.survey.strays(state.models_of(unit)):
                yield f"sides.{side}: 'at' leaves {strays[0].id} out of Unit Coherency: {hint}"
            if foes := state.engaged(unit):
                yield f"sides.{side}: 'at' puts {unit} in Engagement Range of {foes[0]}: {hint}"


def _faults_in_zone(state: State, side: str) -> Iterator[str]:
    """Only what is sure not to fit. A unit that is crowded out on the day waits in reserve."""
    zone = state.zone(side)
    units = [unit for unit in state.units(side) if not formations.is_placed(state, unit)]
    arrivals = [deployment.entrance_of(state, unit) for unit in units]
    where = f"its zone, {inches(zone.depth)} deep on the {zone.edge} edge"
    penned = [m.profile for a in arrivals if not a.anywhere for m in state.models_of(a.unit)]
    if (share := share_covered(penned, zone.outline.area)) > 1:
        yield f"its bases would cover {share:.0%} of {where}"
    unlike = {tuple(m.profile for m in state.models_of(each.unit)): each for each in arrivals}
    for arrival in unlike.values():
        if not placing.has_room(state, arrival):
            size = counted(len(state.models_of(arrival.unit)), "model")
            yield f"there is no room for {state.name_of(arrival.unit)} ({size}) in {where}"

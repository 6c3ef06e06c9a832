"""Making a scenario from a file's data."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from sim.engine.crowding import faults_in_numbers
from sim.engine.errors import IllegalAnswerError
from sim.engine.protocols import Game
from sim.engine.scenario_files import faults_in_sides, places_of
from sim.engine.table_files import table_of
from sim.games.epic2 import armies, deployment, placing
from sim.games.epic2.assault import fortifications
from sim.games.epic2.catalogue import faults_in_figures, with_built_ins
from sim.games.epic2.figures import MOST_MODELS
from sim.games.epic2.muster import muster
from sim.games.epic2.scenario import Scenario
from sim.games.epic2.schema import FROM_CENTRE, ScenarioSchema
from terrain import FileError
from terrain.limits import MOST_FORTIFICATIONS
from terrain.validation import refuse, unknown, validated


def load_scenario(game: Game, given: Mapping[str, Any], name: str, source: Path) -> Scenario:
    data = validated(ScenarioSchema, with_built_ins(given, source), source)
    # Each round of checks relies on those before it.
    for checks in (faults_in_figures, _faults_in_forces, _faults_in_armies):
        refuse(checks(data), source)
    try:
        forces = muster(data)
    except ValueError as error:
        raise FileError(f"{source}: {error}") from None
    scenario = Scenario(name, game, data, forces, *table_of(data.table, data.grounds, source))
    if fault := next(_faults_in_places(scenario), None):
        raise FileError(f"{source}: {fault}")
    return scenario


def _faults_in_forces(data: ScenarioSchema) -> Iterator[str]:
    yield from faults_in_sides(data.sides)
    if data.defender and data.defender not in data.sides:
        yield f"defender: {unknown('side', data.defender, data.sides)}"
    if data.defender and data.from_centre != FROM_CENTRE:
        yield "from_centre: an assault has its own zones: remove this key, or 'defender'"
    for side, rules in data.sides.items():
        for number, entry in enumerate(rules.cards, 1):
            yield from (
                f"sides.{side}.cards[{number}]: {f}" for f in armies.faults_in_entry(entry, data)
            )
            if entry.at and data.table.varies:
                yield f"sides.{side}.cards[{number}].at: needs the layout to have a 'seed'"


def _faults_in_armies(data: ScenarioSchema) -> Iterator[str]:
    count = works = 0
    for side, rules in data.sides.items():
        yield from (f"sides.{side}.{fault}" for fault in armies.faults_in_army(data, side))
        own = sum(
            sum(each.values())
            for entry in rules.cards
            for each in armies.card_of(entry, data).detachments
        )
        yield from [f"sides.{side}: has no models: add a card of troops"] * (not own)
        count += own
        cards = (armies.card_of(entry, data) for entry in rules.cards)
        works += sum(card.pieces.count for card in cards if card.pieces)
    if works > MOST_FORTIFICATIONS:
        yield f"sides: there are {works} fortifications, and the limit is {MOST_FORTIFICATIONS}"
    if count > MOST_MODELS:
        yield f"sides: there are {count} models, and the limit is {MOST_MODELS}"


def _faults_in_places(scenario: Scenario) -> Iterator[str]:
    state, forces = scenario.start(0), scenario.forces
    for name in sorted(state.ground.pieces.keys() & {*forces.works, *forces.units}):
        yield f"table: the id {name!r} is that of a model or a fortification: choose another"
    for x, y in places_of(scenario.data.objectives):
        if not state.ground.table.holds(complex(x, y)):
            yield f"objectives: ({x:g}, {y:g}) is off the table"
    hidden = set(deployment.hiders(state))
    shown = (deployment.afoot(state, name) for name in forces.detachments if name not in hidden)
    troops = [unit.troop for units in shown for unit in units if unit.post not in forces.works]
    yield from faults_in_numbers(troops, state.ground.table, "models")
    card = ""
    try:
        for work in forces.works.values():
            if work.pose is not None:
                card = work.card
                fortifications.check_site(state, work, work.pose)
                state.change_ground(fortifications.piece_of(work, work.pose))
        for given in forces.detachments.values():
            card = given.card
            for unit, pose in zip(deployment.afoot(state, given.id), given.poses, strict=False):
                placing.check_standing(state, unit, pose, "")
                state.place(unit, pose)
    except IllegalAnswerError as error:
        side, number = forces.cards[card].side, card.rpartition("-")[2]
        yield f"sides.{side}.cards[{number}].at: {error.fault}"

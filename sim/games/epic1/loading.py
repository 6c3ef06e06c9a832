"""Making a scenario from a file's data."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from sim.engine.crowding import faults_in_numbers
from sim.engine.errors import IllegalAnswerError
from sim.engine.protocols import Game
from sim.engine.scenario_files import faults_in_sides
from sim.games.epic1 import points
from sim.games.epic1.catalogue import usual_scenery, with_built_ins
from sim.games.epic1.figures import MOST_MODELS
from sim.games.epic1.forces import Forces
from sim.games.epic1.muster import muster
from sim.games.epic1.placing import settle
from sim.games.epic1.scenario import Scenario
from sim.games.epic1.schema import ObjectivesSchema, ScenarioSchema
from sim.games.epic1.titans.design import design_faults
from sim.games.epic1.titans.experience import Skill
from sim.games.epic1.town import BUILDING
from terrain import FileError, TableError
from terrain.validation import refuse, unknown, validated


def load_scenario(game: Game, given: Mapping[str, Any], name: str, source: Path) -> Scenario:
    data = validated(
        ScenarioSchema,
        with_built_ins(points.with_standard_detachments(given, source), source),
        source,
    )
    refuse(chain(_faults(data), design_faults(data)), source)
    forces = _lawful_forces(data, source)
    try:
        fixed, loose = data.table.fixed(source.parent), data.table.loose(usual_scenery())
        for id, count in Counter(feature.id for feature in (*fixed.features, *loose)).items():
            if count > 1:
                raise TableError(f"two pieces have the id {id!r}")
        buildings = [feature.id for feature in fixed.features if feature.kind == BUILDING]
        if data.objective and data.objective not in buildings:
            fault = unknown("building", data.objective, buildings)
            raise FileError(f"{source}: objective: {fault}")
        scenario = Scenario(name, game, data, forces, fixed, loose)
        refuse(_crowding(scenario), source)
        _check_places(scenario, source)
    except TableError as error:
        raise FileError(f"{source}: table: {error}") from None
    return scenario


def _faults(data: ScenarioSchema) -> Iterator[str]:
    """What is wrong between one part of a file and another."""
    yield from faults_in_sides(data.sides)
    for key in ("first_player", "sets_up_first", "places_scenery"):
        if (side := getattr(data, key)) and side not in data.sides:
            yield f"{key}: {unknown('side', side, data.sides)}"
    for side, rules in data.sides.items():
        named = [
            (f"detachments[{n}].models", card)
            for n, d in enumerate(rules.detachments, 1)
            for card in d.models
        ]
        named += [
            ("priority", card)
            for card in (rules.priority.model_dump().values() if rules.priority else ())
        ]
        named += [("escape.card", rules.escape.card)] if rules.escape and rules.escape.card else []
        for key, card in named:
            if card not in data.card_names:
                yield f"sides.{side}.{key}: {unknown('card', card, data.card_names)}"
        for name in rules.support:
            if name not in data.support:
                yield f"sides.{side}.support: {unknown('support counter', name, data.support)}"
        if rules.escape:
            counts = [
                (card, d.copies * n) for d in rules.detachments for card, n in d.models.items()
            ]
            owned = sum(count for card, count in counts if rules.escape.is_for(card))
            if owned < rules.escape.count:
                yield f"sides.{side}.escape: needs {rules.escape.count} models, and has {owned}"
    if sum(bool(rules.escape) for rules in data.sides.values()) != (data.victory == "escape"):
        yield "victory = \"escape\" goes with an 'escape' for exactly one side"
    if (data.victory == "hold") != bool(data.objective):
        yield "victory = \"hold\" goes with an 'objective', the id of a building"
    if (data.victory == "objectives") != bool(data.objectives):
        yield 'victory = "objectives" goes with [objectives], which has the base_force_level'
    elif data.objectives:
        yield from _settled_by_objectives(data, data.objectives)
    detachments = [each for rules in data.sides.values() for each in rules.detachments]
    if (count := sum(d.copies * sum(d.models.values()) for d in detachments)) > MOST_MODELS:
        yield f"sides: there are {count} models, and the limit is {MOST_MODELS}"
    if any(each.at for each in detachments):
        fault = "table: models placed with 'at' need fixed terrain"
        if data.table.layout == "players":
            yield f"{fault}: list it as 'terrain', or use another layout with a 'seed'"
        elif data.table.varies:
            yield f"{fault}: give the layout a 'seed'"


def _settled_by_objectives(data: ScenarioSchema, given: ObjectivesSchema) -> Iterator[str]:
    """The keys that a random scenario's own rules would overrule."""
    if given.attacker and given.attacker not in data.sides:
        yield f"objectives.attacker: {unknown('side', given.attacker, data.sides)}"
    keys = [key for key in ("first_player", "sets_up_first") if getattr(data, key)]
    keys += ["only_vehicles_count"] * data.only_vehicles_count
    keys += ["options.free_choice"] * data.options.free_choice
    for side, rules in data.sides.items():
        own = rules.model_dump(exclude_defaults=True).keys() - {"name", "edge", "detachments"}
        keys += [f"sides.{side}.{key}" for key in sorted(own)]
        for number, each in enumerate(rules.detachments, 1):
            where = f"sides.{side}.detachments[{number}]"
            keys += [
                f"{where}.{k}" for k in ("at", "reserve", "hidden", "set_up") if getattr(each, k)
            ]
            if len(set(each.aboard)) > 1:
                yield f"{where}.aboard: its transports might not be picked together: name only one"
    yield from (f"{key}: has no place in a random scenario: remove it" for key in keys)


def _lawful_forces(data: ScenarioSchema, source: Path) -> Forces:
    """The forces; or else all that is wrong with them, and the bill of a bought one at fault."""
    found = {side: list(_force_faults(data, side)) for side in data.sides}
    faults = [f"{source}: {fault}" for own in found.values() for fault in own]
    try:
        forces = muster(data, source)
    except FileError as error:
        faults.append(str(error))
    if faults:
        bought = [side for side in found if found[side] and data.options.free_choice]
        raise FileError("\n".join([*faults, *(str(points.bill(data, side)) for side in bought)]))
    return forces


def _force_faults(data: ScenarioSchema, side: str) -> Iterator[str]:
    """What is wrong with a force, whose names are known to be sound."""
    options, rules = data.options, data.sides[side]
    if rules.support and not options.off_table_support:
        yield f"sides.{side}.support: needs options.off_table_support"
    for number, each in enumerate(rules.detachments, 1):
        key = f"sides.{side}.detachments[{number}]"
        kinds = {data.kind_of(card) for card in each.models}
        for_infantry = [k for k in ("commanders", "elite", "hidden", "aboard") if getattr(each, k)]
        if (each.set_up or rules.set_up).in_buildings and not (each.at or each.reserve):
            for_infantry.append("in_buildings")
        if "titan" in kinds and sum(each.models.values()) > 1:
            yield f"{key}: a Titan is a detachment by itself: use 'copies' for more"
        elif len(kinds) > 1:
            yield f"{key}: has both infantry and vehicles: make them two detachments"
        elif kinds != {"infantry"} and for_infantry:
            yield f"{key}: {for_infantry[0]!r} is only for infantry"
        is_fast = each.crew and Skill.FAST_REACTIONS in each.crew.skills
        if each.crew and kinds != {"titan"}:
            yield f"{key}: 'crew' is only for a Titan"
        elif is_fast and any("cobra" in data.titans[card].devices for card in each.models):
            yield f"{key}.crew: fast-reactions cannot be used in a Titan with COBRA"
        for flag, option in (("elite", "elite"), ("hidden", "hidden_set_up")):
            if getattr(each, flag) and not getattr(options, option):
                yield f"{key}.{flag}: needs options.{option}"
        if each.hidden and rules.reinforcements == "one-a-turn":
            yield f"{key}.hidden: a side that enters one detachment a turn cannot hide"
        if len(set(each.aboard)) > 1 and rules.reinforcements == "one-a-turn":
            yield f"{key}.aboard: its transports enter in different turns: name only one"
    cards = [
        data.cards[card] for each in rules.detachments for card in each.models if card in data.cards
    ]
    if data.only_vehicles_count and all(card.kind == "infantry" for card in cards):
        yield f"sides.{side}: has no vehicle: add one, or remove 'only_vehicles_count'"
    yield from points.illegalities(data, side)


def _crowding(scenario: Scenario) -> Iterator[str]:
    """Titans are counted apart, since small models may stand on their bases."""
    data, forces = scenario.data, scenario.forces
    cards = [
        unit.card
        for each in (() if data.objectives else forces.detachments.values())
        if not (each.reserve or each.hidden or each.seats)
        and data.sides[each.side].reinforcements != "one-a-turn"
        for unit in forces.members(each.id)
    ]
    yield from faults_in_numbers([c for c in cards if c.titan], scenario.fixed, "Titans")
    yield from faults_in_numbers([c for c in cards if not c.titan], scenario.fixed, "models")


def _check_places(scenario: Scenario, source: Path) -> None:
    state = scenario.start(0)
    keys = [
        f"sides.{side}.detachments[{number}].at"
        for side, rules in scenario.data.sides.items()
        for number, given in enumerate(rules.detachments, 1)
        for _ in range(given.copies)
    ]
    for key, detachment in zip(keys, scenario.forces.detachments.values(), strict=True):
        for model, pose in zip(detachment.members, detachment.poses, strict=False):
            try:
                settle(state, scenario.forces.units[model], pose, "")
            except IllegalAnswerError as error:
                raise FileError(f"{source}: {key}: {error.fault}: move it") from None

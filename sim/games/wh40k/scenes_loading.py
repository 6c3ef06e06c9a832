"""Making a scene from a scene file."""

from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from sim.engine.errors import IllegalAnswerError
from sim.engine.protocols import Game
from sim.engine.scene_files import PlacedSchema, check_cast, header_of, sides_of
from sim.engine.table_files import table_of
from sim.games.wh40k import armies, bare_lengths
from sim.games.wh40k.catalogue import faults_in_figures, with_built_ins
from sim.games.wh40k.figures import MOST_MODELS, Count
from sim.games.wh40k.forces import Forces, Model, Squad
from sim.games.wh40k.ground import Ground
from sim.games.wh40k.misspellings import misspellings
from sim.games.wh40k.moving import placing
from sim.games.wh40k.muster import profile_of
from sim.games.wh40k.scenes import Scene
from sim.games.wh40k.schema import RulesSchema, UnitSchema
from sim.games.wh40k.state import Mark, State
from sim.games.wh40k.terms import Deed, Phase
from terrain import FileError
from terrain.table import noted
from terrain.validation import Name, refuse, unknown, validated


class ModelSchema(PlacedSchema):
    datasheet: Name | None = None
    unit: Name | None = None
    floor: Annotated[int, Field(ge=0, le=100)] = 0
    wounds: Count | None = None
    did: Literal["stayed", "moved", "advanced", "fell back", "charged"] | None = None
    marked: list[Name] = []


class SceneSchema(RulesSchema):
    models: Annotated[list[ModelSchema], Field(min_length=1, max_length=MOST_MODELS)]

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        check_cast(self.models, self.profiles)
        return self


def load_scene(game: Game, given: Mapping[str, Any], name: str, source: Path) -> Scene:
    data, state = staged(given, source)
    sides = {side: side for side in state.forces.sides}
    return Scene(header_of(game, name, data.title or name, sides, state.forces.roll_call), state)


def staged(given: Mapping[str, Any], source: Path) -> tuple[SceneSchema, State]:
    """A scene's checked data, and the state in which its models stand."""
    data = validated(SceneSchema, with_built_ins(given, source), source)
    for checks in (faults_in_figures, _faults_in_models):
        refuse(checks(data), source)
    fixed, loose = table_of(data.table, data.grounds, source)
    ground = Ground(noted(data.table.laid_out(fixed, loose, 0), misspellings(data)), data.grounds)
    names = {name for model in data.models for name in (model.id, model.unit)}
    for piece in (each for each in ground.pieces if each.id in names):
        fault = f"the id {piece.id!r} is that of a unit or a model: choose another"
        raise FileError(f"{source}: table: {fault}")
    forces, leaders = _muster(data, source)
    state = State(forces, ground, forces.empty_board.among(ground.table.obstacles))
    state.leaders, state.led, state.phase = leaders, set(leaders), Phase.SHOOTING
    for number, entry in enumerate(data.models, 1):
        model = forces.models[entry.id]
        try:
            height = placing.check_standing(state, model, entry.pose, entry.floor)
        except IllegalAnswerError as error:
            fault = f"{source}: models[{number}].at: {error.fault}"
            raise FileError(bare_lengths.explained(fault, given)) from None
        state.place(model, entry.pose, height)
        unit, full = state.unit_of(model), model.profile.figures.wounds
        state.lost |= {model.id: full - entry.wounds} if entry.wounds not in (None, full) else {}
        state.deeds |= {(unit, Deed(entry.did))} if entry.did else set()
        state.marks |= {Mark(forces.enemy(model.side), tag, unit): "turn" for tag in entry.marked}
    ground.table.notes += (*bare_lengths.warnings(given), *_idle_rules(forces))
    return data, state


def _idle_rules(forces: Forces) -> Iterator[str]:
    for side in forces.sides:
        sheets = (squad.sheet for squad in forces.squads.values() if squad.side == side)
        if idle := sorted({name for sheet in sheets for name in sheet.unsupported}):
            yield f"These rules of {side} do nothing here: {', '.join(idle)}"


def _sheet_of(model: ModelSchema, data: SceneSchema) -> str | None:
    listing = (name for name, sheet in data.datasheets.items() if model.card in sheet.models)
    return model.datasheet or next(listing, None)


def _faults_in_models(data: SceneSchema) -> Iterator[str]:
    sides: dict[str, str] = {}
    deeds: dict[str, str] = {}
    units = {model.id: model.unit or model.id for model in data.models}
    for n, (model, side) in enumerate(zip(data.models, _sides_of(data)[1], strict=True), 1):
        where, unit, sheet = f"models[{n}]", units[model.id], _sheet_of(model, data)
        if sheet is None:
            yield f"{where}: no datasheet lists {model.card}: name one as its 'datasheet'"
        elif sheet not in data.datasheets:
            yield f"{where}.datasheet: {unknown('datasheet', sheet, data.datasheets)}"
        if (model.wounds or 0) > (most := data.profiles[model.card].wounds):
            yield f"{where}.wounds: it has {most} at most"
        if units.get(unit, unit) != unit:
            yield f"{where}.unit: {unit} is a model of {units[unit]}"
        if sides.setdefault(unit, side) != side:
            yield f"{where}.side: the rest of {unit} is on the other side"
        if model.did and deeds.setdefault(unit, model.did) != model.did:
            yield f"{where}.did: {unit} already has {deeds[unit]!r}"


def _sides_of(data: SceneSchema) -> tuple[tuple[str, ...], list[str]]:
    """A model with no `side` has its unit's. Otherwise the first unit opposes all the others."""
    units = [model.unit or model.id for model in data.models]
    said = {unit: m.side for unit, m in zip(units, data.models, strict=True) if m.side}
    sides = sides_of(data.models)[0]
    first = said.setdefault(units[0], sides[0])
    other = sides[1 - sides.index(first)]
    return sides, [m.side or said.get(u, other) for u, m in zip(units, data.models, strict=True)]


def _muster(data: SceneSchema, source: Path) -> tuple[Forces, dict[str, str]]:
    """The forces, and each unit's Leader. A unit's models make a squad for each datasheet."""
    sides, own = _sides_of(data)
    units: dict[str, dict[str, list[tuple[ModelSchema, str]]]] = {}
    for model, side in zip(data.models, own, strict=True):
        sheets = units.setdefault(model.unit or model.id, {})
        sheets.setdefault(str(_sheet_of(model, data)), []).append((model, side))
    figures, squads, leaders = count(), dict[str, Squad](), dict[str, str]()
    for unit, sheets in units.items():
        for n, kind in enumerate(sorted(sheets, key=lambda k: bool(data.datasheets[k].leads))):
            (lead, side), sheet = sheets[kind][0], data.datasheets[kind]
            name = unit if n == 0 else lead.id if lead.id != unit else f"{unit} Leader"
            profiles = {m.card: profile_of(m.card, kind, data) for m, _ in sheets[kind]}
            models = tuple(
                Model(m.id, next(figures), side, name, profiles[m.card], 0) for m, _ in sheets[kind]
            )
            entry = UnitSchema(datasheet=kind)
            squads[name] = Squad(name, sheet.name or kind, side, 0, sheet, entry, models)
            if n > 1 or (n and not armies.can_lead(squads[name], squads[unit])):
                why = "has a Leader already" if n > 1 else f"cannot be led by {kind}"
                raise FileError(f"{source}: models: {lead.id} is of {unit}, which {why}")
            leaders |= {unit: name} if n else {}
    return Forces(data, sides, squads, dict.fromkeys(sides)), leaders

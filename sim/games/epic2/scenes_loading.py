"""Making a scene: from a scene file, or from a moment of a battle."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Self

import shapely
from pydantic import Field as Checked
from pydantic import model_validator

from geometry import Pose
from sim.engine.errors import IllegalAnswerError
from sim.engine.moments import Moment
from sim.engine.protocols import Game
from sim.engine.scene_files import PlacedSchema, check_cast, header_of, sides_of
from sim.engine.table_files import table_of
from sim.games.epic2.catalogue import faults_in_figures, idle_entries, with_built_ins
from sim.games.epic2.field import Field
from sim.games.epic2.figures import MOST_MODELS, Few
from sim.games.epic2.forces import Detachment, Forces, Unit
from sim.games.epic2.ground import Ground
from sim.games.epic2.scenario import Scenario
from sim.games.epic2.scenes import Scene, settle
from sim.games.epic2.schema import RulesSchema
from sim.games.epic2.sightings import ANY_ROUND
from sim.games.epic2.terms import Marker, MarkerKind, Order, Status
from sim.games.epic2.titans.condition import Condition
from sim.games.epic2.troops import make_troop
from terrain import FileError
from terrain.table import noted
from terrain.validation import Name, refuse, unknown, validated

_STATUSES = {"high": Status.HIGH, "dug_in": Status.DUG_IN, "popped_up": Status.POPPED_UP}


class ModelSchema(PlacedSchema):
    order: Order | None = None
    detachment: Name | None = None
    high: bool = False
    dug_in: bool = False
    popped_up: bool = False
    shields: Few | None = None
    damaged: list[Name] = []
    destroyed: list[Name] = []
    loaded: dict[Name, Name] = {}


class SceneSchema(RulesSchema):
    models: Annotated[list[ModelSchema], Checked(min_length=1, max_length=MOST_MODELS)]

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        check_cast(self.models, self.troops)
        return self


def load_scene(game: Game, given: Mapping[str, Any], name: str, source: Path) -> Scene:
    data = validated(SceneSchema, with_built_ins(given, source), source)
    refuse(faults_in_figures(data), source)
    fixed, loose = table_of(data.table, data.grounds, source)
    ground = Ground(noted(data.table.laid_out(fixed, loose, 0), idle_entries(data)), data.grounds)
    field = _empty(_muster(data, ground), ground)
    _load_anything(field)
    for key, status in _STATUSES.items():
        field.set_status(status, [model.id for model in data.models if getattr(model, key)])
    for number, model in enumerate(data.models, 1):
        unit, where = field.forces.units[model.id], f"{source}: models[{number}]"
        for fault in _faults(model, unit, field):
            raise FileError(f"{where}.{fault}")
        if model.order:
            field.orders[unit.detachment] = model.order
        if unit.troop.giant:
            up = unit.troop.most_shields if model.shields is None else model.shields
            harms = frozenset(model.damaged), frozenset(model.destroyed)
            field.conditions[unit.id] = Condition(up, *harms)
        field.rounds |= {(unit.id, mount): mode for mount, mode in model.loaded.items()}
        try:
            settle(field, unit, model.pose, "")
        except IllegalAnswerError as error:
            raise FileError(f"{where}.at: {error.fault}") from None
    sides = {side: side for side in field.forces.sides}
    return Scene(header_of(game, name, data.title or name, sides, field.forces.roll_call), field)


def _empty(forces: Forces, ground: Ground) -> Field:
    return Field(forces, ground, forces.empty_board.among(ground.walls))


def _load_anything(field: Field) -> None:
    for unit in field.forces.roll_call:
        for mount in (*unit.troop.fitted("reloads"), *unit.troop.fitted("loads-each-turn")):
            field.rounds[unit.id, mount] = ANY_ROUND


def _muster(data: SceneSchema, ground: Ground) -> Forces:
    """A model is its own detachment unless it names one. A turret's post is the roof under it."""
    sides, own = sides_of(data.models)
    troops = {m.card: make_troop(m.card, data.troops[m.card], data) for m in data.models}
    roofs, units = ground.of_kind(having="save"), {}
    groups: dict[str, list[Unit]] = {}
    for n, (model, side) in enumerate(zip(data.models, own, strict=True)):
        troop, group = troops[model.card], model.detachment or model.id
        under = (p.id for p in roofs if shapely.intersects_xy(p.outline, *model.at))
        post = next(under, None) if "emplaced" in troop.abilities else None
        units[model.id] = Unit(model.id, n, troop, side, group, group, post)
        groups.setdefault(group, []).append(units[model.id])
    detachments = {
        name: Detachment(
            name,
            lead.side,
            name,
            (lead, *rest),
            any(u.can("command") for u in (lead, *rest)),
            lead.troop.army,
        )
        for name, (lead, *rest) in groups.items()
    }
    return Forces(data, sides, units, detachments)


def _faults(model: ModelSchema, unit: Unit, field: Field) -> Iterator[str]:
    troop = unit.troop
    if unit.side != field.forces.detachments[unit.detachment].side:
        yield f"detachment: {unit.detachment} is on the other side: give each model its 'side'"
    if model.order and field.orders.get(unit.detachment, model.order) is not model.order:
        yield f"order: {unit.detachment} already has another"
    for key, suits, who in (
        ("high", troop.flies, "a flier"),
        ("popped_up", unit.can("skimmer"), "a skimmer"),
        ("dug_in", not (troop.giant or troop.flies), "troops on the ground"),
        *((key, troop.giant, "a Titan or Gargant") for key in ("shields", "damaged", "destroyed")),
    ):
        if getattr(model, key) and not suits:
            yield f"{key}: is only for {who}"
    if (model.shields or 0) > troop.most_shields:
        yield f"shields: it has {troop.most_shields} at most"
    squares = (
        [square for grid in troop.grids.values() for square in grid.saves] if troop.hull else []
    )
    parts = sorted({*troop.mounts, *(square.part for square in squares)})
    for key in ("damaged", "destroyed"):
        strangers = (part for part in getattr(model, key) if part not in parts)
        yield from (f"{key}: {unknown('part', part, parts)}" for part in strangers)
    for mount, mode in model.loaded.items():
        guns = [g for g in troop.guns if g.mount == mount and "side-arm" not in g.rules]
        if (unit.id, mount) not in field.rounds:
            yield f"loaded: it has no gun to load at {mount!r}"
        elif mode not in (modes := [str(gun.mode) for gun in guns]):
            yield f"loaded.{mount}: {unknown('round', mode, modes)}"


def scene_at(scenario: Scenario, moment: Moment) -> Scene:
    forces, table = scenario.forces, scenario.table_at(moment)
    field = _empty(forces, Ground(table, scenario.data.grounds))
    field.turn = moment.turn
    field.orders = {name: Order(order) for name, order in moment.orders.items()}
    field.conditions = {unit.id: Condition(unit.troop.most_shields) for unit in forces.giants}
    field.conditions |= {m: Condition.from_json(told) for m, told in moment.conditions.items()}
    for status in Status:
        field.set_status(status, moment.statuses.get(status, ()))
    for model, pose in moment.poses.items():
        field.place(forces.units[model], pose)
    field.aboard = dict(moment.aboard)
    for name, shown in moment.markers.items():
        corners = tuple(complex(x, y) for x, y in shown["outline"])
        shape = Pose(*shown["pose"][:3]), shown["radius"], corners
        maker = shown.get("by"), shown.get("mount")
        field.put_marker(Marker(name, MarkerKind(shown["kind"]), shown["side"], *shape, *maker))
    _restore_weapons(field, moment)
    return Scene(scenario.header_at(moment, forces.roll_call), field)


def _restore_weapons(field: Field, moment: Moment) -> None:
    """What is spent, loaded and drained. A weapon that has fired this turn is still ruled on."""
    if not moment.turn:
        _load_anything(field)
    for event in moment.events:
        match event:
            # A missile is marked as spent just before the event that fires it.
            case {"event": "condition"} if event is not moment.events[-1]:
                field.spent |= {(event["model"], mount) for mount in event["spent"]}
            case {"event": "loaded", "model": model, "mount": mount, "mode": mode}:
                field.rounds[model, mount] = mode
            case {"event": "recharged", "model": model, "mount": mount, "short": short}:
                field.drained[model, mount] = short
            case {"event": "fired" | "bombarded" | "aimed", "model": model, "mount": mount}:
                unit = field.forces.units[model]
                field.use_up(unit, unit.troop.gun(mount, event["mode"]), len(event["dice"]))

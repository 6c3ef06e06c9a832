"""Scenes of this game: from a scene file, or from a moment of a battle."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Self

import shapely
from pydantic import Field as Checked
from pydantic import model_validator
from shapely.geometry.base import BaseGeometry

from geometry import Pose
from geometry.poses import bearing
from sim.engine import scenes
from sim.engine.clerk import Event
from sim.engine.errors import IllegalAnswerError
from sim.engine.measuring import ShotMeasurement, ViewMeasurement
from sim.engine.moments import Moment
from sim.engine.protocols import Game
from sim.engine.scene_files import PlacedSchema, check_cast, header_of, sides_of
from sim.engine.templates import template_outline
from sim.games.epic1 import sightings
from sim.games.epic1.cards import elite_id
from sim.games.epic1.catalogue import equip, idle_entries, usual_scenery, with_built_ins
from sim.games.epic1.contacts import walls_touched
from sim.games.epic1.field import Field
from sim.games.epic1.figures import MOST_MODELS, MOST_SHIELDS
from sim.games.epic1.forces import Detachment, Forces, Unit
from sim.games.epic1.placing import settle
from sim.games.epic1.scenario import Scenario
from sim.games.epic1.schema import OrderName, RulesSchema
from sim.games.epic1.terms import Marker, MarkerKind, Order, Status
from sim.games.epic1.titans.chassis import MOUNTS, Condition, Part
from sim.games.epic1.town import misspelt_kinds
from terrain import FileError, TableError
from terrain.table import noted
from terrain.validation import unknown, validated

_HARMS = {
    "damaged": (*MOUNTS, Part.LEGS, Part.MIND, Part.REACTOR),
    "destroyed": (*MOUNTS, Part.GENERATORS),
}


class ModelSchema(PlacedSchema):
    order: OrderName | None = None
    elite: bool = False
    hiding: bool = False
    shields: Annotated[int, Checked(ge=0, le=MOST_SHIELDS, strict=True)] | None = None
    damaged: list[Part] = []
    destroyed: list[Part] = []


class SceneSchema(RulesSchema):
    models: Annotated[list[ModelSchema], Checked(min_length=1, max_length=MOST_MODELS)]

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        check_cast(self.models, self.card_names)
        for number, model in enumerate(self.models, 1):
            if model.elite and self.kind_of(model.card) != "infantry":
                raise ValueError(f"models[{number}].elite: is only for infantry")
            if fault := self._condition_fault(model):
                raise ValueError(f"models[{number}].{fault}")
        if self.table.layout == "players":
            raise ValueError("table.layout: a scene has no players to put the pieces down")
        return self

    def _condition_fault(self, model: ModelSchema) -> str:
        given = [
            key for key in ("shields", "damaged", "destroyed") if key in model.model_fields_set
        ]
        if model.card not in self.titans:
            return f"{given[0]}: is only for a Titan" if given else ""
        most = 0 if Part.GENERATORS in model.destroyed else self.titans[model.card].shields
        if (model.shields or 0) > most:
            return f"shields: it has {most} at most"
        for key, parts in _HARMS.items():
            for part in (each for each in getattr(model, key) if each not in parts):
                return f"{key}: {unknown('part', part.value, map(str, parts))}"
        return ""


class Scene(scenes.Scene):
    def __init__(
        self,
        header: Mapping[str, Any],
        field: Field,
        data: RulesSchema,
        markers: Sequence[Event] = (),
    ) -> None:
        super().__init__(header, field.table, field.poses)
        self._field, self._data, self._markers = field, data, markers

    def _eyes(self, model: str) -> list[shapely.Polygon]:
        return sightings.eyes(self._field, self._unit(model))

    def _events(self) -> list[Event]:
        field, events = self._field, super()._events()
        for event in events:
            if building := field.inside.get(event["model"]):
                event["building"] = building
        for model in [each for each in field.titans if each in field.poses]:
            events.append({"event": "condition", "model": model, **field.titans[model].to_json()})
        events += self._status_events({status: field.having(status) for status in Status})
        return [*events, *self._markers]

    def _unit(self, model: str) -> Unit:
        self.pose_of(model)
        return self._field.forces.units[model]

    def shot(self, model: str, target: str) -> ShotMeasurement:
        gap, firer, mark = self._gap(model, target), self._unit(model), self._unit(target)
        title = f"{self._described(firer)} at {self._described(mark)}"
        weapons = sightings.of_every_weapon(self._field, firer, mark)
        wears_down = mark.card.titan is not None
        return ShotMeasurement(self.record, title, model, target, gap, weapons, wears_down)

    def view(self, model: str) -> ViewMeasurement:
        viewer = self._unit(model)
        seen, in_range = sightings.ground_seen(self._field, viewer)
        others = sightings.glimpses(self._field, viewer)
        return ViewMeasurement(self.record, f"What {viewer} sees", model, seen, in_range, others)

    def _described(self, unit: Unit) -> str:
        order, now = self._field.order_of(unit), self._field.titans.get(unit.id)
        notes = [order.words] if order else []
        notes += [f"{now.shields} shields"] if now else []
        return f"{unit} ({', '.join(notes)})" if notes else str(unit)

    def _templates(self) -> Mapping[str, tuple[BaseGeometry, float]]:
        return {name: template_outline(given) for name, given in self._data.templates.items()}

    def _flame(self, model: str, template: str, towards: complex) -> Pose:
        """From the weapon that has that template, or else the model's nose."""
        card, pose = self._unit(model).card, self.poses[model]
        guns = self._field.forces.armoury.guns[card.id]
        nose = shapely.bounds(card.outline)[2] + card.radius
        start = next((gun.mount.centre for gun in guns if gun.fire.template == template), nose)
        at = complex(pose.at + start * pose.heading)
        return Pose(at.real, at.imag, bearing(towards - at))

    def _moved(self, model: str, pose: Pose) -> Self:
        field = self._field.copy()
        settle(field, self._unit(model), pose, "Obstacles")
        # A stand hides only indoors, and assaults only from against a wall.
        lost = [] if model in field.inside else [Status.HIDING]
        if model in field.inside or not walls_touched(field, self._unit(model), pose):
            lost += [Status.ASSAULTING, Status.BROKEN_IN]
        for status in lost:
            field.set_status(status, field.having(status) - {model})
        return type(self)(self._header, field, self._data, self._markers)


def load_scene(game: Game, given: Mapping[str, Any], name: str, source: Path) -> Scene:
    data = validated(SceneSchema, with_built_ins(given, source), source)
    try:
        loose = data.table.loose(usual_scenery())
        table = data.table.laid_out(data.table.fixed(source.parent), loose, 0)
    except TableError as error:
        raise FileError(f"{source}: table: {error}") from None
    table = noted(table, [*misspelt_kinds(table.features), *idle_entries(data)])
    forces = _muster(data, source)
    field = Field(forces, table, forces.board(table))
    for number, model in enumerate(data.models, 1):
        if whole := field.titans.get(model.id):
            up = whole.shields * (Part.GENERATORS not in model.destroyed)
            harms = frozenset(model.damaged), frozenset(model.destroyed)
            now = Condition(up if model.shields is None else model.shields, *harms)
            field.titans = {**field.titans, model.id: now}
        try:
            settle(field, forces.units[model.id], model.pose, "")
        except IllegalAnswerError as error:
            raise FileError(f"{source}: models[{number}].at: {error.fault}") from None
        if model.hiding and model.id not in field.inside:
            raise FileError(f"{source}: models[{number}].hiding: only a stand in a building hides")
        if model.order:
            field.orders[model.id] = Order(model.order)
    field.set_status(Status.HIDING, [model.id for model in data.models if model.hiding])
    sides = {side: side for side in forces.sides}
    header = header_of(game, name, data.title or name, sides, forces.units.values())
    return Scene(header, field, data)


def _muster(data: SceneSchema, source: Path) -> Forces:
    """Each model is its own detachment."""
    elite = [model.card for model in data.models if model.elite]
    cards, armoury = equip(data, [model.card for model in data.models], source, elite)
    sides, own = sides_of(data.models)
    units = {
        model.id: Unit(
            model.id,
            n,
            cards[elite_id(model.card) if model.elite else model.card],
            own[n],
            model.id,
        )
        for n, model in enumerate(data.models)
    }
    detachments = {id: Detachment(id, unit.side, (id,)) for id, unit in units.items()}
    return Forces(sides, units, detachments, armoury, data.options)


def scene_at(scenario: Scenario, moment: Moment) -> Scene:
    forces, table = scenario.forces, scenario.table_at(moment)
    orders = {name: Order(order) for name, order in moment.orders.items()}
    field = Field(forces, table, forces.board(table), orders=orders)
    for model, told in moment.conditions.items():
        parts = [frozenset(map(Part, told[key])) for key in Condition._fields[1:]]
        field.titans = {**field.titans, model: Condition(told["shields"], *parts)}
    for model, pose in moment.poses.items():
        field.place(model, pose, moment.inside.get(model))
    for status in Status:
        field.set_status(status, moment.statuses.get(status, ()))
    for name, shown in moment.markers.items():
        pose, kind = Pose(*shown["pose"][:3]), MarkerKind(shown["kind"])
        figure = forces.units[shown["of"]].figure if kind is MarkerKind.HULK else -1
        field.put_marker(
            Marker(name, kind, shown["side"], pose, shown.get("building"), figure=figure)
        )
    header = scenario.header_at(moment, forces.units.values())
    return Scene(header, field, scenario.data, list(moment.markers.values()))

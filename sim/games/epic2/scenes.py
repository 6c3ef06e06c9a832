"""Models of this game on a table, ready to be measured."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

import geometry
from geometry import Pose, SightMap
from geometry.outlines import corners_of
from geometry.poses import bearing
from sim.engine import scenes
from sim.engine.clerk import Event
from sim.engine.measuring import ShotMeasurement, ViewMeasurement
from sim.engine.rulings import xy
from sim.engine.templates import template_outline
from sim.engine.words import counted
from sim.games.epic2 import barrages, daemon_engines, placing, sightings, templates
from sim.games.epic2.field import Field
from sim.games.epic2.forces import Unit
from sim.games.epic2.kernels import kinds
from sim.games.epic2.outlooks import Survey
from sim.games.epic2.sight import STAND_HEIGHT
from sim.games.epic2.terms import MarkerKind, Status

_CELLS_IN_A_VIEW, _CELLS_IN_A_MAP = 360, 180
_LONGEST_ROLL = 24.0
_FALLEN = "fallen-"
_NOTED = {Status.HIGH: "at high level", Status.POPPED_UP: "popped up", Status.DUG_IN: "dug in"}


def settle(field: Field, unit: Unit, pose: Pose, rule: str) -> None:
    """Put a model down, or raise if it cannot stand there. A turret stands on its building."""
    if not (unit.can("emplaced") and unit.post in field.ground.pieces):
        placing.check_standing(field, unit, pose, rule, field.has(unit, Status.HIGH))
    field.place(unit, pose)


class Scene(scenes.Scene):
    convention = "centre"
    exceptions = "a Titan need only be touched, and a template lies at one level"

    def __init__(self, header: Mapping[str, Any], field: Field) -> None:
        super().__init__(header, field.ground.table, field.poses)
        self._field = field

    def _events(self) -> list[Event]:
        field, events = self._field, super()._events()
        for model in (each for each in field.conditions if each in field.poses):
            told = field.conditions[model].to_json()
            spent = sorted(mount for whose, mount in field.spent if whose == model)
            events.append({"event": "condition", "model": model, **told, "spent": spent})
        events += self._status_events({status: field.having(status) for status in Status})
        lying = [each for each in field.markers.values() if each.kind is not MarkerKind.WARDING]
        for each in (*lying, *daemon_engines.wardings(field)):
            shape = {"outline": [xy(corner) for corner in each.corners], "radius": each.radius}
            told = {"marker": each.id, "kind": str(each.kind), "side": each.side, "pose": each.pose}
            events.append({"event": "marker", **told, **shape})
        return events

    def _unit(self, model: str) -> Unit:
        self.pose_of(model)
        return self._field.forces.units[model]

    def shot(self, model: str, target: str) -> ShotMeasurement:
        gap, firer, mark = self._gap(model, target), self._unit(model), self._unit(target)
        title = f"{self._described(firer)} at {self._described(mark)}"
        weapons = sightings.of_every_weapon(self._field, firer, mark)
        return ShotMeasurement(self.record, title, model, target, gap, weapons, mark.troop.giant)

    def _described(self, unit: Unit) -> str:
        field = self._field
        order, now = field.order_of(unit), field.conditions.get(unit.id)
        notes = ["no orders" if order.words == "no" else order.words] if order else []
        notes += [words for status, words in _NOTED.items() if field.has(unit, status)]
        notes += [counted(now.shields, "shield")] if now else []
        return f"{unit} ({', '.join(notes)})" if notes else str(unit)

    def view(self, model: str) -> ViewMeasurement:
        viewer, cell = self._unit(model), self._cell(None, _CELLS_IN_A_VIEW)
        seen, in_range = Survey(self._field, cell).ground_seen(viewer)
        others = sightings.glimpses(self._field, viewer)
        title = f"What {self._described(viewer)} sees"
        return ViewMeasurement(
            self.record, title, model, seen, in_range, others, cell, STAND_HEIGHT
        )

    def sight_map(self, viewers: str, cell: scenes.Length | None = None) -> SightMap:
        """Ground is in full view, or partly seen where only the top of a stand on it would be."""
        units = [self._unit(model) for model in self.models_of(viewers)]
        survey = Survey(self._field, self._cell(cell, _CELLS_IN_A_MAP))
        sights = np.array([survey.sights(unit) for unit in units])
        return SightMap(survey.x, survey.y, sights.max(axis=0), np.count_nonzero(sights, axis=0))

    def _templates(self) -> Mapping[str, tuple[BaseGeometry, float]]:
        """The file's, a warding, the ball's longest roll, and each type of Titan as it falls."""
        forces, half = self._field.forces, daemon_engines.WARDING_WIDTH / 2
        known: dict[str, tuple[BaseGeometry, float]] = {
            name: template_outline(given) for name, given in forces.data.templates.items()
        }
        roll = shapely.LineString([(0, 0), (_LONGEST_ROLL, 0)]).buffer(known["ball"][1], 32)
        strips = {"warding": shapely.box(0, -half, daemon_engines.WARDING_LENGTH, half)}
        for troop in (unit.troop for unit in forces.giants):
            strips[_FALLEN + troop.id] = shapely.box(0, -troop.radius, troop.height, troop.radius)
        return {name: (s, 0.0) for name, s in (strips | {"rolling-ball": roll}).items()} | known

    def _flame(self, model: str, template: str, towards: complex) -> Pose:
        """As its weapon lays it: a fixed flame points straight ahead, wherever the target is."""
        unit, pose = self._unit(model), self.poses[model]
        for gun in unit.troop.guns:
            if gun.fire.effect == "flame" and gun.fire.template == template:
                aim = None if "fixed" in gun.rules else towards
                return barrages.flame_of(self._field, unit, gun, aim).pose
        facing = pose._replace(facing=bearing(towards - pose.at))
        return facing if template.startswith(_FALLEN) else facing.ahead(unit.troop.reach)

    def _caught(
        self, template: str, outline: BaseGeometry, radius: float, model: str | None
    ) -> list[str]:
        field, flames = self._field, model is not None and not radius
        corners = corners_of(shapely.orient_polygons(outline))
        level = barrages.level_of(field, self._unit(str(model))) if flames else kinds.ANY_LOW
        laid = templates.Template(template, Pose(0, 0), corners, radius)
        under = templates.models_under(field, laid, level=level)
        return [u.id for u in under if not (u.troop.giant and template.startswith(_FALLEN))]

    def _moved(self, model: str, pose: Pose) -> Self:
        field, unit = self._field.copy(), self._unit(model)
        roof = field.ground.pieces.get(unit.post or "") if unit.can("emplaced") else None
        if roof and not shapely.intersects_xy(roof.outline, pose.x, pose.y):
            raise geometry.ShapeError(f"{unit} cannot leave the roof of {roof.id}")
        settle(field, unit, pose, "Movement")
        return type(self)(self._header, field)

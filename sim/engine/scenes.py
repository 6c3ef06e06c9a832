"""Models standing on a table, ready to be measured. Each game adds its own rulings."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

import geometry
from geometry import Pose, Shapes, SightMap
from geometry.poses import bearing, turn_between
from sim.engine.clerk import Event
from sim.engine.errors import UnknownNameError
from sim.engine.measuring import ShotMeasurement, TemplateMeasurement, ViewMeasurement
from sim.engine.records import FORMAT, VERSION, Record
from terrain import Table, centimetres
from terrain.limits import LONGEST
from terrain.spelling import spelt_as
from terrain.validation import unknown

Length = float | str
"""Centimetres, or text with a unit."""


_CELLS_ACROSS, _MOST_CELLS = 400, 100_000_000


def names_in(models: Iterable[Mapping[str, Any]]) -> list[str]:
    """The ids of a header's models, and of their detachments and sides."""
    return list(dict.fromkeys(m[key] for m in models for key in ("id", "detachment", "side")))


def _length(given: Length) -> float:
    if abs(length := centimetres(given)) > LONGEST:
        raise geometry.ShapeError(f"{given} is far beyond any table")
    return length


def _point(at: tuple[Length, Length]) -> complex:
    if len(at) != 2:
        raise geometry.ShapeError(f"a point is an x and a y, not {at!r:.60}")
    return complex(*map(_length, at))


def _angle(degrees: float) -> float:
    if not abs(degrees) <= LONGEST:
        raise geometry.ShapeError(f"an angle must be a finite number of degrees, not {degrees}")
    return degrees


class Scene(ABC):
    """`header` has a record's `game`, `rules_revision`, `scenario`, `title`, `sides` and `models`.

    A scene never changes: `nudged` makes another.
    """

    convention = "touched"
    """When the game counts a model as under a template."""
    exceptions = ""
    """When it does not go by that."""

    def __init__(self, header: Mapping[str, Any], table: Table, poses: Mapping[str, Pose]) -> None:
        self._header, self.table, self.poses = header, table, dict(poses)
        self._models = {model["id"]: model for model in header["models"]}
        self.absences: Mapping[str, str] = {}
        """Why each model or detachment that is off the table is so, where that is known."""

    def __repr__(self) -> str:
        return f"<Scene {self._header['title']}: {len(self.poses)} models>"

    @abstractmethod
    def shot(self, model: str, target: str) -> ShotMeasurement:
        """The ruling for each of one model's weapons against another model."""

    @abstractmethod
    def view(self, model: str) -> ViewMeasurement:
        """The ground and the models that a model sees."""

    @abstractmethod
    def _templates(self) -> Mapping[str, tuple[BaseGeometry, float]]:
        """Each named template's outline and radius: a burst's centre or a flame's point is 0, 0."""

    @abstractmethod
    def _flame(self, model: str, template: str, towards: complex) -> Pose:
        """Where a model's flame starts, and which way it lies."""

    @abstractmethod
    def _moved(self, model: str, pose: Pose) -> Self:
        """The scene with one model elsewhere. It raises if the model cannot stand there."""

    def _caught(
        self, template: str, outline: BaseGeometry, radius: float, model: str | None
    ) -> list[str] | None:
        """The models that a template catches, in a game that has `exceptions`."""
        return None

    def _gap(self, model: str, target: str) -> float:
        footprints = self.footprint(model), self.footprint(target)
        if model == target:
            raise UnknownNameError(f"{model} cannot be measured to itself")
        return float(geometry.gap(*footprints)[0])

    def _cell(self, given: Length | None, across: int) -> float:
        """The side of a grid's squares, by default so many across the table."""
        width, depth = self.table.width, self.table.depth
        cell = max(width, depth) / across if given is None else centimetres(given)
        if not cell > 0 or width * depth > _MOST_CELLS * cell**2:
            raise geometry.ShapeError(f"cells of {cell:g} cm are too small: use a larger cell")
        return cell

    def _status_events(self, statuses: Mapping[Any, Iterable[str]]) -> list[Event]:
        present = {str(name): self.poses.keys() & models for name, models in statuses.items()}
        return [
            {"event": "status", "status": s, "models": sorted(m)} for s, m in present.items() if m
        ]

    def _eyes(self, model: str) -> list[shapely.Polygon]:
        """Where each of a model's weapons looks from, if it can see at all."""
        mounts = self._models[model].get("mounts", ())
        return [self.poses[model].place(shapely.Polygon(mount["outline"])) for mount in mounts]

    def _events(self) -> list[Event]:
        """The events that set the scene up."""
        return [
            {"event": "placed", "turn": 0, "model": model, "pose": pose}
            for model, pose in self.poses.items()
        ]

    @cached_property
    def record(self) -> Record:
        """The scene as a record of its set-up, which is what pictures are drawn from."""
        models = [self._models[model] for model in self.poses]
        header = {"format": FORMAT, "version": VERSION, **self._header}
        events = [event | {"turn": 0} for event in self._events()]
        return Record.of(header | {"table": self.table.to_json(), "models": models}, events)

    def _repr_png_(self) -> bytes:
        return self.record._repr_png_()

    def nudged(self, model: str, x: Length = 0, y: Length = 0, degrees: float = 0) -> Self:
        """The scene with one model shifted east by `x` and north by `y`, and turned to its left."""
        scene = self._moved(model, self._shifted(model, x, y, degrees))
        scene.absences = self.absences
        return scene

    def _shifted(self, model: str, x: Length, y: Length, degrees: float) -> Pose:
        pose = self.pose_of(model)
        return Pose(pose.x + _length(x), pose.y + _length(y), pose.facing).turned(_angle(degrees))

    def _absent(self, name: str) -> UnknownNameError:
        why = f": {self.absences[name]}" if name in self.absences else ""
        return UnknownNameError(f"{name} is not on the table at this moment{why}")

    def named(self, name: str) -> str:
        """The id of the model or detachment that a name stands for, in any letter case."""
        return spelt_as(str(name), names_in(self._models.values()))

    def pose_of(self, model: str) -> Pose:
        if model in self.poses:
            return self.poses[model]
        if model in self._models:
            raise self._absent(model)
        raise UnknownNameError(unknown("model", model, self.poses))

    def footprint(self, model: str) -> Shapes:
        """A model's hull or base where it stands."""
        return Shapes(*self._outline(model))

    def _outline(self, model: str) -> tuple[BaseGeometry, float]:
        pose, given = self.pose_of(model), self._models[model]
        corners = given["outline"]
        outline = shapely.Polygon(corners) if len(corners) > 2 else shapely.Point(corners[0])
        return pose.place(outline), given["radius"]

    def sight_map(self, viewers: str, cell: Length | None = None) -> SightMap:
        """The ground that a model sees with any weapon, or that a whole side does.

        `seen_by` counts models. Terrain blocks when it is taller than the viewer.
        """
        size = self.table.width, self.table.depth
        step = self._cell(cell, _CELLS_ACROSS)
        maps = []
        for model in self.models_of(viewers):
            pose, given = self.poses[model], self._models[model]
            mounts = given.get("mounts", ())
            eyes = self._eyes(model)
            arcs = [(*pose[:2], pose.facing + m["bearing"], m["width"]) for m in mounts]
            sources, within = (eyes, arcs) if eyes else (self.footprint(model), None)
            seen = geometry.sight_map(
                self.table.obstacles, sources, size, cell=step, arcs=within, above=given["height"]
            )
            maps.append(np.zeros_like(seen.sight) if mounts and not eyes else seen.sight)
        sights = np.array(maps)
        return SightMap(seen.x, seen.y, sights.max(axis=0), np.count_nonzero(sights, axis=0))

    def models_of(self, name: str) -> list[str]:
        """The models on the table that have an id, a detachment or a side of that name."""
        groups: dict[str, list[str]] = {}
        for key in ("side", "detachment", "id"):
            for model in self.poses:
                groups.setdefault(self._models[model][key], []).append(model)
        if name not in groups and name in self.absences:
            raise self._absent(name)
        if name not in groups:
            raise UnknownNameError(unknown("side, detachment or model", name, groups))
        return list(dict.fromkeys(groups[name]))

    def template(
        self,
        template: Length,
        at: str | tuple[Length, Length],
        *,
        facing: float | None = None,
        model: str | None = None,
    ) -> TemplateMeasurement:
        """What is under a template, which is one of the game's by name or a burst's diameter.

        It is laid `at` a point or a model. A flame starts there and lies along `facing`; or, when
        a `model` fires it, it starts at that model's weapon and points there.
        """
        name, outline, radius = self._template(template)
        point = self.pose_of(at).at if isinstance(at, str) else _point(at)
        where = at if isinstance(at, str) else f"({point.real:g}, {point.imag:g})"
        others = list(self.poses)
        if model is not None:
            self.pose_of(model)
        if radius:
            pose, title = Pose(point.real, point.imag), f"{name} on {where}"
        elif model is not None:
            pose = self._flame(model, str(template), point)
            fixed = pose.facing == self.poses[model].facing
            aimed = abs(turn_between(pose.facing, bearing(point - pose.at))) < 1e-6
            way = "straight ahead" if fixed and not aimed else f"towards {where}"
            title = f"{name} from {model} {way}"
            others.remove(model)
        elif facing is None:
            raise UnknownNameError(f"{name.lower()} needs a facing, or a model that fires it")
        else:
            pose = Pose(point.real, point.imag, _angle(facing))
            title = f"{name} from {where} along {facing:g}°"
        outline = pose.place(outline)
        caught = self._caught(str(template), outline, radius, model)
        return self._under(title, outline, radius, others, caught)

    @property
    def template_names(self) -> list[str]:
        return list(self._templates())

    def _template(self, template: Length) -> tuple[str, BaseGeometry, float]:
        known = self._templates()
        if isinstance(template, str) and template in known:
            return f"The {template} template", *known[template]
        try:
            diameter = centimetres(template)
        except ValueError:
            raise UnknownNameError(unknown("template", str(template), known)) from None
        if _length(diameter) <= 0:
            raise geometry.ShapeError(f"a burst needs a diameter above 0, not {template}")
        return f"A burst of {diameter:g} cm", shapely.Point(0, 0), diameter / 2

    def _under(
        self,
        title: str,
        outline: BaseGeometry,
        radius: float,
        ids: list[str],
        caught: list[str] | None,
    ) -> TemplateMeasurement:
        outlines = [self._outline(model) for model in ids]
        models = Shapes([each[0] for each in outlines], [each[1] for each in outlines])
        laid = Shapes(outline, radius)
        under = {
            convention: tuple(ids[n] for n in sorted(models.under(laid, convention)[1].tolist()))
            for convention in ("touched", "centre", "half")
        }
        gaps = zip(geometry.gap_matrix(laid, models)[0].tolist(), ids, strict=True)
        missed = [(model, gap) for gap, model in sorted(gaps) if model not in under["touched"]]
        nearest = missed[0] if missed else None
        told = dict[str, tuple[str, ...]](under.items())
        counted = None if caught is None else tuple(m for m in ids if m in caught)
        return TemplateMeasurement(
            self.record,
            title,
            outline,
            radius,
            told,
            self.convention,
            nearest,
            counted,
            self.exceptions,
        )

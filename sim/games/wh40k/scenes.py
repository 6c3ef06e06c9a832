"""Models of this game on a table, ready to be measured."""

from collections.abc import Mapping, Sequence
from typing import Any, NoReturn, Self

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geometry import HEIGHT_ERROR, Pose, Sight, SightMap
from geometry.sketching import rounded
from sim.engine import scenes
from sim.engine.clerk import Event
from sim.engine.errors import UnknownNameError
from sim.engine.measuring import ShotMeasurement, ViewMeasurement
from sim.engine.sightings import patches
from sim.games.wh40k import sightings
from sim.games.wh40k.forces import Model
from sim.games.wh40k.moving import placing, sites
from sim.games.wh40k.outlooks import INFANTRY_HEIGHT, Grid
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import OBJECTIVE_RADIUS, OBJECTIVE_RANGE
from sim.games.wh40k.wounds import DEMISE_RANGE
from terrain.validation import unknown

_CELLS_IN_A_VIEW, _CELLS_IN_A_MAP = 240, 120


class Scene(scenes.Scene):
    def __init__(
        self, header: Mapping[str, Any], state: State, markers: Sequence[Event] = ()
    ) -> None:
        super().__init__({**header, "unit": "in"}, state.ground.table, state.poses)
        self._state, self._markers = state, markers

    def _events(self) -> list[Event]:
        state, events = self._state, super()._events()
        for event in events:
            if height := state.feet.get(event["model"]):
                event["pose"] = [*event["pose"], height]
        shocked = [model.id for unit in state.shocked for model in state.models_of(unit)]
        return [*events, *self._status_events({"battle-shocked": shocked}), *self._markers]

    def _model(self, name: str) -> Model:
        self.pose_of(name)
        return self._state.forces.models[name]

    def _party(self, name: str) -> list[Model]:
        """One model, or those of a unit and its Leader."""
        state = self._state
        if name in state.forces.models:
            return [self._model(name)]
        if name not in state.forces.squads:
            units = (unit for side in state.forces.sides for unit in state.fielded(side))
            raise UnknownNameError(unknown("model or unit", name, {*units, *self.poses}))
        if not state.on_table(name):
            raise self._absent(name)
        return [model for model in state.models_of(name) if model.id in self.poses]

    def shot(self, model: str, target: str) -> ShotMeasurement:
        """Either may be a whole unit."""
        firers, marks = self._party(model), self._party(target)
        if both := [each.id for each in firers if each in marks]:
            raise UnknownNameError(f"{both[0]} cannot be measured to itself")
        return sightings.measure(self._state, self.record, (model, target), firers, marks)

    def view(self, model: str) -> ViewMeasurement:
        """What any model of a unit sees, if a unit is named."""
        state, viewers, cell = self._state, self._party(model), self._cell(None, _CELLS_IN_A_VIEW)
        grid = Grid(state, cell)
        sights = [grid.seen(viewer) for viewer in viewers]
        seen = patches(np.any(sights, axis=0), grid.x, grid.y, cell) & self.table.outline
        reached = [
            patches(own, grid.x, grid.y, cell) & rounded(outline, radius + reach)
            for viewer, own in zip(viewers, sights, strict=True)
            if (reach := sightings.longest_range(viewer))
            for outline, radius in [self._outline(viewer.id)]
        ]
        in_range = seen & shapely.union_all(reached) if reached else shapely.Polygon()
        title = f"What {sightings.described(state, model)} sees"
        others = sightings.glimpses(state, viewers)
        return ViewMeasurement(
            self.record, title, viewers[0].id, seen, in_range, others, cell, INFANTRY_HEIGHT
        )

    def sight_map(self, viewers: str, cell: scenes.Length | None = None) -> SightMap:
        """Ground is in full view, or partly seen where only the top of Infantry on it would be."""
        grid = Grid(self._state, self._cell(cell, _CELLS_IN_A_MAP))
        models = [self._model(name) for name in self.models_of(viewers)]
        sights = np.array(
            [np.where(grid.seen(m, HEIGHT_ERROR), Sight.CLEAR, grid.seen(m)) for m in models],
            np.int8,
        )
        return SightMap(grid.x, grid.y, sights.max(axis=0), np.count_nonzero(sights, axis=0))

    def _templates(self) -> Mapping[str, tuple[BaseGeometry, float]]:
        """The game has none, but these ranges from a point are often asked."""
        reaches = {"objective": OBJECTIVE_RADIUS + OBJECTIVE_RANGE, "six-inches": DEMISE_RANGE}
        return {name: (shapely.Point(0, 0), reach) for name, reach in reaches.items()}

    def _flame(self, model: str, template: str, towards: complex) -> NoReturn:
        raise UnknownNameError("this game has no flame template")

    def nudged(
        self, model: str, x: scenes.Length = 0, y: scenes.Length = 0, degrees: float = 0
    ) -> Self:
        """A unit is shifted as one, and each of its models turns where it stands."""
        movers = self._party(model)
        return self._rearranged({m.id: self._shifted(m.id, x, y, degrees) for m in movers})

    def _moved(self, model: str, pose: Pose) -> Self:
        return self._rearranged({model: pose})

    def _rearranged(self, poses: Mapping[str, Pose]) -> Self:
        was, state = self._state, self._state.copy()
        for name in poses:
            state.lift(self._model(name))
        for name, pose in poses.items():
            mover = self._model(name)
            floor = sites.floor_at(was.ground, was.poses[name].at, was.feet.get(name, 0.0))
            state.place(mover, pose, placing.check_standing(state, mover, pose, floor))
        scene = type(self)(self._header, state, self._markers)
        scene.absences = self.absences
        return scene

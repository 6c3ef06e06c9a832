"""Sight as solids, for side views, and over grids, for the ground that a model sees."""

from collections.abc import Iterator

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

import geometry
from geometry import Obstacles, Pose, Shapes, Sight
from geometry.batches import with_scratch
from geometry.kernels.layout import Scratch
from sim.engine.profiles import Profile, Solid, profile_of, shapes_of
from sim.engine.rulings import Point
from sim.engine.sightings import Floats, centres, parts_seen, patches
from sim.games.epic2 import sight
from sim.games.epic2.field import Field
from sim.games.epic2.forces import Unit
from sim.games.epic2.kernels import kinds
from sim.games.epic2.kernels.sight import lay_walls
from sim.games.epic2.rulings import Gunnery
from sim.games.epic2.terms import Status
from sim.games.epic2.troops import Gun

_ANKLE = 0.01


def solid_of(field: Field, unit: Unit, blocks: bool = False) -> Solid:
    troop, top = unit.troop, sight.stance(field, unit)[4]
    outline = field.poses[unit.id].place(troop.outline)
    return Solid(unit.id, "model", outline, troop.radius, round(top - troop.height, 9), top, blocks)


def side_view(
    gunnery: Gunnery,
    firer: Unit,
    gun: Gun,
    target: Unit,
    arc: tuple[float, ...] | None,
    free: tuple[Point, Point] | None,
) -> tuple[Profile, tuple[BaseGeometry, BaseGeometry]]:
    """The profile of a shot, and the parts of the target's top that are seen and hidden."""
    field, porous = gunnery.field, gunnery.field.ground.porous
    source, mark = gunnery.ends(firer, gun, target)

    def owners(scratch: Scratch) -> set[int]:
        # From the level of the table, so that nothing is passed over as too low to matter.
        low = (*source[:4], 0.0, source[5])
        laid = lay_walls(scratch, field.board.layout, porous, low, *mark, False)
        return set(scratch.pieces["owner"][:laid].tolist())

    # Some weapons need no line, and enemies close together in one wood see each other anyway.
    waived = free and not sight.line(field, source, mark)
    counted = set() if waived else with_scratch(owners)
    screens = [piece for n, piece in enumerate(field.ground.screens) if n in counted]
    solid = {piece.id for n, piece in enumerate(field.ground.screens[:porous]) if n in counted}
    screens = [p for n, p in enumerate(screens) if n < len(solid) or p.id not in solid]  # no cores
    whole = {id(piece) for piece in screens}
    others = [Solid(p.id, p.kind, p.outline, 0.0, 0.0, p.height, True) for p in screens]
    others += [
        Solid(piece.id, piece.kind, piece.outline, 0.0, 0.0, piece.height)
        for piece in field.ground.table.features
        if id(piece) not in whole
    ]
    others += [
        solid_of(field, unit, ~unit.figure in counted)
        for unit in field.forces.roll_call
        if unit.id in field.poses and unit not in (firer, target)
    ]
    eye = solid_of(field, firer)._replace(top=source[4])
    aim = solid_of(field, target)._replace(top=mark.stance[4])
    return profile_of(eye, aim, others, arc, free), parts_seen(eye, aim, others, free)


class Survey:
    """The table in cells, each with a stand-high point at its centre, as a barrage is aimed at."""

    def __init__(self, field: Field, cell: float) -> None:
        self.field, self.cell, ground = field, cell, field.ground
        self.x = centres(0, ground.table.width, cell)
        self.y = centres(0, ground.table.depth, cell)
        self._at = xs, ys = tuple(each.ravel() for each in np.meshgrid(self.x, self.y))
        self._levels = np.zeros(len(xs))
        for hill in ground.of_kind(having="raises"):
            on_it = shapely.intersects_xy(hill.outline, xs, ys)
            self._levels[on_it] = np.maximum(self._levels[on_it], hill.height)
        self._lots = list(self._sorted(xs, ys))

    def _sorted(
        self, xs: Floats, ys: Floats
    ) -> Iterator[tuple[list[int], NDArray[np.intp], Shapes]]:
        """The cells in lots, by the woods and buildings that they are in and are seen into."""
        groups: dict[tuple[int, ...], NDArray[np.intp]] = {(): np.arange(len(xs))}
        for n, piece in enumerate(self.field.ground.screens[: self.field.ground.porous]):
            inside = shapely.intersects_xy(piece.outline, xs, ys)
            for key, cells in list(groups.items()):
                if (here := inside[cells]).any():
                    groups[key], groups[(*key, n)] = cells[~here], cells[here]
        for key, cells in groups.items():
            if len(cells):
                yield list(key), cells, Shapes(shapely.points(xs[cells], ys[cells]))

    def seen(self, viewer: Unit, height: float = sight.STAND_HEIGHT) -> NDArray[np.bool_]:
        """In any direction, by [row, column]."""
        field, ground, found = self.field, self.field.ground, np.ones(len(self._levels), bool)
        eye, at = solid_of(field, viewer), field.poses[viewer.id]
        porous = enumerate(ground.screens[: ground.porous])
        own = [n for n, piece in porous if shapely.intersects_xy(piece.outline, at.x, at.y)]
        screens = shapes_of(
            [
                solid_of(field, unit)
                for unit in field.forces.roll_call
                if unit is not viewer and field.board.kind(unit.figure) & kinds.SCREEN
            ]
        )
        for within, cells, spots in () if field.has(viewer, Status.HIGH) else self._lots:
            found[cells] = geometry.sight_over(
                ground.walls,
                shapes_of([eye]),
                eye.top,
                spots,
                self._levels[cells] + height,
                less={*own, *within},
                models=screens,
            ).seen
        return found.reshape(len(self.y), len(self.x))

    def sights(self, viewer: Unit) -> NDArray[np.int8]:
        """In the arc of some weapon: clear where the ground itself shows."""
        gunnery, aimed = Gunnery(self.field), np.full(len(self._levels), not viewer.troop.guns)
        for x, y, facing, width in {gunnery.arc(viewer, gun) for gun in viewer.troop.guns}:
            spokes = (self._at[0] - x + 1j * (self._at[1] - y)) / Pose(0, 0, facing).heading
            aimed |= abs(np.angle(spokes, deg=True)) <= width / 2
        grades = np.where(self.seen(viewer, _ANKLE), Sight.CLEAR, self.seen(viewer))
        return np.asarray(grades * aimed.reshape(grades.shape), np.int8)

    def ground_seen(self, viewer: Unit) -> tuple[BaseGeometry, BaseGeometry]:
        """The ground in the arc and sight of some weapon, and the part of it also in range."""
        table, gunnery = self.field.ground.table, Gunnery(self.field)
        seen = patches(self.seen(viewer), self.x, self.y, self.cell) & table.outline
        if not viewer.troop.guns:
            return seen, shapely.Polygon()
        base, size = shapes_of([solid_of(self.field, viewer)]), (table.width, table.depth)
        guns = {(gunnery.arc(viewer, gun), gun.reach) for gun in viewer.troop.guns}

        def swept(limit: bool) -> BaseGeometry:
            wedges = [
                geometry.visible_region(
                    Obstacles([]), base, size, arc=arc, reach=reach if limit else np.inf
                )
                for arc, reach in sorted(guns)
            ]
            return seen & shapely.union_all(wedges)

        return swept(False), swept(True)

"""The terrain, as a grid for an agent to look at and as obstacles to measure against."""

import json
import math
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from geometry import Pose
from sim.engine.clerk import Event
from sim.learning.columns import COLUMNS, GROUNDS, MARKER_KINDS, Floats
from terrain import Table

ROWS, ACROSS = 24, 40
TALL = 20.0
"""The height in centimetres that fills a column."""

_LAYERS = {name: n for n, name in enumerate(COLUMNS["terrain"])}
# Room for a marker that is drawn as a bare point or line.
_THINNEST = 0.1


class Ground:
    """One state of the terrain. It never changes, so sides and copies share it."""

    def __init__(self, table: Table, objective: str | None) -> None:
        self.table, self.diagonal = table, math.hypot(table.width, table.depth)
        self.pieces = {piece.id: piece for piece in table.features}
        self.objective = self.pieces[objective].outline if objective in self.pieces else None
        self._buildings = shapely.union_all(
            [piece.outline for piece in table.features if GROUNDS.get(piece.kind) == "building"]
        )
        shapely.prepare(self._buildings)
        self._hills = [piece for piece in table.features if piece.kind == "hill"]
        self._grid = np.zeros((ROWS * ACROSS, len(_LAYERS)), np.float32)
        heights = self._grid[:, _LAYERS["height"]]
        for piece in table.features:
            cells, shares = _cover(piece.outline, table.width, table.depth)
            heights[cells] = np.maximum(heights[cells], piece.height / TALL)
            self._grid[cells, _LAYERS[GROUNDS.get(piece.kind, "other")]] += shares
            if piece.id == objective:
                self._grid[cells, _LAYERS["objective"]] = shares

    def indoors(self, points: NDArray[np.complex128]) -> NDArray[np.bool_]:
        return np.asarray(shapely.contains_xy(self._buildings, points.real, points.imag))

    def elevations(self, points: NDArray[np.complex128]) -> NDArray[np.float64]:
        found = np.zeros(len(points))
        for hill in self._hills:
            on_it = shapely.intersects_xy(hill.outline, points.real, points.imag)
            found = np.maximum(found, hill.height * on_it)
        return found

    def grid(self, markers: Iterable[Event], side: str) -> Floats:
        """The terrain with some markers on it, indexed [row, column, layer] from the origin."""
        grid = self._grid.copy()
        for marker in markers:
            layer = marker["kind"] if marker["kind"] in MARKER_KINDS else "other_marker"
            if marker["kind"] == "counter":
                layer = "own_counter" if marker["side"] == side else "enemy_counter"
            corners = tuple(map(tuple, marker["outline"]))
            shape = _outline(corners, marker["radius"], Pose(*marker["pose"][:3]))
            cells, shares = _cover(shape, self.table.width, self.table.depth)
            if marker["kind"] == "objective":  # it is a mere point, so it counts as a whole cell
                layer, shares = f"{holder_of(marker, side)}_objective", shares / shares.sum()
            grid[cells, _LAYERS[layer]] += shares
        return np.clip(grid, 0, 1, out=grid).reshape(ROWS, ACROSS, -1)


def holder_of(objective: Event, side: str) -> str:
    return "own" if objective["side"] == side else "enemy" if objective["side"] else "free"


def ground_of(table: Mapping[str, Any], objective: str | None) -> Ground:
    """The ground of a table as a record holds it."""
    return _ground(json.dumps(table), objective)


@lru_cache(maxsize=32)
def _ground(table: str, objective: str | None) -> Ground:
    return Ground(Table.from_json(json.loads(table)), objective)


@lru_cache(maxsize=1024)
def _outline(corners: tuple[tuple[float, ...], ...], radius: float, pose: Pose) -> BaseGeometry:
    if len(corners) > 2:
        return pose.place(shapely.Polygon(corners).buffer(radius))
    return pose.place(shapely.MultiPoint(corners).convex_hull.buffer(max(radius, _THINNEST)))


@lru_cache(maxsize=8)
def _cells(width: float, depth: float) -> shapely.STRtree:
    row, column = np.divmod(np.arange(ROWS * ACROSS), ACROSS)
    across, up = width / ACROSS, depth / ROWS
    return shapely.STRtree(
        shapely.box(column * across, row * up, (column + 1) * across, (row + 1) * up)
    )


@lru_cache(maxsize=4096)
def _cover(
    shape: BaseGeometry, width: float, depth: float
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """The cells that a shape lies on, and the share of each: a sampled grid would miss walls."""
    tree = _cells(width, depth)
    cells = tree.query(shape, "intersects")
    areas = shapely.area(shapely.intersection(tree.geometries[cells], shape))
    shares = areas * ROWS * ACROSS / (width * depth)
    covered = shares > 1e-9
    return cells[covered], shares[covered]

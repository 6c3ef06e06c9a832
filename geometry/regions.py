"""What a model can see, as shapely geometries to draw."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from shapely.geometry.base import BaseGeometry

from geometry.batches import in_shares, with_scratch
from geometry.kernels.layout import Scratch
from geometry.kernels.shadows import lay_shadows
from geometry.kernels.views import Walls
from geometry.obstacles import Obstacles, Sight
from geometry.shapes import Shapes, ShapesLike, as_shapes
from geometry.singles import counted_walls, one_arc, one_length, one_shape, table_corner
from geometry.sketching import rounded
from geometry.tolerance import TOLERANCE

# Shadows overlap by this much, which shuts the cracks that rounding leaves between them.
_SEAL = TOLERANCE / 100
_MOST_TILES_ACROSS = 64


def visible_region(
    obstacles: Obstacles,
    source: ShapesLike,
    bounds: tuple[float, float],
    *,
    arc: ArrayLike | None = None,
    reach: float = math.inf,
    above: float = -math.inf,
    plus: Iterable[int] = (),
    less: Iterable[int] = (),
    models: ShapesLike | None = None,
) -> shapely.MultiPolygon:
    """All of a table (width, depth) that some part of the source sees, its own ground included.

    It can be kept to an `arc` (x, y, bearing, width), and to within `reach` of the source's edge.
    Obstacles count as they do for `Obstacles.sight`.

    >>> wall = Obstacles([shapely.box(4, 0, 5, 4)])
    >>> region = visible_region(wall, shapely.box(0, 0, 1, 4), (10, 10))
    >>> round(region.area, 1), region.covers(shapely.Point(9, 4.1))
    (76.0, True)
    """
    walls, source = counted_walls(obstacles, above, plus, less, models), one_shape(source, "source")
    corner, reach = table_corner(bounds), one_length(reach, "reach", 0, math.inf)
    wedge = None if arc is None else one_arc(arc)
    window: BaseGeometry = shapely.box(0, 0, corner.real, corner.imag)
    if (
        reach
        < abs(corner) + abs(source.packed.shapes["centre"][0]) + source.packed.shapes["reach"][0]
    ):
        window &= rounded(source.geometries[0], source.radii[0] + reach)
    if wedge is not None:
        window &= _wedge(*wedge, corner)
    if not window.area:
        return shapely.MultiPolygon()
    return _areas(window - _shadows(walls, source, _tiles(window, 2 * obstacles.grid.cell)))


def visible_parts(
    obstacles: Obstacles,
    source: ShapesLike,
    target: ShapesLike,
    *,
    above: float = -math.inf,
    plus: Iterable[int] = (),
    less: Iterable[int] = (),
    models: ShapesLike | None = None,
) -> tuple[BaseGeometry, BaseGeometry]:
    """The part of a target that the source sees, and the part that is hidden.

    The first is empty just when `Obstacles.sight` is blocked, and the second when it is clear.

    >>> wall = Obstacles([shapely.box(4, -9, 6, 0)])
    >>> seen, hidden = visible_parts(wall, shapely.box(0, -1, 1, 0), shapely.box(9, -1, 11, 2))
    >>> round(seen.area, 2), round(hidden.area, 2)
    (4.0, 2.0)
    """
    source, target = one_shape(source, "the source"), one_shape(target, "the target")
    plus, less, models = list(plus), list(less), None if models is None else as_shapes(models)
    walls = counted_walls(obstacles, above, plus, less, models)
    [proof] = obstacles.evidence(source, target, above=above, plus=plus, less=less, models=models)
    whole = rounded(target.geometries[0], target.radii[0])
    if proof.line is None:
        return shapely.Polygon(), whole
    if proof.sight == Sight.CLEAR:
        return whole, shapely.Polygon()
    tile = shapely.box(*np.add(whole.bounds, np.array([-10, -10, 10, 10]) * TOLERANCE))
    shadows = _shadows(walls, source, Shapes(tile))
    seen, hidden = whole - shadows, whole & shadows
    # Either part can be thinner than a polygon can show. The point that proves it then stands in.
    return (
        shapely.Point(proof.line[1]) if seen.is_empty else seen,
        shapely.Point(proof.hidden or ()) if hidden.is_empty else hidden,
    )


def _wedge(x: float, y: float, bearing: float, width: float, corner: complex) -> shapely.Polygon:
    """An arc, out to beyond the table."""
    far = 2 * (abs(corner) + math.hypot(x, y))
    angles = np.radians(bearing + np.linspace(-width / 2, width / 2, 6))
    rim = np.column_stack([x + far * np.cos(angles), y + far * np.sin(angles)])
    return shapely.Polygon(rim[:-1] if width > 360 - 1e-9 else [(x, y), *rim])


def _tiles(window: BaseGeometry, side: float) -> Shapes:
    """Squares that cover a window. Each has few walls in its way, or is hidden outright."""
    left, bottom, right, top = window.bounds
    longest = max(right - left, top - bottom)
    side = max(min(side, longest / 4), longest / _MOST_TILES_ACROSS, 1.0)
    x, y = (
        np.arange(low - 10 * TOLERANCE, high + 10 * TOLERANCE + side, side)
        for low, high in ((left, right), (bottom, top))
    )
    tiles = shapely.box(x[:-1], y[:-1, None], x[1:], y[1:, None]).ravel()
    return Shapes(tiles[shapely.intersects(window, tiles)])


def _shadows(walls: Walls, source: Shapes, tiles: Shapes) -> BaseGeometry:
    """One geometry that covers all that the source cannot see of some tiles."""

    def shadows_on(scratch: Scratch, tile: int) -> NDArray[Any]:
        base, top = lay_shadows(scratch, walls, source.packed, tiles.packed, tile)
        if base == top:
            return np.empty(0, object)
        firsts, stops = scratch.pieces["first"][base:top], scratch.pieces["stop"][base:top]
        corners = scratch.points[firsts[0] : stops[-1]].view(np.float64).reshape(-1, 2)
        owners = np.repeat(np.arange(top - base), stops - firsts)
        return np.asarray(shapely.convex_hull(shapely.multipoints(corners, indices=owners)))

    def share(first: int, stop: int) -> NDArray[Any]:
        polygons = np.concatenate([with_scratch(shadows_on, t) for t in range(first, stop)])
        return shapely.buffer(polygons, _SEAL, join_style="mitre", cap_style="square")

    polygons = np.concatenate(in_shares(len(tiles), 50_000, share))
    return shapely.union_all(polygons).simplify(3 * _SEAL)


def _areas(geometry: BaseGeometry) -> shapely.MultiPolygon:
    """The polygons of a geometry, without any that are thinner than the tolerance."""
    parts = shapely.get_parts(geometry)
    return shapely.MultiPolygon(
        list(parts[2 * shapely.area(parts) > TOLERANCE * shapely.length(parts)])
    )

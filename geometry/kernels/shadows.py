"""All that a source cannot see of a tile of ground, as convex polygons."""

import math

from geometry.kernels.arcs import ALL_ROUND
from geometry.kernels.compiler import kernel
from geometry.kernels.corridor import gather
from geometry.kernels.cutting import cut_out_walls, lay_polygon
from geometry.kernels.layout import Packed, Scratch
from geometry.kernels.sight import SIGHT_SWELL, lay_unseen, point_is_seen
from geometry.kernels.stack import (
    compact,
    discard,
    lay_corners,
    lay_shape,
)
from geometry.kernels.vectors import within
from geometry.kernels.views import BLOCKED, CLEAR, Walls, lay_counted, sight_between
from geometry.tolerance import TOLERANCE


@kernel
def _widen_rounded(scratch: Scratch, walls: int, by: float) -> None:
    for wall in range(walls):
        if scratch.pieces[wall].radius > 0.0:
            scratch.pieces[wall].radius += by
            scratch.pieces[wall].reach += by


@kernel
def _lay_outline(scratch: Scratch, top: int, k: int) -> int:
    """Lay piece `k` again, as a polygon that holds it."""
    given = scratch.pieces[k]
    if given.radius > 0.0:
        return lay_polygon(scratch, top, k, True)
    return lay_corners(scratch, top, scratch.points[given.first : given.stop], 0.0)


@kernel
def lay_shadows(
    scratch: Scratch, scene: Walls, source: Packed, tiles: Packed, t: int
) -> tuple[int, int]:
    """Lay polygons that cover what is hidden of tile `t`, and return their run on the stack.

    They include the walls near it, which may stick out of the tile.
    """
    packed, grid, counted = scene
    sight = sight_between(scratch, packed, grid, counted, source, 0, tiles, t, ALL_ROUND, False)[0]
    if sight == CLEAR:
        return 0, 0
    if sight == BLOCKED:
        return 0, lay_shape(scratch, 0, tiles, t, 0j, 1.0 + 0.0j, 0.0)
    a, b = source.shapes[0], tiles.shapes[t]
    count, _ = gather(packed, grid, scratch.found, a.centre, a.reach, b.centre, b.reach, math.inf)
    walls = lay_counted(scratch, packed, count, counted, a, b, SIGHT_SWELL)
    sources = lay_shape(scratch, walls, source, 0, 0j, 1.0 + 0.0j, -2 * SIGHT_SWELL)
    sources = cut_out_walls(scratch, walls, walls, sources)
    # A rounded wall's pivots stand off it a little, and must not fall in the open ground.
    _widen_rounded(scratch, walls, TOLERANCE / 2)
    base = lay_shape(scratch, sources, tiles, t, 0j, 1.0 + 0.0j, 0.0)
    top = base = cut_out_walls(scratch, walls, sources, base)
    for wall in range(walls):
        if within(scratch.pieces[wall].centre, b.centre, scratch.pieces[wall].reach + b.reach):
            top = _lay_outline(scratch, top, wall)
    _widen_rounded(scratch, walls, -TOLERANCE / 2)
    for ground in range(sources, base):
        end = lay_unseen(scratch, walls, sources, ground, top)
        for k in range(top, end):
            # Looking back throws out slivers that rounding left between wedges.
            if point_is_seen(scratch, walls, sources, scratch.pieces[k].centre):
                discard(scratch.pieces[k])
        top = compact(scratch, top, end)
    return base, top

"""Intel's ray tracer as a peer: each side of a building stands upright, and rays run at it."""

from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import numpy as np
import shapely

from benchmarks.scenes import Array, coordinates

INSTALLED = find_spec("embreex") is not None


def _in_space(points: Array, height: Array | float) -> Array:
    return np.column_stack([coordinates(points), np.full(len(points), height)]).astype(np.float32)


def _triangles(*corners: tuple[Array, Array | float]) -> Array:
    return np.stack([_in_space(*corner) for corner in corners], axis=1)


def _sides(outlines: Array) -> tuple[Array, Array, Array]:
    """The two ends of each side, and the outline that it belongs to."""
    rings, owners = shapely.get_rings(outlines, return_index=True)
    points, ring = shapely.get_coordinates(rings, return_index=True)
    corners, joined = points @ [1, 1j], ring[:-1] == ring[1:]
    return corners[:-1][joined], corners[1:][joined], owners[ring[1:][joined]]


def _upright(a: Array, b: Array, top: Array | float) -> Array:
    halves = [_triangles((a, -1), (b, -1), (b, top)), _triangles((a, -1), (b, top), (a, top))]
    return np.concatenate(halves)


def casters(buildings: Array, starts: Array, ends: Array) -> dict[str, Callable[[], Array]]:
    """Calls that say which of these segments are blocked. Meshes and rays are made beforehand."""
    a, b, _ = _sides(buildings)
    meshes = {
        "two triangles a side": _upright(a, b, 2),
        # Just above its base, a tall triangle is as wide as the side.
        "one triangle a side": _triangles((a, -1e-3), (b, -1e-3), ((a + b) / 2, 1e3)),
    }
    rays = _in_space(starts, 0), _in_space(ends - starts, 0)
    return {name: _caster(mesh, *rays) for name, mesh in meshes.items()}


def prism_caster(
    outlines: Array, heights: Array, starts: Array, ends: Array, start_z: Array, end_z: Array
) -> Callable[[Array | slice, slice], Array]:
    """A call that says which of some rows and columns of these sloping rays are blocked.

    The prisms need no tops: no ray ends inside one, so any that enters also crosses a side.
    """
    a, b, owners = _sides(outlines)
    scene, each = _scene(_upright(a, b, heights[owners])), starts.shape[1]
    origins = _in_space(starts.ravel(), start_z.repeat(each)).reshape(-1, each, 3)
    runs = _in_space((ends - starts).ravel(), (end_z - start_z).repeat(each)).reshape(-1, each, 3)
    lengths = np.ones(starts.size, np.float32)

    def cast(rows: Array | slice, columns: slice) -> Array:
        froms, along = origins[rows, columns], runs[rows, columns]
        flat = (np.ascontiguousarray(rays.reshape(-1, 3)) for rays in (froms, along))
        hits = scene.run(*flat, dists=lengths[: froms.size // 3], query="OCCLUDED")
        return np.asarray(hits != -1).reshape(froms.shape[:2])

    return cast


def _scene(triangles: Array) -> Any:
    from embreex.mesh_construction import TriangleMesh
    from embreex.rtcore_scene import EmbreeScene

    scene = EmbreeScene()
    TriangleMesh(scene, triangles)
    return scene


def _caster(triangles: Array, origins: Array, directions: Array) -> Callable[[], Array]:
    scene, lengths = _scene(triangles), np.ones(len(origins), np.float32)
    return lambda: scene.run(origins, directions, dists=lengths, query="OCCLUDED") != -1

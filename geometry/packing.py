"""Turning shapely geometries into the flat arrays that the kernels read."""

import math
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import GeometryType

from geometry.decomposition import convex_pieces, line_pieces
from geometry.errors import ShapeError
from geometry.kernels.grid import enter_pieces
from geometry.kernels.layout import (
    EXACT,
    LANES,
    PIECE,
    SHAPE,
    Floats,
    Grid,
    Indices,
    Packed,
    Points,
)
from geometry.tolerance import HAIR, TOLERANCE

# A sharp corner grows by no more than this many tolerances, or it would become a spike.
_LONGEST_MITRE = 1.5


def pack(geometries: NDArray[Any], radii: Floats, heights: Floats) -> Packed:
    """Pack checked geometries, each with its radius and height."""
    corners, counts, owners = _convex_rings(geometries)
    pieces = np.zeros(len(counts), PIECE)
    shapes = np.zeros(len(geometries), SHAPE)
    if not len(geometries):
        return Packed(np.zeros((3, 0), np.complex128), pieces, shapes)
    pieces["stop"] = np.cumsum(counts)
    pieces["first"] = pieces["stop"] - counts
    pieces["owner"], pieces["radius"], pieces["height"] = owners, radii[owners], heights[owners]
    pieces["centre"], pieces["reach"] = _circles(corners, counts, pieces["radius"])

    piece_counts = np.bincount(owners, minlength=len(geometries))
    if not piece_counts.all():
        raise ShapeError(f"shape {piece_counts.argmin()} is too thin to have an inside")
    shapes["stop"] = np.cumsum(piece_counts)
    shapes["first"] = shapes["stop"] - piece_counts
    shapes["first_point"] = pieces["first"][shapes["first"]]
    shapes["stop_point"], shapes["radius"] = pieces["stop"][shapes["stop"] - 1], radii
    shapes["centre"], shapes["reach"] = _circles(
        corners, np.add.reduceat(counts, shapes["first"]), radii
    )
    polygonal = (counts > 2) & (pieces["radius"] == 0)
    return Packed(_layers(corners, counts, polygonal), pieces, shapes)


def grid_over(packed: Packed, pieces_per_cell: float = 3.0) -> Grid:
    """A grid that covers all the pieces."""
    points, pieces = packed.points[EXACT], packed.pieces
    unfilled = np.zeros(0, np.int32), np.zeros((3, LANES), np.float32)
    if not len(pieces):
        return Grid(0j, 1.0, 1, 1, np.zeros(2, np.int32), *unfilled)
    margin = float(pieces["radius"].max()) + 4 * TOLERANCE
    origin = complex(points.real.min() - margin, points.imag.min() - margin)
    size = complex(points.real.max() + margin, points.imag.max() + margin) - origin
    cells = len(pieces) / pieces_per_cell
    cell = max(
        math.sqrt(size.real * size.imag / cells),
        max(size.real, size.imag) / cells,
        2 * float(np.median(pieces["reach"])),
    )
    columns, rows = int(size.real / cell) + 1, int(size.imag / cell) + 1
    starts = np.zeros(columns * rows + 1, np.int32)
    grid = Grid(origin, cell, columns, rows, starts, *unfilled)
    filled = np.zeros(columns * rows, np.int32)
    enter_pieces(packed, grid, filled)
    np.cumsum(filled, out=starts[1:])
    grid = grid._replace(entries=np.empty(starts[-1], np.int32))
    enter_pieces(packed, grid, np.zeros_like(filled))
    centres, reaches = pieces["centre"][grid.entries], pieces["reach"][grid.entries]
    return grid._replace(circles=circles_of(centres - origin, reaches, abs(size)))


def circles_of(centres: Points, reaches: Floats, span: float) -> NDArray[np.float32]:
    """Circles to be sifted, with slack for the tolerance and for rounding to single precision."""
    reaches = reaches + 2 * TOLERANCE + 1e-6 * (span + reaches)
    return np.pad([centres.real, centres.imag, reaches], ((0, 0), (0, LANES))).astype(np.float32)


def _convex_rings(geometries: NDArray[Any]) -> tuple[Points, Indices, Indices]:
    """Every piece's corners end to end, how many each has, and its shape, in shape order."""
    parts, owners = geometries, np.arange(len(geometries))
    while (shapely.get_type_id(parts) >= GeometryType.MULTIPOINT).any():
        parts, index = shapely.get_parts(parts, return_index=True)
        owners = owners[index]
    solid = ~shapely.is_empty(parts)
    parts, owners = parts[solid], owners[solid]

    # Points and convex polygons, the usual case, are packed without a Python loop.
    kinds = shapely.get_type_id(parts)
    plain = (kinds == GeometryType.POLYGON) & (shapely.get_num_interior_rings(parts) == 0)
    plain &= shapely.area(parts) > HAIR * shapely.length(parts)
    corners, counts, convex = _rings_of(parts[plain])
    corners, counts = corners[np.repeat(convex, counts)], counts[convex]
    plain[plain] = convex
    dots = kinds == GeometryType.POINT

    rings, ring_owners = [], []
    for part, owner in zip(parts[~plain & ~dots], owners[~plain & ~dots], strict=True):
        split = convex_pieces(part) if isinstance(part, shapely.Polygon) else line_pieces(part)
        rings += split
        ring_owners += [owner] * len(split)

    rest = np.array([corner for ring in rings for corner in ring], np.complex128)
    corners = np.concatenate([corners, _as_points(parts[dots]), rest])
    counts = np.concatenate([counts, [1] * dots.sum(), [len(ring) for ring in rings]]).astype(int)
    owners = np.concatenate([owners[plain], owners[dots], ring_owners]).astype(int)
    order = np.argsort(owners, kind="stable")
    corner_order = np.argsort(np.repeat(owners, counts), kind="stable")
    return corners[corner_order], counts[order], owners[order]


def _as_points(geometries: NDArray[Any]) -> Points:
    return shapely.get_coordinates(geometries).view(np.complex128).ravel()


def _rings_of(polygons: NDArray[Any]) -> tuple[Points, Indices, NDArray[np.bool_]]:
    """Anticlockwise corners of polygons without holes, their counts, and which are convex."""
    corners = _as_points(shapely.orient_polygons(polygons))
    counts = shapely.get_num_coordinates(polygons).astype(np.int64)
    if not len(polygons):
        return corners, counts, np.zeros(0, bool)
    distinct = abs(corners - corners[next_of(counts)]) > HAIR
    counts = np.add.reduceat(distinct, np.cumsum(counts) - counts)
    corners = corners[distinct]
    after = next_of(counts)
    edges = corners[after] - corners
    turns = (edges[after] * edges.conj()).imag
    return corners, counts, np.minimum.reduceat(turns, np.cumsum(counts) - counts) >= 0


def next_of(counts: Indices) -> Indices:
    """For rings laid end to end, the index of the corner after each."""
    stops = np.cumsum(counts)
    after = np.arange(1, stops[-1] + 1)
    after[stops - 1] = stops - counts
    return after


def _circles(corners: Points, counts: Indices, radii: Floats) -> tuple[Points, Floats]:
    """A circle round each run of corners, centred on its bounding box."""
    firsts = np.cumsum(counts) - counts
    x, y = (
        (np.minimum.reduceat(axis, firsts) + np.maximum.reduceat(axis, firsts)) / 2
        for axis in (corners.real, corners.imag)
    )
    centres = x + 1j * y
    return centres, np.maximum.reduceat(abs(corners - np.repeat(centres, counts)), firsts) + radii


def _layers(corners: Points, counts: Indices, polygonal: NDArray[np.bool_]) -> Points:
    """The corners as given, grown and shrunk. Other pieces change their radius instead."""
    layers = np.tile(corners, (3, 1))
    if not polygonal.any():
        return layers
    chosen = np.repeat(polygonal, counts)
    corners, counts = corners[chosen], counts[polygonal]
    after = next_of(counts)
    edges = corners[after] - corners
    leaving = edges / abs(edges)
    arriving = np.empty_like(leaving)
    arriving[after] = leaving
    # A mitre moves both of a corner's edges outward by one unit.
    halfway = leaving + arriving
    mitres = -2j * halfway / np.maximum(abs(halfway) ** 2, 1e-30)
    grown = mitres * (_LONGEST_MITRE / np.maximum(abs(mitres), _LONGEST_MITRE))
    # A sliver shrinks only until its shortest-lived edge has lost half its length.
    shortening = ((mitres[after] - mitres) * leaving.conj()).real
    give = np.minimum.reduceat(
        abs(edges) / np.maximum(shortening, 1e-30), np.cumsum(counts) - counts
    )
    shrink = np.repeat(np.minimum(2 * TOLERANCE, give / 2), counts)
    layers[1:, chosen] = corners + TOLERANCE * grown, corners - shrink * mitres
    return layers

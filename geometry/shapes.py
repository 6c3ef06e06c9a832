"""Shapes, packed once for the kernels."""

from collections.abc import Iterable
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
import shapely
from numpy.typing import ArrayLike

from geometry.batches import in_shares, with_scratch
from geometry.checks import checked_geometries, one_each
from geometry.errors import ShapeError
from geometry.kernels.layout import Floats, Grid, Indices, Points, Scratch
from geometry.kernels.sketches import Sketches
from geometry.kernels.templates import CENTRE, HALF, TOUCHED, Roster, list_under, split_pairs
from geometry.packing import grid_over, pack
from geometry.sketching import roster_of, sketches_of, solids_of

Geometries: TypeAlias = shapely.Geometry | Iterable[shapely.Geometry]
Convention: TypeAlias = Literal["touched", "centre", "half"]

_CONVENTIONS = {"touched": TOUCHED, "centre": CENTRE, "half": HALF}
_NO_POINTS = np.empty(0, np.complex128)


class Shapes:
    """Shapely geometries, each grown by a radius. A point with a radius is a true disc.

    Polygons may be concave or have holes, and a line is a wall with no thickness. `heights`
    matter only to obstacles, which have no top unless given one. `Shapes` that are packed again
    grow by the new radii, and keep their heights unless given others.

    >>> bases = Shapes([shapely.Point(0, 0), shapely.Point(9, 0)], radii=1.6)
    >>> len(bases)
    2
    """

    def __init__(
        self, geoms: "ShapesLike", radii: ArrayLike = 0.0, *, heights: ArrayLike | None = None
    ) -> None:
        given = geoms.geometries if isinstance(geoms, Shapes) else checked_geometries(geoms)
        self.geometries: np.ndarray = given
        self.radii = one_each(radii, len(given), "radii")
        if isinstance(geoms, Shapes):
            self.radii += geoms.radii
        if heights is None:
            heights = geoms.heights if isinstance(geoms, Shapes) else np.inf
        self.heights: Floats = one_each(heights, len(given), "heights", np.inf)
        self.packed = pack(given, self.radii, self.heights)

    def __len__(self) -> int:
        return len(self.geometries)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self)} in {len(self.packed.pieces)} convex pieces>"

    @cached_property
    def grid(self) -> Grid:
        return grid_over(self.packed)

    def under(self, templates: "ShapesLike", convention: Convention = "touched") -> Indices:
        """Which shapes are under each template: template indices, in order, over shape indices.

        A shape is under when it is "touched", when its "centre" of area is, or when at least
        "half" of its area is. The template's edge counts.

        >>> tanks = Shapes([shapely.box(3, -1, 6, 1), shapely.box(-1, 2, 1, 4)])
        >>> burst = Shapes(shapely.Point(0, 0), radii=3)
        >>> [sorted(tanks.under(burst, c)[1].tolist()) for c in ("touched", "centre", "half")]
        [[0, 1], [1], []]
        """
        rule = convention_code(convention)
        shapes, placed = self._judged(rule), as_shapes(templates)._judged(rule)
        these = (shapes._roster, shapes.packed, shapes._sketches, self._centres_for(rule))
        those = (placed.packed, placed._sketches)

        def share(scratch: Scratch, first: int, stop: int) -> Indices:
            pairs = np.empty((2, list_under(scratch, first, stop, rule, *these, *those)), np.int64)
            split_pairs(scratch.found, pairs)
            return pairs

        cost = (500 if rule == HALF else 40) * len(placed._sketches.corners) / max(len(placed), 1)
        found = in_shares(len(placed), cost, lambda first, stop: with_scratch(share, first, stop))
        return found[0] if len(found) == 1 else np.concatenate(found, axis=1)

    def _judged(self, rule: int) -> "Shapes":
        """These shapes in the form that a convention measures."""
        solids = self._solids if rule == HALF else None
        return self if solids is None else solids

    def _centres_for(self, rule: int) -> Points:
        return self._centres if rule == CENTRE else _NO_POINTS

    @cached_property
    def _sketches(self) -> Sketches:
        return sketches_of(self.packed)

    @cached_property
    def _roster(self) -> Roster:
        return roster_of(self.packed)

    @cached_property
    def _solids(self) -> "Shapes | None":
        solids = solids_of(self.geometries, self.radii)
        return None if solids is None else Shapes(*solids)

    @cached_property
    def _centres(self) -> Points:
        solids = solids_of(self.geometries, self.radii)
        centres = shapely.centroid(self.geometries if solids is None else solids[0])
        return shapely.get_coordinates(centres).view(np.complex128).ravel()


ShapesLike: TypeAlias = Shapes | Geometries


def as_shapes(given: ShapesLike) -> Shapes:
    return given if isinstance(given, Shapes) else Shapes(given)


def convention_code(convention: Convention) -> int:
    if not isinstance(convention, str) or convention not in _CONVENTIONS:
        raise ShapeError(f"the convention must be touched, centre or half, not {convention!r}")
    return _CONVENTIONS[convention]

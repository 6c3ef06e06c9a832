"""Models that move among fixed obstacles."""

import math
import struct
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from geometry.batches import with_scratch
from geometry.checks import FARTHEST, indices, one_each, one_height
from geometry.errors import ShapeError
from geometry.kernels import driving
from geometry.kernels.layout import EXACT, FIGURE, Grid, Layout, Packed, Records
from geometry.obstacles import Obstacles
from geometry.poses import Pose
from geometry.shapes import Shapes, as_shapes

EVERY_KIND = -1

# Numpy takes microseconds to copy or fill a record, which a battle does thousands of times.
_POSE, _HEIGHT, _KIND = struct.Struct("4d"), struct.Struct("d"), struct.Struct("q")
_ROW, _KIND_AT = FIGURE.itemsize, FIGURE.itemsize - _KIND.size
_HEIGHT_AT = _POSE.size + FIGURE["reach"].itemsize


class Contact(NamedTuple):
    """Where a move first strikes something: an obstacle or a model, by index."""

    leg: int
    free: float
    """How much of that leg is free, in its own degrees or centimetres."""
    obstacle: int | None
    model: int | None


class Board:
    """Obstacles, and models that stand among them. Moving a model repacks nothing.

    `outlines` are drawn about their own centres, nose along +x, and `models` says which outline
    each model has. A model is off the board until it is placed.

    >>> from shapely import Point
    >>> board = Board(Obstacles([]), Shapes(Point(0, 0), radii=1), models=[0, 0])
    >>> board.place(1, Pose(6, 0))
    >>> board.first_contact(0, Pose(0, 0), [0, 10])
    Contact(leg=1, free=4.0, obstacle=None, model=1)
    """

    def __init__(
        self,
        obstacles: Obstacles,
        outlines: Shapes,
        models: Sequence[int],
        *,
        heights: ArrayLike = 0.0,
    ) -> None:
        outlines = as_shapes(outlines)
        packed = outlines.packed
        figures = np.zeros(len(models), FIGURE)
        figures["shape"] = indices(models, len(outlines), "models")
        figures["height"] = one_each(heights, len(models), "heights")
        figures["heading"] = 1
        if len(models):
            firsts = packed.pieces["first"][packed.shapes["first"]]
            reaches = np.maximum.reduceat(abs(packed.points[EXACT]), firsts) + outlines.radii
            figures["reach"] = reaches[figures["shape"]]
        self._fixed = _fixed_of(obstacles, packed)
        self._hold(bytearray(figures.tobytes()))

    def _hold(self, figures: bytearray) -> None:
        self._figures = figures
        rows: Records = np.ndarray(len(figures) // _ROW, FIGURE, figures)
        self.layout = tuple.__new__(Layout, (*self._fixed, rows))

    def __getstate__(self) -> tuple[tuple[Packed, Grid, Packed], bytearray]:
        return self._fixed, self._figures

    def __setstate__(self, state: tuple[tuple[Packed, Grid, Packed], bytearray]) -> None:
        self._fixed = state[0]
        self._hold(state[1])

    def copy(self) -> "Board":
        """A board whose models move independently of this one's."""
        twin = object.__new__(Board)
        twin._fixed = self._fixed
        twin._hold(self._figures[:])
        return twin

    def among(self, obstacles: Obstacles) -> "Board":
        """A copy with the same models among other obstacles."""
        twin = object.__new__(Board)
        twin._fixed = _fixed_of(obstacles, self._fixed[2])
        twin._hold(self._figures[:])
        return twin

    def place(self, model: int, pose: Pose, kind: int = 1, *, height: float | None = None) -> None:
        """Stand a model at a pose. `kind` is a bit by which queries can pick out models.

        A new `height` is that of its top above the table, as when it climbs a hill.
        """
        model, kind = self._index(model), _bits(kind)
        pose = _checked(pose, height or 0.0)
        if height is not None:
            _HEIGHT.pack_into(self._figures, model * _ROW + _HEIGHT_AT, height)
        heading = pose.heading
        _POSE.pack_into(self._figures, model * _ROW, pose.x, pose.y, heading.real, heading.imag)
        _KIND.pack_into(self._figures, model * _ROW + _KIND_AT, kind)

    def remove(self, model: int) -> None:
        """Take a model off the board."""
        self.layout.figures["kind"][self._index(model)] = 0

    def kind(self, model: int) -> int:
        """The kind that a model was placed with, or 0 if it is off the board."""
        kind: int = _KIND.unpack_from(self._figures, self._index(model) * _ROW + _KIND_AT)[0]
        return kind

    def first_contact(
        self,
        model: int,
        start: Pose,
        legs: Sequence[float],
        *,
        above: float = -math.inf,
        kinds: int = EVERY_KIND,
    ) -> Contact | None:
        """What a model first strikes along legs that are by turns a pivot and a straight run.

        Its whole outline is swept. Obstacles taller than `above` and models of the given `kinds`
        are solid. Touching and sliding along something is not striking it.
        """
        start = _checked(start, *legs)
        leg, free, struck = with_scratch(
            driving.first_contact,
            self.layout,
            self._index(model),
            (one_height(above), _bits(kinds)),
            start.at,
            float(start.facing),
            np.array(legs, np.float64),
        )
        if leg < 0:
            return None
        return Contact(leg, free, *((struck, None) if struck >= 0 else (None, ~struck)))

    def overlap(self, model: int, pose: Pose, *, above: float = -math.inf) -> Contact | None:
        """What a model would overlap if it stood at a pose."""
        return self.first_contact(model, pose, [driving.TWITCH], above=above)

    def gap(self, model: int, pose: Pose, other: int) -> float:
        """The gap from a model at some pose to another; infinite if that is off the board."""
        pose = _checked(pose)
        model, other = self._index(model), self._index(other)
        if not _KIND.unpack_from(self._figures, other * _ROW + _KIND_AT)[0]:
            return math.inf
        return with_scratch(driving.figure_gap, self.layout, model, pose.at, pose.heading, other)

    def overhang(self, model: int, pose: Pose, bounds: tuple[float, float]) -> float:
        """How far a model at some pose sticks out of a table; negative when it is well inside."""
        width, depth = bounds
        pose = _checked(pose, width, depth)
        model, corner = self._index(model), complex(width, depth)
        return with_scratch(driving.overhang, self.layout, model, pose.at, pose.heading, corner)

    def _index(self, model: int) -> int:
        """As a plain int: a kernel would be compiled afresh for any other type, and trust it."""
        count = len(self._figures) // _ROW
        if type(model) is int and 0 <= model < count:
            return model
        if not (isinstance(model, np.integer) and 0 <= model < count):
            raise ShapeError(f"there is no model {model!r} among {count}")
        return int(model)


def _checked(pose: Pose, *numbers: float) -> Pose:
    """A record's `[x, y, facing]` serves for a pose."""
    if not math.hypot(*pose, *numbers) <= FARTHEST:
        raise ShapeError(f"a pose, a move or a size must be finite numbers within {FARTHEST:g}")
    return pose if type(pose) is Pose else Pose(*map(float, pose))


def _bits(kinds: int) -> int:
    if not (isinstance(kinds, int | np.integer) and -(2**63) <= kinds < 2**63):
        raise ShapeError(f"a kind must be a whole number of up to 64 bits, not {kinds!r}")
    return int(kinds)


def _fixed_of(obstacles: Obstacles, outlines: Packed) -> tuple[Packed, Grid, Packed]:
    if not isinstance(obstacles, Shapes):
        raise ShapeError(f"obstacles must be Obstacles, not {type(obstacles).__name__}")
    return obstacles.packed, obstacles.grid, outlines

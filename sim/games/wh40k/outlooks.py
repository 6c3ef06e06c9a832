"""Sight as solids, for side views, and over a grid, for the ground that a model sees."""

from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from geometry import Shapes
from geometry.batches import with_scratch
from geometry.kernels.layout import Scratch
from geometry.tolerance import HEIGHT_ERROR
from sim.engine.profiles import Profile, Solid, profile_of
from sim.engine.sightings import centres, parts_seen
from sim.engine.yardsticks import INCHES
from sim.games.wh40k import sight
from sim.games.wh40k.forces import Model
from sim.games.wh40k.kernels import walls
from sim.games.wh40k.kernels.sight import fill_seen
from sim.games.wh40k.scenery import view_of
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import INCH

INFANTRY_HEIGHT = 1.5 * INCH


class Outlook(NamedTuple):
    """A target from the side, and its base in parts."""

    profile: Profile
    seen: BaseGeometry
    """Where its top is seen."""
    hidden: BaseGeometry
    covered: BaseGeometry
    """The part of `seen` whose foot is not."""


def solid_of(state: State, model: Model, blocks: bool = False) -> Solid:
    profile, feet = model.profile, state.feet.get(model.id, 0.0)
    outline = cast(BaseGeometry, state.poses[model.id].place(profile.outline))
    return Solid(model.id, "model", outline, profile.radius, feet, feet + profile.height, blocks)


def _walls(state: State, model: Model, target: Model, question: int) -> set[int]:
    """What may be in the way: terrain by its number, and models by ~figure."""

    def owners(scratch: Scratch) -> set[int]:
        asked = model.figure, target.figure, question, scratch.found[:0], False
        laid = walls.lay_walls(scratch, view_of(state), *asked)
        return set(scratch.pieces["owner"][:laid].tolist())

    return with_scratch(owners)


def _solids(state: State, model: Model, target: Model, counted: set[int]) -> list[Solid]:
    found = []
    for n, piece in enumerate(state.ground.pieces):
        sheer = n in counted and _is_area(state, n)
        found.append(
            Solid(piece.id, piece.kind, piece.outline, 0.0, 0.0, piece.height, n in counted, sheer)
        )
    others = (m for m in state.forces.roll_call if m.id in state.poses and m not in (model, target))
    return found + [solid_of(state, other, ~other.figure in counted) for other in others]


def _is_area(state: State, owner: int) -> bool:
    return owner >= 0 and state.ground.categories[owner] in ("ruins", "woods")


def outlook(state: State, model: Model, target: Model) -> Outlook:
    proof = sight.evidence(state, model, target)
    eye, aim = solid_of(state, model), solid_of(state, target)
    veils = _walls(state, model, target, walls.FULLY_VISIBLE)
    blocks = _walls(state, model, target, walls.VISIBLE)
    others = _solids(state, model, target, blocks | {n for n in veils if not _is_area(state, n)})
    profile = replace(profile_of(eye, aim, others, None, proof.line), yardstick=INCHES)
    seen, hidden = parts_seen(eye, aim, others, proof.line)
    if proof.hidden is None:
        return Outlook(profile, seen, hidden, shapely.Polygon())
    if sight.wholly_in(state, target, walls.WOODS):
        return Outlook(profile, seen, hidden, seen)
    sole = aim._replace(top=aim.foot + HEIGHT_ERROR)
    covered = seen & parts_seen(eye, sole, _solids(state, model, target, veils), None)[1]
    for n in (n for n in veils if n >= 0 and state.ground.categories[n] == "ruins"):
        covered -= state.ground.pieces[n].outline
    return Outlook(profile, seen, hidden, covered)


class Grid:
    """The table in square cells, each judged by an upright line at its centre."""

    def __init__(self, state: State, cell: float) -> None:
        ground, models = state.ground, state.forces.roll_call
        self.x, self.y = centres(0, ground.table.width, cell), centres(0, ground.table.depth, cell)
        self._at = (self.x + 1j * self.y[:, None]).ravel()
        self._levels = np.zeros(len(self._at))
        for piece, category in zip(ground.pieces, ground.categories, strict=True):
            if category == "hill":
                on_it = shapely.intersects_xy(piece.outline, self._at.real, self._at.imag)
                self._levels[on_it] = np.maximum(self._levels[on_it], piece.height)
        # The line is one more figure, of no unit, and every figure gets an outline of its own.
        outlines = Shapes(
            [*(model.profile.outline for model in models), shapely.Point(0, 0)],
            [*(model.profile.radius for model in models), 0.0],
        )
        view, each = view_of(state), [*range(len(models)), 0]
        figures, bodies = view.figures[each], view.bodies[each]
        figures["shape"], figures["reach"][-1] = range(len(figures)), 0.0
        bodies[-1] = 0.0, -1, 0
        self._view = view._replace(outlines=outlines.packed, figures=figures, bodies=bodies)

    def seen(self, model: Model, height: float = INFANTRY_HEIGHT) -> NDArray[np.bool_]:
        """By [row, column]: whether something so tall would be seen there."""
        found, line = np.empty(len(self._at), bool), len(self._view.figures) - 1
        self._view.bodies["stature"][line] = height
        asked = model.figure, line, self._at, self._levels + height
        with_scratch(fill_seen, self._view, *asked, found)
        return found.reshape(len(self.y), len(self.x))

"""Visibility and the Benefit of Cover. Core Rules, "Determining Visibility", "Terrain Features".

A model is the prism over its base. One that is off the table neither sees nor is seen.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from geometry import TOLERANCE
from geometry.batches import with_scratch
from geometry.kernels.layout import Indices, Scratch
from sim.engine.rulings import Point, xy
from sim.games.wh40k.forces import Model
from sim.games.wh40k.kernels import sight, walls
from sim.games.wh40k.scenery import scenery_of, view_of
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import INCH

PLUNGING_HEIGHT = 6 * INCH
_NO_BARRICADES = np.empty(0, np.int64)


class Evidence(NamedTuple):
    line: tuple[Point, Point] | None
    """A free line from top to top, in plan, if the target is visible."""
    hidden: Point | None
    """A point of its base that is not seen, if it is visible but not fully."""
    in_the_way: tuple[str, ...]
    """The terrain and models that hide all of it, or that hide `hidden`."""
    nearest: tuple[Point, Point]


class _Answers:
    """What is known while no model moves and no Leader joins or leaves a unit."""

    def __init__(self, state: State) -> None:
        self.view = view_of(state)
        self.seen = np.zeros((len(self.view.figures),) * 2, np.int8)
        self.evidence: dict[tuple[Model, Model], Evidence] = {}
        self.cover: dict[tuple[Model, ...], str | None] = {}


def _answers(state: State) -> _Answers:
    kept, key = state.survey.kept, ("sight", *state.leaders.items())
    answers: _Answers | None = kept.get(key)
    if answers is None:
        answers = kept[key] = _Answers(state)
    return answers


def _figures(models: Sequence[Model]) -> Indices:
    return np.array([model.figure for model in models], np.int64)


def sees(state: State, model: Model, target: Model) -> bool:
    """Whether any part of a model sees any part of another."""
    known = _answers(state).seen.item(model.figure, target.figure)
    return bool(known == sight.SEEN if known else nearest_seen(state, model, (target,)))


def nearest_seen(
    state: State, model: Model, targets: Sequence[Model], reach: float = math.inf
) -> tuple[Model, float] | None:
    """The nearest of some models that is both within reach and visible, and how far off it is."""
    answers, distances = _answers(state), state.survey.distances
    asked = model.figure, _figures(targets), distances, reach + TOLERANCE
    figure = with_scratch(sight.nearest_seen, answers.view, *asked, answers.seen)
    if figure < 0:
        return None
    return state.forces.roll_call[figure], distances.item(model.figure, figure)


def wholly_in(state: State, model: Model, roles: int) -> str | None:
    """A piece that holds all of a model's base, of those with some roles such as `walls.RUIN`."""
    if model.id not in state.poses:
        return None
    piece = with_scratch(walls.wholly_in, _answers(state).view, model.figure, roles)
    return state.ground.pieces[piece].id if piece >= 0 else None


def shelter(state: State, model: Model) -> str | None:
    """The piece that gives a model cover from all sides, because it stands wholly in it."""
    craters = walls.CRATER * ("infantry" in model.profile.keywords)
    return wholly_in(state, model, walls.RUIN | walls.WOODS | craters)


def has_cover(state: State, attackers: Sequence[Model], target: Model) -> str | None:
    """A piece of terrain that gives a model the Benefit of Cover against a unit's models."""
    known, key = _answers(state).cover, (target, *attackers)
    if key not in known:
        known[key] = shelter(state, target) or _obscuring(state, attackers, target)
    return known[key]


def _obscuring(state: State, attackers: Sequence[Model], target: Model) -> str | None:
    if (pose := state.poses.get(target.id)) is None:
        return None
    barricades = _NO_BARRICADES
    if "infantry" in target.profile.keywords:
        barricades = scenery_of(state.ground).barricades_by(target.profile, pose)
    figures = _figures([model for model in attackers if model.id in state.poses])
    piece = with_scratch(sight.obscuring, _answers(state).view, figures, target.figure, barricades)
    return state.ground.pieces[piece].id if piece >= 0 else None


def plunges(state: State, model: Model, targets: Sequence[Model]) -> bool:
    """Whether a model shoots from 6" or more up a ruin, at models that are all at ground level."""
    return (
        state.feet.get(model.id, 0.0) >= PLUNGING_HEIGHT - TOLERANCE
        and not any(target.id in state.feet for target in targets)
        and wholly_in(state, model, walls.RUIN) is not None
    )


def evidence(state: State, model: Model, target: Model) -> Evidence:
    """What proves how much one model on the table sees of another."""
    answers, pair = _answers(state), (model, target)
    if pair not in answers.evidence:
        answers.evidence[pair] = with_scratch(_evidence, state, answers.view, model, target)
    return answers.evidence[pair]


def _evidence(
    scratch: Scratch, state: State, view: walls.View, model: Model, target: Model
) -> Evidence:
    found = sight.evidence(scratch, view, model.figure, target.figure)
    seen, start, end, hidden, point, count, near, far = found
    pieces, models = state.ground.pieces, state.forces.roll_call
    return Evidence(
        (xy(start), xy(end)) if seen else None,
        xy(point) if hidden else None,
        tuple(pieces[n].id if n >= 0 else models[~n].id for n in scratch.found[:count].tolist()),
        (xy(near), xy(far)),
    )

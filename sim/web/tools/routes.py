"""Turning dragged points into pivots and runs, and those into as much of a move as is legal."""

import math
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field

from geometry import TOLERANCE, Pose
from geometry.poses import turn_between
from sim.engine.errors import IllegalAnswerError
from sim.engine.paths import MOST_STEPS, Path, length_of, part_of, steps_of
from sim.engine.prompts import Gait, Moving
from sim.engine.rulings import xy
from sim.web.sketches import Number, Spot, Stance

# A hand cannot hold a line: a smaller bend than this, in degrees, is not worth a turn.
_STRAIGHT = 2.5
# Centimetres: the least run, and the stride in which a path is searched back for a legal end.
_LEAST_RUN, _STRIDE = 1e-3, 0.5
_HALVINGS = 14


class Route(BaseModel):
    """What a player wants of one model."""

    stops: list[Spot] = Field(default=[], max_length=MOST_STEPS)
    facing: Number | None = None
    backward: list[int] = []
    """Which of the stops it reverses to."""
    ending: str | None = None
    exact: tuple[list[Stance], Annotated[list[str | None], Field(max_length=2)]] | None = None
    """Its path and the rest of its move, once they are settled. Any change forgets them."""


class Leg(NamedTuple):
    """What comes of a route."""

    model: str
    path: Path
    rest: tuple[Any, ...] = ()
    cut: IllegalAnswerError | None = None
    """Why it is not all that was wanted."""
    refusal: IllegalAnswerError | None = None

    @property
    def move(self) -> tuple[Any, ...]:
        return self.model, self.path, *self.rest


def turning_of(path: Path, gait: Gait) -> float:
    """How much of its `turns`, or if they are not counted of its `turn`, a path takes."""
    steps = steps_of(path)
    while gait.first_pivot_free and steps and steps[0].pivot:
        del steps[0]
    runs = groupby(steps, lambda step: (step.pivot, step.amount > 0))
    swings = [abs(sum(step.amount for step in swing)) for (pivot, _), swing in runs if pivot]
    if not (gait.turns and gait.turn):
        return sum(swings)
    return sum(max(math.ceil((swing - TOLERANCE) * gait.turns / gait.turn), 1) for swing in swings)


def _turn_left(path: Sequence[Pose], gait: Gait) -> float:
    if gait.turn is None or (gait.first_pivot_free and len(path) == 1):
        return 180.0
    used = turning_of(tuple(path), gait)
    return max(gait.turn - (used * gait.turn / gait.turns if gait.turns else used), 0.0)


def path_through(start: Pose, route: Route, gait: Gait, within_limits: bool) -> Path:
    """One that has run out of turning goes as near as it can without.

    >>> route, gait = Route(stops=[(0, 5), (4, 8)]), Gait(20, turn=90, turns=1)
    >>> path = path_through(Pose(0, 0), route, gait, within_limits=True)
    >>> [(round(x), round(y), facing) for x, y, facing in path]
    [(0, 0, 0.0), (0, 0, 90.0), (0, 5, 90.0), (0, 8, 90.0)]
    """
    path = [start]

    def pivot(turn: float, most: float) -> None:
        turn = min(max(turn, -most), most) if within_limits else turn
        if abs(turn) > TOLERANCE:
            path.append(path[-1].turned(turn))

    for number, stop in enumerate(complex(*each) for each in route.stops):
        here, way = path[-1], -1 if number in route.backward else 1
        if abs(stop - here.at) < _LEAST_RUN:
            continue
        if gait.walks:
            path.append(Pose(stop.real, stop.imag, here.facing))
            continue
        turn = here.bearing_to(here.at + way * (stop - here.at))
        if abs(turn) >= _STRAIGHT:
            pivot(turn, 0.0 if gait.turns_last else _turn_left(path, gait))
        run = ((stop - here.at) / path[-1].heading).real
        if run * way >= _LEAST_RUN:
            path.append(path[-1].ahead(run))
    if route.facing is not None:
        pivot(turn_between(path[-1].facing, route.facing), _turn_left(path, gait))
    return tuple(path)


def _up_to(path: Path, distance: float) -> Path:
    for number, step in enumerate(steps_of(path)):
        if (length := length_of([step])) and length >= distance:
            return part_of(path, 0, number + distance / length)
        distance -= length
    return path


class Rehearsal:
    """A detachment's moves, made one at a time on a copy of the table."""

    def __init__(self, moving: Moving, poses: Mapping[str, Pose], fitting: bool) -> None:
        self._moving, self._poses, self._fitting = moving, poses, fitting
        self._state = moving.state

    def legs(self, routes: Mapping[str, Route]) -> list[Leg]:
        """In the order given, except that one who is in another's way goes first."""
        waiting, legs = dict(routes), []
        while waiting:
            tries = (self._whole(model, route) for model, route in waiting.items())
            first = next(tries)
            leg = next((each for each in (first, *tries) if not each.refusal), first)
            route = waiting.pop(leg.model)
            if leg.refusal and self._fitting:
                leg = self._trimmed(leg)
            if route.stops and not (route.exact or leg.rest):
                leg = self._entering(leg, complex(*route.stops[-1]))
            if not leg.refusal:
                self._state = self._moving.after(self._state, leg.move)
            legs.append(leg)
        return legs

    def _refusal(self, leg: Leg) -> IllegalAnswerError | None:
        try:
            self._moving.after(self._state, leg.move)
        except IllegalAnswerError as refusal:
            return refusal
        return None

    def _whole(self, model: str, route: Route) -> Leg:
        gait = self._moving.gaits[model]
        if route.exact and route.exact[0]:
            leg = Leg(model, tuple(Pose(*pose) for pose in route.exact[0]), tuple(route.exact[1]))
            return leg._replace(refusal=self._refusal(leg))
        start = self._poses[model]
        if route.stops:
            start = self._moving.start(self._state, model, complex(*route.stops[0])) or start
        rest = gait.endings.get(route.ending or "", ())
        route = self._with_room_to_turn(model, start, route)
        leg = Leg(model, path_through(start, route, gait, False), rest)
        if (refusal := self._refusal(leg)) and self._fitting:
            leg = leg._replace(path=path_through(start, route, gait, True), cut=refusal)
            leg = leg._replace(path=_up_to(leg.path, gait.most))
            refusal = self._refusal(leg)
        return leg._replace(refusal=refusal)

    def _with_room_to_turn(self, model: str, start: Pose, route: Route) -> Route:
        """A route whose first pivot would strike something backs off first, if that helps."""
        gait = self._moving.gaits[model]
        opening = path_through(start, route, gait, True)[:2]
        pivots = len(opening) == 2 and opening[1].at == start.at
        if not (gait.edges_back and pivots and self._refusal(Leg(model, opening))):
            return route
        for share in (0.25, 0.5, 0.75, 1.0):
            stops = [xy(start.ahead(-share * gait.edges_back).at), *route.stops]
            backward = [0, *(number + 1 for number in route.backward)]
            eased = route.model_copy(update={"stops": stops, "backward": backward})
            if not self._refusal(Leg(model, path_through(start, eased, gait, True)[:3])):
                return eased
        return route

    def _trimmed(self, leg: Leg) -> Leg:
        """The furthest along its path that a model may stop, which is often in contact."""

        def stopping(distance: float) -> Leg:
            return Leg(leg.model, _up_to(leg.path, distance), (), leg.refusal)

        far = near = length_of(steps_of(leg.path))
        while near > 0 and self._refusal(stopping(near)):
            far, near = near, max(near - _STRIDE, 0.0)
        for _ in range(_HALVINGS if far > near else 0):
            half = (near + far) / 2
            near, far = (near, half) if self._refusal(stopping(half)) else (half, far)
        if near > _LEAST_RUN:
            return stopping(near)
        return Leg(leg.model, (self._poses[leg.model],), (), leg.refusal)

    def _entering(self, leg: Leg, aim: complex) -> Leg:
        move = self._moving.entering(self._state, leg.model, leg.path, aim)
        if move is None:
            return leg
        inside = Leg(leg.model, tuple(move[1]), tuple(move[2:]))
        if refusal := self._refusal(inside):
            return leg._replace(cut=refusal) if self._fitting else inside._replace(refusal=refusal)
        return inside


def route_of(path: Path, rest: Sequence[Any], gait: Gait) -> Route:
    """The route that a settled move is changed by."""
    steps = steps_of(path)
    runs = [(step, end) for step, end in zip(steps, path[1:], strict=True) if not step.pivot]
    if runs and runs[0][0].amount < 0 and gait.edges_back and not gait.reverses:
        del runs[0]  # it only backed off, and may not need to next time
    return Route(
        stops=[xy(end.at) for _, end in runs] or [xy(path[0].at)] * bool(rest),
        facing=path[-1].facing if steps and steps[-1].pivot else None,
        backward=[n for n, (step, _) in enumerate(runs) if step.amount < 0 and not gait.walks],
        ending=next((name for name, own in gait.endings.items() if own == tuple(rest)), None),
        exact=(list(path), list(rest)),
    )

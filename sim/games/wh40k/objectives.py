"""Objective markers: placing them, controlling them, and scoring for them."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import shapely

from geometry import TOLERANCE
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision, Kind, as_point, one_of, ready
from sim.engine.errors import IllegalAnswerError
from sim.engine.rulings import Point, xy
from sim.games.wh40k.effects import lasting
from sim.games.wh40k.effects.modifiers import changed
from sim.games.wh40k.forces import Model
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import INCH, OBJECTIVE_RADIUS, OBJECTIVE_RANGE, VERTICAL, inches
from terrain.zones import Edge

FROM_EDGE, APART = 6 * INCH, 9 * INCH
FIRST_SCORING_ROUND, MOST_POINTS = 2, 3
_RULE = "Objective Markers"


def in_range(state: State, model: Model, name: str) -> bool:
    point = state.objectives[name]
    if not _within(state, model, point, OBJECTIVE_RANGE + TOLERANCE):
        return False
    return abs(state.feet.get(model.id, 0) - state.ground.surface(point)) <= VERTICAL + TOLERANCE


def _within(state: State, model: Model, point: complex, gap: float) -> bool:
    """Whether a base is within a level distance of the edge of a marker at some point."""
    pose, profile, limit = state.poses.get(model.id), model.profile, gap + OBJECTIVE_RADIUS
    if pose is None or abs(pose.at - point) - profile.reach > limit:
        return False
    if profile.radius:
        return True
    return bool(shapely.distance(pose.place(profile.outline), shapely.Point(xy(point))) <= limit)


def in_range_of(state: State, models: Sequence[Model]) -> list[str]:
    """The objectives that any of some models is in range of."""
    return [name for name in state.objectives if any(in_range(state, m, name) for m in models)]


def control_of(state: State, unit: str) -> dict[Model, int]:
    """Each model's Objective Control."""
    cowed = unit in state.shocked and not lasting.permits(state, unit, "hold while shocked")
    return {
        model: 0 if cowed else max(changed(model.profile.figures.oc, changes), 0)
        for model, changes in lasting.stats(state, unit, "oc")
    }


def levels(state: State, name: str) -> dict[str, int]:
    """Each side's Level of Control."""
    found = dict.fromkeys(state.forces.sides, 0)
    living = (model for model in state.forces.roll_call if model.id not in state.fates)
    near = [model for model in living if in_range(state, model, name)]
    for unit in dict.fromkeys(map(state.unit_of, near)):
        control = control_of(state, unit)
        found[state.side_of(unit)] += sum(control.get(model, 0) for model in near)
    return found


def update(state: State, clerk: Clerk, turn_ends: bool = False) -> None:
    """An objective that a side has marked stays its own until the enemy holds it as a turn ends."""
    for name in state.objectives:
        found = levels(state, name)
        claims = [mark for mark in state.marks if mark.on == name]
        holder = max(found, key=found.__getitem__) if len(set(found.values())) > 1 else ""
        holder = holder or next((mark.side for mark in reversed(claims)), "")
        for mark in (each for each in claims if turn_ends and each.side != holder):
            del state.marks[mark]
        if holder != state.holders.get(name, ""):
            state.holders[name] = holder
            told = f"is taken by {state.side_name(holder)}" if holder else "is held by nobody"
            text = f"{name.replace('-', ' ').capitalize()} {told}."
            _write(state, clerk, name, levels=found, text=text)


def claimed(state: State, unit: str, most: int | None) -> Asking[list[str]]:
    """The objectives of its side's that a unit is in range of: all of them, or one."""
    side = state.side_of(unit)
    own = [n for n in in_range_of(state, state.models_of(unit)) if state.holders.get(n) == side]
    return [(yield from one_of(side, "claim", unit, own, _RULE))] if own and most else own


def score(state: State, clerk: Clerk) -> None:
    """At the end of a Command phase."""
    if state.turn >= FIRST_SCORING_ROUND and state.objectives:
        side = state.active
        gain = min(list(state.holders.values()).count(side), MOST_POINTS)
        state.victory_points[side] += gain
        text = f"{gain} VP to {state.side_name(side)}, making {state.victory_points[side]}."
        points = dict(state.victory_points)
        clerk.write("points", state.turn, side=side, gain=gain, points=points, text=text)


def put_down(state: State, clerk: Clerk, point: Point) -> None:
    name = f"objective-{len(state.objectives) + 1}"
    state.objectives[name] = complex(*point)
    _write(state, clerk, name)


def _write(state: State, clerk: Clerk, name: str, **more: Any) -> None:
    side, point = state.holders.get(name, ""), xy(state.objectives[name])
    fields = {"marker": name, "kind": "objective", "side": side}
    shape = {"pose": [*point, 0], "outline": [[0, 0]], "radius": OBJECTIVE_RADIUS}
    clerk.write("marker", state.turn, **fields, **shape, reach=OBJECTIVE_RANGE, **more)


def placing(state: State, side: str) -> Decision:
    table = state.ground.table

    def check(answer: Any) -> Point:
        point = complex(*as_point(answer))
        if (gap := min(e.distance(table, point) for e in Edge) - OBJECTIVE_RADIUS) <= FROM_EDGE:
            fault = f"it is {inches(gap)} from an edge, and must be over {inches(FROM_EDGE)}"
            raise IllegalAnswerError(_RULE, fault)
        for name, other in state.objectives.items():
            if (gap := abs(point - other) - 2 * OBJECTIVE_RADIUS) <= APART:
                fault = f"it is {inches(gap)} from {name}, and must be over {inches(APART)}"
                raise IllegalAnswerError(_RULE, fault)
        for piece, category in zip(state.ground.pieces, state.ground.categories, strict=True):
            blocks = category in ("barricade", "debris")
            if blocks and shapely.contains_xy(piece.outline, *xy(point)):
                raise IllegalAnswerError(_RULE, f"it is on {piece.id}, where no model can stop")
        for model in state.forces.roll_call:
            if _within(state, model, point, 0):
                raise IllegalAnswerError(_RULE, f"it is under {model.id}")
        return xy(point)

    shares = product(range(1, 12), range(1, 10))
    grid = [(table.width * i / 12, table.depth * j / 10) for i, j in shares]
    return Decision(Kind.POINT, side, "objective", None, check, lambda: ready(grid))

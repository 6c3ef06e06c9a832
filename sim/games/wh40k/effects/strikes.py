"""Markers that a rule puts on the table, and the line between two of them."""

from typing import Any

import shapely

from geometry import TOLERANCE
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision, Kind, as_point, ready
from sim.engine.errors import IllegalAnswerError
from sim.engine.rulings import Point, xy
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import INCH, inches


def put_marker(
    state: State, clerk: Clerk, side: str, tag: str, reach: float | None
) -> Asking[None]:
    """One that has a `reach` goes within so many inches of the one before it."""
    before = state.points.get((side, tag), ())
    limit = reach * INCH if reach and before else None

    def check(answer: Any) -> Point:
        point = as_point(answer)
        if not state.ground.table.holds(complex(*point)):
            raise IllegalAnswerError("Markers", "the marker is off the table")
        if limit and (apart := abs(complex(*point) - before[-1])) > limit + TOLERANCE:
            fault = f"the markers are {inches(apart)} apart, limit {inches(limit)}"
            raise IllegalAnswerError("Markers", fault)
        return point

    foes = state.fielded(state.forces.enemy(side))
    spots = [state.poses[state.models_of(foe)[0].id].at for foe in foes]
    spots += [*state.objectives.values(), state.zone(side).spot(0.5, 0.5)]
    if limit:
        ways = [spot - before[-1] for spot in spots if spot != before[-1]]
        spots = [before[-1] + way / abs(way) * limit * share for way in ways for share in (1, 0.5)]
        spots.append(before[-1])
    facts = {"from": before[-1] if limit else None, "reach": limit}
    point = yield Decision(
        Kind.POINT, side, "marker", None, check, lambda: ready(map(xy, spots)), facts
    )
    state.points[side, tag] = (*before, complex(*point))
    shape = {"kind": "strike", "side": side, "pose": [*point, 0], "outline": [[0, 0]], "radius": 1}
    clerk.write("marker", state.turn, marker=f"{side} {tag} {len(before) + 1}", **shape)


def under_line(state: State, clerk: Clerk, side: str) -> list[str]:
    """The units, friends too, under the line through a side's markers, which are then removed."""
    struck: list[str] = []
    for (owner, tag), points in list(state.points.items()):
        if owner != side or len(points) < 2:
            continue
        line = shapely.MultiPoint([xy(point) for point in points[-2:]]).convex_hull
        for model in (each for each in state.forces.roll_call if each.id in state.poses):
            base = state.poses[model.id].place(model.profile.outline)
            if line.distance(base) <= model.profile.radius + TOLERANCE:
                struck.append(state.unit_of(model))
        for number in range(1, len(state.points.pop((owner, tag))) + 1):
            clerk.write("marker-removed", state.turn, marker=f"{side} {tag} {number}")
    return list(dict.fromkeys(struck))

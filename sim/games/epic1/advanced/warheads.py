"""What a missile does where it lands, from off the table or from a Titan ("Support Missiles")."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import shapely

from geometry import TOLERANCE, Pose
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision, Kind, as_list, as_point
from sim.engine.errors import IllegalAnswerError
from sim.engine.rulings import Point, xy
from sim.games.epic1 import templates
from sim.games.epic1.advanced import fields, markers
from sim.games.epic1.armoury import Template
from sim.games.epic1.forces import Unit
from sim.games.epic1.kernels.shots import TOUCHING
from sim.games.epic1.state import State
from sim.games.epic1.terms import MarkerKind
from sim.games.epic1.titans import harm
from sim.games.epic1.town import BUILDING

RULE = "Support Missiles"
SCATTER = 6.0
"""How far from the point of impact blind markers and mines may be put."""
CLOUDS, MINES = 3, 4
LIVE_MINES = {"mines": ["mine", "mine"], "stasis-mine": ["stasis"], "vortex-mine": ["vortex"]}
"""What each load of a dispenser has, besides dummies."""


def show_template(
    state: State,
    clerk: Clerk,
    by: Unit,
    name: str,
    template: Template,
    pose: Pose,
    under: list[Unit],
) -> None:
    caught = [unit.id for unit in under]
    drawn = templates.drawn(template, pose)
    text = f"It falls at ({pose.x:.1f}, {pose.y:.1f}), on {', '.join(caught) or 'nothing'}."
    clerk.write("template", state.turn, model=by.id, weapon=name, **drawn, under=caught, text=text)


def deliver(
    state: State,
    clerk: Clerk,
    by: Unit,
    name: str,
    effect: str,
    impact: Pose,
    start: complex | None = None,
) -> Asking[None]:
    """A missile's effect. One that a Titan fired from `start` may scatter along its flight too."""
    side = by.side
    if effect == "haywire":
        template = state.forces.armoury.templates["deviation"]
        under = [u for u in templates.under(state, template, impact) if not u.card.infantry]
        show_template(state, clerk, by, name, template, impact, under)
        for vehicle in under:
            if vehicle.id in state.poses:
                yield from harm.pulse(state, clerk, vehicle, by)
    elif effect in ("stasis", "vortex"):
        yield from fields.open_field(state, clerk, MarkerKind(effect), side, impact, by)
    elif effect == "blind":
        for point in (yield _scattering(state, by, "clouds", CLOUDS, impact, start)):
            markers.lay(state, clerk, MarkerKind.BLIND, side, Pose(*point))
    else:
        points = yield _scattering(state, by, "mines", MINES, impact, start)
        live = dict(zip(points, LIVE_MINES[effect], strict=False))
        # In order of place, so that their numbers do not tell which are live.
        for point in sorted(points):
            pose = Pose(point[0], point[1], impact.facing)
            markers.lay(state, clerk, MarkerKind.MINE, side, pose, holds=live.get(point))


def _scattering(
    state: State, by: Unit, topic: str, most: int, impact: Pose, start: complex | None
) -> Decision:
    """Points near the impact, on the table and off its buildings. The first mines are live.

    Clouds may be left out. Mines may not, unless there is no ground to put them on.
    """
    near = shapely.multipoints(
        [xy(impact.at), xy(impact.at if start is None else start)]
    ).convex_hull
    buildings = [
        each
        for each in state.table.features
        if each.kind == BUILDING and each.outline.dwithin(near, SCATTER)
    ]

    def fault(point: Point) -> str:
        on_the_way = near.dwithin(shapely.Point(point), TOUCHING)
        if (distance := abs(complex(*point) - impact.at)) > SCATTER + TOLERANCE and not on_the_way:
            return f"is {distance:.2f} cm from the point of impact, limit {SCATTER:g} cm"
        if on := [each.id for each in buildings if shapely.contains_xy(each.outline, *point)]:
            return f"is on {on[0]}"
        return "" if state.table.holds(complex(*point)) else "is off the table"

    def around(radius: float, turn: float, count: int) -> list[Point]:
        return [xy(impact.turned(turn + 360 * n / count).ahead(radius).at) for n in range(count)]

    ground = [p for radius in (1.5, 3.4, 4.6, 5.8) for p in around(radius, 0, 24) if not fault(p)]
    least = most if topic == "mines" and len(ground) >= most else 0

    def check(answer: Any) -> tuple[Point, ...]:
        points = tuple(as_point(point) for point in as_list(answer, "the points"))
        if not least <= len(points) <= most:
            limit = f"limit {most}" if len(points) > most else f"least {least}"
            raise IllegalAnswerError(RULE, f"{len(points)} points, {limit}")
        for point in points:
            where = f"({point[0]:.2f}, {point[1]:.2f})"
            if why := fault(point):
                raise IllegalAnswerError(RULE, f"{where} {why}")
            if topic == "mines" and points.count(point) > 1:
                raise IllegalAnswerError(RULE, f"two mines are at {where}")
        return points

    def ring(radius: float, turn: float) -> list[Point]:
        """The free ground that is nearest to each of some evenly spaced points."""
        free, points = list(ground), []
        for wanted in around(radius, turn, most)[: len(free)]:
            gaps = [round(math.dist(point, wanted), 6) for point in free]
            points.append(free.pop(gaps.index(min(gaps))))
        return points

    def proposals() -> list[Callable[[], Any]]:
        return [partial(ring, radius, turn) for radius in (3.4, 5.8) for turn in range(0, 360, 45)]

    facts = {"impact": xy(impact.at), "count": most}
    return Decision(Kind.POINT, by.side, topic, by.id, check, proposals, facts, topic == "mines")

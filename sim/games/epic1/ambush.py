"""The point round which an ambushed force sets up ("The Trap")."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import shapely

from geometry import TOLERANCE
from sim.engine.decisions import Decision, Kind, as_point
from sim.engine.errors import IllegalAnswerError
from sim.engine.rulings import Point, xy
from sim.engine.spread import spread
from sim.games.epic1.sites import RULE
from sim.games.epic1.state import State
from sim.games.epic1.town import rooms_in


def nominating(state: State, side: str, radius: float) -> Decision:
    """The choice of the point that the enemy must set up round.

    It must leave both sides as much room as the scenery lets any point leave.
    """
    table, rules = state.table, state.scenario.rules_for(side).set_up
    open_ground = shapely.difference(table.outline, shapely.union_all(table.obstacles.geometries))
    own = [each for each in state.forces.detachments.values() if each.side == side]
    garrisons = sum(bool((each.set_up or rules).in_buildings) for each in own)
    buildings = [state.town.features[name].outline for name in state.town.buildings]
    buildings = [outline for outline in buildings if garrisons and rooms_in(outline)]

    def cramped(point: shapely.Point) -> str:
        share = (circle := point.buffer(radius)).intersection(open_ground).area / circle.area
        least = state.forces.options.least_open_ground
        fault = f"the circle is {share:.0%} open ground, least {least:.0%}"
        return fault if share < least - TOLERANCE else ""

    def no_ground_beyond(point: shapely.Point) -> str:
        left = open_ground.difference(point.buffer(radius + rules.from_enemy)).area
        least = math.pi * radius**2 if rules.from_enemy else 0
        fault = f"{left:.0f} cm² is left to set up the ambush in, least {least:.0f}"
        return fault if left < least else ""

    def no_buildings_beyond(point: shapely.Point) -> str:
        far = sum(each.distance(point) >= radius + rules.from_enemy for each in buildings)
        fault = f"{far} buildings are left to set up the ambush in, least {garrisons}"
        return fault if far < garrisons else ""

    def check(tests: Sequence[Callable[[shapely.Point], str]], answer: Any) -> Point:
        point = as_point(answer)
        for test in tests:
            if fault := test(shapely.Point(point)):
                raise IllegalAnswerError(RULE, fault)
        if not table.holds(complex(*point)):
            raise IllegalAnswerError(RULE, "the point is off the table")
        return point

    def point_number(n: int) -> Point:
        across, up = spread(n)
        return xy(complex(round(across * table.width), round(up * table.depth)))

    def proposals() -> list[Callable[[], Any]]:
        return [partial(point_number, n) for n in range(100)]

    tests, facts = [cramped, no_ground_beyond, no_buildings_beyond], {"radius": radius}
    while True:
        decision = Decision(
            Kind.POINT, side, "nominate", None, partial(check, tests), proposals, facts
        )
        if not tests or decision.can_be_answered():
            return decision
        tests = tests[:-1]

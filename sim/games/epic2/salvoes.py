"""The further templates of a salvo ("Barrage Missile Launcher")."""

from typing import Any

from geometry import Pose
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision, Kind, as_list, as_point, ready
from sim.engine.errors import IllegalAnswerError
from sim.engine.rulings import Point, xy
from sim.games.epic2.forces import Unit
from sim.games.epic2.state import State
from sim.games.epic2.troops import Gun

_TYPED = 0.05
"""By how much two templates that are meant to touch may miss, or overlap."""


def further_spots(
    state: State, clerk: Clerk, firer: Unit, gun: Gun, first: complex
) -> Asking[list[complex]]:
    count = clerk.roll()
    text = "1 more missile follows." if count == 1 else f"{count} more missiles follow."
    state.tell(clerk, "salvo", model=firer.id, dice=[count], text=text)
    width = state.forces.data.templates[gun.fire.template].width
    return [complex(*each) for each in (yield _chaining(state, firer, first, count, width))]


def _chaining(state: State, firer: Unit, first: complex, count: int, width: float) -> Decision:
    """Each further template touches the first or one before it, and overlaps none."""
    rule = "Barrage Missile Launcher"

    def check(answer: Any) -> tuple[Point, ...]:
        points, laid = tuple(map(as_point, as_list(answer, "the templates"))), [first]
        if len(points) > count:
            raise IllegalAnswerError(rule, f"that is {len(points)} templates, limit {count}")
        for number, point in enumerate(points, 1):
            gap = min(abs(complex(*point) - each) for each in laid) - width
            if abs(gap) > _TYPED:
                fault = (
                    f"is {gap:.2f} cm short of touching"
                    if gap > 0
                    else f"overlaps by {-gap:.2f} cm"
                )
                raise IllegalAnswerError(rule, f"template {number} {fault}")
            laid.append(complex(*point))
        return points

    def proposals() -> list[Any]:
        ways = [Pose(0, 0, 30 * n).heading * width for n in range(12)]
        lines = [[first + way * n for n in range(1, count + 1)] for way in ways]
        rings = [[first + ways[(start + 2 * n) % 12] for n in range(count)] for start in range(12)]
        return ready(tuple(map(xy, each)) for each in (*rings, *lines))

    facts = {"first": xy(first), "count": count, "radius": width / 2}
    return Decision(
        Kind.POINT, state.side_of(firer), "templates", firer.id, check, proposals, facts
    )

"""Refusals that moving and setting up share, in words."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from geometry import TOLERANCE
from sim.engine.errors import IllegalAnswerError
from sim.games.wh40k.forces import Model
from sim.games.wh40k.kernels import bodies as b
from sim.games.wh40k.kernels import company
from sim.games.wh40k.kernels.bodies import Site, Snag
from sim.games.wh40k.state import State
from sim.games.wh40k.terms import BIG_UNIT, COHERENCY, ENGAGEMENT, inches
from terrain.zones import Band, Edge

_MOST_FLOORS = 1000


def amount(centimetres: float) -> str:
    """A close call must not read as nothing.

    >>> amount(1.27), amount(0.001)
    ('0.5"', '0.0004"')
    """
    return inches(centimetres, 2 if abs(centimetres) >= 0.0127 else 4)


def over(length: float, limit: float) -> str:
    """
    >>> over(18.415, 15.24), over(15.241, 15.24)
    ('7.25", limit 6"', '6.0004", limit 6"')
    """
    return f"{inches(length, 4 if inches(length) == inches(limit) else 2)}, limit {inches(limit)}"


def as_floor(answer: Any) -> int:
    if type(answer) not in (int, float) or answer not in range(_MOST_FLOORS):
        raise IllegalAnswerError("Form of answer", f"{answer!r:.60} is not a floor: 0, 1, 2...")
    return int(answer)


def need_of(count: int) -> int:
    """How many neighbours each of so many models needs."""
    return 2 if count >= BIG_UNIT else 1


def box_of(zone: Band) -> tuple[complex, complex]:
    """A zone's south-west and north-east corners."""
    width, depth = zone.table.width, zone.table.depth
    return {
        Edge.SOUTH: (0j, complex(width, zone.depth)),
        Edge.NORTH: (complex(0, depth - zone.depth), complex(width, depth)),
        Edge.WEST: (0j, complex(zone.depth, depth)),
        Edge.EAST: (complex(width - zone.depth, 0), complex(width, depth)),
    }[zone.edge]


def refusal(
    state: State, model: Model, snag: Snag, rule: str, floor: int = 0, berth: float = ENGAGEMENT
) -> IllegalAnswerError:
    """A snag in words. `rule` is the heading for the kind of move or set-up."""
    fault, role, depth = snag.fault, snag.role, amount(-snag.gap)
    if fault == b.OFF_TABLE:
        return IllegalAnswerError(rule, f"{model.id} goes {depth} over the edge of the table")
    if fault == b.NO_FLOOR:
        return IllegalAnswerError("Ruins", f"there is no floor {floor} there for {model.id}")
    if role & b.MARKER:
        name = list(state.objectives)[snag.owner]
        return IllegalAnswerError("Objective Markers", f"{model.id} is on {name} by {depth}")
    if role & (b.FRIEND | b.FOE):
        name, gap = state.forces.roll_call[snag.owner].id, inches(max(snag.gap, 0))
        told = {
            b.ON_TOP: f"overlaps {name} by {depth}",
            b.THROUGH: f"cannot cross {name}, and cuts {depth} into it",
            b.PAST: f"comes {gap} from {name}, and must keep over {inches(ENGAGEMENT)} away",
            b.TOO_NEAR: f"is {gap} from {name}, and must be over {inches(berth)} away",
        }[fault]
        engages = fault == b.TOO_NEAR and berth == ENGAGEMENT
        return IllegalAnswerError("Engagement Range" if engages else rule, f"{model.id} {told}")
    name = state.ground.pieces[snag.owner].id
    if role & b.FLOOR:
        return IllegalAnswerError(
            "Ruins", f"{model.id} overhangs floor {floor} of {name} by {depth}"
        )
    if role & (b.RUIN | b.WALLS):
        return IllegalAnswerError("Ruins", f"{model.id} goes {depth} into the walls of {name}")
    if role & b.HILL and fault == b.ASTRIDE:
        return IllegalAnswerError("Hills", f"{model.id} is astride the edge of {name} by {depth}")
    heading = "Hills" if role & b.HILL else "Barricades" if role & b.BARRICADE else "Debris"
    return IllegalAnswerError(heading, f"{model.id} cannot stop on {name}, and is on it by {depth}")


def check_coherency(site: Site, models: Sequence[Model]) -> None:
    """Of those that have been placed."""
    placed = site.movers["placed"]
    if (count := np.count_nonzero(placed)) < 2:
        return
    groups, need = company.sort_groups(site, -1), need_of(int(count))
    excess = np.where(placed, site.movers["second" if need == 2 else "nearest"], 0.0)
    if worst := excess.max():
        mates = "two others" if need == 2 else "another"
        raise IllegalAnswerError(
            "Unit Coherency",
            f"{models[int(excess.argmax())].id} is {amount(worst + TOLERANCE)} too far to be within"
            f' {inches(COHERENCY)} across and 5" up or down of {mates} of its unit',
        )
    if groups > 1:
        apart = amount(site.between[0, 1:groups].min() + TOLERANCE)
        raise IllegalAnswerError(
            "Unit Coherency", f"the unit is in {groups} groups, which are {apart} too far apart"
        )

"""Setting up: each company together, its leaders behind its middle, and artillery at the back."""

import random
from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np

from geometry import Pose
from sim.engine.decisions import Decision
from sim.games.epic2 import deployment, placing
from sim.games.epic2.forces import Detachment, Unit
from sim.games.epic2.state import State
from sim.games.epic2.tactician import formations, missions
from sim.games.epic2.tactician.cover import cover_of
from sim.games.epic2.tactician.fortifying import spot_on
from sim.games.epic2.tactician.outlook import Outlook
from terrain.zones import Band

Thing = TypeVar("Thing")

_FRONTAGE = 0.7
"""The share of the table's width that an army spreads over."""
_FRONT_RANK, _REAR = 4.0, 12.0


def best_edge(outlook: Outlook, decision: Decision) -> object:
    """The one with more cover in its half."""
    ground = outlook.state.ground
    slots = cover_of(ground).slots.tolist()
    return min(
        decision.facts["options"],
        key=lambda edge: sum(edge.distance(ground.table, at) for at in slots),
    )


def _parties(state: State, side: str) -> list[list[Detachment]]:
    """The detachments that keep together, the largest party in the middle."""
    parties: dict[object, list[Detachment]] = {}
    for given in state.forces.detachments.values():
        lead = given.members[0]
        if given.side == side and deployment.afoot(state, given.id) and not lead.can("emplaced"):
            led = given.army in ("orks", "guard", "space-wolves") and not lead.troop.giant
            card = state.forces.cards[given.card]
            key = (given.army, card.company) if led else card.id if card.figures.mob else given.id
            parties.setdefault(key, []).append(given)
    return _middle_out(sorted(parties.values(), key=lambda p: -sum(len(d.members) for d in p)))


def _middle_out(things: list[Thing]) -> list[Thing]:
    return [*things[1::2][::-1], *things[::2]]


def _is_behind(given: Detachment) -> bool:
    """Leaders, artillery, and the vehicles that need a leader near, form a second line."""
    lead = given.members[0]
    led = missions.needs_command(lead) and not lead.troop.infantry
    return given.command or led or missions.is_artillery(lead)


def _frontage(given: Detachment) -> float:
    return (
        min(len(given.members) - len(given.seats), 5) * (2 * given.members[0].troop.reach + 1.3) + 2
    )


def _across(state: State, side: str, name: str) -> float:
    """How far to the left of the middle a detachment belongs."""
    width = centre = offset = 0.0
    for party in _parties(state, side):
        lines = [[each for each in party if _is_behind(each) is rear] for rear in (False, True)]
        lines[1].sort(
            key=lambda d: (
                d.members[0].can("commissar"),
                not d.command,
                not d.members[0].troop.figures.carries,
            )
        )
        span = max(sum(map(_frontage, line)) for line in lines)
        for line in lines:
            # The first of each line is in the middle.
            left = -sum(map(_frontage, line[1::2])) - sum(map(_frontage, line[:1])) / 2
            for given in _middle_out(line):
                if given.id == name:
                    centre, offset = width + span / 2, left + _frontage(given) / 2
                left += _frontage(given)
        width += span
    edge, table = state.edges[side], state.ground.table
    room = _FRONTAGE * abs(edge.point(table, 1) - edge.point(table, 0))
    return (centre - width / 2) * min(max(room / width, 0.9), 2.5) + offset


def set_ups(outlook: Outlook, decision: Decision, rng: random.Random) -> Iterator[object]:
    state, side, zone = outlook.state, outlook.side, decision.facts["zone"]
    units = [state.forces.units[model] for model in decision.facts["models"]]
    given = state.forces.detachments[str(decision.subject)]
    across, behind = _across(state, side, given.id), _is_behind(given)
    depth = max(zone.depth - (_REAR if behind else _FRONT_RANK), min(4, zone.depth / 2))
    centre = spot_on(state, side, across + rng.uniform(-2, 2), depth)
    yield _arranged(state, units, centre, zone.edge.inward, zone)
    yield placing.huddle(state, units, centre, zone.edge.inward, zone)


def emergences(outlook: Outlook, decision: Decision, rng: random.Random) -> Iterator[object]:
    state, at = outlook.state, complex(*decision.facts["counter"])
    units = [state.forces.units[model] for model in decision.facts["models"]]
    facing = state.edges[outlook.side].inward
    yield _arranged(state, units, at, facing, None)
    yield placing.huddle(state, units, at, facing)


def _arranged(
    state: State, units: Sequence[Unit], centre: complex, facing: float, zone: Band | None
) -> tuple[Pose, ...] | None:
    """Each as near as there is room to its place. With no zone, the first is on the centre."""
    trial, order = state.copy(), sorted(units, key=lambda unit: not unit.troop.infantry)
    spots = formations.places(state, order, centre, centre + 100 * Pose(0, 0, facing).heading)
    if zone is None:
        spots[int(np.argmin(abs(np.array(spots) - centre)))], spots[0] = spots[0], centre
    for n, (unit, spot) in enumerate(zip(order, spots, strict=True)):

        def suits(pose: Pose, unit: Unit = unit) -> bool:
            return zone is None or placing.excess(unit, pose, zone) <= 0

        over = max(zone.excess(spot) + unit.troop.reach, 0) if zone else 0
        near = spot - over * Pose(0, 0, facing).heading + placing.spiral(14, 1.0)
        if not (
            pose := placing.room_among(trial, unit, near, facing, mates=order[:n], suits=suits)
        ):
            return None
        trial.place(unit, pose)
    return tuple(trial.poses[unit.id] for unit in units)

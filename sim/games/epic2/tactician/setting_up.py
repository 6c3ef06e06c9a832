"""Setting up: each company together, its leaders behind its middle, and artillery at the back."""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from geometry import Pose
from sim.engine.decisions import Decision
from sim.games.epic2 import placing
from sim.games.epic2.forces import Detachment, Unit
from sim.games.epic2.state import State
from sim.games.epic2.tactician import formations, missions
from sim.games.epic2.tactician.cover import cover_of
from sim.games.epic2.tactician.fortifying import spot_on
from sim.games.epic2.tactician.outlook import Outlook
from terrain import Band

_FRONTAGE = 0.7
"""The share of the table's width that an army spreads over."""
_FRONT_RANK, _REAR = 5.0, 12.0


def best_edge(outlook: Outlook, decision: Decision) -> object:
    """The one with more cover in its half."""
    ground = outlook.state.ground
    slots = cover_of(ground).slots.tolist()
    return min(
        decision.facts["options"],
        key=lambda edge: sum(edge.distance(ground.table, at) for at in slots),
    )


def _parties(state: State, side: str) -> list[list[Detachment]]:
    """The detachments that keep together: leaders, and those that they lead."""
    parties: list[list[Detachment]] = []
    for given in state.forces.detachments.values():
        lead = given.members[0]
        if given.side != side or lead.can("emplaced") or lead.id in given.seats and lead.post:
            continue

        def is_tied(party: list[Detachment], lead: Unit = lead) -> bool:
            return any(
                missions.tether(state, *pair)
                or (lead.troop.gargant and pair[0].card == pair[1].card)
                for other in party
                for pair in ((lead, other.members[0]), (other.members[0], lead))
            )

        # A clan keeps to its own Nobz.
        tied = [
            p
            for p in parties
            if is_tied(p)
            and (
                lead.troop.army != "orks"
                or p[0].card == given.card
                or state.forces.cards[given.card].figures.kind != "company"
            )
        ]
        (tied[-1] if tied else _new(parties)).append(given)
    return parties


def _new(parties: list[list[Detachment]]) -> list[Detachment]:
    parties.append([])
    return parties[-1]


def _station(state: State, side: str, name: str) -> tuple[float, bool]:
    """How far to the left of the middle a detachment belongs, and whether in the second line."""
    parties = sorted(_parties(state, side), key=lambda p: -sum(len(each.members) for each in p))
    parties = [*parties[1::2][::-1], *parties[::2]]
    lines: list[list[Detachment]] = [[], []]
    middles: dict[str, float] = {}
    width = 0.0
    for party in parties:
        lines = [[], []]
        for given in party:
            lead = given.members[0]
            lines[len(party) > 1 and (given.command or missions.is_artillery(lead))].append(given)
        spans = [
            [min(len(each.members), 5) * 3.4 + 6 * each.members[0].troop.giant + 2 for each in line]
            for line in lines
        ]
        span = max(map(sum, spans))
        for line, own in zip(lines, spans, strict=True):
            order = [*range(1, len(line), 2)][::-1] + [*range(0, len(line), 2)]
            left = width + (span - sum(own)) / 2
            for n in order:
                middles[line[n].id], left = left + own[n] / 2, left + own[n]
        width += span + 6
    room = _FRONTAGE * abs(
        state.edges[side].point(state.ground.table, 1)
        - state.edges[side].point(state.ground.table, 0)
    )
    party = next(p for p in parties if any(each.id == name for each in p))
    centre = sum(middles[each.id] for each in party) / len(party)
    given = state.forces.detachments[name]
    behind = given.command or missions.is_artillery(given.members[0])
    return (centre - width / 2 + 3) * min(room / width, 1.6) + middles[name] - centre, behind


def set_ups(outlook: Outlook, decision: Decision, rng: random.Random) -> Iterator[object]:
    state, side, zone = outlook.state, outlook.side, decision.facts["zone"]
    units = [state.forces.units[model] for model in decision.facts["models"]]
    across, behind = _station(state, side, str(decision.subject))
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

        if zone and (over := zone.excess(spot) + unit.troop.reach) > 0:
            spot -= over * Pose(0, 0, facing).heading  # noqa: PLW2901
        near = spot + placing.spiral(14, 1.0)
        if not (
            pose := placing.room_among(trial, unit, near, facing, mates=order[:n], suits=suits)
        ):
            return None
        trial.place(unit, pose)
    return tuple(trial.poses[unit.id] for unit in units)

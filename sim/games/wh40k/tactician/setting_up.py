"""Objectives, edges, Leaders, transports and reserves, and where a unit is set up."""

import random
from collections.abc import Iterator
from typing import Any

import numpy as np

from geometry.kernels.layout import Points
from sim.engine.decisions import Decision
from sim.games.wh40k import reserves, transports
from sim.games.wh40k.moving import placing
from sim.games.wh40k.moving.pens import pens_of
from sim.games.wh40k.tactician import moving
from sim.games.wh40k.tactician.forecasts import MOVED, OPEN
from sim.games.wh40k.tactician.groups import Group
from sim.games.wh40k.tactician.lie import lie_of
from sim.games.wh40k.tactician.outlook import Outlook
from sim.games.wh40k.terms import INCH, Arrival, Entrance, Gait, Phase
from terrain.zones import Edge

_TRIES = 8
_GRID = 3 * INCH


def objective_sites(outlook: Outlook, decision: Decision, rng: random.Random) -> list[Any]:
    """The side that will pick its edge puts one near an edge, and the other mirrors it."""
    table, placed = outlook.state.ground.table, list(outlook.state.objectives.values())
    wish = complex(table.width * rng.uniform(0.15, 0.85), table.depth * rng.uniform(0.25, 0.45))
    if len(placed) % 2:
        wish = complex(table.width, table.depth) - placed[-1]
    sites = sorted((make() for make in decision.proposals()), key=lambda p: abs(complex(*p) - wish))
    return [(wish.real, wish.imag), *sites]


def best_edge(outlook: Outlook, decision: Decision) -> str:
    table, points = outlook.state.ground.table, outlook.state.objectives.values()
    options: list[str] = decision.facts["options"]
    return min(options, key=lambda edge: sum(Edge(edge).distance(table, at) for at in points))


def _closeness(outlook: Outlook, group: Group) -> float:
    """The share of its harm that a unit can do only at close quarters."""
    powers = [outlook.power(group, outlook[foe]) for foe in outlook.state.units(outlook.enemy)]
    far = sum(power.fire[MOVED, OPEN, 20] for power in powers)
    near = sum(power.fire[MOVED, OPEN, 6] + power.melee for power in powers)
    return float(1 - far / near) if near else 0.0


def best_bodyguard(outlook: Outlook, decision: Decision) -> str:
    """The dearest unit that fights as the Leader does."""
    own = _closeness(outlook, outlook[decision.subject])
    units: list[str] = [unit for unit in decision.facts["options"] if unit]
    return max(
        units, key=lambda u: outlook[u].points * (1 - abs(_closeness(outlook, outlook[u]) - own))
    )


def best_ride(outlook: Outlook, decision: Decision) -> str | None:
    """The places go to the dearest units that must get close. Nobody gets back in."""
    state, unit = outlook.state, str(decision.subject)
    if state.phase is not Phase.SET_UP:
        return None
    rides: list[str] = [ride for ride in decision.facts["options"] if ride]
    units = state.units(outlook.side)
    rivals = [u for u in units[units.index(unit) :] if transports.has_room(state, rides[0], u)]
    rivals = [u for u in rivals if u not in state.aboard and not state.on_table(u)]
    rivals.sort(key=lambda u: -outlook[u].points * _closeness(outlook, outlook[u]))
    return rides[0] if unit in rivals[: len(rides)] else None


def held_back(outlook: Outlook, decision: Decision) -> list[str]:
    """Those that can Deep Strike, up to a third of the army."""
    found, room = [], outlook.size / 3
    for unit in decision.facts["options"] if outlook.last_round > 2 else ():
        if reserves.deep_strikes(outlook.state, unit) and outlook[unit].points <= room:
            found.append(unit)
            room -= outlook[unit].points
    return found


def next_to_deploy(outlook: Outlook, decision: Decision) -> str:
    """The cheap go first, so that the dear see where the enemy is."""
    options: list[str] = decision.facts["options"]
    return min(options, key=lambda u: sum(g.points for g in (outlook[u], *outlook[u].riders)))


def _spots(
    outlook: Outlook, group: Group, arrival: Arrival
) -> tuple[Points, list[int], list[float]]:
    state = outlook.state
    if arrival.transport:
        ride = state.forces.models[arrival.transport]
        ring = state.poses[ride.id].at + moving.COMPASS * (ride.profile.reach + arrival.reach / 2)
        return np.asarray(ring, complex), [0] * len(ring), [0.0] * len(ring)
    found: list[tuple[complex, int, float]] = []
    margin = complex(1, 1) * group.base * len(group.models) ** 0.5
    for pen in pens_of(state, arrival):
        low, high = pen.low + margin, pen.high - margin
        step = _GRID * (1 if arrival.entrance is Entrance.DEPLOY else 1.3)
        xs, ys = (
            np.linspace(a, b, int(abs(b - a) / step) + 2)
            for a, b in ((low.real, high.real), (low.imag, high.imag))
        )
        spots = np.concatenate(((xs[:, None] + 1j * ys).ravel(), moving.landmarks(outlook, group)))
        places = [(at, 0, 0.0) for at in spots[moving.has_room(outlook, group, spots)].tolist()]
        places += moving.perches(outlook, group)
        spots = np.array([at for at, _, _ in places], complex)
        apart = abs(spots[:, None] - outlook.foe_spots).min(1, initial=np.inf)
        fits = (
            (apart > pen.berth + margin.real + INCH / 2)
            & (spots.real >= pen.low.real)
            & (spots.real <= pen.high.real)
            & (spots.imag >= pen.low.imag)
            & (spots.imag <= pen.high.imag)
        )
        found += [place for place, fit in zip(places, fits, strict=True) if fit]
    return np.array([p[0] for p in found], complex), [p[1] for p in found], [p[2] for p in found]


def set_ups(outlook: Outlook, decision: Decision, rng: random.Random) -> Iterator[Any]:
    """The best first."""
    arrival: Arrival = decision.facts["arrival"]
    state, group = outlook.state, outlook[arrival.unit]
    spots, floors, heights = _spots(outlook, group, arrival)
    if len(spots):
        lie = lie_of(outlook, [group], spots, np.array(heights))
        worths = moving.worth_of_spots(outlook, group, lie, Gait.NORMAL)
        friends = np.array([spot for each in outlook.own for spot in each.spots], complex)
        crowded = abs(spots[:, None] - friends).min(1, initial=np.inf) < 2 * INCH + group.base
        # A little chance keeps one battle's set-up from being the same as the next's.
        whim = np.array([rng.random() for _ in spots]) + 2 * lie.covered
        worths += group.points * (0.01 * whim - 0.1 * crowded * (not arrival.transport))
        for n in np.argsort(-worths, kind="stable")[:_TRIES].tolist():
            if places := placing.poses_near(state, arrival, complex(spots[n]), floors[n]):
                yield places
    yield decision.proposals()[0]()


def best_marker(outlook: Outlook, decision: Decision) -> Any:
    """The first goes on an enemy that may stay put, and the next draws a line over many."""
    start = decision.facts["from"]

    def struck(point: tuple[float, float]) -> float:
        end = complex(*point)
        line = np.linspace(end if start is None else start, end, 12)[:, None]
        return sum(
            sign * (1 + 1 / (1 + min(map(group.gap, outlook.state.objectives.values()), default=0)))
            for sign, groups in ((1, outlook.foes), (-1, outlook.own))
            for group in groups
            if abs(line - np.array(group.spots)).min() <= group.base + 1
        )

    return max(decision.menu, key=struck)

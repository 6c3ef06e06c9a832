"""A defender's line, its objectives, and where it hides and when it shows itself."""

import random
from collections.abc import Iterator

import numpy as np

from geometry import Pose
from geometry.kernels.layout import Floats, Points
from sim.engine.decisions import Decision
from sim.engine.rulings import Point, xy
from sim.games.epic2 import deployment, placing, sight
from sim.games.epic2.forces import COUNTER, Work
from sim.games.epic2.sequence import stage_of
from sim.games.epic2.state import State
from sim.games.epic2.tactician import missions
from sim.games.epic2.tactician.cover import cover_of
from sim.games.epic2.tactician.outlook import Outlook
from sim.games.epic2.terms import MarkerKind

# How far from the defender's edge each row is, as a share of its half of the table.
_ROWS = {"line": 0.6, "wire": 0.76, "mines": 0.92}
_OBJECTIVES, _APART = 0.48, 26.0
# Where terrain is in the way: so many of a piece's widths aside, and centimetres forward.
_NUDGES = sorted(
    ((aside / 2, 3.5 * ahead) for aside in range(-6, 7) for ahead in range(-2, 4)),
    key=lambda nudge: abs(nudge[0]) + abs(nudge[1]) / 3,
)
_PATIENCE = 4
"""The turn in which even those that have seen nobody come out."""


def spot_on(state: State, side: str, across: float, depth: float) -> complex:
    """So far to the left of the middle of a side's edge, and so far in from it."""
    edge = state.edges[side]
    return (
        edge.point(state.ground.table, 0.5, depth) + 1j * across * Pose(0, 0, edge.inward).heading
    )


def _row_of(state: State, work: Work) -> str:
    kind = state.ground.kinds[work.figures.kind]
    return "mines" if kind.mined else "wire" if kind.wire else "line"


def sites(outlook: Outlook, decision: Decision) -> Iterator[Pose | None]:
    """Three rows that face the enemy, each built from the middle out with its strongest first."""
    state, side = outlook.state, outlook.side
    work, kinds = state.forces.works[str(decision.subject)], state.ground.kinds
    row = _row_of(state, work)
    fellows = [
        w for w in state.forces.works.values() if w.side == side and _row_of(state, w) == row
    ]
    fellows.sort(key=lambda w: (not w.figures.turret, not kinds[w.figures.kind].holds))
    ends, across = [0.0, 0.0], 0.0
    for n, each in enumerate(fellows[: fellows.index(work) + 1]):
        width = each.figures.size[1]
        abuts = row == "wire" or kinds[each.figures.kind].from_front
        gap = 10.0 if row == "mines" else 0.0 if abuts else 1.0
        flank = int(ends[1] < ends[0])
        across = (ends[flank] + gap + width / 2) * (1 - 2 * flank) if n else 0.0
        ends = [max(ends[0], across + width / 2), max(ends[1], width / 2 - across)]
    depth = _ROWS[row] * decision.facts["zone"].depth
    for aside, ahead in _NUDGES:
        at = spot_on(state, side, across + aside * work.figures.size[1], depth + ahead)
        yield Pose(round(at.real, 2), round(at.imag, 2), state.edges[side].inward)
    yield None


def objective_sites(outlook: Outlook, decision: Decision, rng: random.Random) -> Iterator[Point]:
    """A defender's lie just behind its line. Others lie on its own side, and near cover."""
    state, side, count = outlook.state, outlook.side, len(outlook.objectives)
    if state.scenario.data.defender:
        depth = max(_OBJECTIVES * deployment.zone_of(state, side).depth, deployment.OBJECTIVES_IN)
        ideal = spot_on(state, side, _APART * (count // 2 + 0.5) * (-1) ** count, depth)
        yield from (xy(at) for at in (ideal + placing.spiral(12, 3.0)).round(1).tolist())
        return
    corner, edge, slots = state.ground.corner, state.edges[side], cover_of(state.ground).slots
    half, inset = edge.distance(state.ground.table, corner / 2), deployment.OBJECTIVES_IN
    spots = [
        complex(
            round(rng.uniform(inset, corner.real - inset), 1),
            round(rng.uniform(inset, corner.imag - inset), 1),
        )
        for _ in range(40)
    ]
    spots.sort(
        key=lambda at: (
            abs(edge.distance(state.ground.table, at) - 0.7 * half)
            + abs(slots - at).min(initial=20) / 2
        )
    )
    yield from map(xy, spots)


def _fitness(outlook: Outlook, name: str, spots: Points) -> Floats:
    """Of places for a hidden detachment. Guns want the best cover, and artillery the rear."""
    state, members = outlook.state, outlook.state.forces.detachments[name].members
    lead, front = members[0], spot_on(state, outlook.enemy, 0, 0)
    stands = sum(unit.troop.infantry for unit in members)
    goals = np.array([at for at, _ in outlook.objectives] or [spot_on(state, outlook.side, 0, 30)])
    near = abs(spots[:, None] - goals).min(axis=1)
    cover = cover_of(state.ground).at(spots, max(stands, 1), front)
    if missions.is_artillery(lead):
        return np.asarray(abs(spots - front) / 20 - near / 30 - cover)
    shoots = max((gun.reach for gun in lead.troop.guns), default=0) > 25
    return np.asarray(cover * ((1.5 if shoots else 0.7) if stands else -1) - near / 10)


def counter_sites(outlook: Outlook, decision: Decision, rng: random.Random) -> Iterator[Point]:
    """The nth counter is put down with the nth of the detachments that hide in mind."""
    state, side = outlook.state, outlook.side
    placed = np.array([each.pose.at for each in state.markers_of(MarkerKind.COUNTER)], complex)
    names = deployment.hiders(state)
    name = names[len(placed)]
    behind = [at - 6 * Pose(0, 0, state.edges[side].inward).heading for at, _ in outlook.objectives]
    spots = np.concatenate([cover_of(state.ground).posts, np.array(behind, complex)])
    worths = _fitness(outlook, name, spots) + [0.3 * rng.random() for _ in spots]
    lead = state.forces.detachments[name].members[0]
    worths -= (1.0 if lead.can("command") else 6.0) * np.maximum(
        1 - abs(spots[:, None] - placed) / 20, 0
    ).sum(axis=1)
    for other, at in zip(names, placed, strict=False):
        if reach := missions.tether(state, state.forces.detachments[other].members[0], lead):
            worths += 4 * (abs(spots - at) < reach + 4)
    yield from (xy(at) for at in spots[np.argsort(-worths, kind="stable")].round(2).tolist())


def best_counter(outlook: Outlook, decision: Decision, rng: random.Random) -> str:
    """The one that was put down for it, or by chance one that was put down for its like."""
    state, free = outlook.state, decision.facts["options"]
    troops = [state.forces.detachments[n].members[0].troop for n in deployment.hiders(state)]
    own = state.forces.detachments[str(decision.subject)].members[0].troop
    counters = zip(state.markers_of(MarkerKind.COUNTER), troops, strict=True)
    return str(rng.choice([c.id for c, troop in counters if troop is own and c.id in free] or free))


def ambushers(outlook: Outlook, decision: Decision) -> list[str]:
    """Before combat, those with a target. Before orders, those that should charge or march."""
    state, found = outlook.state, []
    enemies = state.kinds_of(outlook.enemy)
    lost = any(holder != outlook.side for _, holder in outlook.objectives)
    for counter in state.markers_of(MarkerKind.COUNTER, outlook.side):
        if counter.holds not in decision.facts["options"]:
            continue
        lead = state.forces.detachments[str(counter.holds)].members[0]
        source = sight.spot(state, counter.pose.at, COUNTER)
        reach = max((g.reach for g in lead.troop.guns), default=0)
        if stage_of(state) == "reveal":
            prey = sight.near(state, source, 2 * lead.troop.move, enemies)
            comes = (
                lost
                or state.turn >= _PATIENCE
                or lead.troop.flies
                or (bool(prey) and lead.troop.figures.caf > 2)
            )
        else:
            near = sight.near(state, source, reach - 3, enemies)
            comes = missions.is_artillery(lead) or sum(not foe.troop.giant for foe in near) >= 2
        found += [str(counter.holds)] * comes
    return found

"""Moving a detachment: plans for its best charge and its best spots, in order of worth."""

from collections.abc import Iterator, Sequence

import numpy as np

from sim.games.epic2 import duties, gaits, marches, strides, ways
from sim.games.epic2.forces import Unit
from sim.games.epic2.tactician import ferrying, flying, formations, missions, ordering, storming
from sim.games.epic2.tactician.missions import Mission
from sim.games.epic2.tactician.outlook import Group, Outlook
from sim.games.epic2.tactician.scoring import Scorer
from sim.games.epic2.terms import Order, Plan, Status

_TRIES = 3
_WAYS = np.exp(1j * np.radians(np.arange(0, 360, 22.5)))
_INERTIA = 0.03
"""What a move must gain, so that a detachment does not shuffle about."""


def next_mover(outlook: Outlook, names: Sequence[str]) -> str:
    """Stands before the transports of others, a Boss before its mob, and command units last."""
    state = outlook.state

    def place(name: str) -> tuple[bool, ...]:
        lead = state.forces.detachments[name].members[0]
        boss, stand = state.has(lead, Status.BOSS), lead.troop.infantry
        return lead.can("command"), lead.can("commissar"), not boss, not stand

    return min(names, key=place)


def plans(
    outlook: Outlook, group: Group, mission: Mission | None, movers: Sequence[Unit]
) -> Iterator[Plan]:
    state, order = outlook.state, outlook.state.orders[group.name]
    if group.lead.troop.flies:
        yield from flying.sorties(outlook, group, movers)
    elif order is Order.FALL_BACK:
        yield from _retreats(outlook, group, movers)
    elif group.riding and not group.afoot:
        if ferrying.gets_out(outlook, group, mission, group.at):
            yield from _manoeuvres(Scorer(outlook, group, mission), movers, order)
    else:
        seats = ferrying.lift_for(outlook, group, mission) if order is Order.CHARGE else ()
        if mission and seats and (plan := ferrying.mount_up(outlook, movers, seats, mission.goal)):
            yield plan
        most = gaits.limits(state, group.lead).most
        if site := storming.site_for(outlook, group, most):
            yield strides.stride(state, group.lead, site[1], engage=True, straight=True)
        yield from _manoeuvres(Scorer(outlook, group, mission), movers, order)
        if group.lead.troop.gargant and (foe := duties.nearest_enemy(state, group.lead)[1]):
            yield strides.stride(state, group.lead, state.poses[foe.id].at, engage=True)


def _retreats(outlook: Outlook, group: Group, movers: Sequence[Unit]) -> Iterator[Plan]:
    state = outlook.state
    party = [unit for unit in movers if unit.id in state.poses]
    if not party:
        return
    # Of the ways that stay on the table, those that end furthest from any enemy.
    ends = group.at + _WAYS * 1.4 * party[0].troop.move
    enemies = np.array([state.poses[unit.id].at for foe in outlook.foes for unit in foe.afoot])
    room = abs(ends[:, None] - enemies).min(axis=1, initial=999)
    room -= [3 * abs(at - ways.on_table(state, at, group.spread)) for at in ends.tolist()]
    for way in _WAYS[np.argsort(-room, kind="stable")[:4]].tolist():
        goals = {u: state.poses[u.id].at + way * 1.4 * u.troop.move for u in party}
        yield marches.March(state, party).close_up(goals)


def _manoeuvres(scorer: Scorer, movers: Sequence[Unit], order: Order) -> Iterator[Plan]:
    outlook, group, state = scorer.outlook, scorer.group, scorer.state
    drivers = [unit for unit in movers if unit.id in state.poses] if group.riding else []
    most = min(duties.budget_of(state, unit) for unit in drivers or movers)
    if drivers and order is Order.ADVANCE:
        most = ferrying.ride(most, group.lead.troop.move) + 2
    spots = scorer.spots(most / 2, most)
    place, fire = scorer.weigh(spots)
    worths = place + fire * (order is not Order.CHARGE)
    worths += ordering.open_to(scorer, spots, scorer.lengths(spots), most)
    worths[0] += _INERTIA
    if gaits.may_engage(state, movers[0]):
        rate = gaits.limits(state, group.lead).most / (group.lead.troop.move or 1)
        for gain, foe in scorer.charges(ordering.charge_reach(group, rate))[:2]:
            there = max(place[abs(spots - foe.at).argmin()], place[0])
            # A leader is worth more in command than in a fight.
            gain -= group.worth / 4 * bool(missions.followers_of(outlook, group))
            if gain > 0 and there + gain > worths.max():
                yield from charges(outlook, group, movers, foe)
    for _ in range(_TRIES):
        if np.isfinite(worths[best := int(worths.argmax())]):
            yield to_spot(outlook, group, scorer.mission, movers, complex(spots[best]))
            worths[abs(spots - spots[best]) < most / 5] = -np.inf


def charges(outlook: Outlook, group: Group, movers: Sequence[Unit], foe: Group) -> Iterator[Plan]:
    """Only those that make contact."""
    state = outlook.state
    foes = sorted(foe.afoot, key=lambda unit: abs(state.poses[unit.id].at - group.at))
    for doubling in (True, False):
        if group.lead.troop.giant:
            plan = strides.stride(state, group.lead, state.poses[foes[0].id].at, engage=True)
        elif group.riding and group.afoot:
            at = state.poses[foes[0].id].at
            near = at + 5 * (group.at - at) / (abs(group.at - at) or 1)
            plan = ride(outlook, group, movers, near, foes, doubling)
        else:
            plan = marches.charge(state, movers, foes, doubling=doubling)
        if not any(marches.touches(state, move) for move in plan):
            return
        yield plan


def to_spot(
    outlook: Outlook, group: Group, mission: Mission | None, movers: Sequence[Unit], spot: complex
) -> Plan:
    state, front = outlook.state, outlook.front(spot)
    if group.lead.troop.giant:
        return strides.stride(state, group.lead, spot, face=front)
    if group.riding and group.afoot:
        most = min(gaits.limits(state, unit).most for unit in group.afoot)
        near = abs(spot - group.at) < ferrying.ride(most, gaits.limits(state, group.lead).most) + 8
        if near and (
            ferrying.gets_out(outlook, group, mission, spot)
            or state.orders[group.name] is Order.ADVANCE
        ):
            return ride(outlook, group, movers, spot)
        movers = [unit for unit in movers if unit.id in state.poses]
    if not movers or (spot == group.at and group.stands and _is_settled(outlook, group)):
        return ()
    return _form_up(marches.March(state, movers), spot, front)


def _is_settled(outlook: Outlook, group: Group) -> bool:
    state = outlook.state
    return not group.riding and any(state.lies[unit.id].pieces for unit in group.afoot)


def _form_up(planner: marches.March, spot: complex, front: complex, most: float = np.inf) -> Plan:
    starts = {unit: planner.start_of(unit).at for unit in planner.waiting}
    spots = formations.places(planner.state, planner.waiting, spot, front)
    return planner.close_up(formations.allotted(starts, spots), most, front)


def ride(
    outlook: Outlook,
    group: Group,
    movers: Sequence[Unit],
    spot: complex,
    foes: Sequence[Unit] = (),
    doubling: bool = True,
) -> Plan:
    """The transports drive as far as leaves the stands time to get out, and perhaps to charge."""
    state, front = outlook.state, outlook.front(spot)
    vehicles = [unit for unit in movers if not unit.troop.infantry]
    plan: Plan = ()
    if vehicles:
        most = min(gaits.limits(state, unit).most for unit in vehicles)
        most = ferrying.ride(most, gaits.limits(state, group.lead).most)
        back = 0 if foes else 3 * (spot - front) / (abs(spot - front) or 1)
        plan = (
            _form_up(marches.March(state, vehicles), spot + back, front, most)
            if spot != group.at
            else ()
        )
    after = marches.after(state, plan)
    stands = [u for u in movers if u.troop.infantry and not gaits.why_still(after, u, {})]
    if not stands:
        return plan
    if foes:
        return plan + marches.charge(after, stands, foes, doubling=doubling)
    return plan + _form_up(marches.March(after, stands), spot, front)

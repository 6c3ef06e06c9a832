"""Giving orders: each is worth the best that the detachment could do under it."""

import math

import numpy as np

from geometry.kernels.layout import Floats, Points
from sim.games.epic2 import sight
from sim.games.epic2.tactician import ferrying, flying, storming
from sim.games.epic2.tactician.missions import Mission
from sim.games.epic2.tactician.outlook import Group, Outlook
from sim.games.epic2.tactician.scoring import Scorer
from sim.games.epic2.terms import Order, Status

_SHOOTS_FIRST = 1.5
_MISSILE = 1.5
"""What it gains to stand still for a missile that needs first fire orders."""
_HOPE = 0.5
_DUG_IN = 0.2
"""The share of its worth that a detachment gives up for good by leaving its foxholes."""
_MIGHT_GET_AWAY = 0.8
"""What a charge counts for while its target may yet move."""


def open_to(scorer: Scorer, spots: Points, lengths: Floats, most: float) -> Floats:
    """Nothing for the spots within a move, and minus infinity for the rest."""
    allowed, group = lengths <= most + 0.5, scorer.group
    if (hull := group.lead.troop.hull) and not hull.nimble:
        ahead = (spots - group.at) * scorer.state.poses[group.lead.id].heading.conjugate()
        allowed &= ahead.real >= -1e-6
    return np.where(allowed, 0.0, -math.inf)


def charge_reach(group: Group, rate: float = 2.0) -> float:
    """Stands that ride must keep enough of their move to get out and close."""
    lead = group.lead.troop
    if lead.figures.charge:
        return lead.figures.charge[1]
    if not (group.riding and group.afoot):
        return rate * lead.move - 5 * group.riding
    return ferrying.ride(2 * group.pace, rate * lead.move) - 3


def worth_of_orders(outlook: Outlook, group: Group, mission: Mission | None) -> dict[Order, float]:
    if group.lead.troop.flies:
        return {Order.CHARGE: float(bool(flying.quarry(outlook, group))), Order.ADVANCE: 0.5}
    scorer, lead = Scorer(outlook, group, mission), group.lead.troop
    carrier = scorer.body.troop if group.riding else lead
    step = carrier.move if group.riding else group.pace
    run = lead.figures.charge[1] if lead.figures.charge else 2 * step
    if group.riding:
        step = ferrying.ride(step, lead.move) + 2
    spots = scorer.spots(step, run)
    lengths, (place, fire) = scorer.lengths(spots), scorer.weigh(spots)
    standing = scorer.standing_fire()
    running = place + open_to(scorer, spots, lengths, run)
    worths = {
        Order.FIRST_FIRE: place[0] + _SHOOTS_FIRST * standing,
        Order.ADVANCE: (place + fire + open_to(scorer, spots, lengths, step)).max() - 0.01,
        Order.CHARGE: running.max() - 0.02 - lead.gargant,
    }
    if charges := scorer.charges(charge_reach(group), _HOPE):
        gain = _MIGHT_GET_AWAY * charges[0][0]
        there = place[abs(spots - charges[0][1].at).argmin()]
        worths[Order.CHARGE] = max(worths[Order.CHARGE], max(there, place[0]) + gain)
    if ferrying.lift_for(outlook, group, mission):
        worths[Order.CHARGE] += 2
    if site := storming.site_for(outlook, group, run):
        worths[Order.ADVANCE if site[0] < step else Order.CHARGE] += 2
    if standing and any(
        (group.lead.id, m) not in outlook.state.spent for m in lead.fitted("needs-first-fire")
    ):
        worths[Order.FIRST_FIRE] += _MISSILE
    if outlook.state.has(group.lead, Status.DUG_IN):
        worths[Order.FIRST_FIRE] += _DUG_IN * group.worth
    if _is_pinned(outlook, group):
        worths[Order.FIRST_FIRE] = math.inf
    return worths


def _is_pinned(outlook: Outlook, group: Group) -> bool:
    """Those that are held in a fight can at least shoot first."""
    held = [
        any(sight.pins(foe, unit) for foe in outlook.contacts.get(unit, ())) for unit in group.afoot
    ]
    return 2 * sum(held) > len(held)

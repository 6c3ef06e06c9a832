"""Strafing and bombing runs."""

from collections.abc import Iterator, Sequence

import numpy as np

from sim.engine.decisions import Decision
from sim.engine.rulings import Point, xy
from sim.games.epic2 import gaits, strides
from sim.games.epic2.forces import Unit
from sim.games.epic2.tactician import odds
from sim.games.epic2.tactician.laying import Stakes
from sim.games.epic2.tactician.outlook import Group, Outlook
from sim.games.epic2.tactician.valuation import BAND, BANDS
from sim.games.epic2.terms import Order, Plan, Status

_STAND_OFF = 14.0
"""From a flier's middle to where its flame is widest."""
_CAUTION = 0.12
_SIDES = np.exp(1j * np.radians(np.arange(0, 360, 45)))


def quarry(outlook: Outlook, group: Group) -> Group | None:
    """Enemy fliers that it could charge, and is nimble enough to beat."""
    most = 2 * group.pace * group.lead.can("nimble")
    prey = (f for f in outlook.foes if f.lead.troop.flies and not f.lead.can("nimble"))
    return next((foe for foe in prey if abs(foe.at - group.at) < most), None)


def sorties(outlook: Outlook, group: Group, movers: Sequence[Unit]) -> Iterator[Plan]:
    state, lead = outlook.state, group.lead
    if state.orders[group.name] is Order.CHARGE and (prey := quarry(outlook, group)):
        level = "high" if state.has(prey.lead, Status.HIGH) else "low"
        yield strides.fly(state, movers, prey.at, level, foes=prey.afoot)
    for end, target, level in _runs(outlook, group, lead)[:4]:
        yield strides.fly(state, movers, end, level, target)
    # With nothing in reach it keeps high, and heads for the enemy.
    for goal in (outlook.front(group.at), state.ground.corner / 2):
        yield strides.fly(state, movers, goal, "high", goal)


def _runs(outlook: Outlook, group: Group, lead: Unit) -> list[tuple[complex, complex, str]]:
    """Where to end, what to face and how high to fly, the best first."""
    state, tables, limits = outlook.state, outlook.tables, gaits.limits(outlook.state, lead)
    row, corner = tables.rows[lead.troop], state.ground.corner
    runs: list[tuple[complex, complex, str, float]] = []
    bombs = any(gun.fire.effect == "bombs" for gun in lead.troop.guns)
    for n, foe in enumerate(outlook.foes):
        if state.has(foe.lead, Status.HIGH):
            continue
        at = min((state.poses[unit.id].at for unit in foe.afoot), key=lambda at: abs(at - foe.at))
        far, way = abs(at - group.at), (at - group.at) / (abs(at - group.at) or 1)
        kills = min(len(group.units) * tables.fire[row, outlook.rows[n], 0], len(foe.units) / 2)
        gain = float(kills * outlook.prizes[n] * 0.7 ** outlook.shelters[n])
        ends = (
            (at + _STAND_OFF * _SIDES).tolist() if lead.can("nimble") else [at - _STAND_OFF * way]
        )
        runs += [(end, at, "low", gain) for end in ends]
        if bombs and far > 3:
            past = group.at + way * max(far + 9, limits.least + 1)
            runs += [(past, at, "low", 1.6 * gain), (past, at, "high", 0.9 * gain)]
    runs = [
        run
        for run in runs
        if limits.least < abs(run[0] - group.at) < limits.most - 2
        if 4 < run[0].real < corner.real - 4 and 4 < run[0].imag < corner.imag - 4
    ]
    if not runs:
        return []
    gaps = abs(np.array([run[0] for run in runs])[:, None] - outlook.places) - outlook.spreads
    gaps += 25 * np.array([run[2] == "high" for run in runs])[:, None]
    bands = np.clip(gaps / BAND, 0, BANDS - 1).astype(int)
    threat = tables.fire[outlook.rows, row, bands] @ outlook.numbers
    losses = group.worth * -np.expm1(-_CAUTION * threat / len(group.units))
    scores = np.array([run[3] for run in runs]) - 0.5 * losses
    return [runs[n][:3] for n in np.argsort(-scores, kind="stable").tolist()]


def best_bombs(outlook: Outlook, decision: Decision) -> Point | None:
    bomber = outlook.state.forces.units[str(decision.subject)]
    start, end = (complex(*each) for each in decision.facts["line"])
    radius, heading = decision.facts["radius"], (end - start) / abs(end - start)
    stakes = Stakes(outlook, bomber, bomber.troop.gun(decision.facts["mount"], None))
    middles = start + heading * np.arange(2 * radius, abs(end - start) - 2 * radius + 1e-9, 1.0)
    bombs = middles[:, None] + heading * 2 * radius * np.arange(-1, 2)
    gaps = abs(bombs[..., None] - stakes.places).min(axis=1)
    worths = odds.caught(gaps, radius + 1, False) @ stakes.worths
    return xy(complex(middles[worths.argmax()])) if worths.max(initial=0) > 0 else None

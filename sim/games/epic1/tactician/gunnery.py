"""Choosing targets, the moment to snap fire, and where to lay a template."""

from __future__ import annotations

from collections import defaultdict

from sim.engine.decisions import Decision
from sim.engine.errors import IllegalAnswerError
from sim.engine.rulings import Point
from sim.games.epic1 import templates
from sim.games.epic1.forces import Unit
from sim.games.epic1.snap_fire import Snap
from sim.games.epic1.tactician import princeps
from sim.games.epic1.tactician.outlook import Outlook
from sim.games.epic1.tactician.scoring import standing_at
from sim.games.epic1.targeting import Shot
from sim.games.epic1.terms import MarkerKind, Order

# An enemy that has yet to fire this turn is worth this much more as a target.
_STILL_TO_FIRE = 1.3
# A shot that is put off until the first fire segment may be lost to a later move.
_BIRD_IN_THE_BUSH = 1.1
# Crews value their own side's tanks under a template at this many enemies of the same worth.
FRIENDLY_FIRE = 1.1
# What a hidden set-up counter is taken to be worth, and the share of a building's garrison that
# each critical hit on the building counts for.
_UNKNOWN, _DEMOLITION = 120.0, 0.15


def best_shots(outlook: Outlook, decision: Decision) -> list[Shot]:
    """Mount by mount, the shot that adds most to the worth that the volley should destroy."""
    state, shots = outlook.state, dict(decision.facts["options"])
    assert decision.subject is not None
    firer = state.forces.units[decision.subject]
    survives: dict[str | None, float] = defaultdict(lambda: 1.0)
    dearest = max(map(outlook.worth, outlook.enemies), default=0.0)

    def gain(shot: Shot) -> float:
        chance: float = shots[shot]
        if firer.card.titan and princeps.held_back(outlook, firer, shot):
            return 0.0
        if shot.target is None:
            return max(chance, 1e-3) * dearest
        return chance * survives[shot.target] * _priority(outlook, firer, shot.target)

    declared: list[Shot] = []
    while shots:
        best = max(shots, key=gain)
        if gain(best) <= 0 or not decision.allows([*declared, best]):
            del shots[best]
            continue
        declared.append(best)
        survives[best.target] *= 1 - shots[best]
        shots = {shot: chance for shot, chance in shots.items() if shot.mount != best.mount}
    return declared


def _priority(outlook: Outlook, firer: Unit, model: str) -> float:
    state = outlook.state
    if model in state.markers:
        return _UNKNOWN / 20
    if model not in state.poses:
        counters = state.markers_of(MarkerKind.COUNTER, state.forces.enemy(firer.side))
        inside = sum(outlook.worth(u) for u in state.occupants(model) if u.side != firer.side)
        inside += _UNKNOWN * sum(counter.building == model for counter in counters)
        return inside * (0.0 if model == state.scenario.data.objective else _DEMOLITION)
    target = state.forces.units[model]
    waiting = (
        outlook.fires_after(target, firer) and model not in state.snapped and outlook.armed(target)
    )
    return outlook.worth(target) * outlook.frailty(target) * (_STILL_TO_FIRE if waiting else 1.0)


def best_snap(outlook: Outlook, decision: Decision) -> Snap | None:
    """Snap fire only where that beats waiting for the first fire segment, and its bonus."""
    outlook = Outlook(outlook.state.copy(), outlook.side)  # the mover is tried at its path's end
    state, options = outlook.state, decision.facts["options"]
    assert decision.subject is not None
    mover, end = state.forces.units[decision.subject], decision.facts["path"][-1]
    rams = state.order_of(mover) is Order.CHARGE and any(
        abs(state.poses[unit.id].at - end.at) < unit.card.reach + mover.card.reach
        for unit in state.units_of(outlook.side)
    )
    # A stand that is engaged may still fire first at its attacker, but a ram is over by then.
    if state.table.holds(end.at) and not (rams and not mover.card.infantry):
        state.place(mover.id, end)
    else:
        state.lift(mover.id)

    waiting = {}
    for model in dict.fromkeys(snap.model for snap in options):
        watcher = state.forces.units[model]
        ends = standing_at(state, [watcher], [[state.poses[model]]])
        waiting[model] = (
            _BIRD_IN_THE_BUSH * outlook.weigh([watcher], Order.FIRST_FIRE, ends)[0][0, 0]
        )
    gains = {
        snap: chance * outlook.worth(mover) * outlook.frailty(mover) - waiting[snap.model]
        for snap, chance in options.items()
    }
    worthwhile = sorted((s for s in gains if gains[s] > 0), key=lambda snap: -gains[snap])
    # Of each watcher's best moment the earliest is taken, since the others come round again.
    best: dict[str, Snap] = {}
    for snap in worthwhile:
        if snap.model not in best and decision.allows(snap):
            best[snap.model] = snap
    return min(best.values(), key=lambda snap: snap.mark, default=None)


def best_aim(outlook: Outlook, decision: Decision) -> Point | None:
    """The aim likeliest to hit the most enemy worth, less that of friends. It may hold fire."""
    state, gun = outlook.state, decision.facts["gun"]
    assert decision.subject is not None
    firer = state.forces.units[decision.subject]
    values: dict[Point, float] = {}
    for aim in templates.likely_aims(state, firer, gun, gun.template, decision.facts["marks"]):
        try:
            placing = templates.place(state, firer, gun, gun.template, aim)
        except IllegalAnswerError:
            continue
        band = int(placing.range > gun.fire.ranges[0]) % len(gun.fire.ranges)
        values[aim] = (7 - min(gun.fire.to_hit[band], 6)) * sum(
            outlook.worth(unit)
            * outlook.frailty(unit)
            * (-FRIENDLY_FIRE if unit.side == firer.side else 1)
            for unit in placing.under
        )
    ranked = sorted((aim for aim in values if values[aim] > 0), key=lambda aim: -values[aim])
    return next(filter(decision.allows, ranked), None)

"""Laying templates: over the most worth of enemies, and the least of friends."""

from collections.abc import Sequence

import numpy as np

from geometry.kernels.layout import Floats, Points
from sim.engine.decisions import Decision
from sim.engine.rulings import Point, xy
from sim.games.epic2 import barrages, dice, placing, templates
from sim.games.epic2.forces import Unit
from sim.games.epic2.tactician import odds
from sim.games.epic2.tactician.outlook import Outlook
from sim.games.epic2.tactician.valuation import SHIELD, death_chance
from sim.games.epic2.terms import Status
from sim.games.epic2.troops import Gun

_FRIEND = -1.5
_PINNED = 0.3
"""The share of a stand's worth that a turn in the wind blast costs."""
_AROUND = np.exp(1j * np.radians(np.arange(0, 360, 30)))


class Stakes:
    """What it would gain to have each model on the table under a weapon's template."""

    def __init__(self, outlook: Outlook, firer: Unit, gun: Gun, battery: int = 1) -> None:
        state, fire = outlook.state, gun.fire
        self._outlook, self._gun, self._known = outlook, gun, dict[tuple[object, ...], float]()
        self._score = dice.barrage_score(fire.points * battery) if fire.points else fire.to_hit
        self.units = [
            unit
            for unit in map(state.forces.units.__getitem__, state.poses)
            if not state.has(unit, Status.HIGH) and (unit is not firer or fire.points)
        ]
        self.places: Points = np.array([state.poses[unit.id].at for unit in self.units], complex)
        self.worths: Floats = np.array([self._stake(unit) for unit in self.units])
        self.margins: Floats = np.array([u.troop.giant and u.troop.radius for u in self.units])

    def _stake(self, unit: Unit) -> float:
        outlook, state = self._outlook, self._outlook.state
        kinds = tuple(piece.kind for piece in state.lies[unit.id].pieces)
        key = unit if unit.troop.giant else unit.troop, kinds, state.has(unit, Status.DUG_IN)
        if key not in self._known:
            self._known[key] = self._harm(unit, *key[1:])
        sign = _FRIEND if state.side_of(unit) == outlook.side else 1.0
        return sign * self._known[key] * outlook.worth(unit)

    def _harm(self, unit: Unit, kinds: tuple[str, ...], dug_in: bool) -> float:
        state, fire, troop = self._outlook.state, self._gun.fire, unit.troop
        if fire.effect == "wind-blast":
            return _PINNED * (not (troop.giant or troop.basic_save))
        if fire.effect == "vortex":
            return 0.7 if troop.giant else 1.0
        grounds = [state.ground.kinds[kind] for kind in kinds]
        cover = min((each.cover for each in grounds), default=0)
        cover *= "ignores-cover" not in self._gun.rules
        hit = dice.hit_chance(self._score - cover + dug_in) if self._score else 1.0
        if not troop.giant:
            shelter = next((each.shelter for each in grounds if each.shelter), None)
            return hit * death_chance(troop, fire.save, shelter)
        shields = state.conditions[unit.id].shields
        through = odds.aims(troop, "front", fire.save)[troop.grids["front"].centre]
        if fire.effect == "ball":
            return SHIELD * shields + odds.wound(troop, "legs")
        return hit * (SHIELD if shields else through) * (fire.effect != "lifta-droppa")

    def under(self, aims: Points, radius: float, scatters: bool = False) -> Floats:
        gaps = abs(aims[:, None] - self.places) - self.margins
        return np.asarray(odds.caught(gaps, radius, scatters) @ self.worths)


def best_burst(
    stakes: Stakes, targets: Sequence[Unit], blind: Sequence[bool], outlook: Outlook, gun: Gun
) -> tuple[float, Unit, complex]:
    """What the best shot is worth, the target that is seen for it, and the point to aim at.

    A template at a `blind` target scatters.
    """
    state = outlook.state
    radius = state.forces.data.templates[gun.fire.template].width / 2
    centres = np.array([state.poses[unit.id].at for unit in targets])
    shifts = np.concatenate([[0], _AROUND * radius * 0.85, _AROUND[::2] * radius * 0.45])
    direct, wild = (stakes.under(centres, 1.5 * radius, each) for each in (False, True))
    scatters = np.array(blind) | ("scatters" in gun.rules)
    best = -np.inf, targets[0], 0j
    for n in np.argsort(-np.where(scatters, wild, direct), kind="stable")[:3].tolist():
        mates = stakes.places[abs(stakes.places - centres[n]) < 2 * radius - 0.05]
        aims = np.concatenate([centres[n] + shifts, (centres[n] + mates) / 2])
        worths = stakes.under(aims, radius - 0.01, bool(scatters[n]))
        if worths.max() > best[0]:
            best = float(worths.max()), targets[n], complex(aims[worths.argmax()])
    return best


def flame_worth(
    outlook: Outlook, stakes: Stakes, firer: Unit, gun: Gun, aim: complex | None
) -> float:
    state = outlook.state
    flame, level = barrages.flame_of(state, firer, gun, aim), barrages.level_of(state, firer)
    worths = dict(zip(stakes.units, stakes.worths.tolist(), strict=True))
    return sum(
        worths.get(unit, 0.3 * outlook.worth(unit) * (1 if unit.side != firer.side else _FRIEND))
        for unit in templates.models_under(state, flame, level=level)
        if unit is not firer
    )


def _stakes_for(outlook: Outlook, decision: Decision, effect: str) -> Stakes:
    firer = outlook.state.forces.units[str(decision.subject)]
    return Stakes(outlook, firer, next(g for g in firer.troop.guns if g.fire.effect == effect))


def best_chain(outlook: Outlook, decision: Decision) -> tuple[Point, ...]:
    """Each further missile where it catches most, or else where it leads towards more."""
    stakes, radius = _stakes_for(outlook, decision, "salvo"), decision.facts["radius"]
    laid = np.array([complex(*decision.facts["first"])])
    for _ in range(decision.facts["count"]):
        spots = (laid[:, None] + 2 * radius * _AROUND).ravel()
        spots = spots[abs(spots[:, None] - laid).min(axis=1) > 2 * radius - 0.01]
        worths = stakes.under(spots, radius)
        lure = np.maximum(stakes.worths, 0) / (abs(spots[:, None] - stakes.places) + 1)
        best = int((worths + 0.01 * lure.sum(axis=1)).argmax())
        if worths[best] < 0:
            break
        laid = np.append(laid, spots[best])
    return tuple(xy(at) for at in laid[1:].tolist())


def best_drop(outlook: Outlook, decision: Decision) -> Point:
    spots = complex(*decision.facts["from"]) + placing.spiral(decision.facts["within"] - 0.1, 1.5)
    worths = _stakes_for(outlook, decision, "lifta-droppa").under(
        spots, decision.facts["radius"], True
    )
    return xy(complex(spots[worths.argmax()]))

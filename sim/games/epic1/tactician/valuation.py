"""What each model is worth in one battle: its points, corrected for the harm that it can do."""

from collections import Counter
from functools import lru_cache

import numpy as np

from geometry.kernels.layout import Floats
from sim.games.epic1.cards import Card
from sim.games.epic1.forces import Forces
from sim.games.epic1.odds import Cover, Posture, Stance
from sim.games.epic1.scenario import Scenario

SPLASH = 0.4
"""How many of a target's mates a template catches, for each of the first two."""

# The ranges at which firepower is sampled, and how far it may move a card's worth from its points.
_RANGES = (15.0, 30.0, 45.0)
_LEAST, _MOST = 0.6, 2.0
# A convoy model that must get through counts as this many times its battle rating.
_CARGO = 6.0
# Where only vehicles decide the battle, a stand counts for its firepower alone.
_UNCOUNTED = 0.8


@lru_cache(maxsize=16)
def worths_of(scenario: Scenario) -> dict[str, float]:
    """Of each model by itself, with no commander or passengers."""
    factors, worths = _corrections(scenario.forces), {}
    for unit in scenario.forces.units.values():
        worth = max(unit.card.rating, 1) * factors[unit.side, unit.card]
        if scenario.rules_for(unit.side).must_escape(unit.card.id) and not unit.card.titan:
            worth *= _CARGO
        if unit.card.infantry and scenario.data.only_vehicles_count:
            worth *= _UNCOUNTED
        worths[unit.id] = worth
    return worths


@lru_cache(maxsize=32)
def worths_by_figure(scenario: Scenario, side: str) -> Floats:
    """The same for the kernels, with nothing for the enemy's models."""
    units = scenario.forces.units.values()
    return np.array([worths_of(scenario)[unit.id] * (unit.side == side) for unit in units])


def _corrections(forces: Forces) -> dict[tuple[str, Card], float]:
    """For each side's cards, a factor on points. A Titan's stand, as they buy shields too."""
    counts = Counter((unit.side, unit.card) for unit in forces.units.values())
    small = [(side, card) for side, card in counts if not card.titan]
    harm = {
        (side, card): sum(
            count * target.rating * _firepower(forces, card, target)
            for (owner, target), count in counts.items()
            if owner != side
        )
        for side, card in small
    }
    factors = dict.fromkeys(counts, 1.0)
    for side in forces.sides:
        own = [each for each in small if each[0] == side]
        points = sum(counts[each] * max(each[1].rating, 1) for each in own)
        if total := sum(counts[each] * harm[each] for each in own):
            for each in own:
                earned = harm[each] / max(each[1].rating, 1) * points / total
                factors[each] = min(max(earned**0.5, _LEAST), _MOST)
    return factors


def _firepower(forces: Forces, card: Card, target: Card) -> float:
    """The kills that a volley on first fire should make, summed over a few ranges."""
    odds, best = forces.armoury.arms.odds, dict[tuple[str, float], float]()
    for gun in forces.armoury.guns[card.id]:
        for distance in (each for each in _RANGES if each <= gun.fire.ranges[-1]):
            band = int(distance > gun.fire.ranges[0])
            kills = odds[
                gun.index, Stance.FIRST_FIRE, target.index, band, Cover.SOFT, Posture.UPRIGHT
            ]
            kills *= 1 + 2 * SPLASH * bool(gun.template)
            best[gun.mount.id, distance] = max(
                best.get((gun.mount.id, distance), 0.0), float(kills)
            )
    return sum(best.values())

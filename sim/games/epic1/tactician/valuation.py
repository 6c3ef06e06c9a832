"""What each card is worth in one battle: its points, corrected for the harm that it can do."""

from collections import Counter
from functools import lru_cache

from sim.games.epic1.cards import Card
from sim.games.epic1.forces import Forces
from sim.games.epic1.odds import Cover, Posture, Stance

SPLASH = 0.4
"""How many of a target's mates a template catches, for each of the first two."""

# The ranges at which firepower is sampled, and how far it may move a card's worth from its points.
_RANGES = (15.0, 30.0, 45.0)
_LEAST, _MOST = 0.6, 2.0


@lru_cache(maxsize=16)
def corrections(forces: Forces) -> dict[tuple[str, Card], float]:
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

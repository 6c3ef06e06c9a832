"""Places in a crowded zone that has no room for a block: each model in any gap near the last."""

from collections.abc import Sequence

import numpy as np
import shapely

from geometry import TOLERANCE, Pose
from sim.engine.errors import IllegalAnswerError
from sim.engine.spread import spread
from sim.games.epic1.cards import Card
from sim.games.epic1.forces import Unit
from sim.games.epic1.kernels.formations import CHAIN
from sim.games.epic1.sites import Site
from sim.games.epic1.state import State

_GAPS, _MOST_TRIES = 2000, 20_000


def squeezed(state: State, units: Sequence[Unit], site: Site, facing: float) -> tuple[Pose, ...]:
    """A pose for each model, or none. The search is bounded, so it spares itself what must fail."""
    spots = np.array([site.zone.spot(*spread(n)) for n in range(_GAPS)])
    places = [Pose(z.real, z.imag, (facing + 90 * n) % 360) for n, z in enumerate(spots.tolist())]
    kinds, tries = {unit.card: unit for unit in units}, iter(range(_MOST_TRIES))
    cores = {card: _core(card) for card in kinds}
    free, sifted = {card: np.ones(_GAPS, bool) for card in kinds}, False
    for first in range(_GAPS):
        trial, near, room = state.copy(), np.arange(_GAPS) == first, np.full(_GAPS, np.inf)
        for unit in units:
            likely = np.flatnonzero(near & free[unit.card] & (room >= cores[unit.card] - TOLERANCE))
            tried = (places[n] for n, _ in zip(likely, tries, strict=False))
            if (pose := next((p for p in tried if _fits(site, trial, unit, p)), None)) is None:
                break
            near = (apart := abs(spots - pose.at)) <= CHAIN
            room = room if unit.id in trial.inside else np.minimum(room, apart - cores[unit.card])
        else:
            return tuple(trial.poses[unit.id] for unit in units)
        # Most searches end with their first chain, and need not know which places are free.
        if unit is not units[0] and not sifted:
            sifted = True
            for card, each in kinds.items():
                free[card][:] = [_fits(site, state.copy(), each, pose) for pose in places]
    return ()


def _core(card: Card) -> float:
    """The radius of the largest circle about a model's centre that is all within it."""
    centre = shapely.Point(0, 0)
    if card.radius:
        return card.radius
    return card.outline.boundary.distance(centre) if card.outline.contains(centre) else -np.inf


def _fits(site: Site, trial: State, unit: Unit, pose: Pose) -> bool:
    """Put a model down if it may set up there."""
    try:
        site.put(trial, unit, pose)
    except IllegalAnswerError:
        trial.lift(unit.id)
        return False
    return True

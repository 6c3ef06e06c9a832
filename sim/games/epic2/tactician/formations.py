"""A place for each model of a detachment: in cover where there is any, and otherwise in ranks."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from sim.games.epic2.forces import Unit
from sim.games.epic2.state import State
from sim.games.epic2.tactician.cover import POST, cover_of

_GAP, _WIDEST = 1.3, 6


def ranks(units: Sequence[Unit], centre: complex, heading: complex) -> list[complex]:
    """The front rank first, and each from its middle outwards. Few fit under one barrage."""
    if not units:
        return []
    pitch = 2 * max(unit.troop.reach for unit in units) + _GAP
    deep = math.ceil(len(units) / _WIDEST)
    wide, found = math.ceil(len(units) / deep), []
    for rank in range(deep):
        count = min(wide, len(units) - rank * wide)
        files = sorted((n - (count - 1) / 2 for n in range(count)), key=abs)
        found += [centre + heading * pitch * complex((deep - 1) / 2 - rank, n) for n in files]
    return found


def places(state: State, units: Sequence[Unit], centre: complex, front: complex) -> list[complex]:
    """For its stands, and then for its vehicles, which wait behind them."""
    heading = (front - centre) / abs(front - centre) if front != centre else 1 + 0j
    stands = [unit for unit in units if unit.troop.infantry]
    found = _in_cover(state, stands, centre, front) if stands else []
    middle = sum(found) / len(found) - 5 * heading if found else centre
    found += ranks(stands[len(found) :], middle, heading)
    behind = sum(found) / len(found) - 5 * heading if found else centre
    return found + ranks([unit for unit in units if not unit.troop.infantry], behind, heading)


def _in_cover(
    state: State, stands: Sequence[Unit], centre: complex, front: complex
) -> list[complex]:
    cover, name = cover_of(state.ground), stands[0].detachment
    quality, gaps = cover.facing(front), abs(cover.slots - centre)
    near = np.flatnonzero((quality > 0) & (gaps < POST + len(stands) / 3))
    if not len(near):
        return []
    units = state.forces.units
    taken = np.array([pose.at for m, pose in state.poses.items() if units[m].detachment != name])
    slots = cover.slots[near[np.argsort(gaps[near] - 2 * quality[near], kind="stable")]]
    free = slots[abs(slots[:, None] - taken).min(axis=1, initial=99) > 2.4].tolist()
    found: list[complex] = free[:1]
    while len(found) < len(stands):
        linked = (s for s in free if 0 < min(abs(s - each) for each in found) < 6.4)
        if (slot := next(linked, None)) is None:
            break
        found.append(slot)
    return found


def allotted(starts: Mapping[Unit, complex], spots: Sequence[complex]) -> dict[Unit, complex]:
    """Each model takes the place most like its own in the detachment, so few paths cross."""
    found, left = {}, list(spots)
    for infantry in (True, False):
        waiting = [unit for unit in starts if unit.troop.infantry == infantry]
        own, left = left[: len(waiting)], left[len(waiting) :]
        shift = (sum(own) - sum(starts[unit] for unit in waiting)) / max(len(own), 1)
        for spot in reversed(own):
            unit = min(waiting, key=lambda unit: abs(starts[unit] + shift - spot))
            waiting.remove(unit)
            found[unit] = spot
    return found

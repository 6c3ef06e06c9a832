"""The 6 cm chain ("Vehicle Detachments", "Command Control in Buildings")."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from geometry import TOLERANCE
from geometry.batches import with_scratch
from geometry.kernels.figures import longest_link
from geometry.kernels.layout import SHAPE
from sim.games.epic1.field import Field
from sim.games.epic1.forces import Unit
from sim.games.epic1.kernels.formations import CHAIN

RULE = "Vehicle Detachments"


class Link(NamedTuple):
    """The widest gap that a detachment's chain must bridge."""

    gap: float
    ends: tuple[str, ...] = ()

    @property
    def broken(self) -> bool:
        return self.gap > CHAIN + TOLERANCE

    def __str__(self) -> str:
        return f"{' and '.join(self.ends)} are {self.gap:.2f} cm apart, limit {CHAIN:g} cm"


def weakest_link(field: Field, units: Sequence[Unit]) -> Link:
    """A building or a transport counts for the stands in it. A lone survivor is in formation."""
    names: dict[int, str] = {}
    for unit in units:
        if unit.id in field.inside:
            names.setdefault(~field.town.index[field.inside[unit.id]], unit.id)
        else:
            body = field.forces.units[field.aboard.get(unit.id, unit.id)]
            names.setdefault(body.figure, body.id)
    count = len(names)
    if count < 2:
        return Link(0.0)
    room = np.empty(count, SHAPE), np.empty(count, np.int64), np.empty(count)
    members, ends = np.array(list(names), np.int64), list(names.values())
    gap, one, other = with_scratch(longest_link, field.board.layout, members, *room)
    return Link(float(gap), (ends[min(one, other)], ends[max(one, other)]))


def chains_to_keep(field: Field, detachment: str, on_foot: bool = False) -> dict[str, Link]:
    """The weakest link of a detachment's own chain, and of each that it carries stands of.

    Carried stands' mates who are `on_foot` count only if asked for: they make their own moves.
    """
    members = field.survivors(detachment)
    carried = {stand.detachment for unit in members for stand in field.passengers(unit)}
    chains = {detachment: members} | {
        name: [stand for stand in field.survivors(name) if on_foot or stand.id in field.aboard]
        for name in sorted(carried)
    }
    return {name: weakest_link(field, units) for name, units in chains.items()}


def link_to_keep(field: Field, detachment: str, on_foot: bool = False) -> Link:
    if not field.aboard:
        return weakest_link(field, field.members(detachment))
    return max(chains_to_keep(field, detachment, on_foot).values())

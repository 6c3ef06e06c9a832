"""One side's picture of the battle: each detachment as one body, and how they bear on another."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray

from geometry import Pose
from geometry.kernels.layout import Floats, Points
from sim.games.epic2 import sight
from sim.games.epic2.forces import Unit
from sim.games.epic2.state import State
from sim.games.epic2.tactician import valuation
from sim.games.epic2.tactician.cover import cover_of
from sim.games.epic2.terms import MarkerKind, Order, Status

# Sight is judged between points this far short of two middles, which looks out of woods.
_RIM = 2.5
_LOW, _TALL = 1.0, 3.5


@dataclass(eq=False)
class Group:
    """What is left of a detachment."""

    name: str
    units: list[Unit]
    afoot: list[Unit]
    """Those that are not aboard a transport."""
    at: complex
    spread: float
    worth: float

    @property
    def lead(self) -> Unit:
        return self.units[0]

    @cached_property
    def stands(self) -> list[Unit]:
        return [unit for unit in self.units if unit.troop.infantry]

    @property
    def riding(self) -> bool:
        """Whether most of its stands are aboard."""
        return 2 * (len(self.units) - len(self.afoot)) > len(self.stands)

    @property
    def pace(self) -> float:
        return min(unit.troop.move for unit in (self.riding and self.afoot) or self.units)

    @property
    def reach(self) -> float:
        return max((gun.reach for gun in self.lead.troop.guns), default=0.0)


class Outlook:
    """Good for as long as nothing on the table changes."""

    def __init__(self, state: State, side: str) -> None:
        self.state, self.side, self.enemy = state, side, state.forces.enemy(side)

    @cached_property
    def worths(self) -> list[float]:
        return valuation.worths(self.state)

    def worth(self, unit: Unit) -> float:
        """With its passengers."""
        riders = self.state.passengers(unit) if unit.troop.figures.carries else ()
        return self.worths[unit.figure] + sum(self.worths[each.figure] for each in riders)

    def _groups(self, side: str) -> dict[str, Group]:
        state, worths, found = self.state, self.worths, {}
        poses, aboard = state.poses, state.aboard
        for name in state.forces.detachments:
            if state.owner(name) == side and (units := state.survivors(name)):
                places = [poses[aboard.get(unit.id, unit.id)].at for unit in units]
                at = sum(places) / len(places)
                spread = sum(abs(each - at) for each in places) / len(places)
                afoot = [unit for unit in units if unit.id in poses]
                worth = sum(worths[unit.figure] for unit in units)
                found[name] = Group(name, units, afoot, at, spread + units[0].troop.reach, worth)
        return found

    @cached_property
    def own(self) -> dict[str, Group]:
        return self._groups(self.side)

    @cached_property
    def foes(self) -> list[Group]:
        return [group for group in self._groups(self.enemy).values() if group.afoot]

    @cached_property
    def places(self) -> Points:
        """Of the foes."""
        return np.array([foe.at for foe in self.foes], complex)

    @cached_property
    def spreads(self) -> Floats:
        return np.array([foe.spread for foe in self.foes])

    @cached_property
    def numbers(self) -> Floats:
        return np.array([len(foe.units) for foe in self.foes], float)

    @cached_property
    def prizes(self) -> Floats:
        """What one model of each foe is worth."""
        return np.array([foe.worth / len(foe.units) for foe in self.foes])

    @cached_property
    def tables(self) -> valuation.Tables:
        return valuation.tables_of(self.state.forces)

    @cached_property
    def rows(self) -> list[int]:
        """Each foe is taken to be all of the type that stands for it."""
        return [self.tables.rows[foe.afoot[0].troop] for foe in self.foes]

    @cached_property
    def shelters(self) -> Floats:
        """What each foe's cover takes off a roll to hit."""
        state, kinds = self.state, self.state.ground.kinds
        return np.array(
            [
                state.has(unit, Status.DUG_IN)
                - min((kinds[piece.kind].cover for piece in state.lies[unit.id].pieces), default=0)
                for unit in (foe.afoot[len(foe.afoot) // 3] for foe in self.foes)
            ]
        )

    @cached_property
    def closing(self) -> Floats:
        """How much nearer each foe is expected to come before the shooting starts."""
        state = self.state
        if state.orders_shown and state.first_player != self.side:
            return np.zeros(len(self.foes))
        shares = {None: 0.6, Order.CHARGE: 1.4, Order.ADVANCE: 0.6, Order.COMMAND: 0.6}
        return np.array(
            [min(f.pace, 20) * shares.get(state.orders.get(f.name), 0.0) for f in self.foes]
        )

    @cached_property
    def contacts(self) -> dict[Unit, list[Unit]]:
        return sight.contacts(self.state)

    @cached_property
    def objectives(self) -> list[tuple[complex, str]]:
        """Where each is, and who holds it."""
        return [(m.pose.at, m.side) for m in self.state.markers_of(MarkerKind.OBJECTIVE)]

    def front(self, at: complex) -> complex:
        """The point that something should face: the enemy's middle, the nearest counting most."""
        if not self.foes:
            return at + 100 * Pose(0, 0, self.state.edges[self.side].inward).heading
        weights = self.prizes * self.numbers / (abs(self.places - at) + 10) ** 3
        return complex(weights @ self.places / weights.sum())

    def visible(self, group: Group, spots: Points) -> Floats:
        """Roughly whether each spot sees each foe: by one line, and two classes of height."""
        state, lead = self.state, group.lead.troop
        lines = self.places - spots[:, None]
        lengths = abs(lines) + 1e-6
        ends = np.empty((*lines.shape, 2), complex)
        ends[..., 0] = spots[:, None] + lines * np.minimum(_RIM / lengths, 0.5)
        ends[..., 1] = self.places - lines * np.minimum((_RIM + self.spreads / 2) / lengths, 0.4)
        segments, walls = ends.view(float).reshape(-1, 4), state.ground.walls
        blocked = walls.blocks(segments, above=_TALL).reshape(lines.shape)
        if lead.height < _TALL:
            raised = shapely.contains_xy(cover_of(state.ground).hills, spots.real, spots.imag)
            low = ~raised[:, None] & self._low
            blocked |= low & walls.blocks(segments, above=_LOW).reshape(lines.shape)
        return np.where(blocked, 0.15, 1.0)

    @cached_property
    def _low(self) -> NDArray[np.bool_]:
        return np.array(
            [sight.stance(self.state, foe.afoot[0])[4] < 2.5 for foe in self.foes], bool
        )

"""What is on the table."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self, TypeVar

from geometry import Board, Pose
from geometry.batches import with_scratch
from sim.games.epic1.forces import Forces, Unit
from sim.games.epic1.kernels import kinds
from sim.games.epic1.kernels.contacts import share_within
from sim.games.epic1.terms import Marker, MarkerKind, Order, Status
from sim.games.epic1.titans.chassis import Condition
from sim.games.epic1.town import Town, town_of
from terrain import Table, TableError

Value = TypeVar("Value")

# The shape and kind bits of each marker that has a figure.
_MARKER_FIGURES = {
    MarkerKind.COUNTER: ("counter", kinds.BARRIER),
    MarkerKind.BLIND: ("cloud", kinds.SCREEN),
    MarkerKind.STASIS: ("field", kinds.SCREEN | kinds.BARRIER),
    MarkerKind.VORTEX: ("field", kinds.BARRIER),
}


def without(mapping: Mapping[str, Value], *keys: str) -> dict[str, Value]:
    return {key: value for key, value in mapping.items() if key not in keys}


@dataclass(eq=False)
class Field:
    """Models on a table, with their orders: all that a ruling needs.

    A `Mapping` is replaced and never changed, so that copies can share it.
    """

    forces: Forces
    table: Table
    board: Board
    poses: dict[str, Pose] = field(default_factory=dict)
    """Of the models on the table."""
    orders: dict[str, Order] = field(default_factory=dict)
    """By detachment. A view leaves out the enemy's until they are revealed."""
    inside: Mapping[str, str] = field(default_factory=dict)
    """The building that each stand is in."""
    aboard: Mapping[str, str] = field(default_factory=dict)
    """The vehicle that carries each stand."""
    statuses: Mapping[Status, frozenset[str]] = field(default_factory=dict)
    markers: Mapping[str, Marker] = field(default_factory=dict)
    titans: Mapping[str, Condition] = field(default_factory=dict)
    clinches: frozenset[frozenset[str]] = frozenset()
    """The pairs of Titans that have already fought a turn of their close combat."""
    used: frozenset[tuple[str, str]] = frozenset()
    """Each model and mount that has fired this turn, where Titans or objectives need to know."""
    plasma: Mapping[str, str] = field(default_factory=dict)
    """The setting on which each of those has fired plasma."""
    point_blank: bool = False
    """Whether the fire of the moment comes from inside a Titan's shields."""

    def __post_init__(self) -> None:
        chassis = ((unit.id, unit.card.titan) for unit in self.forces.units.values())
        self.titans = {model: Condition(own.shields) for model, own in chassis if own}

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__.copy()
        twin.board, twin.poses, twin.orders = self.board.copy(), dict(self.poses), dict(self.orders)
        return twin

    @property
    def town(self) -> Town:
        return town_of(self.table)

    @property
    def only_titans(self) -> bool:
        """Whether the battle is one of Adeptus Titanicus alone."""
        return len(self.titans) == len(self.forces.units)

    def place(self, model: str, pose: Pose, building: str | None = None) -> None:
        unit = self.forces.units[model]
        kind = self.forces.kind(unit)
        if unit.card.infantry:
            if self.inside.get(model) != building:
                others = without(self.inside, model)
                self.inside = others | {model: building} if building else others
            if model in self.aboard:
                self.aboard = without(self.aboard, model)
            kind |= self.room_bits(building)
            if self.has(unit, Status.BROKEN_IN) or self.in_rubble(pose.at):
                kind |= kinds.HARD_COVER
        elif unit.card.titan:
            working = self.titans[model].works
            kind |= sum(
                kinds.SILENT << n for n, m in enumerate(unit.card.mounts) if not working(m.location)
            )
            self.board.place(self.forces.legs[model], pose, kinds.LEGS | self.forces.bit(unit.side))
        if self.has(unit, Status.HIDING) or self.has(unit, Status.FROZEN):
            kind |= kinds.UNSEEN
        self.poses[model] = pose
        self.board.place(unit.figure, pose, kind)

    def room_bits(self, building: str | None) -> int:
        if building is None:
            return 0
        return kinds.INSIDE | kinds.HARD_COVER | kinds.HOME * (self.town.index[building] + 1)

    def in_rubble(self, point: complex) -> bool:
        layout, rubble = self.board.layout, self.town.rubble
        return bool(len(rubble) and with_scratch(share_within, layout, rubble, point, point))

    def lift(self, model: str) -> None:
        """Take a model off the table, or out of its transport."""
        self.poses.pop(model, None)
        self.board.remove(self.forces.units[model].figure)
        if model in self.titans:
            self.board.remove(self.forces.legs[model])
        self.inside, self.aboard = without(self.inside, model), without(self.aboard, model)

    def embark(self, stand: str, vehicle: str) -> None:
        self.lift(stand)
        self.aboard = {**self.aboard, stand: vehicle}

    def set_table(self, table: Table) -> None:
        self.table, self.board = table, self.forces.board(table)
        for model, pose in self.poses.items():
            self.place(model, pose, self.inside.get(model))
        for marker in self.markers.values():
            self.put_marker(marker)

    def has(self, unit: Unit, status: Status) -> bool:
        return unit.id in self.statuses.get(status, ())

    def is_frozen(self, unit: Unit) -> bool:
        """Whether a model is in stasis, or rides in one that is."""
        return self.aboard.get(unit.id, unit.id) in self.having(Status.FROZEN)

    def having(self, status: Status) -> frozenset[str]:
        return self.statuses.get(status, frozenset())

    def set_status(self, status: Status, models: Iterable[str]) -> None:
        """Give a status to just these models."""
        before, now = self.having(status), frozenset(models)
        self.statuses = {**self.statuses, status: now}
        for model in (before ^ now) & self.poses.keys():
            self.place(model, self.poses[model], self.inside.get(model))

    def put_marker(self, marker: Marker) -> Marker:
        """Put a marker down, or move it."""
        if marker.kind is MarkerKind.HULK:
            self.board.place(marker.figure, marker.pose, kinds.TITAN)
            self.board.place(
                self.forces.legs[self.forces.ids[marker.figure]], marker.pose, kinds.LEGS
            )
        elif marker.kind in _MARKER_FIGURES:
            shape, bits = _MARKER_FIGURES[marker.kind]
            if marker.figure < 0:
                taken = {each.figure for each in self.markers.values()}
                spare = self.forces.spare_figures(shape)
                if (figure := next((n for n in spare if n not in taken), None)) is None:
                    raise TableError(f"{marker.id} is one more than the scenario can put down")
                marker = marker._replace(figure=figure)
            self.board.place(marker.figure, marker.pose, bits | self.room_bits(marker.building))
        self.markers = {**self.markers, marker.id: marker}
        return marker

    def take_marker(self, marker: Marker) -> None:
        if marker.figure >= 0:
            self.board.remove(marker.figure)
        self.markers = without(self.markers, marker.id)

    def markers_of(self, kind: MarkerKind, side: str | None = None) -> list[Marker]:
        return [m for m in self.markers.values() if m.kind is kind and side in (None, m.side)]

    def units_of(self, side: str) -> list[Unit]:
        """A side's models on the table."""
        return list(filter(None, map(self.forces.by_side[side].get, self.poses)))

    def enemies_of(self, unit: Unit) -> list[Unit]:
        return self.units_of(self.forces.enemy(unit.side))

    def members(self, detachment: str) -> list[Unit]:
        """A detachment's models on the table."""
        members = self.forces.detachments[detachment].members
        return [self.forces.units[model] for model in members if model in self.poses]

    def survivors(self, detachment: str) -> list[Unit]:
        """A detachment's models on the table or aboard a vehicle."""
        members = self.forces.detachments[detachment].members
        return [self.forces.units[m] for m in members if m in self.poses or m in self.aboard]

    def passengers(self, vehicle: Unit) -> list[Unit]:
        if not vehicle.card.carries:
            return []
        return [self.forces.units[stand] for stand, on in self.aboard.items() if on == vehicle.id]

    def occupants(self, building: str) -> list[Unit]:
        return [self.forces.units[stand] for stand, home in self.inside.items() if home == building]

    def held_by(self, side: str) -> list[str]:
        """The buildings that a side has stands in."""
        units = self.forces.units
        return list(
            dict.fromkeys(b for stand, b in self.inside.items() if units[stand].side == side)
        )

    def order_of(self, unit: Unit) -> Order | None:
        return self.orders.get(unit.detachment)

    def name_of(self, obstacle: int | None, figure: int | None) -> str:
        """The id of a piece of terrain, or else of a model or marker, from its index."""
        if obstacle is not None:
            return self.table.features[obstacle].id
        marker = next((each for each in self.markers.values() if each.figure == figure), None)
        return marker.id if marker else self.forces.unit_at(figure or 0).id

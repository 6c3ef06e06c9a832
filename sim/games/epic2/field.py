"""What is on the table, and the simplest questions about it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from geometry import Board, Pose
from sim.engine.copies import Copyable
from sim.games.epic2.figures import Ability
from sim.games.epic2.forces import Forces, Unit
from sim.games.epic2.ground import Ground, Lie
from sim.games.epic2.kernels import kinds
from sim.games.epic2.terms import ALTITUDE, Marker, MarkerKind, Order, Status
from sim.games.epic2.titans.condition import Condition
from sim.games.epic2.troops import Gun
from terrain import Feature

POP_UP = 30.0

_NOBODY: frozenset[str] = frozenset()
_AREAS = {MarkerKind.WIND_BLAST: kinds.WIND_BLAST, MarkerKind.VORTEX: kinds.VORTEX}
_MOVES_THE_FIGURE = (Status.HIGH, Status.POPPED_UP, Status.CAPTURED)


@dataclass(eq=False)
class Field(Copyable):
    """The table and the models on it, which is all that a ruling needs."""

    forces: Forces
    ground: Ground
    board: Board
    turn: int = 0
    poses: dict[str, Pose] = field(default_factory=dict)
    lies: dict[str, Lie] = field(default_factory=dict)
    aboard: dict[str, str] = field(default_factory=dict)
    orders: dict[str, Order] = field(default_factory=dict)
    statuses: dict[Status, frozenset[str]] = field(default_factory=dict)
    conditions: dict[str, Condition] = field(default_factory=dict)
    markers: dict[str, Marker] = field(default_factory=dict)
    spent: frozenset[tuple[str, str]] = frozenset()
    """Each model and the mount or ability that it has used up."""
    fired: frozenset[tuple[str, str]] = frozenset()
    """Each model and mount that has been used this turn."""
    fought: tuple[tuple[str, str], ...] = ()
    """The pairs that have met in close combat this turn."""
    rounds: dict[tuple[str, str], str] = field(default_factory=dict)
    """What each gun that must be loaded is loaded with."""
    drained: dict[tuple[str, str], int] = field(default_factory=dict)
    """The dice that each plasma blastgun is short of a full charge."""

    def having(self, status: Status) -> frozenset[str]:
        return self.statuses.get(status, _NOBODY)

    def has(self, unit: Unit, status: Status) -> bool:
        return unit.id in self.statuses.get(status, _NOBODY)

    def set_status(self, status: Status, models: Iterable[str]) -> None:
        before, self.statuses[status] = self.having(status), frozenset(models)
        if status in _MOVES_THE_FIGURE:
            for model in sorted((before ^ self.having(status)) & self.poses.keys()):
                self.place(self.forces.units[model], self.poses[model])

    def side_of(self, unit: Unit) -> str:
        """The side that controls it, which for a harpooned Titan is not its own."""
        return self.forces.enemy(unit.side) if self.has(unit, Status.CAPTURED) else unit.side

    def owner(self, detachment: str) -> str:
        return self.side_of(self.forces.detachments[detachment].members[0])

    def kinds_of(self, side: str) -> int:
        index = self.forces.sides.index(side)
        return kinds.LOW[index] | kinds.HIGH[index]

    def enemy_kinds(self, unit: Unit) -> int:
        return kinds.ANY_MODEL ^ self.kinds_of(self.side_of(unit))

    def order_of(self, unit: Unit) -> Order | None:
        return self.orders.get(unit.detachment)

    def body(self, unit: Unit) -> Unit | None:
        """A model that is on the table, or else the transport that it is in."""
        name = self.aboard.get(unit.id, unit.id)
        return self.forces.units[name] if name in self.poses else None

    def members(self, detachment: str) -> list[Unit]:
        """Its models that are on the table."""
        return [u for u in self.forces.detachments[detachment].members if u.id in self.poses]

    def survivors(self, detachment: str) -> list[Unit]:
        """Its models that are on the table or aboard a transport."""
        members = self.forces.detachments[detachment].members
        return [unit for unit in members if unit.id in self.poses or unit.id in self.aboard]

    def bodies(self, detachment: str) -> list[Unit]:
        """Its models on the table, and the transports that the others are in."""
        return list(dict.fromkeys(filter(None, map(self.body, self.survivors(detachment)))))

    def passengers(self, vehicle: Unit) -> list[Unit]:
        return [self.forces.units[m] for m, carrier in self.aboard.items() if carrier == vehicle.id]

    def units_of(self, side: str) -> list[Unit]:
        """The models on the table that a side controls."""
        return [u for u in self.forces.roll_call if u.id in self.poses and self.side_of(u) == side]

    def detachments_of(self, side: str) -> list[str]:
        names = self.forces.detachments
        return [name for name in names if self.owner(name) == side and self.survivors(name)]

    def able(self, ability: Ability, side: str | None = None) -> list[Unit]:
        """The models with an ability that are on the table or aboard, and can use it."""
        return [
            unit
            for unit in self.forces.gifted.get(ability, ())
            if side in (None, unit.side) and self.body(unit)
            if not self.has(unit, Status.IMMOBILISED)
        ]

    def place(self, unit: Unit, pose: Pose) -> None:
        troop, lie = unit.troop, self.ground.lie(pose.at)
        if unit.can("emplaced") and unit.post in self.ground.pieces:
            lie = Lie(self.ground.pieces[unit.post].height, ())
        high, popped = self.has(unit, Status.HIGH), self.has(unit, Status.POPPED_UP)
        kind = (kinds.HIGH if high else kinds.LOW)[self.forces.sides.index(self.side_of(unit))]
        kind |= kinds.GIANT * troop.giant
        kind |= kinds.SCREEN * (not (troop.infantry or troop.flies or popped))
        top = lie.elevation + troop.height + POP_UP * popped + ALTITUDE * high
        self.poses[unit.id], self.lies[unit.id] = pose, Lie(lie.elevation, ()) if high else lie
        self.aboard.pop(unit.id, None)
        self.board.place(unit.figure, pose, kind, height=top)

    def lift(self, unit: Unit) -> None:
        for places in (self.poses, self.lies, self.aboard):
            places.pop(unit.id, None)
        self.board.remove(unit.figure)

    def use_up(self, unit: Unit, gun: Gun, dice: int) -> None:
        """What a shot costs beyond this turn: a missile, some charge, or the round in a gun."""
        key = unit.id, gun.mount
        if "one-shot" in gun.rules:
            self.spent |= {key}
        if "recharges" in gun.rules:
            self.drained[key] = self.drained.get(key, 0) + dice
        if gun.empties:
            self.rounds.pop(key, None)

    def change_ground(self, *pieces: Feature) -> None:
        self.ground = self.ground.with_pieces(*pieces)
        self.board = self.board.among(self.ground.walls)
        for model, pose in self.poses.items():
            self.place(self.forces.units[model], pose)

    def markers_of(self, kind: MarkerKind, side: str | None = None) -> list[Marker]:
        return [m for m in self.markers.values() if m.kind is kind and side in (None, m.side)]

    def put_marker(self, marker: Marker) -> None:
        self.markers[marker.id] = marker
        if marker.kind in _AREAS:
            figure = self.forces.areas[str(marker.model), str(marker.mount)]
            self.board.place(figure, marker.pose, _AREAS[marker.kind])

    def take_marker(self, marker: Marker) -> None:
        del self.markers[marker.id]
        if marker.kind in _AREAS:
            self.board.remove(self.forces.areas[str(marker.model), str(marker.mount)])

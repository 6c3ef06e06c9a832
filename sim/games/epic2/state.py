"""All that changes in a battle."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

from geometry import Pose
from sim.engine.clerk import Clerk
from sim.engine.protocols import Result
from sim.engine.rulings import rounded, xy
from sim.games.epic2.field import Field
from sim.games.epic2.forces import Unit
from sim.games.epic2.ground import Ground
from sim.games.epic2.terms import Fate, Marker, Order, Status
from sim.games.epic2.titans.condition import Condition
from terrain import Feature
from terrain.zones import Edge

if TYPE_CHECKING:
    from sim.games.epic2.scenario import Scenario


@dataclass(eq=False, kw_only=True)
class State(Field):
    scenario: "Scenario"
    bare: Ground
    """The table before anything was built on it or knocked down."""
    stage: int = -1
    """A place in the sequence of play."""
    pending: list[str] = field(default_factory=list)
    """The sides, detachments or pieces that have yet to act in this stage."""
    result: Result | None = None
    edges: dict[str, Edge] = field(default_factory=dict)
    first_player: str = ""
    """The side that moves first this turn."""
    to_act: str = ""
    fates: dict[str, Fate] = field(default_factory=dict)
    hidden: tuple[str, ...] = ()
    """The detachments that counters stand for."""
    emerging: dict[str, complex] = field(default_factory=dict)
    """Where the counter was of each detachment that is revealed and has yet to be put down."""
    shaken: dict[str, int] = field(default_factory=dict)
    """The turn in which each detachment that is falling back failed its test."""
    broken: frozenset[str] = frozenset()
    """The cards that are."""
    bossless: dict[str, int] = field(default_factory=dict)
    """The turn in which each Big Mob lost its Boss Gargant."""
    reloading: dict[tuple[str, str], int] = field(default_factory=dict)
    """The turn in which each Gutbuster last fired a round."""
    last_orders: dict[str, Order] = field(default_factory=dict)

    # These last one turn.
    bound: dict[str, Order] = field(default_factory=dict)
    """The orders that dice or damage have chosen, which both sides know."""
    orders_shown: bool = False
    travelled: dict[str, float] = field(default_factory=dict)
    """The share of its move that each model has used."""
    charged_up: dict[str, int] = field(default_factory=dict)
    """What its energy whip has added to a Titan's close assault factor."""
    blasted: list[tuple[str, complex, str | None]] = field(default_factory=list)
    """Each model that an explosion is about to hit, from where, and who is to thank for it."""

    def view(self, side: str) -> Self:
        twin = self.copy()
        if not self.orders_shown:
            twin.orders = {name: o for name, o in self.orders.items() if self.owner(name) == side}
        for name, marker in self.markers.items() if self.hidden else ():
            if marker.holds and marker.side != side:
                twin.markers[name] = marker._replace(holds=None)
        return twin

    @property
    def players(self) -> tuple[str, str]:
        """The side that moves first, and then the other."""
        return self.first_player, self.forces.enemy(self.first_player)

    def tell(self, clerk: Clerk, event: str, **fields: Any) -> None:
        clerk.write(event, self.turn, **fields)

    def tell_order(self, clerk: Clerk, detachment: str, order: Order, **fields: Any) -> None:
        self.orders[detachment] = order
        self.tell(clerk, "ordered", detachment=detachment, order=str(order), **fields)

    def tell_status(
        self, clerk: Clerk, status: Status, models: Iterable[str], text: str = ""
    ) -> None:
        """As `set_status`, with an event if that changes anything."""
        if (now := frozenset(models)) != self.having(status):
            self.set_status(status, now)
            told = {"text": text} if text else {}
            self.tell(clerk, "status", status=str(status), models=sorted(now), **told)

    def add_status(
        self, clerk: Clerk, status: Status, units: Iterable[Unit], text: str = ""
    ) -> None:
        self.tell_status(clerk, status, self.having(status).union(u.id for u in units), text)

    def drop_status(
        self, clerk: Clerk, status: Status, units: Iterable[Unit], text: str = ""
    ) -> None:
        self.tell_status(clerk, status, self.having(status).difference(u.id for u in units), text)

    def tell_placed(self, clerk: Clerk, unit: Unit, pose: Pose, **fields: Any) -> None:
        self.place(unit, pose)
        self.tell(clerk, "placed", model=unit.id, pose=pose, **fields)

    def tell_marker(self, clerk: Clerk, marker: Marker, **fields: Any) -> None:
        self.put_marker(marker)
        maker = {"by": marker.model, "mount": marker.mount} if marker.model else {}
        self.tell(
            clerk,
            "marker",
            marker=marker.id,
            kind=str(marker.kind),
            side=marker.side,
            pose=marker.pose,
            outline=rounded([xy(corner) for corner in marker.corners]),
            radius=marker.radius,
            **maker,
            **fields,
        )

    def remove_marker(self, clerk: Clerk, marker: Marker, **fields: Any) -> None:
        self.take_marker(marker)
        self.tell(clerk, "marker-removed", marker=marker.id, **fields)

    def tell_ground(self, clerk: Clerk, *pieces: Feature, **fields: Any) -> None:
        self.change_ground(*pieces)
        for piece in pieces:
            self.tell(clerk, "terrain", feature=piece.to_json(), **fields)
            fields = {}

    def tell_condition(self, clerk: Clerk, unit: Unit, now: Condition, **fields: Any) -> None:
        self.conditions[unit.id] = now
        spent = sorted(mount for model, mount in self.spent if model == unit.id)
        self.tell(clerk, "condition", model=unit.id, **now.to_json(), spent=spent, **fields)

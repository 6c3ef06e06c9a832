"""All that changes in a battle."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

from geometry import Board, Pose
from sim.engine.clerk import Clerk
from sim.engine.paths import Path
from sim.engine.protocols import Result
from sim.games.epic1.field import Field
from sim.games.epic1.forces import Unit
from sim.games.epic1.missions.objectives import Mission
from sim.games.epic1.terms import CrewFate, Fate, Hit, MarkerKind, Order, Status
from sim.games.epic1.titans.chassis import Part
from sim.games.epic1.titans.experience import Skill
from terrain.zones import Edge

if TYPE_CHECKING:
    from sim.games.epic1.scenario import Scenario

_THIS_TURN = (
    Status.HIDING,
    Status.DISEMBARKED,
    Status.STUNNED,
    Status.REVEALED,
    Status.HEROIC,
    Status.FRENZIED,
    Status.STALLED,
    Status.BERSERK,
)


@dataclass(eq=False, kw_only=True)
class State(Field):
    scenario: "Scenario"
    turn: int = 0
    stage: int = -1
    """A place in the sequence of play."""
    pending: list[str] = field(default_factory=list)
    """The sides, pieces, detachments or models that have yet to act in this stage."""
    first_player: str = ""
    edges: dict[str, Edge] = field(default_factory=dict)
    reserves: list[str] = field(default_factory=list)
    revealed: frozenset[str] = frozenset()
    at_turn_start: Board | None = None
    in_motion: tuple[str, Path] | None = None
    """A model that is halted part way, and the rest of its path, which must be kept clear."""
    firing: str | None = None
    """The detachment that is part way through its fire."""
    snapped: frozenset[str] = frozenset()
    fates: dict[str, Fate] = field(default_factory=dict)
    last_loss: int = 0
    """The turn in which a model was last destroyed, or a Titan damaged."""
    result: Result | None = None

    shaken: Mapping[str, tuple[Order, ...]] = field(default_factory=dict)
    """The orders left open to each detachment that failed its morale test this turn."""
    fell_back: frozenset[str] = frozenset()
    """The detachments that had fall back orders last turn."""
    damage: Mapping[str, int] = field(default_factory=dict)
    """The critical hits on each building."""
    holder: str | None = None
    """The side that has been in the objective ever since the turn began."""

    feats: frozenset[tuple[str, str]] = frozenset()
    """Each detachment and heroic action that has succeeded this turn."""
    spurred: Mapping[str, int] = field(default_factory=dict)
    """What heroics add to each stand's close assault factor this turn."""
    discarded: frozenset[str] = frozenset()
    """Dead stands that were given up to regroup others."""
    concealed: tuple[str, ...] = ()
    """The detachments that hidden set-up counters stand for."""
    calls: Mapping[str, str] = field(default_factory=dict)
    """The support counter beside each command stand. In a view, an enemy's has no name."""
    spent: tuple[tuple[str, str, str], ...] = ()
    """Each side and support missile that is used up, and what the enemy saw of it, if anything."""
    markers_made: int = 0

    rooted: frozenset[str] = frozenset()
    """The Titans whose mind impulse units would not let them move this turn."""
    to_act: str = ""
    """The side that picks the next Titan."""
    last_orders: Mapping[str, Order] = field(default_factory=dict)
    landed: tuple[Hit, ...] = ()
    doomed: tuple[tuple[str, Part, str | None], ...] = ()
    """Each Titan that has catastrophic damage and has yet to fall: where, and from whom."""
    simultaneous: bool = False
    explosions: tuple[tuple[MarkerKind, str, Pose], ...] = ()
    """The fields that are about to open where missiles were destroyed, and whose those were."""
    designated: frozenset[tuple[str | None, object]] = frozenset()
    """Each Titan with RELAY and what it has guided a missile to this turn."""

    blame: Mapping[tuple[str, Part], str | None] = field(default_factory=dict)
    """Who last damaged each part of each Titan."""
    killers: Mapping[str, str] = field(default_factory=dict)
    """The model whose attack brought each Titan down."""
    rerolled: tuple[str, ...] = ()
    """A Titan's id, for each reroll that its crew has used."""
    skills_used: frozenset[tuple[str, Skill]] = frozenset()
    crew_fates: Mapping[str, CrewFate] = field(default_factory=dict)
    next_first_player: str | None = None

    missions: Mapping[str, Mission] = field(default_factory=dict)
    """Each side's, in a random scenario. A view has only its own."""

    def copy(self) -> Self:
        twin = super().copy()
        twin.pending, twin.reserves = list(self.pending), list(self.reserves)
        twin.edges, twin.fates = dict(self.edges), dict(self.fates)
        return twin

    def view(self, side: str) -> Self:
        twin, forces = self.copy(), self.forces
        for detachment in self.orders:
            if detachment not in self.revealed and forces.detachments[detachment].side != side:
                del twin.orders[detachment]
        if not (self.markers or self.calls or self.spent or self.missions):
            return twin
        twin.markers = {
            name: marker if marker.side == side else marker._replace(holds=None)
            for name, marker in self.markers.items()
        }
        twin.calls = {
            stand: counter if forces.units[stand].side == side else ""
            for stand, counter in self.calls.items()
        }
        twin.spent = tuple(
            (owner, counter if owner == side else shown, shown)
            for owner, counter, shown in self.spent
            if owner == side or shown
        )
        if self.missions:
            twin.missions, twin.reserves = {side: self.missions[side]}, self.reserves_of(side)
        return twin

    @property
    def players(self) -> tuple[str, str]:
        """The First Player, and then the other."""
        return self.first_player, self.forces.enemy(self.first_player)

    def active_titans(self) -> list[Unit]:
        """The Titans on the table that are not in stasis, the First Player's first."""
        titans = [self.forces.units[model] for model in self.titans if model in self.poses]
        titans.sort(key=lambda titan: titan.side != self.first_player)
        return [titan for titan in titans if not self.has(titan, Status.FROZEN)]

    def detachments_of(self, side: str) -> list[str]:
        """A side's detachments that have models on the table or aboard vehicles."""
        return [
            detachment.id
            for detachment in self.forces.detachments.values()
            if detachment.side == side
            and any(model in self.poses or model in self.aboard for model in detachment.members)
        ]

    def infantry_of(self, side: str) -> list[str]:
        if not self.forces.has_infantry:
            return []
        return [name for name in self.detachments_of(side) if self.survivors(name)[0].card.infantry]

    def reserves_of(self, side: str) -> list[str]:
        return [name for name in self.reserves if self.forces.detachments[name].side == side]

    def in_play(self, side: str) -> bool:
        """Whether a side has anything on the table, hidden there, or still to come."""
        hidden = any(self.forces.detachments[name].side == side for name in self.concealed)
        return bool(hidden or self.units_of(side) or self.reserves_of(side))

    def commanders(self, detachment: str) -> list[Unit]:
        """The stands of a detachment, on the table, that have a commander."""
        return [unit for unit in self.members(detachment) if self.has(unit, Status.COMMANDER)]

    def tell_status(
        self, clerk: Clerk, status: Status, models: Iterable[str], text: str = ""
    ) -> None:
        """As `set_status`, with an event if that changes anything."""
        before = self.having(status)
        self.set_status(status, models)
        if self.having(status) != before:
            told = {"text": text} if text else {}
            models = sorted(self.having(status))
            clerk.write("status", self.turn, status=str(status), models=models, **told)

    def add_status(self, clerk: Clerk, status: Status, *models: str) -> None:
        self.tell_status(clerk, status, self.having(status).union(models))

    def drop_status(self, clerk: Clerk, status: Status, *models: str) -> None:
        self.tell_status(clerk, status, self.having(status).difference(models))

    def forget_turn(self, clerk: Clerk) -> None:
        """Clear all that lasts one turn. This waits for the next, so that pictures show it."""
        for status in filter(self.having, _THIS_TURN):
            self.tell_status(clerk, status, ())
        self.fell_back = frozenset(
            n for n, order in self.orders.items() if order is Order.FALL_BACK
        )
        self.last_orders, self.used, self.designated = self.orders, frozenset(), frozenset()
        self.orders, self.revealed, self.snapped = {}, frozenset(), frozenset()
        self.shaken, self.feats, self.spurred, self.plasma = {}, frozenset(), {}, {}

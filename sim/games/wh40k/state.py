"""All that outlives one activation. Nothing in it is secret."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Self

from geometry import Board, Pose
from sim.engine.copies import Copyable
from sim.engine.protocols import Result
from sim.games.wh40k.forces import Forces, Model, Squad
from sim.games.wh40k.ground import Ground
from sim.games.wh40k.kernels import kinds
from sim.games.wh40k.survey import Survey
from sim.games.wh40k.terms import INCH, Deed, Fate, Phase
from terrain.zones import Band, Edge

if TYPE_CHECKING:
    from sim.games.wh40k.effects.schema import Effect, Span
    from sim.games.wh40k.scenario import Scenario


class Boon(NamedTuple):
    """Lasting effects, or a mode, on a unit; or on a whole army if it has no `unit`."""

    name: str
    side: str
    """Whose rule it came from."""
    unit: str | None
    until: "Span"
    effects: tuple["Effect", ...] = ()
    bearer: str | None = None
    mode: str | None = None


class Mark(NamedTuple):
    """A tag that a side has put on a unit, a model, an objective or its own army."""

    side: str
    tag: str
    on: str


@dataclass(eq=False, repr=False)
class State(Copyable):
    forces: Forces
    ground: Ground
    board: Board
    scenario: "Scenario | None" = None
    """None in a scene."""
    turn: int = 0
    """The battle round."""
    step: int = 0
    phase: Phase = Phase.SET_UP
    active: str = ""
    """Whose turn it is."""
    first: str = ""
    chooser: str = ""
    """Who picks next, where the players alternate."""
    attacker: str = ""
    next_up: str | None = None
    """A unit that must fight next."""
    result: Result | None = None

    edges: dict[str, Edge] = field(default_factory=dict)
    objectives: dict[str, complex] = field(default_factory=dict)
    holders: dict[str, str] = field(default_factory=dict)
    command_points: dict[str, int] = field(default_factory=dict)
    victory_points: dict[str, int] = field(default_factory=dict)

    poses: dict[str, Pose] = field(default_factory=dict)
    feet: dict[str, float] = field(default_factory=dict)
    """How high each model stands that is off the ground."""
    lost: dict[str, int] = field(default_factory=dict)
    """The wounds that each model has lost."""
    fates: dict[str, Fate] = field(default_factory=dict)
    """A model that has one is destroyed, though it may stay on the table to strike a last blow."""
    graves: dict[str, tuple[Pose, float]] = field(default_factory=dict)
    spent: set[tuple[str, str]] = field(default_factory=set)
    """One Shot weapons that have been fired, by model."""

    leaders: dict[str, str] = field(default_factory=dict)
    """The squad that was attached to each bodyguard."""
    led: set[str] = field(default_factory=set)
    """The units that still count as Attached."""
    aboard: dict[str, str] = field(default_factory=dict)
    reserves: dict[str, bool] = field(default_factory=dict)
    """The units in reserve, and whether each may come on by a table edge."""
    shocked: set[str] = field(default_factory=set)

    deeds: set[tuple[str, Deed]] = field(default_factory=set)
    done: set[str] = field(default_factory=set)
    """The units that have been selected in this step."""
    struck: set[str] = field(default_factory=set)
    """The models that have had an attack allocated to them in this phase."""

    boons: list[Boon] = field(default_factory=list)
    marks: dict[Mark, "Span"] = field(default_factory=dict)
    points: dict[tuple[str, str], tuple[complex, ...]] = field(default_factory=dict)
    """The markers that each side has put down for a rule."""
    used: dict[tuple[str, str, str | None], "Span"] = field(default_factory=dict)
    """By side, rule and unit: what may not be used again for so long."""
    hushed: set[tuple[str, str]] = field(default_factory=set)
    """The rules that each side has declined for this activation."""
    chain: dict[tuple[str, str, str | None], bool] = field(default_factory=dict)
    """The rules that have set each other off, as in `used`, and whether each is still at work."""
    lingering: list[tuple[str, str, str | None]] = field(default_factory=list)
    """Destroyed models with a last blow or shot to come: each with which, and its killer."""
    owed: list[tuple[str, tuple[str, ...]]] = field(default_factory=list)
    """Failed Hazardous tests that wait for a charge to end: the unit, and who may suffer."""
    _survey: Survey | None = None

    def view(self, side: str) -> Self:
        return self.copy()

    @property
    def survey(self) -> Survey:
        if self._survey is None:
            self._survey = Survey(self.board, self.forces)
        return self._survey

    def place(self, model: Model, pose: Pose, height: float = 0.0) -> None:
        """Stand a model at a pose, with its base so high above the table."""
        side = kinds.FIRST_SIDE if model.side == self.forces.sides[0] else kinds.SECOND_SIDE
        kind = side | kinds.LARGE * model.profile.large
        self.board.place(model.figure, pose, kind, height=height + model.profile.height)
        self.poses[model.id], self._survey = pose, None
        self.feet.pop(model.id, None)
        if height:
            self.feet[model.id] = height

    def lift(self, model: Model) -> None:
        if model.id in self.poses:
            self.graves[model.id] = self.poses.pop(model.id), self.feet.pop(model.id, 0.0)
            self.board.remove(model.figure)
            self._survey = None

    def side_of(self, unit: str) -> str:
        return self.forces.squads[unit].side

    def unit_of(self, model: Model) -> str:
        for bodyguard, leader in self.leaders.items():
            if leader == model.squad:
                return bodyguard
        return model.squad

    def squads_of(self, unit: str) -> tuple[Squad, ...]:
        """Its own and its Leader's, dead or alive."""
        squads = self.forces.squads
        leader = self.leaders.get(unit)
        return (squads[unit], squads[leader]) if leader else (squads[unit],)

    def living(self, squad: Squad) -> list[Model]:
        return [model for model in squad.models if model.id not in self.fates]

    def models_of(self, unit: str) -> list[Model]:
        """Those that are alive, with the Leader's last."""
        fates = self.fates
        return [m for squad in self.squads_of(unit) for m in squad.models if m.id not in fates]

    def all_units(self, side: str) -> Iterator[str]:
        """Dead or alive."""
        attached = self.leaders.values()
        return (
            s.id for s in self.forces.squads.values() if s.side == side and s.id not in attached
        )

    def units(self, side: str) -> list[str]:
        """Those that are alive, wherever they are."""
        return [unit for unit in self.all_units(side) if self.models_of(unit)]

    def on_table(self, unit: str) -> bool:
        poses, fates = self.poses, self.fates
        return any(
            m.id in poses and m.id not in fates for s in self.squads_of(unit) for m in s.models
        )

    def fielded(self, side: str) -> list[str]:
        """A side's units that are on the table."""
        return [unit for unit in self.all_units(side) if self.on_table(unit)]

    def enemies_of(self, unit: str) -> list[str]:
        """Those on the table."""
        return self.fielded(self.forces.enemy(self.side_of(unit)))

    def name_of(self, unit: str) -> str:
        """Such as "Intercessors B1 with Marshal B2"."""
        squads = self.squads_of(unit)
        return " with ".join(f"{s.name} {s.id}" for s in [*filter(self.living, squads)] or squads)

    def side_name(self, side: str) -> str:
        return self.scenario.name_of(side) if self.scenario else side

    def keywords(self, unit: str) -> frozenset[str]:
        """Those of all its living models; or of all its dead, once it is destroyed."""
        models = self.models_of(unit) or [m for s in self.squads_of(unit) for m in s.models]
        return frozenset().union(*(profile.keywords for profile in {m.profile for m in models}))

    def wounds_of(self, model: Model) -> int:
        """Those that it has left."""
        return model.profile.figures.wounds - self.lost.get(model.id, 0)

    def strength(self, unit: str) -> float:
        """The share of its Starting Strength that is left: in wounds, for a unit of one model."""
        models = self.models_of(unit)
        start = sum(len(squad.models) for squad in self.squads_of(unit) if self.living(squad))
        if start == 1:
            return self.wounds_of(models[0]) / models[0].profile.figures.wounds
        return len(models) / max(start, 1)

    def did(self, unit: str, *deeds: Deed) -> bool:
        """Whether it has done any of some things in this turn."""
        return any((unit, deed) in self.deeds for deed in deeds)

    def distance(self, unit: str, other: str) -> float:
        return self.survey.between(self.models_of(unit), self.models_of(other))

    def engaging(self, models: Sequence[Model]) -> list[str]:
        """The enemy units that are in Engagement Range of any of some models."""
        foes, roll = self.survey.foes, self.forces.roll_call
        near = sorted({figure for model in models for figure in foes.get(model.figure, ())})
        living = (roll[figure] for figure in near if roll[figure].id not in self.fates)
        return list(dict.fromkeys(map(self.unit_of, living)))

    def engaged(self, unit: str) -> list[str]:
        return self.engaging(self.models_of(unit)) if self.survey.foes else []

    def zone(self, side: str) -> Band:
        """A side's deployment zone."""
        assert self.scenario
        return Band(self.ground.table, self.edges[side], self.scenario.data.zone * INCH)

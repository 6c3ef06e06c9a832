"""All that one picture shows of a record: how the table stands, and what happened that turn."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from geometry import Pose
from sim.engine.rulings import Point
from sim.render import schema
from sim.render.outlines import core, grown

# Beyond this many models, or stands, a label and a track for each are noise.
_CROWD, _CROWD_OF_STANDS = 48, 20


class Standing(NamedTuple):
    """A model at one pose."""

    model: schema.Model
    pose: Pose

    @property
    def core(self) -> BaseGeometry:
        return self.pose.place(core(self.model.outline))

    @property
    def footprint(self) -> BaseGeometry:
        return grown(self.core, self.model.radius)

    @property
    def reach(self) -> float:
        """From its centre to its farthest part."""
        return max(math.hypot(*corner) for corner in self.model.outline) + self.model.radius


class Move(NamedTuple):
    model: schema.Model
    turn: int
    path: list[Pose]
    order: str = ""
    """What kind of move a squad's was."""


class Shot(NamedTuple):
    firer: schema.Model
    line: tuple[Point, Point]
    """From the weapon to the edge of the target, or to the centre of a burst."""
    strikes: Point
    hit: bool
    snap: bool
    target: Standing | None
    bombards: bool
    """Whether it is at a building or a marker."""
    against: str | None = None
    """The unit that a squad's shot is at."""


class Call(NamedTuple):
    """Fire from off the table, or something that the caller has `launched`."""

    caller: Standing
    support: str
    aim: Point
    impact: Point
    launched: bool = False
    way: str = ""
    """It is "lobbed" or "dropped", unless it is a missile."""


class Loss(NamedTuple):
    standing: Standing
    turn: int
    fate: str


class Marker(NamedTuple):
    kind: str
    side: str
    shape: BaseGeometry
    track: list[Point]
    """Its centre at each place that it has been this turn."""
    gone: bool = False
    reach: float = 0.0
    """How far from its edge an objective is held."""


@dataclass
class Tableau:
    header: schema.Header
    width: float
    depth: float
    turn: int

    # How things stand when the turn ends.
    terrain: list[dict[str, Any]] = field(default_factory=list)
    models: dict[str, Standing] = field(default_factory=dict)
    inside: dict[str, str] = field(default_factory=dict)
    aboard: dict[str, str] = field(default_factory=dict)
    statuses: dict[str, set[str]] = field(default_factory=dict)
    markers: dict[str, Marker] = field(default_factory=dict)
    """With those that went this turn."""
    fates: dict[str, str] = field(default_factory=dict)
    """In words, for each model that is hidden or out of the battle."""
    conditions: dict[str, schema.Condition] = field(default_factory=dict)
    damage: dict[str, int] = field(default_factory=dict)
    unstable: set[str] = field(default_factory=set)
    broken: set[str] = field(default_factory=set)
    """The detachments of cards that have reached their break points."""
    score: schema.Points | None = None
    heights: dict[str, float] = field(default_factory=dict)
    wounds: dict[str, int] = field(default_factory=dict)
    leaders: dict[str, str] = field(default_factory=dict)
    command_points: dict[str, int] = field(default_factory=dict)

    # Since the battle began.
    moves: list[Move] = field(default_factory=list)
    losses: list[Loss] = field(default_factory=list)

    # The turn's own.
    orders: dict[str, str] = field(default_factory=dict)
    morale: dict[str, str] = field(default_factory=dict)
    """In words, for each detachment that failed its test."""
    zones: list[tuple[str, BaseGeometry]] = field(default_factory=list)
    shots: list[Shot] = field(default_factory=list)
    templates: list[BaseGeometry] = field(default_factory=list)
    scars: list[tuple[str, BaseGeometry]] = field(default_factory=list)
    """Those of `templates` that have a look of their own, by name."""
    calls: list[Call] = field(default_factory=list)
    incidents: list[tuple[str, Pose]] = field(default_factory=list)
    """Each ram, assault and the like, by its kind and place."""
    stormed: set[str] = field(default_factory=set)
    heroics: list[tuple[Standing, schema.Heroics]] = field(default_factory=list)
    stratagems: list[schema.Used] = field(default_factory=list)
    destroyed: int = 0
    """Passengers and hidden stands too, which leave no wreck."""
    ended: schema.Ended | None = None

    @property
    def sides(self) -> dict[str, str]:
        """Each side's name, in order."""
        named = {side.id: side.name or side.id for side in self.header.sides}
        return named | {m.side: m.side for m in self.header.models if m.side not in named}

    @property
    def crowded(self) -> bool:
        """Models on squares are never too close to name."""
        models = [] if self.header.square else self.header.models
        stands = sum(each.is_stand for each in models)
        return len(models) > _CROWD or stands > _CROWD_OF_STANDS or bool(self.header.squads)

    def unit_of(self, model: schema.Model) -> str:
        """Its detachment, or the one that it leads."""
        return self.leaders.get(model.detachment, model.detachment)

    def name_of(self, unit: str) -> str:
        """Such as "Boyz O3 + Warboss", for as long as both live."""
        own = (m for m in self.header.models if self.unit_of(m) == unit)
        left = {m.detachment for m in own if self.fates.get(m.id) != "destroyed"}
        leaders = [squad for squad in self.header.squads if squad.id in left - {unit}]
        if unit not in left and leaders:
            return self.header.name_of(leaders[0].id)
        return " + ".join([self.header.name_of(unit), *(squad.name for squad in leaders)])

    def lost(self, model: schema.Model) -> int:
        """The wounds that a model is short of."""
        return max(model.wounds - self.wounds.get(model.id, model.wounds), 0)

    @cached_property
    def pieces(self) -> dict[str, BaseGeometry]:
        return {piece["id"]: outline_of(piece) for piece in self.terrain}

    def body_of(self, model: str) -> Standing | None:
        """A model where it stands, or the vehicle that carries it."""
        return self.models.get(self.aboard.get(model, model))


def outline_of(piece: Mapping[str, Any]) -> BaseGeometry:
    return shapely.make_valid(shapely.Polygon(piece["outline"], piece.get("holes")))


def inner_circle(model: schema.Model) -> tuple[complex, float, float]:
    """The centre and radius of the room for a mark, and how far ahead the nose is."""
    return _inner_circle(tuple(model.outline), model.radius)


@lru_cache(maxsize=256)
def _inner_circle(outline: tuple[Point, ...], radius: float) -> tuple[complex, float, float]:
    shape, origin = grown(core(outline), radius), shapely.Point(0, 0)
    if not shape.area:
        return 0j, 0.0, shape.bounds[2]
    centre = origin if shape.contains(origin) else shape.point_on_surface()
    room = min(part.boundary.distance(centre) for part in shapely.get_parts(shape) if part.area)
    return complex(centre.x, centre.y), room, shape.bounds[2]

"""What pictures read from a record. All that a record need not hold has a default."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from sim.engine.record_schema import Number, Outline, Point, Pose, Ring, Size
from sim.engine.yardsticks import Yardstick, yardstick_of


class Entry(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)


class Side(Entry):
    id: str
    name: str = ""


class Piece(Entry):
    id: str
    kind: str
    outline: Ring
    holes: list[Ring] = []
    height: Number


class Mount(Entry):
    bearing: Number
    width: Annotated[Number, Field(ge=0)]


class Outlined(Entry):
    outline: Outline
    radius: Number = 0.0


class Model(Outlined):
    id: str
    type: str
    name: str = ""
    kind: str = ""
    side: str
    detachment: str
    mounts: list[Mount] = []
    model: list[Point] = []
    """The outline of a Titan, which stands on a wider base."""
    places: dict[str, Ring] = {}
    shields: Annotated[int, Field(ge=0, le=100)] = 0
    face_down: bool = False
    wounds: Annotated[int, Field(ge=1)] = 1
    keywords: list[str] = []
    spare: bool = False
    """It may never be needed, so a roster leaves it out while it is in reserve."""

    @property
    def is_stand(self) -> bool:
        return self.kind == "infantry"

    @property
    def is_titan(self) -> bool:
        return self.kind == "titan" or bool(self.model)


class Setup(Entry):
    objective: str | None = None


class Squad(Entry):
    id: str
    name: str


class Header(Entry):
    scenario: str
    title: str = ""
    sides: list[Side] = []
    chain: Size | None = None
    square: Annotated[Size, Field(ge=0.5)] | None = None
    models: list[Model]
    setup: Setup | None = None
    unit: str = "cm"
    squads: list[Squad] = []
    """A record that names its detachments so is drawn and told unit by unit."""
    floors: dict[str, int] = {}

    @property
    def yardstick(self) -> Yardstick:
        return yardstick_of({"unit": self.unit, "square": self.square})

    def name_of(self, detachment: str) -> str:
        """Such as "Boyz O3"."""
        names = (f"{each.name} {each.id}" for each in self.squads if each.id == detachment)
        return next(names, detachment)


class Terrain(Entry):
    feature: Piece


class Zone(Outlined):
    side: str


class Template(Outlined):
    model: str
    template: str | None = None
    pose: Pose


class Fired(Entry):
    model: str
    target: str
    muzzle: Outline
    line: tuple[Point, Point] | None = None
    template: Any = None
    snap: bool
    hits: int
    against: str | None = None


class Bombarded(Fired):
    """A shot at a building or a marker."""


class Rammed(Entry):
    model: str
    target: str


class Overran(Rammed):
    pass


class Assault(Entry):
    models: tuple[list[str], list[str]]


class Placed(Entry):
    returned: bool = False
    model: str
    pose: Pose


class Embarked(Entry):
    model: str
    vehicle: str


class Marker(Outlined):
    marker: str
    kind: str
    side: str
    pose: Pose
    reach: Annotated[Number, Field(ge=0)] = 0.0


class Concealed(Entry):
    detachments: list[str]


class Morale(Entry):
    detachment: str
    result: str


class Heroics(Entry):
    model: str
    action: str
    result: str


class Supported(Entry):
    model: str
    support: str
    aim: Point
    impact: Point


class Launched(Entry):
    model: str
    weapon: str
    aim: Point
    impact: Point


class Aimed(Entry):
    """A template that is lobbed at a point."""

    model: str
    aim: Point
    impact: Point


class Dropped(Aimed):
    pass


class Mined(Entry):
    model: str
    hits: int


class Points(Entry):
    points: dict[str, float]
    to_win: float | None = None


class Broken(Entry):
    detachments: list[str]


class Condition(Entry):
    model: str
    shields: int
    damaged: list[str] = []
    destroyed: list[str] = []
    spent: list[str] = []
    wounds: list[str] = []
    fires: Annotated[int, Field(ge=0)] = 0


class Blow(Rammed):
    pass


class Fought(Rammed):
    pass


class Used(Entry):
    side: str
    name: str
    cost: int | None = None


class Stomped(Rammed):
    pass


class Enlisted(Entry):
    side: str
    detachments: list[str]


class Struck(Entry):
    target: str
    hits: int


class BuildingHit(Entry):
    building: str
    criticals: int


class Teetered(Entry):
    building: str


class Revealed(Entry):
    orders: dict[str, str]


class Removed(Entry):
    model: str
    cause: str
    destroyed: bool | None = None


class Ended(Entry):
    winner: str | None
    text: str = ""


EVENTS: dict[str, type[Entry]] = {
    "aimed": Aimed,
    "assault": Assault,
    "blow": Blow,
    "bombarded": Bombarded,
    "bombed": Dropped,
    "broken": Broken,
    "building-hit": BuildingHit,
    "concealed": Concealed,
    "condition": Condition,
    "dropped": Dropped,
    "embarked": Embarked,
    "ended": Ended,
    "enlisted": Enlisted,
    "fired": Fired,
    "fought": Fought,
    "heroics": Heroics,
    "launched": Launched,
    "marker": Marker,
    "mined": Mined,
    "morale": Morale,
    "overran": Overran,
    "placed": Placed,
    "points": Points,
    "rammed": Rammed,
    "removed": Removed,
    "revealed": Revealed,
    "scaled": Blow,
    "stomped": Stomped,
    "struck": Struck,
    "supported": Supported,
    "teetered": Teetered,
    "template": Template,
    "terrain": Terrain,
    "used": Used,
    "zone": Zone,
}

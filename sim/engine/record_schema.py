"""What every record must hold, whatever its game, so that any reader can rely on it."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

import shapely
from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt, model_validator

from geometry.checks import fault_in
from terrain.errors import FileError
from terrain.limits import (
    LONGEST,
    MOST_CORNERS,
    MOST_FEATURES,
    MOST_MODELS,
    MOST_SQUARES,
    MOST_TURNS,
    SHORTEST,
)
from terrain.parsing import check_json
from terrain.table import Feature, Table
from terrain.validation import unknown, validated

Number = Annotated[float, Field(ge=-10 * LONGEST, le=10 * LONGEST, strict=True)]
Size = Annotated[Number, Field(gt=0)]
Length = Annotated[Number, Field(ge=0)]
Point = tuple[Number, Number]
Outline = Annotated[list[Point], Field(min_length=1, max_length=MOST_CORNERS)]
Ring = Annotated[list[Point], Field(min_length=3)]
Pose = Annotated[list[Number], Field(min_length=3, max_length=4)]
_Side = Annotated[Size, Field(ge=SHORTEST, le=LONGEST)]
Turn = Annotated[int, Field(ge=0, le=max(MOST_TURNS.values()), strict=True)]
Die = Annotated[int, Field(ge=1, le=6, strict=True)]


class _Open(BaseModel):
    """Games add fields freely."""

    model_config = ConfigDict(extra="allow", allow_inf_nan=False)


class _Feature(_Open):
    id: str
    kind: str
    outline: Ring
    holes: list[Ring] = []
    height: Length

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        Feature.from_json(vars(self))
        return self


class _Table(_Open):
    width: _Side
    depth: _Side
    terrain: Annotated[list[_Feature], Field(max_length=MOST_FEATURES)]

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        Table(self.width, self.depth, (Feature.from_json(vars(each)) for each in self.terrain))
        return self


class _Model(_Open):
    id: str
    type: str
    side: str
    detachment: str
    outline: Outline
    radius: Length
    height: Length

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        if len(self.outline) > 2 and (fault := fault_in(shapely.Polygon(self.outline))):
            raise ValueError(f"{self.id!r} {fault}")
        return self


class _Army(_Open):
    id: str
    name: str | None = None


class _Header(_Open):
    game: str
    rules_revision: StrictInt
    scenario: str
    title: str | None = None
    seed: StrictInt = 0
    seen_by: str = ""
    sides: list[_Army] = []
    square: Size | None = None
    table: _Table
    models: Annotated[list[_Model], Field(max_length=2 * max(MOST_MODELS.values()))]

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        for name, count in Counter(model.id for model in self.models).most_common(1):
            if count > 1:
                raise ValueError(f"models: {count} have the id {name!r}")
        squares = max(self.table.width, self.table.depth) / self.square if self.square else 0
        if squares > MOST_SQUARES + 2.5:  # a board has a border
            raise ValueError(f"square: the board is over {MOST_SQUARES} squares across")
        return self


class _Event(_Open):
    event: str
    turn: Turn
    text: str = ""
    rolls: list[Die] = []
    seen_by: list[str] = []


class _OfModel(_Event):
    model: str


class _Placed(_OfModel):
    pose: Pose
    building: str | None = None


class _Ordered(_Event):
    detachment: str
    order: str


class _Moved(_OfModel):
    path: Annotated[list[Pose], Field(min_length=1)]


class _Fired(_OfModel):
    weapon: str
    target: str
    muzzle: Outline
    arc: tuple[Number, Number, Number, Number]
    range: Number
    cover: StrictBool
    snap: StrictBool
    needs: StrictInt
    dice: list[StrictInt]
    hits: StrictInt


class _Removed(_OfModel):
    cause: str


class _Embarked(_OfModel):
    vehicle: str


class _Condition(_OfModel):
    shields: Annotated[int, Field(ge=0, le=100, strict=True)]
    damaged: list[str]
    destroyed: list[str]
    spent: list[str]


class _Revealed(_Event):
    orders: dict[str, str]


class _Terrain(_Event):
    feature: _Feature


class _Status(_Event):
    status: str
    models: list[str]


class _MarkerRemoved(_Event):
    marker: str


class _Marker(_MarkerRemoved):
    kind: str
    side: str
    pose: Pose
    outline: Outline
    radius: Length
    building: str | None = None


class _Ended(_Event):
    winner: str | None


class _Conceded(_Event):
    side: str


class _Decided(_Conceded):
    topic: str
    answer: Any


_EVENTS: dict[str, type[_Event]] = {
    "placed": _Placed,
    "ordered": _Ordered,
    "moved": _Moved,
    "fired": _Fired,
    "removed": _Removed,
    "embarked": _Embarked,
    "condition": _Condition,
    "revealed": _Revealed,
    "terrain": _Terrain,
    "status": _Status,
    "marker": _Marker,
    "marker-removed": _MarkerRemoved,
    "ended": _Ended,
    "conceded": _Conceded,
    "decided": _Decided,
}


def check_record(entries: Mapping[int, Any], path: Path) -> None:
    """Check a record's entries, which are keyed by line number."""
    for number, entry in entries.items():
        check_json(entry, f"{path}: line {number}")
    (number, header), *events = entries.items()
    turn = 0
    models = {
        model.id: model for model in validated(_Header, header, f"{path}: line {number}").models
    }
    for number, entry in events:
        where = f"{path}: line {number}"
        schema = _EVENTS.get(str(entry.get("event")), _Event) if isinstance(entry, dict) else _Event
        event = validated(schema, entry, where)
        if isinstance(event, _OfModel) and event.model not in models:
            raise FileError(f"{where}: {unknown('model', event.model, models)}")
        if event.turn < turn:
            raise FileError(f"{where}: turn {event.turn} comes after turn {turn}")
        turn = event.turn

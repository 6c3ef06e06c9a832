"""What a scenario file may hold."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from sim.engine.scenario_files import FileSchema, Objectives, TableSideSchema
from sim.engine.templates import TemplateSchema
from sim.games.epic2.figures import (
    MOST_MODELS,
    CardSchema,
    Count,
    GroundSchema,
    HullSchema,
    Points,
    Score,
    TroopSchema,
)
from sim.games.epic2.weapons import WeaponSchema
from terrain import limits
from terrain.schema import TableSchema
from terrain.validation import Coordinate, Degrees, Length, Name, Schema, Size

FROM_CENTRE = 40.0


class Options(Schema):
    shield_repair: Score = 5
    shields_need_modifier: bool = False
    """Whether a weapon with no save modifier leaves a void shield standing."""
    free_choice: bool = False
    """Whether an army may ignore the limits on support and special cards."""
    rubble_height: Size = 0.5


class EntrySchema(Schema):
    """One card of an army; or, with `models`, a detachment of one's own on a card by itself."""

    card: Name | None = None
    models: Annotated[dict[Name, Count], Field(min_length=1)] | None = None
    points: Points | None = None
    troops: Annotated[list[Name], Field(min_length=1)] | None = None
    turret: Name | None = None
    size: tuple[Size, Size] | None = None
    mounted: bool = False
    at: list[tuple[Coordinate, Coordinate, Degrees]] | None = None

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if (self.card is None) == (self.models is None):
            raise ValueError("give either a 'card' or some 'models'")
        if self.card and self.points is not None:
            raise ValueError("a card has its own 'points': change them under [cards]")
        if (count := sum((self.models or {}).values())) > MOST_MODELS:
            raise ValueError(f"there are {count} 'models', and the limit is {MOST_MODELS}")
        return self


class SideSchema(TableSideSchema):
    cards: Annotated[list[EntrySchema], Field(min_length=1, max_length=200)]


class RulesSchema(FileSchema):
    """What a scenario and a scene both hold."""

    game: Literal["epic2"]
    options: Options = Options()
    table: TableSchema
    templates: dict[Name, TemplateSchema] = {}
    weapons: dict[Name, WeaponSchema] = {}
    hulls: dict[Name, HullSchema] = {}
    troops: dict[Name, TroopSchema] = {}
    grounds: dict[Name, GroundSchema] = {}
    cards: dict[Name, CardSchema] = {}


class ScenarioSchema(RulesSchema):
    turn_limit: Annotated[int, Field(ge=1, le=limits.MOST_TURNS["epic2"], strict=True)] = 8
    points: Points | None = None
    to_win: Annotated[int, Field(ge=1, le=1_000_000, strict=True)] | None = None
    defender: Name | None = None
    """Naming one makes the battle an assault."""
    from_centre: Length = FROM_CENTRE
    objectives: Objectives | None = None
    sides: dict[Name, SideSchema]

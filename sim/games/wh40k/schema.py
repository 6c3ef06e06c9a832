"""What a scenario file may hold."""

from typing import Annotated, Literal

from pydantic import Field

from sim.engine.scenario_files import FileSchema, Objectives, TableSideSchema
from sim.games.wh40k.effects.schema import Detachment, Enhancement, Mode, Rule, Stratagem
from sim.games.wh40k.figures import (
    Count,
    DatasheetSchema,
    GroundSchema,
    Inches,
    Points,
    ProfileSchema,
    Small,
    WeaponSchema,
)
from terrain import limits
from terrain.schema import TableSchema
from terrain.validation import Coordinate, Degrees, Name, Schema

Place = tuple[Coordinate, Coordinate, Degrees] | tuple[Coordinate, Coordinate, Degrees, Small]


class Options(Schema):
    stratagems: list[Name] = ["core"]
    """The groups that both sides have, beside their detachments' own."""
    screens: Literal["all", "large"] = "all"
    """The models that block sight: all of them, or only Monsters and Vehicles."""
    free_choice: bool = False
    """Whether an army may ignore the limits on datasheets, enhancements and Chapters."""
    staged: bool = False
    """Whether `at` may put a unit out of coherency or in Engagement Range, as in mid-battle."""
    early_deep_strike: bool = False
    """Whether a unit may Deep Strike in the first round."""


class UnitSchema(Schema):
    """One unit of an army. What it leaves unsaid, its player declares before the battle."""

    datasheet: Name
    id: Name | None = None
    name: Name | None = None
    models: Annotated[dict[Name, Count], Field(min_length=1)] | None = None
    points: Points | None = None
    enhancement: Name | None = None
    leads: Name | Literal[False] | None = None
    aboard: Name | Literal[False] | None = None
    reserve: bool | None = None
    at: Annotated[list[Place], Field(min_length=1)] | None = None
    """A pose for each model, and after it the floor of a ruin if it is upstairs."""


class SideSchema(TableSideSchema):
    detachment: Name | None = None
    command_points: Small = 0
    unsupported: list[Name] = []
    """Rules of the army as a whole that do nothing here."""
    imported: bool = False
    """It is from a roster, so breaking a limit on armies is only worth a warning."""
    assumed: list[Name] = []
    """The sizes that its models were given for want of their own."""
    notes: list[Name] = []
    units: Annotated[list[UnitSchema], Field(min_length=1, max_length=limits.MOST_UNITS)]


class RulesSchema(FileSchema):
    """What a scenario and a scene both hold."""

    game: Literal["wh40k"]
    options: Options = Options()
    table: TableSchema
    weapons: dict[Name, WeaponSchema] = {}
    profiles: dict[Name, ProfileSchema] = {}
    datasheets: dict[Name, DatasheetSchema] = {}
    grounds: dict[Name, GroundSchema] = {}
    abilities: dict[Name, Rule] = {}
    modes: dict[Name, Mode] = {}
    stratagems: dict[Name, Stratagem] = {}
    enhancements: dict[Name, Enhancement] = {}
    detachments: dict[Name, Detachment] = {}


class ScenarioSchema(RulesSchema):
    turn_limit: Annotated[int, Field(ge=1, le=limits.MOST_TURNS["wh40k"], strict=True)] = 5
    """How many battle rounds are played."""
    points: Points | None = None
    zone: Annotated[Inches, Field(gt=0)] = 10
    """How deep the deployment zones are."""
    first_player: Name | None = None
    objectives: Objectives = 4
    sides: dict[Name, SideSchema]

"""What a scenario file may hold."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from sim.engine.scenario_files import FileSchema, TableSideSchema
from sim.engine.templates import TemplateSchema
from sim.games.epic1.figures import (
    MOST_MODELS,
    CardSchema,
    Count,
    HullSchema,
    Points,
    SupportSchema,
    TitanSchema,
    WeaponSchema,
)
from sim.games.epic1.missions.objectives import OBJECTIVES, Role
from sim.games.epic1.titans.experience import Skill, skills_earned
from terrain import limits
from terrain.schema import TableSchema
from terrain.validation import Coordinate, Degrees, Length, Name, Schema, Size, unknown

OrderName = Literal["first-fire", "advance", "charge", "fall-back", "damage-control", "none"]


class Options(Schema):
    """Close calls in the rules, and the book's own options. Each default is the usual reading."""

    reveal_orders: Literal["at-once", "by-segment"] = "at-once"
    range_to: Literal["part-in-arc", "nearest-part"] = "part-in-arc"
    seven_plus: Literal["second-roll", "six-hits"] = "second-roll"
    models_block: bool = False
    fall_back_from: Literal["every-enemy", "nearest-enemy"] = "every-enemy"
    first_fire_plasma: Literal["maximal", "all"] = "maximal"
    leavers_score: bool = False
    may_break_chain: bool = False
    edges: Literal["long", "any"] = "long"
    charging_infantry_fire: bool = True
    fire_at_empty_buildings: bool = False
    free_choice: bool = False
    non_standard: bool = False
    elite: bool = False
    regrouping: bool = False
    heroics: bool = False
    hidden_set_up: bool = False
    off_table_support: bool = False
    maintain_barrages: bool = False
    titans_snap_fire: bool = True
    overload_shields: bool = False
    merge_shields: bool = False
    close_combat_barrels: Literal[2, 3] = 3

    # The books give none of these, so each default is assumed.
    deviation_arrows: Literal["clockwise", "anticlockwise"] = "clockwise"
    rubble_height: Size = 0.5
    counter_margin: Annotated[Length, Field(le=1)] = 0.2
    least_open_ground: Annotated[float, Field(ge=0, le=1)] = 0.6
    spy_reach: Size = 1.0


class SetUpSchema(Schema):
    near: Literal["edge", "own-half", "nominated-point", "anywhere"] = "edge"
    within: Size = 12
    in_buildings: bool = False
    from_enemy: Length = 0
    from_buildings: Length = 0


class CrewSchema(Schema):
    experience: Annotated[int, Field(ge=0, le=1_000_000, strict=True)] = 0
    skills: list[Skill] = []

    @model_validator(mode="after")
    def _earned(self) -> Self:
        if len(set(self.skills)) < len(self.skills):
            raise ValueError("'skills' lists a skill twice")
        if len(self.skills) > (most := skills_earned(self.experience)):
            fault = f"{self.experience} points of 'experience' earn {most}"
            raise ValueError(f"there are {len(self.skills)} 'skills', and {fault}")
        return self


class DetachmentSchema(Schema):
    id: Name | None = None
    models: Annotated[dict[Name, Count], Field(min_length=1)]
    copies: Count = 1
    commanders: Annotated[int, Field(ge=0, le=MOST_MODELS, strict=True)] = 0
    elite: bool = False
    crew: CrewSchema | None = None
    reserve: bool = False
    hidden: bool = False
    aboard: list[Name] = []
    set_up: SetUpSchema | None = None
    at: list[tuple[Coordinate, Coordinate, Degrees]] | None = None

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.copies > 1 and (self.id or self.at):
            raise ValueError("'copies' cannot share an 'id' or places: list each detachment")
        if self.at is not None and len(self.at) != sum(self.models.values()):
            raise ValueError(
                f"'at' needs one [x, y, facing] for each of the models, not {len(self.at)}"
            )
        starts = [
            key for key in ("at", "reserve", "hidden", "aboard", "set_up") if getattr(self, key)
        ]
        if len(starts) > 1:
            raise ValueError(
                f"a detachment starts in one way: remove {starts[0]!r} or {starts[1]!r}"
            )
        if self.commanders > sum(self.models.values()):
            raise ValueError("there are more 'commanders' than stands to attach them to")
        return self


class EscapeSchema(Schema):
    card: Name | None = None
    count: Count
    or_loses: bool = False

    def is_for(self, card: str) -> bool:
        return self.card in (None, card)


class PrioritySchema(Schema):
    """A `firer` may not attack a `spare` with a weapon that could attack a `prefer`."""

    firer: Name
    prefer: Name
    spare: Name


class SideSchema(TableSideSchema):
    set_up: SetUpSchema = SetUpSchema()
    first_orders: OrderName | None = None
    reinforcements: Literal["roll", "one-a-turn"] | None = None
    lead_to_win: Annotated[int, Field(ge=1, strict=True)] = 1
    may_withdraw: bool = False
    bonus_points: Points = 0
    breakthrough_scores: bool = False
    escape: EscapeSchema | None = None
    priority: PrioritySchema | None = None
    points: Points | None = None
    share_of_enemy: Annotated[float, Field(gt=0, le=100)] | None = None
    may_overspend: bool = True
    most_detachments: Count | None = None
    reserve_points: Points | None = None
    support_limit: Points | None = None
    support: Annotated[list[Name], Field(max_length=100)] = []
    support_with_reserves: bool = False
    detachments: Annotated[list[DetachmentSchema], Field(min_length=1)]

    def must_escape(self, card: str) -> bool:
        """Whether the scenario asks a model with this card to leave by the enemy's edge."""
        return self.breakthrough_scores or bool(self.escape and self.escape.is_for(card))

    @model_validator(mode="after")
    def _reserves_can_arrive(self) -> Self:
        waiting = [detachment.reserve for detachment in self.detachments]
        if any(waiting) and self.reinforcements is None:
            raise ValueError("a 'reserve' needs 'reinforcements': \"roll\" or \"one-a-turn\"")
        return self


class ObjectivesSchema(Schema):
    """A random scenario. With no counters listed, a cup has one of each."""

    base_force_level: Annotated[int, Field(ge=1, le=1_000_000, strict=True)]
    attacker: Name | None = None
    missile_bonus: bool = True
    attacker_counters: Annotated[list[Name], Field(max_length=36)] = []
    defender_counters: Annotated[list[Name], Field(max_length=36)] = []

    def cup(self, role: Role) -> list[str]:
        return list(getattr(self, f"{role}_counters") or OBJECTIVES[role])

    @model_validator(mode="after")
    def _known(self) -> Self:
        for role in Role:
            for counter in self.cup(role):
                if counter not in OBJECTIVES[role]:
                    fault = unknown("objective", counter, OBJECTIVES[role])
                    raise ValueError(f"{role}_counters: {fault}")
        return self


class RulesSchema(FileSchema):
    """What a scenario and a scene both hold."""

    game: Literal["epic1"]
    options: Options = Options()
    table: TableSchema = TableSchema()
    templates: dict[Name, TemplateSchema] = {}
    weapons: dict[Name, WeaponSchema] = {}
    cards: dict[Name, CardSchema] = {}
    support: dict[Name, SupportSchema] = {}
    titans: dict[Name, TitanSchema] = {}
    hulls: dict[Literal["warlord"], HullSchema] = {}

    def kind_of(self, card: str) -> str:
        """Of a known card or Titan."""
        return "titan" if card in self.titans else self.cards[card].kind

    @property
    def card_names(self) -> list[str]:
        return [*self.cards, *self.titans]


class ScenarioSchema(RulesSchema):
    turn_limit: Annotated[int, Field(ge=1, le=limits.MOST_TURNS["epic1"], strict=True)] = 30
    victory: Literal["last-standing", "points", "escape", "hold", "objectives"] = "last-standing"
    objectives: ObjectivesSchema | None = None
    only_vehicles_count: bool = False
    objective: Name | None = None
    scenery_within: Size | None = None
    first_player: Name | None = None
    sets_up_first: Name | None = None
    places_scenery: Name | None = None
    sides: dict[Name, SideSchema]

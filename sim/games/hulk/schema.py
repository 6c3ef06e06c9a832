"""What a mission's file may hold."""

from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, field_validator, model_validator

from sim.engine.catalogues import Sources
from sim.engine.scenario_files import FileSchema
from terrain.limits import MOST_BLIPS, MOST_TURNS
from terrain.schema import TableSchema
from terrain.validation import Coordinate, Degrees, Name, Schema, unknown

MARINES, GENESTEALERS = SIDES = "marines", "genestealers"

Few = Annotated[int, Field(ge=1, le=12, strict=True)]
Count = Annotated[int, Field(ge=0, le=100, strict=True)]
Score = Annotated[int, Field(ge=1, le=6, strict=True)]
Dice = Annotated[int, Field(ge=1, le=4, strict=True)]


class FullAuto(Schema):
    cost: Few
    ammunition: Count
    kills_on: Score


class Weapon(Schema):
    name: Name
    dice: Dice
    kills_on: Score
    cost: Few
    range: Count | None = None
    overwatch_range: Count | None = None
    """A weapon with none cannot go on overwatch."""
    ammunition: Count | None = None
    reloads: Count = 0
    jams: bool = False
    explodes_after: Count | None = None
    flames: bool = False
    full_auto: FullAuto | None = None
    sources: Sources = {}


class Card(Schema):
    name: Name
    kind: Literal["marine", "genestealer", "blip"]
    action_points: Few
    forward: Few
    """A blip pays this whichever way it goes."""
    backward: Few = 2
    sideways: Few | None = None
    turn: Few = 1
    about_turn: Few = 2
    free_turn: bool = False
    weapon: str = ""
    dice: Dice = 1
    dice_in_front: Dice | None = None
    dice_behind: Dice | None = None
    bonus: Count = 0
    bonus_in_front: Count = 0
    parries: bool = False
    blocks: bool = False
    cuts: bool = False
    sources: Sources = {}


class Options(Schema):
    guard: bool = False


class RulesSchema(FileSchema):
    """What missions and scenes have in common."""

    # A map's first line may begin with spaces.
    model_config = ConfigDict(str_strip_whitespace=False)

    game: Literal["hulk"]
    map: Annotated[str, Field(max_length=20_000)] | None = None
    table: TableSchema = TableSchema()
    options: Options = Options()
    weapons: dict[Name, Weapon]
    cards: dict[Name, Card]

    @field_validator("weapons", "cards", mode="before")
    @classmethod
    def _named(cls, entries: Any) -> Any:
        """An entry with no `name` goes by its id."""
        if not isinstance(entries, dict):
            return entries
        return {id: {"name": id} | e if isinstance(e, dict) else e for id, e in entries.items()}

    @model_validator(mode="after")
    def _figures_agree(self) -> Self:
        for name, card in self.cards.items():
            if card.weapon and card.weapon not in self.weapons:
                fault = unknown("weapon", card.weapon, self.weapons)
                raise ValueError(f"cards.{name}.weapon: {fault}")
            if card.weapon and card.kind != "marine":
                raise ValueError(f"cards.{name}.weapon: only a Marine can have one")
            if name in ("genestealer", "blip") and card.kind != name:
                raise ValueError(f"cards.{name}.kind: must be {name!r}")
        for name, weapon in self.weapons.items():
            if weapon.flames and (weapon.overwatch_range or weapon.full_auto):
                raise ValueError(f"weapons.{name}: flames have no overwatch or full auto")
        if self.table.layout:
            raise ValueError("table.layout: this game has no loose pieces: use 'terrain'")
        for key in sorted(self.table.model_fields_set - {"terrain"}) if self.map else ():
            raise ValueError(f"table.{key}: the typed 'map' is the board: remove one of them")
        return self


class MarinesSchema(Schema):
    name: Name = "The squad"
    squad: Annotated[list[Name], Field(min_length=1, max_length=30)]
    at: list[tuple[Coordinate, Coordinate, Degrees]] | None = None


class GenestealersSchema(Schema):
    name: Name = "The brood"
    blips: Count = 2
    blips_a_turn: Count = 1
    counters: tuple[Count, Count, Count] = (8, 4, 9)
    """How many in the bag hide one, two and three Genestealers."""


class SidesSchema(Schema):
    marines: MarinesSchema
    genestealers: GenestealersSchema = GenestealersSchema()


class ScenarioSchema(RulesSchema):
    victory: Literal["burn", "purge"]
    kills: Annotated[int, Field(ge=1, le=1000, strict=True)] = 30
    turn_limit: Annotated[int, Field(ge=1, le=MOST_TURNS["hulk"], strict=True)] = 30
    sides: SidesSchema

    @property
    def most_blips(self) -> int:
        brood = self.sides.genestealers
        return brood.blips + brood.blips_a_turn * self.turn_limit

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        marines, cards = (
            self.sides.marines,
            [n for n, c in self.cards.items() if c.kind == "marine"],
        )
        if not self.map:
            raise ValueError("the key 'map' is missing")
        for number, name in enumerate(marines.squad, 1):
            if name not in cards:
                raise ValueError(f"sides.marines.squad[{number}]: {unknown('card', name, cards)}")
        if marines.at is not None and len(marines.at) != len(marines.squad):
            raise ValueError(f"sides.marines.at: needs a place for each of {len(marines.squad)}")
        if not any(self.sides.genestealers.counters):
            raise ValueError("sides.genestealers.counters: the bag is empty")
        if self.most_blips > MOST_BLIPS:
            fault = f"{self.most_blips} blips could arrive, and the limit is {MOST_BLIPS}"
            raise ValueError(f"sides.genestealers: {fault}")
        return self

"""What a file may say of a troop type, a hull, a kind of ground or an army card."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from sim.engine.catalogues import Sources
from terrain import limits
from terrain.validation import Length, Name, Schema, Size, Spot

MOST_MODELS = limits.MOST_MODELS["epic2"]

Score = Annotated[int, Field(ge=1, le=6, strict=True)]
Few = Annotated[int, Field(ge=0, le=50, strict=True)]
Count = Annotated[int, Field(ge=1, le=MOST_MODELS, strict=True)]
Modifier = Annotated[int, Field(ge=-50, le=50, strict=True)]
Points = Annotated[int, Field(ge=0, le=1_000_000, strict=True)]

Ability = Literal[
    "command",
    "commissar",
    "jump-packs",
    "skimmer",
    "flier",
    "nimble",
    "drifts",
    "emplaced",
    "all-round-armour",
    "clears-paths",
    "psyker",
    "lesser-daemon",
    "greater-daemon",
    "robotic",
    "restraint",
    "initiative",
    "howl",
    "wolf-priest",
    "waaagh",
    "hero",
]
Place = Literal[
    "left-arm",
    "right-arm",
    "carapace",
    "left-carapace",
    "right-carapace",
    "head",
    "left-banner",
    "right-banner",
    "tail",
    "left-turret",
    "right-turret",
    "belly",
]
Army = Literal["marines", "space-wolves", "guard", "orks", "chaos", "titans", "none"]
Kind = Literal["infantry", "vehicle", "super-heavy", "titan", "gargant"]
Going = Literal["normal", "slow", "barred"]
Rows = Annotated[list[Annotated[str, Field(max_length=500)]], Field(min_length=1, max_length=15)]


class TroopSchema(Schema):
    name: Name | None = None
    like: Name | None = None
    army: Army = "none"
    kind: Kind
    hull: Name | None = None
    move: Length
    least_move: Length = 0
    charge: tuple[Length, Length] | None = None
    save: Score | None = None
    fixed_save: Score | None = None
    caf: Modifier = 0
    morale: Score | None = None
    carries: Few = 0
    weapons: Annotated[list[Name], Field(max_length=16)] = []
    mounts: dict[Place, Name] = {}
    nozzles: Annotated[list[Spot], Field(max_length=16)] = []
    abilities: list[Ability] = []
    length: Size | None = None
    width: Size | None = None
    diameter: Size | None = None
    height: Size
    sources: Sources = {}

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        giant = self.kind in ("titan", "gargant")
        if not (self.diameter or (self.length and self.width and not giant)):
            raise ValueError("give a 'diameter'" + ", or a 'length' and a 'width'" * (not giant))
        if self.diameter and (self.length or self.width):
            raise ValueError("a round base has a 'diameter', and no 'length' or 'width'")
        if giant != (self.hull is not None):
            raise ValueError('a \'hull\' goes with kind = "titan" or "gargant"')
        if self.weapons if giant else self.mounts:
            raise ValueError("a Titan or Gargant has 'mounts'; all else has 'weapons'")
        if giant and {"flier", "skimmer", "jump-packs", "emplaced"} & {*self.abilities}:
            raise ValueError("a Titan or Gargant walks: remove the ability by which it does not")
        if self.carries and self.kind not in ("vehicle", "super-heavy"):
            raise ValueError("only a vehicle 'carries' stands")
        if "flier" in self.abilities and self.kind == "infantry":
            raise ValueError('a "flier" is a vehicle: a stand may have "jump-packs"')
        if self.least_move and "flier" not in self.abilities:
            raise ValueError("only a flier has a 'least_move'")
        if self.charge and self.kind != "gargant":
            raise ValueError("only a Gargant has a 'charge': all else charge at twice their 'move'")
        if self.least_move > self.move:
            raise ValueError("the 'least_move' is more than the 'move'")
        if self.charge and self.charge[0] > self.charge[1]:
            raise ValueError("'charge' is the least and then the most")
        return self


class HullSchema(Schema):
    like: Name | None = None
    shields: Annotated[int, Field(ge=0, le=50, strict=True)]
    shield_die: Literal[0, 3, 6] = 0
    nimble: bool = False
    places: list[Place]
    most_weapons: Few | None = None
    permitted: list[Name]
    front: Rows
    side: Rows
    rear: Rows
    sources: Sources = {}


class GroundSchema(Schema):
    like: Name | None = None
    infantry: Going = "normal"
    vehicles: Going = "normal"
    titans: Going = "normal"
    sight: Literal["clear", "blocks", "deep"] = "clear"
    cover: Annotated[int, Field(ge=-6, le=0, strict=True)] = 0
    from_front: bool = False
    raises: bool = False
    road: bool = False
    wire: bool = False
    mined: bool = False
    save: Annotated[int, Field(ge=2, le=12, strict=True)] | None = None
    """A building's, on two dice."""
    shelter: Score | None = None
    """The save that it gives to those inside."""
    holds: Count | None = None
    """The most stands that fit in a bunker, which fire only through its front."""
    sources: Sources = {}


class PiecesSchema(Schema):
    kind: Name
    count: Annotated[int, Field(ge=1, le=100, strict=True)]
    size: tuple[Size, Size]
    height: Length
    apart: Length = 0
    turret: Name | None = None


class CardSchema(Schema):
    name: Name | None = None
    like: Name | None = None
    kind: Literal["company", "support", "special", "fortification"] = "support"
    points: Points
    break_point: Count | None = None
    victory_points: Points = 0
    bounties: dict[Name, Points] = {}
    needs: Army | None = None
    unique: bool = False
    mob: bool = False
    detachments: Annotated[
        list[Annotated[dict[Name, Count], Field(min_length=1)]], Field(max_length=50)
    ] = []
    pieces: PiecesSchema | None = None
    sources: Sources = {}

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        fortifies = self.kind == "fortification"
        if bool(self.pieces) != fortifies or bool(self.detachments) == fortifies:
            raise ValueError("a fortification has 'pieces'; any other card has 'detachments'")
        if self.break_point and self.bounties:
            raise ValueError("give a 'break_point' or 'bounties', not both")
        if self.victory_points and not self.break_point:
            raise ValueError("'victory_points' need a 'break_point': or else give 'bounties'")
        if (self.break_point or 0) > sum(sum(each.values()) for each in self.detachments):
            raise ValueError("the 'break_point' is more than its models")
        return self

"""What a file may say of a weapon, a troop type, a hull, a kind of ground or an army card."""

from typing import Annotated, Literal, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from sim.engine.catalogues import Sources
from terrain import limits
from terrain.lengths import centimetres
from terrain.limits import LONGEST
from terrain.validation import Length, Name, Schema, Size, Spot

MOST_MODELS = limits.MOST_MODELS["epic2"]

Score = Annotated[int, Field(ge=1, le=6, strict=True)]
Few = Annotated[int, Field(ge=0, le=50, strict=True)]
Count = Annotated[int, Field(ge=1, le=MOST_MODELS, strict=True)]
Modifier = Annotated[int, Field(ge=-50, le=50, strict=True)]
Points = Annotated[int, Field(ge=0, le=1_000_000, strict=True)]

Psychic = Literal["mind-blast", "purge-psyker", "destroy-daemon", "wind-blast"]
AtPoint = Literal["barrage", "salvo", "ball", "vortex", "lifta-droppa", "wind-blast"]
Effect = Literal[
    "hits", "flame", "bombs", "harpoon", "trident", "warp", "traktor", "chainshot", AtPoint, Psychic
]
PSYCHIC, AT_POINT = get_args(Psychic), get_args(AtPoint)

Rule = Literal[
    # How and when it fires
    "first-fire",
    "needs-first-fire",
    "needs-no-sight",
    "one-shot",
    "fixed",
    "indirect",
    "scatters",
    "ignores-cover",
    "plasma",
    "recharges",
    "fires-alone",
    "drains",
    "reloads",
    "loads-each-turn",
    "side-arm",
    "fires-or-fights",
    # In close combat
    "grab",
    "re-roll",
    "whip",
    "ram",
    "wrecker",
    "burner",
    # What it does for the Titan that has it
    "fire-control",
    "observes",
    "landing-pad",
    "corvus",
    "gork-head",
    "weakens-head",
    "replaces-head",
    # Who may have it
    "chaos",
    "only-one",
]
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
Fitting = Literal["arm", "carapace", "head", "banner", "tail", "turret", "belly"]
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

_NO_ROLL = ("harpoon", "ball", "vortex", "purge-psyker", "destroy-daemon", "wind-blast")


def _range(given: object) -> object:
    """One plain message, where pydantic would give one for each member of the union."""
    if given in (None, "unlimited"):
        return given
    if not 0 < (length := centimetres(given)) <= LONGEST:
        raise ValueError(f'should be above 0 and at most {LONGEST:g} cm, or "unlimited"')
    return length


class FireSchema(Schema):
    """One way of firing."""

    effect: Effect = "hits"
    range: Annotated[
        float | Literal["unlimited"] | None, BeforeValidator(_range, float | str | None)
    ] = None
    dice: Annotated[int, Field(ge=1, le=50, strict=True)] = 1
    to_hit: Annotated[int, Field(ge=2, le=9, strict=True)] | None = None
    points: Annotated[int, Field(ge=1, le=100, strict=True)] | None = None
    save: Modifier = 0
    damage: Modifier = 0
    buildings: Modifier | None = None
    template: Name = "barrage"
    arc: Annotated[float, Field(gt=0, le=360)] | None = None
    rules: list[Rule] = []

    @property
    def fires(self) -> bool:
        return self.range is not None or self.effect != "hits" or self.to_hit is not None

    @model_validator(mode="after")
    def _has_its_figures(self) -> Self:
        barrage = self.effect in ("barrage", "salvo")
        if barrage != (self.points is not None):
            raise ValueError('barrage \'points\' go with effect = "barrage" or "salvo"')
        if self.fires and self.range is None and self.effect not in ("flame", "bombs"):
            raise ValueError("give a 'range'")
        if self.fires and self.to_hit is None and not (barrage or self.effect in _NO_ROLL):
            raise ValueError("give a 'to_hit' score")
        if "fixed" in self.rules and self.effect != "flame":
            raise ValueError("only a flame can be 'fixed'")
        return self


class WeaponSchema(FireSchema):
    """It fires in its own way or in one of its `modes`, which share its `rules`; or not at all."""

    name: Name | None = None
    like: Name | None = None
    modes: Annotated[dict[Name, FireSchema], Field(max_length=8)] = {}
    fits: list[Fitting] = []
    caf: Modifier = 0
    combat_dice: Few = 0
    combat_damage: Modifier = 0
    demolishes: Modifier | None = None
    sources: Sources = {}

    @property
    def ways(self) -> dict[str | None, FireSchema]:
        return {**self.modes} if self.modes else {None: self} if self.fires else {}  # type: ignore[dict-item]

    @property
    def _idle_figures(self) -> list[str]:
        keys = ("dice", "save", "damage", "buildings", "template", "arc")
        return [key for key in keys if getattr(self, key) != FireSchema.model_fields[key].default]

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if self.modes and self.fires:
            raise ValueError("a weapon with 'modes' has its figures in them")
        if not self.fires and (idle := self._idle_figures):
            fix = "give it in each of the 'modes'" if self.modes else "give a 'range' and 'to_hit'"
            raise ValueError(f"its {idle[0]!r} would do nothing: {fix}")
        if not all(mode.fires for mode in self.modes.values()):
            raise ValueError("each of the 'modes' needs a 'range'")
        if {"reloads", "loads-each-turn"} & {*self.rules} and not any(
            "side-arm" not in mode.rules for mode in self.modes.values()
        ):
            raise ValueError("a weapon that is loaded needs 'modes', one for each kind of round")
        return self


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

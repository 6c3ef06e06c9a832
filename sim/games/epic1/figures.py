"""What a file may say of a weapon, a card, a Titan, its hull or a support counter."""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from sim.engine.catalogues import Sources
from terrain import limits
from terrain.validation import Length, Name, Schema, Size, Spot

MOST_MODELS, MOST_SHIELDS = limits.MOST_MODELS["epic1"], 6

Score = Annotated[int, Field(ge=2, le=6, strict=True)]
Count = Annotated[int, Field(ge=1, le=MOST_MODELS, strict=True)]
Modifier = Annotated[int, Field(ge=-12, le=12, strict=True)]
Points = Annotated[int, Field(ge=0, le=1_000_000, strict=True)]
Weight = Literal["basic", "light", "heavy", "very-heavy", "close-combat"]
Missile = Literal[
    "blind", "haywire", "mines", "stasis-mine", "vortex-mine", "plasma", "stasis", "vortex", "warp"
]
Device = Literal["cameleoline", "cobra", "jump-pack", "relay"]


class FireSchema(Schema):
    mode: Name | None = None
    ranges: Annotated[list[Size], Field(min_length=1, max_length=2)]
    to_hit: list[Annotated[int, Field(ge=1, le=12, strict=True)]]
    critical: Score | None = None
    deflect: Annotated[int, Field(ge=0, le=5, strict=True)] = 1
    save: Annotated[int, Field(ge=-6, le=6, strict=True)] = 0
    following: bool = False
    template: Name | None = None
    plasma: Literal["sustained", "maximal"] | None = None

    @model_validator(mode="after")
    def _bands(self) -> Self:
        if len(self.to_hit) != len(self.ranges):
            raise ValueError("give one 'to_hit' score for each of the 'ranges'")
        if self.ranges != sorted(set(self.ranges)):
            raise ValueError("the short range must be less than the long one")
        if self.critical is not None and self.critical <= self.deflect:
            raise ValueError("'critical' must be above 'deflect'")
        return self


class BlowSchema(Schema):
    to_hit: Score
    criticals: list[Annotated[int, Field(ge=0, le=12, strict=True)]] = [1]

    @model_validator(mode="after")
    def _by_a_die(self) -> Self:
        if len(self.criticals) not in (1, 6):
            raise ValueError("'criticals' is one number, or one for each face of a die")
        return self


class WeaponSchema(Schema):
    name: Name | None = None
    like: Name | None = None
    weight: Weight = "heavy"
    cost: Points | None = None
    close_combat: BlowSchema | None = None
    missile: Missile | None = None
    vehicles: Annotated[list[FireSchema], Field(max_length=4)] = []
    infantry: Annotated[list[FireSchema], Field(max_length=4)] = []
    sources: Sources = {}

    @model_validator(mode="after")
    def _modes(self) -> Self:
        if bool(self.close_combat) != (self.weight == "close-combat"):
            raise ValueError("'close_combat' goes with weight = \"close-combat\"")
        if self.missile and (len(self.vehicles) != 1 or self.infantry):
            raise ValueError("a 'missile' has one way of firing, under 'vehicles'")
        if not (self.vehicles or self.infantry or self.close_combat):
            raise ValueError("give a way of firing at 'vehicles' or at 'infantry'")
        for fires in (self.vehicles, self.infantry):
            if len({fire.mode for fire in fires}) < len(fires):
                raise ValueError("each way of firing needs a 'mode' of its own")
        if any(fire.save for fire in self.vehicles):
            raise ValueError("'save' bears only on infantry: remove it from 'vehicles'")
        if any(fire.critical or fire.deflect != 1 for fire in self.infantry):
            raise ValueError("'critical' and 'deflect' bear only on vehicles")
        return self


class MountSchema(Schema):
    weapon: Name
    code: Name
    at: Spot = (0, 0)
    size: tuple[Size, Size] = (0.8, 0.3)


class CardSchema(Schema):
    name: Name | None = None
    like: Name | None = None
    speed: tuple[Length, Length]
    kind: Literal["vehicle", "infantry"] = "vehicle"
    armour: Annotated[int, Field(ge=-6, le=6, strict=True)] = 0
    caf: Modifier = 0
    overrun: Modifier = 0
    carries: Annotated[int, Field(ge=0, le=100, strict=True)] = 0
    jump_packs: bool = False
    save: Annotated[int, Field(ge=2, le=7, strict=True)]
    rating: Points
    length: Size | None = None
    width: Size | None = None
    over_sponsons: Size | None = None
    outline: Annotated[list[Spot], Field(min_length=3, max_length=200)] | None = None
    diameter: Size | None = None
    height: Size
    mounts: Annotated[list[MountSchema], Field(max_length=16)] = []
    weapons: Annotated[list[Name], Field(max_length=16)] = []
    sources: Sources = {}

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if not (self.outline or self.diameter or (self.length and self.width)):
            raise ValueError("give a 'length' and a 'width', or an 'outline', or a 'diameter'")
        if self.speed[0] > self.speed[1]:
            raise ValueError(
                "'speed' is the advance rate and then the charge rate, which is higher"
            )
        theirs = {
            "infantry": ("mounts", "carries", "overrun", "armour", "diameter"),
            "vehicle": ("weapons", "jump_packs"),
        }
        for key in theirs[self.kind]:
            if getattr(self, key):
                raise ValueError(f"{key!r} is not for a card whose 'kind' is {self.kind}")
        return self


def most_of(device: str) -> int:
    return 3 if device == "relay" else 1


class TitanSchema(Schema):
    """A design. Each mount lists weapons with their barrels, such as "las-cannon 3"."""

    name: Name | None = None
    like: Name | None = None
    left_arm: Annotated[list[Name], Field(max_length=4)] = []
    right_arm: Annotated[list[Name], Field(max_length=4)] = []
    left_carapace: Annotated[list[Name], Field(max_length=4)] = []
    right_carapace: Annotated[list[Name], Field(max_length=4)] = []
    shields: Annotated[int, Field(ge=0, le=MOST_SHIELDS, strict=True)]
    devices: list[Device] = []
    hard_points: bool = False
    lightweight: bool = False
    speed: tuple[Length, Length] | None = None
    sources: Sources = {}

    @model_validator(mode="after")
    def _devices(self) -> Self:
        for device in self.devices:
            if (count := self.devices.count(device)) > (most := most_of(device)):
                raise ValueError(f"'devices' has {count} of {device}, limit {most}")
        return self


class LocationSchema(Schema):
    at: Spot = (0, 0)
    size: tuple[Size, Size]
    height: Size


class LegsSchema(Schema):
    diameter: Size
    apart: Size
    knee: Size
    hip: Size


class ArcsSchema(Schema):
    """Degrees from dead ahead: `front` to either side, and an arm's across the body and out."""

    front: Annotated[float, Field(ge=1, le=180)]
    arm_across: Annotated[float, Field(ge=0, le=180)]
    arm_out: Annotated[float, Field(ge=1, le=180)]


class HullSchema(Schema):
    """A Titan's base, which has the `diameter`, and all that stands on it."""

    diameter: Size
    height: Size
    model: tuple[Size, Size]
    legs: LegsSchema
    body: LocationSchema
    head: LocationSchema
    arm: LocationSchema
    carapace: LocationSchema
    arcs: ArcsSchema
    sources: Sources = {}

    @model_validator(mode="after")
    def _on_its_base(self) -> Self:
        """A weapon could otherwise fire from inside a wall that the base touches."""
        legs = self.legs
        widths = {"model": math.hypot(*self.model), "legs": legs.apart + legs.diameter}
        for key in ("body", "head", "arm", "carapace"):
            (x, y), (depth, width) = getattr(self, key).at, getattr(self, key).size
            widths[key] = math.hypot(2 * abs(x) + depth, 2 * abs(y) + width)
        if widths[widest := max(widths, key=widths.__getitem__)] > self.diameter:
            fault = f"needs a 'diameter' of {widths[widest]:.2f} cm, not {self.diameter:g}"
            raise ValueError(f"{widest!r} overhangs the base, and {fault}")
        if not legs.knee <= legs.hip <= self.height:
            raise ValueError("the 'knee' may not be above the 'hip', nor that above the 'height'")
        return self


class SupportSchema(Schema):
    """An off-table support counter. The scores to hit and to damage are a barrage's."""

    like: Name | None = None
    effect: Literal[
        "barrage", "blind", "haywire", "mines", "stasis-mine", "vortex-mine", "stasis", "vortex"
    ]
    rating: Points
    vehicles: Score | None = None
    critical: Score | None = None
    infantry: Score | None = None
    save: Modifier = 0
    sources: Sources = {}

    @model_validator(mode="after")
    def _all_used(self) -> Self:
        given = [key for key in ("vehicles", "infantry", "critical", "save") if getattr(self, key)]
        if self.effect != "barrage" and given:
            raise ValueError(f"{given[0]!r} is only for a barrage")
        if self.effect == "barrage" and not (self.vehicles or self.infantry):
            raise ValueError("a barrage needs a score to hit 'vehicles' or 'infantry'")
        for key, target in (("critical", "vehicles"), ("save", "infantry")):
            if key in given and target not in given:
                raise ValueError(f"{key!r} needs a score to hit {target!r}")
        return self

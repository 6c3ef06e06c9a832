"""What a file may say of a weapon."""

from typing import Annotated, Literal, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from sim.engine.catalogues import Sources
from sim.games.epic2.figures import Few, Modifier
from terrain.lengths import centimetres
from terrain.limits import LONGEST
from terrain.validation import Name, Schema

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
Fitting = Literal["arm", "carapace", "head", "banner", "tail", "turret", "belly"]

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

"""What a file says of weapons, models, datasheets and terrain.

A bare number is in the unit that datasheets print: inches, or millimetres for a base.
"""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from sim.engine.catalogues import Sources
from sim.games.wh40k.terms import INCH
from sim.games.wh40k.throws import Random
from sim.games.wh40k.traits import is_of_weapons, trait
from terrain import centimetres, limits
from terrain.validation import Name, Schema

MOST_MODELS = limits.MOST_MODELS["wh40k"]


def _in(unit: float) -> BeforeValidator:
    def read(given: object) -> object:
        named = isinstance(given, str) and not given.strip()[-1:].isdigit()
        return round(centimetres(given) / (unit if named else 1), 9)

    return BeforeValidator(read, float | str)


def _ability(of_weapons: bool) -> AfterValidator:
    def check(text: str) -> str:
        if is_of_weapons(trait(text)[0]) != of_weapons:
            raise ValueError(f"{text!r} is an ability of {'models' if of_weapons else 'weapons'}")
        return text

    return AfterValidator(check)


Inches = Annotated[float, _in(INCH), Field(ge=0, le=1000)]
Millimetres = Annotated[float, _in(0.1), Field(ge=10, le=600)]
Score = Annotated[int, Field(ge=2, le=7, strict=True)]
Small = Annotated[int, Field(ge=0, le=100, strict=True)]
Count = Annotated[int, Field(ge=1, le=MOST_MODELS, strict=True)]
Points = Annotated[int, Field(ge=0, le=1_000_000, strict=True)]
Keyword = Annotated[Name, AfterValidator(lambda word: " ".join(word.lower().split()))]
Core = Annotated[Name, _ability(of_weapons=False)]


def kind_of_weapon(name: str) -> str:
    """Its id, without the army and variant that an imported one has.

    >>> kind_of_weapon("mine/bolt-rifle~2")
    'bolt-rifle'
    """
    return name.rpartition("/")[2].partition("~")[0]


class Entry(Schema):
    name: Name | None = None
    sources: Sources = {}


class ModeSchema(Schema):
    """One profile of a weapon. It has no `range` if it is for melee."""

    range: Inches | None = None
    attacks: Random
    skill: Score | None = None
    strength: Annotated[int, Field(ge=1, le=100, strict=True)]
    ap: Annotated[int, Field(ge=-6, le=0, strict=True)] = 0
    damage: Random = "1"
    abilities: list[Annotated[Name, _ability(of_weapons=True)]] = []

    @model_validator(mode="after")
    def _can_hit(self) -> Self:
        if self.skill is None and not any(trait(each)[0] == "torrent" for each in self.abilities):
            raise ValueError("give a 'skill', or the ability Torrent")
        return self


class WeaponSchema(ModeSchema, Entry):
    mode: Name | None = None
    """The name of its first profile, if it has other `modes`."""
    modes: dict[Name, ModeSchema] = {}

    @model_validator(mode="after")
    def _modes_are_named(self) -> Self:
        if self.modes and (self.mode is None or self.mode in self.modes):
            raise ValueError("with other 'modes', give the first a name of its own as 'mode'")
        if any((mode.range is None) != (self.range is None) for mode in self.modes.values()):
            raise ValueError("its 'modes' must all be ranged, or all for melee")
        return self


class ProfileSchema(Entry):
    """One kind of model. Its `base` is a diameter, or the two sizes of an oval or a `hull`."""

    move: Inches
    toughness: Annotated[int, Field(ge=1, le=100, strict=True)]
    save: Score
    invulnerable: Score | None = None
    wounds: Annotated[int, Field(ge=1, le=200, strict=True)]
    leadership: Annotated[int, Field(ge=2, le=12, strict=True)]
    oc: Small
    base: Millimetres | tuple[Millimetres, Millimetres]
    hull: bool = False
    height: Annotated[Inches, Field(gt=0, le=40)] = 1.5
    weapons: Annotated[list[Name], Field(max_length=40)] = []
    keywords: list[Keyword] = []
    """Those that it has beyond its datasheet's, and so for `core` abilities."""
    core: list[Core] = []

    @model_validator(mode="after")
    def _hull_has_two_sizes(self) -> Self:
        if self.hull and not isinstance(self.base, tuple):
            raise ValueError("a 'hull' needs base = [length, width]")
        return self


class TransportSchema(Schema):
    capacity: Count
    carries: list[Keyword] = ["infantry"]
    """A passenger must have one of these keywords, and none that it `bars`.

    Several in one phrase, such as "orks infantry", must all be had.
    """
    bars: list[Keyword] = []
    bulky: dict[Keyword, Count] = {}
    """The places that a model with some keyword takes."""


class DatasheetSchema(Entry):
    points: Points = 0
    models: Annotated[dict[Name, Count], Field(min_length=1)]
    keywords: list[Keyword] = []
    core: list[Core] = []
    abilities: list[Name] = []
    leads: list[Name] = []
    """The datasheets that it can be attached to."""
    transport: TransportSchema | None = None
    unsupported: list[Name] = []
    """Abilities that it has on paper, and that do nothing here."""


Category = Literal["open", "crater", "barricade", "debris", "hill", "woods", "ruins"]


class GroundSchema(Entry):
    """How the rules treat one kind of terrain."""

    category: Category
    storey: Annotated[Inches, Field(ge=1)] = 3
    """How far apart the floors of a ruin are."""

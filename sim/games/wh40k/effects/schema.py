"""The one record shape of every stratagem, detachment rule, enhancement and ability."""

from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, Field, model_validator

from sim.games.wh40k.effects import checks
from sim.games.wh40k.effects.grammar import MOMENTS, Term, checked_condition, terms_in
from sim.games.wh40k.figures import Entry, Inches, Keyword, Points, Score, Small
from sim.games.wh40k.throws import Random
from sim.games.wh40k.traits import trait
from terrain.validation import Name, Schema, unknown

Conditions = Annotated[
    list[Annotated[Name, AfterValidator(checked_condition)]], Field(max_length=20)
]
"""All must hold."""
Span = Literal["phase", "turn", "round", "command", "battle"]
"""`command` lasts until the start of its side's next Command phase."""
# fmt: off
Trigger = Literal[
    "battle-start", "phase-start", "commanding", "phase-end", "turn-end",
    "falling-back", "moving", "moved", "arrived", "charge-declared", "charged",
    "selected", "aimed", "attacked", "consolidating", "consolidated", "fought",
    "rolled", "paying", "testing", "failed", "mortal-wound", "hurt", "slain", "destroyed",
]
Stat = Literal[
    "attacks", "skill", "strength", "ap", "damage",
    "move", "save", "leadership", "oc", "consolidation", "cost",
]
Roll = Literal[
    "hit", "wound", "save", "damage", "attacks", "advance", "charge",
    "battle-shock", "desperate-escape", "hazardous", "reanimation", "any",
]
Permit = Literal[
    "shoot after advancing", "shoot after falling back",
    "charge after advancing", "charge after falling back",
    "unload after advancing", "hold while shocked", "stay still",
]
Act = Literal[
    "move", "fall-back", "shoot", "charge", "fight-next", "last-blow", "last-shot",
    "embark", "withdraw", "arrive", "lend",
]
Who = Literal[
    "unit", "bearer", "others", "victim", "other", "enemies",
    "army", "objective", "point", "line",
]
# fmt: on

PRIMITIVES = ("stat", "roll", "grant", "permit", "act", "harm", "test", "mode", "mark", "revive")
_PHASES = ("command", "movement", "shooting", "charge", "fight")
_Change = Annotated[int, Field(ge=-100, le=100)]


def _trigger(text: str) -> str:
    if text.removeprefix("enemy ") not in get_args(Trigger):
        raise ValueError(unknown("trigger", text, get_args(Trigger)))
    if text.startswith("enemy ") and text.removeprefix("enemy ") in (*MOMENTS, "paying"):
        raise ValueError(f"{text!r} never happens: leave out 'enemy', and give 'phases'")
    return text


def _phase(text: str) -> str:
    if text.removeprefix("your ").removeprefix("enemy ") not in _PHASES:
        raise ValueError(unknown("phase", text, _PHASES))
    return text


def _granted(text: str) -> str:
    trait(text)
    return text


def _refuse(faults: Iterable[str]) -> None:
    if fault := next(iter(faults), None):
        raise ValueError(fault)


class Effect(Schema):
    """One primitive; or a D6 that must score `on`, with what `then` or `otherwise` follows."""

    stat: Stat | None = None
    roll: Roll | None = None
    grant: Annotated[Keyword, AfterValidator(_granted)] | None = None
    permit: Permit | None = None
    act: Act | None = None
    harm: Literal["mortal wounds", "models"] | None = None
    test: Literal["battle-shock", "shocked", "steady", "desperate-escape"] | None = None
    mode: Name | None = None
    mark: Keyword | None = None
    revive: Literal["bearer", "wounds"] | None = None

    on: Score | None = None
    plus: Conditions = []
    """Conditions that together add 1 to the die."""
    then: list["Effect"] = []
    otherwise: list["Effect"] = []

    only: Conditions = []
    who: Who = "unit"
    where: Conditions = []
    """Which `enemies` it is for, each taken as the other unit."""
    incoming: bool = False
    """It changes attacks against the unit, and not its own."""
    until: Span | None = None

    set: _Change | None = None
    multiply: Annotated[float, Field(gt=0, le=10)] | None = None
    add: _Change = 0
    reroll: Literal["ones", "any"] | None = None
    critical: Score | None = None
    needs: Score | None = None
    """An unmodified score: the only one that hits, or that each die of a `pool` needs."""
    fix: Literal[6] | None = None
    ignore: bool = False
    """Modifiers that would make things worse do not count."""
    amount: Random = "1"
    pool: Small | Literal["toughness"] | None = None
    most: Small | None = None
    inches: Inches | None = None
    closer: Annotated[list[Keyword], Field(max_length=20)] = []
    """A move must end nearer to one of these: the "other" unit, or the nearest with a keyword."""
    haven: bool = False
    """A move must end wholly in its own deployment zone, or in range of an objective."""
    instead: bool = False
    """A unit's mode takes the place of its army's modes of the same family."""

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum(getattr(self, key) is not None for key in (*PRIMITIVES, "on")) != 1:
            raise ValueError(f"give one of {', '.join(PRIMITIVES)}, or 'on'")
        return self

    @cached_property
    def primitive(self) -> str:
        return next((key for key in PRIMITIVES if getattr(self, key)), "on")

    @cached_property
    def stirs(self) -> bool:
        """Whether it can move or kill a model, and so set off other rules."""
        acts = self.act not in (None, "last-blow", "last-shot", "fight-next")
        return acts or bool(self.harm or self.revive) or self.test == "battle-shock"

    @cached_property
    def key(self) -> str:
        """What a lasting effect is looked up by; empty for one that acts at once."""
        return self.primitive if self.primitive in PRIMITIVES[:4] else ""


Effects = Annotated[list[Effect], Field(max_length=40)]


class Choice(Schema):
    """Some effects, and the other unit that the player must `pick` for them, if any."""

    only: Conditions = []
    pick: Literal["enemy", "friend"] | None = None
    where: Conditions = []
    effects: Effects = []


class Clause(Choice):
    """With no trigger its effects are always on."""

    when: list[Annotated[Name, AfterValidator(_trigger)]] = []
    phases: list[Annotated[Name, AfterValidator(_phase)]] = []
    optional: bool = False
    army: bool = False
    """It is used by the army as a whole, and not by each unit."""
    anywhere: bool = False
    """Its unit need not be on the table, or alive."""
    in_reserves: bool = False
    """Its unit may be in reserves, as well as on the table."""
    once: Span | None = None
    each_unit: bool = False
    """Whether `once` counts for each unit apart."""
    until: Span = "phase"
    choose: dict[Name, Choice] = {}

    @model_validator(mode="after")
    def _can_work(self) -> Self:
        _refuse(self.faults)
        return self

    @cached_property
    def faults(self) -> list[str]:
        """Kept, since the built-in rules come through the validator with every file."""
        return list(checks.faults_in_clause(self))

    @cached_property
    def all_effects(self) -> list[Effect]:
        """With those of its choices, and those that wait on a die."""
        found = [effect for part in (self, *self.choose.values()) for effect in part.effects]
        for effect in found:
            found += [*effect.then, *effect.otherwise]
        return found

    @cached_property
    def terms(self) -> list[Term]:
        """All that it asks, anywhere."""
        parts: list[Choice | Effect] = [self, *self.choose.values(), *self.all_effects]
        asked = [condition for part in parts for condition in (*part.only, *part.where)]
        asked += [condition for effect in self.all_effects for condition in effect.plus]
        return terms_in(asked)

    @cached_property
    def standing(self) -> list[Effect]:
        """Its effects with its own conditions added. Made once, since none stacks with itself."""
        return [e.model_copy(update={"only": [*self.only, *e.only]}) for e in self.effects]


class Rule(Clause, Entry):
    """An ability. It may `also` have further clauses, which often read the marks of the first."""

    also: Annotated[list[Clause], Field(max_length=20)] = []
    inert: Name | None = None
    """Why it can have no effect."""

    @property
    def clauses(self) -> list[Clause]:
        return [] if self.inert else [self, *self.also]

    @cached_property
    def every_effect(self) -> list[Effect]:
        return [effect for clause in self.clauses for effect in clause.all_effects]

    @property
    def every_term(self) -> list[Term]:
        return [term for clause in self.clauses for term in clause.terms]

    def _has_no_bearer(self) -> Self:
        _refuse(checks.faults_without_bearer(self.every_effect))
        return self


class Stratagem(Rule):
    cost: Small = 1
    shocked: bool = False
    """Whether it may be used on a Battle-shocked unit."""

    @model_validator(mode="after")
    def _has_a_trigger(self) -> Self:
        if not (self.when or self.inert):
            raise ValueError("a stratagem needs a trigger as 'when'")
        if "paying" in self.when:
            raise ValueError("a stratagem cannot be for 'paying'")
        return self._has_no_bearer()


class Enhancement(Rule):
    points: Points
    needs: list[Keyword] = []


class Detachment(Rule):
    """Its stratagems and enhancements are those whose ids begin with its own and a slash."""

    rule: Name | None = None
    keyword: Keyword | None = None
    """What a unit needs, to gain from its rule and its stratagems."""
    chapter: Keyword | None = None
    battleline: list[Keyword] = []
    """Units with one of these keywords count as Battleline."""
    stratagems: list[Name] = []
    """Those that it shares with other detachments."""

    @model_validator(mode="after")
    def _is_the_armys(self) -> Self:
        return self._has_no_bearer()


class Mode(Entry):
    """A named bundle of lasting effects: a doctrine, a vow or a saga."""

    family: Name | None = None
    keyword: Keyword | None = None
    effects: Effects

    @model_validator(mode="after")
    def _lasts(self) -> Self:
        if not all(effect.key for effect in self.effects):
            raise ValueError("a mode has only stat, roll, grant and permit")
        _refuse(checks.faults_in_lasting(self.effects))
        _refuse(checks.faults_without_bearer(self.effects))
        return self

    @property
    def every_term(self) -> list[Term]:
        return terms_in(condition for effect in self.effects for condition in effect.only)

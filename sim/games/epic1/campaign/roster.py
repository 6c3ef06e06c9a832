"""The file that a campaign is kept in ("The Campaign Roster")."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Final, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from sim.games.epic1.figures import TitanSchema
from sim.games.epic1.schema import CrewSchema
from terrain import FileError
from terrain.files import read_text, write_text
from terrain.limits import MOST_CAMPAIGN_BATTLES, MOST_IN_AN_ORDER
from terrain.parsing import check_json, check_version, json_fault
from terrain.validation import Name, Schema, validated

FORMAT: Final = "hulldown-campaign"
VERSION: Final = 1

Tally = Annotated[int, Field(ge=0, le=10**9, strict=True)]
Text = Annotated[str, Field(max_length=1000)]
_FEW = Field(max_length=MOST_IN_AN_ORDER)


class Entry(Schema):
    """A line of the roster, which is written in pencil."""

    model_config = ConfigDict(frozen=False)


class Numbered(Entry):
    id: Name


class Titan(Numbered):
    design: TitanSchema
    """As it stands, with any missiles that it carries."""
    pattern: TitanSchema
    """As it was at its best, which is what a quartermaster restores."""
    has_mind: bool = True


class Crew(CrewSchema, Numbered):
    model_config = Entry.model_config

    titan: Name | None = None
    kills: Tally = 0
    out_for: Tally = 0
    """The battles that it has yet to miss."""

    @property
    def in_battle(self) -> CrewSchema:
        return CrewSchema(experience=self.experience, skills=self.skills)


class Hulk(Numbered):
    """A Titan that lies on a field which the Order holds."""

    enemy: bool
    parts: Annotated[list[Name], _FEW]
    whole: Titan | None
    """What it would be if it were taken whole, unless it is past that."""


class Heraldry(Entry):
    name: Name | None = None
    grand_master: Text = ""
    motto: Text = ""
    forge_world: Text = ""
    by_hand: bool = False
    """Whether its player, and not the quartermaster, spends its downtime."""


class Order(Heraldry):
    id: Name
    prefix: Name
    """What the ids of its Titans and crews begin with."""
    honour: Tally = 0
    armoury: Tally = 0
    may_appeal: bool = False
    establishment: Annotated[list[Name], _FEW]
    """The cards or designs that it was founded with."""
    titans: Annotated[list[Titan], _FEW] = Field(default_factory=list)
    crews: Annotated[list[Crew], _FEW] = Field(default_factory=list)
    stores: Annotated[list[Name], _FEW] = Field(default_factory=list)
    """Spare parts and support missiles."""
    hulks: Annotated[list[Hulk], _FEW] = Field(default_factory=list)
    titans_made: Tally = 0
    crews_made: Tally = 0

    def __str__(self) -> str:
        return self.name or self.id

    @property
    def ids(self) -> list[str]:
        """Of its crews and Titans, with those of its own that it may yet recover."""
        own = [hulk.whole for hulk in self.hulks if hulk.whole and not hulk.enemy]
        return [each.id for each in (*self.titans, *self.crews, *own)]

    def crew_of(self, titan: Titan) -> Crew | None:
        return next((crew for crew in self.crews if crew.titan == titan.id), None)

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        titans = {titan.id for titan in self.titans}
        for seat, crews in Counter(crew.titan for crew in self.crews if crew.titan).items():
            if crews > 1 or seat not in titans:
                raise ValueError(f"crews: {seat!r} must be a Titan of this Order, with one crew")
        return self


class Report(Entry):
    """One battle, and the downtime after it. Number 0 is the founding."""

    number: Tally
    base_force_level: Tally = 0
    seed: int | None = None
    winner: Name | None = None
    victory: Literal["major", "minor"] | None = None
    text: str
    downtime: list[str] = Field(default_factory=list)


class Roster(Entry):
    format: Literal["hulldown-campaign"] = FORMAT
    version: Literal[1] = VERSION
    game: Literal["epic1"] = "epic1"
    title: Name | None = None
    seed: int
    throws: Tally = 0
    """The dice that have been rolled outside battles, which fixes the next."""
    rules: dict[str, Any]
    """What each battle's scenario has besides its forces."""
    orders: tuple[Order, Order]
    reports: Annotated[list[Report], Field(min_length=1, max_length=MOST_CAMPAIGN_BATTLES + 1)]

    @property
    def battles(self) -> int:
        return len(self.reports) - 1

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        ids = [name for order in self.orders for name in order.ids]
        ids += [f"the Order {order.id}" for order in self.orders]
        if twice := next((name for name, count in Counter(ids).items() if count > 1), None):
            raise ValueError(f"orders: the id {twice!r} is used twice")
        return self

    def write(self, path: Path) -> None:
        """The file is replaced in one step, so it is always one whole roster or the other."""
        data = self.model_dump(mode="json")
        validated(Roster, data, f"{path}: is left as it was, since the change would spoil it")
        write_text(path, json.dumps(data, indent=1, ensure_ascii=False) + "\n")

    @classmethod
    def read(cls, path: Path) -> "Roster":
        text = read_text(path)
        try:
            data = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise FileError(f"{path}: is not a campaign roster: it {json_fault(error)}") from None
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise FileError(f"{path}: is not a campaign roster: `hulldown campaign new` makes one")
        check_version(data.get("version"), VERSION, path)
        check_json(data, path)
        return validated(cls, data, path)

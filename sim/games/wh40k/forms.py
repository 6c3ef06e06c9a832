"""A scenario as it is written, before its rosters are spelt out."""

from sim.games.wh40k.rosters.fielding import Wishes
from sim.games.wh40k.schema import ScenarioSchema, SideSchema, UnitSchema
from terrain.validation import Name


class SideForm(SideSchema, Wishes):
    roster: str = ""
    units: list[UnitSchema] = []


class ScenarioForm(ScenarioSchema):
    sides: dict[Name, SideForm]  # type: ignore[assignment]

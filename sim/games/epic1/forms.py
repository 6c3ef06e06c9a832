"""A scenario as it is written, before its standard detachments are spelt out."""

from sim.games.epic1.schema import DetachmentSchema, ScenarioSchema, SideSchema
from terrain.validation import Name


class DetachmentForm(DetachmentSchema):
    standard: Name | None = None
    models: dict[Name, int] = {}


class SideForm(SideSchema):
    detachments: list[DetachmentForm]  # type: ignore[assignment]


class ScenarioForm(ScenarioSchema):
    sides: dict[Name, SideForm]  # type: ignore[assignment]

"""A burst or flame template, as a file gives it."""

from collections.abc import Iterable, Iterator, Set
from typing import Literal, Self

import shapely
from pydantic import model_validator

import geometry
from sim.engine.catalogues import Sources
from terrain.validation import Schema, Size, suggestion


class TemplateSchema(Schema):
    shape: Literal["circle", "teardrop", "triangle"]
    width: Size
    length: Size | None = None
    sources: Sources = {}

    @model_validator(mode="after")
    def _sized(self) -> Self:
        if (self.shape == "circle") != (self.length is None):
            raise ValueError("a circle has only a 'width'; a flame has a 'length' too")
        if self.shape == "teardrop" and self.length and self.length <= self.width:
            raise ValueError("a teardrop must be longer than it is wide")
        return self


def idle_templates(given: Iterable[str], built_in: Set[str], used: Set[object]) -> Iterator[str]:
    """A template is so short that one with a misspelt name is whole, and would pass unseen."""
    for name in given:
        if name not in built_in and name not in used:
            yield f"no weapon uses templates.{name}: {suggestion(name, built_in)}"


def template_outline(given: TemplateSchema) -> tuple[shapely.Point | shapely.Polygon, float]:
    """A burst as its centre and radius, or a flame from its point along +x."""
    if given.length is None:
        return shapely.Point(0, 0), given.width / 2
    make = geometry.flame_teardrop if given.shape == "teardrop" else geometry.flame_triangle
    return make(given.length, given.width), 0.0

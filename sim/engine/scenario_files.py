"""What the scenario files of all games have in common."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Literal

from pydantic import Field

from terrain.validation import Name, Schema, Spot
from terrain.zones import Edge

Objectives = (
    Annotated[list[Spot], Field(max_length=40)] | Annotated[int, Field(ge=0, le=40, strict=True)]
)
"""Where they are, or how many the players place."""


class FileSchema(Schema):
    """The first keys of a scenario or a scene. A game narrows `game` to its own name."""

    version: Literal[1]
    game: str
    title: Name | None = None
    about: Annotated[str, Field(max_length=5000)] = ""


class TableSideSchema(Schema):
    """The first keys of a side, in a game on an open table."""

    name: Name | None = None
    edge: Literal["south", "north", "west", "east"] | None = None


def places_of(objectives: Objectives | None) -> list[Spot]:
    """Of those that the file itself puts down."""
    return objectives if isinstance(objectives, list) else []


def faults_in_sides(sides: Mapping[str, TableSideSchema]) -> Iterator[str]:
    if len(sides) != 2:
        yield f"sides: a battle has two sides, not {len(sides)}: give each a [sides.NAME]"
    edges = [Edge(side.edge) for side in sides.values() if side.edge]
    if len(edges) == 2 and edges[0].opposite is not edges[1]:
        yield f"sides: the edges must be opposite, not {edges[0]} and {edges[1]}"

"""Making a scene: from a scene file, or from a moment of a mission."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

import pydantic

from sim.engine.errors import IllegalAnswerError
from sim.engine.moments import Moment
from sim.engine.protocols import Game
from sim.engine.scene_files import PlacedSchema, check_cast, header_of
from sim.games.hulk import rulings
from sim.games.hulk.catalogue import read
from sim.games.hulk.scenario import Scenario, model_entry
from sim.games.hulk.scenes import Scene, stand
from sim.games.hulk.schema import SIDES, RulesSchema
from sim.games.hulk.squares import SIDE, Square, facing_of, square_at
from sim.games.hulk.state import Field, new_piece
from terrain import FileError
from terrain.validation import Spot


class SceneSchema(RulesSchema):
    models: Annotated[list[PlacedSchema], pydantic.Field(min_length=1, max_length=500)]
    open: list[Spot] = []
    """A point in each door that stands open."""
    flames: list[Spot] = []
    """A point in each section that burns."""

    @pydantic.model_validator(mode="after")
    def _makes_sense(self) -> Self:
        check_cast(self.models, self.cards)
        return self


def load_scene(game: Game, given: Mapping[str, Any], name: str, source: Path) -> Scene:
    data, board = read(SceneSchema, given, source)
    field = Field(board, frozenset(board.door_at))
    for square in (square_at(*point) for point in data.open):
        if square not in board.door_at:
            raise FileError(f"{source}: open: there is no door at {square}")
        field.closed -= {square}
    for square in (square_at(*point) for point in data.flames):
        if field.solid(square):
            raise FileError(f"{source}: flames: {square} holds {field.filling(square)}")
        field.burning = field.burning.union(rulings.blaze(field, square))
    for number, model in enumerate(data.models, 1):
        piece = new_piece(data, model.id, model.card, (0, 0))
        if model.side not in (None, piece.side):
            raise FileError(f"{source}: models[{number}].side: its card is of the {piece.side}")
        try:
            stand(field, piece, model.pose)
        except IllegalAnswerError as error:
            raise FileError(f"{source}: models[{number}]: {error.fault}") from None
    models = [model_entry(data, board, each.id, each.card, each.id) for each in data.models]
    header = header_of(game, name, data.title or name, {side: side for side in SIDES}, [])
    return Scene(header | {"square": SIDE, "models": models}, field)


def scene_at(scenario: Scenario, moment: Moment) -> Scene:
    board, cast, told = scenario.board, scenario.cast, scenario.header()

    def doors(kind: str) -> frozenset[Square]:
        return frozenset(
            at for name, at in board.doors.items() if moment.terrain[name]["kind"] == kind
        )

    burning = frozenset((x, y) for each in moment.markers.values() for x, y in each["squares"])
    field = Field(board, doors("door"), doors("broken-door"), burning)
    for name, pose in moment.poses.items():
        square = square_at(pose.x, pose.y)
        piece = new_piece(scenario.data, name, cast[name][0], square, facing_of(pose.facing))
        has = [status for status, models in moment.statuses.items() if name in models]
        field.put(
            piece._replace(
                entry=None if square in board.floor else "an entry",
                stance=next((status for status in has if status != "jammed"), None),
                jammed="jammed" in has,
                ammunition=moment.conditions.get(name, {}).get("ammunition", piece.ammunition),
                missed=_missed(moment, name),
            )
        )
    header = header_of(scenario.game, scenario.name, f"{scenario.title}, {moment.when}", {}, [])
    return Scene(header | {key: told[key] for key in ("sides", "square", "models")}, field)


def _missed(moment: Moment, name: str) -> tuple[str, int]:
    """A Marine's sustained fire so far."""
    target, times = "", 0
    for event in moment.events:
        if event["turn"] != moment.turn or event.get("model") != name:
            continue
        if event["event"] in ("fired", "bombarded") and not (event["mode"] or event["hits"]):
            target, times = event["target"], times * (event["target"] == target) + 1
        elif (
            event.get("hits")
            or event["event"] == "moved"
            or event.get("action", "shoot") != "shoot"
        ):
            times = 0
    return target, times

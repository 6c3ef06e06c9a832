"""What the scene files of all games have in common."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from geometry import Pose
from sim.engine.protocols import Game
from terrain.validation import Degrees, Name, Schema, Spot, unknown

_USUAL_SIDES = ("blue", "red")


class PlacedSchema(Schema):
    id: Name
    card: Name
    at: Spot
    facing: Degrees = 0
    side: Name | None = None

    @property
    def pose(self) -> Pose:
        return Pose(*self.at, self.facing % 360)


def check_cast(models: Sequence[PlacedSchema], cards: Collection[str]) -> None:
    for name, count in Counter(model.id for model in models).items():
        if count > 1:
            raise ValueError(f"models: {count} have the id {name!r}: give each its own")
    for number, model in enumerate(models, 1):
        if model.card not in cards:
            raise ValueError(f"models[{number}].card: {unknown('card', model.card, cards)}")
    if len(named := {model.side for model in models} - {None}) > 2:
        raise ValueError(f"models: there are two sides at most, not {len(named)}")


def sides_of(models: Sequence[PlacedSchema]) -> tuple[tuple[str, ...], list[str]]:
    """The two sides, and each model's. With no `side`, the first opposes all the others."""
    named = [model.side for model in models if model.side]
    sides = tuple(dict.fromkeys([*named, *_USUAL_SIDES]))[:2]
    first = models[0].side or sides[0]
    other = sides[1 - sides.index(first)]
    return sides, [model.side or (other if n else first) for n, model in enumerate(models)]


def header_of(
    game: Game, name: str, title: str, sides: Mapping[str, str], models: Iterable[Any]
) -> dict[str, Any]:
    """`sides` has each one's name, and `models` are the game's own, which have `to_json`."""
    return {
        "game": game.name,
        "rules_revision": game.revision,
        "scenario": name,
        "title": title,
        "sides": [{"id": side, "name": called} for side, called in sides.items()],
        "models": [model.to_json() for model in models],
    }

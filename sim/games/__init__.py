"""The games, each in a package of its own, and their built-in scenarios.

A game is a package with a `game.GAME`, and `scenarios/<family>/<name>.toml`. Finding scenarios
imports no game, so listing them is instant.
"""

import importlib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sim.engine.protocols import Game
    from terrain.spelling import Lexicon

_HERE = Path(__file__).parent


def game_names() -> list[str]:
    return sorted(path.parent.name for path in _HERE.glob("*/game.py"))


def game_named(name: str) -> "Game":
    game: Game = importlib.import_module(f"{__name__}.{name}.game").GAME
    return game


@cache
def lexicon(game: str) -> "Lexicon":
    """The names in a game's built-in figures."""
    from terrain.files import read_toml
    from terrain.spelling import Lexicon, words_in

    paths = sorted(
        p for p in _HERE.glob(f"{game}/data/*.toml") if p.stem not in ("scene", "orders")
    )
    return Lexicon(word for path in paths for word in words_in(read_toml(path)))


def example_scenes() -> dict[str, Path]:
    """Each game's, by a name such as "epic2/scene". Plain "scene" is the first game's."""
    scenes = {f"{p.parents[1].name}/scene": p for p in sorted(_HERE.glob("*/data/scene.toml"))}
    return {"scene": scenes["epic1/scene"]} | scenes


def built_in_scenarios() -> dict[str, Path]:
    """Each scenario's name, such as "space-marine/convoy", and its file."""
    paths = sorted(_HERE.glob("*/scenarios/*/*.toml"))
    return {f"{path.parent.name}/{path.stem}": path for path in paths}

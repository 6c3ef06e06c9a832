"""What this game registers."""

from sim.commanders.random_commander import RandomCommander
from sim.engine.protocols import Game
from sim.games.epic2.guessing import guess
from sim.games.epic2.kit import KIT
from sim.games.epic2.loading import load_scenario
from sim.games.epic2.prompts import prompt

GAME: Game = Game(
    name="epic2",
    revision=1,
    prompt=prompt,
    kit=KIT,
    load=lambda data, name, source: load_scenario(GAME, data, name, source),
    commanders={"tactician": RandomCommander},
    guess=guess,
    staff=None,  # type: ignore[arg-type]
    load_scene=None,  # type: ignore[arg-type]
    scene_at=None,  # type: ignore[arg-type]
)

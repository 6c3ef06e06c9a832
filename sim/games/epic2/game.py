"""What this game registers."""

from sim.commanders.random_commander import RandomCommander
from sim.engine.protocols import Game
from sim.games.epic2.guessing import guess
from sim.games.epic2.loading import load_scenario
from sim.games.epic2.scenes_loading import load_scene, scene_at

GAME: Game = Game(
    name="epic2",
    revision=1,
    load=lambda data, name, source: load_scenario(GAME, data, name, source),
    commanders={"tactician": RandomCommander},
    guess=guess,
    staff=None,  # type: ignore[arg-type]
    load_scene=lambda data, name, source: load_scene(GAME, data, name, source),
    scene_at=scene_at,
)

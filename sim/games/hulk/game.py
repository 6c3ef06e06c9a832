"""What this game registers."""

from sim.engine.protocols import Game
from sim.games.hulk.guessing import guess
from sim.games.hulk.kit import KIT
from sim.games.hulk.loading import load_scenario
from sim.games.hulk.prompts import prompt
from sim.games.hulk.scenes_loading import SceneSchema, load_scene, scene_at
from sim.games.hulk.schema import ScenarioSchema
from sim.games.hulk.staff import Staff
from sim.games.hulk.tactician import CloseIn, StandAndFire, Tactician

GAME: Game = Game(
    name="hulk",
    revision=1,
    load=lambda data, name, source: load_scenario(GAME, data, name, source),
    commanders={"tactician": Tactician, "stand-and-fire": StandAndFire, "close-in": CloseIn},
    guess=guess,
    staff=Staff,
    load_scene=lambda data, name, source: load_scene(GAME, data, name, source),
    scene_at=scene_at,
    forms={"scenario": ScenarioSchema, "scene": SceneSchema},
    prompt=prompt,
    kit=KIT,
)

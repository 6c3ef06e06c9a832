"""What this game registers."""

from sim.engine.protocols import Game
from sim.games.epic2.baselines import CloseIn, StandAndFire
from sim.games.epic2.guessing import guess
from sim.games.epic2.kit import KIT
from sim.games.epic2.loading import load_scenario
from sim.games.epic2.prompts import prompt
from sim.games.epic2.scenes_loading import SceneSchema, load_scene, scene_at
from sim.games.epic2.schema import ScenarioSchema
from sim.games.epic2.staff import Staff
from sim.games.epic2.tactician import Tactician

GAME: Game = Game(
    name="epic2",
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

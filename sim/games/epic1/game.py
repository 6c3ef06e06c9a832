"""What this game registers."""

from sim.engine.protocols import Game
from sim.games.epic1.baselines import CloseIn, StandAndFire
from sim.games.epic1.forms import ScenarioForm
from sim.games.epic1.guessing import guess
from sim.games.epic1.kit import KIT
from sim.games.epic1.loading import load_scenario
from sim.games.epic1.prompts import prompt
from sim.games.epic1.scenes import SceneSchema, load_scene, scene_at
from sim.games.epic1.staff import Staff
from sim.games.epic1.tactician import Tactician

GAME: Game = Game(
    name="epic1",
    revision=1,
    load=lambda data, name, source: load_scenario(GAME, data, name, source),
    commanders={"tactician": Tactician, "stand-and-fire": StandAndFire, "close-in": CloseIn},
    guess=guess,
    staff=Staff,
    load_scene=lambda data, name, source: load_scene(GAME, data, name, source),
    scene_at=scene_at,
    forms={"scenario": ScenarioForm, "scene": SceneSchema},
    prompt=prompt,
    kit=KIT,
)

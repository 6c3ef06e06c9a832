"""What this game registers."""

from sim.engine.protocols import Game
from sim.games.wh40k.baselines import CloseIn, StandAndFire
from sim.games.wh40k.forms import ScenarioForm
from sim.games.wh40k.kit import KIT
from sim.games.wh40k.loading import load_scenario
from sim.games.wh40k.prompts import prompt
from sim.games.wh40k.rosters.desk import DESK
from sim.games.wh40k.scenes_loading import SceneSchema, load_scene
from sim.games.wh40k.scenes_recalling import scene_at
from sim.games.wh40k.staff import Staff
from sim.games.wh40k.tactician import Tactician

GAME: Game = Game(
    name="wh40k",
    revision=1,
    rosters=DESK,
    load=lambda data, name, source: load_scenario(GAME, data, name, source),
    commanders={"tactician": Tactician, "stand-and-fire": StandAndFire, "close-in": CloseIn},
    guess=lambda view, side, rng: view.copy(),
    staff=Staff,
    load_scene=lambda data, name, source: load_scene(GAME, data, name, source),
    scene_at=scene_at,
    forms={"scenario": ScenarioForm, "scene": SceneSchema},
    prompt=prompt,
    kit=KIT,
)

import json
import sys
import textwrap

import pytest

from sim.studies.plans import make_plan

SKIRMISH = """
version = 1
game = "epic1"
turn_limit = 3

[table]
width = 40
depth = 30
map = "town.geojson"
coordinates = "plain"
square = 1
layout = "scatter"
pieces = [{ shape = "box", size = [3, 3], height = 4 }]

[sides.red]
name = "Red"
set_up = { within = 8 }
detachments = [{ models = { land-raider = 2 } }]

[sides.blue]
name = "Blue"
set_up = { within = 8 }
detachments = [{ models = { land-raider = 2 } }]
"""

BOTS = """
    import os, pathlib, random, signal, sys, time
    import sim
    from study_habits import ANSWER

    print("importing")

    class Quitter:
        def __init__(self, rng):
            self.rng = rng

        def decide(self, decision, view):
            return ANSWER(decision, self.rng)

    class Trouble(Quitter):
        '''In the first seat, it does what `trouble-SEED` in the folder $TROUBLE says.'''

        def __init__(self, rng):
            self.rng = rng
            print("thinking")
            os.write(1, b"thinking aloud\\n")
            for file in pathlib.Path(os.environ["TROUBLE"]).glob("trouble-*"):
                seed = int(file.name.partition("-")[2])
                if rng.getstate() == random.Random(f"commander 0 {seed}").getstate():
                    exec(file.read_text())

        def decide(self, decision, view):
            return decision.sample(self.rng)
"""


@pytest.fixture
def skirmish(tmp_path, monkeypatch):
    """A short scenario with a map and a fresh layout for each seed, among some commanders."""
    home = tmp_path / "home"
    home.mkdir()
    outline = [[[18, 13], [22, 13], [22, 17], [18, 17], [18, 13]]]
    hall = {
        "type": "Feature",
        "properties": {"id": "hall", "kind": "building", "height": 5},
        "geometry": {"type": "Polygon", "coordinates": outline},
    }
    town = {"type": "FeatureCollection", "features": [hall]}
    (home / "town.geojson").write_text(json.dumps(town))
    (home / "skirmish.toml").write_text(SKIRMISH)
    (home / "study_bots.py").write_text(textwrap.dedent(BOTS))
    (home / "study_habits.py").write_text("import sim\nANSWER = lambda *_: sim.CONCEDE\n")
    monkeypatch.chdir(home)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setenv("TROUBLE", str(tmp_path))
    yield home / "skirmish.toml"
    for module in ("study_bots", "study_habits"):
        sys.modules.pop(module, None)


@pytest.fixture
def trouble(tmp_path):
    """Gives `study_bots:Trouble` some code to run at the start of a seed's battle."""
    return lambda seed, code: (tmp_path / f"trouble-{seed}").write_text(code)


@pytest.fixture
def plan(skirmish):
    def make(seed=0, commanders=("random", "random"), swap=False, scenario=skirmish):
        return make_plan(scenario, None, seed, commanders, swap)[0]

    return make


@pytest.fixture
def files():
    return lambda folder: {
        str(path.relative_to(folder)): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }

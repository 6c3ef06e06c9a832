"""The last commit, installed as a stranger would: outside the checkout, read-only, with no extras.

It downloads packages and compiles every kernel, so `make wheel` runs it and `make test` does not.
"""

import json
import os
import subprocess
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PACKAGES = ("geometry", "terrain", "sim")
GAMES = (
    "space-marine/engage-and-destroy",
    "titanicus/duel",
    "epic2/big-mob",
    "40k/crusade",
    "space-hulk/scorched-vault",
)
GLOBE = {"type": "Polygon", "coordinates": [[[5, 51], [5.001, 51], [5.001, 51.001], [5, 51]]]}


class Install:
    def __init__(self, home):
        self.home = home
        venv.create(home / "env", with_pip=True)

    def run(self, program, *arguments, status=0):
        ours = {"HULLDOWN_CACHE": str(self.home / "cache"), "PYTHONPATH": ""}
        command = [self.home / "env" / "bin" / program, *arguments]
        done = subprocess.run(
            command, cwd=self.home, env=os.environ | ours, capture_output=True, text=True
        )
        assert done.returncode == status, done.stderr
        return done

    def add(self, requirement):
        self.run("pip", "install", requirement)
        [self.site] = self.home.glob("env/lib/*/site-packages")
        for package in PACKAGES:
            subprocess.run(["chmod", "-R", "a-w", self.site / package], check=True)
        self.as_installed = self.files()
        return self

    def files(self):
        paths = (path for package in PACKAGES for path in (self.site / package).rglob("*"))
        return {str(p.relative_to(self.site)): p.read_bytes() for p in paths if p.is_file()}

    def sources(self):
        return {name: data for name, data in self.files().items() if not name.endswith(".pyc")}

    def play_and_render(self, scenario):
        played = self.run("hulldown", "play", scenario, "--record", "it.jsonl", "--json")
        assert json.loads(played.stdout)["turns"] > 0
        for picture, opening in (("it.png", b"\x89PNG"), ("it.html", b"<!doctype html")):
            self.run("hulldown", "render", "it.jsonl", "-o", picture)
            assert (self.home / picture).read_bytes().lower().startswith(opening.lower())
        # Permissions do not bind the superuser, so look for writes too.
        assert self.files() == self.as_installed


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    install = Install(tmp_path_factory.mktemp("wheel"))
    subprocess.run(["git", "clone", "--quiet", ROOT, install.home / "clone"], check=True)
    install.run("pip", "wheel", "--no-deps", "./clone")
    [built] = install.home.glob("hulldown-*.whl")
    return install.add(built)


def test_the_wheel_holds_every_file_of_the_packages(wheel):
    listed = subprocess.check_output(["git", "-C", wheel.home / "clone", "ls-files", *PACKAGES])
    assert sorted(wheel.sources()) == sorted(listed.decode().splitlines())


@pytest.mark.parametrize("scenario", GAMES)
def test_the_wheel_plays_and_renders(wheel, scenario):
    wheel.play_and_render(scenario)


def test_a_git_url_installs_the_same(wheel, tmp_path):
    install = Install(tmp_path).add(f"git+{ROOT.as_uri()}")
    assert install.sources() == wheel.sources()
    install.play_and_render(GAMES[-1])


@pytest.mark.parametrize(
    ("extra", "command"),
    [
        ("web", "serve --no-browser --port 0"),
        ("maps", "check globe.geojson"),
        ("cluster", "study duel -n 2 -o duels --scheduler tcp://127.0.0.1:1"),
    ],
)
def test_a_missing_extra_names_its_install_command(wheel, extra, command):
    (wheel.home / "globe.geojson").write_text(json.dumps(GLOBE))
    told = wheel.run("hulldown", *command.split(), status=2).stderr
    assert f"pip install 'hulldown[{extra}]'" in told
    assert "Traceback" not in told


def test_learning_names_its_install_command(wheel):
    told = wheel.run("python", "-c", "import sim.learning", status=1).stderr
    assert "pip install 'hulldown[rl]'" in told

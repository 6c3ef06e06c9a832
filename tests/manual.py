"""The pages of the manual, the examples in them, and the files that those take for granted."""

import json
import re
import shlex
from pathlib import Path

from tests.sim.wh40k import rostering

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def commands(page):
    """The words after each `hulldown`, without any redirection."""
    lines = (line for block in blocks(page, "sh") for line in block.splitlines())
    ours = (line.partition(" > ")[0] for line in lines if line.startswith("hulldown "))
    return [shlex.split(line, comments=True)[1:] for line in ours]


def lay_out_files(folder):
    leads = "This model can be attached to the following units: Necron Warriors"
    army = rostering.roster(
        rostering.hero(rostering.ability("Leader", leads), name="Overlord"),
        rostering.hero(name="Doomsday Ark", keywords=["Vehicle"]),
        *(rostering.squad("Necron Warriors") for _ in range(2)),
    )
    (folder / "lists").mkdir()
    for name in ("mine.rosz", "lists/mine.rosz"):
        rostering.saved(army, folder / name)
    for name in ("theirs.json", "other.rosz"):
        rostering.saved(rostering.watch(), folder / name)
    ring = [[5.8657 + x, 51.8193 + y] for x, y in ((0, 0), (2e-4, 0), (2e-4, 1e-4), (0, 0))]
    (folder / "town.geojson").write_text(json.dumps({"type": "Polygon", "coordinates": [ring]}))

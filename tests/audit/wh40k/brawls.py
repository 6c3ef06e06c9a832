"""The scenarios' armies on a cramped table, rich in command points, for the rarer rules."""

import tomllib
from pathlib import Path
from random import Random

from sim import library
from sim.games.wh40k import game

_FOLDER = Path(game.__file__).parent / "scenarios" / "40k"
_PIECES = [
    ("ruins", (7, 5), 9, (6, 12)),
    ("barricade", (6, 0.5), 1, (17, 13)),
    ("building", (4, 3), 2.5, (25, 14)),
    ("woods", (5, 4), 4, (33, 10)),
]
_TERRAIN = [
    {"kind": kind, "shape": "box", "size": [f"{n}in" for n in size], "height": f"{height}in"}
    | {"at": [f"{n}in" for n in at]}
    for kind, size, height, at in _PIECES
]
_PIT = {
    "table": {"width": "38in", "depth": "24in", "terrain": _TERRAIN},
    "objectives": [["13in", "10in"], ["29in", "13in"]],
    "zone": 8,
    "turn_limit": 3,
}
_FIRESTORM = {
    "detachment": "firestorm",
    "units": [
        {"datasheet": "marshal", "enhancement": "firestorm/forged-in-battle"},
        *({"datasheet": name} for name in ("infernus-squad", "intercessors", "impulsor")),
    ],
}


class Rash:
    """Any answer on the menu, but it never passes up a move, a shot or a charge."""

    def __init__(self, rng):
        self.rng = rng

    def decide(self, decision, view):
        if decision.topic in ("mover", "shooter", "charger", "charge", "fire", "reinforce"):
            return self.rng.choice([each for each in decision.menu if each] or decision.menu)
        return self.rng.choice(decision.menu)


def brawl(name, seed):
    """In "firestorm", the Marines of the Tomb have that detachment."""
    name, burning = ("tomb", True) if name == "firestorm" else (name, False)
    data = tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8")) | _PIT
    data["sides"].get("marines", {}).update(_FIRESTORM if burning else {})
    for army in data["sides"].values():
        army["command_points"] = 30
    scenario = game.GAME.load(data, f"{name}-brawl", Path("brawl.toml"))
    return str(library.play(scenario, seed, [Rash(Random(seed + n)) for n in (0, 1)]).record)

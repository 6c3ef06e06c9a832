"""Sound files' data, to spoil."""

import copy
import json
import tempfile
import tomllib
from functools import cache
from pathlib import Path

import sim
from sim.games import built_in_scenarios, example_scenes
from sim.games.epic1.campaign import founding
from tests.bad_input.mutating import at, lines_of, toml_of

SCENARIOS = {
    "epic1": "space-marine/engage-and-destroy",
    "epic2": "epic2/wolves-and-towers",
    "wh40k": "40k/tomb",
    "hulk": "space-hulk/scorched-vault",
}
RANDOM = ("random", "random")
BOX = [[0, 0], [9, 0], [9, 9], [0, 9]]
CROSSED = [[0, 0], [9, 9], [9, 0], [0, 9]]


def scenario(game):
    return tomllib.loads(built_in_scenarios()[SCENARIOS[game]].read_text("utf-8"))


def scene(game):
    return tomllib.loads(example_scenes()[f"{game}/scene"].read_text("utf-8"))


@cache
def record(game, last_turn=0):
    """Its header, and then its events."""
    played = sim.play(SCENARIOS[game], 1, RANDOM, last_turn=last_turn).record
    return [played.header, *played.events]


def orders():
    """They are run by hand, which spares the time that a quartermaster takes."""
    data = tomllib.loads(founding.EXAMPLE.read_text("utf-8"))
    for order in data["orders"].values():
        order["by_hand"] = True
    return data


@cache
def campaign():
    """Each Order has one Titan, and a hulk to salvage."""
    with tempfile.TemporaryDirectory() as folder:
        roster = founding.found(saved(Path(folder, "a.toml"), orders()), 1).roster
    data = roster.model_dump(mode="json")
    for order in data["orders"]:
        titan, fallen, *_ = order["titans"]
        order["hulks"] = [{"id": "X", "enemy": True, "parts": ["cobra"], "whole": fallen}]
        order["crews"] = [crew for crew in order["crews"] if crew["titan"] == titan["id"]]
        order["establishment"] = order["establishment"][:2]
        order |= {"titans": [titan], "stores": ["cobra"], "may_appeal": True, "by_hand": False}
    return data


def geojson(x=0.0, y=0.0, unit=1.0, **members):
    def feature(kind, coordinates, /, **properties):
        shape = {"type": kind, "coordinates": coordinates}
        return {"type": "Feature", "id": 1, "properties": properties, "geometry": shape}

    ring = [[x + unit * a, y + unit * b] for a, b in (*BOX, BOX[0])]
    features = [
        feature("Polygon", [ring], height="12 m", name="Hall", kind="ruin"),
        feature("MultiPolygon", [[[[a + 20 * unit, b] for a, b in ring]]], levels=3),
        feature("LineString", ring, building="yes"),
    ]
    return {"type": "FeatureCollection", "features": features, **members}


def changed(data, key, value):
    """A copy with another value at a key such as "models.0.at"."""
    *above, step = (int(each) if each.isdigit() else each for each in key.split("."))
    at(data := copy.deepcopy(data), above)[step] = value
    return data


def saved(name, data):
    path = Path(name)
    form = {".toml": toml_of, ".jsonl": lines_of}.get(path.suffix, json.dumps)
    path.write_text(data if isinstance(data, str) else form(data), "utf-8")
    return path

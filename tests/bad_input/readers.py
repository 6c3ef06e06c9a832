"""A trial for each reader: it damages sound data, saves it, and uses it as a user would."""

import json
import random
import re
import tempfile
import tomllib
from functools import cache, partial
from pathlib import Path

import sim
import terrain
from sim import library
from sim.cli import campaigns
from sim.cli.files import check
from sim.games import built_in_scenarios, example_scenes
from sim.games.epic1.campaign import battles, founding
from sim.render.films import Film
from sim.render.reading import tableau_of
from sim.studies import spreadsheets
from sim.studies.findings import Findings
from sim.studies.folders import claimed
from sim.studies.outcomes import Outcome, tally, units_by_model
from sim.studies.plans import make_plan
from tests.bad_input import samples
from tests.bad_input.mutating import Mutator, lines_of, save, toml_of
from tests.bad_input.samples import BOX, RANDOM, SCENARIOS, geojson
from tests.sim.wh40k.rostering import watch

_JARGON = re.compile(r"function-(before|after|wrap)|constrained-|literal\[| at 0x")

TABLE = {
    "width": 100,
    "depth": "2ft",
    "layout": "symmetric",
    "seed": 1,
    "spacing": 2,
    "margin": 2,
    "terrain": [
        {"id": "a", "outline": BOX, "holes": [[[2, 2], [4, 2], [4, 4]]], "height": 3},
        {"id": "b", "kind": "wood", "shape": "round", "size": 6, "height": 2, "at": [30, 9]},
        {"shape": "t", "size": 3, "height": 6, "at": [60, 9], "facing": 30},
    ],
    "pieces": [{"shape": "box", "size": [4, 2], "height": 1} for _ in range(2)],
}


def _points(*pairs):
    return [{"x": x, "y": y} for x, y in pairs]


MAPS = [
    geojson(hulldown={"width": 100, "depth": 60}),
    geojson(),
    geojson(8.5, 47.3, 1e-4, crs={"type": "name", "properties": {"name": "EPSG:4326"}}),
    {
        "resolution": {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": 10, "y": 6}},
        "line_of_sight": [_points((1, 1), (4, 1), (4, 4))],
        "objects_line_of_sight": [_points((6, 1), (7, 1), (7, 2), (6, 1))],
        "portals": [{"bounds": _points((4, 4), (4, 5)), "closed": True}],
    },
]


@cache
def _file(path):
    return Mutator(tomllib.loads(path.read_text("utf-8")))


def _checked(path):
    check(str(path), as_json=True)


def scenario(game, rng, folder, tell):
    paths = [p for p in built_in_scenarios().values() if p.parents[2].name == game]
    data, fault = _file(path := rng.choice(paths)).mutated(rng)
    tell(f"{path.name}: {fault}")
    loaded = sim.load(save(folder / "a.toml", toml_of(data), rng))
    return sim.Battle(loaded).record, loaded.warnings(), loaded.bills()


def scene(game, rng, folder, tell):
    data, fault = _file(example_scenes()[f"{game}/scene"]).mutated(rng)
    tell(fault)
    return _measured(sim.scene(save(folder / "a.toml", toml_of(data), rng)))


def _measured(at):
    if len(ids := list(at.poses)) > 1:
        shot = at.shot(ids[0], ids[-1])
        return str(shot), shot.to_json()
    return None


@cache
def _figures(game):
    """Every key of a scenario, with all the built-in cards spelt out."""
    setup = sim.Battle(sim.load(SCENARIOS[game])).record.header["setup"]
    return Mutator(setup)


def cards(game, rng, folder, tell):
    data, fault = _figures(game).mutated(rng)
    tell(fault)
    loaded = library.scenario_of(sim.Record({"scenario": "a", "setup": data}, []))
    return str(sim.Battle(loaded).record), loaded.warnings(), loaded.bills()


@cache
def _record(game):
    """The figures in its `setup` have a trial of their own."""
    header, *events = entries = samples.record(game, 1 if game in ("epic1", "hulk") else 0)
    lighter = [header | {"setup": 0}, *events]
    return Mutator(lighter, lambda path: entries[path[0]].get("event")), header["setup"]


def record(game, rng, folder, tell):
    mutator, setup = _record(game)
    entries, fault = mutator.mutated(rng)
    if isinstance(entries[0], dict) and entries[0].get("setup") == 0:
        entries[0] = entries[0] | {"setup": setup}
    use = rng.choice([_checked, sim.replay, _drawn, _drawn, _recalled, _recalled])
    tell(f"{use.__name__}: {fault}")
    return use(save(folder / "a.jsonl", lines_of(entries), rng))


def _drawn(path):
    record = sim.Record.read(path)
    sides = {model["side"] for model in record.header["models"]}
    copies = [str(record.seen_by(side)) for side in sorted(sides)]
    return sim.story(record), tableau_of(record), Film.of(record), copies


def _recalled(path):
    return _measured(sim.scene(path))


@cache
def _study():
    plan = make_plan(SCENARIOS["hulk"], None, 0, RANDOM, False)[0]
    battle = sim.play(SCENARIOS["hulk"], 0, RANDOM)
    counts = tally(battle.events, units_by_model(battle.record.header))
    outcome = json.loads(Outcome(battle=0, seed=0, swapped=False, **counts).model_dump_json())
    opening = {"format": "hulldown-study-battles", "version": 1}
    return plan, Mutator([plan.model_dump(), opening, outcome], lambda path: path[0])


def study(rng, folder, tell):
    plan, mutator = _study()
    (stored, *lines), fault = mutator.mutated(rng)
    tell(fault)
    home = Path(tempfile.mkdtemp(dir=folder))
    save(home / "study.json", json.dumps(stored), rng)
    save(home / "battles.jsonl", lines_of(lines), rng)
    with claimed(home, plan) as held:
        held.journal.sort()
        found = Findings(held.plan, held.journal.outcomes(1), ["a"])
        rows = list(spreadsheets.battles(found, held.journal.outcomes(1)))
        return rows, json.dumps(found.summary().to_json(), allow_nan=False)


def table(rng, folder, tell):
    data, fault = Mutator({"table": TABLE}).mutated(rng)
    tell(fault)
    return terrain.read_table(save(folder / "a.toml", toml_of(data), rng)).obstacles


def map_(rng, folder, tell):
    data, fault = Mutator(rng.choice(MAPS)).mutated(rng)
    tell(fault)
    ground = terrain.read_map(save(folder / "a.json", json.dumps(data), rng)).table
    return ground.obstacles, terrain.write_geojson(ground, folder / "b.geojson")


def roster(rng, folder, tell):
    data, fault = Mutator({"roster": watch()}).mutated(rng)
    tell(fault)
    return _checked(save(folder / "a.json", json.dumps(data), rng))


def orders(rng, folder, tell):
    data, fault = Mutator(samples.orders()).mutated(rng)
    tell(fault)
    founding.found(save(folder / "a.toml", toml_of(data), rng), 1).roster.write(folder / "b.json")


@cache
def _campaign():
    return Mutator(samples.campaign())


def campaign(rng, folder, tell):
    data, fault = _campaign().mutated(rng)
    tell(fault)
    path = save(folder / "a.json", json.dumps(data), rng)
    campaigns.show(path, True, False)
    forge = campaigns._opened(path)
    battles.fight(forge, _conceded)
    forge.roster.write(path)


def _conceded(scenario, seed):
    battle = sim.Battle(scenario, seed)
    battle.concede(scenario.sides[0])
    return battle


TRIALS = {
    f"{game} {trial.__name__}": partial(trial, game)
    for trial in (scenario, scene, cards, record)
    for game in SCENARIOS
} | {trial.__name__.strip("_"): trial for trial in (table, map_, roster, orders, campaign, study)}


def is_ours(error):
    home = type(error).__module__.partition(".")[0]
    return isinstance(error, ValueError) and home in ("geometry", "terrain", "sim")


def attempt(name, seed, folder, tell):
    """Whether the damaged data was taken. Any error but a plain refusal is let through."""
    try:
        TRIALS[name](random.Random(f"{name} {seed}"), folder, tell)
    except ValueError as error:
        if not is_ours(error) or _JARGON.search(str(error)):
            raise
        return False
    return True

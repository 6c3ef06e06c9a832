"""What a battle costs beside shapely, what a second worker gives, and how a turn's cost grows."""

from functools import partial
from itertools import product

import numpy as np

import sim
from benchmarks import sight
from benchmarks.races import Call, Effort, best_times, run
from benchmarks.report import duration, table, times, verdict
from benchmarks.scenes import Scene
from sim import files, library
from sim.engine.battle import Battle
from sim.engine.protocols import Scenario
from terrain.files import read_toml

SCENARIO = "space-marine/engage-and-destroy"
MOST_TESTS, TWO_WORKERS, MOST_GROWTH = 20_000, 1.8, 15
_TURNS = 4


def _play(scenario: Scenario, seeds: range) -> list[Battle]:
    return [library.play(scenario, seed) for seed in seeds]


def _replay(battles: list[Battle]) -> None:
    for played in battles:
        battle = Battle(played.scenario, played.seed)
        for event in played.events:
            if event["event"] == "decided":
                battle.answer(event["answer"])


def speed(effort: Effort) -> str:
    """A battle between tacticians, in shapely's segment tests among the same buildings."""
    scenario, count = library.load(SCENARIO), effort.of(60)
    ground = Battle(scenario).state.table
    scene = Scene(
        SCENARIO, ground.width, ground.depth, np.array([f.outline for f in ground.features])
    )
    race = sight.segment_race(scene, effort)
    peer = next(each for each in race.peers if each.name == "shapely")
    way = next(each.way for each in run(race, scene.name, 1) if each.peer == peer.name)
    calls: dict[str, Call] = {
        "shapely": peer.ways[way],
        "A battle between tacticians": partial(_play, scenario, range(count)),
        "Its rules alone": partial(_replay, _play(scenario, range(count))),
    }
    took = best_times(calls, effort.rounds)
    test, rows = took.pop("shapely") / race.count, list[tuple[str, ...]]()
    for what, total in took.items():
        tests = total / count / test
        target = "" if rows else verdict(MOST_TESTS, MOST_TESTS / tests, "{:,} tests")
        rows.append(
            (what, str(count), duration(total / count), duration(test), f"{tests:,.0f}", target)
        )
    return table(("Cost of", "Battles", "Each", "A shapely test", "In tests", "Target"), rows)


def workers(effort: Effort) -> str:
    count, seconds = max(effort.of(300), 2), {1: float("inf"), 2: float("inf")}
    for _, size in product(range(min(effort.rounds, 2)), seconds):
        seconds[size] = min(seconds[size], sim.study(SCENARIO, count, workers=size).seconds)
    ratio = seconds[1] / seconds[2]
    rates = (f"{count / each:.1f} a second" for each in seconds.values())
    row = (str(count), *rates, times(ratio), verdict(TWO_WORKERS, ratio / TWO_WORKERS))
    return table(("Battles", "One worker", "Two workers", "Ratio", "Target"), [row])


def tiled(across: int, deep: int) -> Scenario:
    """So many copies of the table, edge to edge, and of each force."""
    name, path = files.find_scenario(SCENARIO)
    data = read_toml(path)
    width, depth, pieces = (data["table"][key] for key in ("width", "depth", "terrain"))
    terrain = [
        piece
        | {
            "id": f"{piece['id']}-{x}-{y}",
            "at": [piece["at"][0] + x * width, piece["at"][1] + y * depth],
        }
        for x, y, piece in product(range(across), range(deep), pieces)
    ]
    data["table"] = {"width": across * width, "depth": deep * depth, "terrain": terrain}
    for side in data["sides"].values():
        side["detachments"] = side["detachments"] * across * deep
    return files.game_of(data, path).load(data, name, path)


def _turns(openings: list[Battle], played: list[int]) -> None:
    played.clear()
    for opening in openings:
        battle, scenario = opening.copy(), opening.scenario
        seats = {side: library.commander("tactician", scenario, side) for side in scenario.sides}
        battle.play(seats, last_turn=_TURNS)
        played.append(min(battle.state.turn, _TURNS))


def growth(effort: Effort) -> str:
    """The first few turns, before losses have thinned the forces. The set-up is left out."""
    sizes = {(1, 1): effort.of(40), (10, 1): effort.of(4), (5, 2): effort.of(4)}
    played: dict[tuple[int, int], list[int]] = {size: [] for size in sizes}
    calls, models = {}, {}
    for size, count in sizes.items():
        scenario = tiled(*size)
        openings = [library.play(scenario, seed, last_turn=0) for seed in range(count)]
        calls[size], models[size] = (
            partial(_turns, openings, played[size]),
            len(openings[0].state.poses),
        )
    took = {size: t / sum(played[size]) for size, t in best_times(calls, effort.rounds).items()}
    rows = []
    for size, each in took.items():
        ratio = each / took[1, 1]
        target = f"within {verdict(MOST_GROWTH, MOST_GROWTH / ratio)}" * (size != (1, 1))
        counts = models[size], sum(played[size])
        rows.append(
            ("{} by {}".format(*size), *map(str, counts), duration(each), times(ratio), target)
        )
    return table(("Tables", "Models", "Turns", "A turn", "Ratio", "Target"), rows)

"""Commanders against each other, with seats swapped. The seeds are none that tuned them."""

import sys
import tempfile
from pathlib import Path

import sim
from benchmarks.battles.costs import SCENARIO
from benchmarks.races import DisagreementError, Effort
from benchmarks.report import table
from sim import files, library
from sim.games import built_in_scenarios
from sim.studies.intervals import Estimate
from sim.studies.summaries import Summary

SEED = 100_000
BASELINES = ("stand-and-fire", "close-in")

# Scenario, commanders, battles, and the least share to win: of all battles, or of decided ones.
_HEADLINES = (
    (SCENARIO, "tactician", "random", 400, 0.9, "all"),
    (SCENARIO, "tactician", "stand-and-fire", 600, 0.6, "decided"),
    (SCENARIO, "tactician", "close-in", 400, 0.6, "decided"),
    (SCENARIO, "planner", "tactician", 160, 0.55, "all"),
    ("titanicus/duel", "planner", "tactician", 300, 0.55, "all"),
)
# With up to so many models: the battles against each baseline, and between tacticians.
_SAMPLES = ((40, (60, 20, 30)), (150, (30, 10, 10)), (10**9, (10, 4, 0)))


_EPIC1 = ("space-marine/", "titanicus/")


_HULK = (
    ("tactician", "tactician", 100),
    *(("tactician", other, 50) for other in BASELINES),
    *((other, "tactician", 20) for other in BASELINES),
    ("planner", "tactician", 10),
    ("tactician", "planner", 10),
)


def _match(scenario: str, one: str, other: str, battles: int, swap: bool = True) -> Summary:
    print(f"{scenario}: {one} against {other}", file=sys.stderr, flush=True)
    swap = swap and one != other
    count = battles + battles % 2 * swap
    found = sim.study(scenario, count, seed=SEED, commanders=(one, other), swap=swap)
    if found.failed:
        raise DisagreementError(f"{scenario}: {found.odd_battles[0].text}")
    return found


def _score(found: Summary) -> str:
    return "{}-{}-{}".format(*found.commander_wins, found.draws)


def _interval(rate: Estimate, sign: str = "") -> str:
    return f"{rate.value:{sign}.1%} ({rate.low:{sign}.1%} to {rate.high:{sign}.1%})"


def headlines(effort: Effort) -> str:
    rows = []
    for scenario, one, other, battles, least, of in _HEADLINES:
        found = _match(scenario, one, other, effort.of(battles))
        rate, decided = (
            found.rates["commander:A"],
            found.commander_wins[0] / max(sum(found.commander_wins), 1),
        )
        met = (rate.value if of == "all" else decided) >= least and rate.low > 0.5
        target = f"{least:.0%} of {of}, {'met' if met else 'missed'}"
        about = (found.title, f"`{one}`", f"`{other}`", _score(found))
        rows.append((*about, _interval(rate), f"{decided:.1%}", target))
    heads = ("Scenario", "Commander", "Against", "Won-lost-drawn", "Of all", "Of decided", "Target")
    return table(heads, rows)


def scenarios(effort: Effort) -> str:
    rows = []
    for name in (each for each in built_in_scenarios() if each.startswith(_EPIC1)):
        scenario = library.load(name)
        header = scenario.header(scenario.start(0))
        *sizes, own = next(each for most, each in _SAMPLES if len(header["models"]) <= most)
        scores = [
            _score(_match(name, "tactician", b, effort.of(n)))
            for b, n in zip(BASELINES, sizes, strict=True)
        ]
        stalled = f"lasts {header['setup']['turn_limit']} turns"
        if header["setup"]["turn_limit"] >= 30:
            found = _match(name, "tactician", "tactician", effort.of(own))
            stalled = f"{found.turn_limit} of {found.battles}"
        rows.append((f"`{name}`", *scores, stalled))
    return table(("Scenario", *(f"Against `{b}`" for b in BASELINES), "At the turn limit"), rows)


def epic2(effort: Effort) -> str:
    return _game(effort, "epic2/", (20, 20, 20), 40, 20)


def wh40k(effort: Effort) -> str:
    return _game(effort, "40k/", (6, 20, 20), 20, 10)


def hulk(effort: Effort) -> str:
    """The sides are too unlike to swap seats, so each figure is the Marines' wins."""
    names = [name for name in built_in_scenarios() if name.startswith("space-hulk/")]
    rows = []
    for marines, brood, battles in _HULK:
        count = effort.of(battles)
        found = [_match(name, marines, brood, count, swap=False) for name in names]
        rows.append((f"`{marines}`", f"`{brood}`", count, *(f.wins["marines"] for f in found)))
    heads = ("Marines", "Brood", "Battles", *(f"`{name}`" for name in names))
    return table(heads, ([str(cell) for cell in row] for row in rows))


def _game(effort: Effort, prefix: str, each: tuple[int, ...], level: int, planning: int) -> str:
    """So many battles against `each` simple commander, between tacticians, and of the planner."""
    rows, others = [], ("random", *BASELINES)
    for name in (name for name in built_in_scenarios() if name.startswith(prefix)):
        scores = [
            _score(_match(name, "tactician", other, effort.of(battles)))
            for other, battles in zip(others, each, strict=True)
        ]
        planned = _match(name, "planner", "tactician", effort.of(planning))
        own = _match(name, "tactician", "tactician", effort.of(level))
        shares = ", ".join(f"{own.sides[side]} {wins}" for side, wins in own.wins.items())
        rows.append((f"`{name}`", *scores, f"{shares}, of {own.battles}", _score(planned)))
    against = (f"Against `{other}`" for other in others)
    return table(("Scenario", *against, "Wins between tacticians", "`planner` against it"), rows)


def edges(effort: Effort) -> str:
    """The table has half-turn symmetry, so only a bias in the rules or tactics could tell."""
    text = files.find_scenario(SCENARIO)[1].read_text("utf-8")
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{edge}.toml") for edge in ("south", "north")]
        for path in paths:
            fixed = text.replace("[sides.imperial]", f'[sides.imperial]\nedge = "{path.stem}"')
            path.write_text(f'first_player = "imperial"\n{fixed}', "utf-8")
        south = sim.study(paths[0], effort.of(800), seed=SEED, versus=paths[1])
    north = south.versus
    assert north is not None
    change = north.differences["wins:imperial"]
    row = (
        f"{south.battles} from each edge",
        *(_interval(each.rates["wins:imperial"]) for each in (south, north)),
        _interval(change, "+"),
        "includes 0, " + ("met" if change.low <= 0 <= change.high else "missed"),
        str(south.turn_limit + north.turn_limit),
    )
    heads = ("Battles", "First Player wins from the south", "From the north", "Difference")
    return table((*heads, "Target", "At the turn limit"), [row])

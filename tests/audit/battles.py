"""Battles for the auditor to read. This is the only part that uses the rules."""

from functools import cache
from itertools import product

from sim import library
from sim.games import built_in_scenarios

SCENARIOS = [
    name for name in built_in_scenarios() if name.startswith(("space-marine/", "titanicus/"))
]
EPIC2 = [name for name in built_in_scenarios() if name.startswith("epic2/")]
HULK = [name for name in built_in_scenarios() if name.startswith("space-hulk/")]
WH40K = [name for name in built_in_scenarios() if name.startswith("40k/")]
EVERY = [*SCENARIOS, *EPIC2, *HULK, *WH40K]
PAIRINGS = list(product(("random", "tactician"), repeat=2))
_loaded = cache(library.load)


def scenarios_named(name):
    """A scenario, with or without its family; or a whole family."""
    return [each for each in EVERY if name in (each, *each.split("/"))]


def nth_battle(n, scenarios=SCENARIOS, first=0):
    """A scenario, a seed and commanders. Each seed is played in every scenario before the next."""
    seed = first + n // len(scenarios)
    return scenarios[n % len(scenarios)], seed, PAIRINGS[seed % len(PAIRINGS)]


def record_of(scenario, seed, commanders):
    scenario = _loaded(scenario) if isinstance(scenario, str) else scenario
    return str(library.play(scenario, seed, commanders).record)

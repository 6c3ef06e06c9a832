"""Short battles at close quarters, which reach in three turns what most battles never do."""

from functools import cache
from random import Random

from sim import files, library
from sim.engine.views import state_in
from sim.games import game_named
from terrain.files import read_toml


class Brawler:
    """Random, but it fires all that it can, and mostly makes for the enemy."""

    def __init__(self, seed):
        self.rng = Random(seed)

    def decide(self, decision, view):
        samples, view = decision.samples(self.rng), state_in(view)
        if decision.topic == "fire":
            return max((each for each, _ in zip(samples, range(4), strict=False)), key=len)
        if decision.topic == "move" and self.rng.random() < 0.7:
            enemies = view.units_of(view.forces.enemy(decision.side))
            places = [view.poses[enemy.id].at for enemy in enemies] or [0j]

            def distance(plan):
                gaps = (abs(move.path[-1].at - at) for move in plan for at in places)
                return min(gaps, default=1000)

            return min((each for each, _ in zip(samples, range(5), strict=False)), key=distance)
        return next(samples)


_MOUNTED = {"card": "tactical-detachment", "mounted": True}


def _pit(blue, red, house=(8, 8), **keys):
    """A small table with a house, for a few models and cards."""
    house = {"shape": "box", "size": list(house), "height": 5, "at": [25, 20]}
    sides = {
        side: {"cards": [{"models": {it: 1}} if isinstance(it, str) else it for it in army]}
        for side, army in (("blue", blue), ("red", red))
    }
    table = {"width": 50, "depth": 40, "terrain": [house]}
    keys = {"points": None, "objectives": [], "options": {"free_choice": True}} | keys
    return {"table": table, "sides": sides} | keys


def _cards(*names):
    return [{"card": name} for name in names]


PITS = {
    "mob": ("big-mob", _pit(["warhound"], _cards("gargant-big-mob", "battlewagon-squadron"))),
    "guns": (
        "wolves-and-towers",
        _pit(
            [*_cards("whirlwind-battery", "whirlwind-battery"), _MOUNTED],
            _cards("doom-wings", "fire-lord", "cultists"),
            house=(30, 4),
            objectives=[[10, 10], [40, 30]],
        ),
    ),
    "trenches": (
        "the-line",
        _pit(
            [_MOUNTED, "warhound", "land-speeder"],
            _cards("minefields", "bunkers", "chaos-marine-detachment", "horrors"),
            table={"width": 80, "depth": 50},
            defender="red",
            objectives=None,
        ),
    ),
    "titans": (
        "god-machines",
        _pit(
            ["siege-warlord", "plasma-warlord", "brawler-reaver", "lancer-reaver"],
            ["daemon-warlord", "butcher-warlord", "ripper-reaver", *_cards("cultists")],
        ),
    ),
    "gargants": (
        "big-mob",
        _pit(
            ["reaver", "yarrick", *_cards("guard-platoon", "leman-russ-squadron")],
            ["great-gargant", "gork-gargant", "ghazghkull", {"models": {"boyz": 6}}],
        ),
    ),
    "wolves": (
        "wolves-and-towers",
        _pit(
            [
                "ragnar",
                "njal",
                "ulrik",
                {"models": {"grey-hunters": 6}},
                *_cards("land-speeder-squad"),
            ],
            _cards("sorcerer", "horrors", "beastmen", "silver-towers"),
        ),
    ),
}


@cache
def brawl(name, seed, turns=3):
    """The record of a built-in scenario or a pit, where the armies may set up all but touching."""
    base, keys = PITS.get(name, (name, {}))
    name, path = files.find_scenario(f"epic2/{base}")
    data = read_toml(path) | {"turn_limit": turns} | keys
    data |= {} if "defender" in data else {"from_centre": 2}
    scenario = game_named("epic2").load(data, name, path)
    return str(library.play(scenario, seed, (Brawler(seed), Brawler(-seed - 1))).record)

"""Short fights in a cramped hulk with every card, for the rules that missions seldom come to."""

from pathlib import Path
from random import Random

from sim import library
from sim.engine.views import state_in
from sim.games.hulk.game import GAME

MAP = """
1AA+BBB=CC2
 A BBBBBCC
 A+B<^>B+C
 D B<v>B=C
3DDB>BvBEE4
"""
SQUAD = "cannon sword-sergeant hammer lightning-claws flamer chain-fist cannon terminator"
PIT = {
    "version": 1,
    "game": "hulk",
    "victory": "purge",
    "kills": 99,
    "turn_limit": 6,
    "map": MAP + "\n9",  # an entry that cannot be covered
    "options": {"guard": True},
    "weapons": {"assault-cannon": {"explodes_after": 1}},
    "sides": {"marines": {"squad": SQUAD.split()}, "genestealers": {"blips": 9, "blips_a_turn": 4}},
}


class Erratic:
    """The tactician, but one answer in four is any on the menu, however rash."""

    def __init__(self, rng):
        self.rng, self.tactician = rng, GAME.commanders["tactician"](rng)

    def decide(self, decision, view):
        if self.rng.random() < 0.25 and decision.topic != "activate":
            return self.rng.choice(decision.menu)
        return self.tactician.decide(decision, state_in(view))


def brawl(seed):
    scenario = GAME.load(PIT, "pit", Path("pit.toml"))
    return str(library.play(scenario, seed, [Erratic(Random(seed + n)) for n in (0, 1)]).record)

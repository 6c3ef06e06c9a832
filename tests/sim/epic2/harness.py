"""Set up a position of Space Marine Battles, and script its answers and dice.

A detachment is one or more models added together, on a card of its own. Blue's are B1, B2 and so
on, with models B1a, B1b; Red's are R1, R2. Blue has the west edge, and moves first.

>>> game = Skirmish([model("land-raider", 20, 30)], [model("rhino", 60, 30, 180)])
>>> game.orders(B1="advance")
>>> game.move(B1a=[0, 10])
>>> game.fire(("B1a", "twin-lascannon", "R1a"), dice=[5, 1, 5])
>>> game.last("fired")["needs"], game.fates
(5, {'R1a': 'shot'})

Each verb passes over the decisions before its own in the idlest way. Dice that no one answer calls
for, such as those of close combat and the end phase, are given with `rolling`:

>>> game = Skirmish([model("terminators", 20, 30)], [model("beastmen", 30, 30)])
>>> game.orders(B1="charge")
>>> with game.rolling(6, 6, 1, 1):
...     game.walk(B1a=[(28, 30)])
...     game.end_turn()
>>> game.last("assault")["scores"], game.fates
([18, 5], {'R1a': 'assaulted'})
"""

import inspect
from collections import Counter
from pathlib import Path

from geometry import Pose
from sim.engine.paths import drive
from sim.games import game_named
from sim.games.epic2 import casualties
from sim.games.epic2.terms import Fate
from tests.sim import harness

IDLE = dict.fromkeys(("move", "fire", "reveal", "pop-up", "join-charge"), ())


def model(troop, x, y, facing=0):
    return [(troop, (x, y, facing))]


def piece(kind, west, south, east, north, height=0, id=None):
    """Terrain, named t1, t2 and so on. Its front is its east side."""
    corners = [[east, south], [east, north], [west, north], [west, south]]
    return {"kind": kind, "outline": corners, "height": height} | ({"id": id} if id else {})


def scenario(blue, red, *, terrain=(), options=None, **keys):
    """Each of a side's entries is some models, or a card as in a file. `keys` are a file's."""
    data = {
        "version": 1,
        "game": "epic2",
        "objectives": [],
        "turn_limit": 50,
        "options": {"free_choice": True} | (options or {}),
        "table": {"terrain": list(terrain)},
        "sides": {
            side: {"edge": edge, "cards": list(map(_entry, entries))}
            for side, edge, entries in (("blue", "west", blue), ("red", "east", red))
        },
    }
    return game_named("epic2").load(data | keys, "skirmish", Path("skirmish.toml"))


def _entry(models):
    if isinstance(models, dict):
        return models
    troops = Counter(troop for troop, _ in models)
    places = [pose for each in troops for troop, pose in models if troop == each]
    return {"models": dict(troops), "at": places}


class _Throws(harness.Throws):
    """The initiative takes no dice from a script, unless its test sets `initiative` to None."""

    def __init__(self, dice):
        super().__init__(dice)
        self.initiative, self._rolled = (6, 1), 0

    def roll(self):
        frame = inspect.currentframe()
        while self.initiative and (frame := frame.f_back):
            if frame.f_code.co_name == "initiative":
                self._rolled += 1
                return self.initiative[1 - self._rolled % 2]
        return super().roll()


class Skirmish(harness.Game):
    """A game from a position. The arguments are those of `scenario`, and the set-up's `dice`.

    `first` is the side that moves first. `state` is live, so a test may wound a Titan by hand.
    """

    def __init__(self, blue, red, dice=(), first="blue", **keys):
        self.first = first
        super().__init__(scenario(blue, red, **keys), _Throws(dice))

    def unit(self, name):
        return self.state.forces.units[name]

    def lose(self, *names):
        """Take models off as if they had been shot."""
        for name in names:
            casualties.remove(self.state, self.battle._clerk, self.unit(name), Fate.SHOT, None)

    def idle(self, favourite=None):
        """Stand on first fire or whatever comes first, and decline all that can be declined."""
        decision = self.battle.decision
        wanted = {"mover": favourite, "firer": favourite, "initiative": self.first} | IDLE
        answer = wanted.get(decision.topic)
        self.answer(answer if decision.allows(answer) else decision.menu[0])

    def orders(self, **orders):
        """Play out this turn, and give the next one's orders. Others get first fire if they can."""
        self.end_turn()
        self._ordered_in = turn = self.state.turn
        while self.asked and self.asked[0] in ("order", "waaagh", "reveal", "emerge"):
            if self.state.turn > turn or self.state.orders_shown:
                break
            wanted = orders.get(self.asked[1]) if self.asked[0] == "order" else None
            self.answer(wanted) if wanted else self.idle()
        given = {each["detachment"]: each["order"] for each in self.events("ordered", turn=turn)}
        assert orders.items() <= given.items()

    def move(self, dice=(), level=None, **legs):
        """Move a detachment's models in order. Legs are by turns a pivot and a run."""
        self.until("move", self.unit(next(iter(legs))).detachment)
        poses = self.state.poses
        plan = [(name, drive(poses[name], *each), None, level) for name, each in legs.items()]
        self.answer(plan, dice)

    def walk(self, dice=(), into=None, **ways):
        """Walk stands through points, and `into` a transport. A passenger starts at the first."""
        self.until("move", self.unit(next(iter(ways))).detachment)
        plan = []
        for name, points in ways.items():
            start = [self.state.poses[name]] if name in self.state.poses else []
            facing = start[0].facing if start else 0
            plan.append((name, start + [Pose(x, y, facing) for x, y in points], into))
        self.answer(plan, dice)

    def fire(self, *shots, dice=()):
        """Declare shots, each as (model, mount, target) and perhaps how many dice.

        A mount may have a mode: "belly ball". A target is an id, a point or None.
        """
        self.until("fire", self.unit(shots[0][0]).detachment)
        parts = [(name, *mount.partition(" ")[::2], *rest) for name, mount, *rest in shots]
        self.answer(
            [(name, mount, mode or None, *rest) for name, mount, mode, *rest in parts], dice
        )

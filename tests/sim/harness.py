"""Set up a position, and script its answers and dice.

A detachment is one or more models added together. Imperial ones are I1, I2 and so on, with models
I1a, I1b; Rebel ones are R1, R2. The Imperials hold the west edge and are First Player.

>>> game = Skirmish([raider(20, 30) + raider(20, 35)], [raider(60, 30, 180)])
>>> game.orders(I1="advance")
>>> game.move(I1a=[0, 10], I1b=[0, 10])
>>> game.fire("I1a", SwL="R1a", dice=[4, 1, 6])
>>> game.last("fired")["needs"], game.fates
(4, {'R1a': 'shot'})

Each verb passes over the decisions before its own in the idlest way: no orders, no move, no fire.
Dice that no one answer calls for, such as those of close combat, are given with `rolling`:

>>> game = Skirmish([stand(20, 30)], [stand(30, 30)])
>>> game.orders(I1="charge")
>>> with game.rolling(6, 6, 1, 1, 3):
...     game.walk(I1a=[(28, 30)])
...     game.end_turn()
>>> game.last("assault")["scores"], game.fates
([16, 5], {'R1a': 'assaulted'})
"""

from collections import Counter
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from random import Random

import pytest
import shapely

from geometry import Pose
from sim import files
from sim.engine.battle import Battle
from sim.engine.decisions import Kind
from sim.engine.errors import IllegalAnswerError, OutOfDiceError
from sim.engine.paths import drive
from sim.games import game_named
from sim.games.epic1.rulings import rule
from terrain.files import read_toml

IDLE = {"order": "none"} | dict.fromkeys(
    ("move", "fire", "hide", "disband", "disembark", "reveal", "occupy"), ()
)


def model(card, x, y, facing=0):
    return [(card, (x, y, facing))]


raider, rhino, whirlwind = (partial(model, card) for card in ("land-raider", "rhino", "whirlwind"))

STANDS = ("tactical", "support", "assault", "devastator")


def stand(x, y, card="tactical", facing=0):
    """A base 2 cm square. One whose centre is in a room of a building starts in that room."""
    return model(card, x, y, facing)


def squad(models, **keys):
    """A detachment with more of a file's keys: `commanders=0`, `elite=True`."""
    return _detachment(models) | keys


def riding(*transports, commanders=1, **stands):
    """A detachment that starts aboard others: `riding("I1", tactical=2)`."""
    return {"models": stands, "commanders": commanders, "aboard": list(transports)}


def block(west, south, east, north, height=6):
    """A piece of terrain. Pieces are named t1, t2 and so on. A room is 3 cm square."""
    corners = [[west, south], [east, south], [east, north], [west, north]]
    return {"outline": corners, "height": height}


def armed(*weapons, like="whirlwind"):
    """A card with other weapons, each given as on a card: "melta-gun Tt2"."""
    mounts = [dict(zip(("weapon", "code"), each.split(), strict=True)) for each in weapons]
    return {"like": like, "mounts": mounts}


def scenario(imperial, rebel, *, terrain=(), sides=None, **keys):
    """`keys` are those of a scenario file, and `sides` adds keys to either side."""
    forces = {"imperial": imperial, "rebel": rebel}
    data = {
        "version": 1,
        "game": "epic1",
        "first_player": "imperial",
        "table": {"terrain": list(terrain)},
        "sides": {
            side: {"edge": edge, "detachments": list(map(_detachment, forces[side]))}
            | (sides or {}).get(side, {})
            for side, edge in (("imperial", "west"), ("rebel", "east"))
        },
    }
    return game_named("epic1").load(data | keys, "skirmish", Path("skirmish.toml"))


def built_in(name, **keys):
    """A built-in scenario, with some of its file's keys replaced."""
    name, path = files.find_scenario(name)
    return game_named("epic1").load(read_toml(path) | keys, name, path)


def _detachment(models):
    """Models of one card are listed together. A dict is passed on as a file would give it.

    The first stand of a detachment has its commander.
    """
    if isinstance(models, dict):
        return models
    cards = Counter(card for card, _ in models)
    places = [pose for each in cards for card, pose in models if card == each]
    return {"models": dict(cards), "at": places, "commanders": int(models[0][0] in STANDS)}


class Throws(list):
    """Dice that a test adds to as it goes."""

    def roll(self):
        if not self:
            raise OutOfDiceError("the rules rolled more dice than the test gave")
        return self.pop(0)

    def copy(self):
        return Throws(self)


class Game:
    """A battle of any scenario, played by script. `dice` are those of the set-up."""

    def __init__(self, scenario, dice=()):
        self.dice = dice if isinstance(dice, Throws) else Throws(dice)
        self.battle = Battle(scenario, dice=self.dice)
        self.state = self.battle.state
        self._ordered_in, self._rolling = 0, False

    # What has happened

    @property
    def asked(self):
        """The waiting decision's topic and subject."""
        decision = self.battle.decision
        return decision and (decision.topic, decision.subject)

    @property
    def fates(self):
        return {name: str(fate) for name, fate in self.state.fates.items()}

    def events(self, event, **fields):
        wanted = {"event": event, **fields}
        return [each for each in self.battle.events if wanted.items() <= each.items()]

    def last(self, event, **fields):
        return self.events(event, **fields)[-1]

    def gap(self, one, other):
        """The gap between two models' outlines, by shapely."""
        units, poses = self.state.forces.units, self.state.poses
        return shapely.distance(*(poses[m].place(units[m].card.outline) for m in (one, other)))

    def ruling(self, firer, mount, target):
        """The ruling on a shot as things stand. A mount may have a mode: "Tt maximal"."""
        units, guns = self.state.forces.units, self.state.forces.armoury.guns
        name, _, mode = mount.partition(" ")
        gun = min(
            (
                gun
                for gun in guns[units[firer].card.id]
                if (gun.mount.id, gun.fire.mode or "") == (name, mode)
            ),
            key=lambda gun: gun.at_infantry != units[target].card.infantry,
        )
        return rule(self.state, units[firer], gun, units[target])

    # What the players do

    def answer(self, answer, dice=()):
        """Answer the waiting decision. Exactly these dice must be rolled."""
        if self._rolling:
            assert not dice, "give all the dice to `rolling`"
            self.battle.answer(answer)
        else:
            with self.rolling(*dice):
                self.battle.answer(answer)

    @contextmanager
    def rolling(self, *dice):
        """Exactly these dice must be rolled in the course of the block."""
        self.dice[:], self._rolling = dice, True
        try:
            yield
        finally:
            self._rolling = False
        assert not self.dice, f"the rules left {self.dice} unrolled"

    def choose(self, topic, answer, dice=(), subject=None):
        """Idle up to a decision of this turn, and answer it."""
        self.until(topic, subject)
        self.answer(answer, dice)

    def idle(self, favourite=None):
        """Do as little as the waiting decision allows, or pick `favourite` to act next."""
        decision = self.battle.decision
        answer = favourite if decision.topic in ("mover", "firer") else IDLE.get(decision.topic)
        if not decision.allows(answer):
            answer = (
                decision.menu[0] if decision.kind is Kind.ONE_OF else decision.sample(Random(0))
            )
        self.answer(answer)

    def until(self, topic, subject=None):
        """Idle up to a decision of this turn, and return it."""
        turn = self._ordered_in
        while self.asked and self.state.turn <= turn:
            if self.asked[0] == topic and subject in (None, self.asked[1]):
                return self.battle.decision
            self.idle(subject)
        pytest.fail(f"turn {turn} ended with no {topic!r} decision for {subject or 'anyone'}")

    def end_turn(self):
        """Idle through the rest of the turn, or of the set-up."""
        while self.asked and self.state.turn <= self._ordered_in:
            self.idle()

    def orders(self, **orders):
        """Give the next turn's orders. Other detachments get none."""
        self.end_turn()
        self._ordered_in = turn = self.state.turn
        while self.asked and self.asked[0] == "order" and self.state.turn == turn:
            self.answer(orders.get(self.asked[1], "none"))
        given = {each["detachment"]: each["order"] for each in self.events("ordered", turn=turn)}
        assert orders.items() <= given.items()

    def move(self, dice=(), **legs):
        """Move a detachment's models in order. Legs are by turns a pivot and a run."""
        self.until("move", self.state.forces.units[next(iter(legs))].detachment)
        poses = self.state.poses
        self.answer([(name, drive(poses[name], *each)) for name, each in legs.items()], dice)

    def walk(self, dice=(), into=None, **ways):
        """Move a detachment's stands in order, each through some points and on `into` something.

        A stand that is indoors starts at its first point. One that goes into a building has one
        point, in its room.
        """
        state, plan = self.state, []
        self.until("move", state.forces.units[next(iter(ways))].detachment)
        for name, points in ways.items():
            pose = state.poses[name]
            anew = name in state.inside or into in state.town.features
            path = [pose] * (not anew) + [Pose(x, y, pose.facing) for x, y in points]
            plan.append((name, path, into))
        self.answer(plan, dice)

    def drop(self, vehicle, dice=(), **stands):
        """Put passengers down, each as (mark of the vehicle's path, x, y)."""
        drops = [(name, mark, (x, y, 0)) for name, (mark, x, y) in stands.items()]
        self.choose("disembark", drops, dice, vehicle)

    def snap(self, watcher, mark):
        """Stop the enemy's move at a mark: 0.5 is halfway along its first step."""
        self.until("snap-fire")
        self.answer((watcher, mark))

    def fire(self, firer, dice=(), mode=None, **targets):
        """Fire mounts in order, each at a model, or at a point if it has a template.

        A stand's mounts are named for its weapons: `bolters="R1a", plasma_gun="R1a"`.
        """
        self.until("fire", firer)
        aims = [target for target in targets.values() if not isinstance(target, str)]
        shots = [
            (mount.replace("_", "-"), mode, None if at in aims else at)
            for mount, at in targets.items()
        ]
        *declarations, final = [shots, *aims]
        for declaration in declarations:
            self.answer(declaration)
        self.answer(final, dice)

    @contextmanager
    def refuses(self, message):
        """The last answer of the block is refused, for the reason given."""
        with pytest.raises(IllegalAnswerError) as refusal:
            yield
        assert message in str(refusal.value)


class Skirmish(Game):
    """A game from a position. The arguments are those of `scenario`, and the set-up's `dice`."""

    def __init__(self, imperial, rebel, dice=(), **keys):
        super().__init__(scenario(imperial, rebel, **keys), dice)


def duel(distance, **keys):
    """Two Land Raiders nose to nose, with this range from any las-cannon to its target.

    A las-cannon's muzzle is 0.4 cm ahead of its tank's centre, and a nose 1.3 cm.
    """
    return Skirmish([raider(20, 30)], [raider(21.7 + distance, 30, 180)], **keys)

"""Set up a position of Warhammer 40,000 in inches, and script its answers and dice.

Blue's units are B1, B2 and so on, with models B1a, B1b; a unit of one model is just B1. Red's are
R1, R2. Blue has the west edge and the first turn. There are no objectives unless they are given.

>>> game = Skirmish([unit("intercessors", 10, 10, 1)], [unit("termagants", 20, 10, 2)])
>>> hits, rerolls = [2, 1, 1, 1], [1, 1, 1]  # the Oath of Moment falls on the first enemy
>>> game.shoot("B1", "R1", "bolt-rifle", dice=[*hits, *rerolls, 3, 1])
>>> game.last("fired")["needs"], game.fates
(2, {'R1a': 'shot'})

Each verb passes over the decisions before its own in the idlest way. When the scripted dice have
run out, every die shows `game.dice.rest`, or the test fails if that is None. A stratagem or ability
that the test `wants` is used whenever it is offered:

>>> game = Skirmish([unit("boyz", 10, 10, 1)], [unit("termagants", 20, 10, 1)], points=1)
>>> game.wants("core/go-to-ground")
>>> game.shoot("B1", "R1", dice=[6, 6, 4])
>>> game.last("save")["needs"], game.fates
(4, {})
"""

from pathlib import Path

import pytest

from geometry import Pose
from sim.engine.battle import Battle
from sim.engine.errors import IllegalAnswerError, OutOfDiceError
from sim.games import game_named
from sim.games.wh40k.catalogue import checked
from sim.games.wh40k.terms import INCH, Use

_MOST_DECISIONS = 2000


def unit(datasheet, x, y, count=None, *, step=(0, 2), floor=0, facing=0, **keys):
    """A row of models from (x, y), so many inches apart. `keys` are those of a file's unit."""
    sheet = checked().datasheets.get(datasheet)
    if count and "models" not in keys:
        keys["models"] = {next(iter(sheet.models)) if sheet else datasheet: count}
    size = sum((keys.get("models") or (sheet.models if sheet else {"one": 1})).values())
    spots = [(x + n * step[0], y + n * step[1]) for n in range(size)]
    at = [[a * INCH, b * INCH, facing, *[floor] * bool(floor)] for a, b in spots]
    return {"datasheet": datasheet, "at": at} | keys


def piece(kind, west, south, east, north, height=0, id=None):
    """Terrain, named t1, t2 and so on."""
    corners = [[west, south], [east, south], [east, north], [west, north]]
    outline = [[x * INCH, y * INCH] for x, y in corners]
    return {"kind": kind, "outline": outline, "height": height * INCH} | ({"id": id} if id else {})


def scenario(
    blue, red, *, terrain=(), objectives=(), detachment=None, points=0, sides=None, **keys
):
    """Blue has the `detachment`, and both start with so many command `points`.

    `sides` adds keys to either side, and `keys` are a file's.
    """
    armies = {"blue": {"edge": "west", "units": blue}, "red": {"edge": "east", "units": red}}
    armies["blue"] |= {"detachment": detachment} if detachment else {}
    data = {
        "version": 1,
        "game": "wh40k",
        "first_player": "blue",
        "objectives": [[x * INCH, y * INCH] for x, y in objectives],
        "options": {"free_choice": True, "staged": True} | keys.pop("options", {}),
        "table": {"terrain": list(terrain)},
        "sides": {
            side: army | {"command_points": points} | (sides or {}).get(side, {})
            for side, army in armies.items()
        },
    }
    return game_named("wh40k").load(data | keys, "skirmish", Path("skirmish.toml"))


class Throws(list):
    rest = None

    def roll(self):
        if not (self or self.rest):
            raise OutOfDiceError("the rules rolled more dice than the test gave")
        return self.pop(0) if self else self.rest

    def copy(self):
        twin = Throws(self)
        twin.rest = self.rest
        return twin


class Skirmish:
    """Blue wins the first roll-off, and so is the defender."""

    def __init__(self, blue, red, *, rest=None, wants=(), **keys):
        self.dice = Throws([6, 1])
        self.dice.rest = rest
        self.wanted = [Use(each) if isinstance(each, str) else Use(*each) for each in wants]
        self.battle = Battle(scenario(blue, red, **keys), dice=self.dice)
        self.state = self.battle.state

    @property
    def decision(self):
        return self.battle.decision

    @property
    def fates(self):
        return {name: str(fate) for name, fate in self.state.fates.items()}

    def events(self, kind, **fields):
        found = [event for event in self.battle.events if event["event"] == kind]
        return [event for event in found if fields.items() <= event.items()]

    def last(self, kind, **fields):
        return self.events(kind, **fields)[-1]

    def at(self, model):
        pose = self.state.poses[model]
        return pytest.approx((pose.x / INCH, pose.y / INCH), abs=1e-3)

    def wounds(self, model):
        """Those that it has left."""
        return 0 if model in self.fates else self.state.wounds_of(self.state.forces.models[model])

    def wants(self, rule, unit=None, other=None, choice=None):
        """What is left as None may be anything."""
        self.wanted.append(Use(rule, unit, other, choice))

    def offered(self, rule):
        """The uses of a rule that the waiting decision offers."""
        return [use for use in self.decision.facts.get("offers", ()) if use.rule == rule]

    def idle(self):
        """Give a wanted use if one is offered, or else the answer that does least."""
        decision = self.decision
        for want in self.wanted:
            for use in decision.facts.get("offers", ()):
                if all(a in (None, b) for a, b in zip(want, use, strict=True)):
                    return self.battle.answer(use)
        lazy = [] if decision.topic in ("precision", "set-up") else [None, ()]
        answer = next((a for a in lazy if decision.allows(a)), ...)
        return self.battle.answer(decision.menu[0] if answer is ... else answer)

    def until(self, test):
        for _ in range(_MOST_DECISIONS):
            if test():
                return
            assert self.decision, "the battle ended first"
            self.idle()
        raise AssertionError("it never came to that")

    def upto(self, topic, subject=None, option=None):
        """Go on to a decision, and return it."""

        def there():
            asked = self.decision
            if not (asked and asked.topic == topic and subject in (None, asked.subject)):
                return False
            return option is None or option in asked.facts["options"]

        self.until(there)
        return self.decision

    def reach(self, phase, side="blue", turn=1):
        """Go on until a phase has begun. The rules run on to the next decision, however far."""
        self.until(lambda: self.events("phase", phase=phase, side=side, turn=turn))

    def answer(self, answer, dice=()):
        self.dice += dice
        self.battle.answer(answer)

    def finish(self):
        """Pass over the rest of the activation's decisions: until a unit is to be selected."""
        starts = ("mover", "reinforce", "shooter", "charger", "fighter")
        self.until(lambda: not self.decision or self.decision.topic in starts)

    def refusal(self, answer):
        with pytest.raises(IllegalAnswerError) as error:
            self.battle.answer(answer)
        return str(error.value)

    def select(self, topic, unit, dice=()):
        self.upto(topic, option=unit)
        self.answer(unit, dice)

    def shifted(self, unit, east, north=0):
        """The plan that moves all of a unit's models so many inches."""
        poses = {model.id: self.state.poses[model.id] for model in self.state.models_of(unit)}
        return [
            [name, [pose, Pose(pose.x + east * INCH, pose.y + north * INCH, pose.facing)]]
            for name, pose in poses.items()
        ]

    def move(self, unit, east, north=0, gait="normal", dice=()):
        self.select("mover", unit)
        self.upto("gait", unit)
        self.answer(gait, dice)
        self.upto("move", unit)
        self.answer(self.shifted(unit, east, north))
        self.finish()

    def fire(self, unit, target, weapon=None, mode=None, dice=()):
        """Answer a unit's next choice of shots: with one kind of weapon, or all that may fire."""
        decision = self.upto("fire", unit)
        shots = [s for s in decision.facts["options"] if (s.target, s.weapon) == (target, weapon)]
        if weapon:
            shots = [s for s in shots if s.mode == (mode or shots[0].mode)]
        else:
            shots = next(plan for plan in decision.menu if plan and plan[0].target == target)
        assert shots, "it has no such shot"
        self.answer(shots, dice)

    def shoot(self, unit, target, weapon=None, mode=None, dice=()):
        self.select("shooter", unit)
        self.fire(unit, target, weapon, mode, dice)
        self.finish()

    def charge(self, unit, *targets, dice=()):
        """Declare a charge, and make the best move that is found. Stops before any fight."""
        self.select("charger", unit, dice)
        if self.decision and self.decision.topic == "charge":
            self.answer(targets)
        written = len(self.events("charge-failed"))
        self.until(
            lambda: len(self.events("charge-failed")) > written or self.decision.topic == "move"
        )
        if len(self.events("charge-failed")) == written:
            self.answer(self.decision.menu[0])

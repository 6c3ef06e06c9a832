"""The harness, with Titans made to order and a pause before each end phase."""

from sim.engine.clerk import Clerk
from sim.games.epic2 import damage
from sim.games.epic2.titans import hits
from tests.sim.epic2.harness import Skirmish, model
from tests.sim.harness import Throws

# Two dice for a direction, two aim dice that stay put, and a scatter die that shows a hit.
EAST, NORTH, WEST, SOUTH = (1, 1), (2, 4), (4, 1), (5, 4)
TRUE, ON_TARGET = (3, 3), 5

_HULLS = ("warhound", "reaver", "warlord", "great-gargant", "slasher-gargant")
_DESIGNS = {}


def giant(like, x, y=60, facing=0, **mounts):
    """A Titan or Gargant with only these weapons: `left_arm="trident"`."""
    name = f"design-{len(_DESIGNS)}"
    army = "orks" if "gargant" in like else "chaos"
    places = {place.replace("_", "-"): weapon for place, weapon in mounts.items()}
    _DESIGNS[name] = {"like": like, "army": army, "mounts": places}
    return model(name, x, y, facing)


def foe(troop, x=70, y=60, facing=180):
    return model(troop, x, y, facing)


class Arena(Skirmish):
    """Nothing has shields unless `shields` is set.

    Each side also has a Whirlwind in a far corner. They are asked to fire in the advance segment,
    which keeps the dice of the end phase apart from those of shooting and close combat.
    """

    def __init__(self, blue, red, shields=False, **keys):
        names = [each[0][0] for each in (*blue, *red) if isinstance(each, list)]
        keys["troops"] = {n: _DESIGNS[n] for n in names if n in _DESIGNS} | keys.get("troops", {})
        if not shields:
            keys["hulls"] = {hull: {"shields": 0, "shield_die": 0} for hull in _HULLS}
        corner = model("whirlwind", 170, 117), model("whirlwind", 177, 117)
        super().__init__([*blue, corner[0]], [*red, corner[1]], **keys)
        detachments = self.state.forces.detachments.values()
        self._pauses = list({each.side: each.id for each in detachments}.values())

    def orders(self, **orders):
        super().orders(**dict.fromkeys(self._pauses, "advance") | orders)
        return self

    def end_phase(self, *dice):
        """Idle to the next turn's orders."""
        with self.rolling(*dice):
            self.end_turn()

    def condition(self, name="R1a"):
        return self.state.conditions[name]

    def suffer(self, name="R1a", **changes):
        self.state.conditions[name] = self.condition(name)._replace(**changes)

    def wound(self, part, *dice, name="R1a", modifier=0):
        """Roll on a damage table, with exactly these dice."""
        clerk = Clerk(Throws(dice))
        hits.wound(self.state, clerk, self.unit(name), None, part, modifier)
        damage.settle(self.state, clerk)
        assert not clerk.dice, f"the rules left {clerk.dice} unrolled"
        assert [die for each in clerk.events for die in each.get("rolls", ())] == list(dice)
        self.battle.events.extend(clerk.events)
        return self.condition(name)

    def wounds(self):
        return [(each["part"], each["score"]) for each in self.events("wounded")]

    def square(self, row, column):
        return next(s for s in self.battle.decision.facts["options"] if s[:2] == (row, column))

    def aim(self, row, column, *dice):
        assert self.asked[0] in ("aim", "strike")
        self.answer(self.square(row, column), dice)

    def fight(self, dice, *answers):
        """Play to the end of close combat. An answer is a topic, and a choice or a square."""
        with self.rolling(*dice):
            for topic, *choice in answers:
                self.until(topic)
                self.answer(self.square(*choice) if len(choice) == 2 else choice[0])
            while self.asked != ("fire", self._pauses[0]):
                assert self.asked[0] not in ("blow", "strike", "aim", "wreck")
                self.idle(self._pauses[0])

    def may_fire(self, mount, target="R1a", firer="B1a"):
        """Whether the rules would take a shot, this turn."""
        mount, _, mode = mount.partition(" ")
        detachment, turn = self.unit(firer).detachment, self.state.turn
        while self.state.turn == turn and self.asked != ("fire", self._pauses[1]):
            if self.asked == ("fire", detachment):
                return self.battle.decision.allows([(firer, mount, mode or None, target)])
            self.idle(detachment)
        return False

    def moves_at_all(self, detachment="B1"):
        """Whether it is asked to move, this turn."""
        while self.asked[0] not in ("fire", "firer"):
            if self.asked == ("move", detachment):
                return True
            self.idle(detachment)
        return False

    def reaches(self, distance):
        """B1a can walk so far ahead, and no further."""
        with self.refuses(f"limit {distance:g} cm"):
            self.move(B1a=[0, distance + 0.1])
        start = self.state.poses["B1a"].at
        self.move(B1a=[0, distance])
        return abs(abs(self.state.poses["B1a"].at - start) - distance) < 1e-9

"""What the tests of fire and close combat add to the harness."""

from sim.games.epic2.rulings import Gunnery
from tests.sim.epic2.harness import Skirmish, model


def ruling(game, firer, mount, target):
    """The ruling on a shot as things stand. A mount may have a mode: "belly ball"."""
    name, _, mode = mount.partition(" ")
    unit = game.unit(firer)
    return Gunnery(game.state).rule(unit, unit.troop.gun(name, mode or None), game.unit(target))


def begun(blue, red, orders=None, **keys):
    """A game in its first turn. All are on first fire but those that `orders` names."""
    game = Skirmish(blue, red, **keys)
    game.orders(**orders or {})
    return game


def bystander(x=170, y=110):
    """A stand out of everyone's reach, so that its side is not wiped out."""
    return model("beastmen", x, y)


def armed(like="land-raider", **figures):
    """A scenario's keys for a troop "gunner" with one weapon, "gun"."""
    troop = {"like": like, "weapons": ["gun"]}
    return {"weapons": {"gun": {"range": 75, "to_hit": 4} | figures}, "troops": {"gunner": troop}}


def story(game):
    return [event["text"] for event in game.battle.events if "text" in event]

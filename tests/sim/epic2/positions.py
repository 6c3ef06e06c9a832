"""Positions that the tests of the core rules share."""

from tests.sim.epic2.harness import Skirmish, model

FAR = [model("beastmen", 170, 110)]
"""An enemy that is out of everybody's way."""


def row(troop, count, x, y, facing=0, pitch=4):
    """Models in a line that runs north."""
    return [(troop, (x, y + pitch * n, facing)) for n in range(count)]


def ordered(models, order, red=FAR, **keys):
    """A game in which B1 has an order, or None if it takes none."""
    game = Skirmish([models], red, **keys)
    game.orders(**{"B1": order} if order else {})
    return game


def alone(troop, order, red=FAR, **keys):
    """B1a is at (20, 30), facing east. A Gargant rolls a 1 for its power fields."""
    return ordered(model(troop, 20, 30), order, red, dice=[1] * ("gargant" in troop), **keys)


def runs_at_most(game, most, name="B1a"):
    """A model's longest straight run, shown from both sides of the limit."""
    start = game.state.poses[name]
    with game.refuses("Movement: "):
        game.move(**{name: [0, most + 0.01]})
    game.move(**{name: [0, most]})
    assert abs(game.state.poses[name].at - start.ahead(most).at) < 1e-9


def stays(game, detachment):
    """Whether a detachment goes through the rest of the turn without being asked to move."""
    game.end_turn()
    return not game.events("decided", topic="move", subject=detachment, turn=game.state.turn - 1)

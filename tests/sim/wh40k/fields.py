"""Bare positions for tests of moving and setting up, in inches.

Blue has the west edge. Men and birds have bases 1" across, and a walker 2".
"""

import pytest

from geometry import Pose
from sim.engine.errors import IllegalAnswerError
from sim.games.wh40k.moving import moves
from sim.games.wh40k.terms import INCH, Errand, Gait
from terrain.zones import Edge
from tests.sim.wh40k.harness import scenario

KINDS = {
    "men": ({"base": 25.4}, ["infantry"]),
    "birds": ({"base": 25.4}, ["fly"]),
    "walker": ({"base": 50.8}, ["vehicle"]),
    "tank": ({"base": [101.6, 50.8], "hull": True}, ["vehicle"]),
    "bikes": ({"base": [76.2, 38.1]}, ["mounted"]),
}


def pose(x, y, facing=0):
    return Pose(x * INCH, y * INCH, facing)


def field(blue, red=(("men", (58, 42)),), terrain=(), objectives=()):
    """A unit is a kind and its places: (x, y), (x, y, facing, height), or None off the table."""
    armies = [[{"datasheet": k, "models": {k: len(at)}} for k, *at in side] for side in (blue, red)]
    profiles = {name: {"like": "termagant"} | base for name, (base, _) in KINDS.items()}
    sheets = {name: {"models": {name: 1}, "keywords": words} for name, (_, words) in KINDS.items()}
    state = scenario(*armies, terrain=terrain, profiles=profiles, datasheets=sheets).start(0)
    state.edges, state.turn = {"blue": Edge.WEST, "red": Edge.EAST}, 2
    state.objectives = {f"o{n}": complex(*at) * INCH for n, at in enumerate(objectives, 1)}
    places = [at for _, *unit in (*blue, *red) for at in unit]
    for model, at in zip(state.forces.roll_call, places, strict=True):
        if at:
            state.place(model, pose(*at[:3]), sum(at[3:]) * INCH)
    return state


def errand(state, gait="normal", reach=6, unit="B1", **more):
    more = {"targets": ("R1",)} | more if gait == "charge" else more
    return Errand(unit, Gait(gait), {m.id: reach * INCH for m in state.models_of(unit)}, **more)


def go(state, model, *places, floor=0):
    return [model, [list(state.poses[model]), *(list(pose(*at)) for at in places)], floor]


def verdict(state, plan, *args, **more):
    """The refusal, or "legal"."""
    try:
        moves.moving(state, errand(state, *args, **more)).check(plan)
    except IllegalAnswerError as error:
        return str(error)
    return "legal"


def refusal(check, *args):
    with pytest.raises(IllegalAnswerError) as error:
        check(*args)
    return str(error.value)

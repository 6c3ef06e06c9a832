"""Every move on a menu is legal by a check that shares no code with the referee."""

import json
import random
from itertools import pairwise

import pytest
import shapely

from sim.engine.clerk import Clerk
from sim.games.wh40k.moving import moves, placing
from sim.games.wh40k.terms import INCH, Arrival, Entrance
from tests.sim.wh40k.fields import KINDS, errand, field
from tests.sim.wh40k.harness import piece

ERROR = 0.005
TERRAIN = [
    piece("ruins", 22, 14, 28, 19, 9),
    piece("hill", 32, 24, 37, 28, 3),
    piece("barricade", 31, 12, 31.5, 19, 1),
]


def base(model, pose):
    return pose.place(model.profile.outline).buffer(model.profile.radius, 32)


def audit(state, going, plan):
    after, (ruin, hill, wall) = state.copy(), (p.outline for p in state.ground.pieces)
    moves.carry_out(after, Clerk(None), going, plan)
    poses, feet = dict(state.poses), dict(state.feet)
    for name, path, floor in plan:
        model, words = state.forces.models[name], state.forces.models[name].profile.keywords
        bases = [base(model, pose) for pose in path]
        swept = shapely.union_all([(a | b).convex_hull for a, b in pairwise(bases + bases[-1:])])
        end, height = bases[-1].buffer(-ERROR), after.feet.get(name, 0)
        assert height == pytest.approx(3 * INCH * (floor or hill.contains(end)))
        cost = sum(abs(b.at - a.at) for a, b in pairwise(path))
        cost += 2 * INCH * (model.profile.large and path[0].facing != path[-1].facing)
        if "fly" not in words:
            over = swept.buffer(-ERROR).intersects(hill) and not (height or name in feet)
            cost += abs(height - feet.get(name, 0)) + 6 * INCH * over
        assert cost <= going.reach[name] + ERROR
        assert state.ground.table.outline.contains(end)
        assert not end.intersects(wall)
        assert hill.contains(end) or not end.intersects(hill)
        assert not floor or ruin.contains(end)
        assert floor or end.distance(shapely.Point(30 * INCH, 22 * INCH)) >= 2
        assert words & {"infantry", "fly"} or not swept.buffer(-ERROR).intersects(ruin)
        for other in (m for m in state.forces.roll_call if m.id in poses and m is not model):
            theirs, up = base(other, poses[other.id]), feet.get(other.id, 0)
            assert up != height or not end.intersects(theirs)
            if other.side == "red" and "fly" not in words and going.gait != "fall-back":
                assert up or floor or name in feet or not swept.buffer(-ERROR).intersects(theirs)
                if going.gait in ("normal", "charge") and other.squad not in going.targets:
                    assert max(up, height) > 5 * INCH or swept.distance(theirs) > INCH - ERROR
        poses[name], feet[name] = path[-1], height
    assert not after.survey.strays(after.models_of("B1"))
    if going.gait in ("normal", "fall-back"):
        assert not after.engaged("B1")
    elif going.gait == "charge":
        assert after.engaged("B1") == ["R1"] or after.distance("B1", "R1") <= 2 * INCH + ERROR
    return after


@pytest.mark.parametrize("kind", KINDS)
def test_menus_hold_only_legal_moves(kind):
    rng, size = random.Random(kind), {"men": 7, "birds": 3, "bikes": 2}.get(kind, 1)
    foes = [("men", (34, 26, 0, 3), (36, 22), (34, 22.5)), ("tank", (25, 25, 30, 0))]
    state = field([(kind, *[None] * size), ("walker", (20, 21))], foes, TERRAIN, [(30, 22)])
    arrival = Arrival("B1", Entrance.RESERVES, anywhere=True)
    placing.set_up(
        state, Clerk(None), arrival, placing.poses_near(state, arrival, (24 + 11j) * INCH)
    )
    for gait, reach in (("normal", 6), ("charge", 24), ("consolidate", 3), ("fall-back", 8)):
        going = errand(state, gait, reach)
        plans = [plan for plan in moves.moving(state, going).menu if plan]
        assert plans or gait == "consolidate"
        for plan in plans:
            assert moves.moving(state, going).check(json.loads(json.dumps(plan))) == plan
        state = rng.choice([audit(state, going, plan) for plan in plans] or [state])

"""Sight on seeded scenes, against lines tried by the thousand in three dimensions."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import shapely

from geometry import Pose
from sim.games.wh40k import sight
from tests.geometry.prisms import free, surface
from tests.geometry.reference import MARGIN, Body
from tests.sim.wh40k.tableaux import Man, tableau

SLACK = 0.08
"""What sampling an observer's rim may lose."""


def scene(rng):
    def man(x, y):
        base = [rng.uniform(2, 5), (rng.uniform(3, 6), rng.uniform(2, 3))][rng.random() < 0.4]
        return Man(x, y, rng.uniform(2, 9), 0.0, base, rng.random() < 0.5, rng.uniform(0, 360))

    men, pieces = [man(0, 0), man(24, rng.uniform(-3, 3))], []
    for n in (0, 1):
        if rng.random() < 0.25:
            men[n] = men[n]._replace(feet=rng.uniform(1, 8))
            top = shapely.Point(men[n][:2]).buffer(rng.uniform(3.6, 5), quad_segs=2)
            pieces.append(("hill", top, men[n].feet))
    for _ in range(rng.integers(1, 5)):
        pose = Pose(rng.uniform(6, 18), rng.uniform(-4, 4), rng.uniform(-25, 25))
        slab = shapely.box(0, 0, rng.uniform(0.3, 1), rng.choice([0.6, 2, 6]) * rng.choice([-1, 1]))
        kind = rng.choice(["debris", "debris", "debris", "ruins", "woods"])
        pieces.append((str(kind), pose.place(slab), rng.uniform(0.3, 8)))
    if rng.random() < 0.4:
        men.append(man(12, rng.uniform(-5, 5)))
    return men, pieces


def body(state, model):
    outline = state.poses[model.id].place(model.profile.outline)
    top = state.feet.get(model.id, 0) + model.profile.height
    return Body(outline, model.profile.radius, top)


def skin(state, model, count, rng):
    """Points all over a model, with the rims of its top and of its base among them."""
    whole, feet = body(state, model), state.feet.get(model.id, 0)
    footprint = whole.core.buffer(whole.radius - MARGIN, quad_segs=32)
    rim = shapely.line_interpolate_point(
        footprint.exterior, np.arange(count) / count, normalized=True
    )
    plan = shapely.get_coordinates(rim)
    if not whole.radius and model.profile.figures.hull:
        plan = np.vstack([plan, shapely.get_coordinates(footprint)])
    rest = surface(whole._replace(height=whole.height - feet), MARGIN, 8, rng)
    rest[:, 2] = feet + rest[:, 2].clip(MARGIN)
    tops, soles = (np.insert(plan, 2, z, axis=1) for z in (whole.height, feet + MARGIN))
    return np.vstack([tops, rest]), np.vstack([soles, rest])


def reached(eyes, points, walls, berth):
    """Which points have a free line to some eye. A few eyes settle most of them."""
    found = np.zeros(len(points), bool)
    for some in (eyes[::20], eyes):
        left = np.flatnonzero(~found)
        starts, ends = np.repeat(points[left], len(some), axis=0), np.tile(some, (len(left), 1))
        if len(left):
            found[left[free(starts, ends, walls, max(berth, 0), berth) // len(some)]] = True
    return found


def thinner(wall):
    if wall.radius:
        return wall._replace(radius=wall.radius - SLACK)
    return wall._replace(core=wall.core.buffer(-SLACK))


def test_both_answers_agree_with_brute_force():
    rng, tally = np.random.default_rng(40), Counter()
    for n in range(150):
        men, pieces = scene(rng)
        state, observer, target, *others = tableau(men, pieces)
        walls = [body(state, other) for other in others]
        walls += [Body(o, 0, np.inf if k == "ruins" else h) for k, o, h in pieces if k != "woods"]
        veils = walls + [Body(outline) for kind, outline, _ in pieces if kind == "woods"]
        eyes, proof = skin(state, observer, 160, rng)[0], sight.evidence(state, observer, target)
        heads, soles = skin(state, target, 40, rng)
        assert sight.sees(state, observer, target) == bool(proof.line), n
        if not proof.line:
            tally["hidden"] += 1
            assert not reached(eyes[::3], heads, walls, 2 * MARGIN).any(), n
            continue
        ends = [body(state, model) for model in (observer, target)]
        start, end = (np.array([[*at, b.height]]) for at, b in zip(proof.line, ends, strict=True))
        assert len(free(start, end, walls, 0, 0)), n
        assert all(
            b.distance(shapely.Point(at)) <= 0 for at, b in zip(proof.line, ends, strict=True)
        )
        if proof.hidden:
            tally["partly"] += 1
            assert ends[1].distance(shapely.Point(proof.hidden)) <= 0, n
            point = np.array([[*proof.hidden, soles[0, 2]]])
            assert not reached(eyes, point, veils, 2 * MARGIN).any(), n
        else:
            tally["fully"] += 1
            assert reached(eyes, soles, [*map(thinner, veils)], -SLACK / 2).all(), n
    assert min(tally[answer] for answer in ("hidden", "partly", "fully")) >= 10, tally


def recorded_man(points, radius):
    if radius:
        return Man(*points[0], base=2 * radius)
    a, b, c, _ = np.array(points) @ [1, 1j]
    middle, facing = (a + c) / 2, np.angle(b - a, deg=True)
    return Man(middle.real, middle.imag, base=(abs(b - a), abs(c - b)), hull=True, facing=facing)


def test_recorded_cases_among_tall_buildings():
    lines = (Path(__file__).parents[2] / "geometry/sight.jsonl").read_text().splitlines()
    for n, case in enumerate(map(json.loads, lines)):
        men = [recorded_man(**case[role]) for role in ("source", "target")]
        pieces = [("building", shapely.Polygon(r[0], r[1:]), 9) for r in case["obstacles"]]
        state, *pair = tableau(men, pieces)
        answer = sight.sees(state, *pair) and 1 + (sight.evidence(state, *pair).hidden is None)
        assert ("blocked", "partial", "clear")[answer] == case["sight"], n

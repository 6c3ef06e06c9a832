"""Every answer about sight is either proved by its evidence or survives a search for a disproof."""

import numpy as np
import pytest
import shapely

from geometry import TOLERANCE, Obstacles, Sight
from tests.geometry import reference
from tests.geometry.reference import packed
from tests.geometry.scenes import FAMILIES, Scene, seeds


def open_ground(scene):
    walls = [scene.wall(4, 6, 3) for _ in range(scene.pick(1, 2, 3, 5))]
    return scene.model(-9, 0), scene.model(9, 0), walls


def crowd(scene):
    """Shapes touch and overlap the walls and each other."""
    walls = [scene.wall(5, 5) for _ in range(scene.pick(1, 2, 4))]
    return scene.model(-2, 0, 3), scene.model(2, 0, 3), walls


def is_hidden(point, source, target, walls):
    swell = TOLERANCE / 50
    for wall in walls:
        if wall.distance(shapely.Point(point)) < swell:
            # On a wall's edge it counts only if the wall cuts into the target.
            return wall.distance(target.core.buffer(-TOLERANCE) or target.core) < max(
                target.radius - TOLERANCE, swell
            )
    if not (source.core.area or source.radius):
        # Only from a point or a line does a wall with no thickness cast a shadow, a thin one.
        walls = [wall._replace(radius=wall.radius + swell) for wall in walls]
    return not reference.sees(complex(*point), source, walls)


def judge(source, target, walls, arc):
    obstacles, pair = packed(walls, Obstacles), (packed([source]), packed([target]))
    (found,) = obstacles.evidence(*pair, arcs=arc)
    assert obstacles.sight(*pair, arcs=arc)[0] == found.sight
    if arc is None:
        assert (obstacles.sight(*pair[::-1])[0] == Sight.BLOCKED) == (found.sight == Sight.BLOCKED)
    if found.sight == Sight.BLOCKED:
        assert reference.plainly_free_line(source, target, walls, arc) is None
        return found.sight
    start, end = shapely.points(found.line)
    assert max(source.distance(start), target.distance(end)) < TOLERANCE / 100
    assert arc is None or reference.sector(*arc).distance(end) < TOLERANCE / 100
    line = shapely.multipoints(found.line).convex_hull
    assert all(wall.distance(line) > TOLERANCE / 100 for wall in walls)
    if found.sight == Sight.PARTIAL:
        assert target.distance(shapely.Point(found.hidden)) < TOLERANCE / 100
        assert is_hidden(found.hidden, source, target, walls)
    else:
        assert reference.plainly_hidden_point(source, target, walls) is None
    return found.sight


def trial(family, layout, seed):
    scene = Scene(family, seed)
    return *layout(scene), scene.arc(3) if seed % 4 == 3 else None


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("layout", [open_ground, crowd])
def test_sight_agrees_with_the_reference(family, layout):
    answers = set()
    for seed in seeds(60):
        print("seed", seed)
        answers.add(judge(*trial(family, layout, seed)))
    assert len(answers) > 1


@pytest.mark.parametrize("family", FAMILIES)
def test_a_plain_answer_is_the_proved_one(family):
    """`sight` takes short cuts that `evidence` does not."""
    for seed in seeds(5):
        scene = Scene(family, seed)
        walls = packed([scene.wall(14, 14) for _ in range(scene.pick(6, 12, 24))], Obstacles)
        models = [scene.model(0, 0, 16) for _ in seeds(30)[:30]]
        pairs = packed(models * len(models)), packed([m for m in models for _ in models])
        assert walls.sight(*pairs).tolist() == [found.sight for found in walls.evidence(*pairs)]


@pytest.mark.parametrize("family", FAMILIES)
def test_choosing_obstacles_is_like_having_only_those(family):
    for seed in seeds(20):
        scene = Scene(family, seed)
        walls = [scene.wall(6, 9) for _ in range(8)]
        others = [scene.model(0, 0, 9) for _ in range(scene.pick(0, 2))]
        above = scene.pick(0, 1, 2, 3)
        plus, less = (scene.rng.choice(8, scene.pick(0, 2)).tolist() for _ in range(2))
        kept = [w for n, w in enumerate(walls) if (w.height > above or n in plus) and n not in less]
        pairs = [packed([scene.model(x, 0, 6) for _ in range(12)]) for x in (-9, 9)]
        chosen = packed(walls, Obstacles).sight(
            *pairs, above=above, plus=plus, less=less, models=packed(others)
        )
        assert chosen.tolist() == packed(kept + others, Obstacles).sight(*pairs).tolist(), seed


@pytest.mark.parametrize("family", FAMILIES)
def test_a_segment_is_blocked_when_it_comes_within_the_tolerance(family):
    for seed in seeds(20):
        scene = Scene(family, seed)
        walls = [scene.wall(20, 20) for _ in range(scene.pick(1, 5, 40))]
        ends = np.array([scene.pose(scene.pick(3, 25, 99))[:2] for _ in range(400)])
        ends[1] = ends[0]
        lines = shapely.convex_hull(shapely.multipoints(ends.reshape(-1, 2, 2)))
        above = scene.pick(0, 1)
        gaps = np.min([np.where(w.height > above, w.distance(lines), np.inf) for w in walls], 0)
        blocked = packed(walls, Obstacles).blocks(ends.reshape(-1, 4), above=above)
        assert blocked[gaps < TOLERANCE / 100].all(), seed
        assert not blocked[gaps > 1.6 * TOLERANCE].any(), seed

"""Gaps, gaps within arcs, chains, and what a template touches."""

import math

import numpy as np
import pytest
import shapely
from shapely import Point, box

from geometry import TOLERANCE, Shapes, chained, gap
from geometry.poses import turn_between
from tests.geometry.reference import packed, sector
from tests.geometry.scenes import FAMILIES, Scene, block, disc, seeds

GUN = Point(0, 0)


def true_gaps(these, those):
    return np.array([[max(a.distance(b.core) - b.radius, 0) for b in those] for a in these])


def test_touching_discs_have_no_gap():
    assert gap(packed([disc(0, 0, 4)]), packed([disc(3.6, 4.8, 2)]))[0] == 0


def test_a_shape_inside_another_has_no_gap_but_one_in_a_courtyard_has():
    inner = box(4, 4, 5, 5)
    assert gap([box(0, 0, 9, 9), box(0, 0, 9, 9) - box(1, 1, 8, 8)], inner).tolist() == [0, 3]


def test_a_burst_is_a_true_disc():
    under = Shapes([Point(5.99, 0.294), Point(6.001, 0)]).under(packed([disc(0, 0, 6)]))
    assert under.tolist() == [[0], [0]]


def test_a_chain_holds_exactly_at_its_limit():
    assert chained(packed([disc(1.3, 0, 0.5), disc(8.3, 0, 0.5)]), 6)
    assert not chained(packed([disc(1.3, 0, 0.5), disc(8.301, 0, 0.5)]), 6)


def test_a_chain_of_islands_is_broken():
    assert not chained(packed([disc(x, 0, 0.5) for x in (0, 3, 20, 23)]), 6)


def test_none_or_one_is_a_chain():
    assert chained([], 6)
    assert chained(packed([block(0, 0, 1, 1)]), 0)


def test_in_range_and_in_arc_but_no_part_is_both():
    target = packed([disc(6.7, 9.35, 2)])
    assert gap(GUN, target)[0] < 10
    along, aside = (9.35 + 6.7) / math.sqrt(2), (9.35 - 6.7) / math.sqrt(2)
    inside = gap(GUN, target, arcs=[0, 0, 0, 90])[0]
    assert inside == pytest.approx(along - math.sqrt(4 - aside**2), abs=1e-9)
    assert round(inside, 2) == 10.65


@pytest.mark.parametrize(
    ("bearing", "width", "point", "inside"),
    [
        (350, 90, (10, 2), True),
        (-10, 90, (10, 8), False),
        (0, 90, (5, 5), True),
        (0, 90, (5, 5.001), False),
        (0, 180, (0, -5), True),
        (0, 270, (-1, 2), True),
        (0, 270, (-2, 1), False),
        (0, 270, (3, 0), True),
        (0, 359, (-2, 0), False),
        (0, 360, (-2, 0), True),
        (0, 0.01, (-0.001, 0), False),
    ],
)
def test_arcs_of_any_width(bearing, width, point, inside):
    found = gap(GUN, Point(point), arcs=[0, 0, bearing, width])[0]
    assert found == (pytest.approx(math.hypot(*point)) if inside else math.inf)


def test_a_turn_across_zero_goes_the_short_way():
    assert turn_between(350, 10) == 20


@pytest.mark.parametrize("family", FAMILIES)
def test_gaps_chains_and_templates_agree_with_shapely(family):
    for seed in seeds(20):
        scene = Scene(family, seed)
        spread = scene.pick(4, 15)
        these = [scene.model(0, 0, spread) for _ in range(10)]
        those = [scene.wall(spread, spread) for _ in range(20)]
        expected = true_gaps(these, those)
        found = gap(packed([a for a in these for _ in those]), packed(those * len(these)))
        assert found == pytest.approx(expected.ravel(), abs=1e-9), seed

        touched = sorted(packed(those).under(packed(these)).T.tolist())
        assert touched == np.argwhere(expected <= TOLERANCE).tolist(), seed

        links = true_gaps(these, these)
        for limit in (0, 1, 3, 6):
            joined = np.linalg.matrix_power(links <= limit + TOLERANCE, len(these))
            assert chained(packed(these), limit) == joined.all(), seed


@pytest.mark.parametrize("family", FAMILIES)
def test_a_gap_in_an_arc_lies_between_those_for_a_wider_and_a_narrower_one(family):
    for seed in seeds(150):
        scene = Scene(family, seed)
        source, target, arc = scene.model(0, 0), scene.model(0, 0, 6), scene.arc(3)
        found = gap(packed([source]), packed([target]), arcs=arc)[0]
        bounds = []
        for by in (TOLERANCE, -TOLERANCE):
            body = target.core
            if target.radius:
                body = body.buffer(target.radius + by, quad_segs=256)
            part = shapely.intersection(body, sector(*arc).buffer(by))
            bounds.append(math.inf if part.is_empty else max(source.distance(part), 0))
        assert bounds[0] - 1e-9 <= found <= bounds[1] + 1e-9, seed


def test_the_least_radius_that_a_float_can_hold_is_measured_as_none():
    target = Shapes(box(3, -9, 4, 9), radii=math.ulp(0.0))
    assert gap(GUN, target, arcs=[0, 0, 90, 90])[0] == pytest.approx(3 * math.sqrt(2))

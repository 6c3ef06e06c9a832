"""Outlines, their convex pieces, and what is refused."""

import math

import numpy as np
import pytest
import shapely
from shapely import Point, Polygon, box

import geometry
from geometry import Obstacles, ShapeError, Shapes, Sight, chained, gap
from geometry.kernels.layout import EXACT, GROWN, SHRUNK
from tests.geometry.scenes import FAMILIES, Scene, seeds

SQUARE = box(0, 0, 1, 1)


def pieces_of(shapes, layer):
    points = shapes.packed.points[layer].view(float).reshape(-1, 2)
    return np.array([Polygon(points[p["first"] : p["stop"]]) for p in shapes.packed.pieces])


@pytest.mark.parametrize("family", FAMILIES)
def test_pieces_are_convex_and_tile_their_shape(family):
    for seed in seeds(40):
        scene = Scene(family, seed)
        parts = [scene.wall(4, 4).outside(0.5) for _ in range(6)]
        shape = shapely.union_all(parts[1:]) - parts[0]
        if shape.area < 0.1:
            continue
        shapes = Shapes([shape])
        pieces = pieces_of(shapes, EXACT)
        assert shapely.is_ccw(shapely.get_exterior_ring(pieces[shapely.area(pieces) > 1e-9])).all()
        assert shapely.area(shapely.convex_hull(pieces)).sum() == pytest.approx(shape.area), seed
        probes = shapely.points(scene.rng.uniform(*np.reshape(shape.bounds, (2, 2)), (200, 2)))
        holders = shapely.contains(pieces[:, None], probes).sum(axis=0)
        assert holders.tolist() == shapely.contains(shape, probes).tolist(), seed


@pytest.mark.parametrize("outline", [SQUARE, geometry.cross_building(), geometry.round_base(3)])
def test_the_layers_lie_a_tolerance_out_and_two_in(outline):
    shapes = Shapes(outline)
    exact, grown, shrunk = (pieces_of(shapes, layer) for layer in (EXACT, GROWN, SHRUNK))
    for outer, inner, apart in ((grown, exact, 1), (exact, shrunk, 2)):
        assert shapely.contains(outer, inner).all()
        gaps = shapely.distance(shapely.boundary(outer), inner)
        assert gaps == pytest.approx(apart * geometry.TOLERANCE, rel=0.3)


def test_order_of_corners_and_repeated_corners_do_not_matter():
    untidy = Polygon([(0, 0), (0, 1), (0, 2), (2, 2), (2, 2), (2, 0), (1, 0)])
    assert gap(untidy, [Point(5, 1), Point(1, 1), Point(-1, 1)]).tolist() == [3, 0, 1]
    assert Obstacles(untidy).blocks([[-1, 1, 3, 1], [-1, 3, 3, 3]]).tolist() == [True, False]


@pytest.mark.parametrize(
    ("outline", "area"),
    [
        (geometry.hull(4, 2), 8),
        (geometry.hull(4, 2, over_sponsons=3, sponson_length=1), 9),
        (geometry.square_base(2), 4),
        (geometry.round_base(2), math.pi),
        (geometry.oval_base(4, 2), 2 * math.pi),
        (geometry.t_building(3), 36),
        (geometry.cross_building(3), 45),
        (geometry.flame_triangle(25, 6), 75),
        (geometry.flame_teardrop(3, 2), math.sqrt(3) + 2 * math.pi / 3),
        (geometry.fire_arc(270, 2), 3 * math.pi),
        (geometry.fire_arc(360, 2), 4 * math.pi),
    ],
)
def test_outlines_are_valid_and_of_the_right_area(outline, area):
    assert outline.is_valid
    assert outline.area == pytest.approx(area, rel=2e-4)


@pytest.mark.parametrize(
    "bad",
    [
        Polygon([(0, 0), (1, 0), (0, 0)]),
        Polygon([(0, 0), (2, 2), (2, 0), (0, 2)]),
        Polygon(),
        box(0, 0, 1, 1e-12),
        Point(math.inf, 0),
        Point(1e12, 0),
        None,
        "a wall",
    ],
    ids=str,
)
def test_a_bad_outline_is_refused_by_number(bad):
    with pytest.raises(ShapeError, match="shape 1 "):
        Obstacles([SQUARE, bad])


WALLS = Obstacles(SQUARE)
NONSENSE = {
    "radii must be from 0": lambda: Shapes(SQUARE, radii=-1),
    "radii must be one number or 1": lambda: Shapes(SQUARE, radii=[1, 2]),
    "heights must be from 0": lambda: Obstacles(SQUARE, heights=math.nan),
    "segments must have shape": lambda: WALLS.blocks([[0, 0, 1]]),
    "segments must be finite": lambda: WALLS.blocks([[0, 0, 1, 1], [0, 0, 1, math.nan]]),
    "segments must be numbers": lambda: WALLS.blocks("north"),
    "above must be a height": lambda: WALLS.blocks([0, 0, 1, 1], above=math.nan),
    "cannot pair 2 and 3": lambda: gap([SQUARE] * 2, [SQUARE] * 3),
    "width must be at least 0.01": lambda: gap(SQUARE, SQUARE, arcs=[0, 0, 0, 0]),
    "at most 360": lambda: WALLS.sight(SQUARE, SQUARE, arcs=[0, 0, 0, 361]),
    "less must be whole numbers": lambda: WALLS.sight(SQUARE, SQUARE, less=[1]),
    "plus must be whole numbers": lambda: WALLS.sight(SQUARE, SQUARE, plus=[-1]),
    "the limit must be": lambda: chained(SQUARE, -1),
    "width must be a positive": lambda: geometry.hull(2, 0),
}


@pytest.mark.parametrize("message", NONSENSE)
def test_nonsense_is_refused_with_its_cause(message):
    with pytest.raises(ShapeError, match=message):
        NONSENSE[message]()


def test_nothing_in_gives_nothing_out():
    assert (
        WALLS.blocks([]).tolist() == WALLS.sight([], SQUARE).tolist() == gap([], []).tolist() == []
    )
    assert Obstacles([]).sight(SQUARE, Point(5, 5)).tolist() == [Sight.CLEAR]


def test_segments_may_be_any_kind_of_array():
    segments = np.asfortranarray([[-1, 0, 2, 1], [5, 5, 6, 6]], np.int32)
    frozen = np.array(segments, float, order="C")
    frozen.flags.writeable = False
    assert WALLS.blocks(segments).tolist() == WALLS.blocks(frozen).tolist() == [True, False]


def test_shapes_that_are_packed_again_keep_their_heights_unless_given_others():
    low = Shapes(SQUARE, radii=1, heights=2)
    past = [-9, -1.5, 9, -1.5]
    assert [Obstacles(low, radii=1).blocks(past, above=h)[0] for h in (1, 3)] == [True, False]
    assert Obstacles(low, radii=1, heights=4).blocks(past, above=3)[0]

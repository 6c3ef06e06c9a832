import math

import pytest

from terrain import Table
from terrain.zones import Band, Circle, Edge, edge_crossed, long_edges, zone_to_json

TABLE = Table(100, 60)


@pytest.mark.parametrize(
    ("edge", "opposite", "inward", "distance", "point", "bounds"),
    [
        (Edge.SOUTH, Edge.NORTH, 90, 20, 25 + 5j, (0, 0, 100, 15)),
        (Edge.NORTH, Edge.SOUTH, 270, 40, 75 + 55j, (0, 45, 100, 60)),
        (Edge.WEST, Edge.EAST, 0, 10, 5 + 45j, (0, 0, 15, 60)),
        (Edge.EAST, Edge.WEST, 180, 90, 95 + 15j, (85, 0, 100, 60)),
    ],
)
def test_edges_and_their_bands(edge, opposite, inward, distance, point, bounds):
    assert (edge.opposite, edge.inward) == (opposite, inward)
    assert edge.distance(TABLE, 10 + 20j) == distance
    assert edge.point(TABLE, 0.25, 5) == pytest.approx(point)
    band = Band(TABLE, edge, 15)
    assert band.outline.bounds == pytest.approx(bounds)
    assert band.excess(10 + 20j) == distance - 15
    assert band.spot(0.25, 1 / 3) == pytest.approx(point)
    assert str(band) == f"within 15 cm of the {edge.value} edge"


def test_a_band_stops_at_the_far_edge():
    assert Band(TABLE, Edge.SOUTH, 500).outline.area == pytest.approx(6000)


def test_long_edges():
    assert long_edges(TABLE) == (Edge.SOUTH, Edge.NORTH)
    assert long_edges(Table(60, 100)) == (Edge.WEST, Edge.EAST)


@pytest.mark.parametrize(
    ("start", "end", "edge"),
    [(1 + 5j, -9 - 5j, Edge.WEST), (5 + 1j, -5 - 9j, Edge.SOUTH), (50 + 60j, 50 + 61j, Edge.NORTH)],
)
def test_the_first_edge_crossed(start, end, edge):
    assert edge_crossed(TABLE, start, end) == edge


def test_a_circle():
    circle = Circle(50 + 30j, 10)
    assert circle.excess(59 + 42j) == 5
    # A quarter of the area is within half the radius.
    assert circle.spot(0.25, 0.25) == pytest.approx(50 + 35j)
    assert circle.outline.area == pytest.approx(100 * math.pi, rel=1e-4)
    assert str(circle) == "within 10 cm of (50, 30)"


def test_json():
    assert zone_to_json(Circle(1 + 2j, 3)) == {"outline": [[1, 2]], "radius": 3}
    assert zone_to_json(Band(TABLE, Edge.SOUTH, 15)) == {
        "outline": [[0, 0], [100, 0], [100, 15], [0, 15]],
        "radius": 0,
    }

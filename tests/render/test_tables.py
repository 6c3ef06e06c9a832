"""Tables and sight maps, read back from their pixels."""

import io

import pytest
import shapely
from matplotlib.image import imread

import geometry
from sim.render import png, sight_map_picture, table_picture
from terrain import Feature, Table
from tests.render.scenes import area, clashes, colour_at, strokes, words


def colours(figure, *points):
    pixels = imread(io.BytesIO(png(figure)))
    return [tuple(colour_at(pixels, figure, *point)) for point in points]


@pytest.mark.parametrize("clockwise", [False, True])
def test_a_courtyard_is_open_ground_whichever_way_it_is_wound(clockwise):
    yard = shapely.box(28, 18, 42, 32, ccw=not clockwise).exterior
    block = shapely.Polygon(shapely.box(22, 12, 48, 38).exterior, [yard])
    figure = table_picture(Table(100, 60, [Feature("b", "building", block, 6)]))
    inside, roof, outside = colours(figure, (35, 25), (45, 25), (75, 25))
    assert inside == outside != roof


def test_a_wall_far_thinner_than_a_pixel_shows():
    wall = Feature("w", "wall", shapely.box(33, 5, 33.001, 55), 6)
    on, beside = colours(table_picture(Table(100, 60, [wall])), (33, 15), (35, 15))
    assert sum(beside) - sum(on) > 0.8


def test_a_wall_round_the_whole_table_has_its_name():
    ring = shapely.box(0, 0, 100, 60) - shapely.box(0.1, 0.1, 99.9, 59.9)
    assert words(table_picture(Table(100, 60, [Feature("w", "wall", ring, 6)])), "map.label") == [
        "w"
    ]


def test_each_kind_has_its_own_look_and_key_and_taller_is_darker():
    kinds = ["building", "building", "ruin", "wood", "hill", "water", "door", "lava", "silo"]
    features = [
        Feature(f"p{n}", kind, shapely.box(10 * n + 1, 21, 10 * n + 9, 39), 2 + 6 * (n == 1))
        for n, kind in enumerate(kinds)
    ]
    figure = table_picture(Table(100, 60, features))
    looks = colours(figure, *((10 * n + 3, 23) for n in range(len(kinds))))
    assert len(set(looks)) == len(kinds)
    assert sum(looks[1]) < sum(looks[0])
    keys = {"building, 2 to 8 cm high", *(f"{kind}, 2 cm high" for kind in kinds[2:])}
    assert set(words(figure, "page.legend")) == keys
    assert words(figure, "map.piece") == [each.id for each in features]


def test_a_city_is_drawn_whole_and_without_names():
    boxes = [shapely.box(x, y, x + 0.7, y + 0.7) for x in range(100) for y in range(50)]
    city = [Feature(f"b{n}", f"kind {n % 30}", box, n % 7) for n, box in enumerate(boxes)]
    figure = table_picture(Table(100, 60, city))
    assert len(strokes(figure, "map.terrain")) == 5000
    assert not words(figure, "map.piece") + words(figure, "map.label")
    assert not clashes(figure)


WALLED = Table(41, 20, [Feature("w", "wall", shapely.box(10, -1, 11, 21), 6)])


def test_a_sight_map_lights_what_is_seen_and_stops_at_the_tables_edge():
    eye = shapely.Point(2, 2)
    seen = geometry.sight_map(WALLED.obstacles, eye, (41, 20), cell=2)
    figure = sight_map_picture(WALLED, seen, eye)
    lit, dark, beyond, paper = colours(figure, (5, 15), (31, 15), (41.3, 15), (-0.3, 15))
    assert sum(lit) - sum(dark) > 1
    assert beyond == paper
    assert words(figure, "page.subtitle")[0].startswith(f"{10 / 41:.1%} of the table is seen")
    assert area(figure, "map.sources").contains(eye)


def test_a_sight_map_is_the_right_way_up_and_can_count():
    table = Table(40, 20, [Feature("w", "wall", shapely.box(-1, 4.9, 41, 5.1), 6)])
    eyes = shapely.points([(5, 2), (15, 2), (25, 2), (20, 15)])
    figure = sight_map_picture(
        table, geometry.sight_map(table.obstacles, eyes, (40, 20)), count=True
    )
    south, north = colours(figure, (31, 2), (31, 17))
    assert sum(south) > sum(north)
    assert {"seen by 3, 25.0%", "seen by 1, 75.0%"} < set(words(figure, "page.legend"))

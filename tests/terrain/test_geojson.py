import json
import math
import random
import re
import sys

import pytest
import shapely
from shapely import box

import terrain
from geometry import Pose, round_base, t_building
from terrain import Feature, FileError, Table
from terrain.maps import is_map


def ring(x, y, side=10):
    return [[x, y], [x + side, y], [x + side, y + side], [x, y + side], [x, y]]


def shape(kind, coordinates):
    return {"type": kind, "coordinates": coordinates}


def feature(geometry, **properties):
    geometry = shape("Polygon", [geometry]) if isinstance(geometry, list) else geometry
    return {"type": "Feature", "properties": properties, "geometry": geometry}


def collection(*features, **members):
    return {"type": "FeatureCollection", "features": list(features), **members}


def areas(imported):
    return [f.outline.area for f in imported.table.features]


def named(name):
    return {"type": "name", "properties": {"name": name}}


HALL = feature(ring(10, 10), name="Hall", height=4)
HOUSE = ring(5.86, 51.82, 0.0002)
PLAIN = {"coordinates": "plain", "height": 6}


# Wrapping and geometry


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(collection(HALL)),
        json.dumps(HALL),
        json.dumps([HALL]),
        json.dumps(HALL["geometry"]),
        json.dumps(collection(collection(HALL))),
        json.dumps(collection(HALL)).upper(),
        json.dumps(collection(HALL | {"properties": None}, crs=None)),
        re.sub(r"(\d+)", r'"\1"', json.dumps(HALL)),
        f"\ufeff{json.dumps(HALL)}",
        f"var buildings = {json.dumps(collection(HALL))};\n",
        f"\x1e{json.dumps(HALL)}\n\x1e{json.dumps(feature(None))}\n",
    ],
    ids=range(11),
)
def test_however_it_is_wrapped(read, text):
    assert [f.outline.bounds for f in read(text).table.features] == [(10, 10, 20, 20)]


def test_multipolygons_collections_and_courtyards(read):
    court = [ring(0, 0), ring(2, 2, 3)]
    inner = {"type": "GeometryCollection", "geometries": [shape("Polygon", [ring(50, 0, 4)])]}
    imported = read(
        collection(
            feature(shape("MultiPolygon", [court, [ring(20, 0, 5)]]), name="Abbey"),
            feature({"type": "GeometryCollection", "geometries": [inner, shape("Point", [1, 1])]}),
        )
    )
    assert areas(imported) == [91, 25, 16]
    assert [f.id for f in imported.table.features] == ["Abbey", "Abbey-2", "f2"]
    assert imported.skipped == {"a point, with no area": ("#2",)}


def test_altitude_is_not_height(read):
    corners = [[0, 0, 150], [10, 0], [10, 10, 150, 7], [0, 0, 150]]
    imported = read(feature(corners), **PLAIN)
    assert (areas(imported), imported.table.features[0].height) == ([50], 6)
    assert "altitude" in imported.notes[0]


@pytest.mark.parametrize(
    ("geometry", "reason"),
    [
        (None, "no geometry"),
        (shape("Polygon", []), "no geometry"),
        (shape("Point", [1, 1]), "a point"),
        (shape("MultiPoint", [[1, 1]]), "a point"),
        (shape("LineString", ring(0, 0)), "a line"),
        (shape("MultiLineString", [[[0, 0], [1, 1]]]), "a line"),
        (shape("CircularString", []), "an unknown type"),
        ([[0, 0], [5, 5]], "no area"),
        ([[0, 0], [5, 5], [9, 9], [0, 0]], "no area"),
        ([[0, 0], [50, 0], [50, 0.0005], [0, 0]], "a sliver"),
        ([[0, 0], [5, None], [9, 9], [0, 0]], "cannot be read"),
        ([[0, 0], [5, math.inf], [9, 9], [0, 0]], "cannot be read"),
        ([[0, 0], ["east", 1], [9, 9], [0, 0]], "cannot be read"),
        ([[0, 0], [5], [9, 9], [0, 0]], "cannot be read"),
        (ring(200, 0), "off the table"),
        (ring(100, 0), "off the table"),
    ],
)
def test_what_is_skipped_is_counted_and_named(read, geometry, reason):
    imported = read(collection(HALL, feature(geometry, name="Odd")), width=100, **PLAIN)
    assert imported.counts == {"features": 1, "skipped": 1, "repaired": 0, "clipped": 0}
    (note,) = imported.notes
    assert re.fullmatch(rf"Skipped 1 feature \(.*{reason}.*\): #2 'Odd'\.", note)


@pytest.mark.parametrize(
    ("geometry", "fault", "expected"),
    [
        ([[0, 0], [4, 4], [4, 0], [0, 4], [0, 0]], "crossed", [4, 4]),
        ([[0, 0], [4, 0], [9, 0], [4, 0], [4, 4], [0, 0]], "crossed", [8]),
        (ring(0, 0)[:-1], "not closed", [100]),
        (shape("Polygon", ring(0, 0)), "wrong depth", [100]),
        (shape("MultiPolygon", [ring(0, 0)]), "wrong depth", [100]),
        (shape("Polygon", [ring(0, 0), [[1, 1], [2, 2]]]), "hole", [100]),
        (shape("Polygon", [ring(0, 0), ring(20, 0, 2)]), "hole", [4, 100]),
        (shape("LineString", ring(0, 0)), "closed line", [100]),
    ],
)
def test_what_is_repaired_is_counted_and_named(read, geometry, fault, expected):
    imported = read(feature(geometry, name="Odd"), **PLAIN)
    assert sorted(areas(imported)) == expected
    assert (imported.counts["repaired"], imported.counts["skipped"]) == (1, 0)
    assert re.fullmatch(rf"Repaired 1 feature \(.*{fault}.*\): #1 'Odd'\.", *imported.notes)


def test_the_edge_may_cut_a_building_in_two(read):
    horseshoe = box(90, 10, 110, 20).difference(box(90, 13, 105, 18))
    imported = read(feature(shapely.geometry.mapping(horseshoe)), width=100, **PLAIN)
    assert (sorted(areas(imported)), imported.clipped) == ([20, 30], ("#1",))


def test_notes_name_a_few_and_the_result_names_all(read):
    imported = read(collection(HALL, *[feature(None)] * 50), **PLAIN)
    assert imported.notes[0].endswith("#7 and 44 more.")
    assert len(imported.skipped["no geometry"]) == 50


def test_names_are_plain_text(read):
    imported = read(collection(feature(ring(0, 0), name="a\x1b[31m\nb\ud800")))
    assert imported.table.features[0].id == "a [31m b"
    assert all(note.isprintable() for note in imported.notes)


def test_open_ground_among_buildings_is_not_solid(read):
    tags = [
        {"building": "yes", "amenity": "school", "landuse": None},
        {"name": "drawn by hand"},
        {"landuse": "grass", "kind": "rubble"},
        {"landuse": "grass", "building": math.nan},
        {"amenity": "parking"},
        {"building": "no"},
        {"building": "yes", "location": "underground"},
    ]
    imported = read(collection(*(feature(ring(12 * n, 0), **t) for n, t in enumerate(tags))))
    assert [f.kind for f in imported.table.features] == ["building", "building", "rubble"]
    assert list(imported.skipped.values()) == [("#4", "#5", "#6", "#7")]


def test_a_boundary_is_pointed_out(read):
    huts = [feature(ring(10 * n, 10, 2)) for n in (1, 2, 3)]
    imported = read(collection(feature(ring(0, 0, 50), name="Campus"), *huts), **PLAIN)
    assert re.match(r"Kept as solid.*'Campus'", *imported.notes)


# Coordinates


def test_plain_coordinates_stay_where_they_are(read):
    table = read(collection(HALL, feature(ring(140, 20)))).table
    assert (table.width, table.depth) == (150, 60)
    assert table.features[0].outline.equals(box(10, 10, 20, 20))
    assert "plain" in table.notes[0]


def test_plain_coordinates_in_inches(read):
    (hall,) = read(HALL, square="1in").table.features
    assert (*hall.outline.bounds, hall.height) == pytest.approx((25.4, 25.4, 50.8, 50.8, 10.16))


def test_negative_coordinates_move_unless_the_size_is_given(read):
    assert read(feature(ring(-4, -3))).table.features[0].outline.bounds == (0, 0, 10, 10)
    assert areas(read(feature(ring(-4, -3)), width=100, depth=60)) == [6 * 7]


def test_the_guess_can_be_overridden(read):
    degree = feature(ring(10, 0, 1))
    assert areas(read(degree)) == [1]
    assert areas(read(degree, coordinates="lonlat")) == [pytest.approx(60 * 60, rel=0.01)]
    assert areas(read(feature(ring(1, 1, 0.05)), coordinates="plain")) == [pytest.approx(0.0025)]


def test_a_national_grid_without_a_crs_is_metres(read):
    (house,) = read(feature(ring(500_000, 5_700_000, 30), height=9), scale=300).table.features
    assert (*house.outline.bounds, house.height) == pytest.approx((0, 0, 10, 10, 3))


@pytest.mark.parametrize(
    ("lon", "lat"), [(0, 0), (-74, 40.7), (151.2, -33.9), (15.6, 78.2), (179.999, -16.8)]
)
def test_distances_match_geodesics_and_north_is_up(read, lon, lat):
    globe = pytest.importorskip("pyproj").Geod(ellps="WGS84")
    rng = random.Random(1)
    places = [(0, 0), (0, 500)] + [(rng.uniform(0, 360), rng.uniform(100, 500)) for _ in range(6)]
    spots = [globe.fwd(lon, lat, *place)[:2] for place in places]
    imported = read(collection(*(feature(ring(*spot, 1e-4)) for spot in spots)), scale="1:250")
    corners = [complex(*f.outline.exterior.coords[0]) for f in imported.table.features]
    assert len(corners) == 8
    for corner, (azimuth, metres) in zip(corners, places, strict=True):
        assert abs(corner - corners[0]) == pytest.approx(metres * 100 / 250, abs=1e-3)
        expected = Pose(0, 0, 90 - azimuth).heading * metres * 100 / 250
        assert corner - corners[0] == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize(
    "crs",
    [
        named("urn:ogc:def:crs:EPSG::3857"),
        named("EPSG:900913"),
        {"type": "EPSG", "properties": {"code": 3857}},
        "EPSG:3857",
    ],
)
def test_mercators_stretch_is_undone(read, crs):
    # At 60 degrees north, 60 m of Web Mercator are 30 m on a sphere.
    north = 6378137 * math.log(math.tan(math.radians(45 + 60 / 2)))
    table = read(collection(feature(ring(0, north, 60)), crs=crs), scale=300).table
    assert (table.width, table.depth) == pytest.approx((10, 10), rel=0.003)


def test_a_crs_in_feet(read):
    block = feature(ring(985_000, 200_000, 100))
    table = read(collection(block, crs=named("EPSG:2263")), scale=100).table
    assert (table.width, table.depth) == pytest.approx((30.48, 30.48), rel=0.001)


@pytest.mark.parametrize(
    ("crs", "noted"),
    [
        (named("urn:ogc:def:crs:OGC:1.3:CRS84"), False),
        (named("urn:ogc:def:crs:EPSG::4326"), False),
        (named("EPSG:3857"), True),
        (named("unknown"), True),
        ({"type": "link", "properties": {"href": "town.prj"}}, True),
    ],
)
def test_longitude_and_latitude_under_any_label(read, crs, noted):
    imported = read(collection(feature(HOUSE), crs=crs))
    assert areas(imported) == pytest.approx(areas(read(feature(HOUSE))))
    assert ("'crs'" in imported.notes[0]) == noted


def test_centimetres_labelled_as_degrees_are_pointed_out(read):
    assert "'plain'" in read(collection(HALL, crs=named("OGC:CRS84"))).notes[0]


def test_latitude_first_is_noticed_where_it_can_be(read):
    tokyo = ring(139.7, 35.5, 0.0002)
    swapped = read(feature([point[::-1] for point in tokyo]))
    assert swapped.table.features == read(feature(tokyo)).table.features
    assert "latitude and then longitude" in swapped.notes[0]


@pytest.mark.parametrize(
    ("options", "size", "bounds"),
    [
        ({}, (100, 60), (0, 17.5, 25, 42.5)),
        ({"width": 200}, (200, 50), (0, 0, 50, 50)),
        ({"width": 200, "depth": 20}, (200, 20), (60, 0, 80, 20)),
        ({"width": 200 / 3}, (200 / 3, 16.666667), (0, 0, 50 / 3, 50 / 3)),
        ({"scale": 500}, (24, 6), (0, 0, 6, 6)),
        ({"scale": 500, "width": 100, "depth": 60}, (100, 60), (38, 27, 44, 33)),
        ({"scale": 500, "width": 100, "depth": 60, "centre": (0, 0)}, (100, 60), (50, 30, 56, 36)),
    ],
)
def test_fitting_a_street_of_120_by_30_metres(read, options, size, bounds):
    street = collection(feature(ring(0, 0, 30), height=15), feature(ring(90, 0, 30)))
    imported = read(street, coordinates="metres", **options)
    first = imported.table.features[0]
    assert (imported.table.width, imported.table.depth) == size
    assert first.outline.bounds == pytest.approx(bounds)
    assert first.height == pytest.approx((bounds[2] - bounds[0]) / 2)
    assert imported.counts == {"features": 2, "skipped": 0, "repaired": 0, "clipped": 0}


def test_a_stray_does_not_shrink_the_town(read):
    town = [feature(ring(5.86 + n / 2000, 51.82, 0.0002)) for n in range(5)]
    imported = read(collection(*town, feature(ring(0, 0, 0.0002)), feature(ring(5, 95, 0.0002))))
    assert areas(imported) == pytest.approx(areas(read(collection(*town))), rel=1e-4)
    assert imported.skipped == {"not on the globe": ("#7",), "off the table": ("#6",)}


def test_without_pyproj_the_error_says_what_to_install(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyproj", None)
    with pytest.raises(FileError, match=re.escape("pip install 'hulldown[maps]'")):
        read(feature(HOUSE))
    assert areas(read(HALL)) == [100]


# Heights


@pytest.mark.parametrize(
    ("properties", "metres"),
    [
        ({"height": 12}, 12),
        ({"HEIGHT": "12.5"}, 12.5),
        ({"height": "12 m", "building:levels": 9}, 12),
        ({"height": "12,5 Meters"}, 12.5),
        ({"height": "~12m"}, 12),
        ({"height": "40 ft"}, 12.192),
        ({"height": "10'6\""}, 3.2004),
        ({"height": "9; 15"}, 15),
        ({"heightroof": "100"}, 30.48),
        ({"building:levels": "4"}, 12),
        ({"building:levels": "3-4", "roof:levels": "1"}, 15),
        ({"height": 0, "num_floors": 2}, 6),
        ({"height": None, "render_height": 7}, 7),
        ({"tags": {"height": "8"}}, 8),
        ({"other_tags": '"roof:shape"=>"flat","building:levels"=>"5"'}, 15),
    ],
)
def test_heights_are_scaled_with_the_map(read, properties, metres):
    (house,) = read(feature(HOUSE, **properties), scale=200).table.features
    assert house.height == pytest.approx(metres / 2)


@pytest.mark.parametrize("height", ["tall", -1, 0, True, [3], 1e300])
def test_an_unusable_height_is_noted(read, height):
    imported = read(feature(HOUSE, height=height), scale=200)
    assert (imported.table.features[0].height, imported.counts["repaired"]) == (6, 1)


def test_the_default_height(read):
    town = collection(*(feature(HOUSE, height=height) for height in (4, 10, 80, None)))
    imported = read(town, scale=200)
    assert imported.table.features[3].height == 5
    assert re.match(r"Assumed a height of 5 cm for 1 feature .*: #4\.", *imported.notes)
    assert [f.height for f in read(town, scale=200, height="1in").table.features[2:]] == [40, 2.54]


def test_heights_from_another_property(read):
    house = feature(HOUSE, HGT_AGL=14)
    assert read(house, scale=200, height_from="HGT_AGL").table.features[0].height == 7
    with pytest.raises(FileError, match="did you mean 'hgt_agl'"):
        read(house, height_from="hgt")


@pytest.mark.parametrize(("key", "metres"), [("HeightRoof", 10 * 0.3048), ("floors", 10 * 3)])
def test_a_chosen_property_keeps_the_unit_that_its_name_implies(read, key, metres):
    house = feature(HOUSE, height=99, **{key: 10})
    (piece,) = read(house, scale=100, height_from=key).table.features
    assert piece.height == pytest.approx(metres)


def test_the_values_of_tags_match_in_any_case(read):
    tags = [{"building": "Yes"}, {"building": "NO"}, {"location": " Underground"}]
    tags += [{"kind": "Razor_Wire"}]
    pieces = [feature(ring(20 * n, 0), **each) for n, each in enumerate(tags)]
    found = read(collection(*pieces)).table.features
    assert [(each.id, each.kind) for each in found] == [("f1", "building"), ("f4", "razor-wire")]


# Files


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (" ", {}, "is empty"),
        (json.dumps(HALL)[:-9], {}, "cut short"),
        ('{"a": 1,\n oops}', {}, "line 2, column 2.*oops"),
        pytest.param("[" * 100_000, {}, "nested too deeply", id="deep"),
        ({"roster": {}}, {}, "is not a map"),
        ("3", {}, "is not a map"),
        ({"type": "Topology"}, {}, "is TopoJSON"),
        ({"geometryType": "esriGeometryPolygon", "features": []}, {}, "is Esri JSON"),
        ({"elements": []}, {}, "Overpass"),
        ({"type": "FeatureCollection"}, {}, "'features' is missing"),
        ({"features": 3}, {}, "'features' should be a list"),
        (feature(shape("Point", [1, 1])), {}, "no polygons.*Skipped 1 feature"),
        (collection(HALL, crs=named("EPSG:1")), {}, "unknown coordinate system 'EPSG:1'"),
        (collection(feature(ring(5e5, 5e6)), crs="EPSG:4326"), {}, "not on the globe"),
        (collection(HALL, hulldown={"width": 3}), {}, "needs the table's 'width' and 'depth'"),
        (HALL, {"scale": 300}, "'scale' does not apply"),
        (HALL, {"doors": "open"}, "'doors' does not apply"),
        (HALL, {"width": -1}, "width: should be greater than 0"),
        (feature(HOUSE), {"square": 2}, "'square' does not apply"),
        (feature(HOUSE), {"centre": (0, 100)}, "'centre' is not on the globe"),
        (feature(ring(5, 50, 0.09)), {"scale": 1}, "the table would be"),
    ],
)
def test_errors(read, data, options, message):
    with pytest.raises(FileError, match=rf"map\.geojson: .*{message}"):
        read(data, **options)


def test_an_empty_map_is_noted(read):
    assert read(collection()).notes == ("The map has no features, so the table is bare.",)


def test_maps_are_known_by_extension_and_json_by_content(tmp_path):
    assert all(map(is_map, ["a.geojson", "a.GeoJSON", "a.DD2VTT", "a.uvtt", "a.df2vtt"]))
    assert not any(map(is_map, ["a.toml", "a.jsonl", "geojson", tmp_path / "absent.json"]))
    (tmp_path / "map.JSON").write_text(json.dumps(HALL))
    (tmp_path / "army.json").write_text('{"roster": {"forces": []}}')
    assert (is_map(tmp_path / "map.JSON"), is_map(tmp_path / "army.json")) == (True, False)
    assert terrain.read_table(tmp_path / "map.JSON", width=70).width == 70


@pytest.mark.parametrize("count", [0, 1, 5])
def test_an_export_reads_back_unchanged(tmp_path, count):
    features = [
        Feature("7", "marker", box(1, 1, 1.0001, 1.01), 0),
        Feature('Café "Ω"', "building", box(9, 9, 20, 20).difference(box(12, 12, 14, 14)), 1 / 3),
        Feature("tee", "rubble", t_building(), 1).at(Pose(33.3, 21, 17)),
        Feature("overhang", "building", round_base(9), 6),
        Feature("far", "wall", box(500, 0, 501, 9), 2),
    ][:count]
    terrain.write_geojson(Table(121.92, 91.44, features), tmp_path / "a.geojson")
    table = terrain.read_table(tmp_path / "a.geojson")
    assert (table.width, table.depth, list(table.features)) == (121.92, 91.44, features)
    assert len(table.notes) == (2 if count == 5 else 0)
    written = json.loads((tmp_path / "a.geojson").read_text())["features"]
    assert [shapely.geometry.shape(f["geometry"]) for f in written] == [f.outline for f in features]


@pytest.mark.parametrize(
    ("name", "features", "skipped"),
    [("radboud-campus", 45, 0), ("pybdshadow-demo", 200, 0), ("cet-campus", 46, 36 + 31 + 1)],
)
def test_real_maps(sample, name, features, skipped):
    imported = terrain.read_map(sample(f"geojson/{name}.geojson"))
    assert (imported.counts["features"], imported.counts["skipped"]) == (features, skipped)
    assert imported.table.strays() == ([], [])
    assert len(imported.table.obstacles) == features


def test_a_real_map_of_points(sample):
    with pytest.raises(FileError, match=r"property 'boundsGeometry'.*Skipped 13 features"):
        terrain.read_map(sample("geojson/aachen-points-only.geojson"))

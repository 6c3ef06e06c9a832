from itertools import combinations

import pytest
from shapely import affinity, box

from geometry import cross_building, t_building
from terrain import Feature, Table, TableError, scatter

BARE = Table(100, 60)
TEES = [Feature(f"p{n}", "building", t_building(), 6) for n in range(10)]
CROSS = Feature("cross", "building", cross_building(), 6)


@pytest.mark.parametrize("symmetric", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_spacing_margin_and_clear_ground(seed, symmetric):
    hall = Feature("hall", "building", box(10, 10, 25, 20), 6)
    road = box(70, 0, 74, 60)
    table = scatter(
        Table(120, 80, [hall], ["A note."]),
        TEES,
        seed,
        symmetric=symmetric,
        spacing=5,
        margin=3,
        keep_clear=[road],
    )
    assert (table.features[0], table.notes) == (hall, ("A note.",))
    assert [f.id for f in table.features[1:]] == [f.id for f in TEES]
    assert min(a.outline.distance(b.outline) for a, b in combinations(table.features, 2)) >= 5
    for feature in table.features[1:]:
        assert feature.outline.area == pytest.approx(4 * 3 * 3)
        assert feature.outline.distance(table.outline.exterior) >= 3 - 1e-9
        assert table.outline.contains(feature.outline)
        assert feature.outline.disjoint(road)


@pytest.mark.parametrize("seed", range(5))
def test_a_symmetric_table_is_the_same_when_turned_round(seed):
    outlines = [f.outline for f in scatter(BARE, [*TEES, CROSS], seed, symmetric=True).features]
    assert len(outlines) == 11
    for outline in outlines:
        turned = affinity.rotate(outline, 180, origin=(50, 30))
        assert min(turned.hausdorff_distance(other) for other in outlines) < 1e-9


def test_a_seed_gives_one_table():
    first, again, other = (scatter(BARE, TEES, seed).features for seed in (7, 7, 8))
    assert first == again
    assert first != other


def test_the_odd_piece_must_suit_the_centre():
    with pytest.raises(TableError, match=r"'p2' .* not symmetric"):
        scatter(BARE, TEES[:3], 0, symmetric=True)
    taken = Table(100, 60, [Feature("hall", "building", box(48, 28, 52, 32), 6)])
    with pytest.raises(TableError, match=r"'cross' .* no room"):
        scatter(taken, [CROSS], 0, symmetric=True)
    with pytest.raises(TableError, match=r"'cross' .* no room"):
        scatter(BARE, [CROSS], 0, symmetric=True, keep_clear=[box(49, 0, 51, 60)])


@pytest.mark.parametrize(
    ("table", "margin", "fault"),
    [(Table(18, 18), 4, "no room for the pieces"), (BARE, 70, "and have 0"), (BARE, 28.5, "'p0'")],
)
def test_no_room(table, margin, fault):
    with pytest.raises(TableError, match=fault):
        scatter(table, TEES[:3], 0, margin=margin)


def test_pieces_that_need_more_area_than_there_is_are_refused_without_a_search():
    squares = [Feature(f"p{n}", "building", box(-2, -2, 2, 2), 4) for n in range(1000)]
    with pytest.raises(TableError, match=r"need 16,000 cm² with their spacing, and have 4,784"):
        scatter(BARE, squares, 0, spacing=0)  # 92 by 52 inside the margin


def test_spacing_may_lie_over_the_margin():
    hall = Feature("hall", "building", box(-5, -5, 5, 5), 4)
    laid = scatter(Table(10, 10), [hall], 0, symmetric=True, spacing=50, margin=0)
    assert laid.features[0].outline.area == 100

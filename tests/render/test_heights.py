"""Side views, and what Space Marine Battles adds to a snapshot."""

import pytest
import shapely
from matplotlib.patches import PathPatch

import sim
from sim.render import measurement_picture, snapshot
from tests.render.scenes import (
    area,
    artists,
    centres,
    clashes,
    event,
    legend,
    marker,
    model,
    piece,
    record,
    stand,
    strokes,
    words,
)

TITAN = model("T", "red", radius=3, kind="titan", shields=4)


def test_the_side_view_is_to_its_stated_scale():
    figure = measurement_picture(sim.measure("epic2/scene", "A", "B"))
    hidden, seen = (area(figure, f"side.{part}").bounds for part in ("hidden", "visible"))
    # The eye is 2.8 cm up, 22.5 cm from a wall of 4 cm and 38 cm from a Titan 6 cm by 8.
    assert hidden[3] == seen[1] == pytest.approx(seen[3] * (2.8 + 1.2 * 38 / 22.5) / 8, rel=2e-3)
    assert seen[3] / (seen[2] - seen[0]) == pytest.approx(8 / 6)
    assert words(figure, "page.stretch")[0].startswith("True to scale")
    assert not clashes(figure)


def test_a_long_side_view_is_exaggerated_and_shows_where_the_best_try_stops():
    table = {"terrain": [piece("wall", 60, 0, 61, 120, "wall", 2)]}
    models = [{"id": n, "card": "devastators", "at": [x, 50]} for n, x in (("A", 100), ("B", 30))]
    scene = sim.scene({"version": 1, "game": "epic2", "table": table, "models": models})
    figure = measurement_picture(scene.shot("A", "B"))
    left, _, right, top = area(figure, "side.hidden").bounds
    assert "exaggerated 5 times" in words(figure, "page.stretch")[0]
    assert top / (right - left) == pytest.approx(5 * 0.8 / 2, rel=0.05)
    wall = area(figure, "side.in-the-way").bounds
    assert right < wall[0]  # west is on the left, as in the plan
    assert centres(figure, "side.stop")[0][0] == pytest.approx(wall[2], abs=0.1)
    assert not strokes(figure, "side.visible")


def test_roads_lie_over_rivers_and_hills_under_all_and_trenches_show_their_front():
    kinds = {"entrenchment": 0, "road": 0, "river": 0, "hill": 5}
    terrain = [piece(kind, 10, 10, 30, 20, kind, height) for kind, height in kinds.items()]
    figure = snapshot(record([], terrain=terrain))
    drawn = sorted(artists(figure, PathPatch, "map.terrain"), key=PathPatch.get_zorder)
    assert [each.get_gid()[12] for each in drawn] == ["3", "2", "1", "0"]
    assert [line.tolist() for line in strokes(figure, "map.fronts")] == [[[10, 10], [30, 10]]]


def test_objectives_show_their_holder_and_the_roster_has_the_score():
    events = [
        marker("objective-1", 20, 20, 0, side="red"),
        marker("objective-2", 40, 20, 0, side=""),
        event("points", points={"blue": 3, "red": 5}, to_win=30),
    ]
    figure = snapshot(record([(stand("a1"), [5, 5, 0]), (TITAN, [50, 50, 0])], events))
    assert centres(figure, "map.objectives-1") == [(20, 20)]
    assert words(figure, "page.score") == [
        "3 victory points of 30",
        "5 victory points of 30, holding 1 objective",
    ]


def test_a_plain_titan_has_its_shields_and_fires():
    told = event("condition", model="T", shields=1, fires=2, destroyed=["left-arm"])
    figure = snapshot(record([(TITAN, [50, 30, 0])], [told | {"damaged": [], "spent": []}]))
    counts = [len(strokes(figure, f"map.{name}")) for name in ("shields", "shields-down", "fires")]
    assert counts == [1, 3, 2]
    assert "1 of 4 shields · left arm destroyed · 2 fires" in words(figure, "page.roster")


def test_a_lobbed_template_has_its_firer_and_scatter_and_a_fall_has_a_look_of_its_own():
    laid = {"model": "T", "outline": [[0, 0]], "radius": 3, "pose": [24, 20, 0]}
    strip = {"outline": [[0, -3], [8, -3], [8, 3], [0, 3]], "radius": 0, "pose": [50, 30, 0]}
    events = [
        event("aimed", model="T", aim=[20, 20], impact=[24, 20]),
        event("template", **laid),
        event("template", **laid | strip, template="fallen-titan"),
        event("template", **laid | {"radius": 0}, template="debris"),
        event("morale", detachment="red", result="rallied"),
    ]
    figure = snapshot(record([(TITAN, [50, 30, 0])], events))
    assert strokes(figure, "map.lobs")[0].tolist() == [[50, 30], [20, 20]]
    assert strokes(figure, "map.deviations")[0].tolist() == [[20, 20], [24, 20]]
    assert area(figure, "map.falls").equals(shapely.box(50, 27, 58, 33))
    assert area(figure, "map.templates").bounds == pytest.approx((21, 17, 27, 23))
    assert centres(figure, "map.debris") == [(24, 20)]
    assert "failed its morale test" not in legend(figure)


def test_another_games_event_of_a_known_name_is_passed_over():
    foreign = event("morale", squad="Alpha", text="Alpha holds.")
    assert area(snapshot(record([(TITAN, [50, 30, 0])], [foreign])), "map.models").area > 28

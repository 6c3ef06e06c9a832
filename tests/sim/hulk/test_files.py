"""Maps, missions and scenes as a user types them, and what is measured on them."""

import re

import pytest

import sim
from sim.render import measurement_picture, snapshot
from terrain import FileError
from tests.render.scenes import area, legend, words
from tests.sim.hulk.harness import mission


def test_a_map_is_read_from_its_last_line_up():
    board = mission("  1\n  B=\n>AB+C*", victory="burn").board
    assert (board.entries, board.doors) == ({"E1": (3, 3)}, {"door-1": (4, 1)})
    assert (board.starts, board.transparent) == ({(1, 1): 0}, {(4, 2)})
    assert board.objective == {(5, 1), (6, 1)}
    assert board.floor[1, 1] == board.floor[2, 1] != board.floor[3, 1] == board.floor[4, 1]
    assert (board.table.width, board.table.depth) == (24, 15)


def squad(*cards, **more):
    return {"sides": {"marines": {"squad": cards, **more}}}


@pytest.mark.parametrize(
    ("text", "keys", "fault"),
    [
        ("1>\n.|", {}, r"map: its line 2, column 2 has '\|': use A to Z"),
        ("1>\n\t.", {}, "column 1 has a tab: line the map up with plain spaces"),
        ("1>\xa0.", {}, r"has the blank '\\xa0'"),
        ("1>a", {}, "has 'a': floor is in capitals"),
        ("1>1", {}, "entry 1 is there 2 times"),
        ("1>" + "." * 99, {}, "1 to 100 squares each way, not 101 by 1"),
        (" \n", {}, "not 0 by 1"),
        ("", {}, "the key 'map' is missing"),
        (".>", {}, "has no entry"),
        ("1.", {}, "has 0 starts for 1 Marines"),
        ("1>", {"victory": "burn"}, "no objective to burn"),
        ("1>*", {"victory": "burn"} | squad("sergeant"), "needs a flamer"),
        ("1>", {"kills": True}, "kills: should be a valid integer, not True"),
        ("1>", {"cards": {"flamer": {"dice": "2"}}}, "flamer.dice: should be a valid integer"),
        ("1>", squad("sargeant"), "did you mean 'sergeant'"),
        ("1>", squad("blip"), "unknown card 'blip'"),
        ("1+", squad("flamer", at=[[7.5, 4.5, 0]]), r"at\[1\]: \(2, 1\) holds a closed door"),
        ("1.", squad("flamer", at=[[7.5, 4.5, 45]]), "not 45"),
        ("1>", {"table": {"width": 90}}, "table.width: the typed 'map' is the board"),
        ("1>", {"cards": {"flamer": {"weapon": "flamer"}}}, "unknown weapon 'flamer'"),
    ],
)
def test_a_faulty_mission_is_refused_by_name(text, keys, fault):
    with pytest.raises(FileError, match=fault):
        mission(text, **keys)


def test_an_entry_with_no_name_goes_by_its_id():
    cards, weapons = {"veteran": {"like": "sergeant"}}, {"autogun": {"like": "storm-bolter"}}
    data = mission("1>", cards=cards, weapons=weapons).data
    assert (data.cards["veteran"].name, data.weapons["autogun"].name) == ("veteran", "autogun")


@pytest.mark.parametrize(
    ("text", "objective"),
    [("1>.+.*", {5, 6}), ("1>>+*", {5}), ("1>A+.*", {5, 6}), ("1>BA+A*", {4, 5, 6, 7})],
)
def test_a_door_parts_two_sections_unless_one_capital_is_on_both_sides(text, objective):
    assert {x for x, _ in mission(text, victory="burn").board.objective} == objective


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("1>A+\n    B*", "to 2 squares, with the objective: .* near its line 2, column 5"),
        ("  1\n>A\n+\n*", "to 1 square, with E1: .* near its line 1, column 3"),
        ("1>..*", "a Marine starts in the objective"),
    ],
)
def test_a_map_that_can_be_played_but_is_surely_a_slip_is_a_warning(text, told):
    (warning,) = mission(text, victory="burn").warnings()
    assert re.search(told, warning)


def test_a_squad_may_start_in_two_parts_of_the_hulk():
    assert mission("1>#2>").warnings() == []


def scene(*models, **keys):
    listed = [
        {"id": name, "card": card, "at": [3 * x + 1, 3 * y + 1], "facing": facing}
        for name, (card, x, y, facing) in zip("ABC", models, strict=False)
    ]
    return sim.scene({"version": 1, "game": "hulk", "models": listed, **keys})


PAIR = ("terminator", 1, 1, 0), ("genestealer", 14, 1, 180)


def test_a_shot_is_ruled_on_in_squares_for_each_way_of_firing():
    shot = scene(*PAIR, map="." * 14).shot("A", "B")
    aimed, watching = (each.ruling for each in shot.weapons)
    assert (aimed.verdict, aimed.kill) == ("exposed", pytest.approx(11 / 36))
    assert (watching.verdict, shot.to_json()["squares"]) == ("out of range", 13)
    assert "13 squares, limit 12" in str(shot)


def test_doors_flames_and_terrain_stand_in_a_scene():
    text = "AAA+BBBBBBBBBB"
    assert "blocked by door-1" in str(scene(*PAIR, map=text).shot("A", "B"))
    opened = {"map": text, "open": [[13, 4]]}
    assert scene(*PAIR, **opened).shot("A", "B").seen
    assert "flames at (5, 1)" in str(scene(*PAIR, **opened, flames=[[19, 4]]).shot("A", "B"))
    assert scene(*PAIR, **opened).template("flames", (19, 4)).caught == ("B",)
    glass = {"kind": "transparent-wall", "shape": "box", "size": [3, 3], "height": 5, "at": [22, 5]}
    shot = scene(*PAIR, table={"terrain": [glass]}).shot("A", "B")
    assert (shot.seen, shot.weapons[0].ruling.verdict) == (True, "blocked")
    with pytest.raises(FileError, match=r"models\[2\]: \(14, 1\) holds a wall"):
        scene(*PAIR, map="...")


def test_a_view_counts_squares():
    room = scene(("terminator", 3, 3, 0), map="\n".join(["....."] * 5))
    assert room.view("A").lines() == ["It sees 14 squares, and can fire into 8."]
    assert room.nudged("A", 3, 0, 180).view("A").lines()[0].startswith("It sees 19 ")
    assert room.sight_map("marines").seen_by.sum() == 14


def test_the_square_that_blocks_a_shot_is_shown():
    figure = measurement_picture(scene(*PAIR, map="....#.........").shot("A", "B"))
    assert area(figure, "map.in-the-way").bounds == pytest.approx((15, 3, 18, 6))


def test_a_ruling_names_what_stops_sight_and_what_stops_the_shot():
    (gun, _) = scene(*PAIR, map="..=.#.........").shot("A", "B").weapons
    assert list(gun.blockers) == ["transparent wall at (3, 1)", "wall at (5, 1)"]
    assert gun.remarks["sight"].endswith(
        "blocked by wall at (5, 1), and the shot is stopped by transparent wall at (3, 1)"
    )
    (gun, _) = scene(*PAIR, map="..=...........").shot("A", "B").weapons
    assert (gun.seen.is_empty, gun.hidden.is_empty) == (False, True)


def test_a_roster_counts_only_the_blips_that_have_come():
    record = sim.play("last-bulkhead", 2, last_turn=1).record
    assert {"2 in play", "2 \u00d7 Blip"} <= set(words(snapshot(record, 0), "page.roster"))


def test_every_shot_of_a_battle_is_measured_again_from_its_record():
    record = sim.play("last-bulkhead", 2).record
    shots = [(n, e) for n, e in enumerate(record.events, 1) if e["event"] == "fired"]
    aimed = [(line, event) for line, event in shots if event["mode"] is None]
    assert any(event["modifiers"] for _, event in aimed)
    for line, event in aimed:
        ruling = (
            sim.scene(record, line=line).shot(event["model"], event["target"]).weapons[0].ruling
        )
        assert (ruling.needs, ruling.range) == (event["needs"], event["range"])


def test_a_turns_picture_has_the_board_its_flames_and_its_marks():
    record = sim.play("last-bulkhead", 2, last_turn=6).record
    flames = next(event for event in record.events if event["event"] == "marker")
    figure = snapshot(record, flames["turn"])
    assert {"hull", "door", "open door", "flames", "overwatch", "Blip"} <= legend(figure)
    assert area(figure, "map.flames-markers").area >= 9 * len(flames["squares"]) - 1e-6
    assert "?" in words(figure, "map.initial")

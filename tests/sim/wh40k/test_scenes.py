"""`measure`, on scene files and on records. Lengths are inches."""

import json
import math

import pytest
import tomlkit

import sim
from sim import Verdict, render
from sim.engine.errors import UnknownNameError
from sim.engine.records import Record
from sim.games.wh40k.terms import INCH
from terrain import FileError
from tests.sim.wh40k.harness import Skirmish, piece, unit
from tests.web.players import Bench, client_for, upload, words_in

BASE = 32 / 25.4


def model(id, card, x, y, **keys):
    return {"id": id, "card": card, "at": [f"{x}in", f"{y}in"], **keys}


def scene(*models, terrain=()):
    data = {"version": 1, "game": "wh40k", "table": {"terrain": list(terrain)}}
    return sim.scene(data | {"models": list(models)})


def weapon(shot, kind):
    return next(each for each in shot.to_json()["weapons"] if each["weapon"] == kind)


MARINE, BOY = model("A", "intercessor", 10, 10), model("B", "boy", 20, 10)
MOB = [model(f"B{n}", "boy", 20, 8 + 2 * n, unit="B") for n in (1, 2, 3)]


def test_the_scores_and_the_odds_are_the_tables_arithmetic():
    shot = scene(MARINE | {"did": "stayed"}, *MOB).shot("A", "B")
    rifle, told = weapon(shot, "bolt-rifle"), json.loads(json.dumps(shot.to_json()))
    assert (rifle["attacks"], rifle["hit"], rifle["wound"], rifle["save"]) == ("4", 2, 5, 6)
    assert rifle["range_in"] == told["gap_in"] == pytest.approx(10 - BASE)
    assert rifle["range_margin_in"] == pytest.approx(14 + BASE)
    each = 5 / 6 * 2 / 6 * 5 / 6
    slain = [math.comb(4, n) * each**n * (1 - each) ** (4 - n) for n in range(3)]
    assert told["volley"]["slain"] == pytest.approx([*slain, 1 - sum(slain)])
    assert told["volley"]["weapons"] == [["A", "bolt-rifle", None]]
    assert 'within 24" by 15.26"' in str(shot)
    assert 'beyond Engagement Range by 7.74"' in str(shot)
    assert "cm" not in str(shot)


def test_each_model_of_a_unit_has_its_own_sight_cover_and_save():
    terrain = [piece("barricade", 18.8, 9, 19.2, 10.5, 1), piece("ruins", 16, 12, 19, 20, 0.5)]
    found = scene(MARINE, *MOB, model("B4", "boy", 17, 5, unit="B"), terrain=terrain)
    shot = found.shot("A", "B")
    rows = [(t["seen_by"], t["fully_seen_by"], t["cover"]) for t in shot.to_json()["targets"]]
    assert [rows[0], *rows[2:]] == [(["A"], [], "t1"), ([], [], "t2"), (["A"], ["A"], None)]
    assert weapon(shot, "bolt-rifle")["saves"] == {"B1": 5, "B2": 5, "B3": 5, "B4": 6}
    hidden = found.shot("A", "B3")
    assert weapon(hidden, "bolt-rifle")["verdict"] == "blocked"
    assert hidden.to_json()["volley"] is None
    assert "B3 would be hidden however tall it was" in str(hidden)
    assert "it can fire at B only by B4" in str(hidden)


def test_a_nudge_finds_the_end_of_the_range():
    found = scene(MARINE, model("B", "boy", 34 + BASE, 10))
    assert weapon(found.shot("A", "B"), "bolt-rifle")["verdict"] == "exposed"
    assert 'beyond 24" by 0.0039"' in str(found.nudged("B", x="0.1mm").shot("A", "B"))


def test_a_model_upstairs_plunges_and_is_measured_on_the_slant():
    found = scene(MARINE | {"floor": 2}, BOY, terrain=[piece("ruins", 8, 8, 12, 12, 8)])
    for each in (found, found.nudged("A", degrees=90)):
        rifle = weapon(each.shot("A", "B"), "bolt-rifle")
        assert (rifle["ap"], rifle["range_in"]) == (-2, pytest.approx(math.hypot(10 - BASE, 6)))


def test_engaged_models_have_pistols_and_a_fight():
    shot = scene(MARINE, model("B", "boy", 11 + BASE, 10, did="charged")).shot("A", "B")
    told = shot.to_json()
    assert told["engaged"]
    assert "not a Pistol" in weapon(shot, "bolt-rifle")["forbidden"]
    assert told["volley"]["slain"][1] == pytest.approx(4 / 6 * 2 / 6 * 4 / 6)
    assert told["fight"]["slain"][0] == pytest.approx((1 - 4 / 6 * 2 / 6 * 4 / 6) ** 3)


def test_a_leader_is_of_its_unit_and_an_oath_gives_rerolls():
    squad = [model("M", "marshal", 10, 12, unit="U"), MARINE | {"unit": "U"}]
    shot = scene(*squad, BOY | {"marked": ["oath"]}).shot("U", "B")
    assert {name for name, *_ in shot.to_json()["volley"]["weapons"]} == {"A", "M"}
    assert "3+ (re-rolling failures)" in str(shot)
    wounds = scene(*squad, BOY).shot("B", "U").to_json()["volley"]["wounds"]
    assert len(wounds) == 2 + 5 + 1


def test_a_view_is_the_table_less_the_ground_behind_a_ruin():
    ruin = piece("ruins", 20, 0, 30, 44, 1)
    found = scene(MARINE, model("B", "boy", 40, 10), terrain=[ruin])
    view = found.view("A")
    assert view.region.area == pytest.approx(30 * 44 * INCH**2)
    assert [(each.verdict, each.in_the_way) for each in view.others] == [(Verdict.BLOCKED, ("t1",))]
    assert (found.sight_map("A", "1in").sight > 0).sum() == 30 * 44


@pytest.mark.parametrize(
    ("models", "fault"),
    [
        ([MARINE, BOY | {"card": "boyz"}], r"models\[2\].card.*boy"),
        ([MARINE, BOY | {"wounds": 2}], "it has 1 at most"),
        ([MARINE, BOY | {"floor": 1}], r"models\[2\].at"),
        ([MARINE, model("B", "boy", 11, 10)], r"models\[2\].at"),
        ([MARINE, BOY | {"unit": "A"}], "cannot be led by boyz"),
        ([MARINE | {"card": "combi-marshal"}], "name one as its 'datasheet'"),
        ([MOB[0] | {"side": "x"}, MOB[1] | {"side": "y"}], "on the other side"),
        ([MOB[0] | {"did": "moved"}, MOB[1] | {"did": "stayed"}], "already has 'moved'"),
        ([MOB[0], MARINE | {"unit": "B1"}], "B1 is a model of B"),
    ],
)
def test_a_faulty_scene_is_refused_with_its_cause(models, fault):
    with pytest.raises(FileError, match=fault):
        scene(*models)


def test_what_cannot_be_measured_is_refused():
    for names, fault in ((("B1", "B"), "itself"), (("A", "C"), "model or unit")):
        with pytest.raises(UnknownNameError, match=fault):
            scene(MARINE, *MOB).shot(*names)


def test_a_record_is_measured_with_all_that_was_in_force():
    blue = [unit("intercessors", 10, 10, 2, floor=1)]
    ruin = piece("ruins", 8, 8, 12, 14, 8)
    game = Skirmish(
        blue, [unit("terminators", 20, 10, 2)], terrain=[ruin], rest=1, wants=["core/go-to-ground"]
    )
    game.shoot("B1", "R1", "bolt-rifle", dice=[6] * 12 + [1] * 4 + [1, 1, 1, 1])
    record = game.battle.record
    line, fired = next((n, e) for n, e in enumerate(record.events, 2) if e["event"] == "fired")
    shot = sim.scene(record, line=line).shot("B1a", "R1")
    rifle = weapon(shot, "bolt-rifle")
    assert (rifle["needs"], rifle["range"]) == (fired["needs"], fired["range"])
    assert (rifle["needs"], rifle["range_in"] > 9) == (2, True)
    assert "re-rolling failures" in str(shot)
    assert "Go to Ground" in str(shot)
    left = sum(game.wounds(name) for name in ("R1a", "R1b"))
    assert 0 < left < 6
    assert len(sim.measure(record, "B1", "R1").to_json()["volley"]["wounds"]) == left + 1

    altered = Record(record.header, [e for e in record.events if e["event"] != "command-points"])
    assert "does not replay" in sim.scene(altered).record.header["title"]


def test_the_example_is_drawn_in_inches(tmp_path):
    render.save(
        render.measurement_picture(sim.measure("wh40k/scene", "A1", "B")), tmp_path / "a.svg"
    )
    picture = (tmp_path / "a.svg").read_text()
    assert "All figures are inches" in picture
    assert "Models slain by shooting" in picture
    assert "cm across" not in picture


def test_the_browser_lays_out_and_measures_a_scenario_with_floors_and_a_leader(tmp_path):
    blue = [unit("intercessors", 10, 10, 1, floor=2), unit("marshal", 14, 10, leads="B1")]
    sides = {"blue": {"units": blue}, "red": {"units": [unit("boyz", 20, 10, 1)]}}
    sides["red"]["units"] += [{"datasheet": "trukk"}]
    table = {"terrain": [piece("ruins", 8, 8, 12, 12, 8)]}
    keys = {"options": {"staged": True}, "table": table, "sides": sides}
    text = tomlkit.dumps({"version": 1, "game": "wh40k"} | keys)
    bench = Bench(client_for(tmp_path), file=upload("mine.toml", text))
    for gesture in (
        ("press", "put-down", "R2"),
        ("tap", "model", "B1"),
        ("press", "nudge", "east"),
    ):
        assert bench.gesture(*gesture)["notice"] is None
    bench.mode = "measure"
    told = words_in(bench.gesture("tap", "model", "R1"))
    assert "Plunging Fire" in told
    assert "Models slain by shooting" in told
    assert " cm" not in told
    assert "B1, B2: 3+" in words_in(bench.gesture("press", "swap"))

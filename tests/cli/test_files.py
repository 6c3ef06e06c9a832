import json
from pathlib import Path

import pytest

from sim.games import built_in_scenarios


def edit(name, old, new):
    text = Path(name).read_text("utf-8")
    assert old in text
    Path(name).write_text(text.replace(old, new, 1), "utf-8")


def test_list_names_the_books_scenarios(hulldown):
    names = {entry["name"] for entry in hulldown.json("list")}
    books = ("engage-and-destroy", "convoy", "spoiling-attack", "the-trap", "all-out-war")
    assert names >= {f"space-marine/{name}" for name in books}


@pytest.mark.parametrize("name", [*built_in_scenarios(), "scene", "epic2/scene"])
def test_every_new_copy_checks_clean(hulldown, name):
    hulldown("new", name, "-o", "mine.toml")
    meant = ["Rebel is 20 points over, and loses a detachment on 6+"] * name.endswith("firestorm")
    assert hulldown.json("check", "mine.toml")["warnings"] == meant


def test_a_copy_plays_the_same_battle(hulldown):
    hulldown("new", "convoy", "-o", "mine.toml")
    mine, built_in = (hulldown.json("play", name, "--seed", 4) for name in ("mine.toml", "convoy"))
    assert mine | {"scenario": ""} == built_in | {"scenario": ""}


def test_new_keeps_a_file_that_exists(hulldown):
    Path("mine.toml").write_text("a night's work")
    assert "--force" in hulldown.refusal("new", "convoy", "-o", "mine.toml")
    assert Path("mine.toml").read_text() == "a night's work"
    hulldown("new", "convoy", "-o", "mine.toml", "--force")
    assert "Convoy" in Path("mine.toml").read_text()


def test_check_gives_the_file_the_key_and_the_fix(hulldown):
    hulldown("new", "engage", "-o", "mine.toml")
    edit("mine.toml", "# [cards.land-raider]\n# save = 3", "[cards.land-raider]\nsped = [1, 2]")
    refusal = hulldown.refusal("check", "mine.toml", "--json")
    assert "mine.toml: cards.land-raider: unknown key 'sped': did you mean 'speed'?" in refusal


def test_check_finds_a_force_with_no_room_to_set_up(hulldown):
    hulldown("new", "engage", "-o", "mine.toml")
    edit("mine.toml", "within = 12", "within = 1")
    assert "imperial has no legal set-up" in hulldown.refusal("check", "mine.toml")


def test_an_exported_table_is_a_map_to_play_on(hulldown):
    hulldown("export", "convoy", "-o", "convoy.geojson")
    assert hulldown.json("check", "convoy.geojson")["features"] == 18
    tables = []
    for arguments in (
        ["convoy"],
        ["engage", "--table", "convoy.geojson"],
        ["engage", "--table", "convoy"],
    ):
        hulldown("play", *arguments, "--record", "b.jsonl", "--seed", 1)
        tables.append(json.loads(Path("b.jsonl").read_text().splitlines()[0])["table"])
    assert tables[0] == tables[1] == tables[2]


def test_a_table_file_finds_its_map_from_its_own_folder(hulldown):
    Path("maps").mkdir()
    hulldown("export", "convoy", "-o", "maps/town.geojson")
    Path("maps/table.toml").write_text('[table]\nmap = "town.geojson"\n')
    assert hulldown.json("check", "maps/table.toml")["features"] == 18
    assert hulldown.json("check", "engage", "--table", "maps/table.toml")["features"] == 18


@pytest.mark.parametrize(
    "content", [b"", b"\x89PNG\r\n\x1a\n\x00\x00", b"{", b"[1, 2]", b"version = 1"]
)
@pytest.mark.parametrize("name", ["odd.toml", "odd.jsonl", "odd.json", "odd.geojson", "odd"])
def test_no_command_breaks_on_an_odd_file(hulldown, name, content):
    Path(name).write_bytes(content)
    for command in ("check", "play", "replay", "measure --from A", "render -o b.png"):
        assert name in hulldown.refusal(*command.split(), name)


def test_check_prices_a_design_that_no_force_uses(hulldown):
    hulldown("new", "duel", "-o", "mine.toml")
    design = 'left_arm = ["las-cannon 3"]\nleft_carapace = ["warp-missile"]\nshields = 2\n'
    with open("mine.toml", "a") as file:
        file.write(f"[titans.scout]\n{design}")
    assert hulldown.json("check", "mine.toml")["designs"] == {"scout": 6 * (45 + 20)}
    told = "scout costs 390 points: Night Gaunt, speed 10/20, and 100 for missiles"
    assert told in hulldown("check", "mine.toml").stdout

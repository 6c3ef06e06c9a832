"""A file gives the same result however it is saved or typed, and editors can check it."""

import codecs
import json
import tomllib
import unicodedata

import jsonschema
import pytest
from typer.testing import CliRunner

import sim
from sim import files
from sim.cli import app
from sim.engine.forms import json_schema
from sim.games import built_in_scenarios, example_scenes, game_names
from sim.games.epic1.campaign.founding import EXAMPLE, found
from sim.standalone import as_toml
from terrain import FileError, read_table
from terrain.spelling import folded, words_in
from tests.sim.wh40k import rostering

SCENES = {name: path for name, path in example_scenes().items() if "/" in name}
EXAMPLES = built_in_scenarios() | SCENES
AS_WRITTEN = {"name", "title", "about", "map", "id", "side"}
SAVINGS = {
    "byte-order mark": lambda text: codecs.BOM_UTF8 + text.encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-be"),
    "Windows": lambda text: text.replace("\n", "  \r\n").encode(),
    "no-break spaces": lambda text: text.replace(" = ", "\N{NO-BREAK SPACE}= ").encode(),
    "separate accents": lambda text: unicodedata.normalize("NFD", text).encode(),
}
DUEL = """version = 1
game = "epic1"
title = "Château"
first_player = "Légion"
[table]
terrain = [{ shape = "box", size = ['12"', "30,5 cm"], height = "2 in", at = [50, 30] }]
[cards.mé-tank]
like = "land-raider"
[sides."Légion"]
detachments = [{ models = { mé-tank = 2 } }]
[sides.rebel]
detachments = [{ models = { rhino = 2 } }]
""".replace("mé-tank", '"mé-tank"')


def shouted(data, key=None):
    """In the other case, with spaces for hyphens and at the ends, but for names that it coins."""
    if isinstance(data, dict):
        coined = key in ("sides", "orders")
        return {k if coined else shouted(k): shouted(v, k) for k, v in data.items()}
    if isinstance(data, list):
        return [shouted(each, key) for each in data]
    if isinstance(data, str) and key not in AS_WRITTEN and data[:1].isalpha():
        return f" {data.swapcase().replace('-', ' ')} "
    return data


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_tidy_file_is_read_as_it_is(name):
    data = tomllib.loads(EXAMPLES[name].read_text("utf-8"))
    assert files.tidied(data, name) == data


@pytest.mark.parametrize("name", EXAMPLES)
def test_letter_case_and_stray_spaces_do_not_matter(name):
    data = tomllib.loads(EXAMPLES[name].read_text("utf-8"))
    assert shouted(data) != data
    tidied = files.tidied(shouted(data), name)
    # A file's own cards keep its spelling, and 40k's keywords are made plain only when checked.
    assert [*map(folded, words_in(tidied))] == [*map(folded, words_in(data))]
    coins = any(isinstance(data.get(key), dict) for key in ("cards", "titans", "troops"))
    assert tidied == data or coins or data["game"] == "wh40k"
    game = files.game_of(tidied, EXAMPLES[name])
    (game.load_scene if name in SCENES else game.load)(tidied, name, EXAMPLES[name])


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_scenario_is_the_same_however_it_is_saved(saving, tmp_path):
    (tmp_path / "duel.toml").write_text(DUEL, "utf-8")
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "duel.TOML").write_bytes(SAVINGS[saving](DUEL))
    plain, saved = (sim.load(tmp_path / name) for name in ("duel.toml", "other/duel.TOML"))
    header = saved.header(saved.start(0))
    assert header == plain.header(plain.start(0))
    assert (saved.title, saved.sides) == ("Château", ("Légion", "rebel"))
    assert saved.fixed.features[0].outline.area == pytest.approx(30.48 * 30.5)


@pytest.mark.parametrize("saving", [name for name in SAVINGS if name != "no-break spaces"])
def test_a_record_is_the_same_however_it_is_saved(saving, tmp_path):
    record = sim.play("engage-and-destroy", 1, ["random", "random"], last_turn=0).record
    text = str(record).replace('"event":"placed"', '"event":" Placed"')
    (tmp_path / "BATTLE.JSONL").write_bytes(SAVINGS[saving](text))
    assert sim.Record.read(tmp_path / "BATTLE.JSONL") == record


def test_a_mention_takes_the_spelling_of_the_name_that_the_file_coins():
    text = DUEL.replace('first_player = "Légion"', 'first_player = "LEGION"')
    data = files.tidied(tomllib.loads(text.replace('{ "mé-tank"', '{ "Me Tank"')), "duel")
    assert data["first_player"] == "Légion"
    assert data["sides"]["Légion"]["detachments"] == [{"models": {"mé-tank": 2}}]


def test_two_spellings_of_one_key_are_refused():
    with pytest.raises(FileError, match="'rhino' and 'Rhino' are the same name: keep one"):
        files.tidied(tomllib.loads(DUEL.replace("rhino = 2", "rhino = 2, Rhino = 1")), "duel")


def test_a_table_and_a_file_of_orders_may_be_in_capitals(tmp_path):
    (tmp_path / "table.toml").write_text(as_toml(shouted({"table": tomllib.loads(DUEL)["table"]})))
    assert [piece.kind for piece in read_table(tmp_path / "table.toml").features] == ["building"]
    orders = tomllib.loads(EXAMPLE.read_text("utf-8"))
    loud = shouted({key: orders.pop(key) for key in ("game", "orders")}) | orders
    (tmp_path / "orders.toml").write_text(as_toml(loud), "utf-8")
    ours, theirs = (found(path, 1).roster.orders for path in (tmp_path / "orders.toml", EXAMPLE))
    assert [order.titans for order in ours] == [order.titans for order in theirs]


def test_the_keys_that_go_with_a_roster_may_be_in_capitals(tmp_path):
    side = 'bases = { "Warden" = "40mm" }'
    path = rostering.scenario_file(tmp_path, rostering.watch(), side)
    plain = sim.load(path)
    checker = jsonschema.Draft202012Validator(json_schema(plain.game.forms["scenario"], "40k"))
    assert checker.is_valid(tomllib.loads(path.read_text("utf-8")))
    path.write_text(path.read_text().replace("roster =", "Roster =").replace("bases", "BASES"))
    assert sim.load(path).data == plain.data


def test_a_roster_s_model_may_have_the_name_of_a_built_in_one(tmp_path):
    army = rostering.roster(rostering.hero(name="Necron Warrior"))
    path = rostering.scenario_file(tmp_path, army, 'bases = { "Necron Warrior" = "50mm" }')
    scenario = sim.load(path)
    assert scenario.header(scenario.start(0))["models"][0]["radius"] == 2.5


def test_models_and_scenarios_are_named_in_any_case():
    assert sim.measure("scene", " a", "b").to_json() == sim.measure("scene", "A", "B").to_json()
    assert sim.load("Engage and Destroy").name == "space-marine/engage-and-destroy"


@pytest.mark.parametrize("kind", ["scenario", "scene"])
@pytest.mark.parametrize("game", game_names())
def test_the_json_schema_tells_good_files_from_bad(game, kind):
    printed = CliRunner().invoke(app, ["schema", game, *["--scene"] * (kind == "scene")]).stdout
    checker = jsonschema.Draft202012Validator(json.loads(printed))
    paths = (SCENES if kind == "scene" else built_in_scenarios()).values()
    ours = [data for p in paths if (data := tomllib.loads(p.read_text("utf-8")))["game"] == game]
    assert [fault.message for data in ours for fault in checker.iter_errors(data)] == []
    assert not checker.is_valid(ours[0] | {"titel": "A typing slip"})
    assert not checker.is_valid(ours[0] | {"title": 7})

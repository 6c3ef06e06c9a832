"""Each kind of fault in each kind of file gets a message that names it."""

import math
from itertools import cycle
from pathlib import Path

import pytest

import sim
from sim.games.epic1.campaign import battles, quartermaster
from sim.games.epic1.campaign.forge import Forge
from sim.games.epic1.campaign.roster import Roster
from tests.bad_input import samples
from tests.bad_input.mutating import lines_of
from tests.bad_input.samples import BOX, CROSSED, SCENARIOS, changed, saved

PIECE = {"id": "hut", "outline": BOX, "height": 3}


@pytest.mark.parametrize("game", SCENARIOS)
def test_bad_terrain(refusal, game):
    kinds = cycle([samples.scenario(game), samples.scene(game)])
    for pieces, cause in [
        ([PIECE | {"height": math.nan}], "table.terrain[1].height: a length must be a finite"),
        ([PIECE | {"at": [math.inf, 0]}], "table.terrain[1].at[1]: a length must be a finite"),
        ([{"shape": "box", "size": [2, -2], "height": 1}], "size[2]: should be greater than 0"),
        ([{"shape": "round", "size": 1e-300, "height": 1}], "should be at least 0.001 cm"),
        ([PIECE | {"outline": CROSSED}], "'hut' is not a valid outline: Self-intersection"),
        ([PIECE, PIECE], "2 pieces have the id 'hut'"),
    ]:
        path = saved("a.toml", next(kinds) | {"table": {"terrain": pieces}})
        assert cause in refusal("check", path)


@pytest.mark.parametrize("game", SCENARIOS)
def test_models_that_share_an_id_or_a_place(refusal, game):
    data = samples.scene(game)
    first = data["models"][0]
    path = saved("a.toml", changed(data, "models.1.id", first["id"]))
    assert f"2 have the id {first['id']!r}" in refusal("render", path, "-o", "a.png")
    path = saved("a.toml", data | {"models": [first, first | {"id": "twin"}]})
    said = refusal("measure", path, "--from", "twin")
    assert "models[2]" in said
    assert first["id"] in said.partition("models[2]")[2]


def crowded(game):
    data = samples.scenario(game)
    if game == "hulk":
        return changed(data, "sides.marines.squad", ["terminator"] * 30)
    data = {key: data[key] for key in ("version", "game", "sides")}
    if game == "epic1":
        force = {"detachments": [{"models": {"land-raider": 1}}]}
        return data | {"table": {"width": 1, "depth": 1}, "sides": {"a": force, "b": force}}
    return data | {"table": {"width": 9, "depth": 9}} | ({"zone": 1} if game == "wh40k" else {})


@pytest.mark.parametrize("game", SCENARIOS)
def test_a_force_that_cannot_fit_its_zone(refusal, game):
    path = saved("a.toml", crowded(game))
    cause = {
        "epic1": "% of the 1 x 1 cm table",
        "epic2": "% of the 9 x 9 cm table",
        "wh40k": "% of its zone",
        "hulk": "5 starts for 30 Marines",
    }[game]
    options = ["--seed", 1, "--commanders", "random", "--record", "a.jsonl"]
    assert cause in refusal("play", path, *options)


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("0.version", 2, "reads version 1, not 2: upgrade"),
        ("0.seed", "7", "line 1: seed: should be a valid integer"),
        ("0.sides", [3], "line 1: sides[1]: should be a table"),
        ("0.title", "\ud800", "line 1: title: '\\ud800' has half of a character"),
        ("0.table.width", "100", "line 1: table.width: should be a valid number"),
        ("0.table.terrain", [PIECE | {"kind": "wall"}] * 2, "2 terrain pieces have the id 'hut'"),
        ("0.table.terrain.0.outline", CROSSED, "is not a valid outline: Self-intersection"),
        ("0.models.0.outline", CROSSED, "is not a valid outline: Self-intersection"),
        ("0.models.0.radius", -1, "models[1].radius: should be greater than or equal to 0"),
        ("0.models.1.id", "I1a", "models: 2 have the id 'I1a'"),
        ("1.extra", [math.inf], "line 2: extra[1]: should be a finite number"),
        ("1.extra", 10**400, "line 2: extra: should be a finite number"),
        ("1.turn", 5, "line 3: turn 0 comes after turn 5"),
    ],
)
def test_a_bad_record(refusal, key, value, cause):
    assert cause in refusal("check", saved("a.jsonl", changed(samples.record("epic1"), key, value)))


@pytest.mark.parametrize(
    "command",
    [["replay"], ["render", "-o", "a.txt"], ["measure"], ["export", "-o", "a.geojson"]],
    ids=max,
)
def test_a_record_that_is_cut_short(refusal, command):
    entries = samples.record("hulk")
    path = saved("a.jsonl", lines_of(entries)[:-9])
    assert f"line {len(entries)} is cut short" in refusal(*command, path)


def test_a_record_that_is_cut_between_lines_is_only_unfinished(hulldown):
    (warning,) = hulldown.json("check", saved("a.jsonl", samples.record("hulk")))["warnings"]
    assert "cut short" in warning


def test_a_record_whose_events_make_no_sense_cannot_be_measured(refusal):
    entries = samples.record("epic1")
    order = {"event": "ordered", "turn": 0, "detachment": "I1", "order": "dance"}
    path = saved("a.jsonl", [entries[0], order, *entries[1:]])
    assert "is damaged, and cannot be measured: line 2" in refusal("measure", path, "--turn", 0)


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("version", 2, "this release reads version 1, not 2"),
        ("orders.0.armoury", math.nan, "orders[1].armoury: should be a finite number"),
        ("orders.0.honour", -1, "orders[1].honour: should be greater than or equal to 0"),
        ("orders.0.titans.0.pattern.left_arm", ["spoon"], "spoon"),
        ("orders.0.hulks.0.whole.design.left_arm", ["spoon"], "spoon"),
        ("reports.0.text", "\ud800", "half of a character"),
    ],
)
def test_a_bad_campaign_roster(refusal, key, value, cause):
    path = saved("a.json", changed(samples.campaign(), key, value))
    assert cause in refusal("campaign", "play", path)


def test_a_campaign_roster_is_never_replaced_by_one_that_cannot_be_read(refusal):
    path = saved("a.json", changed(samples.campaign(), "throws", 10**9))
    order = samples.campaign()["orders"][0]["id"]
    assert "is left as it was" in refusal("campaign", "appeal", path, order, 100)


def test_great_honour_is_no_great_work():
    order = Roster(**samples.campaign()).orders[0]
    order.honour = 10**9
    # It needs 6 - honour + 1 for each full 100 on two dice, and any risk at all costs millions.
    assert quartermaster.best_appeal(order) == 100 * (10**9 - 4) + 99


def test_a_commander_may_concede_a_campaign_battle_at_once():
    def conceded(scenario, seed):
        battle = sim.Battle(scenario, seed)
        battle.concede(scenario.sides[0])
        return battle

    forge = Forge(Roster(**samples.campaign()))
    battles.fight(forge, conceded)
    assert forge.roster.reports[-1].winner == forge.roster.orders[1].id


@pytest.mark.parametrize("name", ["a" * 300 + ".toml", "a" * 300 + ".json", "folder.toml"], ids=len)
def test_a_name_that_is_no_file(refusal, name):
    Path("folder.toml").mkdir()
    assert "cannot be read" in refusal("check", name)

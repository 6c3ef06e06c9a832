"""What is past a limit is refused, before the work that it would cause."""

import math
import re
from pathlib import Path

import pytest
import shapely

from terrain import Feature, Table, TableError, limits, parsing
from tests.bad_input import samples
from tests.bad_input.samples import SCENARIOS, changed, saved

TOP = 'version = 1\ngame = "epic1"\n'


def test_the_manual_gives_every_limit():
    page = (Path(__file__).parents[2] / "docs" / "scenarios.md").read_text("utf-8")
    given = set(re.findall(r"\d[\d,.e+]*\d|\d", page.partition("## Bad input")[2]))
    for name in filter(str.isupper, vars(limits).keys() - {"MB"}):
        value = getattr(limits, name)
        for limit in value.values() if isinstance(value, dict) else [value]:
            figure = limit // limits.MB if limit % limits.MB == 0 and limit < 1e99 else limit
            assert {f"{figure:,}", f"{figure:,}".removesuffix(".0")} & given, name


def test_a_large_file(refusal, monkeypatch):
    with open("a.geojson", "wb") as file:
        file.truncate(limits.LARGEST_FILE + 1)
    assert "over the limit of 256 MB" in refusal("check", "a.geojson")
    monkeypatch.setattr(parsing, "LARGEST_TOML", limits.MB)
    saved("a.toml", "#" * (limits.MB + 1))
    assert "over the limit of 1 MB for TOML" in refusal("check", "a.toml")


@pytest.mark.parametrize(
    "text",
    [
        "a = " + "[" * 200 + "]" * 200,
        "a." * 100_000 + "a = 1",
        "[" + '"a" . ' * 100_000 + "a]",
        "a = {" + "a." * 100_000 + "a = 1}",
        "a = " + ("{" + "a." * 40 + "a = ") * 40 + "1" + "}" * 40,
    ],
    ids=["lists", "key", "heading", "inline key", "both"],
)
def test_deep_toml(refusal, text):
    assert "nested too deeply" in refusal("check", saved("a.toml", TOP + text))


def test_deep_json(refusal):
    deep = []
    for _ in range(limits.DEEPEST):
        deep = [deep]
    record = saved("a.jsonl", changed(samples.record("hulk"), "1.extra", deep))
    assert "line 2: is nested too deeply" in refusal("replay", record)
    roster = saved("a.json", changed(samples.campaign(), "rules.extra", deep))
    assert "nested too deeply" in refusal("campaign", "show", roster)
    assert "nested too deeply" in refusal("check", saved("a.geojson", "[" * 100_000))


def test_corners(refusal):
    vast = {"shape": "round", "size": 90_000, "height": 1, "at": [0, 0]}
    said = refusal("check", saved("a.toml", {"table": {"terrain": [vast]}}))
    assert "corners, and the limit is 20,000" in said

    def ring(corners):
        turns = [2 * math.pi * n / corners for n in range(corners)]
        return shapely.Polygon([(math.cos(turn), math.sin(turn)) for turn in turns])

    with pytest.raises(TableError, match="has 20,001 corners"):
        Feature("a", "wall", ring(20_001), 1)
    most = Feature("a", "wall", ring(20_000), 1)
    with pytest.raises(TableError, match="has 2,020,000 corners"):
        Table(9, 9, [most] * 101)


@pytest.mark.parametrize("game", SCENARIOS)
def test_turns_and_the_size_of_a_table(refusal, game):
    data, most = samples.scenario(game), limits.MOST_TURNS[game]
    said = refusal("play", saved("a.toml", data | {"turn_limit": most + 1}))
    assert f"turn_limit: should be less than or equal to {most}" in said
    said = refusal("play", saved("a.toml", data | {"table": {"width": 100_001}}))
    assert "table.width: should be less than or equal to 100000" in said


def horde(game):
    """A few lines that ask for millions of models."""
    data = samples.scenario(game)
    side = next(iter(data["sides"].values()))
    if game == "epic1":
        side["detachments"] = [{"models": {"rhino": 5000}, "copies": 5000}]
    elif game == "epic2":
        troop = next(iter(samples.record(game)[0]["models"]))["type"]
        data["cards"] = {"horde": {"points": 1, "detachments": [{troop: 2000}] * 50}}
        side["cards"], data["options"] = [{"card": "horde"}] * 200, {"free_choice": True}
    elif game == "wh40k":
        model = next(iter(samples.record(game)[0]["models"]))["type"]
        side["units"] = [{"datasheet": side["units"][0]["datasheet"], "models": {model: 600}}] * 200
    else:
        data["sides"]["genestealers"] = {"blips_a_turn": 100}
    return data


@pytest.mark.parametrize("game", SCENARIOS)
def test_models(refusal, game):
    most = limits.MOST_MODELS.get(game, limits.MOST_BLIPS)
    assert f"the limit is {most}" in refusal("play", saved("a.toml", horde(game)))


def test_the_squares_of_a_record(refusal):
    record = saved("a.jsonl", changed(samples.record("hulk"), "0.table.width", 100_000))
    assert "over 100 squares" in refusal("render", record, "-o", "a.png")


def test_fortifications(refusal):
    data = samples.scenario("epic2")
    pieces = {"kind": "entrenchment", "count": 100, "size": [1, 1], "height": 0}
    data["cards"] = {"maze": {"kind": "fortification", "points": 1, "pieces": pieces}}
    next(iter(data["sides"].values()))["cards"] += [{"card": "maze"}] * 11
    assert "fortifications, and the limit is 1000" in refusal("play", saved("a.toml", data))


def test_thousands_of_faults_make_one_short_message(refusal):
    data = samples.scenario("epic1")
    next(iter(data["sides"].values()))["detachments"] = [{"models": {"x": 1}}] * 500
    assert "and more" in refusal("play", saved("a.toml", data))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["campaign", "play", "a.json", "--until", 10**12], "at most 10,000 battles"),
        (["study", "duel", "-o", "out", "-n", 10**12], "from 1 to 1,000,000,000"),
        (["study", "duel", "-o", "out", "-n", 9999, "--workers", 9999], "from 1 to 1,024"),
        (["study", "duel", "-o", "out", "-n", 1, "--seed", 10**200], "a seed must be"),
        (["campaign", "new", "-o", "a.json", "--seed", 10**200], "a seed must be"),
        (["play", "scorched-vault", "--seed", 10**200], "a seed must be"),
        (["measure", "scene", "--template", 10**9, "--at", "1,1"], "far beyond any table"),
    ],
    ids=lambda each: each[0] if isinstance(each, list) else "",
)
def test_options(refusal, arguments, cause):
    assert cause in refusal(*arguments)

"""A force that cannot fit is refused after little work, which is counted and never timed."""

import json
import math
import random
from itertools import combinations
from pathlib import Path
from unittest.mock import patch

import pytest

import sim
from sim.games import game_named
from sim.games.epic1 import scenery, squeezing
from sim.games.epic1.missions import briefing
from sim.games.epic1.sites import Site
from sim.games.wh40k.moving.ushers import Usher
from sim.standalone import as_toml
from terrain import FileError
from tests.cli.conftest import hulldown  # noqa: F401

RHINO = {"models": {"rhino": 1}}


def epic1(detachment, width, depth, table=(), **side):
    sides = {"blue": {"detachments": [detachment], **side}, "red": {"detachments": [RHINO]}}
    size = {"width": width, "depth": depth}
    return {"version": 1, "game": "epic1", "table": size | dict(table), "sides": sides}


def titans(copies):
    return {"models": {"eclipse-630": 1}, "copies": copies}


def load(data):
    return game_named(data["game"]).load(json.loads(json.dumps(data)), "mine", Path("mine.toml"))


def set_up(data):
    return sim.play(load(data), 0, ["random"] * 2, last_turn=0).events


def counting(owner, name):
    return patch.object(owner, name, autospec=True, side_effect=getattr(owner, name))


def test_titans_that_would_cover_the_table_are_refused_as_the_file_is_read():
    share = 1000 * math.pi * 3**2 / (100 * 60)
    with pytest.raises(FileError, match=f"1000 in all, would cover {share:.0%} of the 100 x 60"):
        load(epic1(titans(1000), 100, 60))


@pytest.mark.parametrize(
    ("keys", "side"),
    [({"reserve": True}, {"reinforcements": "roll"}), ({}, {"reinforcements": "one-a-turn"})],
)
def test_those_that_come_later_are_not_counted(keys, side):
    assert len(load(epic1(titans(30) | keys, 20, 20, **side)).forces.units) == 31


def test_models_that_tile_the_table_exactly_are_not_refused():
    data = epic1({"models": {"crate": 1}, "at": [[2, 2, 0]]}, 8, 4)
    data["sides"]["red"]["detachments"] = [{"models": {"crate": 1}, "at": [[6, 2, 0]]}]
    data["cards"] = {"crate": {"like": "rhino", "outline": [[2, 2], [-2, 2], [-2, -2], [2, -2]]}}
    assert [event["event"] for event in set_up(data)].count("placed") == 2
    data["table"]["width"] = 6.4
    with pytest.raises(FileError, match="would cover 125%"):
        load(data)


def test_the_search_on_a_tiny_table_is_bounded_and_made_once(monkeypatch):
    monkeypatch.setattr(squeezing, "_MOST_TRIES", 500)
    refused = pytest.raises(sim.NoAnswerError, match=r"B1 \(9 models within 12 cm of the")
    with counting(squeezing, "_fits") as fits, refused:
        set_up(epic1({"models": {"land-raider": 9}}, 9, 9))
    assert 0 < fits.call_count <= 2 * (500 + 2000)  # by the rules, and then by the commander


def test_a_tight_fit_is_found():
    """Twelve stands cover two fifths of this table, and have no room for a block."""
    data = epic1({"models": {"tactical": 12}}, 10, 12, edge="south") | {"sets_up_first": "blue"}
    assert len(sim.Battle(load(data)).decision.sample(random.Random(0))) == 12


def test_a_full_zone_is_searched_once_for_detachments_that_are_alike():
    with counting(Site, "put") as put:
        events = set_up(epic1(titans(12), 24, 60, edge="south", set_up={"within": 6}))
    eased = [event for event in events if event["event"] == "eased"]
    in_zone = {call.args[2].id for call in put.call_args_list if call.args[0].zone.depth == 6}
    assert len(eased) >= 8  # four bases fill 24 cm
    assert in_zone.intersection(event["detachment"] for event in eased) == {eased[0]["detachment"]}


def test_check_stops_at_the_first_zone_that_has_to_grow(hulldown):  # noqa: F811
    data = epic1(titans(40), 24, 60, edge="south", set_up={"within": 6})
    Path("mine.toml").write_text(as_toml(data), "utf-8")
    with counting(Site, "put") as put:
        assert "unless its zone grows by 6 cm" in hulldown.refusal("check", "mine.toml")
    assert len({call.args[2].id for call in put.call_args_list}) <= 1 + 4 + 1  # with the Rhino


def test_pieces_that_are_alike_are_left_out_together():
    pieces = [{"shape": "box", "size": [70, 70], "height": 4}] * 50
    pieces += [{"shape": "t", "height": 4}]
    with counting(scenery, "_placing") as placing:
        events = set_up(epic1(RHINO, 100, 60, {"layout": "players", "pieces": pieces}))
    kinds = [event["event"] for event in events]
    assert (kinds.count("left-out"), kinds.count("terrain"), placing.call_count) == (50, 1, 2)


def test_the_fullest_force_is_the_best_of_all_choices():
    rng = random.Random(1)
    for _ in range(100):
        prices, budget = {name: rng.randrange(50) for name in "abcdefg"}, rng.randrange(200)
        sums = [sum(some) for n in range(8) for some in combinations(prices.values(), n)]
        chosen = briefing._fullest(prices, budget)
        assert len(set(chosen)) == len(chosen)
        assert sum(map(prices.get, chosen)) == max(total for total in sums if total <= budget)


def test_second_edition_armies_that_would_cover_the_table_are_refused():
    army = {"cards": [{"card": "land-raider-squadron"}] * 5}
    data = {"version": 1, "game": "epic2", "options": {"free_choice": True}}
    data |= {"table": {"width": 10, "depth": 10}, "sides": {"blue": army, "red": army}}
    with pytest.raises(FileError, match=r"30 in all, would cover \d+% of the 10 x 10 cm table"):
        load(data)


@pytest.mark.parametrize(("size", "tries"), [(40, 96), (80, 24), (200, 4)])
def test_a_huge_40k_unit_has_fewer_tries(size, tries):
    army = {"units": [{"datasheet": "necron-warriors", "models": {"necron-warrior": size}}]}
    data = {"version": 1, "game": "wh40k", "sides": {"blue": army, "red": army}}
    refused = pytest.raises(FileError, match=rf"no room for .* \({size} models\)")
    with patch.object(Usher, "near", return_value=None) as near, refused:
        load(data | {"options": {"free_choice": True}})
    assert near.call_count == tries

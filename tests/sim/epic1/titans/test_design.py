"""Checking and pricing a Titan ("Designing Titans", "Hard Points", "Devices")."""

import math

import jsonschema
import pytest
import shapely

import sim
from sim import library
from sim.engine.forms import json_schema
from sim.files import find_scenario
from sim.games import game_named
from terrain import FileError
from terrain.files import read_toml
from tests.sim.epic1.titans.staging import facing_off, take_off, titan
from tests.sim.harness import Game, built_in, scenario

CARDS = {
    "night-gaunt-300": (10, 20),
    "night-gaunt-360": (10, 20),
    "eclipse-360": (8, 16),
    "eclipse-630": (8, 16),
    "eclipse-720": (8, 16),
    "death-bringer-630": (7, 14),
    "death-bringer-840": (7, 14),
    "death-bringer-930": (7, 14),
    "nemesis-1140": (6, 12),
    "nemesis-1440": (6, 12),
}


def card_of(design, **keys):
    return facing_off(design, **keys).state.forces.units["I1"].card


def built(name):
    return scenario([titan(name, 20, 30)], [titan(name, 50, 30)]).forces.units["I1"].card


@pytest.mark.parametrize("name", CARDS)
def test_each_card_prices_at_its_printed_rating(name):
    card, (variant, _, rating) = built(name), name.rpartition("-")
    assert (card.rating, (card.advance, card.charge)) == (int(rating), CARDS[name])
    assert card.name.lower() == variant.replace("-", " ")


def test_the_predator():
    card = built("predator")
    assert (card.rating, card.advance, card.charge, card.titan.agility) == (1140, 6, 12, "limited")


def test_a_death_bringer_starts_with_four_shields():
    assert built("death-bringer-630").titan.shields == 4


@pytest.mark.parametrize(
    ("weapon", "cost"),
    [
        ("auto-cannon", 5),
        ("las-cannon", 15),
        ("multi-launcher 4", 60),
        ("multi-launcher (4)", 60),
        ("multi-melta", 5),
        ("heavy-plasma-gun", 10),
        ("defence-laser", 30),
        ("macro-cannon", 25),
        ("plasma-cannon", 20),
    ],
)
def test_weapons_and_shields_are_multiplied_by_6(weapon, cost):
    assert card_of({"left_arm": [weapon], "shields": 2}).rating == 6 * (cost + 20)


def test_each_device_adds_1_to_the_multiplier():
    assert card_of({"shields": 1, "devices": ["cobra", "cameleoline"]}).rating == 80


@pytest.mark.parametrize(
    ("barrels", "speed", "agility"),
    [
        (4, 10, "high"),
        (5, 8, "usual"),
        (8, 8, "usual"),
        (9, 7, "usual"),
        (12, 7, "usual"),
        (13, 6, "limited"),
        (16, 6, "limited"),
    ],
)
def test_speed_follows_the_barrels(barrels, speed, agility):
    mounts = ("left_arm", "right_arm", "left_carapace", "right_carapace")
    loads = {m: min(barrels - 4 * n, 4) for n, m in enumerate(mounts) if barrels > 4 * n}
    card = card_of({mount: [f"auto-cannon {count}"] for mount, count in loads.items()})
    assert (card.advance, card.charge, card.titan.agility) == (speed, 2 * speed, agility)


@pytest.mark.parametrize(("count", "speed"), [(3, 8), (2, 10)])
def test_a_fist_counts_as_three_barrels_or_by_option_two(count, speed):
    design = {"left_arm": ["power-fist"], "right_arm": ["las-cannon 2"]}
    assert card_of(design, options={"close_combat_barrels": count}).advance == speed


def test_a_missile_adds_nothing_to_rating_or_load():
    card = card_of({"left_arm": ["auto-cannon 4"], "left_carapace": ["vortex-missile"]})
    assert (card.rating, card.advance) == (120, 10)


@pytest.mark.parametrize(
    ("design", "fault"),
    [
        ({"left_arm": ["las-cannon 5"]}, "left_arm: uses 5 hard points, limit 4"),
        ({"left_arm": ["macro-cannon 2"]}, "uses 6 hard points"),
        ({"left_carapace": ["power-fist"]}, "goes only in an arm"),
        ({"left_arm": ["warp-missile"]}, "takes a whole carapace mount"),
        ({"left_carapace": ["warp-missile", "las-cannon"]}, "takes a whole carapace mount"),
        ({"left_arm": ["las-cannon", "auto-cannon"]}, "needs hard_points = true"),
        ({"left_arm": ["power-fist", "chain-fist"], "hard_points": True}, "limit one"),
        ({"left_arm": ["power-fist", "macro-cannon"], "hard_points": True}, "uses 5 hard points"),
        ({"left_arm": ["las-canon"]}, "las-cannon"),
        ({"left_arm": ["bolters"]}, "Titan weapon"),
        ({"shields": 7}, "shields"),
        ({"devices": ["cobra", "cobra"]}, "2 of cobra, limit 1"),
        ({"devices": ["relay"] * 4}, "4 of relay, limit 3"),
    ],
)
def test_a_bad_design_is_refused_by_key(design, fault):
    with pytest.raises(FileError, match=r"titans\.mine") as refusal:
        facing_off(design)
    assert fault in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "imperial", "rebel"),
    [
        ("duel", 630, 630),
        ("engage-and-destroy-titans", 840 + 930, 1140 + 630),
        ("blitzkrieg", 630 + 720 + 360, 2 * 360),
        ("the-cargo", 1440, 630 + 2 * 300),
        ("the-trap-titans", 1440 + 840, 720 + 2 * 300),
    ],
)
def test_the_standard_scenarios_have_the_books_forces(name, imperial, rebel):
    assert [bill.total for bill in library.load(name).bills().values()] == [imperial, rebel]


def test_the_showpiece_has_titans_and_over_200_models():
    units = library.load("apocalypse").forces.units.values()
    assert len(units) > 200
    assert {unit.side for unit in units if unit.card.titan} == {"imperial", "rebel"}


def bought(points, design, dice=()):
    return Game(
        scenario(
            [titan("mine", 20, 30), titan("night-gaunt-300", 20, 50)],
            [titan("eclipse-630", 80, 30)],
            titans={"mine": {"like": "eclipse-630"} | design},
            options={"free_choice": True},
            sides={"imperial": {"points": points}, "rebel": {"points": 630}},
        ),
        dice,
    )


@pytest.mark.parametrize(("die", "loses"), [(2, False), (3, True)])
def test_55_points_over_the_top_lose_a_titan_on_3(die, loses):
    assert (bought(930 - 55, {}, [die]).asked[0] == "strike-off") is loses


def test_a_tenth_on_top_may_be_spent_on_missiles_alone():
    assert not bought(1000, {"right_carapace": ["vortex-missile"]}).events("over-the-top")
    game = bought(930, {"right_carapace": ["vortex-missile"]}, [1])
    assert game.last("over-the-top")["over"] == 150 - 93
    with pytest.raises(FileError, match="71 over, limit 70"):
        bought(859, {})


def leaving_north(name, **keys):
    """The first Imperial Titan starts 4 cm from the Rebel edge, and walks off it."""
    sides = library.load(name).data.model_dump(exclude_unset=True)["sides"]
    for side, y, edge in (("imperial", 56, "south"), ("rebel", 10, "north")):
        sides[side]["edge"] = edge
        for n, each in enumerate(sides[side]["detachments"]):
            each["at"] = [(10 + 20 * n, y, 90)]
    game = Game(built_in(name, sides=sides, table={}, **keys))
    with game.rolling():
        game.orders(I1="advance")
        game.move(I1=[0, 5])
        game.end_turn()
    return game


def test_the_cargo_wins_by_the_rebel_edge():
    assert leaving_north("the-cargo").battle.result.winner == "imperial"


def test_blitzkrieg_scores_a_breakthrough_against_a_bonus_of_800():
    ended = leaving_north("blitzkrieg", turn_limit=1).last("ended")
    assert (ended["points"], ended["winner"]) == ({"imperial": 630, "rebel": 800}, "rebel")


def test_the_cargo_wins_when_nothing_is_left_to_stop_it():
    game = Game(built_in("the-cargo"), [1, 2])
    game.end_turn()
    for name in ("R1", "R2", "R3"):
        take_off(game, name, "toppled")
    game.orders()
    assert game.battle.result.winner == "imperial"


def chosen(name, imperial, rebel):
    sides = library.load(name).data.model_dump(exclude_unset=True)["sides"]
    for side, cards in (("imperial", imperial), ("rebel", rebel)):
        sides[side]["detachments"] = [{"models": {card: 1}} for card in cards]
    designs = {"dear": {"like": "night-gaunt-300", "shields": 4}}
    return built_in(name, sides=sides, options={"free_choice": True}, titans=designs)


def test_free_choice_in_the_duel_is_of_one_titan_up_to_50_points_dearer():
    assert chosen("duel", ["nemesis-1440"], ["predator"]).bills()["rebel"].budget == 1490
    with pytest.raises(FileError, match="costs 360 of 350 points: it is 10 over, limit 0"):
        chosen("duel", ["night-gaunt-300"], ["dear"])
    with pytest.raises(FileError, match="has 2 detachments, limit 1"):
        chosen("duel", ["predator"], ["dear", "dear"])


def test_free_choice_in_the_cargo_gives_the_rebels_85_per_cent():
    assert chosen("the-cargo", ["predator"], ["dear", "dear"]).bills()["rebel"].budget == 969


def test_a_file_may_change_the_size_of_a_titan():
    arm = {"at": [1, 3], "size": [2, 1], "height": 5}
    game = facing_off({"right_arm": ["las-cannon"]}, hulls={"warlord": {"diameter": 9, "arm": arm}})
    ruling = game.ruling("I1", "right-arm", "R1")
    assert ruling.range == pytest.approx(math.hypot(50 - 22, 30 - 27.5) - 9 / 2)
    assert sorted(ruling.muzzle) == [(20, 26.5), (20, 27.5), (22, 26.5), (22, 27.5)]


@pytest.mark.parametrize(
    ("hulls", "fault"),
    [
        ({"warlord": {"diameter": 5}}, "needs a 'diameter' of 5.83 cm, not 5"),  # 3 by 5
        ({"warlord": {"height": 3}}, "above the 'height'"),
        ({"reaver": {"like": "warlord"}}, "unknown value 'reaver': choose from warlord"),
    ],
)
def test_a_hull_that_could_not_be_played_is_refused(hulls, fault):
    with pytest.raises(FileError, match=fault):
        facing_off(hulls=hulls)


def test_a_record_keeps_its_titans_sizes():
    scenario = built_in("duel", hulls={"warlord": {"diameter": 8, "model": [4, 6]}})
    header = (record := sim.play(scenario, 1, ["random"] * 2, last_turn=1).record).header
    assert (header["models"][0]["radius"], max(header["models"][0]["model"])) == (4, [2, 3])
    assert sim.replay(record) is None


def test_an_attacker_with_a_wider_base_has_a_zone_to_fit_it():
    scenario = built_in("random", hulls={"warlord": {"diameter": 7.62}})
    events = sim.play(scenario, 1, ["random"] * 2, last_turn=0).events
    zones = [shapely.Polygon(e["outline"]).bounds for e in events if e["event"] == "zone"]
    assert [top - bottom for _, bottom, _, top in zones] == pytest.approx([24, 7.62])
    assert "eased" not in {event["event"] for event in events}


def test_an_editor_allows_a_hull_with_one_key():
    schema = json_schema(game_named("epic1").forms["scenario"], "")
    checker, duel = jsonschema.Draft202012Validator(schema), read_toml(find_scenario("duel")[1])
    assert checker.is_valid(duel | {"hulls": {"warlord": {"diameter": "65mm"}}})
    assert not checker.is_valid(duel | {"hulls": {"reaver": {"diameter": 5}}})

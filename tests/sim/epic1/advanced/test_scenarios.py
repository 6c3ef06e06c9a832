"""The rules of "Cityfight!", "Standard Scenario Additions" and "Bonus Scenario: Tankhunt"."""

from collections import Counter
from functools import cache
from random import Random

import pytest
import shapely

from sim import files, library
from sim.engine.battle import Battle
from sim.games import built_in_scenarios
from terrain.files import read_toml
from tests.sim.epic1.advanced.staging import idle_turn, stands
from tests.sim.harness import Game, Skirmish, block, built_in, raider, rhino, scenario, stand

load = cache(library.load)

# Detachments, as their models and their commanders.
TACTICAL = ("4 tactical, 4 support", 2)
ASSAULT, DEVASTATOR = ("4 assault", 1), ("4 devastator", 1)
RAIDERS, RHINOS, WHIRLWINDS = ("2 land-raider", 0), ("4 rhino", 0), ("4 whirlwind", 0)
EVERYTHING = {RAIDERS: 4, WHIRLWINDS: 4, TACTICAL: 2, DEVASTATOR: 2, ASSAULT: 2}
FORCES = {
    "cityfight": [{TACTICAL: 1, DEVASTATOR: 1, ASSAULT: 1}] * 2,
    "engage-and-destroy-infantry": [{RAIDERS: 3, RHINOS: 1, TACTICAL: 1}] * 2,
    "convoy-infantry": [{RAIDERS: 2, RHINOS: 1, DEVASTATOR: 1}, {RAIDERS: 3, DEVASTATOR: 1}],
    "spoiling-attack-infantry": [
        {RAIDERS: 2, WHIRLWINDS: 2, ASSAULT: 2},
        {RAIDERS: 4, DEVASTATOR: 1, ASSAULT: 1},
    ],
    "the-trap-infantry": [{RAIDERS: 3, WHIRLWINDS: 2, TACTICAL: 2}, {RAIDERS: 3, DEVASTATOR: 2}],
    "all-out-war-infantry": [EVERYTHING] * 2,
    "tankhunt": [{("2 support (elite)", 1): 4}, {RAIDERS: 3}],
}


def make_up(forces, detachment):
    units = [forces.units[model] for model in forces.detachments[detachment].members]
    cards = Counter(unit.card.id for unit in units)
    return ", ".join(f"{n} {card}" for card, n in cards.items()), sum(u.commander for u in units)


@pytest.mark.parametrize("name", FORCES)
def test_the_forces_are_the_books(name):
    forces = load(name).forces
    listed = [
        Counter(make_up(forces, d.id) for d in forces.detachments.values() if d.side == side)
        for side in ("imperial", "rebel")
    ]
    assert listed == FORCES[name]


@pytest.mark.parametrize(
    ("name", "imperial", "rebel"),
    [
        ("engage-and-destroy-infantry", (1850, None, 500), (1850, None, 500)),
        ("convoy-infantry", (1460, None, 400), (1700, None, 500)),
        ("spoiling-attack-infantry", (1940, None, 450), (1300, 1100, 500)),
        ("the-trap-infantry", (2680, None, 700), (2100, None, 600)),
        ("all-out-war-infantry", (6040, None, 1300), (6040, None, 1300)),
        ("cityfight", (1200, None, 300), (1200, None, 300)),
    ],
)
def test_the_force_point_table_and_the_limits_on_support(name, imperial, rebel):
    sides = load(name).data.sides.values()
    assert [(s.points, s.reserve_points, s.support_limit) for s in sides] == [imperial, rebel]


def set_up(scenario, seed=0):
    return library.play(scenario, seed, ("random", "random"), last_turn=0)


def footprints(state, side):
    return [state.poses[unit.id].place(unit.card.outline) for unit in state.units_of(side)]


def homes(state, side):
    return [state.town.features[name].outline for name in state.held_by(side)]


@pytest.mark.parametrize(
    ("name", "card", "vehicles"),
    [("convoy", "rhino", 2), ("spoiling-attack", "whirlwind", 4), ("the-trap", "whirlwind", 8)],
)
def test_imperial_infantry_start_two_to_a_vehicle(name, card, vehicles):
    state = set_up(load(f"{name}-infantry")).state
    seats = Counter(state.aboard.values())
    assert [(state.forces.units[v].card.id, n) for v, n in seats.items()] == [(card, 2)] * vehicles
    assert not any(unit.card.infantry for unit in state.units_of("imperial"))


def test_in_all_out_war_each_whirlwind_detachment_brings_its_load():
    game = Game(load("all-out-war-infantry"), [6, 1])
    game.idle()
    for name in ("I5", "I6", "I7", "I8"):
        while game.asked[0] != "reinforcement" or game.battle.decision.side != "imperial":
            game.idle()
        assert game.battle.decision.allows(name)
        assert not game.battle.decision.allows("I9")
        before = set(game.state.aboard)
        game.answer(name)
        game.idle()
        forces = game.state.forces
        loaded = {forces.units[stand].detachment for stand in game.state.aboard.keys() - before}
        expected = {"I6": [ASSAULT] * 2, "I8": [DEVASTATOR] * 2}.get(name, [TACTICAL])
        assert [make_up(forces, each) for each in loaded] == expected


def test_in_spoiling_attack_the_rebel_assault_stands_are_reinforcements():
    state = set_up(load("spoiling-attack-infantry")).state
    assert [make_up(state.forces, name) for name in state.reserves] == [RAIDERS, RAIDERS, ASSAULT]


@pytest.mark.parametrize("seed", range(4))
def test_garrisons_and_hunters_set_up_where_the_book_says(seed):
    state = set_up(load("convoy-infantry"), seed).state
    edge = shapely.LineString([(x, 60 * (state.edges["rebel"] == "north")) for x in (0, 100)])
    assert len(state.inside) == 4
    assert shapely.distance(homes(state, "rebel"), edge).max() <= 30

    state = set_up(load("the-trap-infantry"), seed).state
    column = shapely.union_all(footprints(state, "imperial"))
    assert len(state.inside) == 8
    assert shapely.distance(homes(state, "rebel"), column).min() >= 36

    state = set_up(load("cityfight"), seed).state
    assert len(state.inside) == 32
    for side, edge in state.edges.items():
        assert all((home.centroid.y < 30) == (edge == "south") for home in homes(state, side))
    assert "centre" not in state.inside.values()

    battle = set_up(load("tankhunt"), seed)
    state, town = battle.state, shapely.union_all(battle.state.table.obstacles.geometries)
    assert shapely.distance(footprints(state, "rebel"), town).min() >= 36
    assert all(counter.building for counter in state.markers.values())
    kinds = [event["event"] for event in battle.events]
    assert "marker" not in kinds[kinds.index("placed") :]


def by_players(name, **table):
    fixed = read_toml(files.find_scenario(name)[1])["table"].get("terrain", [])
    centre = [piece for piece in fixed if piece["id"] == "centre"]
    return built_in(name, table={"layout": "players", "terrain": centre} | table)


@pytest.mark.parametrize("name", [n for n in built_in_scenarios() if n.startswith("space-marine/")])
def test_every_scenario_can_be_set_up_on_the_players_own_scenery(name):
    assert set_up(by_players(name)).state.turn == 1


@pytest.mark.parametrize("name", ["cityfight", "tankhunt"])
def test_a_town_grows_within_6_cm_of_itself(name):
    outlines = [each.outline for each in set_up(by_players(name), 1).state.table.features]
    assert len(outlines) >= 14
    assert all(shapely.distance(outlines[n], outlines[:n]).min() <= 6 for n in range(1, 14))


@pytest.mark.parametrize("name", ["the-trap", "the-trap-infantry"])
def test_the_trap_can_be_sprung_at_the_points_that_leave_least_room(name):
    battle, rng = Battle(load(name), 0), Random(0)
    while battle.decision.topic != "nominate":
        battle.answer(battle.decision.sample(rng))
    ground = battle.state.table.outline - shapely.union_all(battle.state.table.obstacles.geometries)
    points = sorted(battle.decision.menu, key=lambda p: (shapely.Point(p).buffer(12) & ground).area)
    assert len(points) > 5
    for point in points[:6]:
        twin = battle.copy()
        twin.answer(point)
        while twin.state.turn == 0:
            twin.answer(twin.decision.sample(rng))
        assert not [event for event in twin.events if event["event"] == "eased"]


def test_the_trap_can_be_sprung_with_no_building_for_the_ambush():
    battle = set_up(built_in("the-trap-infantry", table={}))
    eased = [(e["detachment"], e["wider"]) for e in battle.events if e["event"] == "eased"]
    assert eased == [("R4", 0), ("R5", 0)]
    column = shapely.union_all(footprints(battle.state, "imperial"))
    assert shapely.distance(footprints(battle.state, "rebel"), column).min() >= 36


def test_a_zone_that_is_full_is_widened_and_one_with_room_is_not():
    tanks = {"standard": "land-raider"}
    wall = [block(0, 0, 12, 27), block(0, 33, 12, 60), block(3, 27, 12, 33)]
    game = Game(scenario([tanks, tanks], [raider(90, 30)], terrain=wall))
    with game.refuses("must be within 12 cm of the west edge"):
        game.answer([(15, 28.5, 0), (15, 31.5, 0)])
    game.answer([(1.5, 28.5, 0), (1.5, 31.5, 0)])
    with game.refuses("must be within 18 cm of the west edge"):
        game.answer([(17, 28.5, 0), (17, 31.5, 0)])
    game.answer([(15, 28.5, 0), (15, 31.5, 0)])


def test_a_piece_with_no_room_is_left_out():
    pieces = [{"shape": "box", "size": [120, 3], "height": 2}]
    battle = set_up(by_players("engage-and-destroy", pieces=pieces))
    assert [e["piece"] for e in battle.events if e["event"] == "left-out"] == ["p1"]


def cityfight(imperial, rebel):
    return Skirmish(
        imperial, rebel, terrain=[block(48, 27, 54, 33)], victory="hold", objective="t1"
    )


def test_the_centre_is_won_by_a_whole_turn_in_it():
    game = cityfight([stand(47, 28.5)], [stand(90, 30)])
    game.orders(I1="advance")
    game.walk(I1a=[(49.5, 28.5)], into="t1")
    game.end_turn()
    assert game.battle.result is None
    idle_turn(game)
    assert (game.battle.result.winner, game.battle.result.turns) == ("imperial", 2)


def test_an_enemy_stand_against_the_centre_denies_it():
    game = cityfight([stand(49.5, 28.5)], [stand(60, 30)])
    with game.rolling(6, 6, 1, 1, 6):
        game.orders(R1="charge")
        game.walk(R1a=[(55, 30)])
        game.end_turn()
    assert game.battle.result is None


def test_an_enemy_vehicle_against_the_centre_does_not():
    game = cityfight([stand(49.5, 28.5)], [rhino(55.06, 30)])
    idle_turn(game)
    assert game.battle.result.winner == "imperial"


def test_the_centre_never_collapses():
    game = cityfight([stand(49.5, 28.5)], [raider(70, 30, 180)])
    game.orders()
    with game.rolling(*[6] * 8):
        game.fire("R1a", SwL="t1", SwR="t1")
        game.end_turn()
    assert (game.last("building-hit")["criticals"], game.fates) == (4, {})


@pytest.mark.parametrize("name", FORCES)
def test_stands_count_for_victory_only_where_the_book_adds_them(name):
    unchanged = ("spoiling-attack-infantry", "the-trap-infantry", "all-out-war-infantry")
    assert load(name).data.only_vehicles_count == (name in unchanged)


@pytest.mark.parametrize(("only_vehicles", "winner"), [(True, "imperial"), (False, None)])
def test_the_last_vehicle_decides_where_only_vehicles_count(only_vehicles, winner):
    rebel = [rhino(40, 30), stands(90, 50)]
    game = Skirmish([raider(20, 30)], rebel, only_vehicles_count=only_vehicles)
    game.orders()
    game.fire("I1a", SwL="R1a", dice=[6, 1, 6])
    assert (game.battle.result and game.battle.result.winner) == winner


@pytest.mark.parametrize(("only_vehicles", "points"), [(True, 45), (False, 95)])
def test_stands_score_no_points_where_only_vehicles_count(only_vehicles, points):
    keys = {"victory": "points", "only_vehicles_count": only_vehicles}
    game = Skirmish([raider(20, 30)], [rhino(40, 35), stand(35, 27)], **keys)
    game.orders()
    game.fire("I1a", SwL="R1a", FxF="R2a", dice=[6, 1, 6, 6, 1])
    assert game.last("ended")["points"]["imperial"] == points

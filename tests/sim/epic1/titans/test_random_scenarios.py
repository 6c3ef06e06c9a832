"""Secret objectives ("Random Scenarios", and Space Marine's "Combined Scenarios")."""

from collections import Counter
from itertools import product

import pytest

from geometry import Pose
from sim import library
from sim.engine.battle import Battle
from sim.engine.dice import ScriptedDice, SeededDice
from sim.games.epic1.missions.objectives import points_for
from terrain import FileError
from tests.sim.epic1.titans.cups import MIXED, PAWN, PAWNS, deployed, drawn, put
from tests.sim.epic1.titans.staging import hurt, strike, take_off, turn
from tests.sim.harness import Game, built_in
from tests.sim.secrecy import difference

ATTACKERS = {
    "engage-and-destroy": 3,
    "propaganda-wars": 3,
    "war-of-attrition": 2,
    "blitzkrieg": 2,
    "convoy": 2,
    "rescue-mission": 2,
    "spoiling-attack": 1,
    "break-out": 1,
}
DEFENDERS = {
    "engage-and-destroy": 3,
    "tripwire-defence": 3,
    "the-trap": 3,
    "defensive-line": 2,
    "covering-force": 2,
    "holding-action": 1,
    "no-retreat": 1,
}


@pytest.mark.parametrize("base", range(1000, 7000, 1000))
def test_the_force_table(base):
    assert [points_for(base, level) for level in (1, 2, 3)] == [0.75 * base, base, 1.25 * base]


@pytest.mark.parametrize(("side", "levels"), [("imperial", ATTACKERS), ("rebel", DEFENDERS)])
def test_every_counter_is_equally_likely_and_has_its_force_level(side, levels):
    pools, counts = (
        built_in("random", objectives={"base_force_level": 4000, "attacker": "imperial"}),
        Counter(),
    )
    for throw in product(range(1, 7), repeat=2):
        first = [1, 1] * (side == "rebel")
        events = Battle(pools, dice=ScriptedDice([*first, *throw], then=SeededDice(0))).events
        told = next(e for e in events if e["event"] == "objective" and e["side"] == side)
        if len(told["rolls"]) == 2:
            counts[told["objective"]] += 1
            assert told["points"] == 2000 + 1000 * levels[told["objective"]]
    assert counts == dict.fromkeys(levels, 36 // len(levels))


def test_the_winner_of_the_roll_off_picks_its_role():
    game = Game(built_in("random"), [2, 5])
    assert (game.asked[0], game.battle.decision.side) == ("role", "rebel")
    game.answer("defender", [1, 1, 1, 1])
    assert game.last("roles")["attacker"] == "imperial"


def test_the_defender_picks_an_edge_and_sets_up_first_and_the_attacker_starts():
    record = library.play("random", 5, last_turn=1).record
    attacker = next(each["attacker"] for each in record.events if each["event"] == "roles")
    asked = [(e["topic"], e["side"] == attacker) for e in record.events if e["event"] == "decided"]
    order = list(dict.fromkeys(each for each in asked if each[0] in ("edge", "set-up")))
    assert order == [("edge", False), ("set-up", False), ("set-up", True)]
    assert next(e for e in record.events if e["event"] == "turn")["first_player"] == attacker


def test_the_defender_has_24_cm_and_the_attacker_6():
    game = drawn("war-of-attrition", "defensive-line")
    game.answer(["I1"])
    game.answer(["R1"])
    with game.refuses("within 24 cm of the east edge, and is 0.10 cm out"):
        game.answer([(78.9, 30, 180)])
    game.answer([(79, 30, 180)])
    with game.refuses("within 6 cm of the west edge"):
        game.answer([(3.1, 30, 0)])


def test_a_force_may_go_over_the_top_by_70_at_a_risk():
    game = drawn("war-of-attrition", "defensive-line", base=845)
    with game.refuses("that costs 1200 points, limit 915"):
        game.answer(["I1", "I2", "I3", "I4"])
    game.answer(["I1", "I2", "I3"], [3])
    assert (game.last("over-the-top")["over"], game.asked[0]) == (55, "strike-off")
    game.answer("I2")
    assert game.state.missions["imperial"].force == ("I1", "I3")


@pytest.mark.parametrize(("bonus", "cost"), [(True, 300 + 150 - 100), (False, 450)])
def test_a_tenth_on_top_is_for_missiles(bonus, cost):
    game = drawn(
        "war-of-attrition",
        "defensive-line",
        base=1000,
        titans={"pawn": PAWN | {"left_carapace": ["vortex-missile"]}},
        objectives={"missile_bonus": bonus},
    )
    game.answer(["I1"])
    assert game.last("enlisted")["cost"] == cost


def test_a_side_that_can_afford_nothing_fields_its_cheapest():
    game = drawn("war-of-attrition", "defensive-line", base=100)
    assert all(len(force) == 1 for force in game.battle.decision.menu)
    game.answer(["I3"])
    assert not game.events("over-the-top")


def ending(game, **fates):
    """End the battle with some models gone. Returns each side's victory, and its points."""
    for name, fate in fates.items():
        take_off(game, name, fate)
    with turn(game):
        pass
    told = {each["side"]: each["victory"] for each in game.events("debriefed")}
    return told["imperial"], told["rebel"], tuple(game.last("ended")["points"].values())


def fated(**groups):
    """`fated(toppled="R1 R2", escaped="I1")`"""
    fates = {"left": "left-table"}
    return {name: fates.get(fate, fate) for fate, names in groups.items() for name in names.split()}


@pytest.mark.parametrize(
    ("objective", "fates", "victory"),
    [
        ("engage-and-destroy", fated(toppled="R1 R2 R3 R4 I1"), "major"),
        ("engage-and-destroy", fated(toppled="R1 R2 R3", left="R4"), "minor"),
        ("engage-and-destroy", fated(toppled="R1 I1"), None),
        ("propaganda-wars", fated(toppled="R1"), "major"),
        ("propaganda-wars", fated(toppled="R1", left="I1"), "minor"),
        ("propaganda-wars", fated(toppled="R1 R2 I1"), None),
        ("war-of-attrition", fated(toppled="R1 R2 I1"), "major"),
        ("war-of-attrition", fated(toppled="R1 R2 R3 I1 I2"), "minor"),
        ("war-of-attrition", {}, None),
        ("blitzkrieg", fated(escaped="I1 I2", toppled="R1"), "major"),
        ("blitzkrieg", fated(escaped="I1 I2"), "minor"),
        ("blitzkrieg", fated(escaped="I1", toppled="R1"), None),
        ("convoy", fated(escaped="I1", toppled="R1"), "major"),
        ("convoy", fated(escaped="I1", toppled="I2"), "minor"),
        ("convoy", fated(left="I1", toppled="R1"), None),
        ("spoiling-attack", fated(toppled="R1"), "major"),
        ("spoiling-attack", fated(left="R1"), "minor"),
        ("spoiling-attack", fated(toppled="R1 I1"), None),
        ("break-out", fated(escaped="I1 I2 I3", toppled="I4"), "major"),
        ("break-out", fated(escaped="I1 I2", toppled="R1"), "minor"),
        ("break-out", fated(escaped="I1 I2"), None),
    ],
)
def test_the_attackers_victories(objective, fates, victory):
    assert ending(deployed(objective, turn_limit=1), **fates)[0] == victory


@pytest.mark.parametrize(
    ("objective", "fates", "victory"),
    [
        ("engage-and-destroy", fated(toppled="I1 I2 I3 I4"), "major"),
        ("engage-and-destroy", fated(toppled="I1"), "minor"),
        ("the-trap", fated(toppled="I1 I2 I3 I4"), "major"),
        ("the-trap", fated(toppled="I1"), "minor"),
        ("tripwire-defence", fated(toppled="I1 I2"), "major"),
        ("tripwire-defence", fated(toppled="I1", escaped="I2 I3 I4"), "minor"),
        ("defensive-line", fated(toppled="I1", escaped="I2 I3"), "major"),
        ("defensive-line", fated(toppled="I1", escaped="I2 I3 I4"), "minor"),
        ("defensive-line", {}, None),
        ("covering-force", fated(left="R1 R2 R3", toppled="R4"), "major"),
        ("covering-force", fated(left="R1 R2", toppled="I1"), "minor"),
        ("covering-force", fated(left="R1 R2"), None),
        ("holding-action", fated(left="R1 R2", toppled="I1"), "major"),
        ("holding-action", fated(left="R1", toppled="I1"), "minor"),
        ("holding-action", fated(left="R1 R2"), None),
        ("no-retreat", fated(toppled="I1"), "major"),
        ("no-retreat", fated(left="I1"), "minor"),
    ],
)
def test_the_defenders_victories(objective, fates, victory):
    assert ending(deployed("break-out", objective, turn_limit=1), **fates)[1] == victory


@pytest.mark.parametrize(
    ("fates", "winner"),
    [
        (fated(escaped="I1 I2 I3", toppled="I4"), "imperial"),
        (fated(escaped="I1 I2 I3", left="R1 R2 R3"), None),
        (fated(toppled="I1"), "rebel"),
        ({}, None),
    ],
)
def test_the_higher_victory_wins_and_equals_draw(fates, winner):
    ending(game := deployed("break-out", "covering-force", turn_limit=1), **fates)
    assert game.battle.result.winner == winner


@pytest.mark.parametrize(
    ("fate", "harm", "points"),
    [
        ("switched-off", {}, 300),
        ("left-table", {}, 150),
        ("left-table", {"damaged": ["legs"]}, 150),
        (None, {"damaged": ["legs"]}, 75),
        (None, {"destroyed": ["left-arm"], "damaged": ["legs"]}, 75),
        (None, {"destroyed": ["generators"]}, 75),
        ("left-table", {"damaged": ["left-arm"]}, 150),
    ],
)
def test_a_titan_yields_only_the_most_of_its_cases(fate, harm, points):
    hurt(game := deployed(turn_limit=1), "R1", **harm)
    assert ending(game, **{"R1": fate} if fate else {})[2] == (points, 0)


def test_a_titan_that_leaves_for_its_objective_yields_only_for_its_damage():
    hurt(game := deployed("break-out", "holding-action", turn_limit=1), "R1", damaged=["legs"])
    assert ending(game, **fated(left="R1 R2", escaped="I1"))[2] == (75, 0)


def may_leave(game, name, edge):
    pose = {"west": (4, 45, 180), "east": (96, 45, 0), "south": (50, 4, 270)}[edge]
    put(game, name, *pose)
    game.orders(**{name: "advance"})
    return game.until("move", name).allows([(name, [pose, Pose(*pose).ahead(5)])])


@pytest.mark.parametrize(
    ("objectives", "name", "edges"),
    [
        (("war-of-attrition",), "I1", ["west"]),
        (("blitzkrieg",), "I2", ["west", "east"]),
        (("break-out",), "I2", ["west", "east"]),
        (("convoy",), "I1", ["west", "east"]),
        (("convoy",), "I2", ["west"]),
        (("convoy", "defensive-line"), "R1", ["east"]),
        (("convoy", "no-retreat"), "R1", []),
    ],
)
def test_a_model_leaves_by_its_own_edge_unless_its_objective_says(objectives, name, edges):
    assert [
        e for e in ("west", "east", "south") if may_leave(deployed(*objectives), name, e)
    ] == edges


def test_no_retreat_forbids_leaving_a_close_combat():
    put(game := deployed(defender="no-retreat"), "R1", 9, 5, 180)
    with turn(game):
        strike(game, "R1")
    game.orders(R1="advance")
    with game.refuses("R1 may not leave its close combat with I1"):
        game.move(R1=[0, -3])


def test_the_spy_is_picked_up_after_a_whole_turn_next_to_the_farthest_building():
    game = deployed("rescue-mission")
    put(game, "I2", 36.5, 52)
    put(game, "I1", 80, 52)
    with turn(game, I1="advance"):
        game.move(I1=[0, 4.5])
    assert not game.events("spy-aboard")
    with turn(game):
        pass
    assert [(e["model"], e["building"]) for e in game.events("spy-aboard")] == [("I1", "t1")]


@pytest.mark.parametrize(
    ("fates", "victory"),
    [
        (fated(left="I1"), "major"),
        (fated(toppled="I1 R1 R2"), "minor"),
        (fated(left="I2"), None),
    ],
)
def test_the_victories_of_a_rescue(fates, victory):
    put(game := deployed("rescue-mission", turn_limit=3), "I1", 84.5, 52)
    for _ in range(2):
        with turn(game):
            pass
    assert ending(game, **fates)[0] == victory


def test_a_battle_goes_on_while_a_lone_side_has_its_errand_to_run():
    game = deployed("convoy", rebel=[{"models": {"pawn": 1}}])
    put(game, "I1", 80, 25)
    with turn(game, R1="advance"):
        game.move(R1=[0, -4])
    assert game.battle.result is None
    with turn(game, I1="charge"):
        game.move(I1=[0, 16])
    with turn(game, I1="charge"):
        game.move(I1=[0, 5])
    assert game.last("debriefed", side="imperial")["victory"] == "major"


@pytest.mark.parametrize(
    ("objective", "most"), [("tripwire-defence", 750), ("the-trap", 900), ("covering-force", 600)]
)
def test_only_part_of_some_defenders_forces_starts_on_the_table(objective, most):
    game = drawn("war-of-attrition", objective, base=1200)
    game.answer(["I1"])
    game.answer(["R1", "R2", "R3", "R4"])
    with game.refuses(f"that costs 1200 points, limit {most}"):
        game.answer(["R1", "R2", "R3", "R4"])


def entered(game):
    return [(each["turn"], each["model"]) for each in game.events("placed") if each["turn"]]


def test_a_tripwire_brings_one_titan_a_turn_after_its_first_shot():
    game = deployed(defender="tripwire-defence")
    put(game, "I1", 70, 5)
    with turn(game):
        pass
    with turn(game, 1, 1, R1="advance"):
        game.fire("R1", left_arm="I1")
        game.choose("reinforcement", "R4")
    with turn(game):
        pass
    assert entered(game) == [(2, "R4"), (3, "R3")]
    assert game.state.poses["R4"].x == pytest.approx(97)


def test_a_trap_springs_from_a_neutral_edge_for_turn_3_or_later():
    game = deployed(defender="the-trap")
    with turn(game):
        pass
    with turn(game):
        assert game.until("flank", "R3").menu == ["south", "north", None]
        game.answer("south")
        game.answer([(50, 3, 90)])
        game.answer(None)
    with turn(game):
        game.choose("flank", "north")
    assert entered(game) == [(2, "R3"), (3, "R4")]


def test_a_covering_force_enters_for_turn_4_near_the_enemys_edge():
    game = deployed(defender="covering-force")
    for _ in range(2):
        with turn(game):
            pass
    game.orders()
    assert game.until("flank", "R3").menu == ["south", "north"]
    game.answer("north")
    assert all(pose.x <= 33 for (pose,) in game.battle.decision.menu)
    with game.refuses("and within 36 cm of the west edge"):
        game.answer([(33.5, 57, 270)])


def test_passengers_are_picked_and_paid_for_with_their_transports():
    game = drawn("convoy", "defensive-line", imperial=[*MIXED, *PAWNS])
    game.answer(["I1"])
    assert (game.last("enlisted")["detachments"], game.last("enlisted")["cost"]) == (
        ["I1", "I2"],
        210,
    )


def test_any_vehicle_of_a_detachment_may_take_the_cargo_through():
    game = deployed("convoy", imperial=MIXED[:1] + PAWNS, turn_limit=1)
    assert ending(game, I1a="shot", I1b="escaped") == ("minor", "major", (0, 45))


def test_a_detachment_is_destroyed_only_with_its_last_model():
    rebels = [{"models": {"rhino": 2}}, {"models": {"pawn": 1}}]
    games = (deployed("spoiling-attack", rebel=rebels, turn_limit=1) for _ in range(2))
    assert ending(next(games), R1a="shot")[0] == "minor"
    assert ending(next(games), R1a="shot", R1b="shot")[0] == "major"


@pytest.mark.parametrize(
    ("side", "pairs"),
    [
        ("rebel", [("convoy", "defensive-line"), ("rescue-mission", "defensive-line")]),
        ("imperial", [("convoy", "tripwire-defence"), ("convoy", "the-trap")]),
        ("imperial", [("convoy", "holding-action"), ("convoy", "no-retreat")]),
    ],
)
def test_a_side_cannot_tell_the_enemys_objective(side, pairs):
    games = [deployed(*pair) for pair in pairs]
    for game in games:
        game.orders(I1="advance", R1="advance")
    views = [game.battle.view(side) for game in games]
    for view in views:
        view.scenario = None  # each was given a cup of one counter
    assert difference(*views) is None
    assert (
        games[0].battle.record.seen_by(side).events == games[1].battle.record.seen_by(side).events
    )
    assert games[0].state.missions != games[1].state.missions


@pytest.mark.parametrize(
    ("keys", "fault"),
    [
        ({"objectives": {"attacker": "blue"}}, "objectives.attacker: unknown side 'blue'"),
        ({"objectives": {"defender_counters": ["convoy"]}}, "unknown objective 'convoy'"),
        ({"first_player": "rebel"}, "first_player: has no place in a random scenario"),
        ({"sides": {"rebel": {"points": 500}}}, "sides.rebel.points: has no place"),
        ({"rebel": [{"models": {"pawn": 1}, "at": [(9, 9, 0)]}]}, r"\[1\].at: has no place"),
    ],
)
def test_a_bad_random_scenario_is_refused_by_key(keys, fault):
    with pytest.raises(FileError, match=fault):
        drawn("convoy", "the-trap", **keys)


def test_passengers_and_commanders_count_as_through_with_their_transports():
    game = deployed("blitzkrieg", imperial=[*MIXED, {"models": {"land-raider": 1}}], turn_limit=1)
    put(game, "I1a", 95, 42)
    put(game, "I1b", 95, 46)
    with turn(game, I1="advance"):
        game.move(I1a=[0, 6], I1b=[0, 6])
    assert game.last("debriefed", side="imperial")["victory"] == "minor"  # 210 of 410


def test_a_vehicle_that_left_before_the_spy_was_picked_up_did_not_take_him_home():
    game = deployed("rescue-mission", imperial=MIXED[:1], turn_limit=2)
    take_off(game, "I1a", "left-table")
    put(game, "I1b", 86.5, 52)
    for _ in range(2):
        with turn(game):
            pass
    assert game.events("spy-aboard")
    assert game.last("debriefed", side="imperial")["victory"] is None


def test_a_battle_ends_when_a_lone_sides_errand_cannot_be_run():
    game = deployed("blitzkrieg")
    assert ending(game, **fated(toppled="I1 I2 I3 R1 R2 R3 R4"))[0] is None


def test_passengers_whose_transport_is_struck_off_may_start_on_foot():
    loads = [{"models": {"tactical": 2}, "commanders": 1, "aboard": ["R1"]}] * 2
    game = drawn("convoy", "covering-force", base=300, rebel=[MIXED[0], *loads, *PAWNS])
    game.answer(["I1"])
    game.answer(["R1"], [6])
    game.answer("R1")
    assert game.battle.decision.facts["options"] == ["R2", "R3"]

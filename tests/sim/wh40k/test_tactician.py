"""Positions in which one choice is plainly right."""

import random

import pytest

import sim
from sim.games.wh40k.baselines import CloseIn, StandAndFire
from sim.games.wh40k.tactician import Tactician, estimates
from sim.games.wh40k.terms import INCH, Use
from tests.sim.wh40k.harness import Skirmish, piece, scenario, unit

FAR = unit("termagants", 58, 42, 1)


def choice(game, topic, subject=None):
    decision = game.upto(topic, subject)
    return Tactician(random.Random(0)).decide(decision, game.state.view(decision.side))


def command(game, phase, turn=1, commander=Tactician):
    """Blue is commanded and Red is idle, until a phase of Red's has begun."""
    blue = commander(random.Random(0))
    while game.decision and not game.events("phase", phase=phase, side="red", turn=turn):
        if game.decision.side == "blue":
            game.answer(blue.decide(game.decision, game.state.view("blue")))
        else:
            game.idle()
    return game


def used(game):
    return [event["rule"] for event in game.events("used", side="blue")]


def test_it_expects_what_the_dice_would_give():
    game = Skirmish([unit("termagants", 10, 10, 6)], [unit("intercessors", 20, 10)])
    # Six shots hit on 4+, wound on 3+ and get past a 3+ save. A wound costs 80 / 10 points.
    assert estimates.harm(game.state, "B1", "R1", False) == pytest.approx(6 / 2 * 2 / 3 / 3 * 8)


def test_each_gun_goes_to_the_target_that_suits_it():
    red = [unit("termagants", 22, 4), unit("impulsor", 22, 32)]
    game = Skirmish([unit("ballistus-dreadnought", 10, 24)], red, rest=3)
    game.select("shooter", "B1")
    aimed = {shot.weapon: shot.target for shot in choice(game, "fire")}
    assert (aimed["ballistus-lascannon"], aimed["twin-storm-bolter"]) == ("R2", "R1")


@pytest.mark.parametrize(
    ("target", "mode"), [("termagants", "standard"), ("intercessors", "supercharge")]
)
def test_plasma_is_supercharged_only_where_it_pays(target, mode):
    game = Skirmish([unit("hellblasters", 10, 10)], [unit(target, 30, 10)], rest=3)
    game.select("shooter", "B1")
    assert {shot.mode for shot in choice(game, "fire")} == {mode}


def test_the_oath_is_sworn_on_an_enemy_that_can_be_reached():
    red = [unit("terminators", 58, 30), unit("boyz", 25, 10)]
    game = Skirmish([unit("intercessors", 10, 10)], red, rest=3)
    assert choice(game, "ability").other == "R2"


def test_it_advances_on_to_an_objective_that_a_walk_would_not_reach():
    game = Skirmish([unit("boyz", 10, 10, 3)], [FAR], objectives=[(22, 12)], rest=4)
    command(game, "command")
    assert game.events("advanced", detachment="B1")
    assert game.state.holders == {"objective-1": "blue"}


def test_two_units_share_out_two_objectives():
    blue = [unit("necron-warriors", 10, 17, 3), unit("necron-warriors", 10, 23, 3)]
    game = command(Skirmish(blue, [FAR], objectives=[(14, 10), (14, 33)], rest=4), "command")
    assert list(game.state.holders.values()) == ["blue", "blue"]


def test_a_tank_goes_round_a_dead_end():
    walls = [(16, 12, 19, 32), (8, 12, 16, 14), (8, 30, 16, 32)]
    terrain = [piece("ruins", *wall, height=9) for wall in walls]
    keys = {"terrain": terrain, "objectives": [(26, 22)], "rest": 3}
    game = command(Skirmish([unit("impulsor", 13, 22)], [FAR], **keys), "command", turn=4)
    assert game.state.holders == {"objective-1": "blue"}


def test_it_holds_an_objective_from_the_side_that_has_cover():
    keys = {"terrain": [piece("crater", 12, 23, 22, 30)], "objectives": [(17, 22)], "rest": 1}
    game = Skirmish([unit("termagants", 15, 19, 1)], [unit("intercessors", 42, 18)], **keys)
    command(game, "command")
    assert game.state.poses["B1"].y > 23 * INCH
    assert game.state.holders == {"objective-1": "blue"}


def test_a_gun_is_set_up_high_enough_for_plunging_fire():
    keys = {"terrain": [piece("ruins", 3, 18, 10, 26, height=9)], "rest": 3}
    game = Skirmish([{"datasheet": "intercessors"}], [unit("sword-brethren", 30, 18)], **keys)
    game.answer(choice(game, "set-up"))
    assert list(game.state.feet.values()) == pytest.approx([6 * INCH] * 5)


@pytest.mark.parametrize(
    ("ours", "theirs", "charger"),
    [("genestealers", "hellblasters", "B1"), ("termagants", "sword-brethren", None)],
)
def test_it_charges_only_what_it_would_beat(ours, theirs, charger):
    game = Skirmish([unit(ours, 10, 10)], [unit(theirs, 15, 10)], rest=3)
    assert choice(game, "charger") == charger


@pytest.mark.parametrize(
    ("ours", "theirs", "gait"),
    [("termagants", "terminators", "fall-back"), ("sword-brethren", "termagants", "stationary")],
)
def test_it_falls_back_only_from_a_fight_that_it_would_lose(ours, theirs, gait):
    game = Skirmish([unit(ours, 20, 10, 5)], [unit(theirs, 22, 10, 5)], rest=3)
    game.select("mover", "B1")
    assert choice(game, "gait") == gait


def test_it_attaches_a_leader_fills_a_transport_and_holds_back_deep_strikers():
    state = sim.play("40k/crusade", last_turn=0).state
    assert state.name_of("T2") == "Sword Brethren T2 with Marshal T1"
    assert state.name_of(state.aboard["T2"]) == "Impulsor T6"
    assert list(map(state.name_of, state.reserves)) == ["Terminators T5"]


@pytest.mark.parametrize(("gap", "out"), [(9, True), (45, False)])
def test_passengers_get_out_to_charge_and_not_before(gap, out):
    blue = [unit("impulsor", 6, 20), {"datasheet": "sword-brethren", "aboard": "B1"}]
    game = command(Skirmish(blue, [unit("hellblasters", 6 + gap, 16)], rest=3), "command")
    assert bool(game.events("disembarked")) == bool(game.events("charge", detachment="B2")) == out


def test_deep_strikers_come_down_in_range_of_the_enemy():
    blue = [{"datasheet": "terminators", "reserve": True}, unit("termagants", 2, 2, 1)]
    game = command(Skirmish(blue, [unit("boyz", 50, 20)], rest=3), "command", turn=2)
    assert game.events("arrived", detachment="B1")
    assert game.events("fired", weapon="storm-bolter")


@pytest.mark.parametrize(("ours", "fires"), [("infernus-squad", True), ("sword-brethren", False)])
def test_overwatch_is_bought_for_flamers_and_not_for_pistols(ours, fires):
    game = Skirmish([unit(ours, 10, 10)], [unit("genestealers", 18, 10)], rest=3)
    game.select("mover", "R1")
    game.answer("normal")
    assert (choice(game, "stratagem") == Use("core/fire-overwatch", "B1")) == fires


@pytest.mark.parametrize(("dice", "again"), [([1, 2], True), ([3, 3], False)])
def test_a_charge_is_rolled_again_only_if_it_fell_short(dice, again):
    game = Skirmish([unit("genestealers", 10, 10)], [unit("hellblasters", 17, 10)], rest=3)
    blue, decision = Tactician(random.Random(0)), game.upto("charger")
    game.answer(blue.decide(decision, game.state.view("blue")), dice)
    assert isinstance(blue.decide(game.upto("re-roll"), game.state.view("blue")), Use) == again


def test_a_players_own_stratagems_are_judged_by_what_they_do():
    when = {"when": ["selected"], "phases": ["your shooting"]}
    own = {
        "mine/grand": when | {"effects": [{"stat": "attacks", "add": 3, "only": ["melee"]}]},
        "mine/humble": when | {"effects": [{"stat": "attacks", "add": 3, "only": ["ranged"]}]},
        "mine/rash": when | {"cost": 0, "effects": [{"harm": "mortal wounds", "amount": 2}]},
    }
    keys = {"stratagems": own, "options": {"stratagems": ["mine"]}, "points": 3, "rest": 3}
    game = Skirmish([unit("necron-warriors", 10, 10)], [unit("boyz", 25, 10)], **keys)
    assert [rule for rule in used(command(game, "command")) if "/" in rule] == ["mine/humble"]


def test_a_plain_trooper_dies_before_the_nob():
    game = Skirmish([unit("termagants", 10, 10, 1)], [unit("boyz", 20, 10)], rest=4)
    game.select("shooter", "B1")
    game.fire("B1", "R1", dice=[6, 6])
    assert game.state.forces.models[choice(game, "allocate")].profile.id == "boy"


@pytest.mark.parametrize(("commander", "moves"), [(StandAndFire, False), (CloseIn, True)])
def test_the_baselines_do_as_they_are_named(commander, moves):
    game = Skirmish([unit("necron-warriors", 10, 10, 3)], [unit("boyz", 22, 10)], rest=3)
    command(game, "command", commander=commander)
    assert game.events("fired")
    assert bool(game.events("moved")) == bool(game.events("charge")) == moves


def test_a_battle_does_not_hang_on_what_earlier_ones_left_in_the_caches():
    blue = [unit("marshal", 10, 8), unit("intercessors", 10, 10, 2)]
    keys = {"detachment": "gladius", "objectives": [(20, 12)], "turn_limit": 2}
    fresh, worn = (scenario(blue, [unit("boyz", 28, 10, 4)], **keys) for _ in range(2))
    sim.play(worn, 1)
    assert sim.play(worn, 2).events == sim.play(fresh, 2).events

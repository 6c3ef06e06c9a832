"""Movement: the chain, pinning, Titans, fliers and charges."""

import re

import pytest

from sim.engine.errors import IllegalAnswerError
from sim.games.epic2.titans.condition import Condition, Wound
from tests.sim.epic2.harness import Skirmish, model, piece
from tests.sim.epic2.positions import FAR, alone, ordered, row, runs_at_most, stays


@pytest.mark.parametrize(
    ("troop", "order", "limit", "wide"),
    [("cultists", "advance", 6, 2), ("silver-tower", None, 10, 4)],
)
def test_the_chain_is_measured_between_bases(troop, order, limit, wide):
    game = ordered(row(troop, 2, 20, 30, 90, wide + 1), order)
    with game.refuses(f"are {limit + 0.01} cm apart, limit {limit} cm"):
        game.move(B1b=[0, limit - 0.99])
    game.move(B1b=[0, limit - 1])


def test_pairs_are_not_one_chain():
    game = ordered(row("cultists", 4, 20, 30), "advance")
    with game.refuses("Formation"):
        game.walk(B1d=[(20, 47)], B1c=[(20, 43)])


def test_a_broken_chain_may_stay_broken_but_not_get_worse():
    game = ordered(row("cultists", 2, 20, 30) + model("cultists", 20, 50), "advance")
    with game.refuses("14.01 cm apart, limit 14 cm"):
        game.walk(B1c=[(20, 50.01)])
    with game.refuses("Formation: B1 ends in 3 groups, and began in 2"):
        game.walk(B1a=[(20, 25)])
    game.walk(B1a=[(20, 26)], B1c=[(20, 49)])


def test_friends_are_passed_through_but_not_stood_on():
    game = Skirmish([model("cultists", 20, 30), model("cultists", 24, 30)], FAR)
    game.orders(B1="advance")
    with game.refuses("overlaps Cultists B2a"):
        game.move(B1a=[0, 5.99])
    game.move(B1a=[0, 6])


@pytest.mark.parametrize("troop", ["cultists", "rhino", "reaver"])
def test_enemies_are_not_passed_through(troop):
    game = alone(troop, "charge", [model("beastmen", 28, 30)])
    with game.refuses("strikes Beastmen R1a"):
        game.move(B1a=[0, 16])


@pytest.mark.parametrize("troop", ["assault-marines", "land-speeder", "doom-wing"])
def test_enemies_can_be_flown_over(troop):
    game = alone(troop, "charge", [model("beastmen", 28, 30)])
    game.move(B1a=[0, 20])
    assert game.state.poses["B1a"].x == 40


def test_vehicles_turn_and_reverse_freely():
    game = alone("rhino", "advance")
    game.move(B1a=[90, 10, 90, 5, 180, -10])
    assert game.state.poses["B1a"] == pytest.approx((5, 40, 0))


def test_no_part_of_a_base_leaves_the_table_even_to_get_round_a_wall():
    game = ordered(model("cultists", 20, 3), "charge", terrain=[piece("wall", 22, 1.5, 23, 30, 2)])
    with game.refuses("goes 0.50 cm off the table"):
        game.walk(B1a=[(20, 0.5), (25, 0.5), (25, 3)])
    game.walk(B1a=[(20, 1)])


def test_a_pivot_does_not_take_a_vehicle_through_a_wall():
    wall = [piece("wall", 21.1, 0, 21.2, 120, 2)]
    game = ordered(model("land-raider", 20, 30, 90), "advance", terrain=wall)
    with game.refuses("strikes t1 0.00 cm into"):
        game.move(B1a=[-90, 5])
    with game.refuses("overlaps t1"):
        game.move(B1a=[-90])


@pytest.mark.parametrize(
    ("troop", "half", "foe", "pinned"),
    [
        ("cultists", 1, "cultists", True),
        ("land-raider", 1.5, "cultists", True),
        ("cultists", 1, "land-speeder", True),
        ("gorgon", 2, "cultists", False),
        ("gorgon", 2, "gorgon", True),
        ("gorgon", 2, "reaver", True),
        ("reaver", 3, "gorgon", False),
        ("reaver", 3, "warhound", True),
        ("land-speeder", 1, "reaver", False),
        ("land-speeder", 1, "land-speeder", True),
        ("silver-tower", 2, "cultists", False),
        ("silver-tower", 2, "land-speeder", True),
        ("doom-wing", 1.5, "land-speeder", False),
        ("fire-lord", 3, "land-speeder", False),
    ],
)
def test_pinning(troop, half, foe, pinned):
    other = {"gorgon": 2, "warhound": 2, "reaver": 3}.get(foe, 1)
    blue = [model(troop, 20, 30), model("rhino", 20, 80)]
    troops = {"gorgon": {"army": "none"}}
    game = Skirmish(blue, [model(foe, 20 + half + other, 30)], troops=troops)
    game.orders(B2="advance", **{} if troop == "silver-tower" else {"B1": "advance"})
    game.answer("blue")
    assert game.asked == (("move", "B2") if pinned else ("mover", None))


def test_a_pinned_model_stays_while_its_detachment_moves():
    game = ordered(row("cultists", 2, 20, 30), "advance", [model("beastmen", 22, 30)])
    with game.refuses("B1a is pinned in close combat by Beastmen R1a"):
        game.walk(B1a=[(18, 30)])
    assert game.battle.decision.facts["models"] == ["B1b"]


@pytest.mark.parametrize("troop", ["reaver", "warlord", "great-gargant"])
def test_a_titan_turns_90_degrees_in_all(troop):
    game = alone(troop, "advance")
    with game.refuses("turns 90.1°, limit 90°"):
        game.move(B1a=[45, 2, -45.1])
    game.move(B1a=[45, 2, -45])


def test_a_warhound_turns_freely():
    game = alone("warhound", "advance")
    game.move(B1a=[170, 2, 170, 2, 20])
    assert game.state.poses["B1a"].facing == pytest.approx(0, abs=1e-9)


def test_a_titan_pays_double_to_reverse_and_a_gargant_cannot():
    game = alone("reaver", "advance")
    with game.refuses("moves 20.02 cm on advance orders"):
        game.move(B1a=[0, -10.01])
    game.move(B1a=[0, -10])
    game = alone("great-gargant", "advance")
    with game.refuses("cannot reverse"):
        game.move(B1a=[0, -1])


def test_a_gargant_on_one_foot_only_turns():
    game = alone("great-gargant", "advance")
    game.state.conditions["B1a"] = Condition(7).destroying("left-foot")
    with game.refuses("limit 0 cm"):
        game.move(B1a=[0, 0.01])
    game.move(B1a=[90, 1e-8])
    assert game.state.poses["B1a"].facing == 90


def test_a_limping_titan_keeps_out_of_difficult_ground_even_when_touching_it():
    marsh = [piece("marsh", 23, 0, 60, 60)]
    game = alone("reaver", "advance", terrain=marsh)
    game.state.conditions["B1a"] = Condition(4).wounding(Wound.LIMPING)
    with game.refuses("strikes t1"):
        game.move(B1a=[0, 1])
    game = alone("reaver", "advance", terrain=[piece("marsh", 10, 0, 22, 60)])
    game.state.conditions["B1a"] = Condition(4).wounding(Wound.LIMPING)
    runs_at_most(game, 8)  # half of 20 cm, less 2 for the marsh


AHEAD = [model("beastmen", 100, 30), model("beastmen", 20, 115)]


@pytest.mark.parametrize(
    ("troop", "advance", "least", "most"),
    [("great-gargant", 10, 11, 15), ("slasher-gargant", 12, 13, 18)],
)
def test_a_gargants_moves(troop, advance, least, most):
    runs_at_most(alone(troop, "advance", AHEAD), advance)
    runs_at_most(alone(troop, "charge", AHEAD), most)
    game = alone(troop, "charge", AHEAD)
    with game.refuses(f"moves {least - 0.01} cm, and must move {least} cm"):
        game.move(B1a=[0, least - 0.01])
    game.move(B1a=[0, least])


def test_a_gargant_charges_towards_the_nearest_enemy():
    game = alone("great-gargant", "charge", AHEAD)
    with game.refuses("closes on R1 by"):
        game.move(B1a=[65, 11])
    game.move(B1a=[50, 11])


def test_a_gargant_stops_short_only_against_the_nearest_enemy():
    game = alone("great-gargant", "charge", [model("beastmen", 30, 30), model("beastmen", 27, 38)])
    decision = game.until("move")
    with game.refuses("Great Gargant Datacard"):
        game.move(B1a=[49.4, 5.68])  # against R2a's corner
    assert decision.allows([("B1a", [(20, 30, 0), (25.5, 30, 0)])])


def test_a_gargant_that_cannot_turn_to_the_enemy_may_not_charge_away():
    game = alone("great-gargant", "charge", [model("beastmen", 3, 30)])
    with game.refuses("further from R1, the nearest enemy"):
        game.move(B1a=[0, 11])
    game.move(B1a=[90])


def test_a_gargant_charges_through_a_marsh_at_half_speed():
    game = alone("great-gargant", "charge", AHEAD, terrain=[piece("marsh", 0, 0, 60, 60)])
    with game.refuses("must move 11 cm"):
        game.move(B1a=[0, 5.49])
    game.move(B1a=[0, 5.5])


def test_a_silver_tower_drifts_20_cm_and_starts_no_fight():
    runs_at_most(alone("silver-tower", None), 20)
    game = alone("silver-tower", None, [model("beastmen", 30, 30)])
    with game.refuses("needs charge orders"):
        game.move(B1a=[0, 7])


@pytest.mark.parametrize(("troop", "most"), [("doom-wing", 75), ("fire-lord", 60)])
def test_a_fliers_least_and_most(troop, most):
    runs_at_most(alone(troop, "advance"), most)
    runs_at_most(alone(troop, "charge"), 2 * most)
    game = alone(troop, "advance")
    for legs in ([0, 19.99], [90], []):
        with game.refuses("must move 20 cm"):
            game.move(B1a=legs)
    with game.refuses("must fly in one straight line"):
        game.move(B1a=[0, 20, 10, 20])
    with game.refuses("cannot reverse"):
        game.move(B1a=[180, -20])
    game.move(B1a=[90, 20])


def test_only_a_doom_wing_turns_at_the_end_of_its_run():
    alone("doom-wing", "advance").move(B1a=[45, 20, 135])
    game = alone("fire-lord", "advance")
    with game.refuses("cannot turn at the end of its move"):
        game.move(B1a=[45, 20, 1])


def test_a_detachment_flies_at_one_level_and_only_high_level_is_above_buildings():
    game = ordered(
        row("doom-wing", 2, 20, 30), "advance", terrain=[piece("building", 45, 20, 55, 40, 6)]
    )
    with game.refuses("overlaps t1"):
        game.move(B1a=[0, 30], B1b=[0, 30])
    ways = [[(20, y, 0), (40, y, 0)] for y in (30, 34)]
    with game.refuses("all of B1 must fly at one level"):
        game.answer([("B1a", ways[0], None, "high"), ("B1b", ways[1])])
    game.move(level="high", B1a=[0, 30], B1b=[0, 30])
    assert game.last("moved")["path"][-1] == (50, 34, 0, 25)


def test_a_flier_with_no_room_to_fly_still_has_an_answer():
    table = {"width": 16, "depth": 16}
    game = ordered(model("doom-wing", 8, 8), "advance", [model("cultists", 2, 2)], table=table)
    assert game.until("move").allows([])


def test_free_enemies_are_charged_before_any_is_doubled_up_on():
    blue, double = row("beastmen", 2, 20, 30), {"B1a": [(28, 30)], "B1b": [(28, 32)]}
    game = ordered(blue, "charge", [row("cultists", 2, 30, 30, pitch=6)])
    with game.refuses("Charges: Beastmen B1b doubles up on Cultists R1a while it could reach"):
        game.walk(**double)
    game.walk(B1a=[(28, 30)], B1b=[(28, 36)])
    for red in (
        [row("cultists", 2, 30, 30, pitch=30)],
        [model("cultists", 30, y) for y in (30, 36)],
    ):
        game = ordered(blue, "charge", red)
        game.walk(**double)
        assert len(game.events("moved")) == 2


def test_a_turret_never_moves():
    assert stays(alone("defence-turret", "first-fire"), "B1")


START = (20, 30, 0)


@pytest.mark.parametrize(
    "answer",
    [
        None,
        "B1a",
        {"B1a": []},
        [None],
        [["B1a"]],
        [["B1a", [START], None, None, None]],
        [["R1a", [START]]],
        [[["B1a"], [START]]],
        [[{}, [START]]],
        [["B1a", None]],
        [["B1a", []]],
        [["B1a", [START] * 101]],
        [["B1a", [(20, 30)]]],
        [["B1a", [(21, 30, 0)]]],
        [["B1a", [START, (float("nan"), 30, 0)]]],
        [["B1a", [START, (10**400, 30, 0)]]],
        [["B1a", [START, (9e5, 30, 0)]]],
        [["B1a", [START, ("25", 30, 0)]]],
        [["B1a", [START, (20, 35, 0)]]],
        [["B1a", [START, (25, 30, 45)]]],
        [["B1a", [START], "B1a"]],
        [["B1a", [START], {}]],
        [["B1a", [START], None, "high"]],
        [["B1a", [START, (21, 30, 0)]], ["B1a", [(21, 30, 0), (22, 30, 0)]]],
    ],
)
def test_a_malformed_move_is_refused_and_changes_nothing(answer):
    game = alone("rhino", "advance")
    game.until("move")
    before = len(game.battle.events)
    with pytest.raises(IllegalAnswerError) as refusal:
        game.answer(answer)
    assert re.match(r"^[A-Z][\w ]+$", refusal.value.rule)
    assert (len(game.battle.events), game.state.poses["B1a"]) == (before, START)


def test_a_retreat_that_only_a_straight_run_can_make_is_not_excused():
    """The lane is barely wider than the Rhino, which has no room to turn in it."""
    lane = [piece("cliff", 20, y, 90, y + 5, 3) for y in (24.2, 30.8)]
    game = Skirmish([model("rhino", 70, 30, 180)], [model("boyz", 95, 30)], terrain=lane)
    game.orders()
    game.state.shaken["B1"] = 1
    game.orders(B1="fall-back")
    with game.refuses("must move 25 cm"):
        game.move(B1a=[0, 1])
    game.move(B1a=[0, 25.5])

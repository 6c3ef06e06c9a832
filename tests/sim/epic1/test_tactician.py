"""What any competent player would do, in positions that leave no doubt."""

from collections import Counter
from itertools import product

import pytest

from geometry import Pose
from sim import library
from sim.games.epic1 import rams
from sim.games.epic1.formation import weakest_link
from sim.games.epic1.rulings import rule
from sim.games.epic1.tactician.objectives import Objective
from sim.games.epic1.tactician.outlook import Outlook
from sim.games.epic1.tactician.scoring import score, standing_at
from sim.games.epic1.terms import Order
from tests.sim.harness import armed, block, model, raider, rhino, scenario, whirlwind


class Idle:
    """Stands where it is, under one order, and never fires."""

    def __init__(self, order="none"):
        self.order = order

    def decide(self, decision, view):
        answers = (self.order, (), None, *decision.menu)
        return next(answer for answer in answers if decision.allows(answer))


class Gunner(Idle):
    """Stands on first fire, and fires all that it has."""

    def decide(self, decision, view):
        if decision.topic == "fire":
            return max(decision.menu, key=len)
        return Idle("first-fire").decide(decision, view)


def play(imperial, rebel, turns=None, enemy=None, seed=0, **keys):
    game = scenario(imperial, rebel, **keys)
    return library.play(game, seed, ("tactician", enemy or Idle()), last_turn=turns)


def events(battle, event, **fields):
    return [e for e in battle.events if ({"event": event} | fields).items() <= e.items()]


def stands(card, *places, **keys):
    at = [(x, y, 0) for x, y in places]
    return {"models": {card: len(at)}, "at": at, "commanders": 1, **keys}


def column(card, x, y=27, count=4, **keys):
    return stands(card, *((x, y + 2.5 * n) for n in range(count)), **keys)


def test_it_drives_out_of_a_dead_end_and_round_a_long_wall_in_formation():
    pocket = [block(30, 8, 32, 60), block(10, 20, 30, 22), block(10, 38, 30, 40)]
    battle = play([raider(26, 28) + raider(26, 33)], [rhino(60, 45)], terrain=pocket)
    assert battle.result.winner == "imperial"
    assert battle.result.turns <= 9  # the road is some 90 cm, at 16 to 24 cm a turn
    assert not events(battle, "chain-broken")


def test_it_turns_so_that_both_sponsons_bear():
    battle = play([raider(20, 30, 90)], [raider(60, 30, 180)], turns=1)
    assert {shot["mount"] for shot in events(battle, "fired")} == {"SwL", "SwR"}


def test_it_holds_still_for_first_fire_when_the_shot_is_there():
    battle = play([raider(20, 30)], [raider(45, 30, 180)], turns=1)
    assert events(battle, "ordered", detachment="I1")[0]["order"] == "first-fire"


def test_it_ends_its_approach_behind_a_low_wall():
    # From x = 10 it is out of range. The wall covers only a tank that stops to the north.
    wall = block(27, 34, 27.5, 50, height=0.6)
    game = scenario([raider(10, 30)], [raider(75, 30, 180)], terrain=[wall])
    state = library.play(game, 0, ("tactician", Idle("first-fire")), last_turn=1).state
    mine, theirs = state.forces.units.values()
    gun = state.forces.armoury.guns["land-raider"][0]
    assert state.poses["I1a"].x > 15
    assert rule(state, theirs, gun, mine).cover


def test_it_goes_hull_down_where_a_wall_would_cover_its_target_too():
    # From further back the wall hides part of each tank from the other. Against it, it does not.
    game = scenario([raider(10, 30)], [raider(58, 30, 180)], terrain=[block(24, 20, 24.5, 40, 0.6)])
    state = library.play(game, 0, ("tactician", Idle()), last_turn=1).state
    mine, theirs = state.forces.units.values()
    gun = state.forces.armoury.guns["land-raider"][0]
    assert rule(state, theirs, gun, mine).cover
    assert not rule(state, mine, gun, theirs).cover


def test_an_escort_screens_a_convoy_model_that_an_enemy_could_shoot():
    sides = {"imperial": {"escape": {"card": "whirlwind", "count": 1}}}
    game = scenario(
        [rhino(35, 36), whirlwind(25, 30)], [raider(50, 30, 180)], victory="escape", sides=sides
    )
    outlook = Outlook(library.play(game, last_turn=0).view("imperial"), "imperial")
    escort = [outlook.state.forces.units["I1a"]]
    # Both places are 10 cm from the enemy and under both its guns, but only one is in the way.
    ends = standing_at(outlook.state, escort, [[Pose(40, 30)], [Pose(60, 30, 180)]])
    objective = Objective(outlook, escort)
    between, behind = score(outlook, objective, escort, Order.ADVANCE, ends, exact=2)[0]
    assert between > behind + 10


def test_two_careful_sides_come_to_blows():
    wall = block(48, 10, 52, 50)
    game = scenario([raider(42, 30)], [raider(58, 30, 180)], terrain=[wall])
    results = [library.play(game, seed).result for seed in range(4)]
    assert {result.ended for result in results} == {"victory"}


def test_firepower_counts_beside_points():
    # Same points, but only one of the two can harm the enemy.
    cards = {"toothless": armed("heavy-bolter Tt2"), "hunter": armed("las-cannon Tt2")}
    game = scenario(
        [model("toothless", 5, 5), model("hunter", 5, 15)], [raider(90, 30)], cards=cards
    )
    outlook = Outlook(library.play(game, last_turn=0).view("imperial"), "imperial")
    toothless, hunter, _ = outlook.state.forces.units.values()
    assert toothless.card.rating == hunter.card.rating
    assert outlook.worth(toothless) < hunter.card.rating < outlook.worth(hunter)


def test_it_shoots_the_dearer_of_two_equal_targets():
    battle = play([whirlwind(20, 30)], [rhino(40, 25), whirlwind(40, 35)], turns=1)
    assert events(battle, "fired")[0]["target"] == "R2a"


def test_it_snap_fires_at_a_tank_that_crosses_a_gap_and_waits_for_one_that_stays_in_view():
    class Crossing(Idle):
        def decide(self, decision, view):
            if decision.topic != "move":
                return super().decide(decision, view)
            start = view.poses["R1a"]
            return [("R1a", [start, start.ahead(16)])]

    def shots(x, y, walls):
        sides = {"imperial": {"first_orders": "first-fire"}}
        keys = {"turns": 1, "enemy": Crossing("advance"), "terrain": walls, "sides": sides}
        return events(play([raider(20, 30)], [raider(x, y, 90)], **keys), "fired")

    assert shots(45, 22, [block(40, 0, 42, 27), block(40, 33, 42, 60)])[0]["snap"]
    assert not shots(35, 35, [])[0]["snap"]


def test_it_lays_a_burst_over_two_enemies_and_never_over_its_friend():
    cards = {"mortar": armed("multi-launcher Tt2")}
    enemies = [rhino(50, 27) + rhino(50, 33), raider(40, 45)]
    sides = {"imperial": {"first_orders": "first-fire"}}
    battle = play([model("mortar", 20, 30), raider(40, 47.3)], enemies, 1, cards=cards, sides=sides)
    [burst] = events(battle, "template")
    assert "I2a" not in burst["under"]
    assert burst["under"] in (["R1a", "R1b"], ["R2a"])


def test_a_convoy_makes_for_the_far_edge():
    sides = {"imperial": {"escape": {"card": "rhino", "count": 2}}}
    keys = {"victory": "escape", "sides": sides, "terrain": [block(45, 15, 50, 45)]}
    battle = play([rhino(5, 28) + rhino(5, 32)], [rhino(60, 55)], **keys)
    assert (battle.result.winner, Counter(battle.state.fates.values())) == (
        "imperial",
        {"escaped": 2},
    )
    assert battle.result.turns <= 6


def test_a_cheap_unarmed_tank_rams_a_dear_one():
    assert events(play([rhino(20, 30)], [raider(35, 30, 180)], turns=1), "rammed")


def test_the_odds_of_a_ram_are_the_tables():
    rammer, target = (
        u.card for u in scenario([rhino(9, 9)], [raider(30, 9)]).forces.units.values()
    )
    # The Rhino adds 0 and the Land Raider 1. Of 36 throws the Rhino wins 10, ties 5, loses 11 by
    # 1 or 2, and wins 7 by 1 or 2.
    assert rams.odds(rammer, target) == pytest.approx(((10 + 16 / 6) / 36, (21 + 12 / 2) / 36))


def test_assault_stands_jump_on_devastators():
    battle = play([column("assault", 20)], [column("devastator", 45)], turns=1)
    assert len(events(battle, "assault")) >= 2


def test_devastators_stand_and_fire():
    battle = play([column("devastator", 20)], [raider(45, 30, 180)], turns=1)
    assert not events(battle, "moved")
    assert events(battle, "fired", weapon="las-cannon")


def test_infantry_take_the_objective_and_win():
    centre = {"id": "centre", "shape": "cross", "at": [50, 30], "height": 6}
    keys = {"victory": "hold", "objective": "centre", "terrain": [centre]}
    battle = play([column("tactical", 20)], [column("tactical", 95, 2, 2)], **keys)
    assert battle.result.winner == "imperial"
    assert battle.result.turns <= 5  # two to walk, one to enter and one to hold


def test_stands_indoors_hide_only_when_they_cannot_reply():
    house = {"id": "house", "shape": "t", "at": [20, 30], "height": 6}
    sides = {"imperial": {"first_orders": "first-fire"}}
    keys = {"terrain": [house], "sides": sides, "enemy": Gunner(), "turns": 1}
    for card, hides in (("assault", True), ("devastator", False)):
        battle = play([stands(card, (20, 31.5), (23, 31.5))], [whirlwind(50, 50)], **keys)
        assert bool(events(battle, "status", status="hiding")) is hides
        assert bool(events(battle, "fired")) is not hides


def test_passengers_ride_up_and_get_out_together():
    riders = {"models": {"tactical": 4}, "commanders": 1, "aboard": ["I1"]}
    battle = play([rhino(5, 28) + rhino(5, 32), riders], [column("tactical", 90)], turns=4)
    out = [event for event in events(battle, "placed") if event.get("out_of")]
    assert len(out) == 4
    assert len({event["turn"] for event in out}) == 1
    assert min(event["pose"][0] for event in out) > 35
    assert not weakest_link(battle.state, battle.state.survivors("I2")).broken


def test_infantry_with_a_long_walk_board_the_transports_beside_them():
    battle = play([rhino(10, 28) + rhino(10, 32), column("tactical", 4)], [raider(95, 30)], turns=1)
    assert len(events(battle, "embarked")) == 4


def test_tanks_flush_out_hidden_troops():
    house = {"id": "house", "shape": "cross", "at": [80, 30], "height": 6}
    hidden = {"models": {"support": 2}, "commanders": 1, "hidden": True}
    sides = {"rebel": {"set_up": {"near": "edge", "within": 30}}}
    keys = {"terrain": [house], "sides": sides, "options": {"hidden_set_up": True}}
    battle = play([raider(20, 28) + raider(20, 33)], [hidden], **keys)
    assert battle.result.winner == "imperial"


@pytest.mark.parametrize("name", ["engage-and-destroy", "cityfight", "tankhunt"])
def test_it_beats_random_from_either_seat(name):
    game, won = library.load(name), []
    for seed, seat in product(range(3), (0, 1)):
        commanders = ["random", "random"]
        commanders[seat] = "tactician"
        won.append(library.play(game, seed, commanders).result.winner == game.sides[seat])
    assert sum(won) >= 5


def titan(card, x, y, facing=0):
    return model(card, x, y, facing)


def test_a_titan_with_a_fist_closes_on_one_without():
    battle = play([titan("night-gaunt-360", 20, 30)], [titan("death-bringer-630", 42, 30, 180)], 1)
    assert events(battle, "blow", model="I1", weapon="power-fist")


def test_a_titan_in_close_combat_fires_from_inside_the_shields():
    battle = play([titan("night-gaunt-360", 20, 30)], [titan("death-bringer-630", 42, 30, 180)], 1)
    assert events(battle, "fired", model="I1")
    assert not [
        e for e in events(battle, "condition") if "loses a void shield" in e.get("text", "")
    ]


def test_a_titan_lays_its_burst_at_short_range_when_it_can():
    # The launcher's muzzle is 1 cm ahead of the centre, and the target's centre 38 cm beyond that.
    design = {"launcher": {"left_carapace": ["multi-launcher 2"], "shields": 1}}
    sides = {"imperial": {"first_orders": "first-fire"}}
    enemy = [titan("eclipse-630", 59, 30, 180)]
    battle = play([titan("launcher", 20, 30)], enemy, 1, titans=design, sides=sides)
    assert events(battle, "fired")[0]["band"] == 0


def test_a_cargo_titan_walks_round_buildings_to_the_far_edge():
    sides = {"imperial": {"escape": {"card": "nemesis-1440", "count": 1}}}
    keys = {"victory": "escape", "sides": sides, "terrain": [block(45, 20, 55, 40, 12)]}
    battle = play([titan("nemesis-1440", 10, 30)], [rhino(5, 55)], **keys)
    assert battle.state.fates["I1"] == "escaped"
    assert battle.result.turns <= 14  # some 100 cm, at 6 or 12 cm a turn


def test_it_knows_that_a_burst_reaches_round_a_corner():
    def risk(y):
        cards, wall = {"mortar": armed("multi-launcher Tt2")}, block(30, 0, 32, 30)
        game = scenario([rhino(28, y)], [model("mortar", 55, 30, 180)], terrain=[wall], cards=cards)
        outlook = Outlook(library.play(game, last_turn=0).view("imperial"), "imperial")
        own = [outlook.state.forces.units["I1a"]]
        ends = standing_at(outlook.state, own, [[Pose(28, y)]])
        return outlook.weigh(own, Order.ADVANCE, ends)[1][0, 0]

    # The wall hides the whole Rhino at both places, but a burst has a radius of 3 cm.
    assert risk(27.5) > risk(22) == 0

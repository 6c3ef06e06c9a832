"""What the server makes of gestures. Distances are from the cards: see TANKS."""

import dataclasses
import math
import re

import pytest

from sim.games.epic1.game import GAME
from tests.web.players import TANKS, Player, controls_in, try_each_topic, words_in

approx = pytest.approx

# Ten stands of 2 by 2 cm (8 cm on advance orders), in two ranks.
RANKS = [[10 + 2.5 * (n % 5), 10 + 2.5 * (n // 5), 90] for n in range(10)]

ARMIES = """
version = 1
game = "epic2"
objectives = []

[options]
free_choice = true

[sides.blue]
edge = "south"
cards = [
    { card = "assault-detachment", mounted = true, at = [[20, 20, 0], [24, 20, 0], [28, 20, 0]] },
    { card = "basilisk-battery", at = [[56, 10, 90], [60, 10, 90], [64, 10, 90]] },
]

[sides.red]
edge = "north"
cards = [{ card = "leman-russ-squadron", at = [[56, 50, 270], [60, 50, 270], [64, 50, 270]] }]
"""


def with_blue(detachments, terrain=""):
    own = "[{ models = { land-raider = 2 }, at = [[20, 10, 90], [25, 10, 90]] }]"
    return TANKS.replace(own, detachments).replace("terrain = [", f"terrain = [{terrain}")


def moving(client, order="advance", text=TANKS):
    player = Player(client, text)
    player.answer(order, "advance")
    assert player.asked.startswith("Move B1")
    return player


def marks(player, style):
    return [mark for mark in player.sketch["marks"] if mark["style"] == style]


def test_a_drag_becomes_a_pivot_and_a_run_with_what_is_left(client):
    player = moving(client)
    player.drag("model", "B1a", by=(3, 4))
    facing = math.degrees(math.atan2(4, 3))
    assert player.paths["B1a"] == [[20, 10, 90], approx([20, 10, facing]), approx([23, 14, facing])]
    assert "11.0 cm left · 1 turn left" in words_in(player.sketch)
    player.submit()
    assert player.record()[-1]["path"][-1] == approx([23, 14, facing])


def test_a_slight_wobble_costs_no_turn(client):
    player = moving(client)
    player.drag("model", "B1a", by=(0.1, 5))
    assert player.paths["B1a"] == [[20, 10, 90], approx([20, 15, 90])]


def test_a_move_stops_at_its_limit_or_is_refused_by_how_much(client):
    player = moving(client)
    player.drag("all", by=(0, 20))
    assert [path[-1] for path in player.paths.values()] == [
        approx([20, 26, 90]),
        approx([25, 26, 90]),
    ]
    assert (player.sketch["notice"]["style"], player.sketch["submit"]["legal"]) == ("cut", True)
    player.gesture("press", "fitting")
    player.drag("all", by=(0, 1.5))
    assert player.sketch["notice"]["fault"].endswith("moves 17.50 cm, limit 16 cm")
    assert not player.sketch["submit"]["legal"]
    assert "1.5 cm over" in words_in(player.sketch)


def test_a_move_stops_against_what_is_in_its_way(client):
    player = moving(client)
    player.drag("model", "B1b", by=(15, 0))
    # The block's wall is at x = 35, and the hull reaches 1.3 cm ahead.
    assert player.paths["B1b"][-1] == approx([33.7, 10, 0], abs=1e-3)


def test_a_tank_against_a_wall_backs_off_to_turn(client):
    player = moving(
        client,
        text=TANKS.replace("[25, 10, 90]", "[33.7, 10, 0]").replace("[20, 10, 90]", "[27, 10, 90]"),
    )
    player.drag("model", "B1b", by=(-1, 5))
    start, backed, _, end = player.paths["B1b"]
    assert backed[0] < start[0]
    assert end[:2] == approx([32.7, 15])
    player.submit()


def test_each_run_may_be_forward_or_in_reverse(client):
    player = moving(client, "fall-back")
    player.gesture("press", "backward")
    player.gesture("tap", at=(22.5, 6))
    player.gesture("press", "backward")
    player.gesture("tap", at=(17.5, 6))
    assert player.paths["B1a"][1:] == [approx(p) for p in ([20, 6, 90], [20, 6, 180], [15, 6, 180])]


def test_a_charge_has_one_turn_of_a_right_angle(client):
    player = moving(client, "charge")
    player.gesture("tap", "model", "B1a")
    player.gesture("tap", at=(15, 8))
    assert player.paths["B1a"][1:] == [approx([20, 10, 180]), approx([15, 10, 180])]
    assert "no turns left" in words_in(player.sketch)


def test_way_points_can_be_added_moved_and_taken_back(client):
    player = moving(client)
    player.gesture("tap", "model", "B1a")
    player.gesture("tap", at=(20, 14))
    player.gesture("tap", at=(23, 18))
    player.gesture("drag", "stop", "B1a", "0", at=(20, 18))
    assert player.paths["B1a"][1:] == [approx(p) for p in ([20, 18, 90], [20, 18, 0], [23, 18, 0])]
    player.gesture("press", "back")
    player.gesture("drag", "turn", at=(10, 18))
    assert player.paths["B1a"][1:] == [approx([20, 18, 90]), approx([20, 18, 180])]


def test_the_chain_stretches_and_breaks(client):
    player = moving(client)
    assert len(marks(player, "chain whole")) == 1
    player.drag("model", "B1a", by=(0, 12))
    # From a rear corner, (20.8, 20.7), to a front one, (24.2, 11.3).
    gap = math.hypot(3.4, 9.4)
    assert len(marks(player, "chain broken")) == 1
    assert f"{gap:.1f} of 6 cm" in words_in(player.sketch)
    assert player.sketch["notice"]["fault"] == f"B1a and B1b are {gap:.2f} cm apart, limit 6 cm"


def test_ten_stands_move_in_one_drag_though_each_is_in_the_next_ones_way(client):
    player = moving(
        client,
        text=with_blue(f"[{{ models = {{ tactical = 10 }}, commanders = 1, at = {RANKS} }}]"),
    )
    player.drag("all", by=(2.5, 0))
    ends = [path[-1] for _, path in sorted(player.paths.items())]
    assert ends == [approx([x + 2.5, y, 90]) for x, y, _ in RANKS]
    player.gesture("tap", at=(17.5, 40))
    assert [path[-1][1] - path[0][1] for path in player.paths.values()] == approx([5.5] * 10)
    player.submit()


def test_a_stand_dropped_on_a_building_goes_in_and_comes_out_by_the_nearest_wall(client):
    house = '{ id = "house", shape = "box", size = [3, 3], height = 5, at = [10, 12.5] }, '
    player = moving(
        client,
        text=with_blue(
            "[{ models = { tactical = 1 }, commanders = 1, at = [[10, 10, 90]] }]", house
        ),
    )
    player.drag("model", "B1a", by=(0.2, 2.4))
    [(_, [room], building)] = player.sketch["submit"]["answer"]
    assert (room[:2], building) == (approx([10, 12.5]), "house")
    player.submit()
    while not player.asked.startswith("Give"):
        player.answer([])
    player.answer("advance", "advance")
    while not player.asked.startswith("Move B1"):
        player.answer([])
    player.drag("model", "B1a", by=(0, 6))
    assert [pose[1] for pose in player.paths["B1a"]] == approx([15, 18.5], abs=0.06)
    player.submit()


def test_a_stand_dropped_on_a_transport_boards_it(client):
    stand = "{ models = { tactical = 1 }, commanders = 1, at = [[10, 10, 90]] }"
    blue = f"[{stand}, {{ models = {{ rhino = 1 }}, at = [[10, 16, 90]] }}]"
    player = Player(client, with_blue(blue))
    player.answer("advance", "first-fire", "advance")
    while not player.asked.startswith("Move B1"):
        player.answer("B1")
    player.drag("model", "B1a", by=(0, 6))
    player.submit()
    assert any(event.get("vehicle") == "B2a" for event in player.record())


def test_a_detachment_is_set_up_by_tap_ranks_and_turn(client):
    player = Player(client, with_blue("[{ models = { rhino = 3 } }]"))
    assert (player.asked, player.sketch["submit"]["legal"]) == ("Set up B1", True)
    player.gesture("tap", at=(70, 20))
    assert player.sketch["notice"]["style"] == "refused"
    player.drag("all", by=(0, -14))
    player.gesture("drag", "turn", at=(70, 50))
    player.gesture("press", "ranks", "Line")
    poses = player.sketch["submit"]["answer"]
    assert poses[1] == approx([70, 6, 90])
    assert [pose[1] for pose in poses] == approx([6] * 3)
    player.submit()


def test_snap_fire_is_taken_where_the_target_is_dragged_to_or_declined(client):
    player = Player(client, TANKS)
    player.answer("advance", "first-fire", [["B1a", [[20, 10, 90], [20, 14, 90]]]])
    assert player.asked == "Snap fire at B1a?"
    assert player.sketch["submit"]["instead"] | {"detail": ""} == {
        "type": "button", "words": "Hold fire", "answer": None, "detail": ""
    }  # fmt: skip
    player.gesture("drag", "target", at=(22, 13))
    assert player.sketch["submit"]["answer"] == ["R1a", approx(0.75)]
    assert "after 3.0 cm" in words_in(player.sketch)


def test_weapons_are_turned_on_a_target_and_a_hidden_enemy_says_why_not(client):
    red = "{ models = { land-raider = 1 }, at = [[20, 50, 270]] }"
    player = Player(
        client, TANKS.replace(red, red + ", { models = { rhino = 1 }, at = [[48, 10, 0]] }")
    )
    player.answer("first-fire", "first-fire", "first-fire", "B1a")
    assert {shot[2] for shot in player.sketch["submit"]["answer"]} == {"R1a"}
    for control in [each for each in controls_in(player.sketch) if each.get("lit")]:
        player.gesture("press", *control["on"])
    assert player.sketch["submit"]["words"] == "Hold fire"
    assert len(player.gesture("tap", "target", "R1a")["submit"]["answer"]) == 2
    assert "R2a is" in player.gesture("tap", "why-not", "R2a")["notice"]["fault"]


def test_a_template_lights_up_what_it_covers(client):
    player = Player(
        client,
        with_blue("[{ models = { whirlwind = 1 }, at = [[20, 20, 90]] }]")
        + '[cards.whirlwind]\nmounts = [{ weapon = "multi-launcher", code = "Tt2" }]',
    )
    player.answer("first-fire", "first-fire")
    player.submit()
    assert player.asked.startswith("Aim the")
    assert player.gesture("tap", at=(30, 40))["notice"]["fault"].endswith("catches none of R1a")
    assert not marks(player, "caught")
    assert player.drag("point", "0", by=(-9, 9))["hint"] == "At (21.0, 49.0), over R1a"
    assert len(marks(player, "caught")) == 1
    player.submit()


def test_a_game_with_no_prompts_is_played_from_its_menu(client, monkeypatch):
    bare = dataclasses.replace(GAME, prompt=None, kit=None)
    monkeypatch.setattr("sim.games.epic1.game.GAME", bare)
    player = Player(client, TANKS)
    assert player.asked == "Order for B1"
    player.answer("advance", "advance")
    player.answer(next(c["answer"] for c in controls_in(player.sketch) if "answer" in c))
    assert player.asked == "Move for R1"


@pytest.mark.parametrize("scenario", ["titanicus/random", "epic2/god-machines"])
def test_each_topic_can_be_answered_by_advice_and_from_its_menu(client, scenario):
    assert len(try_each_topic(Player(client, name=scenario), until="Turn 2")) > 4


def test_space_marine_battles_has_passengers_and_templates_at_a_point(client):
    player = Player(client, ARMIES)
    while not player.asked.startswith("Move B1"):
        options = [c["answer"] for c in controls_in(player.sketch) if "answer" in c]
        wanted = [each for each in ("advance", "blue", "B1") if each in options]
        player.answer(wanted[0]) if wanted else player.do("hand-over")
    rider = next(c["words"] for c in controls_in(player.sketch) if "aboard" in c.get("detail", ""))
    player.drag("all", by=(0, 5))
    assert rider not in player.paths
    player.gesture("press", "model", rider)
    player.gesture("tap", at=(20, 29))
    assert player.paths[rider][-1][:2] == approx([20, 29])
    player.submit()
    while player.asked != "Choose targets for B2":
        player.answer([]) if player.asked.startswith(("Move", "Choose")) else player.do("hand-over")
    for control in [each for each in controls_in(player.sketch) if each.get("lit")]:
        player.gesture("press", *control["on"])
    at_a_point = next(c for c in controls_in(player.sketch) if c["words"].startswith("A point"))
    player.gesture("press", *at_a_point["on"])
    [shot] = player.gesture("tap", at=(60, 51))["submit"]["answer"]
    assert shot[3] == [60, 51]
    assert len(marks(player, "template")) == 1
    assert marks(player, "caught")


def test_a_weapon_splits_its_dice_a_press_at_a_time(client):
    """One stand has a weapon of three dice."""
    own = "{ models = { gunners = 1 }, points = 100, at = [[60, 30, 90]] }"
    gunners = '[troops.gunners]\nlike = "guard-tactical"\nweapons = ["triple"]\n'
    gunners += '[weapons.triple]\nlike = "gatling-blaster"\ndice = 3\n'
    player = Player(client, re.sub(r"cards = \[\n.*\n.*\n\]", f"cards = [{own}]", ARMIES) + gunners)
    while player.asked != "Choose targets for B1":
        if player.asked.startswith("Give"):
            player.answer("first-fire")
        else:
            player.answer([]) if player.asked.startswith("Choose") else player.do("hand-over")
    player.gesture("press", "split")
    presses = {c["words"]: c["on"] for c in controls_in(player.sketch) if "on" in c}

    def dice_after(*targets):
        for target in targets:
            player.gesture("press", *presses[target])
        return {shot[3]: shot[4] for shot in player.sketch["submit"]["answer"]}

    assert dice_after("R1a", "R1b", "R1a") == {"R1a": 2, "R1b": 1}
    assert dice_after("R1b") == {"R1a": 2}
    player.submit()

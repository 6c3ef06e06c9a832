"""Edges, objectives and set-up zones, in a battle and in an assault."""

import pytest

from tests.sim.epic2.harness import Skirmish, piece

PAIR, TITAN = {"models": {"cultists": 2}}, {"models": {"reaver": 1}}


def unplaced(blue=(PAIR,), red=(PAIR,), dice=(), **keys):
    """Neither side has an edge."""
    sides = {"blue": {"cards": list(blue)}, "red": {"cards": list(red)}}
    return Skirmish([], [], dice, sides=sides, **keys)


@pytest.mark.parametrize(("dice", "side"), [([4, 3], "blue"), ([2, 2, 1, 6], "red")])
def test_the_winner_of_a_roll_picks_a_long_edge_and_the_sides_set_up_by_turns(dice, side):
    game = unplaced([PAIR] * 2, [PAIR] * 2, dice)
    assert (game.battle.decision.side, game.battle.decision.menu) == (side, ["south", "north"])
    game.answer("north")
    assert game.state.edges[side] == "north"
    game.end_turn()
    sides = [each["side"] for each in game.events("decided", topic="set-up")]
    assert sides == [side, game.state.forces.enemy(side)] * 2


@pytest.mark.parametrize(("keys", "depth"), [({}, 20), ({"from_centre": 25}, 35)])
def test_a_side_sets_up_40_cm_from_the_centre_line(keys, depth):
    game = unplaced(dice=[6, 1], **keys)
    game.answer("south")
    with game.refuses("Setting Up: Cultists B1b is 0.01 cm outside its zone"):
        game.answer([(50, depth - 1, 0), (54, depth - 0.99, 0)])
    game.answer([(50, depth - 1, 0), (54, depth - 1, 0)])


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        (None, "must be a list"),
        ([(10, 10, 0)], "B1 needs 2 poses, not 1"),
        ([(10, 10, 0), (10, 14)], "is not a pose"),
        ([(10, 10, 0), (10, 11.9, 0)], "overlaps Cultists B1a"),
        ([(10, 10, 0), (10, 18.1, 0)], "6.10 cm apart"),
        ([(0.9, 10, 0), (3, 14, 0)], "the edge of the table"),
        ([(10, 58, 0), (10, 62, 0)], "overlaps t1"),
    ],
)
def test_a_bad_set_up_is_refused(answer, fault):
    game = Skirmish([PAIR], [PAIR], terrain=[piece("river", 0, 60, 180, 65)])
    with game.refuses(fault):
        game.answer(answer)


def test_a_zone_with_no_room_grows():
    game = Skirmish([PAIR], [PAIR], terrain=[piece("river", 0, 0, 55, 120)])
    game.end_turn()
    assert [each["wider"] for each in game.events("eased")] == [12]
    assert 56 <= game.state.poses["B1a"].x <= 61


def test_a_turret_without_a_stronghold_is_set_up_like_any_model():
    game = Skirmish([{"models": {"defence-turret": 1}}], [PAIR])
    game.end_turn()
    assert "B1a" in game.state.poses


def test_eight_objectives_go_down_by_turns_20_cm_in_and_25_apart():
    game = Skirmish([PAIR], [PAIR], objectives=None)
    for point in [(19.99, 60), (160.01, 60), (90, 19.99), (90, 100.01)]:
        with game.refuses("Objectives: that is 19.99 cm from an edge"):
            game.answer(point)
    game.answer((20, 20))
    with game.refuses("24.99 cm from objective-1"):
        game.answer((44.99, 20))
    game.answer((45, 20))
    game.end_turn()
    sides = [each["side"] for each in game.events("decided", topic="objective")]
    assert sides == ["blue", "red"] * 4


@pytest.mark.parametrize(
    ("keys", "sides"),
    [
        ({"objectives": 3}, ["blue", "red", "blue"]),
        ({"objectives": 2, "defender": "red"}, ["red", "red"]),
        ({"objectives": 0}, []),
    ],
)
def test_a_file_may_say_how_many_objectives_the_players_place(keys, sides):
    game = Skirmish([PAIR], [PAIR], **keys)
    game.end_turn()
    assert [each["side"] for each in game.events("decided", topic="objective")] == sides


def test_objectives_with_no_room_are_left_out():
    game = Skirmish([PAIR], [PAIR], objectives=None, table={"width": 50, "depth": 50})
    game.end_turn()
    assert (len(game.events("marker")), len(game.events("left-out"))) == (1, 7)


def test_in_an_assault_the_defender_has_half_the_table_and_places_four_objectives():
    game = unplaced([TITAN], [TITAN] * 2, defender="red", objectives=None)
    game.answer("south")
    with game.refuses("0.01 cm outside the defender's half"):
        game.answer((20, 60.01))
    for x in (20, 50, 80, 110):
        assert game.battle.decision.question == ("red", "objective", None)
        game.answer((x, 60))
    for name, x, y, beyond in (("R1", 20, 57, 0.01), ("R2", 40, 57, 0.01), ("B1", 20, 108, -0.01)):
        assert game.asked == ("set-up", name)
        with game.refuses("0.01 cm outside its zone"):
            game.answer([(x, y + beyond, 0)])
        game.answer([(x, y, 0)])

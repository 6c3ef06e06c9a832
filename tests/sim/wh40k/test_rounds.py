"""The battle round, Battle-shock, objectives and winning."""

import pytest

from sim.games.wh40k import objectives
from tests.sim.wh40k.drills import drill, figures, having, may
from tests.sim.wh40k.harness import Skirmish, piece, unit

MAN, FOE = [unit("men", 10, 10)], [unit("foes", 30, 10)]
PHASES = ["command", "movement", "shooting", "charge", "fight"]
MARKER = 20 / 25.4
SURE = having("Torrent", ap=-6)


def ended(game):
    game.until(lambda: game.battle.result)
    return game.battle.result


def test_five_rounds_of_two_turns_of_five_phases_and_a_point_each_in_every_turn():
    game = drill(MAN, FOE, first_player="red")
    assert (ended(game).winner, ended(game).ended) == (None, "draw")
    played = [(e["turn"], e["side"], e["phase"]) for e in game.events("phase")]
    assert played == [(n, s, p) for n in range(1, 6) for s in ("red", "blue") for p in PHASES]
    points = [e["points"] for e in game.events("command-points")]
    assert points == [{"blue": n, "red": n} for n in range(1, 11)]


def test_objectives_score_from_round_two_and_three_at_most():
    blue = [unit("men", x, 10) for x in (5, 15, 25, 35)]
    game = drill(blue, [unit("foes", 55, 10)], objectives=[(x, 13) for x in (5, 15, 25, 35, 55)])
    assert ended(game).text == "Victory for Blue in turn 5: 12 VP to 4."
    assert [e["turn"] for e in game.events("points", side="blue")] == [2, 3, 4, 5]


def test_destroying_the_enemy_wins_whatever_the_points():
    game = Skirmish(MAN, FOE, objectives=[(30, 13)], **figures(gun=SURE))
    game.reach("movement", turn=3)
    game.shoot("B1", "R1", dice=[4])
    assert (ended(game).winner, game.state.victory_points) == ("blue", {"blue": 0, "red": 1})


def test_it_is_a_draw_if_both_armies_are_destroyed():
    game = Skirmish(MAN, FOE, **figures(gun=having("Torrent", "Hazardous", ap=-6)))
    game.shoot("B1", "R1", dice=[4, 1])
    assert ended(game).text == "A draw in turn 1: both armies are destroyed."


@pytest.mark.parametrize(
    ("gap", "floor", "holders"), [(3, 0, ["blue"]), (3.01, 0, []), (3, 1, ["blue"]), (0, 2, [])]
)
def test_an_objective_reaches_three_inches_from_its_edge_and_five_up(gap, floor, holders):
    keys = {"objectives": [(10.5 + gap + MARKER, 10)], "terrain": [piece("ruins", 8, 8, 12, 12, 9)]}
    game = drill([unit("men", 10, 10, floor=floor)], FOE, **keys)
    assert list(game.state.holders.values()) == holders


def test_an_objective_on_the_edge_of_a_hill_is_on_top_of_it():
    keys = {"objectives": [(12, 10)], "terrain": [piece("hill", 12, 5, 20, 15, 6)]}
    assert not drill(MAN, FOE, **keys).state.holders  # it is 6" up, and control reaches 5"


@pytest.mark.parametrize(("oc", "holder"), [(1, "blue"), (2, None), (3, "red")])
def test_the_greater_objective_control_in_range_holds_it(oc, holder):
    blue = [unit("men", 17, 10, 4)]  # only the first two are in range
    game = drill(blue, [unit("foes", 23, 10)], objectives=[(20, 10)], foes={"oc": oc})
    assert objectives.levels(game.state, "objective-1") == {"blue": 2, "red": oc}
    assert game.state.holders.get("objective-1") == holder


@pytest.mark.parametrize(("abilities", "holder"), [([], ""), (["objective-secured"], "blue")])
def test_control_changes_at_the_end_of_a_phase(abilities, holder):
    game = drill(MAN, FOE, objectives=[(13, 10)], men=having(*abilities))
    game.move("B1", -5)
    assert game.state.holders == {"objective-1": "blue"}
    game.reach("shooting")
    assert game.state.holders == {"objective-1": holder}


def test_a_secured_objective_is_kept_only_until_it_is_taken():
    game = drill(
        MAN, [unit("foes", 21, 10)], objectives=[(13, 10)], men=having("objective-secured")
    )
    game.move("B1", -5)
    game.move("R1", -5)
    game.reach("movement", "red", 2)
    game.move("R1", 6)
    game.reach("shooting", "red", 2)
    assert [e["side"] for e in game.events("marker")] == ["", "blue", "red", ""]


def thinned(count, hits, dice, red=(), **keys):
    """Red's Movement phase, after its unit has lost some wounds."""
    red = [unit("foes", 21, 10, count), *red]
    game = drill(MAN, red, gun=SURE | {"attacks": hits}, **keys)
    game.shoot("B1", "R1", dice=[4] * hits + dice)
    game.reach("movement", "red")
    assert not game.dice
    return game


@pytest.mark.parametrize(
    ("count", "wounds", "hits", "dice", "shocked"),
    [
        (4, 1, 2, [], False),
        (5, 1, 3, [3, 4], False),
        (5, 1, 3, [3, 3], True),
        (1, 4, 2, [], False),
        (1, 4, 3, [1, 1], True),
        (2, 4, 7, [], False),
    ],
)
def test_a_unit_below_half_strength_tests_on_two_dice(count, wounds, hits, dice, shocked):
    assert ("R1" in thinned(count, hits, dice, foes={"wounds": wounds}).state.shocked) == shocked


def test_the_best_leadership_counts():
    game = thinned(4, 3, [2, 3], [unit("hero", 21, 18, leads="R1")], hero={"leadership": 5})
    assert (game.last("tested")["needs"], game.state.shocked) == (5, set())


def test_a_shocked_unit_holds_nothing_until_its_next_command_phase():
    game = thinned(3, 2, [1, 1], objectives=[(24, 14)])
    game.reach("movement", turn=2)
    assert (game.state.shocked, game.state.holders) == ({"R1"}, {"objective-1": ""})
    game.dice += [6, 6]
    game.reach("movement", "red", 2)
    assert (game.state.shocked, game.state.victory_points["red"]) == (set(), 1)


@pytest.mark.parametrize(("dice", "uses"), [([1, 1], 0), ([6, 6], 1)])
def test_no_stratagem_helps_a_shocked_unit_but_it_still_shoots(dice, uses):
    game = thinned(3, 2, dice, options={"stratagems": ["core"]}, rest=1)
    game.wants("core/command-re-roll")
    game.move("R1", 0)
    assert may(game, "shooter") == ["R1"]
    game.shoot("R1", "B1")
    assert len(game.events("rerolled")) == uses

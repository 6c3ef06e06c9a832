"""A file overrides each figure that the books leave out, and the ruling follows."""

import pytest

from terrain import FileError
from tests.sim.epic1.advanced.staging import fire, hidden, markers, ready, rhinos, set_up
from tests.sim.epic1.titans.cups import deployed, put
from tests.sim.epic1.titans.staging import facing_off, titan, turn
from tests.sim.harness import Game, Skirmish, block, built_in, raider


@pytest.mark.parametrize(("height", "fallen"), [(None, 0.5), ("1in", 2.54), (9, 6)])
def test_rubble_is_as_high_as_a_file_says_but_no_higher_than_its_building(height, fallen):
    options = {"rubble_height": height} if height else {}
    rebel = [raider(60, 30, 180) + raider(60, 37, 180)]
    game = ready("vortex-missile", rebel, terrain=[block(40, 27, 43, 33)], options=options)
    fire(game, (39, 30), 4, 1)
    assert game.state.table.features[0].height == pytest.approx(fallen)
    assert game.ruling("R1a", "SwL", "I1a").can_fire == (fallen < 1.2)  # a Land Raider's height


@pytest.mark.parametrize(("options", "aboard"), [({}, False), ({"spy_reach": "1in"}, True)])
def test_how_near_the_spy_must_be(options, aboard):
    """The base ends at x = 86, and the building starts at 88."""
    put(game := deployed("rescue-mission", options=options), "I1", 83, 52)
    for _ in range(2):
        with turn(game):
            pass
    assert bool(game.events("spy-aboard")) == aboard


@pytest.mark.parametrize(("arrows", "y"), [("clockwise", 35.2), ("anticlockwise", 24.8)])
def test_which_way_the_deviation_arrows_are_numbered(arrows, y):
    """Arrow 1 points west, and 6 cm along arrow 2 is 3 west and 5.2 to one side."""
    game = ready("stasis-missile", [rhinos(90, 10)], options={"deviation_arrows": arrows})
    fire(game, (60, 30), 1, 2, 3, 3)
    assert markers(game, "stasis") == [(57, y)]


@pytest.mark.parametrize(("options", "half"), [({}, 1.1), ({"counter_margin": "1cm"}, 1.5)])
def test_the_width_of_a_hidden_counter(options, half):
    game = set_up([raider(10, 30)], [hidden()], [(60, 30), (60, 5)], options=options)
    assert max(game.last("marker")["outline"]) == pytest.approx([half, half])


@pytest.mark.parametrize(("least", "allowed"), [(0.25, True), (0.26, False)])
def test_the_open_ground_that_an_ambush_must_leave(least, allowed):
    """A quarter of a circle about the table's corner is on the table."""
    game = Game(built_in("the-trap", table={}, options={"least_open_ground": least}), [6, 1])
    game.answer("south")
    assert game.battle.decision.allows((0, 0)) == allowed


@pytest.mark.parametrize(
    ("mount", "y", "arc"),
    [
        ("left_carapace", 65, "front"),
        ("left_arm", 65, "arm_out"),
        ("left_arm", 5, "arm_across"),
        ("right_arm", 65, "arm_across"),
    ],
)
def test_a_titans_arcs(mount, y, arc):
    """The target is 30 cm off to one side and 12 ahead: 68.2° round, and its base 5.3° less."""
    for degrees, bears in ((62, False), (64, True)):
        arcs = {"front": 10, "arm_across": 10, "arm_out": 10} | {arc: degrees}
        game = Skirmish(
            [titan("mine", 20, 35)],
            [titan("mine", 32, y)],
            titans={"mine": {mount: ["las-cannon"], "shields": 0}},
            hulls={"warlord": {"arcs": arcs}},
            table={"depth": 70},
        )
        assert (game.ruling("I1", mount.replace("_", "-"), "R1").verdict != "out of arc") == bears


@pytest.mark.parametrize(
    "options",
    [{"rubble_height": 0}, {"spy_reach": -1}, {"counter_margin": "1in"}, {"least_open_ground": 60}],
)
def test_a_figure_that_could_not_be_played_is_refused(options):
    with pytest.raises(FileError, match=f"options.{next(iter(options))}"):
        facing_off(options=options)

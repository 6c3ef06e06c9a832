"""An overlap is refused with the least shift that would end it."""

import pickle

import pytest
import shapely

import sim
from geometry import Board, Obstacles, Pose, Shapes
from sim.engine.overlaps import OverlapError

ELL = shapely.Polygon([(0, 0), (10, 0), (10, 4), (4, 4), (4, 10), (0, 10)])
OUTLINES = Shapes([shapely.box(-2, -1, 2, 1), shapely.Point(0, 0)], radii=[0, 1])
BOX, DISC = 0, 1


@pytest.mark.parametrize(
    ("model", "pose", "obstacle", "amount"),
    [
        (BOX, Pose(11.7, 2), 0, "0.30"),
        (BOX, Pose(10.7, 2, 90), 0, "0.30"),
        (BOX, Pose(5.7, 4.6), 0, "0.50"),  # out of the inner corner: 0.3 across and 0.4 up
        (DISC, Pose(7, 2.5), 0, "2.50"),  # wholly inside
        (DISC, Pose(10.3, 4.4), 0, "0.50"),
        (DISC, Pose(10.999, 2), 0, "under 0.01"),
        (DISC, Pose(30, 32.75), None, "0.25"),
    ],
)
def test_the_amount(model, pose, obstacle, amount):
    board = Board(Obstacles([ELL]), OUTLINES, [BOX, DISC, BOX])
    board.place(2, Pose(30, 30, 90))
    error = OverlapError("Rule", "A overlaps B", board.layout, model, pose, obstacle, 2)
    board.place(2, Pose(50, 50))
    assert str(error) == str(pickle.loads(pickle.dumps(error))) == f"Rule: {error.fault}"
    assert error.fault == f"A overlaps B by {amount} cm"


@pytest.mark.parametrize(("game", "card"), [("epic1", "tactical"), ("epic2", "guard-tactical")])
def test_a_nudge_into_a_wall_or_a_model_says_by_how_much(game, card):
    wall = {"id": "wall", "kind": "wall", "outline": [[20, 0], [22, 0], [22, 30], [20, 30]]}
    models = [{"id": id, "card": card, "at": [x, 10]} for id, x in (("A", 15), ("B", 10))]
    table = {"width": 60, "depth": 40, "terrain": [wall | {"height": 3}]}
    scene = sim.scene({"version": 1, "game": game, "table": table, "models": models})
    # A stand is 2 cm square.
    with pytest.raises(sim.IllegalAnswerError, match=r"overlaps wall by 0\.40 cm"):
        scene.nudged("A", 4.4, 0)
    with pytest.raises(sim.IllegalAnswerError, match=r"overlaps .*B by 0\.70 cm"):
        scene.nudged("A", -3.7, 0)

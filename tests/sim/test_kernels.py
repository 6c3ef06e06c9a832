"""The games' kernels: working memory changes no answer, and nothing is cut off or doubled."""

import numpy as np
import pytest
from shapely import Point, box

from geometry import Board, Obstacles, Pose, Shapes, batches, cross_building, t_building
from geometry.batches import with_scratch
from sim import library
from sim.games.epic1.kernels.walks import cost_of
from sim.games.epic2.kernels import kinds, moving, sight
from tests.sim.harness import Skirmish, block, raider, rhino


class Cramped:
    """Stands for a thread whose every call starts with too small a scratch."""

    def __init__(self):
        self._waiting = []

    @property
    def scratch(self):
        return self._waiting.pop() if self._waiting else batches._new_scratch(2)

    @scratch.setter
    def scratch(self, larger):
        self._waiting.append(larger)


@pytest.mark.parametrize(
    ("name", "turns"),
    [("proving-ground", 3), ("the-trap-infantry", 2), ("god-machines", 1), ("tomb", 1)],
)
def test_a_battle_is_the_same_however_often_a_kernel_starts_over(name, turns, monkeypatch):
    expected = library.play(name, 1, last_turn=turns).record.events
    monkeypatch.setattr(batches, "_local", Cramped())
    assert library.play(name, 1, last_turn=turns).record.events == expected


def layout_of(*pieces, height=1.0):
    return Board(Obstacles(pieces, heights=height), Shapes(Point(0, 0), 0.5), [0]).layout


@pytest.mark.parametrize(
    ("heaps", "rough"),
    [
        ([box(8, -2, 9, 2), box(2, -2, 6, 2)], 5),
        ([box(4, -2, 8, 2), box(2, -2, 6, 2)], 6),
        ([box(2, -2, 8, 2), box(3, -1, 4, 1), box(5, -1, 9, 1)], 7),
        ([box(2, -4, 6, 0), box(2, 0, 6, 4)], 4),
    ],
    ids=["apart", "overlapping", "one within another", "along a shared wall"],
)
def test_rubble_counts_double_and_no_more(heaps, rough):
    cost = with_scratch(cost_of, layout_of(*heaps), np.arange(len(heaps)), 0j, 20 + 0j)
    assert cost == pytest.approx(20 + rough)


@pytest.mark.parametrize(
    ("wood", "start", "end"),
    [
        (t_building(), -20 + 0j, 20 + 0j),
        (cross_building(), 1.5 - 20j, 1.5 + 20j),
        (cross_building(), -20 + 1.5j, 20 + 1.5j),
    ],
)
def test_a_run_along_a_seam_in_slow_ground_pays_for_it_once(wood, start, end):
    gait = (kinds.SLOW, 0), (kinds.SLOW, 0), False, 99 + 99j
    run = with_scratch(moving.run, layout_of(wood, height=kinds.SLOW), 0, gait, start, 1 + 0j, end)
    assert run[3] == pytest.approx(40 + 9)


def test_every_piece_under_a_point_is_listed(monkeypatch):
    monkeypatch.setattr(batches, "_local", Cramped())
    hills = Shapes([box(-n, -n, n, n) for n in range(1, 6)])
    assert with_scratch(sight.list_holding, hills.packed, 0j) == 5


@pytest.mark.parametrize(("height", "verdict"), [(6, "blocked"), (0.5, "in cover")])
def test_a_ruling_names_every_piece_in_the_way(height, verdict):
    walls = [block(x, 20, x + 0.5, 40, height) for x in range(25, 65)]
    ruling = Skirmish([raider(20, 30)], [rhino(70, 30)], terrain=walls).ruling("I1a", "SwL", "R1a")
    assert ruling.verdict == verdict
    assert ruling.in_the_way == tuple(f"t{n}" for n in range(1, 41))


def test_every_pair_of_enemies_in_contact_is_listed(monkeypatch):
    def pairs(scratch):
        return scratch.found[: sight.list_contacts(scratch, board.layout, 0.1)].reshape(-1, 2)

    monkeypatch.setattr(batches, "_local", Cramped())
    board = Board(Obstacles([]), Shapes(Point(0, 0), 0.5), [0] * 9)
    for n in range(9):
        board.place(n, Pose(n, 0), kinds.LOW[n % 2])
    assert with_scratch(pairs).tolist() == [[n, n + 1] for n in range(8)]

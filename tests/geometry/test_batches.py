"""Threads and working memory change no answer."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import pytest
from shapely import Point, box

from geometry import Obstacles, Sight, batches, gap, set_threads
from geometry.kernels.layout import ScratchFullError
from tests.geometry.reference import packed
from tests.geometry.scenes import Scene, seeds


@pytest.fixture(scope="module")
def ask():
    scene = Scene("random", 1)
    walls = packed([scene.wall(5, 15) for _ in range(9)], Obstacles)
    a, b = (packed([scene.model(x, 0, 9) for _ in seeds(200)]) for x in (-20, 20))
    segments, arc = scene.rng.uniform(-15, 15, (100, 4)), scene.arc(5)
    return lambda: [
        walls.sight(a, b).tolist(),
        walls.evidence(a, b, arcs=arc),
        walls.blocks(segments).tolist(),
        gap(a, b).tolist(),
        gap(a, b, arcs=arc).tolist(),
    ]


@pytest.fixture
def eager_threads(monkeypatch):
    monkeypatch.setattr(batches, "_WORTH_A_THREAD", 1)
    before = set_threads(3)
    yield
    set_threads(before)


@pytest.mark.usefixtures("eager_threads")
def test_many_threads_answer_as_one_does(ask):
    shared = ask()
    with ThreadPoolExecutor(2) as callers:
        together = list(callers.map(lambda _: ask(), range(2)))
    set_threads(1)
    assert [shared, *together] == [ask()] * 3


@pytest.mark.usefixtures("eager_threads")
def test_a_failure_in_one_share_reaches_the_caller():
    def work(first, stop):
        if first <= 70 < stop:
            raise KeyError(70)

    with pytest.raises(KeyError):
        batches.in_shares(100, 1e6, work)


def test_there_is_at_least_one_thread():
    with pytest.raises(ValueError, match="at least 1"):
        set_threads(0)


@pytest.mark.usefixtures("eager_threads")
def test_the_number_of_threads_may_be_any_kind_of_whole_number():
    set_threads(np.int8(2))
    shares = batches.in_shares(1000, 1e6, range)
    assert [n for share in shares for n in share] == list(range(1000))


def test_a_scratch_that_was_grown_in_vain_is_given_back(monkeypatch):
    def insatiable(scratch):
        raise ScratchFullError

    monkeypatch.setattr(batches, "_local", threading.local())
    monkeypatch.setattr(batches, "_LARGEST_SCRATCH", 10_000)
    with pytest.raises(MemoryError, match="too intricate"):
        batches.with_scratch(insatiable)
    assert batches.with_scratch(lambda scratch: len(scratch.pieces)) < 10_000


@pytest.mark.parametrize("size", [1, 2, 3, 7])
def test_a_scratch_that_starts_too_small_grows(ask, monkeypatch, size):
    expected = ask()
    monkeypatch.setattr(batches._local, "scratch", batches._new_scratch(size))
    assert ask() == expected
    assert len(batches._local.scratch.pieces) > size


@pytest.mark.skipif(numba.config.DISABLE_JIT, reason="too slow as plain Python")
def test_more_walls_in_the_way_than_a_scratch_first_holds():
    posts = [box(x, -0.01, x + 0.001, 0.01) for x in np.linspace(2, 8, 1100)]
    assert Obstacles(posts).sight(Point(0, 0), box(10, -1, 11, 1))[0] == Sight.PARTIAL

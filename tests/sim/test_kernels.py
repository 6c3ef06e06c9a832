"""The games' kernels: working memory changes no answer, and no ground is counted twice."""

import pytest

from geometry import batches
from sim import library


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

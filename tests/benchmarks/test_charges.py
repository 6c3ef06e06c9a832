"""The benchmark of charges runs. Nothing here asserts a speed or a rate."""

import re

from benchmarks import charges


def test_every_position_is_counted(capsys, monkeypatch):
    monkeypatch.setattr(charges, "brute_force", lambda state, errand: False)
    charges.main(3)
    counts = re.findall(r"^\d target: .*: (\d+)$", capsys.readouterr().out, re.M)
    assert sum(map(int, counts)) == 3

"""The benchmark of the search for charges, on a few positions."""

import pytest

from benchmarks import charges


@pytest.mark.slow
def test_brute_force_confirms_the_search(capsys):
    charges.main(3)
    told = capsys.readouterr().out
    assert "control: brute force agrees: 1" in told
    assert "only by brute force" not in told

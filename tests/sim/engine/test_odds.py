import pytest
from icepool import d6

from sim.engine.odds import contest


@pytest.mark.parametrize("against", [1, 2, 3])
@pytest.mark.parametrize("lead", range(-11, 12))
def test_the_odds_of_a_contest_are_icepools(lead, against):
    sign = (2 @ d6 + lead - against @ d6).sign()
    expected = [sign.probability(n) for n in (1, 0, -1)]
    assert contest(lead, 2, against) == pytest.approx(expected, abs=1e-12)

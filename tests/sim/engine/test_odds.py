import pytest
from icepool import d, d6

from sim.engine.odds import contest, sums


@pytest.mark.parametrize(("dice", "against"), [(2, 1), (2, 2), (2, 3), (9, 7)])
@pytest.mark.parametrize("lead", range(-11, 12))
def test_the_odds_of_a_contest_are_icepools(lead, dice, against):
    sign = (dice @ d6 + lead - against @ d6).sign()
    expected = [sign.probability(n) for n in (1, 0, -1)]
    assert contest(lead, dice, against) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(("dice", "sides", "plus"), [(1, 6, 0), (2, 3, 1), (5, 6, 3)])
def test_the_odds_of_each_total_are_icepools_from_the_least_up(dice, sides, plus):
    throw, found = dice @ d(sides) + plus, sums(dice, sides, plus)
    assert list(found) == list(throw.outcomes())
    assert list(found.values()) == pytest.approx(throw.probabilities(), abs=1e-12)

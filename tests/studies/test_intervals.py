import math
import random
from dataclasses import astuple

import pytest

from sim.studies.intervals import Sample


def sample(*groups):
    """Each group is so many seeds with one score in so many battles."""
    made = Sample()
    for seeds, score, battles in groups:
        for _ in range(seeds):
            made.add(score, battles)
    return made


# Textbook values of the score interval, to four places.
@pytest.mark.parametrize(
    ("wins", "battles", "low", "high"),
    [(81, 263, 0.2553, 0.3662), (15, 148, 0.0624, 0.1605), (0, 20, 0, 0.1611), (29, 29, 0.883, 1)],
)
@pytest.mark.parametrize("copies", [1, 2])
def test_a_rate_is_wilsons_and_a_repeated_battle_adds_nothing(wins, battles, low, high, copies):
    rate = sample((wins, copies, copies), (battles - wins, 0, copies)).rate()
    assert astuple(rate) == pytest.approx((wins / battles, low, high), abs=6e-5)


def test_unrelated_battles_of_a_seed_count_in_full():
    paired = sample((25, 2, 2), (50, 1, 2), (25, 0, 2)).rate()
    assert paired == sample((100, 1, 1), (100, 0, 1)).rate()


def test_a_rate_agrees_with_the_edge_when_the_better_commander_wins_from_either_seat():
    # The first player won both battles of 50 seeds, and neither of 30. A bootstrap over seeds
    # gives the rate a standard error of sqrt(80 - 500 * 0.04**2) / 1000.
    rate = sample((50, 2, 2), (420, 1, 2), (30, 0, 2)).rate()
    edge = sample((50, 2, 2), (420, 0, 2), (30, -2, 2)).difference()
    half = 1.96 * math.sqrt(80 - 500 * 0.04**2) / 1000
    assert (rate.low, rate.high) == pytest.approx((0.52 - half, 0.52 + half), abs=4e-4)
    assert (2 * rate.low - 1, 2 * rate.high - 1) == pytest.approx((edge.low, edge.high), abs=4e-4)


@pytest.mark.parametrize("seeds", [5, 30, 100])
@pytest.mark.parametrize("chances", [(1, 0), (0.99, 0.05), (0.95, 0.15), (0.8, 0.02), (0.6, 0.4)])
def test_a_rate_covers_the_truth_when_a_seeds_battles_go_opposite_ways(seeds, chances):
    first, second = chances
    neither, both, covered = (1 - first) * (1 - second), first * second, 0
    for twos in range(seeds + 1):
        for noughts in range(seeds - twos + 1):
            ones, ways = seeds - twos - noughts, math.comb(seeds - twos, noughts)
            chance = math.comb(seeds, twos) * ways * both**twos * neither**noughts
            if (chance := chance * (1 - both - neither) ** ones) > 1e-6:
                rate = sample((twos, 2, 2), (ones, 1, 2), (noughts, 0, 2)).rate()
                covered += chance * (rate.low <= sum(chances) / 2 <= rate.high)
    assert covered > 0.93


@pytest.mark.parametrize(("gains", "losses"), [(12, 5), (0, 0), (40, 0), (0, 40)])
def test_a_difference_is_bonett_and_prices(gains, losses):
    up, down = (gains + 1) / 42, (losses + 1) / 42
    half = 1.959964 * math.sqrt((up + down - (up - down) ** 2) / 42)
    expected = (gains - losses) / 40, max(up - down - half, -1), min(up - down + half, 1)
    found = sample((gains, 1, 1), (losses, -1, 1), (40 - gains - losses, 0, 1)).difference()
    assert astuple(found) == pytest.approx(expected, abs=1e-6)
    assert found.high - found.low > 0.1


@pytest.mark.parametrize("shared", [0, 0.6, 1])
@pytest.mark.parametrize(("base", "variant"), [(0.5, 0.6), (0.08, 0.08), (0.3, 0.95)])
def test_intervals_cover_the_truth_however_alike_a_seeds_battles_are(shared, base, variant):
    rng, trials, rates, differences = random.Random(1), 600, 0, 0
    for _ in range(trials):
        rate, change = Sample(), Sample()
        for battles in [2] * 30 + [1]:
            luck = rng.random()
            rolls = [luck if rng.random() < shared else rng.random() for _ in range(2 * battles)]
            wins = sum(roll < base for roll in rolls[:battles])
            rate.add(wins, battles)
            change.add(sum(roll < variant for roll in rolls[battles:]) - wins, battles)
        rates += rate.rate().low <= base <= rate.rate().high
        differences += change.difference().low <= variant - base <= change.difference().high
    # 95%, less three standard errors of so many trials.
    assert min(rates, differences) / trials > 0.923

"""Damaged data is taken or refused, and nothing else happens."""

from itertools import count

import pytest

from tests.bad_input.readers import TRIALS, attempt
from tests.effort import EFFORT

TRIES = {"table": 30, "map": 60, "roster": 6, "study": 6, "orders": 1}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("reader", TRIALS)
def test_damaged_data_is_taken_or_refused(reader, tmp_path):
    """It goes on until it has seen both, or a reader that refuses everything would pass."""
    least, outcomes = EFFORT * TRIES.get(reader, 3), set()
    for seed in count():
        outcomes.add(attempt(reader, seed, tmp_path, print))
        if seed >= least and len(outcomes) == 2:
            break
        assert seed < least + 40, f"every file was {'taken' if True in outcomes else 'refused'}"

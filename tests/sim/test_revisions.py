"""`replay` can only say that the rules have been revised if each game counts its revisions."""

from pathlib import Path

import pytest

import sim
from sim.games import game_named

RECORDS = sorted((Path(__file__).parents[1] / "released" / "v1").glob("*.jsonl"))


@pytest.mark.parametrize("path", RECORDS, ids=lambda path: path.stem)
def test_a_game_whose_old_record_no_longer_stands_has_raised_its_revision(path):
    record = sim.Record.read(path)
    revised = game_named(record.header["game"]).revision > record.header["rules_revision"]
    assert revised or sim.replay(record) is None

"""Reading records, and replaying ones that have been changed."""

import copy

import pytest

from sim import library
from sim.engine.records import Record
from terrain import FileError
from tests.sim.harness import Skirmish, duel, raider, rhino


@pytest.fixture(scope="module")
def whole():
    game = duel(40)
    game.orders(I1="advance")
    game.move(I1a=[0, 12])
    game.fire("I1a", SwL="R1a", dice=[4, 1, 6])
    return game.battle.record


@pytest.fixture
def record(whole):
    return copy.deepcopy(whole)


def find(record, event, **fields):
    """An event's line in the file, and the event."""
    wanted = {"event": event, **fields}.items()
    return next((n, each) for n, each in enumerate(record.events, 2) if wanted <= each.items())


def test_a_record_replays_whatever_its_wording(record):
    find(record, "fired")[1]["text"] = "Boom."
    assert library.replay(record) is None


@pytest.mark.parametrize(
    ("event", "change", "what"),
    [
        ("fired", {"needs": 3}, "needs is 3 in the record, but 4 by the rules"),
        ("fired", {"range": 28.1}, "range is 28.1 in the record, but 28.0 by the rules"),
        ("fired", {"rolls": [3, 1]}, "dice[0] is 4 in the record, but 3 by the rules"),
        ("ended", {"winner": "rebel"}, 'winner is "rebel" in the record, but "imperial"'),
    ],
)
def test_replay_names_the_first_difference(record, event, change, what):
    line, entry = find(record, event)
    entry.update(change)
    difference = library.replay(record)
    assert difference.line == line
    assert what in difference.what


def test_replay_refuses_an_illegal_answer(record):
    line, entry = find(record, "decided", topic="move")
    entry["answer"][0][1][-1][0] += 5
    assert str(library.replay(record)).startswith(
        f"line {line}: turn 1, decided: the answer is illegal"
    )


def test_replay_notices_a_missing_end_and_events_after_it(record):
    ending = record.events.pop()
    assert "stops before a 'ended'" in library.replay(record).what
    record.events.extend([ending, ending])
    assert "already over" in library.replay(record).what


def test_replay_notices_a_changed_table(record):
    record.header["table"]["width"] = 90
    assert library.replay(record).line == 1


def test_one_sides_copy_cannot_be_replayed(record):
    with pytest.raises(FileError, match="one side's copy"):
        library.replay(record.seen_by("rebel"))


def test_a_record_keeps_a_card_that_takes_a_built_in_name():
    game = Skirmish([raider(20, 30)], [rhino(50, 30)], cards={"land-raider": {"like": "rhino"}})
    assert library.replay(game.battle.record) is None


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[:-20], r"line \d+ is cut short"),
        (lambda text: "", "is not a Hulldown record"),
        (lambda text: text.replace('"version":1', '"version":2', 1), "version 1, not 2: upgrade"),
        (lambda text: text.replace('"model":"I1a"', '"model":"I9a"'), "unknown model 'I9a'"),
        (lambda text: text.replace('"rolls":[4,1]', '"rolls":[7,1]'), r"line \d+: rolls\[1\]"),
    ],
)
def test_a_damaged_file_is_refused_by_line(record, tmp_path, spoil, message):
    path = tmp_path / "battle.jsonl"
    path.write_text(spoil(str(record)), encoding="utf-8")
    with pytest.raises(FileError, match=f"battle.jsonl: .*{message}"):
        Record.read(path)

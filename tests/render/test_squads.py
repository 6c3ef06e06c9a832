"""A battle between squads is drawn and told unit by unit, in inches."""

import re

import pytest
from matplotlib.text import Text

from sim import render
from sim.render.films import Film
from sim.render.telling import story
from tests.sim.wh40k.harness import Skirmish, piece, unit


@pytest.fixture(scope="module")
def record():
    blue = [unit("intercessors", 10, 10, 2, floor=1), unit("marshal", 10, 14, leads="B1")]
    red = [unit("warboss", 30, 10), unit("boyz", 50, 30, 5)]
    ruin = piece("ruins", 8, 1, 18, 13, 6, id="chapel")
    game = Skirmish(blue, red, terrain=[ruin], objectives=[(40, 40), (10, 17)], rest=1)
    game.wants("waaagh")
    game.shoot("B1", "R1", "bolt-rifle", dice=[5] * 8 + [6])
    game.reach("command", "red")
    game.move("R2", -3)
    return game.battle.record


def test_a_snapshot_names_units_wounds_floors_and_holders(record):
    words = [each.get_text() for each in render.snapshot(record, 1).findobj(Text)]
    for wanted in ('Intercessors B1 + Marshal ↑3"', "Warboss R1 5/6W", "chapel · 2 floors"):
        assert wanted in words
    assert "0 victory points, 2 command points, holding objective 2" in words
    assert {"M", "1", "2"} <= set(words)


def test_the_story_is_in_inches_and_ends_each_sentence_once(record):
    told = story(record)
    assert "Boyz R2 moves to about (47.0, 30.0)." in told
    assert "Waaagh!, by red.\n" in told
    assert not re.search(r"\bcm\b|[!?.]\.", told)


def test_a_volley_is_told_before_what_comes_of_it():
    red = [unit("boyz", 20, 10, 1), unit("boyz", 50, 30, 5)]
    game = Skirmish([unit("intercessors", 10, 10, 1)], red, rest=1)
    game.shoot("B1", "R1", "bolt-rifle", dice=[5] * 8)
    record = game.battle.record
    kinds = [event["event"] for event in record.events]
    assert kinds.index("wiped-out") < kinds.index("volley")
    for lines in (
        [line.strip() for line in story(record).splitlines()],
        [event["text"] for event in record.story()],
        [line["text"] for step in Film.of(record)["steps"] for line in step["lines"]],
    ):
        assert lines.count("Boyz R1 is destroyed.") == 1
        assert lines[lines.index("Boyz R1 is destroyed.") - 1].endswith("1 slain.")

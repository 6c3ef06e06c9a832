from pathlib import Path

import pytest

# The right las-cannon's front corners are at x = 10.4, y = 8.9 and 9.2. The Rhino's tail is at
# x = 40.4, so the range is 30 cm exactly: the last of short range.
AT_THE_LIMIT = """
version = 1
game = "epic1"
models = [
    { id = "A", card = "land-raider", at = [10, "100mm"] },
    { id = "B", card = "rhino", at = [41.45, 9] },
]
"""


def right_gun(answer):
    return next(weapon for weapon in answer["weapons"] if weapon["mount"] == "SwR")


def test_a_nudge_of_a_millimetre_crosses_a_range_band(hulldown):
    Path("s.toml").write_text(AT_THE_LIMIT)
    asked = ("measure", "s.toml", "--from", "A", "--to", "B")
    before = right_gun(hulldown.json(*asked))
    after = right_gun(hulldown.json(*asked, "--nudge", "B,1mm,0"))
    assert (before["range"], before["range_margin"], before["needs"]) == (30, 0, 4 - 1)
    assert (after["range"], after["range_margin"], after["needs"]) == (30.1, 29.9, 6 - 1)
    assert "0.10 cm beyond short" in hulldown(*asked, "--nudge", "B,1mm,0").stdout


@pytest.mark.parametrize(
    "question",
    ["--from A --to B", "--from A", "--template burst --to B", "--template flame --at 30,5,45"],
)
def test_each_question_is_drawn(hulldown, question):
    assert hulldown.json("measure", "scene", *question.split(), "-o", "r.png")
    assert Path("r.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("", "The models are: A, B, C"),
        ("--from a1", "unknown model 'a1'"),
        ("--from A --to A", "itself"),
        ("--from A --turn 2", "no turns"),
        ("--from A --at 1,2", "--template"),
        ("--template burts --to B", "did you mean 'burst'?"),
        ("--template 0 --to B", "above 0"),
        ("--template burst", "either --at"),
        ("--template burst --at 1", "X,Y"),
        ("--template flame --at 1,2,nan", "--at"),
        ("--template flame --at 1,2", "needs a facing"),
        ("--from A --nudge A,16,7", "A overlaps chapel"),
        ("--from A --nudge Z,1,1", "unknown model 'Z'"),
    ],
)
def test_a_bad_question_is_refused(hulldown, question, message):
    assert message in hulldown.refusal("measure", "scene", *question.split())


def test_a_decimal_comma_in_a_nudge_is_explained(hulldown):
    refusal = hulldown.refusal("measure", "scene", "--from", "A", "--nudge", "B,0,1,5mm")
    assert "'5mm' comes after X and Y, but is not degrees: a decimal takes a point" in refusal

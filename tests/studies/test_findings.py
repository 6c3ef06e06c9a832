"""Sums, comparisons, spreadsheets and charts of battles whose outcomes are made up."""

import csv
import shlex

import pytest
from matplotlib.text import Text

from sim import render
from sim.studies import spreadsheets
from sim.studies.charts.comparison import comparison_picture
from sim.studies.charts.maps import maps_picture
from sim.studies.charts.results import results_picture
from sim.studies.comparisons import compared, stand_ins
from sim.studies.findings import Findings
from sim.studies.outcomes import Deeds, Outcome, Unit


def outcomes(plan, winners, sides=("red", "blue")):
    """A letter for each battle: r, b, d for a draw at the turn limit, or x for a failure."""
    made = []
    for battle, letter in enumerate(winners):
        seed, swapped = plan.seat(battle)
        facts = {
            "winner": dict(zip("rb", sides, strict=True)).get(letter),
            "ended": "turn-limit" if letter == "d" else "victory",
            "turns": battle + 1,
            "first_player": sides[0],
            "points": {sides[0]: -5},
            "units": [(Unit(sides[0], "land-raider"), Deeds(2, 1, 0, battle % 2, 4, 2, 1))],
            "deaths": {sides[0]: [(3.2, 29.9), (40.4, -0.3)]},
        }
        facts = {"failure": "=boom"} if letter == "x" else facts
        made.append(Outcome(battle=battle, seed=seed, swapped=swapped, **facts))
    return made


def test_the_sums_of_seven_swapped_battles(plan):
    made = plan(seed=10, commanders=["tactician", "random"], swap=True)
    found = Findings(made, outcomes(made, "rbrrdxb"), ["my file.toml"])
    summary = found.summary()
    assert (summary.battles, summary.wins) == (7, {"red": 3, "blue": 2})
    assert (summary.draws, summary.failed, summary.turn_limit) == (1, 1, 1)
    assert summary.commander_wins == [3, 2]
    assert summary.rates["wins:red"].value == 3 / 6
    assert summary.rates["first-player-edge"].value == pytest.approx((3 - 2) / 6, abs=1e-6)
    assert (summary.turns.mean, summary.turns.median) == (pytest.approx(22 / 6), 3.5)
    red, blue = summary.units
    assert (red.kills, red.losses, red.idle_share, blue.fielded) == (6, 2, 0.25, 0)
    named = {odd.why: shlex.split(odd.replay)[2:] for odd in summary.odd_battles}
    assert named == {
        "failed": ["my file.toml", "--seed", "12", "--commanders", "random,tactician"],
        "turn-limit": ["my file.toml", "--seed", "12", "--commanders", "tactician,random"],
        "longest": ["my file.toml", "--seed", "13", "--commanders", "tactician,random"],
        "shortest": ["my file.toml", "--seed", "10", "--commanders", "tactician,random"],
    }
    assert list(spreadsheets.places(found))[1:] == [
        ["red", 39.75, 0.25, 0.5, "cm", 6, 0],
        ["red", 3.25, 29.75, 0.5, "cm", 6, 0],
    ]
    assert [piece["id"] for piece in found.terrain] == ["hall"]


def test_a_commanders_wins_follow_it_to_the_other_seat(plan):
    made = plan(swap=True)
    summary = Findings(made, outcomes(made, "rbrbr"), []).summary()
    assert (summary.wins, summary.commander_wins) == ({"red": 3, "blue": 2}, [5, 0])


def test_a_seed_played_twice_alike_narrows_no_interval(plan):
    once, twice = plan(), plan(swap=True)
    rates = [
        Findings(made, outcomes(made, winners), []).summary().rates
        for made, winners in ((once, "rrbrd"), (twice, "rrrrbbrrdd"))
    ]
    for measure in ("wins:red", "draws", "first-player-edge"):
        assert rates[0][measure] == rates[1][measure]


def test_variants_are_compared_on_battles_that_both_finished(plan, skirmish):
    base = plan()
    skirmish.write_text(skirmish.read_text().replace("sides.red", "sides.green"))
    variant = plan()
    ours, theirs = outcomes(base, "rbbdrx"), outcomes(variant, "rrrdxr", ("green", "blue"))
    found = Findings(base, ours, []), Findings(variant, theirs, [])
    summary = compared(*found, zip(ours, theirs, strict=True))
    assert stand_ins(found[0].summary(), summary) == ["Red (green) takes the place of Red (red)"]
    change = summary.differences["wins:green"]
    assert (change.base, change.variant, change.value) == (1 / 4, 3 / 4, 2 / 4)
    assert summary.differences["draws"].low < 0 < summary.differences["draws"].high
    assert [(odd.seed, odd.text) for odd in summary.odd_battles if odd.why == "changed"] == [
        (1, "victory for Red in turn 2 (the base: victory for Blue in turn 2)"),
        (2, "victory for Red in turn 3 (the base: victory for Blue in turn 3)"),
    ]


def test_a_changed_battle_is_named_once_though_it_is_played_from_both_seats(plan):
    made = plan(commanders=["tactician", "tactician"], swap=True)
    ours, theirs = outcomes(made, "rrrr"), outcomes(made, "bbbb")
    found = Findings(made, ours, []), Findings(made, theirs, [])
    summary = compared(*found, zip(ours, theirs, strict=True))
    assert [odd.seed for odd in summary.odd_battles if odd.why == "changed"] == [0, 1]


@pytest.mark.parametrize(("letter", "why"), [("d", "turn-limit"), ("x", "failed")])
@pytest.mark.parametrize(("rival", "seeds"), [("tactician", [0, 1]), ("random", [0, 0])])
def test_so_is_any_other_odd_battle(plan, letter, why, rival, seeds):
    made = plan(commanders=["tactician", rival], swap=True)
    odd = Findings(made, outcomes(made, letter * 4), []).summary().odd_battles
    assert [each.seed for each in odd if each.why == why][:2] == seeds


def test_names_stay_text_in_spreadsheets_and_charts(plan, skirmish, tmp_path):
    name = r"=$\bad{$ [/b]"
    skirmish.write_text(skirmish.read_text().replace('"Red"', f"'{name}'").replace(".red", '."@r"'))
    made = plan()
    played = outcomes(made, "rxb", ("@r", "blue"))
    found = Findings(made, played, [])
    summary = compared(found, found, zip(played, played, strict=True))
    rows = [*spreadsheets.battles(found, played), *spreadsheets.rates(summary)]
    spreadsheets.write_csv(tmp_path / "all.csv", rows)
    with (tmp_path / "all.csv").open() as file:
        cells = {cell for row in csv.reader(file) for cell in row}
    assert {"'@r", "'=boom", f"Wins for {name}", "-5"} <= cells
    assert not [cell for cell in cells if cell.startswith(("=", "@"))]
    for picture in (
        results_picture(summary, found.lengths),
        maps_picture(summary, found),
        comparison_picture(summary, summary, []),
    ):
        render.png(picture)
        assert any(name in text.get_text() for text in picture.findobj(Text))


def test_a_study_in_which_all_failed_still_has_its_report(plan):
    made = plan()
    found = Findings(made, outcomes(made, "xx"), [])
    summary = found.summary()
    assert (summary.failed, summary.rates, summary.turns) == (2, {}, None)
    words = [text.get_text() for text in results_picture(summary, found.lengths).findobj(Text)]
    assert any("2 failed" in each for each in words)
    render.png(maps_picture(summary, found))

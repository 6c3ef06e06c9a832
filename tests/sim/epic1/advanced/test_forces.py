"""The rules of "Buying Your Force" and "Over the Top", and files that break them."""

from pathlib import Path

import pytest
from typer.testing import CliRunner

from sim import files
from sim.cli import app
from terrain import FileError
from tests.sim.harness import Game, scenario

RAIDERS = {"standard": "land-raider"}
ALL = dict.fromkeys(("non_standard", "elite", "hidden_set_up", "off_table_support"), True)


def bought(*detachments, options=ALL, keys=(), **rules):
    sides = {"imperial": {"points": 9000} | rules, "rebel": {"points": 400}}
    options = {"free_choice": True} | options
    return scenario(list(detachments), [RAIDERS], sides=sides, options=options, **dict(keys))


def price(*detachments, **rules):
    return bought(*detachments, **rules).bills()["imperial"].total


def refusal(*detachments, **rules):
    with pytest.raises(FileError) as error:
        bought(*detachments, **rules)
    return str(error.value)


@pytest.mark.parametrize(
    ("name", "models", "commanders", "points"),
    [
        ("tactical", ["tactical"] * 4 + ["support"] * 4, 2, 500),
        ("assault", ["assault"] * 4, 1, 300),
        ("devastator", ["devastator"] * 4, 1, 460),
        ("land-raider", ["land-raider"] * 2, 0, 400),
        ("rhino", ["rhino"] * 4, 0, 180),
        ("whirlwind", ["whirlwind"] * 4, 0, 240),
    ],
)
def test_the_standard_detachments_table(name, models, commanders, points):
    force = bought({"standard": name}, options={})
    units = [unit for unit in force.forces.units.values() if unit.side == "imperial"]
    assert [unit.card.id for unit in units] == models
    assert sum(unit.commander for unit in units) == commanders
    assert force.bills()["imperial"].total == points


def test_a_detachment_of_ones_own_costs_its_models_and_20_a_commander():
    assert price({"models": {"land-raider": 1, "rhino": 2}}) == 200 + 2 * 45
    assert price({"models": {"assault": 2, "devastator": 2}, "commanders": 2}) == 140 + 220 + 40


def test_elites_cost_double():
    assert price({"standard": "assault", "elite": True, "copies": 2}) == 1200


@pytest.mark.parametrize(
    ("counter", "points"),
    {
        "light-barrage": 100,
        "medium-barrage": 200,
        "heavy-barrage": 300,
        "blind-missile": 100,
        "haywire-missile": 100,
        "mine-dispenser": 200,
        "stasis-mine-dispenser": 200,
        "vortex-mine-dispenser": 200,
        "stasis-missile": 100,
        "vortex-missile": 300,
    }.items(),
)
def test_the_prices_of_support(counter, points):
    assert price(RAIDERS, support=[counter]) == 400 + points


def test_support_may_take_a_quarter_of_the_points_or_what_the_scenario_says():
    assert price(RAIDERS, support=["heavy-barrage"], points=1200) == 700
    assert "costs 300 points, limit 299" in refusal(RAIDERS, support=["heavy-barrage"], points=1199)
    assert price(RAIDERS, support=["heavy-barrage"], points=700, support_limit=300) == 700
    assert "limit 200" in refusal(RAIDERS, support=["heavy-barrage"], support_limit=200)


@pytest.mark.parametrize(
    ("over", "loses_on"),
    [(1, 6), (20, 6), (21, 5), (40, 5), (41, 4), (50, 4), (51, 3), (60, 3), (61, 2), (70, 2)],
)
def test_the_over_the_top_table(over, loses_on):
    force = bought(RAIDERS, RAIDERS, points=800 - over)
    assert Game(force, [loses_on - 1]).asked[0] == "set-up"
    assert Game(force, [loses_on]).asked[0] == "strike-off"


@pytest.mark.parametrize("die", range(1, 7))
def test_example_e11_55_points_over_loses_a_chosen_detachment_on_3(die):
    game = Game(
        bought(RAIDERS, {"standard": "rhino"}, points=525, keys={"victory": "points"}), [die]
    )
    if die >= 3:
        game.answer("I2")
    game.end_turn()
    assert len(game.state.units_of("imperial")) == (2 if die >= 3 else 6)
    game.battle.concede("imperial")
    assert game.last("ended")["points"]["rebel"] == 0


def test_a_force_within_its_points_does_not_roll_and_71_over_is_illegal():
    assert not Game(bought(RAIDERS, points=400)).events("over-the-top")
    assert "costs 400 of 329 points: it is 71 over, limit 70" in refusal(RAIDERS, points=329)


def test_passengers_whose_transport_is_struck_off_come_on_foot():
    force = bought({"standard": "rhino"}, {"standard": "assault", "aboard": ["I1"]}, points=470)
    game = Game(force, [6])
    game.answer("I1")
    game.end_turn()
    assert [unit.id for unit in game.state.units_of("imperial")] == ["I2a", "I2b", "I2c", "I2d"]


def test_reserves_and_their_passengers_and_support_have_points_of_their_own():
    late = [{"standard": "rhino", "reserve": True}, {"standard": "assault", "aboard": ["I2"]}]
    rules = {"reinforcements": "roll", "support": ["light-barrage"], "support_with_reserves": True}
    assert not bought(RAIDERS, *late, points=400, reserve_points=580, **rules).warnings()
    fault = refusal(RAIDERS, *late, points=2000, reserve_points=480, **rules)
    assert "the reserve costs 580 of 480 points: it is 100 over" in fault


def test_points_bind_only_a_free_choice():
    force = bought(RAIDERS, points=1, options={"free_choice": False})
    assert not Game(force).events("over-the-top")


TROOPS = {"standard": "assault"}
CONVOY = {"escape": {"card": "rhino", "count": 2}, "keys": {"victory": "escape"}}


@pytest.mark.parametrize(
    ("detachments", "rules", "fault"),
    [
        ([{"models": {"rhino": 1}}], {}, "[1]: has one model"),
        ([{"models": {"rhino": 1, "tactical": 1}}], {}, "[1]: has both infantry and vehicles"),
        ([{"models": {"tactical": 2}}], {}, "0 'commanders' for 2 stands, and needs at least one"),
        ([{"models": {"tactical": 3}, "commanders": 2}], {}, "may have one for every two"),
        ([{"models": {"tactical": 2}, "commanders": 3}], {}, "more 'commanders' than stands"),
        ([{"models": {"rhino": 3}}], {"options": {}}, "is not a standard detachment"),
        ([{"standard": "tacticle"}], {}, "did you mean 'tactical'?"),
        ([TROOPS | {"models": {"assault": 2}}], {}, "[1].standard: remove 'models'"),
        ([RAIDERS | {"elite": True}], {}, "'elite' is only for infantry"),
        ([RAIDERS | {"hidden": True}], {}, "'hidden' is only for infantry"),
        ([RAIDERS | {"commanders": 1}], {}, "'commanders' is only for infantry"),
        ([RAIDERS], {"set_up": {"in_buildings": True}}, "'in_buildings' is only for infantry"),
        ([TROOPS | {"elite": True}], {"options": {}}, "needs options.elite"),
        ([TROOPS | {"hidden": True}], {"options": {}}, "needs options.hidden_set_up"),
        ([TROOPS | {"hidden": True, "aboard": ["I2"]}], {}, "starts in one way"),
        ([TROOPS | {"hidden": True}], {"reinforcements": "one-a-turn"}, "cannot hide"),
        ([TROOPS | {"aboard": ["R1"]}], {}, "[1].aboard: unknown detachment 'R1'"),
        ([RAIDERS, TROOPS | {"aboard": ["I1"], "copies": 2}], {}, "0 free seats for 4 stands"),
        (
            [RAIDERS, RAIDERS, {"standard": "tactical", "aboard": ["I1", "I2"]}],
            {"reinforcements": "one-a-turn"},
            "its transports enter in different turns",
        ),
        ([TROOPS], {"support": ["vortex-misile"]}, "did you mean 'vortex-missile'?"),
        ([TROOPS], {"support": ["light-barrage"], "options": {}}, "options.off_table_support"),
        (
            [TROOPS],
            {"support": ["light-barrage"], "options": ALL | {"free_choice": False}},
            "is only for bought forces",
        ),
        ([TROOPS], {"points": None}, "give the 'points' that it may spend"),
        ([TROOPS], {"points": -1}, "sides.imperial.points"),
        ([{"models": {"rhino": 2}}], CONVOY, "must buy its convoy: a standard rhino detachment"),
        ([TROOPS], {"keys": {"only_vehicles_count": True}}, "has no vehicle"),
        ([TROOPS], {"keys": {"victory": "hold"}}, "goes with an 'objective'"),
        ([TROOPS], {"keys": {"victory": "hold", "objective": "hq"}}, "unknown building 'hq'"),
        ([TROOPS], {"keys": {"support": {"gas": {"rating": 5}}}}, "effect"),
    ],
)
def test_a_bad_force_is_told_its_key_and_its_fault(detachments, rules, fault):
    assert fault in refusal(*detachments, **rules)


def checked(tmp_path, *changes):
    text = files.find_scenario("firestorm")[1].read_text(encoding="utf-8")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new, 1)
    Path(tmp_path / "mine.toml").write_text(text, encoding="utf-8")
    return CliRunner().invoke(app, ["check", str(tmp_path / "mine.toml")])


def test_check_shows_each_sides_bill(tmp_path):
    result = checked(tmp_path)
    assert result.exit_code == 0
    for line in (
        "Imperial costs 3540 of 3600 points:",
        "   600  I6: 4 assault, 1 commander, elite",
        "   300  vortex-missile",
        "Warning: Rebel is 20 points over, and loses a detachment on 6+",
    ):
        assert line in result.stdout.splitlines()


def test_check_gives_every_reason_at_once_and_still_prices_the_force(tmp_path):
    result = checked(
        tmp_path,
        ('{ standard = "land-raider" }', "{ models = { land-raider = 1 } }"),
        ('{ standard = "rhino" }', "{ models = { rhino = 3 } }"),
        ("points = 3600", "points = 3000"),
    )
    assert (result.exit_code, result.stdout) == (2, "")
    for fault in (
        "detachments[1]: has one model",
        "detachments[1]: is not a standard detachment",
        "detachments[2]: is not a standard detachment",
        "detachments[3].aboard: there are 6 free seats for 8 stands",
        "the force costs 3295 of 3000 points: it is 295 over, limit 70",
        "support: costs 900 points, limit 750",
        "   135  I2: 3 rhino",
    ):
        assert fault in result.stderr
    assert "Rebel" not in result.stderr

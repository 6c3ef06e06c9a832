"""`measure` on this game. Heights are checked by similar triangles, and the rest by the rules."""

import json
import random

import pytest
import shapely

import sim
from geometry import Sight
from sim.engine.battle import Battle
from sim.engine.errors import IllegalAnswerError
from sim.engine.moments import at_line
from sim.engine.rulings import Verdict
from sim.library import commander
from terrain import FileError
from tests.sim.epic2.harness import piece

WALL = piece("wall", 20, 0, 21, 60, 2, "wall")


def at(name, card, x, y=30, facing=0, **more):
    return {"id": name, "card": card, "at": [x, y], "facing": facing, **more}


def scene(*models, terrain=()):
    table = {"width": 100, "depth": 60, "terrain": list(terrain)}
    return sim.scene({"version": 1, "game": "epic2", "table": table, "models": list(models)})


def first(*models, terrain=()):
    return scene(*models, terrain=terrain).shot("A", "B").weapons[0]


def test_a_titan_shows_over_a_wall_that_hides_a_tank():
    # From the back of the stand, 0.8 cm up at x = 9, a line clears 2 cm at x = 20.
    stand = at("A", "devastators", 10)
    seen = first(stand, at("B", "warlord", 45), terrain=[WALL])
    assert seen.profile.lowest == pytest.approx(0.8 + 1.2 * 33 / 11, abs=0.005)
    assert (seen.ruling.verdict, seen.profile.over) == (Verdict.EXPOSED, ("wall",))
    assert "the top 3.60 cm of B's 8 cm shows over wall" in seen.lines()[4]

    hidden = first(stand, at("B", "tactical-marines", 43), terrain=[WALL])
    assert hidden.ruling.verdict is Verdict.BLOCKED
    assert hidden.to_json()["profile"]["shows"] == pytest.approx(-3.6, abs=0.005)
    assert "B is 3.60 cm too short to show over wall" in hidden.lines()[4]
    assert hidden.profile.stop[0] - hidden.profile.line[0][0] == pytest.approx(11, abs=0.05)


def test_a_hill_lifts_the_eye():
    hill = piece("hill", 5, 20, 11, 40, 4)
    found = first(at("A", "devastators", 10), at("B", "rhino", 60), terrain=[hill, WALL])
    assert (found.profile.firer.foot, found.profile.firer.top) == (4, 4.8)
    assert (found.ruling.can_fire, found.profile.lowest) == (True, 0)


@pytest.mark.parametrize(
    ("facing", "save", "why"),
    [
        (180, 3, "3+ (armour 2+; weapon -1)"),
        (90, 4, "4+ (armour 2+; side armour -1; weapon -1)"),
        (0, 5, "5+ (armour 2+; rear armour -2; weapon -1)"),
    ],
)
def test_the_save_goes_by_facing(facing, save, why):
    found = first(at("A", "devastators", 10), at("B", "land-raider", 40, facing=facing))
    assert (found.save, found.remarks["save"]) == (save, why)
    assert found.ruling.kill == pytest.approx(1 - (1 - (save - 1) / 18) ** 2)


def test_a_bunker_covers_and_shelters_and_a_trench_covers_only_its_front():
    bunker = piece("bunker", 38, 28, 42, 32, 1.5, "pillbox")
    found = first(at("A", "devastators", 10), at("B", "cultists", 39.5), terrain=[bunker])
    assert (found.ruling.needs, found.save) == (7, 5)
    assert "shelter of pillbox 4+" in found.remarks["save"]
    trench, target = piece("entrenchment", 38, 25, 42, 35), at("B", "cultists", 40, dug_in=True)
    needs = [
        first(at("A", "devastators", x), target, terrain=[trench]).ruling.needs for x in (70, 10)
    ]
    assert needs == [8, 6]


def test_high_level_adds_to_the_range_and_is_seen_over_anything():
    tower = piece("cliff", 20, 0, 21, 60, 90)
    table = scene(at("A", "devastators", 10), at("B", "doom-wing", 55, high=True), terrain=[tower])
    [found] = table.shot("A", "B").weapons
    assert found.ruling.can_fire
    assert found.range_margin == pytest.approx(50 - found.ruling.range)
    assert found.profile.target.foot == 25
    assert table.nudged("B", 10).shot("A", "B").weapons[0].ruling.verdict is Verdict.OUT_OF_RANGE


def test_a_barrage_is_fired_indirectly_only_on_first_fire_with_a_friend_who_sees():
    def ruling(order, *friends):
        gun = at("A", "whirlwind", 10, side="blue", order=order)
        return first(gun, at("B", "boyz", 40), *friends, terrain=[WALL])

    scout = at("S", "tactical-marines", 30, 50, side="blue")
    assert not ruling("first-fire").ruling.can_fire
    assert not ruling("advance", scout).ruling.can_fire
    found = ruling("first-fire", scout)
    assert (found.ruling.needs, found.ruling.kill) == (6, None)
    assert found.rule == "Barrages: S sees for it, so it fires indirectly"


def test_a_fixed_flame_burns_only_what_is_ahead_and_needs_no_sight():
    wing = at("A", "doom-wing", 10)
    assert first(wing, at("B", "boyz", 25), terrain=[WALL]).ruling.needs == 4
    assert first(wing, at("B", "boyz", 25, 38)).ruling.verdict is Verdict.OUT_OF_ARC
    assert first(wing, at("B", "boyz", 40)).ruling.verdict is Verdict.OUT_OF_RANGE
    assert scene(wing, at("B", "boyz", 25, 38)).template("flame", "B", model="A").caught == ()


def test_each_round_is_ruled_on_unless_one_is_loaded():
    def forbidden(**more):
        shot = scene(at("A", "great-gargant", 10, **more), at("B", "reaver", 50)).shot("A", "B")
        return {w.ruling.mode for w in shot.weapons if w.ruling.mount == "belly" and w.forbidden}

    assert forbidden() == set()
    assert forbidden(loaded={"belly": "ball"}) == {"chainshot", "explosive"}


def test_a_template_catches_centres_and_titans_that_it_touches_but_not_high_fliers():
    table = scene(
        at("A", "boyz", 52.9),
        at("B", "boyz", 50, 33.1),
        at("T", "reaver", 44.1),
        at("F", "doom-wing", 50, 27.5, high=True),
    )
    laid = table.template("barrage", (50, 30))
    assert (laid.under["centre"], laid.caught) == (("A", "F"), ("A", "T"))
    assert table.template("fallen-reaver", "B", model="T").outline.area == pytest.approx(6 * 6.5)
    assert table.template("warding", (0, 0), facing=0).outline.area == pytest.approx(20)


def test_a_view_has_the_dead_ground_behind_a_wall():
    # From 8 cm up at x = 13, a line over 2 cm at x = 21 is down to 0.8 cm at 22.6, and 0 at 23.67.
    table = scene(at("A", "warlord", 10), terrain=[WALL])
    view = table.view("A")
    assert [view.region.covers(shapely.Point(x, 30)) for x in (5, 19, 22.2, 23)] == [0, 1, 0, 1]
    assert "cells of 0.278 cm" in str(view)
    seen = table.sight_map("A", cell=0.5)
    grades = [seen.sight[60, int(2 * x)] for x in (5.25, 22.25, 23.25, 24.25)]
    assert grades == [Sight.BLOCKED, Sight.BLOCKED, Sight.PARTIAL, Sight.CLEAR]


@pytest.mark.parametrize(
    ("model", "fault"),
    [
        (at("B", "rhyno", 40), "rhino"),
        (at("B", "rhino", 20.5), "overlaps wall"),
        (at("B", "rhino", 40, high=True), "high: is only for a flier"),
        (at("B", "reaver", 40, shields=5), "4 at most"),
        (at("B", "reaver", 40, damaged=["leg"]), "legs"),
        (at("B", "great-gargant", 40, loaded={"belly": "bal"}), "ball"),
        (at("B", "boyz", 40, detachment="A"), "other side"),
    ],
)
def test_a_faulty_scene_is_refused_by_name(model, fault):
    with pytest.raises(FileError, match=rf"models\[2\].*{fault}"):
        scene(at("A", "boyz", 10), model, terrain=[WALL])


def test_a_nudge_into_a_wall_is_refused():
    with pytest.raises(IllegalAnswerError, match="overlaps wall"):
        scene(at("A", "boyz", 10), terrain=[WALL]).nudged("A", 10)


@pytest.mark.parametrize("name", ["big-mob", "god-machines", "the-line", "wolves-and-towers"])
def test_a_moment_of_a_battle_allows_the_shots_that_the_battle_did(name):
    """And each side view agrees with its ruling."""
    scenario, rng = sim.load(f"epic2/{name}"), random.Random(1)
    battle, asked = Battle(scenario, 1), 0
    players = {side: commander("random", scenario, side, 1) for side in scenario.sides}
    while (decision := battle.decision) and battle.state.turn <= 4:
        state = battle.state
        if decision.topic == "fire" and rng.random() < 0.2:
            table = scenario.game.scene_at(scenario, at_line(battle.record, len(battle.events) + 1))
            legal, firer = decision.facts["options"], state.members(decision.subject)[0]
            foes = [u.id for u in state.units_of(state.forces.enemy(decision.side))]
            named = [shot.target for shot in legal if shot.target in foes]
            for target in (*named[:1], rng.choice(foes)):
                for weapon in table.shot(firer.id, target).weapons:
                    asked += _agrees(weapon, firer, legal)
        battle.answer(players[decision.side].decide(decision, battle.view(decision.side)))
    assert asked


def _agrees(weapon, firer, legal):
    ruling, profile = weapon.ruling, weapon.profile
    json.dumps(weapon.to_json(), allow_nan=False)
    if profile:
        assert profile.free == (ruling.line is not None) == (profile.stop is None)
    due = {shot[:3]: shot for shot in legal if shot.target}
    if (key := (firer.id, ruling.mount, ruling.mode)) not in due:
        return False
    offered = (*key, ruling.target, None) in legal
    # A template can be laid on a model that is out of sight, though no menu offers that.
    assert ruling.can_fire == offered or (ruling.can_fire and weapon.template)
    if (chance := legal.get((*key, ruling.target, None))) is not None:
        assert ruling.kill == pytest.approx(chance)
    return True

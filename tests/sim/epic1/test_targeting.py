"""Each mount's arc, range, line of sight and cover."""

from collections import Counter

import pytest

from sim import library
from sim.games.epic1.cards import parse_code
from sim.games.epic1.rulings import rule
from sim.games.epic1.targeting import _in_sight
from tests.sim.harness import Skirmish, armed, block, duel, model, raider, rhino, whirlwind


def verdicts(game, firer="I1a", target="R1a"):
    return [str(game.ruling(firer, mount, target).verdict) for mount in ("SwL", "SwR")]


def test_the_cards_have_the_books_figures():
    game = Skirmish([raider(20, 30)], [rhino(60, 30), whirlwind(60, 40)])
    land_raider, *others = (unit.card for unit in game.state.forces.units.values())
    assert (land_raider.advance, land_raider.charge, land_raider.armour) == (16, 24, 0)
    assert [(m.id, m.barrels, m.width, m.weapon) for m in land_raider.mounts] == [
        ("SwL", 2, 180, "las-cannon"),
        ("SwR", 2, 180, "las-cannon"),
        ("FxF", 1, 90, "heavy-bolter"),
        ("FxB", 1, 90, "heavy-bolter"),
    ]
    assert [2 * land_raider.rating, *(4 * card.rating for card in others)] == [400, 180, 240]
    assert parse_code("SwL4") == ("SwL", 4)


BEARINGS = {0: (70, 30), 60: (60, 47), 120: (40, 47), 180: (30, 30), 240: (40, 13), 300: (60, 13)}


@pytest.mark.parametrize(
    ("code", "bearings"),
    [
        ("Tt", [0, 60, 120, 180, 240, 300]),
        ("SwL", [0, 60, 120, 180]),
        ("SwR", [0, 180, 240, 300]),
        ("SwF", [0, 60, 300]),
        ("SwB", [120, 180, 240]),
        ("FxF", [0]),
        ("FxB", [180]),
    ],
)
def test_each_location_has_its_arc(code, bearings):
    ring = [rhino(*place) for place in BEARINGS.values()]
    game = Skirmish([model("gun", 50, 30)], ring, cards={"gun": armed(f"las-cannon {code}")})
    game.orders()
    targets = [shot.target for shot in game.until("fire", "I1a").facts["options"]]
    assert targets == [f"R{bearing // 60 + 1}a" for bearing in bearings]


@pytest.mark.parametrize(("y", "right"), [(30.74, "exposed"), (30.76, "out of arc")])
def test_any_part_in_the_arc_is_enough(y, right):
    assert verdicts(Skirmish([raider(20, 30)], [rhino(40, y)])) == ["exposed", right]


@pytest.mark.parametrize(
    ("distance", "needs"), [(0.9, 4), (30, 4), (30.001, 6), (60, 6), (60.001, None)]
)
def test_range_runs_from_the_weapon_and_limits_are_inclusive(distance, needs):
    ruling = duel(distance).ruling("I1a", "SwL", "R1a")
    assert (ruling.range, ruling.needs) == (pytest.approx(distance), needs)


def test_each_mount_has_its_own_range_band():
    game = Skirmish([raider(20, 30)], [rhino(51.44, 30.7)])
    # The left gun faces the Rhino's tail squarely; the right one reaches only its corner.
    ranges = [game.ruling("I1a", mount, "R1a").range for mount in ("SwL", "SwR")]
    assert ranges == pytest.approx([29.99, (29.99**2 + 0.75**2) ** 0.5])
    game = Skirmish([raider(20, 30)], [rhino(51.445, 30.7)])
    assert [game.ruling("I1a", mount, "R1a").band for mount in ("SwL", "SwR")] == [0, 1]


@pytest.mark.parametrize(("option", "can_fire"), [("part-in-arc", False), ("nearest-part", True)])
def test_in_range_and_in_arc_but_no_part_is_both(option, can_fire):
    game = Skirmish(
        [model("gun", 20, 20)],
        [model("ball", 26.7, 29.35)],
        weapons={"pop": {"vehicles": [{"ranges": [10], "to_hit": [4]}]}},
        cards={"gun": armed("pop FxF"), "ball": {"like": "rhino", "diameter": 4}},
        options={"range_to": option},
    )
    assert game.ruling("I1a", "FxF", "R1a").can_fire == can_fire


def test_round_a_corner_the_gun_by_the_wall_is_blocked_and_the_other_fires():
    game = duel(30, terrain=[block(22, 30.2, 26, 40)])
    assert verdicts(game) == ["blocked", "exposed"]
    game.orders()
    with game.refuses("Line of Sight: R1a is hidden by t1"):
        game.fire("I1a", SwL="R1a")
    game.fire("I1a", SwR="R1a", dice=[1, 1])


def test_sight_starts_anywhere_on_the_weapon():
    """Only the back of the gun, which ends at x = 19.6, is clear of the wall's end."""
    for end, verdict in ((19.7, "exposed"), (18.5, "blocked")):
        game = Skirmish([raider(20, 30)], [rhino(20, 55)], terrain=[block(end, 31.2, 30, 32)])
        assert game.ruling("I1a", "SwL", "R1a").verdict == verdict


def test_a_seam_between_two_buildings_is_shut_and_a_slit_is_not():
    for slit, verdict in ((0, "blocked"), (0.02, "in cover")):
        game = duel(30, terrain=[block(35, 20, 37, 30.9), block(35, 30.9 + slit, 37, 40)])
        assert game.ruling("I1a", "SwL", "R1a").verdict == verdict


# A Land Raider is 1.2 cm tall with its nose at x = 21.3. A Rhino is 0.9, with its tail at 48.95.
BY_THE_RAIDER, BETWEEN, BY_THE_RHINO = (21.3, 22), (35, 36), (48, 48.95)


@pytest.mark.parametrize(
    ("place", "height", "verdict"),
    [
        (BETWEEN, 1.21, "blocked"),
        (BETWEEN, 1.2, "in cover"),
        (BETWEEN, 0.5, "in cover"),
        (BY_THE_RHINO, 1.0, "blocked"),
        (BY_THE_RHINO, 0.9, "in cover"),
        ((48, 48.9), 1.0, "blocked"),
        ((48, 48.89), 1.0, "in cover"),
        (BY_THE_RAIDER, 1.21, "blocked"),
        (BY_THE_RAIDER, 1.0, "exposed"),
        ((20 + 1.36, 22), 1.0, "in cover"),
        ((51.05, 52), 6, "exposed"),
    ],
)
def test_the_height_rule_and_hull_down(place, height, verdict):
    wall = block(place[0], 20, place[1], 40, height)
    assert verdicts(Skirmish([raider(20, 30)], [rhino(50, 30)], terrain=[wall])) == [verdict] * 2


def test_the_lower_tank_cannot_fire_over_a_wall_that_it_touches():
    wall = block(21.3, 20, 22, 40, 1.25)
    game = Skirmish([raider(20, 30)], [whirlwind(50, 30), raider(50, 34, 180)], terrain=[wall])
    assert game.ruling("I1a", "SwL", "R1a").verdict == "blocked"
    assert game.ruling("R1a", "Tt", "I1a").verdict == "blocked"


def test_hull_down_gives_cover_only_across_the_wall_and_none_to_the_enemy():
    enemies = [raider(50, 30, 180), raider(5, 30)]
    game = Skirmish([raider(20, 30)], enemies, terrain=[block(21.3, 27, 21.8, 33, 0.6)])
    assert verdicts(game, "R1a", "I1a") == ["in cover"] * 2
    assert verdicts(game, "I1a", "R1a") == ["exposed"] * 2
    assert verdicts(game, "R2a", "I1a") == ["exposed"] * 2


def test_two_tanks_hull_down_across_one_wall_both_have_cover():
    game = duel(1.4, terrain=[block(21.3, 27, 21.8, 33, 0.6)])
    assert verdicts(game) == verdicts(game, "R1a", "I1a") == ["in cover"] * 2


@pytest.mark.parametrize(("blocks", "verdict"), [(False, "in cover"), (True, "blocked")])
def test_a_third_vehicle_gives_cover_and_blocks_only_by_option(blocks, verdict):
    game = Skirmish(
        [whirlwind(20, 30), raider(24, 30)], [rhino(50, 30)], options={"models_block": blocks}
    )
    ruling = game.ruling("I1a", "Tt", "R1a")
    assert (ruling.verdict, ruling.in_the_way) == (verdict, ("I2a",))


def test_a_shot_that_a_loss_opens_may_be_taken_in_the_same_segment():
    """The mortar's burst destroys a friend that stood in the Whirlwind's way."""
    game = Skirmish(
        [model("mortar", 45, 50), whirlwind(20, 30), raider(46, 30)],
        [rhino(50, 30)],
        cards={"mortar": armed("multi-launcher Tt")},
        options={"models_block": True},
    )
    game.orders()
    assert game.ruling("I2a", "Tt", "R1a").verdict == "blocked"
    game.fire("I1a", Tt=(48, 31), dice=[6, 6, 1])
    assert game.fates == {"I3a": "shot"}
    game.fire("I2a", Tt="R1a", dice=[1, 1])


@pytest.mark.parametrize("name", ["engage-and-destroy", "firestorm", "the-trap-titans"])
def test_the_quick_list_of_shots_is_what_full_rulings_give(name):
    found = Counter()
    for turn in (1, 2, 3):
        state = library.play(name, 4, ("close-in", "random"), last_turn=turn).state
        for firer in map(state.forces.units.get, state.poses):
            guns, enemies = state.forces.armoury.guns[firer.card.id], state.enemies_of(firer)
            listed = _in_sight(state, firer, guns, enemies, snap=False)
            for gun in guns:
                fit = (enemy for enemy in enemies if enemy.card.infantry == gun.at_infantry)
                rulings = [rule(state, firer, gun, enemy) for enemy in fit]
                found.update(str(ruling.verdict) for ruling in rulings)
                seen = [r.target for r in rulings if r.verdict in ("in cover", "exposed")]
                assert [mark.unit.id for mark in listed[gun.index]] == seen
    assert {"blocked", "out of arc", "in cover"} <= found.keys()

"""The rules of "Support Missiles". Each is called from the west, where arrow 1 then points."""

import pytest

from tests.sim.epic1.advanced.staging import (
    call,
    fire,
    having,
    hidden,
    idle_turn,
    markers,
    ready,
    rhinos,
    stands,
    topics,
    with_support,
)
from tests.sim.harness import block, raider, rhino, riding

FAR = [rhinos(90, 10)]
MINES = [(60, 30), (60, 35), (56, 26), (64, 26)]


def verdict(game, firer="R1a", target="I1a"):
    return str(game.ruling(firer, "SwL", target).verdict)


def tanks(x, y):
    return raider(x, y, 180) + raider(x, y + 7, 180)


def blinded():
    game = ready("blind-missile", [tanks(60, 30)])
    assert verdict(game) == "exposed"
    fire(game, (40, 30), 4, points=[(40, 30), (40, 36), (40, 24)])
    return game


def test_blind_blocks_the_sight_of_a_model_of_any_height():
    assert verdict(blinded()) == "blocked"


def test_each_cloud_of_blind_dissipates_on_1_as_combat_begins():
    game = blinded()
    with game.rolling(1, 2, 6):
        game.orders()
        game.until("fire")
    assert markers(game, "blind") == [(40, 36), (40, 24)]
    assert verdict(game) == "exposed"


def test_a_model_may_drive_through_blind():
    game = blinded()
    game.orders(R1="charge")
    game.move(R1a=[0, 24], R1b=[0, 24], dice=[2, 2, 2])
    assert game.state.poses["R1a"].x == pytest.approx(36)


@pytest.mark.parametrize(
    ("counter", "points", "fault"),
    [
        ("blind-missile", [(66.5, 30)], "6.50 cm from the point of impact, limit 6 cm"),
        ("blind-missile", [(62, 33)], "is on t1"),
        ("blind-missile", MINES, "4 points, limit 3"),
        ("mine-dispenser", [*MINES[:3], (53, 30)], "7.00 cm from the point of impact"),
        ("mine-dispenser", [*MINES[:3], (62, 33)], "is on t1"),
        ("mine-dispenser", [*MINES[:3], MINES[0]], "two mines are at (60.00, 30.00)"),
        ("mine-dispenser", MINES[:3], "3 points, least 4"),
        ("mine-dispenser", [MINES[0], *MINES], "5 points, limit 4"),
    ],
)
def test_where_clouds_and_mines_may_not_go(counter, points, fault):
    game = ready(counter, FAR, terrain=[block(61, 32, 70, 40)])
    game.answer((60, 30), [4])
    assert {len(each) for each in game.battle.decision.menu} == {3 + (counter != "blind-missile")}
    with game.refuses(fault):
        game.answer(points)


def test_mines_that_fall_far_off_the_table_are_lost():
    game = ready("mine-dispenser", FAR)
    game.answer((99, 30), [1, 4, 6, 6])
    assert game.battle.decision.menu == [()]


@pytest.mark.parametrize(("aim", "dead"), [(55.96, {"R1a", "R3a", "R3b"}), (55.94, set())])
def test_haywire_destroys_vehicles_partly_under_it_and_spares_infantry(aim, dead):
    """The Rhino's nose is at 58.95, and the template's radius is 3."""
    game = ready("haywire-missile", [rhinos(60, 30), stands(56, 30), riding("R1", tactical=2)])
    fire(game, (aim, 30), 4)
    assert set(game.fates) == dead


def mined(rebel, counter="mine-dispenser", **keys):
    """A game at the end of turn 3, with the first of `MINES` live, and the second if it can be."""
    game = ready(counter, rebel, options={"may_break_chain": True}, **keys)
    fire(game, (60, 30), 4, points=MINES)
    idle_turn(game)
    return game


def test_mines_are_harmless_until_the_next_turns_moves_are_over():
    game = ready("mine-dispenser", [rhinos(70, 30)])
    fire(game, (60, 30), 4, points=MINES)
    game.orders(R1="advance")
    game.move(R1a=[0, 20], R1b=[0, 20])
    assert (game.fates, len(markers(game, "mine"))) == ({}, 4)


@pytest.mark.parametrize(("run", "dead"), [(5.9, {}), (20, {"R1a": "blasted"})])
def test_a_live_mine_goes_off_at_3_cm(run, dead):
    game = mined([rhinos(70, 30)])
    game.orders(R1="advance")
    game.move(R1a=[0, run])
    assert game.fates == dead
    assert game.last("moved")["path"][-1].x == pytest.approx(max(70 - run, 64.05), abs=1e-4)


def test_a_mine_destroys_all_within_6_cm_whoever_laid_it():
    """The edges of I2a and I2b are 5.9 and 6.2 cm from the mine."""
    game = mined(FAR, imperial=[stands(53.1, 30), rhinos(70, 30)])
    game.orders(I3="advance")
    game.move(I3a=[0, 10])
    assert set(game.fates) == {"I2a", "I3a"}


def test_a_dummy_mine_is_discarded():
    game = mined([rhino(70, 24, 180) + rhino(70, 21, 180)])
    game.orders(R1="advance")
    game.move(R1a=[0, 6])
    assert (game.fates, game.state.poses["R1a"].x) == ({}, pytest.approx(64))
    assert (64, 26) not in markers(game, "mine")
    assert len(markers(game, "mine")) == 3


def test_a_mine_goes_on_destroying_until_the_end_phase():
    game = mined([rhinos(70, 30), rhino(80, 30, 180) + rhino(85, 30, 180)])
    game.orders(R1="charge", R2="advance")
    game.move(R1a=[0, 10])
    game.move(R2a=[0, 13], R2b=[0, 13])
    assert set(game.fates) == {"R1a", "R2a"}
    assert game.last("moved", model="R2a")["path"][-1].x == pytest.approx(67.05, abs=1e-4)
    game.orders(R2="advance")
    game.move(R2b=[0, 6])
    assert "R2b" not in game.fates


@pytest.mark.parametrize("kind", ["stasis", "vortex"])
def test_the_other_loads_are_one_field_and_three_dummies(kind):
    game = mined([rhinos(70, 30)], f"{kind}-mine-dispenser")
    assert sorted(str(each.holds) for each in game.state.markers.values()) == ["None"] * 3 + [kind]
    with game.rolling(3):
        game.orders(R1="advance")
        game.move(R1a=[0, 10])
        game.end_turn()
    assert markers(game, kind) == [(60, 30)]
    assert [*having(game, "frozen"), *game.fates] == ["R1a"]
    assert bool(game.fates) == (kind == "vortex")


def test_the_enemy_learns_neither_the_load_nor_which_mines_are_live():
    loads, shown = ["mine-dispenser", "vortex-mine-dispenser"], []
    for load, points in zip(loads, (MINES, MINES[::-1]), strict=True):
        game = with_support(loads, FAR)
        call(game, load)
        game.orders(I1="first-fire")
        fire(game, (60, 30), 4, points=points)
        view = game.battle.view("rebel")
        shown.append((game.battle.record.seen_by("rebel"), list(view.markers.values()), view.spent))
    assert shown[0] == shown[1]


def in_stasis(rebel, aim=(60, 30), **keys):
    game = ready("stasis-missile", rebel, **keys)
    fire(game, aim, 4)
    return game


def test_a_model_in_stasis_neither_moves_nor_attacks_nor_is_attacked():
    game = in_stasis([tanks(60, 30)], (56, 30), imperial=[tanks(90, 30)])
    game.orders(R1="advance")
    assert game.until("move").facts["models"] == ["R1b"]
    with game.rolling(3):
        targets = {shot.target for shot in game.until("fire", "I2a").facts["options"]}
        game.end_turn()
    assert targets == {"R1b"}
    assert not game.events("decided", topic="fire", subject="R1a", turn=3)


def test_nothing_enters_a_stasis_field_not_even_fire():
    game = in_stasis([tanks(60, 30)], (45, 30))
    assert verdict(game) == "blocked"
    game.orders(R1="advance")
    with game.refuses("strikes stasis-1"):
        game.move(R1a=[0, 12], R1b=[0, 12])


def test_a_field_on_part_of_a_building_holds_all_that_is_in_it():
    game = in_stasis([stands(70.5, 31.5)], (58, 31), terrain=[block(60, 30, 72, 36)])
    assert having(game, "frozen") == ["R1a", "R1b"]


@pytest.mark.parametrize(
    ("dice", "places"),
    [
        ([1], []),
        ([2], []),
        ([3], [(60, 30)]),
        ([4], [(60, 30)]),
        ([5, 1, 3, 4], [(53, 30)]),
        ([6, 4, 6, 6], [(72, 30)]),
    ],
)
def test_the_stasis_table(dice, places):
    game = in_stasis([rhinos(60, 30)])
    idle_turn(game, *dice)
    assert markers(game, "stasis") == places
    assert having(game, "frozen") == ["R1a"] * (places == [(60, 30)])


def test_a_drifting_stasis_field_stops_at_a_model_and_holds_it():
    game = in_stasis([rhinos(70, 30)])
    idle_turn(game, 5, 4, 6, 6)
    assert (markers(game, "stasis"), having(game, "frozen")) == ([(65.95, 30)], ["R1a"])


def two_missiles(counters, rebel, aims, *dice):
    """I1 and I2 fire one each in turn 2."""
    game = with_support(counters, rebel, imperial=[stands(10, 10)])
    call(game, counters[0], I2="first-fire")
    game.choose("call", "I2a", [4])
    game.orders(I1="first-fire", I2="first-fire")
    game.choose("strike", aims[0], [4])
    fire(game, aims[1], *dice)
    return game


def test_stasis_fields_that_meet_both_dissipate():
    game = two_missiles(["stasis-missile"] * 2, FAR, [(60, 30), (60, 24.1)], 4)
    assert not markers(game, "stasis")
    game = two_missiles(["stasis-missile"] * 2, FAR, [(60, 30), (72, 30)], 4)
    idle_turn(game, 5, 4, 6, 6)
    assert not markers(game, "stasis")


@pytest.mark.parametrize(
    ("counter", "dice"),
    [("haywire-missile", []), ("heavy-barrage", [1, 1]), ("vortex-missile", [3])],
)
def test_no_support_harms_a_model_in_stasis(counter, dice):
    game = two_missiles(
        ["stasis-missile", counter], [rhinos(60, 30)], [(60, 30), (60, 26.8)], 4, *dice
    )
    assert not game.fates


def test_a_vortex_destroys_what_it_partly_covers_and_fells_buildings():
    rebel = [rhino(60, 24) + rhino(60, 20), stands(61.5, 37.5), stands(55.9, 27)]
    game = ready("vortex-missile", rebel, terrain=[block(57, 30, 63, 42)])
    fire(game, (60, 27.5), 4, 3)
    assert game.fates == {"R1a": "blasted", "R2a": "buried", "R2b": "buried"}
    assert game.last("terrain")["feature"]["kind"] == "rubble"


@pytest.mark.parametrize(
    ("dice", "places"),
    [([2], []), ([3], [(60, 30)]), ([4], [(60, 30)]), ([5, 1, 3, 4], [(53, 30)])],
)
def test_the_vortex_table_is_rolled_in_the_end_phase_of_the_same_turn(dice, places):
    game = ready("vortex-missile", FAR)
    fire(game, (60, 30), 4, *dice)
    assert markers(game, "vortex") == places


def test_a_drifting_vortex_destroys_all_in_its_path():
    game = ready("vortex-missile", [rhinos(66, 30)])
    fire(game, (60, 30), 4, 6, 4, 6, 6)
    assert (markers(game, "vortex"), game.fates) == ([(72, 30)], {"R1a": "blasted"})


def test_a_vortex_that_drifts_off_the_table_is_gone():
    game = ready("vortex-missile", FAR)
    fire(game, (95, 30), 4, 6, 4, 6, 6)
    assert not markers(game, "vortex")


def test_a_vortex_on_the_edge_of_a_counter_destroys_its_detachment():
    game = ready("vortex-missile", [*FAR, hidden()], counters=[(60, 30), (90, 50)])
    fire(game, (56.1, 30), 4, 3)
    assert game.fates == {"R2a": "blasted", "R2b": "blasted"}


def test_hidden_troops_in_stasis_are_not_revealed():
    game = in_stasis([hidden()], imperial=[rhinos(85, 30)], counters=[(60, 30), (20, 55)])
    with game.rolling(3):
        game.orders(I2="advance")
        game.move(I2a=[0, 15], I2b=[0, 15])
        game.end_turn()
    assert (60, 30) in markers(game, "counter")
    assert "reveal" not in topics(game, 3) - {game.asked[0]}


def test_the_objective_outlasts_a_vortex():
    keys = {"terrain": [block(60, 30, 63, 36)], "victory": "hold", "objective": "t1"}
    game = ready("vortex-missile", FAR, **keys)
    fire(game, (59, 31), 4, 3)
    assert not game.events("terrain")


def test_passengers_of_a_transport_in_stasis_take_no_morale_test():
    game = ready("stasis-missile", [rhinos(60, 30), riding("R1", tactical=2)])
    game.state.set_status("commander", ["I1a"])
    fire(game, (60, 30), 4)
    assert having(game, "frozen") == ["R1a"]
    assert not game.events("morale")


def test_clouds_of_blind_may_be_piled_up():
    game = ready("blind-missile", FAR)
    fire(game, (40, 30), 4, points=[(40, 30)] * 3)
    assert markers(game, "blind") == [(40, 30)] * 3

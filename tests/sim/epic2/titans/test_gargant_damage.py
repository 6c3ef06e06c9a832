"""Every row of "Great Gargant Damage Tables" and of the Fire Table."""

import pytest

from sim.games.epic2.titans.condition import Condition, Wound
from tests.sim.epic2.harness import model
from tests.sim.epic2.titans.arena import NORTH, Arena, foe, giant

DEBRIS = (*NORTH, 4, 4)
"""It lands at (40, 68)."""
MOUNTS = {"left_arm": "deth-kannon", "left_turret": "scorcher", "belly": "gutbuster"}


def arena(*others, friends=(), head="battle-cannon-turret"):
    gargant = giant("great-gargant", 40, head=head, **MOUNTS)
    return Arena([gargant, *friends], [foe("land-raider", 75), *others])


def hurt(part, *dice, others=(), **keys):
    game = arena(*others, **keys)
    game.wound(part, *dice, name="B1a")
    return game


def left(wear=(), lost=(), wounds=(), **counts):
    return Condition(0, destroyed=set(lost), wounds=set(wounds), wear=tuple(wear), **counts)


LEFT_SIDE = ["left-mount", "left-arm", "left-turret"]
BELLY = ["belly", "battle-cannon"]
ROWS = [
    # The part, the faces of the row, the dice that follow, and what is left.
    ("left-magazine", "123", [4], left(fires=1, blaze=4)),
    ("left-magazine", "456", [5, 1, 2], left(["left-mount"], ["left-magazine"], fires=3, blaze=4)),
    ("left-foot", "123", [], left(["left-foot"])),
    ("left-foot", "45", [], left(lost=["left-foot"])),
    ("left-foot", "6", [], left([], ["left-foot"], [Wound.CRIPPLED], fires=1)),
    ("boiler", "12", [], left(["boiler"])),
    ("boiler", "34", [], left(wounds=[Wound.LOW_PRESSURE])),
    ("boiler", "56", [], left([], ["boiler"], [Wound.CRIPPLED], fires=1)),
    ("left-mount", "12", [], left(["left-mount"])),
    ("left-mount", "345", [1, 3], left(["left-turret"], ["left-arm"])),
    ("left-mount", "6", DEBRIS, left(lost=LEFT_SIDE, fires=1)),
    ("head", "12", [], left(["head"])),
    ("head", "34", [], left(wounds=[Wound.LEADERLESS])),
    ("head", "56", [], left([], ["head"], [Wound.LEADERLESS], fires=1)),
    ("belly", "12", [], left(["belly"], ["battle-cannon"])),
    ("belly", "345", [], left(lost=BELLY, fires=1)),
    ("belly", "6", [3, 1, 3], left(["boiler"], BELLY, fires=2, blaze=4)),
    ("hull", "12345", [], left(["hull"])),
    ("hull", "6", [], left(fires=1)),
    ("left-arm", "12", [], left(["left-arm"])),
    ("left-arm", "34", [], left(lost=["left-arm"])),
    ("left-arm", "56", DEBRIS, left(lost=["left-arm"], fires=1)),
    ("left-turret", "34", [], left(lost=["left-turret"])),
]


@pytest.mark.parametrize(("part", "faces", "dice", "condition"), ROWS)
def test_every_row_of_every_table(part, faces, dice, condition):
    game = arena()
    for face in faces:
        game.state.conditions["B1a"] = Condition(0)
        assert game.wound(part, int(face), *dice, name="B1a") == condition


def test_wear_adds_up_on_its_own_part():
    game = arena()
    for part, die in [("hull", 1), ("hull", 1), ("left-arm", 1), ("hull", 4), ("left-arm", 2)]:
        game.wound(part, die, name="B1a")
    assert [score for _, score in game.wounds()] == [1, 2, 1, 6, 3]
    game.orders().end_phase(1)
    assert game.condition("B1a").wear == ("hull", "hull", "left-arm")


@pytest.mark.parametrize(
    ("part", "save", "crushed"),
    [("left-arm", [4], False), ("left-arm", [3], True), ("left-mount", [], True)],
)
def test_a_flying_weapon_allows_a_save_and_a_mount_does_not(part, save, crushed):
    game = hurt(part, 6, *DEBRIS, *save, others=[foe("rhino", 40, 68)])
    assert game.fates == ({"R2a": "crushed"} if crushed else {})


def test_on_one_foot_it_only_turns_and_on_none_it_stands():
    game = hurt("left-foot", 4).orders(B1="charge")
    with game.refuses("limit 0 cm"):
        game.move(B1a=[0, 0.1])
    game.move(B1a=[90])
    game.wound("right-foot", 5, name="B1a")
    assert not game.orders(B1="advance").moves_at_all()


@pytest.mark.parametrize("part", ["left-foot", "boiler"])
def test_a_6_on_a_foot_or_the_boiler_stops_it_for_good(part):
    game = hurt(part, 6).orders()
    game.end_phase(1)
    assert not game.orders(B1="advance").moves_at_all()


def test_a_leaking_boiler_halves_both_rates():
    game = hurt("boiler", 3)
    assert game.orders(B1="advance").reaches(5)
    with game.refuses("must move 5.5 cm"):
        game.orders(B1="charge").move(B1a=[0, 5.4])
    assert game.reaches(7.5)


@pytest.mark.parametrize(
    ("part", "die", "firing"),
    [
        ("left-arm", 2, [True, True, True, True]),
        ("left-arm", 3, [False, True, True, True]),
        ("head", 4, [True, True, True, True]),
        ("head", 5, [True, False, True, True]),
        ("belly", 2, [True, True, True, False]),
        ("belly", 3, [True, True, False, False]),
    ],
)
def test_which_weapons_still_fire(part, die, firing):
    game = hurt(part, die).orders()
    mounts = ("left-arm", "head", "belly ball", "belly battle-cannon")
    assert [game.may_fire(mount) for mount in mounts] == firing


def test_with_no_kaptin_it_repeats_its_orders_for_one_turn():
    game = arena().orders(B1="advance")
    game.wound("head", 3, name="B1a")
    assert game.orders().state.orders["B1"] == "advance"
    game.orders(B1="first-fire")


def test_with_no_head_it_repeats_them_and_then_changes_them_on_a_4():
    game = arena().orders(B1="advance")
    game.wound("head", 5, name="B1a")
    for dice, order in [
        ([1], "advance"),
        ([3], "advance"),
        ([4], "first-fire"),
        ([1], "first-fire"),
    ]:
        game.end_phase(*dice)  # the first die puts out the fire
        assert (game.orders().state.orders["B1"], "B1" in game.state.bound) == (order, dice != [4])


@pytest.mark.parametrize("head", ["battle-cannon-turret", "gaze-of-gork"])
def test_all_orks_within_25_cm_test_once_when_a_head_is_blown_off(head):
    friends = [model("boyz", 40, 89.5), model("boyz", 40, 30.4), model("cultists", 30, 60)]
    game = hurt("head", 5, 3, 4, friends=friends, others=[foe("boyz", 50)], head=head)
    game.wound("head", 5, name="B1a")
    tests = [(each["detachment"], each["result"]) for each in game.events("morale")]
    assert tests == [("B2", "fall-back"), ("R2", "pass")]


def ablaze(fires, *dice, others=()):
    game = arena(*others).orders()
    game.suffer("B1a", fires=fires)
    game.end_phase(*dice)
    return game


@pytest.mark.parametrize(
    ("fires", "dice", "after", "moves", "smoke"),
    [
        (1, [1], 0, True, False),
        (1, [3], 0, True, False),
        (3, [1], 2, True, False),
        (2, [3], 2, False, False),
        (1, [5], 1, False, False),
        (1, [6], 2, False, True),
        (2, [5], 3, False, True),
    ],
)
def test_the_fire_table(fires, dice, after, moves, smoke):
    game = ablaze(fires, *dice).orders(B1="advance")
    assert (game.condition("B1a").fires, game.moves_at_all()) == (after, moves)
    assert game.may_fire("belly ball") != smoke
    game.fire(("B1a", "left-arm", "R1a"), dice=[1])
    assert game.last("fired")["needs"] == 3 + smoke


def test_a_fire_s_effect_lasts_until_the_next_roll():
    game = ablaze(2, 3).orders()
    game.end_phase(1)
    assert game.orders(B1="advance").moves_at_all()


def test_a_7_reaches_each_intact_magazine():
    game = ablaze(2, 6, 1, 1, 1, 2)
    assert game.wounds() == [("left-magazine", 1), ("right-magazine", 1)]
    assert [each["score"] for each in game.events("burned")] == [7, 3, 4]


def test_with_no_magazine_left_a_7_is_a_6_that_does_not_spread():
    game = arena().orders()
    game.suffer("B1a", fires=2, destroyed=frozenset({"left-magazine", "right-magazine"}))
    game.end_phase(6)
    assert (game.condition("B1a").fires, game.condition("B1a").smoking) == (2, True)


def test_the_second_magazine_is_spared_if_the_first_finishes_it():
    game = ablaze(2, 6, 1, 6, 1, 1)
    assert (game.wounds(), game.fates) == ([("left-magazine", 1)], {"B1a": "burnt-out"})


@pytest.mark.parametrize(
    ("fires", "dice", "leaves"),
    [(3, [4, 4], "rubble"), (4, [2, 2, 2, 2], "crater"), (9, [2, 2, 2, 2], "crater")],
)
def test_an_8_wrecks_it_and_a_9_blows_it_up(fires, dice, leaves):
    game = ablaze(fires, 6, *dice, others=[foe("cultists", 40, 72.4), foe("cultists", 40, 47.4)])
    assert game.fates == {"B1a": "burnt-out", "R2a": "blasted"}
    assert [each.kind for each in game.state.ground.lie(40 + 60j).pieces] == [leaves]

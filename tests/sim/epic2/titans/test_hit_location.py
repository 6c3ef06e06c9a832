"""Void shields, "Hit Location", and "Power Fields"."""

import pytest

from sim.engine.errors import IllegalAnswerError
from tests.sim.epic2.harness import model
from tests.sim.epic2.titans.arena import TRUE, Arena, foe, giant

LASER = ("B1a", "left-arm", "R1a", 1)


def shot_at(target, weapon="turbo-laser", **keys):
    return Arena([giant("reaver", 40, left_arm=weapon)], [target], **keys).orders()


def test_each_hit_takes_one_shield_and_only_the_rest_are_aimed():
    game = shot_at(foe("warhound", 65), "vulcan-mega-bolter", shields=True)
    game.fire(("B1a", "left-arm", "R1a"), dice=[4, 5, 6, 3, 3, 3, 2, 1])
    assert (game.condition().shields, game.asked) == (0, ("aim", "R1a"))
    game.aim(1, 2, *TRUE, 2)
    assert len(game.events("located")) == 1


@pytest.mark.parametrize(("weapon", "left"), [("laser-blaster", 4), ("gatling-blaster", 3)])
def test_by_option_a_shield_falls_only_to_a_save_modifier(weapon, left):
    game = shot_at(foe("reaver"), weapon, shields=True, options={"shields_need_modifier": True})
    game.fire(LASER, dice=[6])
    assert (game.condition().shields, game.events("located")) == (left, [])


@pytest.mark.parametrize(
    ("dice", "square"),
    [
        ((2, 5), (3, 3)),
        ((5, 2), (3, 3)),
        ((6, 3), (2, 3)),
        ((1, 4), (4, 3)),
        ((3, 1), (3, 2)),
        ((4, 6), (3, 4)),
        ((6, 1), (2, 2)),
        ((1, 6), (4, 4)),
    ],
)
def test_the_aim_dice(dice, square):
    game = shot_at(foe("great-gargant"))
    game.fire(LASER, dice=[3])
    game.aim(3, 3, *dice, 6)
    assert game.last("located")["square"][:2] == square


@pytest.mark.parametrize(("aim", "dice"), [((1, 2), (6, 3)), ((1, 2), (3, 1)), ((3, 2), (1, 3))])
def test_an_empty_square_or_one_off_the_grid_is_a_miss(aim, dice):
    game = shot_at(foe("reaver"))
    game.fire(LASER, dice=[3])
    game.aim(*aim, *dice)
    assert game.last("located")["square"] is None


@pytest.mark.parametrize(
    ("facing", "square", "part", "needs"),
    [
        (180, (2, 2), "head", 3),
        (135, (2, 2), "head", 3),
        (134, (2, 2), "left-arm", 4),
        (90, (2, 3), "reactor", 5),
        (270, (2, 1), "reactor", 5),
        (45, (2, 2), "left-arm", 4),
        (44, (2, 2), "reactor", 6),
    ],
)
@pytest.mark.parametrize("saved", [True, False])
def test_the_quarter_gives_the_grid_and_the_square_the_save(facing, square, part, needs, saved):
    game = shot_at(foe("reaver", facing=facing))
    game.fire(LASER, dice=[3])
    game.aim(*square, *TRUE, *([needs] if saved else [needs - 1, 1]))
    assert game.wounds() == ([] if saved else [(part, 1)])


def test_a_template_is_one_hit_and_goes_for_the_centre():
    game = shot_at(foe("reaver"), "quake-cannon")
    game.fire(("B1a", "left-arm", (75.9, 60)), dice=[3, *TRUE, 4, 5])
    assert (game.last("located")["aim"][:2], game.wounds()) == ((3, 2), [("legs", 5)])


@pytest.mark.parametrize("answer", [None, "head", 2, [], [2, 2], [1, 1, "head"], {"row": 2}, [[2]]])
def test_an_aim_that_is_no_square_is_refused(answer):
    game = shot_at(foe("reaver"))
    game.fire(LASER, dice=[3])
    with pytest.raises(IllegalAnswerError, match="not among the choices"):
        game.answer(answer)
    game.answer([2, 2, "head"], [*TRUE, 6])


@pytest.mark.parametrize(
    ("like", "die", "fields"),
    [("great-gargant", 1, 7), ("great-gargant", 6, 12)]
    + [("slasher-gargant", die, fields) for die, fields in [(2, 4), (3, 5), (4, 5), (5, 6)]],
)
def test_a_gargant_rolls_for_its_power_fields(like, die, fields):
    game = Arena([model("rhino", 20, 20)], [foe(like)], shields=True, dice=[die])
    assert game.condition().shields == fields


def test_a_hit_gets_through_power_fields_on_a_6_and_they_never_return():
    game = shot_at(foe("great-gargant"), shields=True, dice=[1])
    game.fire(("B1a", "left-arm", "R1a"), dice=[3, 3, 5, 6])
    game.aim(3, 3, *TRUE, 4, 1)
    game.end_phase()
    assert (game.condition().shields, game.wounds()) == (6, [("hull", 1)])

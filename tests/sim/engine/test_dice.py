from collections import Counter

import pytest

from sim.engine.dice import ScriptedDice, SeededDice
from sim.engine.errors import OutOfDiceError


def rolls(dice, count):
    return [dice.roll() for _ in range(count)]


def test_seeded_dice_are_fair():
    faces = Counter(rolls(SeededDice(1), 6000))
    assert sorted(faces) == [1, 2, 3, 4, 5, 6]
    # Chi-squared with five degrees of freedom passes 20.5 once in a thousand.
    assert sum((count - 1000) ** 2 / 1000 for count in faces.values()) < 20.5


def test_seeds_differ_even_by_their_sign():
    assert len({tuple(rolls(SeededDice(seed), 20)) for seed in (-1, 0, 1, 2)}) == 4


@pytest.mark.parametrize("dice", [SeededDice(5), ScriptedDice([1, 2, 3], then=SeededDice(5))])
def test_a_copy_rolls_the_same_and_apart(dice):
    dice.roll()
    assert rolls(dice.copy(), 20) == rolls(dice, 20)


def test_scripted_dice_run_out():
    dice = ScriptedDice([6])
    assert dice.roll() == 6
    with pytest.raises(OutOfDiceError):
        dice.roll()


@pytest.mark.parametrize("face", [0, 7, 2.0, True, "3"])
def test_a_die_has_six_faces(face):
    with pytest.raises(ValueError, match="a die shows 1 to 6"):
        ScriptedDice([face])

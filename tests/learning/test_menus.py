"""Menus that are longer than the number of actions."""

import random
from dataclasses import replace

import pytest

import sim
from sim.engine.decisions import Decision, Kind, choice_of, ready
from sim.learning.menus import menu_of


def test_a_menu_that_fits_is_the_rules_own():
    battle, rng = sim.Battle(sim.load("duel"), 1), random.Random(1)
    for _ in range(30):
        decision = battle.decision
        menu = menu_of(decision, len(decision.menu))
        assert (list(menu.answers), menu.thinned) == (decision.menu, False)
        battle.answer(decision.sample(rng))


@pytest.mark.parametrize("idle", [None, (), False, "none"])
@pytest.mark.parametrize("place", [0, 250, 500])
def test_thinning_keeps_the_pass(idle, place):
    options = [f"m{n}" for n in range(500)]
    options.insert(place, idle)
    menu = menu_of(choice_of("red", "firer", None, options, "Firing"), 2)
    assert menu.thinned
    assert len(menu.answers) == 2
    assert idle in menu.answers


def test_thinning_keeps_the_likeliest_kill():
    chances = {f"m{n}": 0.9 if n == 77 else 0.1 for n in range(200)}
    decision = choice_of("red", "snap-fire", None, [*chances, None], "Snap Fire")
    assert menu_of(replace(decision, facts={"options": chances}), 2).answers == ("m77", None)


def test_thinning_draws_on_the_whole_menu_and_keeps_its_order():
    answers = menu_of(choice_of("red", "count", None, range(1, 401), "Counting"), 40).answers
    assert list(answers) == sorted(set(answers))
    assert {(n - 1) // 100 for n in answers} == {0, 1, 2, 3}


def poses(count, legal, checked):
    def check(answer):
        if not legal(answer):
            raise sim.IllegalAnswerError("Set-Up", "no room")
        checked.append(answer)
        return answer

    proposals = [(float(n), 0.0, 0.0) for n in range(count)]
    return Decision(Kind.POSE, "red", "set-up", "R1", check, lambda: ready(proposals))


def test_a_set_up_is_checked_only_until_the_menu_is_full():
    checked = []
    menu = menu_of(poses(600, lambda pose: pose and pose[0] % 2, checked), 10)
    assert (len(menu.answers), menu.thinned, len(checked)) == (10, True, 11)


def test_the_only_legal_set_up_is_found():
    menu = menu_of(poses(600, lambda pose: pose and pose[0] == 432, []), 10)
    assert (menu.answers, menu.thinned) == (((432, 0, 0),), False)
    with pytest.raises(sim.NoAnswerError, match="red has no legal set-up for R1"):
        menu_of(poses(600, lambda pose: False, []), 10)

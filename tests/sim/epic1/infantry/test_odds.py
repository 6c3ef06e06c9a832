"""The engine's own dice against exact odds from the book's tables, worked out by icepool.

A battle is played out for every sequence of dice that it can roll, so nothing is sampled.
"""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from icepool import Die, d6

from sim.engine.errors import OutOfDiceError
from sim.engine.paths import drive
from tests.sim.harness import Skirmish, Throws, armed, block, model, raider, rhino, stand

FACES = dict.fromkeys(range(1, 7), 1)
# Only the total of 2D6 is read, so one pair of each total stands for the others.
TOTALS = {(total // 2, total - total // 2): 6 - abs(total - 7) for total in range(2, 13)}


def played_out(game, answer, contest=False):
    """The exact chance of each set of losses that an answer leads to."""
    losses = Counter()

    def explore(dice, chance):
        battle = game.battle.copy(dice=Throws(dice))
        try:
            battle.answer(answer)
        except OutOfDiceError:
            for face in FACES:
                explore([*dice, face], chance / 6)
        else:
            losses[" ".join(sorted(battle.state.fates))] += chance

    if not contest:
        explore([], Fraction(1))
    for (ours, ways), (theirs, more) in product(TOTALS.items(), repeat=2) if contest else ():
        explore([*ours, *theirs], Fraction(ways * more, 6**4))
    return dict(losses)


def exact(die):
    return {outcome: die.probability(outcome) for outcome in die if die.quantity(outcome)}


def lost(name, save):
    return (d6 < save).map({True: name, False: ""})


def both(*dice):
    return Die([()]).map(lambda _, *names: " ".join(filter(None, names)), *dice, star=False)


def contested(edge, our_save, their_save):
    """2D6 against 2D6: the lower must save, and on a tie both must."""
    ours, theirs = lost("I1a", our_save), lost("R1a", their_save)
    lead = 2 @ d6 + edge - 2 @ d6
    return lead.map(lambda n: theirs if n > 0 else ours if n < 0 else both(ours, theirs))


def test_a_volley_at_a_stand():
    game = Skirmish([stand(20, 30)], [stand(32, 30)])
    game.orders(I1="first-fire", R1="first-fire")
    options = game.until("fire", "I1a").facts["options"]
    # At 10 cm the bolters need 4+ and the plasma gun 5+. The target lies down, and saves on 5+.
    bolters, plasma = ((d6 - 1 >= needs) & (d6 - 1 < 4) for needs in (4, 5))
    assert list(options.values()) == pytest.approx([bolters.mean(), plasma.mean()])
    expected = (bolters | plasma).map({True: "R1a", False: ""})
    assert played_out(game, list(options)) == exact(expected)


def test_twin_barrels_at_a_stand_in_soft_cover():
    game = Skirmish([raider(20, 30)], [stand(20, 60 - 2)])
    game.orders(I1="first-fire", R1="first-fire")
    game.until("fire", "I1a")
    barrel = (d6 == 6) & (d6 >= 4) & (d6 - 1 < 4)
    expected = (2 @ barrel > 0).map({True: "R1a", False: ""})
    assert played_out(game, [("SwL", None, "R1a")]) == exact(expected)


def test_a_ram():
    game = Skirmish([raider(20, 30)], [rhino(30, 30)])
    game.orders(I1="charge")
    game.until("move")
    ours, theirs = lost("I1a", 2), lost("R1a", 4)

    def outcome(lead):
        ours_now = "I1a" if lead < 0 else ours if lead < 3 else ""
        theirs_now = "R1a" if lead > 0 else theirs if lead > -3 else ""
        return both(Die([ours_now]), Die([theirs_now]))

    answer = [("I1a", drive(game.state.poses["I1a"], 0, 7.65))]
    assert played_out(game, answer) == exact((d6 + 1 - d6).map(outcome))


def test_an_overrun():
    game = Skirmish([raider(20, 30)], [stand(30, 30)])
    game.orders(I1="charge")
    game.until("move")
    answer = [("I1a", drive(game.state.poses["I1a"], 0, 20))]
    assert played_out(game, answer, contest=True) == exact(contested(6 - 3, 2, 4))


def test_an_assault_on_a_building():
    game = Skirmish(
        [stand(29, 28.5, "assault")], [stand(31.5, 28.5)], terrain=[block(30, 27, 33, 30)]
    )
    game.orders(I1="charge")
    game.until("hide")
    assert played_out(game, [], contest=True) == exact(contested(3 + 1 + 1 - 2 - 3, 4, 4))


# "Infantry Targets Weapons Table": the score by range, and the saving throw modifier.
TABLE = {
    "bolt-pistols": ({8: 4}, -1),
    "bolters": ({12: 4, 24: 5}, -1),
    "vehicle-bolters": ({24: 6}, 0),
    "melta-gun": ({12: 6}, -1),
    "plasma-gun": ({8: 4, 24: 5}, -1),
    "auto-cannon": ({72: 5}, -1),
    "heavy-bolter": ({20: 4, 40: 6}, -1),
    "las-cannon": ({60: 6}, -1),
    "missile-launcher frag": ({72: 5}, 0),
    "missile-launcher plasma": ({72: 5}, -1),
    "heavy-plasma-gun sustained": ({20: 4, 40: 6}, -1),
    "heavy-plasma-gun maximal": ({72: 5}, -1),
    "multi-launcher": ({72: 5}, -1),
    "multi-melta": ({12: 4, 24: 5}, -1),
}


@pytest.mark.parametrize("weapon", TABLE)
def test_each_weapons_figures_against_infantry(weapon):
    (name, _, mode), (scores, modifier) = weapon.partition(" "), TABLE[weapon]
    bands = [*scores.items(), (max(scores) + 0.01, None)]
    # Each gun has a lane of its own. A turret ends 0.4 cm ahead, and a stand 1 cm behind.
    guns = [model("gun", 5, 10 + 10 * n) for n in range(len(bands))]
    stands = [stand(6.4 + distance, 10 + 10 * n) for n, (distance, _) in enumerate(bands)]
    game = Skirmish(guns, stands, cards={"gun": armed(f"{name} Tt")})
    for _ in guns:
        game.answer("first-fire")
    for n, (_, score) in enumerate(bands, 1):
        ruling = game.ruling(f"I{n}a", f"Tt {mode}", f"R{n}a")
        assert ruling.needs == score
        kills = ((d6 >= score) & (d6 + modifier < 4)).mean() if score else 0
        assert ruling.kill == pytest.approx(kills)

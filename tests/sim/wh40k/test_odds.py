"""The exact odds, against arithmetic, against icepool, and against the rules' own dice."""

import math
import random
from collections import Counter
from fractions import Fraction

import icepool
import pytest

from sim.engine.clerk import Clerk
from sim.engine.dice import ScriptedDice, SeededDice
from sim.engine.errors import OutOfDiceError
from sim.games.wh40k import aims, formations, odds, targets, volleys
from sim.games.wh40k.aims import NEVER, Attack, Guard
from sim.games.wh40k.chances import mean_wounds, wounds_from
from sim.games.wh40k.effects.schema import Effect
from sim.games.wh40k.odds import Salvo, odds_of
from sim.games.wh40k.throws import throw
from tests.sim.wh40k.harness import piece, scenario, unit

BARE = Guard(NEVER, False, None, NEVER, NEVER, ())


def on(needs, critical=6, reroll=None):
    return aims.Test(needs, critical, reroll, needs, ())


def attack(attacks, hit, wound, damage="1", sustained="0", **more):
    plain = dict.fromkeys(Attack._fields, False) | {"strength": 4, "ap": 0, "bonus": 0}
    throws = {"attacks": throw(attacks), "damage": throw(damage), "sustained": throw(sustained)}
    return Attack(**plain | throws | {"hit": hit, "wound": wound} | more)


def average(chances):
    return sum(n * chance for n, chance in enumerate(chances))


def test_extra_hits_do_not_wound_by_themselves():
    guns = attack("36", on(6), on(6), sustained="1", lethal=True)
    assert average(odds_of([Salvo(guns, (BARE,))], (100,)).wounds) == pytest.approx(7)
    assert odds.mean_of(guns, BARE, 1) == pytest.approx((7, 7))


def test_excess_damage_is_lost():
    found = odds_of([Salvo(attack("3", None, on(1), "10"), (BARE,) * 3)], (11, 11, 11))
    assert (found.wounds[21], found.slain[1]) == pytest.approx((1, 1))
    assert odds.mean_of(attack("3", None, on(1), "10"), BARE, 11) == pytest.approx((16.5, 1.5))


def test_devastating_wounds_wait_for_the_other_weapons():
    first = attack("1", None, on(1, critical=1), "2", devastating=True)
    salvoes = [Salvo(each, (BARE,) * 2) for each in (first, attack("1", None, on(1)))]
    assert odds_of(salvoes, (2, 2)).wounds[2] == pytest.approx(1)  # in order it would be 3


def test_the_mean_is_the_rate_at_which_a_long_row_falls():
    guns = attack("D6", on(3), on(4, 5, "any"), "D3+1", "1", devastating=True)
    guard = BARE._replace(save=4, pain=5, mortal_pain=4)
    plain = guns._replace(devastating=False)
    short, long = (
        average(odds_of([Salvo(plain, (guard,) * 60)] * n, (3,) * 60).slain) for n in (8, 9)
    )
    assert odds.mean_of(plain, guard, 3).slain == pytest.approx(long - short, rel=1e-4)
    exact = average(odds_of([Salvo(guns, (guard,) * 12)], (1,) * 12).slain)
    assert odds.mean_of(guns, guard, 1).slain == pytest.approx(exact)


@pytest.mark.parametrize("hit", [None, on(3), on(4, 5, "ones"), on(5, 6, "any")])
@pytest.mark.parametrize("lethal", [False, True])
@pytest.mark.parametrize("devastating", [False, True])
def test_the_mean_wounds_are_those_of_the_whole_table(hit, lethal, devastating):
    guns = attack("1", hit, on(3, 5, "any"), "1", "D3", lethal=lethal, devastating=devastating)
    means = [sum(each[n] * chance for each, chance in wounds_from(guns).items()) for n in (0, 1)]
    assert mean_wounds(guns) == pytest.approx(means)


def die_of(given):
    return given.d6 @ icepool.d6 + given.d3 @ icepool.d(3) + given.plus


def rolled(test):
    again = {"any": range(1, test.needs), "ones": [1], None: []}[test.reroll]
    return icepool.d6.reroll(list(again), depth=1)


def wounds_by_icepool(shot):
    """Those that may be saved, and those that are Devastating."""
    none, one = icepool.Vector((0, 0)), icepool.Vector((1, 0))
    critical = icepool.Vector((0, 1)) if shot.devastating else one
    wound = rolled(shot.wound).map(
        lambda die: (
            critical if die >= shot.wound.critical else one if die >= shot.wound.needs else none
        )
    )

    def times(count, die):
        return count.map(lambda n: n @ die if n else none)

    def hit(die):
        if die >= shot.hit.critical:
            return (icepool.Die([one]) if shot.lethal else wound) + times(
                die_of(shot.sustained), wound
            )
        return wound if die >= shot.hit.needs else none

    return times(die_of(shot.attacks), rolled(shot.hit).map(hit) if shot.hit else wound)


def losses_by_icepool(salvoes, health):
    """A state is the wounds lost so far, and the Devastating Wounds of each weapon."""

    def struck(lost, salvo, mortal, count):
        def once(lost):
            ends = [sum(health[: n + 1]) for n in range(len(health))]
            if lost == ends[-1]:
                return lost
            n = sum(end <= lost for end in ends)
            guard = salvo.guards[n]
            damage = die_of(salvo.attack.damage)
            if guard.softening:
                damage = damage.map(lambda d: math.ceil(d / 2))
            felt = (damage + salvo.attack.bonus) @ (
                icepool.d6 < (guard.mortal_pain if mortal else guard.pain)
            ).if_else(1, 0)
            felt = felt if mortal else (icepool.d6 < guard.save).if_else(felt, 0)
            return felt.map(lambda d: min(lost + d, ends[n]))

        return icepool.Die([lost]).map(once, repeat=count)

    states = Counter({(0, ()): Fraction(1)})
    for salvo in salvoes:
        before, states, wounds = states, Counter(), wounds_by_icepool(salvo.attack)
        for (lost, waiting), p in before.items():
            for (now, later), q in zip(wounds, wounds.probabilities(), strict=True):
                after = struck(lost, salvo, False, now)
                for total, r in zip(after, after.probabilities(), strict=True):
                    states[total, (*waiting, later)] += p * q * r
    for salvo in salvoes:
        before, states = states, Counter()
        for (lost, waiting), p in before.items():
            after = struck(lost, salvo, True, waiting[0])
            for total, r in zip(after, after.probabilities(), strict=True):
                states[total, waiting[1:]] += p * r
    return [float(states[lost, ()]) for lost in range(sum(health) + 1)]


@pytest.mark.parametrize("seed", range(12))
def test_against_icepool(seed):
    rng = random.Random(seed)
    halved = (Effect(stat="damage", multiply=0.5),)

    def test():
        needs = rng.randint(2, 5)
        return on(needs, rng.randint(needs, 6), rng.choice([None, "ones", "any"]))

    def guard():
        pains = rng.choice([(7, 7), (5, 5), (7, 4)])
        return Guard(rng.randint(2, 7), False, None, *pains, rng.choice([(), (), halved]))

    health = tuple(rng.randint(1, 3) for _ in range(3))
    salvoes = [
        Salvo(
            attack(
                attacks,
                rng.choice([test(), test(), None]),
                test(),
                rng.choice(["1", "2", "D3", "D6+1"]),
                rng.choice(extras),
                lethal=rng.random() < 0.5,
                devastating=rng.random() < 0.6,
                bonus=rng.choice([0, 0, 1]),
            ),
            tuple(guard() for _ in health),
        )
        for attacks, extras in (("1", ["1", "D3"]), (rng.choice(["2", "D3"]), ["0", "0", "1"]))
    ]
    found, lost = odds_of(salvoes, health), losses_by_icepool(salvoes, health)
    assert found.wounds == pytest.approx(lost, abs=1e-12)
    for n in range(1, 4):
        assert sum(found.slain[n:]) == pytest.approx(sum(lost[sum(health[:n]) :]), abs=1e-12)


def position(blue, red, lost=(), **keys):
    state = scenario(blue, red, options={"stratagems": []}, **keys).start(0)
    formations.take_from_file(state, Clerk(ScriptedDice([])))
    state.active, state.lost = "blue", dict(lost)
    return state


def outcome(start, shots, dice):
    """Models slain and wounds lost. Each choice is the first offered: the order that is stated."""
    state = start.copy()
    rules, answer = volleys.resolve(state, Clerk(dice), "B1", shots), None
    try:
        while True:
            answer = rules.send(answer).facts["options"][0]
    except StopIteration:
        before, after = (each.models_of("R1") for each in (start, state))
        lost = sum(map(start.wounds_of, before)) - sum(map(state.wounds_of, after))
        return len(before) - len(after), lost


def armed(*guns):
    weapons = {f"gun{n}": {"range": 24, "skill": 4, "strength": 4} | g for n, g in enumerate(guns)}
    return {"weapons": weapons, "profiles": {"boy": {"weapons": list(weapons)}}}


LED = [unit("boyz", 20, 10, 1), unit("warboss", 20, 12, leads="R1")]
SMALL = {
    "Lethal and Sustained Hits": (
        armed(
            {"attacks": 1, "skill": 6, "ap": -2, "abilities": ["Lethal Hits", "Sustained Hits 1"]}
        ),
        [unit("termagants", 20, 10, 2)],
        {},
    ),
    "Anti and Devastating Wounds, on a hurt model": (
        armed(
            {
                "attacks": 1,
                "damage": 2,
                "ap": -6,
                "abilities": ["Torrent", "Anti-Infantry 4+", "Devastating Wounds"],
            },
            {"attacks": 1, "ap": -1, "abilities": ["Torrent"]},
        ),
        [unit("intercessors", 20, 10, 3)],
        {"R1b": 1},
    ),
    "Twin-linked, and a damage roll": (
        armed({"attacks": 1, "ap": -6, "damage": "D3", "abilities": ["Torrent", "Twin-linked"]}),
        [unit("intercessors", 20, 10, 2)],
        {},
    ),
    "Precision": (
        armed({"attacks": 1, "damage": 2, "abilities": ["Precision"]}),
        LED,
        {"R2": 4},
    ),
}


@pytest.mark.parametrize(("keys", "red", "lost"), SMALL.values(), ids=SMALL)
def test_against_every_roll_of_the_rules_dice(keys, red, lost):
    state = position([unit("boyz", 10, 10, 1)], red, lost, **keys)
    shots = [aim for _, aim in targets.shots(state, "B1", ["R1"])]
    slain, wounds, waiting = Counter(), Counter(), [()]
    for rolls in waiting:
        try:
            dead, hurt = outcome(state, shots, ScriptedDice(rolls))
        except OutOfDiceError:
            waiting += [(*rolls, die) for die in range(1, 7)]
        else:
            slain[dead] += 6 ** -len(rolls)
            wounds[hurt] += 6 ** -len(rolls)
    assert len(slain) > 1
    for found, counted in zip(odds.volley(state, shots), (slain, wounds), strict=True):
        assert found == pytest.approx([counted[n] for n in range(len(found))], abs=1e-12)


def test_against_many_rolls_of_the_rules_dice():
    keys = armed(
        {"attacks": "D3", "strength": 5, "abilities": ["Blast", "Devastating Wounds"], "damage": 2},
        {"attacks": 1, "ap": -1, "abilities": ["Precision", "Sustained Hits D3"], "damage": "D3"},
    )
    keys["profiles"]["boss-nob"] = {"core": ["Feel No Pain 5+"], "weapons": []}
    red = [
        unit("boyz", 20, 10, models={"boy": 3, "boss-nob": 2}),
        unit("warboss", 22, 10, leads="R1"),
    ]
    crater = piece("crater", 19, 9, 21, 13)
    state = position([unit("boyz", 10, 10, 3)], red, {"R1e": 1}, terrain=[crater], **keys)
    shots, dice, runs = [aim for _, aim in targets.shots(state, "B1", ["R1"])], SeededDice(9), 1500
    results = [outcome(state, shots, dice) for _ in range(runs)]
    for n, chances in enumerate(odds.volley(state, shots)):
        counts = Counter(result[n] for result in results)
        for number in range(len(chances)):
            share, seen = sum(chances[: number + 1]), sum(counts[k] for k in range(number + 1))
            assert (
                abs(seen / runs - share) <= 3.5 * math.sqrt(abs(share * (1 - share)) / runs) + 1e-9
            )


def test_blast_cover_and_the_mean_by_arithmetic():
    keys = armed({"attacks": 1, "abilities": ["Blast"]})
    blue, red = [unit("boyz", 10, 10, 1)], [unit("termagants", 20, 10, 10)]
    for terrain, unsaved in (([], 4 / 6), ([piece("crater", 18, 8, 22, 30)], 3 / 6)):
        state = position(blue, red, terrain=terrain, **keys)
        [(_, aim)] = targets.shots(state, "B1")
        each = 3 / 6 * 4 / 6 * unsaved
        binomial = [math.comb(3, n) * each**n * (1 - each) ** (3 - n) for n in range(4)]
        assert odds.volley(state, [aim]).slain == pytest.approx(binomial + [0] * 7)
        assert odds.mean(state, aim) == pytest.approx((3 * each, 3 * each))
    with pytest.raises(ValueError, match="on one unit, not on 0"):
        odds.volley(state, [])

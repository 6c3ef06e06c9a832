"""The book's "Epic Personalities", and the rules sheet's "Librarian powers"."""

import icepool
import pytest

from sim.games.epic2 import morale
from sim.games.epic2.terms import Status
from tests.sim.epic2.gunnery import armed, begun, bystander, ruling
from tests.sim.epic2.harness import Skirmish, model, piece

ARMS = "small-arms"
WALL = piece("wall", 30, 0, 31, 120, 5)


def stand(troop, x, y=30):
    return model(troop, x, y)


def holds_firm(game, detachment, *dice):
    """Whether a detachment passes a morale test, with exactly these dice."""
    with game.rolling(*dice):
        morale.test(game.state, game.battle._clerk, detachment, "broken")
    return detachment not in game.state.shaken


@pytest.mark.parametrize(
    ("troop", "save", "caf", "weapon"),
    [
        ("njal", 5, 7, (15, 1, 4, 0)),
        ("ragnar", 4, 8, (15, 2, 4, -1)),
        ("ulrik", 5, 7, (15, 1, 4, -2)),
        ("ghazghkull", 4, 8, (25, 2, 4, -2)),
        ("yarrick", 3, 8, (25, 2, 4, 0)),
    ],
)
def test_figures_and_a_save_that_never_worsens(troop, save, caf, weapon):
    game = begun(
        [model("gunner", 20, 30)], [stand(troop, 50), bystander()], **armed(save=-4, dice=2)
    )
    own = game.unit("R1a").troop
    fire = own.guns[0].fire
    assert (own.move, own.figures.caf, game.state.orders["R1"]) == (10, caf, "command")
    assert (fire.range, fire.dice, fire.to_hit, fire.save) == weapon
    game.fire(("B1a", "gun", "R1a"), dice=[6, 6, save, save - 1])
    assert [each["saved"] for each in game.events("save")] == [True, False]
    assert holds_firm(game, "R1")


# Librarians


@pytest.mark.parametrize(("die", "dies"), [(3, False), (4, True)])
def test_a_mind_blast_kills_on_4_whatever_the_cover_or_armour(die, dies):
    cover = [piece("rubble", 40, 20, 60, 40)]
    game = begun([stand("librarian", 20)], [stand("terminators", 47)], terrain=cover)
    game.fire(("B1a", "psychic-attack mind-blast", "R1a"), dice=[die])
    assert bool(game.fates) == dies


DAEMONS = {
    "greater": {"like": "horrors", "abilities": ["greater-daemon"]},
    "robot": {"like": "horrors", "abilities": ["robotic"]},
}


@pytest.mark.parametrize(
    ("power", "troop", "x", "why"),
    [
        ("mind-blast", "beastmen", 47.1, "limit 25 cm"),
        ("mind-blast", "robot", 40, "no effect"),
        ("mind-blast", "warhound", 40, "no effect"),
        ("purge-psyker", "sorcerer", 72.1, "limit 50 cm"),
        ("purge-psyker", "horrors", 40, "no effect"),
        ("destroy-daemon", "horrors", 47.1, "limit 25 cm"),
        ("destroy-daemon", "sorcerer", 40, "no effect"),
    ],
)
def test_what_each_power_cannot_reach(power, troop, x, why):
    game = begun([stand("librarian", 20)], [stand(troop, x), stand("boyz", 20, 50)], troops=DAEMONS)
    with game.refuses(why):
        game.fire(("B1a", f"psychic-attack {power}", "R1a"))


@pytest.mark.parametrize(
    ("power", "troop", "dice", "dead"),
    [
        ("purge-psyker", "sorcerer", [2, 2, 3], ["R1a"]),
        ("purge-psyker", "sorcerer", [2, 2, 4], []),
        ("purge-psyker", "sorcerer", [1, 2, 5], []),
        ("purge-psyker", "sorcerer", [1, 2, 6], ["B1a"]),
        ("destroy-daemon", "horrors", [1, 1, 1], ["R1a"]),
        ("destroy-daemon", "greater", [3, 3, 1, 2, 2], ["R1a"]),
        ("destroy-daemon", "greater", [3, 3, 4, 4, 4], ["B1a"]),
    ],
)
def test_a_battle_of_wills(power, troop, dice, dead):
    game = begun([stand("librarian", 20)], [stand(troop, 40)], troops=DAEMONS)
    game.fire(("B1a", f"psychic-attack {power}", "R1a"), dice=dice)
    wins = 2 @ icepool.d6 > (len(dice) - 2) @ icepool.d6
    assert game.last("fired")["kill"] == pytest.approx(float(wins.probability(True)), abs=1e-6)
    assert list(game.fates) == dead


def test_one_power_a_turn_and_a_dead_librarian_fires_no_pistol():
    game = begun([stand("librarian", 20), bystander(5, 110)], [stand("sorcerer", 40)])
    purge = ("B1a", "psychic-attack purge-psyker", "R1a")
    with game.refuses("in only one way"):
        game.fire(purge, ("B1a", "psychic-attack mind-blast", "R1a"))
    game.fire(purge, ("B1a", "pistols", "R1a"), dice=[1, 1, 4])
    assert list(game.fates) == ["B1a"]


# Njal


@pytest.mark.parametrize(
    ("troop", "mount", "fires"),
    [
        ("njal", "storm-calling mind-blast", True),
        ("njal", "njals-pistol", False),
        ("librarian", "psychic-attack mind-blast", False),
    ],
)
def test_only_njals_powers_need_no_sight(troop, mount, fires):
    game = begun([stand(troop, 25)], [stand("beastmen", 35)], terrain=[WALL])
    assert ruling(game, "B1a", mount, "R1a").can_fire == fires


WIND = "storm-calling wind-blast"


def test_the_wind_blast_pins_those_with_no_save_until_the_next_combat_phase():
    red = [stand("cultists", 45, 28.5), stand("terminators", 45, 31.5), stand("cultists", 55)]
    game = begun([stand("njal", 20)], red)
    with game.refuses("limit 25 cm"):
        game.fire(("B1a", WIND, (46.1, 30)))
    game.fire(("B1a", WIND, (45, 30)))
    game.orders(R1="advance", R3="advance")
    assert [each["subject"] for each in game.events("decided", topic="fire")] == ["B1", "R2", "R3"]
    assert game.state.having(Status.WIND_PINNED) == {"R1a"}
    with game.refuses("the wind blast"):
        game.walk(R3a=[(48, 30)])
    game.fire(("R1a", ARMS, "B1a"), dice=[1])
    assert not game.events("decided", topic="move", subject="R1")
    assert not game.state.markers


def test_touching_the_wind_blast_is_no_licence_to_cross_it():
    game = begun([stand("njal", 20)], [stand("cultists", 49)])
    game.fire(("B1a", WIND, (45, 30)))  # its edge is at 48, as is the stand's
    game.orders(R1="advance")
    with game.refuses("the wind blast"):
        game.walk(R1a=[(40, 30)])


def test_the_wind_blast_may_be_laid_on_a_melee_and_costs_two():
    blue = [stand("njal", 25), stand("terminators", 42)]
    game = begun(blue, [stand("beastmen", 40), bystander()], terrain=[WALL])
    with game.rolling(1, 1, 3, 4):
        game.fire(("B1a", WIND, "R1a"))
        game.end_turn()
    assert game.last("assault")["scores"] == [8, 7 + 3 - 2]


def test_a_bunker_does_not_narrow_the_wind_blast():
    game = begun(
        [stand("njal", 50)], [stand("beastmen", 30)], terrain=[piece("bunker", 48, 27, 52, 33, 1.5)]
    )
    game.fire(("B1a", WIND, "R1a"))
    assert game.state.having(Status.WIND_PINNED) == {"R1a"}


# Ragnar


def test_ragnar_adds_one_to_the_initiative():
    game = Skirmish([stand("ragnar", 20)], [stand("beastmen", 90)])
    game.dice.initiative = (3, 3)
    game.orders()
    assert game.last("rolled-off")["side"] == "blue"


def howled(*joining):
    blue = [
        stand("ragnar", 20),
        stand("grey-hunters", 57) + stand("grey-hunters", 62),
        stand("grey-hunters", 20, 67.1),
        stand("long-fangs", 20, 40),
        stand("tactical-marines", 20, 20),
    ]
    game = begun(blue, [bystander()])
    game.choose("howl", "howl")
    game.choose("join-charge", joining)
    return game


@pytest.mark.parametrize("joining", [(), ("B4",), ("B1", "B4")])
def test_the_howl_sets_wolves_within_35_cm_charging(joining):
    charging = {name for name, order in howled(*joining).state.orders.items() if order == "charge"}
    assert charging == {"B2", *joining}


def test_the_howl_triples_their_move_once_a_battle():
    game = howled()
    with game.refuses("limit 30 cm"):
        game.walk(B2b=[(92.1, 30)], B2a=[(87, 30)])
    game.walk(B2b=[(92, 30)], B2a=[(87, 30)])
    game.orders(B2="charge")
    with game.refuses("limit 20 cm"):
        game.walk(B2b=[(113, 30)], B2a=[(107, 30)])
    assert len(game.events("decided", topic="howl")) == 1


# Ulrik


@pytest.mark.parametrize(
    ("troop", "x", "dice", "dies"),
    [
        ("grey-hunters", 67, [5], False),
        ("grey-hunters", 67, [4], True),
        ("grey-hunters", 67.1, [], True),
        ("tactical-marines", 60, [], True),
    ],
)
def test_ulrik_tends_wolves_within_15_cm(troop, x, dice, dies):
    game = begun([stand("cultists", 90)], [stand(troop, x), stand("ulrik", 50)])
    game.fire(("B1a", ARMS, "R1a"), dice=[5, *dice])
    assert bool(game.fates) == dies


def test_ulrik_adds_one_in_close_combat_and_tends_the_loser():
    game = begun([stand("grey-hunters", 60), stand("ulrik", 50)], [stand("beastmen", 62)])
    with game.rolling(1, 1, 2, 2, 6):
        game.end_turn()
    assert (game.last("assault")["scores"], game.fates) == ([6, 7], {})


@pytest.mark.parametrize(
    ("hero", "troop", "x", "dice", "passes"),
    [
        ("ulrik", "grey-hunters", 25, [], True),
        ("ulrik", "grey-hunters", 90, [1, 2], True),
        ("ulrik", "grey-hunters", 90, [1, 1], False),
        ("ulrik", "tactical-marines", 25, [1], False),
        ("yarrick", "guard-tactical", 25, [], True),
        ("yarrick", "guard-tactical", 35, [3], False),
        ("ghazghkull", "boyz", 47, [3], True),
        ("ghazghkull", "boyz", 47, [2], False),
        ("ghazghkull", "boyz", 47.1, [3], False),
    ],
)
def test_heroes_steady_their_own(hero, troop, x, dice, passes):
    game = begun([stand(hero, 20), stand(troop, x)], [bystander()], terrain=[WALL])
    assert holds_firm(game, "B2", *dice) == passes


@pytest.mark.parametrize(
    ("hero", "troop", "x", "order"),
    [
        ("ghazghkull", "boyz", 32, "first-fire"),
        ("ghazghkull", "boyz", 32.1, "none"),
        ("yarrick", "guard-tactical", 28, "first-fire"),
        ("yarrick", "guard-tactical", 28.1, "none"),
    ],
)
def test_heroes_give_orders(hero, troop, x, order):
    assert begun([stand(hero, 20), stand(troop, x)], [bystander()]).state.orders["B2"] == order


# Ghazghkull and Yarrick


def test_the_waaagh_lasts_a_turn_and_comes_once():
    blue = [stand("ghazghkull", 40), stand("boyz", 20, 60), stand("boyz", 20, 90)]
    game = begun(blue, [stand("cultists", 60), stand("beastmen", 22, 60)])
    assert not holds_firm(game, "B3", 1)
    game.choose("waaagh", "waaagh")
    assert (game.state.shaken, game.state.orders["B3"]) == ({}, "none")
    assert ruling(game, "B1a", "kustom-kombi-weapon", "R1a").needs == 5
    assert ruling(game, "R1a", ARMS, "B1a").kill == 0
    game.fire(("R1a", ARMS, "B1a"), dice=[6, 1])
    with game.rolling(2, 2, 2, 1, 1):
        game.orders()
    assert (game.last("assault")["scores"], game.fates) == ([7, 5], {"R2a": "assaulted"})
    game.fire(("R1a", ARMS, "B1a"), dice=[6, 1])
    assert game.fates["B1a"] == "shot"
    assert not game.events("decided", topic="waaagh", turn=2)


@pytest.mark.parametrize(
    ("troop", "dice", "caf"),
    [("boyz", [4], 1), ("boyz", [3], -1), ("nobz", [], 4), ("cultists", [], 0)],
)
def test_orks_that_meet_yarrick_test_their_morale(troop, dice, caf):
    game = begun([stand("yarrick", 50)], [stand(troop, 52), bystander()])
    with game.rolling(*dice, 1, 1, 1, 1):
        game.end_turn()
    assert game.last("assault")["scores"] == [10, 2 + caf]

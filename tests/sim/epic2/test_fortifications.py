"""The five "Space Marine Fortification Cards"."""

import pytest

from geometry import Pose
from tests.sim.epic2.gunnery import armed, begun, bystander, ruling
from tests.sim.epic2.harness import Skirmish, model, piece

ARMS = "small-arms"
FREE = {"gorgon": {"army": "none"}}  # so that it needs no officer


def stand(x, y=30, troop="tactical-marines"):
    return model(troop, x, y)


def works(card, *places, **keys):
    return {"card": card, "at": list(places) or [(50, 30, 0)]} | keys


# Placing


@pytest.mark.parametrize(
    ("card", "count", "area"),
    [
        ("entrenchments", 5, 50 * 3),
        ("bunkers", 5, 5 * 15),
        ("razor-wire", 10, 100 * 2.5),
        ("minefields", 4, 4 * 12.5 * 5),
        ("stronghold", 1, 12 * 12),
    ],
)
def test_what_a_card_gives(card, count, area):
    game = Skirmish([stand(2, 2), {"card": card}], [bystander()])
    while game.asked[0] == "fortify":
        game.answer(game.battle.decision.menu[0])
    pieces = game.state.ground.pieces.values()
    assert (len(pieces), sum(each.outline.area for each in pieces)) == (count, pytest.approx(area))
    assert game.state.forces.data.cards[card].points == 150


@pytest.mark.parametrize(
    ("pose", "why"),
    [
        ((47.6, 90, 0), "0.10 cm outside its zone"),
        ((20, 6, 0), "not wholly on the table"),
        ((20, 60, 0), "overlaps t1"),
        ((29.9, 30, 0), "4.90 cm from minefield-1, least 5 cm"),
        ("here", "is not a pose"),
    ],
)
def test_where_a_piece_may_not_go(pose, why):
    terrain = [piece("woods", 10, 55, 30, 65, 3)]
    game = Skirmish([stand(2, 2), {"card": "minefields"}], [bystander()], terrain=terrain)
    game.choose("fortify", (20, 30, 0))
    with game.refuses(why):
        game.answer(pose)
    game.answer((30, 30, 0))


def test_a_bunker_may_not_be_built_on_a_tank():
    game = Skirmish([model("rhino", 20, 30), {"card": "bunkers"}], [bystander()])
    with game.refuses("is on the place of Rhino B1a"):
        game.choose("fortify", (21, 30, 0))


def test_a_stronghold_with_no_room_is_left_out_with_its_turret():
    terrain = [piece("marsh", 0, 0, 60, 120)]
    game = Skirmish([stand(20), {"card": "stronghold"}], [bystander()], terrain=terrain)
    assert game.until("fortify").menu == [None]
    game.orders()
    assert list(game.fates) == ["B2a"]


# Entrenchments


@pytest.mark.parametrize(
    ("places", "firer", "needs"),
    [
        ([(50, 30, 0)], (80, 30), 7),
        ([(50, 30, 0)], (56, 49.9), 7),  # the line crosses the front 4.98 cm from its middle
        ([(50, 30, 0)], (56, 50.1), 5),
        ([(50, 30, 0), (50, 40, 0)], (56, 50.1), 7),
        ([(50, 30, 0)], (50, 60), 5),
        ([(50, 30, 0)], (20, 30), 5),
        ([(50, 30, 180)], (20, 30), 7),
    ],
)
def test_an_entrenchment_covers_only_across_its_front(places, firer, needs):
    game = begun([stand(50), works("entrenchments", *places)], [stand(*firer)])
    assert ruling(game, "R1a", ARMS, "B1a").needs == needs


# Bunkers and strongholds


@pytest.mark.parametrize(
    ("card", "troop", "x", "modifier", "save"),
    [
        ("bunkers", "beastmen", 50, 0, 4),
        ("bunkers", "beastmen", 50, -1, 5),
        ("bunkers", "yarrick", 50, 0, 3),
        ("bunkers", "njal", 50, 0, 4),
        ("bunkers", "njal", 50, -2, 5),
        ("stronghold", "beastmen", 55, 0, 4),
        ("stronghold", "beastmen", 55.1, 0, 7),
    ],
)
def test_thick_walls_give_cover_and_a_save(card, troop, x, modifier, save):
    red = [model("gunner", 90, 30, 180)]
    game = begun([stand(x, troop=troop), works(card)], red, **armed(save=modifier))
    shot = ruling(game, "R1a", "gun", "B1a")
    assert (shot.needs, shot.kill) == (6, pytest.approx((save - 1) / 36))


@pytest.mark.parametrize(("facing", "fires"), [(0, True), (80, True), (100, False), (180, False)])
def test_a_bunker_fires_through_its_front(facing, fires):
    game = begun([stand(50), works("bunkers", (50, 30, facing))], [stand(80)])
    assert ruling(game, "B1a", ARMS, "R1a").can_fire == fires


def test_a_bunker_holds_two_stands():
    blue = [stand(47.7) + stand(52.3), stand(50, 24), works("bunkers", (50, 30, 90))]
    game = begun(blue, [bystander()], {"B2": "advance"})
    with game.refuses("bunker-1 has no room"):
        game.walk(B2a=[(50, 30)])


def test_the_turret_fires_all_round_with_a_titans_weapon():
    game = begun(
        [stand(5, 5), works("stronghold", turret="gatling-blaster")], [stand(20), bystander()]
    )
    game.fire(("B2a", "gatling-blaster", "R1a"), dice=[1, 1, 4, 5])
    assert game.fates == {"R1a": "shot"}


def test_the_turret_is_shot_at_as_a_vehicle_that_saves_on_1():
    game = begun([stand(5, 5), works("stronghold")], [model("land-raider", 100, 30, 180)])
    game.fire(("R1a", "twin-lascannon", "B2a"), dice=[5, 5, 3, 2])
    assert (game.last("save")["needs"], game.fates) == (3, {"B2a": "shot"})
    assert game.state.ground.pieces["stronghold-1"].kind == "stronghold"


def test_the_turret_falls_with_its_stronghold():
    game = begun([stand(5, 5), works("stronghold")], [model("basilisk", 100, 30, 180)])
    game.fire(("R1a", "earthshaker", (57, 30)), dice=[6, 1, 2])
    assert game.fates == {"B2a": "buried"}


# Razor wire


@pytest.mark.parametrize(
    ("troop", "order", "crosses"),
    [
        ("rhino", "advance", True),
        ("rhino", "charge", False),
        ("beastmen", "charge", False),
        ("gorgon", "charge", True),
        ("land-speeder", "charge", True),
        ("reaver", "charge", True),
    ],
)
def test_who_may_cross_wire(troop, order, crosses):
    game = begun(
        [model(troop, 45, 30)], [bystander(), works("razor-wire")], {"B1": order}, troops=FREE
    )
    assert game.until("move").allows([("B1a", [(45, 30, 0), (55, 30, 0)])]) == crosses


def test_a_gorgon_leaves_a_gap_in_the_wire():
    blue = [model("gorgon", 45, 30), stand(40)]
    game = begun(
        blue, [bystander(), works("razor-wire")], {"B1": "charge", "B2": "charge"}, troops=FREE
    )
    game.move(B1a=[0, 20])
    with game.refuses("needs advance orders"):
        game.walk(B2a=[(40, 31), (55, 31)])
    game.walk(B2a=[(55, 30)])
    assert game.state.poses["B2a"].x == 55


def test_a_gorgon_that_turns_back_short_of_the_wire_leaves_it_whole():
    orders, red = {"B1": "advance"}, [bystander(), works("razor-wire")]
    game = begun([model("gorgon", 39, 30)], red, orders, troops=FREE)
    game.move(B1a=[0, 7, 170, 7])  # its nose comes to x = 48, and the wire starts at 48.75
    assert not game.events("terrain", turn=1)


# Minefields, of which the first is from x = 47.5 to 52.5


def mined(blue, *places):
    orders = {f"B{n}": "advance" for n in range(1, len(blue) + 1)}
    return begun(blue, [stand(70, 50), works("minefields", *places)], orders, troops=FREE)


@pytest.mark.parametrize(("dice", "x"), [([3], 60), ([4, 4], 60), ([4, 3], 46)])
def test_mines_hit_on_4_with_minus_2_to_the_save(dice, x):
    game = mined([model("land-raider", 40, 30)])
    game.move(B1a=[0, 20], dice=dice)
    assert game.last("moved")["path"][-1][0] == pytest.approx(x, abs=0.01)
    assert game.fates == ({} if x == 60 else {"B1a": "blasted"})


@pytest.mark.parametrize(
    ("troop", "x", "legs", "attacks"),
    [
        ("rhino", 40, [0, 6.3], 0),
        ("rhino", 40, [0, 6.5], 1),
        ("rhino", 45, [0, 10, 180, 10], 1),
        ("rhino", 40, [0, 25], 2),
        ("rhino", 50, [0, 1], 1),
        ("rhino", 50, [90, 0], 1),
        ("land-speeder", 40, [0, 15], 1),
        ("doom-wing", 40, [0, 30], 0),
    ],
)
def test_each_minefield_attacks_a_moving_model_once(troop, x, legs, attacks):
    game = mined([model(troop, x, 30)], (50, 30, 0), (60, 30, 0))
    game.move(B1a=legs, dice=[1] * attacks)
    assert len(game.events("mined")) == attacks


def test_a_model_that_stays_still_is_safe():
    game = mined([stand(50)])
    game.end_turn()
    assert not game.events("mined")


def test_a_stand_that_gets_out_into_mines_is_attacked():
    mounted = {"models": {"beastmen": 1, "rhino": 1}, "mounted": True, "at": [(46, 30, 0)]}
    game = mined([mounted])
    game.choose("move", [("B1a", [Pose(48.15, 30)])], dice=[4])
    assert game.fates == {"B1a": "blasted"}


def test_mines_go_off_inside_shields_where_their_owner_picks():
    game = mined([model("reaver", 40, 30)])
    game.move(B1a=[0, 20], dice=[4])
    decision = game.battle.decision
    assert (decision.side, game.last("mined")["dice"]) == ("red", [4])
    game.answer(next(each for each in decision.menu if each.part == "head"), dice=[3, 3, 3])
    assert (game.last("save")["needs"], game.state.conditions["B1a"].shields) == (1 + 2, 4)


@pytest.mark.parametrize(("dice", "attacks"), [([4, 3], 0), ([4, 2], 1)])
def test_a_gorgon_that_survives_leaves_a_gap_in_the_mines(dice, attacks):
    game = mined([model("gorgon", 44, 30), stand(40, troop="assault-marines")])
    game.move(B1a=[0, 15], dice=dice)
    game.walk(B2a=[(55, 30)], dice=[1] * attacks)
    assert len(game.events("mined", model="B2a")) == attacks


@pytest.mark.parametrize("friend", [(20, 60), (44, 30)])
def test_a_titan_that_a_mine_lames_stops_there_but_never_on_a_friend(friend):
    game = mined([model("reaver", 38, 30), stand(*friend)])
    game.move(B1a=[0, 20], dice=[4])
    game.answer((4, 1, "legs"), dice=[3, 3, 1, 1])  # on target, no save, and it limps
    at = game.state.poses["B1a"].at
    if friend == (20, 60):
        assert at == pytest.approx(47.5 - 3 + 30j)
    else:  # a base of radius 3 must clear a stand that is 2 cm square
        assert 4 <= abs(at - complex(*friend)) < 5
        assert game.last("placed", model="B1a")["short"]

"""The figures of "Imperial Titan Data Cards", "Great Gargant Datacard" and the weapon tables."""

from functools import cache

import pytest

from sim.games.epic2 import victory
from terrain import FileError
from tests.sim.epic2.harness import model, scenario
from tests.sim.epic2.titans.arena import EAST, Arena, foe, giant

LETTERS = {"arm": "W", "carapace": "W", "turret": "W", "head": "H", "legs": "L", "reactor": "R"}
LETTERS |= {"mount": "M", "magazine": "A", "hull": "U", "boiler": "B", "foot": "F", "belly": "G"}
WARHOUND = {
    "front": "W2 H2 W2 / . L3 . / L2 . L2",
    "right": "W2 W2 W2 / . L3 . / . L2 .",
    "rear": "W2 R4 W2 / . L3 . / L2 . L2",
}
REAVER = {
    "front": ". W2 . / W2 H1 W2 / W2 L2 W2 / L2 . L2 / L2 . L2",
    "right": "W2 W2 W2 / R3 W2 H1 / . W2 W2 / . L3 . / . L2 .",
    "rear": ". W2 . / W2 R4 W2 / W2 L2 W2 / L2 . L2 / L2 . L2",
}
GARGANT = {
    "front": ". W2 H2 W2 . / M2 A1 U3 A1 M2 / W2 U3 U3 U3 W2 / . U3 B2 U3 . / F3 U3 G3 U3 F3",
    "right": ". . W2 . . / . U3 M2 U3 . / . U3 W3 U3 . / . U3 B3 U3 . / . U3 F3 G2 G2",
    "rear": ". W2 H2 W2 . / M2 A1 U3 A1 M2 / W2 U3 U3 U3 W2 / . U3 B3 U3 . / F3 U3 U3 U3 F3",
}
SLASHER = {side: rows.replace("G2", "U3").replace("G3", "U3") for side, rows in GARGANT.items()}
GRIDS = {"warhound": WARHOUND, "reaver": REAVER, "warlord": REAVER}
GRIDS |= {"great-gargant": GARGANT, "slasher-gargant": SLASHER}


@cache
def forces():
    return scenario(
        [model(each, 20 + 10 * n, 20) for n, each in enumerate(GRIDS)], [foe("rhino")]
    ).forces


def troop(name):
    return next(unit.troop for unit in forces().roll_call if unit.troop.id == name)


def drawn(grid):
    def cell(square):
        return f"{LETTERS[square.part.split('-')[-1]]}{grid.saves[square]}" if square else "."

    columns = range(1, grid.columns + 1)
    return [[cell(grid.at(row, column)) for column in columns] for row in range(1, grid.rows + 1)]


@pytest.mark.parametrize("name", GRIDS)
def test_every_square_of_every_grid(name):
    printed = {side: [row.split() for row in rows.split("/")] for side, rows in GRIDS[name].items()}
    printed["left"] = [row[::-1] for row in printed["right"]]
    assert {side: drawn(grid) for side, grid in troop(name).grids.items()} == printed


@pytest.mark.parametrize("name", GRIDS)
def test_a_shooter_sees_each_arm_where_it_is(name):
    grids = troop(name).grids

    def arms(side):
        return list(dict.fromkeys(s.part for s in grids[side].saves if s.part.endswith("-arm")))

    assert arms("front") == ["right-arm", "left-arm"] == arms("rear")[::-1]
    assert (arms("left"), arms("right")) == (["left-arm"], ["right-arm"])


@pytest.mark.parametrize(
    ("name", "figures"),
    {
        "warhound": (25, None, 8, 2, 0),
        "reaver": (20, None, 12, 4, 0),
        "warlord": (15, None, 14, 6, 0),
        "great-gargant": (10, (11, 15), 15, 6, 6),
        "slasher-gargant": (12, (13, 18), 12, 3, 3),
    }.items(),
)
def test_move_close_assault_factor_and_shields(name, figures):
    own, hull = troop(name).figures, troop(name).hull
    assert (own.move, own.charge, own.caf, hull.shields, hull.shield_die) == figures


# Range, dice, to hit, barrage points, save modifier.
WEAPONS = {
    "barrage-missile": ("unlimited", 1, None, 8, -2),
    "multi-lasers": (15, 2, 5, None, 0),
    "deathstrike-cannon": (200, 1, None, 10, -2),
    "harpoon-missile": ("unlimited", 1, None, None, -2),
    "inferno-gun": (None, 1, 4, None, 0),
    "weapon-head": (25, 1, 5, None, -1),
    "plasma-blastgun": (50, 2, 3, None, -4),
    "trident": (25, 1, 3, None, 0),
    "turbo-laser": (75, 2, 3, None, -2),
    "vulcan-mega-bolter": (25, 8, 4, None, 0),
    "warp-missile": ("unlimited", 1, 3, None, 0),
    "gatling-blaster": (75, 4, 5, None, -1),
    "laser-blaster": (50, 6, 5, None, 0),
    "melta-cannon": (25, 4, 3, None, -3),
    "volcano-cannon": (100, 1, 3, None, -4),
    "quake-cannon": (100, 1, None, 8, -3),
    "rocket-launcher massed": (100, 1, None, 6, -1),
    "rocket-launcher spread": (100, 1, None, 4, 0),
    "plasma-cannon": (75, 6, 4, None, -3),
    "plasma-destructor": (100, 4, 3, None, -6),
    "gaze-of-gork": (50, 2, 4, None, -2),
    "gutbuster ball": (100, 1, None, None, -4),
    "gutbuster chainshot": (75, 1, 3, None, 0),
    "gutbuster explosive": (100, 1, None, 8, 1),
    "gutbuster battle-cannon": (75, 3, 5, None, -2),
    "magnum armour-piercing": (100, 1, 3, None, -3),
    "magnum high-explosive": (75, 1, None, 8, 0),
    "lifta-droppa": (75, 1, 4, None, -4),
    "scorcher": (35, 2, 3, None, 0),
    "attack-gun": (50, 5, 4, None, -2),
    "ripper-fist": (75, 2, 4, None, -2),
    "deth-kannon": (100, 1, 3, None, -3),
    "battle-cannon-turret": (75, 1, 4, None, -2),
}


def test_the_figures_of_every_gun():
    def figures(name):
        weapon, _, mode = name.partition(" ")
        fire = forces().data.weapons[weapon].ways[mode or None]
        return fire.range, fire.dice, fire.to_hit, fire.points, fire.save

    assert {name: figures(name) for name in WEAPONS} == WEAPONS


def test_the_permitted_weapons():
    warhound = "inferno-gun plasma-blastgun rocket-launcher turbo-laser vulcan-mega-bolter"
    reaver = f"""{warhound} barrage-missile battle-claw chain-fist combat-head gatling-blaster
        harpoon-missile laser-blaster laser-burner melta-cannon power-fist power-ram power-saw
        quake-cannon trident volcano-cannon vortex-missile warp-missile weapon-head wrecker"""
    assert sorted(troop("warhound").hull.permitted) == sorted(warhound.split())
    assert sorted(troop("reaver").hull.permitted) == sorted(reaver.split())


@pytest.mark.parametrize(
    ("like", "mounts", "fault"),
    [
        ("warhound", {"left-arm": "plasma-cannon"}, "a warhound may not have the plasma-cannon"),
        (
            "reaver",
            {"carapace": "plasma-destructor"},
            "a reaver may not have the plasma-destructor",
        ),
        ("reaver", {"left-arm": "corvus"}, "a reaver may not have the corvus"),
        ("warhound", {"carapace": "turbo-laser"}, "a warhound has no carapace"),
        ("reaver", {"carapace": "wrecker"}, "the wrecker fits arm"),
        ("warlord", {"tail": "titan-tail"}, 'is for a Titan with army = "chaos"'),
        ("warlord", {"left-arm": "magnum"}, "a warlord may not have the magnum"),
        ("warlord", {"left-arm": "turbolaser"}, "turbo-laser"),
        ("slasher-gargant", {"belly": "gutbuster"}, "has no belly"),
        ("slasher-gargant", dict.fromkeys(("left-arm", "right-arm"), "attack-gun"), "only one"),
        (
            "slasher-gargant",
            dict.fromkeys(("left-arm", "right-arm"), "deth-kannon")
            | dict.fromkeys(("left-turret", "right-turret"), "scorcher"),
            "it has 4 weapons, and may have 3",
        ),
    ],
)
def test_a_design_that_cannot_be_built(like, mounts, fault):
    with pytest.raises(FileError, match=fault):
        scenario([foe("own", 20)], [foe("rhino")], troops={"own": {"like": like, "mounts": mounts}})


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"front": ["head:2 .", "legs:2"]}, "row 2 is not as long as the first"),
        ({"front": ["head:7"]}, "neither a part and its save"),
        ({"side": [". ."]}, "has no square"),
        ({"rear": ["knee:2"]}, "knee"),
        ({"rear": ["boiler:2"]}, "not the hull of a titan"),
        ({"shield_die": 6}, "only a Gargant rolls for its fields"),
    ],
)
def test_a_hull_that_cannot_be_used(changes, fault):
    with pytest.raises(FileError, match=fault):
        scenario([foe("reaver", 20)], [foe("rhino")], hulls={"reaver": changes})


@pytest.mark.parametrize(("like", "move"), [("warhound", 25), ("reaver", 20), ("warlord", 15)])
def test_a_titan_advances_its_move_and_charges_twice_as_far(like, move):
    game = Arena([model(like, 10, 60)], [foe("rhino", 150)])
    assert game.orders(B1="advance").reaches(move)
    assert game.orders(B1="charge").reaches(2 * move)


def test_only_a_warhound_turns_freely():
    game = Arena([model("warhound", 40, 60), model("reaver", 40, 30)], [foe("rhino")])
    game.orders(B1="advance", B2="advance").move(B1a=[170, 5, 170, 5])
    with game.refuses("turns 91.0°, limit 90°"):
        game.move(B2a=[45, 5, -46, 5])
    game.move(B2a=[45, 5, -45, 5])


@pytest.mark.parametrize(
    ("like", "order", "needs"),
    [("warhound", "charge", 4), ("warhound", "advance", 3), ("reaver", "charge", 3)],
)
def test_a_charging_warhound_dodges(like, order, needs):
    game = Arena([giant("reaver", 40, left_arm="turbo-laser")], [foe(like)]).orders(R1=order)
    game.fire(("B1a", "left-arm", "R1a"), dice=[1, 1])
    assert game.last("fired")["needs"] == needs


@pytest.mark.parametrize(
    ("card", "cost", "count", "points"),
    [("warhounds", 500, 2, [5, 5]), ("reaver", 500, 1, [5]), ("warlord", 900, 1, [9])],
)
def test_victory_points_come_with_the_first_titan_lost(card, cost, count, points):
    at = [(70, 30 + 30 * n, 180) for n in range(count)]
    game, scored = Arena([foe("rhino", 20)], [{"card": card, "at": at}]), []
    assert game.state.forces.data.cards[card].points == cost
    assert victory.points(game.state)["blue"] == 0
    for n in range(count):
        game.orders().wound("legs", 6, *EAST, name=f"R{n + 1}a")
        game.end_phase()
        scored.append(game.last("points")["points"]["blue"])
    assert (scored, game.events("morale")) == (points, [])


def test_a_pair_of_warhounds_is_not_said_to_break():
    game = Arena([foe("rhino", 20)], [{"card": "warhounds", "at": [(70, 30, 0), (70, 60, 0)]}])
    game.orders().wound("legs", 6, *EAST)
    game.end_phase()
    assert not [each for each in game.battle.events if "is broken" in each.get("text", "")]
